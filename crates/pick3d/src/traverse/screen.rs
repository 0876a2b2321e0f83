//! The nearest walk through a scene and its objects, by any measure of screen bounds.

use std::cell::{Cell, LazyCell};
use std::f64::consts::SQRT_2;

use glam::{DAffine3, DVec2};

use super::context::QueryContext;
use super::instance::Instance;
use crate::base::with_simd;
use crate::bvh::{Bvh, Leaf, RayNodeTest, STOP};
use crate::intersect::Ray;
use crate::screen::{NodeProjector, Screen, ScreenBounds};

/// A lower bound on the measure of anything within some screen bounds, or `None` if nothing there matters.
type Measure<'m> = &'m dyn Fn(&ScreenBounds) -> Option<f64>;

pub(crate) struct ScreenTraversal<'w, 'a> {
    context: &'w QueryContext<'a>,
    screen: &'w Screen<'w>,
    /// Measures are ordered as f32s, after taking off `least` and multiplying by `scale`.
    least: f64,
    scale: f64,
    cutoff: Cell<f64>,
    /// A position, and how many pixels from it anything matters.
    disc: Option<(DVec2, f64)>,
    is_by_depth: bool,
}

impl<'w, 'a> ScreenTraversal<'w, 'a> {
    /// By the distance from a position on the screen, up to some pixels.
    pub(crate) fn by_pixels(
        context: &'w QueryContext<'a>,
        screen: &'w Screen<'w>,
        position: DVec2,
        pixels: f64,
    ) -> Self {
        let (cutoff, disc) = (Cell::new(pixels), Some((position, pixels)));
        Self { context, screen, least: 0.0, scale: 1.0, cutoff, disc, is_by_depth: false }
    }

    pub(crate) fn by_depth(context: &'w QueryContext<'a>, screen: &'w Screen<'w>) -> Self {
        let reach = context.tlas.tree.frame.reach_from(screen.view.eye);
        let least = if screen.view.perspective { 0.0 } else { -reach };
        Self {
            context,
            screen,
            least,
            scale: reach.recip(),
            cutoff: Cell::new(f64::INFINITY),
            disc: None,
            is_by_depth: true,
        }
    }

    /// By depth, where only what is within some pixels of a position matters. The measure may then go unasked.
    pub(crate) fn by_depth_at(
        context: &'w QueryContext<'a>,
        screen: &'w Screen<'w>,
        position: DVec2,
        pixels: f64,
    ) -> Self {
        Self { disc: Some((position, pixels)), ..Self::by_depth(context, screen) }
    }

    /// Goes no farther than this measure.
    pub(crate) fn up_to(self, cutoff: f64) -> Self {
        Self { cutoff: Cell::new(cutoff), ..self }
    }

    /// Visits the leaves of the wanted objects, each with the projector of its tree. `visit` returns the greatest measure
    /// that still matters, or `STOP`.
    pub(crate) fn walk(
        &self,
        measure: Measure<'_>,
        wanted: &dyn Fn(&Instance<'a>) -> bool,
        visit: &mut dyn FnMut(&Instance<'a>, Leaf, &NodeProjector) -> f64,
    ) {
        self.objects(measure, &mut |instance| {
            if wanted(instance)
                && let Some(primitives) = instance.primitives()
            {
                let tree = primitives.tree();
                let projector = LazyCell::new(|| {
                    NodeProjector::new(self.screen, &tree.frame, &instance.transform, &instance.sections)
                });
                let ahead = |leaf: &Leaf| primitives.fetch(leaf);
                let mut visit = |leaf| {
                    self.cutoff.set(self.cutoff.get().min(visit(instance, leaf, &projector)));
                    self.cutoff.get()
                };
                match self.thick_ray(instance) {
                    Some(ray) if self.is_by_depth => ray.walk(tree, self.cutoff.get(), &ahead, &mut visit),
                    Some(ray) if !ray.reaches_a_leaf(tree) => {}
                    _ => self.walk_tree(tree, &projector, measure, &ahead, &mut |leaf| _ = visit(leaf)),
                }
            }
        });
    }

    /// Visits the objects that may be within the cut-off.
    pub(crate) fn objects(&self, measure: Measure<'_>, visit: &mut dyn FnMut(&Instance<'a>)) {
        let eye = self.screen.view.eye;
        let visit_slot = |slot| {
            self.context.instance(slot, eye).iter().for_each(&mut *visit);
            self.cutoff.get()
        };
        self.context.enter(self.cutoff.get(), false, visit_slot, |tree, _, visit_slot| {
            let projector =
                NodeProjector::new(self.screen, &tree.frame, &DAffine3::from_translation(-eye), &[]);
            self.walk_tree(tree, &projector, measure, &|_| {}, &mut |leaf| {
                _ = visit_slot(leaf.prim_indices.start)
            });
        });
    }

    /// A ray that holds the cursor's disc all through an object. `None` if that is so deep that the ray would be far too thick
    /// at its front.
    fn thick_ray(&self, instance: &Instance<'_>) -> Option<ThickRay> {
        const GREATEST_TAPER: f64 = 4.0;
        let (position, pixels) = self.disc?;
        let (bounds, forward) =
            (instance.bounded.bounds?.transformed(&instance.transform), self.screen.view.forward);
        let (middle, reach) = (forward.dot(bounds.centre()), forward.abs().dot(bounds.half_size()));
        let farthest = if self.is_by_depth { self.cutoff.get() } else { f64::INFINITY };
        let [front, back] =
            [middle - reach, farthest.min(middle + reach).max(middle - reach)].map(self.screen.pixel_size());
        let (start, dir) = self.screen.view_ray(position);
        (back <= GREATEST_TAPER * front).then(|| ThickRay {
            ray: instance.local_ray(self.screen.view.eye, start, dir),
            // Pixels need not be square, or even rectangles.
            radius: (SQRT_2 * pixels * back + instance.error_bound)
                * instance.record.world_to_object.greatest_stretch(),
            first_depth: self.screen.depth(start),
            distance_per_depth: dir.length(),
        })
    }

    fn walk_tree(
        &self,
        tree: &Bvh,
        projector: &NodeProjector,
        measure: Measure<'_>,
        ahead: &dyn Fn(&Leaf),
        visit: &mut dyn FnMut(Leaf),
    ) {
        let key = |measure: f64| ((measure - self.least) * self.scale) as f32;
        let key_of = |screen_bounds: &ScreenBounds| {
            measure(screen_bounds).filter(|&measure| measure <= self.cutoff.get()).map(key)
        };
        projector.nearest(tree, key(self.cutoff.get()), &key_of, ahead, &mut |leaf| {
            visit(leaf);
            key(self.cutoff.get())
        });
    }
}

/// In an object's space. It enters far fewer boxes than have screen bounds at its position, and each for less.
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
            let ray_test = RayNodeTest::thick(simd, &tree.frame, &self.ray, self.radius);
            tree.nearest(
                ray_test.traversal_ray.cutoff(distance(depth)),
                #[inline(always)]
                |node| ray_test.enter(node),
                |leaf| ahead(&leaf),
                |leaf| ray_test.traversal_ray.cutoff(distance(visit(leaf))),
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
