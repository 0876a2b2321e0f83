//! The framebuffers of one frame of ids, and the way back from them.

use glow::{HasContext, PixelPackData};
use pick3d::id_buffer::IdFormat;

use super::features::IS_WEBGL;
use super::objects::Buffer;
use super::state::{StateGuard, set_viewport};
use super::{Gl, byte_count};
use crate::error::Error;

pub(crate) struct FramebufferSet {
    gl: Gl,
    pub(crate) size: [u32; 2],
    pub(crate) passes: u32,
    is_integer: bool,
    /// One for each pass, since ES 2 keeps the pixels there until they are read. They share the depth buffer.
    framebuffers: Vec<glow::Framebuffer>,
    renderbuffers: Vec<glow::Renderbuffer>,
    /// The format and type in which pixels are read, and the bytes of one.
    transfer: (u32, u32, usize),
    /// Every pass in turn. ES 2 has none.
    pixel_buffer: Option<Buffer>,
    fence: Option<glow::Fence>,
}

impl FramebufferSet {
    pub(crate) fn new(
        state: &StateGuard,
        format: IdFormat,
        size: [u32; 2],
        passes: u32,
    ) -> Result<Self, Error> {
        let (context, features) = (&state.gl, state.gl.features());
        let limit = features.max_target_size;
        Error::unless_within("the target's width", size[0].into(), limit[0].into())?;
        Error::unless_within("the target's height", size[1].into(), limit[1].into())?;
        let mut set = Self {
            gl: context.clone(),
            size,
            passes,
            is_integer: format == IdFormat::R32Uint,
            framebuffers: Vec::new(),
            renderbuffers: Vec::new(),
            transfer: (glow::RGBA, glow::UNSIGNED_BYTE, 4),
            pixel_buffer: None,
            fence: None,
        };
        set.byte_count()?;

        let mut is_complete = false;
        for &depth in &features.depth_formats {
            is_complete = is_complete || set.allocate(features.storage(format), depth)?;
        }
        if !is_complete {
            return Err(
                context.driver_error(format!("no {format:?} target of {} x {} pixels", size[0], size[1]))
            );
        }
        if set.is_integer {
            set.transfer = set.integer_transfer();
        }
        if features.has_gl3 {
            set.pixel_buffer = Some(Buffer::for_reading(state, set.byte_count()?)?);
        }
        Ok(set)
    }

    /// Whether the driver can draw to this pair of formats. If so, the last framebuffer is left bound.
    fn allocate(&mut self, color: Option<u32>, depth: u32) -> Result<bool, Error> {
        self.free();
        let Some(color) = color else { return Ok(false) };
        let depth = self.add_renderbuffer(depth)?;
        for _ in 0..self.passes {
            let color = self.add_renderbuffer(color)?;
            let gl = self.gl.current();
            // SAFETY: these take no pointers.
            unsafe {
                let framebuffer = gl.create_framebuffer().map_err(|why| self.gl.driver_error(why))?;
                self.framebuffers.push(framebuffer);
                gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
                for (attachment, storage) in
                    [(glow::COLOR_ATTACHMENT0, color), (glow::DEPTH_ATTACHMENT, depth)]
                {
                    gl.framebuffer_renderbuffer(
                        glow::FRAMEBUFFER,
                        attachment,
                        glow::RENDERBUFFER,
                        Some(storage),
                    );
                }
                if gl.check_framebuffer_status(glow::FRAMEBUFFER) != glow::FRAMEBUFFER_COMPLETE {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn add_renderbuffer(&mut self, format: u32) -> Result<glow::Renderbuffer, Error> {
        let gl = self.gl.current();
        // SAFETY: these take no pointers.
        unsafe {
            let renderbuffer = gl.create_renderbuffer().map_err(|why| self.gl.driver_error(why))?;
            self.renderbuffers.push(renderbuffer);
            gl.bind_renderbuffer(glow::RENDERBUFFER, Some(renderbuffer));
            gl.renderbuffer_storage(glow::RENDERBUFFER, format, self.size[0] as i32, self.size[1] as i32);
            Ok(renderbuffer)
        }
    }

    /// ES promises to read integers only four at a time, but most drivers offer one.
    fn integer_transfer(&self) -> (u32, u32, usize) {
        let offer = [glow::IMPLEMENTATION_COLOR_READ_FORMAT, glow::IMPLEMENTATION_COLOR_READ_TYPE];
        // SAFETY: queries for one number each.
        let offer = || offer.map(|name| unsafe { self.gl.current().get_parameter_i32(name) } as u32);
        match self.gl.features().is_desktop || offer() == [glow::RED_INTEGER, glow::UNSIGNED_INT] {
            true => (glow::RED_INTEGER, glow::UNSIGNED_INT, 4),
            false => (glow::RGBA_INTEGER, glow::UNSIGNED_INT, 16),
        }
    }

    fn pass_bytes(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1]) * self.transfer.2 as u64
    }

    fn byte_count(&self) -> Result<i32, Error> {
        byte_count("the target's size in bytes", self.pass_bytes() * u64::from(self.passes))
    }

    /// Binds and clears a pass's framebuffer, whatever the pass before did to the state.
    pub(crate) fn begin_pass(&self, state: &StateGuard, pass: u32) {
        state.reset();
        set_viewport(&self.gl, [0.0, 0.0, self.size[0] as f32, self.size[1] as f32]);
        let gl = self.gl.current();
        // SAFETY: the only pointer is to a colour's four numbers.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffers[pass as usize]));
            if self.is_integer {
                gl.clear_buffer_u32_slice(glow::COLOR, 0, &[0; 4]);
            }
            gl.clear(glow::DEPTH_BUFFER_BIT | if self.is_integer { 0 } else { glow::COLOR_BUFFER_BIT });
        }
    }

    /// Queues the copy of every pass to the pixel buffer, and sends the work to the GPU.
    pub(crate) fn start_reading(&mut self, state: &StateGuard) -> Result<(), Error> {
        self.delete_fence();
        state.reset();
        let gl = self.gl.current();
        // SAFETY: the buffer has room for every pass in tight rows, which `reset` has asked for.
        unsafe {
            if let Some(buffer) = &self.pixel_buffer {
                gl.bind_buffer(glow::PIXEL_PACK_BUFFER, Some(buffer.name));
                for pass in 0..self.framebuffers.len() {
                    self.read_pass(pass, PixelPackData::BufferOffset(pass as u32 * self.pass_bytes() as u32));
                }
                let fence = gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0);
                self.fence = Some(fence.map_err(|why| self.gl.driver_error(why))?);
            }
            gl.flush();
        }
        Ok(())
    }

    /// # Safety
    ///
    /// `to` must have room for a pass, under the state of packing that is set.
    unsafe fn read_pass(&self, pass: usize, to: PixelPackData) {
        let (gl, (format, kind, _)) = (self.gl.current(), self.transfer);
        // SAFETY: as the caller promises.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffers[pass]));
            gl.read_pixels(0, 0, self.size[0] as i32, self.size[1] as i32, format, kind, to);
        }
    }

    /// Whether the GPU has finished. It never waits. ES 2 cannot tell, and says yes.
    pub(crate) fn is_ready(&self) -> Result<bool, Error> {
        let gl = self.gl.context()?;
        let Some(fence) = self.fence else { return Ok(true) };
        // SAFETY: the fence lives until `delete_fence`.
        match unsafe { gl.client_wait_sync(fence, 0, 0) } {
            glow::WAIT_FAILED => Err(Error::ContextLost),
            status => Ok(status != glow::TIMEOUT_EXPIRED),
        }
    }

    /// Lends every pass in turn, as four bytes for each pixel. It waits for the GPU if it must.
    pub(crate) fn with_pixels<T>(&self, take: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        let _state = StateGuard::new(&self.gl)?;
        let (gl, length) = (self.gl.current(), self.byte_count()?);
        let take = |bytes: &[u8]| match self.transfer.2 {
            4 => take(bytes),
            wide => take(&bytes.chunks(wide).flat_map(|pixel| &pixel[..4]).copied().collect::<Vec<_>>()),
        };
        let taken = if let Some(buffer) = &self.pixel_buffer {
            // SAFETY: the buffer is `length` bytes, `start_reading` filled it, and the slice ends before the mapping.
            unsafe {
                gl.bind_buffer(glow::PIXEL_PACK_BUFFER, Some(buffer.name));
                // WebGL cannot map a buffer, and ES cannot copy from one.
                if IS_WEBGL {
                    let mut bytes = vec![0; length as usize];
                    gl.get_buffer_sub_data(glow::PIXEL_PACK_BUFFER, 0, &mut bytes);
                    take(&bytes)
                } else {
                    let start = gl.map_buffer_range(glow::PIXEL_PACK_BUFFER, 0, length, glow::MAP_READ_BIT);
                    if start.is_null() {
                        return Err(self.gl.driver_error("the pixel buffer cannot be mapped"));
                    }
                    let taken = take(std::slice::from_raw_parts(start, length as usize));
                    gl.unmap_buffer(glow::PIXEL_PACK_BUFFER);
                    taken
                }
            }
        } else {
            let mut bytes = vec![0; length as usize];
            for (pass, to) in bytes.chunks_mut(self.pass_bytes() as usize).enumerate() {
                // SAFETY: `to` is a pass in tight rows, and the guard has asked for those, in client memory.
                unsafe { self.read_pass(pass, PixelPackData::Slice(Some(to))) };
            }
            take(&bytes)
        };
        // Pixels from a context that was lost on the way are not what was drawn.
        self.gl.context().map(|_| taken)
    }

    fn delete_fence(&mut self) {
        if let Some(fence) = self.fence.take() {
            // SAFETY: it is ours, and is not used again.
            unsafe { self.gl.current().delete_sync(fence) };
        }
    }

    fn free(&mut self) {
        let gl = self.gl.current();
        // SAFETY: they are ours, and are not used again.
        unsafe {
            self.framebuffers.drain(..).for_each(|framebuffer| gl.delete_framebuffer(framebuffer));
            self.renderbuffers.drain(..).for_each(|renderbuffer| gl.delete_renderbuffer(renderbuffer));
        }
    }
}

impl Drop for FramebufferSet {
    fn drop(&mut self) {
        self.delete_fence();
        self.free();
    }
}
