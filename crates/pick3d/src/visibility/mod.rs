//! Exact visibility.
//!
//! Take a sample of what is not yet known to be hidden, and look along its view ray. If nothing is in front, it is
//! visible. Otherwise subtract the whole shadow of what is in front, and go on until nothing is left. Where many things
//! are tested, a [`Tile`] gathers the occluders once, and its grid settles most tests with no ray.

mod area;
mod billboards;
mod curved;
mod cutouts;
mod discs;
mod expansion;
mod focus;
mod grid_layer;
mod grid_primitive;
mod grid_space;
mod occluder_plane;
mod occluders;
mod occlusion_grid;
mod rasterizer;
mod segment;
mod select;
mod tile;
mod tile_lookup;
mod tiling;

use std::rc::Rc;

use glam::{DVec2, DVec3};

use self::area::Fragments;
use self::discs::Disc;
use self::occluders::{Occluder, OcclusionRay, SamplePoint};
use self::tile::Tile;
use crate::base::Progress;
use crate::scene::Role;
use crate::screen::{Region, Screen};
use crate::traverse::{Accuracy, Instance, QueryContext, QueryOptions};

pub(crate) use billboards::select_billboards;
pub(crate) use focus::Focus;
pub(crate) use segment::ProjectedSegment;
pub(crate) use select::select_visible;

/// A point, a segment or a triangle whose visibility is asked, less the eye.
#[derive(Clone, Copy)]
pub(crate) struct Occludee<'s> {
    pub(crate) instance: &'s Instance<'s>,
    /// The primitive that it is or is part of. `None` for a part of a shape, which nothing of that shape hides.
    pub(crate) prim_index: Option<u32>,
    pub(crate) corners: &'s [DVec3],
}

/// Tests visibility in one rectangle of the screen, on one thread.
pub(crate) struct VisibilityTester<'a> {
    /// Over the objects that occlude.
    context: QueryContext<'a>,
    screen: Screen<'a>,
    point_size: f64,
    /// A disc's width in the world at depth zero, and its growth for each unit of depth.
    disc_width: (f64, f64),
    progress: &'a Progress<'a>,
    pub(crate) sees_through: bool,
    /// Once there is one, only what is in it matters.
    tile: Option<Rc<Tile<'a>>>,
    /// The outline of the last occluder found, as lines that are positive inside.
    shadow: Vec<DVec3>,
    /// That occluder, if it is one of the tile's triangles.
    last_triangle: Option<u32>,
    /// Kept to reuse its memory.
    fragments: Option<Box<Fragments>>,
    /// The ranges of fractions of a segment that are not yet known to be hidden.
    spans: Vec<[f64; 2]>,
    /// Room to cut a triangle to the window.
    clipping: Fragments,
    /// The last few that hid something, the latest first. The next sample is mostly behind one of them.
    recent: Vec<Occluder<'a>>,
    last_disc: Option<Disc>,
    /// The last object that a view ray met.
    last_instance: Option<Rc<Instance<'a>>>,
    samples: usize,
    /// What the hidden samples have cost, in the units of a tile's budget.
    pub(crate) work: usize,
    /// If there is one, it makes no tile, and finds nothing more hidden once its work is beyond it.
    pub(crate) budget: Option<usize>,
    /// Of the last sample that was tested against occluders, hidden or not.
    pub(crate) last_work: usize,
    focus: Option<Focus>,
    /// Whether the focus has been found to hold too much for a tile.
    pub(crate) is_crowded: bool,
}

impl<'a> VisibilityTester<'a> {
    #[inline(always)]
    pub(crate) fn new(
        context: &QueryContext<'a>,
        screen: Screen<'a>,
        options: &QueryOptions,
        progress: &'a Progress<'a>,
    ) -> Self {
        let width = |depth| {
            if options.point_size > 0.0 { options.point_size * screen.pixel_size()(depth) } else { 0.0 }
        };
        Self {
            context: QueryContext { accuracy: Accuracy::Exact, ..context.among(Role::OCCLUDING) },
            screen,
            point_size: options.point_size,
            disc_width: (width(0.0), width(1.0) - width(0.0)),
            progress,
            sees_through: options.visible_only == Some(false),
            tile: None,
            shadow: Vec::new(),
            last_triangle: None,
            fragments: None,
            clipping: Fragments::default(),
            spans: Vec::new(),
            recent: Vec::new(),
            last_disc: None,
            last_instance: None,
            samples: 0,
            work: 0,
            budget: None,
            last_work: 0,
            focus: None,
            is_crowded: false,
        }
    }

    /// Whether the occludee has a visible part in the region: some area of a triangle, or some length of a segment.
    fn is_visible_in(&mut self, region: Option<&Region>, occludee: &Occludee<'_>) -> bool {
        match occludee.corners {
            &[point] => self.screen.shown(point, &occludee.instance.sections).is_some_and(|position| {
                region.is_none_or(|region| region.touches(&[position]))
                    && self.is_point_visible(occludee, position)
            }),
            corners if occludee.instance.only_meets_a_section(corners) => false,
            [_, _] => self.has_visible_length_in(region, occludee),
            _ => self.has_visible_area_in(region, occludee),
        }
    }

    #[inline]
    pub(crate) fn is_over_budget(&self) -> bool {
        self.budget.is_some_and(|budget| self.work > budget)
    }

    /// Whether an occludee of one corner, which appears at this position, is visible.
    pub(crate) fn is_point_visible(&mut self, occludee: &Occludee<'_>, position: DVec2) -> bool {
        let ray = OcclusionRay { occludee, position, sample: SamplePoint::Weighted(DVec3::X), fragment: &[] };
        self.trace(&ray).is_none()
    }
}
