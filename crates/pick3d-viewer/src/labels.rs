//! Headings and counts, as every panel writes them.

use eframe::egui::{RichText, Ui};
use pick3d::Target;

use crate::document::Document;

pub(crate) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text.to_uppercase()).size(10.5).extra_letter_spacing(1.0).weak());
}

/// Such as "1 face" and "69,451 faces".
pub(crate) fn counted(count: usize, [one, many]: [&str; 2]) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} {}", groups.join(","), if count == 1 { one } else { many })
}

pub(crate) fn nouns(document: &Document, target: Target) -> [&'static str; 2] {
    match target {
        Target::Face => ["face", "faces"],
        Target::Edge => ["edge", "edges"],
        Target::Vertex if document.has_only_points() => ["point", "points"],
        Target::Vertex => ["vertex", "vertices"],
        _ => ["object", "objects"],
    }
}
