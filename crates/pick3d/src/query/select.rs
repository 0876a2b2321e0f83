//! What is in a region of the screen.

use std::cell::RefCell;
use std::ops::ControlFlow;

use glam::{DAffine3, DVec3, DVec4};

use super::Query;
use super::gather::{Found, Sweep, Zone, stop_if};
use super::instance::Instance;
use super::leaf_sieve::Sifted;
use super::screen_zone::ScreenZone;
use super::sight::{Progress, Sight, Stage, Subject};
use crate::bvh::{Frame, Leaf, Node, WIDTH};
use crate::intersect::Shape;
use crate::math::{Overlap, Threads};
use crate::selection::BitSet;
use crate::view::BoxProbe;
use crate::{Error, Geometry, Mode, Region, Selection, Target};

impl Query<'_> {
    /// The objects, faces, edges or vertices that a region touches or, by [`mode`](Self::mode), encloses.
    ///
    /// It sees through everything unless [`visible_only`](Self::visible_only) is set, and sees nothing outside the
    /// viewport. Points and markers are vertices. The only error is [`Error::Cancelled`], through
    /// [`progress`](Self::progress).
    ///
    /// ```
    /// # use pick3d::*;
    /// # let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, -1.0]];
    /// # let mut scene = Scene::new();
    /// # let mesh = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]])?);
    /// # let tetrahedron = scene.add(Object::new(mesh))?;
    /// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
    /// let lasso = Region::lasso(&[[100.0, 500.0], [700.0, 500.0], [400.0, 50.0]])?;
    /// let query = scene.query(&view);
    /// assert_eq!(query.select(&lasso, Target::Face)?.len(), 4);
    ///
    /// let visible = query.visible_only().select(&lasso, Target::Face)?;
    /// assert_eq!(visible.elements(tetrahedron).collect::<Vec<_>>(), [0]);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn select(&self, region: &Region, target: Target) -> Result<Selection, Error> {
        if self.manner.visible_only == Some(true) {
            return self.select_visible(region, target, |_| true);
        }
        let zone = ScreenZone::new(self.view, region);
        Ok(zone.map_or(Selection::new(target), |zone| self.scope.gather(&zone, target, self.manner.mode)))
    }

    /// Geometry that is not wanted still hides what is behind it.
    pub(crate) fn select_visible(
        &self,
        region: &Region,
        target: Target,
        wanted: fn(&Geometry) -> bool,
    ) -> Result<Selection, Error> {
        let Some(zone) = ScreenZone::new(self.view, region) else { return Ok(Selection::new(target)) };
        let progress = Progress::new(self.manner.progress);
        let stage =
            Stage::new(&self.scope, zone.screen, self.manner.point_size, &progress).for_region(region);
        let visible = Visible { zone, stage: &stage, progress: &progress, mode: self.manner.mode };
        let mut instances = Vec::new();
        self.scope.instances_in(&visible.unhidden(), &mut |instance| instances.push(instance));
        instances.retain(|instance| wanted(&instance.asset.geometry));
        let selection = if target == Target::Object {
            visible.objects(&instances)
        } else {
            visible.elements(&instances, target)
        };
        progress.finish().map(|()| selection)
    }
}

#[derive(Clone, Copy)]
struct Visible<'a> {
    zone: ScreenZone<'a>,
    stage: &'a Stage<'a>,
    progress: &'a Progress<'a>,
    mode: Mode,
}

impl<'a> Visible<'a> {
    fn unhidden(&self) -> Unhidden<'a> {
        Unhidden { zone: self.zone, sight: RefCell::new(Sight::new(self.stage)) }
    }

    fn objects(&self, instances: &[Instance<'_>]) -> Selection {
        self.progress.expect(instances.len());
        let shown = Threads::All.map(instances.iter().collect(), |instance: &Instance<'_>| {
            let fits = || Sweep { zone: &self.zone, instance, mode: self.mode }.fits_object();
            let is_shown = !self.progress.is_cancelled() && fits() && self.shows_object(instance);
            self.progress.advance(1);
            is_shown.then_some(instance.placed.id)
        });
        let mut selection = Selection::new(Target::Object);
        shown.into_iter().flatten().for_each(|object| selection.put(object, BitSet::default()));
        selection
    }

    fn shows_object(&self, instance: &Instance<'_>) -> bool {
        let zone = self.unhidden();
        if let Geometry::Shape(shape) = &instance.asset.geometry {
            return zone.touches_shape(instance, shape);
        }
        Sweep { zone: &zone, instance, mode: Mode::Touch }.any(&mut |place, corners| {
            zone.sight
                .borrow_mut()
                .shows_in(self.zone.region, &Subject { instance, place: Some(place), corners })
        })
    }

    fn elements(&self, instances: &[Instance<'_>], target: Target) -> Selection {
        const JOB_SIZE: usize = 1024;
        let unhidden = self.unhidden();
        let candidates = instances.iter().map(|instance| {
            let mut found = Vec::new();
            Sweep { zone: &unhidden, instance, mode: self.mode }.elements(target, Some(&mut found));
            found
        });
        let candidates: Vec<Vec<Found>> = candidates.collect();
        self.progress.expect(candidates.iter().map(Vec::len).sum());
        let jobs = instances.iter().zip(&candidates);
        let jobs =
            jobs.flat_map(|(instance, found)| found.chunks(JOB_SIZE).map(move |found| (instance, found)));
        let shown = Threads::All.map(jobs.collect(), |(instance, found): (&Instance<'_>, &[Found])| {
            (instance.placed.id, self.shown_among(instance, found))
        });
        let mut selection = Selection::new(target);
        for jobs in shown.chunk_by(|a, b| a.0 == b.0) {
            selection.put(jobs[0].0, jobs.iter().flat_map(|(_, numbers)| numbers).copied().collect());
        }
        selection
    }

    fn shown_among(&self, instance: &Instance<'_>, found: &[Found]) -> Vec<u32> {
        let Some(simplices) = instance.simplices().filter(|_| !self.progress.is_cancelled()) else {
            return Vec::new();
        };
        let mut sight = Sight::new(self.stage);
        let is_shown = |found: &&Found| {
            let corners = &simplices.simplex(found.place).part(found.part).transformed(&instance.transform);
            sight.shows_in(self.zone.region, &Subject { instance, place: Some(found.place), corners })
        };
        let shown = found.iter().filter(is_shown).map(|found| found.number).collect();
        self.progress.advance(found.len());
        shown
    }
}

/// A screen zone, less the boxes that are quickly proved hidden.
struct Unhidden<'a> {
    zone: ScreenZone<'a>,
    sight: RefCell<Sight<'a>>,
}

impl Zone for Unhidden<'_> {
    fn origin(&self) -> DVec3 {
        self.zone.origin()
    }

    fn judge(
        &self,
        frame: &Frame,
        transform: &DAffine3,
        sections: &[DVec4],
    ) -> impl FnMut(&Node) -> [Overlap; WIDTH] {
        let probe = BoxProbe::new(&self.zone.screen, frame, transform, sections);
        move |node| {
            let (footprints, mut sight) = (probe.look(node), self.sight.borrow_mut());
            std::array::from_fn(|lane| {
                let Some(footprint) = footprints.get(lane) else { return Overlap::Outside };
                match self.zone.overlap(&footprint) {
                    Overlap::Outside => Overlap::Outside,
                    _ if sight.is_covered(&footprint) => Overlap::Outside,
                    verdict if node.is_leaf(lane) => verdict,
                    _ if sight.hides(&footprint) => Overlap::Outside,
                    _ => Overlap::Partly,
                }
            })
        }
    }

    fn touches(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        self.zone.touches(instance, corners)
    }

    fn spills(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        self.zone.spills(instance, corners)
    }

    fn touches_shape(&self, instance: &Instance<'_>, shape: &Shape) -> bool {
        let mut sight = self.sight.borrow_mut();
        let search = instance.tiles(&self.zone.screen, shape, true, |tile| {
            let is_open =
                self.zone.overlap(&tile.footprint) != Overlap::Outside && !sight.hides(&tile.footprint);
            let mut shows = |corners: &[DVec3; 3]| {
                !self.ignores(instance, corners)
                    && sight.shows_in(self.zone.region, &Subject { instance, place: None, corners })
            };
            stop_if(is_open && tile.is_fine && tile.triangles().iter().any(&mut shows))?;
            ControlFlow::Continue(is_open)
        });
        search.is_break()
    }

    fn spills_shape(&self, instance: &Instance<'_>, shape: &Shape) -> bool {
        self.zone.spills_shape(instance, shape)
    }

    fn sifter(&self, instance: &Instance<'_>, by_touch: bool) -> impl FnMut(&Leaf) -> Option<Sifted> {
        self.zone.sifter(instance, by_touch)
    }

    fn is_choosy(&self, instance: &Instance<'_>) -> bool {
        self.zone.is_choosy(instance)
    }

    fn ignores(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        self.zone.ignores(instance, corners)
    }
}
