//! The plane, cylinder, cone, sphere, torus or free surface under a hit.

use pick3d::{ObjectId, Surface, SurfaceKind};
use pick3d_io::Model;
use serde::Serialize;

use crate::output::Rounding;

/// A dimension that does not apply to its kind is null.
#[derive(Serialize)]
pub(super) struct SurfaceReport {
    kind: &'static str,
    faces: Vec<u32>,
    area: f64,
    centroid: [f64; 3],
    normal: Option<[f64; 3]>,
    radius: Option<f64>,
    major_radius: Option<f64>,
    axis: Option<[f64; 3]>,
    centre: Option<[f64; 3]>,
    length: Option<f64>,
    apex: Option<[f64; 3]>,
    /// In degrees, as the command's flags are.
    half_angle: Option<f64>,
    concave: Option<bool>,
}

impl SurfaceReport {
    pub(super) fn new(model: &Model, object: ObjectId, surface: &Surface) -> Self {
        let mut faces: Vec<u32> = surface.faces.iter().map(|&face| model.face_number(object, face)).collect();
        faces.sort_unstable();
        faces.dedup();
        Self {
            kind: match surface.kind {
                SurfaceKind::Plane => "plane",
                SurfaceKind::Cylinder => "cylinder",
                SurfaceKind::Cone => "cone",
                SurfaceKind::Sphere => "sphere",
                SurfaceKind::Torus => "torus",
                _ => "free",
            },
            faces,
            area: surface.area,
            centroid: surface.centroid,
            normal: surface.normal,
            radius: surface.radius,
            major_radius: surface.major_radius,
            axis: surface.axis,
            centre: surface.center,
            length: surface.length,
            apex: surface.apex,
            half_angle: surface.half_angle.map(f64::to_degrees),
            concave: surface.is_concave,
        }
    }

    /// Such as `concave cylinder, radius 3.30, length 5.00, 84 faces`.
    pub(super) fn cell(&self, rounding: Rounding) -> String {
        let side = self.concave.map_or("", |concave| if concave { "concave " } else { "convex " });
        let lengths = [("radius", self.radius), ("major radius", self.major_radius), ("length", self.length)];
        let lengths = lengths.map(|(name, length)| Some(format!("{name} {}", rounding.length(length?))));
        let angle = self.half_angle.map(|degrees| format!("half angle {degrees:.2}"));
        let faces = format!("{} face{}", self.faces.len(), if self.faces.len() == 1 { "" } else { "s" });
        let dimensions = lengths.into_iter().chain([angle]).flatten();
        let parts: Vec<_> =
            [format!("{side}{}", self.kind)].into_iter().chain(dimensions).chain([faces]).collect();
        parts.join(", ")
    }
}
