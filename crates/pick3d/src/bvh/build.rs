//! Builds a tree from the top down, one wide node at a time.

use fearless_simd::prelude::*;

use super::{Bvh, Frame, Item, MAX_DEPTH, Node, WIDTH, split};
use crate::math::{Threads, memory::roomy, simd::with_simd};

/// Smaller subtrees are not worth another thread.
const PARALLEL_SIZE: usize = 1 << 14;

impl Bvh {
    /// A tree with up to `leaf_size` boxes in a leaf. It leaves them in its own order, to which the leaves refer.
    ///
    /// The tree is the same on every SIMD level and any number of threads.
    pub(crate) fn build(frame: Frame, items: &mut [Item], leaf_size: usize, threads: Threads) -> Self {
        let mut nodes = Builder { leaf_size, threads }.subtree(items, 0, MAX_DEPTH);
        nodes.shrink_to_fit();
        Self { nodes: nodes.into(), frame }
    }
}

#[derive(Clone, Copy)]
struct Builder {
    leaf_size: usize,
    threads: Threads,
}

/// A run of boxes that becomes one child.
#[derive(Clone, Copy, Default)]
struct Part {
    start: usize,
    count: usize,
    area: f32,
}

impl Builder {
    /// The nodes over boxes that start at place `first`, root first, in at most `levels` levels.
    fn subtree(self, items: &mut [Item], first: usize, levels: usize) -> Vec<Node> {
        let mut nodes = roomy(1 + items.len() / (2 * self.leaf_size + 1));
        self.append(&mut nodes, items, first, levels);
        nodes
    }

    /// Appends a subtree, and returns its bounds.
    fn append(self, nodes: &mut Vec<Node>, items: &mut [Item], first: usize, levels: usize) -> Item {
        let parts = with_simd!(simd => self.divide(simd, items, levels));
        let parallel = items.len() >= PARALLEL_SIZE && self.threads.count() > 1;
        let index = nodes.len();
        nodes.push(Node::EMPTY);
        let mut all = Item::EMPTY;
        let mut deferred = Vec::new();
        let mut rest = items;
        for (lane, part) in parts.iter().enumerate().take_while(|(_, part)| part.count > 0) {
            let run;
            (run, rest) = rest.split_at_mut(part.count);
            let first = first + part.start;
            let end = (first + part.count) as u32;
            let bounds = if part.count <= self.leaf_size {
                nodes[index].link_leaf(lane, first as u32..end);
                run.iter().copied().fold(Item::EMPTY, Item::union)
            } else if parallel {
                deferred.push((lane, run, first));
                continue;
            } else {
                let child = nodes.len() as u32;
                nodes[index].link_node(lane, child, end);
                self.append(nodes, run, first, levels - 1)
            };
            nodes[index].set_lane(lane, bounds);
            all = all.union(bounds);
        }
        if parallel {
            let build = |(lane, run, first)| (lane, self.subtree(run, first, levels - 1));
            for (lane, subtree) in self.threads.map::<(usize, &mut [Item], usize), _>(deferred, build) {
                let (child, bounds) = (nodes.len() as u32, subtree[0].bounds());
                nodes[index].link_node(lane, child, (first + parts[lane].start + parts[lane].count) as u32);
                nodes[index].set_lane(lane, bounds);
                nodes.extend(subtree.iter().map(|node| node.shifted(child)));
                all = all.union(bounds);
            }
        }
        all
    }

    /// How many boxes a node of leaves can be trusted to hold, given that leaves are seldom full.
    fn node_size(self) -> usize {
        WIDTH * (self.leaf_size - self.leaf_size / 4)
    }

    /// Splits the largest part until a node is full. The parts come back in the order of their boxes.
    #[inline(always)]
    fn divide<S: Simd>(self, simd: S, items: &mut [Item], levels: usize) -> [Part; WIDTH] {
        // Splitting by area can peel off one box at a time. Once the levels left are only just enough, parts are
        // halved instead, which bounds both the depth and the time.
        let must_halve = levels <= levels_when_halving(items.len());
        let mut parts = [Part::default(); WIDTH];
        parts[0].count = items.len();
        for used in 1..WIDTH {
            // Areas are not negative, so their bits order as they do. Equal ones go by count, to stay balanced.
            let size = |part: &Part| {
                let size = (u64::from(if must_halve { 0 } else { part.area.abs().to_bits() }) << 32)
                    | part.count as u64;
                // A part that fits in one node would gain no level by a split. Small ones go first and become leaves.
                if must_halve || part.count > self.node_size() {
                    size | 1 << 63
                } else {
                    !part.count as u32 as u64
                }
            };
            let splittable = (0..used).filter(|&index| parts[index].count > self.leaf_size);
            let Some(index) = splittable.max_by_key(|&index| size(&parts[index])) else { break };
            let Part { start, count, .. } = parts[index];
            let run = &mut items[start..start + count];
            let split::Halves { first_count, areas } =
                if must_halve { split::in_half(run) } else { split::by_area(simd, run, self.leaf_size) };
            parts.copy_within(index + 1..used, index + 2);
            parts[index] = Part { start, count: first_count, area: areas[0] };
            parts[index + 1] =
                Part { start: start + first_count, count: count - first_count, area: areas[1] };
        }
        parts
    }
}

fn levels_when_halving(count: usize) -> usize {
    count.next_power_of_two().ilog2().div_ceil(WIDTH.ilog2()) as usize
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use pick3d_testkit::Random;

    use super::*;

    fn depth_of(mut items: Vec<Item>, leaf_size: usize) -> usize {
        for (number, item) in (0..).zip(&mut items) {
            *item = item.numbered(number);
        }
        let tree = Bvh::build(Frame { anchor: DVec3::ZERO, scale: 1.0 }, &mut items, leaf_size, Threads::All);
        let mut numbers: Vec<u32> = items.iter().map(Item::number).collect();
        numbers.sort_unstable();
        assert!(numbers.into_iter().eq(0..items.len() as u32));
        assert_eq!(tree.nodes[0].ends.into_iter().max(), Some(items.len() as u32));
        tree.validate(&|place| items[place as usize])
    }

    #[test]
    fn every_box_is_in_the_tree_once() {
        let mut random = Random::new(1);
        for count in [0, 1, 2, 8, 9, 65, 1000, 40_000] {
            let corners = (0..count).map(|_| random.point(1.0).as_vec3());
            let mut items: Vec<Item> =
                corners.map(|min| Item::new(min.into(), (min + 0.01).into())).collect();
            assert!(depth_of(items.clone(), 1) <= 8 && depth_of(items.clone(), 8) <= 7);
            // Empty boxes gather at the origin, in a subtree of their own.
            items.iter_mut().step_by(100).for_each(|item| *item = Item::EMPTY);
            assert!(depth_of(items, 1) <= 8 + 3);
        }
    }

    #[test]
    fn identical_boxes_make_a_shallow_tree() {
        assert!(depth_of(vec![Item::new([0.0; 3], [1.0; 3]); 1_000_000], 8) <= 7);
    }

    #[test]
    fn boxes_that_shrink_towards_a_point_do_not_make_a_list() {
        let shrinking =
            (0..50_000).map(|step| 0.9985_f32.powi(step)).map(|x| Item::new([x / 2.0; 3], [x; 3]));
        assert!(depth_of(shrinking.collect(), 1) <= MAX_DEPTH);
    }
}
