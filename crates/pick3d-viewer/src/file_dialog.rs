//! The system's file dialog. It is waited for on another thread, so that the window still draws.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use eframe::egui::Context;
use rfd::{AsyncFileDialog, FileHandle};

/// rfd gives the same answer for a dialog that failed as for one that was cancelled, but a person takes longer.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

#[derive(Clone, Debug)]
pub(crate) struct DialogRequest {
    pub(crate) title: &'static str,
    pub(crate) extensions: Vec<&'static str>,
    pub(crate) folder: PathBuf,
    /// The name to suggest for a file to write. There is none for a file to open.
    pub(crate) name: Option<String>,
}

pub(crate) enum DialogAnswer {
    Chosen(PathBuf),
    Cancelled,
    Unavailable,
}

/// Shows a dialog, and gives where its answer will arrive.
pub(crate) type FileDialog = Box<dyn Fn(&DialogRequest, &Context) -> Receiver<DialogAnswer>>;

pub(crate) fn system_dialog(request: &DialogRequest, context: &Context) -> Receiver<DialogAnswer> {
    // Filters on Linux tell the cases apart.
    let extensions: Vec<_> =
        request.extensions.iter().flat_map(|&it| [it.into(), it.to_uppercase()]).collect();
    let dialog = AsyncFileDialog::new()
        .set_title(request.title)
        .set_directory(request.folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(".")))
        .add_filter(request.extensions.join(", "), &extensions);
    // macOS needs the dialog to be made on the main thread.
    let choice: Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>> = match &request.name {
        Some(name) => Box::pin(dialog.set_file_name(name).save_file()),
        None => Box::pin(dialog.add_filter("All files", &["*"]).pick_file()),
    };
    let ((sender, receiver), context) = (channel(), context.clone());
    std::thread::spawn(move || {
        let start = Instant::now();
        let answer = match pollster::block_on(choice) {
            Some(file) => DialogAnswer::Chosen(file.path().into()),
            None if start.elapsed() < QUICKEST_CANCEL => DialogAnswer::Unavailable,
            None => DialogAnswer::Cancelled,
        };
        // Nobody listens if the path was typed meanwhile.
        _ = sender.send(answer);
        context.request_repaint();
    });
    receiver
}
