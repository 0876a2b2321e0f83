//! The steps of opening, saving and closing, and what the user is asked on the way so that no work is lost.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError};

use eframe::egui::{Context, ViewportCommand};

use crate::document::Document;
use crate::export::Output;
use crate::file_dialog::{DialogAnswer, DialogRequest, FileDialog, system_dialog};
use crate::render::GeometryCache;
use crate::state::Viewer;

const READABLE: [&str; 15] = [
    "obj", "stl", "ply", "gltf", "glb", "3mf", "csv", "xyz", "txt", "pts", "las", "laz", "pcd", "e57",
    "baked",
];

const NO_DIALOG: &str = if cfg!(any(windows, target_os = "macos")) {
    "The system's file dialog did not open. Type the path instead."
} else {
    "The system's file dialog did not open: it needs xdg-desktop-portal or zenity. Type the path instead."
};

/// A step that gives up the open document.
pub(crate) enum Leave {
    Close,
    ChooseFile,
    Load(PathBuf),
    Replace(Box<(Document, GeometryCache)>),
}

pub(crate) enum Question {
    /// Whether to save before leaving.
    Unsaved,
    Path(PathQuestion),
    /// Whether to write over a file. It is asked if no dialog has asked it, or if the source would lose something.
    Overwrite(Output, PathBuf, Vec<String>),
    /// What the file that was just written could not hold.
    Warnings(PathBuf, Vec<String>),
}

pub(crate) struct PathQuestion {
    /// There is none for a file to open.
    pub(crate) output: Option<Output>,
    pub(crate) request: DialogRequest,
    /// Why the last answer would not do.
    pub(crate) cause: Option<String>,
    pub(crate) input: PathInput,
}

pub(crate) enum PathInput {
    /// The dialog would cover the cause of a refusal, so it waits until that has been read.
    Pending,
    Dialog(Receiver<DialogAnswer>),
    Typed(String),
}

impl PathQuestion {
    pub(crate) fn switch_to_typing(&mut self) {
        let path = self.request.folder.join(self.request.name.as_deref().unwrap_or_default());
        self.input = PathInput::Typed(path.to_string_lossy().into());
    }
}

pub(crate) struct Files {
    pub(crate) question: Option<Question>,
    /// What waits for the answers.
    pub(crate) leaving: Option<Leave>,
    pub(crate) dialog: FileDialog,
    /// The window's, from the first frame on.
    context: Context,
    /// The version of the document that the user agreed to lose.
    discarded: Option<u64>,
    /// A typed path that is refused is corrected in place.
    was_typed: bool,
    pub(crate) is_closing: bool,
}

impl Files {
    pub(crate) fn new() -> Self {
        let (question, leaving, context, discarded, was_typed, is_closing) = Default::default();
        Self { question, leaving, dialog: Box::new(system_dialog), context, discarded, was_typed, is_closing }
    }

    pub(crate) fn show_dialog(&self, question: &mut PathQuestion) {
        question.input = PathInput::Dialog((self.dialog)(&question.request, &self.context));
    }

    pub(crate) fn cancel(&mut self) {
        (self.question, self.leaving, self.discarded) = (None, None, None);
    }
}

impl Viewer {
    /// Takes the step, or first asks about the changes that it would lose.
    pub(crate) fn leave(&mut self, leave: Leave) {
        if self.editor.has_unsaved_changes() && self.files.discarded != Some(self.editor.version()) {
            (self.files.question, self.files.leaving) = (Some(Question::Unsaved), Some(leave));
            return;
        }
        match leave {
            Leave::Close => {
                self.files.is_closing = true;
                self.files.context.send_viewport_cmd(ViewportCommand::Close);
            }
            Leave::ChooseFile => self.ask_for_path(None),
            Leave::Load(path) => self.open(path),
            Leave::Replace(loaded) => self.replace(loaded.0, loaded.1),
        }
    }

    /// Goes on with the step that waited for the answers, if one did.
    pub(crate) fn resume_leaving(&mut self) {
        self.files.question = None;
        if let Some(leave) = self.files.leaving.take() {
            self.files.discarded = Some(self.editor.version());
            self.leave(leave);
        }
    }

    /// Keeps the window open while there is something to ask.
    pub(crate) fn guard_closing(&mut self, context: &Context) {
        let is_requested = context.input(|input| input.viewport().close_requested());
        if is_requested && self.editor.has_unsaved_changes() && !self.files.is_closing {
            use ViewportCommand::{CancelClose, Focus, Minimized};
            [CancelClose, Minimized(false), Focus].into_iter().for_each(|it| context.send_viewport_cmd(it));
            self.files.cancel();
            self.leave(Leave::Close);
        }
    }

    /// Takes up a dialog's answer if it has come.
    pub(crate) fn poll_dialog(&mut self, context: &Context) {
        self.files.context = context.clone();
        if self.files.question.is_none() && self.loading.is_none() {
            // The step that it was given for came to nothing.
            self.files.discarded = None;
        }
        let Some(Question::Path(question)) = &mut self.files.question else { return };
        let PathInput::Dialog(answers) = &question.input else { return };
        match (answers.try_recv(), question.output) {
            (Err(TryRecvError::Empty), _) => {}
            (Ok(DialogAnswer::Chosen(path)), output) => self.take_path(output, path, true),
            (Ok(DialogAnswer::Cancelled), _) => self.files.cancel(),
            (Ok(DialogAnswer::Unavailable) | Err(TryRecvError::Disconnected), _) => {
                question.cause = Some(
                    question.cause.take().map_or(NO_DIALOG.into(), |cause| format!("{cause}\n{NO_DIALOG}")),
                );
                question.switch_to_typing();
            }
        }
    }

    /// The first save asks for a name, so that the source is never replaced unasked.
    pub(crate) fn save(&mut self) {
        match self.editor.saved_path.clone() {
            Some(path) => self.write(Output::Save, path),
            None => self.ask_for_path(Some(Output::Save)),
        }
    }

    /// There is no output for a file to open.
    pub(crate) fn ask_for_path(&mut self, output: Option<Output>) {
        self.ask_from(output, output.unwrap_or(Output::Save).suggestion(&self.editor), None);
    }

    /// Suggests a path, which is the last answer if there is a cause for refusing that.
    pub(crate) fn ask_from(&mut self, output: Option<Output>, path: PathBuf, cause: Option<String>) {
        let path = std::path::absolute(&path).unwrap_or(path);
        let title = output.map_or("Open a model", |output| output.title(&self.editor));
        let request = DialogRequest {
            title,
            extensions: output.map_or(READABLE.into(), Output::extensions),
            folder: path.parent().unwrap_or(Path::new(".")).into(),
            name: output.and(path.file_name()).map(|name| name.to_string_lossy().into()),
        };
        let mut question = PathQuestion { output, request, cause, input: PathInput::Pending };
        match question.cause {
            None => self.files.show_dialog(&mut question),
            Some(_) if self.files.was_typed => question.switch_to_typing(),
            Some(_) => {}
        }
        self.files.question = Some(Question::Path(question));
    }

    /// A dialog has already asked about overwriting the very path that it gives.
    pub(crate) fn take_path(&mut self, output: Option<Output>, path: PathBuf, is_from_dialog: bool) {
        (self.files.question, self.files.was_typed) = (None, !is_from_dialog);
        let Some(output) = output else { return self.leave(Leave::Load(path)) };
        let full = match output.completed(&self.editor, &path) {
            Ok(full) => full,
            Err(cause) => return self.ask_from(Some(output), path, Some(cause.to_string())),
        };
        // What a format drops from the source could never be had back, so it is told beforehand.
        let source = self.editor.document.path().and_then(|source| source.canonicalize().ok());
        let is_source = source.is_some() && source == full.canonicalize().ok();
        match if is_source { output.rehearse(&mut self.editor, &full) } else { Ok(Vec::new()) } {
            Ok(losses) if losses.is_empty() && (is_from_dialog && full == path || !full.exists()) => {
                self.write(output, full);
            }
            Ok(losses) => self.files.question = Some(Question::Overwrite(output, full, losses)),
            Err(cause) => self.ask_from(Some(output), full, Some(cause.to_string())),
        }
    }

    pub(crate) fn write(&mut self, output: Output, path: PathBuf) {
        match output.write(&mut self.editor, &path) {
            Ok(warnings) if warnings.is_empty() => self.resume_leaving(),
            Ok(warnings) => self.files.question = Some(Question::Warnings(path, warnings)),
            Err(cause) => self.ask_from(Some(output), path, Some(cause.to_string())),
        }
    }
}
