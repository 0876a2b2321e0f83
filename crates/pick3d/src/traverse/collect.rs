//! The first hit of a ray, and all its hits.

use std::ops::ControlFlow;

use super::context::QueryContext;
use super::hit::{Hit, PotentialHit};
use super::ties::{sort_and_merge, tie_limit};
use crate::bvh::{STOP, TraversalStats};
use crate::intersect::Ray;
use crate::scene::Role;

impl<'a> QueryContext<'a> {
    /// The farthest that a hit can be along a ray, and not be behind an object in one of these roles.
    #[inline(never)]
    pub(crate) fn unoccluded_distance(&self, ray: &Ray, roles: Role) -> f64 {
        let mut open = ray.length;
        self.among(roles).trace(ray, &mut |potential: &PotentialHit<'a>| {
            open = open.min(tie_limit(ray, potential.distance()));
            open
        });
        open
    }

    pub(crate) fn first_hit(&self, ray: &Ray, stats: &mut TraversalStats) -> Option<Hit> {
        let mut nearest: Option<PotentialHit<'a>> = None;
        let mut tied = false;
        *stats += self.trace(ray, &mut |potential: &PotentialHit<'a>| {
            let (distance, least) =
                (potential.distance(), nearest.as_ref().map_or(f64::INFINITY, PotentialHit::distance));
            tied = least <= tie_limit(ray, distance);
            if distance < least {
                nearest = Some(*potential);
            }
            tie_limit(ray, distance.min(least))
        });
        // Only now is it known which potential hits tie with the nearest. That is rare, so they are found again, not kept.
        if let Some(best) = nearest.as_mut().filter(|_| tied) {
            let (distance, limit) = (best.distance(), tie_limit(ray, best.distance()));
            *stats += self.trace(ray, &mut |potential: &PotentialHit<'a>| {
                if potential.distance() <= limit && potential.rank(self.scene) < best.rank(self.scene) {
                    *best = *potential;
                }
                limit
            });
            best.local_hit.distance = distance;
        }
        Some(nearest.as_ref()?.hit(ray))
    }

    /// One hit for each crossing of a surface, from near to far.
    pub(crate) fn all_hits(&self, ray: &Ray) -> Vec<Hit> {
        let mut potentials = Vec::new();
        self.trace(ray, &mut |potential: &PotentialHit<'a>| {
            potentials.push(*potential);
            f64::INFINITY
        });
        sort_and_merge(&mut potentials, ray, self.scene);
        potentials.iter().map(|potential| potential.hit(ray)).collect()
    }

    pub(crate) fn any_hit(&self, ray: &Ray) -> bool {
        let mut found = false;
        self.with_locked().trace(ray, &mut |_: &PotentialHit<'a>| {
            found = true;
            STOP
        });
        found
    }

    pub(crate) fn each_hit<B>(&self, ray: &Ray, mut visit: impl FnMut(Hit) -> ControlFlow<B>) -> Option<B> {
        let mut on_borders = Vec::new();
        let mut result = None;
        self.trace(ray, &mut |potential: &PotentialHit<'a>| {
            if potential.is_on_border() {
                on_borders.push(*potential);
            } else {
                result = visit(potential.hit(ray)).break_value();
            }
            if result.is_some() { STOP } else { f64::INFINITY }
        });
        result.or_else(|| {
            sort_and_merge(&mut on_borders, ray, self.scene);
            on_borders.iter().try_for_each(|potential| visit(potential.hit(ray))).break_value()
        })
    }
}
