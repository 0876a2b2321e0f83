//! Drives the whole application, drawing on a real wgpu device, with the events that a window would send.

mod dragging;
mod editing;
mod files;
mod inspecting;
mod jobs;
mod keys;
mod measuring;
mod saving;
mod selecting;
mod showing;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::OnceLock;

use eframe::egui::accesskit::Role;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2};
use eframe::egui_wgpu::RenderState;
use egui_kittest::Harness;
use egui_kittest::kittest::{By, Queryable};
use glam::DVec3;
use pick3d::ObjectRef;

use crate::document::origin;
use crate::file_dialog::{DialogAnswer, DialogRequest};
use crate::state::Viewer;

struct User(Harness<'static, Viewer>);

impl User {
    fn new() -> Self {
        static GPU: OnceLock<RenderState> = OnceLock::new();
        let gpu = GPU.get_or_init(|| {
            let instance =
                wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
            pollster::block_on(RenderState::create(&Default::default(), &instance, None, Default::default()))
                .expect("these tests need a GPU driver; Mesa's software one (mesa-vulkan-drivers) will do")
        });
        let builder = Harness::builder().with_size([900.0, 560.0]).with_step_dt(0.1);
        let builder = builder.with_context_setup(crate::theme::apply_theme);
        let frame = |ui: &mut eframe::egui::Ui, viewer: &mut Viewer| {
            viewer.guard_closing(ui.ctx());
            viewer.show(ui);
        };
        let mut user = Self(builder.build_ui_state(frame, Viewer::new(gpu.clone()).unwrap()));
        user.script_dialogs(Vec::new());
        user.step();
        user
    }

    /// Opens a file, and looks at it squarely from the front.
    fn facing(path: &Path) -> Self {
        let mut user = Self::new();
        user.open(path);
        user.key(Modifiers::COMMAND, Key::Num1);
        user.key(Modifiers::NONE, Key::Num5);
        user
    }

    /// Stands in for the system's file dialog, and notes what it is asked. Once out of answers, it is cancelled.
    fn script_dialogs(&mut self, answers: Vec<DialogAnswer>) -> Rc<RefCell<Vec<DialogRequest>>> {
        let (answers, requests) = (RefCell::new(answers.into_iter()), Rc::<RefCell<Vec<_>>>::default());
        let noted = Rc::clone(&requests);
        self.0.state_mut().files.dialog = Box::new(move |request, _| {
            noted.borrow_mut().push(request.clone());
            let (sender, receiver) = std::sync::mpsc::channel();
            sender.send(answers.borrow_mut().next().unwrap_or(DialogAnswer::Cancelled)).unwrap();
            receiver
        });
        requests
    }

    fn answer_dialogs<P: AsRef<Path>>(
        &mut self,
        paths: impl IntoIterator<Item = P>,
    ) -> Rc<RefCell<Vec<DialogRequest>>> {
        self.script_dialogs(
            paths.into_iter().map(|path| DialogAnswer::Chosen(path.as_ref().into())).collect(),
        )
    }

    fn viewer(&self) -> &Viewer {
        self.0.state()
    }

    fn step(&mut self) {
        self.0.step();
        assert_eq!(self.viewer().error, None);
    }

    fn send(&mut self, event: Event) {
        self.0.event(event);
        self.step();
    }

    fn move_to(&mut self, position: Pos2) {
        self.send(Event::PointerMoved(position));
    }

    fn button(&mut self, button: PointerButton, pressed: bool, pos: Pos2) {
        let modifiers = self.0.ctx.input(|input| input.modifiers);
        self.send(Event::PointerButton { pos, button, pressed, modifiers });
    }

    fn hold(&mut self, modifiers: Modifiers) {
        self.send(Event::ModifiersChanged(modifiers));
    }

    /// Presses at the first position and moves through the rest.
    fn press_and_move(&mut self, path: &[Pos2]) {
        self.move_to(path[0]);
        self.button(PointerButton::Primary, true, path[0]);
        path[1..].iter().for_each(|&position| self.move_to(position));
    }

    fn drag(&mut self, path: &[Pos2]) {
        self.press_and_move(path);
        self.button(PointerButton::Primary, false, path[path.len() - 1]);
    }

    fn click(&mut self, position: Pos2) {
        self.drag(&[position]);
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.step();
    }

    fn press(&mut self, label: &str) {
        self.0.step();
        self.0.get(By::new().label(label).predicate(|node| node.role() != Role::Label)).click();
        self.0.step();
    }

    /// Types over a number in a panel.
    fn fill_in(&mut self, label: &str, text: &str) {
        self.0.step();
        self.0.get_by_role_and_label(Role::SpinButton, label).click();
        self.0.run_steps(2);
        self.send(Event::Text(text.into()));
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn open(&mut self, path: &Path) {
        self.0.state_mut().open(path.into());
        self.finish_loading();
    }

    fn finish_loading(&mut self) {
        while self.viewer().loading.is_some() {
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.0.step();
        }
        self.0.run_steps(2);
    }

    fn object(&self, name: &str) -> ObjectRef<'_> {
        self.viewer().editor.document.objects().find(|object| object.name() == name).unwrap()
    }

    fn position(&self, name: &str) -> DVec3 {
        origin(self.object(name))
    }

    fn pixel(&self, point: DVec3) -> Pos2 {
        let viewport = &self.viewer().viewport;
        let [x, y] =
            viewport.camera.camera_frame(viewport.rect, 1.0).unwrap().view.project(point).unwrap().position;
        pos2(x as f32, y as f32)
    }

    fn pixel_of(&self, name: &str) -> Pos2 {
        self.pixel(self.position(name))
    }

    /// The colour in which the scene was drawn there, under the overlay.
    fn color_at(&self, position: Pos2) -> [u8; 3] {
        let Viewer { renderer, viewport, .. } = self.viewer();
        let RenderState { device, queue, .. } = &renderer.gpu;
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4,
            usage,
            mapped_at_creation: false,
        });
        let offset = position - viewport.rect.min.round();
        let origin = wgpu::Origin3d { x: offset.x as u32, y: offset.y as u32, z: 0 };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin, ..renderer.texture().as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer, layout: Default::default() },
            Default::default(),
        );
        queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| sender.send(outcome).unwrap());
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        mapped.recv().unwrap().unwrap();
        *buffer.get_mapped_range(..).unwrap().first_chunk().unwrap()
    }

    fn hovered(&self) -> Option<String> {
        self.viewer().viewport.hover.map(|part| self.viewer().editor.document.name(part.object))
    }

    fn selected(&self) -> Vec<String> {
        let editor = &self.viewer().editor;
        editor.selection().objects().map(|id| editor.document.name(id)).collect()
    }

    fn selected_elements(&self, name: &str) -> Vec<u32> {
        self.viewer().editor.selection().elements(self.object(name).id()).collect()
    }
}

/// Two unit squares side by side in z = 0, and a third behind the first.
fn tiles(folder: &Path) -> std::path::PathBuf {
    let path = folder.join("tiles.obj");
    let vertices = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nv 1 1 0\nv 2 1 0\nv .2 .2 -1\nv .8 .2 -1\nv .8 .8 -1\nv .2 .8 -1";
    std::fs::write(&path, format!("o tiles\n{vertices}\nf 1 2 5 4\nf 2 3 6 5\nf 7 8 9 10\n")).unwrap();
    path
}

/// Looks squarely at [`tiles`].
fn facing_tiles(folder: &Path) -> User {
    User::facing(&tiles(folder))
}
