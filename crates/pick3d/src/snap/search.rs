//! A snap: what is under the cursor, and then what is near it, from front to back with a shrinking radius.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::collector::SnapCollector;
use super::{Snap, Snapped};
use crate::base::Progress;
use crate::bvh::TraversalStats;
use crate::camera::View;
use crate::geometry::Geometry;
use crate::scene::Role;
use crate::screen::{Screen, ScreenBounds};
use crate::traverse::{Accuracy, ConeTraversal, Hit, QueryContext, QueryOptions};
use crate::visibility::{Occludee, VisibilityTester};

pub(crate) type GeometryFilter<'w> = &'w dyn Fn(&Geometry) -> bool;

#[derive(Clone, Copy)]
pub(crate) struct SnapSearch<'a> {
    pub(crate) context: QueryContext<'a>,
    pub(crate) view: &'a View,
    pub(crate) options: QueryOptions,
    pub(crate) cursor: DVec2,
    pub(crate) radius: f64,
}

impl SnapSearch<'_> {
    pub(crate) fn best(&self, kind: Snap, wanted: GeometryFilter<'_>) -> Option<Snapped> {
        let under_cursor = (kind == Snap::FACE).then(|| self.surfaces_under_cursor(false).pop()).flatten();
        under_cursor.or_else(|| self.near_cursor(kind, wanted, false).pop())
    }

    pub(crate) fn all(&self, kind: Snap, wanted: GeometryFilter<'_>) -> Vec<Snapped> {
        let mut found = if kind == Snap::FACE { self.surfaces_under_cursor(true) } else { Vec::new() };
        // Rounding depends on the order in which occluders are met, and the first must be the very same as the best.
        found.extend([false, true].into_iter().flat_map(|all| self.near_cursor(kind, wanted, all)));
        let mut known = HashSet::new();
        found.retain(|snapped| known.insert((snapped.object, snapped.feature.ids())));
        found
    }

    /// These come from the ray, so that a snap agrees with a pick, and is exact on a shape.
    fn surfaces_under_cursor(&self, all: bool) -> Vec<Snapped> {
        let Some(ray) = self.view.ray_in_viewport(self.cursor) else { return Vec::new() };
        let context = QueryContext { accuracy: Accuracy::Exact, ..self.context };
        let mut hits = if all {
            context.all_hits(&ray)
        } else {
            Vec::from_iter(context.first_hit(&ray, &mut TraversalStats::default()))
        };
        if self.options.visible_only != Some(false) && hits.len() > 1 {
            let open = context.unoccluded_distance(&ray, Role::OCCLUDING);
            hits.retain(|hit| hit.distance <= open);
        }
        if self.options.point_size > 0.0 {
            let (progress, eye) = (Progress::new(None), self.view.eye);
            let mut tester = VisibilityTester::new(&context, Screen::of(self.view), &self.options, &progress);
            hits.retain(|hit| {
                context.instance(hit.object.0.slot, eye).is_some_and(|instance| {
                    let corners = &[DVec3::from(hit.point) - eye];
                    tester.is_point_visible(
                        &Occludee { instance: &instance, prim_index: None, corners },
                        self.cursor,
                    )
                })
            });
        }
        hits.iter().map(|hit| Snapped::of_hit(hit, self.cursor)).collect()
    }

    pub(super) fn first_hit(&self) -> Option<Hit> {
        self.context.first_hit(&self.view.ray_in_viewport(self.cursor)?, &mut TraversalStats::default())
    }

    /// The best candidate, or `all` of them in order.
    fn near_cursor(&self, kind: Snap, wanted: GeometryFilter<'_>, all: bool) -> Vec<Snapped> {
        const GROWTH: f64 = 1.3;
        let Some(screen) =
            Screen::of(self.view).narrowed([self.cursor - self.radius, self.cursor + self.radius])
        else {
            return Vec::new();
        };
        let progress = Progress::new(None);
        let collector = RefCell::new(SnapCollector::new(self, screen, kind, all, &progress));
        let search = |radius, may_give_up| {
            collector.borrow_mut().start(radius, may_give_up);
            self.offer_all(&screen, &collector, wanted, all)
        };
        let limit = || collector.borrow().radius_of_best().min(self.radius + screen.epsilon);
        if search(limit(), !all).is_break() {
            // In such a crowd something is mostly visible close to the cursor, so the search works outward from there.
            let across = collector.borrow().tester.triangles_within(limit()).sqrt();
            let mut radius = limit() / across.clamp(8.0, 100.0);
            while search(radius, false).is_continue() && radius < limit() {
                radius = limit().min(GROWTH * radius);
            }
        }
        collector.borrow_mut().take_found()
    }

    /// Offers all that is within the collector's radius. Breaks if it gives up.
    fn offer_all(
        &self,
        screen: &Screen<'_>,
        collector: &RefCell<SnapCollector<'_>>,
        wanted: GeometryFilter<'_>,
        all: bool,
    ) -> ControlFlow<()> {
        let is_hidden = |bounds: &ScreenBounds| collector.borrow().rules_out(bounds);
        let (kind, radius) = (collector.borrow().kind, collector.borrow().radius);
        let traversal = ConeTraversal::new(&self.context, screen, self.cursor, radius);
        let steps = Cell::new(0);
        let narrow = |collector: &SnapCollector<'_>| {
            traversal.radius.set(collector.radius);
            // Projecting every box pays only in a long search.
            if steps.replace(steps.get() + 1) > 40 || collector.tester.knows_occluders() {
                traversal.is_hidden.set(Some(&is_hidden));
            }
        };
        let (mut previous, mut flow) = (None::<u32>, ControlFlow::Continue(()));
        traversal.objects(&mut |slot| {
            // Of copies in one place, the first object wins every tie.
            if !all
                && previous.is_some_and(|previous| previous < slot && self.context.is_copy(slot, previous))
            {
                return flow;
            }
            let geometry = self.context.tlas.unposed(self.context.scene, slot);
            let is_wanted = geometry.is_some_and(|geometry| kind.is_offered_by(geometry) && wanted(geometry));
            if let Some(instance) = is_wanted.then(|| self.context.instance(slot, self.view.eye)).flatten() {
                previous = Some(slot);

                flow = self.offer_object(&instance, screen, &traversal, collector, &narrow);
                narrow(&collector.borrow());
            }
            flow
        });
        flow
    }
}
