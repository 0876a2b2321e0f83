//! Id buffers that arrive some frames after their plans.

use std::collections::VecDeque;
use std::fmt;

use super::buffer::IdBuffer;
use super::plan::{IdRenderer, Plan};

/// A renderer that can start a plan and collect its pixels later. A [`FrameQueue`] does the collecting.
#[doc(alias("asynchronous picking", "non-blocking"))]
pub trait AsyncIdRenderer: IdRenderer {
    /// A started plan, with all that is needed to collect its pixels. Dropping one abandons it.
    type Readback;

    /// Starts to draw a plan, and returns without waiting for a GPU.
    fn start(&mut self, plan: Plan) -> Result<Self::Readback, Self::Error>;

    /// Whether [`finish`](Self::finish) would return at once. This itself never waits.
    fn is_ready(readback: &Self::Readback) -> Result<bool, Self::Error>;

    /// The plan's buffer. It waits if the pixels have not arrived.
    fn finish(readback: Self::Readback) -> Result<IdBuffer, Self::Error>;
}

/// The plans that a renderer has started, whose buffers come back in the same order.
///
/// ```
/// # use pick3d::*;
/// use pick3d::id_buffer::{Area, AsyncIdRenderer, CpuRenderer, FrameQueue, Granularity};
/// # let scene = Scene::new();
/// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
/// let (mut renderer, mut frames) = (CpuRenderer, FrameQueue::<CpuRenderer>::new());
///
/// let area = Area::Around { cursor: [400.0, 300.0], radius: 4.0 };
/// frames.push(renderer.start(scene.query(&view).plan(area, Granularity::Element)?)?);
/// // In a later frame:
/// assert_eq!(frames.poll()?.map(|buffer| buffer.size()), Some([9, 9]));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[doc(alias("frames in flight", "readback queue"))]
pub struct FrameQueue<R: AsyncIdRenderer> {
    readbacks: VecDeque<R::Readback>,
}

impl<R: AsyncIdRenderer> FrameQueue<R> {
    /// An empty one.
    pub fn new() -> Self {
        Self { readbacks: VecDeque::new() }
    }

    /// Adds a plan that has been [started](AsyncIdRenderer::start).
    pub fn push(&mut self, readback: R::Readback) {
        self.readbacks.push_back(readback);
    }

    /// The buffer of the oldest plan, if it has arrived. It names what was in the scene when that plan was made. An
    /// error uses the plan up, as a buffer does.
    pub fn poll(&mut self) -> Result<Option<IdBuffer>, R::Error> {
        let Some(oldest) = self.readbacks.pop_front() else { return Ok(None) };
        if R::is_ready(&oldest)? {
            return R::finish(oldest).map(Some);
        }
        self.readbacks.push_front(oldest);
        Ok(None)
    }

    /// How many plans [`poll`](Self::poll) has yet to return. A hover can skip a frame while there are some.
    pub fn in_flight(&self) -> usize {
        self.readbacks.len()
    }
}

impl<R: AsyncIdRenderer> Default for FrameQueue<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: AsyncIdRenderer> fmt::Debug for FrameQueue<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FrameQueue").field("in_flight", &self.in_flight()).finish()
    }
}
