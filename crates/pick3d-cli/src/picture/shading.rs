//! The colour of a surface under studio lights that move with the camera. Colours are linear.

use glam::{DVec2, DVec3, Vec3};
use pick3d::{Query, Ray};
use pick3d_io::Model;

use super::marks::Marks;
use super::sight::{SAMPLES, Seen};
use crate::arguments::Axes;

const BACKDROP_TOP: Vec3 = Vec3::new(0.045, 0.055, 0.080);
const BACKDROP_BOTTOM: Vec3 = Vec3::new(0.012, 0.014, 0.022);
/// For surfaces that the file gives no colour.
const CLAY: Vec3 = Vec3::new(0.58, 0.61, 0.66);
const MARKED_OBJECT: Vec3 = Vec3::new(1.0, 0.22, 0.01);
const MARKED_OBJECT_SHARE: f32 = 0.93;
/// Unlit, so that it shows in shadow too.
const MARKED_FACE: Vec3 = Vec3::new(1.0, 0.92, 0.12);

// Directions are right, up and towards the eye.
const KEY_DIRECTION: DVec3 = DVec3::new(-0.6, 0.55, 0.6);
const KEY: Vec3 = Vec3::new(0.72, 0.68, 0.61);
/// The key light's radius over its distance, which is how soft its shadows are.
const KEY_RADIUS: f64 = 0.035;
const FILL_DIRECTION: DVec3 = DVec3::new(0.6, 0.1, 0.8);
const FILL: Vec3 = Vec3::new(0.17, 0.19, 0.23);
const SKY: Vec3 = Vec3::new(0.20, 0.22, 0.26);
const GROUND: Vec3 = Vec3::new(0.06, 0.055, 0.05);
/// A highlight, which keeps the shape of a black object readable.
const GLOSS: f32 = 0.10;
const GLOSS_EXPONENT: i32 = 16;

/// A hit point is within a few roundings of its surface, relative to its coordinates and its distance.
/// Starting a shadow ray a thousand times as far out keeps the surface from shading itself.
const SHADOW_LIFT: f64 = 4096.0 * f64::EPSILON;

/// The colour behind the model, from 0 at the top of the picture to 1 at the bottom.
pub(super) fn backdrop(down: f32) -> Vec3 {
    BACKDROP_TOP.lerp(BACKDROP_BOTTOM, down)
}

pub(super) struct Shader<'a> {
    model: &'a Model,
    marks: &'a Marks,
    blockers: Query<'a, ()>,
    key: DVec3,
    /// Each of a pixel's samples looks at another part of the key light.
    key_parts: [DVec3; SAMPLES],
    fill: DVec3,
    up: DVec3,
    /// The normal that mirrors the key light into the eye.
    glint: DVec3,
}

impl<'a> Shader<'a> {
    pub(super) fn new(model: &'a Model, axes: Axes, marks: &'a Marks) -> Self {
        let key = axes.direction(KEY_DIRECTION);
        let (across, along) = key.any_orthonormal_pair();
        // Vogel's spiral spreads any number of points evenly over a disc.
        let golden_angle = std::f64::consts::PI * (3.0 - 5.0_f64.sqrt());
        let key_parts = std::array::from_fn(|i| {
            let radius = KEY_RADIUS * ((i as f64 + 0.5) / SAMPLES as f64).sqrt();
            let offset = DVec2::from_angle(i as f64 * golden_angle) * radius;
            key + across * offset.x + along * offset.y
        });
        Self {
            model,
            marks,
            blockers: model.scene().query_world(),
            key,
            key_parts,
            fill: axes.direction(FILL_DIRECTION),
            up: axes.direction(DVec3::Y),
            glint: (key + axes.direction(DVec3::Z)).normalize(),
        }
    }

    pub(super) fn shade(&self, seen: &Seen, sample: usize) -> Vec3 {
        if seen.face.is_some_and(|face| self.marks.faces.contains(&(seen.object, face))) {
            return MARKED_FACE;
        }
        let mut color =
            seen.face.and_then(|face| self.model.color(seen.object, face)).map_or(CLAY, Vec3::from);
        if self.marks.tints(seen) {
            color = color.lerp(MARKED_OBJECT, MARKED_OBJECT_SHARE);
        }
        let facing = |direction: DVec3| seen.normal.dot(direction).max(0.0) as f32;
        let ambient = GROUND.lerp(SKY, (1.0 + seen.normal.dot(self.up) as f32) / 2.0);
        let mut light = color * (ambient + FILL * facing(self.fill));
        if facing(self.key) > 0.0 && !self.in_shadow(seen, self.key_parts[sample]) {
            light += KEY * (color * facing(self.key) + GLOSS * facing(self.glint).powi(GLOSS_EXPONENT));
        }
        light
    }

    fn in_shadow(&self, seen: &Seen, to_light: DVec3) -> bool {
        let lift = SHADOW_LIFT * (seen.point.abs().max_element() + seen.distance);
        Ray::new(seen.point + seen.normal * lift, to_light).is_ok_and(|ray| self.blockers.cast_any(&ray))
    }
}
