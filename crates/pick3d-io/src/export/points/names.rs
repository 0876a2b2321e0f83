//! Names for columns that a format can hold, and lists of them for warnings.

use std::collections::HashSet;

use crate::error::diagnostic;
use crate::export::losses::MOST_NAMED;
use crate::text::quote;
use crate::warning::Warnings;

/// Gives out names that differ in more than their letter case.
pub(super) struct UniqueNames {
    taken: HashSet<String>,
    /// In bytes.
    max_length: usize,
    renamed: Vec<String>,
}

impl UniqueNames {
    pub(super) fn new<'a>(reserved: impl IntoIterator<Item = &'a str>, max_length: usize) -> Self {
        Self { taken: reserved.into_iter().map(str::to_lowercase).collect(), max_length, renamed: Vec::new() }
    }

    /// A name like `wanted` for the column of this name and index.
    pub(super) fn give(&mut self, index: usize, own: &str, wanted: &str) -> String {
        let wanted = if wanted.is_empty() { format!("column_{}", index + 1) } else { wanted.to_owned() };
        let cut = |suffix: &str| {
            let end = (0..=wanted.len().min(self.max_length - suffix.len()))
                .rfind(|&end| wanted.is_char_boundary(end));
            format!("{}{suffix}", &wanted[..end.unwrap_or(0)])
        };
        let mut candidates =
            [cut("")].into_iter().chain((index + 1..).map(|number| cut(&format!("_{number}"))));
        let name = candidates.find(|name| !self.taken.contains(&name.to_lowercase())).unwrap_or_default();
        self.taken.insert(name.to_lowercase());
        self.note(own, &name);
        name
    }

    /// Takes in the name that a column is saved under.
    pub(super) fn note(&mut self, own: &str, saved: &str) {
        if !own.is_empty() && !own.eq_ignore_ascii_case(saved) {
            self.renamed.push(format!("{} as {}", quoted(own), quoted(saved)));
        }
    }

    pub(super) fn warn(self, warnings: &mut Warnings) {
        if !self.renamed.is_empty() {
            warnings.add("renamed", || diagnostic!("saved the column {}", list(self.renamed)));
        }
    }
}

pub(super) fn quoted(name: &str) -> String {
    quote(name.as_bytes())
}

/// As `a, b and c`.
pub(super) fn list(mut things: Vec<String>) -> String {
    if things.len() > MOST_NAMED {
        let others = things.split_off(MOST_NAMED - 1).len();
        things.push(format!("{others} more"));
    }
    match things.split_last() {
        Some((last, before @ [_, ..])) => format!("{} and {last}", before.join(", ")),
        _ => things.concat(),
    }
}
