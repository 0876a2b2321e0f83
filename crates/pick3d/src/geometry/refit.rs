//! Geometry whose vertices move. Its tree keeps its shape and gets new boxes, until that has made it slow.

use std::mem::{Discriminant, discriminant};
use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::Geometry;
use super::blas::{Blas, enclose};
use super::mesh::Mesh;
use super::meshlets::Meshlets;
use super::positions::Positions;
use super::primitives::Primitives;
use crate::base::{Csr, Error, Scalar, Threads};
use crate::bvh::{BvhFrame, Leaf, LeafLinks, OverlapCost, PrimRef};
use crate::math::Bounds;

/// With more than one vertex in this many moved, it is quicker to refit every leaf than to find theirs.
const PARTIAL_REFIT_RATIO: usize = 16;
/// A tree is built again once a ray enters about four times as many leaves as it did.
const MAX_COST_RISE: f64 = 2.0;
/// A tree that was built with much overlap cannot get worse, though its elements may since have come apart. So it is built again
/// after this many refits, which together cost about as much.
const MAX_OVERLAPPING_REFITS: u32 = 16;

/// What has happened to a tree since it was built.
#[derive(Clone, Debug, Default)]
pub(crate) struct RefitState {
    /// The rise in its [`OverlapCost`].
    cost_rise: f64,
    overlapping_refits: u32,
    /// A mesh has its own.
    prims_by_vertex: Option<Arc<Csr<u32>>>,
    /// Whether its arrays are from a file, and may hold anything.
    pub(super) is_unchecked: bool,
}

impl RefitState {
    pub(super) fn of_file() -> Self {
        Self { is_unchecked: true, ..Self::default() }
    }

    pub(super) fn note(&mut self, OverlapCost { before, after }: OverlapCost) {
        self.cost_rise += after - before;
    }
}

impl Geometry {
    /// Replaces the vertices from `first` on, and returns which those are.
    pub(crate) fn set_vertices<S: Scalar>(
        &mut self,
        first: usize,
        points: &[impl Copy + Into<[S; 3]>],
    ) -> Result<Range<usize>, Error> {
        self.check_movable()?;
        let fits = first <= self.vertex_count() && points.len() <= self.vertex_count() - first;
        Error::unless(fits, "the new vertices", "run past the geometry's last one")?;
        let moved = first..first + points.len();
        if !moved.is_empty() {
            self.edit(moved.clone(), &mut |positions| positions.write(first, points));
        }
        Ok(moved)
    }

    fn edit(&mut self, moved: Range<usize>, write: &mut dyn FnMut(&mut Positions)) {
        match self {
            Self::Mesh(mesh) => {
                let mut edit = |mesh: &mut Mesh, prim_indices| {
                    let old_indices = mesh.blas_mut().edit(moved.clone(), prim_indices, write);
                    old_indices.map(|old_indices| mesh.follow_reordering(&old_indices)).is_none()
                };
                if is_partial(moved.len(), mesh.vertex_count()) {
                    let prim_indices = moved.clone().flat_map(|vertex| mesh.prims_at_vertex(vertex as u32));
                    let prim_indices = prim_indices.copied().collect();
                    mesh.moving(moved.clone(), |mesh| edit(mesh, Some(prim_indices)));
                } else {
                    edit(mesh, None);
                }
            }
            Self::Polylines(lines) => lines.blas_mut().edit_unaided(moved, write),
            Self::PointCloud(cloud) => cloud.blas_mut().edit_unaided(moved, write),
            Self::Shape(_) | Self::Marker(_) => {}
        }
    }

    pub(crate) fn check_movable(&self) -> Result<(), Error> {
        let is_movable = match self {
            Self::Mesh(_) | Self::PointCloud(_) | Self::Polylines(_) => true,
            Self::Shape(_) | Self::Marker(_) => false,
        };
        Error::unless(is_movable, "the geometry", "is a shape or a marker, which has no vertices to move")
    }

    /// A copy that shares all but its positions and boxes. It is made on this thread.
    pub(crate) fn with_positions(&self, positions: Positions) -> Self {
        let mut copy = self.clone();
        match &mut copy {
            Self::Mesh(mesh) => mesh.blas_mut().take_positions(positions),
            Self::Polylines(lines) => lines.blas_mut().take_positions(positions),
            Self::PointCloud(cloud) => cloud.blas_mut().take_positions(positions),
            Self::Shape(_) | Self::Marker(_) => {}
        }
        copy
    }

    /// Like [`Self::bounds`], but a few roundings larger, and in constant time.
    pub(crate) fn loose_bounds(&self) -> Option<Bounds> {
        self.primitives().map(Primitives::tree).map(|tree| tree.loose_bounds()).or_else(|| self.bounds())
    }
}

impl<const CORNERS: usize> Blas<CORNERS> {
    fn take_positions(&mut self, positions: Positions) {
        self.positions = positions;
        self.refit_all(Threads::One);
    }

    /// If the tree had to be built again, returns the old prim index of the element at each new one.
    ///
    /// `prim_indices` are those that use the vertices, if there are few enough of these.
    fn edit(
        &mut self,
        moved: Range<usize>,
        prim_indices: Option<Vec<u32>>,
        write: &mut dyn FnMut(&mut Positions),
    ) -> Option<Vec<u32>> {
        let (precision, shrinkage) = (discriminant(&self.positions), self.tree.shrinkage());
        write(&mut self.positions);
        let points = moved.clone().map(|vertex| self.positions.get(vertex as u32));
        let keeps_frame = prim_indices.is_some() && self.keeps_frame(precision, points);
        if let Some(prim_indices) = prim_indices.filter(|_| keeps_frame) {
            self.meshlets.check_exact(&self.positions, moved, &self.tree.frame);
            self.refit_around(prim_indices);
        }
        // In a frame far too large, the margins for rounding would take in everything.
        if !keeps_frame || self.tree.shrinkage() > shrinkage {
            self.refit_in_new_frame();
        }
        self.is_worn().then(|| self.rebuild())
    }

    /// The same for lines or points.
    fn edit_unaided(&mut self, moved: Range<usize>, write: &mut dyn FnMut(&mut Positions)) {
        let count = self.positions.len();
        let prim_indices = is_partial(moved.len(), count).then(|| {
            let prims_by_vertex = self.refit_state.prims_by_vertex.get_or_insert_with(|| {
                let uses = self.indices.iter().zip(0..);
                let uses = uses.flat_map(|(indices, prim_index)| indices.map(|at| (at, prim_index)));
                Arc::new(Csr::new(count, uses.filter(|&(vertex, _)| (vertex as usize) < count)))
            });
            moved.clone().flat_map(|vertex| prims_by_vertex.of(vertex as u32)).copied().collect()
        });
        self.edit(moved, prim_indices, write);
    }

    /// Whether the frame still serves, now that vertices of this precision have moved to these points.
    pub(super) fn keeps_frame(
        &self,
        precision: Discriminant<Positions>,
        points: impl Iterator<Item = DVec3>,
    ) -> bool {
        let holds = |point| self.tree.frame.holds(&Bounds { min: point, max: point });
        precision == discriminant(&self.positions) && points.filter(|point| point.is_finite()).all(holds)
    }

    pub(super) fn refit_in_new_frame(&mut self) {
        let cost = self.refit_all(Threads::All);
        self.refit_state.note(cost);
        self.refit_state.overlapping_refits +=
            u32::from(2.0 * cost.after > f64::from(self.element_count().max(2).ilog2()));
    }

    /// Whether it is time to build the tree again.
    pub(super) fn is_worn(&self) -> bool {
        self.refit_state.cost_rise > MAX_COST_RISE
            || self.refit_state.overlapping_refits >= MAX_OVERLAPPING_REFITS
    }

    pub(super) fn rebuild(&mut self) -> Vec<u32> {
        let (mut built, old_indices) = self.rebuilt(self.positions.clone(), Threads::All);
        (built.precision, built.refit_state.is_unchecked) = (self.precision, self.refit_state.is_unchecked);
        *self = built;
        old_indices
    }

    fn refit_all(&mut self, threads: Threads) -> OverlapCost {
        self.tree.frame = self.positions.frame();
        self.meshlets.refresh(&self.positions, &self.tree.frame, threads);
        let frame = self.tree.frame;
        self.tree.refit(None, &mut |leaf| {
            leaf_bounds(&leaf, &self.meshlets, &self.positions, &self.indices, &frame)
        })
    }

    /// Refits only the leaves that hold these prim indices.
    fn refit_around(&mut self, mut prim_indices: Vec<u32>) {
        let Self { positions, indices, tree, meshlets, pages, .. } = self;
        let frame = tree.frame;
        let refit_leaf = &mut |leaf| {
            meshlets.refresh_one(&leaf, positions, &frame);
            leaf_bounds(&leaf, meshlets, positions, indices, &frame)
        };
        let cost = if let Some(pages) = pages {
            let links = &mut Arc::make_mut(pages).links;
            prim_indices.into_iter().for_each(|prim_index| links.mark(prim_index));
            tree.refit_marked(links, refit_leaf)
        } else {
            prim_indices.sort_unstable();
            tree.refit(Some(&prim_indices), refit_leaf)
        };
        self.refit_state.note(cost);
    }

    /// The meshlets of the marked leaves must be up to date.
    pub(super) fn refit_marked(&mut self, links: &mut LeafLinks) {
        let frame = self.tree.frame;
        let refit_leaf =
            &mut |leaf| leaf_bounds(&leaf, &self.meshlets, &self.positions, &self.indices, &frame);
        let cost = self.tree.refit_marked(links, refit_leaf);
        self.refit_state.note(cost);
    }
}

/// Whether so few vertices have moved that it pays to find their leaves.
pub(crate) fn is_partial(moved_count: usize, vertex_count: usize) -> bool {
    moved_count <= vertex_count / PARTIAL_REFIT_RATIO
}

pub(super) fn leaf_bounds<const CORNERS: usize>(
    leaf: &Leaf,
    meshlets: &Meshlets,
    positions: &Positions,
    indices: &[[u32; CORNERS]],
    frame: &BvhFrame,
) -> PrimRef {
    meshlets.bounds(leaf, positions).unwrap_or_else(|| {
        let Range { start, end } = leaf.prim_indices;
        enclose(positions, indices.get(start as usize..end as usize).unwrap_or_default(), frame)
    })
}
