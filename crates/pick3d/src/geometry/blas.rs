//! The bottom-level acceleration structure: points, segments or triangles, and the tree over them.

use std::cell::Cell;
use std::iter::repeat_n;
use std::ops::ControlFlow;
use std::sync::Arc;

use fearless_simd::prelude::*;
use glam::DVec3;

use super::edit::Pages;
use super::meshlets::{MESHLET_SIZE, Meshlets};
use super::positions::{Coordinate, Positions, with_coordinates};
use super::refit::RefitState;
use crate::base::{
    Buffer, Error, Index, Threads, check_count, collect_in_huge_pages, prefetch_bytes, vertex_index,
    with_simd,
};
use crate::bvh::{Bvh, BvhFrame, Leaf, PrimRef, WIDTH};
use crate::math::{Bounds, Overlap, ROUNDING};

/// The prim id and the vertices at a prim index that an edit has left vacant.
pub(super) const VACANT: u32 = u32::MAX;

/// Elements are kept in the tree's order, but for those that edits have moved to [`Pages`]. An index into their arrays
/// is a *prim index*.
#[derive(Clone, Debug)]
pub(crate) struct Blas<const CORNERS: usize> {
    pub(crate) positions: Positions,
    /// The vertices of the element at each prim index.
    pub(crate) indices: Buffer<[u32; CORNERS]>,
    /// The *prim id*, which is the caller's number, of the element at each prim index.
    pub(crate) prim_ids: Buffer<u32>,
    /// How far each coordinate may be from what was meant, as the caller has said.
    pub(crate) precision: f64,
    pub(crate) tree: Bvh,
    /// Empty unless the elements are triangles.
    pub(super) meshlets: Meshlets,
    pub(super) refit_state: RefitState,
    pub(super) pages: Option<Arc<Pages>>,
}

impl<const CORNERS: usize> Blas<CORNERS> {
    /// Numbers the elements in the order given. They must have passed [`check_count`] and [`vertex_index`].
    pub(crate) fn new(positions: Positions, indices: &[[u32; CORNERS]], threads: Threads) -> Self {
        let frame = positions.frame();
        Self::in_frame(positions, frame, indices, threads)
    }

    /// The frame must hold the elements' vertices. The others are not read.
    pub(super) fn in_frame(
        positions: Positions,
        frame: BvhFrame,
        indices: &[[u32; CORNERS]],
        threads: Threads,
    ) -> Self {
        let mut items = collect_in_huge_pages(repeat_n(PrimRef::EMPTY, indices.len()));
        threads.for_chunks(&mut items, |first, run| {
            with_coordinates!(&positions, coordinates => {
                with_simd!(simd => enclose_each(simd, coordinates, &indices[first..], first, &frame, run))
            });
        });
        let mut tree =
            Bvh::build(frame, &mut items, if CORNERS == 3 { MESHLET_SIZE } else { WIDTH }, threads);
        let prim_ids: Buffer<u32> = items.iter().map(PrimRef::prim_id).collect();
        drop(items);
        let indices: Buffer<_> = prim_ids.iter().map(|&number| indices[number as usize]).collect();
        let meshlets = match CORNERS {
            3 => Meshlets::new(&mut tree, indices.as_flattened().as_chunks().0, &positions, threads),
            _ => Meshlets::default(),
        };
        Self {
            positions,
            indices,
            prim_ids,
            precision: 0.0,
            tree,
            meshlets,
            refit_state: RefitState::default(),
            pages: None,
        }
    }

    /// The same elements, with every vertex moved.
    pub(crate) fn mapped(&self, moved: impl Fn(DVec3) -> DVec3) -> Self {
        let points: Vec<DVec3> = self.positions.iter().map(moved).collect();
        self.rebuilt(Positions::new(&points), Threads::One).0
    }

    /// The same elements in a new tree, with no vacant prim index, and the old prim index of each.
    pub(super) fn rebuilt(&self, positions: Positions, threads: Threads) -> (Self, Vec<u32>) {
        let (mut built, old_indices): (Self, Vec<u32>);
        if self.element_count() == self.indices.len() {
            built = Self::new(positions, &self.indices, threads);
            old_indices = built.prim_ids.to_vec();
        } else {
            let used: Vec<u32> =
                (0..).zip(&*self.prim_ids).filter(|it| *it.1 != VACANT).map(|it| it.0).collect();
            let indices: Vec<_> = used.iter().map(|&prim_index| self.indices[prim_index as usize]).collect();
            built = Self::new(positions, &indices, threads);
            old_indices = built.prim_ids.iter().map(|&nth| used[nth as usize]).collect();
        }
        for (prim_id, &old_index) in built.prim_ids.make_mut().iter_mut().zip(&old_indices) {
            *prim_id = self.prim_ids[old_index as usize];
        }
        (built, old_indices)
    }

    /// How many prim indices are not vacant.
    #[inline]
    pub(super) fn element_count(&self) -> usize {
        self.pages.as_ref().map_or(self.indices.len(), |pages| pages.triangle_count)
    }

    /// The box round some elements in the tree's frame, but for those that are not finite.
    pub(super) fn enclose(&self, elements: &[[u32; CORNERS]]) -> PrimRef {
        enclose(&self.positions, elements, &self.tree.frame)
    }

    /// Starts to fetch what a query will read first of a leaf.
    #[inline(always)]
    pub(super) fn fetch(&self, leaf: &Leaf) {
        let first = leaf.prim_indices.start as usize;
        if CORNERS == 3 {
            self.meshlets.fetch(leaf);
            prefetch_bytes(self.prim_ids.as_ptr().wrapping_add(first), size_of::<[u32; MESHLET_SIZE]>());
        } else {
            prefetch_bytes(self.indices.as_ptr().wrapping_add(first), size_of::<[[u32; CORNERS]; WIDTH]>());
        }
    }

    /// NaN for a prim index or a vertex that does not exist, which a damaged file may name.
    #[inline(always)]
    pub(crate) fn points(&self, prim_index: u32) -> [DVec3; CORNERS] {
        let mut points = [DVec3::NAN; CORNERS];
        let Some(vertices) = self.indices.get(prim_index as usize) else { return points };
        with_coordinates!(&self.positions, coordinates => {
            for (point, &vertex) in points.iter_mut().zip(vertices) {
                *point = Coordinate::point(coordinates, vertex);
            }
        });
        points
    }

    /// The exact bounds of the elements that can be hit.
    pub(crate) fn bounds(&self) -> Bounds {
        // Unrounded and unedited, the root's box is exact. A search would open every leaf on a flat side.
        let unscale = self.meshlets.unscale().filter(|_| self.pages.is_none());
        if let Some(bounds) = unscale.and_then(|unscale| self.tree.root_bounds(unscale)) {
            return bounds;
        }
        self.tree.tight_bounds(|prim_index| {
            let points = self.points(prim_index);
            if points.iter().all(|point| point.is_finite()) { Bounds::of(points) } else { Bounds::EMPTY }
        })
    }

    /// How far those elements reach from a point. Only boxes that may reach farther than any so far are opened.
    pub(crate) fn radius_from(&self, centre: DVec3) -> f64 {
        // It allows for the rounding of a box on its way out of the frame, and of the two distances.
        let margin =
            ROUNDING * (self.tree.frame.reach_from(centre) + self.tree.frame.reach_from(DVec3::ZERO));
        let radius = Cell::new(0.0);
        let verdict = |lane| {
            let Bounds { min, max } = self.tree.frame.bounds_of(lane);
            let farthest = (min - centre).abs().max((max - centre).abs()).length();
            if farthest + margin < radius.get() { Overlap::Outside } else { Overlap::Partly }
        };
        _ = self.tree.classify(
            &mut |node| std::array::from_fn(|lane| verdict(node.lane(lane))),
            &mut |leaf, _| {
                let proper = leaf.map(|prim_index| self.points(prim_index));
                let proper = proper.filter(|points| points.iter().all(|point| point.is_finite()));
                radius.set(proper.flatten().map(|point| point.distance(centre)).fold(radius.get(), f64::max));
                ControlFlow::Continue(())
            },
        );
        radius.get()
    }
}

pub(super) fn enclose<const CORNERS: usize>(
    positions: &Positions,
    elements: &[[u32; CORNERS]],
    frame: &BvhFrame,
) -> PrimRef {
    with_coordinates!(positions, coordinates => with_simd!(simd => {
        let mut bounds = PrimRef::EMPTY;
        for vertices in elements {
            bounds = bounds.union(Coordinate::enclose(simd, coordinates, vertices, frame));
        }
        bounds
    }))
}

#[inline(always)]
fn enclose_each<S: Simd, C: Coordinate, const CORNERS: usize>(
    simd: S,
    coordinates: &[C],
    indices: &[[u32; CORNERS]],
    first: usize,
    frame: &BvhFrame,
    items: &mut [PrimRef],
) {
    for ((item, vertices), number) in items.iter_mut().zip(indices).zip(first..) {
        *item = C::enclose(simd, coordinates, vertices, frame).with_prim_id(number as u32);
    }
}

/// The caller's elements as `u32`s, if each names vertices that exist.
pub(super) fn checked_elements<const CORNERS: usize>(
    elements: &[[impl Index; CORNERS]],
    vertex_count: usize,
) -> Result<Vec<[u32; CORNERS]>, Error> {
    check_count(vertex_count, "the vertices")?;
    check_count(elements.len(), "the elements")?;
    let mut checked = collect_in_huge_pages(repeat_n([0; CORNERS], elements.len()));
    for (element, (target, source)) in checked.iter_mut().zip(elements).enumerate() {
        for corner in 0..CORNERS {
            target[corner] = vertex_index(source[corner], element, vertex_count)?;
        }
    }
    Ok(checked)
}
