//! Potential hits at one distance: their order, and which of them are one crossing.

use super::hit::PotentialHit;
use crate::base::sort_indirectly;
use crate::intersect::{HitLocation, Ray};
use crate::scene::Scene;

/// The farthest distance that ties with this one.
///
/// Coincident faces give distances that differ by rounding, and that must not decide between them. The origin rounds
/// a few times on its way into an object's space. A distance rounds some ten times, and more on a slanted face.
#[inline]
pub(crate) fn tie_limit(ray: &Ray, distance: f64) -> f64 {
    distance * (1.0 + 256.0 * f64::EPSILON) + 16.0 * f64::EPSILON * ray.origin.abs().max_element()
}

/// Sorts from near to far, gives ties one distance, and leaves one potential hit for each crossing.
pub(crate) fn sort_and_merge(potentials: &mut Vec<PotentialHit<'_>>, ray: &Ray, scene: &Scene) {
    potentials.sort_unstable_by(|a, b| a.distance().total_cmp(&b.distance()));
    if potentials.is_sorted_by(|a, b| b.distance() > tie_limit(ray, a.distance())) {
        return;
    }
    let mut distance = f64::NEG_INFINITY;
    let mut limit = distance;
    for potential in potentials.iter_mut() {
        if potential.distance() > limit {
            distance = potential.distance();
            limit = tie_limit(ray, distance);
        }
        potential.local_hit.distance = distance;
    }
    sort_indirectly(potentials, |a, b| {
        a.distance().total_cmp(&b.distance()).then_with(|| a.rank(scene).cmp(&b.rank(scene)))
    });
    let ties = potentials.chunk_by(|a, b| a.distance() == b.distance() && a.record.id == b.record.id);
    *potentials = ties.flat_map(crossings).collect();
}

/// Of one object's potential hits at one distance, those that are separate crossings.
///
/// All the triangles round an edge or vertex are hit, but only one in each sheet of surface owns the point. The lowest
/// face speaks for its sheet, and also stands where the ray only grazes, and nothing owns the point.
fn crossings<'m, 'a>(tied: &'m [PotentialHit<'a>]) -> impl Iterator<Item = PotentialHit<'a>> + 'm {
    let owns = |at: &usize| tied[*at].local_hit.location == HitLocation::Border { owns: true };
    let lowest = tied.iter().position(PotentialHit::is_on_border);
    let spoken_for = lowest.and_then(|lowest| {
        (0..tied.len()).filter(owns).min_by_key(|&at| tied[at].local_hit.side != tied[lowest].local_hit.side)
    });
    let kept = move |at: &usize| {
        !tied[*at].is_on_border() || Some(*at) == lowest || (owns(at) && Some(*at) != spoken_for)
    };
    (0..tied.len()).filter(kept).map(|at| tied[at])
}
