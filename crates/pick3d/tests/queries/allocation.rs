#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use glam::{DMat4, DVec3};
use pick3d::intersect::Sphere;
use pick3d::{Geometry, Mesh, Object, ObjectId, Scene, Target};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::*;

thread_local! {
    /// The bytes that this thread has been given, and those that it has given back.
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
    static FREED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get().wrapping_add(layout.size()));
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        FREED.set(FREED.get().wrapping_add(layout.size()));
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_pick_allocates_nothing() {
    let ((scene, _), view) = (random_scene(&mut Random::new(1), 50), wide_view(100.0));
    let query = scene.query(&view);
    let before = ALLOCATED.get();
    assert!((0..1000).filter(|&x| query.pick([f64::from(x), 500.0]).unwrap().is_some()).count() > 100);
    assert_eq!(ALLOCATED.get(), before);
}

const PARTS: usize = 10_000;

/// Boxes in a hundred rows, each with a mesh of its own. Every fourth is a root, and the rest have this parent.
fn add_parts(scene: &mut Scene, parent: ObjectId) {
    let cube = meshes::cube(1);
    for part in 0..PARTS {
        let mesh = Geometry::from(Mesh::new(&cube.positions_f32(), &cube.indices).unwrap());
        let object = Object::new(scene.add_geometry(mesh.with_precision(1e-6).unwrap()));
        let object = object
            .transform(shift(3.0 * (part % 100) as f64, 3.0 * (part / 100) as f64, 0.0).to_cols_array_2d());
        scene.add(if part % 4 == 3 { object } else { object.parent(parent) }).unwrap();
    }
}

/// The bytes that it takes to move an object, and to hit it or the child at its origin. A rebuild takes megabytes.
fn bytes_to_move(scene: &mut Scene, object: ObjectId, transform: DMat4) -> usize {
    let before = ALLOCATED.get();
    scene.object_mut(object).unwrap().set_transform(transform.to_cols_array_2d()).unwrap();
    let hit = scene.query_world().cast(&down(transform.w_axis.x, transform.w_axis.y)).unwrap();
    assert!(hit.object == object || scene.object(hit.object).unwrap().parent() == Some(object));
    ALLOCATED.get() - before
}

#[test]
fn a_box_and_its_object_take_about_a_kilobyte_even_after_rays_and_selections() {
    let (held, mut scene) = (|| ALLOCATED.get().wrapping_sub(FREED.get()), Scene::new());
    let (parent, before) = (scene.add(Object::group()).unwrap(), held());
    add_parts(&mut scene, parent);
    let query = scene.query_world();
    assert!(
        (0..PARTS)
            .all(|part| query.cast(&down(3.0 * (part % 100) as f64, 3.0 * (part / 100) as f64)).is_some())
    );
    for (target, count) in [(Target::Object, 1), (Target::Face, 12), (Target::Vertex, 8)] {
        assert_eq!(query.select_volume(Sphere::new([0.0; 3], 1e3).unwrap(), target).len(), count * PARTS);
    }
    let each = held().wrapping_sub(before) / PARTS;
    assert!(each < 1_150, "{each}");
}

#[test]
fn a_parent_moves_without_its_children_being_visited() {
    let mut scene = Scene::new();
    let parent = scene.add(Object::group()).unwrap();
    add_parts(&mut scene, parent);
    _ = scene.query_world();
    for frame in 0..200 {
        let time = f64::from(frame);
        let turn = DMat4::from_axis_angle(DVec3::new(0.0, 0.6, 0.8), time / 10.0);
        let transform = shift(time * time * 100.0, -10.0, 0.0) * turn * scale(1.0, 1.0 + time / 100.0, 0.5);
        let bytes = bytes_to_move(&mut scene, parent, transform);
        assert!(frame == 0 || bytes < 50_000, "{bytes} in frame {frame}");
    }
}

#[test]
fn an_object_that_flies_away_and_back_causes_no_rebuild() {
    let mut scene = Scene::new();
    let parent = scene.add(Object::group()).unwrap();
    add_parts(&mut scene, parent);
    let stray = put(&mut scene, square());
    let visits = |scene: &Scene| scene.query_world().explain_cast(&down(30.0, 30.0)).nodes_visited;
    let (fresh, way) = (visits(&scene), (0..20_000).map(|frame| 1.0012_f64.powi(frame)));
    let frames = way.clone().chain(way.rev()).map(|x| bytes_to_move(&mut scene, stray, shift(x, 7.0, 5.0)));
    // The array of nodes may grow once.
    assert!(frames.filter(|&bytes| bytes > 10_000).count() <= 1);
    assert!(visits(&scene) <= fresh + 4, "{} against {fresh}", visits(&scene));
}
