//! Snaps among objects that are on top, have a priority or are preferred for being small.
//!
//! Each is a few ordinary searches: one among the objects on top alone, and more among those of ever higher precedence.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;

use glam::{BVec3, DVec2, DVec3};

use super::order::{by_nearness, merged};
use super::search::{GeometryFilter, SnapSearch};
use super::{Feature, Snap, Snapped};
use crate::base::sort_indirectly;
use crate::intersect::Ray;
use crate::math::Bounds;
use crate::scene::{ObjectId, ObjectRef};
use crate::screen::Screen;
use crate::traverse::{Hit, QueryContext};

/// What wins before nearness does: twice an object's priority, plus one if it is small and the query prefers that.
pub(crate) type Precedence = i64;

/// What a search may spend on hidden surfaces that would outrank the visible ones, in units of some 30 ns.
const BUDGET: usize = 12_000;

impl SnapSearch<'_> {
    pub(crate) fn best_by_precedence(&self, kind: Snap) -> Option<Snapped> {
        if self.highest_precedence().is_none() {
            return self.nearest(kind, &|_| true);
        }
        self.best_within_budget(Some(*self), |search| search.nearest(kind, &|_| true))
    }

    pub(crate) fn all_by_precedence(&self, kind: Snap) -> Vec<Snapped> {
        let mut found = self.all_nearest(kind, &|_| true);
        if self.highest_precedence().is_some() {
            found.sort_by_cached_key(|found| Reverse(self.precedence_of(found)));
            found = distinct(self.best_by_precedence(kind).into_iter().chain(found).collect());
        }
        found
    }

    /// As [`best`](Self::best), but what is on top is hidden only by its like, and wins a tie.
    pub(super) fn nearest(&self, kind: Snap, wanted: GeometryFilter<'_>) -> Option<Snapped> {
        let on_top = self.context.on_top().and_then(|context| Self { context, ..*self }.best(kind, wanted));
        on_top.into_iter().chain(self.best(kind, wanted)).min_by(|a, b| a.gap().total_cmp(&b.gap()))
    }

    /// The same for [`all`](Self::all).
    pub(super) fn all_nearest(&self, kind: Snap, wanted: GeometryFilter<'_>) -> Vec<Snapped> {
        let Some(context) = self.context.on_top() else { return self.all(kind, wanted) };
        let on_top = Self { context, ..*self }.all(kind, wanted);
        distinct(merged(on_top, self.all(kind, wanted), |a, b| a.gap().total_cmp(&b.gap())))
    }

    /// What a search finds. To show that many surfaces of a high precedence are hidden in a crowd would cost as much as a
    /// selection. So if its budget runs out, the surfaces that rays find for `fallback` follow.
    pub(super) fn within_budget(
        &self,
        fallback: Option<Self>,
        search: impl FnOnce(&SnapSearch<'_>) -> Vec<Snapped>,
    ) -> Vec<Snapped> {
        let budget = AtomicUsize::new(BUDGET);
        let mut found = search(&SnapSearch { budget: Some(&budget), ..*self });
        found.extend(
            fallback.filter(|_| budget.into_inner() == 0).into_iter().flat_map(Self::sampled_surfaces),
        );
        found
    }

    /// The same for [`highest_ranked`](Self::highest_ranked).
    pub(super) fn best_within_budget(
        &self,
        fallback: Option<Self>,
        search: impl Fn(&SnapSearch<'_>) -> Option<Snapped>,
    ) -> Option<Snapped> {
        let found = self.within_budget(fallback, |it| Vec::from_iter(it.highest_ranked(&search)));
        found.into_iter().min_by_key(|found| Reverse(self.precedence_of(found)))
    }

    /// The surfaces at some 200 positions within the radius, the nearest first.
    fn sampled_surfaces(self) -> Vec<Snapped> {
        const STEPS: i32 = 8;
        let step = self.radius.min(2.0 * self.view.viewport.reach().length()) / f64::from(STEPS);
        let grid =
            (-STEPS..=STEPS).flat_map(|y| (-STEPS..=STEPS).map(move |x| DVec2::new(x.into(), y.into())));
        let sample = |offset: DVec2| {
            let position = self.cursor + offset * step;
            let ray = self.view.ray_in_viewport(position)?;
            let hit = self.context.first_on_screen(&ray)?;
            self.admits(hit.object)
                .then(|| Snapped { pixels: offset.length() * step, ..Snapped::of_hit(&hit, position) })
        };
        let mut found =
            Vec::from_iter(grid.filter(|offset| offset.length() <= STEPS.into()).filter_map(sample));
        sort_indirectly(&mut found, by_nearness);
        found
    }

    /// What `search` finds among the objects of the highest precedence at which it finds anything.
    fn highest_ranked(&self, search: impl Fn(&Self) -> Option<Snapped>) -> Option<Snapped> {
        let mut best = search(self)?;
        let Some(mut high) = self.highest_precedence() else { return Some(best) };
        // Mostly nothing is higher, which one search shows. Bisecting in between keeps the searches few.
        let (mut low, mut bisects) = (self.precedence_of(&best), false);
        while low < high {
            let least_precedence = if bisects { high - (high - low) / 2 } else { low + 1 };
            match search(&Self { least_precedence: Some(least_precedence), ..*self }) {
                Some(found) => (best, low) = (found, self.precedence_of(&found).max(least_precedence)),
                None => high = least_precedence - 1,
            }
            bisects = !bisects;
        }
        Some(best)
    }

    /// No object has a higher one. `None` if all have 0.
    pub(super) fn highest_precedence(&self) -> Option<Precedence> {
        let (priority, prefers_small) =
            (self.context.scene.click_index.highest_priority, self.options.small_size.is_some());
        (priority.is_some() || prefers_small)
            .then(|| 2 * Precedence::from(priority.unwrap_or(0)) + Precedence::from(prefers_small))
    }

    /// The same search among objects of at least this precedence, unless there can be none.
    pub(super) fn at_least(&self, precedence: Precedence) -> Option<Self> {
        (precedence <= self.highest_precedence()?)
            .then(|| Self { least_precedence: self.least_precedence.max(Some(precedence)), ..*self })
    }

    /// Whether an object has the precedence that is sought.
    #[inline]
    pub(super) fn admits(&self, object: ObjectId) -> bool {
        self.least_precedence.is_none_or(|least| self.precedence(object) >= least)
    }

    /// All the hits on such objects. Nothing stops the ray.
    pub(super) fn admitted_hits(&self, context: &QueryContext<'_>, ray: &Ray) -> Vec<Hit> {
        let filter = |object: ObjectRef<'_>| {
            context.filter.is_none_or(|filter| filter(object)) && self.admits(object.id())
        };
        QueryContext { filter: Some(&filter), stops_at_locked: false, ..*context }.all_hits(ray)
    }

    /// Where two edges cross, the lower of theirs.
    pub(super) fn precedence_of(&self, found: &Snapped) -> Precedence {
        match found.feature {
            Feature::Intersection { other, .. } | Feature::ApparentIntersection { other, .. } => {
                self.precedence(found.object).min(self.precedence(other))
            }
            _ => self.precedence(found.object),
        }
    }

    #[inline(never)]
    fn precedence(&self, ObjectId(key): ObjectId) -> Precedence {
        let is_small = self.options.small_size.is_some_and(|size| self.is_within(key.slot, size));
        2 * Precedence::from(self.context.scene.priority(key.slot)) + Precedence::from(is_small)
    }

    /// Whether an object is points or lines, or its box fits on the screen between parallel lines this far apart.
    fn is_within(&self, slot: u32, size: f64) -> bool {
        let (QueryContext { scene, tlas, .. }, screen) = (self.context, Screen::of(self.view));
        let Some(surface) = tlas.bounded(scene, slot).filter(|it| it.geometry.is_surface()) else {
            return true;
        };
        let Some(Bounds { min, max }) = surface.bounds else { return false };
        let mut to_eye = tlas.geometry_to_world(scene, slot);
        to_eye.translation -= self.view.eye;
        let corners: [DVec3; 8] = std::array::from_fn(|bits| {
            let corner = DVec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min);
            screen.homogeneous(to_eye.transform_point3(corner))
        });
        let positions = corners.map(|corner| corner.truncate() / corner.z);
        // A convex polygon is narrowest across one of its sides, and here those are edges of the box.
        let is_narrow = |from: usize, axis: usize| {
            let along = positions[from | axis] - positions[from];
            let offset = |corner: usize| along.perp_dot(positions[corner] - positions[from]);
            let width = size * along.length();
            // Most boxes are large, which the opposite corner shows.
            from & axis == 0 && offset(from ^ 7).abs() <= width && along != DVec2::ZERO && {
                let offsets = (0..8).map(offset);
                offsets.clone().fold(0.0, f64::max) - offsets.fold(0.0, f64::min) <= width
            }
        };
        corners.iter().all(|corner| corner.z > 0.0)
            && (0..8).any(|from| [1, 2, 4].into_iter().any(|axis| is_narrow(from, axis)))
    }
}

fn distinct(mut found: Vec<Snapped>) -> Vec<Snapped> {
    let mut known = HashSet::new();
    found.retain(|snapped| known.insert((snapped.object, snapped.section, snapped.ids())));
    found
}
