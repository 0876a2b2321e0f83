//! A tree of a mesh's feature edges alone, so that a snap to them passes over the smooth parts.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use glam::DMat3;

use crate::base::Threads;
use crate::bvh::Leaf;
use crate::geometry::blas::Blas;
use crate::geometry::mesh::Mesh;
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
    angle: f64,
    /// How the transform changes angles.
    metric: DMat3,
}

/// The last few indexes of a mesh, as long as its vertices stay where they are.
#[derive(Debug, Default)]
pub(crate) struct FeatureIndexes {
    kept: Mutex<Vec<Arc<FeatureIndex>>>,
    /// How many sides have been tested one by one for want of an index.
    sides_tested: AtomicUsize,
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
        const MOST_KEPT: usize = 4;
        // A transform that came in f32 is this far from keeping angles.
        const SIMILAR: f64 = 16.0 * f32::EPSILON as f64;
        let scaled = *to_world * length(to_world.x_axis).recip();
        let (metric, FeatureIndexes { kept, sides_tested }) =
            (scaled.transpose() * scaled, self.feature_indexes());
        let mut kept = kept.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(index) =
            kept.iter().find(|it| it.angle == angle && it.metric.abs_diff_eq(metric, SIMILAR))
        {
            return Some(index.clone());
        }
        let is_still =
            kept.len() < MOST_KEPT && self.blas().positions.is_shared_with(&self.topology().original);
        (is_still || sides_tested.load(Relaxed) > self.triangle_count()).then(|| {
            let (metric, to_world) = if metric.abs_diff_eq(DMat3::IDENTITY, SIMILAR) {
                (DMat3::IDENTITY, &DMat3::IDENTITY)
            } else {
                (metric, to_world)
            };
            let sides = self.feature_sides(angle, to_world);
            let ends: Vec<[u32; 2]> = sides.iter().map(|side| side.ends).collect();
            let segments = Blas::new(self.blas().positions.clone(), &ends, Threads::One);
            kept.truncate(MOST_KEPT - 1);
            kept.insert(0, Arc::new(FeatureIndex { segments, sides, angle, metric }));
            sides_tested.store(0, Relaxed);
            kept[0].clone()
        })
    }
}
