//! Adding, moving and removing the boxes of a tree whose leaves hold prim ids, each in about log n.

use super::node::{Child, Node, PrimRef, WIDTH};
use super::{Bvh, MAX_DEPTH};
use crate::base::Threads;

/// The lane of a node that links to a child.
#[derive(Clone, Copy, Debug, PartialEq)]
struct ParentLink {
    node: u32,
    lane: u8,
}

/// The parent of each node and of each prim id.
#[derive(Clone, Debug, Default)]
pub(crate) struct ParentLinks {
    by_node: Vec<Option<ParentLink>>,
    by_prim_id: Vec<Option<ParentLink>>,
}

impl ParentLinks {
    pub(crate) fn of(tree: &Bvh) -> Self {
        let mut links = Self::default();
        links.record(&tree.nodes, 0);
        links
    }

    /// Notes where everything is that the nodes from `first` on link to.
    fn record(&mut self, nodes: &[Node], first: usize) {
        self.by_node.resize(nodes.len(), None);
        for (index, node) in nodes.iter().enumerate().skip(first) {
            for lane in 0..WIDTH {
                let link = Some(ParentLink { node: index as u32, lane: lane as u8 });
                match node.child(lane) {
                    Child::Node(child) => self.by_node[child as usize] = link,
                    Child::Leaf(prim_ids) => prim_ids.for_each(|prim_id| *self.of_prim(prim_id) = link),
                }
            }
        }
    }

    fn of_prim(&mut self, prim_id: u32) -> &mut Option<ParentLink> {
        self.by_prim_id.resize(self.by_prim_id.len().max(prim_id as usize + 1), None);
        &mut self.by_prim_id[prim_id as usize]
    }
}

impl Bvh {
    /// Gives a prim id a new box, or none. Returns how many boxes that moved, or `None` if the tree must be built anew.
    ///
    /// Nodes that fall out of use are not reclaimed, so build it anew after about as many moves as it has boxes.
    pub(crate) fn reinsert(
        &mut self,
        links: &mut ParentLinks,
        prim_id: u32,
        bounds: Option<PrimRef>,
    ) -> Option<usize> {
        if let Some(link) = links.of_prim(prim_id).take() {
            let holder = self.nodes[link.node as usize].bounds();
            if let Some(bounds) = bounds.filter(|&bounds| holder.union(bounds) == holder) {
                self.set_leaf(links, link, bounds.with_prim_id(prim_id));
                return Some(1);
            }
            self.remove_leaf(links, link);
        }
        bounds.map_or(Some(1), |bounds| self.insert(links, bounds.with_prim_id(prim_id)))
    }

    fn node_mut(&mut self, index: u32) -> &mut Node {
        &mut self.nodes.make_mut()[index as usize]
    }

    fn set_leaf(&mut self, links: &mut ParentLinks, link: ParentLink, item: PrimRef) {
        let node = self.node_mut(link.node);
        node.link_leaf(link.lane.into(), item.prim_id()..item.prim_id() + 1);
        node.set_lane(link.lane.into(), item);
        *links.of_prim(item.prim_id()) = Some(link);
        self.refit_above(links, link.node);
    }

    fn remove_leaf(&mut self, links: &ParentLinks, link: ParentLink) {
        let node = self.node_mut(link.node);
        node.link_leaf(link.lane.into(), 0..0);
        node.set_lane(link.lane.into(), PrimRef::EMPTY);
        match links.by_node[link.node as usize] {
            Some(parent) if (0..WIDTH).all(|lane| is_vacant(node, lane)) => self.remove_leaf(links, parent),
            _ => self.refit_above(links, link.node),
        }
    }

    fn refit_above(&mut self, links: &ParentLinks, mut index: u32) {
        while let Some(ParentLink { node, lane }) = links.by_node[index as usize] {
            let bounds = self.nodes[index as usize].bounds();
            if self.nodes[node as usize].lane(lane.into()) == bounds {
                return;
            }
            self.node_mut(node).set_lane(lane.into(), bounds);
            index = node;
        }
    }

    fn insert(&mut self, links: &mut ParentLinks, item: PrimRef) -> Option<usize> {
        let (mut index, mut depth) = (0, 1);
        loop {
            let node = &self.nodes[index as usize];
            // What each lane would add to the area that rays must test.
            let cost = |&lane: &usize| {
                let (before, after) = (node.lane(lane).area(), node.lane(lane).union(item).area());
                (
                    !is_vacant(node, lane),
                    (if node.is_leaf(lane) { after } else { after - before }).abs().to_bits(),
                    before.abs().to_bits(),
                )
            };
            let lane = (0..WIDTH).min_by_key(cost)?;
            let link = ParentLink { node: index, lane: lane as u8 };
            match node.child(lane) {
                Child::Node(child) => (index, depth) = (child, depth + 1),
                Child::Leaf(prim_ids) if prim_ids.is_empty() => {
                    self.set_leaf(links, link, item);
                    return Some(1);
                }
                Child::Leaf(prim_ids) => {
                    let mut items = vec![item, node.lane(lane).with_prim_id(prim_ids.start)];
                    return self.rebuild_subtree(links, link, depth, &mut items);
                }
            }
        }
    }

    /// Puts a new subtree over the items in a lane. If that would be too deep, it climbs to the lowest subtree that is
    /// too tall for its size, and builds that anew (Galperin and Rivest 1993).
    fn rebuild_subtree(
        &mut self,
        links: &mut ParentLinks,
        mut link: ParentLink,
        mut depth: usize,
        items: &mut Vec<PrimRef>,
    ) -> Option<usize> {
        let fair_height = |count: usize| 2 + count.ilog2() as usize * 3 / 5;
        let bottom = depth + 1;
        if bottom > (2 + fair_height(links.by_prim_id.len())).min(MAX_DEPTH) {
            while bottom - depth <= fair_height(items.len()) {
                let others = (0..WIDTH).filter(|&lane| lane != usize::from(link.lane));
                others.for_each(|lane| self.items_below(link.node, lane, items));
                (link, depth) = (links.by_node[link.node as usize]?, depth - 1);
            }
        }
        let mut subtree = Self::build(self.frame, items, 1, Threads::One);
        subtree.link_leaves_to_ids(items);
        (depth + subtree.height(0) <= MAX_DEPTH).then_some(())?;
        let (first, bounds) = (self.nodes.len(), subtree.nodes[0].bounds());
        self.nodes.extend(subtree.nodes.iter().map(|node| node.shifted(first as u32)));
        links.record(&self.nodes, first);
        links.by_node[first] = Some(link);
        self.node_mut(link.node).link_node(link.lane.into(), first as u32, 0);
        self.node_mut(link.node).set_lane(link.lane.into(), bounds);
        self.refit_above(links, link.node);
        Some(items.len() - 1)
    }

    fn items_below(&self, index: u32, lane: usize, items: &mut Vec<PrimRef>) {
        let node = &self.nodes[index as usize];
        match node.child(lane) {
            Child::Node(child) => (0..WIDTH).for_each(|lane| self.items_below(child, lane, items)),
            Child::Leaf(prim_ids) => {
                items.extend(prim_ids.map(|prim_id| node.lane(lane).with_prim_id(prim_id)))
            }
        }
    }

    fn height(&self, index: u32) -> usize {
        let below = |lane| match self.nodes[index as usize].child(lane) {
            Child::Node(child) => self.height(child),
            Child::Leaf(_) => 0,
        };
        1 + (0..WIDTH).map(below).max().unwrap_or(0)
    }
}

fn is_vacant(node: &Node, lane: usize) -> bool {
    matches!(node.child(lane), Child::Leaf(prim_ids) if prim_ids.is_empty())
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::bvh::BvhFrame;

    #[test]
    fn boxes_added_in_a_row_or_in_one_place_cost_little_each() {
        const COUNT: u32 = 20_000;
        for step in [0.0, 1.0 / COUNT as f32] {
            let mut tree = Bvh::build(BvhFrame { anchor: DVec3::ZERO, scale: 1.0 }, &mut [], 1, Threads::One);
            let (mut links, mut moved, mut rebuilds) = (ParentLinks::of(&tree), 0, 0);
            let item =
                |prim_id: u32| PrimRef::new([prim_id as f32 * step; 3], [prim_id as f32 * step + 1e-5; 3]);
            for prim_id in 0..COUNT {
                moved += tree.reinsert(&mut links, prim_id, Some(item(prim_id))).unwrap_or_else(|| {
                    let mut items: Vec<PrimRef> =
                        (0..=prim_id).map(|prim_id| item(prim_id).with_prim_id(prim_id)).collect();
                    tree = Bvh::build(tree.frame, &mut items, 1, Threads::One);
                    tree.link_leaves_to_ids(&items);
                    (links, rebuilds) = (ParentLinks::of(&tree), rebuilds + 1);
                    items.len()
                });
            }
            let mut items = Vec::new();
            (0..WIDTH).for_each(|lane| tree.items_below(0, lane, &mut items));
            assert_eq!(items.len(), COUNT as usize);
            assert!(
                tree.height(0) <= 13 && moved < 60 * COUNT as usize && rebuilds < 20,
                "{moved} {rebuilds}"
            );
        }
    }
}
