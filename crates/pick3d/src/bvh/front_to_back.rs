//! The order in which the children of wide nodes are opened: the nearest first, and none beyond the cut-off.

use fearless_simd::prelude::*;

use super::stack::TraversalStack;
use crate::base::{bitmask, count_visits};

const DONE: i32 = i32::MAX;

/// What came of opening a child.
pub(crate) enum Opened<'a, N> {
    Node(&'a N),
    /// With the new cut-off, which is negative to stop.
    Leaf(f32),
    Skipped,
}

/// Walks a tree whose nodes have a child for each lane of `V`.
///
/// `node_test` gets a node and the bits of the cut-off. It gives the bits of each child's distance, which is zero or
/// more, and which children are wanted and within the cut-off. `open` gets a node and a lane. `expects_few` suits a
/// test that seldom wants more than two children, as a ray's does. `at_root` is the test's answer there, if it is known.
#[inline(always)]
pub(crate) fn front_to_back<'a, S: Simd, V: SimdInt<S, Element = i32>, N>(
    root: &'a N,
    cutoff: f32,
    expects_few: bool,
    at_root: Option<(V, V::Mask)>,
    node_test: impl Fn(&'a N, i32) -> (V, V::Mask),
    mut open: impl FnMut(&'a N, usize) -> Opened<'a, N>,
) {
    // Positive floats order as integers do.
    let lane_bits = V::LEN as i32 - 1;
    let (mut node, mut limit) = (root, cutoff.to_bits() as i32 | lane_bits);
    let mut storage = TraversalStack::storage();
    let mut waiting = TraversalStack::new(&mut storage);
    let mut at_root = at_root.map(
        #[inline(always)]
        |known| keyed(known),
    );
    loop {
        count_visits(1);
        let (keys, lanes) = match at_root.take() {
            Some(known) => known,
            None => keyed(node_test(node, limit)),
        };
        let (mut parent, mut lane) = (node, lanes.trailing_zeros() as usize % V::LEN);
        if lanes == 0 {
            let Some(next) = PendingChildren::pop(limit, &mut waiting) else { return };
            (parent, lane) = next;
        } else if !expects_few || lanes.count_ones() > 2 {
            let others;
            (lane, others) = PendingChildren { keys, nearest: keys.reduce_min(), parent }.take_nearest();
            waiting.push_if(lanes.count_ones() > 1, others);
        } else if lanes.count_ones() == 2 {
            let (low, high) = (keys[lane], keys[lanes.ilog2() as usize % V::LEN]);
            let keys = V::splat(keys.token(), DONE);
            waiting.push_if(true, PendingChildren { keys, nearest: low.max(high), parent });
            lane = (low.min(high) & lane_bits) as usize;
        }
        node = loop {
            match open(parent, lane) {
                Opened::Node(child) => break child,
                Opened::Leaf(cutoff) => {
                    count_visits(1);
                    limit = cutoff.to_bits() as i32 | lane_bits;
                }
                Opened::Skipped => {}
            }
            let Some(next) = PendingChildren::pop(limit, &mut waiting) else { return };
            (parent, lane) = next;
        };
    }
}

/// The [keys](PendingChildren::keys) of a node's children, and a bit for each that is wanted.
#[inline(always)]
fn keyed<S: Simd, V: SimdInt<S, Element = i32>>((distances, wanted): (V, V::Mask)) -> (V, u32) {
    let simd = distances.token();
    let keys = distances & (DONE & -(V::LEN as i32)) | V::from_fn(simd, |lane| lane as i32);
    (wanted.select(keys, V::splat(simd, DONE)), bitmask(wanted))
}

/// The children of a node that are still to be visited. They wait on the stack as one entry, with no sorting.
#[derive(Clone, Copy)]
struct PendingChildren<V, P> {
    /// Each one's distance, with its lane in the lowest bits, so that one minimum finds the nearest.
    keys: V,
    /// The least key, found before it is needed so that a pop is quick. For one child alone, `keys` may be all `DONE`.
    nearest: i32,
    parent: P,
}

impl<V, P: Copy> PendingChildren<V, P> {
    /// The next child that is within the limit.
    #[inline(always)]
    fn pop<S: Simd>(limit: i32, waiting: &mut TraversalStack<'_, Self>) -> Option<(P, usize)>
    where
        V: SimdInt<S, Element = i32>,
    {
        loop {
            let siblings = waiting.pop()?;
            if siblings.nearest <= limit {
                let (lane, others) = siblings.take_nearest();
                waiting.push_if(others.keys.simd_le(limit).any_true(), others);
                return Some((siblings.parent, lane));
            }
        }
    }

    /// The lane of the nearest, and the others.
    #[inline(always)]
    fn take_nearest<S: Simd>(self) -> (usize, Self)
    where
        V: SimdInt<S, Element = i32>,
    {
        let Self { keys, nearest, parent } = self;
        let keys = keys.simd_eq(nearest).select(V::splat(keys.token(), DONE), keys);
        (nearest as usize % V::LEN, Self { keys, nearest: keys.reduce_min(), parent })
    }
}
