//! Convex bodies as convex functions, which are negative inside. Two meet if the greater has a negative minimum.

use glam::{DMat3, DVec3, DVec4};
use pick3d::Volume;
use pick3d::intersect::{Aabb, Capsule, Cylinder, Frustum, OrientedBox, Shape, Sphere};
use pick3d_testkit::Random;

pub(crate) struct Body {
    pub(crate) volume: Volume,
    /// `None` for a frustum.
    pub(crate) shape: Option<Shape>,
    /// Changes no faster than distance.
    pub(crate) excess: Box<dyn Fn(DVec3) -> f64>,
    /// Points whose convex hull is the body, to a hundredth of its size.
    pub(crate) hull: Vec<DVec3>,
}

pub(crate) const KINDS: usize = 6;

pub(crate) fn distance_to_segment(point: DVec3, [a, b]: [DVec3; 2]) -> f64 {
    let fraction = if a == b { 0.0 } else { (point - a).dot(b - a) / (b - a).length_squared() };
    point.distance(a.lerp(b, fraction.clamp(0.0, 1.0)))
}

fn solid(
    shape: impl Copy + Into<Volume> + Into<Shape>,
    hull: Vec<DVec3>,
    excess: impl Fn(DVec3) -> f64 + 'static,
) -> Body {
    Body { volume: shape.into(), shape: Some(shape.into()), excess: Box::new(excess), hull }
}

/// A body of about this size, whose centre is within `reach` of the origin.
pub(crate) fn body(kind: usize, reach: f64, size: f64, random: &mut Random) -> Body {
    let (centre, axes) = (random.point(reach), DMat3::from_quat(random.rotation()));
    let half = DVec3::from_array([(); 3].map(|()| random.between(0.3, 1.0))) * size;
    let (radius, ends) = (half.x, [-1.0, 1.0].map(|side| centre + axes.z_axis * half.z * side));
    let signs =
        (0..8).map(|bits| DVec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })));
    let ball: Vec<_> = (0..1500).map(|_| random.direction() * radius).collect();
    let round_ends = |offsets: &[DVec3]| offsets.iter().flat_map(|&at| ends.map(|end| end + at)).collect();
    match kind {
        0 => {
            let hull = ball.iter().map(|offset| centre + offset).collect();
            solid(Sphere::new(centre, radius).unwrap(), hull, move |at| at.distance(centre) - radius)
        }
        1 => solid(Capsule::new(ends[0], ends[1], radius).unwrap(), round_ends(&ball), move |at| {
            distance_to_segment(at, ends) - radius
        }),
        2 => {
            let rim: Vec<_> = ball.iter().map(|at| at.cross(axes.z_axis).normalize() * radius).collect();
            solid(Cylinder::new(ends[0], ends[1], radius).unwrap(), round_ends(&rim), move |at| {
                let local = axes.transpose() * (at - centre);
                (local.truncate().length() - radius).max(local.z.abs() - half.z)
            })
        }
        3 => {
            let hull = signs.map(|sign| centre + half * sign).collect();
            let excess = move |at: DVec3| ((at - centre).abs() - half).max_element();
            solid(Aabb::new(centre - half, centre + half).unwrap(), hull, excess)
        }
        4 => {
            let hull = signs.map(|sign| centre + axes * (half * sign)).collect();
            let excess = move |at: DVec3| ((axes.transpose() * (at - centre)).abs() - half).max_element();
            solid(OrientedBox::new(centre, axes.to_cols_array_2d(), half).unwrap(), hull, excess)
        }
        _ => {
            let face = |z: f64, width: f64| {
                [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                    .map(|[x, y]| centre + axes * (half * DVec3::new(x * width, y * width, z)))
            };
            let (near, far) = (face(-1.0, 0.3), face(1.0, 1.4));
            let frustum = Frustum::from_corners(near, far).unwrap();
            let planes: Vec<DVec4> = frustum.planes().map(Into::into).collect();
            let excess = move |at: DVec3| {
                planes.iter().map(|plane| -plane.dot(at.extend(1.0))).fold(f64::MIN, f64::max)
            };
            Body { volume: frustum.into(), shape: None, excess: Box::new(excess), hull: [near, far].concat() }
        }
    }
}

/// The least value of a convex function between 0 and 1, by golden-section search.
pub(crate) fn least(steps: usize, function: impl Fn(f64) -> f64) -> f64 {
    const RATIO: f64 = 0.618_033_988_749_894_9;
    let (mut near, mut far, mut best) = (0.0, 1.0, function(RATIO));
    for _ in 0..steps {
        let probe = far + (near - far) * RATIO;
        let value = function(probe);
        if value < best {
            (far, best) = (near + (far - near) * RATIO, value);
        } else {
            (near, far) = (far, probe);
        }
    }
    best
}

/// Whether a value is negative, unless it is too near zero to trust.
pub(crate) fn is_negative(value: f64, doubt: f64) -> Option<bool> {
    (value.abs() > doubt).then_some(value < 0.0)
}
