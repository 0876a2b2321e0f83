//! Keeps geometry on the GPU. It is uploaded once, and again only when its pose changes.

use std::collections::HashMap;

use bytemuck::Pod;
use glam::DMat4;
use pick3d::{AlphaMask, Geometry, GeometryId, ObjectId, ObjectRef, Pose, Wrap};
use wgpu::util::DeviceExt;

use super::pipelines::{bind, mask_layout, texture_descriptor};
use super::vertices::NormalizedVertices;
use crate::document::Document;

/// Whole triangles, and well under the least limit on a buffer's size.
const VERTICES_PER_BUFFER: usize = 3 << 20;

#[derive(Clone)]
pub(super) struct Batch {
    pub(super) buffer: wgpu::Buffer,
    pub(super) count: u32,
    /// Surfaces have one, and lines and points none.
    pub(super) mask: Option<wgpu::BindGroup>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Layer {
    Faces,
    Edges,
    Points,
}

pub(super) struct UploadedLayer {
    pub(super) batches: Vec<Batch>,
    pub(super) to_object: DMat4,
    pose: Option<Pose>,
}

pub(crate) struct GeometryCache {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// Objects at rest share their geometry's entry.
    entries: HashMap<(GeometryId, Option<ObjectId>, Layer), UploadedLayer>,
    masks: HashMap<Option<u64>, wgpu::BindGroup>,
    pub(crate) uploaded_bytes: u64,
}

impl GeometryCache {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (device, queue) = (device.clone(), queue.clone());
        Self { device, queue, entries: HashMap::new(), masks: HashMap::new(), uploaded_bytes: 0 }
    }

    /// Uploads what the first frame needs of an object.
    pub(crate) fn prepare(&mut self, document: &Document, object: ObjectRef<'_>) {
        if let Some(layer) = object.picked_geometry().and_then(base_layer) {
            self.get(document, object, layer);
        }
    }

    pub(super) fn get(
        &mut self,
        document: &Document,
        object: ObjectRef<'_>,
        layer: Layer,
    ) -> Option<&UploadedLayer> {
        let key = (object.picked_geometry_id()?, object.pose().map(|_| object.id()), layer);
        if self.entries.get(&key).is_none_or(|entry| entry.pose.as_ref() != object.pose()) {
            let geometry = object.picked_geometry()?;
            let points = NormalizedVertices::of(geometry);
            let batches = match (layer, geometry) {
                (Layer::Faces, Geometry::Mesh(mesh)) => {
                    let mut batches = Vec::new();
                    for (mask, corners) in
                        points.corners(mesh, object.cutout(), |face| document.face_color(object.id(), face))
                    {
                        let mask = self.mask(mask);
                        batches.extend(self.upload(&corners, Some(mask)));
                    }
                    batches
                }
                (Layer::Faces, _) => Vec::new(),
                (Layer::Edges, _) => self.upload(&points.edges(geometry), None),
                (Layer::Points, _) => self.upload(&points.dots(), None),
            };
            self.entries.insert(
                key,
                UploadedLayer { batches, to_object: points.to_object, pose: object.pose().cloned() },
            );
        }
        self.entries.get(&key)
    }

    pub(super) fn upload<V: Pod>(&mut self, vertices: &[V], mask: Option<wgpu::BindGroup>) -> Vec<Batch> {
        self.uploaded_bytes += size_of_val(vertices) as u64;
        let batch = |chunk: &[V]| {
            let contents = bytemuck::cast_slice(chunk);
            let descriptor =
                wgpu::util::BufferInitDescriptor { label: None, contents, usage: wgpu::BufferUsages::VERTEX };
            Batch {
                buffer: self.device.create_buffer_init(&descriptor),
                count: chunk.len() as u32,
                mask: mask.clone(),
            }
        };
        vertices.chunks(VERTICES_PER_BUFFER).map(batch).collect()
    }

    /// Faces with no mask, or one too large for the GPU, get a single opaque texel.
    fn mask(&mut self, mask: Option<&AlphaMask>) -> wgpu::BindGroup {
        let device = &self.device;
        let mask = mask
            .filter(|mask| mask.size().iter().all(|&side| side <= device.limits().max_texture_dimension_2d));
        let make = || {
            let texels =
                mask.map_or(vec![255], |mask| mask.texels().map(|opaque| 255 * u8::from(opaque)).collect());
            let size = mask.map_or([1, 1], AlphaMask::size);
            let descriptor =
                texture_descriptor(size, wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::TEXTURE_BINDING);
            let texture =
                device.create_texture_with_data(&self.queue, &descriptor, Default::default(), &texels);
            let [address_mode_u, address_mode_v] =
                mask.map_or([Wrap::Clamp; 2], AlphaMask::wraps).map(|wrap| match wrap {
                    Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
                    Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
                    _ => wgpu::AddressMode::Repeat,
                });
            let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                ..Default::default()
            });
            let view = texture.create_view(&Default::default());
            let resources =
                [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
            bind(device, &mask_layout(device), resources)
        };
        self.masks.entry(mask.map(AlphaMask::key)).or_insert_with(make).clone()
    }
}

/// How geometry is drawn when none of its elements are being selected.
pub(super) fn base_layer(geometry: &Geometry) -> Option<Layer> {
    match geometry {
        Geometry::Mesh(_) => Some(Layer::Faces),
        Geometry::Polylines(_) => Some(Layer::Edges),
        Geometry::PointCloud(_) => Some(Layer::Points),
        // Markers are in the overlay. No loader makes any other kind, such as a shape.
        _ => None,
    }
}
