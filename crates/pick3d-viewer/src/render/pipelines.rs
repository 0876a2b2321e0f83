//! The pipelines, and the textures that they draw into.

use wgpu::{BindingType, BufferBindingType, CompareFunction, TextureFormat, VertexStepMode};

use super::vertices::{LineInstance, MeshVertex};

const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
enum PassKind {
    Solid,
    /// It does not write depth.
    Transparent,
    /// Nothing hides it, and it goes to the states and not to the colours.
    Silhouette,
}

impl PassKind {
    fn targets(self) -> [Option<wgpu::ColorTargetState>; 2] {
        let blended = |blend| Some(wgpu::ColorTargetState { blend: Some(blend), ..COLOR.into() });
        let kept = Some(wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::empty(), ..COLOR.into() });
        let one = wgpu::BlendFactor::One;
        let max =
            wgpu::BlendComponent { src_factor: one, dst_factor: one, operation: wgpu::BlendOperation::Max };
        match self {
            Self::Silhouette => [kept, blended(wgpu::BlendState { color: max, alpha: max })],
            _ => [blended(wgpu::BlendState::ALPHA_BLENDING), kept],
        }
    }
}

pub(super) struct Pipelines {
    pub(super) state_layout: wgpu::BindGroupLayout,
    pub(super) solid: wgpu::RenderPipeline,
    pub(super) x_ray: wgpu::RenderPipeline,
    pub(super) silhouette: wgpu::RenderPipeline,
    pub(super) line: wgpu::RenderPipeline,
    pub(super) outline: wgpu::RenderPipeline,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let buffer =
            |ty, has_dynamic_offset| BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        let state_layout = layout(
            device,
            &[
                buffer(BufferBindingType::Uniform, false),
                buffer(BufferBindingType::Uniform, true),
                buffer(BufferBindingType::Storage { read_only: true }, false),
            ],
        );
        let module = device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
        let strip =
            wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() };
        let groups = [Some(&state_layout), Some(&mask_layout(device))];
        let pipeline = |entries: [&str; 2], vertices: wgpu::VertexBufferLayout<'_>, kind: PassKind| {
            let is_line = vertices.step_mode == VertexStepMode::Instance;
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entries[0]),
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts: &groups[..if is_line { 1 } else { 2 }],
                    ..Default::default()
                })),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(entries[0]),
                    compilation_options: Default::default(),
                    buffers: &[Some(vertices)],
                },
                primitive: if is_line { strip } else { Default::default() },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(kind == PassKind::Solid),
                    depth_compare: Some(if kind == PassKind::Silhouette {
                        CompareFunction::Always
                    } else {
                        CompareFunction::Greater
                    }),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(entries[1]),
                    compilation_options: Default::default(),
                    targets: &kind.targets(),
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let corners = wgpu::VertexBufferLayout {
            array_stride: size_of::<MeshVertex>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4, 3 => Uint32x2, 4 => Float32x2
            ],
        };
        let lines = wgpu::VertexBufferLayout {
            array_stride: size_of::<LineInstance>() as u64,
            step_mode: VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Uint32],
        };
        Self {
            solid: pipeline(["surface_vertex", "surface_fragment"], corners.clone(), PassKind::Solid),
            x_ray: pipeline(["surface_vertex", "surface_fragment"], corners.clone(), PassKind::Transparent),
            silhouette: pipeline(["surface_vertex", "silhouette_fragment"], corners, PassKind::Silhouette),
            line: pipeline(["line_vertex", "line_fragment"], lines, PassKind::Transparent),
            outline: outline_pipeline(device, strip),
            state_layout,
        }
    }
}

fn outline_pipeline(device: &wgpu::Device, primitive: wgpu::PrimitiveState) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("outline.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("outline"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive,
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOR.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}

pub(super) fn mask_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let texture = BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: false },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    layout(device, &[texture, BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering)])
}

fn layout(device: &wgpu::Device, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

pub(super) fn bind<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource<'_>; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub(super) fn texture_descriptor(
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// The textures for a viewport of one size.
pub(super) struct Targets {
    pub(super) size: [u32; 2],
    pub(super) picture: wgpu::TextureView,
    /// Colours and states: as sampled, and as resolved.
    layers: [[wgpu::TextureView; 2]; 2],
    depth: wgpu::TextureView,
}

impl Targets {
    pub(super) fn new(device: &wgpu::Device, size: [u32; 2]) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = |format, sample_count| {
            let usage = if sample_count == 1 { usage | wgpu::TextureUsages::COPY_SRC } else { usage };
            let descriptor =
                wgpu::TextureDescriptor { sample_count, ..texture_descriptor(size, format, usage) };
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        let layer = || [texture(COLOR, SAMPLES), texture(COLOR, 1)];
        Self { size, picture: texture(COLOR, 1), layers: [layer(), layer()], depth: texture(DEPTH, SAMPLES) }
    }

    pub(super) fn begin_scene<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &self
                .layers
                .each_ref()
                .map(|[sampled, resolved]| cleared(sampled, Some(resolved))),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    pub(super) fn outline(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &Pipelines,
    ) {
        let layers = self.layers.each_ref().map(|[_, resolved]| wgpu::BindingResource::TextureView(resolved));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[cleared(&self.picture, None)],
            ..Default::default()
        });
        pass.set_pipeline(&pipelines.outline);
        pass.set_bind_group(0, &bind(device, &pipelines.outline.get_bind_group_layout(0), layers), &[]);
        pass.draw(0..4, 0..1);
    }
}

fn cleared<'a>(
    view: &'a wgpu::TextureView,
    resolve_target: Option<&'a wgpu::TextureView>,
) -> Option<wgpu::RenderPassColorAttachment<'a>> {
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops: Default::default() })
}
