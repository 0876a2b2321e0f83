//! Where a plane cuts a mesh or a shape.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};
use std::ops::ControlFlow;

use glam::{DAffine3, DVec2, DVec3, DVec4};

use super::groups::Groups;
use super::mesh::Mesh;
use super::tessellation::TessPatch;
use super::{Geometry, Polylines};
use crate::bvh::Node;
use crate::intersect::Shape;
use crate::math::contour::{self, Segment};
use crate::math::{Overlap, convex_hull, plane_distance, unit};

/// A round shape is cut as one with this many sides, whose radius is off by at most 0.008 %.
const SIDES: u32 = 256;

/// A plane as the space in which it is z = 0, and cuts away all that is above.
pub(crate) struct Slicer<'a> {
    /// From the geometry's space.
    pub(crate) to_plane: DAffine3,
    /// A vertex this near to the plane is in it.
    pub(crate) error_bound: f64,
    /// How far the geometry's vertices may be from where they were meant to be.
    pub(crate) precision: f64,
    /// Where the other planes cross it, as lines that are positive on the kept side.
    pub(crate) limits: &'a [DVec3],
    pub(crate) is_hidden: &'a dyn Fn(u32) -> bool,
}

/// What a plane cuts of one [part](Mesh::part_of), in the plane's space.
#[derive(Clone, Debug)]
pub(crate) struct Slice {
    pub(crate) part: u32,
    pub(crate) outline: Vec<Vec<DVec2>>,
    /// Anticlockwise.
    pub(crate) cap: Vec<[DVec2; 3]>,
}

impl Slicer<'_> {
    pub(crate) fn slice(&self, geometry: &Geometry) -> Vec<Slice> {
        let mut slices = Vec::new();
        let clipped = |contour: Vec<Segment>, is_closed| {
            self.limits.iter().fold(contour, |contour, &line| contour::clip(&contour, line, is_closed))
        };
        let mut add = |part: u32, outline: &[Segment], to_fill: Option<&[Segment]>| {
            let (outline, mut cap) = (contour::polylines(outline, self.precision), Vec::new());
            contour::fill(to_fill.unwrap_or_default(), &mut |triangle| cap.push(triangle));
            slices.extend((!outline.is_empty()).then_some(Slice { part, outline, cap }));
        };
        match geometry {
            Geometry::Mesh(mesh) => {
                for (part, contour) in self.contours(mesh) {
                    let is_solid = mesh.is_solid(part, self.is_hidden);
                    let contour = clipped(contour, is_solid);
                    add(part, &contour, is_solid.then_some(&contour));
                }
            }
            Geometry::Shape(shape) => {
                // The outline's corners are on a round surface. The cap's sides are, so that it leaves no gap.
                let contour = |growth| clipped(self.convex_contour(shape, growth), shape.is_solid());
                let cap = shape.is_solid().then(|| contour((PI / f64::from(SIDES)).cos().recip()));
                add(0, &contour(1.0), cap.as_deref());
            }
            Geometry::PointCloud(_) | Geometry::Polylines(_) | Geometry::Marker(_) => {}
        }
        slices
    }

    /// By part. Those of a solid run anticlockwise round its inside.
    fn contours(&self, mesh: &Mesh) -> BTreeMap<u32, Vec<Segment>> {
        let (blas, plane, mut contours) = (mesh.blas(), self.plane(), BTreeMap::<_, Vec<_>>::new());
        let slope = plane.truncate() / blas.tree.frame.scale;
        let at_anchor = plane_distance(plane, blas.tree.frame.anchor);
        let mut straddles = |node: &Node| {
            std::array::from_fn(|lane| {
                let corner = |first: usize| {
                    DVec3::from_array([0, 1, 2].map(|axis| node.planes[first + axis][lane].into()))
                };
                let (min, max) = (corner(0), corner(3));
                let (middle, reach) =
                    (at_anchor + slope.dot(min.midpoint(max)), slope.abs().dot(max - min) / 2.0);
                if middle.abs() <= reach + 4.0 * self.error_bound {
                    Overlap::Partly
                } else {
                    Overlap::Outside
                }
            })
        };
        let is_mirrored = self.to_plane.matrix3.determinant() < 0.0;
        _ = blas.tree.classify(&mut straddles, &mut |prim_indices, _| {
            for prim_index in prim_indices {
                let [a, b, c] = blas.points(prim_index).map(|corner| self.to_plane.transform_point3(corner));
                let mut ends = [DVec2::NAN; 2];
                for side @ [_, to] in [[a, b], [b, c], [c, a]] {
                    if let Some(point) = self.crossing(side) {
                        ends[usize::from((to.z > self.error_bound) != is_mirrored)] = point;
                    }
                }
                if (a + b + c).is_finite() && (ends[0] - ends[1]).is_finite() && ends[0] != ends[1] {
                    let face = mesh.face_at(prim_index);
                    if !mesh.group_of(face).is_some_and(self.is_hidden) {
                        contours.entry(mesh.part_of(face)).or_default().push(Segment::new(ends));
                    }
                }
            }
            ControlFlow::Continue(())
        });
        contours
    }

    /// Over the geometry's space.
    fn plane(&self) -> DVec4 {
        self.to_plane.matrix3.row(2).extend(self.to_plane.translation.z)
    }

    /// Where a side leaves what is kept. It is the same to the bit from either end, so that contours close.
    fn crossing(&self, [a, b]: [DVec3; 2]) -> Option<DVec2> {
        let (kept, cut) = if a.z <= b.z { (a, b) } else { (b, a) };
        (kept.z <= self.error_bound && cut.z > self.error_bound).then(|| {
            let share = if kept.z < -self.error_bound { kept.z / (kept.z - cut.z) } else { 0.0 };
            (kept + (cut - kept) * share).truncate()
        })
    }

    /// The hull of where a shape's edges and balls are cut, with its radius multiplied by `growth`.
    fn convex_contour(&self, shape: &Shape, growth: f64) -> Vec<Segment> {
        let mut edges = Vec::new();
        let mut points = Vec::new();
        match shape {
            Shape::Plane(_) => {}
            Shape::Sphere(sphere) => {
                points.extend(self.cut_ball(sphere.center().into(), sphere.radius(), growth))
            }
            Shape::Cylinder(cylinder) => {
                edges.extend(prism_edges(cylinder.ends(), cylinder.radius() * growth))
            }
            Shape::Capsule(capsule) => {
                edges.extend(prism_edges(capsule.ends(), capsule.radius() * growth));
                points.extend(
                    capsule
                        .ends()
                        .into_iter()
                        .flat_map(|end| self.cut_ball(end.into(), capsule.radius(), growth)),
                );
            }
            Shape::Rectangle(_) | Shape::Aabb(_) | Shape::OrientedBox(_) => {
                for [a, b, c, d] in TessPatch::all_of(shape, DVec3::ZERO, 0.0).iter().map(TessPatch::corners)
                {
                    edges.extend([[a, b], [b, c], [c, d], [d, a]]);
                }
            }
        }
        let edges = edges.into_iter().map(|edge| edge.map(|end| self.to_plane.transform_point3(end)));
        points.extend(edges.filter_map(|edge| self.crossing(edge)));
        convex_hull(&mut points).into_iter().filter(|[a, b]| a != b).map(Segment::new).collect()
    }

    fn cut_ball(&self, centre: DVec3, radius: f64, growth: f64) -> Vec<DVec2> {
        let normal = unit(self.plane().truncate()).unwrap_or(DVec3::Z);
        let height = plane_distance(self.plane(), centre) / self.plane().truncate().dot(normal);
        if height.abs() >= radius {
            return Vec::new();
        }
        let offsets = polygon(normal, ((radius - height) * (radius + height)).sqrt() * growth);
        offsets
            .map(|offset| self.to_plane.transform_point3(centre - normal * height + offset).truncate())
            .collect()
    }
}

fn polygon(axis: DVec3, radius: f64) -> impl Iterator<Item = DVec3> + Clone {
    let (u, v) = axis.any_orthonormal_pair();
    let turns = (0..SIDES).map(|corner| DVec2::from_angle(TAU * f64::from(corner) / f64::from(SIDES)));
    turns.map(move |turn| (u * turn.x + v * turn.y) * radius)
}

fn prism_edges(ends: [[f64; 3]; 2], radius: f64) -> impl Iterator<Item = [DVec3; 2]> {
    let [a, b] = ends.map(DVec3::from);
    let offsets = polygon(unit(b - a).unwrap_or(DVec3::Z), radius);
    let sides = offsets.clone().zip(offsets.cycle().skip(1));
    sides.flat_map(move |(here, next)| [[a + here, b + here], [a + here, a + next], [b + here, b + next]])
}

impl Slice {
    /// Its triangles keep their groups, if those are separate `parts`. `None` if there are no triangles.
    pub(crate) fn cap_of(slices: &[Self], parts: Option<&Groups>) -> Option<Mesh> {
        let corners: Vec<DVec3> =
            slices.iter().flat_map(|it| it.cap.as_flattened()).map(|it| it.extend(0.0)).collect();
        let triangles: Vec<_> = (0..corners.len() as u32).step_by(3).map(|a| [a, a + 1, a + 2]).collect();
        let mut mesh = (!corners.is_empty()).then(|| Mesh::faceless(&corners, &triangles))?;
        if let Some(parts) = parts {
            let groups = slices.iter().flat_map(|it| std::iter::repeat_n(it.part, it.cap.len()));
            mesh.set_groups(Some(parts.assigned(groups, &mesh.blas().prim_ids)));
        }
        Some(mesh)
    }

    pub(crate) fn outline_of(slices: &[Self]) -> Option<Polylines> {
        let (mut points, mut lines) = (Vec::new(), Vec::new());
        for line in slices.iter().flat_map(|it| &it.outline) {
            lines.push(Vec::from_iter(points.len()..points.len() + line.len()));
            points.extend(line.iter().map(|point| point.extend(0.0)));
        }
        Polylines::new(&points, lines).ok()
    }
}
