//! Draws the scene with wgpu, into a texture that egui shows.

mod input;
mod items;
mod marks;
mod pipelines;
mod store;
mod vertices;

use bytemuck::Pod;
use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;

use pick3d::Selection;
use wgpu::util::DeviceExt;

use self::input::Frame;
pub(crate) use self::input::Look;
use self::items::Item;
use self::marks::Marks;
use self::pipelines::{Pipelines, Targets, bind};
use self::store::Batch;
pub(crate) use self::store::Store;
use crate::heat::Heat;

/// The marks on the GPU, and what they were made from.
struct Highlight {
    selection: Selection,
    heat: Heat,
    marks: Marks,
    buffer: wgpu::Buffer,
}

pub(crate) struct Renderer {
    pub(crate) gpu: RenderState,
    pub(crate) store: Store,
    pipelines: Pipelines,
    targets: Targets,
    picture: TextureId,
    grid: Vec<Batch>,
    highlight: Option<Highlight>,
    /// What the picture shows. While that stays the same, it is not drawn again.
    drawn: Option<(Frame, Vec<Item>, u64)>,
}

impl Renderer {
    pub(crate) fn new(gpu: RenderState, mut store: Store) -> Self {
        let targets = Targets::new(&gpu.device, [1, 1]);
        let picture = gpu.renderer.write().register_native_texture(
            &gpu.device,
            &targets.picture,
            wgpu::FilterMode::Nearest,
        );
        let (pipelines, grid) = (Pipelines::new(&gpu.device), store.upload(&vertices::grid(), None));
        Self { gpu, store, pipelines, targets, picture, grid, highlight: None, drawn: None }
    }

    pub(crate) fn replace_store(&mut self, store: Store) {
        (self.store, self.highlight) = (store, None);
    }

    pub(crate) fn draw(&mut self, look: &Look<'_>) -> TextureId {
        let scene = look.document.scene();
        let highlight =
            self.highlight.take().filter(|old| old.selection == *look.selection && old.heat == *look.heat);
        let highlight = highlight.unwrap_or_else(|| {
            self.drawn = None;
            let marks = Marks::new(scene, look.selection, look.heat);
            let buffer = self.buffer(&marks.words, wgpu::BufferUsages::STORAGE);
            Highlight { selection: look.selection.clone(), heat: look.heat.clone(), marks, buffer }
        });
        let mut draws = vec![(Item::grid(look), self.grid.clone())];
        for object in look.document.objects().filter(|object| !object.is_hidden()) {
            draws.extend(items::of_object(look, object, &highlight.marks, &mut self.store));
        }
        let (items, batches): (Vec<_>, Vec<_>) = draws.into_iter().unzip();
        let wanted = (look.frame(), items, self.store.uploaded_bytes);
        if self.drawn.as_ref() != Some(&wanted) {
            self.resize(look.shot.size);
            self.submit(wanted.0, &wanted.1, &batches, &highlight.buffer);
            self.drawn = Some(wanted);
        }
        self.highlight = Some(highlight);
        self.picture
    }

    #[cfg(test)]
    pub(crate) fn texture(&self) -> &wgpu::Texture {
        self.targets.picture.texture()
    }

    fn resize(&mut self, size: [u32; 2]) {
        if size != self.targets.size {
            let RenderState { device, renderer, .. } = &self.gpu;
            self.targets = Targets::new(device, size);
            let (view, filter) = (&self.targets.picture, wgpu::FilterMode::Nearest);
            renderer.write().update_egui_texture_from_wgpu_texture(device, view, filter, self.picture);
        }
    }

    fn submit(&self, frame: Frame, items: &[Item], batches: &[Vec<Batch>], marks: &wgpu::Buffer) {
        let Self { gpu: RenderState { device, queue, .. }, pipelines, .. } = self;
        let surface = if frame.opacity < 1.0 { &pipelines.x_ray } else { &pipelines.solid };
        let frame = self.buffer(&[frame], wgpu::BufferUsages::UNIFORM);
        let uniforms = self.buffer(items, wgpu::BufferUsages::UNIFORM);
        let item = wgpu::BufferBinding {
            buffer: &uniforms,
            offset: 0,
            size: wgpu::BufferSize::new(size_of::<Item>() as u64),
        };
        let resources =
            [frame.as_entire_binding(), wgpu::BindingResource::Buffer(item), marks.as_entire_binding()];
        let state = bind(device, &pipelines.state_layout, resources);

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = self.targets.begin_scene(&mut encoder);
        let any: fn(&Item) -> bool = |_| true;
        for (pipeline, is_surface, is_drawn) in [
            (surface, true, any),
            (&pipelines.stroke, false, any),
            (&pipelines.silhouette, true, Item::is_outlined),
        ] {
            pass.set_pipeline(pipeline);
            let draws = (0..).step_by(size_of::<Item>()).zip(items).zip(batches);
            for ((offset, _), batches) in draws.filter(|((_, item), _)| is_drawn(item)) {
                for batch in batches.iter().filter(|batch| batch.mask.is_some() == is_surface) {
                    pass.set_bind_group(0, &state, &[offset]);
                    pass.set_vertex_buffer(0, batch.buffer.slice(..));
                    if let Some(mask) = &batch.mask {
                        pass.set_bind_group(1, mask, &[]);
                        pass.draw(0..batch.count, 0..1);
                    } else {
                        pass.draw(0..4, 0..batch.count);
                    }
                }
            }
        }
        drop(pass);
        self.targets.outline(device, &mut encoder, pipelines);
        queue.submit([encoder.finish()]);
    }

    fn buffer<T: Pod>(&self, values: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(values);
        self.gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }
}
