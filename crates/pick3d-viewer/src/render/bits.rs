//! Packs the states of elements for the shaders: a bit for each that is selected or not to be drawn, and a byte of
//! heat for each vertex. Changing those uploads no geometry.

use std::collections::HashMap;

use pick3d::{Geometry, ObjectId, ObjectRef, Selection};

use super::geometry_cache::Layer;
use super::input::RenderInput;
use super::pipelines::buffer;
use crate::document::Document;

/// The shaders' `NONE`.
pub(super) const NONE: u32 = u32::MAX;

/// What a run of words is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Run {
    Bits(Layer),
    HoveredFaces,
    Heat,
}

/// Runs of words on the GPU.
pub(super) struct PackedStates {
    pub(super) buffer: wgpu::Buffer,
    starts: HashMap<(ObjectId, Run), u32>,
}

impl PackedStates {
    /// What is selected and hovered, and the heat.
    pub(super) fn highlights(device: &wgpu::Device, input: &RenderInput<'_>) -> Self {
        let (scene, mut packer) = (input.document.scene(), Packer::default());
        let layer = Layer::ALL.into_iter().find(|layer| layer.target() == input.selection.target());
        let selected = layer.map(|layer| (input.selection, Run::Bits(layer), layer));
        let hovered = input.hovered_faces.map(|faces| (faces, Run::HoveredFaces, Layer::Faces));
        for (selection, run, layer) in selected.into_iter().chain(hovered) {
            for object in selection.objects().filter_map(|id| scene.object(id).ok()) {
                packer.set_bits(
                    object.id(),
                    run,
                    element_count(object, layer),
                    selection.elements(object.id()),
                );
            }
        }
        for (id, weights) in input.heat {
            let Ok(object) = scene.object(*id) else { continue };
            let words = packer.reserve(*id, Run::Heat, element_count(object, Layer::Points).div_ceil(4));
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(words);
            for influence in weights.influences() {
                let byte = &mut bytes[influence.vertex as usize];
                *byte = (*byte).max((influence.weight * 255.0) as u8);
            }
        }
        packer.upload(device)
    }

    /// The elements of these layers that are hidden or deleted, or are in a hidden group.
    pub(super) fn omissions(device: &wgpu::Device, document: &Document, layers: &[Layer]) -> Self {
        let mut packer = Packer::default();
        for &layer in layers {
            let (omitted, mut shown) = (document.omitted(layer.target()), None);
            for object in document.objects() {
                let (id, run, count) = (object.id(), Run::Bits(layer), || element_count(object, layer));
                if let Some(Geometry::Mesh(mesh)) = object.picked_geometry()
                    && object.hidden_groups().next().is_some()
                {
                    let is_hidden = |&element: &u32| match layer {
                        Layer::Faces => {
                            mesh.group_of(element).is_some_and(|group| object.is_group_hidden(group))
                        }
                        _ => !shown
                            .get_or_insert_with(|| Selection::all(document.scene(), layer.target()))
                            .contains(id, element),
                    };
                    let hidden = (0..count() as u32).filter(is_hidden);
                    packer.set_bits(id, run, count(), hidden.chain(omitted.elements(id)));
                } else if omitted.elements(id).next().is_some() {
                    packer.set_bits(id, run, count(), omitted.elements(id));
                }
            }
        }
        packer.upload(device)
    }

    pub(super) fn start(&self, object: ObjectId, run: Run) -> u32 {
        self.starts.get(&(object, run)).copied().unwrap_or(NONE)
    }
}

fn element_count(object: ObjectRef<'_>, layer: Layer) -> usize {
    object.picked_geometry().map_or(
        0,
        match layer {
            Layer::Faces => Geometry::face_count,
            Layer::Edges => Geometry::edge_count,
            Layer::Points => Geometry::vertex_count,
        },
    )
}

#[derive(Default)]
struct Packer {
    words: Vec<u32>,
    starts: HashMap<(ObjectId, Run), u32>,
}

impl Packer {
    fn reserve(&mut self, object: ObjectId, run: Run, count: usize) -> &mut [u32] {
        let start = self.words.len();
        self.starts.insert((object, run), start as u32);
        self.words.resize(start + count, 0);
        &mut self.words[start..]
    }

    fn set_bits(&mut self, object: ObjectId, run: Run, count: usize, elements: impl Iterator<Item = u32>) {
        let words = self.reserve(object, run, count.div_ceil(32));
        elements.for_each(|element| words[element as usize / 32] |= 1 << (element % 32));
    }

    fn upload(mut self, device: &wgpu::Device) -> PackedStates {
        // A buffer may not be empty.
        self.words.push(0);
        PackedStates { buffer: buffer(device, &self.words, wgpu::BufferUsages::STORAGE), starts: self.starts }
    }
}
