//! The application: its state, and the order of a frame.

use std::cell::RefCell;
use std::path::PathBuf;

use eframe::egui::{self, CentralPanel, Panel, Ui};
use eframe::egui_wgpu::RenderState;
use pick3d_io::Format;
use pick3d_wgpu::WgpuRenderer;

use crate::Result;
use crate::camera::Camera;
use crate::commands::Command;
use crate::document::Document;
use crate::editor::Editor;
use crate::loading::Loading;
use crate::panels::{self, FileDialog, Outliner};
use crate::render::{Renderer, Store};
use crate::settings::Settings;
use crate::viewport::Viewport;

pub(crate) struct Viewer {
    pub(crate) editor: Editor,
    pub(crate) settings: Settings,
    pub(crate) viewport: Viewport,
    pub(crate) renderer: Renderer,
    /// Draws id buffers, on the same GPU.
    pub(crate) ids: RefCell<WgpuRenderer>,
    pub(crate) outliner: Outliner,
    pub(crate) loading: Option<Loading>,
    pub(crate) dialog: Option<FileDialog>,
    pub(crate) shows_shortcuts: bool,
    /// The last failure, until it is dismissed.
    pub(crate) error: Option<String>,
    /// What was last written, until the next command.
    pub(crate) notice: Option<String>,
    window_title: String,
}

impl Viewer {
    pub(crate) fn new(gpu: RenderState) -> Result<Self> {
        let document = Document::demo()?;
        let store = Store::new(&gpu.device, &gpu.queue);
        Ok(Self {
            viewport: Viewport::new(Camera::new(document.extent)),
            editor: Editor::new(document),
            settings: Settings { brush_radius: 24.0, ..Default::default() },
            ids: WgpuRenderer::new(&gpu.device, &gpu.queue)?.into(),
            renderer: Renderer::new(gpu, store),
            outliner: Outliner::default(),
            loading: None,
            dialog: None,
            shows_shortcuts: false,
            error: None,
            notice: None,
            window_title: String::new(),
        })
    }

    /// Starts to load a file. The current scene stays until that has succeeded.
    pub(crate) fn open(&mut self, path: PathBuf) {
        self.loading = Some(Loading::start(path, self.empty_store()));
    }

    pub(crate) fn empty_store(&self) -> Store {
        Store::new(&self.renderer.gpu.device, &self.renderer.gpu.queue)
    }

    pub(crate) fn replace(&mut self, document: Document, store: Store) {
        self.viewport = Viewport::new(Camera::new(document.extent));
        // These come from CAD, printing and surveying.
        let z_up = [Format::Stl, Format::Points, Format::Las, Format::Laz];
        self.viewport.camera.z_up = document.model().is_some_and(|model| z_up.contains(&model.format()));
        self.editor = Editor::new(document);
        self.renderer.replace_store(store);
        (self.outliner, self.error, self.notice) = Default::default();
    }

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
            let (document, store) = loading.finish()?;
            self.replace(document, store);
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
    }
}
