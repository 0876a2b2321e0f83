//! Building [`Curves`], a chain at a time.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::chains::{MOST_EDGES, for_each_chain};
use super::circle::CircleFit;
use super::curves::{Curves, ObjectCircle, PrimSide, Run, Span};
use super::segmentation::{Bends, Segmentation, bends};
use crate::base::{Csr, hash_point};
use crate::bvh::BvhFrame;
use crate::geometry::blas::Blas;
use crate::geometry::positions::Positions;
use crate::geometry::topology::precision::Straightness;
use crate::math::{greatest_stretch, length, unit};

/// It measures in a space that is similar to the world, and in which the geometry is about one unit wide.
pub(in crate::geometry) struct CurveBuilder {
    curves: Curves,
    /// From the frame to that space.
    matrix: DMat3,
    /// The most that a length in the geometry grows on the way there.
    stretch: f64,
    precision: f64,
    angle: f64,
}

impl CurveBuilder {
    /// `positions` are those of the welded vertices. Turns are measured after `to_world`.
    pub(in crate::geometry) fn new<const N: usize>(
        blas: &Blas<N>,
        positions: &Positions,
        angle: f64,
        to_world: &DMat3,
    ) -> Self {
        let (frame, matrix) = (blas.tree.frame, *to_world * length(to_world.x_axis).recip());
        let curves = Curves {
            positions: positions.clone(),
            frame,
            edges: Vec::new(),
            sides: Csr::new(0, std::iter::empty()),
            edges_at: Vec::new(),
            runs: Vec::new(),
            spans: Vec::new(),
            corners: Vec::new(),
            trees: Default::default(),
        };
        let stretch = frame.scale * greatest_stretch(matrix);
        Self { curves, matrix, stretch, precision: blas.precision, angle }
    }

    /// From the sides that are feature edges, each with its welded ends.
    pub(in crate::geometry) fn build(mut self, sides: &[(PrimSide, [u32; 2])]) -> Curves {
        let (positions, frame, matrix) = (self.curves.positions.clone(), self.curves.frame, self.matrix);
        let sorted = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
        let ends_of = |&(_, welded): &(PrimSide, [u32; 2])| {
            let [a, b] = welded.map(|vertex| positions.get(vertex));
            (a != b && (b - a).is_finite()).then(|| sorted(welded))
        };
        let mut edges: Vec<[u32; 2]> = sides.iter().filter_map(ends_of).collect();
        edges.sort_unstable();
        edges.dedup();
        for_each_chain(&edges, |vertex| matrix * frame.local(positions.get(vertex)), |chain| self.add(chain));

        let numbered = || self.curves.edges.iter().copied().zip(0..);
        let mut by_ends: Vec<([u32; 2], u32)> = numbered().map(|(ends, edge)| (sorted(ends), edge)).collect();
        by_ends.sort_unstable();
        let number = |side| Some(by_ends[edges.binary_search(&ends_of(side)?).ok()?].1);
        let sides: Vec<_> = sides.iter().filter_map(|side| Some((number(side)?, side.0))).collect();
        let hash = |vertex: u32| hash_point(positions.get(vertex)) as u32;
        self.curves.edges_at =
            numbered().flat_map(|(ends, edge)| ends.map(|end| [hash(end), edge])).collect();
        self.curves.edges_at.sort_unstable();
        self.curves.sides = Csr::new(edges.len(), sides.iter().copied());
        self.curves.corners = self.corners();
        self.curves
    }

    fn point(&self, vertex: u32) -> DVec3 {
        self.matrix * self.curves.frame.local(self.curves.point(vertex))
    }

    fn points(&self, vertices: &[u32]) -> Vec<DVec3> {
        vertices.iter().map(|&vertex| self.point(vertex)).collect()
    }

    fn straightness(&self, vertices: &[u32]) -> Straightness {
        Straightness::new(
            &self.curves.positions,
            self.precision,
            vertices,
            BvhFrame::REACH / self.curves.frame.scale,
            self.stretch,
        )
    }

    fn add(&mut self, chain: &mut Vec<u32>) {
        if chain.len() == 2 {
            return self.push(chain, &[0, 1], &Segmentation::default(), false);
        }
        let (straightness, angle) = (self.straightness(chain), self.angle);
        let is_closed = chain.len() > 3 && chain[0] == chain[chain.len() - 1];
        if is_closed {
            start_at(chain, sharpest(&self.points(chain)));
        }
        let mut bends = bends(&self.points(chain), straightness);
        let at_bends = |chain: &[u32], bends: &[usize]| -> Vec<DVec3> {
            bends.iter().map(|&at| self.point(chain[at])).collect()
        };
        let (error, steps) = (straightness.error, bends.len() - 1);
        let mut points = at_bends(chain, &bends);
        let (mut circle, mut is_smooth) = (None, false);
        if is_closed {
            // Twice round, every curve is once seen whole. The loop starts again at a corner, if it has one.
            let twice = [&points[..steps], &points].concat();
            let twice = Bends { points: &twice, error, angle };
            circle = Bends { points: &points, error, angle }.circle();
            let corner = if circle.is_some() {
                (1..=steps).find(|&at| twice.is_sharp(at, angle))
            } else {
                let Segmentation { arcs, corners } = twice.segmentation();
                let is_in_arc = |at: usize| arcs.iter().any(|(arc, _)| arc.start < at && at < arc.end);
                corners
                    .into_iter()
                    .filter(|&at| at.abs_diff(steps) <= steps.div_ceil(2))
                    .find(|&at| !is_in_arc(at))
            };
            is_smooth = corner.is_none();
            let (first, edges) = (corner.map_or(0, |at| at % steps), chain.len() - 1);
            let offset = bends[first];
            start_at(chain, offset);
            bends =
                (first..=first + steps).map(|at| bends[at % steps] + at / steps * edges - offset).collect();
            points = at_bends(chain, &bends);
        }
        let shape = Bends { points: &points, error, angle };
        let segmentation = match circle {
            Some(fit) => Segmentation {
                arcs: vec![(0..steps, fit)],
                corners: (1..steps).filter(|&at| shape.is_sharp(at, angle)).collect(),
            },
            None => shape.segmentation(),
        };
        self.push(chain, &bends, &segmentation, is_smooth && segmentation.corners.is_empty());
    }

    /// `is_loop` says that the chain is one closed curve, with no corner.
    fn push(&mut self, chain: &[u32], bends: &[usize], segmentation: &Segmentation, is_loop: bool) {
        let (first_edge, first_run) = (self.curves.edges.len(), self.curves.runs.len());
        let runs = |steps: &Range<usize>| (first_run + steps.start) as u32..(first_run + steps.end) as u32;
        self.curves.edges.extend(chain.windows(2).map(|ends| [ends[0], ends[1]]));
        let mut start = 0;
        for end in segmentation.corners.iter().copied().chain([bends.len() - 1]) {
            let curve = self.curves.spans.len() as u32;
            self.curves.spans.push(Span { runs: runs(&(start..end)), is_closed: is_loop, circle: None });
            for ends in bends[start..=end].windows(2) {
                let edges = (first_edge + ends[0]) as u32..(first_edge + ends[1]) as u32;
                let bulge = self.bulge(&chain[ends[0]..=ends[1]]);
                self.curves.runs.push(Run { edges, bulge, curve, arc: None });
            }
            start = end;
        }
        for (steps, fit) in &segmentation.arcs {
            let (circle, runs) = (Some(self.in_object_space(fit)), runs(steps));
            let Curves { spans, runs: all_runs, .. } = &mut self.curves;
            let mut arc = all_runs[runs.start as usize].curve;
            if spans[arc as usize].runs != runs {
                arc = spans.len() as u32;
                let is_closed = chain[bends[steps.start]] == chain[bends[steps.end]];
                spans.push(Span { runs: runs.clone(), is_closed, circle });
            }
            for run in &mut all_runs[runs.start as usize..runs.end as usize] {
                let curve = &mut spans[run.curve as usize];
                (run.arc, curve.circle) = (Some(arc), circle.filter(|_| curve.runs.len() > 1));
            }
        }
    }

    fn bulge(&self, run: &[u32]) -> f64 {
        let &[first, ref inner @ .., last] = run else { return 0.0 };
        let offset = |vertex: u32| self.curves.point(vertex) - self.curves.point(first);
        let distance = |&vertex: &u32| length(unit(offset(last)).unwrap_or_default().cross(offset(vertex)));
        inner.iter().map(distance).fold(0.0, f64::max)
    }

    fn in_object_space(&self, fit: &CircleFit) -> ObjectCircle {
        let back = self.matrix.inverse() * self.curves.frame.scale.recip();
        let across = fit.normal.any_orthonormal_vector() * fit.radius;
        ObjectCircle {
            centre: self.curves.frame.anchor + back * fit.centre,
            radii: [across, fit.normal.cross(across)].map(|radius| back * radius),
        }
    }

    fn corners(&self) -> Vec<u32> {
        let (curves, mut corners) = (&self.curves, Vec::new());
        for span in curves.spans.iter().filter(|span| !span.is_closed) {
            let edges = curves.edges_of(span);
            let ([first, second], [before_last, last]) =
                (curves.edge_ends(edges.start), curves.edge_ends(edges.end - 1));
            for (end, inner) in [(first, second), (last, before_last)] {
                let mut others =
                    curves.edges_at(curves.point(end)).take(MOST_EDGES).filter(|edge| !edges.contains(edge));
                if !others.any(|other| self.merges_into(span, [inner, end], other)) {
                    corners.push(end);
                }
            }
        }
        corners.sort_unstable();
        corners.dedup();
        corners
    }

    /// Whether the last edge of a span only joins the curve of another edge, as the two sides of a crack do.
    fn merges_into(&self, span: &Span, [inner, end]: [u32; 2], other: u32) -> bool {
        /// The sine of the widest crack.
        const WIDEST: f64 = 0.03;
        let (curves, [a, b]) = (&self.curves, self.curves.edge_ends(other));
        let vertices = [inner, end, if a == end { b } else { a }];
        let [from, here, to] = vertices.map(|vertex| self.point(vertex));
        let (own, theirs) = (from - here, to - here);
        if a != end && b != end || own.cross(theirs).length() > WIDEST * own.length() * theirs.length() {
            return false;
        }
        let curve = curves.span(curves.run(curves.run_of(other)).curve);
        if curve.runs.len() == 1 {
            return span.runs.len() == 1
                && own.dot(theirs) < 0.0
                && self.straightness(&vertices).deviation(here, [from, to]) <= 1.0;
        }
        let ends = [curves.run_ends(curve.runs.start)[0], curves.run_ends(curve.runs.end - 1)[1]];
        // A straight side that is tangent to a fine curve is much longer than its edges.
        (curve.is_closed || !ends.contains(&end))
            && own.dot(theirs) > 0.0
            && own.length() < 3.0 * theirs.length()
    }
}

/// Where a closed chain turns most, which is not within a straight run.
fn sharpest(points: &[DVec3]) -> usize {
    let count = points.len() - 1;
    let direction = |step: usize| (points[step + 1] - points[step]).normalize_or_zero();
    let turn = |at: usize| direction((at + count - 1) % count).distance_squared(direction(at));
    (0..count).map(|at| (turn(at), at)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, at)| at)
}

fn start_at(closed: &mut Vec<u32>, first: usize) {
    closed.pop();
    closed.rotate_left(first);
    closed.push(closed[0]);
}
