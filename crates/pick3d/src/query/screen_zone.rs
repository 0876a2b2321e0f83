//! All that lies behind a region of the screen.

use std::ops::ControlFlow;

use glam::{DAffine3, DVec2, DVec3, DVec4};

use super::Cull;
use super::gather::{Zone, stop_if};
use super::instance::Instance;
use super::leaf_sieve::{LeafSieve, Sifted};
use crate::bvh::{Frame, Leaf, Node, WIDTH};
use crate::intersect::Shape;
use crate::math::Overlap;
use crate::view::{BoxProbe, Dots, Footprint, Screen, clipped};
use crate::{Region, View};

#[derive(Clone, Copy)]
pub(crate) struct ScreenZone<'a> {
    /// Narrowed to the region.
    pub(crate) screen: Screen<'a>,
    pub(crate) region: &'a Region,
}

impl<'a> ScreenZone<'a> {
    /// `None` if none of the region is in the viewport.
    pub(crate) fn new(view: &'a View, region: &'a Region) -> Option<Self> {
        Some(Self { screen: Screen::of(view).narrowed(region.bounds()?.map(DVec2::from))?, region })
    }

    #[inline]
    pub(crate) fn overlap(&self, footprint: &Footprint) -> Overlap {
        let ([min, max], window) = (footprint.window, self.screen.window);
        let overlap = self.region.overlap(min, max);
        let is_shown = footprint.is_whole && (min.cmpge(window[0]) & max.cmple(window[1])).all();
        if is_shown { overlap } else { overlap.doubted() }
    }
}

impl Zone for ScreenZone<'_> {
    fn origin(&self) -> DVec3 {
        self.screen.view.eye
    }

    fn judge(
        &self,
        frame: &Frame,
        transform: &DAffine3,
        sections: &[DVec4],
    ) -> impl FnMut(&Node) -> [Overlap; WIDTH] {
        let probe = BoxProbe::new(&self.screen, frame, transform, sections);
        move |node| {
            let footprints = probe.look(node);
            std::array::from_fn(|lane| {
                footprints.get(lane).map_or(Overlap::Outside, |shown| self.overlap(&shown))
            })
        }
    }

    #[inline]
    fn touches(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        self.screen.with_outline(corners, &instance.sections, |outline, _| self.region.touches(outline))
    }

    fn spills(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        let spills = |corners: &[DVec3], outline: &mut [DVec2]| {
            for (position, &corner) in outline.iter_mut().zip(corners) {
                let Some(shown) = self.screen.uncut(corner, &[]) else { return true };
                *position = shown;
            }
            !corners.is_empty() && !self.region.encloses(&outline[..corners.len()])
        };
        if instance.sections.is_empty() {
            return spills(corners, &mut [DVec2::ZERO; 3]);
        }
        let kept = clipped(corners, instance.sections.iter().copied());
        spills(&kept, &mut vec![DVec2::ZERO; kept.len()])
    }

    fn touches_shape(&self, instance: &Instance<'_>, shape: &Shape) -> bool {
        let search = instance.tiles(&self.screen, shape, false, |tile| {
            let touches =
                |corners: &[DVec3; 3]| !self.ignores(instance, corners) && self.touches(instance, corners);
            stop_if(tile.is_fine && tile.triangles().iter().any(touches))?;
            ControlFlow::Continue(self.overlap(&tile.footprint) != Overlap::Outside)
        });
        search.is_break()
    }

    fn spills_shape(&self, instance: &Instance<'_>, shape: &Shape) -> bool {
        // What is off the screen counts too.
        let search = instance.tiles_within(&instance.sections, &self.screen, shape, false, |tile| {
            let [min, max] = tile.footprint.window;
            stop_if(tile.is_fine && tile.triangles().iter().any(|corners| self.spills(instance, corners)))?;
            ControlFlow::Continue(
                !(tile.footprint.is_whole && self.region.overlap(min, max) == Overlap::Inside),
            )
        });
        search.is_break()
    }

    fn sifter(&self, instance: &Instance<'_>, by_touch: bool) -> impl FnMut(&Leaf) -> Option<Sifted> {
        let (mut probe, mut dots) = (None, Dots::NONE);
        move |leaf| {
            let frame = &instance.simplices()?.tree().frame;
            let (probe, viewport) = probe.get_or_insert_with(|| {
                (
                    BoxProbe::new(&self.screen, frame, &instance.transform, &instance.sections),
                    Screen::of(self.screen.view).window,
                )
            });
            LeafSieve::of(instance, probe, leaf, &mut dots)?.against(self.region, *viewport, by_touch)
        }
    }

    fn is_choosy(&self, instance: &Instance<'_>) -> bool {
        instance.cull != Cull::None
    }

    #[inline]
    fn ignores(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        instance.culls(&self.screen, corners)
    }
}
