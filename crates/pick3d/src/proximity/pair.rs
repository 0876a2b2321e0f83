//! The distance between two sets of objects: a walk of two trees at once, nearest pairs first.

use std::collections::HashSet;

use glam::DVec3;

use super::element::Element;
use super::hit::{Separation, Spot};
use super::obb_tree::{Content, ObbTree, shape_of};
use super::refine::separation;
use crate::base::count_visits;
use crate::geometry::PrimCorners;
use crate::intersect::Side;
use crate::math::{Obb, unit};
use crate::scene::ObjectRef;
use crate::traverse::{Instance, QueryContext};

impl<'a> QueryContext<'a> {
    /// Between two different objects, with their descendants. If one is under the other, it counts only as itself.
    pub(crate) fn separation(&self, roots: [u32; 2], limit: f64) -> Option<Separation> {
        let instances = [0, 1].map(|side| self.instances_under(roots[side], roots[1 - side]));
        let trees =
            [ObbTree::over(&instances[0], &instances[1])?, ObbTree::over(&instances[1], &instances[0])?];
        let error_bound =
            |side: &Vec<Instance<'_>>| side.iter().map(|it| it.error_bound).fold(f64::MAX, f64::min);
        let tolerance = 4.0 * instances.iter().map(error_bound).sum::<f64>();
        let mut walk = PairWalk {
            context: self,
            trees,
            tolerance,
            limit,
            best: None,
            leaves: Default::default(),
            tested: HashSet::new(),
        };
        walk.run();
        walk.best
    }

    fn instances_under(&self, root: u32, other_root: u32) -> Vec<Instance<'a>> {
        let subtrees = self.scene.subtrees();
        let inner = subtrees.holds(root, other_root).then_some(other_root);
        let (mut instances, mut pending) = (Vec::new(), vec![root]);
        while let Some(slot) = pending.pop() {
            let children = ObjectRef { scene: self.scene, slot }.children();
            pending.extend(children.map(|child| child.0.slot).filter(|&child| Some(child) != inner));
            let with_caps = [slot].into_iter().chain(self.cuts_of(slot));
            instances.extend(with_caps.filter_map(|slot| self.instance(slot, DVec3::ZERO)));
        }
        instances
    }
}

struct PairWalk<'a> {
    context: &'a QueryContext<'a>,
    trees: [ObbTree<'a>; 2],
    /// What is no nearer than this much less than the best is passed over, or parallel faces would all be tested.
    tolerance: f64,
    limit: f64,
    best: Option<Separation>,
    /// Room for the primitives of two leaves.
    leaves: [Vec<LeafPrimitive>; 2],
    /// The two slots and the prim index of each test against a whole shape, to which many of its patches may lead.
    tested: HashSet<[u32; 3]>,
}

struct LeafPrimitive {
    index: u32,
    corners: PrimCorners,
    centre: DVec3,
    /// A unit vector, or zero unless it is a triangle.
    normal: DVec3,
}

impl PairWalk<'_> {
    /// What is farther than this is of no use.
    fn cutoff(&self) -> f64 {
        self.best.as_ref().map_or(self.limit + self.tolerance, |best| best.distance - self.tolerance)
    }

    fn obbs(&self, [first, second]: [usize; 2]) -> [&Obb; 2] {
        [&self.trees[0].nodes[first].obb, &self.trees[1].nodes[second].obb]
    }

    fn gap(&self, nodes: [usize; 2]) -> f64 {
        count_visits(1);
        let [first, second] = self.obbs(nodes);
        first.gap(second)
    }

    fn run(&mut self) {
        // About how many tests of boxes it costs to open a pair.
        const TESTS: usize = 8;
        let mut pending = vec![(self.gap([0, 0]), [0, 0])];
        while let Some((gap, nodes)) = pending.pop() {
            if gap > self.cutoff() {
                continue;
            }
            let has_changed = self.trees[0].charge(nodes[0], TESTS) | self.trees[1].charge(nodes[1], TESTS);
            if has_changed && self.gap(nodes) > self.cutoff() {
                continue;
            }
            let Some(side) = self.side_to_open(nodes) else {
                self.test_leaves(nodes);
                continue;
            };
            let first = pending.len();
            for child in self.trees[side].children(nodes[side]) {
                let mut pair = nodes;
                pair[side] = child;
                pending.extend(Some((self.gap(pair), pair)).filter(|&(gap, _)| gap <= self.cutoff()));
            }
            // Among boxes that overlap, those whose centres are close are the likeliest to hold a crossing.
            let apart = |nodes| self.obbs(nodes)[0].centre.distance_squared(self.obbs(nodes)[1].centre);
            pending[first..]
                .sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| apart(b.1).total_cmp(&apart(a.1))));
        }
    }

    /// The larger. `None` if the pair is ready for exact tests.
    fn side_to_open(&self, nodes: [usize; 2]) -> Option<usize> {
        let sizes = [0, 1].map(|side| self.trees[side].size(nodes[side]));
        let is_shape =
            [0, 1].map(|side| matches!(self.trees[side].nodes[nodes[side]].content, Content::Shape { .. }));
        // Patches only serve to reject primitives, so they need be no finer than a leaf.
        let is_worthwhile = |side: usize| {
            let other = self.obbs(nodes)[1 - side].half_size;
            let width = other.element_sum() - other.max_element();
            !is_shape[side]
                || !is_shape[1 - side] && sizes[side] > Some(width.max(other.max_element() / 64.0))
        };
        let larger = usize::from(sizes[1] > sizes[0]);
        [larger, 1 - larger].into_iter().find(|&side| sizes[side].is_some() && is_worthwhile(side))
    }

    fn test_leaves(&mut self, nodes: [usize; 2]) {
        let mut leaves = std::mem::take(&mut self.leaves);
        let instances = [0, 1].map(|side| {
            let (tree, leaf, other) = (&self.trees[side], &mut leaves[side], self.obbs(nodes)[1 - side]);
            leaf.clear();
            tree.for_each_primitive(nodes[side], |index, corners| {
                leaf.extend(LeafPrimitive::within(self.cutoff(), other, index, corners));
            });
            match tree.nodes[nodes[side]].content {
                Content::Primitives { instance, .. } | Content::Shape { instance, .. } => {
                    Some(&tree.instances[instance])
                }
                Content::Instances(_) => None,
            }
        });
        if let [Some(first), Some(second)] = instances {
            let context = self.context;
            let element = |instance, it| LeafPrimitive::element(it, context, instance);
            let shapes = [shape_of(first), shape_of(second)];
            if shapes.iter().any(Option::is_some) {
                let mut is_new =
                    |it: &LeafPrimitive| self.tested.insert([first.slot(), second.slot(), it.index]);
                leaves.iter_mut().for_each(|leaf| leaf.retain(&mut is_new));
            }
            match shapes {
                [Some(a), Some(b)] => self.test([&a, &b]),
                [Some(a), None] => leaves[1].iter().for_each(|b| self.test([&a, &element(second, b)])),
                [None, Some(b)] => leaves[0].iter().for_each(|a| self.test([&element(first, a), &b])),
                [None, None] => {
                    for (a, b) in leaves[0].iter().flat_map(|a| leaves[1].iter().map(move |b| (a, b))) {
                        if !a.is_beyond(b, self.cutoff()) {
                            self.test([&element(first, a), &element(second, b)]);
                        }
                    }
                }
            }
        }
        self.leaves = leaves;
    }

    fn test(&mut self, elements: [&Element<'_>; 2]) {
        count_visits(1);
        let cutoff = self.cutoff().min(self.limit);
        let Some((distance, spots)) = (cutoff >= 0.0).then(|| separation(elements, cutoff)).flatten() else {
            return;
        };
        let hit = |side: usize| Spot::hit(&spots[side], elements[side].instance, DVec3::ZERO, distance);
        let accepts = |side: usize| {
            let towards = spots[1 - side].point - spots[side].point;
            let facing = |normal: DVec3| if normal.dot(towards) < 0.0 { Side::Back } else { Side::Front };
            self.context.accepts(|| hit(side), facing)
        };
        if accepts(0) && accepts(1) {
            self.best = Some(Separation { distance, from: hit(0), to: hit(1) });
        }
    }
}

impl LeafPrimitive {
    /// `None` if it is surely farther than the cut-off from a box.
    fn within(cutoff: f64, obb: &Obb, index: u32, corners: PrimCorners) -> Option<Self> {
        let centre = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let is_beyond = |dir: DVec3| {
            let [least, most] = span(&corners, dir, obb.centre);
            is_longer(least.max(-most) - obb.reach(dir), dir, cutoff)
        };
        if is_beyond(centre - obb.closest_point(centre)) || is_beyond(obb.normal()) {
            return None;
        }
        let normal = if let [a, b, c] = corners[..] { unit((b - a).cross(c - a)) } else { None };
        Some(Self { index, corners, centre, normal: normal.unwrap_or_default() })
    }

    /// Whether the two are surely farther apart than the cut-off.
    #[inline]
    fn is_beyond(&self, other: &Self, cutoff: f64) -> bool {
        [other.centre - self.centre, self.normal, other.normal].into_iter().any(|dir| {
            let ([least, most], [from, to]) =
                (span(&self.corners, dir, self.centre), span(&other.corners, dir, self.centre));
            is_longer((from - most).max(least - to), dir, cutoff)
        })
    }

    fn element<'a>(&'a self, context: &QueryContext<'a>, instance: &'a Instance<'a>) -> Element<'a> {
        Element::primitive(context, instance, self.index, &self.corners)
    }
}

/// The least and the most that the corners reach from an origin along a direction, in lengths of that.
#[inline]
fn span(corners: &[DVec3], dir: DVec3, origin: DVec3) -> [f64; 2] {
    let widen = |[least, most]: [f64; 2], at: f64| {
        [if at < least { at } else { least }, if at > most { at } else { most }]
    };
    corners.iter().map(|&corner| dir.dot(corner - origin)).fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}

/// Whether a gap, in lengths of a direction, is more than the cut-off.
#[inline]
fn is_longer(gap: f64, dir: DVec3, cutoff: f64) -> bool {
    gap > cutoff * dir.length()
}
