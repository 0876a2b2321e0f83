//! Solids as convex functions that are negative inside, and searches that need nothing more.

use glam::{DMat3, DVec3};
use pick3d::Ray;
use pick3d::intersect::*;
use pick3d_testkit::Random;

/// Their squares overflow and underflow at both ends.
pub(crate) const SCALES: [f64; 5] = [1.0, 1e-5, 1e6, 1e-200, 1e200];

/// Where a convex function is least in a range.
pub(crate) fn least(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..90 {
        let third = (high - low) / 3.0;
        if function(low + third) <= function(high - third) { high -= third } else { low += third }
    }
    low
}

/// Where a function changes sign, between a place where it is negative and one where it is not.
pub(crate) fn bisect(mut inside: f64, mut outside: f64, function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..60 {
        let middle = inside.midpoint(outside);
        if function(middle) < 0.0 { inside = middle } else { outside = middle }
    }
    inside
}

#[track_caller]
pub(crate) fn assert_near(got: impl Into<DVec3>, expected: impl Into<DVec3>, tolerance: f64) {
    let (got, expected) = (got.into(), expected.into());
    assert!(got.distance(expected) <= tolerance, "{got} is not {expected}");
}

/// One solid twice: as the library's, at some scale, and as a function, at scale 1.
pub(crate) struct Solid {
    pub(crate) name: &'static str,
    pub(crate) center: DVec3,
    pub(crate) level: Box<dyn Fn(DVec3) -> f64>,
    pub(crate) cast: Cast,
    pub(crate) contains: Box<dyn Fn(DVec3) -> bool>,
}

type Cast = Box<dyn Fn(&Ray) -> Option<Crossing>>;

macro_rules! solid {
    ($cast:ident, $shape:expr, $center:expr, $level:expr) => {{
        let shape = $shape.unwrap();
        Solid {
            name: stringify!($cast),
            center: $center,
            level: Box::new($level),
            cast: Box::new(move |ray| $cast(ray, &shape)),
            contains: Box::new(move |point| shape.contains(point)),
        }
    }};
}

/// One of each kind, within 4 of the origin before scaling.
pub(crate) fn solids(random: &mut Random, scale: f64) -> [Solid; 5] {
    let center = random.point(0.5);
    let half = random.point(0.4) + 0.6;
    let frame = DMat3::from_mat4(random.transform(1.0)) * DMat3::from_quat(random.rotation());
    let axes = [frame.x_axis, frame.y_axis, frame.z_axis];
    let to_box = DMat3::from_cols_array_2d(&axes.map(|axis| axis.normalize().into())).inverse();
    let (turn, radius) = (random.rotation(), half.x);
    let [start, end] = [-half.z, half.z].map(|z| (center + turn * DVec3::Z * z) * scale);
    let upright = move |point: DVec3| turn.inverse() * (point - center);
    let in_box = move |offset: DVec3| (offset.abs() - half).max_element();
    let in_cylinder = move |p: DVec3| (p.truncate().length() - radius).max(p.z.abs() - half.z);
    let in_capsule = move |p: DVec3| p.distance(DVec3::Z * p.z.clamp(-half.z, half.z)) - radius;
    [
        solid!(ray_sphere, Sphere::new(center * scale, radius * scale), center, move |p| p.distance(center)
            - radius),
        solid!(ray_aabb, Aabb::new((center - half) * scale, (center + half) * scale), center, move |p| {
            in_box(p - center)
        }),
        solid!(ray_oriented_box, OrientedBox::new(center * scale, axes, half * scale), center, move |p| {
            in_box(to_box * (p - center))
        }),
        solid!(ray_cylinder, Cylinder::new(start, end, radius * scale), center, move |p| in_cylinder(
            upright(p)
        )),
        solid!(ray_capsule, Capsule::new(start, end, radius * scale), center, move |p| in_capsule(upright(
            p
        ))),
    ]
}
