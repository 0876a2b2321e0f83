//! The watertight ray-triangle test.
//!
//! Corners are sheared into a plane across the ray, where three edge functions say whether it passes inside (Woop,
//! Benthin and Wald 2013). An edge function too small to trust is computed again exactly, so the answer is that of
//! real arithmetic on the given numbers.

use fearless_simd::{f64x4, f64x8, prelude::*};
use glam::{DVec2, DVec3};

use super::ray::{Ray, Side};
use crate::base::{Scalar, transposed_bits, vec3, with_simd};
use crate::math::{triple_product, unit};

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriangleCrossing {
    /// How far along the ray.
    pub distance: f64,
    /// The point on the ray.
    pub point: [f64; 3],
    /// The unit normal of the triangle's front.
    pub normal: [f64; 3],
    /// The side that the ray meets.
    pub side: Side,
    /// The weight of each corner in the point. They sum to 1.
    pub barycentric: [f64; 3],
}

/// Where a ray or segment meets a triangle, from either side, edges and corners included.
///
/// No ray slips between triangles that share an edge. A triangle with no area or a non-finite corner is never hit,
/// and neither is one whose plane holds the ray.
///
/// ```
/// use pick3d::{Ray, intersect::ray_triangle};
///
/// let ray = Ray::new([0.25, 0.5, 2.0], [0.0, 0.0, -1.0])?;
/// let crossing = ray_triangle(&ray, [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]).unwrap();
/// assert_eq!((crossing.distance, crossing.barycentric), (2.0, [0.25, 0.25, 0.5]));
/// # Ok::<(), pick3d::Error>(())
/// ```
pub fn ray_triangle<S: Scalar>(ray: &Ray, corners: [impl Into<[S; 3]>; 3]) -> Option<TriangleCrossing> {
    let local_hit = ShearedRay::of(ray).intersect(&corners.map(vec3))?;
    Some(TriangleCrossing {
        distance: local_hit.distance,
        point: ray.at(local_hit.distance),
        normal: local_hit.unit_normal(local_hit.normal, ray).into(),
        side: local_hit.side,
        barycentric: local_hit.weights,
    })
}

/// Where in a triangle a ray passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HitLocation {
    Interior,
    /// Exactly on an edge or corner, so neighbours are hit too. If the ray were nudged aside, always the same way,
    /// it would hit only the one that `owns` the point.
    Border {
        owns: bool,
    },
}

/// A ray's way through a surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LocalHit {
    pub(crate) distance: f64,
    /// Of the front, at any length.
    pub(crate) normal: DVec3,
    pub(crate) side: Side,
    pub(crate) weights: [f64; 3],
    pub(crate) location: HitLocation,
}

impl LocalHit {
    /// A sliver's normal can round to zero; the ray's own direction then stands in, on the right side.
    #[inline(always)]
    pub(crate) fn unit_normal(&self, normal: DVec3, ray: &Ray) -> DVec3 {
        unit(normal)
            .unwrap_or_else(|| if self.side == Side::Front { -ray.velocity() } else { ray.velocity() })
    }
}

/// The x, y and z of a triangle's corners. The fourth lane of each repeats the first.
pub(crate) struct TriangleSoa<S: Simd>(pub(crate) [f64x4<S>; 3]);

impl<S: Simd> TriangleSoa<S> {
    #[inline(always)]
    pub(crate) fn of(simd: S, [a, b, c]: &[DVec3; 3]) -> Self {
        Self([row(simd, [a.x, b.x, c.x]), row(simd, [a.y, b.y, c.y]), row(simd, [a.z, b.z, c.z])])
    }

    #[inline(always)]
    fn corners(&self) -> [DVec3; 3] {
        let [x, y, z] = self.0;
        [DVec3::new(x[0], y[0], z[0]), DVec3::new(x[1], y[1], z[1]), DVec3::new(x[2], y[2], z[2])]
    }
}

#[inline(always)]
fn row<S: Simd>(simd: S, [a, b, c]: [f64; 3]) -> f64x4<S> {
    f64x4::load_array(simd, [a, b, c, a])
}

/// The next corner's value in each lane.
#[inline(always)]
fn next<S: Simd>(values: f64x4<S>) -> f64x4<S> {
    row(values.simd, [values[1], values[2], values[0]])
}

#[inline(always)]
fn previous<S: Simd>(values: f64x4<S>) -> f64x4<S> {
    row(values.simd, [values[2], values[0], values[1]])
}

/// The greatest corner's value in every lane.
#[inline(always)]
fn greatest<S: Simd>(values: f64x4<S>) -> f64x4<S> {
    values.max(next(values)).max(previous(values))
}

/// A ray, prepared for many triangles.
#[derive(Clone, Copy)]
pub(crate) struct ShearedRay<'a> {
    ray: &'a Ray,
    /// The axes in cyclic order, with the one along which the ray moves fastest last.
    pub(crate) axes: [Axis; 3],
}

/// An index that needs no bounds check.
#[derive(Clone, Copy)]
#[repr(usize)]
pub(crate) enum Axis {
    X,
    Y,
    Z,
}

impl<'a> ShearedRay<'a> {
    #[inline(always)]
    pub(crate) fn of(ray: &'a Ray) -> Self {
        use Axis::{X, Y, Z};
        static ORDERS: [[Axis; 3]; 4] = [[Y, Z, X], [Z, X, Y], [X, Y, Z], [X, Y, Z]];
        let size = ray.dir.abs();
        let axes =
            ORDERS[usize::from(size.y > size.x) + 2 * usize::from((size.z > size.x) & (size.z > size.y))];
        Self { ray, axes }
    }

    /// A vector with its parts in the order of the axes.
    #[inline(always)]
    pub(crate) fn permuted(&self, vector: &DVec3) -> DVec3 {
        let (parts, [first, second, fastest]): (&[f64; 3], _) = (vector.as_ref(), self.axes);
        DVec3::new(parts[first as usize], parts[second as usize], parts[fastest as usize])
    }

    /// The ray's origin and direction in that order.
    #[inline(always)]
    fn origin_and_dir(&self) -> (DVec3, DVec3) {
        (self.permuted(&self.ray.origin), self.permuted(&self.ray.dir))
    }

    /// For each of eight points, a bit for each side on which it surely lies of four planes that meet in the ray. A
    /// triangle whose corners share a bit is missed.
    #[inline(always)]
    pub(crate) fn sides<S: Simd>(&self, rows: [f64x8<S>; 3]) -> [u8; 8] {
        let (origin, dir) = self.origin_and_dir();
        let x = rows[self.axes[0] as usize] - origin.x;
        let y = rows[self.axes[1] as usize] - origin.y;
        let z = rows[self.axes[2] as usize] - origin.z;
        let (flat_x, flat_y) = (x * dir.z - z * dir.x, y * dir.z - z * dir.y);
        // Each flat coordinate is off by at most 3 of these roundings, and their sum adds 2.
        let error = x.abs().max(y.abs()).max(z.abs()) * (10.0 * f64::EPSILON * dir.z.abs());
        let mut by_plane = 0;
        for distance in [flat_x, flat_y, flat_x + flat_y, flat_x - flat_y] {
            by_plane = by_plane << 16
                | distance.simd_gt(error).to_bitmask() << 8
                | distance.simd_lt(-error).to_bitmask();
        }
        transposed_bits(by_plane).to_le_bytes()
    }

    #[inline]
    pub(crate) fn intersect(&self, corners: &[DVec3; 3]) -> Option<LocalHit> {
        with_simd!(simd => self.intersect_soa(&TriangleSoa::of(simd, corners)))
    }

    #[inline(always)]
    pub(crate) fn intersect_soa<S: Simd>(&self, rows: &TriangleSoa<S>) -> Option<LocalHit> {
        // With weights this certain, the distance is certain far beyond the f32 cut-off of a walk.
        const WEIGHT_CERTAINTY: f64 = (1 << 26) as f64;
        let (origin, dir) = self.origin_and_dir();
        let x = rows.0[self.axes[0] as usize] - origin.x;
        let y = rows.0[self.axes[1] as usize] - origin.y;
        let z = rows.0[self.axes[2] as usize] - origin.z;
        let flat_x = x * dir.z - z * dir.x;
        let flat_y = y * dir.z - z * dir.y;
        let mut edges = next(flat_x) * previous(flat_y) - next(flat_y) * previous(flat_x);

        let reach = greatest(x.abs().max(y.abs()).max(z.abs()));
        let spread = greatest(flat_x.abs().max(flat_y.abs()));
        // A flat coordinate is off by at most 3 `rounding`. An edge function multiplies four of those by `spread`,
        // and its own products add 4 more.
        let rounding = reach * (f64::EPSILON * dir.z.abs());
        let errors = rounding * 20.0 * (spread + rounding);
        let (below, above) = ((-edges).simd_gt(errors).to_bitmask(), edges.simd_gt(errors).to_bitmask());
        let (reach, mut error) = (reach[0], errors[0]);
        if below != 0 && above != 0 {
            return None;
        }
        let (mut location, mut area) = (HitLocation::Interior, edges[0] + edges[1] + edges[2]);
        if !(below | above == 0b1111 && area.abs() > error * WEIGHT_CERTAINTY) {
            let exact;
            (exact, location) = self.decide_exactly(&rows.corners())?;
            (edges, area) = (row(x.simd, exact.into()), exact.element_sum());
            error = f64::EPSILON * area.abs();
        }

        let weights = (edges / area).abs();
        let (weights, rises) = (DVec3::new(weights[0], weights[1], weights[2]), [z[1] - z[0], z[2] - z[0]]);
        let depth = match location {
            HitLocation::Interior => z[0] + weights.y * rises[0] + weights.z * rises[1],
            HitLocation::Border { .. } => self.depth_on_border(&rows.corners(), weights),
        };
        let depth_error =
            4.0 * (error / area.abs() * (rises[0].abs() + rises[1].abs()) + f64::EPSILON * reach);
        let corners = rows.corners();
        let pace = self.ray.t_scale / dir.z;
        Some(LocalHit {
            distance: self.ray.clamp_distance(depth * pace, depth_error * pace.abs())?,
            normal: (corners[1] - corners[0]).cross(corners[2] - corners[0]),
            side: if (area < 0.0) == (dir.z > 0.0) { Side::Front } else { Side::Back },
            weights: weights.into(),
            location,
        })
    }

    /// A point from the ray's origin, and its position in the plane across the ray.
    #[inline(always)]
    fn flatten(&self, point: &DVec3) -> (DVec3, DVec2) {
        let (origin, dir) = self.origin_and_dir();
        let offset = self.permuted(point) - origin;
        (offset, offset.truncate() * dir.z - dir.truncate() * offset.z)
    }

    #[cold]
    fn decide_exactly(&self, corners: &[DVec3; 3]) -> Option<(DVec3, HitLocation)> {
        let Ray { origin, dir, .. } = *self.ray;
        let ends = [0, 1, 2].map(|edge| (corners[(edge + 1) % 3], corners[(edge + 2) % 3]));
        let edges = DVec3::from_array(ends.map(|(from, to)| triple_product(dir, from, to, origin)));
        if !edges.is_finite() || (edges.min_element() < 0.0) == (edges.max_element() > 0.0) {
            return None;
        }
        let mut on_ray = (0..3).filter(|&edge| edges[edge] == 0.0).peekable();
        let location = if on_ray.peek().is_none() {
            HitLocation::Interior
        } else {
            let nudge_enters = |edge: usize| {
                let gradient = dir.cross(ends[edge].1 - ends[edge].0).to_array();
                let slope = gradient.into_iter().find(|&slope| slope != 0.0);
                slope.is_some_and(|slope| (slope > 0.0) == (edges.element_sum() > 0.0))
            };
            HitLocation::Border { owns: on_ray.all(nudge_enters) }
        };
        Some((edges * self.permuted(&dir).z, location))
    }

    /// From the edge or corner alone, so that every triangle that shares it gets the very same number.
    #[cold]
    fn depth_on_border(&self, corners: &[DVec3; 3], weights: DVec3) -> f64 {
        let mut involved = (0..3).filter(|&corner| weights[corner] != 0.0).map(|corner| corners[corner]);
        let first = involved.next().unwrap_or(corners[0]);
        let second = involved.next().unwrap_or(first);
        let ends = if first.to_array() < second.to_array() { [first, second] } else { [second, first] };
        let [(start, flat_start), (end, flat_end)] = ends.map(|end| self.flatten(&end));
        let [before, after] = [flat_start, flat_end].map(|flat| flat.abs().element_sum());
        if before == 0.0 { start.z } else { start.z + before / (before + after) * (end.z - start.z) }
    }
}
