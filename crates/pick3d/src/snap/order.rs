//! Which of two snaps of one kind comes first.

use std::cmp::Ordering;

use super::Snapped;
use crate::base::sort_indirectly;

/// Those that are within `tie` pixels of being as near to the cursor go by depth.
pub(super) fn sort_best_first(mut found: &mut [Snapped], tie: f64) {
    sort_indirectly(found, |a, b| a.pixels.total_cmp(&b.pixels));
    while let Some(first) = found.first() {
        let limit = first.pixels + tie;
        let tied = found.partition_point(|snapped| snapped.pixels <= limit).max(1);
        let (head, rest) = found.split_at_mut(tied);
        sort_indirectly(head, by_depth);
        found = rest;
    }
}

/// Two lists that are in order, as one. The first wins ties.
pub(super) fn merged(
    first: Vec<Snapped>,
    second: Vec<Snapped>,
    order: impl Fn(&Snapped, &Snapped) -> Ordering,
) -> Vec<Snapped> {
    let (mut all, mut second) = (Vec::new(), second.into_iter().peekable());
    for next in first {
        all.extend(std::iter::from_fn(|| second.next_if(|other| order(other, &next).is_lt())));
        all.push(next);
    }
    all.extend(second);
    all
}

pub(super) fn by_nearness(a: &Snapped, b: &Snapped) -> Ordering {
    a.gap().total_cmp(&b.gap()).then(a.distance.total_cmp(&b.distance))
}

pub(super) fn by_depth(a: &Snapped, b: &Snapped) -> Ordering {
    a.distance
        .total_cmp(&b.distance)
        .then((a.object, a.section).cmp(&(b.object, b.section)))
        .then_with(|| a.ids().cmp(&b.ids()))
}
