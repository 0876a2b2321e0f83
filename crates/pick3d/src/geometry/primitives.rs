//! Points, lines and triangles, read in one way.

use std::ops::{Deref, Range};

use glam::{DAffine3, DVec3};

use super::blas::Blas;
use super::mesh::{Mesh, Triangle};
use super::packed_mesh::PackedMesh;
use super::positions::Positions;
use crate::bvh::{Bvh, Leaf};

/// Geometry that is made of vertices, by the number of them in an element.
#[derive(Clone, Copy)]
pub(crate) enum Primitives<'a> {
    Points(&'a Blas<1>),
    Lines(&'a Blas<2>),
    Triangles(&'a Mesh),
}

macro_rules! with_elements {
    ($primitives:expr, $elements:ident => $body:expr) => {
        match $primitives {
            Primitives::Points($elements) => $body,
            Primitives::Lines($elements) => $body,
            Primitives::Triangles(mesh) => {
                let $elements = mesh.blas();
                $body
            }
        }
    };
}

/// One, two or three points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrimCorners {
    corners: [DVec3; 3],
    len: usize,
}

/// An element, or a corner or side of one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PrimFeature {
    Whole,
    Corner(u8),
    /// From this corner to the next.
    Side(u8),
}

impl PrimCorners {
    #[inline(always)]
    pub(crate) fn new<const N: usize>(points: [DVec3; N]) -> Self {
        let mut corners = [points[0]; 3];
        corners[..N].copy_from_slice(&points);
        Self { corners, len: N }
    }

    #[inline]
    pub(crate) fn part(&self, part: PrimFeature) -> Self {
        match part {
            PrimFeature::Whole => *self,
            PrimFeature::Corner(corner) => Self::new([self[corner as usize]]),
            PrimFeature::Side(side) => Self::new([self[side as usize], self[(side as usize + 1) % self.len]]),
        }
    }

    #[inline(always)]
    pub(crate) fn transformed(mut self, transform: &DAffine3) -> Self {
        self.corners[..self.len].iter_mut().for_each(|corner| *corner = transform.transform_point3(*corner));
        self
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        self.iter().all(|corner| corner.is_finite())
    }
}

impl Deref for PrimCorners {
    type Target = [DVec3];

    #[inline(always)]
    fn deref(&self) -> &[DVec3] {
        &self.corners[..self.len.min(3)]
    }
}

impl<'a> Primitives<'a> {
    #[inline]
    pub(crate) fn as_mesh(self) -> Option<&'a Mesh> {
        match self {
            Self::Triangles(mesh) => Some(mesh),
            Self::Points(_) | Self::Lines(_) => None,
        }
    }

    #[inline]
    pub(crate) fn precision(self) -> f64 {
        self.packed()
            .map_or_else(|| with_elements!(self, elements => elements.precision), PackedMesh::precision)
    }

    /// As [`Positions::rounding`].
    #[inline]
    pub(super) fn rounding(self) -> f64 {
        self.packed().map_or_else(|| self.positions().rounding(), PackedMesh::rounding)
    }

    /// Whether every vertex is.
    pub(crate) fn is_finite(self) -> bool {
        self.packed().map_or_else(|| self.positions().is_finite(), PackedMesh::is_finite)
    }

    #[inline]
    fn packed(self) -> Option<&'a PackedMesh> {
        self.as_mesh()?.packed()
    }

    /// Of each element.
    #[inline]
    pub(crate) fn corner_count(self) -> usize {
        match self {
            Self::Points(_) => 1,
            Self::Lines(_) => 2,
            Self::Triangles(_) => 3,
        }
    }

    pub(crate) fn tree(self) -> &'a Bvh {
        with_elements!(self, elements => &elements.tree)
    }

    /// Starts to fetch what a query will read first of a leaf.
    #[inline]
    pub(crate) fn fetch(self, leaf: &Leaf) {
        with_elements!(self, elements => elements.fetch(leaf));
    }

    pub(crate) fn len(self) -> u32 {
        self.packed().map_or_else(
            || with_elements!(self, elements => elements.indices.len()),
            PackedMesh::triangle_count,
        ) as u32
    }

    /// Whether an edit has put an element out of the tree's order.
    pub(crate) fn is_in_page(self, prim_index: u32) -> bool {
        with_elements!(self, elements => elements.pages.as_ref())
            .is_some_and(|pages| pages.contains(prim_index))
    }

    /// `None` unless the element is part of a face.
    pub(crate) fn triangle(self, prim_index: u32) -> Option<Triangle> {
        let Self::Triangles(mesh) = self else { return None };
        let (Blas { prim_ids, indices, .. }, prim_index) = (mesh.blas(), prim_index as usize);
        let triangle = Triangle { face: *prim_ids.get(prim_index)?, vertices: *indices.get(prim_index)? };
        mesh.has(&triangle).then_some(triangle)
    }

    pub(crate) fn positions(self) -> &'a Positions {
        with_elements!(self, elements => &elements.positions)
    }

    /// The caller's numbers for the faces, the edges' numbers, or the points' numbers.
    #[inline]
    pub(crate) fn prim_ids(self, prim_indices: Range<u32>) -> &'a [u32] {
        with_elements!(self, elements => elements.prim_ids.get(prim_indices.start as usize..prim_indices.end as usize))
            .unwrap_or_default()
    }

    /// The vertices of these elements, one after another.
    #[inline]
    pub(crate) fn vertices(self, prim_indices: Range<u32>) -> &'a [u32] {
        let prim_indices = prim_indices.start as usize..prim_indices.end as usize;
        with_elements!(self, elements => elements.indices.get(prim_indices).unwrap_or_default().as_flattened())
    }

    #[inline(always)]
    pub(crate) fn prim_corners(self, prim_index: u32) -> PrimCorners {
        with_elements!(self, elements => PrimCorners::new(elements.points(prim_index)))
    }

    /// The sides of an element that are edges, and not a polygon's diagonals.
    #[inline]
    pub(crate) fn sides(self, prim_index: u32) -> impl Iterator<Item = u8> {
        let mask = match self {
            Self::Points(_) => 0,
            Self::Lines(_) => 1,
            Self::Triangles(mesh) => mesh.sides(prim_index),
        };
        (0..3).filter(move |side| mask >> side & 1 == 1)
    }
}
