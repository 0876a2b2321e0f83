//! Prints the public API in the rustdoc JSON file that is its first argument, an item a line. The second argument is
//! the JSON of `pick3d` itself, whose types the other libraries use.

use std::collections::HashMap;
use std::error::Error;
use std::ffi::OsString;

use regex::{Captures, Regex};

/// Unstable auto traits, and the methods of derived traits, whose `impl` lines say as much.
const NOISE: [&str; 7] = [
    "::Freeze for",
    "::UnsafeUnpin for",
    "::StructuralPartialEq for",
    "::clone(",
    "::eq(",
    "::fmt(",
    "::hash<",
];

fn items(json: OsString) -> Result<Vec<String>, public_api::Error> {
    // Auto traits stay in: a type that stops being `Send` breaks its users.
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let is_noise = |line: &String| NOISE.iter().any(|noise| line.contains(noise));
    Ok(api.items().map(ToString::to_string).filter(|line| !is_noise(line)).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let (library, core) = arguments.next().zip(arguments.next()).ok_or("give two rustdoc JSON files")?;

    // Rustdoc spells another crate's type by the module that defines it, which may be private and may move.
    let path = Regex::new(r"\bpick3d::(?:[a-z_0-9]+::)*([A-Z]\w*)")?;
    let core = items(core)?;
    let is_definition =
        |line: &&String| ["pub struct ", "pub enum ", "pub trait "].iter().any(|it| line.contains(it));
    let definitions = core.iter().filter(is_definition).filter_map(|line| path.captures(line));
    let public: HashMap<String, String> = definitions.map(|it| (it[1].into(), it[0].into())).collect();

    for line in items(library)? {
        let public_path = |it: &Captures| match public.get(&it[1]) {
            _ if it[0].contains("::sealed::") => "(sealed)".to_owned(),
            Some(public) => public.clone(),
            None => it[0].to_owned(),
        };
        println!("{}", path.replace_all(&line, public_path));
    }
    Ok(())
}
