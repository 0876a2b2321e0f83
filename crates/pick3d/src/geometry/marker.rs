//! Points that keep their size on screen.

use std::sync::LazyLock;

use glam::DVec2;

use super::blas::Blas;
use super::positions::Positions;
use crate::base::{Error, Scalar, Threads, finite_vec2, non_negative, screen_length};
use crate::screen::ScreenRect;

/// An icon or a label: a point at its object's origin, drawn as a disc or a rectangle whose size is in pixels.
///
/// The point is vertex 0, and its *anchor*. Rays pass through it; snapping, clicks and regions find it.
///
/// ```
/// let mut scene = pick3d::Scene::new();
/// let icon = scene.add_geometry(pick3d::Marker::new(8.0)?);
/// scene.add(pick3d::Object::new(icon).name("key light"))?;
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    radius: f64,
    /// The size, and the offset of the centre.
    rectangle: Option<[DVec2; 2]>,
}

impl Marker {
    /// A disc. The radius is in logical pixels, and must not be negative.
    pub fn new(radius: f64) -> Result<Self, Error> {
        Ok(Self { radius: non_negative(radius, "the marker's radius")?, rectangle: None })
    }

    /// An upright rectangle of this width and height, whose centre is `offset` to the right of the anchor and below
    /// it. All are logical pixels, of at most 10,000.
    ///
    /// It lies at the anchor's depth, and shows even when the anchor is outside the viewport.
    ///
    /// ```
    /// // A label that stands on its anchor.
    /// let label = pick3d::Marker::rectangle([120.0, 20.0], [0.0, -10.0])?;
    /// assert_eq!(label.size(), Some([120.0, 20.0]));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("label", "billboard", "sprite"))]
    pub fn rectangle<S: Scalar>(size: impl Into<[S; 2]>, offset: impl Into<[S; 2]>) -> Result<Self, Error> {
        const SIZE: &str = "the marker's size";
        const OFFSET: &str = "the marker's offset";
        let (size, offset) = (finite_vec2(size, SIZE)?, finite_vec2(offset, OFFSET)?);
        Error::unless(size.min_element() > 0.0, SIZE, "must be more than zero")?;
        screen_length(size.max_element(), SIZE)?;
        screen_length(offset.abs().max_element(), OFFSET)?;
        Ok(Self { radius: (offset.abs() + size / 2.0).length(), rectangle: Some([size, offset]) })
    }

    /// Its radius, in logical pixels. For a rectangle, that is how far it reaches from the anchor.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The width and height of a rectangle. `None` for a disc.
    pub fn size(&self) -> Option<[f64; 2]> {
        self.rectangle.map(|[size, _]| size.into())
    }

    /// From the anchor to its centre.
    pub fn offset(&self) -> [f64; 2] {
        self.rectangle.map_or([0.0; 2], |[_, offset]| offset.into())
    }

    /// Where a rectangle is when its anchor is at this position.
    pub(crate) fn rectangle_at(&self, anchor: DVec2) -> Option<ScreenRect> {
        self.rectangle.map(|[size, offset]| [anchor + offset - size / 2.0, anchor + offset + size / 2.0])
    }

    /// The one point that all markers share.
    pub(crate) fn blas() -> &'static Blas<1> {
        static ORIGIN: LazyLock<Blas<1>> =
            LazyLock::new(|| Blas::new(Positions::new(&[[0.0_f64; 3]]), &[[0]], Threads::One));
        &ORIGIN
    }
}
