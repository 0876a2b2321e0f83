//! How far a point is from eight boxes at once, or a moving ball travels to them, in the world's lengths.
//!
//! The bounds are never too large, whatever affine transform the tree is under.

use fearless_simd::{f32x8, f64x4, mask32x8, prelude::*};
use glam::{DAffine3, DMat3, DVec3, DVec4};

use super::cone_test::{Cone, ConeNodeTest};
use super::frame::BvhFrame;
use super::node::{Node, WIDTH};
use crate::math::{MovingBall, WorldToObject, inverse_power_of_two, length, plane_distance, rescale_factor};

/// Covers the roundings of a sum of three weighted squares in f32.
const STRETCH: f64 = 8.0 * f32::EPSILON as f64;

/// A tree's frame, as it lies round the origin of a query.
pub(crate) struct PlacedFrame<'a> {
    frame: &'a BvhFrame,
    world_to_object: &'a WorldToObject,
    origin: DVec3,
    /// From the frame to the world less the origin.
    pub(crate) to_world: DAffine3,
    /// No box reaches farther than this from the frame's anchor, in the world.
    pub(crate) reach: f64,
    /// The power of two that brings the frame's longest axis near 1.
    pub(crate) unit: f64,
    /// How far f64 rounding can move a point.
    pub(crate) slack: f64,
}

impl<'a> PlacedFrame<'a> {
    /// `transform` leads from the tree's space to the world less `origin`, and rounds by at most `error_bound`.
    #[inline]
    pub(crate) fn new(
        frame: &'a BvhFrame,
        (transform, world_to_object): (&DAffine3, &'a WorldToObject),
        origin: DVec3,
        error_bound: f64,
    ) -> Self {
        let matrix3 = transform.matrix3 * inverse_power_of_two(frame.scale);
        let to_world = DAffine3 { matrix3, translation: transform.transform_point3(frame.anchor) };
        let extent = matrix3.abs() * DVec3::ONE;
        let (reach, unit) = (extent.element_sum() * BvhFrame::REACH, rescale_factor(extent));
        Self { frame, world_to_object, origin, to_world, reach, unit, slack: 8.0 * error_bound }
    }

    /// Whether one of a node's boxes is wholly behind a plane over the world less the origin.
    pub(crate) fn is_behind(&self, node: &Node, lane: usize, plane: DVec4) -> bool {
        let rates = self.to_world.matrix3.transpose_mul_vec3(plane.truncate());
        let row = |axis: usize| &node.planes[axis + if rates[axis] > 0.0 { 3 } else { 0 }];
        let corner = DVec3::from_array([0, 1, 2].map(|axis| row(axis)[lane % WIDTH].into()));
        plane_distance(plane, self.to_world.transform_point3(corner)) < -self.slack
    }

    /// A point of the world less the origin.
    #[inline]
    fn in_object(&self, point: DVec3) -> DVec3 {
        self.world_to_object.offset_to_object(self.origin, point)
    }
}

/// What [`Bvh::nearest`](super::Bvh::nearest) needs to go by distance.
pub(crate) trait DistanceNodeTest<S: Simd> {
    /// A number that grows with the distance of each of a node's boxes, and which of them can be reached at all.
    fn enter(&self, node: &Node) -> (f32x8<S>, mask32x8<S>);

    /// No less than that number for any box within this distance.
    fn cutoff(&self, distance: f64) -> f32;
}

/// For the usual case, in f32: the axes are square to each other, so the squared distance is a weighted sum.
pub(crate) struct PointNodeTest<S: Simd> {
    point: [f32x8<S>; 3],
    weights: [f32x8<S>; 3],
    scale: f64,
    slack: f64,
}

impl<S: Simd> PointNodeTest<S> {
    /// `None` if the frame is sheared, or so far away that f32 could not tell its boxes apart.
    #[inline(always)]
    pub(crate) fn new(simd: S, placed: &PlacedFrame<'_>) -> Option<Self> {
        // The cosine between two axes. A rotation that was stored in f32, or in a few digits, stays below it.
        const SKEW: f64 = 1e-5;
        const FARTHEST: f64 = 1e3;
        let unit = placed.unit;
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = placed.to_world.matrix3 * unit;
        let weights = DVec3::new(x.length_squared(), y.length_squared(), z.length_squared());
        let products = DVec3::new(x.dot(y), y.dot(z), z.dot(x));
        let limits = weights * DVec3::new(weights.y, weights.z, weights.x) * (SKEW * SKEW);
        let point = placed.frame.local(placed.in_object(DVec3::ZERO));
        if !((products * products).cmple(limits).all() && point.abs().cmplt(DVec3::splat(FARTHEST)).all()) {
            return None;
        }
        // By Gershgorin's bound, skew shortens a squared length by at most twice itself.
        let scale = unit * (1.0 + STRETCH + if products == DVec3::ZERO { 0.0 } else { SKEW });
        let rounding = (point * point).dot(weights).sqrt() * f64::from(f32::EPSILON);
        let slack = rounding + placed.slack * scale;
        Some(Self { point: spread(simd, point), weights: spread(simd, weights), scale, slack })
    }
}

impl<S: Simd> DistanceNodeTest<S> for PointNodeTest<S> {
    #[inline(always)]
    fn enter(&self, node: &Node) -> (f32x8<S>, mask32x8<S>) {
        let simd = self.point[0].simd;
        let mut sum = f32x8::splat(simd, 0.0);
        for axis in 0..3 {
            let (min, max) = (row(simd, node, axis), row(simd, node, axis + 3));
            let gap = (min - self.point[axis]).max(self.point[axis] - max).max(0.0);
            sum = (gap * self.weights[axis]).mul_add(gap, sum);
        }
        (sum, is_used(simd, node))
    }

    #[inline(always)]
    fn cutoff(&self, distance: f64) -> f32 {
        let reach = distance * self.scale + self.slack;
        if reach < 0.0 { -1.0 } else { (reach * reach) as f32 + f32::MIN_POSITIVE }
    }
}

/// For any other case, in f64: how far away a plane is that has the box behind it.
pub(crate) struct AffineNodeTest<S: Simd> {
    simd: S,
    /// To the world less the origin, times `unit`.
    to_world: DAffine3,
    unit: f64,
    /// The origin, in the frame.
    point: DVec3,
    /// No box is nearer. It is taken off every distance, so that f32 keeps their differences.
    skipped: f64,
    slack: f64,
}

/// For each of four boxes, a plane that has it on the far side.
struct SeparatingPlanes<S: Simd> {
    normal: [f64x4<S>; 3],
    /// Of the normal.
    length: f64x4<S>,
    /// From the origin, in lengths of the normal.
    offset: f64x4<S>,
}

impl<S: Simd> AffineNodeTest<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, placed: &PlacedFrame<'_>) -> Self {
        Self::from(simd, placed, DVec3::ZERO)
    }

    #[inline(always)]
    fn from(simd: S, placed: &PlacedFrame<'_>, start: DVec3) -> Self {
        let (unit, offset) = (placed.unit, placed.to_world.translation - start);
        Self {
            simd,
            to_world: DAffine3 { matrix3: placed.to_world.matrix3 * unit, translation: offset * unit },
            unit,
            point: placed.frame.local(placed.in_object(start)),
            skipped: (length(offset) - placed.reach).max(0.0) * unit,
            slack: placed.slack * unit,
        }
    }

    /// Each is square to the line from a point, given in the frame, to its clamp in the box. Any plane gives a true
    /// bound, and that one is the best unless the frame is sheared.
    #[inline(always)]
    fn planes(&self, boxes: &[f64x4<S>; 6], point: [f64x4<S>; 3]) -> SeparatingPlanes<S> {
        let DAffine3 { matrix3, translation } = &self.to_world;
        let mut gap = point;
        for axis in 0..3 {
            gap[axis] = point[axis].max(boxes[axis]).min(boxes[axis + 3]) - point[axis];
        }
        let normal = [dot(gap, matrix3.row(0)), dot(gap, matrix3.row(1)), dot(gap, matrix3.row(2))];
        let mut offset = dot(normal, *translation);
        for axis in 0..3 {
            let rate = dot(normal, matrix3.col(axis));
            offset += (rate * boxes[axis]).min(rate * boxes[axis + 3]);
        }
        let [x, y, z] = normal;
        SeparatingPlanes { normal, length: x.mul_add(x, y.mul_add(y, z * z)).sqrt(), offset }
    }

    #[inline(always)]
    fn distances(&self, boxes: &[f64x4<S>; 6]) -> f64x4<S> {
        let (simd, DVec3 { x, y, z }) = (self.simd, self.point);
        let planes =
            self.planes(boxes, [f64x4::splat(simd, x), f64x4::splat(simd, y), f64x4::splat(simd, z)]);
        planes.offset / planes.length - self.skipped
    }
}

impl<S: Simd> DistanceNodeTest<S> for AffineNodeTest<S> {
    #[inline(always)]
    fn enter(&self, node: &Node) -> (f32x8<S>, mask32x8<S>) {
        let [low, high] = widened(self.simd, node);
        let distances = self.simd.narrow_f64x4(self.distances(&low), self.distances(&high));
        (distances.simd_gt(0.0).select(distances, f32x8::splat(self.simd, 0.0)), is_used(self.simd, node))
    }

    #[inline(always)]
    fn cutoff(&self, distance: f64) -> f32 {
        (distance * self.unit + self.slack - self.skipped) as f32
    }
}

/// The slab test on the cube round the ball, and then a plane that takes the cube's corners off.
pub(crate) struct BallNodeTest<S: Simd> {
    cube: ConeNodeTest<S>,
    affine: AffineNodeTest<S>,
    /// In the lengths of `affine`, and with its slack.
    ball: MovingBall,
    /// How far its centre moves in the frame, for each unit of the distances of `cube`.
    step: DVec3,
    /// How far it has travelled where it is taken to start.
    skipped: f64,
}

impl<S: Simd> BallNodeTest<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, placed: &PlacedFrame<'_>, ball: &MovingBall) -> Self {
        let skipped = ball.free_travel(placed.to_world.translation, placed.reach);
        let (start, radius) = (ball.dir * skipped, ball.radius_at(skipped) + placed.slack);
        let stretches = DVec3::AXES.map(|axis| length(placed.world_to_object.normal_to_world(axis)));
        let cone = Cone {
            origin: placed.in_object(start),
            dir: placed.world_to_object.vector_to_object(ball.dir),
            width: DVec3::from(stretches) * radius,
            spread: DVec3::from(stretches) * ball.spread,
        };
        let (cube, affine) =
            (ConeNodeTest::new(simd, placed.frame, &cone), AffineNodeTest::from(simd, placed, start));
        let ball = MovingBall { radius: radius * affine.unit, ..*ball };
        Self { step: cone.dir * (placed.frame.scale / cube.scale), cube, affine, ball, skipped }
    }

    /// How far the ball travels to the planes that face it where the cube enters. Infinity if it never gets there.
    #[inline(always)]
    fn travel(&self, boxes: &[f64x4<S>; 6], entry: f64x4<S>) -> f64x4<S> {
        let (simd, mut centre) = (entry.simd, [entry; 3]);
        for (axis, centre) in centre.iter_mut().enumerate() {
            *centre = entry.mul_add(self.step[axis], self.affine.point[axis]);
        }
        let SeparatingPlanes { normal, length, offset } = self.affine.planes(boxes, centre);
        let gap = offset - length * self.ball.radius;
        let rate = length.mul_add(self.ball.spread + f64::EPSILON, dot(normal, self.ball.dir));
        let travel = rate.simd_gt(0.0).select(gap / rate, f64x4::splat(simd, f64::INFINITY));
        gap.simd_gt(0.0).select(travel, f64x4::splat(simd, 0.0))
    }
}

impl<S: Simd> DistanceNodeTest<S> for BallNodeTest<S> {
    #[inline(always)]
    fn enter(&self, node: &Node) -> (f32x8<S>, mask32x8<S>) {
        let (simd, (entry, enters)) = (self.affine.simd, self.cube.enter(node));
        if !enters.any_true() {
            return (entry, enters);
        }
        let ([low, high], (low_entry, high_entry)) = (widened(simd, node), simd.widen_f32x8(entry));
        let scale = self.cube.scale / self.affine.unit;
        let travel =
            simd.narrow_f64x4(self.travel(&low, low_entry) * scale, self.travel(&high, high_entry) * scale);
        (travel.max(entry), enters & travel.simd_lt(f32::INFINITY))
    }

    #[inline(always)]
    fn cutoff(&self, distance: f64) -> f32 {
        self.cube.cutoff(distance - self.skipped)
    }
}

#[inline(always)]
fn row<S: Simd>(simd: S, node: &Node, row: usize) -> f32x8<S> {
    f32x8::load_array_ref(simd, &node.planes[row])
}

#[inline(always)]
fn is_used<S: Simd>(simd: S, node: &Node) -> mask32x8<S> {
    row(simd, node, 0).simd_le(row(simd, node, 3))
}

/// The rows of the first four boxes, and of the last four.
#[inline(always)]
fn widened<S: Simd>(simd: S, node: &Node) -> [[f64x4<S>; 6]; 2] {
    let (mut low, mut high) = ([f64x4::splat(simd, 0.0); 6], [f64x4::splat(simd, 0.0); 6]);
    for index in 0..6 {
        (low[index], high[index]) = simd.widen_f32x8(row(simd, node, index));
    }
    [low, high]
}

#[inline(always)]
fn dot<S: Simd>([x, y, z]: [f64x4<S>; 3], vector: DVec3) -> f64x4<S> {
    x.mul_add(vector.x, y.mul_add(vector.y, z * vector.z))
}

#[inline(always)]
fn spread<S: Simd>(simd: S, vector: DVec3) -> [f32x8<S>; 3] {
    let vector = vector.as_vec3();
    [f32x8::splat(simd, vector.x), f32x8::splat(simd, vector.y), f32x8::splat(simd, vector.z)]
}
