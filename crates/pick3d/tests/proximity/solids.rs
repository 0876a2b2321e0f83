//! What is inside a solid, signed distances, and caps.

use glam::{DMat4, DVec3};
use pick3d::intersect::Plane;
use pick3d::*;
use pick3d_testkit::{Random, meshes};

use crate::fixtures::{add, down, mesh, put, scene_of, shift, square};
use crate::shapes::solids;
use crate::{ANY, assert_close};

#[test]
fn signed_distances_are_those_of_the_equations() {
    let mut random = Random::new(1);
    let cube = (Geometry::from(mesh(&meshes::cube(3))), solids()[3].1);
    for (geometry, expected) in solids().map(|(shape, it)| (shape.into(), it)).into_iter().chain([cube]) {
        let mirror = DVec3::new(-1.0, 1.0, 1.0);
        let place = DMat4::from_scale_rotation_translation(mirror, random.rotation(), random.point(3.0));
        let mut scene = scene_of(geometry, place);
        add(&mut scene, square(), shift(99.0, 0.0, 0.0));
        let local: Vec<DVec3> = (0..100).map(|_| random.point(1.3)).collect();
        let points: Vec<[f64; 3]> = local.iter().map(|&at| place.transform_point3(at).into()).collect();
        let (query, mut is_inside, mut distances) =
            (scene.query_world().cull(Cull::Back), [false; 100], [0.0; 100]);
        let mut columns = HitColumns::default();
        columns.distance = Some(&mut distances);
        query.signed_distance_into(points[..].into(), f64::INFINITY, columns).unwrap();
        query.contains_into(points[..].into(), &mut is_inside).unwrap();
        for row in 0..100 {
            assert_close(distances[row], expected(local[row]), 1e-11);
            assert_eq!(
                query.signed_distance(points[row], f64::INFINITY).unwrap().unwrap().distance,
                distances[row]
            );
            assert_eq!([is_inside[row], query.contains(points[row]).unwrap()], [distances[row] < 0.0; 2]);
        }
    }
}

#[test]
fn a_solid_contains_its_surface_and_nothing_just_beyond() {
    let mut random = Random::new(2);
    // Small integers, so that the faces stay exactly flat. The shear leaves some of them parallel to an axis.
    let shear = glam::DMat3::from_cols_array(&[3.0, 0.0, 0.0, 5.0, 7.0, 2.0, -1.0, 3.0, 11.0]);
    for matrix in [glam::DMat3::IDENTITY, shear] {
        let cube = meshes::cube(2);
        let corners = Vec::from_iter(cube.positions.iter().map(|&at| (matrix * DVec3::from(at)).to_array()));
        let scene = scene_of(Mesh::new(&corners, &cube.indices).unwrap(), DMat4::IDENTITY);
        for nth in 0..3000 {
            let steps = if nth % 2 == 0 { 2.0 } else { f64::from(1 << 30) };
            let mut on_cube = (random.point(1.0) * steps).round() / steps;
            on_cube[random.below(3)] = [-1.0, 1.0][random.below(2)];
            let contains = |scale: f64| scene.query_world().contains(matrix * on_cube * scale).unwrap();
            assert_eq!([contains(1.0), contains(1.0 + 1e-12)], [true, false], "{on_cube}");
        }
    }
}

#[test]
fn an_open_mesh_or_one_that_is_left_out_contains_nothing() {
    let mut open = meshes::cube(1);
    open.indices.pop();
    let mut scene = scene_of(mesh(&open), DMat4::IDENTITY);
    assert_eq!(scene.query_world().contains([0.0; 3]), Ok(false));
    assert_eq!(scene.query_world().signed_distance([0.0; 3], f64::INFINITY).unwrap().unwrap().distance, 1.0);
    put(&mut scene, mesh(&meshes::cube(1)));
    assert_eq!(scene.query_world().contains([0.0; 3]), Ok(true));
    assert_eq!(scene.query_world().layers(2).contains([0.0; 3]), Ok(false));
}

#[test]
fn a_cap_closes_a_cut_solid_for_every_query() {
    let mut scene = Scene::new();
    let cube = put(&mut scene, mesh(&meshes::cube(2)).with_separate_parts(&[7; 48]).unwrap());
    let marker = add(&mut scene, Marker::new(1.0).unwrap(), shift(0.0, 0.0, 0.25));
    scene.object_mut(cube).unwrap().set_sections(&[Plane::new([0.0, 0.0, 0.125], [0.0, 0.0, -1.0]).unwrap()]);
    assert!(scene.query_world().distance(cube, marker, ANY).unwrap().unwrap().distance > 1.0);
    scene.set_caps(true);
    let query = scene.query_world().within(cube).unwrap();
    let hits = [
        (query.nearest([0.0, 0.0, 0.5], ANY), 0.375),
        (query.signed_distance([0.0, 0.0, 0.5], f64::INFINITY), 0.375),
        (query.signed_distance([0.0; 3], f64::INFINITY), -0.125),
        (query.sweep(&down(0.0, 0.0), 0.5), 9.375),
        (scene.query_world().distance(cube, marker, ANY).map(|gap| gap.map(|gap| gap.from)), 0.125),
    ];
    for (hit, distance) in hits.map(|(hit, distance)| (hit.unwrap().unwrap(), distance)) {
        assert_close(hit.distance, distance, 1e-12);
        assert_eq!((hit.object, hit.section, hit.group, hit.face), (cube, Some(0), Some(7), None));
        assert_eq!(hit.normal, Some([0.0, 0.0, 1.0]));
    }
}
