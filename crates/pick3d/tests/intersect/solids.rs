use glam::DVec3;
use pick3d::intersect::*;
use pick3d::{Ray, Side};
use pick3d_testkit::Random;

use crate::reference::{SCALES, Solid, assert_near, bisect, least, solids};

fn ray(origin: [f64; 3], direction: [f64; 3]) -> Ray {
    Ray::new(origin, direction).unwrap()
}

fn down_at(x: f64, y: f64) -> Ray {
    ray([x, y, 5.0], [0.0, 0.0, -1.0])
}

fn distance(crossing: Option<Crossing>) -> Option<f64> {
    crossing.map(|crossing| crossing.distance)
}

fn first_crossing(solid: &Solid, origin: DVec3, direction: DVec3) -> Option<(f64, Side)> {
    const BEYOND: f64 = 20.0;
    let level = |distance: f64| (solid.level)(origin + direction * distance);
    if level(0.0) < 0.0 {
        return Some((bisect(0.0, BEYOND, level), Side::Back));
    }
    let deepest = least(0.0, BEYOND, level);
    (level(deepest) < 0.0).then(|| (bisect(deepest, 0.0, level), Side::Front))
}

#[test]
fn crossings_agree_with_bisection_at_every_scale() {
    let mut random = Random::new(1);
    let (mut misses, mut entries, mut exits) = (0, 0, 0);
    for scale in SCALES.into_iter().cycle().take(3000) {
        for solid in solids(&mut random, scale) {
            let origin = random.point(1.5);
            let aimed = (random.point(1.0) - origin).normalize();
            let direction = if random.chance(0.2) { DVec3::AXES[random.below(3)] } else { aimed };
            let length = if random.chance(0.5) { random.between(0.0, 3.0) } else { f64::INFINITY };
            let ray = Ray::new(origin * scale, direction).unwrap().with_length(length * scale).unwrap();
            let expected =
                first_crossing(&solid, origin, direction).filter(|&(distance, _)| distance <= length);
            let got = (solid.cast)(&ray);
            assert_eq!(got.map(|got| got.side), expected.map(|(_, side)| side), "{} {ray:?}", solid.name);
            assert_eq!((solid.contains)(origin * scale), (solid.level)(origin) < 0.0, "{}", solid.name);
            let Some((got, (distance, side))) = got.zip(expected) else {
                misses += 1;
                continue;
            };
            *(if side == Side::Front { &mut entries } else { &mut exits }) += 1;
            let point = origin + direction * distance;
            let slope = DVec3::AXES
                .map(|axis| (solid.level)(point + axis * 1e-8) - (solid.level)(point - axis * 1e-8));
            assert!((got.distance / scale - distance).abs() < 1e-10, "{}", solid.name);
            assert_near(DVec3::from(got.point) / scale, point, 1e-10);
            assert_near(got.normal, DVec3::from(slope).normalize(), 1e-6);
        }
    }
    assert!(misses > 500 && entries > 500 && exits > 500, "{misses} {entries} {exits}");
}

#[test]
fn a_small_solid_far_along_the_ray_keeps_its_outline() {
    let mut random = Random::new(2);
    for _ in 0..500 {
        for solid in solids(&mut random, 1.0) {
            // Few enough digits that the far origin is on exactly the same line.
            let direction = (random.direction() * 64.0).round() / 64.0;
            let near = (random.point(1.0) * 1024.0).round() / 1024.0 - direction * 8.0;
            let got = (solid.cast)(&Ray::new(near - direction * 1e10, direction).unwrap());
            let expected = first_crossing(&solid, near, direction.normalize());
            assert_eq!(got.is_some(), expected.is_some(), "{}", solid.name);
            if let Some((got, (distance, _))) = got.zip(expected) {
                assert_near(got.point, near + direction.normalize() * distance, 1e-3);
            }
        }
    }
}

#[test]
fn a_segment_includes_both_its_ends_and_no_more() {
    let mut random = Random::new(3);
    for scale in SCALES.into_iter().cycle().take(1000) {
        for solid in solids(&mut random, scale) {
            let outward = random.direction();
            let (reach, _) = first_crossing(&solid, solid.center, outward).unwrap();
            let [outside, short, surface] =
                [3.0, 1e-10, 0.0].map(|gap| (solid.center + outward * (reach + gap)) * scale);
            let cast = |start, end| (solid.cast)(&Ray::segment(start, end).unwrap());
            assert!(cast(outside, surface).is_some() && cast(surface, outside).is_some(), "{}", solid.name);
            assert!(cast(solid.center * scale, surface).is_some(), "{}", solid.name);
            assert!(cast(outside, short).is_none() && cast(short, outside).is_none(), "{}", solid.name);
        }
    }
}

#[test]
fn spheres_are_ordered_by_surface_not_by_centre() {
    let large = Sphere::new([0.0, 0.0, -5.0], 8.0).unwrap();
    let small = Sphere::new([0.0, 0.0, 0.0], 1.0).unwrap();
    assert_eq!(
        [large, small].map(|sphere| distance(ray_sphere(&down_at(0.0, 0.0), &sphere))),
        [Some(2.0), Some(4.0)]
    );
}

#[test]
fn a_sphere_behind_the_origin_or_past_the_end_is_missed() {
    let sphere = |z| Sphere::new([0.0, 0.0, z], 1.0).unwrap();
    for x in [0.0, 1.0] {
        assert_eq!(ray_sphere(&down_at(x, 0.0), &sphere(7.0)), None);
        assert_eq!(ray_sphere(&down_at(x, 0.0).with_length(3.9).unwrap(), &sphere(0.0)), None);
    }
}

#[test]
fn an_axis_parallel_ray_in_the_plane_of_a_face_hits() {
    let aabb = Aabb::new([-1.0; 3], [1.0; 3]).unwrap();
    let oriented = OrientedBox::new([0.0; 3], DVec3::AXES, [1.0; 3]).unwrap();
    let cylinder = Cylinder::new([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], 1.0).unwrap();
    for zero in [0.0, -0.0] {
        for (x, expected) in [(1.0, Some(4.0)), (-1.0, Some(4.0)), (1f64.next_up(), None)] {
            let [on_face, on_edge] = [0.0, 1.0].map(|y| ray([x, y, 5.0], [zero, zero, -1.0]));
            assert_eq!(distance(ray_aabb(&on_face, &aabb)), expected);
            assert_eq!(distance(ray_aabb(&on_edge, &aabb)), expected);
            assert_eq!(distance(ray_oriented_box(&on_edge, &oriented)), expected);
            assert_eq!(distance(ray_cylinder(&on_face, &cylinder)), expected);
        }
    }
}

#[test]
fn a_ray_along_the_axis_meets_the_end() {
    let mut random = Random::new(4);
    for _ in 0..500 {
        let axis = random.direction();
        let aside = axis.any_orthonormal_vector();
        let cylinder = Cylinder::new(-axis, axis, 0.5).unwrap();
        let capsule = Capsule::new(-axis, axis, 0.5).unwrap();
        let [inside, outside] =
            [0.3, 0.6].map(|gap| Ray::new(axis * 5.0 + aside * gap, -axis * 3.0).unwrap());
        assert_near(ray_cylinder(&inside, &cylinder).unwrap().point, axis + aside * 0.3, 1e-12);
        assert_near(ray_capsule(&inside, &capsule).unwrap().point, axis * 1.4 + aside * 0.3, 1e-12);
        assert_eq!((ray_cylinder(&outside, &cylinder), ray_capsule(&outside, &capsule)), (None, None));
    }
}

#[test]
fn solids_with_no_volume_are_hit_and_face_the_ray() {
    let (zero, x, z) = (DVec3::ZERO, DVec3::X, DVec3::Z);
    let cast_at_each = |ray: &Ray| {
        [
            ray_sphere(ray, &Sphere::new(zero, 0.0).unwrap()),
            ray_aabb(ray, &Aabb::new([-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]).unwrap()),
            ray_oriented_box(ray, &OrientedBox::new(zero, DVec3::AXES, [1.0, 1.0, 0.0]).unwrap()),
            ray_cylinder(ray, &Cylinder::disc(zero, z, 1.0).unwrap()),
            ray_cylinder(ray, &Cylinder::new(-x, x, 0.0).unwrap()),
            ray_capsule(ray, &Capsule::new(-x, x, 0.0).unwrap()),
            ray_capsule(ray, &Capsule::new(zero, zero, 0.0).unwrap()),
        ]
    };
    for up in [z, -z] {
        for crossing in cast_at_each(&Ray::new(up * 5.0, -up).unwrap()).map(Option::unwrap) {
            assert_eq!((crossing.distance, crossing.normal, crossing.side), (5.0, up.into(), Side::Front));
        }
    }
    assert_eq!(cast_at_each(&down_at(0.0, 1.5)), [None; 7]);
}

#[test]
fn a_capsule_with_no_length_is_a_sphere() {
    let mut random = Random::new(5);
    let (capsule, sphere) =
        (Capsule::new([0.0; 3], [0.0; 3], 1.0).unwrap(), Sphere::new([0.0; 3], 1.0).unwrap());
    for _ in 0..200 {
        let ray = Ray::segment(random.point(2.0), random.point(1.0)).unwrap();
        assert_eq!(ray_capsule(&ray, &capsule), ray_sphere(&ray, &sphere));
    }
}

#[test]
fn no_solid_contains_a_point_that_is_not_finite() {
    for solid in solids(&mut Random::new(6), 1.0) {
        for bad in [f64::NAN, f64::INFINITY] {
            assert!(!(solid.contains)(solid.center.with_y(bad)), "{}", solid.name);
        }
    }
}
