//! Seeded random numbers, points and transforms.

use glam::{DMat4, DQuat, DVec3};

/// A source of random geometry that repeats for the same seed.
pub struct Random(fastrand::Rng);

impl Random {
    /// Starts the sequence of this seed.
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A number in `low..high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.f64()
    }

    /// An index in `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.u64(..count as u64) as usize
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.f64() < probability
    }

    /// A point in the cube that reaches this far from the origin along each axis.
    pub fn point(&mut self, reach: f64) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| self.between(-reach, reach)))
    }

    /// A unit vector, with no direction preferred.
    pub fn direction(&mut self) -> DVec3 {
        let z = self.between(-1.0, 1.0);
        let (sin, cos) = self.between(0.0, std::f64::consts::TAU).sin_cos();
        let radius = (1.0 - z * z).sqrt();
        DVec3::new(radius * cos, radius * sin, z)
    }

    /// A rotation about a random axis.
    pub fn rotation(&mut self) -> DQuat {
        DQuat::from_axis_angle(self.direction(), self.between(0.0, std::f64::consts::TAU))
    }

    /// An invertible affine transform with uneven scale, shear, and sometimes a mirror.
    pub fn transform(&mut self, reach: f64) -> DMat4 {
        let mut scale = DVec3::from_array([(); 3].map(|()| self.between(0.5, 1.5)));
        if self.chance(0.25) {
            scale.x = -scale.x;
        }
        DMat4::from_scale_rotation_translation(scale, self.rotation(), self.point(reach))
            * DMat4::from_quat(self.rotation())
    }
}
