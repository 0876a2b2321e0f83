//! Writes the header's types, constants and exported functions in Rust.

use crate::header::{Declaration, Variable};

pub(crate) fn rust(declarations: &[Declaration]) -> String {
    let (mut code, mut alias) = (String::new(), String::new());
    for declaration in declarations {
        code += &match declaration {
            Declaration::Alias(variable) => {
                alias = type_name(&variable.name);
                format!("pub(crate) type {alias} = {};\n", type_of(variable))
            }
            Declaration::Constants(list) => constants(&alias, list),
            Declaration::Struct(name, fields) => structure(name, fields),
            Declaration::Callback(head, parameters) => format!(
                "pub(crate) type {} = Option<unsafe extern \"C\" fn{}>;\n",
                type_name(&head.name),
                signature(head, parameters)
            ),
            Declaration::Function(head, parameters) => function(head, parameters),
        };
    }
    code
}

fn constants(alias: &str, list: &[(String, String)]) -> String {
    let short = |name: &str| name.replace("PICK3D_", "");
    let mut code: String = list
        .iter()
        .map(|(name, value)| format!("pub(crate) const {}: {alias} = {value};\n", short(name)))
        .collect();
    if alias == "Status" {
        let rows: String = list.iter().map(|(name, _)| format!("({}, c\"{name}\"), ", short(name))).collect();
        code += &format!("pub(crate) const STATUS_NAMES: &[(Status, &std::ffi::CStr)] = &[{rows}];\n");
    }
    code
}

/// Pointers stay private to the `ffi` module, as do the lengths that go with them.
fn structure(c_name: &str, fields: &[Variable]) -> String {
    let (name, is_sized) = (type_name(c_name), fields[0].name == "struct_size");
    let mut declared = String::new();
    for (index, field) in fields.iter().enumerate() {
        let is_private = field.is_pointer
            || field.base.ends_with("_fn")
            || (index > 0 && fields[index - 1].is_pointer && field.name.ends_with("count"));
        let visibility = if is_private { "" } else { "pub(crate) " };
        declared += &format!("    {visibility}{}: {},\n", field.name, type_of(field));
    }
    let mut code = format!(
        "#[repr(C)]\n#[derive(Clone, Copy, Default)]\npub(crate) struct {name} {{\n{declared}}}\n\
         impl Plain for {name} {{ const IS_SIZED: bool = {is_sized}; }}\n"
    );
    if is_sized {
        let init = c_name.replace("pick3d_", "pick3d_init_");
        code += &format!(
            "#[unsafe(no_mangle)]\nunsafe extern \"C\" fn {init}(value: *mut {name}, size: usize) -> Status {{\n\
             {SAFETY}    call(\"{init}\", || unsafe {{ init(value, size, {name}::defaults()) }})\n}}\n"
        );
    }
    code
}

const SAFETY: &str =
    "    // SAFETY: the header asks that each pointer is null or has the size that it says, for the call.\n";

/// It checks each pointer, and then calls the safe function of the same name.
fn function(head: &Variable, parameters: &[Variable]) -> String {
    let (mut arguments, mut rest) = (Vec::new(), parameters);
    while !rest.is_empty() {
        let (argument, used) = argument(rest);
        arguments.push(argument);
        rest = &rest[used..];
    }
    let mut body =
        format!("crate::functions::{}({})", head.name.replace("pick3d_", ""), arguments.join(", "));
    if head.base == "pick3d_status" {
        body = format!("call(\"{}\", || {body})", head.name);
    }
    let safety = if body.contains("unsafe") { SAFETY } else { "" };
    let (name, signature) = (&head.name, signature(head, parameters));
    format!("#[unsafe(no_mangle)]\nunsafe extern \"C\" fn {name}{signature} {{\n{safety}    {body}\n}}\n")
}

/// The safe value for the first parameters, and how many of them it stands for.
fn argument(parameters: &[Variable]) -> (String, usize) {
    let (first, next) = (&parameters[0], parameters.get(1).map(|next| next.name.as_str()));
    let name = &first.name;
    let (reader, others, used) = match next {
        _ if first.base.ends_with("_fn") => ("Callback::new", ", user", 2),
        _ if !first.is_pointer && first.length.is_none() => return (name.clone(), 1),
        Some("capacity") => ("List::new", ", capacity, count", 3),
        _ if !first.is_const => ("Out::new", "", 1),
        Some("count") => ("read_items", ", count", 2),
        Some("size") if first.base == "void" => ("read_bytes", ", size", 2),
        _ if first.base == "char" => ("read_text", "", 1),
        _ => ("read", "", 1),
    };
    let checked = format!("unsafe {{ {reader}({name}{others}, \"{name}\") }}?");
    let is_null = if first.base.ends_with("_fn") { "is_none" } else { "is_null" };
    match first.is_optional {
        true => (format!("if {name}.{is_null}() {{ None }} else {{ Some({checked}) }}"), used),
        false => (checked, used),
    }
}

fn signature(head: &Variable, parameters: &[Variable]) -> String {
    // A parameter that is written as an array is a pointer.
    let parameter = |it: &Variable| match it.length {
        Some(_) => format!("{}: {}{}", it.name, pointer(it), type_of(it)),
        None => format!("{}: {}", it.name, type_of(it)),
    };
    let result = if head.base == "void" { String::new() } else { format!(" -> {}", type_of(head)) };
    format!("({}){result}", Vec::from_iter(parameters.iter().map(parameter)).join(", "))
}

fn pointer(variable: &Variable) -> &'static str {
    if variable.is_const { "*const " } else { "*mut " }
}

fn type_of(variable: &Variable) -> String {
    let base = type_name(&variable.base);
    match variable.length {
        Some(length) => format!("[{base}; {length}]"),
        None if variable.is_pointer => format!("{}{base}", pointer(variable)),
        None => base,
    }
}

/// `pick3d_mesh_def` is `MeshDef`.
fn type_name(c_name: &str) -> String {
    if let Some(words) = c_name.strip_prefix("pick3d_") {
        return words.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    }
    match c_name {
        "char" => "std::ffi::c_char",
        "double" => "f64",
        "int32_t" => "i32",
        "size_t" => "usize",
        "uint8_t" => "u8",
        "uint32_t" => "u32",
        "uint64_t" => "u64",
        "void" => "std::ffi::c_void",
        other => panic!("the header has the unknown type `{other}`"),
    }
    .into()
}
