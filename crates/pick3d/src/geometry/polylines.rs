//! Chains of straight segments.

use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::blas::Blas;
use super::positions::Positions;
use super::topology::{EdgeGraph, Edges, FeatureIndexes, RunCache, Weld};
use crate::base::{Csr, Error, Index, Scalar, Strided, Threads, check_count, strided_elements, vertex_index};

/// Lines through vertices, with their index. Cloning them is cheap, and shares their data.
///
/// Each segment is an [edge](crate::Geometry::edge). Rays pass through them; snapping, clicks and regions find
/// them. A segment with a non-finite vertex is accepted, and never found.
///
/// ```
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let outline = pick3d::Geometry::from(pick3d::Polylines::new(&corners, [[0, 1, 2, 0]])?);
/// assert_eq!((outline.edge_count(), outline.edge(1)), (3, Some([0, 2])));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Polylines {
    /// The prim ids are edges.
    segments: Arc<Blas<2>>,
    topology: Arc<LineTopology>,
    feature_indexes: Arc<FeatureIndexes>,
}

/// What stays true when the vertices move.
#[derive(Debug)]
struct LineTopology {
    edges: OnceLock<Vec<[u32; 2]>>,
    /// The vertices as they were made, which say what is welded.
    original: Positions,
    edges_by_vertex: OnceLock<Csr<u32>>,
    weld: OnceLock<Weld>,
    graph: OnceLock<EdgeGraph>,
}

impl Polylines {
    /// From vertices and a chain of vertex numbers for each line. A loop repeats its first vertex at its end, and
    /// a line of fewer than two vertices has no segments.
    ///
    /// This builds the index, in O(n log n), on all cores with the `rayon` feature.
    pub fn new<S: Scalar, I: Index>(
        positions: &[impl Copy + Into<[S; 3]>],
        lines: impl IntoIterator<Item = impl AsRef<[I]>>,
    ) -> Result<Self, Error> {
        check_count(positions.len(), "the vertices")?;
        let mut given = Vec::new();
        for (line, vertices) in lines.into_iter().enumerate() {
            let mut previous = None;
            for &vertex in vertices.as_ref() {
                let vertex = vertex_index(vertex, line, positions.len())?;
                given.extend(previous.replace(vertex).map(|previous| [previous, vertex]));
            }
            check_count(given.len(), "the segments")?;
        }
        Ok(Self::over(Positions::new(positions), &given))
    }

    /// From vertex and index buffers of a line list. With no indices, every two vertices are a segment.
    pub fn from_strided(positions: Strided<'_>, indices: Option<Strided<'_>>) -> Result<Self, Error> {
        Ok(Self::over(Positions::from_strided(positions)?, &strided_elements(indices, positions.count)?))
    }

    fn over(positions: Positions, segments: &[[u32; 2]]) -> Self {
        let edges = Edges::new(positions.len(), segments.iter().copied()).ends;
        Self::of(Blas::new(positions.clone(), &edges, Threads::All), positions)
    }

    pub(super) fn of(segments: Blas<2>, original: Positions) -> Self {
        let topology = LineTopology {
            edges: OnceLock::new(),
            original,
            edges_by_vertex: OnceLock::new(),
            weld: OnceLock::new(),
            graph: OnceLock::new(),
        };
        Self { segments: Arc::new(segments), topology: Arc::new(topology), feature_indexes: Arc::default() }
    }

    pub(super) fn original(&self) -> &Positions {
        &self.topology.original
    }

    pub(super) fn blas_mut(&mut self) -> &mut Blas<2> {
        self.feature_indexes = Arc::default();
        Arc::make_mut(&mut self.segments)
    }

    pub(super) fn feature_indexes(&self) -> &FeatureIndexes {
        &self.feature_indexes
    }

    pub(crate) fn blas(&self) -> &Blas<2> {
        &self.segments
    }

    /// The vertices of each edge.
    pub(crate) fn edges(&self) -> &[[u32; 2]] {
        self.topology.edges.get_or_init(|| {
            let mut edges = vec![[0; 2]; self.segments.indices.len()];
            for (&number, ends) in self.segments.prim_ids.iter().zip(self.segments.checked_indices()) {
                if let Some(edge) = edges.get_mut(number as usize) {
                    *edge = ends;
                }
            }
            edges
        })
    }

    /// The ends of the straight run of segments that this one is in, once equal positions are welded.
    ///
    /// Each is the lowest-numbered vertex at its position, lower first. A segment of no length keeps its own.
    pub(crate) fn run(&self, prim_index: u32, known: &mut RunCache) -> [u32; 2] {
        let own = self.blas().indices_at(prim_index);
        let [a, b] = own.map(|vertex| self.welded()[vertex as usize]);
        if a == b { own } else { self.graph().run(&self.blas().positions, [a, b], known, |_| true) }
    }

    pub(super) fn graph(&self) -> &EdgeGraph {
        let welded = |ends: [u32; 2]| ends.map(|vertex| self.welded()[vertex as usize]);
        self.topology.graph.get_or_init(|| {
            let count = self.segments.positions.len();
            EdgeGraph::new(count, Edges::new(count, self.segments.checked_indices().map(welded)).ends)
        })
    }

    /// For each vertex, the lowest-numbered one at its position.
    pub(super) fn welded(&self) -> &[u32] {
        &self.weld().lowest
    }

    pub(super) fn weld(&self) -> &Weld {
        self.topology.weld.get_or_init(|| Weld::new(&self.topology.original))
    }

    /// The edges that end at a vertex, ascending.
    pub(crate) fn edges_at(&self, vertex: u32) -> &[u32] {
        let build = || {
            let ends = self.edges().iter().zip(0..).flat_map(|(ends, edge)| ends.map(|end| (end, edge)));
            Csr::new(self.segments.positions.len(), ends)
        };
        self.topology.edges_by_vertex.get_or_init(build).of(vertex)
    }

    pub(crate) fn mapped(&self, moved: impl Fn(DVec3) -> DVec3) -> Self {
        let segments = self.segments.mapped(moved);
        let original = segments.positions.clone();
        Self::of(segments, original)
    }
}
