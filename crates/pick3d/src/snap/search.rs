//! A snap: what is under the cursor, and then what is near it, from front to back with a shrinking radius.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::{DVec2, DVec3};

use super::candidate_source::Pending;
use super::collector::SnapCollector;
use super::instance_curves::{InstanceCurves, instance_of};
use super::on_curves::CurveWalk;
use super::ranking::Precedence;
use super::{DEFAULT_FEATURE_ANGLE, Snap, Snapped};
use crate::base::{Error, Progress};
use crate::camera::View;
use crate::geometry::Geometry;
use crate::scene::Role;
use crate::screen::{Screen, ScreenBounds};
use crate::traverse::{Accuracy, ConeTraversal, Instance, QueryContext, QueryOptions};
use crate::visibility::{Occludee, VisibilityTester};

pub(crate) type GeometryFilter<'w> = &'w dyn Fn(&Geometry) -> bool;

#[derive(Clone, Copy)]
pub(crate) struct SnapSearch<'a> {
    pub(crate) context: QueryContext<'a>,
    pub(crate) view: &'a View,
    pub(crate) options: QueryOptions,
    pub(crate) cursor: DVec2,
    pub(crate) radius: f64,
    /// Whether any kind for measuring is asked for.
    pub(crate) measures: bool,
    /// Objects of a lower rank are not found, but still hide.
    pub(crate) least_precedence: Option<Precedence>,
    /// Whether a list of all needs only the best of each object.
    pub(crate) is_per_object: bool,
    /// The work that is left for showing that surfaces of that rank are hidden. Once it is spent, none is found.
    pub(crate) budget: Option<&'a AtomicUsize>,
}

type SlotVisitor<'v> = &'v mut dyn FnMut(u32) -> ControlFlow<()>;

impl<'a> SnapSearch<'a> {
    /// The same search, ready for these kinds.
    pub(crate) fn for_kinds(mut self, kinds: Snap) -> Result<Self, Error> {
        let has_start = self.options.perpendicular_from.is_some() || !kinds.has_any(Snap::PERPENDICULAR);
        Error::unless(has_start, "a perpendicular", "needs a point to start from")?;
        (self.context, self.options.small_size) = (self.context.with_outlines(), None);
        if kinds.is_for_measuring() {
            (self.measures, self.options.feature_angle) = (true, Some(self.curve_angle()));
        }
        Ok(self)
    }

    pub(super) fn curve_angle(&self) -> f64 {
        self.options.feature_angle.unwrap_or(DEFAULT_FEATURE_ANGLE)
    }

    pub(crate) fn best(&self, kind: Snap, wanted: GeometryFilter<'_>) -> Option<Snapped> {
        if kind == Snap::FACE_CENTER {
            return self.face_centres().first().copied();
        }
        let under_cursor = (kind == Snap::FACE).then(|| self.surfaces_under_cursor(false).pop()).flatten();
        under_cursor.or_else(|| self.near_cursor(kind, wanted, false).pop())
    }

    pub(crate) fn all(&self, kind: Snap, wanted: GeometryFilter<'_>) -> Vec<Snapped> {
        let mut found = match kind {
            Snap::FACE => self.surfaces_under_cursor(true),
            Snap::FACE_CENTER => self.face_centres(),
            _ => Vec::new(),
        };
        if kind != Snap::FACE_CENTER {
            // Rounding depends on the order in which occluders are met, and the first must be the very same as the best.
            found.extend([false, true].into_iter().flat_map(|all| self.near_cursor(kind, wanted, all)));
        }
        let mut known = HashSet::new();
        found.retain(|snapped| known.insert((snapped.object, snapped.section, snapped.ids())));
        found
    }

    /// These come from the ray, so that a snap agrees with a pick, and is exact on a shape.
    pub(super) fn surfaces_under_cursor(&self, all: bool) -> Vec<Snapped> {
        let Some(ray) = self.view.ray_in_viewport(self.cursor) else { return Vec::new() };
        let context = QueryContext { accuracy: Accuracy::Exact, ..self.context };
        let mut hits = if self.least_precedence.is_some() {
            self.admitted_hits(&context, &ray)
        } else if all {
            context.all_hits(&ray)
        } else {
            Vec::from_iter(context.first_hit(&ray))
        };
        if self.options.visible_only != Some(false)
            && hits.len() > usize::from(self.least_precedence.is_none())
        {
            let open = context.unoccluded_distance(&ray, Role::OCCLUDING);
            hits.retain(|hit| hit.distance <= open);
        }
        hits.truncate(if all { usize::MAX } else { 1 });
        let mut found: Vec<Snapped> = hits.iter().map(|hit| Snapped::of_hit(hit, self.cursor)).collect();
        if self.options.point_size > 0.0 {
            let progress = Progress::new(None);
            let mut tester = VisibilityTester::new(&context, Screen::of(self.view), &self.options, &progress);
            found.retain(|hit| {
                self.instance_of_surface(hit).is_some_and(|instance| {
                    let corners = &[DVec3::from(hit.point) - self.view.eye];
                    tester.is_point_visible(
                        &Occludee { instance: &instance, prim_index: None, corners },
                        self.cursor,
                    )
                })
            });
        }
        found
    }

    /// The object that a ray has hit, or its cap.
    pub(super) fn instance_of_surface(&self, hit: &Snapped) -> Option<Instance<'a>> {
        instance_of(&self.context, (hit.object, hit.section), Geometry::is_surface, self.view.eye)
    }

    /// The best candidate, or `all` of them in order.
    fn near_cursor(&self, kind: Snap, wanted: GeometryFilter<'_>, all: bool) -> Vec<Snapped> {
        let Some(screen) =
            Screen::of(self.view).narrowed([self.cursor - self.radius, self.cursor + self.radius])
        else {
            return Vec::new();
        };
        let progress = Progress::new(None);
        let collector = RefCell::new(SnapCollector::new(
            &self.context,
            &self.options,
            (screen, self.cursor),
            kind,
            all,
            &progress,
        ));
        collector.borrow_mut().is_per_object = self.is_per_object;
        let search = |radius, work_limit| {
            collector.borrow_mut().start(radius, work_limit);
            self.offer_all(&screen, &collector, wanted, all)
        };
        let to_corner = (self.cursor - screen.window[0]).max(screen.window[1] - self.cursor).length();
        let radius = self.radius.min(to_corner) + screen.epsilon;
        if let Some(budget) = self.budget.filter(|_| kind == Snap::FACE && self.least_precedence.is_some()) {
            let left = budget.load(Relaxed);
            collector.borrow_mut().tester.budget = Some(left);
            _ = (left > 0).then(|| search(radius, 0));
            budget.store(left.saturating_sub(collector.borrow().tester.work), Relaxed);
            if budget.load(Relaxed) == 0 {
                return Vec::new();
            }
        } else if kind.has_any(Snap::INTERSECTION | Snap::APPARENT_INTERSECTION) {
            collector.borrow_mut().start(radius, 0);
            self.offer_crossings(&screen, &mut collector.borrow_mut(), all);
        } else if search(radius, if all { usize::MAX } else { 0 }).is_break() {
            search_outward(&collector, radius, search);
        }
        if kind == Snap::CENTER {
            let radius = radius.min(collector.borrow().radius_of_best());
            collector.borrow_mut().start(radius, usize::MAX);
            self.offer_centres(&collector, all);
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
        let rejects = |bounds: &ScreenBounds| collector.borrow().rules_out(bounds);
        let (kind, radius) = (collector.borrow().kind, collector.borrow().radius);
        let traversal = ConeTraversal::new(&self.context, screen, self.cursor, radius);
        let steps = Cell::new(0);
        let narrow = |collector: &SnapCollector<'_>| {
            traversal.radius.set(collector.radius);
            // Projecting every box pays only in a long search.
            if steps.replace(steps.get() + 1) > 40 || collector.tester.knows_occluders() {
                traversal.rejects.set(Some(&rejects));
            }
        };
        let (is_on_curves, mut pending) =
            (kind.is_for_measuring() || self.measures && kind == Snap::MIDPOINT, Pending::default());
        let wanted = |geometry: &Geometry| kind.is_offered_by(geometry) && wanted(geometry);
        self.visit_instances(|visit| traversal.objects(visit), &wanted, all, &mut |instance| {
            let flow = if kind == Snap::VERTEX && instance.record.section().is_some() {
                ControlFlow::Continue(())
            } else if is_on_curves {
                let from = self.options.perpendicular_from.unwrap_or_default() - self.view.eye;
                InstanceCurves::new(instance, self.curve_angle()).map_or(
                    ControlFlow::Continue(()),
                    |placed| {
                        CurveWalk { placed: &placed, traversal: &traversal, collector, narrow: &narrow }
                            .offer(from)
                    },
                )
            } else {
                self.offer_object(&instance, screen, &traversal, collector, &narrow, &mut pending)
            };
            if all && self.is_per_object {
                collector.borrow_mut().radius = radius;
            }
            narrow(&collector.borrow());
            flow
        })
    }

    /// Shows `visit` each wanted instance of the objects that `walk` reaches, until it breaks.
    #[inline]
    pub(super) fn visit_instances(
        &self,
        walk: impl FnOnce(SlotVisitor<'_>),
        wanted: GeometryFilter<'_>,
        takes_copies: bool,
        visit: &mut impl FnMut(Instance<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (mut previous, mut flow) = (None::<u32>, ControlFlow::Continue(()));
        walk(&mut |slot| {
            // Of copies in one place, the first object wins every tie.
            let is_copy = |previous| previous < slot && self.context.is_copy(slot, previous);
            if (takes_copies || !previous.is_some_and(is_copy))
                && self.context.tlas.unposed(self.context.scene, slot).is_some_and(wanted)
                && self.admits(self.context.record(slot).id)
                && let Some(instance) = self.context.instance(slot, self.view.eye)
            {
                (previous, flow) = (Some(slot), visit(instance));
            }
            flow
        });
        flow
    }
}

/// In a crowd something is mostly visible close to the cursor, so this widens a small radius until it finds something.
/// `search` takes a radius and the work after which the collector gives up.
fn search_outward(
    collector: &RefCell<SnapCollector<'_>>,
    radius: f64,
    search: impl Fn(f64, usize) -> ControlFlow<()>,
) {
    const WORK_LIMIT: usize = 40_000;
    let limit = || collector.borrow().radius_of_best().min(radius);
    let mut step = limit() / collector.borrow().tester.triangles_within(limit()).sqrt().clamp(8.0, 1e6);
    let (mut searched, mut work_limit, mut last_work) = (0.0, WORK_LIMIT, 0);
    while searched < limit() {
        let radius = limit().min(searched + step);
        let (flow, work) = (search(radius, work_limit), collector.borrow().tester.work);
        if flow.is_break() {
            (step, work_limit) = ((limit().min(radius) - searched) / 4.0, work.saturating_mul(3) / 2);
        } else {
            // Passes that cost much, whatever their radius, had better be few.
            let is_flat = work > WORK_LIMIT / 4 && 3 * work < 4 * last_work;
            step = if is_flat { 3.0 * radius } else { (2.0 * step).min(0.3 * radius) };
            (searched, work_limit, last_work) = (radius, work_limit.max(2 * work), work);
        }
    }
}
