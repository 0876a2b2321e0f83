//! Draws the scene with wgpu, into a texture that egui shows.

mod draws;
mod geometry_cache;
mod highlights;
mod input;
mod pipelines;
mod vertices;

use bytemuck::Pod;
use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;

use pick3d::Selection;
use wgpu::util::DeviceExt;

use self::draws::DrawUniforms;
use self::geometry_cache::Batch;
pub(crate) use self::geometry_cache::GeometryCache;
use self::highlights::HighlightBits;
use self::input::FrameUniforms;
pub(crate) use self::input::RenderInput;
use self::pipelines::{Pipelines, Targets, bind};
use crate::heat::BoneWeights;

/// The highlights on the GPU, and what they were made from.
struct UploadedHighlights {
    selection: Selection,
    heat: BoneWeights,
    highlights: HighlightBits,
    buffer: wgpu::Buffer,
}

pub(crate) struct Renderer {
    pub(crate) gpu: RenderState,
    pub(crate) geometry_cache: GeometryCache,
    pipelines: Pipelines,
    targets: Targets,
    picture: TextureId,
    grid: Vec<Batch>,
    highlight: Option<UploadedHighlights>,
    /// What the picture shows. While that stays the same, it is not drawn again.
    drawn: Option<(FrameUniforms, Vec<DrawUniforms>, u64)>,
}

impl Renderer {
    pub(crate) fn new(gpu: RenderState, mut geometry_cache: GeometryCache) -> Self {
        let targets = Targets::new(&gpu.device, [1, 1]);
        let picture = gpu.renderer.write().register_native_texture(
            &gpu.device,
            &targets.picture,
            wgpu::FilterMode::Nearest,
        );
        let (pipelines, grid) = (Pipelines::new(&gpu.device), geometry_cache.upload(&vertices::grid(), None));
        Self { gpu, geometry_cache, pipelines, targets, picture, grid, highlight: None, drawn: None }
    }

    pub(crate) fn replace_geometry_cache(&mut self, geometry_cache: GeometryCache) {
        (self.geometry_cache, self.highlight) = (geometry_cache, None);
    }

    pub(crate) fn draw(&mut self, input: &RenderInput<'_>) -> TextureId {
        let scene = input.document.scene();
        let highlight =
            self.highlight.take().filter(|old| old.selection == *input.selection && old.heat == *input.heat);
        let highlight = highlight.unwrap_or_else(|| {
            self.drawn = None;
            let highlights = HighlightBits::new(scene, input.selection, input.heat);
            let buffer = self.buffer(&highlights.words, wgpu::BufferUsages::STORAGE);
            UploadedHighlights {
                selection: input.selection.clone(),
                heat: input.heat.clone(),
                highlights,
                buffer,
            }
        });
        let mut draws = vec![(DrawUniforms::grid(input), self.grid.clone())];
        for object in input.document.objects().filter(|object| !object.is_hidden()) {
            draws.extend(draws::of_object(input, object, &highlight.highlights, &mut self.geometry_cache));
        }
        let (items, batches): (Vec<_>, Vec<_>) = draws.into_iter().unzip();
        let wanted = (input.frame(), items, self.geometry_cache.uploaded_bytes);
        if self.drawn.as_ref() != Some(&wanted) {
            self.resize(input.camera_frame.size);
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

    fn submit(
        &self,
        frame: FrameUniforms,
        items: &[DrawUniforms],
        batches: &[Vec<Batch>],
        highlights: &wgpu::Buffer,
    ) {
        let Self { gpu: RenderState { device, queue, .. }, pipelines, .. } = self;
        let surface = if frame.opacity < 1.0 { &pipelines.x_ray } else { &pipelines.solid };
        let frame = self.buffer(&[frame], wgpu::BufferUsages::UNIFORM);
        let buffer = self.buffer(items, wgpu::BufferUsages::UNIFORM);
        let uniforms = wgpu::BufferBinding {
            buffer: &buffer,
            offset: 0,
            size: wgpu::BufferSize::new(size_of::<DrawUniforms>() as u64),
        };
        let resources = [
            frame.as_entire_binding(),
            wgpu::BindingResource::Buffer(uniforms),
            highlights.as_entire_binding(),
        ];
        let state = bind(device, &pipelines.state_layout, resources);

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = self.targets.begin_scene(&mut encoder);
        let any: fn(&DrawUniforms) -> bool = |_| true;
        for (pipeline, is_surface, is_drawn) in [
            (surface, true, any),
            (&pipelines.line, false, any),
            (&pipelines.silhouette, true, DrawUniforms::is_outlined),
        ] {
            pass.set_pipeline(pipeline);
            let draws = (0..).step_by(size_of::<DrawUniforms>()).zip(items).zip(batches);
            for ((offset, _), batches) in draws.filter(|((_, uniforms), _)| is_drawn(uniforms)) {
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
