//! All that may hide something in one rectangle of the screen, gathered once for many tests.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use fearless_simd::prelude::*;
use glam::{DVec2, DVec3};

use super::discs::DiscGrid;
use super::grid_layer::Layer;
use super::grid_primitive::GridOccluder;
use super::grid_space::{GridSpace, TileVertex, vertex};
use super::occlusion_grid::OcclusionGrid;
use super::rasterizer::{Rasterizer, TileTriangle};
use super::tile_lookup::TileIndexes;
use super::tiling::MAX_CELLS;
use super::{Occludee, VisibilityTester};
use crate::base::{count_visits, set_bits, vec_in_huge_pages, with_simd};
use crate::bvh::Leaf;
use crate::scene::Role;
use crate::screen::{Screen, ScreenBounds, ScreenRect};
use crate::traverse::{Instance, MeshletCuller, ScreenTraversal, break_if};

/// A leaf that was not known to be hidden when it was reached.
pub(super) struct TileLeaf {
    pub(super) instance: u32,
    pub(super) leaf: Leaf,
    /// A bit for each of its primitives that the query sees, and that may show in the tile.
    pub(super) prims: u32,
    /// Its vertices: those of its meshlet, or else each primitive's in turn.
    pub(super) vertices: Range<usize>,
    /// How much nearer any of it may be than its vertices say.
    pub(super) depth_margin: f64,
}

pub(super) struct Tile<'a> {
    pub(super) space: GridSpace,
    pub(super) grid: OcclusionGrid,
    pub(super) instances: Vec<Rc<Instance<'a>>>,
    pub(super) leaves: Vec<TileLeaf>,
    pub(super) vertices: Vec<TileVertex>,
    /// The curved shapes that occlude.
    pub(super) curved: Vec<(ScreenRect, Rc<Instance<'a>>)>,
    pub(super) discs: DiscGrid,
    pub(super) triangles: Vec<TileTriangle>,
    /// A block, and a triangle that may be in front there, above a bit for each of the block's cells that it reaches.
    pub(super) reached: Vec<(u32, u32)>,
    pub(super) indexes: TileIndexes,
    /// Besides the grid's.
    work: usize,
}

/// The largest arrays of a tile. Freed after each one, their pages would go back to the system and be faulted in again.
#[derive(Default)]
pub(super) struct TileBuffers {
    layers: Vec<Layer>,
    vertices: Vec<TileVertex>,
    triangles: Vec<TileTriangle>,
    reached: Vec<(u32, u32)>,
}

/// What a tile is to hold, and what it may cost.
pub(super) struct TileRequest<'r> {
    pub(super) cells: usize,
    /// Whether any sample may be in a rectangle.
    pub(super) matters: &'r dyn Fn(ScreenRect) -> bool,
    /// The objects that are to be listed even if they hide nothing.
    pub(super) roles: Role,
    pub(super) is_left_out: &'r dyn Fn(u32) -> bool,
    /// In blocks drawn, of which setting up a primitive is worth three.
    pub(super) budget: usize,
}

impl<'a> Tile<'a> {
    /// `None` if it would cost more than its budget, or the query is cancelled.
    pub(super) fn new(
        tester: &VisibilityTester<'a>,
        screen: &Screen<'a>,
        request: &TileRequest<'_>,
        buffers: TileBuffers,
    ) -> Option<Self> {
        let extent = (screen.window[1] - screen.window[0]).max(DVec2::splat(screen.epsilon));
        let cells = request.cells as f64;
        let cells = OcclusionGrid::whole_bins(
            (extent * (cells / extent.element_product()).sqrt()).min(DVec2::splat(128.0)),
        );
        let space = GridSpace::new(screen, extent, cells.as_dvec2());
        let matters = |[min, max]: [DVec2; 2]| {
            (request.matters)([space.position(min - 0.01), space.position(max + 0.01)])
        };
        let room = (request.budget / 64).min(MAX_CELLS);
        // A tile that long primitives kept from being halved holds many times the usual.
        let excess = request.budget.saturating_sub(1 << 20).min(1 << 24);
        let tile = RefCell::new(Self {
            space,
            grid: OcclusionGrid::new(cells, matters, buffers.layers),
            instances: Vec::new(),
            leaves: Vec::with_capacity(room / 4),
            vertices: emptied(buffers.vertices, room + excess / 64),
            curved: Vec::new(),
            discs: DiscGrid::default(),
            triangles: emptied(buffers.triangles, request.cells / 4 + excess / 64),
            reached: emptied(buffers.reached, 2 * request.cells + excess / 3),
            indexes: TileIndexes::default(),
            work: 0,
        });
        let (radius, context) = (tester.point_size / 2.0, tester.context.among(request.roles));
        // A disc reaches into the tile from outside it.
        let around = screen.grown(DVec2::splat(radius));
        let is_open = |bounds: &ScreenBounds| {
            let tile = tile.borrow();
            tile.instances.is_empty()
                || !tile.hides([bounds.window[0] - radius, bounds.window[1] + radius], bounds.depth)
        };
        let (traversal, mut is_given_up) = (ScreenTraversal::new(&context, &around, &is_open), false);
        traversal.objects(&mut |slot| {
            let Some(instance) =
                (!(request.is_left_out)(slot)).then(|| context.instance(slot, screen.view.eye)).flatten()
            else {
                return ControlFlow::Continue(());
            };
            let instance = Rc::new(instance);
            tile.borrow_mut().add_instance(tester, screen, &instance);
            let mut culler = None;
            traversal.leaves(&instance, &mut |leaf| {
                let tile = &mut *tile.borrow_mut();
                with_simd!(simd => tile.add_leaf(simd, tester, &around, &instance, leaf, &mut culler));
                is_given_up = tile.work() > request.budget || tester.progress.poll(tile.leaves.len());
                break_if(is_given_up)
            })
        });
        let mut tile = tile.into_inner();
        count_visits(tile.work());
        (!is_given_up).then(|| {
            with_simd!(simd => tile.finish(simd));
            tile.discs.sort(screen.window, radius);
            tile
        })
    }

    pub(super) fn into_buffers(self) -> TileBuffers {
        let Self { grid, vertices, triangles, reached, .. } = self;
        TileBuffers { layers: grid.layers, vertices, triangles, reached }
    }

    /// Drops what was drawn before the triangles that hide it.
    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S) {
        self.grid.finish(simd);
        let (mut is_open, mut kept) = (vec![false; self.triangles.len()], 0);
        for at in 0..self.reached.len() {
            let (block, entry) = self.reached[at];
            let id = entry as usize >> 8;
            let lanes = entry & self.grid.open_lanes(simd, block, &self.triangles[id].on_grid);
            self.reached[kept] = (block, entry & !0xff | lanes);
            kept += usize::from(lanes != 0);
            is_open[id] |= lanes != 0;
        }
        self.reached.truncate(kept);
        for (triangle, _) in self.triangles.iter().zip(is_open).filter(|&(_, is_open)| !is_open) {
            if let Some((leaf, prim_index)) = triangle.leaf.zip(triangle.prim_index) {
                let TileLeaf { leaf, prims, .. } = &mut self.leaves[leaf as usize];
                *prims &= !(1 << (prim_index - leaf.prim_indices.start));
            }
        }
    }

    /// How far rounding may have moved an occludee.
    #[inline]
    pub(super) fn error_of(&self, &Occludee { instance, corners, .. }: &Occludee<'_>) -> f64 {
        // One vast face makes all of its mesh seem coarse. Otherwise the mesh's bound is as good, and is at hand.
        let is_fine = instance.precision.element_sum() * self.space.cells_per_unit < 0.01;
        let precision = if is_fine { instance.precision } else { instance.precision_at(corners) };
        precision.element_sum() + instance.error_bound
    }

    pub(super) fn work(&self) -> usize {
        self.grid.work + self.work
    }

    /// Whether everything in a rectangle of the screen is hidden, from this depth on.
    #[inline]
    pub(super) fn hides(&self, [min, max]: ScreenRect, depth: f64) -> bool {
        with_simd!(simd => self.grid.hides(simd, [self.space.cell(min), self.space.cell(max)], self.space.depth(depth)))
    }

    fn add_instance(
        &mut self,
        tester: &VisibilityTester<'a>,
        screen: &Screen<'_>,
        instance: &Rc<Instance<'a>>,
    ) {
        if self.instances.is_empty() {
            self.space.centre_on(screen, instance);
        }
        self.instances.push(instance.clone());
        let Some(shape) = instance.bounded.geometry.as_shape().filter(|_| instance.occludes()) else {
            return;
        };
        if shape.is_curved() {
            self.curved.push((instance.screen_rect(screen), instance.clone()));
            if instance.has_cutouts
                || !instance.is_kept_by(&screen.cuts(&instance.sections).collect::<Vec<_>>(), shape)
            {
                return;
            }
        }
        // A curved shape is tested by its equation. Coarse patches inside it only fill the grid.
        for corners in instance.coarse_triangles(screen, shape) {
            let first = self.vertices.len() as u32;
            self.vertices.extend(corners.map(|corner| vertex(&self.space, screen, instance, corner)));
            let triangle = TileTriangle {
                on_grid: GridOccluder::default(),
                vertices: [first, first + 1, first + 2],
                instance: self.instances.len() as u32 - 1,
                prim_index: None,
                leaf: None,
                is_clockwise: false,
            };
            let (listed, is_solid) = (self.reached.len(), tester.context.accept.is_none());
            let (Self { grid, reached, space, triangles, .. }, error) = (&mut *self, instance.error_bound);
            Rasterizer { grid, reached, triangles, space, screen, instance, triangle, error, is_solid }
                .clipped(corners);
            if shape.is_curved() {
                self.reached.truncate(listed);
            }
        }
    }

    #[inline(always)]
    fn add_leaf<S: Simd>(
        &mut self,
        simd: S,
        tester: &VisibilityTester<'a>,
        screen: &Screen<'_>,
        instance: &Instance<'a>,
        leaf: Leaf,
        culler: &mut Option<MeshletCuller>,
    ) {
        let Some(primitives) = instance.primitives() else { return };
        let (first, space, mut reach) = (self.vertices.len(), self.space, DVec3::ZERO);
        let meshlet = primitives.as_mesh().and_then(|mesh| mesh.blas().meshlet(&leaf));
        let mut kept = instance.kept_prims(leaf.prim_indices.clone());
        if let Some(meshlet) = &meshlet {
            let ([min, max], frame) = (screen.window, &primitives.tree().frame);
            let culler =
                culler.get_or_insert_with(|| MeshletCuller::new(screen, instance, frame, min.midpoint(max)));
            // What the grid counts as reaching a cell must all be drawn, or its edges would not cancel.
            kept &= culler.triangles_within(
                simd,
                meshlet,
                (max - min) / 2.0 + 0.02 * space.cell_size + screen.epsilon,
            );
        }
        if kept == 0 {
            return;
        }
        self.work += 4 + 3 * kept.count_ones() as usize;
        let mut vertex_at = std::convert::identity(
            #[inline(always)]
            |local: DVec3| {
                // A vertex that is not finite is in no triangle that is drawn, and must not spoil the margin of the others.
                reach = if local.is_finite() { reach.max(local.abs()) } else { reach };
                vertex(&space, screen, instance, instance.transform.transform_point3(local))
            },
        );
        match &meshlet {
            Some(meshlet) if kept == meshlet.all() => {
                for at in 0..meshlet.vertex_count(simd) {
                    self.vertices.push(vertex_at(meshlet.point(at, primitives.positions())));
                }
            }
            Some(meshlet) => {
                self.vertices.resize(first + meshlet.vertex_count(simd), TileVertex::UNUSED);
                for at in set_bits(kept.into()).flat_map(|index| meshlet.local_indices_of(index as usize)) {
                    if let Some(unused) =
                        self.vertices.get_mut(first + at).filter(|it| it.on_grid.depth == f64::INFINITY)
                    {
                        *unused = vertex_at(meshlet.point(at, primitives.positions()));
                    }
                }
            }
            None => {
                // Read in a loop of their own, scattered points are all on their way from memory at once.
                let points = primitives
                    .vertices(leaf.prim_indices.clone())
                    .iter()
                    .map(|&at| primitives.positions().get(at));
                self.vertices.extend(points.map(|point| TileVertex { point, ..TileVertex::UNUSED }));
                for vertex in &mut self.vertices[first..] {
                    *vertex = vertex_at(vertex.point);
                }
            }
        }
        let error = instance.precision_within(reach).element_sum() + instance.error_bound;
        let nearest = self.vertices[first..]
            .iter()
            .map(|it| it.on_grid.depth)
            .fold(f64::INFINITY, |a, b| if b < a { b } else { a });
        let (number, prims) = (self.instances.len() as u32 - 1, leaf.prim_indices.clone());
        let depth_margin = space.margin(error, nearest).depth;
        self.leaves.push(TileLeaf {
            instance: number,
            leaf,
            prims: kept,
            vertices: first..self.vertices.len(),
            depth_margin,
        });
        if !instance.occludes() {
            return;
        }
        if let Some(meshlet) = meshlet {
            for index in set_bits(kept.into()) {
                let ([a, b, c], prim_index) = (meshlet.local_indices_of(index as usize), prims.start + index);
                let vertices = [(first + a) as u32, (first + b) as u32, (first + c) as u32];
                let is_solid = !instance.has_cutouts || tester.is_solid(instance, prim_index);
                let triangle = TileTriangle {
                    on_grid: GridOccluder::default(),
                    vertices,
                    instance: number,
                    prim_index: Some(prim_index),
                    leaf: Some(self.leaves.len() as u32 - 1),
                    is_clockwise: false,
                };
                let is_hidden = self.add_triangle(simd, screen, instance, triangle, error, is_solid);
                kept ^= u32::from(is_hidden) << index;
            }
            self.leaves.last_mut().into_iter().for_each(|leaf| leaf.prims = kept);
        } else if tester.point_size > 0.0 && instance.bounded.geometry.has_discs() {
            let covers_cell = space.cell_size.length() < tester.point_size / 2.0;
            for index in set_bits(kept.into()) {
                let Some(&TileVertex { point, on_grid }) = self.vertices.get(first + index as usize) else {
                    continue;
                };
                if on_grid.cell.is_finite() {
                    let disc = tester.disc(space.position(on_grid.cell), screen.depth(point));
                    self.discs.push(disc);
                    if covers_cell {
                        self.grid.cover_cell(simd, on_grid.cell, space.depth(disc.back));
                    }
                }
            }
        }
    }

    /// Returns whether it is already hidden, with its sides and corners.
    #[inline(always)]
    fn add_triangle<S: Simd>(
        &mut self,
        simd: S,
        screen: &Screen<'_>,
        instance: &Instance<'_>,
        triangle: TileTriangle,
        error: f64,
        is_solid: bool,
    ) -> bool {
        let Self { grid, reached, space, vertices, triangles, .. } = self;
        let corner = |at: usize| vertices.get(triangle.vertices[at] as usize);
        let (Some(a), Some(b), Some(c)) = (corner(0), corner(1), corner(2)) else { return true };
        let mut draw =
            Rasterizer { grid, reached, triangles, space, screen, instance, triangle, error, is_solid };
        if (a.on_grid.cell + b.on_grid.cell + c.on_grid.cell).is_finite() {
            draw.triangle(simd, [&a.on_grid, &b.on_grid, &c.on_grid])
        } else {
            draw.clipped([a.point, b.point, c.point]);
            false
        }
    }
}

fn emptied<T>(mut buffer: Vec<T>, capacity: usize) -> Vec<T> {
    buffer.clear();
    if buffer.capacity() < capacity { vec_in_huge_pages(capacity) } else { buffer }
}
