//! What is near, inside, or in the way of a ball.

use crate::convert::ray;
use crate::failure::Outcome;
use crate::ffi::{Array, Bool, Hit, HitColumns, List, Object, Out, Query};

pub(crate) fn nearest(query: Query, point: [f64; 3], max_distance: f64, hit: Out<Hit>) -> Outcome {
    query.in_world(|query| hit.set(query.nearest(point, max_distance)?))
}

pub(crate) fn signed_distance(query: Query, point: [f64; 3], max_distance: f64, hit: Out<Hit>) -> Outcome {
    query.in_world(|query| hit.set(query.signed_distance(point, max_distance)?))
}

pub(crate) fn contains(query: Query, point: [f64; 3], is_inside: Out<Bool>) -> Outcome {
    query.in_world(|query| is_inside.set(query.contains(point)?))
}

pub(crate) fn nearest_batch(query: Query, points: Array, max_distance: f64, columns: HitColumns) -> Outcome {
    let (rows, points) = (points.len(), points.strided(3, "points")?);
    query.in_world(|query| columns.fill(rows, |columns| query.nearest_into(points, max_distance, columns)))
}

pub(crate) fn signed_distance_batch(
    query: Query,
    points: Array,
    max_distance: f64,
    columns: HitColumns,
) -> Outcome {
    let (rows, points) = (points.len(), points.strided(3, "points")?);
    query.in_world(|query| {
        columns.fill(rows, |columns| query.signed_distance_into(points, max_distance, columns))
    })
}

pub(crate) fn contains_batch(query: Query, points: Array, are_inside: List<Bool>) -> Outcome {
    let (strided, mut answers) = (points.strided(3, "points")?, vec![false; points.len()]);
    query.in_world(|query| Ok(query.contains_into(strided, &mut answers)?))?;
    are_inside.fill(answers)
}

pub(crate) fn nearest_points(
    query: Query,
    point: [f64; 3],
    max_count: usize,
    max_distance: f64,
    hits: List<Hit>,
) -> Outcome {
    query.in_world(|query| hits.fill(query.nearest_points(point, max_count, max_distance)?))
}

pub(crate) fn distance(
    query: Query,
    a: Object,
    b: Object,
    max_distance: f64,
    on_a: Out<Hit>,
    on_b: Out<Hit>,
) -> Outcome {
    let gap = query.in_world(|query| Ok(query.distance(a.into(), b.into(), max_distance)?))?;
    on_a.set(gap.map(|gap| gap.from))?;
    on_b.set(gap.map(|gap| gap.to))
}

pub(crate) fn sweep(
    query: Query,
    origin: [f64; 3],
    direction: [f64; 3],
    length: f64,
    radius: f64,
    half_angle: f64,
    hit: Out<Hit>,
) -> Outcome {
    query.in_world(|query| hit.set(query.sweep_cone(&ray(origin, direction, length)?, radius, half_angle)?))
}
