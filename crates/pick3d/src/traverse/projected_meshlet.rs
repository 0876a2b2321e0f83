//! A whole leaf of triangles against a region's border or a cursor, from where its vertices appear.

use fearless_simd::{prelude::*, u8x32, u64x4};
use glam::DVec2;

use super::instance::Instance;
use crate::base::{set_bits, with_simd};
use crate::bvh::Leaf;
use crate::geometry::{Meshlet, Primitives};
use crate::screen::{MAX_PROJECTED, NodeProjector, ProjectedVertices, Region, ScreenRect};

pub(crate) struct ProjectedMeshlet<'a> {
    /// One for each local index of the meshlet.
    pub(crate) vertices: &'a ProjectedVertices,
    pub(crate) meshlet: Meshlet<'a>,
}

/// A bit for each element of a leaf. One that is in neither set is outside.
pub(crate) struct LeafOverlap {
    pub(crate) inside: u32,
    pub(crate) undecided: u32,
}

/// A bit for each of a leaf's vertices, and each of its triangles, that may reach into a square.
#[derive(Clone, Copy)]
pub(crate) struct NearbyMask {
    pub(crate) vertices: u64,
    pub(crate) triangles: u32,
}

impl<'a> ProjectedMeshlet<'a> {
    /// `None` unless the leaf is of triangles, which are all finite and uncut. `room` is overwritten.
    #[inline]
    pub(crate) fn of(
        instance: &Instance<'a>,
        projector: &NodeProjector,
        leaf: &Leaf,
        room: &'a mut ProjectedVertices,
    ) -> Option<Self> {
        let Primitives::Triangles(mesh) = instance.primitives()? else { return None };
        let meshlet = mesh.blas().meshlet(leaf)?;
        let is_whole = with_simd!(simd => {
            let len = meshlet.vertex_count(simd);
            room.project(simd, projector, len, meshlet.rows(len))
        });
        is_whole.then_some(Self { vertices: room, meshlet })
    }

    /// The lines of the region's border cut the leaf into cells, each wholly inside or outside. With `any_corner`, a
    /// triangle counts as inside if one corner is.
    pub(crate) fn against(
        &self,
        region: &Region,
        viewport: ScreenRect,
        any_corner: bool,
    ) -> Option<LeafOverlap> {
        const MAX_LINES: usize = 4;
        let ProjectedVertices { error, window: [min, max], .. } = *self.vertices;
        (min.cmpge(viewport[0]) & max.cmple(viewport[1])).all().then_some(())?;
        let lines = region.lines_through::<MAX_LINES>(min, max)?;
        with_simd!(simd => {
            let (mut above, mut unsorted) = ([0; MAX_LINES], self.vertices.all());
            for (above, line) in above.iter_mut().zip(lines) {
                let [a, b, c] = line.as_vec3().to_array();
                let error_bound = 2.0 * error + f32::EPSILON * c.abs();
                let [over, under] = self.vertices.passing(
                    simd,
                    #[inline(always)]
                    |x, y| {
                        let height = x * a + y * b + c;
                        [height.simd_gt(error_bound), height.simd_lt(-error_bound)]
                    },
                );
                (*above, unsorted) = (over, unsorted & (over | under));
            }
            let (mut inside, mut outside) = (0, 0);
            while unsorted != 0 {
                let vertex = unsorted.trailing_zeros();
                let same_side = |above: u64| if above >> vertex & 1 == 1 { above } else { !above };
                let cell = above.into_iter().map(same_side).fold(unsorted, |cell, side| cell & side);
                let [a, b, c] = self.corners_among(simd, cell);
                match region.surrounds(self.vertices.get(vertex as usize).as_dvec2()) {
                    true if any_corner => inside |= a | b | c,
                    true => inside |= a & b & c,
                    false => outside |= a & b & c,
                }
                unsorted &= !cell;
            }
            Some(LeafOverlap { inside, undecided: self.meshlet.all() & !(inside | outside) })
        })
    }

    /// What may be no more than `reach` from a position, along both axes.
    pub(crate) fn nearby(&self, position: DVec2, reach: f64) -> NearbyMask {
        let reach = reach + self.error_bound(position.abs().max_element() + reach);
        let (min, max) = ((position - reach).as_vec2(), (position + reach).as_vec2());
        with_simd!(simd => {
            let sides = self.vertices.passing(
                simd,
                #[inline(always)]
                |x, y| [x.simd_lt(min.x), x.simd_gt(max.x), y.simd_lt(min.y), y.simd_gt(max.y)],
            );
            let mut nearby = NearbyMask { vertices: self.vertices.all(), triangles: self.meshlet.all() };
            for side in sides {
                let [a, b, c] = self.corners_among(simd, side);
                nearby = NearbyMask { vertices: nearby.vertices & !side, triangles: nearby.triangles & !(a & b & c) };
            }
            nearby
        })
    }

    /// Visits the local indices of these vertices, the nearest first, while they may be within `limit` pixels of the cursor.
    /// `visit` returns the new limit.
    pub(crate) fn nearest_vertices(
        &self,
        vertices: u64,
        cursor: DVec2,
        limit: f64,
        visit: impl FnMut(usize) -> f64,
    ) {
        let gap = |local_index| self.vertices.get(local_index).as_dvec2() - cursor;
        self.in_order(vertices, cursor, gap, limit, visit);
    }

    /// The same for triangles, each by its index in the leaf.
    pub(crate) fn nearest_triangles(
        &self,
        triangles: u32,
        cursor: DVec2,
        limit: f64,
        visit: impl FnMut(usize) -> f64,
    ) {
        let gap = |triangle| {
            let [a, b, c] =
                self.meshlet.local_indices_of(triangle).map(|local_index| self.vertices.get(local_index));
            let (min, max) = (a.min(b).min(c).as_dvec2(), a.max(b).max(c).as_dvec2());
            (min - cursor).max(cursor - max).max(DVec2::ZERO)
        };
        self.in_order(triangles.into(), cursor, gap, limit, visit);
    }

    #[inline]
    fn in_order(
        &self,
        members: u64,
        cursor: DVec2,
        gap: impl Fn(usize) -> DVec2,
        mut limit: f64,
        mut visit: impl FnMut(usize) -> f64,
    ) {
        // Squares order as their bits do, and an index rides in the lowest of those.
        const INDEX: u32 = MAX_PROJECTED as u32 - 1;
        if members == 0 {
            return;
        }
        let error_bound = self.error_bound(cursor.abs().max_element());
        let mut keys = [u32::MAX; MAX_PROJECTED];
        let keys = &mut keys[..members.count_ones() as usize];
        for (key, index) in keys.iter_mut().zip(set_bits(members)) {
            *key = (gap(index as usize).length_squared() as f32).to_bits() & !INDEX | index;
        }
        while let Some(nearest) = keys.iter_mut().min()
            && *nearest <= ((limit + error_bound).powi(2) as f32).to_bits() | INDEX
        {
            limit = visit((std::mem::replace(nearest, u32::MAX) & INDEX) as usize);
        }
    }

    /// How wrong the distance from a vertex to a position of this magnitude may be.
    fn error_bound(&self, magnitude: f64) -> f64 {
        2.0 * f64::from(self.vertices.error) + 2.0 * f64::from(f32::EPSILON) * magnitude
    }

    /// A bit for each triangle whose first corner is one of these vertices, and the same for the second and the third.
    #[inline(always)]
    fn corners_among<S: Simd>(&self, simd: S, vertices: u64) -> [u32; 3] {
        let bytes: u8x32<S> = u64x4::splat(simd, vertices.to_le()).bitcast();
        let bits: u8x32<S> = u64x4::splat(simd, u64::from_ne_bytes([1, 2, 4, 8, 16, 32, 64, 128])).bitcast();
        let mut among = [0; 3];
        for (among, local_indices) in among.iter_mut().zip(self.meshlet.corners(simd)) {
            let bit = bytes.swizzle_dyn_within_blocks(local_indices >> 3 & 7)
                & bits.swizzle_dyn_within_blocks(local_indices & 7);
            *among = !(bit.simd_eq(0).to_bitmask() as u32) & self.meshlet.all();
        }
        among
    }
}
