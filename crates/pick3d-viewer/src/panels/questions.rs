//! What the user must answer before anything else: whether to save, where, and whether to go on.

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Button, Color32, Id, Key, Layout, Modal, ScrollArea, TextEdit, Ui};

use crate::files::{PathInput, PathQuestion, Question};
use crate::labels::counted;
use crate::state::Viewer;

pub(super) fn show(viewer: &mut Viewer, ui: &Ui) {
    let Some(question) = viewer.files.question.take() else { return };
    let answer = |ui: &mut Ui| {
        ui.set_width(520.0);
        ask(viewer, ui, question)
    };
    match Modal::new(Id::unique("question")).show(ui.ctx(), answer).inner {
        Some(question) => viewer.files.question = Some(question),
        None => ui.ctx().request_repaint(),
    }
}

/// Acts on an answer, or gives the question back if there is none yet.
fn ask(viewer: &mut Viewer, ui: &mut Ui, mut question: Question) -> Option<Question> {
    let is_leaving = viewer.files.leaving.is_some();
    let labels: &[_] = match &mut question {
        Question::Unsaved => {
            ui.heading(format!("Save the changes to {}?", viewer.editor.title()));
            ui.label("What you moved or deleted is lost otherwise.");
            &["Save", "Discard", "Cancel"]
        }
        Question::Path(question) => {
            ui.heading(question.request.title);
            path_question(ui, question)
        }
        Question::Overwrite(_, path, losses) => {
            ui.heading(format!("Replace {}?", file_name(path)));
            if losses.is_empty() {
                ui.label(format!("{} already exists.", path.display()));
            } else {
                ui.label("This is the file that you opened. Writing over it gives these warnings:");
                list_warnings(ui, losses);
            }
            &["Choose another name", "Replace", "Cancel"]
        }
        Question::Warnings(path, warnings) => {
            let count = counted(warnings.len(), ["warning", "warnings"]);
            ui.heading(format!("Wrote {}, with {count}", file_name(path)));
            list_warnings(ui, warnings);
            if is_leaving { &["Cancel", "Go on anyway"] } else { &["OK"] }
        }
    };
    let Some(label) = buttons(ui, labels) else { return Some(question) };
    match (label, question) {
        ("Cancel", _) => viewer.files.cancel(),
        ("Save", Question::Unsaved) => viewer.save(),
        ("Replace", Question::Overwrite(output, path, _)) => viewer.write(output, path),
        (_, Question::Overwrite(output, path, losses)) if losses.is_empty() => {
            viewer.ask_from(Some(output), path, None)
        }
        (_, Question::Overwrite(output, ..)) => viewer.ask_for_path(Some(output)),
        (_, Question::Unsaved | Question::Warnings(..)) => viewer.resume_leaving(),
        (_, Question::Path(mut question)) => {
            match &question.input {
                PathInput::Typed(text) => {
                    viewer.take_path(question.output, typed_path(&question.request.folder, text), false);
                    return None;
                }
                PathInput::Pending => viewer.files.show_dialog(&mut question),
                PathInput::Dialog(_) => question.switch_to_typing(),
            }
            return Some(Question::Path(question));
        }
    }
    None
}

fn path_question(ui: &mut Ui, question: &mut PathQuestion) -> &'static [&'static str] {
    if let Some(cause) = &question.cause {
        ui.colored_label(Color32::LIGHT_RED, cause);
    }
    match &mut question.input {
        PathInput::Pending => &["Choose another name", "Cancel"],
        PathInput::Dialog(_) => {
            ui.label("Choose the file in the system's dialog.");
            &["Type the path instead", "Cancel"]
        }
        PathInput::Typed(text) => {
            let field = ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            &["OK", "Cancel"]
        }
    }
}

fn list_warnings(ui: &mut Ui, warnings: &[String]) {
    ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
        for warning in warnings {
            ui.colored_label(ui.visuals().warn_fg_color, warning);
        }
    });
}

/// The label that was chosen. Enter stands for the first, and Escape for Cancel.
fn buttons(ui: &mut Ui, labels: &[&'static str]) -> Option<&'static str> {
    ui.add_space(6.0);
    let mut clicked = None;
    let row = |ui: &mut Ui| {
        for &label in labels.iter().rev() {
            if ui.add(Button::new(label).selected(label == labels[0])).clicked() {
                clicked = Some(label);
            }
        }
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row));
    let keys = [(Key::Enter, labels[0]), (Key::Escape, "Cancel")];
    clicked.or(keys.into_iter().find(|&(key, _)| ui.input(|input| input.key_pressed(key))).map(|key| key.1))
}

fn typed_path(folder: &Path, text: &str) -> PathBuf {
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| folder.join(text))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
