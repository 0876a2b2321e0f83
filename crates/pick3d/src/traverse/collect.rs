//! All the hits of a ray, and whether it has any.

use std::ops::ControlFlow;

use super::context::QueryContext;
use super::hit::{Hit, PotentialHit};
use super::ties::{sort_and_merge, tie_limit};
use crate::bvh::STOP;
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

    /// One hit for each crossing of a surface, from near to far.
    pub(crate) fn all_hits(&self, ray: &Ray) -> Vec<Hit> {
        let mut potentials = self.potential_hits_by_sbvh(ray).unwrap_or_else(|| {
            let mut potentials = Vec::new();
            self.trace(ray, &mut |potential: &PotentialHit<'a>| {
                potentials.push(*potential);
                f64::INFINITY
            });
            potentials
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
