//! The pipelines, and the layouts of what they read.

use bytemuck::Pod;
use wgpu::util::DeviceExt;
use wgpu::{BindingType, BufferBindingType, CompareFunction, TextureFormat, VertexStepMode};

use super::vertices::{LineInstance, MeshVertex};

pub(super) const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const SAMPLES: u32 = 4;
const STORAGE: BindingType = buffer_binding(BufferBindingType::Storage { read_only: true }, false);

#[derive(Clone, Copy, PartialEq)]
enum PassKind {
    Solid,
    /// Solid, and it goes to the states too.
    Cloud,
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
            Self::Cloud => [Some(COLOR.into()), Some(COLOR.into())],
            _ => [blended(wgpu::BlendState::ALPHA_BLENDING), kept],
        }
    }

    fn depth(self) -> wgpu::DepthStencilState {
        let compare =
            if self == Self::Silhouette { CompareFunction::Always } else { CompareFunction::Greater };
        wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(matches!(self, Self::Solid | Self::Cloud)),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        }
    }
}

/// A shader, with what it reads besides the uniforms.
struct Program<'a> {
    module: wgpu::ShaderModule,
    layout: Option<wgpu::BindGroupLayout>,
    vertices: Option<wgpu::VertexBufferLayout<'a>>,
    topology: wgpu::PrimitiveTopology,
}

pub(super) struct Pipelines {
    pub(super) state_layout: wgpu::BindGroupLayout,
    pub(super) solid: wgpu::RenderPipeline,
    pub(super) x_ray: wgpu::RenderPipeline,
    pub(super) silhouette: wgpu::RenderPipeline,
    pub(super) line: wgpu::RenderPipeline,
    pub(super) cloud: wgpu::RenderPipeline,
    pub(super) dot: wgpu::RenderPipeline,
    pub(super) compose: wgpu::RenderPipeline,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let [frame, draw] =
            [false, true].map(|is_dynamic| buffer_binding(BufferBindingType::Uniform, is_dynamic));
        let state_layout = layout(device, &[frame, draw, STORAGE, STORAGE]);
        let module = |source| {
            let source = wgpu::ShaderSource::Wgsl([include_str!("common.wgsl"), source].concat().into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        let surfaces = Program {
            module: module(include_str!("surfaces.wgsl")),
            layout: Some(surface_layout(device)),
            vertices: Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<MeshVertex>() as u64,
                step_mode: VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4, 3 => Uint32x2],
            }),
            topology: wgpu::PrimitiveTopology::TriangleList,
        };
        let lines = Program {
            module: module(include_str!("lines.wgsl")),
            layout: None,
            vertices: Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<LineInstance>() as u64,
                step_mode: VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Unorm8x4, 4 => Uint32
                ],
            }),
            topology: wgpu::PrimitiveTopology::TriangleStrip,
        };
        let points = Program {
            module: module(include_str!("points.wgsl")),
            layout: Some(points_layout(device)),
            vertices: None,
            topology: wgpu::PrimitiveTopology::TriangleList,
        };
        let pipeline = |program: &Program<'_>, [vertex, fragment]: [&str; 2], kind: PassKind| {
            let groups: Vec<_> = [&state_layout].into_iter().chain(&program.layout).map(Some).collect();
            let buffers: Vec<_> = program.vertices.iter().cloned().map(Some).collect();
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts: &groups,
                    ..Default::default()
                })),
                vertex: wgpu::VertexState {
                    module: &program.module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &buffers,
                },
                primitive: wgpu::PrimitiveState { topology: program.topology, ..Default::default() },
                depth_stencil: Some(kind.depth()),
                multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module: &program.module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &kind.targets(),
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            solid: pipeline(&surfaces, ["vertex", "fragment"], PassKind::Solid),
            x_ray: pipeline(&surfaces, ["vertex", "fragment"], PassKind::Transparent),
            silhouette: pipeline(&surfaces, ["vertex", "silhouette"], PassKind::Silhouette),
            line: pipeline(&lines, ["vertex", "fragment"], PassKind::Transparent),
            cloud: pipeline(&points, ["cloud_vertex", "cloud_fragment"], PassKind::Cloud),
            dot: pipeline(&points, ["dot_vertex", "dot_fragment"], PassKind::Transparent),
            compose: compose_pipeline(device),
            state_layout,
        }
    }
}

fn compose_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("compose.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("compose"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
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

/// A mask, an image, their samplers, and UVs.
pub(super) fn surface_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let texture = BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    layout(device, &[texture, sampler, texture, sampler, STORAGE])
}

pub(super) fn points_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    layout(device, &[STORAGE])
}

const fn buffer_binding(ty: BufferBindingType, has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }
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

pub(super) fn buffer<T: Pod>(device: &wgpu::Device, values: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(values);
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}
