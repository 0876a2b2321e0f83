//! What is visible in a region of the screen.

use std::cell::RefCell;
use std::ops::ControlFlow;

use glam::{DAffine3, DVec3, DVec4};

use super::{Occludee, VisibilityContext, VisibilityTester};
use crate::base::{BitSet, Error, Progress, Threads};
use crate::bvh::{BvhFrame, Leaf, Node, WIDTH};
use crate::camera::View;
use crate::geometry::Geometry;
use crate::intersect::Shape;
use crate::math::Overlap;
use crate::screen::{NodeProjector, Region};
use crate::selection::{Mode, Selection, Target};
use crate::traverse::{
    ElementRef, Instance, LeafOverlap, OverlapQuery, OverlapShape, QueryContext, QueryOptions, RegionFrustum,
    break_if,
};

/// Geometry that is not wanted still hides what is behind it.
pub(crate) fn select_visible(
    context: &QueryContext<'_>,
    view: &View,
    options: &QueryOptions,
    region: &Region,
    target: Target,
    wanted: fn(&Geometry) -> bool,
) -> Result<Selection, Error> {
    let Some(frustum) = RegionFrustum::new(view, region) else { return Ok(Selection::new(target)) };
    let progress = Progress::new(context.progress);
    let shared =
        VisibilityContext::new(context, frustum.screen, options.point_size, &progress).for_region(region);
    let visible = VisibleSelector { frustum, shared: &shared, progress: &progress, mode: options.mode };
    let mut instances = Vec::new();
    context.instances_in(&visible.culled(), &mut |instance| instances.push(instance));
    instances.retain(|instance| wanted(&instance.bounded.geometry));
    let selection = if target == Target::Object {
        visible.objects(&instances)
    } else {
        visible.elements(&instances, target)
    };
    progress.finish().map(|()| selection)
}

#[derive(Clone, Copy)]
struct VisibleSelector<'a> {
    frustum: RegionFrustum<'a>,
    shared: &'a VisibilityContext<'a>,
    progress: &'a Progress<'a>,
    mode: Mode,
}

impl<'a> VisibleSelector<'a> {
    fn culled(&self) -> OcclusionCulled<'a> {
        OcclusionCulled { frustum: self.frustum, tester: RefCell::new(VisibilityTester::new(self.shared)) }
    }

    fn objects(&self, instances: &[Instance<'_>]) -> Selection {
        self.progress.expect(instances.len());
        let shown = Threads::All.map(instances.iter().collect(), |instance: &Instance<'_>| {
            let fits = || OverlapQuery { shape: &self.frustum, instance, mode: self.mode }.fits_object();
            let is_shown = !self.progress.is_cancelled() && fits() && self.is_object_visible(instance);
            self.progress.advance(1);
            is_shown.then_some(instance.record.id)
        });
        let mut selection = Selection::new(Target::Object);
        shown.into_iter().flatten().for_each(|object| selection.put(object, BitSet::default()));
        selection
    }

    fn is_object_visible(&self, instance: &Instance<'_>) -> bool {
        let frustum = self.culled();
        if let Some(shape) = instance.bounded.geometry.as_shape() {
            return frustum.touches_shape(instance, shape);
        }
        OverlapQuery { shape: &frustum, instance, mode: Mode::Touch }.any(&mut |prim_index, corners| {
            frustum.tester.borrow_mut().is_visible_in(
                self.frustum.region,
                &Occludee { instance, prim_index: Some(prim_index), corners },
            )
        })
    }

    fn elements(&self, instances: &[Instance<'_>], target: Target) -> Selection {
        const JOB_SIZE: usize = 1024;
        let culled = self.culled();
        let candidates = instances.iter().map(|instance| {
            let mut found = Vec::new();
            OverlapQuery { shape: &culled, instance, mode: self.mode }.elements(target, Some(&mut found));
            found
        });
        let candidates: Vec<Vec<ElementRef>> = candidates.collect();
        self.progress.expect(candidates.iter().map(Vec::len).sum());
        let jobs = instances.iter().zip(&candidates);
        let jobs =
            jobs.flat_map(|(instance, found)| found.chunks(JOB_SIZE).map(move |found| (instance, found)));
        let shown = Threads::All.map(jobs.collect(), |(instance, found): (&Instance<'_>, &[ElementRef])| {
            (instance.record.id, self.visible_among(instance, found))
        });
        let mut selection = Selection::new(target);
        for jobs in shown.chunk_by(|a, b| a.0 == b.0) {
            selection.put(jobs[0].0, jobs.iter().flat_map(|(_, prim_ids)| prim_ids).copied().collect());
        }
        selection
    }

    fn visible_among(&self, instance: &Instance<'_>, found: &[ElementRef]) -> Vec<u32> {
        let Some(primitives) = instance.primitives().filter(|_| !self.progress.is_cancelled()) else {
            return Vec::new();
        };
        let mut tester = VisibilityTester::new(self.shared);
        let is_shown = |found: &&ElementRef| {
            let corners =
                &primitives.prim_corners(found.prim_index).part(found.part).transformed(&instance.transform);
            tester.is_visible_in(
                self.frustum.region,
                &Occludee { instance, prim_index: Some(found.prim_index), corners },
            )
        };
        let shown = found.iter().filter(is_shown).map(|found| found.number).collect();
        self.progress.advance(found.len());
        shown
    }
}

/// A region's frustum, less the boxes that are quickly proved hidden.
struct OcclusionCulled<'a> {
    frustum: RegionFrustum<'a>,
    tester: RefCell<VisibilityTester<'a>>,
}

impl OverlapShape for OcclusionCulled<'_> {
    fn origin(&self) -> DVec3 {
        self.frustum.origin()
    }

    fn node_test(
        &self,
        frame: &BvhFrame,
        transform: &DAffine3,
        sections: &[DVec4],
    ) -> impl FnMut(&Node) -> [Overlap; WIDTH] {
        let projector = NodeProjector::new(&self.frustum.screen, frame, transform, sections);
        move |node| {
            let (node_bounds, mut tester) = (projector.project(node), self.tester.borrow_mut());
            std::array::from_fn(|lane| {
                let Some(screen_bounds) = node_bounds.get(lane) else { return Overlap::Outside };
                match self.frustum.overlap(&screen_bounds) {
                    Overlap::Outside => Overlap::Outside,
                    _ if tester.is_occluded(&screen_bounds) => Overlap::Outside,
                    verdict if node.is_leaf(lane) => verdict,
                    _ if tester.hides(&screen_bounds) => Overlap::Outside,
                    _ => Overlap::Partly,
                }
            })
        }
    }

    fn touches(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        self.frustum.touches(instance, corners)
    }

    fn protrudes(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        self.frustum.protrudes(instance, corners)
    }

    fn touches_shape(&self, instance: &Instance<'_>, shape: &Shape) -> bool {
        let mut tester = self.tester.borrow_mut();
        let search = instance.tessellate(&self.frustum.screen, shape, true, |patch| {
            let is_open = self.frustum.overlap(&patch.screen_bounds) != Overlap::Outside
                && !tester.hides(&patch.screen_bounds);
            let mut shows = |corners: &[DVec3; 3]| {
                !self.ignores(instance, corners)
                    && tester
                        .is_visible_in(self.frustum.region, &Occludee { instance, prim_index: None, corners })
            };
            break_if(is_open && patch.is_fine && patch.triangles().iter().any(&mut shows))?;
            ControlFlow::Continue(is_open)
        });
        search.is_break()
    }

    fn shape_protrudes(&self, instance: &Instance<'_>, shape: &Shape) -> bool {
        self.frustum.shape_protrudes(instance, shape)
    }

    fn leaf_test(&self, instance: &Instance<'_>, by_touch: bool) -> impl FnMut(&Leaf) -> Option<LeafOverlap> {
        self.frustum.leaf_test(instance, by_touch)
    }

    fn may_ignore_prims(&self, instance: &Instance<'_>) -> bool {
        self.frustum.may_ignore_prims(instance)
    }

    fn ignores(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        self.frustum.ignores(instance, corners)
    }
}
