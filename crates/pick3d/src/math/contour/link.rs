//! Joining a contour's segments into polylines.

use glam::DVec2;

use super::{Segment, by_position};
use crate::math::{for_each_straight_part, nearest_point};

/// Chains that end where other than two segments meet. A loop repeats its first point at its end.
///
/// A point that only splits a straight side, to within the tolerance, is left out.
pub(crate) fn polylines(contour: &[Segment], tolerance: f64) -> Vec<Vec<DVec2>> {
    let mut segments = contour.to_vec();
    segments.sort_by(|a, b| a.upward().order(&b.upward()));
    segments.dedup_by_key(|it| it.upward().ends);
    // Ends are numbered in pairs, the one that a segment starts from first.
    let point = |end: usize| segments[end / 2].ends[(end % 2) ^ usize::from(segments[end / 2].winding < 0)];
    let mut ends: Vec<usize> = (0..2 * segments.len()).collect();
    ends.sort_by(|&a, &b| by_position(point(a), point(b)));
    let mut joined_to = vec![None; ends.len()];
    for meeting in ends.chunk_by(|&a, &b| point(a) == point(b)) {
        if let &[a, b] = meeting {
            (joined_to[a], joined_to[b]) = (Some(b), Some(a));
        }
    }
    let (mut is_used, mut chains) = (vec![false; segments.len()], Vec::new());
    for first in 0..segments.len() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let [onward, mut chain] = [2 * first + 1, 2 * first].map(|mut end| {
            let mut points = vec![point(end)];
            while let Some(next) = joined_to[end].filter(|next| !is_used[next / 2]) {
                (is_used[next / 2], end) = (true, next ^ 1);
                points.push(point(end));
            }
            points
        });
        chain.reverse();
        chain.extend(onward);
        chains.push(straightened(chain, tolerance));
    }
    chains
}

fn straightened(mut chain: Vec<DVec2>, tolerance: f64) -> Vec<DVec2> {
    if let [first, .., last] = chain[..]
        && first == last
    {
        // The farthest point is a true corner.
        chain.pop();
        let reach = |&at: &usize| chain[at].distance_squared(first);
        let corner = (0..chain.len()).max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or(0);
        chain.rotate_left(corner);
        chain.push(chain[0]);
    }
    let in_tolerances = |at: usize, chord: [usize; 2]| {
        deviation(chain[at], chord.map(|end| chain[end])) / tolerance.max(f64::MIN_POSITIVE)
    };
    let (mut kept, mut start) = (vec![chain[0]], 0);
    for at in 1..chain.len() {
        if chain.get(at + 1).is_none_or(|&next| deviation(chain[at], [chain[at - 1], next]) > tolerance) {
            for_each_straight_part([start, at], &in_tolerances, 0, &mut |[_, end]| kept.push(chain[end]));
            start = at;
        }
    }
    kept
}

fn deviation(point: DVec2, segment: [DVec2; 2]) -> f64 {
    nearest_point(&segment, point).distance(point)
}
