//! Where a drag is allowed to stop.

use crate::base::{Error, non_negative};
use crate::snap::Snap;

/// The steps in which a drag goes, counted from where it began, and what it snaps to. A step of zero is none.
///
/// ```
/// use pick3d::{Snap, interact::Snapping};
///
/// let snapping = Snapping::new().grid(0.25)?.angle(15_f64.to_radians())?.features(Snap::VERTEX, 12.0)?;
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Snapping {
    pub(super) grid: f64,
    pub(super) angle: f64,
    pub(super) scale: f64,
    pub(super) features: Option<(Snap, f64)>,
}

impl Snapping {
    /// No steps, and no snapping.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves in steps of this many world units: along the constraint's axes if it has any, and else the world's.
    pub fn grid(self, step: f64) -> Result<Self, Error> {
        Ok(Self { grid: non_negative(step, "the grid step")?, ..self })
    }

    /// Turns in steps of this many radians.
    pub fn angle(self, step: f64) -> Result<Self, Error> {
        Ok(Self { angle: non_negative(step, "the angle step")?, ..self })
    }

    /// Scales by 1 plus a multiple of this.
    pub fn scale(self, step: f64) -> Result<Self, Error> {
        Ok(Self { scale: non_negative(step, "the scale step")?, ..self })
    }

    /// Moves the anchor to a vertex or other feature within `radius` pixels of the cursor, or as near to it as the
    /// plane or axis allows. This wins over the grid. Carried objects offer no features. A perpendicular is from
    /// where the anchor began, unless the query gives a point.
    pub fn features(self, kinds: Snap, radius: f64) -> Result<Self, Error> {
        Ok(Self { features: Some((kinds, non_negative(radius, "the radius")?)), ..self })
    }
}

/// The nearest multiple of the step.
pub(super) fn stepped(value: f64, step: f64) -> f64 {
    let steps = (value / step).round();
    if steps.is_finite() { steps * step } else { value }
}
