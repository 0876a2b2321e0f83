//! Cut-outs, culling, roles, poses and the caller's functions.

use glam::{DMat4, DVec3};
use pick3d::intersect::Sphere;
use pick3d::*;
use pick3d_testkit::proximity::{first_root, point_distance};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::{add, down, mesh, put, scale, scene_of, shift, square};
use crate::{ANY, assert_close};

#[test]
fn a_cut_out_is_followed_to_the_texel() {
    let mut random = Random::new(1);
    let alpha: Vec<u8> = (0..16 * 16).map(|_| if random.chance(0.04) { 255 } else { 0 }).collect();
    let (grid, place, mut scene) = (meshes::grid(1), random.transform(1.0), Scene::new());
    let leaf = scene.add_geometry(mesh(&grid));
    // The texture shows twice along each side.
    let uvs: Vec<[f64; 2]> = grid.positions.iter().map(|&[x, y, _]| [x, y]).collect();
    let mask = AlphaMask::new([16, 16], &alpha, 0.5).unwrap();
    scene
        .set_cutout(leaf, Some(Cutout::new(&uvs).unwrap().mask(0..2, mask, Cutout::IDENTITY).unwrap()))
        .unwrap();
    let leaf = scene.add(Object::new(leaf).transform(place.to_cols_array_2d())).unwrap();
    let opaque =
        (0..32 * 32).filter(|texel| alpha[texel / 32 % 16 * 16 + texel % 16] > 0).flat_map(|texel| {
            let corner = |[x, y]: [usize; 2]| {
                DVec3::new((texel % 32 + x) as f64, (texel / 32 + y) as f64, 16.0) / 16.0 - 1.0
            };
            [[[0, 0], [1, 0], [1, 1]], [[0, 0], [1, 1], [0, 1]]]
                .map(|it| it.map(|at| place.transform_point3(corner(at))))
        });
    let opaque: Vec<[DVec3; 3]> = opaque.collect();
    let mut contacts = 0;
    for _ in 0..60 {
        let point = place.transform_point3(random.point(1.2));
        let expected = opaque.iter().map(|it| point_distance(point, it)).fold(ANY, f64::min);
        let marker = add(&mut scene, Marker::new(1.0).unwrap(), DMat4::from_translation(point));
        assert_close(
            scene.query_world().distance(marker, leaf, ANY).unwrap().unwrap().distance,
            expected,
            1e-12,
        );
        scene.remove(marker).unwrap();
        assert_close(scene.query_world().nearest(point, ANY).unwrap().unwrap().distance, expected, 1e-12);

        let ray = Ray::new(point, place.transform_point3(random.point(1.0).with_z(0.0)) - point).unwrap();
        let travel = |it: &[DVec3; 3]| first_root(20.0, |t| point_distance(ray.at(t).into(), it) - 0.08);
        let expected = opaque.iter().filter_map(travel).reduce(f64::min);
        let hit = scene.query_world().sweep(&ray, 0.08).unwrap();
        assert_close(hit.map_or(-1.0, |hit| hit.distance), expected.unwrap_or(-1.0), 1e-9);
        contacts += usize::from(hit.is_some());
    }
    assert!((15..55).contains(&contacts), "{contacts}");
}

#[test]
fn culled_faces_are_those_that_a_point_is_behind_or_a_ball_moves_with() {
    for solid in [Geometry::from(mesh(&meshes::cube(1))), Sphere::new([0.0; 3], 1.0).unwrap().into()] {
        let scene = scene_of(solid, scale(-1.0, 1.0, 1.0));
        let query = scene.query_world().cull(Cull::Back);
        assert_eq!(query.nearest([0.0, 0.0, 3.0], ANY).unwrap().unwrap().distance, 2.0);
        assert_eq!(query.nearest([0.0, 0.0, 0.5], ANY).unwrap(), None);
        assert_eq!(query.sweep(&down(0.0, 0.0), 0.5).unwrap().unwrap().distance, 8.5);
        let outwards = Ray::new([0.0; 3], [0.0, 0.0, 1.0]).unwrap();
        assert_eq!(query.sweep(&outwards, 0.5).unwrap(), None);
        assert_close(scene.query_world().sweep(&outwards, 0.5).unwrap().unwrap().distance, 0.5, 1e-12);
    }
}

#[test]
fn what_is_left_out_never_hides_the_next() {
    let mut scene = Scene::new();
    let (near, far) = (add(&mut scene, square(), shift(0.0, 0.0, 5.0)), put(&mut scene, square()));
    let found = |query: Query<'_, ()>| {
        let hits = [query.nearest([0.5, 0.0, 10.0], ANY), query.sweep(&down(0.5, 0.0), 0.1)];
        hits.map(|hit| hit.unwrap().map(|hit| hit.object))
    };
    let query = scene.query_world();
    assert_eq!(found(query), [Some(near); 2]);
    assert_eq!(found(query.within(far).unwrap()), [Some(far); 2]);
    assert_eq!(found(query.filter(&|object| object.id() != near)), [Some(far); 2]);
    assert_eq!(found(query.filter_elements(&|object, _| object.id() != near)), [Some(far); 2]);
    assert_eq!(found(query.accept(&|hit| hit.point[2] < 1.0 && hit.side == Side::Front)), [Some(far); 2]);
    assert_eq!(query.accept(&|hit| hit.object != near).distance(near, far, ANY), Ok(None));
    assert_eq!(query.layers(2).distance(near, far, ANY), Ok(None));
    // A locked wall stops a ball, as it does a ray.
    scene.object_mut(near).unwrap().set_selectable(false);
    assert_eq!(found(scene.query_world()), [Some(far), None]);
}

#[test]
fn a_posed_mesh_is_met_where_it_is_posed() {
    let mut scene = Scene::new();
    let (geometry, rig) = (scene.add_geometry(square()), Rig::new().morph_target(&[[0.0, 0.0, 4.0]; 4]));
    scene.set_rig(geometry, rig.unwrap()).unwrap();
    let posed = scene.add(Object::new(geometry).pose(Pose::new().morph_weights(&[0.5]).unwrap())).unwrap();
    let at_rest = scene.add(Object::new(geometry)).unwrap();
    let query = scene.query_world();
    assert_eq!(query.nearest([0.0, 0.0, 10.0], ANY).unwrap().unwrap().distance, 8.0);
    assert_eq!(query.sweep(&down(0.0, 0.0), 1.0).unwrap().unwrap().distance, 7.0);
    assert_eq!(query.distance(posed, at_rest, ANY).unwrap().unwrap().distance, 2.0);
}

#[test]
fn a_triangle_with_no_area_or_a_vertex_that_is_not_finite_harms_nothing() {
    let flat = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let strays = [[0.0, 0.0, 5.0], [0.0, 1.0, 5.0], [0.0, 2.0, 5.0], [f64::NAN; 3], [ANY, 0.0, 5.0]];
    let mut scene = Scene::new();
    let faces = [[3, 4, 5], [3, 4, 6], [3, 4, 7], [0, 1, 2]];
    let damaged = put(&mut scene, Mesh::new(&[&flat[..], &strays].concat(), &faces).unwrap());
    let above = add(&mut scene, square(), shift(0.0, 0.0, 99.0));
    let query = scene.query_world();
    assert_eq!(query.nearest([0.0, 0.5, 6.0], ANY).unwrap().unwrap().face, Some(3));
    assert_eq!(query.sweep(&down(0.0, 0.5), 1.0).unwrap().unwrap().face, Some(3));
    assert_eq!(query.distance(damaged, above, ANY).unwrap().unwrap().distance, 99.0);
}
