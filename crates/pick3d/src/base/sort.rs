//! One sort for the many lists that are short or seldom sorted.
//!
//! The standard sort is compiled again for each call of it, which costs kilobytes of WebAssembly.

use std::cmp::Ordering;

/// What [`slice::sort_by`] does, through a list of indices.
pub(crate) fn sort_indirectly<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() < 2 {
        return;
    }
    let mut order = sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b]));
    for start in 0..order.len() {
        let mut at = start;
        while order[at] != start {
            let next = std::mem::replace(&mut order[at], at);
            items.swap(at, next);
            at = next;
        }
        order[at] = at;
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

#[cfg(test)]
mod tests {
    use pick3d_testkit::Random;

    #[test]
    fn equal_items_keep_their_order() {
        let mut random = Random::new(1);
        for count in 0..60 {
            let mut items: Vec<_> = (0..count).map(|nth| (random.below(9), nth)).collect();
            let mut expected = items.clone();
            expected.sort_unstable();
            super::sort_indirectly(&mut items, |a, b| a.0.cmp(&b.0));
            assert_eq!(items, expected);
        }
    }
}
