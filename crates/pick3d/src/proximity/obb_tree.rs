//! Some instances as a hierarchy of oriented boxes in the world, made from their trees as far as a walk goes.
//!
//! The trees' own boxes are thick round a slanted or curved surface, so between parallel surfaces each would be tested
//! against a wide circle of others. A box is therefore fitted to what it holds, once its tests have cost as much as that.

use std::ops::Range;

use glam::{DAffine3, DVec3};

use super::element::{Element, Piece, is_sound};
use crate::base::count_visits;
use crate::bvh::Child;
use crate::geometry::PrimCorners;
use crate::math::{Bounds, Obb};
use crate::traverse::Instance;

/// Fitting a box costs about one test of two boxes for this many primitives.
const PRIMS_PER_TEST: usize = 2;

const MAX_SPLITS: usize = 1024;

pub(super) struct ObbTree<'a> {
    pub(super) instances: &'a [Instance<'a>],
    /// The root is first.
    pub(super) nodes: Vec<ObbNode>,
    /// Indices of instances, with their bounds, in the order of the nodes over them.
    order: Vec<(usize, Bounds)>,
    /// For each instance, how many more nodes its tree has. Only the links of a damaged file lead to more.
    nodes_left: Vec<usize>,
    /// How many more patches may be split. All are equally near to a point at a sphere's centre, however fine.
    splits_left: usize,
}

pub(super) struct ObbNode {
    pub(super) obb: Obb,
    pub(super) content: Content,
    children: Option<Range<usize>>,
    /// How many more tests it takes before it is fitted. `None` if it never will be again.
    tests_left: Option<usize>,
}

pub(super) enum Content {
    /// A range of the order.
    Instances(Range<usize>),
    /// A node of an instance's tree, or a leaf.
    Primitives { instance: usize, child: Child, count: u32 },
    /// All of a shape, or a patch of it.
    Shape { instance: usize, patch: Option<Box<Piece>> },
}

impl<'a> ObbTree<'a> {
    /// `None` with no instances. Their origin is the world's. `others` are those that they will be measured to.
    pub(super) fn over(instances: &'a [Instance<'a>], others: &[Instance<'_>]) -> Option<Self> {
        let bounds = instances.iter().map(|instance| match instance.bounded.bounds {
            Some(bounds) => bounds.transformed(&instance.transform),
            None => {
                Bounds::of(shape_of(instance).iter().flat_map(Element::patches).flat_map(|it| it.corners))
            }
        });
        let order: Vec<_> = bounds.enumerate().filter(|(_, bounds)| bounds.is_proper()).collect();
        let nodes_left = instances.iter().map(|it| it.primitives().map_or(0, |all| all.tree().node_count()));
        let prims = others.iter().filter_map(Instance::primitives).map(|all| all.len() as usize);
        let splits_left = (prims.fold(0, usize::saturating_add) / 4).min(MAX_SPLITS);
        let mut tree =
            Self { instances, splits_left, nodes: Vec::new(), order, nodes_left: nodes_left.collect() };
        tree.add_instances(0..tree.order.len());
        (!tree.nodes.is_empty()).then_some(tree)
    }

    fn add_instances(&mut self, range: Range<usize>) {
        let (obb, content) = match self.order[range.clone()] {
            [] => return,
            [(index, world_bounds)] => {
                let instance = &self.instances[index];
                let content = match instance.primitives() {
                    Some(all) => {
                        Content::Primitives { instance: index, child: Child::Node(0), count: all.len() }
                    }
                    None => Content::Shape { instance: index, patch: None },
                };
                let own = instance.bounded.bounds.map(|bounds| Obb::around(&bounds, &instance.transform));
                (own.unwrap_or_else(|| Obb::around(&world_bounds, &DAffine3::IDENTITY)), content)
            }
            ref several => {
                let bounds = several.iter().map(|(_, bounds)| *bounds).fold(Bounds::EMPTY, Bounds::union);
                (Obb::around(&bounds, &DAffine3::IDENTITY), Content::Instances(range))
            }
        };
        self.add(obb, content);
    }

    fn add(&mut self, obb: Obb, content: Content) {
        let mut tests_left = None;
        if let Content::Primitives { instance, count, .. } = &content {
            if self.instances[*instance].sections.iter().any(|&plane| obb.is_behind(plane)) {
                return;
            }
            tests_left = Some(*count as usize / PRIMS_PER_TEST);
        }
        self.nodes.push(ObbNode { obb, content, children: None, tests_left });
    }

    /// Notes that a node is about to cost this many tests, and returns whether that has changed its box.
    pub(super) fn charge(&mut self, node: usize, tests: usize) -> bool {
        let Some(left) = self.nodes[node].tests_left else { return false };
        self.nodes[node].tests_left = left.checked_sub(tests);
        if left >= tests {
            return false;
        }
        let mut points = Vec::new();
        self.for_each_primitive(node, |_, corners| points.extend_from_slice(&corners));
        let node = &mut self.nodes[node];
        match Obb::fitted(&points) {
            // A flat box that lies along the axes is already the best.
            Some(obb) if obb.half_size.element_product() < node.obb.half_size.element_product() => {
                node.obb = obb
            }
            Some(_) => return false,
            None => node.content = Content::Instances(0..0),
        }
        true
    }

    /// Shows `visit` the prim index and the corners in the world of each primitive below a node that the query sees.
    pub(super) fn for_each_primitive(&self, node: usize, mut visit: impl FnMut(u32, PrimCorners)) {
        let Content::Primitives { instance, child, .. } = &self.nodes[node].content else { return };
        let instance = &self.instances[*instance];
        let Some(primitives) = instance.primitives() else { return };
        let mut visit_run = |run: Range<u32>| {
            for index in run.start..run.end.min(primitives.len()) {
                count_visits(1);
                let local = primitives.prim_corners(index);
                if is_sound(&local) && instance.keeps(index) {
                    visit(index, local.transformed(&instance.transform));
                }
            }
        };
        match child.clone() {
            Child::Leaf(prim_indices) => visit_run(prim_indices),
            Child::Node(index) => primitives.tree().runs_below(index, &mut visit_run),
        }
    }

    /// How much there is to gain by opening a node, as a length. `None` if it cannot be opened.
    pub(super) fn size(&self, node: usize) -> Option<f64> {
        let ObbNode { obb, content, children, .. } = &self.nodes[node];
        match content {
            Content::Primitives { child: Child::Leaf(_), .. } => None,
            Content::Shape { patch: Some(_), .. } if self.splits_left == 0 && children.is_none() => None,
            // A strip of a cylinder gets narrower and no shorter. Its width follows from how far it bulges.
            Content::Shape { instance, patch: Some(patch) } => {
                let (instance, size) = (&self.instances[*instance], self.instances[*instance].size());
                (patch.margin > 4.0 * instance.error_bound.max(f64::EPSILON * size))
                    .then(|| (patch.margin * size).sqrt())
            }
            _ => Some(obb.half_size.length()),
        }
    }

    pub(super) fn children(&mut self, node: usize) -> Range<usize> {
        if let Some(children) = &self.nodes[node].children {
            return children.clone();
        }
        let first = self.nodes.len();
        match self.nodes[node].content {
            Content::Instances(ref range) if range.is_empty() => {}
            Content::Instances(Range { start, end }) => {
                let (axis, half) = (self.nodes[node].obb.half_size.max_position(), (end - start) / 2);
                let along = |(_, bounds): &(usize, Bounds)| bounds.centre()[axis];
                self.order[start..end].select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));
                self.add_instances(start..start + half);
                self.add_instances(start + half..end);
            }
            Content::Primitives { instance, child: Child::Node(node), .. } => {
                self.add_children_of(instance, node)
            }
            Content::Primitives { .. } => {}
            Content::Shape { instance, ref patch } => {
                self.splits_left = self.splits_left.saturating_sub(usize::from(patch.is_some()));
                let parts = shape_of(&self.instances[instance]).and_then(|shape| match patch {
                    Some(patch) => shape.halves(patch),
                    None => Some(shape.patches()),
                });
                for part in parts.into_iter().flatten() {
                    if let Some(obb) = Obb::fitted(&part.corners) {
                        self.add(
                            obb.grown(part.margin),
                            Content::Shape { instance, patch: Some(part.into()) },
                        );
                    }
                }
            }
        }
        self.nodes[node].children.insert(first..0).end = self.nodes.len();
        first..self.nodes.len()
    }

    fn add_children_of(&mut self, index: usize, node: u32) {
        let instance = &self.instances[index];
        let (Some(primitives), 1..) = (instance.primitives(), self.nodes_left[index]) else {
            return;
        };
        self.nodes_left[index] -= 1;
        for (child, bounds, count) in primitives.tree().children(node) {
            let content = Content::Primitives { instance: index, child, count };
            self.add(Obb::around(&bounds, &instance.transform), content);
        }
    }
}

pub(super) fn shape_of<'a>(instance: &'a Instance<'a>) -> Option<Element<'a>> {
    Some(Element::shape(instance, instance.bounded.geometry.as_shape()?, DVec3::ZERO))
}
