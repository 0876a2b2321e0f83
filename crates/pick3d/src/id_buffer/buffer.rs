//! A picture of ids, with what they stood for when it was drawn.

use glam::{DVec2, UVec2};

use super::codec::Codec;
use super::pixels::Pixels;
use super::plan::PixelGrid;
use super::table::{IdTable, Named};
use crate::base::{Error, Revision, Scalar, finite_vec2, non_negative};
use crate::camera::View;
use crate::scene::Scene;

/// The id of each pixel in part of a view, with the table and the view of the frame that was drawn.
///
/// Positions and radii are in the window's logical pixels, as for every query. All outside the buffer is background.
///
/// ```
/// # use pick3d::*;
/// use pick3d::id_buffer::{IdBuffer, IdTable};
/// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
/// let mut table = IdTable::new();
/// let lamp = table.add_object(7)?;
/// let buffer = IdBuffer::new(table, vec![0, 0, lamp], &view, [100, 50], [3, 1])?;
///
/// assert_eq!(buffer.name_at([100.5, 50.5])?, None);
/// let nearest = buffer.nearest([100.5, 50.5], 4.0)?.unwrap();
/// assert_eq!((nearest.id, nearest.pixels), (lamp, 2.0));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("color picking", "GPU picking", "selection buffer"))]
pub struct IdBuffer {
    ids: Vec<u32>,
    pub(super) grid: PixelGrid,
    table: IdTable,
    view: View,
    /// `None` if nothing in it is from a scene.
    revision: Option<Revision>,
}

/// A pixel that is not background, from [`IdBuffer::nearest`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct IdPixel {
    /// What it holds.
    pub id: u32,
    /// Its centre or, for the pixel under the cursor, the cursor.
    pub position: [f64; 2],
    /// How far that is from the cursor.
    pub pixels: f64,
}

impl IdBuffer {
    /// From ids that the caller has drawn, in rows from the top. They are of the rectangle with this top left corner
    /// and size, in the window's physical pixels. An id that the table lacks is an error.
    pub fn new(
        table: IdTable,
        ids: Vec<u32>,
        view: &View,
        corner: [u32; 2],
        size: [u32; 2],
    ) -> Result<Self, Error> {
        Error::unless(!size.contains(&0), "the size of the id buffer", "must not be zero")?;
        let origin = UVec2::from(corner).as_dvec2();
        let (grid, revision) =
            (PixelGrid { origin, size, scale_factor: view.viewport.scale_factor }, table.revision());
        Self::of(ids, grid, table, *view, revision)
    }

    /// The same from the pixels of each pass. Fewer passes than the table's ids need are an error.
    pub fn from_pixels(
        table: IdTable,
        codec: Codec,
        passes: &[Pixels<'_>],
        view: &View,
        corner: [u32; 2],
    ) -> Result<Self, Error> {
        let enough = passes.len() >= codec.passes(table.id_count()) as usize;
        Error::unless(enough, "the passes", "are too few for the table's ids")?;
        Self::new(table, codec.decode(passes)?, view, corner, passes[0].size())
    }

    pub(super) fn of(
        ids: Vec<u32>,
        grid: PixelGrid,
        table: IdTable,
        view: View,
        revision: impl Into<Option<Revision>>,
    ) -> Result<Self, Error> {
        let fits = ids.len() as u64 == u64::from(grid.size[0]) * u64::from(grid.size[1]);
        Error::unless(fits, "the ids", "must be one for each pixel")?;
        let are_known = ids.iter().copied().fold(0, u32::max) <= table.id_count();
        Error::unless(are_known, "a pixel", "holds an id that was not given out")?;
        Ok(Self { ids, grid, table, view, revision: revision.into() })
    }

    /// Its width and height, in physical pixels.
    pub fn size(&self) -> [u32; 2] {
        self.grid.size
    }

    /// In rows from the top.
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// What its ids stood for when it was drawn.
    pub fn table(&self) -> &IdTable {
        &self.table
    }

    /// The view that it was drawn from.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Whether the scene has been edited since. A stale buffer still answers for the frame that was drawn, so an
    /// object that it names may have moved or gone. One whose table has only tags is never stale.
    pub fn is_stale(&self, scene: &Scene) -> bool {
        self.revision.is_some_and(|revision| revision != scene.revision())
    }

    /// The id of the pixel that holds a position, or 0.
    pub fn id_at<S: Scalar>(&self, position: impl Into<[S; 2]>) -> Result<u32, Error> {
        let at = self.grid.to_buffer(finite_vec2(position, "the cursor")?);
        let is_inside = at.min_element() >= 0.0 && at.cmplt(UVec2::from(self.size()).as_dvec2()).all();
        Ok(if is_inside { self.id_of(at.as_uvec2()) } else { 0 })
    }

    /// What that id stands for.
    pub fn name_at<S: Scalar>(&self, position: impl Into<[S; 2]>) -> Result<Option<Named>, Error> {
        Ok(self.table.name(self.id_at(position)?))
    }

    /// The pixel under the cursor, unless it is background; failing that, the one with the nearest centre within the
    /// radius that is not. A tie goes to the upper, and then to the left one.
    pub fn nearest<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
    ) -> Result<Option<IdPixel>, Error> {
        let (cursor, radius) = (finite_vec2(cursor, "the cursor")?, non_negative(radius, "the radius")?);
        if let id @ 1.. = self.id_at(cursor)? {
            return Ok(Some(IdPixel { id, position: cursor.into(), pixels: 0.0 }));
        }
        let drawn =
            pixels(self.pixel_rect([cursor - radius, cursor + radius])).filter(|&at| self.id_of(at) != 0);
        let found = drawn.map(|at| {
            let centre = self.centre(at);
            IdPixel { id: self.id_of(at), position: centre.into(), pixels: centre.distance(cursor) }
        });
        Ok(found.filter(|found| found.pixels <= radius).min_by(|a, b| a.pixels.total_cmp(&b.pixels)))
    }

    #[inline]
    pub(super) fn id_of(&self, pixel: UVec2) -> u32 {
        self.ids[pixel.y as usize * self.grid.size[0] as usize + pixel.x as usize]
    }

    /// In logical pixels.
    #[inline]
    pub(super) fn centre(&self, pixel: UVec2) -> DVec2 {
        self.grid.to_window(pixel.as_dvec2() + 0.5)
    }

    /// The pixels that a window reaches into: the first, and the one past the last in both directions.
    pub(super) fn pixel_rect(&self, [min, max]: [DVec2; 2]) -> [UVec2; 2] {
        [self.grid.to_buffer(min).floor(), self.grid.to_buffer(max).ceil()]
            .map(|corner| corner.as_uvec2().min(self.size().into()))
    }
}

/// Those of a rectangle, in rows from the top.
pub(super) fn pixels([first, end]: [UVec2; 2]) -> impl Iterator<Item = UVec2> {
    (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| UVec2::new(x, y)))
}
