//! Arrays that the shader reads. They are textures, because WebGL 2 and some phones have no storage buffers.

use wgpu::util::DeviceExt;

use crate::error::Error;

/// One texel of a data texture. Floats are stored as their bits.
pub(crate) type Texel = [u32; 4];

/// The texels in a row, as `draw.wgsl` has it. Every device allows a texture so wide.
const ROW_TEXELS: usize = 2048;

/// An array on the GPU.
#[derive(Debug)]
pub(crate) struct DataTexture {
    pub(crate) binding: wgpu::BindGroup,
    pub(crate) bytes: u64,
}

/// Makes data textures on one device.
#[derive(Debug)]
pub(crate) struct Uploader {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) layout: wgpu::BindGroupLayout,
    /// The most texels in one data texture.
    pub(crate) capacity: usize,
}

impl Uploader {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("pick3d data texture"),
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty: wgpu::BindingType::Texture {
                    sample_type: wgpu::TextureSampleType::Uint,
                    view_dimension: wgpu::TextureViewDimension::D2,
                    multisampled: false,
                },
                count: None,
            }],
        });
        // A data texture is uploaded through one buffer.
        let limits = device.limits();
        let rows_in_buffer = limits.max_buffer_size / size_of::<[Texel; ROW_TEXELS]>() as u64;
        let rows = rows_in_buffer.clamp(1, limits.max_texture_dimension_2d.into());
        Self { device: device.clone(), queue: queue.clone(), layout, capacity: rows as usize * ROW_TEXELS }
    }

    /// Uploads `texels`, which an error calls `what`.
    pub(crate) fn data_texture(
        &self,
        what: &'static str,
        mut texels: Vec<Texel>,
    ) -> Result<DataTexture, Error> {
        let bytes_of = |count: usize| count as u64 * size_of::<Texel>() as u64;
        let (bytes, max_bytes) = (bytes_of(texels.len()), bytes_of(self.capacity));
        if bytes > max_bytes {
            return Err(Error::DataTooLarge { what, bytes, max_bytes });
        }
        let (width, height) = (texels.len().clamp(1, ROW_TEXELS), texels.len().div_ceil(ROW_TEXELS).max(1));
        texels.resize(width * height, [0; 4]);
        let descriptor = wgpu::TextureDescriptor {
            label: Some(what),
            size: wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Uint,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let data = bytemuck::cast_slice(&texels);
        let texture =
            self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), data);
        let view = texture.create_view(&Default::default());
        let binding = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(what),
            layout: &self.layout,
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&view),
            }],
        });
        Ok(DataTexture { binding, bytes })
    }

    pub(crate) fn index_buffer(&self, indices: &[u32]) -> wgpu::Buffer {
        // Not mapped at creation, which panics on a lost device.
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("pick3d indices"),
            size: size_of_val(indices) as u64,
            usage: wgpu::BufferUsages::INDEX | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(indices));
        buffer
    }
}
