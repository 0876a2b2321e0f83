//! The first hit of a ray, and all its hits.

use std::ops::ControlFlow;

use super::context::QueryContext;
use super::hit::{Hit, PotentialHit};
use super::ray::Collector;
use super::ties::{sort_and_merge, tie_limit};
use crate::bvh::{STOP, TraversalStats};
use crate::intersect::Ray;
use crate::scene::Role;

/// Keeps the nearest hit. It fills each in at once, while the numbers are in registers, since few are replaced.
struct ClosestHit<'r> {
    ray: &'r Ray,
    hit: &'r mut Option<Hit>,
    distance: f64,
    is_tied: bool,
}

impl Collector<'_> for ClosestHit<'_> {
    const IS_INLINED: bool = true;

    #[inline(always)]
    fn add_hit(&mut self, potential: &PotentialHit<'_>) -> f64 {
        self.is_tied = self.distance <= tie_limit(self.ray, potential.distance());
        if potential.distance() < self.distance {
            (self.distance, *self.hit) = (potential.distance(), Some(potential.hit(self.ray)));
        }
        tie_limit(self.ray, self.distance)
    }
}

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

    /// Inlined, so that the hit is written where the caller wants it.
    #[inline]
    pub(crate) fn first_hit(&self, ray: &Ray, stats: &mut TraversalStats) -> Option<Hit> {
        let mut hit = None;
        self.write_first_hit(ray, &mut hit, stats);
        hit
    }

    fn write_first_hit(&self, ray: &Ray, hit: &mut Option<Hit>, stats: &mut TraversalStats) {
        let mut closest = ClosestHit { ray, hit, distance: f64::INFINITY, is_tied: false };
        *stats += self.trace(ray, &mut closest);
        if closest.is_tied {
            *closest.hit = self.first_tied(ray, closest.distance, stats);
        }
    }

    /// Only at the end is it known which potential hits tie with the nearest. That is rare, so they are found again.
    #[cold]
    fn first_tied(&self, ray: &Ray, distance: f64, stats: &mut TraversalStats) -> Option<Hit> {
        let (limit, mut best) = (tie_limit(ray, distance), None::<PotentialHit<'a>>);
        *stats += self.trace(ray, &mut |potential: &PotentialHit<'a>| {
            if potential.distance() <= limit
                && best.is_none_or(|best| potential.rank(self.scene) < best.rank(self.scene))
            {
                best = Some(*potential);
            }
            limit
        });
        best.as_mut()?.local_hit.distance = distance;
        Some(best?.hit(ray))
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
