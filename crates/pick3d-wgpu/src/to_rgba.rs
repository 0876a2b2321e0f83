//! A copy of the ids that OpenGL ES and WebGL promise to read.
//!
//! wgpu reads `R32Uint` there as `RED_INTEGER`, which a driver may refuse. Firefox gives zeros, and no error.

#[derive(Debug)]
pub(crate) struct RgbaCopy {
    pipeline: wgpu::RenderPipeline,
    ids: wgpu::BindGroup,
    target: wgpu::TextureView,
}

impl RgbaCopy {
    pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub(crate) fn new(device: &wgpu::Device, ids: &wgpu::TextureView, target: wgpu::TextureView) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("to_rgba.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("pick3d ids to RGBA"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(Self::FORMAT.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let ids = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(ids),
            }],
        });
        Self { pipeline, ids, target }
    }

    /// Gives a texture whose bytes are those of the ids.
    pub(crate) fn record(&self, encoder: &mut wgpu::CommandEncoder) -> &wgpu::Texture {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.target,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.ids, &[]);
        pass.draw(0..3, 0..1);
        self.target.texture()
    }
}
