//! Adding, moving and removing the boxes of a tree whose leaves hold prim ids, each in about log n.

use std::ops::Range;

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
    /// Nodes that removals have left out of use.
    spare_nodes: Vec<u32>,
}

impl ParentLinks {
    pub(crate) fn of(tree: &Bvh) -> Self {
        let mut links = Self::default();
        links.record(&tree.nodes, 0..tree.nodes.len());
        links
    }

    /// Notes where everything is that some of the nodes link to.
    fn record(&mut self, nodes: &[Node], indices: Range<usize>) {
        self.by_node.resize(nodes.len(), None);
        for (index, node) in indices.clone().zip(&nodes[indices]) {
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
    /// The nodes of a subtree that is built anew are not reclaimed, so watch the [count](Self::node_count).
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

    /// Takes out a prim id's box, if it has one.
    pub(crate) fn remove(&mut self, links: &mut ParentLinks, prim_id: u32) -> Option<PrimRef> {
        let link = links.by_prim_id.get_mut(prim_id as usize)?.take()?;
        let item = self.nodes[link.node as usize].lane(link.lane.into()).with_prim_id(prim_id);
        self.remove_leaf(links, link);
        Some(item)
    }

    /// Gives the frame another scale. Both are powers of two, so no box moves.
    pub(crate) fn rescale(&mut self, scale: f64) {
        let factor = (scale / self.frame.scale) as f32;
        self.frame.scale = scale;
        self.map_boxes(|min, max| (min * factor, max * factor));
    }

    /// Moves each side of every box outward, by at least this much.
    pub(crate) fn inflate(&mut self, margin: f64) {
        let margin = ((margin * self.frame.scale) as f32 * (1.0 + 2.0 * f32::EPSILON)).next_up();
        let step = |side: f32| margin + side.abs() * f32::EPSILON;
        self.map_boxes(|min, max| (min - step(min), max + step(max)));
    }

    /// Changes the two sides of every box along each axis.
    fn map_boxes(&mut self, map: impl Fn(f32, f32) -> (f32, f32)) {
        for Node { planes, .. } in self.nodes.make_mut() {
            for axis in 0..3 {
                let (mut mins, mut maxes) = (planes[axis], planes[axis + 3]);
                for (min, max) in mins.iter_mut().zip(&mut maxes) {
                    (*min, *max) = if *min <= *max { map(*min, *max) } else { (*min, *max) };
                }
                (planes[axis], planes[axis + 3]) = (mins, maxes);
            }
        }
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

    /// A node that is left with one child gives way to it, so that a removal undoes an insertion.
    fn remove_leaf(&mut self, links: &mut ParentLinks, link: ParentLink) {
        let node = self.node_mut(link.node);
        node.link_leaf(link.lane.into(), 0..0);
        node.set_lane(link.lane.into(), PrimRef::EMPTY);
        let mut used = (0..WIDTH).filter(|&lane| !node.is_vacant(lane));
        let (only, another) = (used.next().map(|lane| (node.child(lane), node.lane(lane))), used.next());
        let Some(parent) = links.by_node[link.node as usize].filter(|_| another.is_none()) else {
            return self.refit_above(links, link.node);
        };
        links.spare_nodes.push(link.node);
        match only {
            None => self.remove_leaf(links, parent),
            Some((Child::Leaf(prim_ids), bounds)) => {
                self.set_leaf(links, parent, bounds.with_prim_id(prim_ids.start))
            }
            Some((Child::Node(child), _)) => self.set_node(links, parent, child),
        }
    }

    fn set_node(&mut self, links: &mut ParentLinks, link: ParentLink, child: u32) {
        let bounds = self.nodes[child as usize].bounds();
        let node = self.node_mut(link.node);
        node.link_node(link.lane.into(), child, 0);
        node.set_lane(link.lane.into(), bounds);
        links.by_node[child as usize] = Some(link);
        self.refit_above(links, link.node);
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
                    !node.is_vacant(lane),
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
        let spare = links.spare_nodes.pop_if(|_| subtree.nodes.len() == 1);
        let first = spare.map_or(self.nodes.len(), |spare| spare as usize);
        match spare {
            Some(spare) => *self.node_mut(spare) = subtree.nodes[0],
            None => self.nodes.extend(subtree.nodes.iter().map(|node| node.shifted(first as u32))),
        }
        links.record(&self.nodes, first..first + subtree.nodes.len());
        self.set_node(links, link, first as u32);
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
