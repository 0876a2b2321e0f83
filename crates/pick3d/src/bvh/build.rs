//! Builds a tree from the top down, one wide node at a time.

use fearless_simd::prelude::*;

use super::frame::BvhFrame;
use super::node::{Node, PrimRef, WIDTH};
use super::{Bvh, MAX_DEPTH, split};
use crate::base::{Threads, vec_in_huge_pages, with_simd};

/// Smaller subtrees are not worth another thread.
const PARALLEL_SIZE: usize = 1 << 14;

/// A tree of so few full leaves fits the cache. Its speed then depends on how tight its boxes are, and not on its size.
const SMALL_LEAF_COUNT: usize = 1 << 13;

impl Bvh {
    /// A tree with up to `leaf_size` boxes in a leaf. It leaves them in its own order, to which the leaves refer.
    ///
    /// The tree is the same on every native SIMD level and any number of threads.
    pub(crate) fn build(frame: BvhFrame, items: &mut [PrimRef], leaf_size: usize, threads: Threads) -> Self {
        let is_small = !split::HURRIES && items.len() <= SMALL_LEAF_COUNT * leaf_size;
        let mut nodes = Builder { leaf_size, threads, is_small }.subtree(items, 0, MAX_DEPTH);
        nodes.shrink_to_fit();
        Self { nodes: nodes.into(), frame }
    }
}

#[derive(Clone, Copy)]
struct Builder {
    leaf_size: usize,
    threads: Threads,
    /// Whether to spend time and nodes on tighter boxes.
    is_small: bool,
}

/// A run of boxes that becomes one child.
#[derive(Clone, Copy, Default)]
struct BuildRecord {
    start: usize,
    count: usize,
    area: f32,
}

impl Builder {
    /// The nodes over boxes that start at prim index `first`, root first, in at most `levels` levels.
    fn subtree(self, items: &mut [PrimRef], first: usize, levels: usize) -> Vec<Node> {
        let mut nodes = vec_in_huge_pages(1 + items.len() / (2 * self.leaf_size + 1));
        self.append(&mut nodes, items, first, levels);
        nodes
    }

    /// Appends a subtree, and returns its bounds.
    fn append(self, nodes: &mut Vec<Node>, items: &mut [PrimRef], first: usize, levels: usize) -> PrimRef {
        let records = with_simd!(simd => self.split_records(simd, items, levels));
        let parallel = items.len() >= PARALLEL_SIZE && self.threads.count() > 1;
        let index = nodes.len();
        nodes.push(Node::EMPTY);
        let mut all = PrimRef::EMPTY;
        let mut deferred = Vec::new();
        let mut rest = items;
        for (lane, record) in records.iter().enumerate().take_while(|(_, record)| record.count > 0) {
            let run;
            (run, rest) = rest.split_at_mut(record.count);
            let first = first + record.start;
            let end = (first + record.count) as u32;
            let bounds = if record.count <= self.leaf_size {
                nodes[index].link_leaf(lane, first as u32..end);
                run.iter().copied().fold(PrimRef::EMPTY, PrimRef::union)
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
            for (lane, subtree) in self.threads.map::<(usize, &mut [PrimRef], usize), _>(deferred, build) {
                let (child, bounds) = (nodes.len() as u32, subtree[0].bounds());
                nodes[index].link_node(
                    lane,
                    child,
                    (first + records[lane].start + records[lane].count) as u32,
                );
                nodes[index].set_lane(lane, bounds);
                nodes.extend(subtree.iter().map(|node| node.shifted(child)));
                all = all.union(bounds);
            }
        }
        all
    }

    /// How many boxes a node of leaves can be trusted to hold, given that leaves are seldom full.
    fn node_capacity(self) -> usize {
        WIDTH * (self.leaf_size - self.leaf_size / 4)
    }

    /// Splits the largest part until a node is full. The parts come back in the order of their boxes.
    #[inline(always)]
    fn split_records<S: Simd>(self, simd: S, items: &mut [PrimRef], levels: usize) -> [BuildRecord; WIDTH] {
        // Splitting by area can peel off one box at a time. Once the levels left are only just enough, parts are
        // halved instead, which bounds both the depth and the time.
        let must_halve = levels <= levels_when_halving(items.len());
        let (samples, tested_at_once) =
            if self.is_small { (1000, self.leaf_size.div_ceil(2)) } else { (24, self.leaf_size) };
        let mut records = [BuildRecord::default(); WIDTH];
        records[0].count = items.len();
        for used in 1..WIDTH {
            // Areas are not negative, so their bits order as they do. Equal ones go by count, to stay balanced.
            let size = |record: &BuildRecord| {
                let size = (u64::from(if must_halve { 0 } else { record.area.abs().to_bits() }) << 32)
                    | record.count as u64;
                // A part that fits in one node would gain no level by a split. Small ones go first and become leaves.
                if must_halve || self.is_small || record.count > self.node_capacity() {
                    size | 1 << 63
                } else {
                    !record.count as u32 as u64
                }
            };
            let splittable = (0..used).filter(|&index| records[index].count > self.leaf_size);
            let Some(index) = splittable.max_by_key(|&index| size(&records[index])) else { break };
            let BuildRecord { start, count, .. } = records[index];
            let run = &mut items[start..start + count];
            let split::Split { first_count, areas } = if must_halve {
                split::in_half(run)
            } else {
                split::by_area(simd, run, tested_at_once, samples)
            };
            records.copy_within(index + 1..used, index + 2);
            records[index] = BuildRecord { start, count: first_count, area: areas[0] };
            records[index + 1] =
                BuildRecord { start: start + first_count, count: count - first_count, area: areas[1] };
        }
        records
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

    fn depth_of(mut items: Vec<PrimRef>, leaf_size: usize) -> usize {
        for (prim_id, item) in (0..).zip(&mut items) {
            *item = item.with_prim_id(prim_id);
        }
        let tree =
            Bvh::build(BvhFrame { anchor: DVec3::ZERO, scale: 1.0 }, &mut items, leaf_size, Threads::All);
        let mut prim_ids: Vec<u32> = items.iter().map(PrimRef::prim_id).collect();
        prim_ids.sort_unstable();
        assert!(prim_ids.into_iter().eq(0..items.len() as u32));
        assert_eq!(tree.nodes[0].ends.into_iter().max(), Some(items.len() as u32));
        tree.validate(&|prim_index| items[prim_index as usize])
    }

    #[test]
    fn every_box_is_in_the_tree_once() {
        let mut random = Random::new(1);
        for count in [0, 1, 2, 8, 9, 65, 1000, 40_000] {
            let corners = (0..count).map(|_| random.point(1.0).as_vec3());
            let mut items: Vec<PrimRef> =
                corners.map(|min| PrimRef::new(min.into(), (min + 0.01).into())).collect();
            assert!(depth_of(items.clone(), 1) <= 8 && depth_of(items.clone(), 8) <= 7);
            // Empty boxes gather at the origin, in a subtree of their own.
            items.iter_mut().step_by(100).for_each(|item| *item = PrimRef::EMPTY);
            assert!(depth_of(items, 1) <= 8 + 3);
        }
    }

    #[test]
    fn identical_boxes_make_a_shallow_tree() {
        assert!(depth_of(vec![PrimRef::new([0.0; 3], [1.0; 3]); 1_000_000], 8) <= 7);
    }

    #[test]
    fn boxes_that_shrink_towards_a_point_do_not_make_a_list() {
        let shrinking =
            (0..50_000).map(|step| 0.9985_f32.powi(step)).map(|x| PrimRef::new([x / 2.0; 3], [x; 3]));
        assert!(depth_of(shrinking.collect(), 1) <= MAX_DEPTH);
    }
}
