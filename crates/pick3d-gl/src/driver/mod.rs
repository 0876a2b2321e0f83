//! Every call into OpenGL. The rest of the crate is safe code.
//!
//! A call needs its context to be current. [`Gl::current`] is the only way to the functions, and sees to that: the
//! caller of [`Gl::new`] has promised it, and a headless context is made current there. Each `unsafe` block argues
//! only what it needs beyond that.
//!
//! Failures are found by asking what was made, not by `glGetError`, which would clear an error of the caller's.
#![allow(unsafe_code)]

mod features;
mod framebuffers;
#[cfg(feature = "headless")]
mod headless;
mod objects;
mod program;
mod state;

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use glow::HasContext;
use pick3d::id_buffer::{GlslDialect, IdFormat};

use crate::error::Error;
pub(crate) use features::Features;
pub(crate) use framebuffers::FramebufferSet;
#[cfg(feature = "headless")]
pub use headless::Api;
pub(crate) use objects::{Attribute, Texture, Topology, VertexArrayObject};
pub(crate) use program::{Program, Uniform, Value};
pub use state::StateGuard;

/// An OpenGL context, and what it can do. Cloning one is cheap. It stays on its thread.
#[derive(Clone)]
pub struct Gl(Rc<Shared>);

struct Shared {
    context: Arc<glow::Context>,
    features: Features,
    #[cfg(feature = "headless")]
    headless: Option<headless::Headless>,
}

impl Gl {
    /// Works on the caller's context: OpenGL 3.3 or later, OpenGL ES 2 or later, or WebGL. Enable WebGL's extensions
    /// before this.
    ///
    /// # Safety
    ///
    /// The context must be current on this thread now, and whenever this or anything made from it is used or dropped.
    pub unsafe fn new(context: Arc<glow::Context>) -> Result<Self, Error> {
        // SAFETY: the caller promises that it is current.
        let features = unsafe { Features::of(&context) }?;
        Ok(Self(Rc::new(Shared {
            context,
            features,
            #[cfg(feature = "headless")]
            headless: None,
        })))
    }

    /// Makes a context with no window, through EGL's surfaceless platform. It becomes the thread's current context
    /// whenever it is used.
    ///
    /// ```
    /// let gl = pick3d_gl::Gl::headless(pick3d_gl::Api::Desktop)?;
    /// assert!(gl.context().is_ok());
    /// # Ok::<(), pick3d_gl::Error>(())
    /// ```
    #[cfg(feature = "headless")]
    pub fn headless(api: Api) -> Result<Self, Error> {
        let (headless, context) = headless::Headless::new(api)?;
        // SAFETY: it has just been made current.
        let features = unsafe { Features::of(&context) }?;
        Ok(Self(Rc::new(Shared { context: Arc::new(context), features, headless: Some(headless) })))
    }

    /// The context's functions, for your own calls, unless it is lost.
    pub fn context(&self) -> Result<&glow::Context, Error> {
        let gl = self.current();
        // SAFETY: a query for one number. A lost context ignores it, and leaves glow's zero.
        let answers = unsafe { gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) } > 0;
        if answers { Ok(gl) } else { Err(Error::ContextLost) }
    }

    /// The GLSL that this context speaks.
    pub fn dialect(&self) -> GlslDialect {
        self.features().dialect
    }

    /// The format that holds the most ids in one pass here.
    pub fn widest_format(&self) -> IdFormat {
        let widest_first = [IdFormat::R32Uint, IdFormat::Rgba8];
        widest_first.into_iter().find(|&format| self.features().offers(format)).unwrap_or(IdFormat::Rgb565)
    }

    pub(crate) fn features(&self) -> &Features {
        &self.0.features
    }

    fn current(&self) -> &glow::Context {
        #[cfg(feature = "headless")]
        if let Some(headless) = &self.0.headless {
            headless.make_current();
        }
        &self.0.context
    }

    /// Why a request failed.
    fn driver_error(&self, why: impl Into<String>) -> Error {
        self.context().err().unwrap_or_else(|| Error::Refused { why: why.into() })
    }
}

impl fmt::Debug for Gl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gl").field(self.0.context.version()).finish()
    }
}

/// OpenGL, as glow offers it, counts bytes in an `i32`.
fn byte_count(what: &'static str, bytes: u64) -> Result<i32, Error> {
    Error::unless_within(what, bytes, i32::MAX as u64).map(|()| bytes as i32)
}
