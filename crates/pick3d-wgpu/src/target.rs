//! The textures that ids are drawn into.

use pick3d::id_buffer::{Codec, IdFormat};

use crate::error::Error;
use crate::error_scope::with_error_scopes;
use crate::readback::{Readback, row_bytes};
use crate::to_rgba::RgbaCopy;

/// An id texture and its depth texture, for drawing with your own pipeline.
///
/// The ids are integers with one sample for each pixel, so no blending, dithering, multisampling or sRGB curve can
/// change them. The example `own_wgpu_pipeline` draws into one.
///
/// ```
/// # let (device, queue) = pick3d_wgpu::headless_device()?;
/// let target = pick3d_wgpu::IdTarget::new(&device, [3, 2])?;
/// let mut encoder = device.create_command_encoder(&Default::default());
/// let pass = target.begin_pass(&mut encoder, 1.0);
/// // Draw here.
/// drop(pass);
/// let readback = target.read(&mut encoder, "frame 7")?;
/// queue.submit([encoder.finish()]);
/// assert_eq!(readback.wait()?, ("frame 7", vec![0; 6]));
/// # Ok::<(), pick3d_wgpu::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias("render target"))]
pub struct IdTarget {
    device: wgpu::Device,
    ids: wgpu::TextureView,
    depth: wgpu::TextureView,
    /// Only on the GL back end.
    rgba: Option<RgbaCopy>,
}

impl IdTarget {
    /// The format of your pipeline's one colour target.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;
    const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

    /// A target of a width and a height in pixels.
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Result<Self, Error> {
        let ([width, height], limits) = (size, device.limits());
        let (max_side, max_bytes) = (limits.max_texture_dimension_2d, limits.max_buffer_size);
        if width.min(height) == 0 {
            return Err(Error::EmptyTarget);
        }
        if width.max(height) > max_side || u64::from(row_bytes(width)) * u64::from(height) > max_bytes {
            return Err(Error::TargetTooLarge { size, max_side, max_bytes });
        }
        let texture = |label, format, usage| {
            let descriptor = wgpu::TextureDescriptor {
                label: Some(label),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
            };
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        with_error_scopes(device, || {
            let is_gl = device.adapter_info().backend == wgpu::Backend::Gl;
            let usage =
                if is_gl { wgpu::TextureUsages::TEXTURE_BINDING } else { wgpu::TextureUsages::COPY_SRC };
            let ids = texture("pick3d ids", Self::FORMAT, usage);
            let rgba =
                is_gl.then(|| texture("pick3d ids as RGBA", RgbaCopy::FORMAT, wgpu::TextureUsages::COPY_SRC));
            let rgba = rgba.map(|target| RgbaCopy::new(device, &ids, target));
            let depth = texture("pick3d depth", Self::DEPTH_FORMAT, wgpu::TextureUsages::empty());
            Ok(Self { device: device.clone(), ids, depth, rgba })
        })
    }

    /// The WGSL function that your fragment shader returns: see [`Codec::wgsl`].
    pub fn wgsl() -> String {
        Codec::new(IdFormat::R32Uint).wgsl()
    }

    /// Your pipeline's depth state: `Less` as a rule, or `Greater` if your depth is reversed.
    pub fn depth_state(compare: wgpu::CompareFunction) -> wgpu::DepthStencilState {
        wgpu::DepthStencilState {
            format: Self::DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.ids.texture().width(), self.ids.texture().height()]
    }

    /// Starts a pass with the ids cleared to the background, and the depth to `far_depth`: 1, or 0 if it is reversed.
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        far_depth: f32,
    ) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("pick3d ids"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.ids,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(far_depth),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// Records a copy of the ids, which arrives some time after you submit `encoder`. The target can be drawn into
    /// again at once.
    ///
    /// `frame` comes back with the ids. Pass what gives them their meaning now, such as the id table, and a late
    /// answer cannot name the wrong object.
    pub fn read<F>(&self, encoder: &mut wgpu::CommandEncoder, frame: F) -> Result<Readback<F>, Error> {
        with_error_scopes(&self.device, || {
            let ids = self.rgba.as_ref().map_or(self.ids.texture(), |copy| copy.record(encoder));
            Ok(Readback::record(&self.device, encoder, ids, frame))
        })
    }
}
