//! Draws a triangle into a tile's grid.

use fearless_simd::prelude::*;
use glam::DVec3;

use super::grid_primitive::{GridOccluder, GridVertex};
use super::grid_space::{GridSpace, area_in_cells, unclipped};
use super::occlusion_grid::OcclusionGrid;
use crate::base::with_simd;
use crate::math::{clipped, extremes};
use crate::screen::Screen;
use crate::traverse::Instance;

#[derive(Clone, Copy)]
pub(super) struct TileTriangle {
    pub(super) on_grid: GridOccluder,
    pub(super) vertices: [u32; 3],
    pub(super) instance: u32,
    pub(super) prim_index: Option<u32>,
    /// Its place among the tile's leaves, if it is the whole of a primitive.
    pub(super) leaf: Option<u32>,
    pub(super) is_clockwise: bool,
}

pub(super) struct Rasterizer<'d> {
    pub(super) grid: &'d mut OcclusionGrid,
    pub(super) reached: &'d mut Vec<(u32, u32)>,
    pub(super) space: &'d GridSpace,
    pub(super) screen: &'d Screen<'d>,
    pub(super) instance: &'d Instance<'d>,
    pub(super) triangles: &'d mut Vec<TileTriangle>,
    pub(super) triangle: TileTriangle,
    pub(super) error: f64,
    pub(super) is_solid: bool,
}

impl Rasterizer<'_> {
    /// Returns whether it is already hidden, with its sides and corners.
    #[inline(always)]
    pub(super) fn triangle<S: Simd>(&mut self, simd: S, [a, b, c]: [&GridVertex; 3]) -> bool {
        let (bounds, nearest) = (extremes(&[a.cell, b.cell, c.cell]), a.depth.min(b.depth).min(c.depth));
        let margin = self.space.margin(self.error, nearest);
        if self.grid.hides(simd, bounds, nearest - margin.depth) {
            return true;
        }
        let area = area_in_cells(self.space, self.screen, [a.cell, b.cell, c.cell]);
        if area == 0.0 || self.instance.culls_winding(self.screen, area) {
            return false;
        }
        let corners = if area > 0.0 { [a, b, c] } else { [a, c, b] };
        let (id, listed) = (self.triangles.len() as u32, self.reached.len());
        let on_grid = self.grid.add(
            simd,
            corners,
            usize::from(area > 0.0),
            margin,
            self.is_solid,
            #[inline(always)]
            |block, lanes| {
                self.reached.push((block as u32, id << 8 | lanes));
            },
        );
        if self.reached.len() > listed {
            self.triangles.push(TileTriangle { on_grid, is_clockwise: area < 0.0, ..self.triangle });
        }
        self.reached.len() == listed
    }

    /// Neighbours are cut at the very same points, so their edges still cancel.
    #[cold]
    pub(super) fn clipped(&mut self, corners: [DVec3; 3]) {
        let ([min, max], sections) = (self.screen.window, &self.instance.sections);
        self.triangle.leaf = None;
        let guard_band = self.screen.grown(max - min);
        let kept = clipped(&corners, guard_band.limits(sections));
        let kept: Vec<_> = kept.into_iter().map(|point| unclipped(self.space, self.screen, point)).collect();
        if kept.iter().all(|corner| corner.cell.is_finite()) {
            for side in kept.windows(2).skip(1) {
                with_simd!(simd => self.triangle(simd, [&kept[0], &side[0], &side[1]]));
            }
        }
    }
}
