//! Geometry whose vertices move. Its tree keeps its shape and gets new boxes, until that has made it slow.

use std::ops::Range;
use std::sync::Arc;

use super::Geometry;
use super::blas::Blas;
use super::mesh::Mesh;
use super::positions::{Coordinate, Positions, with_coordinates};
use super::primitives::Primitives;
use crate::base::{Csr, Error, Scalar, Threads, with_simd};
use crate::bvh::{Leaf, OverlapCost, PrimRef};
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
    prims_by_vertex: Option<Arc<Csr<u32>>>,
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
                let mut edit = |mesh: &mut Mesh| {
                    let old_indices = mesh.blas_mut().edit(moved.clone(), write);
                    old_indices.map(|old_indices| mesh.follow_reordering(&old_indices)).is_none()
                };
                if moved.len() <= mesh.vertex_count() / PARTIAL_REFIT_RATIO {
                    mesh.moving(moved.clone(), edit);
                } else {
                    edit(mesh);
                }
            }
            Self::Polylines(lines) => drop(lines.blas_mut().edit(moved, write)),
            Self::PointCloud(cloud) => drop(cloud.blas_mut().edit(moved, write)),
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
    fn edit(&mut self, moved: Range<usize>, write: &mut dyn FnMut(&mut Positions)) -> Option<Vec<u32>> {
        let precision = std::mem::discriminant(&self.positions);
        write(&mut self.positions);
        let mut keeps_frame = moved.len() <= self.positions.len() / PARTIAL_REFIT_RATIO
            && precision == std::mem::discriminant(&self.positions)
            && moved
                .clone()
                .map(|vertex| self.positions.get(vertex as u32))
                .filter(|point| point.is_finite())
                .all(|point| self.tree.frame.holds(&Bounds { min: point, max: point }));
        if keeps_frame {
            let shrinkage = self.tree.shrinkage();
            let OverlapCost { before, after } = self.refit_around(moved);
            self.refit_state.cost_rise += after - before;
            // In a frame far too large, the margins for rounding would take in everything.
            keeps_frame = self.tree.shrinkage() <= shrinkage;
        }
        if !keeps_frame {
            let OverlapCost { before, after } = self.refit_all(Threads::All);
            self.refit_state.cost_rise += after - before;
            self.refit_state.overlapping_refits +=
                u32::from(2.0 * after > f64::from(self.indices.len().max(2).ilog2()));
        }
        (self.refit_state.cost_rise > MAX_COST_RISE
            || self.refit_state.overlapping_refits >= MAX_OVERLAPPING_REFITS)
            .then(|| self.rebuild())
    }

    pub(super) fn rebuild(&mut self) -> Vec<u32> {
        let mut built = Self::new(self.positions.clone(), &self.indices, Threads::All);
        let old_indices = built.prim_ids.to_vec();
        for number in built.prim_ids.make_mut() {
            *number = self.prim_ids.get(*number as usize).copied().unwrap_or(0);
        }
        *self = Self { precision: self.precision, ..built };
        old_indices
    }

    fn refit_all(&mut self, threads: Threads) -> OverlapCost {
        self.tree.frame = self.positions.frame();
        self.meshlets.refresh(&self.positions, &self.tree.frame, threads);
        self.refit_leaves(None)
    }

    /// Refits only the leaves that use these vertices.
    fn refit_around(&mut self, vertices: Range<usize>) -> OverlapCost {
        let count = self.positions.len();
        let prims_by_vertex = self.refit_state.prims_by_vertex.get_or_insert_with(|| {
            let uses = self
                .indices
                .iter()
                .zip(0..)
                .flat_map(|(indices, prim_index)| indices.map(|at| (at, prim_index)));
            Arc::new(Csr::new(count, uses.filter(|&(vertex, _)| (vertex as usize) < count)))
        });
        let mut prim_indices: Vec<u32> =
            vertices.clone().flat_map(|vertex| prims_by_vertex.of(vertex as u32)).copied().collect();
        prim_indices.sort_unstable();
        self.meshlets.check_exact(&self.positions, vertices, &self.tree.frame);
        self.refit_leaves(Some(&prim_indices))
    }

    /// If `prim_indices` is `None`, the meshlets must be up to date.
    fn refit_leaves(&mut self, prim_indices: Option<&[u32]>) -> OverlapCost {
        let Self { positions, indices, tree, meshlets, .. } = self;
        let frame = tree.frame;
        tree.refit(prim_indices, &mut |leaf| {
            if prim_indices.is_some() {
                meshlets.refresh_one(&leaf, positions, &frame);
            }
            meshlets.bounds(&leaf, positions).unwrap_or_else(|| {
                let Leaf { prim_indices, .. } = leaf;
                let elements =
                    indices.get(prim_indices.start as usize..prim_indices.end as usize).unwrap_or_default();
                with_coordinates!(&*positions, coordinates => with_simd!(simd => {
                    let mut bounds = PrimRef::EMPTY;
                    for vertices in elements {
                        bounds = bounds.union(Coordinate::enclose(simd, coordinates, vertices, &frame));
                    }
                    bounds
                }))
            })
        })
    }
}
