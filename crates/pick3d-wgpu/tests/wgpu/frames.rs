//! From one frame to the next: what stays on the GPU, and late answers.

use pick3d::id_buffer::{Area, CpuRenderer, IdBuffer, IdRenderer};
use pick3d::{Object, Scene};
use pick3d_wgpu::{IdTarget, WgpuRenderer};

use crate::devices::{device, plain_renderer};
use crate::scenes::{add_grid, cutout, hover, plan};

fn next_buffer(renderer: &mut WgpuRenderer) -> IdBuffer {
    assert!(renderer.in_flight() > 0);
    std::iter::repeat_with(|| renderer.poll().unwrap()).flatten().next().unwrap()
}

fn shift_vertices(scene: &mut Scene, geometry: pick3d::GeometryId, z: f64) {
    let moved = pick3d_testkit::meshes::grid(8).map(|at| at.with_z(z));
    scene.set_vertices(geometry, 0, &moved.positions).unwrap();
}

#[test]
fn a_hover_uploads_nothing_and_new_vertices_leave_the_masks_alone() {
    let (mut scene, mut renderer) = (Scene::new(), plain_renderer());
    let (object, geometry) = add_grid(&mut scene, 8);
    scene.add(Object::new(geometry)).unwrap();
    scene.set_cutout(geometry, Some(cutout(8, 4))).unwrap();
    for step in 0..20 {
        let shift = f64::from(step) / 100.0;
        let columns =
            [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, shift, 1.0]];
        scene.object_mut(object).unwrap().set_transform(columns).unwrap();
        assert_eq!(renderer.render(hover(&scene, 45.0 + f64::from(step))).unwrap().size(), [5, 5]);
        assert_eq!(renderer.upload_count(), 2, "one mesh, and its masks");
    }
    shift_vertices(&mut scene, geometry, 0.1);
    renderer.render(hover(&scene, 45.0)).unwrap();
    assert_eq!(renderer.upload_count(), 3);
}

#[test]
fn an_animation_stays_within_the_budget() {
    let (mut scene, mut renderer) = (Scene::new(), plain_renderer().memory_budget(10_000));
    let (_, geometry) = add_grid(&mut scene, 8);
    for step in 1..=20 {
        shift_vertices(&mut scene, geometry, f64::from(step) / 100.0);
        renderer.render(hover(&scene, 45.0)).unwrap();
        assert!((1..=10_000).contains(&renderer.memory_used()));
    }
    assert_eq!(renderer.upload_count(), 20);
}

#[test]
fn late_buffers_come_in_order_and_show_the_scene_as_it_was() {
    let (mut scene, mut renderer) = (Scene::new(), plain_renderer());
    let (object, _) = add_grid(&mut scene, 1);
    let plans = [
        hover(&scene, 55.0),
        hover(&scene, 2.0),
        plan(&scene, Area::Rectangle([[30.0, 20.0], [33.0, 22.0]])),
    ];
    plans.iter().for_each(|plan| renderer.submit(plan.clone()).unwrap());
    scene.remove(object).unwrap();
    add_grid(&mut scene, 3);
    // Waiting for another plan takes none of theirs.
    renderer.render(hover(&scene, 45.0)).unwrap();
    assert_eq!(renderer.in_flight(), 3);
    let buffers = plans.map(|plan| (next_buffer(&mut renderer), CpuRenderer.render(plan).unwrap()));
    buffers.iter().for_each(|(found, expected)| assert_eq!(found.ids(), expected.ids()));
    assert!(renderer.poll().unwrap().is_none());
}

#[test]
fn asking_whether_ids_are_ready_does_not_wait_for_them() {
    let (device, queue) = device(Default::default(), Default::default());
    let (target, mut encoder) =
        (IdTarget::new(&device, [3, 2]).unwrap(), device.create_command_encoder(&Default::default()));
    drop(target.begin_pass(&mut encoder, 1.0));
    let readback = target.read(&mut encoder, "frame").unwrap();
    assert!(!readback.is_ready().unwrap());
    queue.submit([encoder.finish()]);
    while !readback.is_ready().unwrap() {}
    assert_eq!(readback.wait().unwrap(), ("frame", vec![0; 6]));
}
