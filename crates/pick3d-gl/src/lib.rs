//! Colour-id picking for [`pick3d`] on your [`glow`] context: OpenGL 3.3, OpenGL ES 2 or 3, or WebGL 1 or 2.
//!
//! A [`GlRenderer`] draws a scene's ids. To draw with a pipeline of your own, use an [`IdTarget`]. Both set all the
//! state that could change an id, and put yours back.
//!
//! ```
//! use pick3d::id_buffer::{Area, Granularity};
//! use pick3d::{Lens, Mesh, Object, Scene, View};
//! use pick3d_gl::{Api, Gl, GlRenderer};
//!
//! let mut scene = Scene::new();
//! let mesh = scene.add_geometry(Mesh::new(&[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?);
//! scene.add(Object::new(mesh))?;
//! let lens = Lens::perspective(0.8, 0.1, 100.0);
//! let view = View::look_at([0.0, 0.0, 5.0], [0.0, 0.0, 0.0], [0.0, 1.0, 0.0], lens, [800.0, 600.0])?;
//!
//! let gl = Gl::headless(Api::Desktop)?; // In an application: `unsafe { Gl::new(context) }`.
//! let mut renderer = GlRenderer::new(&gl)?;
//! let area = Area::Around { cursor: [400.0, 300.0], radius: 0.0 };
//! renderer.submit(scene.query(&view).plan(area, Granularity::Element)?)?;
//!
//! // Once a frame:
//! while renderer.in_flight() > 0 {
//!     if let Some(buffer) = renderer.poll()? {
//!         assert_eq!(buffer.ids(), [1]);
//!     }
//! }
//! # Ok::<(), pick3d_gl::Error>(())
//! ```
//!
//! The `headless` feature adds `Gl::headless`, a context with no window.

mod driver;
mod encoder;
mod error;
mod mask;
mod mesh;
mod renderer;
mod resources;
mod shaders;
mod target;

#[cfg(feature = "headless")]
pub use driver::Api;
pub use driver::{Gl, StateGuard};
pub use error::Error;
pub use glow;
pub use renderer::GlRenderer;
pub use target::{IdTarget, Readback};
