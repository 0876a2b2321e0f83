//! What is kept of a geometry's feature edges: a tree of them alone, so that a snap passes over the smooth parts, and
//! their curves.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DMat3;

use super::features::builder::CurveBuilder;
use super::features::curves::{Curves, ItemTree, PrimSide};
use crate::base::BitSet;
use crate::bvh::{Bvh, Leaf};
use crate::geometry::{Geometry, Mesh, Polylines};
use crate::math::length;

/// A side of a triangle that is a feature edge.
#[derive(Debug)]
pub(crate) struct FeatureSide {
    pub(crate) prim_index: u32,
    pub(crate) side: u8,
    /// Lower first.
    pub(crate) ends: [u32; 2],
    /// The ends of the straight run that it is in.
    pub(crate) run: [u32; 2],
}

/// The feature edges as they were when it was built, and the triangles whose sides may have changed since.
///
/// An edit only lists those triangles. A snap tests the ones that it meets, so its cost does not follow the edit's.
#[derive(Clone, Debug)]
pub(crate) struct FeatureIndex {
    /// The tree's items are places in the list.
    built: Arc<(ItemTree, Vec<FeatureSide>)>,
    changed: BitSet,
    changed_count: usize,
}

#[derive(Clone, Debug)]
enum KeptCurves {
    /// `None` where there are no feature edges.
    Built(Option<Arc<Curves>>),
    /// The triangles that had a side on them, or have changed since. No others need to be seen to build them again.
    Stale(BitSet),
}

#[derive(Debug, Default)]
pub(crate) struct FeatureIndexes {
    sides: Recent<Arc<FeatureIndex>>,
    curves: Recent<KeptCurves>,
    /// How many sides have been tested one by one, since the vertices last moved, for want of an index that is up to date.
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

impl<T: Clone> Clone for Recent<T> {
    fn clone(&self) -> Self {
        Self(self.lock().clone().into())
    }
}

impl<T> Recent<T> {
    fn lock(&self) -> MutexGuard<'_, Vec<(f64, DMat3, T)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Clone> Recent<T> {
    /// `build` is given a transform that changes angles as `to_world` does, what is kept for it, and whether there is room
    /// for one more. It returns what to keep instead, if anything.
    fn get_or_build(
        &self,
        angle: f64,
        to_world: &DMat3,
        most_kept: usize,
        build: impl FnOnce(&DMat3, Option<&T>, bool) -> Option<T>,
    ) -> Option<T> {
        // A transform that came in f32 is this far from keeping angles.
        const SIMILAR: f64 = 16.0 * f32::EPSILON as f64;
        let scaled = *to_world * length(to_world.x_axis).recip();
        let metric = scaled.transpose() * scaled;
        let (metric, to_world) = if metric.abs_diff_eq(DMat3::IDENTITY, SIMILAR) {
            (DMat3::IDENTITY, &DMat3::IDENTITY)
        } else {
            (metric, to_world)
        };
        let mut kept = self.lock();
        if let Some((.., found)) =
            kept.iter_mut().find(|it| it.0 == angle && it.1.abs_diff_eq(metric, SIMILAR))
        {
            if let Some(built) = build(to_world, Some(found), true) {
                *found = built;
            }
            return Some(found.clone());
        }
        let built = build(to_world, None, kept.len() < most_kept)?;
        kept.truncate(most_kept - 1);
        kept.insert(0, (angle, metric, built.clone()));
        Some(built)
    }
}

/// A mesh is cloned only to be changed.
impl Clone for FeatureIndexes {
    fn clone(&self) -> Self {
        Self { sides: self.sides.clone(), curves: self.curves.clone(), sides_tested: AtomicUsize::new(0) }
    }
}

impl FeatureIndexes {
    pub(super) fn note_sides_tested(&self, count: usize) {
        self.sides_tested.fetch_add(count, Relaxed);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sides.lock().is_empty() && self.curves.lock().is_empty()
    }

    /// To be called before vertices move.
    pub(super) fn drop_curves(&mut self) {
        *self.sides_tested.get_mut() = 0;
        for (.., kept) in self.curves.lock().iter_mut() {
            if let KeptCurves::Built(curves) = kept {
                let sides = curves.iter().flat_map(|curves| curves.sides.items());
                *kept = KeptCurves::Stale(sides.map(|side| side.prim_index).collect());
            }
        }
    }

    /// The triangles at these prim indices may have come, gone, moved, or gained or lost a feature edge.
    pub(super) fn note_changed(&mut self, prim_indices: &[u32]) {
        for (.., index) in self.sides.lock().iter_mut() {
            let index = Arc::make_mut(index);
            index.changed_count +=
                prim_indices.iter().map(|&it| usize::from(index.changed.insert(it))).sum::<usize>();
        }
        for (.., kept) in self.curves.lock().iter_mut() {
            if let KeptCurves::Stale(among) = kept {
                among.extend(prim_indices.iter().copied());
            }
        }
    }
}

impl FeatureIndex {
    fn new(mesh: &Mesh, sides: Vec<FeatureSide>) -> Self {
        let (blas, items) = (mesh.blas(), (0..).zip(sides.iter().map(|side| side.ends)));
        let tree = ItemTree::new(&blas.positions, blas.tree.frame, items);
        Self { built: Arc::new((tree, sides)), changed: BitSet::default(), changed_count: 0 }
    }

    pub(crate) fn tree(&self) -> &Bvh {
        &self.built.0.tree
    }

    /// The sides in a leaf of that tree, but for those of triangles that have changed.
    pub(crate) fn edges_in(&self, leaf: &Leaf) -> impl Iterator<Item = &FeatureSide> {
        let (tree, sides) = &*self.built;
        let sides = tree.items_in(leaf).iter().map(|&at| &sides[at as usize]);
        sides.filter(|side| !self.changed.contains(side.prim_index))
    }

    /// The triangles that it does not speak for. While there are any, its runs may be out of date too.
    pub(crate) fn changed(&self) -> Option<&BitSet> {
        (self.changed_count > 0).then_some(&self.changed)
    }
}

impl Mesh {
    /// `None` if the mesh or its transform keeps changing, and testing the sides near each cursor has so far cost less
    /// than an index would. By the same rule, an index takes in the triangles that have changed.
    pub(crate) fn feature_index(&self, angle: f64, to_world: &DMat3) -> Option<Arc<FeatureIndex>> {
        let FeatureIndexes { sides, sides_tested, .. } = self.feature_indexes();
        sides.get_or_build(angle, to_world, 4, |to_world, kept, has_room| {
            let among = if let Some(kept) = kept {
                let (among, sides) = (kept.changed()?, &kept.built.1);
                (sides_tested.load(Relaxed) > 4 * (sides.len() + kept.changed_count)).then_some(())?;
                let mut among = among.clone();
                among.extend(sides.iter().map(|side| side.prim_index));
                Some(among)
            } else {
                (has_room && self.is_still() || sides_tested.load(Relaxed) > self.triangle_count())
                    .then_some(None)?
            };
            sides_tested.store(0, Relaxed);
            Some(Arc::new(FeatureIndex::new(self, self.feature_runs(angle, to_world, among.as_ref()))))
        })
    }

    fn build_curves(&self, angle: f64, to_world: &DMat3, among: Option<&BitSet>) -> Curves {
        let sides = self.feature_sides(angle, to_world, among);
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

type BuildCurves<'a> = dyn Fn(&DMat3, Option<&BitSet>) -> Curves + 'a;

impl Geometry {
    /// `None` if it has no feature edges. The first call for an angle and a stretch goes through all of it, and the
    /// first after an edit through its feature edges.
    pub(crate) fn curves(&self, angle: f64, to_world: &DMat3) -> Option<Arc<Curves>> {
        let (indexes, build): (_, &BuildCurves<'_>) = match self {
            // The outline of a flattened shape has no edges to name.
            Self::Mesh(mesh) if mesh.face_count() > 0 => {
                (mesh.feature_indexes(), &|it, among| mesh.build_curves(angle, it, among))
            }
            Self::Polylines(lines) => (lines.feature_indexes(), &|it, _| lines.build_curves(angle, it)),
            _ => return None,
        };
        // One small box or pipe is often stretched into many different beams.
        let most_kept = (100_000 / self.vertex_count().max(1)).clamp(4, 64);
        let kept = indexes.curves.get_or_build(angle, to_world, most_kept, |to_world, kept, _| {
            let curves = match kept {
                Some(KeptCurves::Built(_)) => return None,
                Some(KeptCurves::Stale(among)) => build(to_world, Some(among)),
                None => build(to_world, None),
            };
            Some(KeptCurves::Built((!curves.is_empty()).then(|| Arc::new(curves))))
        });
        if let KeptCurves::Built(curves) = kept? { curves } else { None }
    }
}
