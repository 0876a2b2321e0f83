//! Draws plans.

use std::fmt;

use pick3d::id_buffer::{AsyncIdRenderer, Codec, FrameQueue, IdBuffer, IdRenderer, Plan};

use crate::driver::{Gl, StateGuard};
use crate::encoder::DrawEncoder;
use crate::error::Error;
use crate::resources::ResourceCache;
use crate::shaders::Programs;
use crate::target::{IdTarget, Readback};

/// With the other uniforms, it fits in the 128 vectors that every vertex shader has.
const MAX_PLANES: usize = 64;
/// The fragment shader's other uniforms, and room for its constants.
const OTHER_VECTORS: usize = 8;

/// Draws a scene's ids on your context. Keep it from frame to frame: it holds the meshes on the GPU.
///
/// As an [`IdRenderer`] it waits for the GPU. [`submit`](Self::submit) and [`poll`](Self::poll) do not: they are a
/// [`FrameQueue`] of its own. The [crate's page](crate) has an example.
pub struct GlRenderer {
    gl: Gl,
    target: IdTarget,
    resources: ResourceCache,
    programs: Programs,
    frames: FrameQueue<Self>,
}

impl GlRenderer {
    /// One that draws in the context's [widest format](Gl::widest_format).
    pub fn new(gl: &Gl) -> Result<Self, Error> {
        Self::with_codec(gl, Codec::new(gl.widest_format()))
    }

    /// One that draws in the codec's format, with as many passes as a plan's ids need.
    ///
    /// On OpenGL ES 2 it needs `GL_OES_vertex_array_object`, without which your attributes could not be put back.
    pub fn with_codec(gl: &Gl, codec: Codec) -> Result<Self, Error> {
        Error::unless_supported(gl.features().has_vertex_arrays, "GL_OES_vertex_array_object")?;
        Ok(Self {
            gl: gl.clone(),
            target: IdTarget::new(gl, codec)?,
            resources: ResourceCache::new(),
            programs: Programs::new(gl, codec),
            frames: FrameQueue::new(),
        })
    }

    /// The GPU memory above which the least recently drawn meshes are dropped: 512 MiB by default. What the latest
    /// plan drew always stays. A mesh also goes when about 4,000 plans have not drawn it.
    #[must_use]
    pub fn memory_budget(mut self, bytes: u64) -> Self {
        self.resources.budget = bytes;
        self
    }

    /// Starts to draw a plan, and returns without waiting.
    pub fn submit(&mut self, plan: Plan) -> Result<(), Error> {
        let readback = self.start(plan)?;
        self.frames.push(readback);
        Ok(())
    }

    /// The buffer of the oldest submitted plan, if it has arrived. It names what was in the scene when that plan was
    /// made. An error uses the plan up, as a buffer does.
    ///
    /// OpenGL ES 2 cannot tell whether it has arrived. There the pixels are read now, which stalls if the GPU is still
    /// drawing them, so poll a frame after you submit.
    pub fn poll(&mut self) -> Result<Option<IdBuffer>, Error> {
        self.frames.poll()
    }

    /// How many submitted plans [`poll`](Self::poll) has yet to return. A hover can skip a frame while there are some.
    pub fn in_flight(&self) -> usize {
        self.frames.in_flight()
    }

    /// How many meshes and masks have been uploaded so far. Moving the camera or an object uploads none.
    pub fn upload_count(&self) -> u64 {
        self.resources.uploads
    }

    /// The bytes that are being kept on the GPU. A mask counts once for each mesh that has it.
    pub fn memory_used(&self) -> u64 {
        self.resources.bytes()
    }

    /// How many planes may cut one object, the near and far planes included: 64, or as few as 8 on a small ES 2 device.
    pub fn plane_limit(&self) -> usize {
        (self.gl.features().max_fragment_vectors as usize).saturating_sub(OTHER_VECTORS).min(MAX_PLANES)
    }
}

impl AsyncIdRenderer for GlRenderer {
    type Readback = Readback<Plan>;

    fn start(&mut self, plan: Plan) -> Result<Readback<Plan>, Error> {
        let plane_limit = self.plane_limit();
        let planes = plan.draws().iter().map(|draw| draw.planes.len()).max().unwrap_or(0);
        Error::unless_within("the number of planes that cut an object", planes as u64, plane_limit as u64)?;

        let (state, features) = (&StateGuard::new(&self.gl)?, self.gl.features());
        let meshes = plan.draws().iter().map(|draw| self.resources.mesh(state, features, &draw.drawable));
        let meshes = meshes.collect::<Result<Vec<_>, _>>();
        self.resources.end_plan();
        let meshes = meshes?;

        let mut encoder = DrawEncoder {
            state,
            programs: &mut self.programs,
            size: plan.size(),
            depth_map: if state.clips_depth_at_zero() { [1.0, 0.0] } else { [2.0, -1.0] },
            has_integers: features.has_gl3,
            plane_limit,
        };
        let readback = self.target.draw_passes(state, plan.size(), plan.id_count(), |pass| {
            plan.draws().iter().zip(&meshes).try_for_each(|(draw, mesh)| encoder.encode(draw, mesh, pass))
        })?;
        Ok(readback.with(plan))
    }

    fn is_ready(readback: &Readback<Plan>) -> Result<bool, Error> {
        readback.is_ready()
    }

    fn finish(readback: Readback<Plan>) -> Result<IdBuffer, Error> {
        let (plan, ids) = readback.wait()?;
        Ok(plan.into_buffer(ids)?)
    }
}

impl IdRenderer for GlRenderer {
    type Error = Error;

    fn render(&mut self, plan: Plan) -> Result<IdBuffer, Error> {
        Self::finish(self.start(plan)?)
    }
}

impl fmt::Debug for GlRenderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GlRenderer")
            .field("gl", &self.gl)
            .field("target", &self.target)
            .finish_non_exhaustive()
    }
}
