//! A whole meshlet against a probe at once, in f32, so that only the triangles that may be nearest get the exact test.
//!
//! Every bound is the distance of a plane that has a triangle behind it. Rounding can only choose a worse plane.

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::{DMat3, Vec3};

use super::probe::Probe;
use crate::base::set_bits;
use crate::bvh::PlacedFrame;
use crate::geometry::{MAX_MESHLET_VERTICES, Meshlet};

const LANES: usize = 8;
const BLOCKS: usize = MAX_MESHLET_VERTICES / LANES;
/// Bounds the error of a transformed coordinate and of a distance from a plane, relative to the terms' sizes.
const ERROR: f32 = 16.0 * f32::EPSILON;
/// A triangle's key is its bound, with its index in these bits.
const INDEX_BITS: i32 = 31;
const DONE: i32 = i32::MAX;

type Vector<S> = [f32x8<S>; 3];

/// The x, y and z of a meshlet's vertices in the probe's space.
pub(super) struct ProbeVertices([[[f32; LANES]; BLOCKS]; 3]);

impl ProbeVertices {
    pub(super) fn new() -> Self {
        Self([[[0.0; LANES]; BLOCKS]; 3])
    }

    #[inline(always)]
    fn at(&self, axis: usize, local_index: usize) -> f32 {
        self.0[axis].as_flattened()[local_index % MAX_MESHLET_VERTICES]
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, block: usize) -> Vector<S> {
        let row = |axis: usize| &self.0[axis][block % BLOCKS];
        [
            f32x8::load_array_ref(simd, row(0)),
            f32x8::load_array_ref(simd, row(1)),
            f32x8::load_array_ref(simd, row(2)),
        ]
    }
}

/// In the probe's space, the probe starts at the origin, a ball moves along z, and the frame's size is about 1.
pub(super) struct ProbePrefilter {
    rows: [[f32; 4]; 3],
    /// The error of a bound is `gain` times the largest coordinate in the frame, plus `slack`.
    gain: f32,
    slack: f32,
    /// The radius and the spread, of a ball.
    ball: Option<[f32; 2]>,
    /// How far a ball has travelled where it is taken to start.
    skipped: f64,
    unit: f64,
}

impl ProbePrefilter {
    #[inline]
    pub(super) fn new(placed: &PlacedFrame<'_>, probe: &Probe) -> Self {
        let (unit, mut skipped) = (placed.unit(), 0.0);
        let (mut matrix, mut offset) = (placed.to_world.matrix3 * unit, placed.to_world.translation);
        if let Some(ball) = &probe.ball {
            skipped = ball.free_travel(offset, placed.reach);
            let (x, y) = ball.dir.any_orthonormal_pair();
            let turn = DMat3::from_cols(x, y, ball.dir).transpose();
            (matrix, offset) = (turn * matrix, turn * (offset - ball.dir * skipped));
        }
        let ball = probe.ball.map(|ball| [(ball.radius_at(skipped) * unit) as f32, ball.spread as f32]);
        let offset = (offset * unit).as_vec3();
        Self {
            rows: [0, 1, 2].map(|axis| matrix.row(axis).as_vec3().extend(offset[axis]).into()),
            gain: ERROR * (matrix.abs() * glam::DVec3::ONE).max_element() as f32,
            slack: ERROR * (offset.abs().max_element() + ball.map_or(0.0, |[radius, _]| radius))
                + (placed.slack * unit) as f32
                + f32::MIN_POSITIVE.sqrt(),
            ball,
            skipped,
            unit,
        }
    }

    #[inline(always)]
    fn limit(&self, cutoff: f64) -> f32 {
        ((cutoff - self.skipped) * self.unit) as f32 * (1.0 + ERROR)
    }

    /// Gives `exact` the index of each kept triangle that may be within the cut-off. It returns the new cut-off.
    #[inline(always)]
    pub(super) fn visit<S: Simd>(
        &self,
        simd: S,
        meshlet: &Meshlet<'_>,
        kept: u32,
        vertices: &mut ProbeVertices,
        cutoff: f64,
        exact: &mut dyn FnMut(usize) -> f64,
    ) {
        let mut limit = self.limit(cutoff);
        let count = meshlet.vertex_count(simd);
        let (nearest, slack) = self.transform(simd, meshlet, count, limit, vertices);
        let beyond = self.vertices_beyond(simd, vertices, count, nearest, limit, slack);
        let [a, b, c] = meshlet.corners_among(simd, beyond);
        let mut left = kept & meshlet.all() & !(a & b & c);
        while left != 0 {
            let (corners, indices) = gather(simd, meshlet, vertices, &mut left);
            let bounds = match self.ball {
                None => plane_towards(corners).1 - slack,
                Some(ball) => advance(corners, ball, limit, slack),
            };
            let bounds: i32x8<S> = bounds.simd_gt(0.0).select(bounds, f32x8::splat(simd, 0.0)).bitcast();
            let mut keys = bounds & !INDEX_BITS | indices;
            loop {
                let key = keys.reduce_min();
                if key & !INDEX_BITS > limit.min(f32::MAX).to_bits() as i32 {
                    break;
                }
                limit = self.limit(exact((key & INDEX_BITS) as usize));
                keys = keys.simd_eq(key).select(i32x8::splat(simd, DONE), keys);
            }
        }
    }

    /// Returns the local index of a vertex that is near the probe's path, and the error of this meshlet's bounds.
    #[inline(always)]
    fn transform<S: Simd>(
        &self,
        simd: S,
        meshlet: &Meshlet<'_>,
        count: usize,
        limit: f32,
        vertices: &mut ProbeVertices,
    ) -> (usize, f32) {
        const LOCAL_BITS: i32 = MAX_MESHLET_VERTICES as i32 - 1;
        let path = if self.ball.is_some() { limit } else { 0.0 };
        let (mut nearest, mut largest) = (i32x8::splat(simd, DONE), i32x8::splat(simd, 0));
        let mut local_indices = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        for (block, rows) in meshlet.rows(count).enumerate() {
            let source @ [x, y, z] = [
                f32x8::load_array_ref(simd, &rows[0]),
                f32x8::load_array_ref(simd, &rows[1]),
                f32x8::load_array_ref(simd, &rows[2]),
            ];
            let mut moved = source;
            for (axis, &[a, b, c, d]) in self.rows.iter().enumerate() {
                moved[axis] = x.mul_add(a, y.mul_add(b, z.mul_add(c, d)));
                vertices.0[axis][block % BLOCKS] = moved[axis].to_array();
                // As an integer NaN is the largest, and then nothing is rejected.
                largest = largest.max(source[axis].abs().bitcast::<i32x8<S>>());
            }
            moved[2] -= moved[2].max(0.0).min(path);
            let squared: i32x8<S> = dot(moved, moved).bitcast();
            nearest = nearest.min(squared & (DONE & !LOCAL_BITS) | local_indices);
            local_indices += LANES as i32;
        }
        let slack = f32::from_bits(largest.reduce_max() as u32) * self.gain + self.slack;
        ((nearest.reduce_min() & LOCAL_BITS) as usize, slack)
    }

    /// A bit for each vertex beyond the plane that faces one of them, and touches all that is within the limit.
    #[inline(always)]
    fn vertices_beyond<S: Simd>(
        &self,
        simd: S,
        vertices: &ProbeVertices,
        count: usize,
        facing: usize,
        limit: f32,
        slack: f32,
    ) -> u128 {
        let mut normal = Vec3::new(vertices.at(0, facing), vertices.at(1, facing), vertices.at(2, facing));
        if let Some([_, spread]) = self.ball {
            // A little more than the side of the cone leans, so that an endless cone stays behind the plane.
            let lean = spread / (1.0 - spread * spread).sqrt() + 1e-4;
            normal.z = (-lean * normal.truncate().length()).max(normal.z - limit).min(normal.z);
        }
        let length = (normal.length_squared() + f32::MIN_POSITIVE).sqrt();
        let reach = match self.ball {
            None => (limit + slack) * length,
            Some([radius, spread]) => {
                let rate = normal.z + (spread + ERROR) * length;
                (radius + slack) * length + if rate > 0.0 { rate * limit } else { 0.0 }
            }
        };
        let mut beyond = [0; BLOCKS];
        for (block, beyond) in beyond.iter_mut().enumerate().take(count.div_ceil(LANES)) {
            let [x, y, z] = vertices.block(simd, block);
            *beyond =
                x.mul_add(normal.x, y.mul_add(normal.y, z * normal.z)).simd_gt(reach).to_bitmask() as u8;
        }
        u128::from_le_bytes(beyond)
    }
}

/// Takes up to eight triangles off `left`, and returns their corners and indices. Spare lanes have the index `DONE`.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    meshlet: &Meshlet<'_>,
    vertices: &ProbeVertices,
    left: &mut u32,
) -> ([Vector<S>; 3], i32x8<S>) {
    let (mut rows, mut indices) = ([[[0.0; LANES]; 3]; 3], [DONE; LANES]);
    for (lane, index) in (0..LANES).zip(set_bits((*left).into())) {
        *left &= *left - 1;
        indices[lane] = index as i32;
        for (corner, local_index) in rows.iter_mut().zip(meshlet.local_indices_of(index as usize)) {
            for (axis, row) in corner.iter_mut().enumerate() {
                row[lane] = vertices.at(axis, local_index);
            }
        }
    }
    let mut corners = [[f32x8::splat(simd, 0.0); 3]; 3];
    for (loaded, row) in corners.as_flattened_mut().iter_mut().zip(rows.as_flattened()) {
        *loaded = f32x8::load_array_ref(simd, row);
    }
    (corners, i32x8::load_array(simd, indices))
}

/// How far a ball surely travels before it touches each triangle, by conservative advancement (Mirtich 1996).
#[inline(always)]
fn advance<S: Simd>(corners: [Vector<S>; 3], [radius, spread]: [f32; 2], limit: f32, slack: f32) -> f32x8<S> {
    const STEPS: usize = 3;
    let [a, b, c] = corners;
    let never = f32x8::splat(a[0].simd, f32::INFINITY);
    let mut travel =
        ((a[2].min(b[2]).min(c[2]) - (radius + slack)) * ((1.0 - ERROR) / (1.0 + spread))).max(0.0);
    for _ in 0..STEPS {
        let mut moved = corners;
        for corner in &mut moved {
            corner[2] -= travel;
        }
        let (towards, distance) = plane_towards(moved);
        let gap = distance - travel.mul_add(spread + ERROR, radius + slack);
        let rate = towards[2] + (spread + ERROR);
        let farther = rate.simd_gt(0.0).select(travel + gap / rate, never);
        travel = gap.simd_gt(0.0).select(farther, travel);
        if (gap.simd_gt(0.0) & travel.simd_le(limit.min(f32::MAX))).to_bitmask().count_ones() == 0 {
            break;
        }
    }
    travel
}

/// The unit vector towards about the closest point of each triangle, and how far along it the triangle starts.
#[inline(always)]
fn plane_towards<S: Simd>([a, b, c]: [Vector<S>; 3]) -> (Vector<S>, f32x8<S>) {
    let sides = [(a, difference(b, a)), (b, difference(c, b)), (c, difference(a, c))];
    let normal = cross(sides[0].1, sides[1].1);
    let (mut closest, mut least) = (a, dot(a, a));
    let mut is_over = dot(normal, normal).simd_gt(f32::MIN_POSITIVE);
    for (from, along) in sides {
        let back = (dot(from, along) / (dot(along, along) + f32::MIN_POSITIVE)).max(-1.0).min(0.0);
        let point = difference(from, scaled(along, back));
        let squared = dot(point, point);
        let is_nearer = squared.simd_lt(least);
        for axis in 0..3 {
            closest[axis] = is_nearer.select(point[axis], closest[axis]);
        }
        least = least.min(squared);
        is_over &= dot(cross(from, along), normal).simd_ge(0.0);
    }
    let one = f32x8::splat(least.simd, 1.0);
    let normal = scaled(normal, one.copysign(dot(normal, a)));
    for axis in 0..3 {
        closest[axis] = is_over.select(normal[axis], closest[axis]);
    }
    // Whatever underflow leaves of a direction that is too short, it must not come out longer than 1.
    let squared = dot(closest, closest);
    let towards = scaled(
        closest,
        squared
            .simd_gt(f32::MIN_POSITIVE / f32::EPSILON)
            .select(one / squared.sqrt(), f32x8::splat(one.simd, 0.0)),
    );
    (towards, dot(towards, a).min(dot(towards, b)).min(dot(towards, c)))
}

#[inline(always)]
fn dot<S: Simd>(a: Vector<S>, b: Vector<S>) -> f32x8<S> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

#[inline(always)]
fn cross<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
    [a[1].mul_sub(b[2], a[2] * b[1]), a[2].mul_sub(b[0], a[0] * b[2]), a[0].mul_sub(b[1], a[1] * b[0])]
}

#[inline(always)]
fn difference<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn scaled<S: Simd>(a: Vector<S>, factor: f32x8<S>) -> Vector<S> {
    [a[0] * factor, a[1] * factor, a[2] * factor]
}
