use glam::{DMat4, DVec3};
use pick3d::intersect::{Aabb, Sphere};
use pick3d::{Lens, Marker, Mesh, PointCloud, Polylines, Region, Scene, Target, View};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::*;

#[test]
fn random_edits_agree_with_brute_force() {
    for seed in 0..6 {
        let mut random = Random::new(seed);
        let source =
            if seed % 2 == 0 { meshes::bumpy_ball(12, seed) } else { meshes::soup(700, 0.1, &mut random) };
        let mut now = source.map(|point| point.as_vec3().as_dvec3());
        let (mut scene, geometry, object) = scene_of(Mesh::new(&now.positions_f32(), &now.indices).unwrap());
        let (rest, count) = (now.positions.clone(), now.positions.len());
        for _ in 0..40 {
            let length = [1, 5, count / 3, count][random.below(4)];
            let first = random.below(count - length + 1);
            let (reach, scale) = ([0.01, 0.01, 1.0][random.below(3)], [1.0, 1.0, 1.0, 40.0][random.below(4)]);
            let is_single = seed < 2 || random.chance(0.7);
            for (point, &rest) in now.positions.iter_mut().zip(&rest).skip(first).take(length) {
                let moved = (DVec3::from(rest) + random.point(reach)) * scale;
                *point = if is_single { moved.as_vec3().as_dvec3() } else { moved }.into();
                if random.chance(0.02) {
                    point[random.below(3)] = [f64::NAN, f64::INFINITY][random.below(2)];
                }
            }
            let range = first..first + length;
            match is_single {
                true => scene.set_vertices(geometry, first, &now.positions_f32()[range]).unwrap(),
                false => scene.set_vertices(geometry, first, &now.positions[range]).unwrap(),
            }
            assert_hits(&scene, &[(&now, DMat4::IDENTITY)], &mut random);
            let (fresh, _, twin) = scene_of(mesh(&now));
            assert_eq!(scene.object(object).unwrap().bounds(), fresh.object(twin).unwrap().bounds());
        }
    }
}

#[test]
fn a_mesh_can_move_to_any_place_and_size() {
    let mut random = Random::new(1);
    let ball = meshes::bumpy_ball(6, 1);
    let (mut scene, geometry, _) = scene_of(mesh(&ball));
    for (scale, shift) in [(1e-30, 0.0), (1e30, 0.0), (1.0, 6e6), (1.0, 0.0)] {
        let now = ball.clone().map(|point| point * scale + shift);
        for (vertex, &point) in now.positions.iter().enumerate() {
            scene.set_vertices(geometry, vertex, &[point]).unwrap();
        }
        assert_hits(&scene, &[(&now, DMat4::IDENTITY)], &mut random);
    }
}

#[test]
fn points_and_lines_are_found_where_they_now_are() {
    let mut random = Random::new(2);
    let mut points: Vec<DVec3> = (0..600).map(|_| random.point(1.0)).collect();
    let lines = Polylines::new(&points, [Vec::from_iter(0..points.len())]).unwrap();
    let mut scenes = [scene_of(PointCloud::new(&points).unwrap()), scene_of(lines)];
    let volume = Aabb::new([0.0; 3], [2.0; 3]).unwrap();
    for length in [1, 20, 600, 3, 600, 600, 7] {
        let first = random.below(points.len() - length + 1);
        points[first..first + length].fill_with(|| random.point(3.0));
        let is_inside = |point: DVec3| point.min_element() >= 0.0 && point.max_element() <= 2.0;
        let inside: Vec<u32> = (0..600).filter(|&vertex| is_inside(points[vertex as usize])).collect();
        for (scene, geometry, object) in &mut scenes {
            scene.set_vertices(*geometry, first, &points[first..first + length]).unwrap();
            let selection = scene.query_world().select_volume(volume, Target::Vertex);
            assert_eq!(Vec::from_iter(selection.elements(*object)), inside);
        }
    }
}

#[test]
fn other_copies_of_the_geometry_stay_as_they_were() {
    let square = mesh(&meshes::grid(1));
    let (mut scene, geometry, _) = scene_of(square.clone());
    let before = scene.clone();
    scene.set_vertices(geometry, 0, &meshes::grid(1).map(|point| point + DVec3::Z).positions).unwrap();
    let distances = [&scene, &before, &scene_of(square).0]
        .map(|scene| scene.query_world().cast(&down(0.1, 0.2)).unwrap().distance);
    assert_eq!(distances, [9.0, 10.0, 10.0]);
}

#[test]
fn vertices_that_do_not_exist_are_refused() {
    let (mut scene, geometry, _) = scene_of(mesh(&meshes::grid(1)));
    for (first, count) in [(0, 5), (4, 1), (5, 0), (usize::MAX, 2)] {
        assert!(scene.set_vertices(geometry, first, &vec![[0.0; 3]; count]).is_err());
    }
    assert_eq!(scene.set_vertices(geometry, 4, &[[0.0; 3]; 0]), Ok(()));
    let ball = scene.add_geometry(Sphere::new([0.0; 3], 1.0).unwrap());
    let marker = scene.add_geometry(Marker::new(4.0).unwrap());
    assert!([ball, marker].into_iter().all(|fixed| scene.set_vertices(fixed, 0, &[[1.0; 3]]).is_err()));
}

#[test]
fn a_vertex_that_is_not_finite_changes_nothing_else_that_is_visible() {
    let lens = Lens::perspective(1.0, 0.1, 100.0);
    let view = View::look_at([1.0, 2.0, 3.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [200.0; 2]).unwrap();
    let region = Region::rectangle([0.0; 2], [200.0; 2]).unwrap();
    let visible = |scene: &Scene| scene.query(&view).visible_only().select(&region, Target::Face).unwrap();
    let ball = meshes::bumpy_ball(3, 1);
    for vertex in 0..ball.positions.len() {
        let mut holed = ball.clone();
        holed.indices.iter_mut().filter(|it| it.contains(&(vertex as u32))).for_each(|it| *it = [0; 3]);
        let (mut spoilt, geometry, _) = scene_of(mesh(&ball));
        for lost in [f64::NAN, f64::INFINITY] {
            spoilt.set_vertices(geometry, vertex, &[[lost; 3]]).unwrap();
            assert_eq!(visible(&spoilt), visible(&scene_of(mesh(&holed)).0), "vertex {vertex}");
        }
    }
}
