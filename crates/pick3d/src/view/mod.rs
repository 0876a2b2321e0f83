//! Cameras: between the screen and the world.

mod box_probe;
mod camera;
mod clip;
mod dots;
mod facet;
mod lens;
mod screen;
mod viewport;

pub(crate) use box_probe::BoxProbe;
pub use camera::{ScreenPoint, View};
pub(crate) use clip::{clipped, kept_span};
pub(crate) use dots::{Dots, MOST_DOTS};
pub(crate) use facet::{Facet, widened};
pub use lens::{DepthRange, Lens};
pub(crate) use screen::{Footprint, Hull, Screen, Window, height};
pub use viewport::Viewport;
