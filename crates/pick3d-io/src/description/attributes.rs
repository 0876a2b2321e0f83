//! What deforms a mesh's vertices, and which parts and sides of its faces can be hit.

use std::ops::Range;

use pick3d::AlphaMask;

/// Each list of values for vertices has one for every vertex, or is empty.
#[derive(Debug, Default)]
pub(crate) struct Attributes {
    /// Sets of four joints for each vertex. Every vertex has some weight, and none is negative.
    pub(crate) influences: Vec<Vec<[Influence; 4]>>,
    /// For each target, the vertices that it moves, in increasing order, and how far.
    pub(crate) morph_targets: Vec<Vec<(u32, [f32; 3])>>,
    pub(crate) uvs: Vec<[f32; 2]>,
    /// A face, one of its vertices, and the texture coordinates that it has there in place of its own.
    pub(crate) corner_uvs: Vec<(u32, u32, [f32; 2])>,
    pub(crate) masks: Vec<(Range<u32>, Mask)>,
    pub(crate) is_double_sided: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Influence {
    pub(crate) joint: u32,
    pub(crate) weight: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Mask {
    pub(crate) alpha: AlphaMask,
    pub(crate) uv_transform: [[f64; 2]; 3],
}

impl Attributes {
    pub(crate) fn is_rigid(&self) -> bool {
        self.influences.is_empty() && self.morph_targets.is_empty()
    }

    /// The joints that move some vertex, with repeats.
    pub(crate) fn joints(&self) -> impl Iterator<Item = u32> {
        let all = self.influences.iter().flatten().flatten();
        all.filter(|influence| influence.weight != 0.0).map(|influence| influence.joint)
    }

    /// Those of some vertices, given in increasing order, with the masks only if the faces are kept.
    pub(super) fn select(&self, vertices: &[u32], keeps_faces: bool) -> Self {
        fn select<T: Copy>(all: &[T], vertices: &[u32]) -> Vec<T> {
            vertices.iter().map_while(|&vertex| all.get(vertex as usize).copied()).collect()
        }
        let renumber = |(vertex, offset)| Some((vertices.binary_search(&vertex).ok()? as u32, offset));
        let corner = |&(face, vertex, uv)| Some((face, vertices.binary_search(&vertex).ok()? as u32, uv));
        let moved = |target: &Vec<(u32, [f32; 3])>| target.iter().copied().filter_map(renumber).collect();
        Self {
            influences: self.influences.iter().map(|set| select(set, vertices)).collect(),
            morph_targets: self.morph_targets.iter().map(moved).collect(),
            uvs: select(&self.uvs, vertices),
            corner_uvs: if keeps_faces {
                self.corner_uvs.iter().filter_map(corner).collect()
            } else {
                Vec::new()
            },
            masks: if keeps_faces { self.masks.clone() } else { Vec::new() },
            is_double_sided: self.is_double_sided,
        }
    }
}
