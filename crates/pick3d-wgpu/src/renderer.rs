//! Draws plans.

use pick3d::id_buffer::{AsyncIdRenderer, FrameQueue, IdBuffer, IdRenderer, Plan};

use crate::data_texture::Uploader;
use crate::draw_list::DrawList;
use crate::error::Error;
use crate::error_scope::with_error_scopes;
use crate::pipeline::Pipelines;
use crate::readback::Readback;
use crate::resources::ResourceCache;
use crate::target::IdTarget;

/// Draws a scene's ids on your device and queue. Keep it from frame to frame: it holds the meshes on the GPU.
///
/// As an [`IdRenderer`] it waits for the GPU, which a browser does not allow. [`submit`](Self::submit) and
/// [`poll`](Self::poll) never wait: they are a [`FrameQueue`] of its own. The [crate's page](crate) has an example.
#[derive(Debug)]
pub struct WgpuRenderer {
    resources: ResourceCache,
    pipelines: Pipelines,
    target: Option<IdTarget>,
    frames: FrameQueue<Self>,
}

impl WgpuRenderer {
    /// A renderer on a device with any features, and at least the limits of WebGL 2.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        with_error_scopes(device, || {
            let uploader = Uploader::new(device, queue);
            let pipelines = Pipelines::new(&uploader);
            Ok(Self {
                resources: ResourceCache::new(uploader),
                pipelines,
                target: None,
                frames: FrameQueue::new(),
            })
        })
    }

    /// A renderer on a [device of its own](crate::headless_device).
    #[cfg(feature = "headless")]
    pub fn headless() -> Result<Self, Error> {
        let (device, queue) = crate::headless::headless_device()?;
        Self::new(&device, &queue)
    }

    /// The GPU memory above which the least recently drawn meshes are dropped: 512 MiB by default. What the latest
    /// plan drew always stays.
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
    pub fn poll(&mut self) -> Result<Option<IdBuffer>, Error> {
        self.frames.poll()
    }

    /// How many submitted plans [`poll`](Self::poll) has yet to return. A hover can skip a frame while there are some.
    pub fn in_flight(&self) -> usize {
        self.frames.in_flight()
    }

    /// How many meshes and sets of masks have been uploaded so far. Moving the camera or an object uploads none.
    pub fn upload_count(&self) -> u64 {
        self.resources.uploads
    }

    /// The bytes of meshes and masks that are being kept on the GPU.
    pub fn memory_used(&self) -> u64 {
        self.resources.bytes()
    }
}

impl AsyncIdRenderer for WgpuRenderer {
    type Readback = Readback<Plan>;

    fn start(&mut self, plan: Plan) -> Result<Readback<Plan>, Error> {
        let device = self.resources.uploader.device.clone();
        let readback = with_error_scopes(&device, || {
            let target = match self.target.take() {
                Some(target) if target.size() == plan.size() => target,
                _ => IdTarget::new(&device, plan.size())?,
            };
            let target = self.target.insert(target);
            let draw_list = DrawList::new(&plan, &mut self.resources)?;
            let mut encoder = device.create_command_encoder(&Default::default());
            draw_list.draw(&mut target.begin_pass(&mut encoder, 1.0), &mut self.pipelines);
            let readback = target.read(&mut encoder, plan)?;
            self.resources.uploader.queue.submit([encoder.finish()]);
            Ok(readback)
        });
        self.resources.end_plan();
        if let Err(Error::Gpu(_) | Error::DeviceLost) = readback {
            // What wgpu failed to make looks like any other handle, and must not be used again.
            self.resources.clear();
            self.pipelines.clear();
        }
        readback
    }

    fn is_ready(readback: &Readback<Plan>) -> Result<bool, Error> {
        readback.is_ready()
    }

    fn finish(readback: Readback<Plan>) -> Result<IdBuffer, Error> {
        let (plan, ids) = readback.wait()?;
        Ok(plan.into_buffer(ids)?)
    }
}

impl IdRenderer for WgpuRenderer {
    type Error = Error;

    fn render(&mut self, plan: Plan) -> Result<IdBuffer, Error> {
        Self::finish(self.start(plan)?)
    }
}
