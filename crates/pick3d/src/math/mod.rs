//! Bounds, transforms, exact predicates, closest points and convex polygons.

mod bounds;
mod closest;
pub(crate) mod contour;
mod convex;
mod exact;
mod gjk;
mod magnitude;
mod obb;
mod overlap;
mod plane;
mod simplify;
mod sweep;
mod transform;
mod triangulate;

pub(crate) use bounds::Bounds;
pub(crate) use closest::{
    closest_point, closest_points, closest_to_origin, closest_when_placed, corner_lanes, weight_gradients,
    weights_of,
};
pub(crate) use convex::{
    clip, convex_hull, convex_hull_lines, extremes, nearest_point, rectangle_lines, split,
};
pub(crate) use exact::{orient2d, triple_product};
pub(crate) use gjk::{comes_within, farthest, nearest_to_origin};
pub(crate) use magnitude::{
    ROUNDING, greatest_stretch, inverse_power_of_two, length, rescale_factor, rescaled, unit, unit_direction,
};
pub(crate) use obb::Obb;
pub(crate) use overlap::Overlap;
pub(crate) use plane::{clipped, kept_span, plane_distance};
pub(crate) use simplify::for_each_straight_part;
pub(crate) use sweep::MovingBall;
pub(crate) use transform::{WorldToObject, affine, columns, mat4};
pub(crate) use triangulate::Triangulator;
