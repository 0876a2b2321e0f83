//! The part of the window that a view draws to.

use glam::DVec2;

use crate::base::{Error, Scalar, vec2};

/// A rectangle of the window in physical pixels, as the graphics API is given it, but from the top left.
///
/// Cursor positions and tolerances are in logical pixels: physical ones divided by the scale factor.
/// Wherever a viewport is asked for, `[width, height]` will do.
///
/// ```
/// // The right half of a 1280 x 720 window on a high-density display.
/// let viewport = pick3d::Viewport::new([1280.0, 1440.0]).offset([1280.0, 0.0]).scale_factor(2.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub(crate) offset: DVec2,
    pub(crate) size: DVec2,
    pub(crate) scale_factor: f64,
    pub(crate) y_down: bool,
    pub(crate) most_pixels: u32,
}

impl Viewport {
    /// A viewport of this width and height at the top left of the window, with a scale factor of 1.
    pub fn new<S: Scalar>(size: impl Into<[S; 2]>) -> Self {
        Self { offset: DVec2::ZERO, size: vec2(size), scale_factor: 1.0, y_down: false, most_pixels: 1 << 28 }
    }

    /// Where its top left corner is in the window.
    pub fn offset<S: Scalar>(self, offset: impl Into<[S; 2]>) -> Self {
        Self { offset: vec2(offset), ..self }
    }

    /// How many physical pixels make a logical one.
    pub fn scale_factor(self, scale_factor: f64) -> Self {
        Self { scale_factor, ..self }
    }

    /// Clip-space y points down the screen, as in Vulkan without a flipped viewport.
    pub fn y_down(self) -> Self {
        Self { y_down: true, ..self }
    }

    /// How many pixels an [id buffer](crate::id_buffer) of it may have, in place of 16,384 x 16,384. Nothing else
    /// costs more in a larger viewport.
    pub fn most_pixels(self, most_pixels: u32) -> Self {
        Self { most_pixels, ..self }
    }

    pub(super) fn checked(self) -> Result<Self, Error> {
        Error::unless_finite(self.offset.is_finite() && self.size.is_finite(), "the viewport")?;
        Error::unless(self.size.min_element() > 0.0, "the viewport", "must have a width and a height")?;
        let factor = self.scale_factor;
        Error::unless(factor > 0.0 && factor.is_normal(), "the scale factor", "must be positive and finite")?;
        Ok(self)
    }

    /// In logical pixels.
    #[inline]
    pub(crate) fn centre(&self) -> DVec2 {
        (self.offset + self.size * 0.5) / self.scale_factor
    }

    /// The logical pixels from the centre to where clip-space x and y are 1.
    #[inline]
    pub(crate) fn reach(&self) -> DVec2 {
        self.size * DVec2::new(0.5, if self.y_down { 0.5 } else { -0.5 }) / self.scale_factor
    }

    #[inline]
    pub(crate) fn contains(&self, position: DVec2) -> bool {
        let inside = position * self.scale_factor - self.offset;
        inside.min_element() >= 0.0 && inside.cmplt(self.size).all()
    }
}

impl<S: Scalar> From<[S; 2]> for Viewport {
    fn from(size: [S; 2]) -> Self {
        Self::new(size)
    }
}
