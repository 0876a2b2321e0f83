//! Cameras: between the screen and the world.

mod camera;
mod lens;
mod viewport;

pub use camera::{ScreenPoint, View};
pub use lens::{DepthRange, Lens};
pub use viewport::Viewport;
