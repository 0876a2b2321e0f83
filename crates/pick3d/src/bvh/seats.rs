//! Adding, moving and removing the boxes of a tree whose leaves are numbered, each in about log n.

use super::node::Child;
use super::{Bvh, Item, MAX_DEPTH, Node, WIDTH};
use crate::math::Threads;

/// A lane of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Seat {
    node: u32,
    lane: u8,
}

/// The way up a tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seats {
    by_node: Vec<Option<Seat>>,
    by_number: Vec<Option<Seat>>,
}

impl Seats {
    pub(crate) fn of(tree: &Bvh) -> Self {
        let mut seats = Self::default();
        seats.record(&tree.nodes, 0);
        seats
    }

    /// Notes where everything is that the nodes from `first` on link to.
    fn record(&mut self, nodes: &[Node], first: usize) {
        self.by_node.resize(nodes.len(), None);
        for (index, node) in nodes.iter().enumerate().skip(first) {
            for lane in 0..WIDTH {
                let seat = Some(Seat { node: index as u32, lane: lane as u8 });
                match node.child(lane) {
                    Child::Node(child) => self.by_node[child as usize] = seat,
                    Child::Leaf(numbers) => numbers.for_each(|number| *self.of_number(number) = seat),
                }
            }
        }
    }

    fn of_number(&mut self, number: u32) -> &mut Option<Seat> {
        self.by_number.resize(self.by_number.len().max(number as usize + 1), None);
        &mut self.by_number[number as usize]
    }
}

impl Bvh {
    /// Gives a number a new box, or none. Returns how many boxes that moved, or `None` if the tree must be built anew.
    ///
    /// Nodes that fall out of use are not reclaimed, so build it anew after about as many moves as it has boxes.
    pub(crate) fn reseat(&mut self, seats: &mut Seats, number: u32, bounds: Option<Item>) -> Option<usize> {
        if let Some(seat) = seats.of_number(number).take() {
            let holder = self.nodes[seat.node as usize].bounds();
            if let Some(bounds) = bounds.filter(|&bounds| holder.union(bounds) == holder) {
                self.seat(seats, seat, bounds.numbered(number));
                return Some(1);
            }
            self.vacate(seats, seat);
        }
        bounds.map_or(Some(1), |bounds| self.insert(seats, bounds.numbered(number)))
    }

    fn node_mut(&mut self, index: u32) -> &mut Node {
        &mut self.nodes.make_mut()[index as usize]
    }

    fn seat(&mut self, seats: &mut Seats, seat: Seat, item: Item) {
        let node = self.node_mut(seat.node);
        node.link_leaf(seat.lane.into(), item.number()..item.number() + 1);
        node.set_lane(seat.lane.into(), item);
        *seats.of_number(item.number()) = Some(seat);
        self.refit_above(seats, seat.node);
    }

    fn vacate(&mut self, seats: &Seats, seat: Seat) {
        let node = self.node_mut(seat.node);
        node.link_leaf(seat.lane.into(), 0..0);
        node.set_lane(seat.lane.into(), Item::EMPTY);
        match seats.by_node[seat.node as usize] {
            Some(parent) if (0..WIDTH).all(|lane| is_vacant(node, lane)) => self.vacate(seats, parent),
            _ => self.refit_above(seats, seat.node),
        }
    }

    fn refit_above(&mut self, seats: &Seats, mut index: u32) {
        while let Some(Seat { node, lane }) = seats.by_node[index as usize] {
            let bounds = self.nodes[index as usize].bounds();
            if self.nodes[node as usize].lane(lane.into()) == bounds {
                return;
            }
            self.node_mut(node).set_lane(lane.into(), bounds);
            index = node;
        }
    }

    fn insert(&mut self, seats: &mut Seats, item: Item) -> Option<usize> {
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
            let seat = Seat { node: index, lane: lane as u8 };
            match node.child(lane) {
                Child::Node(child) => (index, depth) = (child, depth + 1),
                Child::Leaf(numbers) if numbers.is_empty() => {
                    self.seat(seats, seat, item);
                    return Some(1);
                }
                Child::Leaf(numbers) => {
                    let mut items = vec![item, node.lane(lane).numbered(numbers.start)];
                    return self.regrow(seats, seat, depth, &mut items);
                }
            }
        }
    }

    /// Puts a new subtree over the items in a seat. If that would be too deep, it climbs to the lowest subtree that is
    /// too tall for its size, and builds that anew (Galperin and Rivest 1993).
    fn regrow(
        &mut self,
        seats: &mut Seats,
        mut seat: Seat,
        mut depth: usize,
        items: &mut Vec<Item>,
    ) -> Option<usize> {
        let fair_height = |count: usize| 2 + count.ilog2() as usize * 3 / 5;
        let bottom = depth + 1;
        if bottom > (2 + fair_height(seats.by_number.len())).min(MAX_DEPTH) {
            while bottom - depth <= fair_height(items.len()) {
                let others = (0..WIDTH).filter(|&lane| lane != usize::from(seat.lane));
                others.for_each(|lane| self.items_below(seat.node, lane, items));
                (seat, depth) = (seats.by_node[seat.node as usize]?, depth - 1);
            }
        }
        let mut subtree = Self::build(self.frame, items, 1, Threads::One);
        subtree.number_leaves(items);
        (depth + subtree.height(0) <= MAX_DEPTH).then_some(())?;
        let (first, bounds) = (self.nodes.len(), subtree.nodes[0].bounds());
        self.nodes.extend(subtree.nodes.iter().map(|node| node.shifted(first as u32)));
        seats.record(&self.nodes, first);
        seats.by_node[first] = Some(seat);
        self.node_mut(seat.node).link_node(seat.lane.into(), first as u32, 0);
        self.node_mut(seat.node).set_lane(seat.lane.into(), bounds);
        self.refit_above(seats, seat.node);
        Some(items.len() - 1)
    }

    fn items_below(&self, index: u32, lane: usize, items: &mut Vec<Item>) {
        let node = &self.nodes[index as usize];
        match node.child(lane) {
            Child::Node(child) => (0..WIDTH).for_each(|lane| self.items_below(child, lane, items)),
            Child::Leaf(numbers) => items.extend(numbers.map(|number| node.lane(lane).numbered(number))),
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
    matches!(node.child(lane), Child::Leaf(numbers) if numbers.is_empty())
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::bvh::Frame;

    #[test]
    fn boxes_added_in_a_row_or_in_one_place_cost_little_each() {
        const COUNT: u32 = 20_000;
        for step in [0.0, 1.0 / COUNT as f32] {
            let mut tree = Bvh::build(Frame { anchor: DVec3::ZERO, scale: 1.0 }, &mut [], 1, Threads::One);
            let (mut seats, mut moved, mut rebuilds) = (Seats::of(&tree), 0, 0);
            let item = |number: u32| Item::new([number as f32 * step; 3], [number as f32 * step + 1e-5; 3]);
            for number in 0..COUNT {
                moved += tree.reseat(&mut seats, number, Some(item(number))).unwrap_or_else(|| {
                    let mut items: Vec<Item> =
                        (0..=number).map(|number| item(number).numbered(number)).collect();
                    tree = Bvh::build(tree.frame, &mut items, 1, Threads::One);
                    tree.number_leaves(&items);
                    (seats, rebuilds) = (Seats::of(&tree), rebuilds + 1);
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
