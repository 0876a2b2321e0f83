//! A turntable camera.

use eframe::egui::{Rect, Vec2};
use glam::{DMat4, DQuat, DVec3, DVec4};
use pick3d::{DepthRange, View, Viewport};
use std::f64::consts::FRAC_PI_2;

/// The tangent of half the vertical field of view.
const TAN_HALF_FOV: f64 = 0.32;
const RADIANS_PER_PIXEL: f64 = 0.007;

/// A sphere round something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BoundingSphere {
    pub(crate) center: DVec3,
    pub(crate) radius: f64,
}

impl BoundingSphere {
    pub(crate) fn around(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let boxes = points.into_iter().filter(|point| point.is_finite()).map(|point| (point, point));
        let (min, max) = boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Self { center: min.midpoint(max), radius: min.distance(max) / 2.0 })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    target: DVec3,
    distance: f64,
    yaw: f64,
    pitch: f64,
    /// The whole scene, which bounds the zoom and the depth range.
    scene: BoundingSphere,
    pub(crate) orthographic: bool,
    pub(crate) z_up: bool,
}

/// The camera in one frame: the same matrices draw and pick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CameraFrame {
    pub(crate) view: View,
    pub(crate) world_to_view: DMat4,
    pub(crate) projection: DMat4,
    /// What it orbits round.
    pub(crate) target: DVec3,
    /// In physical pixels.
    pub(crate) size: [u32; 2],
    pub(crate) scale_factor: f32,
}

impl Camera {
    pub(crate) fn new(scene: BoundingSphere) -> Self {
        let distance = scene.radius / TAN_HALF_FOV;
        Self {
            target: scene.center,
            distance,
            yaw: 0.5,
            pitch: 0.42,
            scene,
            orthographic: false,
            z_up: false,
        }
    }

    pub(crate) fn orientation(&self) -> DQuat {
        let upright = DQuat::from_rotation_x(if self.z_up { FRAC_PI_2 } else { 0.0 });
        upright * DQuat::from_rotation_y(self.yaw) * DQuat::from_rotation_x(-self.pitch)
    }

    pub(crate) fn look_from(&mut self, yaw: f64, pitch: f64) {
        (self.yaw, self.pitch) = (yaw, pitch.clamp(-FRAC_PI_2, FRAC_PI_2));
    }

    pub(crate) fn orbit(&mut self, pixels: Vec2) {
        let [right, down] = [pixels.x, pixels.y].map(|pixels| f64::from(pixels) * RADIANS_PER_PIXEL);
        self.look_from(self.yaw - right, self.pitch + down);
    }

    pub(crate) fn pan(&mut self, pixels: Vec2, rect: Rect) {
        let pixel = 2.0 * TAN_HALF_FOV * self.distance / f64::from(rect.height());
        self.target += self.orientation() * DVec3::new(-f64::from(pixels.x), pixels.y.into(), 0.0) * pixel;
    }

    /// Scales the camera's position about a point, which therefore stays where it is on the screen.
    pub(crate) fn zoom(&mut self, factor: f64, anchor: DVec3) {
        let distance = (self.distance * factor).clamp(self.scene.radius * 1e-5, self.scene.radius * 1e3);
        self.target = anchor + (self.target - anchor) * (distance / self.distance);
        self.distance = distance;
    }

    pub(crate) fn target(&self) -> DVec3 {
        self.target
    }

    pub(crate) fn frame(&mut self, bounding_sphere: BoundingSphere, aspect: f64) {
        let radius =
            if bounding_sphere.radius > 0.0 { bounding_sphere.radius } else { self.scene.radius * 0.1 };
        self.target = bounding_sphere.center;
        self.distance = radius / (TAN_HALF_FOV * aspect.min(1.0)).atan().sin();
    }

    pub(crate) fn camera_frame(&self, rect: Rect, scale_factor: f32) -> Result<CameraFrame, pick3d::Error> {
        let size = (rect.size() * scale_factor).round().max(Vec2::splat(1.0));
        let y = 1.0 / TAN_HALF_FOV;
        let x = y * f64::from(size.y / size.x);
        // Depth is reversed, which keeps it precise from near the eye to infinity.
        let (back, projection) = if self.orthographic {
            let reach = self.target.distance(self.scene.center) + 8.0 * self.scene.radius;
            let scale = DVec3::new(x / self.distance, y / self.distance, 0.5 / reach);
            (reach, DMat4::from_translation(DVec3::Z) * DMat4::from_scale(scale))
        } else {
            let near = self.distance * 1e-3;
            (self.distance, DMat4::from_cols(DVec4::X * x, DVec4::Y * y, DVec4::NEG_W, DVec4::Z * near))
        };
        let eye = self.target + self.orientation() * DVec3::Z * back;
        let world_to_view = DMat4::from_quat(self.orientation().inverse()) * DMat4::from_translation(-eye);
        let corner = (rect.min * scale_factor).round();
        let viewport =
            Viewport::new([size.x, size.y]).offset([corner.x, corner.y]).scale_factor(scale_factor.into());
        let view = View::from_matrices(
            world_to_view.to_cols_array_2d(),
            projection.to_cols_array_2d(),
            DepthRange::ReversedZ,
            viewport,
        )?;
        Ok(CameraFrame {
            view,
            world_to_view,
            projection,
            target: self.target,
            size: [size.x as u32, size.y as u32],
            scale_factor,
        })
    }
}
