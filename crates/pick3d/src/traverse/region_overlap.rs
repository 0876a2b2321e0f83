//! All that lies behind a region of the screen.

use std::ops::ControlFlow;

use glam::{DAffine3, DVec2, DVec3, DVec4};

use super::instance::Instance;
use super::options::Cull;
use super::overlap::{OverlapShape, break_if};
use super::projected_meshlet::{LeafOverlap, ProjectedMeshlet};
use crate::bvh::{BvhFrame, Leaf, Node, WIDTH};
use crate::camera::View;
use crate::intersect::Shape;
use crate::math::{Overlap, clipped};
use crate::screen::{NodeProjector, ProjectedVertices, Region, Screen, ScreenBounds};

#[derive(Clone, Copy)]
pub(crate) struct RegionFrustum<'a> {
    /// Narrowed to the region.
    pub(crate) screen: Screen<'a>,
    pub(crate) region: &'a Region,
}

impl<'a> RegionFrustum<'a> {
    /// `None` if none of the region is in the viewport.
    pub(crate) fn new(view: &'a View, region: &'a Region) -> Option<Self> {
        Some(Self { screen: Screen::of(view).narrowed(region.bounds()?.map(DVec2::from))?, region })
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn overlap(&self, screen_bounds: &ScreenBounds) -> Overlap {
        let ([min, max], window) = (screen_bounds.window, self.screen.window);
        let overlap = self.region.overlap(min, max);
        let is_shown = screen_bounds.is_whole && (min.cmpge(window[0]) & max.cmple(window[1])).all();
        if is_shown { overlap } else { overlap.at_most_partly() }
    }
}

impl OverlapShape for RegionFrustum<'_> {
    fn origin(&self) -> DVec3 {
        self.screen.view.eye
    }

    fn node_test(
        &self,
        frame: &BvhFrame,
        transform: &DAffine3,
        sections: &[DVec4],
    ) -> impl FnMut(&Node) -> [Overlap; WIDTH] {
        let projector = NodeProjector::new(&self.screen, frame, transform, sections);
        move |node| {
            let node_bounds = projector.project(node);
            let mut overlaps = [Overlap::Outside; WIDTH];
            for (lane, overlap) in overlaps.iter_mut().enumerate() {
                if let Some(shown) = node_bounds.get(lane) {
                    *overlap = self.overlap(&shown);
                }
            }
            overlaps
        }
    }

    #[inline]
    fn touches(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        self.screen.with_outline(corners, &instance.sections, |outline, _| self.region.touches(outline))
    }

    fn protrudes(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        let protrudes = |corners: &[DVec3], outline: &mut [DVec2]| {
            for (position, &corner) in outline.iter_mut().zip(corners) {
                let Some(shown) = self.screen.uncut(corner, &[]) else { return true };
                *position = shown;
            }
            !corners.is_empty() && !self.region.encloses(&outline[..corners.len()])
        };
        if instance.sections.is_empty() {
            return protrudes(corners, &mut [DVec2::ZERO; 3]);
        }
        let kept = clipped(corners, instance.sections.iter().copied());
        protrudes(&kept, &mut vec![DVec2::ZERO; kept.len()])
    }

    fn touches_shape(&self, instance: &Instance<'_>, shape: &Shape) -> bool {
        let search = instance.tessellate(&self.screen, shape, |patch| {
            let touches =
                |corners: &[DVec3; 3]| !self.ignores(instance, corners) && self.touches(instance, corners);
            break_if(patch.is_fine && patch.triangles().iter().any(touches))?;
            ControlFlow::Continue(self.overlap(&patch.screen_bounds) != Overlap::Outside)
        });
        search.is_break()
    }

    fn shape_protrudes(&self, instance: &Instance<'_>, shape: &Shape) -> bool {
        // What is off the screen counts too.
        let search = instance.tessellate_within(&instance.sections, &self.screen, shape, |patch| {
            let [min, max] = patch.screen_bounds.window;
            break_if(
                patch.is_fine && patch.triangles().iter().any(|corners| self.protrudes(instance, corners)),
            )?;
            ControlFlow::Continue(
                !(patch.screen_bounds.is_whole && self.region.overlap(min, max) == Overlap::Inside),
            )
        });
        search.is_break()
    }

    fn leaf_test(&self, instance: &Instance<'_>, by_touch: bool) -> impl FnMut(&Leaf) -> Option<LeafOverlap> {
        let (mut projector, mut vertices) = (None, ProjectedVertices::NONE);
        move |leaf| {
            let frame = &instance.primitives()?.tree().frame;
            let (projector, viewport) = projector.get_or_insert_with(|| {
                (
                    NodeProjector::new(&self.screen, frame, &instance.transform, &instance.sections),
                    Screen::of(self.screen.view).window,
                )
            });
            ProjectedMeshlet::of(instance, projector, leaf, &mut vertices)?.against(
                self.region,
                *viewport,
                by_touch,
            )
        }
    }

    fn may_ignore_prims(&self, instance: &Instance<'_>) -> bool {
        instance.cull != Cull::None
    }

    #[inline]
    fn ignores(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        instance.culls(&self.screen, corners)
    }
}
