//! Exact visibility.
//!
//! Take a spot of what is not yet known to be hidden, and look along its view ray. If nothing is in front, it is
//! visible. Otherwise subtract the whole shadow of what is in front, and go on until nothing is left.

mod area;
mod blockers;
mod cover;
mod discs;
mod line;
mod progress;
mod texture;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec2, DVec3};

use super::instance::Instance;
use super::options::Scope;
use crate::Region;
use crate::math::convex::extremes;
use crate::scene::Role;
use crate::view::{Footprint, Screen};
use area::Pieces;
use cover::Cover;
pub(super) use line::Stroke;
pub(super) use progress::{Progress, Report};

/// What all the threads of one query share.
pub(super) struct Stage<'a> {
    /// Over the objects that occlude.
    scope: Scope<'a>,
    screen: Screen<'a>,
    point_size: f64,
    progress: &'a Progress<'a>,
    region: Option<&'a Region>,
    /// Made once enough has turned out hidden to pay for it.
    cover: OnceLock<Cover>,
    shadows_cast: AtomicUsize,
}

impl<'a> Stage<'a> {
    pub(super) fn new(
        scope: &'a Scope<'a>,
        screen: Screen<'a>,
        point_size: f64,
        progress: &'a Progress<'a>,
    ) -> Self {
        let (cover, shadows_cast) = Default::default();
        Self {
            scope: scope.among(Role::OCCLUDING),
            screen,
            point_size,
            progress,
            region: None,
            cover,
            shadows_cast,
        }
    }

    /// Expects questions all over this region.
    pub(super) fn for_region(self, region: &'a Region) -> Self {
        Self { region: Some(region), ..self }
    }

    /// Counts one more subtraction, and says whether to go on.
    fn note_shadow(&self) -> bool {
        const WORTH_A_COVER: usize = 4096;
        if self.cover.get().is_none()
            && let Some(region) = self.region
            && self.shadows_cast.fetch_add(1, Ordering::Relaxed) >= WORTH_A_COVER
        {
            self.cover.get_or_init(|| Cover::of(self, region));
        }
        !self.progress.is_cancelled()
    }
}

/// A point, a segment or a triangle whose visibility is asked, less the eye.
pub(super) struct Subject<'s> {
    pub(super) instance: &'s Instance<'s>,
    /// The element that it is or is part of. `None` for a tile of a shape, which nothing of that shape hides.
    pub(super) place: Option<u32>,
    pub(super) corners: &'s [DVec3],
}

/// One thread's means of asking.
pub(super) struct Sight<'a> {
    stage: &'a Stage<'a>,
    /// The outline of the last blocker found, as lines that are positive inside.
    shadow: Vec<DVec3>,
    pieces: Pieces,
    /// The last object that a view ray met, since the next will mostly meet it too.
    occluder: Option<Instance<'a>>,
    /// The place and corners of its triangle that blocked the last look, if one did.
    blocker: Option<(u32, [DVec3; 3])>,
    discs: discs::Remembered,
    looks: usize,
    sees_through: bool,
}

impl<'a> Sight<'a> {
    pub(super) fn new(stage: &'a Stage<'a>) -> Self {
        Self {
            stage,
            shadow: Vec::new(),
            pieces: Pieces::default(),
            occluder: None,
            blocker: None,
            discs: discs::Remembered::default(),
            looks: 0,
            sees_through: false,
        }
    }

    /// One from which nothing hides anything.
    pub(super) fn x_ray(stage: &'a Stage<'a>) -> Self {
        Self { sees_through: true, ..Self::new(stage) }
    }

    /// Whether the subject has a visible part in the region: some area of a triangle, or some length of a segment.
    pub(super) fn shows_in(&mut self, region: &Region, subject: &Subject<'_>) -> bool {
        let screen = &self.stage.screen;
        screen.with_outline(subject.corners, &subject.instance.sections, |outline, is_cut| {
            let depth =
                subject.corners.iter().map(|&corner| screen.depth(corner)).fold(f64::INFINITY, f64::min);
            let footprint = Footprint {
                window: extremes(outline),
                depth: depth - subject.instance.blur,
                is_whole: !is_cut,
            };
            if outline.is_empty() || self.is_covered(&footprint) {
                return false;
            }
            match subject.corners.len() {
                1 => region.touches(outline) && self.shows_point(subject, outline[0]),
                2 => self.shows_length_in(region, subject),
                _ => self.shows_area_in(region, subject, outline, is_cut),
            }
        })
    }

    /// Whether a subject of one corner, which appears at this position, is visible.
    pub(super) fn shows_point(&mut self, subject: &Subject<'_>, position: DVec2) -> bool {
        self.find_blocker(subject, position, DVec3::X).is_none()
    }

    /// Whether a footprint is already known to be hidden, or need not be known as the query is cancelled.
    #[inline]
    pub(super) fn is_covered(&self, footprint: &Footprint) -> bool {
        self.stage.cover.get().is_some_and(|cover| cover.hides(footprint))
            || self.stage.progress.is_cancelled()
    }
}
