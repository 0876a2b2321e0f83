//! The runs, arcs and corners of one instance, where they are in the world.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::curve::Circle;
use crate::geometry::{Curves, Geometry, PrimSide, Span};
use crate::math::{greatest_stretch, kept_span, length, plane_distance, rescaled, unit};
use crate::scene::ObjectId;
use crate::screen::Screen;
use crate::traverse::{Instance, QueryContext};
use crate::visibility::{Occludee, ProjectedSegment, VisibilityTester};

/// An edge of an arc that is shorter than this, in pixels, is visible or hidden as a whole.
pub(super) const SHORT_ARC_EDGE: f64 = 2.0;

/// Its points are less the instance's origin.
pub(super) struct InstanceCurves<'a> {
    pub(super) instance: Instance<'a>,
    pub(super) curves: Arc<Curves>,
}

impl<'a> InstanceCurves<'a> {
    /// `None` if it has no feature edges.
    pub(super) fn new(instance: Instance<'a>, angle: f64) -> Option<Self> {
        let curves = instance.bounded.geometry.curves(angle, &instance.transform.matrix3)?;
        Some(Self { instance, curves })
    }

    #[inline]
    pub(super) fn point(&self, vertex: u32) -> DVec3 {
        self.instance.transform.transform_point3(self.curves.point(vertex))
    }

    #[inline]
    pub(super) fn run_points(&self, run: u32) -> [DVec3; 2] {
        self.curves.run_ends(run).map(|vertex| self.point(vertex))
    }

    /// The next bend of a run's curve, past its first or its second end.
    pub(super) fn beyond(&self, run: u32, end: usize) -> Option<DVec3> {
        self.curves.neighbours(run)[end].map(|next| self.point(self.curves.run_ends(next)[end]))
    }

    /// How far what was meant may be from the line between a run's ends.
    pub(super) fn tolerance(&self, run: u32) -> f64 {
        let ([a, b], instance) =
            (self.curves.run_ends(run).map(|it| self.curves.point(it).abs()), &self.instance);
        let bulge = self.curves.run(run).bulge;
        let bulge = if bulge > 0.0 { bulge * greatest_stretch(instance.transform.matrix3) } else { 0.0 };
        2.0 * length(instance.precision_within(a.max(b))) + instance.error_bound + bulge
    }

    /// Of the sides along some edges that are neither filtered out nor culled, the first. If there may be cut-outs, all.
    pub(super) fn pickable_sides<I: IntoIterator<Item = u32>>(
        &self,
        screen: &Screen<'_>,
        edges: I,
    ) -> impl Iterator<Item = PrimSide> {
        let sides = edges.into_iter().flat_map(|edge| self.curves.sides(edge)).copied();
        let pickable = sides.filter(|side| is_pickable(&self.instance, screen, side.prim_index));
        pickable.take(if self.instance.has_cutouts { usize::MAX } else { 1 })
    }

    /// The visible point of an edge that appears nearest to the middle of a circle of the screen, if it is in that circle.
    /// An edge of under `least_pixels` is tested only at its nearest point.
    pub(super) fn nearest_visible(
        &self,
        tester: &mut VisibilityTester<'_>,
        screen: &Screen<'_>,
        edge: u32,
        (position, radius): (DVec2, f64),
        least_pixels: f64,
    ) -> Option<(PrimSide, DVec3)> {
        let (instance, corners @ &[a, b]) =
            (&self.instance, &self.curves.edge_ends(edge).map(|it| self.point(it)));
        self.pickable_sides(screen, [edge]).filter(|_| !instance.only_meets_a_section(corners)).find_map(
            |side| {
                let occludee = Occludee { instance, prim_index: Some(side.prim_index), corners };
                let segment = ProjectedSegment::new(screen, &occludee)?;
                if screen.position(a).distance(screen.position(b)) >= least_pixels {
                    return Some((
                        side,
                        a.lerp(b, tester.nearest_on_segment(&occludee, &segment, position, radius)?),
                    ));
                }
                let fraction = segment.nearest(segment.shown, position);
                let (point, at) = (a.lerp(b, fraction), segment.position(fraction));
                let is_visible = at.distance(position) <= radius
                    && tester.is_point_visible(&Occludee { corners: &[point], ..occludee }, at);
                is_visible.then_some((side, point))
            },
        )
    }

    /// Whether an edge of an arc is worth testing. Of edges that are too short to see, about one in each pixel is.
    pub(super) fn stands_for_arc(&self, screen: &Screen<'_>, arc: &Span, edge: u32) -> bool {
        const LEAST_TESTED: usize = 2;
        let ([a, b], edges) =
            (self.curves.edge_ends(edge).map(|it| self.point(it)), self.curves.edges_of(arc));
        let in_a_pixel = screen.pixel_size()(screen.depth(a).min(screen.depth(b))) / length(b - a);
        let stride = (in_a_pixel as usize).clamp(1, edges.len() / LEAST_TESTED);
        (edge - edges.start).trailing_zeros() >= stride.ilog2()
    }

    /// The caller's number for a welded vertex.
    pub(super) fn vertex_number(&self, vertex: u32) -> u32 {
        self.instance.bounded.geometry.as_mesh().map_or(vertex, |mesh| mesh.vertex_of_welded(vertex))
    }

    /// The caller's numbers for the ends of a run, lower first.
    pub(super) fn run_numbers(&self, run: u32) -> [u32; 2] {
        let [a, b] = self.curves.run_ends(run).map(|vertex| self.vertex_number(vertex));
        [a.min(b), a.max(b)]
    }

    pub(super) fn circle(&self, span: &Span) -> Option<Circle> {
        let (circle, transform) = (span.circle?, &self.instance.transform);
        let [a, b] = circle.radii.map(|radius| transform.matrix3 * radius);
        Some(Circle {
            center: transform.transform_point3(circle.centre).into(),
            radius: length(a).midpoint(length(b)),
            normal: (unit(rescaled(a).cross(rescaled(b)))? + 0.0).into(),
        })
    }
}

/// An object or, given a plane, that one of its cap and outline there that is wanted.
pub(super) fn instance_of<'a>(
    context: &QueryContext<'a>,
    (object, section): (ObjectId, Option<u32>),
    wanted: fn(&Geometry) -> bool,
    origin: DVec3,
) -> Option<Instance<'a>> {
    let mut slot = context.scene.slot(object).ok()?;
    if section.is_some() {
        let mut cuts = context.tlas.cuts(context.scene, slot);
        slot = cuts.find(|(_, cut)| cut.record.section() == section && wanted(&cut.bounded.geometry))?.0;
    }
    context.instance(slot, origin)
}

/// Whether a primitive is finite, and is neither filtered out nor culled.
pub(super) fn is_pickable(instance: &Instance<'_>, screen: &Screen<'_>, prim_index: u32) -> bool {
    let corners = instance.primitives().and_then(|primitives| instance.prim_corners(primitives, prim_index));
    corners.is_some_and(|corners| !instance.culls(screen, &corners))
}

/// The fractions of the way along a segment between which an instance's sections keep it.
pub(super) fn kept_by_sections(instance: &Instance<'_>, ends: [DVec3; 2]) -> Option<[f64; 2]> {
    instance.sections.iter().try_fold([0.0, 1.0], |span, &plane| {
        let distances = ends.map(|end| plane_distance(plane, end));
        // The planes are widened against rounding, and the cut must be found within them.
        let widening = if distances[0].min(distances[1]) < 0.0 { instance.error_bound } else { 0.0 };
        kept_span(span, distances.map(|distance| distance - widening))
    })
}
