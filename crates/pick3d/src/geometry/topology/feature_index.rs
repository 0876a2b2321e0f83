//! What is kept of a geometry's feature edges: a tree of them alone, so that a snap passes over the smooth parts, and
//! their curves.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use glam::DMat3;

use super::features::builder::CurveBuilder;
use super::features::curves::{Curves, PrimSide};
use crate::base::Threads;
use crate::bvh::Leaf;
use crate::geometry::blas::Blas;
use crate::geometry::{Geometry, Mesh, Polylines};
use crate::math::length;

/// A side of a triangle that is a feature edge.
#[derive(Debug)]
pub(crate) struct FeatureSide {
    pub(crate) prim_index: u32,
    /// Lower first.
    pub(crate) ends: [u32; 2],
    /// The ends of the straight run that it is in.
    pub(crate) run: [u32; 2],
}

#[derive(Debug)]
pub(crate) struct FeatureIndex {
    pub(crate) segments: Blas<2>,
    /// By the segments' prim ids.
    sides: Vec<FeatureSide>,
}

/// They hold as long as the vertices stay where they are.
#[derive(Debug, Default)]
pub(crate) struct FeatureIndexes {
    sides: Recent<Arc<FeatureIndex>>,
    /// `None` where there are no feature edges.
    curves: Recent<Option<Arc<Curves>>>,
    /// How many sides have been tested one by one for want of an index.
    sides_tested: AtomicUsize,
}

/// The last few that were built, each with its feature angle and how its transform changes angles.
#[derive(Debug)]
struct Recent<T>(Mutex<Vec<(f64, DMat3, T)>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Recent<T> {
    /// `build` is given a transform that changes angles as `to_world` does, and whether there is room for one more.
    fn get_or_build(
        &self,
        angle: f64,
        to_world: &DMat3,
        most_kept: usize,
        build: impl FnOnce(&DMat3, bool) -> Option<T>,
    ) -> Option<T> {
        // A transform that came in f32 is this far from keeping angles.
        const SIMILAR: f64 = 16.0 * f32::EPSILON as f64;
        let scaled = *to_world * length(to_world.x_axis).recip();
        let metric = scaled.transpose() * scaled;
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., found)) = kept.iter().find(|it| it.0 == angle && it.1.abs_diff_eq(metric, SIMILAR)) {
            return Some(found.clone());
        }
        let (metric, to_world) = if metric.abs_diff_eq(DMat3::IDENTITY, SIMILAR) {
            (DMat3::IDENTITY, &DMat3::IDENTITY)
        } else {
            (metric, to_world)
        };
        let built = build(to_world, kept.len() < most_kept)?;
        kept.truncate(most_kept - 1);
        kept.insert(0, (angle, metric, built.clone()));
        Some(built)
    }
}

/// A mesh is cloned only to be changed.
impl Clone for FeatureIndexes {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl FeatureIndexes {
    pub(super) fn note_side_tested(&self) {
        self.sides_tested.fetch_add(1, Relaxed);
    }
}

impl FeatureIndex {
    pub(crate) fn edges_in(&self, leaf: &Leaf) -> impl Iterator<Item = &FeatureSide> {
        leaf.prim_indices
            .clone()
            .map(|prim_index| &self.sides[self.segments.prim_ids[prim_index as usize] as usize])
    }
}

impl Mesh {
    /// `None` if the mesh or its transform keeps changing, and testing the sides near each cursor has so far cost less
    /// than an index would.
    pub(crate) fn feature_index(&self, angle: f64, to_world: &DMat3) -> Option<Arc<FeatureIndex>> {
        let FeatureIndexes { sides, sides_tested, .. } = self.feature_indexes();
        sides.get_or_build(angle, to_world, 4, |to_world, has_room| {
            let is_still = has_room && self.blas().positions.is_shared_with(&self.topology().original);
            (is_still || sides_tested.load(Relaxed) > self.triangle_count()).then(|| {
                let sides = self.feature_sides(angle, to_world);
                let ends: Vec<[u32; 2]> = sides.iter().map(|side| side.ends).collect();
                sides_tested.store(0, Relaxed);
                Arc::new(FeatureIndex {
                    segments: Blas::new(self.blas().positions.clone(), &ends, Threads::One),
                    sides,
                })
            })
        })
    }

    fn build_curves(&self, angle: f64, to_world: &DMat3) -> Curves {
        let sides: Vec<_> = self.sides_among(&self.feature_mask(angle, to_world)).collect();
        CurveBuilder::new(self.blas(), self.welded_positions(), angle, to_world).build(&sides)
    }
}

impl Polylines {
    fn build_curves(&self, angle: f64, to_world: &DMat3) -> Curves {
        let (blas, welded) = (self.blas(), self.welded());
        let side = |([a, b], prim_index): ([u32; 2], u32)| {
            (PrimSide { prim_index, ends: [a.min(b), a.max(b)] }, [a, b].map(|it| welded[it as usize]))
        };
        let sides: Vec<_> = blas.checked_indices().zip(0..).map(side).collect();
        CurveBuilder::new(blas, &blas.positions, angle, to_world).build(&sides)
    }
}

impl Geometry {
    /// `None` if it has no feature edges. The first call for an angle and a stretch goes through all of it.
    pub(crate) fn curves(&self, angle: f64, to_world: &DMat3) -> Option<Arc<Curves>> {
        let (indexes, build): (_, &dyn Fn(&DMat3) -> Curves) = match self {
            // The outline of a flattened shape has no edges to name.
            Self::Mesh(mesh) if mesh.face_count() > 0 => {
                (mesh.feature_indexes(), &|it| mesh.build_curves(angle, it))
            }
            Self::Polylines(lines) => (lines.feature_indexes(), &|it| lines.build_curves(angle, it)),
            _ => return None,
        };
        // One small box or pipe is often stretched into many different beams.
        let most_kept = (100_000 / self.vertex_count().max(1)).clamp(4, 64);
        indexes.curves.get_or_build(angle, to_world, most_kept, |to_world, _| {
            Some(Some(build(to_world)).filter(|curves| !curves.is_empty()).map(Arc::new))
        })?
    }
}
