//! Turns wgpu's failures into errors, without replacing the handlers that the caller set on the device.

use std::panic::{self, AssertUnwindSafe};
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use wgpu::ErrorFilter;

use crate::error::Error;

/// Runs `work`, and fails if wgpu reports an error in it or the device is lost.
pub(crate) fn with_error_scopes<T>(
    device: &wgpu::Device,
    work: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    // A browser answers a scope only later, so there errors are left to the device's own handler.
    if cfg!(target_arch = "wasm32") {
        return work();
    }
    let scopes = [ErrorFilter::Validation, ErrorFilter::OutOfMemory, ErrorFilter::Internal]
        .map(|filter| device.push_error_scope(filter));
    let (result, is_lost) = (work(), is_lost(device));
    // Every scope must be popped, innermost first.
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(pop_error).collect();
    match errors.first() {
        _ if is_lost => Err(Error::DeviceLost),
        Some(error) => Err(Error::Gpu(error.to_string())),
        None => result,
    }
}

fn pop_error(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(error) => error,
        Poll::Pending => None,
    }
}

/// wgpu reports a loss only to the device's one callback, which is the caller's. But a lost device makes no buffers.
fn is_lost(device: &wgpu::Device) -> bool {
    let probe = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("pick3d probe"),
        size: wgpu::MAP_ALIGNMENT,
        usage: wgpu::BufferUsages::MAP_WRITE,
        mapped_at_creation: true,
    });
    probe.get_mapped_range_mut(..).is_err()
}

/// Lets the device run the callbacks of finished work.
pub(crate) fn poll(device: &wgpu::Device, how: wgpu::PollType) -> Result<(), Error> {
    match panic::catch_unwind(AssertUnwindSafe(|| device.poll(how))) {
        Ok(status) => status.map(drop).map_err(|error| Error::Gpu(error.to_string())),
        // wgpu panics if it is the poll that discovers the loss.
        Err(_) if with_error_scopes(device, || Ok(())) == Err(Error::DeviceLost) => Err(Error::DeviceLost),
        Err(payload) => panic::resume_unwind(payload),
    }
}
