//! The nearest point by a scene's [SBVH](crate::sbvh), to the bit as the objects' own trees give it.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};
use glam::{DAffine3, DVec3};

use super::element::is_sound;
use super::hit::ProximityHit;
use super::probe::Probe;
use super::triangle_bounds::{Closest, ERROR, dot};
use crate::base::{bitmask, with_simd};
use crate::bvh::BvhFrame;
use crate::intersect::Uncertain;
use crate::math::{closest_when_placed, weights_of};
use crate::sbvh::{
    Candidate, Corners, ExactTest, FARTHEST_ORIGIN, LeafBounds, ObjectTriangle, Planes, VERTEX_ERROR,
};
use crate::scene::SceneSbvh;
use crate::traverse::{QueryContext, front_normal};

impl QueryContext<'_> {
    /// As [`count_rays`](Self::count_rays) does. The SBVH saves as much on a point as on eight rays, unless a limit
    /// has made the search short already.
    #[inline]
    pub(crate) fn count_points(&self, count: usize, limit: f64) {
        self.count_rays(count.saturating_mul(if limit.is_finite() { 1 } else { 8 }));
    }

    pub(super) fn nearest_by_sbvh(
        &self,
        sbvh: &SceneSbvh,
        origin: DVec3,
        limit: f64,
    ) -> Option<ProximityHit> {
        with_simd!(simd => {
            let mut nearest = NearestCandidate { simd, sbvh, origin, distance: limit, rank: u128::MAX, best: None };
            if nearest.search().is_ok() {
                let (best, point) = nearest.best?;
                let ((transform, local @ [a, b, c]), best) = (nearest.place(best), best.triangle());
                // A triangle with no area does not count, and may have cut the walk short.
                if is_sound(&local) {
                    let corners = [transform.transform_point3(a), transform.transform_point3(b), transform.transform_point3(c)];
                    return Some(ProximityHit {
                        normal: Some(front_normal(corners, transform.matrix3.determinant() < 0.0).into()),
                        face: Some(best.face),
                        vertices: Some(best.vertices),
                        barycentric: Some(weights_of(corners, point).into()),
                        group: sbvh.group(self.scene, best),
                        ..ProximityHit::at(self.tlas.main_tree_record(best.slot), origin + point, nearest.distance)
                    });
                }
            }
            self.first_reached(&Probe::point(origin), limit)
        })
    }
}

struct NearestCandidate<'a, S: Simd> {
    simd: S,
    sbvh: &'a SceneSbvh,
    origin: DVec3,
    /// Of the best, or the query's limit.
    distance: f64,
    /// Of the best. Among equally near ones, the lowest wins.
    rank: u128,
    /// With its closest point, less the origin.
    best: Option<(Candidate<'a>, DVec3)>,
}

impl<S: Simd> NearestCandidate<'_, S> {
    #[inline(always)]
    fn search(&mut self) -> Result<(), Uncertain> {
        let tree = &self.sbvh.tree;
        let test = PointTest::new(self.simd, &tree.frame, self.origin).ok_or(Uncertain)?;
        tree.candidates_near(
            test.cutoff(((self.distance * tree.frame.scale) as f32).min(2.0 * FARTHEST_ORIGIN)),
            #[inline(always)]
            |planes, limit| test.boxes(planes, limit),
            #[inline(always)]
            |corners, limit| test.triangles(corners, limit),
            self,
        )
    }

    /// The transform to the world less the origin, and the corners before it.
    #[inline(always)]
    fn place(&self, candidate: Candidate<'_>) -> (DAffine3, [DVec3; 3]) {
        let world = self.sbvh.world(candidate.triangle());
        (DAffine3 { translation: world.translation - self.origin, ..*world }, self.sbvh.corners(candidate))
    }
}

impl<'a, S: Simd> ExactTest<'a> for NearestCandidate<'a, S> {
    #[inline(always)]
    fn prefetch(&self, triangle: &ObjectTriangle) {
        self.sbvh.prefetch(triangle);
    }

    #[inline(always)]
    fn offer(&mut self, candidate: Candidate<'a>) -> Result<(), Uncertain> {
        let (transform, local) = self.place(candidate);
        let point = closest_when_placed(self.simd, &transform, local);
        let &ObjectTriangle { slot, face, prim_index, .. } = candidate.triangle();
        let (distance, rank) =
            (point.length(), u128::from(slot) << 64 | u128::from(face) << 32 | u128::from(prim_index));
        // One branch, since none of these can be predicted.
        if (distance < self.distance) | (distance == self.distance) & (rank < self.rank) {
            (self.best, self.distance, self.rank) = (Some((candidate, point)), distance, rank);
        }
        Ok(())
    }
}

/// Bounds the squares of distances in the frame, in f32.
struct PointTest<S: Simd> {
    point: [f32x16<S>; 3],
    /// The error of a lower bound, and that of an upper one.
    slack: f32,
}

impl<S: Simd> PointTest<S> {
    #[inline(always)]
    fn new(simd: S, frame: &BvhFrame, origin: DVec3) -> Option<Self> {
        let point = frame.local(origin).as_vec3a();
        let size =
            Some(point.length()).filter(|&length| length < FARTHEST_ORIGIN)? + 2.0 * BvhFrame::REACH as f32;
        let point =
            [f32x16::splat(simd, point.x), f32x16::splat(simd, point.y), f32x16::splat(simd, point.z)];
        Some(Self { point, slack: 2.0 * (ERROR * size + 2.0 * VERTEX_ERROR) })
    }

    #[inline(always)]
    fn cutoff(&self, distance: f32) -> f32 {
        (distance + self.slack) * (distance + self.slack)
    }

    #[inline(always)]
    fn offsets(&self, row: &[f32; 16], axis: usize) -> f32x16<S> {
        f32x16::load_array_ref(self.point[0].simd, row) - self.point[axis]
    }

    #[inline(always)]
    fn boxes(&self, planes: &Planes, limit: i32) -> (i32x16<S>, mask32x16<S>) {
        let mut gaps = self.point;
        for (axis, gap) in gaps.iter_mut().enumerate() {
            *gap = self.offsets(&planes[axis], axis).max(-self.offsets(&planes[axis + 3], axis)).max(0.0);
        }
        let squared: i32x16<S> = dot(gaps, gaps).bitcast();
        (squared, squared.simd_le(limit))
    }

    #[inline(always)]
    fn triangles(&self, rows: &Corners, limit: i32) -> Option<LeafBounds<S>> {
        let (simd, mut corners) = (self.point[0].simd, [self.point; 3]);
        for (corner, offsets) in corners.iter_mut().enumerate() {
            for (axis, offset) in offsets.iter_mut().enumerate() {
                *offset = self.offsets(&rows[axis][corner], axis);
            }
        }
        // From far away, the plane that faces any corner is nearly as good as the best, and much quicker.
        let [a, b, c] = corners;
        let start = dot(a, a).min(dot(a, b)).min(dot(a, c)).max(0.0);
        (start * start).simd_le(dot(a, a) * f32::from_bits(limit as u32)).any_true().then_some(())?;

        let Closest { towards, point } = Closest::of(corners);
        let (start, squared) =
            (dot(towards, a).min(dot(towards, b)).min(dot(towards, c)).max(0.0), dot(towards, towards));
        let has_direction = squared.simd_gt(f32::MIN_POSITIVE / f32::EPSILON);
        let lower = has_direction.select((start * (start / squared)).bitcast(), i32x16::splat(simd, 0));
        let is_used = !a[0].is_nan();
        let lanes = Some(bitmask(is_used & lower.simd_le(limit))).filter(|&lanes| lanes != 0)?;
        let upper = is_used.select(dot(point, point), f32x16::splat(simd, f32::MAX)).reduce_min();
        Some(LeafBounds { lanes, lower, upper: self.cutoff(upper.sqrt()).to_bits() as i32 })
    }
}
