//! What the measuring tool takes, and its results.

use eframe::egui::{Align, Event, Label, Layout, RichText, Ui};

use super::controls::choice;
use crate::editor::Editor;
use crate::labels::{counted, heading};
use crate::measure::{Measurement, Measuring};
use crate::quantity::Precision;
use crate::settings::{Measured, Settings, Tool};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, settings: &mut Settings, measuring: &mut Measuring) {
    let (is_measuring, results) = (settings.tool == Tool::Measure, &mut measuring.results);
    if !is_measuring && results.is_empty() {
        return;
    }
    heading(ui, "Measurements");
    if is_measuring {
        let options =
            [(Measured::Features, "Features"), (Measured::Points, "Points"), (Measured::Objects, "Objects")];
        ui.horizontal(|ui| choice(ui, &mut settings.measured, options));
    }
    if results.is_empty() {
        return;
    }
    let mut removed = None;
    for (index, result) in results.iter().enumerate() {
        let title = format!("{}  {}", index + 1, result.title(&editor.document));
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.small_button("Remove").clicked() {
                    removed = Some(index);
                }
                if ui.small_button("Copy").clicked() {
                    copy(ui, editor, std::slice::from_ref(result));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(title).strong()).truncate())
                });
            });
        });
        let precision = Precision::of(&editor.document);
        let lines: Vec<_> = result.quantities().iter().map(|it| precision.quantity(it)).collect();
        match result.is_stale(&editor.document) {
            true => ui.weak(lines.join("\n") + "\nmoved since"),
            false => ui.label(lines.join("\n")),
        };
    }
    let has_shortcut = !ui.ctx().text_edit_focused() && ui.input(|input| input.events.contains(&Event::Copy));
    ui.horizontal(|ui| {
        if ui.button("Copy all").on_hover_text("Shortcut: Ctrl+C").clicked() || has_shortcut {
            copy(ui, editor, results);
        }
        if ui.button("Remove all").clicked() {
            results.clear();
        }
    });
    removed.map(|index| results.remove(index));
}

fn copy(ui: &Ui, editor: &mut Editor, results: &[Measurement]) {
    let lines: Vec<_> = results.iter().map(|result| result.text(&editor.document)).collect();
    ui.ctx().copy_text(lines.join("\n"));
    editor.notice = Some(format!("Copied {}.", counted(results.len(), ["measurement", "measurements"])));
}
