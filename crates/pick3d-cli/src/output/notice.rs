//! Errors, warnings and notes, on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use super::escape;

pub(crate) fn error(message: impl Display) {
    print(&format!("error: {message}"));
}

pub(crate) fn warning(message: impl Display) {
    print(&format!("warning: {message}"));
}

/// For what is as the user asked, but may not be what they meant.
pub(crate) fn note(message: impl Display) {
    print(&format!("note: {message}"));
}

fn print(line: &str) {
    // If standard error is closed, there is nowhere left to say so.
    _ = writeln!(io::stderr(), "{}", escape::in_text(line));
}
