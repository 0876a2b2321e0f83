//! A convex polygon as the camera sees it, and what it hides.

use glam::{DVec2, DVec3};

use super::Camera;
use super::area::extent;
use super::spans::{Plane, Span, clip, clip_segment};

/// Surfaces nearer to each other than this coincide.
const COINCIDENT: f64 = 1e-10;
/// What is this near an outline is on it, and so hidden.
const ON_OUTLINE: f64 = 1e-12;

/// The plane of a flat convex polygon, keeping the camera's side, unless it is edge-on.
pub(super) fn facing_plane(camera: &Camera, corners: &[DVec3]) -> Option<Plane> {
    let facing_cosine = facing_cosine(camera, corners);
    (facing_cosine != 0.0).then(|| Plane::through(corners[0], normal(corners) * facing_cosine))
}

/// Positive for a polygon seen from the front, and zero for one seen edge-on.
pub(super) fn facing_cosine(camera: &Camera, corners: &[DVec3]) -> f64 {
    let cosine = -normal(corners).dot(camera.view_direction(corners[0]));
    if cosine.abs() > ON_OUTLINE { cosine } else { 0.0 }
}

fn normal(corners: &[DVec3]) -> DVec3 {
    (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize()
}

pub(super) struct ShadowVolume {
    /// The part of the occluder that is in view.
    shown: Vec<DVec3>,
    extent: [DVec2; 2],
    /// They keep what is hidden.
    planes: Vec<Plane>,
}

impl ShadowVolume {
    pub(super) fn of(camera: &Camera, frustum: &[Plane], corners: &[DVec3]) -> Option<Self> {
        let Plane(normal, offset) = facing_plane(camera, corners)?;
        let beyond_near = clip(corners, |point| camera.near_plane().signed_distance(point));
        let shown = clip_to_frustum(frustum, corners);
        if shown.len() < 3 {
            return None;
        }
        let mut planes = camera.side_planes(&beyond_near);
        planes.iter_mut().for_each(|side_plane| side_plane.1 += ON_OUTLINE);
        planes.push(Plane(-normal, -offset - COINCIDENT));
        let outline: Vec<_> = shown.iter().map(|&corner| camera.project(corner)).collect();
        Some(Self { shown, extent: extent(&outline), planes })
    }

    /// The fractions of a segment that are hidden.
    pub(super) fn on_segment(&self, ends: [DVec3; 2]) -> Option<Span> {
        clip_segment(ends, &self.planes)
    }

    /// The outline of what is in front of a plane, if that could reach into a rectangle of the screen.
    pub(super) fn on_plane(
        &self,
        camera: &Camera,
        plane: Plane,
        [low, high]: [DVec2; 2],
    ) -> Option<Vec<DVec2>> {
        let signed_distance = |point| {
            Some(plane.signed_distance(point))
                .filter(|signed_distance| signed_distance.abs() > COINCIDENT)
                .unwrap_or(0.0)
        };
        let reaches = self.extent[0].cmple(high).all() && self.extent[1].cmpge(low).all();
        (reaches && self.shown.iter().any(|&corner| signed_distance(corner) > 0.0)).then(|| {
            clip(&self.shown, signed_distance).into_iter().map(|corner| camera.project(corner)).collect()
        })
    }
}

/// The part of a convex polygon that is in view.
pub(super) fn clip_to_frustum(frustum: &[Plane], corners: &[DVec3]) -> Vec<DVec3> {
    frustum
        .iter()
        .fold(corners.to_vec(), |polygon, plane| clip(&polygon, |point| plane.signed_distance(point)))
}
