//! Colour-id picking for [`pick3d`] on your wgpu device and queue.
//!
//! [`WgpuRenderer`] draws a scene's ids. To draw them with your own pipeline, use an [`IdTarget`].
//!
//! ```
//! use pick3d::id_buffer::{Area, Granularity};
//! # use pick3d::*;
//! # let (device, queue) = pick3d_wgpu::headless_device()?;
//! # let scene = Scene::new();
//! # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
//! # let cursor = [400.0, 300.0];
//! let mut renderer = pick3d_wgpu::WgpuRenderer::new(&device, &queue)?;
//!
//! // In every frame. Neither call waits for the GPU.
//! if renderer.in_flight() == 0 {
//!     renderer.submit(scene.query(&view).plan(Area::Around { cursor, radius: 4.0 }, Granularity::Element)?)?;
//! }
//! if let Some(buffer) = renderer.poll()? {
//!     assert_eq!(buffer.size(), [9, 9]);
//! }
//! # Ok::<(), pick3d_wgpu::Error>(())
//! ```

mod data_texture;
mod draw_list;
mod error;
mod error_scope;
#[cfg(feature = "headless")]
mod headless;
mod masks;
mod mesh;
mod pipeline;
mod readback;
mod renderer;
mod resources;
mod target;
mod to_rgba;

pub use error::Error;
#[cfg(feature = "headless")]
pub use headless::headless_device;
pub use readback::Readback;
pub use renderer::WgpuRenderer;
pub use target::IdTarget;
/// The version of wgpu that this crate is built on.
pub use wgpu;
