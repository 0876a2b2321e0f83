//! From a candidate to the visible point of it that is nearest to the cursor, keeping the best.

mod curves;

use std::mem::take;

use glam::{DVec2, DVec3};

use super::instance_curves::{is_pickable, kept_by_sections};
use super::order::{by_depth, sort_best_first};
use super::{Feature, Snap, SnapSource, Snapped};
use crate::base::{Progress, hash_point, mix};
use crate::geometry::Primitives;
use crate::math::{ROUNDING, extremes, nearest_point, rescaled};
use crate::screen::{Screen, ScreenBounds, ScreenRect, ScreenTriangle};
use crate::traverse::{CHORD_ERROR, Instance, QueryContext, QueryOptions};
use crate::visibility::{Focus, Occludee, ProjectedSegment, VisibilityTester};

/// The prim index of a vertex that is tried once for all its faces.
pub(super) const ANY_FACE: u32 = u32::MAX;

/// Takes the candidates of one kind, in any order.
pub(super) struct SnapCollector<'a> {
    context: &'a QueryContext<'a>,
    screen: Screen<'a>,
    pub(super) tester: VisibilityTester<'a>,
    pub(super) kind: Snap,
    pub(super) cursor: DVec2,
    /// Nothing farther from the cursor is still wanted.
    pub(super) radius: f64,
    /// Candidates whose distances from the cursor differ by no more than this go by depth.
    tie: f64,
    feature_angle: Option<f64>,
    /// Whether it rules out all that no plane cuts.
    pub(super) wants_only_cuts: bool,
    /// The work that is left for finding occluders ahead of any candidate.
    probe_budget: usize,
    pub(super) keeps_all: bool,
    /// Whether each that it keeps brings the radius in, for the rest of its object.
    pub(super) is_per_object: bool,
    /// The work after which it gives up, if there is too much for a tile.
    work_limit: usize,
    /// The best so far, or all.
    found: Vec<Snapped>,
    /// A hash of the corners of the best.
    best_corners: u64,
    /// Hashes of some candidates that were tried. Each mostly comes again in its neighbours.
    tried: [u64; 64],
}

impl<'a> SnapCollector<'a> {
    #[inline(always)]
    pub(super) fn new(
        context: &'a QueryContext<'a>,
        options: &QueryOptions,
        (screen, cursor): (Screen<'a>, DVec2),
        kind: Snap,
        keeps_all: bool,
        progress: &'a Progress<'a>,
    ) -> Self {
        // These points are fitted or solved for, and so two that were meant to coincide seldom do.
        let is_inexact = kind.has_any(Snap::CENTER | Snap::INTERSECTION | Snap::APPARENT_INTERSECTION);
        Self {
            work_limit: 0,
            context,
            screen,
            tester: VisibilityTester::new(context, screen, options, progress),
            kind,
            cursor,
            radius: 0.0,
            tie: if is_inexact { CHORD_ERROR } else { screen.epsilon },
            feature_angle: options.feature_angle,
            wants_only_cuts: false,
            probe_budget: 6000,
            keeps_all,
            is_per_object: false,
            found: Vec::new(),
            best_corners: 0,
            tried: [0; _],
        }
    }

    pub(super) fn is_for_points(&self) -> bool {
        !self.kind.has_any(Snap::EDGE | Snap::FACE | Snap::CENTER | Snap::APPARENT_INTERSECTION)
    }

    /// Whether an instance's edges may end at its section planes.
    #[inline]
    pub(super) fn cuts_edges(&self, instance: &Instance<'_>) -> bool {
        !instance.sections.is_empty() && self.context.scene.has_caps()
    }

    /// How many candidates should wait before the next are tested. Small batches bring the radius in early, and large
    /// ones test the least that a nearer candidate beats.
    pub(super) fn next_batch(&self, last: usize) -> usize {
        // Where much is hidden, small batches find the occluders that end the search.
        let most = if self.tester.knows_occluders() { 64 } else { 64 + last };
        // The dearer a ray is, the longer it pays to wait for a better candidate.
        (2 * last).min(most).max(self.tester.last_work.saturating_sub(100) * 4)
    }

    /// Whether a likely candidate would bring the radius in.
    pub(super) fn wants_seed(&self) -> bool {
        !self.keeps_all && self.found.is_empty() && !self.tester.knows_occluders()
    }

    /// Whether only what is visible, and beats a candidate that it has, is still wanted.
    pub(super) fn has_visible_best(&self) -> bool {
        !(self.keeps_all || self.found.is_empty() || self.tester.sees_through)
    }

    /// Whether nothing within some bounds can be snapped to.
    #[inline]
    pub(super) fn rules_out(&self, bounds: &ScreenBounds) -> bool {
        self.wants_only_cuts && bounds.is_whole || self.rules_out_within(bounds, self.radius)
    }

    /// The same, for a radius that is no more than its own.
    #[inline]
    pub(super) fn rules_out_within(
        &self,
        &ScreenBounds { window: [min, max], depth, .. }: &ScreenBounds,
        radius: f64,
    ) -> bool {
        let window = [min.max(self.cursor - radius), max.min(self.cursor + radius)];
        self.is_beyond(window, radius) || self.tester.is_occluded(window, depth)
    }

    pub(super) fn is_out_of_range(&self, window: ScreenRect) -> bool {
        self.is_beyond(window, self.radius)
    }

    /// Whether all of a rectangle is farther from the cursor than a radius.
    #[inline(always)]
    fn is_beyond(&self, [min, max]: ScreenRect, radius: f64) -> bool {
        (min - self.cursor).max(self.cursor - max).max(DVec2::ZERO).length_squared() > radius * radius
    }

    /// Whether a point, less the eye, is already known to be hidden.
    #[inline]
    pub(super) fn rules_out_point(&self, point: DVec3, contact_depth: f64) -> bool {
        self.tester.is_occluded([self.screen.position(point); 2], self.screen.depth(point) - contact_depth)
    }

    /// Whether so much is hidden that the search should start again with a smaller radius.
    pub(super) fn gives_up(&self) -> bool {
        self.tester.is_crowded && self.tester.work > self.work_limit || self.tester.is_over_budget()
    }

    /// Gets ready to be offered all that is within this radius. It keeps the best so far.
    pub(super) fn start(&mut self, radius: f64, work_limit: usize) {
        // A point takes one ray, and a segment or an area takes one for each thing in front of it.
        let work_for_tile = if self.is_for_points() { 3000 } else { 1500 };
        // The first pass may make a large tile, which saves all the passes that would follow.
        let least_budget = if work_limit == 0 { 36_000 } else { 4000 };
        self.tester.focus_on(Focus { centre: self.cursor, radius, work_for_tile, least_budget });
        (self.radius, self.work_limit, self.tried) = (radius, work_limit, [0; _]);
    }

    /// The radius within which something can still beat the best.
    pub(super) fn radius_of_best(&self) -> f64 {
        self.found.first().filter(|_| !self.keeps_all).map_or(f64::INFINITY, |best| best.pixels + self.tie)
    }

    /// The best first.
    pub(super) fn take_found(&mut self) -> Vec<Snapped> {
        let mut found = take(&mut self.found);
        sort_best_first(&mut found, self.tie);
        if self.kind == Snap::CENTER {
            found.iter_mut().for_each(|it| *it = self.moved_to_centre(*it));
        }
        found
    }

    /// `local` is in the object's space. `sides` are those that it is on, if any.
    #[inline]
    pub(super) fn offer_point(
        &mut self,
        instance: &Instance<'_>,
        prim_index: u32,
        sides: [[u32; 2]; 2],
        feature: Feature,
        local: DVec3,
    ) {
        let point = instance.transform.transform_point3(local);
        let Some(position) = self.screen.shown(point, &instance.sections) else { return };
        let pixels = position.distance(self.cursor);
        if pixels <= self.radius
            && !self.loses_to_duplicate(instance, &[point], feature.ids(point))
            && (prim_index == ANY_FACE || is_pickable(instance, &self.screen, prim_index))
            && self.is_new(instance, feature.ids(point))
        {
            self.offer(instance, &[point], pixels, |this, _| {
                let is_visible = this.tester.is_point_visible(
                    &Occludee { instance, prim_index: Some(prim_index), corners: &[point] },
                    position,
                );
                is_visible.then(|| this.snapped(instance, feature, point, Some(local)).on(sides))
            });
        }
    }

    /// A side of a primitive, `pixels` from the cursor. `run` has the ends of the edge or the run that it is part of.
    pub(super) fn offer_side(
        &mut self,
        instance: &Instance<'_>,
        primitives: Primitives<'_>,
        prim_index: u32,
        ends: [u32; 2],
        run: [u32; 2],
        pixels: f64,
    ) {
        let [a, b] = ends.map(|vertex| primitives.positions().get(vertex));
        let from_eye = |point| instance.transform.transform_point3(point);
        if self.kind == Snap::MIDPOINT {
            let [first, last] = run.map(|vertex| primitives.positions().get(vertex));
            let middle = self.middle(instance, [first, last]);
            if self.loses_to_duplicate(instance, &[from_eye(middle)], run) {
                return;
            }
            // Only the sides at the middle of a run say whether that is culled or cut out.
            let along = rescaled(b - a);
            let slack = along.abs().dot(first.abs() + last.abs()) * ROUNDING;
            if (middle - a).dot(along) >= -slack && (b - middle).dot(along) >= -slack {
                self.offer_point(instance, prim_index, [ends, [0; 2]], Feature::Midpoint(run), middle);
            }
            return;
        }
        let corners = &[from_eye(a), from_eye(b)];
        if !self.loses_to_duplicate(instance, corners, run)
            && is_pickable(instance, &self.screen, prim_index)
            && self.is_new(instance, ends)
            && !instance.only_meets_a_section(corners)
        {
            let occludee = &Occludee { instance, prim_index: Some(prim_index), corners };
            let Some(segment) = ProjectedSegment::new(&self.screen, occludee) else { return };
            self.offer(instance, corners, pixels, |this, radius| {
                let local =
                    a.lerp(b, this.tester.nearest_on_segment(occludee, &segment, this.cursor, radius)?);
                Some(
                    this.snapped(instance, Feature::Edge(run), from_eye(local), Some(local))
                        .on([ends, [0; 2]]),
                )
            });
        }
    }

    /// The middle of what is kept of an edge, in the object's space. NaN if nothing is.
    #[inline]
    pub(super) fn middle(&self, instance: &Instance<'_>, ends @ [a, b]: [DVec3; 2]) -> DVec3 {
        if !self.cuts_edges(instance) {
            return a.midpoint(b);
        }
        let kept = kept_by_sections(instance, ends.map(|end| instance.transform.transform_point3(end)));
        kept.map_or(DVec3::NAN, |[from, to]| a.lerp(b, from.midpoint(to)))
    }

    pub(super) fn offer_triangle(
        &mut self,
        instance: &Instance<'_>,
        prim_index: Option<u32>,
        corners: &[DVec3],
        pixels: f64,
    ) {
        let &[a, b, c] = corners else { return };
        if pixels <= self.radius {
            self.offer(instance, corners, pixels, |this, radius| {
                let point = this.tester.nearest_in_area(
                    &Occludee { instance, prim_index, corners },
                    this.cursor,
                    radius,
                )?;
                let face = prim_index
                    .and_then(|it| instance.primitives()?.triangle(it))
                    .map(|triangle| triangle.face);
                let feature = Feature::Surface { face, normal: instance.front_normal([a, b, c]).into() };
                Some(this.snapped(instance, feature, point, None))
            });
        }
    }

    pub(super) fn offer_shape(&mut self, instance: &Instance<'_>) {
        let Some(shape) = instance.bounded.geometry.as_shape() else { return };
        if !shape.is_curved() {
            return instance.coarse_triangles(&self.screen, shape).iter().for_each(|it| {
                self.offer_triangle(instance, None, it, self.triangle_distance(instance, it))
            });
        }
        self.offer(instance, &[], 0.0, |this, radius| {
            let (point, normal) = this.tester.nearest_on_curved(instance, this.cursor, radius)?;
            Some(this.snapped(
                instance,
                Feature::Surface { face: None, normal: (normal + 0.0).into() },
                point,
                None,
            ))
        });
    }

    #[inline]
    pub(super) fn point_distance(&self, point: DVec3) -> f64 {
        self.screen.position(point).distance(self.cursor)
    }

    /// As [`distance`](Self::distance), but NaN too if the triangle is seen edge-on.
    #[inline]
    pub(super) fn triangle_distance(&self, instance: &Instance<'_>, corners: &[DVec3]) -> f64 {
        let triangle = corners.try_into().ok().and_then(|corners| ScreenTriangle::new(&self.screen, corners));
        triangle.map_or(f64::NAN, |_| self.distance(instance, corners))
    }

    /// Whether the best is of the very same point or segment, and comes first in a tie.
    fn loses_to_duplicate(&self, instance: &Instance<'_>, corners: &[DVec3], ids: [u32; 2]) -> bool {
        let best = self.found.first().filter(|_| !self.keeps_all && !instance.has_cutouts);
        best.is_some_and(|best| best.object == instance.record.id && best.ids() <= ids)
            && hash_corners(corners) == self.best_corners
    }

    /// The pixels from the cursor to a segment or a triangle, or no finite number if none of it is shown in the radius.
    #[inline]
    pub(super) fn distance(&self, instance: &Instance<'_>, corners: &[DVec3]) -> f64 {
        let mut outline = [DVec2::ZERO; 3];
        for (position, &corner) in outline.iter_mut().zip(corners) {
            let Some(uncut) = self.screen.uncut(corner, &instance.sections) else {
                return self.screen.with_outline(corners, &instance.sections, |kept, _| {
                    nearest_point(kept, self.cursor).distance(self.cursor)
                });
            };
            *position = uncut;
        }
        if self.is_beyond(extremes(&outline[..corners.len()]), self.radius + self.screen.epsilon) {
            return f64::INFINITY;
        }
        nearest_point(&outline[..corners.len()], self.cursor).distance(self.cursor)
            - self.screen.epsilon / 2.0
    }

    /// What is cut out of one face may not be cut out of the next, so that is always tried again.
    #[inline]
    fn is_new(&mut self, instance: &Instance<'_>, [a, b]: [u32; 2]) -> bool {
        let hash = mix(mix(u64::from(a) << 32 | u64::from(b)) ^ (u64::from(instance.slot()) + 1));
        std::mem::replace(&mut self.tried[hash as usize % 64], hash) != hash || instance.has_cutouts
    }

    /// `resolve` finds a candidate's best visible point within a radius. None of it is fewer than `pixels` away.
    #[inline]
    fn offer(
        &mut self,
        instance: &Instance<'_>,
        corners: &[DVec3],
        pixels: f64,
        resolve: impl Fn(&mut Self, f64) -> Option<Snapped>,
    ) {
        let (epsilon, radius) = (self.tie, self.radius);
        let best = self.found.first().copied().filter(|_| !self.keeps_all);
        let wins = |it: &Snapped| {
            best.is_none_or(|best| {
                it.pixels < best.pixels - epsilon
                    || it.pixels <= best.pixels + epsilon && by_depth(it, &best).is_lt()
            })
        };
        let (mut found, hash) = (None, || hash_corners(corners));
        // Many things may tie with the best, and most lose whether they are visible or not.
        if best.is_some_and(|best| pixels >= best.pixels - 2.0 * epsilon) && !corners.is_empty() {
            let sees_through = std::mem::replace(&mut self.tester.sees_through, true);
            let unhidden = resolve(self, radius);
            self.tester.sees_through = sees_through;
            let Some(unhidden) = unhidden.filter(wins) else { return };
            found = (best.is_some_and(|best| best.point == unhidden.point)
                && hash() == self.best_corners
                && !instance.has_cutouts)
                .then_some(unhidden);
        }
        let Some(found) = found.or_else(|| resolve(self, radius)).filter(wins) else { return };
        if !self.keeps_all {
            (self.radius, self.best_corners) = (radius.min(found.pixels + epsilon), hash());
            self.tester.narrow_focus(self.radius);
            self.found.clear();
        } else if self.is_per_object {
            self.radius = radius.min(found.pixels + epsilon);
        }
        self.found.push(found);
    }

    fn snapped(
        &self,
        instance: &Instance<'_>,
        feature: Feature,
        from_eye: DVec3,
        local: Option<DVec3>,
    ) -> Snapped {
        Snapped {
            source: SnapSource { feature_angle: self.feature_angle, ..SnapSource::default() },
            ..Snapped::at(self.context, &self.screen, self.cursor, instance, feature, from_eye, local)
        }
    }
}

fn hash_corners(corners: &[DVec3]) -> u64 {
    corners.iter().fold(0, |sum, &corner| sum.wrapping_add(hash_point(corner)))
}
