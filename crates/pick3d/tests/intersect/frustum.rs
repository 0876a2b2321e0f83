use glam::DVec3;
use pick3d::intersect::{Frustum, Plane};
use pick3d_testkit::Random;

use crate::reference::SCALES;

fn square(reach: f64, z: f64) -> [DVec3; 4] {
    [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| DVec3::new(x * reach, y * reach, z))
}

#[test]
fn corners_of_either_handedness_bound_the_same_points_at_every_scale() {
    let mut random = Random::new(1);
    for scale in SCALES.into_iter().cycle().take(600) {
        let transform = random.transform(5.0);
        let place = |point: DVec3| transform.transform_point3(point) * scale;
        // A pyramid, a perspective frustum and an orthographic one.
        let near_reach = [0.0, 0.5, 2.0][random.below(3)];
        let (near, far) = (square(near_reach, 0.0).map(place), square(2.0, 2.0).map(place));
        let frustum = Frustum::from_corners(near, far).unwrap();
        assert!(near.iter().chain(&far).all(|&corner| frustum.contains(corner)));
        for _ in 0..50 {
            let point = random.point(2.0) + DVec3::Z;
            let reach = near_reach + (2.0 - near_reach) * point.z / 2.0;
            let expected = (0.0..=2.0).contains(&point.z) && point.x.abs().max(point.y.abs()) <= reach;
            assert_eq!(frustum.contains(place(point)), expected);
        }
    }
}

#[test]
fn corners_rounded_to_f32_are_accepted() {
    let mut random = Random::new(2);
    for _ in 0..300 {
        let transform = random.transform(100.0);
        let place = |point: DVec3| transform.transform_point3(point).as_vec3();
        let frustum =
            Frustum::from_corners(square(0.05, 0.1).map(place), square(5e3, 1e4).map(place)).unwrap();
        assert!(frustum.contains(place(DVec3::Z)) && !frustum.contains(place(-DVec3::Z)));
    }
}

#[test]
fn corners_out_of_order_or_in_one_plane_are_refused() {
    let crossed = |[a, b, c, d]: [DVec3; 4]| [a, b, d, c];
    assert!(Frustum::from_corners(crossed(square(1.0, 1.0)), crossed(square(2.0, 2.0))).is_err());
    assert!(Frustum::from_corners(square(1.0, 1.0), square(2.0, 1.0)).is_err());
    assert!(Frustum::from_corners(square(0.0, 1.0), square(0.0, 1.0)).is_err());
    assert!(Frustum::from_corners(square(1.0, 1.0), square(2.0, f64::INFINITY)).is_err());
}

#[test]
fn planes_keep_what_is_in_front_of_them_or_on_them() {
    let inward = [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z];
    let cube = Frustum::from_planes(inward.map(|normal| Plane::new(-normal, normal * 3.0).unwrap()));
    assert!(cube.planes().eq(inward.map(|normal| normal.extend(1.0).to_array())));
    assert!(inward.iter().all(|&axis| cube.contains(axis) && !cube.contains(axis * 1.000001)));
    assert!(!cube.contains([f64::NAN; 3]));
}
