//! The order of a frame: input, the panels, the 3D view and what floats over it.

use eframe::egui::{self, CentralPanel, Panel, Ui};

use crate::clipboard::clipboard_event;
use crate::commands::Command;
use crate::files::Leave;
use crate::panels;
use crate::result::Result;
use crate::state::Viewer;

impl Viewer {
    pub(crate) fn show(&mut self, ui: &mut Ui) {
        self.attempt(|viewer| viewer.take_input(ui));
        Panel::top("menus").show(ui, |ui| self.attempt(|viewer| panels::toolbar(viewer, ui)));
        Panel::bottom("status").show(ui, |ui| panels::status(self, ui));
        Panel::left("outliner").default_size(224.0).size_range(140.0..=420.0).show(ui, |ui| {
            self.attempt(|viewer| viewer.outliner.show(ui, &mut viewer.editor, &mut viewer.viewport));
        });
        Panel::right("inspector").resizable(false).exact_size(264.0).show(ui, |ui| {
            self.attempt(|viewer| panels::sidebar(viewer, ui));
        });
        CentralPanel::no_frame().show(ui, |ui| {
            self.attempt(|viewer| {
                viewer.viewport.show(
                    ui,
                    &mut viewer.editor,
                    viewer.settings,
                    &mut viewer.renderer,
                    &viewer.ids,
                )
            });
        });
        panels::windows(self, ui);
        if !self.postponed.is_empty() {
            ui.ctx().request_repaint();
        }

        let mark = if self.editor.has_unsaved_changes() { "*" } else { "" };
        let title = format!("{mark}{} – pick3d viewer", self.editor.title());
        if title != self.window_title {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.window_title = title;
        }
    }

    fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Result) {
        if let Err(error) = action(self) {
            (self.error, self.error_time) = (Some(error.to_string()), None);
        }
    }

    fn take_input(&mut self, ui: &Ui) -> Result {
        self.poll_dialog(ui.ctx());
        if self.files.question.is_some() || self.viewport.is_busy() {
            return Ok(());
        }
        if let Some(loading) = self.loading.take_if(|loading| loading.is_finished()) {
            // The open document may have been edited while this one was loading.
            self.leave(Leave::Replace(Box::new(loading.finish()?)));
        }
        if let Some(path) =
            ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            self.leave(Leave::Load(path));
        }
        for command in Command::pressed(ui) {
            if self.files.question.is_none() && (command.is_about_files() || !ui.ctx().text_edit_focused()) {
                command.run(self)?;
            }
        }
        Ok(())
    }
}

impl eframe::App for Viewer {
    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        for event in &mut input.events {
            if let Some(meant) = clipboard_event(event, || self.clipboard.text()) {
                *event = meant;
            }
        }
        self.postponed.postpone(&mut input.events);
    }

    /// Unlike `ui`, this runs while the window is minimized.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.guard_closing(context);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
        self.attempt(|viewer| viewer.clipboard.store_copied(ui.ctx()));
    }
}
