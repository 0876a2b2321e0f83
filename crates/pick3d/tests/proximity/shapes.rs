//! Analytic shapes, against closed forms and against the rays that sample them.

use glam::{DMat4, DVec3};
use pick3d::intersect::*;
use pick3d::*;
use pick3d_testkit::proximity::{first_root, point_distance};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::{add, assert_near, down, mesh, put, scale, scene_of, shift};
use crate::{ANY, assert_close};

type SignedDistance = fn(DVec3) -> f64;

/// Each with its signed distance function.
pub(crate) fn solids() -> [(Shape, SignedDistance); 4] {
    fn of_excess(excess: DVec3) -> f64 {
        excess.max(DVec3::ZERO).length() + excess.max_element().min(0.0)
    }
    let (low, high) = (DVec3::NEG_Z, DVec3::Z);
    [
        (Sphere::new(DVec3::ZERO, 1.0).unwrap().into(), |at| at.length() - 1.0),
        (Capsule::new(low, high, 0.7).unwrap().into(), |at| {
            point_distance(at, &[DVec3::NEG_Z, DVec3::Z]) - 0.7
        }),
        (Cylinder::new(low, high, 0.8).unwrap().into(), |at| {
            of_excess(DVec3::new(at.truncate().length() - 0.8, at.z.abs() - 1.0, -9.0))
        }),
        (Aabb::new([-1.0; 3], [1.0; 3]).unwrap().into(), |at| of_excess(at.abs() - 1.0)),
    ]
}

#[test]
fn points_and_balls_meet_solids_where_their_equations_say() {
    let (mut random, mut contacts) = (Random::new(1), 0);
    for (shape, signed_distance) in solids() {
        let place = DMat4::from_rotation_translation(random.rotation(), random.point(3.0));
        let (scene, local) = (scene_of(shape, place), |at| place.inverse().transform_point3(at));
        let query = scene.query_world();
        for point in
            (0..60).map(|_| random.point(1.6)).chain([DVec3::ZERO, DVec3::Z / 8.0]).collect::<Vec<_>>()
        {
            let (origin, expected) = (place.transform_point3(point), signed_distance(point));
            let hit = query.nearest(origin, ANY).unwrap().unwrap();
            assert_close(hit.distance, expected.abs(), 1e-11);
            assert_close(signed_distance(local(hit.point.into())), 0.0, 1e-11);
            assert!((origin - DVec3::from(hit.point)).dot(hit.normal.unwrap().into()) * expected > -1e-9);

            let (ray, radius) = (Ray::new(origin, random.direction()).unwrap(), random.between(0.0, 0.4));
            let gap = |t| signed_distance(local(ray.at(t).into())).abs() - radius;
            match query.sweep(&ray, radius).unwrap() {
                None => assert!(expected > 0.0 && (0..900).all(|step| gap(f64::from(step) / 100.0) > 0.0)),
                Some(hit) if gap(0.0) <= 0.0 => assert_eq!(hit.distance, 0.0),
                Some(hit) => {
                    assert_close(gap(hit.distance), 0.0, 1e-10);
                    assert_eq!(first_root(hit.distance * 0.999, gap), None);
                    contacts += 1;
                }
            }
        }
    }
    assert!(contacts > 40);
}

#[test]
fn no_point_of_a_sheared_and_cut_shape_is_nearer_than_the_answer() {
    let mut random = Random::new(2);
    for (shape, signed_distance) in solids().repeat(4) {
        let place = random.transform(1.0);
        let (mut scene, centre) = (scene_of(shape, place), place.transform_point3(DVec3::ZERO));
        let kept = random.direction();
        scene.set_sections(&[Plane::new(centre, kept).unwrap()]);
        let query = scene.query_world();
        let samples = (0..6000)
            .filter_map(|_| query.cast(&Ray::new(centre + kept / 99.0, random.direction()).unwrap()));
        let samples: Vec<DVec3> = samples.map(|hit| hit.point.into()).collect();
        for point in (0..12).map(|_| centre + random.point(2.0)).collect::<Vec<_>>() {
            let hit = query.nearest(point, ANY).unwrap().unwrap();
            assert_close(signed_distance(place.inverse().transform_point3(hit.point.into())), 0.0, 1e-10);
            assert!((DVec3::from(hit.point) - centre).dot(kept) > -1e-10);
            assert!(samples.iter().all(|sample| sample.distance(point) >= hit.distance - 1e-10));

            let ray = Ray::new(point, centre + random.point(0.5) - point).unwrap();
            let [swept, cast] = [
                query.sweep(&ray, 0.0).unwrap().map(|it| it.distance),
                query.cast(&ray).map(|it| it.distance),
            ];
            assert_close(swept.unwrap_or(-1.0), cast.unwrap_or(-1.0), 1e-9);
        }
    }
}

#[test]
fn planes_and_rectangles_are_met_from_either_side() {
    let scene = scene_of(Plane::new([0.0; 3], [0.0, 0.0, 1.0]).unwrap(), shift(0.0, 0.0, 1.0));
    let hit = scene.query_world().nearest([1e4, 3.0, -2.0], ANY).unwrap().unwrap();
    assert_eq!((hit.point, hit.distance, hit.normal), ([1e4, 3.0, 1.0], 3.0, Some([0.0, 0.0, 1.0])));
    assert_eq!(scene.query_world().sweep(&down(5.0, 5.0), 2.0).unwrap().unwrap().distance, 7.0);

    let rectangle = Rectangle::new([0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]).unwrap();
    let scene = scene_of(rectangle, scale(2.0, 1.0, 1.0));
    assert_eq!(scene.query_world().nearest([5.0, 0.5, 4.0], ANY).unwrap().unwrap().distance, 5.0);
    assert_close(scene.query_world().sweep(&down(5.0, 0.5), 5.0).unwrap().unwrap().distance, 6.0, 1e-12);
}

#[test]
fn gaps_between_shapes_and_meshes_are_exact() {
    let ball = |x: f64, radius: f64| Geometry::from(Sphere::new([x, 0.0, 0.0], radius).unwrap());
    let shaft = |half: f64, radius: f64| {
        Geometry::from(Cylinder::new([0.0, 0.0, -half], [0.0, 0.0, half], radius).unwrap())
    };
    let plate = |z: f64| Geometry::from(mesh(&meshes::grid(20).map(|at| at.with_z(z))));
    let floor = |z: f64| Geometry::from(Plane::new([0.0, 0.0, z], [0.0, 0.0, 1.0]).unwrap());
    let cube = || Geometry::from(mesh(&meshes::cube(6)));
    let cases = [
        (ball(0.0, 1.0), ball(5.0, 2.0), 2.0),
        (ball(0.0, 3.0), ball(0.0, 1.0), 2.0),
        (ball(0.5, 1.0), ball(0.0, 3.0), 1.5),
        (ball(0.0, 1.0), ball(1.5, 1.0), 0.0),
        (ball(0.0, 2.0), cube(), 2.0 - 3_f64.sqrt()),
        (cube(), ball(0.0, 0.25), 0.75),
        (ball(0.0, 2.0), Marker::new(1.0).unwrap().into(), 2.0),
        (cube(), ball(0.0, 1.2), 0.0),
        (shaft(9.0, 2.0), shaft(1.0, 1.5), 0.5),
        (shaft(9.0, 2.0), cube(), 2.0 - 2_f64.sqrt()),
        (shaft(1.0, 1.0), ball(4.0, 1.0), 2.0),
        (shaft(1.0, 0.5), plate(3.0), 2.0),
        (shaft(1.0, 0.5), plate(0.3), 0.0),
        (floor(-4.0), cube(), 3.0),
        (floor(-4.0), shaft(1.0, 1.0), 3.0),
        (floor(-4.0), floor(1.0), 5.0),
        (floor(-4.0), Plane::new([0.0; 3], [0.0, 1.0, 9.0]).unwrap().into(), 0.0),
    ];
    let mut random = Random::new(3);
    for (first, second, expected) in cases {
        let (mut scene, place) =
            (Scene::new(), DMat4::from_rotation_translation(random.rotation(), random.point(2.0)));
        let [from, to] = [first, second].map(|geometry| add(&mut scene, geometry, place));
        let gap = scene.query_world().distance(from, to, ANY).unwrap().unwrap();
        assert_close(gap.distance, expected, if expected > 0.0 { 1e-9 } else { 0.0 });
        assert_close(DVec3::from(gap.from.point).distance(gap.to.point.into()), expected, 1e-7);
        for (object, hit) in [(from, gap.from), (to, gap.to)] {
            let on_it = scene.query_world().within(object).unwrap().nearest(hit.point, ANY);
            assert_close(on_it.unwrap().unwrap().distance, 0.0, 1e-7);
        }
    }
}

#[test]
fn an_ellipsoid_is_as_far_from_a_marker_as_its_axis_says() {
    let mut scene = Scene::new();
    let egg = add(&mut scene, Sphere::new([0.0; 3], 1.0).unwrap(), scale(3.0, 1.0, -1.0));
    let marker = add(&mut scene, Marker::new(8.0).unwrap(), shift(7.0, 0.0, 0.0));
    let gap = scene.query_world().distance(egg, marker, ANY).unwrap().unwrap();
    assert_close(gap.distance, 4.0, 1e-12);
    assert_near(gap.from.normal.unwrap(), DVec3::X, 1e-5);
    assert_eq!((gap.to.vertex, gap.to.normal), (Some(0), None));
    // A whole circle is nearest to the centre.
    put(&mut scene, Sphere::new([0.0; 3], 2.0).unwrap());
    assert_close(scene.query_world().nearest([0.0; 3], ANY).unwrap().unwrap().distance, 1.0, 1e-6);
}
