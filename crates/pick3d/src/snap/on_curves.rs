//! Finding the corners, midpoints, perpendiculars and arcs of one object that appear near the cursor.

use std::cell::RefCell;
use std::ops::ControlFlow;

use glam::DVec3;

use super::collector::SnapCollector;
use super::instance_curves::{InstanceCurves, kept_by_sections};
use super::{Feature, Snap};
use crate::base::count_visits;
use crate::geometry::ItemTree;
use crate::math::rescaled;
use crate::traverse::{ConeTraversal, break_if};

/// Goes through the trees of one object's curves.
pub(super) struct CurveWalk<'w, 't, 'c> {
    pub(super) placed: &'w InstanceCurves<'w>,
    pub(super) traversal: &'w ConeTraversal<'t, 't>,
    pub(super) collector: &'w RefCell<SnapCollector<'c>>,
    /// Passes on to the traversal what the collector has learnt.
    pub(super) narrow: &'w dyn Fn(&SnapCollector<'_>),
}

impl CurveWalk<'_, '_, '_> {
    /// Offers those of the collector's kind. `from` is where perpendiculars start, less the eye.
    pub(super) fn offer(&self, from: DVec3) -> ControlFlow<()> {
        let placed = self.placed;
        let (kind, is_cut) =
            (self.collector.borrow().kind, self.collector.borrow().cuts_edges(&placed.instance));
        let kept = |run: u32| {
            if is_cut { kept_by_sections(&placed.instance, placed.run_points(run)) } else { Some([0.0, 1.0]) }
        };
        match kind {
            Snap::CENTER => self.offer_arcs(),
            Snap::MIDPOINT => self.offer_on_runs(
                |run| [kept(run).map(|[from, to]| from.midpoint(to))],
                |run| Feature::Midpoint(placed.run_numbers(run)),
            ),
            Snap::PERPENDICULAR => self.offer_on_runs(
                |run| [foot(placed, run, from)],
                |run| Feature::Perpendicular(placed.run_numbers(run)),
            ),
            // Where a mesh's edges are cut, its outline has the corners.
            _ if is_cut && !placed.instance.bounded.geometry.is_surface() => {
                self.offer_corners()?;
                self.collector.borrow_mut().wants_only_cuts = true;
                let cuts = |run| kept(run).unwrap_or_default().map(|at| (0.0 < at && at < 1.0).then_some(at));
                let flow = self.offer_on_runs(cuts, |_| Feature::Corner { vertex: None });
                self.collector.borrow_mut().wants_only_cuts = false;
                flow
            }
            _ => self.offer_corners(),
        }
    }

    /// Measures the items in the cone, and offers those in range in batches, the nearest first.
    pub(super) fn offer_items(
        &self,
        items: &ItemTree,
        measure: impl Fn(&SnapCollector<'_>, u32) -> f64,
        offer: impl Fn(&mut SnapCollector<'_>, u32, f64),
    ) -> ControlFlow<()> {
        let resolve = |collector: &mut SnapCollector<'_>, pending: &mut Vec<(f64, u32)>| {
            pending.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for (pixels, item) in pending.drain(..) {
                if pixels <= collector.radius && !collector.gives_up() {
                    offer(collector, item, pixels);
                }
            }
        };
        let (mut pending, mut batch) = (Vec::new(), 1);
        if !items.is_empty() {
            self.traversal.leaves(&self.placed.instance, &items.tree, &|_| {}, &mut |leaf| {
                let collector = &mut *self.collector.borrow_mut();
                count_visits(leaf.prim_indices.len());
                let measured = items.items_in(&leaf).iter().map(|&item| (measure(collector, item), item));
                pending.extend(measured.filter(|&(pixels, _)| pixels <= collector.radius));
                if pending.len() >= batch {
                    resolve(collector, &mut pending);
                    batch = collector.next_batch(batch);
                }
                (self.narrow)(collector);
                break_if(collector.gives_up())
            })?;
        }
        let collector = &mut *self.collector.borrow_mut();
        resolve(collector, &mut pending);
        break_if(collector.gives_up())
    }

    fn offer_corners(&self) -> ControlFlow<()> {
        let placed @ InstanceCurves { curves, .. } = self.placed;
        self.offer_items(
            curves.corner_tree(),
            |collector, vertex| collector.point_distance(placed.point(vertex)),
            |collector, vertex, _| {
                let (local, feature) = (
                    curves.point(vertex),
                    Feature::Corner {
                        vertex: placed
                            .instance
                            .record
                            .section()
                            .is_none()
                            .then(|| placed.vertex_number(vertex)),
                    },
                );
                let edges = curves.edges_at(local).filter(|&edge| curves.edge_ends(edge).contains(&vertex));
                collector.offer_on_edges(placed, edges, feature, local, [0; 2]);
            },
        )
    }

    /// Offers the points at these fractions of the way along each run.
    fn offer_on_runs<const N: usize>(
        &self,
        fractions: impl Fn(u32) -> [Option<f64>; N],
        feature: impl Fn(u32) -> Feature,
    ) -> ControlFlow<()> {
        let placed @ InstanceCurves { instance, curves } = self.placed;
        let points = |run: u32| fractions(run).into_iter().flatten().map(move |at| curves.locate(run, at));
        self.offer_items(
            curves.run_tree(),
            |collector, run| {
                let pixels = points(run)
                    .map(|(at, _)| collector.point_distance(instance.transform.transform_point3(at)));
                pixels.fold(f64::INFINITY, f64::min)
            },
            |collector, run, _| {
                points(run).for_each(|(local, edges)| {
                    collector.offer_on_edges(placed, edges, feature(run), local, [0; 2])
                })
            },
        )
    }

    fn offer_arcs(&self) -> ControlFlow<()> {
        let placed @ InstanceCurves { instance, curves } = self.placed;
        self.offer_items(
            curves.arc_tree(),
            |collector, edge| {
                collector.distance(instance, &curves.edge_ends(edge).map(|it| placed.point(it)))
            },
            |collector, edge, pixels| {
                if let Some(arc) = curves.run(curves.run_of(edge)).arc {
                    collector.offer_arc(placed, curves.span(arc), edge, pixels);
                }
            },
        )
    }
}

/// The fraction of the way along a run at which a line from a point meets it squarely. Where a curve bends, its tangent
/// is between those of two runs, so the bend is the foot if each run's own lies just past it.
#[inline]
fn foot(placed: &InstanceCurves<'_>, run: u32, from: DVec3) -> Option<f64> {
    let [a, b] = placed.run_points(run);
    let along = rescaled(b - a);
    let fraction = (from - a).dot(along) / (b - a).dot(along);
    if (0.0..=1.0).contains(&fraction) {
        return Some(fraction);
    }
    let (end, point) = if fraction > 1.0 { (1, b) } else { (0, a) };
    let is_foot = match placed.beyond(run, end) {
        Some(next) => end == 1 && (from - point).dot(rescaled(next - point)) < 0.0,
        // Rounding may have put it just past the end.
        None => (from - point).dot(along).abs() <= placed.tolerance(run) * along.length(),
    };
    is_foot.then_some(end as f64)
}
