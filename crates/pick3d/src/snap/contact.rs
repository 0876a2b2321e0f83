//! Whether two straight runs touch, and whether their curves part there.

use glam::DVec3;

use crate::math::{length, rescale_factor, unit};

/// How far along each of two segments they come within a tolerance of each other. At an end, that is exactly 0 or 1.
pub(super) fn contact(first: [DVec3; 2], second: [DVec3; 2], tolerance: f64) -> Option<[f64; 2]> {
    let scale = rescale_factor((first[1] - first[0]).abs().max((second[1] - second[0]).abs()));
    let [first @ [a, b], second @ [c, d]] =
        [first, second].map(|ends| ends.map(|end| (end - first[0]) * scale));
    let is_near = |gap: DVec3| gap.length_squared() <= (tolerance * scale).powi(2);
    let fraction_on = |point: DVec3, [from, to]: [DVec3; 2]| {
        let fraction = (point - from).dot(to - from) / from.distance_squared(to);
        [0.0, 1.0, fraction]
            .into_iter()
            .find(|&at| (0.0..=1.0).contains(&at) && is_near(from.lerp(to, at) - point))
    };
    let at_an_end = [0, 1].into_iter().find_map(|end| {
        let on_second = fraction_on(first[end], second).map(|fraction| [end as f64, fraction]);
        on_second.or_else(|| fraction_on(second[end], first).map(|fraction| [fraction, end as f64]))
    });
    at_an_end.or_else(|| {
        let normal = (b - a).cross(d - c);
        let fractions =
            [d - c, b - a].map(|other| (c - a).cross(other).dot(normal) / normal.length_squared());
        let is_within = fractions.iter().all(|fraction| (0.0..=1.0).contains(fraction));
        (is_within && is_near((c - a).project_onto(normal))).then_some(fractions)
    })
}

/// The ways in which a curve leaves a point, as offsets to its next bends. It has just one at its end.
pub(super) type Branches = [Option<DVec3>; 2];

/// `beyond` has the next bend of the run's curve past each of its ends.
pub(super) fn branches(
    [a, b]: [DVec3; 2],
    fraction: f64,
    beyond: impl Fn(usize) -> Option<DVec3>,
) -> Branches {
    // From just beside a bend, the curve's way is that of the next run.
    const BESIDE: f64 = 0.05;
    let back = if fraction < BESIDE { beyond(0) } else { None }.or((fraction > 0.0).then_some(a));
    let onward = if fraction > 1.0 - BESIDE { beyond(1) } else { None }.or((fraction < 1.0).then_some(b));
    [back, onward].map(|bend| Some(bend? - a.lerp(b, fraction)))
}

/// Whether each of two curves goes a way that the other does not. Otherwise they are one, or lie along each other.
pub(super) fn diverge(first: Branches, second: Branches, tolerance: f64, least_slope: f64) -> bool {
    let is_along = |a: DVec3, b: DVec3| {
        let (long, short) = if length(a) > length(b) { (a, b) } else { (b, a) };
        unit(long).is_none_or(|long| {
            long.dot(short) >= 0.0
                && length(long.cross(short)) <= 2.0 * tolerance + least_slope * length(short)
        })
    };
    let leaves = |own: Branches, other: Branches| {
        own.into_iter().flatten().any(|a| !other.into_iter().flatten().any(|b| is_along(a, b)))
    };
    leaves(first, second) && leaves(second, first)
}
