//! What hides and what does not, at margins that the random scenes leave open.

use glam::{DMat4, DVec2, DVec3};
use pick3d::intersect::{Capsule, Cylinder, Plane, Shape, Sphere};
use pick3d::{Lens, Mesh, Mode, Object, Region, Scene, Target, View};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::*;
use crate::{elements, everywhere, objects};

/// In `pixel_view`, the outline of each is the circle of radius 100 round (500, 500).
fn round_shapes() -> [Shape; 3] {
    let [near, far] = [-200.0, -300.0].map(|z| [500.0, -500.0, z]);
    [
        Sphere::new(near, 100.0).unwrap().into(),
        Cylinder::new(near, far, 100.0).unwrap().into(),
        Capsule::new(near, far, 100.0).unwrap().into(),
    ]
}

#[test]
fn a_curved_outline_hides_to_a_hundredth_of_a_pixel() {
    for shape in round_shapes() {
        let (view, mut scene) = (pixel_view(), scene_of(shape, DMat4::IDENTITY));
        let spikes = (0..40).flat_map(|spike| {
            let out = DVec2::from_angle(f64::from(spike));
            let tip = out * if spike % 2 == 0 { 100.01 } else { 99.99 };
            [out.perp() * 30.0, out.perp() * -30.0, tip]
                .map(|corner| at(&view, (corner + 500.0).into(), 600.0))
        });
        let spikes = put(&mut scene, Mesh::unindexed(&spikes.collect::<Vec<_>>()).unwrap());
        let query = scene.query(&view).visible_only();
        let showing = Vec::from_iter((0..40).step_by(2));
        assert_eq!(elements(query, &everywhere(), Target::Face, spikes), showing, "{shape:?}");
        assert_eq!(elements(query, &everywhere(), Target::Edge, spikes).len(), 40, "{shape:?}");
    }
}

#[test]
fn a_curved_outline_is_touched_and_enclosed_to_a_hundredth_of_a_pixel() {
    for shape in round_shapes() {
        let (view, scene) = (pixel_view(), scene_of(shape, DMat4::IDENTITY));
        for query in [scene.query(&view), scene.query(&view).visible_only()] {
            for (radius, count) in [(99.99, 0), (100.01, 1)] {
                let (beside, round) =
                    (Region::circle([620.0, 660.0], radius), Region::circle([500.0; 2], radius));
                assert_eq!(objects(query, &beside.unwrap()).len(), count, "{shape:?}");
                assert_eq!(objects(query.mode(Mode::Enclose), &round.unwrap()).len(), count, "{shape:?}");
            }
        }
    }
}

#[test]
fn from_inside_a_sphere_only_what_is_inside_it_is_visible() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let dome = put(&mut scene, Sphere::new([0.0, 0.0, -1.0], 5.0).unwrap());
    let within = add(&mut scene, square(), shift(0.0, 0.0, -4.0));
    add(&mut scene, square(), shift(4.0, 0.0, -7.0));
    assert_eq!(objects(scene.query(&view).visible_only(), &everywhere()), [dome, within]);
}

#[test]
fn an_object_that_is_hidden_or_left_out_hides_nothing() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let geometry = scene.add_geometry(square());
    let placed = |z| Object::new(geometry).transform(shift(0.0, 0.0, z).to_cols_array_2d());
    let [_, wall, behind] = [placed(-2.0).hidden(true), placed(-3.0).layers(2), placed(-4.0)]
        .map(|object| scene.add(object).unwrap());
    let query = scene.query(&view).visible_only();
    assert_eq!(objects(query, &everywhere()), [wall]);
    assert_eq!(objects(query.layers(1), &everywhere()), [behind]);
}

#[test]
fn a_mesh_that_lies_on_an_endless_plane_is_visible() {
    let (view, random) = (wide_view(f64::INFINITY), &mut Random::new(1));
    for _ in 0..20 {
        let place = shift(0.0, 0.0, -6.0) * random.transform(1.0);
        let mut scene = scene_of(Plane::new([0.0; 3], [0.0, 0.0, 1.0]).unwrap(), place);
        let rug = add(&mut scene, mesh(&meshes::grid(2)), place);
        let query = scene.query(&view).visible_only();
        assert_eq!(elements(query, &everywhere(), Target::Face, rug).len(), 8);
        assert_eq!(elements(query, &everywhere(), Target::Vertex, rug).len(), 9);
    }
}

#[test]
fn a_gap_of_a_millionth_of_the_depth_still_hides() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let front = put(&mut scene, panel(&view, [100.0; 2], [900.0; 2], 5.0, 3));
    put(&mut scene, panel(&view, [200.0; 2], [800.0; 2], 5.000_005, 2));
    assert_eq!(objects(scene.query(&view).visible_only(), &everywhere()), [front]);
}

#[test]
fn what_is_visible_does_not_depend_on_the_resolution() {
    let mut scene = scene_of(mesh(&meshes::bumpy_ball(12, 3)), shift(0.0, 0.0, -3.0));
    add(&mut scene, mesh(&meshes::soup(200, 0.3, &mut Random::new(1))), shift(0.0, 0.0, -2.5));
    for target in [Target::Face, Target::Edge, Target::Vertex] {
        let [coarse, usual, fine] = [3.0, 1000.0, 50_000.0].map(|pixels| {
            let lens = Lens::perspective(1.0, 0.1, 100.0);
            let view = View::look_at([0.0; 3], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], lens, [pixels; 2]).unwrap();
            let lasso = [[0.1, 0.2], [0.9, 0.1], [0.5, 0.5], [0.7, 0.9]].map(|at| DVec2::from(at) * pixels);
            scene.query(&view).visible_only().select(&Region::lasso(&lasso).unwrap(), target).unwrap()
        });
        assert!(usual.len() > 50 && coarse == usual && fine == usual, "{target:?}");
    }
}

#[test]
fn a_dent_or_a_crack_in_a_surface_shows_what_is_just_behind_it() {
    let (view, grid) = (pixel_view(), meshes::grid(8));
    for (dent, crack, shown) in [(0.0, 0.0, 0), (0.009, 0.0, 0), (0.011, 0.0, 1), (0.0, 1e-6, 1)] {
        let corners = (0..grid.indices.len()).flat_map(|face| {
            let centre = grid.corners(face).iter().sum::<DVec3>() / 3.0;
            grid.corners(face).map(|corner| {
                let (corner, depth) =
                    if corner == DVec3::ZERO { (centre * crack, 5.0 + dent) } else { (corner, 5.0) };
                at(&view, (corner.truncate() * 4.0 + 500.0).into(), depth)
            })
        });
        let mut scene = scene_of(Mesh::unindexed(&Vec::from_iter(corners)).unwrap(), DMat4::IDENTITY);
        let [a, b, c] = [[497.0, 499.0], [503.0, 498.0], [499.4, 500.6]].map(|it| at(&view, it, 5.01));
        let face = put(&mut scene, Mesh::unindexed(&[a, b, c]).unwrap());
        let (from, to) = (at(&view, [496.1, 498.7], 5.01), at(&view, [500.6, 500.21], 5.01));
        let edge = put(&mut scene, line(from, to));
        let query = scene.query(&view).visible_only();
        assert_eq!(elements(query, &everywhere(), Target::Face, face).len(), shown, "{dent} {crack}");
        assert_eq!(elements(query, &everywhere(), Target::Edge, edge).len(), shown, "{dent} {crack}");
    }
}
