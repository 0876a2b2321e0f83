//! A whole meshlet against a probe at once, in f32, so that only the triangles that may be nearest get the exact test.

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::{DMat3, DVec3, Mat3A, Vec3A};

use super::probe::Probe;
use super::triangle_bounds::{ERROR, Vector, advance, dot, plane_towards};
use crate::bvh::{BvhFrame, PlacedFrame};
use crate::geometry::{MAX_MESHLET_VERTICES, Meshlet};

const LANES: usize = 8;
/// How many vertices are read at once. Few meshlets have more.
const GROUP: usize = 4 * LANES;
const BLOCK_OFFSETS: [usize; 4] = [0, LANES, 2 * LANES, 3 * LANES];
/// A triangle's key is its bound, with its index in these bits.
const INDEX_BITS: i32 = 31;
const DONE: i32 = i32::MAX;

type Block = [[f32; LANES]; 3];

/// In the probe's space, the probe starts at the origin, a ball moves along z, and the frame's size is about 1.
pub(super) struct ProbePrefilter {
    /// From the frame to the probe's space.
    matrix: Mat3A,
    offset: Vec3A,
    /// The error of a bound.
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
        let (offset, radius) = (offset * unit, probe.ball.map_or(0.0, |ball| ball.radius_at(skipped) * unit));
        let size = (matrix.abs() * DVec3::splat(BvhFrame::REACH) + offset.abs()).length() + radius;
        Self {
            matrix: matrix.as_mat3().into(),
            offset: offset.as_vec3a(),
            slack: ERROR * size as f32 + (placed.slack * unit) as f32,
            ball: probe.ball.map(|ball| [radius as f32, ball.spread as f32]),
            skipped,
            unit,
        }
    }

    #[inline(always)]
    fn limit(&self, cutoff: f64) -> f32 {
        (((cutoff - self.skipped) * self.unit) as f32 * (1.0 + f32::EPSILON)).min(f32::MAX)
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
        mut exact: impl FnMut(usize) -> f64,
    ) {
        let (mut limit, count) = (self.limit(cutoff), meshlet.vertex_count(simd));
        let groups = &meshlet.all_rows().as_chunks().0[..count.div_ceil(GROUP)];
        let nearest = self.transform(simd, groups, count, limit, vertices);
        let facing = Vec3A::new(vertices.0[0][nearest], vertices.0[1][nearest], vertices.0[2][nearest]);
        let mut left = kept & meshlet.all();
        if limit < f32::MAX {
            left &= !self.triangles_beyond(simd, meshlet, count, vertices, facing, limit);
            if left == 0 {
                return;
            }
        }
        // The triangles round that vertex go first, since they often bring the limit down past all the others.
        let [a, b, c] = meshlet.corners_among(simd, 1 << nearest);
        let (mut likely, [first, second, third]) = (a | b | c, meshlet.corners(simd));
        let local_indices = [first.to_array(), second.to_array(), third.to_array()];
        while left != 0 {
            let (corners, indices) =
                vertices.gather(simd, &local_indices, &mut left, std::mem::take(&mut likely));
            let (towards, bounds) = match self.ball {
                None => plane_towards(corners),
                Some(ball) => (corners[0], advance(corners, ball, limit, self.slack)),
            };
            let bounds = bounds - if self.ball.is_none() { self.slack } else { 0.0 };
            let bounds: i32x8<S> = bounds.simd_gt(0.0).select(bounds, f32x8::splat(simd, 0.0)).bitcast();
            let (mut keys, mut best) = (bounds & !INDEX_BITS | indices, None);
            loop {
                let key = keys.reduce_min();
                if key & !INDEX_BITS > limit.to_bits() as i32 {
                    break;
                }
                let (lanes, old_limit) = (keys.simd_eq(key), limit);
                keys = lanes.select(i32x8::splat(simd, DONE), keys);
                limit = self.limit(exact((key & INDEX_BITS) as usize));
                best = if limit < old_limit {
                    Some(lanes.to_bitmask().trailing_zeros() as usize % LANES)
                } else {
                    best
                };
            }
            // A plane that faces the best point leaves little of a curved surface, and the other half of a flat one.
            if let Some(lane) = best {
                for facing in [Vec3A::new(towards[0][lane], towards[1][lane], towards[2][lane]), facing] {
                    if left != 0 {
                        left &= !self.triangles_beyond(simd, meshlet, count, vertices, facing, limit);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn transformed<S: Simd>(&self, [x, y, z]: Vector<S>) -> Vector<S> {
        let (Mat3A { x_axis: a, y_axis: b, z_axis: c }, offset) = (&self.matrix, &self.offset);
        [
            x.mul_add(a.x, y.mul_add(b.x, z.mul_add(c.x, offset.x))),
            x.mul_add(a.y, y.mul_add(b.y, z.mul_add(c.y, offset.y))),
            x.mul_add(a.z, y.mul_add(b.z, z.mul_add(c.z, offset.z))),
        ]
    }

    /// Fills in the vertices, and returns the local index of the one that is about the nearest to the probe's path.
    #[inline(always)]
    fn transform<S: Simd>(
        &self,
        simd: S,
        groups: &[[Block; 4]],
        count: usize,
        limit: f32,
        vertices: &mut ProbeVertices,
    ) -> usize {
        const LOCAL_BITS: i32 = MAX_MESHLET_VERTICES as i32 - 1;
        let (mut nearest, mut local_indices) =
            (i32x8::splat(simd, DONE), i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]));
        for (group, first) in groups.iter().zip([0, GROUP, 2 * GROUP, 3 * GROUP]) {
            for (block, offset) in group.iter().zip(BLOCK_OFFSETS) {
                let mut moved = self.transformed(load(simd, block));
                for (row, moved) in vertices.0.iter_mut().zip(moved) {
                    moved.store_slice(
                        &mut row[(first + offset) % MAX_MESHLET_VERTICES / LANES * LANES..][..LANES],
                    );
                }
                if self.ball.is_some() {
                    moved[2] -= moved[2].max(0.0).min(limit);
                }
                let key = dot(moved, moved).bitcast::<i32x8<S>>() & (DONE & !LOCAL_BITS) | local_indices;
                nearest = local_indices.simd_lt(count as i32).select(nearest.min(key), nearest);
                local_indices += LANES as i32;
            }
        }
        (nearest.reduce_min() & LOCAL_BITS) as usize
    }

    /// A bit for each triangle beyond the plane that faces a point, and touches all that is within the limit.
    #[inline(always)]
    fn triangles_beyond<S: Simd>(
        &self,
        simd: S,
        meshlet: &Meshlet<'_>,
        count: usize,
        vertices: &ProbeVertices,
        facing: Vec3A,
        limit: f32,
    ) -> u32 {
        let mut normal = facing;
        if let Some([_, spread]) = self.ball {
            // A little more than the side of the cone leans, so that an endless cone stays behind the plane.
            let lean = spread / (1.0 - spread * spread).sqrt() + 1e-4;
            normal = normal.with_z((-lean * normal.truncate().length()).max(normal.z - limit).min(normal.z));
        }
        let length = (normal.length_squared() + f32::MIN_POSITIVE).sqrt();
        let reach = match self.ball {
            None => (limit + self.slack) * length,
            Some([radius, spread]) => {
                let rate = normal.z + (spread + ERROR) * length;
                (radius + self.slack) * length + if rate > 0.0 { rate * limit } else { 0.0 }
            }
        };
        let mut beyond = 0;
        for group in (0..count.div_ceil(GROUP)).rev() {
            let mut bits = 0;
            for offset in BLOCK_OFFSETS {
                let [x, y, z] = vertices.block(simd, group % 4 * GROUP + offset);
                bits |= x.mul_add(normal.x, y.mul_add(normal.y, z * normal.z)).simd_gt(reach).to_bitmask()
                    << offset;
            }
            beyond = beyond << GROUP | u128::from(bits);
        }
        let [a, b, c] = meshlet.corners_among(simd, beyond);
        a & b & c
    }
}

/// The x, y and z of a meshlet's vertices in the probe's space, by local index.
#[repr(align(32))]
pub(super) struct ProbeVertices([[f32; MAX_MESHLET_VERTICES]; 3]);

impl ProbeVertices {
    pub(super) const EMPTY: Self = Self([[0.0; MAX_MESHLET_VERTICES]; 3]);

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, first: usize) -> Vector<S> {
        let row = |axis: usize| &self.0[axis][first..][..LANES];
        [f32x8::from_slice(simd, row(0)), f32x8::from_slice(simd, row(1)), f32x8::from_slice(simd, row(2))]
    }

    /// Takes up to eight triangles off `left`, the likely ones first, and returns their corners and indices. Spare lanes
    /// have the index `DONE`.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        [a, b, c]: &[[u8; GROUP]; 3],
        left: &mut u32,
        likely: u32,
    ) -> ([Vector<S>; 3], i32x8<S>) {
        let mut queue = u64::from(*left & likely) | u64::from(*left & !likely) << u32::BITS;
        let mut positions = [0; LANES];
        for position in &mut positions {
            *position = queue.trailing_zeros() as i32;
            queue &= queue.wrapping_sub(1);
        }
        *left = (queue | queue >> u32::BITS) as u32;
        let corners = [
            self.corner(simd, a, &positions),
            self.corner(simd, b, &positions),
            self.corner(simd, c, &positions),
        ];
        let positions = i32x8::load_array(simd, positions);
        (
            corners,
            positions.simd_lt(u64::BITS as i32).select(positions & INDEX_BITS, i32x8::splat(simd, DONE)),
        )
    }

    #[inline(always)]
    fn corner<S: Simd>(&self, simd: S, local_indices: &[u8; GROUP], positions: &[i32; LANES]) -> Vector<S> {
        let mut block = [[0.0; LANES]; 3];
        for (lane, position) in positions.iter().enumerate() {
            let at = usize::from(local_indices[(position & INDEX_BITS) as usize]) % MAX_MESHLET_VERTICES;
            [block[0][lane], block[1][lane], block[2][lane]] = [self.0[0][at], self.0[1][at], self.0[2][at]];
        }
        load(simd, &block)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &Block) -> Vector<S> {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}
