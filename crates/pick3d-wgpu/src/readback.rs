//! Ids on their way back from the GPU.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pick3d::id_buffer::{Codec, IdFormat, PixelLayout, Pixels};

use crate::error::Error;
use crate::error_scope::{self, with_error_scopes};

/// Ids that [`IdTarget::read`](crate::IdTarget::read) asked for, and the frame `F` that they belong to.
#[derive(Debug)]
#[must_use]
#[doc(alias("staging buffer", "map_async"))]
pub struct Readback<F> {
    device: wgpu::Device,
    buffer: wgpu::Buffer,
    size: [u32; 2],
    mapped: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
    frame: F,
}

/// The bytes from one row to the next in a copy of the ids.
pub(crate) fn row_bytes(width: u32) -> u32 {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl<F> Readback<F> {
    pub(crate) fn record(
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        ids: &wgpu::Texture,
        frame: F,
    ) -> Self {
        let stride = row_bytes(ids.width());
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("pick3d readback"),
            size: u64::from(stride) * u64::from(ids.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(ids.as_image_copy(), destination, ids.size());
        let mapped = Arc::new(OnceLock::new());
        let report = mapped.clone();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            report.get_or_init(|| result);
        });
        Self { device: device.clone(), buffer, size: [ids.width(), ids.height()], mapped, frame }
    }

    /// Whether [`wait`](Self::wait) would return at once. This itself never waits.
    pub fn is_ready(&self) -> Result<bool, Error> {
        if self.mapped.get().is_none() {
            error_scope::poll(&self.device, wgpu::PollType::Poll)?;
        }
        Ok(self.mapped.get().is_some())
    }

    /// The frame, and its ids in rows from the top. If they have not arrived, it waits for the GPU; that is an error
    /// in a browser, or if the encoder was not submitted.
    pub fn wait(self) -> Result<(F, Vec<u32>), Error> {
        // If another thread polls the device too, the callback may be running there when the GPU has finished.
        for pause in [0, 0, 1, 10, 100, 1000].map(Duration::from_millis) {
            if self.mapped.get().is_some() || cfg!(target_arch = "wasm32") {
                break;
            }
            std::thread::sleep(pause);
            error_scope::poll(&self.device, wgpu::PollType::wait_indefinitely())?;
        }
        let ids = with_error_scopes(&self.device, || {
            self.mapped.get().ok_or(Error::NotArrived)?.clone().map_err(|_| Error::DeviceLost)?;
            let bytes = self.buffer.get_mapped_range(..).map_err(|error| Error::Gpu(error.to_string()))?;
            let pixels = Pixels::new(&bytes, self.size, PixelLayout::R32Uint)?
                .stride(row_bytes(self.size[0]) as usize)?;
            Ok(Codec::new(IdFormat::R32Uint).decode(&[pixels])?)
        })?;
        Ok((self.frame, ids))
    }
}
