//! Keeps text from users' files from steering the terminal.

use std::fmt::Write;

/// Control codes, line separators, and the marks that reorder the text round them.
fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with such characters spelt out, as `\n` or `\u{1b}`.
pub(super) fn in_text(text: &str) -> String {
    escape_with(text, |spelt, character| spelt.extend(character.escape_default()))
}

/// The same JSON with such characters as `\uXXXX`. In compact JSON they can only be inside strings.
pub(super) fn in_json(json: &str) -> String {
    escape_with(json, |spelt, character| _ = write!(spelt, "\\u{:04x}", u32::from(character)))
}

fn escape_with(text: &str, spell: impl Fn(&mut String, char)) -> String {
    let mut spelt = String::with_capacity(text.len());
    for character in text.chars() {
        if needs_escape(character) { spell(&mut spelt, character) } else { spelt.push(character) }
    }
    spelt
}
