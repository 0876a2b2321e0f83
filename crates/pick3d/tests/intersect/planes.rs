use glam::{DVec2, DVec3};
use pick3d::intersect::{Plane, Rectangle, ray_plane, ray_rectangle};
use pick3d::{Ray, Side};
use pick3d_testkit::Random;

use crate::reference::{SCALES, assert_near};

fn down_at(x: f64, y: f64) -> Ray {
    Ray::new([x, y, 5.0], [0.0, 0.0, -1.0]).unwrap()
}

#[test]
fn coordinates_are_not_stretched_by_the_axes_lengths() {
    let (corner, u, v) = ([0.0; 3], [4.0, 0.0, 0.0], [0.0, 2.0, 0.0]);
    let on_plane = ray_plane(&down_at(2.0, 1.0), &Plane::from_axes(corner, u, v).unwrap());
    assert_eq!(on_plane.unwrap().coordinates, Some([2.0, 1.0]));
    assert_eq!(ray_rectangle(&down_at(2.0, 1.0), &Rectangle::new(corner, u, v).unwrap()), on_plane);
}

#[test]
fn skewed_axes_are_solved_for_at_every_scale() {
    let mut random = Random::new(1);
    for scale in SCALES.into_iter().cycle().take(2000) {
        let [corner, u, v, eye] = [(); 4].map(|()| random.point(2.0));
        let [s, t] = [(); 2].map(|()| random.between(-0.3, 1.3));
        let target = corner + u * s + v * t;
        let ray = Ray::new(eye * scale, target - eye).unwrap();
        let rectangle = Rectangle::new(corner * scale, u * scale, v * scale).unwrap();

        let crossing = ray_plane(&ray, &rectangle.plane()).unwrap();
        let coordinates = DVec2::from(crossing.coordinates.unwrap()) / scale;
        assert_near(
            coordinates.extend(crossing.distance / scale),
            [s * u.length(), t * v.length(), eye.distance(target)],
            1e-8,
        );
        assert_near(crossing.normal, u.cross(v).normalize(), 1e-12);
        assert_eq!(crossing.side == Side::Front, u.cross(v).dot(eye - corner) > 0.0);
        let is_inside = (0.0..=1.0).contains(&s) && (0.0..=1.0).contains(&t);
        assert_eq!(
            ray_rectangle(&ray, &rectangle).map(|hit| hit.distance),
            is_inside.then_some(crossing.distance)
        );
    }
}

#[test]
fn a_segment_that_ends_on_a_rectangles_outline_hits() {
    let mut random = Random::new(2);
    for scale in SCALES.into_iter().cycle().take(2000) {
        let [corner, u, v, eye] = [(); 4].map(|()| random.point(2.0) * scale);
        let rectangle = Rectangle::new(corner, u, v).unwrap();
        for target in [corner, corner + u + v, corner + u * random.between(0.0, 1.0)] {
            assert!(
                ray_rectangle(&Ray::segment(eye, target).unwrap(), &rectangle).is_some(),
                "{rectangle:?}"
            );
            assert!(
                ray_rectangle(&Ray::segment(target, eye).unwrap(), &rectangle).is_some(),
                "{rectangle:?}"
            );
        }
    }
}

#[test]
fn a_plane_behind_the_origin_or_past_the_end_is_missed() {
    let at_height = |z| Plane::new([0.0, 0.0, z], [0.0, 0.0, 1.0]).unwrap();
    assert_eq!(ray_plane(&down_at(0.0, 0.0), &at_height(6.0)), None);
    assert_eq!(ray_plane(&down_at(0.0, 0.0).with_length(4.9).unwrap(), &at_height(0.0)), None);
}

#[test]
fn a_parallel_ray_does_not_meet_the_plane_far_away() {
    let plane = Plane::new([0.0; 3], [1.0, 2.0, 3.0]).unwrap();
    for height in [-1.0, 0.0, 1.0] {
        assert_eq!(ray_plane(&Ray::new([0.0, 0.0, height], [3.0, 0.0, -1.0]).unwrap(), &plane), None);
    }
}

#[test]
fn an_equation_need_not_be_normalised() {
    let plane = Plane::from_equation([0.0f32, 0.0, -4.0, 8.0]).unwrap();
    assert_eq!(plane.equation(), [0.0, 0.0, -1.0, 2.0]);
    let crossing = ray_plane(&down_at(1.0, 1.0), &plane).unwrap();
    assert_eq!((crossing.distance, crossing.side), (3.0, Side::Back));
    let [u, v] = plane.axes().map(DVec3::from);
    assert_near(u.cross(v), plane.normal(), 0.0);
}

#[test]
fn strips_a_centimetre_apart_are_told_apart_far_from_the_origin() {
    let strip = |x: f64| Rectangle::new([5e6 + x, 0.0, 0.0], [0.01, 0.0, 0.0], [0.0, 1.0, 0.0]).unwrap();
    let hits = |x: f64| [0.0, 0.02].map(|left| ray_rectangle(&down_at(5e6 + x, 0.5), &strip(left)).is_some());
    assert_eq!([0.005, 0.015, 0.025].map(hits), [[true, false], [false, false], [false, true]]);
}
