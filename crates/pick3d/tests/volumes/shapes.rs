//! Analytic shapes.

use glam::{DMat4, DVec3};
use pick3d::intersect::{Capsule, Frustum, Plane, Rectangle, Shape, Sphere};
use pick3d::{Mode, Object, Scene, Target, Volume};
use pick3d_testkit::Random;

use crate::reference::{KINDS, body, is_negative, least};

/// Whether it is touched, and whether it is enclosed.
fn verdicts(shape: impl Into<Shape>, transform: DMat4, volume: impl Into<Volume>) -> [bool; 2] {
    let (mut scene, volume) = (Scene::new(), volume.into());
    let geometry = scene.add_geometry(shape.into());
    let object = scene.add(Object::new(geometry).transform(transform.to_cols_array_2d())).unwrap();
    [Mode::Touch, Mode::Enclose].map(|mode| {
        scene.query_world().mode(mode).select_volume(volume, Target::Object).contains_object(object)
    })
}

#[test]
fn skewed_solids_agree_with_brute_force() {
    let mut random = Random::new(1);
    let mut outcomes = [0; 3];
    for round in 0..900 {
        let volume = body(round % KINDS, 0.3, 1.5, &mut random);
        let solid = body(round / KINDS % (KINDS - 1), 0.2, 0.4, &mut random);
        let reach = random.between(0.0, 2.0);
        let transform = random.transform(reach);
        let [touched, enclosed] = verdicts(solid.shape.unwrap(), transform, volume.volume);

        let outside = |local: DVec3| (volume.excess)(transform.transform_point3(local));
        let both = |at: DVec3| (solid.excess)(at * 2.0 - 1.0).max(outside(at * 2.0 - 1.0));
        let gap = least(20, |x| least(20, |y| least(20, |z| both(DVec3::new(x, y, z)))));
        assert_ne!(is_negative(gap, 1e-3), Some(!touched), "{round}");
        let overhang = solid.hull.iter().map(|&local| outside(local)).fold(f64::MIN, f64::max);
        assert!(if enclosed { overhang < 1e-6 } else { overhang > -0.01 }, "{round}");
        outcomes[usize::from(touched) + usize::from(enclosed)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn planes_and_rectangles_agree_with_brute_force() {
    let mut random = Random::new(2);
    for round in 0..600 {
        let volume = body(round % KINDS, 0.3, 1.0, &mut random);
        let ([corner, u, v], transform) = ([(); 3].map(|()| random.point(0.8)), random.transform(1.0));
        let at = |s: f64, t: f64| transform.transform_point3(corner + u * s + v * t);

        let [touched, enclosed] = verdicts(Rectangle::new(corner, u, v).unwrap(), transform, volume.volume);
        let gap = least(36, |s| least(36, |t| (volume.excess)(at(s, t))));
        assert_ne!(is_negative(gap, 1e-6), Some(!touched), "{round}");
        let corners = [at(0.0, 0.0), at(1.0, 0.0), at(0.0, 1.0), at(1.0, 1.0)];
        assert_eq!(enclosed, corners.iter().all(|&corner| (volume.excess)(corner) < 0.0), "{round}");

        let [touched, enclosed] = verdicts(Plane::from_axes(corner, u, v).unwrap(), transform, volume.volume);
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
        let heights = || volume.hull.iter().map(|point| normal.dot(point - corners[0]));
        let gap = heights().fold(f64::MAX, f64::min).max(-heights().fold(f64::MIN, f64::max));
        assert_ne!(is_negative(gap, 0.01), Some(!touched), "{round}");
        assert!(!enclosed);
    }
}

#[test]
fn curved_surfaces_that_nearly_meet_are_told_apart() {
    let ball = Sphere::new([0.0; 3], 1.0).unwrap();
    let mut random = Random::new(3);
    for _ in 0..20 {
        let turn = DMat4::from_quat(random.rotation());
        assert_eq!(verdicts(ball, turn, ball), [true, true]);
        let egg = turn * DMat4::from_scale(DVec3::new(3.0, 1.0, 0.5)) * DMat4::from_quat(random.rotation());
        let [long, wide] = [DVec3::X, DVec3::Y].map(|axis| turn.transform_vector3(axis));
        for (margin, expected) in [(1e-5, true), (-1e-5, false)] {
            assert_eq!(verdicts(ball, egg, Sphere::new(long * 5.0, 2.0 + margin).unwrap())[0], expected);
            assert_eq!(
                verdicts(
                    ball,
                    egg,
                    Capsule::new(wide * 3.0 - long, wide * 3.0 + long, 2.0 + margin).unwrap()
                )[0],
                expected
            );
            assert_eq!(verdicts(ball, egg, Sphere::new(DVec3::ZERO, 3.0 + margin).unwrap())[1], expected);
            assert_eq!(
                verdicts(ball, egg, Capsule::new(long * 3.0, long * -3.0, 1.0 + margin).unwrap())[1],
                expected
            );
        }
    }
}

#[test]
fn a_frustum_may_be_endless() {
    let walls = [
        [1.0, 0.0, 1.0],
        [-1.0, 0.0, 1.0],
        [0.0, 1.0, 1.0],
        [0.0, -1.0, 1.0],
        [0.0, 0.0, 1.0],
        [0.0, 0.0, 1.0],
    ];
    let cone = Frustum::from_planes(walls.map(|normal| Plane::new([0.0; 3], normal).unwrap()));
    let verdicts = |shape: Shape| verdicts(shape, DMat4::IDENTITY, cone);
    let ball = |center: [f64; 3]| Sphere::new(center, 1.0).unwrap().into();
    assert_eq!(verdicts(ball([0.0, 0.0, 1e9])), [true, true]);
    assert_eq!(verdicts(ball([1e9 + 1.0, 0.0, 1e9])), [true, false]);
    // In front of every wall in part, but clear of the edge where two meet.
    assert_eq!(verdicts(ball([101.3, 101.3, 100.0])), [false, false]);
    let plane = |point: [f64; 3], normal: [f64; 3]| Plane::new(point, normal).unwrap().into();
    assert_eq!(verdicts(plane([1e6, 0.0, 0.0], [1.0, 0.0, 0.0])), [true, false]);
    assert_eq!(verdicts(plane([0.0, 0.0, -1.0], [0.5, 0.0, 1.0])), [false, false]);
}
