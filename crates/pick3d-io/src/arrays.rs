//! A file's meshes, with no index and no scene.

use crate::description::{Description, MeshData};
use crate::warning::{Warning, Warnings};

/// The geometry of a file as plain arrays, from [`Loader::arrays`](crate::Loader::arrays).
#[derive(Debug)]
pub struct Arrays {
    meshes: Vec<MeshArrays>,
    warnings: Vec<Warning>,
}

impl Arrays {
    pub(crate) fn new(description: Description, warnings: Warnings) -> Self {
        Self {
            meshes: description.meshes.into_iter().map(MeshArrays).collect(),
            warnings: warnings.into_vec(),
        }
    }

    /// Each mesh once, in its own space, however many objects use it.
    pub fn meshes(&self) -> &[MeshArrays] {
        &self.meshes
    }

    /// What was skipped or assumed.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// Vertices, and the faces, lines and points that name them by their places among the [positions](Self::positions).
#[derive(Debug)]
pub struct MeshArrays(MeshData);

impl MeshArrays {
    /// Where each vertex is.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = [f64; 3]> {
        (0..self.0.positions.len() as u32).map(|vertex| self.0.positions.get(vertex))
    }

    /// The corners of each face, three or more.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.0.elements.polygons.iter()
    }

    /// The ends of each line segment.
    pub fn lines(&self) -> &[[u32; 2]] {
        &self.0.elements.lines
    }

    /// The vertices that are points.
    pub fn points(&self) -> &[u32] {
        &self.0.elements.points
    }
}
