//! Which of two snaps of one kind comes first.

use std::cmp::Ordering;

use super::Snapped;

/// Those that are within `tie` pixels of being as near to the cursor go by depth.
pub(super) fn sort_best_first(mut found: &mut [Snapped], tie: f64) {
    found.sort_by(|a, b| a.pixels.total_cmp(&b.pixels));
    while let Some(first) = found.first() {
        let limit = first.pixels + tie;
        let tied = found.partition_point(|snapped| snapped.pixels <= limit).max(1);
        let (head, rest) = found.split_at_mut(tied);
        head.sort_by(by_depth);
        found = rest;
    }
}

pub(super) fn by_depth(a: &Snapped, b: &Snapped) -> Ordering {
    a.distance
        .total_cmp(&b.distance)
        .then((a.object, a.section).cmp(&(b.object, b.section)))
        .then_with(|| a.ids().cmp(&b.ids()))
}
