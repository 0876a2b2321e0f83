//! Drawing a plan with no GPU.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use glam::{DVec2, DVec3, IVec2, UVec2};

use super::buffer::IdBuffer;
use super::drawable::{Draw, Winding};
use super::frame_queue::AsyncIdRenderer;
use super::plan::{IdRenderer, PixelGrid, Plan};
use crate::base::{Error, Threads};
use crate::math::{clipped, orient2d};
use crate::screen::{GUARD_BAND, NodeProjector, RasterTile, Screen, ScreenBounds, ScreenTriangle};

const TILE_SIDE: i32 = 128;

/// Draws id buffers in software: for servers, tests and previews, and wherever there is no GPU.
///
/// It works in tiles, on all cores with the `rayon` feature, and skips what the trees show to be hidden. Its geometry
/// and depths are `f64`, and its pictures are the same on every machine.
///
/// ```
/// # use pick3d::*;
/// use pick3d::id_buffer::{Area, CpuRenderer, Granularity, IdRenderer};
/// # let scene = Scene::new();
/// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
/// let plan = scene.query(&view).plan(Area::Viewport, Granularity::Element)?;
/// let buffer = CpuRenderer.render(plan)?;
/// assert_eq!(buffer.size(), [800, 600]);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[doc(alias("software rasterizer"))]
pub struct CpuRenderer;

impl IdRenderer for CpuRenderer {
    type Error = Error;

    fn render(&mut self, plan: Plan) -> Result<IdBuffer, Error> {
        let size = UVec2::from(plan.size()).as_ivec2();
        let tiles = (size + TILE_SIDE - 1) / TILE_SIDE;
        let mut bins = vec![Vec::new(); tiles.element_product() as usize];
        for draw in &plan.draws {
            let [min, max] = draw.exact.window.map(|corner| plan.grid.to_buffer(corner));
            let margin = f64::from(draw.size) / 2.0;
            let [first, last] = [min - margin, max + margin]
                .map(|at| (at.as_ivec2() / TILE_SIDE).clamp(IVec2::ZERO, tiles - 1));
            for y in first.y..=last.y {
                (first.x..=last.x).for_each(|x| bins[(y * tiles.x + x) as usize].push(draw));
            }
        }
        let corner = |number: i32| IVec2::new(number % tiles.x, number / tiles.x) * TILE_SIDE;
        let drawn =
            Threads::All.map(bins.into_iter().zip(0..).collect(), |(draws, number): (Vec<&Draw>, i32)| {
                let (min, extent) = (corner(number), (size - corner(number)).min(IVec2::splat(TILE_SIDE)));
                (!draws.is_empty()).then(|| draw_tile(&plan, &draws, min, extent))
            });
        let mut ids = vec![0; size.element_product() as usize];
        for (tile, number) in drawn.iter().zip(0..) {
            let (min, width) = (corner(number), (size.x - corner(number).x).min(TILE_SIDE) as usize);
            for (row, y) in tile.iter().flat_map(|ids| ids.chunks(width)).zip(min.y..) {
                ids[(y * size.x + min.x) as usize..][..width].copy_from_slice(row);
            }
        }
        plan.into_buffer(ids)
    }
}

/// There is no GPU to hand the work to, so `start` draws the whole plan, and its buffer is ready at once.
impl AsyncIdRenderer for CpuRenderer {
    type Readback = IdBuffer;

    fn start(&mut self, plan: Plan) -> Result<IdBuffer, Error> {
        self.render(plan)
    }

    fn is_ready(_: &IdBuffer) -> Result<bool, Error> {
        Ok(true)
    }

    fn finish(buffer: IdBuffer) -> Result<IdBuffer, Error> {
        Ok(buffer)
    }
}

fn draw_tile(plan: &Plan, draws: &[&Draw], min: IVec2, size: IVec2) -> Vec<u32> {
    let (grid, tile) = (plan.grid, RefCell::new(RasterTile::new(min, size)));
    let (mut guard_band, mut in_tile) = (Screen::of(&plan.view), Screen::of(&plan.view));
    guard_band.window = grid.window(GUARD_BAND / 4.0 / grid.scale_factor);
    let on_top = draws.partition_point(|draw| draw.exact.is_on_top);
    for (number, &draw) in draws.iter().enumerate() {
        if number == on_top && on_top > 0 {
            tile.borrow_mut().bring_to_front();
        }
        let (rasterizer, margin) =
            (DrawRasterizer { draw, grid, screen: &guard_band }, f64::from(draw.size) / 2.0);
        in_tile.window =
            [min.as_dvec2() - margin, (min + size).as_dvec2() + margin].map(|at| grid.to_window(at));
        let (tree, exact) = (draw.drawable.primitives().tree(), &draw.exact);
        let reach = exact.transform.transform_point3(tree.frame.anchor).length()
            + (exact.transform.matrix3.abs() * DVec3::ONE).element_sum() * 2.0 / tree.frame.scale;
        let is_open = |screen_bounds: &ScreenBounds| {
            let [min, max] = screen_bounds.window.map(|corner| grid.to_buffer(corner));
            !tile.borrow().hides(min - margin, max + margin, rasterizer.linear_depth(screen_bounds.depth))
        };
        let projector = NodeProjector::new(&in_tile, &tree.frame, &exact.transform, &exact.sections);
        projector.nearest(tree, &|depth| (1.0 + depth / reach) as f32, &is_open, &|_| {}, &mut |leaf| {
            rasterizer.leaf(&mut tile.borrow_mut(), leaf.prim_indices);
            ControlFlow::Continue(())
        });
    }
    tile.into_inner().ids
}

struct DrawRasterizer<'a> {
    draw: &'a Draw,
    grid: PixelGrid,
    /// Its window is the same for every tile, so that they all clip a triangle alike.
    screen: &'a Screen<'a>,
}

impl DrawRasterizer<'_> {
    #[inline(always)]
    fn linear_depth(&self, depth: f64) -> f64 {
        match self.screen.view.perspective {
            true if depth > 0.0 => -depth.recip(),
            true => f64::NEG_INFINITY,
            false => depth,
        }
    }

    #[inline(always)]
    fn to_raster(&self, position: DVec2, point: DVec3) -> DVec3 {
        self.grid.to_buffer(position).extend(self.linear_depth(self.screen.depth(point)))
    }

    fn leaf(&self, tile: &mut RasterTile, prim_indices: Range<u32>) {
        let Draw { drawable, runs, exact, .. } = self.draw;
        let primitives = drawable.primitives();
        let runs = &runs[runs.partition_point(|run| run.elements.end <= prim_indices.start)..];
        for run in runs.iter().take_while(|run| run.elements.start < prim_indices.end) {
            for prim_index in
                prim_indices.start.max(run.elements.start)..prim_indices.end.min(run.elements.end)
            {
                let id = run.first_id + run.id_step * (prim_index - run.elements.start);
                let corners = primitives.prim_corners(prim_index).transformed(&exact.transform);
                let shown =
                    |corner: DVec3| Some(self.to_raster(self.screen.shown(corner, &exact.sections)?, corner));
                if let [a, b, c] = *corners
                    && drawable.cutout.is_none()
                    && let (Some(a), Some(b), Some(c)) = (shown(a), shown(b), shown(c))
                {
                    if !self.culls([a, b, c]) {
                        tile.triangle([a, b, c], id, |_| true);
                    }
                } else {
                    self.element(tile, prim_index, &corners, id);
                }
            }
        }
    }

    /// Any element, clipped and cut out.
    fn element(&self, tile: &mut RasterTile, prim_index: u32, corners: &[DVec3], id: u32) {
        let (Draw { drawable, exact, size, .. }, screen) = (self.draw, self.screen);
        if let [point] = *drawable.end.map_or(corners, |end| &corners[end..=end]) {
            if let Some(position) = screen.shown(point, &exact.sections) {
                tile.disc(self.to_raster(position, point), f64::from(*size) / 2.0, id);
            }
            return;
        }
        let mut kept = clipped(corners, screen.limits(&exact.sections));
        kept.iter_mut().for_each(|point| *point = self.to_raster(screen.position(*point), *point));
        match (corners, &kept[..]) {
            ([_, _], &[a, b]) => tile.stroke([a, b], f64::from(*size), id),
            (&[a, b, c], [first, rest @ ..]) => {
                let triangle_mask = drawable
                    .cutout
                    .as_ref()
                    .and_then(|cutout| cutout.triangle_mask(drawable.triangle(prim_index)?));
                let mask = triangle_mask
                    .and_then(|triangle_mask| Some((triangle_mask, ScreenTriangle::new(screen, [a, b, c])?)));
                let is_opaque = |at| {
                    mask.as_ref().is_none_or(|(triangle_mask, screen_triangle)| {
                        triangle_mask.block(screen_triangle.weights(self.grid.to_window(at))).is_opaque
                    })
                };
                let fan = rest.windows(2).map(|side| [*first, side[0], side[1]]);
                fan.filter(|&corners| !self.culls(corners))
                    .for_each(|corners| tile.triangle(corners, id, is_opaque));
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn culls(&self, [a, b, c]: [DVec3; 3]) -> bool {
        self.draw.cull.is_some_and(|cull| {
            (orient2d(a.truncate(), b.truncate(), c.truncate()) > 0.0) == (cull == Winding::Clockwise)
        })
    }
}
