//! The watertight ray-triangle test.
//!
//! Corners are sheared into a plane across the ray, where three edge functions say whether it passes inside (Woop,
//! Benthin and Wald 2013). An edge function too small to trust is computed again exactly, so the answer is that of
//! real arithmetic on the given numbers.

use fearless_simd::{f64x8, prelude::*};
use glam::{DVec2, DVec3};

use super::ray::{Ray, Side};
use crate::base::{Scalar, transposed_bits, vec3};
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

/// A ray, prepared for many triangles.
#[derive(Clone, Copy)]
pub(crate) struct ShearedRay<'a> {
    ray: &'a Ray,
    /// The axes in cyclic order, with the one along which the ray moves fastest last.
    pub(crate) axes: &'static [Axis; 3],
    /// In the order of the axes.
    origin: DVec3,
    pub(crate) dir: DVec3,
    /// The distance for each unit of depth, which is measured along the last axis.
    pace: f64,
}

/// A triangle as a ray sees it.
#[derive(Clone, Copy)]
struct Projected {
    /// The edge function across from each corner.
    edges: DVec3,
    /// How far those are from differing in sign.
    margin: f64,
    /// How far each may be off.
    error: f64,
    depths: DVec3,
    /// No corner is farther than this from the ray's origin along any axis, times the direction's greatest part.
    reach: f64,
}

/// With weights this certain, the distance is certain far beyond the f32 cut-off of a walk.
const WEIGHT_CERTAINTY: f64 = (1 << 26) as f64;

impl Projected {
    #[inline(always)]
    fn is_missed(&self) -> bool {
        self.margin < -self.error
    }

    /// Whether the ray's line surely passes inside.
    #[inline(always)]
    fn is_certain(&self) -> bool {
        self.margin > self.error && self.edges.element_sum().abs() > self.error * WEIGHT_CERTAINTY
    }
}

/// Rounding could have decided, because the ray passes very near a triangle's border or ends very near its plane.
pub(crate) struct Uncertain;

/// An index that needs no bounds check.
#[derive(Clone, Copy)]
#[repr(usize)]
pub(crate) enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    /// The axes in cyclic order, ending with the one of this number. 3 stands for z too.
    #[inline(always)]
    pub(crate) fn ending_in(last: usize) -> &'static [Self; 3] {
        use Axis::{X, Y, Z};
        static ORDERS: [[Axis; 3]; 4] = [[Y, Z, X], [Z, X, Y], [X, Y, Z], [X, Y, Z]];
        &ORDERS[last % 4]
    }
}

#[inline(always)]
fn permuted(vector: &DVec3, &[first, second, fastest]: &[Axis; 3]) -> DVec3 {
    let parts: &[f64; 3] = vector.as_ref();
    DVec3::new(parts[first as usize], parts[second as usize], parts[fastest as usize])
}

impl<'a> ShearedRay<'a> {
    #[inline(always)]
    pub(crate) fn of(ray: &'a Ray) -> Self {
        let size = ray.dir.abs();
        let axes = Axis::ending_in(
            usize::from(size.y > size.x) + 2 * usize::from((size.z > size.x) & (size.z > size.y)),
        );
        let dir = permuted(&ray.dir, axes);
        Self { ray, axes, origin: permuted(&ray.origin, axes), dir, pace: ray.t_scale / dir.z }
    }

    /// For corners that are multiplied by a power of two, whose inverse is `unscale`.
    #[inline(always)]
    pub(crate) fn scaled(self, scale: f64, unscale: f64) -> Self {
        Self { origin: self.origin * scale, pace: self.pace * unscale, ..self }
    }

    /// For each of eight points, a bit for each side on which it surely lies of four planes that meet in the ray. A
    /// triangle whose corners share a bit is missed.
    #[inline(always)]
    pub(crate) fn sides<S: Simd>(&self, rows: [f64x8<S>; 3]) -> [u8; 8] {
        let Self { origin, dir, .. } = *self;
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

    pub(crate) fn intersect(&self, corners @ &[a, b, c]: &[DVec3; 3]) -> Option<LocalHit> {
        let projected = self.project(&|corner, axis| corners[corner][axis]);
        if projected.is_missed() {
            return None;
        }
        let Projected { mut edges, mut error, depths, reach, .. } = projected;
        let mut location = HitLocation::Interior;
        if !projected.is_certain() {
            (edges, location) = self.decide_exactly(corners)?;
            error = f64::EPSILON * edges.element_sum().abs();
        }
        let mut hit = self.interpolate(edges, depths);
        if location != HitLocation::Interior {
            hit.distance = self.depth_on_border(corners, hit.weights.into()) * self.pace;
        }
        let rise = (depths - depths.x).abs().element_sum();
        let depth_error =
            4.0 * (error / edges.element_sum().abs() * rise + f64::EPSILON * reach / self.dir.z.abs());
        let distance = self.ray.clamp_distance(hit.distance, depth_error * self.pace.abs())?;
        Some(LocalHit { distance, location, normal: (b - a).cross(c - a), ..hit })
    }

    /// What [`intersect`](Self::intersect) gives, where that is quickly known. It leaves out a hit beyond the cut-off,
    /// which must be within the ray's length. It takes the coordinate of each corner along each axis.
    #[inline(always)]
    pub(crate) fn try_intersect(
        &self,
        cutoff: f64,
        coordinate: impl Fn(usize, usize) -> f64,
    ) -> Result<Option<LocalHit>, Uncertain> {
        let projected = self.project(&coordinate);
        if !projected.is_certain() {
            return if projected.is_missed() { Ok(None) } else { Err(Uncertain) };
        }
        let hit = self.interpolate(projected.edges, projected.depths);
        if !(hit.distance > 0.0 && hit.distance < cutoff) {
            // It is more than the depth's error, since no two depths differ by more than twice the reach.
            let tolerance = projected.reach * (32.0 / WEIGHT_CERTAINTY * self.pace.abs());
            let is_outside = hit.distance > cutoff + tolerance || hit.distance < -tolerance;
            return if is_outside { Ok(None) } else { Err(Uncertain) };
        }
        let corner = |nth| DVec3::new(coordinate(nth, 0), coordinate(nth, 1), coordinate(nth, 2));
        Ok(Some(LocalHit { normal: (corner(1) - corner(0)).cross(corner(2) - corner(0)), ..hit }))
    }

    #[inline(always)]
    fn project(&self, coordinate: &impl Fn(usize, usize) -> f64) -> Projected {
        let &[x, y, z] = self.axes;
        let corner = |nth| {
            DVec3::new(coordinate(nth, x as usize), coordinate(nth, y as usize), coordinate(nth, z as usize))
        };
        let [(a_depth, a), (b_depth, b), (c_depth, c)] =
            [self.flatten(corner(0)), self.flatten(corner(1)), self.flatten(corner(2))];
        let edges = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let depths = DVec3::new(a_depth, b_depth, c_depth);
        let spread = a.abs().max(b.abs()).max(c.abs()).max_element();
        let reach = depths.abs().max_element() * self.dir.z.abs() + spread;
        // A flat coordinate is off by at most 3 epsilons of the reach. An edge function multiplies four of those by
        // `spread`, and its own products add 4 more.
        let error = (reach * (20.0 * f64::EPSILON)) * (spread + reach * f64::EPSILON);
        let margin = DVec2::new(edges.min_element(), -edges.max_element()).max_element();
        Projected { edges, margin, error, depths, reach }
    }

    /// Where the ray's line crosses the inside of a triangle. The normal is left zero.
    #[inline(always)]
    fn interpolate(&self, edges: DVec3, depths: DVec3) -> LocalHit {
        let area = edges.element_sum();
        let weights = (edges / area).abs();
        let depth = depths.x + weights.y * (depths.y - depths.x) + weights.z * (depths.z - depths.x);
        LocalHit {
            distance: depth * self.pace,
            normal: DVec3::ZERO,
            side: if (area < 0.0) == (self.dir.z > 0.0) { Side::Front } else { Side::Back },
            weights: weights.into(),
            location: HitLocation::Interior,
        }
    }

    /// The depth of a point that is in the order of the axes, and its position in the plane across the ray.
    #[inline(always)]
    fn flatten(&self, point: DVec3) -> (f64, DVec2) {
        let offset = point - self.origin;
        (offset.z, offset.truncate() * self.dir.z - self.dir.truncate() * offset.z)
    }

    #[cold]
    fn decide_exactly(&self, corners: &[DVec3; 3]) -> Option<(DVec3, HitLocation)> {
        let Ray { origin, dir, .. } = *self.ray;
        let ends = [0, 1, 2].map(|edge| (corners[(edge + 1) % 3], corners[(edge + 2) % 3]));
        let edges = DVec3::from_array(ends.map(|(from, to)| triple_product(dir, from, to, origin)));
        // An infinity along the ray need not reach the edge functions.
        let is_finite = edges.is_finite() && corners.iter().all(|corner| corner.is_finite());
        if !is_finite || (edges.min_element() < 0.0) == (edges.max_element() > 0.0) {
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
        Some((edges * self.dir.z, location))
    }

    /// From the edge or corner alone, so that every triangle that shares it gets the very same number.
    #[cold]
    fn depth_on_border(&self, corners: &[DVec3; 3], weights: DVec3) -> f64 {
        let mut involved = (0..3).filter(|&corner| weights[corner] != 0.0).map(|corner| corners[corner]);
        let first = involved.next().unwrap_or(corners[0]);
        let second = involved.next().unwrap_or(first);
        let ends = if first.to_array() < second.to_array() { [first, second] } else { [second, first] };
        let [(start, flat_start), (end, flat_end)] = ends.map(|end| self.flatten(permuted(&end, self.axes)));
        let [before, after] = [flat_start, flat_end].map(|flat| flat.abs().element_sum());
        if before == 0.0 { start } else { start + before / (before + after) * (end - start) }
    }
}
