//! Sorting and partitioning.

use std::cmp::Ordering;

/// What [`slice::sort_by`] does, through a list of indices. It is for the many lists that are short or seldom sorted:
/// the standard sort is compiled again for each call of it, which costs kilobytes of WebAssembly.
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

/// Moves the items that pass a test to the front, and counts them. It swaps only those that are out of place, which
/// pays where moving an item takes several instructions. After BlockQuicksort (Edelkamp and Weiß 2016).
#[inline(always)]
pub(crate) fn partition_by_blocks<T>(items: &mut [T], is_first: impl Fn(&T) -> bool) -> usize {
    let firsts =
        |block: &[T]| block.iter().rev().fold(0_u64, |bits, item| bits << 1 | u64::from(is_first(item)));
    let (mut front, mut back) = (0, items.len());
    // A bit for each item that is out of place in the last block read from the front, and in the last from the back.
    let (mut early, mut late, mut early_block) = (0, 0, 0);
    while front < back {
        let size = (back - front).div_ceil(2).min(64);
        if early == 0 {
            (early, early_block) = (!firsts(&items[front..front + size]) & u64::MAX >> (64 - size), front);
            front += size;
        } else if late == 0 {
            back -= size;
            late = firsts(&items[back..back + size]);
        }
        while early != 0 && late != 0 {
            items.swap(early_block + early.trailing_zeros() as usize, back + late.trailing_zeros() as usize);
            (early, late) = (early & (early - 1), late & (late - 1));
        }
    }
    while let Some(last) = early.checked_ilog2() {
        front -= 1;
        items.swap(early_block + last as usize, front);
        early ^= 1 << last;
    }
    while late != 0 {
        items.swap(back + late.trailing_zeros() as usize, front);
        (front, late) = (front + 1, late & (late - 1));
    }
    front
}

#[cfg(test)]
mod tests {
    use pick3d_testkit::Random;

    #[test]
    fn a_partition_keeps_every_item_and_puts_those_that_pass_first() {
        let mut random = Random::new(1);
        for count in 0..400 {
            let limit = random.below(11);
            let mut items: Vec<_> = (0..count).map(|nth| (nth, random.below(10))).collect();
            let given = items.clone();
            let passed = super::partition_by_blocks(&mut items, |item| item.1 < limit);
            assert!(items.iter().enumerate().all(|(at, item)| (item.1 < limit) == (at < passed)));
            items.sort_unstable();
            assert_eq!(items, given);
        }
    }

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
