//! How near a convex body comes to the origin (Gilbert, Johnson and Keerthi 1988).

use glam::DVec3;

use super::exact::triple_product;
use super::magnitude::{ROUNDING, rescale_factor, rescaled};

/// Polytopes take a handful of steps, and curves a few for each digit of the answer.
const MAX_STEPS: usize = 100;

/// Whether a convex body comes within `reach` of the origin, or so nearly that rounding hides the gap.
///
/// `start` is a point of the body, and `support` gives its farthest point along a direction.
pub(crate) fn comes_within(reach: f64, start: DVec3, support: impl Fn(DVec3) -> DVec3) -> bool {
    let scale = rescale_factor(start.abs().max(support(-start).abs()));
    let mut simplex = Simplex { corners: [start * scale; 4], len: 1, nearest: start * scale };
    let (reach, slack) = (reach * scale, 4.0 * ROUNDING);
    for _ in 0..MAX_STEPS {
        let distance = simplex.nearest.length();
        if distance <= reach + slack || simplex.len == 4 {
            return true;
        }
        let corner = support(-simplex.nearest) * scale;
        if !corner.is_finite() || corner.dot(simplex.nearest) / distance > reach + slack {
            return false;
        }
        simplex.corners[simplex.len] = corner;
        simplex = Simplex::nearest_part(&simplex.corners[..=simplex.len]);
    }
    true
}

/// The point of a convex body that is nearest to the origin, which is zero if the body holds the origin.
pub(crate) fn nearest_to_origin(start: DVec3, support: impl Fn(DVec3) -> DVec3) -> DVec3 {
    let scale = rescale_factor(start.abs().max(support(-start).abs()));
    let mut simplex = Simplex { corners: [start * scale; 4], len: 1, nearest: start * scale };
    for _ in 0..MAX_STEPS {
        let (corner, squared) = (support(-simplex.nearest) * scale, simplex.nearest.length_squared());
        if simplex.len == 4 || squared - corner.dot(simplex.nearest) <= 1e-12 * squared {
            break;
        }
        simplex.corners[simplex.len] = corner;
        let next = Simplex::nearest_part(&simplex.corners[..=simplex.len]);
        if next.nearest.length_squared() < squared { simplex = next } else { break }
    }
    simplex.nearest / scale
}

/// The corner that is farthest along a direction.
pub(crate) fn farthest(corners: &[DVec3], direction: DVec3) -> DVec3 {
    let direction = rescaled(direction);
    let farther = |a: DVec3, b: DVec3| if (b - a).dot(direction) > 0.0 { b } else { a };
    corners.iter().copied().reduce(farther).unwrap_or_default()
}

struct Simplex {
    corners: [DVec3; 4],
    len: usize,
    nearest: DVec3,
}

impl Simplex {
    /// The vertex, edge, face or solid whose inside is nearest to the origin, among those with the last corner.
    fn nearest_part(all: &[DVec3]) -> Self {
        let newest = all.len() - 1;
        let mut best = Self { corners: [all[newest]; 4], len: 1, nearest: all[newest] };
        for subset in 1..1_u32 << newest {
            let (mut corners, mut len) = ([all[newest]; 4], 1);
            for index in (0..newest).filter(|index| subset >> index & 1 == 1) {
                corners[len] = all[index];
                len += 1;
            }
            if let Some(nearest) = foot(&corners[..len])
                && nearest.length_squared() < best.nearest.length_squared()
            {
                best = Self { corners, len, nearest };
            }
        }
        best
    }
}

/// The origin's projection on a segment, a triangle or a tetrahedron, if that is inside it.
fn foot(corners: &[DVec3]) -> Option<DVec3> {
    match *corners {
        [a, b] => {
            let along = b - a;
            // Cross products keep the answer square to the segment even when it is tiny beside the corners.
            (a.dot(along) < 0.0 && b.dot(along) > 0.0)
                .then(|| along.cross(a.cross(along)) / along.length_squared())
        }
        [a, b, c] => {
            let normal = (b - a).cross(c - a);
            let is_inside = [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| p.cross(q - p).dot(normal) > 0.0);
            is_inside.then(|| normal * (normal.dot(a) / normal.length_squared()))
        }
        [a, b, c, d] => {
            let faces = [[b, c, d], [a, d, c], [a, b, d], [a, c, b]];
            let size = |vector: DVec3| vector.abs().element_sum();
            let rough = faces.map(|[p, q, r]| {
                (p.dot((q - p).cross(r - p)), 4.0 * ROUNDING * size(p) * size(q - p) * size(r - p))
            });
            if rough.iter().any(|&(volume, error)| volume > error)
                && rough.iter().any(|&(volume, error)| volume < -error)
            {
                return None;
            }
            let volumes = faces.map(|[p, q, r]| triple_product(p, q, r, DVec3::ZERO));
            (volumes.iter().all(|&v| v > 0.0) || volumes.iter().all(|&v| v < 0.0)).then_some(DVec3::ZERO)
        }
        _ => None,
    }
}
