//! Drawing ids off screen, and reading them back.

use std::cell::RefCell;
use std::fmt;
use std::rc::{Rc, Weak};

use pick3d::id_buffer::{Codec, IdFormat, Origin, PixelLayout, Pixels};

use crate::driver::{FramebufferSet, Gl, StateGuard};
use crate::error::Error;

/// How many sets of framebuffers are kept for reuse: enough for a hover that is a few frames deep.
const POOL_SIZE: usize = 4;

/// Framebuffers for ids that you draw with your own pipeline, with the deepest depth buffer on offer.
///
/// `examples/own_pipeline.rs` is a whole program.
///
/// ```
/// use pick3d::id_buffer::{Codec, IdFormat};
/// use pick3d_gl::IdTarget;
///
/// # let gl = pick3d_gl::Gl::headless(pick3d_gl::Api::Es2)?;
/// let mut target = IdTarget::new(&gl, Codec::new(IdFormat::Rgb565))?;
/// let readback = target.draw([3, 1], 1000, "frame 7", |_pass| {
///     // Draw each thing in `codec.color(id, pass)`, or with the function in `codec.glsl(gl.dialect())`.
/// })?;
/// // In a later frame, once `readback.is_ready()?`:
/// assert_eq!(readback.wait()?, ("frame 7", vec![0, 0, 0]));
/// # Ok::<(), pick3d_gl::Error>(())
/// ```
#[doc(alias("framebuffer", "FBO"))]
pub struct IdTarget {
    gl: Gl,
    codec: Codec,
    pool: Rc<RefCell<Vec<FramebufferSet>>>,
}

impl IdTarget {
    /// One in the codec's format, if the context can draw to that.
    pub fn new(gl: &Gl, codec: Codec) -> Result<Self, Error> {
        let format = codec.format();
        Error::unless_supported(gl.features().offers(format), format_args!("{format:?} targets"))?;
        Ok(Self { gl: gl.clone(), codec, pool: Rc::default() })
    }

    /// Calls `draw` for each pass that the ids `1..=id_count` need, and starts to read the pixels without waiting.
    ///
    /// Each call finds a cleared framebuffer bound, the viewport covering it, and the state that a [`StateGuard`]
    /// sets. Draw the same picture every time. `frame` comes back with the ids: put in it what you need to tell what
    /// they meant when they were drawn.
    pub fn draw<F>(
        &mut self,
        size: [u32; 2],
        id_count: u32,
        frame: F,
        mut draw: impl FnMut(u32),
    ) -> Result<Readback<F>, Error> {
        let state = StateGuard::new(&self.gl)?;
        let pending = self.draw_passes(&state, size, id_count, |pass| {
            draw(pass);
            Ok(())
        })?;
        Ok(pending.with(frame))
    }

    pub(crate) fn draw_passes(
        &mut self,
        state: &StateGuard,
        size: [u32; 2],
        id_count: u32,
        mut draw: impl FnMut(u32) -> Result<(), Error>,
    ) -> Result<Readback<()>, Error> {
        Error::unless_supported(!size.contains(&0), "a target with no pixels")?;
        let passes = self.codec.passes(id_count);
        let pooled =
            self.pool.borrow().iter().position(|pooled| (pooled.size, pooled.passes) == (size, passes));
        let mut set = match pooled {
            Some(index) => self.pool.borrow_mut().remove(index),
            None => FramebufferSet::new(state, self.codec.format(), size, passes)?,
        };
        for pass in 0..passes {
            set.begin_pass(state, pass);
            draw(pass)?;
        }
        set.start_reading(state)?;
        let origin = if state.has_top_row_first() { Origin::TopLeft } else { Origin::BottomLeft };
        Ok(Readback { frame: (), set, codec: self.codec, origin, pool: Rc::downgrade(&self.pool) })
    }
}

impl fmt::Debug for IdTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IdTarget").field("codec", &self.codec).finish_non_exhaustive()
    }
}

/// Ids on their way back from the GPU, with the frame that they belong to. Any number can be under way.
#[must_use]
#[doc(alias("PBO", "glReadPixels"))]
pub struct Readback<F> {
    frame: F,
    set: FramebufferSet,
    codec: Codec,
    origin: Origin,
    pool: Weak<RefCell<Vec<FramebufferSet>>>,
}

impl<F> Readback<F> {
    /// Whether the GPU has finished, so that [`wait`](Self::wait) returns at once. This itself never waits.
    ///
    /// OpenGL ES 2 has no fences or pixel buffers. There this is always true, and the pixels are read in `wait`, which
    /// stalls if the GPU is still drawing them. Leave it a frame.
    pub fn is_ready(&self) -> Result<bool, Error> {
        self.set.is_ready()
    }

    /// The frame, and its ids in rows from the top. It waits for the GPU if they have not arrived.
    pub fn wait(self) -> Result<(F, Vec<u32>), Error> {
        let Self { frame, set, codec, origin, pool } = self;
        let layout =
            if codec.format() == IdFormat::R32Uint { PixelLayout::R32Uint } else { PixelLayout::Rgba8 };
        let ids = set.with_pixels(|bytes| {
            let passes = bytes.chunks(bytes.len() / set.passes as usize);
            let passes = passes.map(|pass| Ok(Pixels::new(pass, set.size, layout)?.origin(origin)));
            codec.decode(&passes.collect::<Result<Vec<_>, pick3d::Error>>()?)
        })??;
        if let Some(pool) = pool.upgrade() {
            let mut pool = pool.borrow_mut();
            pool.insert(0, set);
            pool.truncate(POOL_SIZE);
        }
        Ok((frame, ids))
    }

    pub(crate) fn with<G>(self, frame: G) -> Readback<G> {
        let Self { set, codec, origin, pool, .. } = self;
        Readback { frame, set, codec, origin, pool }
    }
}

impl<F> fmt::Debug for Readback<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Readback").field("size", &self.set.size).finish_non_exhaustive()
    }
}
