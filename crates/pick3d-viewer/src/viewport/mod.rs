//! The 3D view: navigation, the left button, the picture and what is painted over it.

mod active_drag;
mod annotations;
mod context;
mod coordinates;
mod gestures;
mod id_texture;
mod marquee;
mod overlay;

use std::cell::RefCell;

use eframe::egui::{Color32, CursorIcon, Key, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2, pos2};
use glam::DVec3;
use pick3d::Snapped;
use pick3d_wgpu::WgpuRenderer;

use self::annotations::Annotations;
use self::context::GestureContext;
use self::coordinates::cursor_at;
use self::gestures::Gestures;
use self::id_texture::IdTexture;
use self::overlay::Overlay;
use crate::camera::{BoundingSphere, Camera, CameraFrame};
use crate::editor::Editor;
use crate::measure::Measuring;
use crate::picking::{ElementRef, HoverInfo};
use crate::render::{RenderInput, Renderer};
use crate::result::Result;
use crate::settings::{Settings, Tool};

pub(crate) struct Viewport {
    pub(crate) camera: Camera,
    pub(crate) rect: Rect,
    pub(crate) gestures: Gestures,
    pub(crate) measuring: Measuring,
    /// There is none while the cursor is elsewhere, or measures.
    pub(crate) hover_info: Option<HoverInfo>,
    pub(crate) hover: Option<ElementRef>,
    /// What the cursor is over in the outliner, in this frame.
    pub(crate) outliner_hover: Option<ElementRef>,
    id_texture: Option<IdTexture>,
}

impl Viewport {
    pub(crate) fn new(camera: Camera) -> Self {
        Self {
            camera,
            rect: Rect::ZERO,
            gestures: Gestures::new(),
            measuring: Measuring::default(),
            hover_info: None,
            hover: None,
            outliner_hover: None,
            id_texture: None,
        }
    }

    /// Whether the left button is at work, so that commands must wait.
    pub(crate) fn is_busy(&self) -> bool {
        self.gestures.is_busy()
    }

    pub(crate) fn frame(&mut self, bounding_sphere: BoundingSphere) {
        self.camera.frame(bounding_sphere, self.rect.aspect_ratio().into());
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        settings: Settings,
        renderer: &mut Renderer,
        ids: &RefCell<WgpuRenderer>,
    ) -> Result {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::splat(1.0)), Sense::CLICK | Sense::DRAG);
        let is_new = std::mem::replace(&mut self.rect, rect) == Rect::ZERO;
        if is_new {
            self.frame(editor.document.bounding_sphere);
        }
        let is_navigating = self.navigate(ui, &response, editor)?;
        let camera_frame = self.camera.camera_frame(rect, ui.pixels_per_point())?;
        let cursor = response.hover_pos().filter(|_| !is_navigating).map(cursor_at);

        let before = (self.hover, editor.selection().len(), editor.notice.clone(), self.described());
        let mut context = GestureContext { editor, settings, view: &camera_frame.view, ids };
        self.gestures.follow(ui, &response, &mut context)?;
        let cursor = cursor.filter(|_| !self.gestures.is_dragging());
        let gizmo = context.gizmo()?;
        let handle =
            self.gestures.handle().or(cursor.map(|cursor| context.handle_at(cursor)).transpose()?.flatten());
        let picker = context.picker()?;
        let (document, clicks) = (&context.editor.document, std::mem::take(&mut self.gestures.clicks));
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.measuring.cancel();
        }
        self.measuring.follow(ui.ctx(), document, context.view, settings, clicks, cursor)?;
        let picking = cursor.filter(|_| settings.tool != Tool::Measure);
        self.hover_info = picking.map(|cursor| picker.hover_info(cursor)).transpose()?;
        let measured = self.measuring.hovered.entity.as_ref().filter(|entity| entity.is_object());
        self.hover = (self.hover_info.as_ref().and_then(|hover_info| hover_info.part))
            .filter(|_| handle.is_none())
            .or(measured.map(|entity| ElementRef { object: entity.object, element: None }))
            .or(self.outliner_hover.take());
        let snap =
            self.hover_info.as_ref().and_then(|hover_info| hover_info.snap).or(self.gestures.snapped());

        let picture = match settings.shows_ids {
            true => IdTexture::refresh(&mut self.id_texture, ui.ctx(), &picker)?,
            false => self.draw(context.editor, settings, &camera_frame, renderer)?,
        };
        let painter = ui.painter_at(rect);
        painter.image(picture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        let overlay = Overlay { painter, view: &camera_frame.view };
        if !settings.shows_ids {
            overlay.markers(
                &context.editor.document,
                self.gestures.preview().unwrap_or(context.editor.selection()),
                self.hover,
            );
        }
        gizmo.inspect(|gizmo| overlay.gizmo(&gizmo.draw(&camera_frame.view, handle)));
        self.gestures.marquee().inspect(|marquee| overlay.marquee(marquee, settings));
        snap.inspect(|snap| overlay.snap(snap));
        Annotations::paint(
            &overlay,
            document,
            &self.measuring,
            self.gestures.drag.as_ref(),
            response.hover_pos(),
        );
        overlay.axes(self.camera.orientation());
        if let (Tool::Brush, Some(position)) = (settings.tool, response.hover_pos()) {
            overlay.brush(position, settings.brush_radius);
        }

        if self.gestures.is_moving_objects() {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        // The panels were laid out before this frame's answers.
        if before != (self.hover, editor.selection().len(), editor.notice.clone(), self.described()) {
            ui.ctx().request_repaint();
        }
        Ok(())
    }

    /// What the inspector describes, if it has anything to say.
    fn described(&self) -> Option<Option<Snapped>> {
        let measured = self.measuring.hovered.entity.as_ref().map(|entity| Some(entity.snapped));
        self.hover_info.as_ref().map(HoverInfo::described).or(measured)
    }

    fn draw(
        &self,
        editor: &Editor,
        settings: Settings,
        camera_frame: &CameraFrame,
        renderer: &mut Renderer,
    ) -> Result<eframe::egui::TextureId> {
        Ok(renderer.draw(&RenderInput {
            document: &editor.document,
            camera_frame,
            selection: self.gestures.preview().unwrap_or(editor.selection()),
            hover: self.hover,
            hovered_faces: self.measuring.hovered.entity.as_ref().map(|entity| &entity.faces),
            heat: &editor.heat_map.weights(&editor.document)?,
            clouds: settings.clouds,
            x_ray: settings.x_ray,
            z_up: self.camera.z_up,
        }))
    }

    /// Orbits, pans and zooms, and tells whether a button is held for that.
    fn navigate(&mut self, ui: &Ui, response: &Response, editor: &Editor) -> Result<bool> {
        let (modifiers, wheel, pinch) =
            ui.input(|input| (input.modifiers, input.smooth_scroll_delta().y, input.zoom_delta()));
        let is_held = response.dragged_by(PointerButton::Secondary)
            || response.dragged_by(PointerButton::Middle)
            || response.dragged_by(PointerButton::Primary) && modifiers.alt && !self.is_busy();
        if is_held && modifiers.shift {
            self.camera.pan(response.drag_delta(), self.rect);
        } else if is_held {
            self.camera.orbit(response.drag_delta());
        }
        let factor = f64::from((-wheel * 0.004).exp() / pinch);
        if let Some(cursor) = response.hover_pos().map(cursor_at).filter(|_| factor != 1.0) {
            let view = self.camera.camera_frame(self.rect, ui.pixels_per_point())?.view;
            let anchor = match editor.document.query(&view).pick(cursor)? {
                Some(hit) => hit.point,
                None => view.unproject(cursor, self.camera.target().distance(DVec3::from(view.eye())))?,
            };
            self.camera.zoom(factor, anchor.into());
        }
        Ok(is_held)
    }
}
