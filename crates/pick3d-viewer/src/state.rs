//! All that the application remembers from frame to frame.

use std::cell::RefCell;
use std::path::PathBuf;

use eframe::egui_wgpu::RenderState;
use pick3d_io::Format;
use pick3d_wgpu::WgpuRenderer;

use crate::camera::Camera;
use crate::clipboard::Clipboard;
use crate::document::Document;
use crate::editor::Editor;
use crate::files::Files;
use crate::key_order::PostponedEvents;
use crate::loading::Loading;
use crate::outliner::Outliner;
use crate::render::{GeometryCache, Renderer};
use crate::result::Result;
use crate::settings::{Settings, Tool};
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
    pub(crate) files: Files,
    pub(crate) shows_shortcuts: bool,
    /// The last failure, until it is dismissed, grows old or a command follows.
    pub(crate) error: Option<String>,
    /// When that was last raised or pointed at, in egui's seconds.
    pub(crate) error_time: Option<f64>,
    pub(crate) window_title: String,
    pub(crate) clipboard: Clipboard,
    pub(crate) postponed: PostponedEvents,
}

impl Viewer {
    pub(crate) fn new(gpu: RenderState) -> Result<Self> {
        let document = Document::demo()?;
        let geometry_cache = GeometryCache::new(&gpu.device, &gpu.queue);
        Ok(Self {
            viewport: Viewport::new(Camera::new(document.bounding_sphere)),
            editor: Editor::new(document),
            settings: Settings { brush_radius: 24.0, ..Default::default() },
            ids: WgpuRenderer::new(&gpu.device, &gpu.queue)?.into(),
            renderer: Renderer::new(gpu, geometry_cache),
            outliner: Outliner::default(),
            loading: None,
            files: Files::new(),
            shows_shortcuts: false,
            error: None,
            error_time: None,
            window_title: String::new(),
            clipboard: Clipboard::default(),
            postponed: PostponedEvents::default(),
        })
    }

    /// Starts to load a file. The current scene stays until that has succeeded.
    pub(crate) fn open(&mut self, path: PathBuf) {
        self.loading = Some(Loading::start(path, self.empty_geometry_cache()));
    }

    pub(crate) fn empty_geometry_cache(&self) -> GeometryCache {
        GeometryCache::new(&self.renderer.gpu.device, &self.renderer.gpu.queue)
    }

    pub(crate) fn replace(&mut self, document: Document, geometry_cache: GeometryCache) {
        self.viewport = Viewport::new(Camera::new(document.bounding_sphere));
        // These come from CAD, printing and surveying.
        let z_up = [
            Format::Stl,
            Format::Points,
            Format::Las,
            Format::Laz,
            Format::Pcd,
            Format::E57,
            Format::ThreeMf,
        ];
        self.viewport.camera.z_up = document.model().is_some_and(|model| z_up.contains(&model.format()));
        self.editor = Editor::new(document);
        // The first drag on a new model must not move it.
        if self.settings.tool.moves_objects() {
            self.settings.tool = Tool::default();
        }
        self.files.cancel();
        self.renderer.replace_geometry_cache(geometry_cache);
        (self.outliner, self.error) = Default::default();
    }
}
