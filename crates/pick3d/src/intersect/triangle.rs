//! The watertight ray-triangle test.
//!
//! Corners are sheared into a plane across the ray, where three edge functions say whether it passes inside (Woop,
//! Benthin and Wald 2013). An edge function too small to trust is computed again exactly, so the answer is that of
//! real arithmetic on the given numbers.

use glam::{DVec2, DVec3};

use super::ray::{Ray, Side};
use crate::math::magnitude::unit;
use crate::math::{Scalar, triple_product, vec3};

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
    let passage = Shear::of(ray).cross(&corners.map(vec3))?;
    Some(TriangleCrossing {
        distance: passage.distance,
        point: ray.at(passage.distance),
        normal: passage.unit_normal(passage.normal, ray).into(),
        side: passage.side,
        barycentric: passage.weights,
    })
}

/// Where in a triangle a ray passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spot {
    Interior,
    /// Exactly on an edge or corner, so neighbours are hit too. If the ray were nudged aside, always the same way,
    /// it would hit only the one that `owns` the spot.
    Border {
        owns: bool,
    },
}

/// A ray's way through a surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage {
    pub(crate) distance: f64,
    /// Of the front, at any length.
    pub(crate) normal: DVec3,
    pub(crate) side: Side,
    pub(crate) weights: [f64; 3],
    pub(crate) spot: Spot,
}

impl Passage {
    /// A sliver's normal can round to zero; the ray's own direction then stands in, on the right side.
    #[inline]
    pub(crate) fn unit_normal(&self, normal: DVec3, ray: &Ray) -> DVec3 {
        unit(normal)
            .unwrap_or_else(|| if self.side == Side::Front { -ray.velocity() } else { ray.velocity() })
    }
}

/// A ray, prepared for many triangles.
pub(crate) struct Shear<'a> {
    ray: &'a Ray,
    /// The axes in cyclic order, with the one along which the ray moves fastest last.
    axes: [Axis; 3],
    /// The ray's origin and heading in that order.
    origin: DVec3,
    heading: DVec3,
}

/// An index that needs no bounds check.
#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
    Z,
}

impl<'a> Shear<'a> {
    #[inline(always)]
    pub(crate) fn of(ray: &'a Ray) -> Self {
        use Axis::{X, Y, Z};
        static ORDERS: [[Axis; 3]; 4] = [[Y, Z, X], [Z, X, Y], [X, Y, Z], [X, Y, Z]];
        let size = ray.heading.abs();
        let axes =
            ORDERS[usize::from(size.y > size.x) + 2 * usize::from((size.z > size.x) & (size.z > size.y))];
        Self { ray, axes, origin: permuted(&ray.origin, axes), heading: permuted(&ray.heading, axes) }
    }

    #[inline(always)]
    pub(crate) fn cross(&self, corners: &[DVec3; 3]) -> Option<Passage> {
        // With weights this certain, the distance is certain far beyond the f32 cut-off of a walk.
        const WEIGHT_CERTAINTY: f64 = (1 << 26) as f64;
        let (a, flat_a) = self.flatten(&corners[0]);
        let (b, flat_b) = self.flatten(&corners[1]);
        let (c, flat_c) = self.flatten(&corners[2]);
        let mut edges = DVec3::new(flat_b.perp_dot(flat_c), flat_c.perp_dot(flat_a), flat_a.perp_dot(flat_b));

        let reach = a.abs().max(b.abs()).max(c.abs()).max_element();
        let spread = flat_a.abs().max(flat_b.abs()).max(flat_c.abs()).max_element();
        // A flat coordinate is off by at most 3 `rounding`. An edge function multiplies four of those by `spread`,
        // and its own products add 4 more.
        let rounding = f64::EPSILON * reach * self.heading.z.abs();
        let mut error = 20.0 * rounding * (spread + rounding);
        if edges.min_element() < -error && edges.max_element() > error {
            return None;
        }
        let mut spot = Spot::Interior;
        if !(edges.abs().min_element() > error && edges.element_sum().abs() > error * WEIGHT_CERTAINTY) {
            (edges, spot) = self.decide_exactly(corners)?;
            error = f64::EPSILON * edges.element_sum().abs();
        }

        let area = edges.element_sum();
        let weights = (edges / area).abs();
        let depth = match spot {
            Spot::Interior => a.z + weights.y * (b.z - a.z) + weights.z * (c.z - a.z),
            Spot::Border { .. } => self.depth_on_border(corners, weights),
        };
        let depth_error =
            4.0 * (error / area.abs() * ((b.z - a.z).abs() + (c.z - a.z).abs()) + f64::EPSILON * reach);
        let pace = self.ray.speed / self.heading.z;
        Some(Passage {
            distance: self.ray.admit(depth * pace, depth_error * pace.abs())?,
            normal: (corners[1] - corners[0]).cross(corners[2] - corners[0]),
            side: if (area < 0.0) == (self.heading.z > 0.0) { Side::Front } else { Side::Back },
            weights: weights.into(),
            spot,
        })
    }

    /// A point from the ray's origin, and its place in the plane across the ray.
    #[inline(always)]
    fn flatten(&self, point: &DVec3) -> (DVec3, DVec2) {
        let offset = permuted(point, self.axes) - self.origin;
        (offset, offset.truncate() * self.heading.z - self.heading.truncate() * offset.z)
    }

    #[cold]
    fn decide_exactly(&self, corners: &[DVec3; 3]) -> Option<(DVec3, Spot)> {
        let Ray { origin, heading, .. } = *self.ray;
        let ends = [0, 1, 2].map(|edge| (corners[(edge + 1) % 3], corners[(edge + 2) % 3]));
        let edges = DVec3::from_array(ends.map(|(from, to)| triple_product(heading, from, to, origin)));
        if !edges.is_finite() || (edges.min_element() < 0.0) == (edges.max_element() > 0.0) {
            return None;
        }
        let mut on_ray = (0..3).filter(|&edge| edges[edge] == 0.0).peekable();
        let spot = if on_ray.peek().is_none() {
            Spot::Interior
        } else {
            let nudge_enters = |edge: usize| {
                let gradient = heading.cross(ends[edge].1 - ends[edge].0).to_array();
                let slope = gradient.into_iter().find(|&slope| slope != 0.0);
                slope.is_some_and(|slope| (slope > 0.0) == (edges.element_sum() > 0.0))
            };
            Spot::Border { owns: on_ray.all(nudge_enters) }
        };
        Some((edges * self.heading.z, spot))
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

#[inline(always)]
fn permuted(vector: &DVec3, axes: [Axis; 3]) -> DVec3 {
    let parts: &[f64; 3] = vector.as_ref();
    DVec3::new(parts[axes[0] as usize], parts[axes[1] as usize], parts[axes[2] as usize])
}
