//! The whole edge, run or curve that a snap is on.

use glam::DVec3;

use super::instance_curves::{InstanceCurves, instance_of, kept_by_sections};
use super::{DEFAULT_FEATURE_ANGLE, Feature, Snapped};
use crate::geometry::Span;
use crate::math::length;
use crate::scene::{ObjectId, Role, Scene};
use crate::traverse::{Instance, QueryContext};

/// An edge, or feature edges from one corner to the next: a straight run, an arc or another smooth curve.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// The object.
    pub object: ObjectId,
    /// In world space and in order, to draw as a line strip. A straight run has two, and a closed curve repeats its
    /// first.
    pub points: Vec<[f64; 3]>,
    /// In world units. That of an arc is along its circle, so it does not depend on the tessellation.
    pub length: f64,
    /// The circle that it follows, if it is an arc.
    pub circle: Option<Circle>,
    /// The numbers of the geometry's [edges](crate::Geometry::edge) along it, ascending, as a
    /// [`Selection`](crate::Selection) takes them. A mesh that is not welded may have several in one place, and the
    /// outline of a cut has none.
    pub edges: Vec<u32>,
}

/// A circle in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Circle {
    /// Its centre.
    pub center: [f64; 3],
    /// Its radius.
    pub radius: f64,
    /// The unit normal of its plane. The curve's points run anticlockwise round it.
    pub normal: [f64; 3],
}

impl Snapped {
    /// What it is on, to highlight, measure or select.
    ///
    /// | found | curves |
    /// |---|---|
    /// | An edge, a midpoint or a perpendicular | That edge. With feature edges, the whole run, arc or smooth curve |
    /// | A centre | Its arc or circle |
    /// | An intersection | The two that cross |
    /// | A corner or a vertex | Each curve of feature edges that reaches it |
    /// | Anything else, or if the object has gone | None |
    ///
    /// A curve ends where hidden groups begin and, with caps on, at a section plane.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// let corners = [[0.0, 0.0, 0.0], [0.5, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    /// let mesh = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 3], [1, 2, 3]])?);
    /// # scene.add(Object::new(mesh))?;
    /// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
    /// let found = scene.query(&view).snap([430.0, 303.0], 8.0, Snap::CORNER | Snap::EDGE)?.unwrap();
    /// let side = &found.curves(&scene)[0];
    /// assert_eq!((side.length, side.edges.len()), (2.0, 2));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn curves(&self, scene: &Scene) -> Vec<Curve> {
        let (context, is_cut) = (QueryContext::new(scene).among(Role::EITHER), scene.has_caps());
        let (own, instance) =
            ((self.object, self.section), |of| instance_of(&context, of, |it| !it.is_surface(), DVec3::ZERO));
        let angle = self.source.feature_angle.unwrap_or(DEFAULT_FEATURE_ANGLE);
        let curves_of = |object| InstanceCurves::new(instance(object)?, angle);
        let along = |object, side: usize| {
            let placed = curves_of(object)?;
            let edge = placed.edge_along(self.source.sides[side])?;
            let run = placed.curves.run(placed.curves.run_of(edge));
            let span = if matches!(self.feature, Feature::Center { .. }) { run.arc? } else { run.curve };
            placed.curve(placed.curves.span(span), edge, is_cut)
        };
        let at_side = || {
            let placed = curves_of(own)?;
            let ends =
                self.source.sides[0].map(|vertex| (placed.point(vertex).distance(self.point.into()), vertex));
            Some(placed.curves_at(if ends[0].0 <= ends[1].0 { ends[0].1 } else { ends[1].1 }, is_cut))
        };
        match self.feature {
            Feature::Edge(ends) | Feature::Midpoint(ends)
                if self.source.feature_angle.is_none() && self.section.is_none() =>
            {
                Vec::from_iter(instance(own).and_then(|it| lone_edge(&it, ends, is_cut)))
            }
            Feature::Vertex(vertex) | Feature::Corner { vertex: Some(vertex) } => {
                curves_of(own).map_or_else(Vec::new, |it| it.curves_at(vertex, is_cut))
            }
            Feature::Corner { vertex: None } if self.section.is_some() => at_side().unwrap_or_default(),
            Feature::Intersection { other, other_section, .. }
            | Feature::ApparentIntersection { other, other_section, .. } => {
                along(own, 0).into_iter().chain(along((other, other_section), 1)).collect()
            }
            Feature::Edge(_)
            | Feature::Midpoint(_)
            | Feature::Perpendicular(_)
            | Feature::Center { .. }
            | Feature::Corner { vertex: None } => Vec::from_iter(along(own, 0)),
            Feature::Marker | Feature::Surface { .. } | Feature::FaceCenter { .. } => Vec::new(),
        }
    }
}

fn lone_edge(instance: &Instance<'_>, ends: [u32; 2], is_cut: bool) -> Option<Curve> {
    let (geometry, positions) = (&instance.bounded.geometry, instance.primitives()?.positions());
    let edge = geometry.edge_between(ends)?;
    let points =
        kept_part(instance, ends.map(|it| instance.transform.transform_point3(positions.get(it))), is_cut)?;
    Some(Curve::new(instance, &points, None, vec![edge]))
}

fn kept_part(instance: &Instance<'_>, ends @ [a, b]: [DVec3; 2], is_cut: bool) -> Option<[DVec3; 2]> {
    if !is_cut {
        return Some(ends);
    }
    let [from, to] = kept_by_sections(instance, ends)?;
    Some([if from == 0.0 { a } else { a.lerp(b, from) }, if to == 1.0 { b } else { a.lerp(b, to) }])
}

impl Curve {
    fn new(instance: &Instance<'_>, points: &[DVec3], circle: Option<Circle>, mut edges: Vec<u32>) -> Self {
        let along = |chord: f64| {
            circle.map_or(chord, |it| 2.0 * it.radius * (chord / 2.0 / it.radius).min(1.0).asin())
        };
        // An outline's edges are none of its object's.
        edges.retain(|_| instance.record.section().is_none());
        edges.sort_unstable();
        edges.dedup();
        Self {
            object: instance.record.id,
            points: points.iter().map(|point| point.to_array()).collect(),
            length: points.windows(2).map(|step| along(length(step[1] - step[0]))).sum(),
            circle,
            edges,
        }
    }
}

impl InstanceCurves<'_> {
    /// The edge along a side with these vertices, which the query sees.
    fn edge_along(&self, ends: [u32; 2]) -> Option<u32> {
        let mut edges = self.curves.edges_at(self.instance.primitives()?.positions().get(ends[0]));
        edges.find(|&edge| {
            self.curves.sides(edge).iter().any(|it| it.ends == ends && self.instance.keeps(it.prim_index))
        })
    }

    fn curves_at(&self, vertex: u32, is_cut: bool) -> Vec<Curve> {
        let (curves, positions) = (&self.curves, self.instance.bounded.geometry.positions());
        let edges = positions.into_iter().flat_map(|positions| curves.edges_at(positions.get(vertex)));
        let kept = edges.filter(|&edge| self.kept_edge(edge, is_cut).is_some());
        let mut spans: Vec<[u32; 2]> =
            kept.map(|edge| [curves.run(curves.run_of(edge)).curve, edge]).collect();
        spans.dedup_by_key(|[span, _]| *span);
        spans.into_iter().filter_map(|[span, edge]| self.curve(curves.span(span), edge, is_cut)).collect()
    }

    fn kept_edge(&self, edge: u32, is_cut: bool) -> Option<[DVec3; 2]> {
        self.curves.sides(edge).iter().find(|side| self.instance.keeps(side.prim_index))?;
        kept_part(&self.instance, self.curves.edge_ends(edge).map(|vertex| self.point(vertex)), is_cut)
    }

    /// As much of a span as is in one piece with one of its edges.
    fn curve(&self, span: &Span, edge: u32, is_cut: bool) -> Option<Curve> {
        let (curves, range) = (&self.curves, self.curves.edges_of(span));
        let mut kept: Vec<_> =
            range.clone().filter_map(|it| Some((it, self.kept_edge(it, is_cut)?))).collect();
        let joins = |a: &(u32, [DVec3; 2]), b: &(u32, [DVec3; 2])| a.1[1] == b.1[0];
        if span.is_closed
            && let Some(gap) = kept.windows(2).position(|pair| !joins(&pair[0], &pair[1]))
        {
            kept.rotate_left(gap + 1);
        }
        let piece = kept.chunk_by(joins).find(|piece| piece.iter().any(|&(own, _)| own == edge))?;
        let runs = piece.chunk_by(|a, b| curves.run_of(a.0) == curves.run_of(b.0));
        let points: Vec<DVec3> =
            [piece[0].1[0]].into_iter().chain(runs.map(|run| run[run.len() - 1].1[1])).collect();
        let sides = piece.iter().flat_map(|&(edge, _)| curves.sides(edge));
        let sides = sides.filter(|side| self.instance.keeps(side.prim_index));
        let edges = sides.filter_map(|side| self.instance.bounded.geometry.edge_between(side.ends)).collect();
        Some(Curve::new(&self.instance, &points, self.circle(span), edges))
    }
}
