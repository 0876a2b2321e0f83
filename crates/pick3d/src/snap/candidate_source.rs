//! The candidates of one object, from its primitives to the collector: gathered in batches, and offered nearest first.

use std::mem::take;

use glam::{DVec2, DVec3};

use super::collector::{ANY_FACE, SnapCollector};
use super::{Feature, Snap};
use crate::base::{count_visits, set_bits, with_simd};
use crate::bvh::Leaf;
use crate::geometry::{FeatureIndex, Geometry, Meshlet, Primitives, RunCache};
use crate::traverse::{Cull, Instance, MeshletCuller};

/// A vertex, a side or the whole of a primitive, whose visibility is still to be tested.
#[derive(Clone, Copy)]
struct SnapCandidate {
    /// None of it is nearer to the cursor.
    pixels: f64,
    prim_index: u32,
    /// Lower first, so that both faces of an edge measure the very same distance. A vertex or a face is both.
    ends: [u32; 2],
    run: EdgeRun,
}

/// The candidates that have yet to be tested. It is kept from one object to the next for its memory.
#[derive(Default)]
pub(super) struct Pending(Vec<SnapCandidate>);

/// The edge, or the straight run of feature edges, that a side is part of.
#[derive(Clone, Copy)]
enum EdgeRun {
    Known([u32; 2]),
    /// That of the side with this number, if it is a feature edge.
    OfSide(u8),
}

pub(super) struct CandidateSource<'s> {
    instance: &'s Instance<'s>,
    primitives: Primitives<'s>,
    /// Of feature edges, if only those count.
    angle: Option<f64>,
    runs: RunCache,
    /// A side in the object's space, and its pixels from the cursor. The face across it mostly comes next.
    last_measured: Option<([DVec3; 2], f64)>,
    pending: &'s mut Vec<SnapCandidate>,
    /// How many candidates may be pending.
    batch: usize,
    /// Whether only the best is wanted, and no face can take it away.
    merges_duplicates: bool,
}

impl<'s> CandidateSource<'s> {
    pub(super) fn new(
        collector: &SnapCollector<'_>,
        instance: &'s Instance<'s>,
        primitives: Primitives<'s>,
        angle: Option<f64>,
        Pending(pending): &'s mut Pending,
    ) -> Self {
        Self {
            instance,
            primitives,
            angle,
            runs: RunCache::default(),
            last_measured: None,
            pending,
            batch: 1,
            merges_duplicates: !collector.keeps_all
                && instance.cull == Cull::None
                && !(instance.has_cutouts || instance.filters_prims()),
        }
    }

    /// Whether it is time to [resolve](Self::resolve) the pending candidates.
    pub(super) fn is_full(&self) -> bool {
        self.pending.len() >= self.batch
    }

    /// Adds the edges in a leaf of the index's tree.
    pub(super) fn add_feature_edges(
        &mut self,
        collector: &mut SnapCollector<'_>,
        index: &FeatureIndex,
        leaf: &Leaf,
    ) {
        for side in index.edges_in(leaf) {
            let run = index.changed().map_or(EdgeRun::Known(side.run), |_| EdgeRun::OfSide(side.side));
            self.add(collector, side.prim_index, side.ends, run);
        }
    }

    /// Adds what a leaf with no meshlet offers.
    pub(super) fn add_primitives(&mut self, collector: &mut SnapCollector<'_>, leaf: Leaf) {
        for prim_index in leaf.prim_indices {
            self.parts(collector.kind, prim_index, |source, _, ends, run| {
                source.add(collector, prim_index, ends, run)
            });
        }
    }

    /// Shows `visit` what a primitive offers: the number of its corner or side, its ends and its run.
    #[inline(always)]
    fn parts(
        &mut self,
        kind: Snap,
        prim_index: u32,
        mut visit: impl FnMut(&mut Self, usize, [u32; 2], EdgeRun),
    ) {
        let (primitives, vertices) = (self.primitives, self.primitives.vertices(prim_index..prim_index + 1));
        if kind == Snap::FACE {
            let face = primitives.prim_ids(prim_index..prim_index + 1).first().copied();
            visit(self, 0, [face.unwrap_or(0); 2], EdgeRun::OfSide(0));
        } else if kind == Snap::VERTEX {
            for (corner, &vertex) in vertices.iter().enumerate() {
                visit(self, corner, [vertex; 2], EdgeRun::Known([vertex; 2]));
            }
        } else if !vertices.is_empty() {
            for side in primitives.sides(prim_index) {
                let [a, b] =
                    [vertices[usize::from(side)], vertices[(usize::from(side) + 1) % vertices.len()]];
                let ends = [a.min(b), a.max(b)];
                visit(
                    self,
                    side.into(),
                    ends,
                    if self.angle.is_some() { EdgeRun::OfSide(side) } else { EdgeRun::Known(ends) },
                );
            }
        }
    }

    #[inline]
    fn add(&mut self, collector: &mut SnapCollector<'_>, prim_index: u32, ends: [u32; 2], run: EdgeRun) {
        let mut candidate = SnapCandidate { pixels: 0.0, prim_index, ends, run };
        self.measure(collector, &mut candidate);
        if candidate.pixels <= collector.radius {
            self.push(candidate);
        }
    }

    #[inline(always)]
    fn push(&mut self, candidate: SnapCandidate) {
        // In a smaller batch, duplicates cost little, and the sooner it fills, the sooner the radius comes in.
        const LARGE_BATCH: usize = 256;
        self.pending.push(candidate);
        if self.batch > LARGE_BATCH && self.merges_duplicates {
            self.merge_last();
        }
    }

    /// Of candidates in the very same place, only the one that wins the tie is kept. They mostly come in a row.
    fn merge_last(&mut self) {
        let position = |vertex| self.primitives.positions().get(vertex);
        let coincide =
            |a: [u32; 2], b: [u32; 2]| position(a[0]) == position(b[0]) && position(a[1]) == position(b[1]);
        if let [.., last, new] = &mut self.pending[..]
            && (last.pixels - new.pixels).abs() < 0.01
            && let (EdgeRun::Known(last_run), EdgeRun::Known(run)) = (last.run, new.run)
            && coincide(last.ends, new.ends)
            && (last.ends == last_run && new.ends == run || coincide(last_run, run))
        {
            *last = if run < last_run { *new } else { *last };
            self.pending.pop();
        }
    }

    pub(super) fn add_meshlet(
        &mut self,
        collector: &mut SnapCollector<'_>,
        culler: &mut MeshletCuller,
        meshlet: &Meshlet<'_>,
        leaf: &Leaf,
        has_every_face: bool,
    ) {
        let (instance, kind, radius) = (self.instance, collector.kind, collector.radius);
        // Where faces are culled, filtered or cut out, a vertex must be tried in each of its faces.
        if kind == Snap::VERTEX && has_every_face {
            // Few meshlets have more vertices than this, and growing by steps would take several allocations.
            self.pending.reserve(32);
            let (knows_occluders, contact_depth) =
                (collector.tester.knows_occluders(), instance.contact_depth());
            return with_simd!(simd => culler.vertices_near(simd, meshlet, radius, #[inline(always)] |at, distance| {
                let point = || instance.transform.transform_point3(meshlet.point(at, self.primitives.positions()));
                if !(knows_occluders && collector.rules_out_point(point(), contact_depth)) {
                    let ends = [meshlet.vertex(at); 2];
                    self.push(SnapCandidate { pixels: distance.into(), prim_index: ANY_FACE, ends, run: EdgeRun::Known(ends) });
                }
            }));
        }
        let nearby = with_simd!(simd => culler.triangles_within(simd, meshlet, DVec2::splat(radius)));
        let first = leaf.prim_indices.start;
        // The caller's filter is left until a candidate is tested.
        let nearby = if instance.calls_filter() {
            nearby
        } else {
            nearby & instance.kept_prims(leaf.prim_indices.clone())
        };
        count_visits(nearby.count_ones() as usize / 2);
        for index in set_bits(nearby.into()) {
            let corners = culler.corners(meshlet.local_indices_of(index as usize));
            let distances = match kind {
                Snap::VERTEX => culler.point_distances(corners),
                Snap::MIDPOINT if self.angle.is_none() && !collector.cuts_edges(instance) => {
                    culler.point_distances(corners.midpoints())
                }
                Snap::FACE => glam::Vec3A::splat(culler.triangle_distance(corners)),
                _ => culler.side_distances(corners),
            };
            if f64::from(distances.min_element()) <= radius {
                self.parts(kind, first + index, |source, at, ends, run| {
                    let pixels = f64::from(distances[at]);
                    if pixels <= radius {
                        source.push(SnapCandidate { pixels, prim_index: first + index, ends, run });
                    }
                });
            }
        }
    }

    /// Gives a candidate its exact distance, which is infinite if nothing of it can be snapped to.
    #[inline]
    fn measure(&mut self, collector: &SnapCollector<'_>, candidate: &mut SnapCandidate) {
        count_visits(1);
        let Self { instance, primitives, .. } = *self;
        let position = |vertex| primitives.positions().get(vertex);
        let from_eye = |point| instance.transform.transform_point3(point);
        let pixels = match (collector.kind, candidate.run) {
            (Snap::FACE, _) => instance
                .prim_corners(primitives, candidate.prim_index)
                .map_or(f64::NAN, |corners| collector.triangle_distance(instance, &corners)),
            (Snap::VERTEX, _) => collector.point_distance(from_eye(position(candidate.ends[0]))),
            (kind, run) => {
                let run =
                    if let (Snap::MIDPOINT, EdgeRun::Known(run)) = (kind, run) { Some(run) } else { None };
                let [a, b] = run.unwrap_or(candidate.ends);
                let ends @ [a, b] = [position(a), position(b)];
                let pixels = match self.last_measured {
                    Some((last, pixels)) if last == ends => pixels,
                    _ if run.is_some() => {
                        collector.point_distance(from_eye(collector.middle(instance, ends)))
                    }
                    _ => collector.distance(instance, &[from_eye(a), from_eye(b)]),
                };
                self.last_measured = Some((ends, pixels));
                pixels
            }
        };
        candidate.pixels = if pixels.is_nan() { f64::INFINITY } else { pixels };
    }

    /// Offers the pending candidates, the nearest first.
    pub(super) fn resolve(&mut self, collector: &mut SnapCollector<'_>) {
        let mut pending = take(self.pending);
        // The nearest point, or the nearest few of anything, mostly hold the best. The others then need no sorting.
        let counts: &[usize] = if collector.is_for_points() { &[1, 64] } else { &[64] };
        for &nearest in counts {
            if pending.len() > nearest {
                pending.select_nth_unstable_by(nearest - 1, by_pixels);
                self.offer_in_order(collector, &mut pending[..nearest]);
                pending.drain(..nearest);
                pending.retain(|it| it.pixels <= collector.radius);
            }
        }
        self.offer_in_order(collector, &mut pending);
        pending.clear();
        (*self.pending, self.batch) = (pending, collector.next_batch(self.batch));
    }

    fn offer_in_order(&mut self, collector: &mut SnapCollector<'_>, mut rest: &mut [SnapCandidate]) {
        rest.sort_unstable_by(by_pixels);
        while let Some((first, others)) = rest.split_first_mut()
            && first.pixels <= collector.radius
        {
            // Those that f32 cannot tell from the first are put in their exact order. A point is measured when offered.
            let mut close = 0;
            if !collector.is_for_points() {
                self.measure(collector, first);
                let limit = if first.pixels <= collector.radius { first.pixels } else { f64::NEG_INFINITY };
                close = others
                    .iter_mut()
                    .take_while(|it| it.pixels <= limit)
                    .map(|it| self.measure(collector, it))
                    .count();
            }
            let batch;
            (batch, rest) = rest.split_at_mut(1 + close);
            batch.sort_unstable_by(by_pixels);
            for candidate in batch {
                if collector.gives_up() {
                    return;
                } else if candidate.pixels <= collector.radius {
                    self.offer(collector, candidate);
                }
            }
        }
    }

    fn offer(
        &mut self,
        collector: &mut SnapCollector<'_>,
        &SnapCandidate { pixels, prim_index, ends, run }: &SnapCandidate,
    ) {
        let Self { instance, primitives, angle, .. } = *self;
        let geometry = &instance.bounded.geometry;
        if collector.kind == Snap::FACE {
            if let Some(corners) = instance.prim_corners(primitives, prim_index) {
                collector.offer_triangle(instance, Some(prim_index), &corners, pixels);
            }
        } else if collector.kind == Snap::VERTEX {
            let feature = geometry.as_marker().map_or(Feature::Vertex(ends[0]), |_| Feature::Marker);
            collector.offer_point(
                instance,
                prim_index,
                [[0; 2]; 2],
                feature,
                primitives.positions().get(ends[0]),
            );
        } else if let Some(run) = match (run, geometry, angle) {
            _ if ends[0] == ends[1] => None,
            (EdgeRun::Known(run), ..) => Some(run),
            (EdgeRun::OfSide(side), Geometry::Mesh(mesh), Some(angle)) => {
                mesh.feature_run(prim_index, side.into(), angle, &instance.transform.matrix3, &mut self.runs)
            }
            (_, Geometry::Polylines(lines), _) => Some(lines.run(prim_index, &mut self.runs)),
            _ => None,
        } {
            collector.offer_side(instance, primitives, prim_index, ends, run, pixels);
        }
    }
}

/// Of those that tie, as a fan's spokes do at its hub, the winner comes first and spares the rest their rays.
fn by_pixels(a: &SnapCandidate, b: &SnapCandidate) -> std::cmp::Ordering {
    a.pixels.total_cmp(&b.pixels).then(a.ends.cmp(&b.ends))
}
