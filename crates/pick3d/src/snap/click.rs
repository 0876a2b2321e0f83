//! What a click means.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::order::{by_nearness, merged};
use super::ranking::Precedence;
use super::search::SnapSearch;
use super::{Snap, Snapped};
use crate::base::sort_indirectly;
use crate::geometry::Geometry;
use crate::scene::Role;
use crate::traverse::Hit;

/// From this precedence on, a click takes a surface that it just misses as it takes a point.
const PRECEDENCE_IN_RANGE: Precedence = 1;

impl SnapSearch<'_> {
    pub(crate) fn click(&self) -> Option<Snapped> {
        let ray = self.view.ray_in_viewport(self.cursor);
        self.click_on(ray.and_then(|ray| self.context.first_on_screen(&ray)))
    }

    /// The same, given the first surface under the cursor.
    pub(crate) fn click_on(&self, first: Option<Hit>) -> Option<Snapped> {
        if self.highest_precedence().is_none() {
            return self.under_cursor(first.as_slice()).first().copied().or_else(|| self.nearby());
        }
        let mut hits = Vec::from_iter(first);
        let higher =
            first.and_then(|hit| self.at_least(self.precedence_of(&Snapped::of_hit(&hit, self.cursor)) + 1));
        if let Some((higher, ray)) = higher.zip(self.view.ray_in_viewport(self.cursor)) {
            hits.extend(self.context.passes(&ray).flat_map(|pass| higher.admitted_hits(&pass, &ray)));
        }
        let under = self
            .ranked(self.under_cursor(&hits))
            .into_iter()
            .min_by_key(|&(precedence, _)| Reverse(precedence));
        let rivals = under.map_or(Some(*self), |(precedence, _)| self.at_least(precedence + 1));
        let nearby = |rivals: Self| rivals.best_within_budget(rivals.surfaces_in_range(), |it| it.nearby());
        rivals.and_then(nearby).or(under.map(|(_, found)| found))
    }

    pub(crate) fn click_all(&self) -> Vec<Snapped> {
        let hits = self.view.ray_in_viewport(self.cursor).map(|ray| self.context.all_on_screen(&ray));
        let mut candidates = self.under_cursor(&hits.unwrap_or_default());
        let nearby = Self { is_per_object: true, ..*self }
            .within_budget(self.surfaces_in_range(), |it| it.all_nearby());
        if self.highest_precedence().is_some() {
            let mut ranked = self.ranked(candidates);
            ranked.extend(nearby.into_iter().map(|found| (self.precedence_of(&found), found)));
            sort_indirectly(&mut ranked, |a, b| b.0.cmp(&a.0));
            candidates = self.click().into_iter().chain(ranked.into_iter().map(|(_, found)| found)).collect();
        } else {
            candidates.extend(nearby);
        }
        let mut known = HashSet::new();
        candidates.retain(|candidate| known.insert(candidate.object));
        candidates
    }

    /// What is under the cursor, each with its precedence. Something hidden has no more than the last that is not.
    fn ranked(&self, under_cursor: Vec<Snapped>) -> Vec<(Precedence, Snapped)> {
        let may_hide = under_cursor.len() > 1 && self.options.visible_only != Some(false);
        let (occluders, mut limit) =
            (may_hide.then(|| self.first_surfaces(Role::OCCLUDING)), Precedence::MAX);
        let with_precedence = |found: Snapped| {
            let precedence = self.precedence_of(&found);
            if !occluders.as_ref().is_some_and(|it| it.hides(&found)) {
                limit = precedence;
            }
            (precedence.min(limit), found)
        };
        under_cursor.into_iter().map(with_precedence).collect()
    }

    /// The search for the surfaces that are in range although the cursor misses them.
    fn surfaces_in_range(&self) -> Option<Self> {
        if self.options.takes_near_misses { Some(*self) } else { self.at_least(PRECEDENCE_IN_RANGE) }
    }

    /// The nearest that is in range, whatever its precedence.
    fn nearby(&self) -> Option<Snapped> {
        let in_range = [
            self.nearest(Snap::VERTEX, &is_points),
            self.billboards_near().next(),
            self.nearest(Snap::EDGE, &is_lines),
            self.at_least(PRECEDENCE_IN_RANGE).and_then(|search| search.nearest(Snap::FACE, &|_| true)),
        ];
        let near_miss = || self.options.takes_near_misses.then(|| self.nearest(Snap::FACE, &|_| true))?;
        match in_range.into_iter().flatten().min_by(by_nearness).or_else(near_miss) {
            Some(found) if self.is_point_drawn_over(&found) => {
                Self { is_per_object: true, ..*self }.all_nearby().first().copied()
            }
            nearest => nearest,
        }
    }

    /// A rectangular marker is not judged at its anchor, and has been tested where it is nearest.
    fn is_point_drawn_over(&self, found: &Snapped) -> bool {
        found.source.gap.is_none() && self.is_drawn_over(found, found.position.into())
    }

    fn all_nearby(&self) -> Vec<Snapped> {
        let in_range = [
            self.all_nearest(Snap::VERTEX, &is_points),
            self.billboards_near().collect(),
            self.all_nearest(Snap::EDGE, &is_lines),
            self.at_least(PRECEDENCE_IN_RANGE)
                .map_or_else(Vec::new, |it| it.all_nearest(Snap::FACE, &|_| true)),
        ];
        let mut found = in_range.into_iter().fold(Vec::new(), |all, next| merged(all, next, by_nearness));
        if self.options.takes_near_misses {
            found.extend(self.all_nearest(Snap::FACE, &|_| true));
        }
        found.retain(|found| !self.is_point_drawn_over(found));
        found
    }
}

/// Nothing need be drawn at the anchor of a rectangular marker.
fn is_points(geometry: &Geometry) -> bool {
    geometry.dimension() == 0 && geometry.as_marker().is_none_or(|marker| marker.size().is_none())
}

fn is_lines(geometry: &Geometry) -> bool {
    geometry.dimension() == 1
}
