//! The straight runs, arcs and corners that a geometry's feature edges make under one transform.

use std::ops::Range;
use std::sync::OnceLock;

use glam::DVec3;

use crate::base::{Csr, Threads, hash_point};
use crate::bvh::{Bvh, BvhFrame, Leaf};
use crate::geometry::blas::Blas;
use crate::geometry::positions::Positions;
use crate::math::Bounds;

/// A side of a triangle, or a segment of a polyline. Several may lie along one edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PrimSide {
    pub(crate) prim_index: u32,
    /// Its own vertices, which are not welded, lower first.
    pub(crate) ends: [u32; 2],
}

/// Edges in a straight line.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) edges: Range<u32>,
    /// How far they stray from the line between its ends, in the geometry's space.
    pub(crate) bulge: f64,
    /// The span that reaches from corner to corner.
    pub(crate) curve: u32,
    /// The span of the whole arc that it is in. That is its curve, unless the arc has corners as a hexagon does.
    pub(crate) arc: Option<u32>,
}

/// Consecutive runs.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) runs: Range<u32>,
    pub(crate) is_closed: bool,
    pub(crate) circle: Option<ObjectCircle>,
}

/// In the geometry's space, the ellipse that the transform makes a circle of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ObjectCircle {
    pub(crate) centre: DVec3,
    /// From the centre to two of its points. The second is a quarter turn farther along.
    pub(crate) radii: [DVec3; 2],
}

/// Edges are numbered along their curves, and their ends are welded.
#[derive(Debug)]
pub(crate) struct Curves {
    pub(super) positions: Positions,
    pub(super) frame: BvhFrame,
    pub(super) edges: Vec<[u32; 2]>,
    pub(in crate::geometry) sides: Csr<PrimSide>,
    /// A hash of each end's position, with its edge, sorted.
    pub(super) edges_at: Vec<[u32; 2]>,
    pub(super) runs: Vec<Run>,
    pub(super) spans: Vec<Span>,
    pub(super) corners: Vec<u32>,
    pub(super) trees: Trees,
}

/// Each is built when a snap first needs it.
#[derive(Debug, Default)]
pub(super) struct Trees {
    corners: OnceLock<ItemTree>,
    runs: OnceLock<ItemTree>,
    meetings: OnceLock<ItemTree>,
    arcs: OnceLock<ItemTree>,
    centres: OnceLock<ItemTree>,
}

/// A tree over some of the things in [`Curves`].
#[derive(Debug)]
pub(crate) struct ItemTree {
    pub(crate) tree: Bvh,
    /// By prim index.
    items: Vec<u32>,
}

impl ItemTree {
    /// The frame must hold the items' vertices.
    pub(in crate::geometry) fn new<const N: usize>(
        positions: &Positions,
        frame: BvhFrame,
        items: impl Iterator<Item = (u32, [u32; N])>,
    ) -> Self {
        let (items, vertices): (Vec<_>, Vec<_>) = items.unzip();
        let Blas { tree, prim_ids, .. } = Blas::in_frame(positions.clone(), frame, &vertices, Threads::One);
        Self { tree, items: prim_ids.iter().map(|&at| items[at as usize]).collect() }
    }

    pub(crate) fn items_in(&self, leaf: &Leaf) -> &[u32] {
        &self.items[leaf.prim_indices.start as usize..leaf.prim_indices.end as usize]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.items.is_empty()
    }
}

impl Curves {
    pub(crate) fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    pub(crate) fn run_count(&self) -> u32 {
        self.runs.len() as u32
    }

    pub(crate) fn corner_count(&self) -> u32 {
        self.corners.len() as u32
    }

    /// Of the vertices that are corners.
    pub(crate) fn corner_tree(&self) -> &ItemTree {
        let corners = self.corners.iter().map(|&vertex| (vertex, [vertex]));
        self.trees.corners.get_or_init(|| ItemTree::new(&self.positions, self.frame, corners))
    }

    /// Of all the runs.
    pub(crate) fn run_tree(&self) -> &ItemTree {
        let runs = (0..self.run_count()).map(|run| (run, self.run_ends(run)));
        self.trees.runs.get_or_init(|| ItemTree::new(&self.positions, self.frame, runs))
    }

    /// Of the runs that meet others, which `find` lists when they are first asked for.
    pub(crate) fn meeting_tree(&self, find: impl FnOnce() -> Vec<u32>) -> &ItemTree {
        let with_ends = |run| (run, self.run_ends(run));
        self.trees
            .meetings
            .get_or_init(|| ItemTree::new(&self.positions, self.frame, find().into_iter().map(with_ends)))
    }

    /// Of the edges that are in arcs.
    pub(crate) fn arc_tree(&self) -> &ItemTree {
        let edges = self.runs.iter().filter(|run| run.arc.is_some()).flat_map(|run| run.edges.clone());
        self.trees.arcs.get_or_init(|| {
            ItemTree::new(&self.positions, self.frame, edges.map(|it| (it, self.edge_ends(it))))
        })
    }

    /// Of the spans that are whole arcs. The box of each holds its centre too.
    pub(crate) fn centre_tree(&self) -> &ItemTree {
        self.trees.centres.get_or_init(|| {
            let is_arc = |&(at, span): &(u32, &Span)| self.run(span.runs.start).arc == Some(at);
            let (mut arcs, mut extremes) = (Vec::new(), Vec::new());
            for (at, span) in (0..).zip(&self.spans).filter(is_arc) {
                let points =
                    self.edges_of(span).flat_map(|edge| self.edge_ends(edge)).map(|it| self.point(it));
                let Bounds { min, max } = Bounds::of(points.chain(span.circle.map(|circle| circle.centre)));
                arcs.push((at, [0, 1].map(|end| extremes.len() as u32 + end)));
                extremes.extend([min, max]);
            }
            let extremes = Positions::new(&extremes);
            ItemTree::new(&extremes, extremes.frame(), arcs.into_iter())
        })
    }

    #[inline]
    pub(crate) fn point(&self, vertex: u32) -> DVec3 {
        self.positions.get(vertex)
    }

    /// In the order of its curve.
    #[inline]
    pub(crate) fn edge_ends(&self, edge: u32) -> [u32; 2] {
        self.edges[edge as usize]
    }

    pub(crate) fn sides(&self, edge: u32) -> &[PrimSide] {
        self.sides.of(edge)
    }

    /// The edges that end at a point, ascending.
    pub(crate) fn edges_at(&self, point: DVec3) -> impl Iterator<Item = u32> {
        let hash = hash_point(point) as u32;
        let rest = &self.edges_at[self.edges_at.partition_point(|it| it[0] < hash)..];
        let edges = rest.iter().take_while(move |it| it[0] == hash).map(|it| it[1]);
        edges.filter(move |&edge| self.edge_ends(edge).into_iter().any(|end| self.point(end) == point))
    }

    #[inline]
    pub(crate) fn run(&self, run: u32) -> &Run {
        &self.runs[run as usize]
    }

    pub(crate) fn run_of(&self, edge: u32) -> u32 {
        self.runs.partition_point(|run| run.edges.end <= edge) as u32
    }

    /// In the order of its curve.
    #[inline]
    pub(crate) fn run_ends(&self, run: u32) -> [u32; 2] {
        let edges = &self.run(run).edges;
        [self.edge_ends(edges.start)[0], self.edge_ends(edges.end - 1)[1]]
    }

    /// The runs before and after one, within its curve.
    pub(crate) fn neighbours(&self, run: u32) -> [Option<u32>; 2] {
        let Span { runs, is_closed, .. } = self.span(self.run(run).curve);
        [
            if run > runs.start { Some(run - 1) } else { is_closed.then_some(runs.end - 1) },
            if run + 1 < runs.end { Some(run + 1) } else { is_closed.then_some(runs.start) },
        ]
    }

    /// The point of a run's own edges that is some fraction of the way along it, and the edges that hold that point.
    pub(crate) fn locate(&self, run: u32, fraction: f64) -> (DVec3, Range<u32>) {
        let (Range { start, end }, [a, b]) =
            (self.run(run).edges.clone(), self.run_ends(run).map(|it| self.point(it)));
        let axis = (b - a).abs().max_position();
        let fraction_at = |vertex: u32| (self.point(vertex)[axis] - a[axis]) / (b - a)[axis];
        let edges = &self.edges[start as usize..end as usize - 1];
        let edge = start + edges.partition_point(|ends| fraction_at(ends[1]) < fraction) as u32;
        let ([from, to], [first, last]) =
            (self.edge_ends(edge).map(fraction_at), self.edge_ends(edge).map(|it| self.point(it)));
        if fraction >= to {
            (last, edge..end.min(edge + 2))
        } else {
            (first.lerp(last, ((fraction - from) / (to - from)).max(0.0)), edge..edge + 1)
        }
    }

    pub(crate) fn span(&self, span: u32) -> &Span {
        &self.spans[span as usize]
    }

    pub(crate) fn edges_of(&self, span: &Span) -> Range<u32> {
        self.run(span.runs.start).edges.start..self.run(span.runs.end - 1).edges.end
    }
}
