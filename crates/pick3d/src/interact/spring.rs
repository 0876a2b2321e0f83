//! A point that follows a target on a damped spring.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::base::{Error, Scalar, finite_vec3, non_negative};

/// A damped spring, solved in closed form: its path does not depend on the frame rate, and no frame is too long.
///
/// ```
/// # use pick3d::{*, interact::*};
/// # let mut scene = Scene::new();
/// # let ball = scene.add(Object::group())?;
/// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
/// # let mut drag = Drag::new(&view, [400.0, 300.0], [0.0; 3], Constraint::SCREEN)?.carry(&scene, [ball])?;
/// let mut spring = Spring::new([0.0; 3])?;
/// for _frame in 0..60 {
///     let motion = drag.aim(&scene.query(&view), [600.0, 300.0])?;
///     let lagging = spring.follow(motion.translation(), 1.0 / 60.0)?;
///     drag.place(&mut scene, motion.with_translation(lagging))?;
/// }
/// assert!(spring.is_settled(0.001));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    position: DVec3,
    velocity: DVec3,
    target: DVec3,
    /// In radians a second.
    rate: f64,
    damping: f64,
}

impl Spring {
    /// At rest at a position, critically damped, and with a frequency of 3.
    pub fn new<S: Scalar>(position: impl Into<[S; 3]>) -> Result<Self, Error> {
        let position = finite_vec3(position, "the spring's position")?;
        Ok(Self { position, velocity: DVec3::ZERO, target: position, rate: 3.0 * TAU, damping: 1.0 })
    }

    /// How many times a second it would swing with no damping.
    pub fn frequency(self, hertz: f64) -> Result<Self, Error> {
        Error::unless(hertz > 0.0 && hertz.is_finite(), "the frequency", "must be positive and finite")?;
        Ok(Self { rate: hertz * TAU, ..self })
    }

    /// The damping ratio: 1 arrives soonest without overshooting, less bounces, and more creeps.
    pub fn damping(self, ratio: f64) -> Result<Self, Error> {
        Ok(Self { damping: non_negative(ratio, "the damping ratio")?, ..self })
    }

    /// Lets time pass while the target goes evenly from where it was to here, and gives the new position.
    ///
    /// With no time, the target jumps.
    pub fn follow<S: Scalar>(&mut self, target: impl Into<[S; 3]>, seconds: f64) -> Result<[f64; 3], Error> {
        let (target, seconds) = (finite_vec3(target, "the target")?, non_negative(seconds, "the time step")?);
        // In so short a time the target's speed would swamp the position in rounding.
        let is_jump = seconds * self.rate < f64::EPSILON.sqrt();
        let (from, drift) =
            if is_jump { (target, DVec3::ZERO) } else { (self.target, (target - self.target) / seconds) };
        // Behind an even drift it settles at a constant lag. What differs from that swings freely.
        let lag = drift * (2.0 * self.damping / self.rate);
        let (offset, speed) = (self.position - from + lag, self.velocity - drift);
        let ((even, odd), decay) = (self.swing(seconds), self.damping * self.rate);
        let position = target - lag + offset * even + (speed + offset * decay) * odd;
        let velocity = drift + speed * even - (speed * decay + offset * (self.rate * self.rate)) * odd;
        Error::unless_finite(position.is_finite() && velocity.is_finite(), "the spring's motion")?;
        (self.position, self.velocity, self.target) = (position, velocity, target);
        Ok(position.into())
    }

    /// Where it is.
    pub fn position(&self) -> [f64; 3] {
        self.position.into()
    }

    /// In units a second.
    pub fn velocity(&self) -> [f64; 3] {
        self.velocity.into()
    }

    /// Whether it has too little energy left to be further than this from the target again.
    pub fn is_settled(&self, distance: f64) -> bool {
        self.position.distance(self.target).hypot(self.velocity.length() / self.rate) <= distance
    }

    /// The cosine-like and sine-like solutions of a free swing, with their decay.
    fn swing(&self, seconds: f64) -> (f64, f64) {
        let decay = self.damping * self.rate;
        let beat = self.rate * (1.0 - self.damping * self.damping).abs().sqrt();
        if self.damping > 1.0 {
            // Apart, cosh overflows and the decay underflows.
            let slow = (-self.rate * self.rate / (decay + beat) * seconds).exp();
            let gap = -(-2.0 * beat * seconds).exp_m1();
            return (slow * (1.0 - gap / 2.0), slow * gap / (2.0 * beat));
        }
        let (envelope, (sin, cos)) = ((-decay * seconds).exp(), (beat * seconds).sin_cos());
        (envelope * cos, envelope * if beat > 0.0 { sin / beat } else { seconds })
    }
}
