//! The public description of a camera: [`View`], [`Lens`] and [`Viewport`].

mod clip_segment;
mod lens;
mod view;
mod viewport;

pub use lens::{DepthRange, Lens};
pub use view::{ScreenPoint, View};
pub use viewport::Viewport;
