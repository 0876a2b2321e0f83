//! Prints the public API in the rustdoc JSON file that is its argument, an item a line.

use std::error::Error;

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

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args_os().nth(1).ok_or("give the path of a rustdoc JSON file")?;
    // Auto traits stay in: a type that stops being `Send` breaks its users.
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let is_noise = |line: &String| NOISE.iter().any(|noise| line.contains(noise));
    for line in api.items().map(ToString::to_string).filter(|line| !is_noise(line)) {
        println!("{line}");
    }
    Ok(())
}
