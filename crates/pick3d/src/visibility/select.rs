//! What is visible in a region of the screen, found a tile at a time.

use std::collections::BTreeMap;
use std::mem::take;
use std::rc::Rc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use fearless_simd::prelude::*;
use glam::{DVec2, DVec3};

use super::area::SampleOrder;
use super::grid_space::{TileVertex, area_in_cells};
use super::tile::{Tile, TileBuffers, TileLeaf, TileRequest};
use super::tiling::{MAX_CELLS, TilePlan, add_clusters};
use super::{Occludee, VisibilityTester};
use crate::base::{BitSet, Error, Progress, Threads, count_visits, set_bits, with_simd};
use crate::camera::View;
use crate::geometry::{Geometry, Primitives};
use crate::intersect::Shape;
use crate::math::Overlap;
use crate::scene::Role;
use crate::screen::{Region, Screen};
use crate::selection::{Mode, Operation, Selection, Target};
use crate::traverse::{
    Instance, QueryContext, QueryOptions, RegionFrustum, ScreenTraversal, break_if, element_ids,
};

/// Geometry that is not wanted still hides what is behind it.
pub(crate) fn select_visible(
    context: &QueryContext<'_>,
    view: &View,
    options: &QueryOptions,
    region: &Region,
    target: Target,
    wanted: fn(&Geometry) -> bool,
) -> Result<Selection, Error> {
    let (progress, mut selection) = (Progress::new(context.progress), Selection::new(target));
    let Some(frustum) = RegionFrustum::new(view, region) else {
        return progress.finish().map(|()| selection);
    };
    let (everything, screen, radius) =
        (context.among(Role::EITHER), frustum.screen, options.point_size / 2.0);
    let around = screen.grown(DVec2::splat(radius));
    let (mut objects, mut clusters, mut previous) = (BTreeMap::new(), Vec::new(), None);
    ScreenTraversal::new(&everything, &around, &|_| true).objects(&mut |slot| {
        if let Some(instance) = everything.instance(slot, view.eye) {
            let geometry = &instance.bounded.geometry;
            let original = previous.filter(|&previous| everything.is_copy(slot, previous));
            if original.is_none() {
                add_clusters(&instance, &around, radius, &mut clusters);
                previous = Some(slot);
            }
            let is_wanted = context.sees(instance.record) && wanted(geometry) && target.is_in(geometry);
            objects.insert(slot, VisibleElements { is_wanted, original, words: OnceLock::new() });
        }
        break_if(progress.poll(objects.len()))
    });

    let plans = TilePlan::covering(region, screen.window, &clusters);
    progress.expect(plans.len());
    let selector =
        VisibleSelector { context, options, screen, region, target, objects: &objects, progress: &progress };
    let spare = Mutex::new(Vec::new());
    Threads::All.map(plans, |plan| {
        let mut buffers = spare.lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default();
        selector.select_in(&plan, &mut buffers);
        _ = spare.lock().map(|mut spare| spare.push(buffers));
        progress.advance(1);
    });
    for (&slot, object) in &objects {
        let found = object.original.map_or(object, |original| &objects[&original]).words.get();
        if let Some((words, geometry)) = found.zip(context.tlas.unposed(context.scene, slot)) {
            selection.put(
                context.record(slot).id,
                geometry,
                &BitSet::of_words(words.iter().map(|it| it.load(Relaxed)).collect()),
            );
        }
    }
    if options.mode == Mode::Enclose && target != Target::Vertex && !selection.is_empty() {
        selection.combine(
            &context.select_overlapping(&frustum, target, Mode::Enclose, &progress),
            Operation::Intersect,
        )?;
    }
    progress.finish().map(|()| selection)
}

/// What the tiles have found of one object.
struct VisibleElements {
    is_wanted: bool,
    /// An object of which this is a copy in the same place, and which answers for it.
    original: Option<u32>,
    /// A bit for each element, once any is visible.
    words: OnceLock<Vec<AtomicU64>>,
}

impl VisibleElements {
    #[inline(always)]
    fn contains(&self, element: u32) -> bool {
        let word = self.words.get().and_then(|words| words.get(element as usize / 64));
        word.is_some_and(|word| word.load(Relaxed) >> (element % 64) & 1 == 1)
    }

    /// A number from `count` on names nothing: it is a diagonal's, or from a damaged file.
    #[inline(always)]
    fn insert(&self, element: u32, count: usize) {
        if (element as usize) < count {
            let words =
                self.words.get_or_init(|| (0..count.div_ceil(64)).map(|_| AtomicU64::new(0)).collect());
            words[element as usize / 64].fetch_or(1 << (element % 64), Relaxed);
        }
    }
}

struct VisibleSelector<'a> {
    context: &'a QueryContext<'a>,
    options: &'a QueryOptions,
    screen: Screen<'a>,
    region: &'a Region,
    target: Target,
    /// By slot.
    objects: &'a BTreeMap<u32, VisibleElements>,
    progress: &'a Progress<'a>,
}

impl<'a> VisibleSelector<'a> {
    /// An object's entry, unless nothing more of it is sought.
    fn sought(&self, slot: u32) -> Option<&'a VisibleElements> {
        self.objects
            .get(&slot)
            .filter(|it| it.is_wanted && !(self.target == Target::Object && it.contains(0)))
    }

    fn select_in(&self, plan: &TilePlan, buffers: &mut TileBuffers) {
        let is_sought = plan.clusters.iter().any(|cluster| self.sought(cluster.slot).is_some());
        let Some(screen) = self.screen.narrowed(plan.rectangle).filter(|_| is_sought) else { return };
        let region =
            Some(self.region).filter(|it| it.overlap(screen.window[0], screen.window[1]) != Overlap::Inside);
        let mut tester = VisibilityTester::new(self.context, screen, self.options, self.progress);
        let is_left_out = &|slot| self.objects.get(&slot).is_none_or(|it| it.original.is_some());
        let budget = 20_000 + 100 * plan.load;
        let mut cells = (50 * plan.load.isqrt()).min(MAX_CELLS);
        if plan.clusters.iter().any(|cluster| cluster.has_discs) {
            // A disc covers only the cell of its centre, so cells are as large as that allows.
            let across = (screen.window[1] - screen.window[0]) * (2.9 / self.options.point_size);
            cells = cells.min(across.element_product() as usize + 1);
        }
        let mut request = TileRequest {
            cells,
            matters: &|[min, max]| region.is_none_or(|it| it.overlap(min, max) != Overlap::Outside),
            roles: Role::EITHER,
            is_left_out,
            budget,
        };
        let tile = loop {
            match Tile::new(&tester, &screen, &request, take(buffers)) {
                _ if self.progress.is_cancelled() => return,
                Some(tile) => break Rc::new(tile),
                // Many layers of large triangles: a coarser grid serves them as well.
                None => (request.cells, request.budget) = (request.cells.div_ceil(16), 2 * request.budget),
            }
        };
        tester.tile = Some(tile.clone());
        let mut search =
            TileSearch { tile: &tile, tester, region, target: self.target, hidden: [u64::MAX; _] };
        for leaves in tile.leaves.chunk_by(|a, b| a.instance == b.instance) {
            let instance = &tile.instances[leaves[0].instance as usize];
            let Some((found, primitives)) = self.sought(instance.slot()).zip(instance.primitives()) else {
                continue;
            };
            let count = self.target.count_in(&instance.bounded.geometry).max(1);
            for (number, leaf) in leaves.iter().enumerate() {
                if self.target == Target::Object && found.contains(0) || self.progress.poll(number + 1) {
                    break;
                }
                with_simd!(simd => search.leaf(simd, instance, primitives, leaf, found, count));
            }
        }
        for instance in &tile.instances {
            if let Some((found, shape)) =
                self.sought(instance.slot()).zip(instance.bounded.geometry.as_shape())
                && search.is_shape_visible(instance, shape)
            {
                found.insert(0, 1);
            }
        }
        drop(search);
        *buffers = Rc::into_inner(tile).map(Tile::into_buffers).unwrap_or_default();
    }
}

/// The tests of one tile's own primitives.
struct TileSearch<'s, 'a> {
    tile: &'s Tile<'a>,
    tester: VisibilityTester<'a>,
    /// `None` if it holds the whole tile.
    region: Option<&'s Region>,
    target: Target,
    /// A direct-mapped cache of the hashes of vertices and edges that have been found hidden.
    hidden: [u64; 1024],
}

impl TileSearch<'_, '_> {
    #[inline(always)]
    fn leaf<S: Simd>(
        &mut self,
        simd: S,
        instance: &Instance<'_>,
        primitives: Primitives<'_>,
        leaf: &TileLeaf,
        found: &VisibleElements,
        count: usize,
    ) {
        let (tile, prims) = (self.tile, leaf.leaf.prim_indices.clone());
        let (vertices, size) = (&tile.vertices[leaf.vertices.clone()], primitives.corner_count());
        let meshlet = primitives.as_mesh().and_then(|mesh| mesh.blas().meshlet(&leaf.leaf));
        let groups = instance.bounded.geometry.group_table().filter(|_| self.target == Target::Group);
        for index in set_bits(leaf.prims.into()) {
            count_visits(1);
            let (prim_index, first) = (prims.start + index, index as usize * size);
            // The rank of its group, or 0 for its object.
            let whole = groups.zip(primitives.prim_ids(prim_index..prim_index + 1).first());
            let whole = whole.map_or(0, |(groups, &face)| groups.rank_of_face(face));
            if groups.is_some() && found.contains(whole) {
                continue;
            }
            let local = meshlet.as_ref().map_or([first, first + size / 2, first + size - 1], |it| {
                it.local_indices_of(index as usize)
            });
            let (Some(a), Some(b), Some(c)) =
                (vertices.get(local[0]), vertices.get(local[1]), vertices.get(local[2]))
            else {
                continue;
            };
            // The tile has dropped the hidden ones among the triangles that it drew.
            if !(size == 3 && instance.occludes()) && self.is_hidden(simd, &[a, b, c][..size], leaf) {
                continue;
            }
            let cells = [a.on_grid.cell, b.on_grid.cell, c.on_grid.cell];
            let area = if size == 3 { area_in_cells(&tile.space, &self.tester.screen, cells) } else { 0.0 };
            let is_culled = if area == 0.0 {
                instance.culls(&self.tester.screen, &[a.point, b.point, c.point][..size])
            } else {
                instance.culls_winding(&self.tester.screen, area)
            };
            if is_culled || !(a.point + b.point + c.point).is_finite() {
                continue;
            }
            let (corners, on_occluder) = ([a, b, c], area != 0.0 && instance.occludes());
            let ids = match self.target {
                Target::Object | Target::Group => &[whole],
                _ => element_ids(primitives, prim_index..prim_index + 1, self.target),
            };
            for (at, &id) in
                ids.iter().enumerate().filter(|&(_, &id)| (id as usize) < count && !found.contains(id))
            {
                let next = if self.target == Target::Edge { (at + 1) % 3 } else { at };
                let element: &[&TileVertex] = match self.target {
                    Target::Vertex => &[corners[at]],
                    Target::Edge => &[corners[at], corners[next]],
                    _ => &corners[..size],
                };
                // Faces share vertices and edges, but a cut-out of one face may spare them in the next.
                let is_shared = size > element.len() && !instance.has_cutouts;
                let hash = corners[at].on_grid.hash.wrapping_add(corners[next].on_grid.hash)
                    ^ u64::from(instance.slot());
                let entry = (hash >> 32) as usize % self.hidden.len();
                if is_shared && self.hidden[entry] == hash {
                    continue;
                }
                let is_plain = !instance.has_cutouts && (on_occluder || element.len() < 3);
                if !(size > element.len() && self.is_hidden(simd, element, leaf))
                    && self.is_visible(instance, prim_index, element, is_plain.then_some(on_occluder))
                {
                    found.insert(id, count);
                } else if is_shared {
                    self.hidden[entry] = hash;
                }
            }
        }
    }

    /// Whether the grid hides the rectangle round these vertices.
    #[inline(always)]
    fn is_hidden<S: Simd>(&self, simd: S, vertices: &[&TileVertex], leaf: &TileLeaf) -> bool {
        if let [TileVertex { on_grid, .. }] = vertices {
            let (grid, depth) = (&self.tile.grid, on_grid.depth - leaf.depth_margin);
            return on_grid.cell.is_finite()
                && (!grid.holds(on_grid.cell) || grid.hides_point(on_grid.cell, depth));
        }
        let (mut min, mut max, mut sum, mut depth) =
            (DVec2::INFINITY, DVec2::NEG_INFINITY, DVec2::ZERO, f64::INFINITY);
        for TileVertex { on_grid, .. } in vertices {
            (min, max, sum) = (min.min(on_grid.cell), max.max(on_grid.cell), sum + on_grid.cell);
            depth = if on_grid.depth < depth { on_grid.depth } else { depth };
        }
        sum.is_finite() && self.tile.grid.hides(simd, [min, max], depth - leaf.depth_margin)
    }

    /// `on_occluder` is `None` if the grid cannot vouch for points of the element.
    #[inline(always)]
    fn is_visible(
        &mut self,
        instance: &Instance<'_>,
        prim_index: u32,
        vertices: &[&TileVertex],
        on_occluder: Option<bool>,
    ) -> bool {
        let (Tile { space, curved, discs, .. }, screen) = (self.tile, &self.tester.screen);
        let on_grid = |vertex: &TileVertex| vertex.on_grid.cell.extend(vertex.on_grid.depth);
        let middle = vertices.iter().map(|vertex| on_grid(vertex)).sum::<DVec3>() / vertices.len() as f64;
        if let Some(on_occluder) = on_occluder.filter(|_| curved.is_empty()) {
            if let [TileVertex { point, .. }] = vertices
                && self.shows(middle, on_occluder)
            {
                let (position, radius) = (space.position(middle.truncate()), self.tester.point_size / 2.0);
                return discs.is_empty() || discs.find(position, screen.depth(*point), radius).is_none();
            }
            let shows_near_corner =
                |&vertex: &&TileVertex| self.shows(middle.lerp(on_grid(vertex), 0.9), on_occluder);
            if discs.is_empty()
                && (self.shows(middle, on_occluder)
                    || vertices.len() > 1 && vertices.iter().any(shows_near_corner))
            {
                return true;
            }
        }
        let corners =
            [vertices[0].point, vertices[vertices.len() / 2].point, vertices[vertices.len() - 1].point];
        self.tester.is_visible_in(
            self.region,
            &Occludee { instance, prim_index: Some(prim_index), corners: &corners[..vertices.len()] },
        )
    }

    /// Whether a point, as a cell and a depth of the grid, is in the region and behind no triangle.
    #[inline(always)]
    fn shows(&self, point: DVec3, on_occluder: bool) -> bool {
        let Screen { window: [min, max], epsilon, .. } = self.tester.screen;
        let position = self.tile.space.position(point.truncate());
        (position.cmpgt(min) & position.cmplt(max)).all()
            && self.tile.grid.shows_point(point.truncate(), point.z, on_occluder)
            && self
                .region
                .is_none_or(|it| it.overlap(position - epsilon, position + epsilon) == Overlap::Inside)
    }

    fn is_shape_visible(&mut self, instance: &Instance<'_>, shape: &Shape) -> bool {
        let (tester, region) = (&mut self.tester, self.region);
        if !shape.is_curved() {
            let triangles = instance.coarse_triangles(&tester.screen, shape);
            return triangles.iter().any(|corners| {
                tester.is_visible_in(region, &Occludee { instance, prim_index: None, corners })
            });
        }
        let Some(Screen { window: [min, max], .. }) =
            tester.screen.narrowed(instance.screen_rect(&tester.screen))
        else {
            return false;
        };
        let polygon = &[min, min.with_x(max.x), max, min.with_y(max.y)];
        let mut shows =
            |piece: &[DVec2]| tester.visible_on_curved(instance, piece, SampleOrder::Any).is_some();
        match region {
            Some(region) => region.cover(polygon, &mut |piece| break_if(shows(piece))).is_break(),
            None => shows(polygon),
        }
    }
}
