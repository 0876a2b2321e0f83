//! An SBVH: one tree over all of a scene's triangles in world space, with spatial splits (Stich, Friedrich and
//! Dietrich 2009).
//!
//! It is quicker to walk than a tree of objects over trees of meshes, but large and slow to build, and cannot be edited.
//! Its leaves hold rounded copies, so a walk only names the few triangles that may be the answer.

mod binary;
mod build;
mod candidates;
mod ray;
mod stream;
mod stream_rays;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};

use crate::bvh::BvhFrame;

pub(crate) use candidates::{Candidate, ExactTest, LeafBounds};
pub(crate) use stream_rays::STREAM_SIZE;

/// How many children a node has, and how many triangles a leaf.
const WIDTH: usize = 16;
const LEAF: u32 = 1 << 31;

/// How far a coordinate in the frame may be from the true one. Rounding it to f32 takes half of this.
pub(crate) const VERTEX_ERROR: f32 = f32::EPSILON;
/// From farther than this in the frame, rounding would let too many triangles through.
pub(crate) const FARTHEST_ORIGIN: f32 = 64.0;

#[derive(Debug)]
pub(crate) struct Sbvh {
    /// Nodes and leaves, each before those below it.
    cache_lines: Vec<CacheLine>,
    pub(crate) frame: BvhFrame,
}

/// A triangle of one object.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ObjectTriangle {
    pub(crate) slot: u32,
    pub(crate) prim_index: u32,
    pub(crate) face: u32,
    pub(crate) vertices: [u32; 3],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; WIDTH]);

/// The minimum x, y and z of each child, and then the maximum. An unused lane is inside out.
pub(crate) type Planes = [[f32; WIDTH]; 6];
/// The triangles of a leaf, by axis and then by corner. An unused lane is NaN.
pub(crate) type Corners = [[[f32; WIDTH]; 3]; 3];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Node {
    planes: Planes,
    /// The line at which each child starts, with `LEAF` if it is one.
    links: [u32; WIDTH],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Leaf {
    corners: Corners,
    triangles: [ObjectTriangle; WIDTH],
}

impl Sbvh {
    #[inline(always)]
    fn at<T: Pod>(&self, line: u32) -> Option<&T> {
        let lines = line as usize..line as usize + size_of::<T>() / size_of::<CacheLine>();
        bytemuck::cast_slice(self.cache_lines.get(lines)?).first()
    }
}
