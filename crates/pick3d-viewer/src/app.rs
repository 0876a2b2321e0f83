//! The order of a frame: input, the panels, the 3D view and what floats over it.

use eframe::egui::{self, CentralPanel, Panel, Ui};

use crate::commands::Command;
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
        self.attempt(|viewer| panels::windows(viewer, ui));

        let title = format!("{} – pick3d viewer", self.editor.document.title());
        if title != self.window_title {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.window_title = title;
        }
    }

    fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Result) {
        if let Err(error) = action(self) {
            self.error = Some(error.to_string());
        }
    }

    fn take_input(&mut self, ui: &Ui) -> Result {
        if let Some(path) =
            ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            self.open(path);
        }
        if let Some(loading) = self.loading.take_if(|loading| loading.is_finished()) {
            let (document, geometry_cache) = loading.finish()?;
            self.replace(document, geometry_cache);
        }
        let is_busy = self.dialog.is_some() || self.viewport.is_busy() || ui.ctx().text_edit_focused();
        if !is_busy {
            Command::pressed(ui).into_iter().try_for_each(|command| command.run(self))?;
        }
        Ok(())
    }
}

impl eframe::App for Viewer {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
        self.attempt(|viewer| viewer.clipboard.follow(ui.ctx()));
    }
}
