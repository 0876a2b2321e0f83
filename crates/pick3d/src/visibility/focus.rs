//! When the samples in a small circle are better served by a tile than by a ray each.

use std::rc::Rc;

use glam::DVec2;

use super::VisibilityTester;
use super::tile::{Tile, TileBuffers, TileRequest};
use super::tiling::MAX_CELLS;
use crate::scene::Role;
use crate::screen::ScreenRect;

/// A circle that holds every sample. Work is in the units of a tile's budget, of some 30 ns each.
#[derive(Clone, Copy)]
pub(crate) struct Focus {
    pub(crate) centre: DVec2,
    pub(crate) radius: f64,
    /// A tile is tried once hidden samples have cost this much.
    pub(crate) work_for_tile: usize,
    pub(crate) least_budget: usize,
}

impl VisibilityTester<'_> {
    /// Starts afresh, but for the recent occluders.
    pub(crate) fn focus_on(&mut self, mut focus: Focus) {
        // What needed a tile before will need a larger one.
        if let Some(tile) = self.tile.take() {
            (focus.work_for_tile, focus.least_budget) = (0, focus.least_budget.max(3 * tile.work()));
        }
        (self.focus, self.work, self.is_crowded) = (self.budget.is_none().then_some(focus), 0, false);
    }

    pub(crate) fn narrow_focus(&mut self, radius: f64) {
        self.focus = self.focus.map(|focus| Focus { radius, ..focus });
    }

    /// Whether [`is_occluded`](Self::is_occluded) is worth asking.
    pub(crate) fn knows_occluders(&self) -> bool {
        self.tile.is_some() || self.work > 100
    }

    /// Whether everything in a rectangle is already known to be hidden, from this depth on.
    #[inline]
    pub(crate) fn is_occluded(&self, rectangle: ScreenRect, depth: f64) -> bool {
        match &self.tile {
            Some(tile) => tile.hides(rectangle, depth),
            None => self.recent.iter().any(|occluder| occluder.hides(rectangle, depth)),
        }
    }

    /// About how many triangles show within this radius, if they are like those that have hidden samples.
    pub(crate) fn triangles_within(&self, radius: f64) -> f64 {
        let each = self
            .recent
            .iter()
            .map(|occluder| (2.0 * radius / occluder.size).max(DVec2::ONE).element_product());
        each.sum::<f64>() / self.recent.len().max(1) as f64
    }

    /// Behind slivers, a row of points or a segment takes about a ray for each that shows, while a tile also draws the
    /// hidden ones. So it comes late where few show, and early where many do.
    #[inline]
    pub(super) fn wants_tile(&self, focus: &Focus, is_area: bool) -> bool {
        let is_sliver = || self.recent.first().is_some_and(|it| it.size.x > 128.0 * it.size.y.max(1.0));
        let weighted_work = || match !self.is_crowded && !is_area && is_sliver() {
            false => self.work,
            true if self.triangles_within(focus.radius) < 64.0 => self.work / 8,
            true => 8 * self.work,
        };
        !self.sees_through && 8 * self.work > focus.work_for_tile && weighted_work() > focus.work_for_tile
    }

    /// A tile may cost a few times what the samples have so far, so that neither way loses much to the other.
    #[cold]
    pub(super) fn try_tile(&mut self, focus @ Focus { centre, radius, .. }: Focus) {
        // For each that shows, several more are drawn before they turn out to be hidden.
        const WORK_PER_TRIANGLE: f64 = 60.0;
        // Where surfaces cross, a cell is covered only if few of them end in it, and one open cell keeps all behind it.
        const LEAST_CELLS: usize = 512;
        let Some(screen) = self.screen.narrowed([centre - radius, centre + radius]) else { return };
        let (budget, triangles) = (focus.least_budget.max(2 * self.work), self.triangles_within(radius));
        let request = TileRequest {
            cells: (triangles as usize / 2).max(self.work / 16).clamp(LEAST_CELLS, MAX_CELLS / 4),
            matters: &|[min, max]| centre.clamp(min, max).distance(centre) <= radius + 16.0 * screen.epsilon,
            roles: Role::OCCLUDING,
            is_left_out: &|_| false,
            budget,
        };
        let may_fit = WORK_PER_TRIANGLE * triangles < budget as f64;
        self.tile = may_fit
            .then(|| Tile::new(self, &screen, &request, TileBuffers::default()))
            .flatten()
            .map(Rc::new);
        self.is_crowded = self.tile.is_none();
        self.focus = self.is_crowded.then_some(Focus { work_for_tile: budget, ..focus });
    }
}
