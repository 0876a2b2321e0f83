//! A k-d tree that finds the corners of a polygon that may lie in a triangle.

use glam::DVec2;

use crate::math::magnitude::ROUNDING;

const LEAF_SIZE: usize = 8;

/// The corners of an outline that have not been removed.
#[derive(Default)]
pub(super) struct CornerTree {
    /// Each node has a range of these, and its children have the two halves.
    entries: Vec<Entry>,
    /// The position of each corner in `entries`.
    slots: Vec<usize>,
    /// The children of node `i` are `2 i + 1` and `2 i + 2`.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Entry {
    point: DVec2,
    corner: usize,
    is_present: bool,
}

/// Bounds points by an upright box and by a tilted one. Outlines run along lines, and with upright boxes alone a
/// long triangle beside a diagonal run would visit all of it.
#[derive(Clone, Copy, Default)]
struct Node {
    min: DVec2,
    max: DVec2,
    center: DVec2,
    half_edges: [DVec2; 2],
    present: usize,
}

/// A node and its range of entries.
#[derive(Clone, Copy)]
struct Branch {
    node: usize,
    start: usize,
    end: usize,
}

impl Branch {
    fn children(self) -> Option<[Self; 2]> {
        let Self { node, start, end } = self;
        let middle = start.midpoint(end);
        (end - start > LEAF_SIZE).then_some([
            Self { node: 2 * node + 1, start, end: middle },
            Self { node: 2 * node + 2, start: middle, end },
        ])
    }
}

impl CornerTree {
    pub(super) fn rebuild(&mut self, outline: &[DVec2]) {
        self.entries.clear();
        self.entries.extend(outline.iter().enumerate().map(|(corner, &point)| Entry {
            point,
            corner,
            is_present: true,
        }));
        self.nodes.resize(2 * outline.len().div_ceil(LEAF_SIZE).next_power_of_two(), Node::default());
        self.build(self.root());
        self.slots.resize(outline.len(), 0);
        for (slot, entry) in self.entries.iter().enumerate() {
            self.slots[entry.corner] = slot;
        }
    }

    fn root(&self) -> Branch {
        Branch { node: 0, start: 0, end: self.entries.len() }
    }

    fn build(&mut self, branch: Branch) {
        let entries = &mut self.entries[branch.start..branch.end];
        let (min, max) = range(entries.iter().map(|entry| entry.point));
        let axis = (max - min).max_position();
        let outermost =
            |bound: DVec2| entries.iter().map(|entry| entry.point).find(|point| point[axis] == bound[axis]);
        let (first, last) = (outermost(min).unwrap_or(min), outermost(max).unwrap_or(max));
        let along = (last - first).normalize_or(DVec2::X);
        let tilt =
            |entry: &Entry| DVec2::new(along.dot(entry.point - first), along.perp_dot(entry.point - first));
        let (low, high) = range(entries.iter().map(tilt));
        let (center, half) = (first + along.rotate(low.midpoint(high)), (high - low) / 2.0);
        let half_edges = [along * half.x, along.perp() * half.y];
        self.nodes[branch.node] = Node { min, max, center, half_edges, present: entries.len() };

        if let Some([left, right]) = branch.children() {
            entries.select_nth_unstable_by(left.end - left.start, |a, b| {
                a.point[axis].total_cmp(&b.point[axis]).then(a.point[1 - axis].total_cmp(&b.point[1 - axis]))
            });
            self.build(left);
            self.build(right);
        }
    }

    pub(super) fn remove(&mut self, corner: usize) {
        let slot = self.slots[corner];
        self.entries[slot].is_present = false;
        let mut path = Some(self.root());
        while let Some(branch) = path {
            self.nodes[branch.node].present -= 1;
            path = branch.children().map(|[left, right]| if slot < left.end { left } else { right });
        }
    }

    /// Whether `test` passes for a corner. It is tried on all that are in the anticlockwise triangle or on its
    /// outline, and on some nearby, but on none at the `ignored` points.
    pub(super) fn any_near(
        &self,
        triangle: [DVec2; 3],
        ignored: [DVec2; 2],
        test: impl Fn(usize) -> bool,
    ) -> bool {
        let (min, max) = range(triangle.into_iter());
        let is_wanted = |low: DVec2, high: DVec2| {
            (low.cmple(max) & high.cmpge(min)).all() && !(low == high && ignored.contains(&low))
        };
        let enter = |node: &Node| {
            is_wanted(node.min, node.max)
                && !(0..3).any(|i| node.is_right_of(triangle[i], triangle[(i + 1) % 3]))
        };
        self.any(self.root(), &enter, &|entry| is_wanted(entry.point, entry.point) && test(entry.corner))
    }

    fn any(&self, branch: Branch, enter: &impl Fn(&Node) -> bool, test: &impl Fn(&Entry) -> bool) -> bool {
        let node = &self.nodes[branch.node];
        if node.present == 0 || !enter(node) {
            return false;
        }
        match branch.children() {
            Some(children) => children.into_iter().any(|child| self.any(child, enter, test)),
            None => {
                self.entries[branch.start..branch.end].iter().any(|entry| entry.is_present && test(entry))
            }
        }
    }
}

impl Node {
    /// Whether the tilted box is surely to the right of the line through two points.
    fn is_right_of(&self, from: DVec2, to: DVec2) -> bool {
        let edge = to - from;
        let [u, v] = self.half_edges;
        let leftmost = edge.perp_dot(self.center - from) + edge.perp_dot(u).abs() + edge.perp_dot(v).abs();
        let magnitude = (self.min.abs() + self.max.abs() + from.abs()).element_sum();
        leftmost < -ROUNDING * magnitude * edge.abs().element_sum()
    }
}

fn range(points: impl Iterator<Item = DVec2>) -> (DVec2, DVec2) {
    points.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), point| (min.min(point), max.max(point)))
}
