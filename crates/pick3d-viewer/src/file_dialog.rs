//! Chooses a file to open or to write. It is drawn by egui, so it needs no system library.

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Button, Id, Key, Label, Layout, Modal, ScrollArea, TextEdit, Ui};

use crate::export::Export;

const MODELS: &[&str] =
    &["obj", "stl", "ply", "gltf", "glb", "3mf", "csv", "xyz", "pts", "las", "laz", "pcd", "e57", "baked"];

pub(crate) enum DialogResult {
    Chosen(PathBuf),
    Cancelled,
}

pub(crate) struct FileDialog {
    /// What is to be written, unless a file is to be opened.
    pub(crate) export: Option<Export>,
    folder: PathBuf,
    /// Whether each is a file, and its name: folders sort first.
    entries: std::io::Result<Vec<(bool, PathBuf)>>,
    /// A name in the folder, or any path.
    name: String,
    wants_focus: bool,
}

impl FileDialog {
    pub(crate) fn new(export: Option<Export>, beside: Option<&Path>) -> Self {
        let stem = beside.and_then(Path::file_stem).map_or("scene".into(), |stem| stem.to_string_lossy());
        let name =
            export.map_or(String::new(), |export| format!("{stem}-selection.{}", export.extensions()[0]));
        let mut dialog =
            Self { export, folder: PathBuf::new(), entries: Ok(Vec::new()), name, wants_focus: true };
        dialog.enter(&beside.and_then(Path::parent).unwrap_or(Path::new("")).join("."));
        dialog
    }

    fn enter(&mut self, folder: &Path) {
        self.folder = folder.canonicalize().unwrap_or(folder.into());
        let extensions = self.export.map_or(MODELS, Export::extensions);
        self.entries = self.folder.read_dir().map(|entries| {
            let entries =
                entries.flatten().map(|entry| (!entry.path().is_dir(), PathBuf::from(entry.file_name())));
            let mut entries: Vec<_> = entries.collect();
            entries.retain(|(is_file, name)| {
                let fits = extensions
                    .iter()
                    .any(|known| name.extension().is_some_and(|its| its.eq_ignore_ascii_case(known)));
                (fits || !is_file) && !name.to_string_lossy().starts_with('.')
            });
            entries.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_string_lossy().to_lowercase()));
            entries
        });
    }

    pub(crate) fn show(&mut self, ui: &Ui) -> Option<DialogResult> {
        let modal = Modal::new(Id::unique("file dialog")).show(ui.ctx(), |ui| {
            ui.set_width(520.0);
            ui.heading(self.export.map_or("Open a model", Export::title));
            ui.horizontal(|ui| {
                if ui.add_enabled(self.folder.parent().is_some(), Button::new("Up")).clicked() {
                    self.enter(&self.folder.join(".."));
                }
                ui.add(Label::new(self.folder.to_string_lossy()).truncate());
            });
            ui.separator();
            let opened = self.list(ui);
            ui.separator();
            self.name_and_buttons(ui).or(opened.map(DialogResult::Chosen))
        });
        if modal.should_close() { Some(DialogResult::Cancelled) } else { modal.inner }
    }

    /// Gives a model that was double-clicked.
    fn list(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let mut activated = None;
        ScrollArea::vertical().max_height(280.0).min_scrolled_height(280.0).auto_shrink(false).show(
            ui,
            |ui| {
                ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    if let Err(error) = &self.entries {
                        ui.colored_label(ui.visuals().error_fg_color, error.to_string());
                    }
                    for (is_file, name) in self.entries.iter().flatten() {
                        let text = name.to_string_lossy();
                        let response = ui.selectable_label(
                            self.name == text,
                            if *is_file { text.to_string() } else { format!("{text}/") },
                        );
                        if response.clicked() && *is_file {
                            self.name = text.into();
                        }
                        if response.clicked() && !is_file
                            || response.double_clicked() && self.export.is_none()
                        {
                            activated = Some(self.folder.join(name));
                        }
                    }
                });
            },
        );
        if let Some(folder) = activated.take_if(|path| path.is_dir()) {
            self.enter(&folder);
        }
        activated
    }

    fn name_and_buttons(&mut self, ui: &mut Ui) -> Option<DialogResult> {
        let field = ui.add(
            TextEdit::singleline(&mut self.name).hint_text("A name or a path").desired_width(f32::INFINITY),
        );
        let mut is_confirmed = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        let path = self.folder.join(&self.name);
        let verb = match self.export {
            None => "Open",
            Some(_) if path.is_file() => "Replace",
            Some(_) => "Export",
        };
        // Only the button that says so replaces a file.
        is_confirmed &= verb != "Replace";
        let buttons = |ui: &mut Ui| {
            is_confirmed |= ui.add_enabled(!self.name.is_empty(), Button::new(verb).selected(true)).clicked();
            ui.button("Cancel").clicked()
        };
        if ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner {
            return Some(DialogResult::Cancelled);
        }
        if is_confirmed && path.is_dir() {
            self.enter(&path);
            (self.name, self.wants_focus) = (String::new(), true);
            return None;
        }
        is_confirmed.then_some(DialogResult::Chosen(path))
    }
}
