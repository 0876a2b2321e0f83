//! Several cameras, and what each one shows.

use bevy_camera::visibility::{NoCpuCulling, RenderLayers, VisibilityRange};
use bevy_camera::{Camera, Projection, Viewport};
use bevy_ecs::prelude::*;
use bevy_math::{DVec2, UVec2, Vec2, Vec3};
use bevy_pick3d::Error;
use bevy_transform::components::{GlobalTransform, Transform};

use crate::test_app::{TestApp, at, measured, ortho_camera};

/// The left or the right half of the window.
fn half(column: u32) -> Camera {
    let (physical_position, physical_size) = (UVec2::new(1000 * column, 0), UVec2::new(1000, 2000));
    Camera {
        viewport: Some(Viewport { physical_position, physical_size, depth: 0.0..1.0 }),
        ..Camera::default()
    }
}

fn split_screen() -> (TestApp, [Entity; 2]) {
    let mut test = TestApp::new();
    let whole = test.camera;
    test.entity(whole).despawn();
    let cameras = [0, 1].map(|column| test.spawn(ortho_camera(half(column))));
    (test, cameras)
}

/// What is in the middle of each half, by the hover and by the picker.
fn in_each_half(test: &mut TestApp, cameras: [Entity; 2]) -> [Entity; 2] {
    [(cameras[0], -2.5), (cameras[1], 2.5)].map(|(camera, x)| {
        let picked = test.ask(move |picker| {
            picker.entity(picker.through(camera).unwrap().query().pick(at(x, 0.0)).unwrap()?.object)
        });
        let [(entity, hit)] = &test.hits(x, 0.0)[..] else { panic!("one entity is hovered") };
        assert_eq!((Some(*entity), hit.camera), (picked, camera));
        *entity
    })
}

#[test]
fn each_viewport_sees_its_own_layers() {
    let (mut test, cameras) = split_screen();
    let (front, back) = (test.quad(1.0), test.quad(0.0));
    test.entity(back).insert(RenderLayers::from_layers(&[0, 100]));
    test.entity(cameras[1]).insert(RenderLayers::none().with(100));
    assert_eq!(in_each_half(&mut test, cameras), [front, back]);
}

#[test]
fn each_viewport_sees_its_own_level_of_detail() {
    let (mut test, cameras) = split_screen();
    let (fine, coarse) = (test.quad(0.0), test.quad(0.1));
    test.entity(fine).insert(VisibilityRange::abrupt(0.0, 20.0));
    test.entity(coarse).insert(VisibilityRange::abrupt(20.0, 100.0));
    test.entity(cameras[1]).insert(Transform::from_xyz(0.0, 0.0, 50.0));
    assert_eq!(in_each_half(&mut test, cameras), [fine, coarse]);
    [fine, coarse].into_iter().for_each(|entity| _ = test.entity(entity).insert(NoCpuCulling));
    assert_eq!(in_each_half(&mut test, cameras), [fine, coarse]);
}

#[test]
fn the_view_projects_as_the_camera_does() {
    let mut test = TestApp::new();
    let eye = Transform::from_xyz(3.0, 2.0, 6.0).looking_at(Vec3::X, Vec3::Y);
    let cameras =
        [test.spawn((measured(half(1), Projection::default()), eye)), test.spawn(ortho_camera(half(1)))];
    for camera in cameras {
        let view = test.ask(move |picker| *picker.through(camera).unwrap().view());
        let entity = test.entity(camera);
        let (camera, transform) = (entity.get::<Camera>().unwrap(), entity.get::<GlobalTransform>().unwrap());
        for point in [Vec3::ZERO, Vec3::new(1.0, 2.0, -3.0)] {
            let theirs: Vec2 = camera.world_to_viewport(transform, point).unwrap();
            assert!(DVec2::from(view.project(point).unwrap().position).distance(theirs.into()) < 1e-3);
            let start = view.ray(theirs).unwrap().origin().map(|part| part as f32);
            assert!(
                camera.viewport_to_world(transform, theirs).unwrap().origin.distance(start.into()) < 1e-3
            );
        }
    }
}

#[test]
fn a_camera_that_cannot_be_looked_through_says_why() {
    let mut test = TestApp::new();
    let (quad, unmeasured, minimised) = (test.quad(0.0), test.spawn(Camera::default()), test.camera);
    test.entity(minimised).get_mut::<Camera>().unwrap().computed.target_info = Some(Default::default());
    let errors =
        test.ask(move |picker| [quad, unmeasured, minimised].map(|it| picker.through(it).err().unwrap()));
    assert_eq!(errors[..2], [Error::NotACamera(quad), Error::NoViewport(unmeasured)]);
    assert_eq!(
        errors[2].to_string(),
        format!("camera {minimised}: the viewport must have a width and a height")
    );
}
