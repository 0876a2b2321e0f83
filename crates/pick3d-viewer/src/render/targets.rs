//! The textures that the scene is drawn into.

use wgpu::TextureFormat;

use super::pipelines::{COLOR, DEPTH, SAMPLES, bind};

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
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// Makes the picture from what the scene's pass left.
    pub(super) fn compose(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &wgpu::RenderPipeline,
        uniforms: &wgpu::Buffer,
    ) {
        let [[_, colors], [_, states]] = &self.layers;
        let [colors, states, depths] = [colors, states, &self.depth].map(wgpu::BindingResource::TextureView);
        let resources = [colors, states, depths, uniforms.as_entire_binding()];
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[cleared(&self.picture, None)],
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(device, &pipeline.get_bind_group_layout(0), resources), &[]);
        pass.draw(0..4, 0..1);
    }
}

fn cleared<'a>(
    view: &'a wgpu::TextureView,
    resolve_target: Option<&'a wgpu::TextureView>,
) -> Option<wgpu::RenderPassColorAttachment<'a>> {
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops: Default::default() })
}
