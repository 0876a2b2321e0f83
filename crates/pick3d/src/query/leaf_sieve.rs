//! A whole leaf of triangles against a region's border or a cursor, from where its vertices appear.

use super::instance::Instance;
use crate::Region;
use crate::bvh::Leaf;
use crate::geometry::Simplices;
use crate::math::convex::nearest_point;
use crate::view::{BoxProbe, Dots, MOST_DOTS, Window};
use glam::{DVec2, Vec2};

pub(super) struct LeafSieve<'a> {
    dots: Dots,
    /// Which dot each triangle's first corner is, then each one's second, then each one's third.
    slots: &'a [u8],
}

/// A bit for each element of a leaf. One that is in neither set is outside.
pub(crate) struct Sifted {
    pub(super) inside: u32,
    pub(super) doubtful: u32,
}

impl<'a> LeafSieve<'a> {
    /// `None` unless the leaf is of triangles, which are all finite and uncut.
    #[inline]
    pub(super) fn of(instance: &Instance<'a>, probe: &BoxProbe, leaf: &Leaf) -> Option<Self> {
        let Simplices::Triangles(mesh) = instance.simplices()? else { return None };
        let (blocks, slots) = mesh.elements().patch(leaf)?;
        Some(Self { dots: probe.dots(blocks)?, slots })
    }

    /// Each triangle's corners.
    #[inline(always)]
    fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        let (first, rest) = self.slots.split_at(self.slots.len() / 3);
        let (second, third) = rest.split_at(first.len());
        let dot = |slot: &u8| usize::from(*slot) % MOST_DOTS;
        first.iter().zip(second).zip(third).map(move |((a, b), c)| [dot(a), dot(b), dot(c)])
    }

    /// The lines of the region's border cut the leaf into cells, each wholly inside or outside. With `any_corner`, a
    /// triangle counts as inside if one corner is.
    pub(super) fn against(&self, region: &Region, viewport: Window, any_corner: bool) -> Option<Sifted> {
        const ON_A_LINE: u8 = 1 << 4;
        let Dots { positions: [xs, ys], len, error, window: [min, max], .. } = &self.dots;
        (min.cmpge(viewport[0]) & max.cmple(viewport[1])).all().then_some(())?;
        let mut cells = [0_u8; MOST_DOTS];
        for (number, line) in region.lines_through::<4>(*min, *max)?.enumerate() {
            let [a, b, c] = line.as_vec3().to_array();
            let doubt = 2.0 * error + f32::EPSILON * c.abs();
            for ((cell, x), y) in cells.iter_mut().zip(xs).zip(ys).take(*len) {
                let height = a * x + b * y + c;
                *cell |= u8::from(height > 0.0) << number | if height.abs() > doubt { 0 } else { ON_A_LINE };
            }
        }
        // A bit for each cell. Those on a line are never inside.
        let (mut known, mut inside_cells) = (u32::MAX << ON_A_LINE, 0_u32);
        for (dot, &cell) in cells.iter().enumerate().take(*len) {
            if known >> cell & 1 == 0 {
                known |= 1 << cell;
                inside_cells |= u32::from(region.surrounds(self.dots.get(dot).as_dvec2())) << cell;
            }
        }
        let (mut inside, mut doubtful) = (0, 0);
        for (index, [a, b, c]) in self.triangles().enumerate() {
            let [a, b, c] = [cells[a], cells[b], cells[c]];
            let in_one_cell = (a == b) & (a == c) & (a < ON_A_LINE);
            let has_inside = (inside_cells >> a | inside_cells >> b | inside_cells >> c) & 1 == 1;
            let is_inside = has_inside & (in_one_cell | any_corner);
            inside |= u32::from(is_inside) << index;
            doubtful |= u32::from(!is_inside & !in_one_cell) << index;
        }
        Some(Sifted { inside, doubtful })
    }

    /// If the triangles surely cover a disc, a depth beyond which nothing in it shows.
    ///
    /// They do if the edges that an odd number of them have stay out of the disc, and go round it.
    pub(super) fn depth_covering(&self, centre: DVec2, radius: f64) -> Option<f64> {
        let Dots { len, error, window: [min, max], deepest, .. } = self.dots;
        ((centre - radius).cmpgt(min) & (centre + radius).cmplt(max)).all().then_some(())?;
        let mut open_edges = [0_u64; MOST_DOTS];
        for [a, b, c] in self.triangles() {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                open_edges[from.min(to)] ^= 1 << from.max(to);
            }
        }
        let (reach, mut is_inside) = (radius + 2.0 * f64::from(error), false);
        for (from, mut ends) in open_edges.into_iter().enumerate().take(len) {
            let a = self.dots.get(from).as_dvec2() - centre;
            while ends != 0 {
                let b = self.dots.get(ends.trailing_zeros() as usize).as_dvec2() - centre;
                ends &= ends - 1;
                let is_beside = a.min(b).max(-a.max(b)).max_element() > reach;
                if !is_beside && nearest_point(&[a, b], DVec2::ZERO).length() <= reach {
                    return None;
                }
                is_inside ^= ((a.y > 0.0) != (b.y > 0.0)) & ((a.perp_dot(b) > 0.0) == (b.y > 0.0));
            }
        }
        is_inside.then_some(deepest)
    }

    /// Visits the triangles that may be within `limit` pixels of the cursor, the nearest first; or, `by_corners`, one
    /// triangle for each vertex that may be. `visit` gets an index in the leaf, and returns the new limit.
    pub(super) fn nearest(
        &self,
        cursor: DVec2,
        by_corners: bool,
        mut limit: f64,
        mut visit: impl FnMut(u32) -> f64,
    ) {
        // Squares order as their bits do, and an index rides in the lowest of those.
        const INDEX: u32 = MOST_DOTS as u32 - 1;
        let Dots { positions: [xs, ys], len, error, .. } = &self.dots;
        let (cursor, count) = (cursor.as_vec2(), self.slots.len() / 3);
        let doubt = f64::from(2.0 * error + 2.0 * f32::EPSILON * cursor.abs().max_element());
        let greatest_key =
            |limit: f64| (((limit + doubt) as f32).powi(2) * (1.0 + 8.0 * f32::EPSILON)).to_bits() | INDEX;
        let mut keys = [u32::MAX; MOST_DOTS];
        let keys = &mut keys[..if by_corners { *len } else { count }];
        if by_corners {
            for (index, ((key, x), y)) in keys.iter_mut().zip(xs).zip(ys).enumerate() {
                *key = (Vec2::new(*x, *y) - cursor).length_squared().to_bits() & !INDEX | index as u32;
            }
        } else {
            for (index, (key, corners)) in keys.iter_mut().zip(self.triangles()).enumerate() {
                let [a, b, c] =
                    [self.dots.get(corners[0]), self.dots.get(corners[1]), self.dots.get(corners[2])];
                let gap = (a.min(b).min(c) - cursor).max(cursor - a.max(b).max(c)).max(Vec2::ZERO);
                *key = gap.length_squared().to_bits() & !INDEX | index as u32;
            }
        }
        while let nearest = keys.iter().fold(u32::MAX, |least, &key| least.min(key))
            && nearest <= greatest_key(limit)
        {
            let index = (nearest & INDEX) as usize;
            keys[index] = u32::MAX;
            let using_dot =
                || self.slots.iter().position(|&slot| usize::from(slot) == index).map(|at| at % count);
            if let Some(triangle) = if by_corners { using_dot() } else { Some(index) } {
                limit = visit(triangle as u32);
            }
        }
    }
}
