//! Uploads vertices, in batches that are one draw call each.

use bytemuck::{Pod, Zeroable};
use pick3d_io::Model;
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::BufferUsages;

use super::faces::FaceGroup;
use super::pipelines::{bind, buffer, points_layout, surface_layout};
use super::textures::Textures;
use super::vertices::{LineInstance, Point};

/// Whole triangles, and under the least limit on the size of a buffer or a binding.
const BATCH_SIZE: usize = 3 << 20;

#[derive(Clone)]
pub(super) struct Batch {
    vertex_buffer: Option<wgpu::Buffer>,
    bind_group: Option<wgpu::BindGroup>,
    vertices: u32,
    instances: u32,
}

impl Batch {
    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(buffer) = &self.vertex_buffer {
            pass.set_vertex_buffer(0, buffer.slice(..));
        }
        if let Some(group) = &self.bind_group {
            pass.set_bind_group(1, group, &[]);
        }
        pass.draw(0..self.vertices, 0..self.instances);
    }
}

pub(super) struct Uploader {
    device: wgpu::Device,
    pub(super) textures: Textures,
    /// What all faces with no mask and no texture share.
    plain: Option<wgpu::BindGroup>,
    pub(super) uploaded_bytes: u64,
}

impl Uploader {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            textures: Textures::new(device, queue),
            plain: None,
            uploaded_bytes: 0,
        }
    }

    pub(super) fn faces(&mut self, group: &FaceGroup<'_>, model: Option<&Model>) -> Vec<Batch> {
        let mut uvs = group.uvs.chunks(BATCH_SIZE);
        let batch = |corners: &[_]| {
            let bind_group = match (uvs.next(), &self.plain) {
                (Some(uvs), _) => self.bind_surface(group, model, uvs),
                (None, Some(plain)) => plain.clone(),
                (None, None) => {
                    let plain = self.bind_surface(group, model, &[Zeroable::zeroed()]);
                    self.plain.insert(plain).clone()
                }
            };
            let vertex_buffer = Some(self.buffer(corners, BufferUsages::VERTEX));
            Batch {
                vertex_buffer,
                bind_group: Some(bind_group),
                vertices: corners.len() as u32,
                instances: 1,
            }
        };
        group.corners.chunks(BATCH_SIZE).map(batch).collect()
    }

    pub(super) fn lines(&mut self, lines: &[LineInstance]) -> Vec<Batch> {
        let batch = |lines: &[_]| {
            let vertex_buffer = Some(self.buffer(lines, BufferUsages::VERTEX));
            Batch { vertex_buffer, bind_group: None, vertices: 4, instances: lines.len() as u32 }
        };
        lines.chunks(BATCH_SIZE).map(batch).collect()
    }

    pub(super) fn points(&mut self, points: &[Point]) -> Vec<Batch> {
        let batch = |(first, points): (u32, &[Point])| {
            let words = [&[first, 0, 0, 0], bytemuck::cast_slice::<_, u32>(points)].concat();
            let buffer = self.buffer(&words, BufferUsages::STORAGE);
            let group = bind(&self.device, &points_layout(&self.device), [buffer.as_entire_binding()]);
            Batch {
                vertex_buffer: None,
                bind_group: Some(group),
                vertices: 3 * points.len() as u32,
                instances: 1,
            }
        };
        (0..).step_by(BATCH_SIZE).zip(points.chunks(BATCH_SIZE)).map(batch).collect()
    }

    fn bind_surface(
        &mut self,
        group: &FaceGroup<'_>,
        model: Option<&Model>,
        uvs: &[[[f32; 2]; 2]],
    ) -> wgpu::BindGroup {
        let (mask, image) = (self.textures.mask(group.mask), self.textures.image(model.zip(group.texture)));
        let uvs = self.buffer(uvs, BufferUsages::STORAGE);
        let resources = [
            TextureView(&mask.0),
            Sampler(&mask.1),
            TextureView(&image.0),
            Sampler(&image.1),
            uvs.as_entire_binding(),
        ];
        bind(&self.device, &surface_layout(&self.device), resources)
    }

    fn buffer<T: Pod>(&mut self, values: &[T], usage: BufferUsages) -> wgpu::Buffer {
        self.uploaded_bytes += size_of_val(values) as u64;
        buffer(&self.device, values, usage)
    }
}
