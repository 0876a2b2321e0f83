use glam::{DMat4, DVec3};
use pick3d::{Mesh, Ray, Side};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::*;

#[test]
fn no_ray_leaks_through_a_vertex_or_an_edge_at_any_scale() {
    let random = &mut Random::new(1);
    for (size, centre) in [(1.0, 0.0), (1e-5, 0.0), (1e5, 0.0), (1e-30, 0.0), (1e30, 0.0), (100.0, 5e4)] {
        let ball = meshes::bumpy_ball(12, 2).map(|point| (point * size + centre).as_vec3().as_dvec3());
        for mesh in [mesh(&ball), Mesh::new(&ball.positions_f32(), &ball.indices).unwrap()] {
            let scene = scene_of(mesh, DMat4::IDENTITY);
            for face in 0..ball.indices.len() {
                let [a, b, _] = ball.corners(face);
                for origin in [DVec3::splat(centre), random.point(0.1 * size) + centre] {
                    for target in [a, (a + b) / 2.0, a.lerp(b, random.between(0.0, 1.0))] {
                        let ray = Ray::new(origin, target - origin).unwrap();
                        let hits = scene.query_world().cast_all(&ray);
                        assert_eq!(hits.len(), 1, "size {size}, face {face}");
                        assert_eq!(scene.query_world().cast(&ray), Some(hits[0]));
                        assert_near(hits[0].point, target, size * 1e-9);
                    }
                }
            }
        }
    }
}

#[test]
fn doubles_work_far_outside_the_range_of_singles() {
    for size in [1e-80, 1e80] {
        let scene = scene_of(mesh(&meshes::cube(4).map(|point| point * size)), DMat4::IDENTITY);
        let hits = scene.query_world().cast_all(&Ray::new([0.0, 0.0, 3.0 * size], [0.0, 0.0, -1.0]).unwrap());
        assert_eq!(hits.len(), 2);
        assert!((hits[0].distance / size - 2.0).abs() < 1e-12 && hits[0].normal == [0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_flat_triangle_that_fills_a_t_junction_is_never_hit_and_leaves_no_gap() {
    let positions = [[0.0, 0.0, 0.0], [1.0, 2.0, 3.0], [3.0, 6.0, 9.0], [5.0, 0.0, 0.0], [-5.0, 0.0, 1.0]];
    let mesh = Mesh::new(&positions, &[[0, 1, 2], [0, 3, 1], [1, 3, 2], [0, 2, 4]]).unwrap();
    let scene = scene_of(mesh, DMat4::IDENTITY);
    let random = &mut Random::new(1);
    for _ in 0..2000 {
        let origin = DVec3::new(0.0, -20.0, 20.0) + random.point(3.0);
        let target = DVec3::new(1.0, 2.0, 3.0) * random.between(0.1, 2.9);
        let hits = scene.query_world().cast_all(&Ray::new(origin, target - origin).unwrap());
        assert!(hits.len() == 1 && hits[0].face != Some(0));
    }
}

#[test]
fn a_ray_through_corners_enters_once_and_leaves_once_by_the_lowest_faces() {
    let cube = meshes::cube(2);
    let scene = scene_of(mesh(&cube), DMat4::IDENTITY);
    for &vertex in &cube.positions {
        let target = DVec3::from(vertex);
        let hits = scene.query_world().cast_all(&Ray::new(target * 4.0, -target).unwrap());
        assert_eq!(hits.iter().map(|hit| hit.side).collect::<Vec<_>>(), [Side::Front, Side::Back]);
        let lowest = (0..cube.indices.len()).find(|&face| cube.corners(face).contains(&target));
        assert_eq!(hits[0].face, lowest.map(|face| face as u32));
    }
}

#[test]
fn the_rim_of_an_open_mesh_is_hit_once() {
    let scene = scene_of(square(), DMat4::IDENTITY);
    for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (1.0, 0.3), (-1.0, 0.3), (0.3, 1.0)] {
        assert_eq!(scene.query_world().cast_all(&down(x, y)).len(), 1);
    }
    assert!(!scene.query_world().cast_any(&down(1.0_f64.next_up(), 0.0)));
}

#[test]
fn coincident_faces_tie_by_object_and_then_by_face() {
    let random = &mut Random::new(2);
    let tilt = DMat4::from_quat(random.rotation());
    let mut doubled = meshes::grid(3);
    doubled.indices.extend(meshes::grid(3).indices.into_iter().map(|[a, b, c]| [c, b, a]));
    let mut scene = scene_of(mesh(&doubled), tilt);
    add(&mut scene, mesh(&meshes::grid(5)), tilt * scale(3.0, 3.0, 3.0));
    for _ in 0..500 {
        let origin = tilt.transform_point3(random.point(2.0) + DVec3::Z * 5.0);
        let ray = Ray::new(origin, tilt.transform_point3(random.point(0.9).with_z(0.0)) - origin).unwrap();
        let hits = scene.query_world().cast_all(&ray);
        assert_eq!(hits.iter().map(|hit| hit.object.index()).collect::<Vec<_>>(), [0, 0, 1]);
        assert!(hits[0].face < hits[1].face && hits[0].distance == hits[2].distance);
        assert_eq!(scene.query_world().cast(&ray), Some(hits[0]));
    }
}

#[test]
fn two_sheets_on_one_edge_are_two_crossings() {
    let mut doubled = meshes::grid(1);
    doubled.indices.extend(meshes::grid(1).indices);
    assert_eq!(scene_of(mesh(&doubled), DMat4::IDENTITY).query_world().cast_all(&down(0.5, 0.5)).len(), 2);
}

#[test]
fn a_segment_includes_both_its_ends() {
    let scene = scene_of(square(), DMat4::IDENTITY);
    let random = &mut Random::new(3);
    for _ in 0..1000 {
        let (on, off) = (random.point(0.99).with_z(0.0), random.point(5.0));
        assert!(scene.query_world().cast_any(&Ray::segment(off, on).unwrap()));
        assert_eq!(
            scene.query_world().cast(&Ray::segment(on, off).unwrap()).map(|hit| hit.distance < 1e-9),
            Some(true)
        );
        assert!(!scene.query_world().cast_any(&Ray::segment(off, on.lerp(off, 1e-9)).unwrap()));
    }
}

#[test]
fn a_million_identical_triangles_give_the_first() {
    let positions = [[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let scene = scene_of(Mesh::new(&positions, &vec![[0, 1, 2]; 1_000_000]).unwrap(), DMat4::IDENTITY);
    assert_eq!(scene.query_world().cast(&down(0.2, 0.2)).unwrap().face, Some(0));
}

#[test]
fn long_slivers_are_told_apart_without_testing_them_all() {
    let count = 100_000_u32;
    let slivers = (0..count).map(f64::from).flat_map(|x| [[x, 0.0, 0.0], [x + 1.0, 0.0, 0.0], [x, 1e9, 0.0]]);
    let scene = scene_of(Mesh::unindexed(&slivers.collect::<Vec<_>>()).unwrap(), DMat4::IDENTITY);
    let explanation = scene.query_world().explain_cast(&down(777.25, 1e8));
    assert_eq!(explanation.hit.unwrap().face, Some(777));
    assert!(explanation.triangles_tested <= 64 && explanation.nodes_visited <= 20);
}

#[test]
fn a_speck_beside_a_far_vertex_keeps_its_corners() {
    // Scaled to the size of the whole mesh, the speck's coordinates underflow an f32.
    let positions = [[0.0_f32, 0.0, 0.0], [1e-20, 0.0, 0.0], [0.0, 1e-20, 0.0], [1e30, 0.0, 0.0]];
    let scene = scene_of(Mesh::new(&positions, &[[0, 1, 2]]).unwrap(), DMat4::IDENTITY);
    assert!(scene.query_world().cast_any(&down(4e-21, 4e-21)));
    assert!(!scene.query_world().cast_any(&down(6e-21, 6e-21)));
}
