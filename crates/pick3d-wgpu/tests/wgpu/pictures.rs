//! What only this renderer can get wrong, against the CPU's picture.

use pick3d::id_buffer::{Area, CpuRenderer, IdRenderer};
use pick3d::intersect::Plane;
use pick3d::{Object, PointCloud, Polylines, Scene};
use pick3d_testkit::Random;

use crate::devices::renderer;
use crate::scenes::{add_grid, cutout, plan};

/// With buffers so small that a chunk has some 700 elements.
#[track_caller]
fn assert_drawn_as_on_the_cpu(scene: &Scene) {
    let plan = plan(scene, Area::Viewport);
    let expected = CpuRenderer.render(plan.clone()).unwrap();
    let covered = expected.ids().iter().filter(|&&id| id != 0).count();
    assert!(covered > 400, "{covered} pixels");
    for features in [wgpu::Features::empty(), wgpu::Features::PRIMITIVE_INDEX] {
        let limits = wgpu::Limits { max_buffer_size: 1 << 16, ..Default::default() };
        let found = renderer(features, limits).render(plan.clone()).unwrap();
        // A pixel centre within rounding of an edge may fall on either side.
        let wrong =
            found.ids().iter().zip(expected.ids()).filter(|(found, expected)| found != expected).count();
        assert!(wrong * 50 < covered, "{wrong} of {covered} pixels differ with {features:?}");
    }
}

#[test]
fn a_mesh_larger_than_a_buffer() {
    let mut scene = Scene::new();
    add_grid(&mut scene, 60);
    assert_drawn_as_on_the_cpu(&scene);
}

#[test]
fn several_masks_over_several_chunks() {
    let mut scene = Scene::new();
    let (_, geometry) = add_grid(&mut scene, 30);
    scene.set_cutout(geometry, Some(cutout(30, 13))).unwrap();
    assert_drawn_as_on_the_cpu(&scene);
}

#[test]
fn a_hundred_planes() {
    let mut scene = Scene::new();
    add_grid(&mut scene, 2);
    let side = |number| (f64::from(number) * std::f64::consts::TAU / 100.0).sin_cos();
    let planes: Vec<_> =
        (0..100).map(side).map(|(y, x)| Plane::from_equation([x, y, 0.0, 0.8]).unwrap()).collect();
    scene.set_sections(&planes);
    assert_drawn_as_on_the_cpu(&scene);
}

#[test]
fn points_and_lines_that_pass_the_eye_and_a_section() {
    let mut random = Random::new(2);
    let points: Vec<_> = (0..3000).map(|_| random.point(4.0)).collect();
    let chain: Vec<_> = (0..60).map(|start| [start, start + 1]).collect();
    for geometry in [
        pick3d::Geometry::from(PointCloud::new(&points).unwrap()),
        Polylines::new(&points, &chain).unwrap().into(),
    ] {
        let mut scene = Scene::new();
        let geometry = scene.add_geometry(geometry);
        scene.add(Object::new(geometry)).unwrap();
        scene.set_sections(&[Plane::from_equation([1.0, 0.5, 0.0, 1.0]).unwrap()]);
        assert_drawn_as_on_the_cpu(&scene);
    }
}
