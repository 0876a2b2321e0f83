//! Where a ray crosses a surface.

use pick3d::{Hit, Side, Surface};
use pick3d_io::Model;
use serde::Serialize;

use super::object_name::ObjectName;
use super::surface::SurfaceReport;
use crate::output::Column::{Left, Right};
use crate::output::{Column, Rounding};

#[derive(Serialize)]
pub(super) struct HitReport<'a> {
    #[serde(flatten)]
    object: ObjectName<'a>,
    face: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    cap: bool,
    group: Option<u32>,
    group_name: Option<&'a str>,
    point: [f64; 3],
    normal: [f64; 3],
    distance: f64,
    side: &'static str,
    vertices: Option<[u32; 3]>,
    barycentric: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    surface: Option<SurfaceReport>,
    #[serde(skip)]
    pub(super) surface_faces: Vec<u32>,
    #[serde(skip)]
    pub(super) hit: Hit,
}

impl<'a> HitReport<'a> {
    pub(super) fn new(model: &'a Model, hit: Hit, surface: Option<Surface>) -> Self {
        Self {
            object: ObjectName::new(model, hit.object),
            face: hit.face.map(|face| model.face_number(hit.object, face)),
            cap: hit.section.is_some(),
            group: hit.group,
            group_name: hit.group.and_then(|group| model.group_name(hit.object, group)),
            point: hit.point,
            normal: hit.normal,
            distance: hit.distance,
            side: if hit.side == Side::Front { "front" } else { "back" },
            vertices: hit
                .vertices
                .map(|corners| corners.map(|vertex| model.vertex_number(hit.object, vertex))),
            barycentric: hit.barycentric,
            surface: surface.as_ref().map(|surface| SurfaceReport::new(model, hit.object, surface)),
            surface_faces: surface.map_or(Vec::new(), |surface| surface.faces),
            hit,
        }
    }

    pub(super) fn cells(&self, rounding: Rounding) -> Vec<String> {
        let [name, id] = self.object.cells();
        let [x, y, z] = self.point.map(|x| rounding.length(x));
        let face = self.face.map_or(if self.cap { "cap" } else { "-" }.into(), |face| face.to_string());
        let group = self.group.map(|group| format!("group {group} {}", self.group_name.unwrap_or_default()));
        let notes = Vec::from_iter(self.surface.iter().map(|surface| surface.cell(rounding)).chain(group));
        let normal = Rounding::direction(self.normal);
        vec![
            name,
            id,
            face,
            rounding.length(self.distance),
            x,
            y,
            z,
            normal,
            self.side.into(),
            notes.join("; "),
        ]
    }
}

pub(super) const fn columns(label: &'static str) -> [Column; 11] {
    [
        Left(label),
        Left("object"),
        Right("id"),
        Right("face"),
        Right("distance"),
        Right("x"),
        Right("y"),
        Right("z"),
        Right("normal"),
        Left("side"),
        // The surface and the group, which most hits lack.
        Left(""),
    ]
}
