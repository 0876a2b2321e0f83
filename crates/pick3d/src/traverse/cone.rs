//! Going through all that appears within some pixels of a position, from near to far.

use std::cell::{Cell, LazyCell, RefCell};
use std::ops::ControlFlow;

use fearless_simd::{mask32x8, prelude::*};
use glam::{DAffine3, DVec2, DVec3};

use super::context::QueryContext;
use super::instance::Instance;
use super::overlap::break_if;
use crate::base::{set_bits, with_simd};
use crate::bvh::{Bvh, BvhFrame, Cone, ConeNodeTest, Leaf, Node, STOP, WIDTH};
use crate::math::{Bounds, Overlap, WorldToObject, greatest_stretch, unit};
use crate::scene::Motion;
use crate::screen::{NodeProjector, Screen, ScreenBounds};

pub(crate) struct ConeTraversal<'w, 'a> {
    context: &'w QueryContext<'a>,
    screen: &'w Screen<'w>,
    /// The view ray, and how its start and direction change for a pixel along x and along y.
    ray: (DVec3, DVec3),
    steps: [(DVec3, DVec3); 2],
    /// In pixels. The visitor may bring it in at any time.
    pub(crate) radius: Cell<f64>,
    /// It goes no farther than this depth, which the visitor may bring in too.
    pub(crate) farthest: Cell<f64>,
    /// Once it is set, boxes that it rejects are skipped, and so are those that are cut away.
    pub(crate) rejects: Cell<Option<BoundsTest<'w>>>,
}

type BoundsTest<'w> = &'w dyn Fn(&ScreenBounds) -> bool;

impl<'w, 'a> ConeTraversal<'w, 'a> {
    pub(crate) fn new(
        context: &'w QueryContext<'a>,
        screen: &'w Screen<'w>,
        position: DVec2,
        radius: f64,
    ) -> Self {
        let (ray, steps) = (screen.view.sight_line(position), screen.view.sight_line_steps());
        Self {
            context,
            screen,
            ray,
            steps,
            radius: Cell::new(radius),
            farthest: Cell::new(f64::INFINITY),
            rejects: Cell::new(None),
        }
    }

    /// Visits the slots of the objects that may be in the cone.
    pub(crate) fn objects(&self, visit: &mut dyn FnMut(u32) -> ControlFlow<()>) {
        let visit_slot = |slot| if visit(slot).is_break() { STOP } else { f64::INFINITY };
        self.context.enter(f64::INFINITY, false, visit_slot, |tree, _, visit_slot| {
            let space = (tree.to_tree(), &tree.to_world(self.screen.view.eye));
            _ = self.walk(&tree.bvh, space, None, &|_| {}, &mut |leaf| {
                break_if(visit_slot(leaf.prim_indices.start) == STOP)
            });
        });
    }

    /// Visits, in any order, the slots of the objects that may be in the cone once the spheres round their boxes are
    /// this many times as large.
    pub(crate) fn objects_round(&self, growth: f64, visit: &mut dyn FnMut(u32) -> ControlFlow<()>) {
        let (screen, (start, dir), pixel_size) = (self.screen, self.ray, self.screen.pixel_size());
        let (along, visit_slot) =
            (unit(dir).unwrap_or(dir), |slot| if visit(slot).is_break() { STOP } else { f64::INFINITY });
        self.context.enter(f64::INFINITY, false, visit_slot, |tree, _, visit_slot| {
            // At the scale of the tree's frame, where no square overflows.
            let (BvhFrame { anchor, scale }, to_eye) = (tree.bvh.frame, tree.to_world(screen.view.eye));
            let stretch = greatest_stretch(to_eye.matrix3);
            let (turn, scale) = (to_eye.matrix3 / stretch, scale / stretch);
            let is_near = |offset: DVec3, reach: f64| {
                let width = self.radius.get() * pixel_size((screen.depth(offset) + reach) / scale) * scale;
                width >= 0.0 && offset.cross(along).length() <= reach + width
            };
            let origin = (start - to_eye.transform_point3(anchor)) * scale;
            // A moved tree's boxes are not the world's, so it is searched widely and each object is asked.
            let wide = if tree.motion.is_some() { (growth + 1.0) * Motion::BOUNDS_GROWTH } else { growth };
            let mut node_test = |node: &Node| {
                std::array::from_fn(|lane| {
                    let [min, max] = [0, 3]
                        .map(|row| DVec3::from([0, 1, 2].map(|axis| node.planes[row + axis][lane].into())));
                    let is_near = is_near(turn * min.midpoint(max) - origin, wide * min.distance(max) / 2.0);
                    if is_near { Overlap::Partly } else { Overlap::Outside }
                })
            };
            let is_box_near = |it: Bounds| {
                is_near(
                    (it.centre() - screen.view.eye - start) * scale,
                    growth * (it.half_size() * scale).length(),
                )
            };
            _ = tree.bvh.classify(&mut node_test, &mut |leaf, _| {
                let bounds = self.context.tlas.member_bounds(self.context.scene, leaf.start);
                break_if(bounds.is_none_or(is_box_near) && visit_slot(leaf.start) == STOP)
            });
        });
    }

    /// Visits the leaves that may be in the cone, of a tree in an object's space.
    pub(crate) fn leaves(
        &self,
        instance: &Instance<'_>,
        tree: &Bvh,
        prefetch: &dyn Fn(&Leaf),
        visit: &mut dyn FnMut(Leaf) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.walk(
            tree,
            (&instance.record.world_to_object, &instance.transform),
            Some(instance),
            prefetch,
            visit,
        )
    }

    fn walk(
        &self,
        tree: &Bvh,
        (to_object, to_eye): (&WorldToObject, &DAffine3),
        instance: Option<&Instance<'_>>,
        prefetch: &dyn Fn(&Leaf),
        visit: &mut dyn FnMut(Leaf) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (screen, frame, (start, dir)) = (self.screen, &tree.frame, self.ray);
        let sections = instance.map_or(&[][..], |it| &it.sections);
        let contact_depth = instance.map_or(0.0, Instance::contact_depth);
        // Starting just before the tree keeps f32's rounding small beside its boxes.
        let reach = to_eye.matrix3.transpose_mul_vec3(screen.view.forward).abs().element_sum()
            * BvhFrame::REACH
            / frame.scale;
        let first = screen.depth(to_eye.transform_point3(frame.anchor)) - 1.01 * reach;
        let first = if screen.view.perspective { first.max(0.0) } else { first };
        let across = |step: fn((DVec3, DVec3)) -> DVec3| {
            self.steps.map(|it| to_object.vector_to_object(step(it)).abs()).iter().sum::<DVec3>()
        };
        let (origin, dir) = (
            to_object.offset_to_object(screen.view.eye, start + dir * first),
            to_object.vector_to_object(dir),
        );
        let spread = across(|(_, dir)| dir);
        let (width, error) = (
            across(|(start, _)| start) + spread * first,
            to_object.rounding_at(screen.view.eye, first.abs()),
        );
        let cone = |radius: f64| Cone { origin, dir, width: width * radius + error, spread: spread * radius };
        let projector = LazyCell::new(|| {
            NodeProjector::new(screen, frame, to_eye, sections).with_depth_margin(contact_depth)
        });
        let mut flow = ControlFlow::Continue(());
        with_simd!(simd => {
            let mut radius = self.radius.get();
            let widest = ConeNodeTest::new(simd, frame, &cone(radius));
            let test = RefCell::new(widest);
            // A narrower cone's distances are no greater, so this one's cut-off holds for all that are waiting.
            let cutoff = || widest.cutoff(self.farthest.get() + contact_depth - first);
            tree.nearest(
                cutoff(),
                #[inline(always)]
                |node| {
                    let (distances, entered) = test.borrow().enter(node);
                    let Some(rejects) = self.rejects.get().filter(|_| entered.any_true()) else { return (distances, entered) };
                    (distances, mask32x8::from_bitmask(simd, open_lanes(&projector, node, entered.to_bitmask(), rejects)))
                },
                |leaf| prefetch(&leaf),
                |_, _| true,
                #[inline(always)]
                |leaf| {
                    flow = visit(leaf);
                    if self.radius.get() < 0.8 * radius {
                        radius = self.radius.get();
                        *test.borrow_mut() = ConeNodeTest::new(simd, frame, &cone(radius));
                    }
                    if flow.is_break() { -1.0 } else { cutoff() }
                },
            )
        });
        flow
    }
}

fn open_lanes(projector: &NodeProjector, node: &Node, lanes: u64, rejects: BoundsTest<'_>) -> u64 {
    let bounds = projector.project(node);
    set_bits(lanes)
        .filter(|&lane| bounds.get(lane as usize % WIDTH).is_some_and(|it| !rejects(&it)))
        .fold(0, |open, lane| open | 1 << lane)
}
