//! Devices with chosen features and limits.

use std::sync::LazyLock;

use pick3d_wgpu::WgpuRenderer;

static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(instance.request_adapter(&Default::default())).expect("./test installs a driver")
});

pub(crate) fn device(features: wgpu::Features, limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    let descriptor =
        wgpu::DeviceDescriptor { required_features: features, required_limits: limits, ..Default::default() };
    pollster::block_on(ADAPTER.request_device(&descriptor)).unwrap()
}

pub(crate) fn renderer(features: wgpu::Features, limits: wgpu::Limits) -> WgpuRenderer {
    let (device, queue) = device(features, limits);
    WgpuRenderer::new(&device, &queue).unwrap()
}

pub(crate) fn plain_renderer() -> WgpuRenderer {
    renderer(Default::default(), Default::default())
}
