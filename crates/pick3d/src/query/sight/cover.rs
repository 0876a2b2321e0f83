//! A grid over the screen that proves most hidden things hidden without a ray.
//!
//! Add up the directed edges of some triangles that reach a cell. If they all cancel, the triangles cover every point
//! of the cell equally often; so if one covers its centre, they leave no gap in it, however small they are. Edges are
//! added as 64-bit hashes, which needs no knowledge of neighbours.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use glam::{DVec2, DVec3, UVec2};

use super::Stage;
use crate::bvh::STOP;
use crate::geometry::Simplices;
use crate::math::convex::extremes;
use crate::math::{Overlap, turn};
use crate::query::gather::Zone;
use crate::query::instance::Instance;
use crate::query::outward::Outward;
use crate::query::screen_zone::ScreenZone;
use crate::view::{Footprint, Window};
use crate::{Cull, Geometry, Region};

const TRIANGLES_PER_CELL: usize = 24;
const MOST_CELLS: usize = 1 << 20;
/// A triangle that is more cells across is left out: it hides so much that its own shadow is as quick.
const WIDEST_TRIANGLE: u32 = 12;

pub(super) struct Cover {
    origin: DVec2,
    cells_per_pixel: DVec2,
    size: UVec2,
    /// For each cell, a depth beyond which everything in it is hidden.
    depths: Vec<f64>,
}

/// The triangles of one winding that have reached a cell since it was last covered.
#[derive(Clone, Copy)]
struct Sheet {
    open_edges: u64,
    deepest: f64,
    covers_centre: bool,
}

impl Sheet {
    const EMPTY: Self = Self { open_edges: 0, deepest: f64::NEG_INFINITY, covers_centre: false };
}

impl Cover {
    pub(super) fn of(stage: &Stage<'_>, region: &Region) -> Self {
        let [min, max] = stage.screen.window;
        let cells = (triangles_in(stage, region) / TRIANGLES_PER_CELL).clamp(1, MOST_CELLS) as f64;
        let extent = (max - min).max(DVec2::splat(stage.screen.grain));
        let size = (extent * (cells / extent.element_product()).sqrt())
            .ceil()
            .clamp(DVec2::ONE, DVec2::splat(cells));
        let count = size.element_product() as usize;
        let cover = Self {
            origin: min,
            cells_per_pixel: size / extent,
            size: size.as_uvec2(),
            depths: vec![f64::INFINITY; count],
        };
        let (cover, mut sheets) = (RefCell::new(cover), vec![[Sheet::EMPTY; 2]; count]);
        let mut leaves = 0_usize;
        // Near things first, so that most of what they hide is never read.
        Outward::by_depth(&stage.scope, &stage.screen).walk(
            &|footprint| {
                let [min, max] = cover.borrow().grown(footprint.window);
                let matters =
                    region.overlap(min, max) != Overlap::Outside && !cover.borrow().hides(footprint);
                matters.then_some(footprint.depth)
            },
            &|instance| matches!(instance.asset.geometry, Geometry::Mesh(_)) && stage.scope.accept.is_none(),
            &mut |instance, leaf, _| {
                cover.borrow_mut().add_leaf(stage, instance, leaf.places, &mut sheets);
                leaves += 1;
                if leaves.is_multiple_of(4096) {
                    stage.progress.advance(0);
                }
                if stage.progress.is_cancelled() { STOP } else { f64::INFINITY }
            },
        );
        cover.into_inner()
    }

    #[inline]
    pub(super) fn hides(&self, footprint: &Footprint) -> bool {
        let [first, last] = footprint.window.map(|corner| self.cell(self.in_cells(corner)));
        (first.y..=last.y).all(|y| {
            let row = self.depths.get(self.index(first.with_y(y))..=self.index(last.with_y(y)));
            row.is_some_and(|row| row.iter().all(|&depth| depth < footprint.depth))
        })
    }

    /// By a cell, since a cell on the region's border needs its triangles outside the region too.
    fn grown(&self, [min, max]: Window) -> Window {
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
        stage: &Stage<'_>,
        instance: &Instance<'_>,
        places: Range<u32>,
        sheets: &mut [[Sheet; 2]],
    ) {
        let (Some(simplices), screen) = (instance.simplices(), &stage.screen) else { return };
        let is_solid =
            |&place: &u32| stage.scope.stencil(instance.placed, || simplices.triangle(place)).is_none();
        for corners in places.filter(is_solid).filter_map(|place| instance.simplex(simplices, place)) {
            let flat =
                |corner: usize| Some(self.in_cells(screen.uncut(corners[corner], &instance.sections)?));
            let (Some(a), Some(b), Some(c)) = (flat(0), flat(1), flat(2)) else { continue };
            let winding = turn(a, b, c);
            let is_culled = instance.cull == Cull::Back && screen.faces_eye(winding) == instance.is_mirrored;
            if winding != 0.0 && !is_culled {
                let depths =
                    DVec3::new(screen.depth(corners[0]), screen.depth(corners[1]), screen.depth(corners[2]));
                let depths = [depths.min_element(), depths.max_element() + 2.0 * instance.blur];
                let corners = if winding > 0.0 { [a, b, c] } else { [a, c, b] };
                self.add(corners, depths, sheets, usize::from(winding > 0.0));
            }
        }
    }

    /// The corners are in cells, and turn anticlockwise.
    #[inline]
    fn add(
        &mut self,
        corners: [DVec2; 3],
        [nearest, deepest]: [f64; 2],
        sheets: &mut [[Sheet; 2]],
        winding: usize,
    ) {
        let [min, max] = extremes(&corners);
        if !(max - min).cmple(DVec2::splat(WIDEST_TRIANGLE.into())).all() {
            return;
        }
        let cells = [self.cell(corners[0]), self.cell(corners[1]), self.cell(corners[2])];
        let hashes = [scramble(corners[0]), scramble(corners[1]), scramble(corners[2])];
        let (first, last) = (cells[0].min(cells[1]).min(cells[2]), cells[0].max(cells[1]).max(cells[2]));
        for y in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                let (cell, index) = (UVec2::new(x, y), self.index(UVec2::new(x, y)));
                if nearest >= self.depths[index] {
                    continue;
                }
                let sheet = &mut sheets[index][winding];
                let centre = cell.as_dvec2() + 0.5;
                let mut has_centre = !sheet.covers_centre && (centre.cmpge(min) & centre.cmple(max)).all();
                for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                    if (cell.cmpge(cells[from].min(cells[to])) & cell.cmple(cells[from].max(cells[to]))).all()
                    {
                        sheet.open_edges = sheet.open_edges.wrapping_add(edge_hash(hashes[from], hashes[to]));
                    }
                    has_centre = has_centre && turn(corners[from], corners[to], centre) >= 0.0;
                }
                sheet.covers_centre |= has_centre;
                sheet.deepest = sheet.deepest.max(deepest);
                if sheet.open_edges == 0 {
                    if sheet.covers_centre {
                        self.depths[index] = self.depths[index].min(sheet.deepest);
                    }
                    *sheet = Sheet::EMPTY;
                }
            }
        }
    }
}

fn triangles_in(stage: &Stage<'_>, region: &Region) -> usize {
    let zone = ScreenZone { screen: stage.screen, region };
    let mut count = 0_usize;
    stage.scope.instances_in(&zone, &mut |instance| {
        if let Some(Simplices::Triangles(mesh)) =
            instance.simplices().filter(|_| count < MOST_CELLS * TRIANGLES_PER_CELL)
        {
            let tree = &mesh.elements().tree;
            let _ = tree.classify(
                &mut zone.judge(&tree.frame, &instance.transform, &instance.sections),
                &mut |places, _| {
                    count = count.saturating_add(places.len());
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
fn scramble(corner: DVec2) -> u64 {
    mix(mix(corner.x.to_bits() ^ 1).wrapping_add(corner.y.to_bits()))
}

/// Changes sign with the direction, and does not cancel round a loop.
#[inline(always)]
fn edge_hash(from: u64, to: u64) -> u64 {
    let hash = mix(from ^ to) | 1;
    if from < to { hash } else { hash.wrapping_neg() }
}
