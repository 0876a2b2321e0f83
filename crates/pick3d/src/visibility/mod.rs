//! Exact visibility.
//!
//! Take a sample of what is not yet known to be hidden, and look along its view ray. If nothing is in front, it is
//! visible. Otherwise subtract the whole shadow of what is in front, and go on until nothing is left.

mod area;
mod cutouts;
mod discs;
mod occluders;
mod occlusion_grid;
mod segment;
mod select;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec2, DVec3};

use self::area::Fragments;
use self::occlusion_grid::OcclusionGrid;
use crate::base::Progress;
use crate::math::extremes;
use crate::scene::Role;
use crate::screen::{Region, Screen, ScreenBounds};
use crate::traverse::{Accuracy, Instance, QueryContext};

pub(crate) use segment::ProjectedSegment;
pub(crate) use select::select_visible;

/// What all the threads of one query share.
pub(crate) struct VisibilityContext<'a> {
    /// Over the objects that occlude.
    context: QueryContext<'a>,
    screen: Screen<'a>,
    point_size: f64,
    progress: &'a Progress<'a>,
    region: Option<&'a Region>,
    /// Made once enough has turned out hidden to pay for it.
    grid: OnceLock<OcclusionGrid>,
    shadows_cast: AtomicUsize,
}

impl<'a> VisibilityContext<'a> {
    pub(crate) fn new(
        context: &'a QueryContext<'a>,
        screen: Screen<'a>,
        point_size: f64,
        progress: &'a Progress<'a>,
    ) -> Self {
        let (grid, shadows_cast) = Default::default();
        Self {
            context: QueryContext { accuracy: Accuracy::Exact, ..context.among(Role::OCCLUDING) },
            screen,
            point_size,
            progress,
            region: None,
            grid,
            shadows_cast,
        }
    }

    /// Expects questions all over this region.
    pub(crate) fn for_region(self, region: &'a Region) -> Self {
        Self { region: Some(region), ..self }
    }

    /// Counts one more subtraction, and says whether to go on.
    fn note_shadow(&self) -> bool {
        const SHADOWS_BEFORE_GRID: usize = 4096;
        if self.grid.get().is_none()
            && let Some(region) = self.region
            && self.shadows_cast.fetch_add(1, Ordering::Relaxed) >= SHADOWS_BEFORE_GRID
        {
            self.grid.get_or_init(|| OcclusionGrid::of(self, region));
        }
        !self.progress.is_cancelled()
    }
}

/// A point, a segment or a triangle whose visibility is asked, less the eye.
pub(crate) struct Occludee<'s> {
    pub(crate) instance: &'s Instance<'s>,
    /// The element that it is or is part of. `None` for a patch of a shape, which nothing of that shape hides.
    pub(crate) prim_index: Option<u32>,
    pub(crate) corners: &'s [DVec3],
}

/// One thread's means of asking.
pub(crate) struct VisibilityTester<'a> {
    shared: &'a VisibilityContext<'a>,
    /// The outline of the last occluder found, as lines that are positive inside.
    shadow: Vec<DVec3>,
    fragments: Fragments,
    /// The last object that a view ray met, since the next will mostly meet it too.
    occluder: Option<Instance<'a>>,
    /// The prim index and corners of its triangle that blocked the last ray, if one did.
    last_triangle: Option<(u32, [DVec3; 3])>,
    discs: discs::DiscCache,
    rays_cast: usize,
    sees_through: bool,
}

impl<'a> VisibilityTester<'a> {
    pub(crate) fn new(shared: &'a VisibilityContext<'a>) -> Self {
        Self {
            shared,
            shadow: Vec::new(),
            fragments: Fragments::default(),
            occluder: None,
            last_triangle: None,
            discs: discs::DiscCache::default(),
            rays_cast: 0,
            sees_through: false,
        }
    }

    /// One from which nothing hides anything.
    pub(crate) fn x_ray(shared: &'a VisibilityContext<'a>) -> Self {
        Self { sees_through: true, ..Self::new(shared) }
    }

    /// Whether the occludee has a visible part in the region: some area of a triangle, or some length of a segment.
    pub(crate) fn is_visible_in(&mut self, region: &Region, occludee: &Occludee<'_>) -> bool {
        let screen = &self.shared.screen;
        screen.with_outline(occludee.corners, &occludee.instance.sections, |outline, is_cut| {
            let depth =
                occludee.corners.iter().map(|&corner| screen.depth(corner)).fold(f64::INFINITY, f64::min);
            let screen_bounds = ScreenBounds {
                window: extremes(outline),
                depth: depth - occludee.instance.error_bound,
                is_whole: !is_cut,
            };
            if outline.is_empty() || self.is_occluded(&screen_bounds) {
                return false;
            }
            match occludee.corners.len() {
                1 => region.touches(outline) && self.is_point_visible(occludee, outline[0]),
                2 => self.has_visible_length_in(region, occludee),
                _ => self.has_visible_area_in(region, occludee, outline, is_cut),
            }
        })
    }

    /// Whether an occludee of one corner, which appears at this position, is visible.
    pub(crate) fn is_point_visible(&mut self, occludee: &Occludee<'_>, position: DVec2) -> bool {
        self.find_occluder(occludee, position, DVec3::X).is_none()
    }

    /// Whether some screen bounds are already known to be hidden, or need not be known as the query is cancelled.
    #[inline]
    pub(crate) fn is_occluded(&self, screen_bounds: &ScreenBounds) -> bool {
        self.shared.grid.get().is_some_and(|grid| grid.hides(screen_bounds))
            || self.shared.progress.is_cancelled()
    }
}
