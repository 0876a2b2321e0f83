//! What was left out of a file that loaded.

use std::fmt;

use crate::error::Diagnostic;

/// Something in a file that was skipped or had to be assumed.
///
/// It displays as `place: cause`. Repeats are counted, and only the first is described.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: &'static str,
    first: Diagnostic,
    repeats: usize,
}

impl Warning {
    /// From its text in a baked file.
    pub(crate) fn restored(text: String) -> Self {
        Self { kind: "", first: Diagnostic::new(text), repeats: 0 }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.repeats {
            0 => write!(f, "{}", self.first),
            more => write!(f, "{} (and {more} more like it)", self.first),
        }
    }
}

/// One warning of each kind, so that a million bad lines make one message.
#[derive(Debug, Default)]
pub(crate) struct Warnings(Vec<Warning>);

impl Warnings {
    /// Calls `describe` for the first of a kind only, so it may be slow, as finding a line number is.
    #[cold]
    pub(crate) fn add(&mut self, kind: &'static str, describe: impl FnOnce() -> Diagnostic) {
        match self.0.iter_mut().find(|warning| warning.kind == kind) {
            Some(warning) => warning.repeats += 1,
            None => self.0.push(Warning { kind, first: describe(), repeats: 0 }),
        }
    }

    /// Adds a warning whose cause is always in the same words.
    pub(crate) fn add_at<P: fmt::Display>(&mut self, cause: &'static str, location: impl FnOnce() -> P) {
        self.add(cause, || Diagnostic::new(cause).at(location()));
    }

    pub(crate) fn into_vec(self) -> Vec<Warning> {
        self.0
    }
}
