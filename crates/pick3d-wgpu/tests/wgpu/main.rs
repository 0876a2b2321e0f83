//! The renderer on a real driver. With no adapter every test fails.

mod devices;
mod failures;
mod frames;
mod pictures;
mod scenes;

mod with_primitive_index {
    pick3d_battery::battery!(crate::devices::renderer(wgpu::Features::PRIMITIVE_INDEX, Default::default()));
}

mod on_the_limits_of_webgl {
    pick3d_battery::battery!(crate::devices::renderer(
        wgpu::Features::empty(),
        wgpu::Limits::downlevel_webgl2_defaults()
    ));
}
