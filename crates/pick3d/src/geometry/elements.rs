//! Elements of a fixed number of vertices each, and the tree over them.

use std::iter::repeat_n;

use fearless_simd::prelude::*;
use glam::DVec3;

use super::patches::{PATCH_SIZE, Patches};
use super::positions::{Coordinate, Positions, with_coordinates};
use super::refit::Wear;
use crate::Error;
use crate::bvh::{Bvh, Frame, Item, Leaf, MAX_ELEMENTS, WIDTH};
use crate::math::memory::{collect_roomy, prefetch_bytes};
use crate::math::simd::with_simd;
use crate::math::{Bounds, Buffer, Threads};

/// Elements are kept in the tree's order. An index into that order is a *place*.
#[derive(Clone, Debug)]
pub(crate) struct Elements<const CORNERS: usize> {
    pub(crate) positions: Positions,
    /// The vertices of the element at each place.
    pub(crate) corners: Buffer<[u32; CORNERS]>,
    /// The caller's number for the element at each place.
    pub(crate) numbers: Buffer<u32>,
    pub(crate) tree: Bvh,
    /// Empty unless the elements are triangles.
    pub(super) patches: Patches,
    pub(super) wear: Wear,
}

impl<const CORNERS: usize> Elements<CORNERS> {
    /// Numbers the elements in the order given. They must have passed [`check_count`] and [`vertex_index`].
    pub(crate) fn new(positions: Positions, corners: &[[u32; CORNERS]], threads: Threads) -> Self {
        let frame = positions.frame();
        let mut items = collect_roomy(repeat_n(Item::EMPTY, corners.len()));
        threads.for_runs(&mut items, |first, run| {
            with_coordinates!(&positions, coordinates => {
                with_simd!(simd => enclose_each(simd, coordinates, &corners[first..], first, &frame, run))
            });
        });
        let mut tree = Bvh::build(frame, &mut items, if CORNERS == 3 { PATCH_SIZE } else { WIDTH }, threads);
        let numbers: Buffer<u32> = items.iter().map(Item::number).collect();
        drop(items);
        let corners: Buffer<_> = numbers.iter().map(|&number| corners[number as usize]).collect();
        let patches = match CORNERS {
            3 => Patches::new(&mut tree, corners.as_flattened().as_chunks().0, &positions, threads),
            _ => Patches::default(),
        };
        Self { positions, corners, numbers, tree, patches, wear: Wear::default() }
    }

    /// The same elements, with every vertex moved.
    pub(crate) fn mapped(&self, moved: impl Fn(DVec3) -> DVec3) -> Self {
        let points: Vec<DVec3> = self.positions.iter().map(moved).collect();
        let mut mapped = Self::new(Positions::new(&points), &self.corners, Threads::One);
        mapped.numbers.make_mut().iter_mut().for_each(|number| *number = self.numbers[*number as usize]);
        mapped
    }

    /// Starts to fetch what a query will read first of a leaf.
    #[inline(always)]
    pub(super) fn fetch(&self, leaf: &Leaf) {
        let first = leaf.places.start as usize;
        if CORNERS == 3 {
            self.patches.fetch(leaf);
            prefetch_bytes(self.numbers.as_ptr().wrapping_add(first), size_of::<[u32; PATCH_SIZE]>());
        } else {
            prefetch_bytes(self.corners.as_ptr().wrapping_add(first), size_of::<[[u32; CORNERS]; WIDTH]>());
        }
    }

    /// NaN for a place or a vertex that does not exist, which a damaged file may name.
    #[inline(always)]
    pub(crate) fn points(&self, place: u32) -> [DVec3; CORNERS] {
        let mut points = [DVec3::NAN; CORNERS];
        let Some(vertices) = self.corners.get(place as usize) else { return points };
        with_coordinates!(&self.positions, coordinates => {
            for (point, &vertex) in points.iter_mut().zip(vertices) {
                *point = Coordinate::point(coordinates, vertex);
            }
        });
        points
    }

    /// The exact bounds of the elements that can be hit.
    pub(crate) fn bounds(&self) -> Bounds {
        self.tree.tight_bounds(|place| {
            let points = self.points(place);
            if points.iter().all(|point| point.is_finite()) { Bounds::of(points) } else { Bounds::EMPTY }
        })
    }

    /// How far those elements reach from a point.
    pub(crate) fn radius_from(&self, centre: DVec3) -> f64 {
        let proper = (0..self.corners.len() as u32).map(|place| self.points(place));
        let proper = proper.filter(|points| points.iter().all(|point| point.is_finite()));
        proper.flatten().map(|point| point.distance(centre)).fold(0.0, f64::max)
    }
}

#[inline(always)]
fn enclose_each<S: Simd, C: Coordinate, const CORNERS: usize>(
    simd: S,
    coordinates: &[C],
    corners: &[[u32; CORNERS]],
    first: usize,
    frame: &Frame,
    items: &mut [Item],
) {
    for ((item, vertices), number) in items.iter_mut().zip(corners).zip(first..) {
        *item = C::enclose(simd, coordinates, vertices, frame).numbered(number as u32);
    }
}

pub(crate) fn check_count(count: usize, what: &'static str) -> Result<(), Error> {
    Error::unless(count <= MAX_ELEMENTS, what, "must be fewer than 2,147,483,648")
}

/// An integer type in which vertex numbers are given.
pub trait Index: Copy + sealed::Widen {}

mod sealed {
    pub trait Widen {
        fn widen(self) -> i128;
    }
}

macro_rules! indexes {
    ($($integer:ty),*) => {$(
        impl Index for $integer {}

        impl sealed::Widen for $integer {
            #[inline]
            fn widen(self) -> i128 {
                self as i128
            }
        }
    )*};
}

indexes!(u8, u16, u32, u64, usize, i32, i64);

#[inline]
pub(crate) fn index_below(index: impl Index, count: usize) -> Option<u32> {
    let index = index.widen();
    (0..count as i128).contains(&index).then_some(index as u32)
}

#[inline]
pub(super) fn vertex_index(vertex: impl Index, element: usize, vertex_count: usize) -> Result<u32, Error> {
    index_below(vertex, vertex_count).ok_or(Error::VertexOutOfRange {
        element,
        vertex: vertex.widen(),
        vertex_count,
    })
}

/// The caller's elements as `u32`s, if each names vertices that exist.
pub(super) fn checked_corners<const CORNERS: usize>(
    elements: &[[impl Index; CORNERS]],
    vertex_count: usize,
) -> Result<Vec<[u32; CORNERS]>, Error> {
    check_count(vertex_count, "the vertices")?;
    check_count(elements.len(), "the elements")?;
    let mut checked = collect_roomy(repeat_n([0; CORNERS], elements.len()));
    for (element, (target, source)) in checked.iter_mut().zip(elements).enumerate() {
        for corner in 0..CORNERS {
            target[corner] = vertex_index(source[corner], element, vertex_count)?;
        }
    }
    Ok(checked)
}
