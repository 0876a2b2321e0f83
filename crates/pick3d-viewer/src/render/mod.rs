//! Draws the scene with wgpu, into a texture that egui shows.

mod batches;
mod bits;
mod caps;
mod clouds;
mod draws;
mod faces;
mod geometry_cache;
mod input;
mod normals;
mod pipelines;
mod targets;
mod textures;
mod vertices;

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use pick3d::Selection;
use wgpu::BufferUsages;

use self::batches::Batch;
use self::bits::PackedStates;
use self::caps::Caps;
pub(crate) use self::clouds::{CloudStyle, Coloring};
use self::draws::{Draw, DrawUniforms, Primitive};
pub(crate) use self::geometry_cache::GeometryCache;
use self::geometry_cache::Layer;
pub(crate) use self::input::RenderInput;
use self::input::{ComposeUniforms, FrameUniforms};
use self::pipelines::{Pipelines, bind, buffer};
use self::targets::Targets;
use crate::heat::BoneWeights;

/// What was made from the open document, each with what it was made from. While that stays the same, it is kept.
#[derive(Default)]
struct Retained {
    /// By the selection, the hovered faces and the heat.
    highlights: Option<([Option<Selection>; 2], BoneWeights, PackedStates)>,
    /// By the document's revision, and the layers that are drawn.
    omissions: Option<(u64, Vec<Layer>, PackedStates)>,
    caps: Caps,
    /// What the scene's pass last drew, with the count of bytes uploaded by then.
    drawn: Option<(FrameUniforms, Vec<DrawUniforms>, u64)>,
    composed: Option<ComposeUniforms>,
}

pub(crate) struct Renderer {
    pub(crate) gpu: RenderState,
    pub(crate) geometry_cache: GeometryCache,
    pipelines: Pipelines,
    targets: Targets,
    picture: TextureId,
    grid: Vec<Batch>,
    retained: Retained,
}

impl Renderer {
    pub(crate) fn new(gpu: RenderState, mut geometry_cache: GeometryCache) -> Self {
        let targets = Targets::new(&gpu.device, [1, 1]);
        let picture = gpu.renderer.write().register_native_texture(
            &gpu.device,
            &targets.picture,
            wgpu::FilterMode::Nearest,
        );
        let (pipelines, grid) =
            (Pipelines::new(&gpu.device), geometry_cache.uploader.lines(&vertices::grid()));
        Self { gpu, geometry_cache, pipelines, targets, picture, grid, retained: Retained::default() }
    }

    pub(crate) fn replace_geometry_cache(&mut self, geometry_cache: GeometryCache) {
        (self.geometry_cache, self.retained) = (geometry_cache, Retained::default());
    }

    pub(crate) fn draw(&mut self, input: &RenderInput<'_>) -> TextureId {
        self.resize(input.camera_frame.size);
        let (RenderState { device, queue, .. }, document) = (&self.gpu, input.document);
        let Retained { highlights, omissions, caps, drawn, composed } = &mut self.retained;
        let shown = || document.objects().filter(|&object| document.omissions().shows(object));

        let selections = [Some(input.selection), input.hovered_faces];
        highlights.take_if(|(packed, heat, _)| {
            packed.each_ref().map(Option::as_ref) != selections || heat != input.heat
        });
        let (.., highlights) = highlights.get_or_insert_with(|| {
            *drawn = None;
            (
                selections.map(Option::<&_>::cloned),
                input.heat.clone(),
                PackedStates::highlights(device, input),
            )
        });
        let mut layers = Layer::ALL.to_vec();
        layers
            .retain(|&layer| shown().any(|object| draws::layers(input, object).any(|other| other == layer)));
        omissions.take_if(|(revision, packed, _)| *revision != document.revision() || *packed != layers);
        let (.., omissions) = omissions.get_or_insert_with(|| {
            *drawn = None;
            let states = PackedStates::omissions(device, document, &layers);
            (document.revision(), layers, states)
        });
        caps.refresh(document, &mut self.geometry_cache.uploader);

        let states = [&*highlights, &*omissions];
        let mut draws = vec![draws::of_grid(input, &self.grid)];
        draws.extend(
            shown().flat_map(|object| draws::of_object(input, object, states, &mut self.geometry_cache)),
        );
        draws.extend(caps.uploaded.iter().flat_map(|cap| draws::of_cap(input, cap)));

        let uniforms: Vec<_> = draws.iter().map(|draw| draw.uniforms).collect();
        let (scene, composition) =
            ((input.frame(), uniforms, self.geometry_cache.uploaded_bytes()), input.composition());
        let is_drawn = drawn.as_ref() == Some(&scene);
        if !is_drawn || *composed != Some(composition) {
            let mut encoder = device.create_command_encoder(&Default::default());
            if !is_drawn {
                let state = bind_state(device, &self.pipelines, scene.0, &scene.1, states);
                draw_scene(
                    &mut self.targets.begin_scene(&mut encoder),
                    &self.pipelines,
                    &state,
                    &draws,
                    input.x_ray,
                );
            }
            let uniforms = buffer(device, &[composition], BufferUsages::UNIFORM);
            self.targets.compose(device, &mut encoder, &self.pipelines.compose, &uniforms);
            queue.submit([encoder.finish()]);
            (*drawn, *composed) = (Some(scene), Some(composition));
        }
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
}

fn bind_state(
    device: &wgpu::Device,
    pipelines: &Pipelines,
    frame: FrameUniforms,
    draws: &[DrawUniforms],
    states: [&PackedStates; 2],
) -> wgpu::BindGroup {
    let frame = buffer(device, &[frame], BufferUsages::UNIFORM);
    let draws = buffer(device, draws, BufferUsages::UNIFORM);
    let size = wgpu::BufferSize::new(size_of::<DrawUniforms>() as u64);
    let draw = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &draws, offset: 0, size });
    let [highlights, omissions] = states.map(|states| states.buffer.as_entire_binding());
    bind(device, &pipelines.state_layout, [frame.as_entire_binding(), draw, highlights, omissions])
}

fn draw_scene(
    pass: &mut wgpu::RenderPass<'_>,
    pipelines: &Pipelines,
    state: &wgpu::BindGroup,
    draws: &[Draw],
    x_ray: bool,
) {
    let any: fn(&DrawUniforms) -> bool = |_| true;
    for (pipeline, primitive, is_drawn) in [
        (if x_ray { &pipelines.x_ray } else { &pipelines.solid }, Primitive::Surface, any),
        (&pipelines.cloud, Primitive::Cloud, any),
        (&pipelines.line, Primitive::Line, any),
        (&pipelines.dot, Primitive::Dot, any),
        (&pipelines.silhouette, Primitive::Surface, DrawUniforms::is_outlined),
    ] {
        pass.set_pipeline(pipeline);
        for (offset, draw) in (0..).step_by(size_of::<DrawUniforms>()).zip(draws) {
            if draw.primitive == primitive && is_drawn(&draw.uniforms) {
                pass.set_bind_group(0, state, &[offset]);
                draw.batches.iter().for_each(|batch| batch.draw(pass));
            }
        }
    }
}
