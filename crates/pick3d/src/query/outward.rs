//! The nearest walk through a scene and its objects, by any measure of a footprint on the screen.

use std::cell::{Cell, LazyCell};
use std::f64::consts::SQRT_2;

use glam::{DAffine3, DVec2};

use super::instance::Instance;
use super::options::Scope;
use crate::Ray;
use crate::bvh::{Bvh, Leaf, RayProbe, STOP};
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
    is_by_depth: bool,
}

impl<'w, 'a> Outward<'w, 'a> {
    /// By the distance from a position on the screen, up to some pixels.
    pub(super) fn by_pixels(
        scope: &'w Scope<'a>,
        screen: &'w Screen<'w>,
        position: DVec2,
        pixels: f64,
    ) -> Self {
        let (cutoff, spot) = (Cell::new(pixels), Some((position, pixels)));
        Self { scope, screen, least: 0.0, scale: 1.0, cutoff, spot, is_by_depth: false }
    }

    pub(super) fn by_depth(scope: &'w Scope<'a>, screen: &'w Screen<'w>) -> Self {
        let reach = scope.index.tree.frame.reach_from(screen.view.eye);
        let least = if screen.view.perspective { 0.0 } else { -reach };
        Self {
            scope,
            screen,
            least,
            scale: reach.recip(),
            cutoff: Cell::new(f64::INFINITY),
            spot: None,
            is_by_depth: true,
        }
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

    /// Goes no farther than this measure.
    pub(super) fn up_to(self, cutoff: f64) -> Self {
        Self { cutoff: Cell::new(cutoff), ..self }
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
                let probe = LazyCell::new(|| {
                    BoxProbe::new(self.screen, &tree.frame, &instance.transform, &instance.sections)
                });
                let ahead = |leaf: &Leaf| simplices.fetch(leaf);
                let mut visit = |leaf| {
                    self.cutoff.set(self.cutoff.get().min(visit(instance, leaf, &probe)));
                    self.cutoff.get()
                };
                match self.thick_ray(instance) {
                    Some(ray) if self.is_by_depth => ray.walk(tree, self.cutoff.get(), &ahead, &mut visit),
                    Some(ray) if !ray.reaches_a_leaf(tree) => {}
                    _ => self.walk_tree(tree, &probe, measure, &ahead, &mut |leaf| _ = visit(leaf)),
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

    /// A ray that holds the spot all through an object. `None` if that is so deep that the ray would be far too thick
    /// at its front.
    fn thick_ray(&self, instance: &Instance<'_>) -> Option<ThickRay> {
        const GREATEST_TAPER: f64 = 4.0;
        let (position, pixels) = self.spot?;
        let (bounds, forward) =
            (instance.asset.bounds?.transformed(&instance.transform), self.screen.view.forward);
        let (middle, reach) = (forward.dot(bounds.centre()), forward.abs().dot(bounds.half_size()));
        let farthest = if self.is_by_depth { self.cutoff.get() } else { f64::INFINITY };
        let [front, back] =
            [middle - reach, farthest.min(middle + reach).max(middle - reach)].map(self.screen.pixel_size());
        let (start, heading) = self.screen.view_ray(position);
        (back <= GREATEST_TAPER * front).then(|| ThickRay {
            ray: instance.local_ray(self.screen.view.eye, start, heading),
            // Pixels need not be square, or even rectangles.
            radius: (SQRT_2 * pixels * back + instance.blur) * instance.placed.placement.greatest_stretch(),
            first_depth: self.screen.depth(start),
            distance_per_depth: heading.length(),
        })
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

/// In an object's space. It enters far fewer boxes than have a footprint at its position, and each for less.
struct ThickRay {
    ray: Ray,
    radius: f64,
    first_depth: f64,
    distance_per_depth: f64,
}

impl ThickRay {
    /// Goes as far as a depth, which `visit` gives anew.
    fn walk(&self, tree: &Bvh, depth: f64, ahead: &dyn Fn(&Leaf), visit: &mut dyn FnMut(Leaf) -> f64) {
        let distance = |depth: f64| (depth - self.first_depth) * self.distance_per_depth;
        with_simd!(simd => {
            let probe = RayProbe::thick(simd, &tree.frame, &self.ray, self.radius);
            tree.nearest(
                probe.course.cutoff(distance(depth)),
                #[inline(always)]
                |node| probe.enter(node),
                |leaf| ahead(&leaf),
                |leaf| probe.course.cutoff(distance(visit(leaf))),
            )
        });
    }

    fn reaches_a_leaf(&self, tree: &Bvh) -> bool {
        let mut reaches = false;
        self.walk(tree, f64::INFINITY, &|_| {}, &mut |_| {
            reaches = true;
            STOP
        });
        reaches
    }
}
