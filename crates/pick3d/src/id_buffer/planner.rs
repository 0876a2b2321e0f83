//! Works out what a query's view shows of each object, and gives it ids.

use std::cmp::Reverse;
use std::ops::{ControlFlow, Range};

use glam::{DAffine3, DMat4, DVec4};

use super::drawable::{Draw, DrawF64, Drawable, Run, Winding};
use super::owner::Owner;
use super::plan::{Area, Granularity, PixelGrid, Plan};
use super::table::IdTable;
use crate::base::Error;
use crate::bvh::BvhFrame;
use crate::geometry::{Geometry, Mesh};
use crate::intersect::Shape;
use crate::math::{Overlap, clipped, plane_distance};
use crate::query::Query;
use crate::scene::Role;
use crate::screen::{GUARD_BAND, NodeProjector, Region, Screen};
use crate::traverse::{Cull, Instance, QueryContext, RegionFrustum};

/// In logical pixels. At this width no line slips between the centres of pixels.
const LINE_WIDTH: f64 = 1.5;
/// So is the least size of a point.
const MIN_POINT_SIZE: f64 = 1.5;

impl Query<'_> {
    /// What to draw for an id buffer of part of the view. Only what may be in that part is listed.
    ///
    /// Points have the query's [size](Self::point_size), and at least 1.5 pixels, which is also the width of lines.
    /// An object's own [line width](crate::Object::line_width) or click size counts where it is greater. A query that
    /// has an [`accept`](Self::accept) function is refused, since no shader could call it.
    pub fn plan(&self, area: Area, granularity: Granularity) -> Result<Plan, Error> {
        self.plan_with(area, granularity, true)
    }

    /// Without their click sizes, points hide only what they hide from exact visibility.
    pub(super) fn plan_with(
        &self,
        area: Area,
        granularity: Granularity,
        has_click_sizes: bool,
    ) -> Result<Plan, Error> {
        Error::unless(
            self.context.accept.is_none(),
            "an id buffer",
            "cannot call the query's accept function",
        )?;
        let (context, grid) = (self.context.with_locked(), PixelGrid::over(area, self.view)?);
        let point_size = self.options.point_size.max(MIN_POINT_SIZE);
        let mut planner = Planner {
            context: &context,
            screen: Screen::of(self.view),
            grid,
            point_size,
            has_click_sizes,
            has_on_top: false,
            depth_range: [f64::INFINITY, f64::NEG_INFINITY],
        };
        let mut instances = planner.instances()?;
        // A tie in depth goes to what is drawn first.
        instances.sort_by_key(|Instance { record, bounded, .. }| {
            let [is_beneath, is_locked] = [Role::NOT_ON_TOP, Role::LOCKED].map(|it| record.role.is_among(it));
            let priority = Reverse(context.scene.priority(record.id.0.slot));
            (is_beneath, is_locked, bounded.geometry.is_surface(), priority, record.id)
        });
        let (mut table, mut draws) = (IdTable::default(), Vec::new());
        for instance in &instances {
            let billboard = instance.billboard(&planner.screen);
            if let Some(mut draw) = planner.draw(billboard.as_ref().map_or(instance, |it| &it.instance))? {
                assign_ids(&mut draw, &context, instance, granularity, &mut table)?;
                let ends = planner.round_ends(instance, &draw);
                draws.extend([draw].into_iter().chain(ends));
            }
        }
        planner.has_on_top = draws.first().is_some_and(|draw| draw.exact.is_on_top);
        draws.iter_mut().for_each(|draw| planner.set_matrices(draw));
        Ok(Plan { grid, draws, table, view: *self.view, revision: context.scene.revision() })
    }
}

fn assign_ids(
    draw: &mut Draw,
    context: &QueryContext<'_>,
    instance: &Instance<'_>,
    granularity: Granularity,
    table: &mut IdTable,
) -> Result<(), Error> {
    let (record, geometry) = (instance.record, &instance.bounded.geometry);
    if record.role.is_among(Role::LOCKED) {
        return Ok(());
    }
    let owner = Owner::of(context.scene, instance.slot(), instance.cull);
    let has_elements = match geometry {
        Geometry::Mesh(mesh) => mesh.face_count() > 0 || mesh.has_separate_parts(),
        Geometry::Shape(_) => false,
        Geometry::PointCloud(_) | Geometry::Polylines(_) | Geometry::Marker(_) => true,
    };
    if granularity == Granularity::Element && has_elements && geometry.as_marker().is_none() {
        for run in &mut draw.runs {
            (run.first_id, run.id_step) = (table.add_prims(owner.clone(), run.elements.clone())?, 1);
        }
    } else {
        let is_vertex = granularity == Granularity::Element && has_elements;
        let id = if is_vertex { table.add_prims(owner, 0..1) } else { table.add_object(owner) }?;
        draw.runs.iter_mut().for_each(|run| run.first_id = id);
    }
    Ok(())
}

struct Planner<'a> {
    context: &'a QueryContext<'a>,
    screen: Screen<'a>,
    grid: PixelGrid,
    point_size: f64,
    has_click_sizes: bool,
    has_on_top: bool,
    /// The least and the greatest of all that is drawn.
    depth_range: [f64; 2],
}

impl<'a> Planner<'a> {
    /// All that may be in the area.
    fn instances(&self) -> Result<Vec<Instance<'a>>, Error> {
        let (Self { context, screen, grid, .. }, index) = (self, &self.context.scene.click_index);
        let [min, max] = grid.window(index.lines_and_points.reach.max(self.point_size / 2.0));
        let (region, mut instances) = (Region::rectangle(min, max)?, Vec::new());
        if let Some(frustum) = RegionFrustum::new(screen.view, &region) {
            context.instances_in(&frustum, &mut |it| instances.push(it));
        }
        instances.retain(|it| it.bounded.geometry.as_marker().is_none());
        // A rectangle is drawn as two triangles or not at all, and hides nothing if it is locked.
        let is_drawn = |it: &Instance<'_>| {
            it.bounded.geometry.as_marker().is_some_and(|marker| marker.size().is_none())
                || !it.record.role.is_among(Role::LOCKED) && it.billboard(screen).is_some()
        };
        let markers = context.drawn_near(&index.markers, screen, min.midpoint(max), min.distance(max) / 2.0);
        instances.extend(markers.filter(is_drawn));
        Ok(instances)
    }

    /// The width of an object's lines or the size of its points, by its own settings. Those hide nothing.
    fn own_size(&self, instance: &Instance<'_>) -> f64 {
        let counts = self.has_click_sizes && !instance.record.role.is_among(Role::LOCKED);
        if counts {
            self.context.scene.drawn_size(instance.record.id.0.slot, &instance.bounded.geometry)
        } else {
            0.0
        }
    }

    /// A disc at each end of each segment of lines that have a width, with the segment's id.
    fn round_ends(&self, instance: &Instance<'_>, draw: &Draw) -> Vec<Draw> {
        let is_wide = instance.bounded.geometry.dimension() == 1 && self.own_size(instance) > LINE_WIDTH;
        let discs = |end: usize| {
            let mut discs = draw.clone();
            // Lines have no cut-out, whose key this takes the place of.
            (discs.drawable.end, discs.drawable.key) =
                (Some(end), Some(instance.bounded.revision.key_with(end as u64 + 1)));
            discs
        };
        if is_wide { [0, 1].map(discs).into() } else { Vec::new() }
    }

    /// With no ids or matrix yet. `None` if nothing of it is in the area.
    fn draw(&mut self, instance: &Instance<'_>) -> Result<Option<Draw>, Error> {
        let size = match &instance.bounded.geometry {
            Geometry::Marker(marker) => (2.0 * marker.radius()).max(MIN_POINT_SIZE),
            Geometry::PointCloud(_) => self.point_size.max(self.own_size(instance)),
            Geometry::Polylines(_) => {
                LINE_WIDTH.max(self.own_size(instance).min(GUARD_BAND / 2.0 / self.grid.scale_factor))
            }
            Geometry::Mesh(_) | Geometry::Shape(_) => 0.0,
        };
        let Some(screen) = self.screen.narrowed(self.grid.window(size / 2.0)) else { return Ok(None) };
        let mut exact = DrawF64 {
            transform: instance.transform,
            sections: instance.sections.clone(),
            window: screen.window,
            is_on_top: instance.record.role.is_among(Role::ON_TOP),
        };
        let mut is_mirrored = instance.is_mirrored;
        let drawable = match &instance.bounded.geometry {
            Geometry::Shape(shape) => {
                exact.transform = DAffine3::IDENTITY;
                Drawable::new(self.tessellate(instance, shape, &screen)?.into(), None, None)
            }
            Geometry::Mesh(_) | Geometry::PointCloud(_) | Geometry::Polylines(_) | Geometry::Marker(_) => {
                let (scene, slot) = (self.context.scene, instance.record.id.0.slot);
                let key = instance.bounded.revision.key_with(scene.cutout_key(slot));
                let cutout = scene.cutout(slot).filter(|_| instance.has_cutouts).cloned();
                Drawable::new(instance.bounded.geometry.clone(), cutout, Some(key))
            }
        };
        let runs = self.runs(&drawable, &mut exact, &screen, instance);
        // On the screen y is down, so a positive area turns clockwise.
        is_mirrored ^= screen.faces_eye(1.0);
        let back = if is_mirrored { Winding::Anticlockwise } else { Winding::Clockwise };
        Ok((!runs.is_empty()).then(|| Draw {
            drawable,
            clip_from_vertex: [[0.0; 4]; 4],
            planes: Vec::new(),
            runs,
            cull: (instance.cull == Cull::Back).then_some(back),
            size: (size * self.grid.scale_factor) as f32,
            exact,
        }))
    }

    /// A shape's surface in the area, less the eye. The smaller the area, the finer it can afford to be.
    fn tessellate(&self, instance: &Instance<'_>, shape: &Shape, screen: &Screen<'_>) -> Result<Mesh, Error> {
        let pixels = f64::from(self.grid.size[0].max(self.grid.size[1]));
        let (tolerance, pixel_size) =
            ((pixels / 2048.0).min(0.125) / self.grid.scale_factor, screen.pixel_size());
        let mut around = *screen;
        around.window = self.grid.window(2.0);
        let mut corners = Vec::new();
        let _ = instance.tessellate(screen, shape, |patch| {
            let is_fine =
                patch.is_fine || patch.deviation <= tolerance * pixel_size(patch.screen_bounds.depth);
            if is_fine {
                // Cut here in f64, since a plane's patch is far too large for f32.
                let kept = clipped(&patch.overlapping(), around.limits(&[]));
                corners.extend(kept.windows(2).skip(1).flat_map(|side| [kept[0], side[0], side[1]]));
            }
            ControlFlow::Continue(!is_fine)
        });
        Mesh::unindexed(&corners)
    }

    /// Also narrows the draw's window to them, and widens the range of depths.
    fn runs(
        &mut self,
        drawable: &Drawable,
        exact: &mut DrawF64,
        screen: &Screen<'_>,
        instance: &Instance<'_>,
    ) -> Vec<Run> {
        let (primitives, window) = (drawable.primitives(), screen.window);
        let tree = primitives.tree();
        let projector = NodeProjector::new(screen, &tree.frame, &exact.transform, &exact.sections);
        let mut runs: Vec<Run> = Vec::new();
        let mut add = |elements: Range<u32>| match runs.last_mut() {
            Some(last) if last.elements.end == elements.start => last.elements.end = elements.end,
            _ => runs.push(Run { elements, first_id: 0, id_step: 0 }),
        };
        let (mut screen_rect, mut node_depths, mut clipped_depths) =
            ([window[1], window[0]], self.depth_range, self.depth_range);
        let _ = tree.classify(
            &mut |node| {
                let node_bounds = projector.project(node);
                std::array::from_fn(|lane| {
                    let Some(screen_bounds) = node_bounds.get(lane) else { return Overlap::Outside };
                    let ([min, max], deepest) = (screen_bounds.window, node_bounds.deepest(lane));
                    // Depth buffers need a near plane as far away as it can be, so what is close is measured exactly.
                    let has_tight_depths = screen_bounds.is_whole
                        && (!screen.view.perspective || deepest < 2.0 * screen_bounds.depth);
                    let is_inside = has_tight_depths
                        && (node.is_leaf(lane) || (min.cmpge(window[0]) & max.cmple(window[1])).all());
                    if is_inside || node.is_leaf(lane) {
                        screen_rect = [screen_rect[0].min(min), screen_rect[1].max(max)];
                    }
                    if is_inside {
                        node_depths = [node_depths[0].min(screen_bounds.depth), node_depths[1].max(deepest)];
                    }
                    if is_inside { Overlap::Inside } else { Overlap::Partly }
                })
            },
            &mut |prim_indices, is_inside| {
                if is_inside && instance.bounded.is_finite() && !instance.calls_filter() {
                    // A damaged file may name more.
                    let [start, end] =
                        [prim_indices.start, prim_indices.end].map(|at| at.min(primitives.len()));
                    instance.shown_ranges(start..end).for_each(&mut add);
                    return ControlFlow::Continue(());
                }
                for prim_index in prim_indices {
                    let corners = primitives.prim_corners(prim_index).transformed(&exact.transform);
                    let kept = if corners.is_finite() && instance.keeps(prim_index) {
                        clipped(&corners, screen.limits(&exact.sections))
                    } else {
                        Vec::new()
                    };
                    clipped_depths = kept
                        .iter()
                        .map(|&corner| screen.depth(corner))
                        .fold(clipped_depths, |[min, max], depth| [min.min(depth), max.max(depth)]);
                    if !kept.is_empty() {
                        add(prim_index..prim_index + 1);
                    }
                }
                ControlFlow::Continue(())
            },
        );
        // The leaves of an edited mesh come in any order.
        runs.sort_by_key(|run| run.elements.start);
        self.depth_range = [node_depths[0].min(clipped_depths[0]), node_depths[1].max(clipped_depths[1])];
        exact.window = [screen_rect[0].max(window[0]), screen_rect[1].min(window[1])];
        runs
    }

    /// Fills in the matrix and the planes.
    fn set_matrices(&self, draw: &mut Draw) {
        let (BvhFrame { anchor, scale }, to_eye) =
            (draw.drawable.primitives().tree().frame, draw.exact.transform);
        let (matrix, origin) = (to_eye.matrix3 * scale.recip(), to_eye.transform_point3(anchor));
        let to_vertex_space =
            |row: DVec4| matrix.transpose_mul_vec3(row.truncate()).extend(plane_distance(row, origin));
        let [x, y, mut z, w] = self.clip_rows().map(to_vertex_space);
        if self.has_on_top {
            z = if draw.exact.is_on_top { z } else { z + w } / 2.0;
        }
        draw.clip_from_vertex = DMat4::from_cols(x, y, z, w).transpose().as_mat4().to_cols_array_2d();
        let planes = self.screen.cuts(&draw.exact.sections).map(to_vertex_space).filter_map(|plane| {
            let spread = plane.truncate().abs().element_sum() * BvhFrame::REACH;
            // What lies in a plane must be kept in spite of f32's rounding.
            (plane.w < spread).then(|| {
                (plane / spread.max(plane.w.abs()) + DVec4::W * f64::from(4.0 * f32::EPSILON))
                    .as_vec4()
                    .into()
            })
        });
        draw.planes = planes.collect();
    }

    /// Clip-space x, y, z and w, over the world less the eye, scaled so that `w` is near 1.
    fn clip_rows(&self) -> [DVec4; 4] {
        let ([x, y, w], [min, max], view) = (self.screen.rows, self.grid.window(0.0), self.screen.view);
        let (centre, half) = (min.midpoint(max), (max - min) / 2.0);
        let (depth, [nearest, deepest]) = (view.forward.extend(0.0), self.depth_range);
        // The margins keep f32's rounding from pushing anything out of the range.
        let margin = ((deepest - nearest) / 16.0)
            .max(self.screen.pixel_size()(deepest) * 64.0)
            .max(deepest.abs() / 1024.0);
        let (near, far) = (
            if view.perspective { (nearest - margin).max(nearest / 2.0) } else { nearest - margin },
            deepest + margin,
        );
        let mut z = (depth - DVec4::W * near) / (far - near);
        let mut scale = 1.0;
        if view.perspective {
            // Stopping short of 1 keeps the farthest things from rounding to the cleared depth.
            (z, scale) = (z * far * (1.0 - 1.0 / 1024.0), near.sqrt() * far.sqrt());
        }
        [(x - w * centre.x) / half.x, (w * centre.y - y) / half.y, z, w].map(|row| row / scale)
    }
}
