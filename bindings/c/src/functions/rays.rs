//! What a ray hits, under a cursor or in the world.

use crate::convert::ray;
use crate::failure::Outcome;
use crate::ffi::{Array, Bool, Hit, HitColumns, List, Out, Query};

pub(crate) fn pick(query: Query, x: f64, y: f64, hit: Out<Hit>) -> Outcome {
    query.on_screen(|query, _| hit.set(query.pick([x, y])?))
}

pub(crate) fn cast(
    query: Query,
    origin: [f64; 3],
    direction: [f64; 3],
    length: f64,
    hit: Out<Hit>,
) -> Outcome {
    query.in_world(|query| hit.set(query.cast(&ray(origin, direction, length)?)))
}

pub(crate) fn pick_all(query: Query, x: f64, y: f64, hits: List<Hit>) -> Outcome {
    query.on_screen(|query, _| hits.fill(query.pick_all([x, y])?))
}

pub(crate) fn cast_all(
    query: Query,
    origin: [f64; 3],
    direction: [f64; 3],
    length: f64,
    hits: List<Hit>,
) -> Outcome {
    query.in_world(|query| hits.fill(query.cast_all(&ray(origin, direction, length)?)))
}

pub(crate) fn cast_any(
    query: Query,
    origin: [f64; 3],
    direction: [f64; 3],
    length: f64,
    is_blocked: Out<Bool>,
) -> Outcome {
    query.in_world(|query| is_blocked.set(query.cast_any(&ray(origin, direction, length)?)))
}

pub(crate) fn pick_batch(query: Query, cursors: Array, columns: HitColumns) -> Outcome {
    let (rows, cursors) = (cursors.len(), cursors.strided(2, "cursors")?);
    query.on_screen(|query, _| columns.fill(rows, |columns| query.pick_into(cursors, columns)))
}

pub(crate) fn cast_batch(
    query: Query,
    origins: Array,
    directions: Array,
    length: f64,
    columns: HitColumns,
) -> Outcome {
    let rows = origins.len();
    let (origins, directions) = (origins.strided(3, "origins")?, directions.strided(3, "directions")?);
    query
        .in_world(|query| columns.fill(rows, |columns| query.cast_into(origins, directions, length, columns)))
}
