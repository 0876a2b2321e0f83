//! Arrays that the shader reads. They are textures, because WebGL 2 and some phones have no storage buffers.

use wgpu::util::DeviceExt;

use crate::error::Error;

/// One entry of a table. Floats are stored as their bits.
pub(crate) type Entry = [u32; 4];

/// The entries in a row, as `draw.wgsl` has it. Every device allows a texture so wide.
const ROW: usize = 2048;

/// An array on the GPU.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) binding: wgpu::BindGroup,
    pub(crate) bytes: u64,
}

/// Makes tables on one device.
#[derive(Debug)]
pub(crate) struct Uploader {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) layout: wgpu::BindGroupLayout,
    /// The most entries in one table.
    pub(crate) capacity: usize,
}

impl Uploader {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("pick3d table"),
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
        // A table is uploaded through one buffer.
        let limits = device.limits();
        let rows_in_buffer = limits.max_buffer_size / size_of::<[Entry; ROW]>() as u64;
        let rows = rows_in_buffer.clamp(1, limits.max_texture_dimension_2d.into());
        Self { device: device.clone(), queue: queue.clone(), layout, capacity: rows as usize * ROW }
    }

    /// Uploads `entries`, which an error calls `what`.
    pub(crate) fn table(&self, what: &'static str, mut entries: Vec<Entry>) -> Result<Table, Error> {
        let bytes_of = |count: usize| count as u64 * size_of::<Entry>() as u64;
        let (bytes, max_bytes) = (bytes_of(entries.len()), bytes_of(self.capacity));
        if bytes > max_bytes {
            return Err(Error::DataTooLarge { what, bytes, max_bytes });
        }
        let (width, height) = (entries.len().clamp(1, ROW), entries.len().div_ceil(ROW).max(1));
        entries.resize(width * height, [0; 4]);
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
        let data = bytemuck::cast_slice(&entries);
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
        Ok(Table { binding, bytes })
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
