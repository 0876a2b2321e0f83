//! Flat outlines, and the wires and prisms that are made of them.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};
use pick3d::{Geometry, Lens, Mesh, Polylines, Query, Snap, Snapped, View};

/// From one angle to another, in degrees, with both ends.
pub(crate) fn arc(centre: [f64; 2], radius: f64, [from, to]: [f64; 2], steps: u32) -> Vec<DVec2> {
    let angle = |step: u32| (from + (to - from) * f64::from(step) / f64::from(steps)) * PI / 180.0;
    (0..=steps).map(|step| DVec2::from(centre) + DVec2::from_angle(angle(step)) * radius).collect()
}

pub(crate) fn polygon(centre: [f64; 2], radius: f64, sides: u32) -> Vec<DVec2> {
    let corner = |side: u32| DVec2::from_angle(TAU * f64::from(side) / f64::from(sides));
    (0..sides).map(|side| DVec2::from(centre) + corner(side) * radius).collect()
}

pub(crate) fn closed_wire(outline: &[DVec2]) -> Geometry {
    let points: Vec<DVec3> = outline.iter().map(|point| point.extend(0.0)).collect();
    Polylines::new(&points, [(0..points.len()).chain([0]).collect::<Vec<_>>()]).unwrap().into()
}

pub(crate) fn wire(points: &[[f64; 3]]) -> Geometry {
    Polylines::new(points, [(0..points.len()).collect::<Vec<_>>()]).unwrap().into()
}

/// The corners of the outline at z = 0 and then at z = -1, and the faces of the solid between.
pub(crate) fn prism_faces(outline: &[DVec2]) -> (Vec<DVec3>, Vec<Vec<usize>>) {
    let count = outline.len();
    let points = [0.0, -1.0].iter().flat_map(|&z| outline.iter().map(move |point| point.extend(z))).collect();
    let walls = (0..count).map(|at| vec![(at + 1) % count, at, count + at, count + (at + 1) % count]);
    (points, walls.chain([(0..count).collect(), (count..2 * count).rev().collect()]).collect())
}

pub(crate) fn prism(outline: &[DVec2]) -> Geometry {
    let (points, faces) = prism_faces(outline);
    Mesh::from_polygons(&points, faces).unwrap().into()
}

/// Down z on the origin, at 50 pixels a unit.
pub(crate) fn top_view() -> View {
    View::look_at([0.0, 0.0, 30.0], [0.0; 3], DVec3::Y, Lens::orthographic(20.0, 0.1, 100.0), [1000.0; 2])
        .unwrap()
}

pub(crate) fn position(view: &View, point: impl Into<DVec3>) -> DVec2 {
    view.project(point.into()).unwrap().position.into()
}

/// With the cursor a little beside a point.
pub(crate) fn snap_near(query: Query, view: &View, point: [f64; 3], kinds: Snap) -> Option<Snapped> {
    query.snap(position(view, point) + DVec2::new(1.5, -2.0), 8.0, kinds).unwrap()
}

/// All in a view of 1000 pixels.
pub(crate) fn snap_everywhere(query: Query, kinds: Snap) -> Vec<Snapped> {
    query.snap_all([500.0; 2], 800.0, kinds).unwrap()
}
