//! Errors that say what happened.

use pick3d::Scene;
use pick3d::id_buffer::{Area, Granularity, IdRenderer};
use pick3d_wgpu::{Error, IdTarget, WgpuRenderer};

use crate::devices::{device, renderer};
use crate::scenes::{add_grid, cutout, hover, view};

#[test]
fn a_lost_device() {
    let (device, queue) = device(wgpu::Features::PRIMITIVE_INDEX, Default::default());
    let (mut scene, mut renderer) = (Scene::new(), WgpuRenderer::new(&device, &queue).unwrap());
    add_grid(&mut scene, 2);
    renderer.submit(hover(&scene, 45.0)).unwrap();
    device.destroy();
    let late = std::iter::repeat_with(|| renderer.poll().transpose()).flatten().next().unwrap();
    assert_eq!(late.unwrap_err(), Error::DeviceLost);
    add_grid(&mut scene, 3);
    assert_eq!(renderer.submit(hover(&scene, 45.0)), Err(Error::DeviceLost));
    assert_eq!(renderer.render(hover(&scene, 45.0)).unwrap_err().to_string(), "the wgpu device was lost");
    assert_eq!(WgpuRenderer::new(&device, &queue).unwrap_err(), Error::DeviceLost);
    assert_eq!(IdTarget::new(&device, [1, 1]).unwrap_err(), Error::DeviceLost);
}

#[test]
fn an_oversized_target_or_mask_spoils_no_later_plan() {
    let mut scene = Scene::new();
    let (_, geometry) = add_grid(&mut scene, 2);
    let mut renderer =
        renderer(Default::default(), wgpu::Limits { max_buffer_size: 1 << 16, ..Default::default() });
    for (size, words) in
        [([9000.0, 1.0], "9000x1 pixels is too large"), ([200.0; 2], "200x200 pixels is too large")]
    {
        let plan = scene.query(&view(size)).plan(Area::Viewport, Granularity::Object).unwrap();
        let message = renderer.render(plan).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    scene.set_cutout(geometry, Some(cutout(2, 500))).unwrap();
    assert!(matches!(renderer.render(hover(&scene, 45.0)), Err(Error::DataTooLarge { .. })));
    scene.set_cutout(geometry, None).unwrap();
    assert!(!renderer.render(hover(&scene, 45.0)).unwrap().ids().contains(&0));
}

#[test]
fn an_empty_target_and_an_encoder_that_was_never_submitted() {
    let (device, _queue) = device(Default::default(), Default::default());
    assert_eq!(IdTarget::new(&device, [0, 4]).unwrap_err(), Error::EmptyTarget);
    let mut encoder = device.create_command_encoder(&Default::default());
    let readback = IdTarget::new(&device, [4, 4]).unwrap().read(&mut encoder, ()).unwrap();
    assert_eq!(readback.wait(), Err(Error::NotArrived));
}
