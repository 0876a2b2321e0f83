//! The nearest walk through a scene and its objects, by any measure of a footprint on the screen.

use std::cell::Cell;
use std::f64::consts::SQRT_2;

use glam::{DAffine3, DVec2};

use super::instance::Instance;
use super::options::Scope;
use crate::bvh::{Bvh, Leaf, RayProbe};
use crate::math::simd::with_simd;
use crate::view::{BoxProbe, Footprint, Screen};

/// A lower bound on the measure of anything in a footprint, or `None` if nothing there matters.
type Measure<'m> = &'m dyn Fn(&Footprint) -> Option<f64>;

pub(super) struct Outward<'w, 'a> {
    scope: &'w Scope<'a>,
    screen: &'w Screen<'w>,
    /// Measures are ordered as f32s, after taking off `least` and multiplying by `scale`.
    least: f64,
    scale: f64,
    cutoff: Cell<f64>,
    /// A position, and how many pixels from it anything matters.
    spot: Option<(DVec2, f64)>,
}

impl<'w, 'a> Outward<'w, 'a> {
    pub(super) fn by_pixels(scope: &'w Scope<'a>, screen: &'w Screen<'w>, cutoff: f64) -> Self {
        Self { scope, screen, least: 0.0, scale: 1.0, cutoff: Cell::new(cutoff), spot: None }
    }

    pub(super) fn by_depth(scope: &'w Scope<'a>, screen: &'w Screen<'w>) -> Self {
        let reach = scope.index.tree.frame.reach_from(screen.view.eye);
        let least = if screen.view.perspective { 0.0 } else { -reach };
        Self { scope, screen, least, scale: reach.recip(), cutoff: Cell::new(f64::INFINITY), spot: None }
    }

    /// By depth, where only what is within some pixels of a position matters. The measure may then go unasked.
    pub(super) fn by_depth_at(
        scope: &'w Scope<'a>,
        screen: &'w Screen<'w>,
        position: DVec2,
        pixels: f64,
    ) -> Self {
        Self { spot: Some((position, pixels)), ..Self::by_depth(scope, screen) }
    }

    /// Visits the leaves of the wanted objects, each with the probe of its tree. `visit` returns the greatest measure
    /// that still matters, or `STOP`.
    pub(super) fn walk(
        &self,
        measure: Measure<'_>,
        wanted: &dyn Fn(&Instance<'a>) -> bool,
        visit: &mut dyn FnMut(&Instance<'a>, Leaf, &BoxProbe) -> f64,
    ) {
        self.objects(measure, &mut |instance| {
            if wanted(instance)
                && let Some(simplices) = instance.simplices()
            {
                let tree = simplices.tree();
                let probe = BoxProbe::new(self.screen, &tree.frame, &instance.transform, &instance.sections);
                let ahead = |leaf: &Leaf| simplices.fetch(leaf);
                let mut visit = |leaf| self.cutoff.set(self.cutoff.get().min(visit(instance, leaf, &probe)));
                match self
                    .spot
                    .and_then(|(position, pixels)| Some((position, self.thickness(instance, pixels)?)))
                {
                    Some((position, radius)) => {
                        self.walk_ray(tree, instance, position, radius, &ahead, &mut visit)
                    }
                    None => self.walk_tree(tree, &probe, measure, &ahead, &mut visit),
                }
            }
        });
    }

    /// Visits the objects that may be within the cut-off.
    pub(super) fn objects(&self, measure: Measure<'_>, visit: &mut dyn FnMut(&Instance<'a>)) {
        let (index, eye) = (self.scope.index, self.screen.view.eye);
        let mut enter = |slot| self.scope.instance(slot, eye).iter().for_each(&mut *visit);
        index.unbounded.iter().copied().chain(index.lone).for_each(&mut enter);
        if index.lone.is_none() {
            let probe = BoxProbe::new(self.screen, &index.tree.frame, &DAffine3::from_translation(-eye), &[]);
            self.walk_tree(&index.tree, &probe, measure, &|_| {}, &mut |leaf| enter(leaf.places.start));
        }
    }

    /// The radius, in an object's space, of a ray that holds so many pixels all through it. `None` if the object is so
    /// deep that this would be far too thick at its front.
    fn thickness(&self, instance: &Instance<'_>, pixels: f64) -> Option<f64> {
        const GREATEST_TAPER: f64 = 4.0;
        let (bounds, forward) =
            (instance.asset.bounds?.transformed(&instance.transform), self.screen.view.forward);
        let (middle, reach) = (forward.dot(bounds.centre()), forward.abs().dot(bounds.half_size()));
        let [front, back] = [middle - reach, middle + reach].map(self.screen.pixel_size());
        // Pixels need not be square, or even rectangles.
        let radius = SQRT_2 * pixels * back + instance.blur;
        (back <= GREATEST_TAPER * front).then(|| radius * instance.placed.placement.greatest_stretch())
    }

    /// A thick ray enters far fewer boxes than have a footprint at its position, and each for less.
    fn walk_ray(
        &self,
        tree: &Bvh,
        instance: &Instance<'_>,
        position: DVec2,
        radius: f64,
        ahead: &dyn Fn(&Leaf),
        visit: &mut dyn FnMut(Leaf),
    ) {
        let (start, heading) = self.screen.view_ray(position);
        let (ray, least) =
            (instance.local_ray(self.screen.view.eye, start, heading), self.screen.depth(start));
        let distance = || (self.cutoff.get() - least) * heading.length();
        with_simd!(simd => {
            let probe = RayProbe::thick(simd, &tree.frame, &ray, radius);
            tree.nearest(
                probe.course.cutoff(distance()),
                #[inline(always)]
                |node| probe.enter(node),
                |leaf| ahead(&leaf),
                |leaf| {
                    visit(leaf);
                    probe.course.cutoff(distance())
                },
            )
        });
    }

    fn walk_tree(
        &self,
        tree: &Bvh,
        probe: &BoxProbe,
        measure: Measure<'_>,
        ahead: &dyn Fn(&Leaf),
        visit: &mut dyn FnMut(Leaf),
    ) {
        let key = |measure: f64| ((measure - self.least) * self.scale) as f32;
        let key_of = |footprint: &Footprint| {
            measure(footprint).filter(|&measure| measure <= self.cutoff.get()).map(key)
        };
        probe.nearest(tree, key(self.cutoff.get()), &key_of, ahead, &mut |leaf| {
            visit(leaf);
            key(self.cutoff.get())
        });
    }
}
