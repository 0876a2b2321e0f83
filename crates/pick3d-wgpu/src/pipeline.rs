//! The pipelines, each made when it is first needed.

use std::collections::HashMap;

use crate::data_texture::Uploader;
use crate::target::IdTarget;

/// How a mesh's elements become triangles with ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shader {
    Points,
    Lines,
    /// Three vertices of its own for each triangle, so that a vertex's number tells the triangle's.
    Triangles,
    /// Shared vertices, and the primitive index.
    Indexed,
}

impl Shader {
    pub(crate) fn vertices_per_element(self) -> u32 {
        match self {
            Self::Points | Self::Lines => 6,
            Self::Triangles | Self::Indexed => 3,
        }
    }

    /// The vertex and fragment entry points.
    fn entry_points(self) -> [&'static str; 2] {
        match self {
            Self::Points => ["point_vertex", "quad_fragment"],
            Self::Lines => ["line_vertex", "quad_fragment"],
            Self::Triangles => ["triangle_vertex", "triangle_fragment"],
            Self::Indexed => ["indexed_vertex", "indexed_fragment"],
        }
    }
}

#[derive(Debug)]
pub(crate) struct Pipelines {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    cache: HashMap<(Shader, Option<wgpu::Face>), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub(crate) fn new(uploader: &Uploader) -> Self {
        let device = uploader.device.clone();
        let source = if device.features().contains(wgpu::Features::PRIMITIVE_INDEX) {
            concat!(include_str!("indexed.wgsl"), include_str!("draw.wgsl"))
        } else {
            include_str!("draw.wgsl")
        };
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("pick3d"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("pick3d"),
            bind_group_layouts: &[Some(&uploader.layout); 3],
            immediate_size: 0,
        });
        Self { device, module, layout, cache: HashMap::new() }
    }

    /// The front of a triangle is the side from which it runs anticlockwise on screen.
    pub(crate) fn get(&mut self, shader: Shader, cull_mode: Option<wgpu::Face>) -> &wgpu::RenderPipeline {
        let [vertex, fragment] = shader.entry_points();
        self.cache.entry((shader, cull_mode)).or_insert_with(|| {
            self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&self.layout),
                vertex: wgpu::VertexState {
                    module: &self.module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
                depth_stencil: Some(IdTarget::depth_state(wgpu::CompareFunction::Less)),
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module: &self.module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(IdTarget::FORMAT.into())],
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }

    pub(crate) fn clear(&mut self) {
        self.cache.clear();
    }
}
