//! From the screen and the world to the cells and depths of a tile's grid.

use glam::{DVec2, DVec3};

use super::grid_primitive::{GridVertex, Margin};
use crate::base::hash_point;
use crate::geometry::CONTACT_FACTOR;
use crate::math::Bounds;
use crate::screen::Screen;
use crate::traverse::Instance;

#[derive(Clone, Copy)]
pub(super) struct TileVertex {
    /// Less the eye.
    pub(super) point: DVec3,
    /// Its cell is NaN if it is cut away, or very far from the tile.
    pub(super) on_grid: GridVertex,
}

impl TileVertex {
    /// Stands in for a vertex that no triangle in the tile has.
    pub(super) const UNUSED: Self =
        Self { point: DVec3::NAN, on_grid: GridVertex { cell: DVec2::NAN, depth: f64::INFINITY, hash: 0 } };
}

/// From the screen to a grid.
#[derive(Clone, Copy)]
pub(super) struct GridSpace {
    pub(super) origin: DVec2,
    pub(super) cells_per_pixel: DVec2,
    pub(super) cell_size: DVec2,
    pub(super) is_perspective: bool,
    /// A depth in the tile, and the cells that a world unit covers there. They keep depths within f32's reach.
    pub(super) depth: f64,
    pub(super) cells_per_unit: f64,
    /// A cell's size for each unit of depth.
    pub(super) cell_angle: f64,
}

impl GridSpace {
    /// For so many cells over a rectangle.
    pub(super) fn new(screen: &Screen<'_>, extent: DVec2, cells: DVec2) -> Self {
        let (origin, is_perspective) = (screen.window[0], screen.view.perspective);
        Self {
            origin,
            cells_per_pixel: cells / extent,
            cell_size: extent / cells,
            is_perspective,
            depth: 1.0,
            cells_per_unit: 1.0,
            cell_angle: 1.0,
        }
    }

    /// Measures depths from that of this object.
    pub(super) fn centre_on(&mut self, screen: &Screen<'_>, instance: &Instance<'_>) {
        // A pose may leave no face that is finite.
        let centre = instance.bounded.bounds.filter(Bounds::is_proper).map_or(DVec3::ZERO, |it| it.centre());
        let depth = screen.depth(instance.transform.transform_point3(centre));
        self.depth = if self.is_perspective {
            depth.abs().max(instance.error_bound).max(f64::MIN_POSITIVE)
        } else {
            depth
        };
        self.cells_per_unit = self.cells_per_pixel.max_element() / screen.pixel_size()(self.depth);
        self.cell_angle = (self.cells_per_unit * self.depth).recip();
    }

    #[inline(always)]
    pub(super) fn cell(&self, position: DVec2) -> DVec2 {
        (position - self.origin) * self.cells_per_pixel
    }

    #[inline(always)]
    pub(super) fn position(&self, cell: DVec2) -> DVec2 {
        cell * self.cell_size + self.origin
    }

    /// An equation over the screen, as one over the cells.
    #[inline(always)]
    pub(super) fn line(&self, line: DVec3) -> DVec3 {
        (line.truncate() * self.cell_size).extend(line.dot(self.origin.extend(1.0)))
    }

    /// The grid's measure of a depth, which is linear across the screen.
    #[inline(always)]
    pub(super) fn depth(&self, depth: f64) -> f64 {
        match self.is_perspective {
            true if depth > 0.0 => -self.depth / depth,
            true => f64::NEG_INFINITY,
            false => (depth - self.depth) * self.cells_per_unit,
        }
    }

    /// That measure across the screen, of the plane with this normal through a point less the eye.
    pub(super) fn depth_plane(&self, screen: &Screen<'_>, normal: DVec3, point: DVec3) -> DVec3 {
        let [start, dir] = screen.along_view_rays(normal.extend(-normal.dot(point)));
        self.line(if self.is_perspective {
            dir * (self.depth / start.z)
        } else {
            (start / -dir.z - DVec3::Z * self.depth) * self.cells_per_unit
        })
    }

    /// For vertices that may be off by `error`, from this measure of depth on.
    #[inline(always)]
    pub(super) fn margin(&self, error: f64, nearest: f64) -> Margin {
        let (cells_per_unit, depth_per_cell) = match self.is_perspective {
            true => (-nearest * self.cells_per_unit, -nearest * self.cell_angle),
            false => (self.cells_per_unit, 1.0),
        };
        let cells = error * cells_per_unit;
        Margin { cells, depth: CONTACT_FACTOR * cells * depth_per_cell, depth_per_cell }
    }
}

#[inline(always)]
pub(super) fn vertex(
    space: &GridSpace,
    screen: &Screen<'_>,
    instance: &Instance<'_>,
    point: DVec3,
) -> TileVertex {
    // Farther off, a line through it would be too rough within the tile.
    const FARTHEST_CELL: f64 = 1e6;
    let mut on_grid = unclipped(space, screen, point);
    if !(screen.is_uncut(point, &instance.sections) && on_grid.cell.abs().element_sum() < FARTHEST_CELL) {
        on_grid.cell = DVec2::NAN;
    }
    TileVertex { point, on_grid }
}

#[inline(always)]
pub(super) fn unclipped(space: &GridSpace, screen: &Screen<'_>, point: DVec3) -> GridVertex {
    GridVertex {
        cell: space.cell(screen.position(point)),
        depth: space.depth(screen.depth(point)),
        hash: hash_point(point),
    }
}

/// Twice the area of a triangle in cells, or zero if the screen cannot tell it from a line.
#[inline(always)]
pub(super) fn area_in_cells(space: &GridSpace, screen: &Screen<'_>, [a, b, c]: [DVec2; 3]) -> f64 {
    let (u, v) = (b - a, c - a);
    let least = screen.epsilon * space.cells_per_pixel.max_element() * u.abs().max(v.abs()).max_element();
    if u.perp_dot(v).abs() > least { u.perp_dot(v) } else { 0.0 }
}
