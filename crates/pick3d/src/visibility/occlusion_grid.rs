//! A grid over the screen that proves most hidden things hidden without a ray.
//!
//! Add up the directed edges of some triangles that reach a cell. If they all cancel, the triangles cover every point
//! of the cell equally often; so if one covers its centre, they leave no gap in it, however small they are. Edges are
//! added as 64-bit hashes, which needs no knowledge of neighbours.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use glam::{DVec2, DVec3, UVec2};

use super::VisibilityContext;
use crate::bvh::STOP;
use crate::geometry::Primitives;
use crate::math::{Overlap, extremes, orient2d};
use crate::screen::{Region, ScreenBounds, ScreenRect};
use crate::traverse::{Cull, Instance, OverlapShape, RegionFrustum, ScreenTraversal};

const TRIANGLES_PER_CELL: usize = 24;
const MAX_CELLS: usize = 1 << 20;
/// A triangle that is more cells across is left out: it hides so much that its own shadow is as quick.
const WIDEST_TRIANGLE: u32 = 12;

pub(super) struct OcclusionGrid {
    origin: DVec2,
    cells_per_pixel: DVec2,
    size: UVec2,
    /// For each cell, a depth beyond which everything in it is hidden.
    depths: Vec<f64>,
}

/// The triangles of one winding that have reached a cell since it was last covered.
#[derive(Clone, Copy)]
struct CoverageLayer {
    open_edges: u64,
    deepest: f64,
    covers_centre: bool,
}

impl CoverageLayer {
    const EMPTY: Self = Self { open_edges: 0, deepest: f64::NEG_INFINITY, covers_centre: false };
}

impl OcclusionGrid {
    pub(super) fn of(shared: &VisibilityContext<'_>, region: &Region) -> Self {
        let [min, max] = shared.screen.window;
        let cells = (triangles_in(shared, region) / TRIANGLES_PER_CELL).clamp(1, MAX_CELLS) as f64;
        let extent = (max - min).max(DVec2::splat(shared.screen.epsilon));
        let size = (extent * (cells / extent.element_product()).sqrt())
            .ceil()
            .clamp(DVec2::ONE, DVec2::splat(cells));
        let count = size.element_product() as usize;
        let grid = Self {
            origin: min,
            cells_per_pixel: size / extent,
            size: size.as_uvec2(),
            depths: vec![f64::INFINITY; count],
        };
        let (grid, mut layers) = (RefCell::new(grid), vec![[CoverageLayer::EMPTY; 2]; count]);
        let mut leaves = 0_usize;
        // Near things first, so that most of what they hide is never read.
        ScreenTraversal::by_depth(&shared.context, &shared.screen).walk(
            &|screen_bounds| {
                let [min, max] = grid.borrow().grown(screen_bounds.window);
                let matters =
                    region.overlap(min, max) != Overlap::Outside && !grid.borrow().hides(screen_bounds);
                matters.then_some(screen_bounds.depth)
            },
            &|instance| instance.bounded.geometry.as_mesh().is_some() && shared.context.accept.is_none(),
            &mut |instance, leaf, _| {
                grid.borrow_mut().add_leaf(shared, instance, leaf.prim_indices, &mut layers);
                leaves += 1;
                if leaves.is_multiple_of(4096) {
                    shared.progress.advance(0);
                }
                if shared.progress.is_cancelled() { STOP } else { f64::INFINITY }
            },
        );
        grid.into_inner()
    }

    #[inline]
    pub(super) fn hides(&self, screen_bounds: &ScreenBounds) -> bool {
        let [first, last] = screen_bounds.window.map(|corner| self.cell(self.in_cells(corner)));
        (first.y..=last.y).all(|y| {
            let row = self.depths.get(self.index(first.with_y(y))..=self.index(last.with_y(y)));
            row.is_some_and(|row| row.iter().all(|&depth| depth < screen_bounds.depth))
        })
    }

    /// By a cell, since a cell on the region's border needs its triangles outside the region too.
    fn grown(&self, [min, max]: ScreenRect) -> ScreenRect {
        [min - self.cells_per_pixel.recip(), max + self.cells_per_pixel.recip()]
    }

    #[inline(always)]
    fn in_cells(&self, position: DVec2) -> DVec2 {
        (position - self.origin) * self.cells_per_pixel
    }

    /// The cells at the rim stand for everything beyond it as well.
    #[inline(always)]
    fn cell(&self, in_cells: DVec2) -> UVec2 {
        in_cells.as_uvec2().min(self.size - 1)
    }

    #[inline(always)]
    fn index(&self, cell: UVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    fn add_leaf(
        &mut self,
        shared: &VisibilityContext<'_>,
        instance: &Instance<'_>,
        prim_indices: Range<u32>,
        layers: &mut [[CoverageLayer; 2]],
    ) {
        let (Some(primitives), screen) = (instance.primitives(), &shared.screen) else { return };
        let is_solid = |&prim_index: &u32| {
            shared.context.triangle_mask(instance.record, || primitives.triangle(prim_index)).is_none()
        };
        for corners in prim_indices
            .filter(is_solid)
            .filter_map(|prim_index| instance.prim_corners(primitives, prim_index))
        {
            let flat =
                |corner: usize| Some(self.in_cells(screen.uncut(corners[corner], &instance.sections)?));
            let (Some(a), Some(b), Some(c)) = (flat(0), flat(1), flat(2)) else { continue };
            let winding = orient2d(a, b, c);
            let is_culled = instance.cull == Cull::Back && screen.faces_eye(winding) == instance.is_mirrored;
            if winding != 0.0 && !is_culled {
                let depths =
                    DVec3::new(screen.depth(corners[0]), screen.depth(corners[1]), screen.depth(corners[2]));
                let depths = [depths.min_element(), depths.max_element() + 2.0 * instance.error_bound];
                let corners = if winding > 0.0 { [a, b, c] } else { [a, c, b] };
                self.add(corners, depths, layers, usize::from(winding > 0.0));
            }
        }
    }

    /// The corners are in cells, and turn anticlockwise.
    #[inline]
    fn add(
        &mut self,
        corners: [DVec2; 3],
        [nearest, deepest]: [f64; 2],
        layers: &mut [[CoverageLayer; 2]],
        winding: usize,
    ) {
        let [min, max] = extremes(&corners);
        if !(max - min).cmple(DVec2::splat(WIDEST_TRIANGLE.into())).all() {
            return;
        }
        let cells = [self.cell(corners[0]), self.cell(corners[1]), self.cell(corners[2])];
        let hashes = [hash_corner(corners[0]), hash_corner(corners[1]), hash_corner(corners[2])];
        let (first, last) = (cells[0].min(cells[1]).min(cells[2]), cells[0].max(cells[1]).max(cells[2]));
        for y in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                let (cell, index) = (UVec2::new(x, y), self.index(UVec2::new(x, y)));
                if nearest >= self.depths[index] {
                    continue;
                }
                let layer = &mut layers[index][winding];
                let centre = cell.as_dvec2() + 0.5;
                let mut has_centre = !layer.covers_centre && (centre.cmpge(min) & centre.cmple(max)).all();
                for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                    if (cell.cmpge(cells[from].min(cells[to])) & cell.cmple(cells[from].max(cells[to]))).all()
                    {
                        layer.open_edges = layer.open_edges.wrapping_add(edge_hash(hashes[from], hashes[to]));
                    }
                    has_centre = has_centre && orient2d(corners[from], corners[to], centre) >= 0.0;
                }
                layer.covers_centre |= has_centre;
                layer.deepest = layer.deepest.max(deepest);
                if layer.open_edges == 0 {
                    if layer.covers_centre {
                        self.depths[index] = self.depths[index].min(layer.deepest);
                    }
                    *layer = CoverageLayer::EMPTY;
                }
            }
        }
    }
}

fn triangles_in(shared: &VisibilityContext<'_>, region: &Region) -> usize {
    let frustum = RegionFrustum { screen: shared.screen, region };
    let mut count = 0_usize;
    shared.context.instances_in(&frustum, &mut |instance| {
        if let Some(Primitives::Triangles(mesh)) =
            instance.primitives().filter(|_| count < MAX_CELLS * TRIANGLES_PER_CELL)
        {
            let tree = &mesh.blas().tree;
            let _ = tree.classify(
                &mut frustum.node_test(&tree.frame, &instance.transform, &instance.sections),
                &mut |prim_indices, _| {
                    count = count.saturating_add(prim_indices.len());
                    ControlFlow::Continue(())
                },
            );
        }
    });
    count
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
#[inline(always)]
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

#[inline(always)]
fn hash_corner(corner: DVec2) -> u64 {
    mix(mix(corner.x.to_bits() ^ 1).wrapping_add(corner.y.to_bits()))
}

/// Changes sign with the direction, and does not cancel round a loop.
#[inline(always)]
fn edge_hash(from: u64, to: u64) -> u64 {
    let hash = mix(from ^ to) | 1;
    if from < to { hash } else { hash.wrapping_neg() }
}
