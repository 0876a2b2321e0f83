//! What edits cost, counted in bytes allocated and triangles tested.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use glam::{DMat4, DVec3};
use pick3d::{Mesh, Object, Rig, Scene};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::{self, Triangles};

use crate::fixtures::*;

thread_local!(static BYTES: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get() + layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn bytes_allocated_by(work: impl FnOnce()) -> usize {
    let before = BYTES.get();
    work();
    BYTES.get() - before
}

fn triangles_tested(scene: &Scene) -> usize {
    let rays = (0..100).map(|step| down(f64::from(step % 10) / 7.0 - 0.7, f64::from(step / 10) / 7.0 - 0.7));
    rays.map(|ray| scene.query_world().explain_cast(&ray).triangles_tested).sum()
}

#[test]
fn later_edits_are_made_in_place() {
    let grid = meshes::grid(100);
    let (mut scene, geometry, _) = scene_of(Mesh::new(&grid.positions_f32(), &grid.indices).unwrap());
    let raised = grid.map(|point| point + DVec3::Z * 0.125).positions_f32();
    let mut edit = |first: usize, count: usize| {
        bytes_allocated_by(|| {
            scene.set_vertices(geometry, first, &raised[first..first + count]).unwrap();
            assert!(scene.query_world().cast_any(&down(0.1, 0.2)));
        })
    };
    assert!(edit(0, 1) > size_of_val(&raised[..]));
    assert!(edit(5000, 3) < 4096 && edit(0, raised.len()) < 4096);
}

#[test]
fn a_tree_does_not_stay_decayed() {
    let mut random = Random::new(1);
    let mut soup = meshes::soup(8000, 0.02, &mut random);
    for step in [3, soup.positions.len()] {
        let (mut scene, geometry, _) = scene_of(mesh(&soup));
        soup = meshes::soup(8000, 0.02, &mut random);
        for (index, points) in soup.positions.chunks(step).enumerate() {
            scene.set_vertices(geometry, index * step, points).unwrap();
        }
        assert!(triangles_tested(&scene) < 6 * triangles_tested(&scene_of(mesh(&soup)).0));
    }
}

#[test]
fn a_mesh_that_was_made_tangled_recovers() {
    let (mut random, grid) = (Random::new(2), meshes::grid(60));
    let (mut scene, geometry, _) = scene_of(mesh(&grid.clone().map(|_| random.point(1.0))));
    (0..20).for_each(|_| scene.set_vertices(geometry, 0, &grid.positions).unwrap());
    assert!(triangles_tested(&scene) < 3 * triangles_tested(&scene_of(mesh(&grid)).0));
}

#[test]
fn a_stray_vertex_leaves_no_trace() {
    let grid = meshes::grid(60);
    let (mut scene, geometry, _) = scene_of(mesh(&grid));
    let before = triangles_tested(&scene);
    scene.set_vertices(geometry, 7, &[[1e30; 3]]).unwrap();
    scene.set_vertices(geometry, 7, &grid.positions[7..8]).unwrap();
    assert!(triangles_tested(&scene) < 2 * before);
}

#[test]
fn only_the_character_that_a_query_reaches_is_skinned() {
    let body: Triangles = meshes::grid(200);
    let (mut scene, vertex_bytes) = (Scene::new(), size_of_val(&body.positions[..]));
    let geometry = scene.add_geometry(mesh(&body));
    scene.set_rig(geometry, rigid(body.positions.len())).unwrap();
    let place = |at: u32| DMat4::from_translation(DVec3::X * f64::from(5 * at)).to_cols_array_2d();
    let crowd: Vec<_> =
        (0..1000).map(|at| scene.add(Object::new(geometry).transform(place(at))).unwrap()).collect();
    for height in [1.0, 2.0] {
        let posing = bytes_allocated_by(|| {
            for &character in &crowd {
                scene.object_mut(character).unwrap().set_pose(Some(shifted(0.0, 0.0, height))).unwrap();
            }
            assert!(!scene.query_world().cast_any(&down(2.5, 0.0)));
        });
        let pick = || assert_eq!(scene.query_world().cast(&down(50.1, 0.2)).unwrap().distance, 10.0 - height);
        assert!(posing < 4096 * crowd.len(), "{posing}");
        assert!((vertex_bytes..4 * vertex_bytes).contains(&bytes_allocated_by(pick)));
        assert_eq!(bytes_allocated_by(pick), 0);
    }
}

#[test]
fn the_zeros_of_a_morph_target_take_no_memory() {
    let mut offsets = vec![[0.0_f32; 3]; 100_000];
    offsets[5] = [1.0; 3];
    assert!(bytes_allocated_by(|| drop(Rig::new().morph_target(&offsets).unwrap())) < 4096);
}
