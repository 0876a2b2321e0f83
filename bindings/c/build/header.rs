//! Reads the declarations in `pick3d.h`, which keeps to a few simple forms. Any other form stops the build.

/// A field, a parameter, or a function's name with its return type.
pub(crate) struct Variable {
    pub(crate) name: String,
    /// Without `const`, `*` or a length.
    pub(crate) base: String,
    pub(crate) is_const: bool,
    pub(crate) is_pointer: bool,
    pub(crate) is_optional: bool,
    pub(crate) length: Option<usize>,
}

pub(crate) enum Declaration {
    Alias(Variable),
    /// Names and values, of the alias before them.
    Constants(Vec<(String, String)>),
    Struct(String, Vec<Variable>),
    Callback(Variable, Vec<Variable>),
    Function(Variable, Vec<Variable>),
}

/// Those before the inline functions.
pub(crate) fn declarations(header: &str) -> Vec<Declaration> {
    let code: String = format!("*/{header}")
        .split("/*")
        .map(|run| run.split_once("*/").expect("a comment ends").1)
        .collect();
    let code = Vec::from_iter(code.lines().filter(|line| !line.starts_with('#'))).join(" ");
    let mut depth = 0;
    let ends_declaration = |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ';' && depth == 0
    };
    let statements = between(&code, "extern \"C\" {", "static inline").split(ends_declaration);
    statements.map(str::trim).filter(|text| !text.is_empty()).map(declaration).collect()
}

/// The value of a `#define`.
pub(crate) fn defined<'a>(header: &'a str, name: &str) -> &'a str {
    between(header, &format!("#define {name} "), "\n").trim()
}

fn declaration(text: &str) -> Declaration {
    if let Some(rest) = text.strip_prefix("typedef struct ") {
        Declaration::Struct(between(rest, "", " ").into(), variables(between(rest, "{", "}"), ';'))
    } else if text.starts_with("enum") {
        let constant = |text: &str| {
            let (name, value) = text.split_once('=').expect("each constant has a value");
            (name.trim().into(), value.trim().into())
        };
        Declaration::Constants(between(text, "{", "}").split(',').map(constant).collect())
    } else if let Some(rest) = text.strip_prefix("typedef ") {
        match rest.split_once(")(") {
            Some((head, tail)) => Declaration::Callback(
                variable(&head.replace("(*", "")),
                variables(between(tail, "", ")"), ','),
            ),
            None => Declaration::Alias(variable(rest)),
        }
    } else {
        Declaration::Function(variable(between(text, "", "(")), variables(between(text, "(", ")"), ','))
    }
}

fn variables(list: &str, separator: char) -> Vec<Variable> {
    list.split(separator).filter(|text| !matches!(text.trim(), "" | "void")).map(variable).collect()
}

fn variable(text: &str) -> Variable {
    let words = Vec::from_iter(text.split([' ', '*', '[', ']']).filter(|word| !word.is_empty()));
    let (qualifiers, rest) =
        words.split_at(words.iter().take_while(|word| matches!(**word, "const" | "PICK3D_OPTIONAL")).count());
    assert!(matches!(rest.len(), 2 | 3) && text.matches('*').count() < 2, "cannot read `{text}`");
    Variable {
        name: rest[1].into(),
        base: rest[0].into(),
        is_const: qualifiers.contains(&"const"),
        is_pointer: text.contains('*'),
        is_optional: qualifiers.contains(&"PICK3D_OPTIONAL"),
        length: rest.get(2).map(|length| length.parse().unwrap_or_else(|_| panic!("cannot read `{text}`"))),
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let inside = text.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    inside.unwrap_or_else(|| panic!("expected `{start}` and then `{end}` in `{text}`")).0
}
