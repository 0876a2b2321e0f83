use glam::DVec3;
use pick3d::Ray;
use pick3d::intersect::{closest_to_point, closest_to_segment};
use pick3d_testkit::Random;

use crate::reference::{SCALES, assert_near, least};

#[test]
fn approaches_agree_with_a_search_at_every_scale() {
    let mut random = Random::new(1);
    for scale in SCALES.into_iter().cycle().take(600) {
        let (origin, direction, start) = (random.point(2.0), random.direction(), random.point(2.0));
        let nearly_parallel =
            direction * random.between(-3.0, 3.0) + random.point(1e-9) * random.below(2) as f64;
        let end = start + if random.chance(0.3) { nearly_parallel } else { random.point(3.0) };
        let length = if random.chance(0.5) { random.between(0.0, 3.0) } else { f64::INFINITY };
        let ray = Ray::new(origin * scale, direction).unwrap().with_length(length * scale).unwrap();
        let gap_to = |point: DVec3| {
            let gap = |distance: f64| point.distance(origin + direction * distance);
            gap(least(0.0, length.min(20.0), gap))
        };

        let to_point = closest_to_point(&ray, start * scale).unwrap();
        assert!((to_point.separation / scale - gap_to(start)).abs() < 1e-12);
        let got = closest_to_segment(&ray, start * scale, end * scale).unwrap();
        let expected = gap_to(start.lerp(end, least(0.0, 1.0, |fraction| gap_to(start.lerp(end, fraction)))));
        assert!((got.separation / scale - expected).abs() < 1e-12, "{got:?} for {expected}");
        let [on_ray, on_target] = [got.on_ray, got.on_target].map(|point| DVec3::from(point) / scale);
        assert_near(on_ray, origin + direction * (got.distance / scale), 1e-12);
        assert_near(on_target, start.lerp(end, got.fraction), 1e-12);
        assert!((on_ray.distance(on_target) - expected).abs() < 1e-12);
    }
}

#[test]
fn a_parallel_segment_is_approached_at_the_first_place() {
    let ray = Ray::new([0.0; 3], [1.0, 0.0, 0.0]).unwrap();
    for (start, end, expected) in
        [(2.0, 6.0, (2.0, 0.0)), (6.0, 2.0, (2.0, 1.0)), (-1.0, 3.0, (0.0, 0.25)), (-5.0, -1.0, (0.0, 1.0))]
    {
        let approach = closest_to_segment(&ray, [start, 1.0, 0.0], [end, 1.0, 0.0]).unwrap();
        assert_eq!((approach.distance, approach.fraction), expected);
    }
}

#[test]
fn a_segment_with_no_length_is_a_point() {
    let (ray, point) = (Ray::new([0.0; 3], [1.0; 3]).unwrap(), [1.0, 2.0, 3.0]);
    assert_eq!(closest_to_segment(&ray, point, point).unwrap(), closest_to_point(&ray, point).unwrap());
}
