//! Points, lines and triangles, read in one way.

use std::ops::{Deref, Range};

use glam::{DAffine3, DVec3};

use super::positions::Positions;
use super::{Elements, Mesh, Triangle};
use crate::bvh::{Bvh, Leaf};

/// Geometry that is made of vertices, by the number of them in an element.
#[derive(Clone, Copy)]
pub(crate) enum Simplices<'a> {
    Points(&'a Elements<1>),
    Lines(&'a Elements<2>),
    Triangles(&'a Mesh),
}

macro_rules! with_elements {
    ($simplices:expr, $elements:ident => $body:expr) => {
        match $simplices {
            Simplices::Points($elements) => $body,
            Simplices::Lines($elements) => $body,
            Simplices::Triangles(mesh) => {
                let $elements = mesh.elements();
                $body
            }
        }
    };
}

/// One, two or three points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Simplex {
    corners: [DVec3; 3],
    len: usize,
}

/// An element, or a corner or side of one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    Whole,
    Corner(u8),
    /// From this corner to the next.
    Side(u8),
}

impl Simplex {
    #[inline(always)]
    pub(crate) fn new<const N: usize>(points: [DVec3; N]) -> Self {
        let mut corners = [points[0]; 3];
        corners[..N].copy_from_slice(&points);
        Self { corners, len: N }
    }

    #[inline]
    pub(crate) fn part(&self, part: Part) -> Self {
        match part {
            Part::Whole => *self,
            Part::Corner(corner) => Self::new([self[corner as usize]]),
            Part::Side(side) => Self::new([self[side as usize], self[(side as usize + 1) % self.len]]),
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

impl Deref for Simplex {
    type Target = [DVec3];

    #[inline(always)]
    fn deref(&self) -> &[DVec3] {
        &self.corners[..self.len.min(3)]
    }
}

impl<'a> Simplices<'a> {
    pub(crate) fn tree(self) -> &'a Bvh {
        with_elements!(self, elements => &elements.tree)
    }

    /// Starts to fetch what a query will read first of a leaf.
    #[inline]
    pub(crate) fn fetch(self, leaf: &Leaf) {
        with_elements!(self, elements => elements.fetch(leaf));
    }

    pub(crate) fn len(self) -> u32 {
        with_elements!(self, elements => elements.corners.len() as u32)
    }

    /// `None` unless the element is part of a face.
    pub(crate) fn triangle(self, place: u32) -> Option<Triangle> {
        let Self::Triangles(mesh) = self else { return None };
        let (Elements { numbers, corners, .. }, place) = (mesh.elements(), place as usize);
        let triangle = Triangle { face: *numbers.get(place)?, vertices: *corners.get(place)? };
        mesh.has(&triangle).then_some(triangle)
    }

    pub(crate) fn positions(self) -> &'a Positions {
        with_elements!(self, elements => &elements.positions)
    }

    /// The caller's numbers for the faces, the edges' numbers, or the points' numbers.
    #[inline]
    pub(crate) fn numbers(self, places: Range<u32>) -> &'a [u32] {
        with_elements!(self, elements => elements.numbers.get(places.start as usize..places.end as usize))
            .unwrap_or_default()
    }

    /// The vertices of these elements, one after another.
    #[inline]
    pub(crate) fn vertices(self, places: Range<u32>) -> &'a [u32] {
        let places = places.start as usize..places.end as usize;
        with_elements!(self, elements => elements.corners.get(places).unwrap_or_default().as_flattened())
    }

    #[inline(always)]
    pub(crate) fn simplex(self, place: u32) -> Simplex {
        with_elements!(self, elements => Simplex::new(elements.points(place)))
    }

    /// The sides of an element that are edges, and not a polygon's diagonals.
    #[inline]
    pub(crate) fn sides(self, place: u32) -> impl Iterator<Item = u8> {
        let mask = match self {
            Self::Points(_) => 0,
            Self::Lines(_) => 1,
            Self::Triangles(mesh) => mesh.sides(place),
        };
        (0..3).filter(move |side| mask >> side & 1 == 1)
    }
}
