//! Packs what is highlighted for the shaders: a bit for each element, and a byte of heat for each vertex.

use std::collections::HashMap;

use pick3d::{ObjectId, Scene, Selection, Target};

use crate::heat::BoneWeights;

pub(super) struct HighlightBits {
    pub(super) words: Vec<u32>,
    /// Where each object's bits start.
    pub(super) bits: HashMap<ObjectId, u32>,
    /// Where each object's bytes start.
    pub(super) heat: HashMap<ObjectId, u32>,
}

impl HighlightBits {
    pub(super) fn new(scene: &Scene, selection: &Selection, heat: &BoneWeights) -> Self {
        // A buffer may not be empty.
        let mut highlights = Self { words: vec![0], bits: HashMap::new(), heat: HashMap::new() };
        let geometry = |object| scene.object(object).ok()?.picked_geometry();
        for object in selection.objects() {
            let count = match (geometry(object), selection.target()) {
                (Some(geometry), Target::Face) => geometry.face_count(),
                (Some(geometry), Target::Edge) => geometry.edge_count(),
                (Some(geometry), Target::Vertex) => geometry.vertex_count(),
                _ => continue,
            };
            let (start, words) = highlights.reserve(count.div_ceil(32));
            selection
                .elements(object)
                .for_each(|element| words[element as usize / 32] |= 1 << (element % 32));
            highlights.bits.insert(object, start);
        }
        for (object, weights) in heat {
            let (start, words) =
                highlights.reserve(geometry(*object).map_or(0, |mesh| mesh.vertex_count()).div_ceil(4));
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(words);
            for influence in weights.influences() {
                let byte = &mut bytes[influence.vertex as usize];
                *byte = (*byte).max((influence.weight * 255.0) as u8);
            }
            highlights.heat.insert(*object, start);
        }
        highlights
    }

    fn reserve(&mut self, count: usize) -> (u32, &mut [u32]) {
        let start = self.words.len();
        self.words.resize(start + count, 0);
        (start as u32, &mut self.words[start..])
    }
}
