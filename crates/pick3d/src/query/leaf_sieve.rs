//! A whole leaf of triangles against a region's border or a cursor, from where its vertices appear.

use fearless_simd::{prelude::*, u8x32, u64x4};
use glam::DVec2;

use super::instance::Instance;
use crate::Region;
use crate::bvh::Leaf;
use crate::geometry::{Patch, Simplices};
use crate::math::bits::ones;
use crate::math::simd::with_simd;
use crate::view::{BoxProbe, Dots, MOST_DOTS, Window};

pub(super) struct LeafSieve<'a> {
    /// One for each slot of the patch.
    pub(super) dots: &'a Dots,
    pub(super) patch: Patch<'a>,
}

/// A bit for each element of a leaf. One that is in neither set is outside.
pub(crate) struct Sifted {
    pub(super) inside: u32,
    pub(super) doubtful: u32,
}

/// A bit for each of a leaf's dots, and each of its triangles, that may reach into a square.
#[derive(Clone, Copy)]
pub(super) struct Nearby {
    pub(super) dots: u64,
    pub(super) triangles: u32,
}

impl<'a> LeafSieve<'a> {
    /// `None` unless the leaf is of triangles, which are all finite and uncut. `room` is overwritten.
    #[inline]
    pub(super) fn of(
        instance: &Instance<'a>,
        probe: &BoxProbe,
        leaf: &Leaf,
        room: &'a mut Dots,
    ) -> Option<Self> {
        let Simplices::Triangles(mesh) = instance.simplices()? else { return None };
        let patch = mesh.elements().patch(leaf)?;
        let is_whole = with_simd!(simd => {
            let len = patch.slot_count(simd);
            room.project(simd, probe, len, patch.rows(len))
        });
        is_whole.then_some(Self { dots: room, patch })
    }

    /// The lines of the region's border cut the leaf into cells, each wholly inside or outside. With `any_corner`, a
    /// triangle counts as inside if one corner is.
    pub(super) fn against(&self, region: &Region, viewport: Window, any_corner: bool) -> Option<Sifted> {
        const MOST_LINES: usize = 4;
        let Dots { error, window: [min, max], .. } = *self.dots;
        (min.cmpge(viewport[0]) & max.cmple(viewport[1])).all().then_some(())?;
        let lines = region.lines_through::<MOST_LINES>(min, max)?;
        with_simd!(simd => {
            let (mut above, mut unsorted) = ([0; MOST_LINES], self.dots.all());
            for (above, line) in above.iter_mut().zip(lines) {
                let [a, b, c] = line.as_vec3().to_array();
                let doubt = 2.0 * error + f32::EPSILON * c.abs();
                let [over, under] = self.dots.passing(
                    simd,
                    #[inline(always)]
                    |x, y| {
                        let height = x * a + y * b + c;
                        [height.simd_gt(doubt), height.simd_lt(-doubt)]
                    },
                );
                (*above, unsorted) = (over, unsorted & (over | under));
            }
            let (mut inside, mut outside) = (0, 0);
            while unsorted != 0 {
                let dot = unsorted.trailing_zeros();
                let same_side = |above: u64| if above >> dot & 1 == 1 { above } else { !above };
                let cell = above.into_iter().map(same_side).fold(unsorted, |cell, side| cell & side);
                let [a, b, c] = self.corners_among(simd, cell);
                match region.surrounds(self.dots.get(dot as usize).as_dvec2()) {
                    true if any_corner => inside |= a | b | c,
                    true => inside |= a & b & c,
                    false => outside |= a & b & c,
                }
                unsorted &= !cell;
            }
            Some(Sifted { inside, doubtful: self.patch.all() & !(inside | outside) })
        })
    }

    /// What may be no more than `reach` from a position, along both axes.
    pub(super) fn nearby(&self, position: DVec2, reach: f64) -> Nearby {
        let reach = reach + self.doubt(position.abs().max_element() + reach);
        let (min, max) = ((position - reach).as_vec2(), (position + reach).as_vec2());
        with_simd!(simd => {
            let sides = self.dots.passing(
                simd,
                #[inline(always)]
                |x, y| [x.simd_lt(min.x), x.simd_gt(max.x), y.simd_lt(min.y), y.simd_gt(max.y)],
            );
            let mut nearby = Nearby { dots: self.dots.all(), triangles: self.patch.all() };
            for side in sides {
                let [a, b, c] = self.corners_among(simd, side);
                nearby = Nearby { dots: nearby.dots & !side, triangles: nearby.triangles & !(a & b & c) };
            }
            nearby
        })
    }

    /// Visits the slots of these dots, the nearest first, while they may be within `limit` pixels of the cursor.
    /// `visit` returns the new limit.
    pub(super) fn nearest_dots(&self, dots: u64, cursor: DVec2, limit: f64, visit: impl FnMut(usize) -> f64) {
        let gap = |slot| self.dots.get(slot).as_dvec2() - cursor;
        self.in_order(dots, cursor, gap, limit, visit);
    }

    /// The same for triangles, each by its index in the leaf.
    pub(super) fn nearest_triangles(
        &self,
        triangles: u32,
        cursor: DVec2,
        limit: f64,
        visit: impl FnMut(usize) -> f64,
    ) {
        let gap = |triangle| {
            let [a, b, c] = self.patch.slots_of(triangle).map(|slot| self.dots.get(slot));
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
        const INDEX: u32 = MOST_DOTS as u32 - 1;
        if members == 0 {
            return;
        }
        let doubt = self.doubt(cursor.abs().max_element());
        let mut keys = [u32::MAX; MOST_DOTS];
        let keys = &mut keys[..members.count_ones() as usize];
        for (key, index) in keys.iter_mut().zip(ones(members)) {
            *key = (gap(index as usize).length_squared() as f32).to_bits() & !INDEX | index;
        }
        while let Some(nearest) = keys.iter_mut().min()
            && *nearest <= ((limit + doubt).powi(2) as f32).to_bits() | INDEX
        {
            limit = visit((std::mem::replace(nearest, u32::MAX) & INDEX) as usize);
        }
    }

    /// How wrong the distance from a dot to a position of this magnitude may be.
    fn doubt(&self, magnitude: f64) -> f64 {
        2.0 * f64::from(self.dots.error) + 2.0 * f64::from(f32::EPSILON) * magnitude
    }

    /// A bit for each triangle whose first corner is one of these dots, and the same for the second and the third.
    #[inline(always)]
    fn corners_among<S: Simd>(&self, simd: S, dots: u64) -> [u32; 3] {
        let bytes: u8x32<S> = u64x4::splat(simd, dots.to_le()).bitcast();
        let bits: u8x32<S> = u64x4::splat(simd, u64::from_ne_bytes([1, 2, 4, 8, 16, 32, 64, 128])).bitcast();
        let mut among = [0; 3];
        for (among, slots) in among.iter_mut().zip(self.patch.corners(simd)) {
            let bit =
                bytes.swizzle_dyn_within_blocks(slots >> 3 & 7) & bits.swizzle_dyn_within_blocks(slots & 7);
            *among = !(bit.simd_eq(0).to_bitmask() as u32) & self.patch.all();
        }
        among
    }
}
