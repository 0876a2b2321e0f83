//! Replacing the leaves of a tree whose leaves hold prim indices, each in about log n.
//!
//! A new leaf may have any prim indices, so the nodes above it become *scattered*: they hold a count, and no range.

use super::node::{Child, Leaf, Node, PrimRef, WIDTH};
use super::refit::OverlapCost;
use super::split::in_half;
use super::{Bvh, MAX_DEPTH};
use crate::base::{Buffer, Threads, count_visits, prefetch, prefetch_whole};

/// A lane of a node: the node's index times [`WIDTH`], plus the lane's.
type Lane = u32;
const NO_LANE: Lane = u32::MAX;

/// The way from each prim index up to the root.
#[derive(Clone, Debug)]
pub(crate) struct LeafLinks {
    by_node: Vec<Lane>,
    by_prim: Buffer<Lane>,
    /// By node, a bit for each lane that is to be refitted.
    marks: Vec<u8>,
    free_nodes: Vec<u32>,
}

fn split(lane: Lane) -> (usize, usize) {
    (lane as usize / WIDTH, lane as usize % WIDTH)
}

/// Reorders boxes into leaves of up to `leaf_size`. They are halved, so that each leaf is at least half full: where a mesh
/// keeps growing, splitting by area would peel off a few at a time.
pub(crate) fn divide_into_leaves(items: &mut [PrimRef], leaf_size: usize, visit: &mut dyn FnMut(&[PrimRef])) {
    if items.len() <= leaf_size {
        return visit(items);
    }
    let first_count = in_half(items).first_count;
    let (first, second) = items.split_at_mut(first_count);
    [first, second].into_iter().for_each(|half| divide_into_leaves(half, leaf_size, visit));
}

impl LeafLinks {
    /// The tree must be sound, and as it was built.
    pub(crate) fn of(tree: &Bvh, prim_count: usize) -> Self {
        let mut links = Self {
            by_node: vec![NO_LANE; tree.nodes.len()],
            by_prim: std::iter::repeat_n(NO_LANE, prim_count).collect(),
            marks: vec![0; tree.nodes.len()],
            free_nodes: Vec::new(),
        };
        (0..tree.nodes.len()).for_each(|index| links.record(&tree.nodes, index));
        links
    }

    /// Notes where everything is that a node links to.
    fn record(&mut self, nodes: &[Node], index: usize) {
        for lane in 0..WIDTH {
            let link = (index * WIDTH + lane) as Lane;
            match nodes[index].child(lane) {
                Child::Node(child) => self.by_node[child as usize] = link,
                Child::Leaf(prim_indices) => {
                    let (start, end) = (prim_indices.start as usize, prim_indices.end as usize);
                    self.by_prim.grow(end, NO_LANE)[start..end].fill(link);
                }
            }
        }
    }

    /// The lanes that lead to a node, from the lowest.
    fn above(&self, index: usize) -> impl Iterator<Item = Lane> {
        let parent = |index: usize| Some(self.by_node[index]).filter(|&lane| lane != NO_LANE);
        std::iter::successors(parent(index), move |&lane| parent(split(lane).0))
    }

    /// Has [`Bvh::refit_marked`] refit the leaf that holds a prim index.
    pub(crate) fn mark(&mut self, prim_index: u32) {
        self.mark_from(self.by_prim[prim_index as usize]);
    }

    fn mark_from(&mut self, mut link: Lane) {
        while link != NO_LANE {
            let (index, lane) = split(link);
            let was_marked = self.marks[index] != 0;
            self.marks[index] |= 1 << lane;
            link = if was_marked { NO_LANE } else { self.by_node[index] };
        }
    }
}

impl Bvh {
    /// The leaf that holds a prim index.
    pub(crate) fn leaf_of(&self, links: &LeafLinks, prim_index: u32) -> Leaf {
        self.leaf_in(links.by_prim[prim_index as usize])
    }

    /// The leaf that holds each of many prim indices, with their waits for memory overlapped.
    pub(crate) fn leaves_of(
        &self,
        links: &LeafLinks,
        prim_indices: impl Iterator<Item = u32> + Clone,
    ) -> Vec<Leaf> {
        prim_indices.clone().for_each(|at| prefetch(&links.by_prim[at as usize]));
        let lanes: Vec<Lane> = prim_indices.map(|at| links.by_prim[at as usize]).collect();
        lanes.chunk_by(|a, b| a == b).for_each(|same| prefetch_whole(&self.nodes[split(same[0]).0]));
        lanes.into_iter().map(|link| self.leaf_in(link)).collect()
    }

    fn leaf_in(&self, link: Lane) -> Leaf {
        let (index, lane) = split(link);
        self.nodes[index].leaf(lane)
    }

    /// Asks again for the boxes of the [marked](LeafLinks::mark) leaves, as [`Self::refit`] does.
    pub(crate) fn refit_marked(
        &mut self,
        links: &mut LeafLinks,
        leaf: &mut dyn FnMut(Leaf) -> PrimRef,
    ) -> OverlapCost {
        self.refit_lanes(None, Some(&mut links.marks), leaf)
    }

    /// The leaf that, with the nodes above it, would grow least in area to hold a box. The tree must have one.
    ///
    /// It is found by branch and bound (Bittner, Hapala and Havran 2013), which gives up where very many boxes overlap.
    pub(crate) fn best_leaf_for(&self, item: PrimRef) -> Leaf {
        const MOST_VISITS: usize = 64;
        let (mut best, mut pending, mut visits) = (None, vec![(0.0, 0)], 0);
        while let Some((inherited, index)) = pending.pop() {
            if best.is_some_and(|(least, _)| inherited >= least || visits > MOST_VISITS) {
                continue;
            }
            visits += 1;
            let (node, first) = (&self.nodes[index], pending.len());
            for (lane, growth) in node.growths(item).into_iter().enumerate() {
                let cost = inherited + growth;
                match node.child(lane) {
                    _ if node.is_vacant(lane) || best.is_some_and(|(least, _)| cost >= least) => {}
                    Child::Leaf(_) => best = Some((cost, index * WIDTH + lane)),
                    Child::Node(child) => pending.push((cost, child as usize)),
                }
            }
            pending[first..].sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        count_visits(visits);
        self.leaf_in(best.map_or(0, |(_, link)| link as Lane))
    }

    /// Puts any number of leaves, each with its box, in the place of the one that holds a prim index. `None` if the tree
    /// has become too deep, and must be built anew.
    pub(crate) fn replace_leaf(
        &mut self,
        links: &mut LeafLinks,
        prim_index: u32,
        mut leaves: Vec<(Leaf, PrimRef)>,
    ) -> Option<OverlapCost> {
        let link = links.by_prim[prim_index as usize];
        let (mut index, lane) = split(link);
        let gained = leaves.iter().map(|(leaf, _)| leaf.prim_indices.len() as u32).sum::<u32>();
        let lost = self.leaf_in(link).prim_indices.len() as u32;
        for (index, lane) in links.above(index).map(split) {
            let count = self.count_below(&self.nodes[index], lane) + gained - lost;
            self.nodes.make_mut()[index].scatter(lane, count);
        }
        let node = &mut self.nodes.make_mut()[index];
        node.vacate(lane);
        let vacant: Vec<usize> = (0..WIDTH).filter(|&lane| node.is_vacant(lane)).collect();
        if leaves.len() <= vacant.len() {
            vacant
                .into_iter()
                .zip(&leaves)
                .for_each(|(lane, (leaf, bounds))| node.set_leaf(lane, leaf, *bounds));
            links.record(&self.nodes, index);
            index = self.prune(links, index);
        } else {
            let child = self.new_node(links);
            self.nodes.make_mut()[index].link_node(lane, child as u32, 0);
            self.nodes.make_mut()[index].scatter(lane, gained);
            links.by_node[child] = link;
            index = self.scapegoat(links, child);
            self.take_leaves(links, index, &mut leaves);
            let height = self.build_over(links, index, &leaves);
            (links.above(index).count() + height <= MAX_DEPTH).then_some(())?;
        }
        links.mark_from(links.by_node[index]);
        Some(self.refit_marked(links, &mut |_| PrimRef::EMPTY))
    }

    /// Takes out a node if it is empty, and so on upward. Returns the lowest that stays.
    fn prune(&mut self, links: &mut LeafLinks, mut index: usize) -> usize {
        while index > 0 && (0..WIDTH).all(|lane| self.nodes[index].is_vacant(lane)) {
            links.free_nodes.push(index as u32);
            let (parent, lane) = split(links.by_node[index]);
            self.nodes.make_mut()[parent].vacate(lane);
            index = parent;
        }
        index
    }

    fn new_node(&mut self, links: &mut LeafLinks) -> usize {
        let index = links.free_nodes.pop().map_or(self.nodes.len(), |index| index as usize);
        self.nodes.grow(index + 1, Node::EMPTY)[index] = Node::EMPTY;
        links.by_node.resize(self.nodes.len(), NO_LANE);
        links.marks.resize(self.nodes.len(), 0);
        index
    }

    /// A new node itself or, if that is too deep, the lowest node above it that is too tall for its size (Galperin and
    /// Rivest 1993).
    fn scapegoat(&self, links: &LeafLinks, index: usize) -> usize {
        let is_too_tall = |index: usize, height: usize| {
            let count: u32 = (0..WIDTH).map(|lane| self.count_below(&self.nodes[index], lane)).sum();
            height > 1 + count.max(1).ilog2() as usize / 2
        };
        if !is_too_tall(0, links.above(index).count()) {
            return index;
        }
        let mut ancestors = links.above(index).map(|link| split(link).0).zip(2..);
        ancestors.find(|&(index, height)| is_too_tall(index, height)).map_or(0, |(index, _)| index)
    }

    /// Adds the leaves below a node to a list, and frees the nodes between.
    fn take_leaves(&self, links: &mut LeafLinks, index: usize, leaves: &mut Vec<(Leaf, PrimRef)>) {
        let node = &self.nodes[index];
        for lane in (0..WIDTH).filter(|&lane| !node.is_vacant(lane)) {
            match node.child(lane) {
                Child::Leaf(_) => leaves.push((node.leaf(lane), node.lane(lane))),
                Child::Node(child) => {
                    self.take_leaves(links, child as usize, leaves);
                    links.free_nodes.push(child);
                }
            }
        }
    }

    /// Makes a node the root of a new subtree over whole leaves, so that no element moves. Returns its height.
    fn build_over(&mut self, links: &mut LeafLinks, index: usize, leaves: &[(Leaf, PrimRef)]) -> usize {
        count_visits(leaves.len());
        let mut items: Vec<PrimRef> = (0..).zip(leaves).map(|(nth, leaf)| leaf.1.with_prim_id(nth)).collect();
        let built = Self::build(self.frame, &mut items, 1, Threads::One);
        let mut places = vec![index];
        places.resize_with(built.nodes.len(), || self.new_node(links));
        // By node, its count and its height. Children come after their parents.
        let mut sizes = vec![(0, 1); places.len()];
        for (nth, &(mut node)) in built.nodes.iter().enumerate().rev() {
            for lane in 0..WIDTH {
                let (count, height) = match node.child(lane) {
                    Child::Leaf(none) if none.is_empty() => continue,
                    Child::Leaf(one) => {
                        let (leaf, bounds) = &leaves[items[one.start as usize].prim_id() as usize];
                        node.set_leaf(lane, leaf, *bounds);
                        (leaf.prim_indices.len() as u32, 0)
                    }
                    Child::Node(child) => {
                        node.link_node(lane, places[child as usize] as u32, 0);
                        node.scatter(lane, sizes[child as usize].0);
                        sizes[child as usize]
                    }
                };
                sizes[nth] = (sizes[nth].0 + count, sizes[nth].1.max(height + 1));
            }
            self.nodes.make_mut()[places[nth]] = node;
            links.record(&self.nodes, places[nth]);
        }
        sizes[0].1
    }
}
