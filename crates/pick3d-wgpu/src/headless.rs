//! A device with no window.

use crate::error::Error;

/// A device and queue on the default adapter, with all its limits, and the primitive index if it has that.
///
/// wgpu's environment variables apply, such as `WGPU_BACKEND` and `WGPU_POWER_PREF`.
///
/// ```
/// let (device, queue) = pick3d_wgpu::headless_device()?;
/// let renderer = pick3d_wgpu::WgpuRenderer::new(&device, &queue)?;
/// # Ok::<(), pick3d_wgpu::Error>(())
/// ```
pub fn headless_device() -> Result<(wgpu::Device, wgpu::Queue), Error> {
    device_of(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

fn device_of(instance: wgpu::InstanceDescriptor) -> Result<(wgpu::Device, wgpu::Queue), Error> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or_default(),
        ..Default::default()
    };
    let adapter = pollster::block_on(wgpu::Instance::new(instance).request_adapter(&options))
        .map_err(|error| Error::NoAdapter(error.to_string()))?;
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("pick3d"),
        required_features: adapter.features() & wgpu::Features::PRIMITIVE_INDEX,
        required_limits: adapter.limits(),
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor))
        .map_err(|error| Error::NoAdapter(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_adapter_is_an_error_that_says_so() {
        let mut instance = wgpu::InstanceDescriptor::new_without_display_handle();
        instance.backends = wgpu::Backends::empty();
        let message = device_of(instance).unwrap_err().to_string();
        assert!(message.starts_with("no wgpu adapter was found"), "{message}");
    }
}
