//! The colour of a surface under studio lights that move with the camera. Colours are linear.

use glam::{DVec2, DVec3, Vec3};
use pick3d::{Query, Ray};
use pick3d_io::Model;

use super::highlights::Highlights;
use super::samples::{SAMPLES, SurfaceSample};
use crate::arguments::Axes;

const BACKDROP_TOP: Vec3 = Vec3::new(0.045, 0.055, 0.080);
const BACKDROP_BOTTOM: Vec3 = Vec3::new(0.012, 0.014, 0.022);
/// For surfaces that the file gives no colour.
const DEFAULT_COLOR: Vec3 = Vec3::new(0.58, 0.61, 0.66);
const HIGHLIGHT_OBJECT: Vec3 = Vec3::new(1.0, 0.22, 0.01);
const HIGHLIGHT_OBJECT_MIX: f32 = 0.93;
/// Unlit, so that it shows in shadow too.
const HIGHLIGHT_FACE: Vec3 = Vec3::new(1.0, 0.92, 0.12);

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
const SPECULAR: f32 = 0.10;
const SPECULAR_EXPONENT: i32 = 16;

/// A hit point is within a few roundings of its surface, relative to its coordinates and its distance.
/// Starting a shadow ray a thousand times as far out keeps the surface from shading itself.
const SHADOW_BIAS: f64 = 4096.0 * f64::EPSILON;

/// The colour behind the model, from 0 at the top of the picture to 1 at the bottom.
pub(super) fn backdrop(down: f32) -> Vec3 {
    BACKDROP_TOP.lerp(BACKDROP_BOTTOM, down)
}

pub(super) struct Shader<'a> {
    model: &'a Model,
    highlights: &'a Highlights,
    shadow_query: Query<'a, ()>,
    key: DVec3,
    /// Each of a pixel's samples looks at another part of the key light.
    key_samples: [DVec3; SAMPLES],
    fill: DVec3,
    up: DVec3,
    /// The normal that mirrors the key light into the eye.
    half_vector: DVec3,
}

impl<'a> Shader<'a> {
    pub(super) fn new(model: &'a Model, axes: Axes, highlights: &'a Highlights) -> Self {
        let key = axes.direction(KEY_DIRECTION);
        let (across, along) = key.any_orthonormal_pair();
        // Vogel's spiral spreads any number of points evenly over a disc.
        let golden_angle = std::f64::consts::PI * (3.0 - 5.0_f64.sqrt());
        let key_samples = std::array::from_fn(|i| {
            let radius = KEY_RADIUS * ((i as f64 + 0.5) / SAMPLES as f64).sqrt();
            let offset = DVec2::from_angle(i as f64 * golden_angle) * radius;
            key + across * offset.x + along * offset.y
        });
        Self {
            model,
            highlights,
            shadow_query: model.scene().query_world(),
            key,
            key_samples,
            fill: axes.direction(FILL_DIRECTION),
            up: axes.direction(DVec3::Y),
            half_vector: (key + axes.direction(DVec3::Z)).normalize(),
        }
    }

    pub(super) fn shade(&self, surface: &SurfaceSample, sample: usize) -> Vec3 {
        if surface.face.is_some_and(|face| self.highlights.faces.contains(&(surface.object, face))) {
            return HIGHLIGHT_FACE;
        }
        let mut color = surface
            .face
            .and_then(|face| self.model.color(surface.object, face))
            .map_or(DEFAULT_COLOR, Vec3::from);
        if self.highlights.tints(surface) {
            color = color.lerp(HIGHLIGHT_OBJECT, HIGHLIGHT_OBJECT_MIX);
        }
        let facing = |direction: DVec3| surface.normal.dot(direction).max(0.0) as f32;
        let ambient = GROUND.lerp(SKY, (1.0 + surface.normal.dot(self.up) as f32) / 2.0);
        let mut light = color * (ambient + FILL * facing(self.fill));
        if facing(self.key) > 0.0 && !self.in_shadow(surface, self.key_samples[sample]) {
            light += KEY
                * (color * facing(self.key) + SPECULAR * facing(self.half_vector).powi(SPECULAR_EXPONENT));
        }
        light
    }

    fn in_shadow(&self, surface: &SurfaceSample, to_light: DVec3) -> bool {
        let bias = SHADOW_BIAS * (surface.point.abs().max_element() + surface.distance);
        Ray::new(surface.point + surface.normal * bias, to_light)
            .is_ok_and(|ray| self.shadow_query.cast_any(&ray))
    }
}
