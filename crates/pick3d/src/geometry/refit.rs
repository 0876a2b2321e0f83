//! Geometry whose vertices move. Its tree keeps its shape and gets new boxes, until that has made it slow.

use std::ops::Range;
use std::sync::Arc;

use super::elements::Elements;
use super::positions::{Coordinate, Positions, with_coordinates};
use super::topology::Groups;
use super::{Geometry, Simplices};
use crate::Error;
use crate::bvh::{Crowding, Item, Leaf};
use crate::math::simd::with_simd;
use crate::math::{Bounds, Scalar, Threads};

/// With more than one vertex in this many moved, it is quicker to refit every leaf than to find theirs.
const FEW: usize = 16;
/// A tree is built again once a ray enters about four times as many leaves as it did.
const MOST_DECAY: f64 = 2.0;
/// A tree that was built crowded cannot decay, though its elements may since have come apart. So it is built again
/// after this many refits, which together cost about as much.
const MOST_CROWDED_REFITS: u32 = 16;

/// What has happened to a tree since it was built.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wear {
    /// The rise in its [`Crowding`].
    decay: f64,
    crowded_refits: u32,
    places_by_vertex: Option<Arc<Groups<u32>>>,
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
                if let Some(old_places) = mesh.elements_mut().edit(moved, write) {
                    mesh.follow_places(&old_places);
                }
            }
            Self::Polylines(lines) => drop(lines.elements_mut().edit(moved, write)),
            Self::PointCloud(cloud) => drop(cloud.elements_mut().edit(moved, write)),
            Self::Shape(_) | Self::Marker(_) => {}
        }
    }

    pub(crate) fn check_movable(&self) -> Result<(), Error> {
        let is_movable = !matches!(self, Self::Shape(_) | Self::Marker(_));
        Error::unless(is_movable, "the geometry", "is a shape or a marker, which has no vertices to move")
    }

    /// A copy that shares all but its positions and boxes. It is made on this thread.
    pub(crate) fn with_positions(&self, positions: Positions) -> Self {
        let mut copy = self.clone();
        match &mut copy {
            Self::Mesh(mesh) => mesh.elements_mut().take_positions(positions),
            Self::Polylines(lines) => lines.elements_mut().take_positions(positions),
            Self::PointCloud(cloud) => cloud.elements_mut().take_positions(positions),
            Self::Shape(_) | Self::Marker(_) => {}
        }
        copy
    }

    /// Like [`Self::bounds`], but a few roundings larger, and in constant time.
    pub(crate) fn loose_bounds(&self) -> Option<Bounds> {
        self.simplices().map(Simplices::tree).map(|tree| tree.loose_bounds()).or_else(|| self.bounds())
    }
}

impl<const CORNERS: usize> Elements<CORNERS> {
    fn take_positions(&mut self, positions: Positions) {
        self.positions = positions;
        self.refit_all(Threads::One);
    }

    /// If the tree had to be built again, returns the old place of the element at each new one.
    fn edit(&mut self, moved: Range<usize>, write: &mut dyn FnMut(&mut Positions)) -> Option<Vec<u32>> {
        let precision = std::mem::discriminant(&self.positions);
        write(&mut self.positions);
        let mut keeps_frame = moved.len() <= self.positions.len() / FEW
            && precision == std::mem::discriminant(&self.positions)
            && moved
                .clone()
                .map(|vertex| self.positions.get(vertex as u32))
                .filter(|point| point.is_finite())
                .all(|point| self.tree.frame.holds(&Bounds { min: point, max: point }));
        if keeps_frame {
            let shrinkage = self.tree.shrinkage();
            let Crowding { before, after } = self.refit_round(moved);
            self.wear.decay += after - before;
            // In a frame far too large, the margins for rounding would take in everything.
            keeps_frame = self.tree.shrinkage() <= shrinkage;
        }
        if !keeps_frame {
            let Crowding { before, after } = self.refit_all(Threads::All);
            self.wear.decay += after - before;
            self.wear.crowded_refits += u32::from(2.0 * after > f64::from(self.corners.len().max(2).ilog2()));
        }
        (self.wear.decay > MOST_DECAY || self.wear.crowded_refits >= MOST_CROWDED_REFITS)
            .then(|| self.rebuild())
    }

    pub(super) fn rebuild(&mut self) -> Vec<u32> {
        let mut built = Self::new(self.positions.clone(), &self.corners, Threads::All);
        let old_places = built.numbers.to_vec();
        for number in built.numbers.make_mut() {
            *number = self.numbers.get(*number as usize).copied().unwrap_or(0);
        }
        *self = built;
        old_places
    }

    fn refit_all(&mut self, threads: Threads) -> Crowding {
        self.tree.frame = self.positions.frame();
        self.patches.refresh(&self.positions, &self.tree.frame, threads);
        self.refit_leaves(None)
    }

    /// Refits only the leaves that use these vertices.
    fn refit_round(&mut self, vertices: Range<usize>) -> Crowding {
        let count = self.positions.len();
        let places_by_vertex = self.wear.places_by_vertex.get_or_insert_with(|| {
            let uses =
                self.corners.iter().zip(0..).flat_map(|(corners, place)| corners.map(|at| (at, place)));
            Arc::new(Groups::new(count, uses.filter(|&(vertex, _)| (vertex as usize) < count)))
        });
        let mut places: Vec<u32> =
            vertices.clone().flat_map(|vertex| places_by_vertex.of(vertex as u32)).copied().collect();
        places.sort_unstable();
        self.patches.check_exact(&self.positions, vertices, &self.tree.frame);
        self.refit_leaves(Some(&places))
    }

    /// If `places` is `None`, the patches must be up to date.
    fn refit_leaves(&mut self, places: Option<&[u32]>) -> Crowding {
        let Self { positions, corners, tree, patches, .. } = self;
        let frame = tree.frame;
        tree.refit(places, &mut |leaf| {
            if places.is_some() {
                patches.refresh_one(&leaf, positions, &frame);
            }
            patches.bounds(&leaf, positions).unwrap_or_else(|| {
                let Leaf { places, .. } = leaf;
                let elements = corners.get(places.start as usize..places.end as usize).unwrap_or_default();
                with_coordinates!(&*positions, coordinates => with_simd!(simd => {
                    let mut bounds = Item::EMPTY;
                    for vertices in elements {
                        bounds = bounds.union(Coordinate::enclose(simd, coordinates, vertices, &frame));
                    }
                    bounds
                }))
            })
        })
    }
}
