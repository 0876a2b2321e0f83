//! A picture of ids, before it is drawn.

use glam::DVec2;

use super::buffer::IdBuffer;
use super::drawable::Draw;
use super::table::IdTable;
use crate::base::{Error, Revision, finite_vec2, non_negative};
use crate::camera::View;
use crate::screen::ScreenRect;

/// The part of a view to draw. Positions are in logical pixels, and the buffer has physical ones.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("scissor", "pick rectangle"))]
pub enum Area {
    /// All of it.
    Viewport,
    /// A square that reaches this far from the cursor. Its middle pixel is centred on the cursor, not on the screen's
    /// own grid, so that it shows what a ray would hit.
    Around {
        /// The middle.
        cursor: [f64; 2],
        /// Zero gives one pixel.
        radius: f64,
    },
    /// The pixels of the viewport that the rectangle between two opposite corners touches.
    Rectangle([[f64; 2]; 2]),
}

/// What gets an id of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Granularity {
    /// Each object.
    Object,
    /// Each triangle, segment and point.
    Element,
}

/// Draws a [`Plan`]: on the CPU, or through a graphics API.
pub trait IdRenderer {
    /// Why it could not.
    type Error: std::error::Error + From<Error>;

    /// Draws the plan and waits for its pixels.
    fn render(&mut self, plan: Plan) -> Result<IdBuffer, Self::Error>;
}

/// All that must be drawn for one id buffer, from [`Query::plan`](crate::Query::plan).
///
/// It holds its own share of the geometry, so the scene may change while it is drawn and read back. Clear the ids to 0
/// and the depths to 1, and make the draws in order with a depth test of "less".
#[derive(Clone, Debug)]
#[doc(alias("draw list", "render list"))]
pub struct Plan {
    pub(super) grid: PixelGrid,
    pub(super) draws: Vec<Draw>,
    pub(super) table: IdTable,
    pub(super) view: View,
    pub(super) revision: Revision,
}

impl Plan {
    /// The width and height of the buffer. Neither is zero.
    pub fn size(&self) -> [u32; 2] {
        self.grid.size
    }

    /// The greatest id. Only what may be in the area has one.
    pub fn id_count(&self) -> u32 {
        self.table.id_count()
    }

    /// One for each object that may be in the area, and two more for the ends of lines that have a width.
    pub fn draws(&self) -> &[Draw] {
        &self.draws
    }

    /// The buffer, given the id of each pixel in rows from the top.
    pub fn into_buffer(self, ids: Vec<u32>) -> Result<IdBuffer, Error> {
        IdBuffer::of(ids, self.grid, self.table, self.view, self.revision)
    }
}

/// Where a buffer's pixels are in the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PixelGrid {
    /// The top left corner, in physical pixels.
    pub(super) origin: DVec2,
    pub(super) size: [u32; 2],
    pub(super) scale_factor: f64,
}

impl PixelGrid {
    pub(super) fn over(area: Area, view: &View) -> Result<Self, Error> {
        const MAX_SIDE: f64 = 65_536.0;
        let viewport = &view.viewport;
        let (scale_factor, whole) = (viewport.scale_factor, viewport.size.ceil());
        let (origin, extent) = match area {
            Area::Viewport => (viewport.offset, whole),
            Area::Around { cursor, radius } => {
                let middle = finite_vec2(cursor, "the cursor")? * scale_factor;
                let reach = DVec2::splat((non_negative(radius, "the radius")? * scale_factor).ceil());
                let before = reach.min((middle - viewport.offset).floor()).max(DVec2::ZERO);
                let after = reach.min((viewport.offset + viewport.size - middle).floor()).max(DVec2::ZERO);
                (middle - before - 0.5, before + after + 1.0)
            }
            Area::Rectangle([a, b]) => {
                let inside =
                    |corner| Ok(finite_vec2(corner, "the rectangle")? * scale_factor - viewport.offset);
                let (a, b): (DVec2, DVec2) = (inside(a)?, inside(b)?);
                let first = a.min(b).floor().clamp(DVec2::ZERO, whole - 1.0);
                (viewport.offset + first, a.max(b).ceil().clamp(first + 1.0, whole) - first)
            }
        };
        let what = "the id buffer";
        Error::unless(extent.max_element() <= MAX_SIDE, what, "must be at most 65,536 pixels a side")?;
        Error::unless_within(extent.element_product() as u64, viewport.most_pixels.into(), what, "pixels")?;
        Ok(Self { origin, size: extent.as_uvec2().into(), scale_factor })
    }

    /// From a position in logical pixels to one in the buffer's.
    #[inline(always)]
    pub(super) fn to_buffer(self, position: DVec2) -> DVec2 {
        position * self.scale_factor - self.origin
    }

    #[inline]
    pub(super) fn to_window(self, in_buffer: DVec2) -> DVec2 {
        (in_buffer + self.origin) / self.scale_factor
    }

    /// In logical pixels, with a margin of as many.
    pub(super) fn window(&self, margin: f64) -> ScreenRect {
        [self.to_window(DVec2::ZERO) - margin, self.to_window(self.size.map(f64::from).into()) + margin]
    }
}
