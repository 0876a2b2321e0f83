//! Chains of straight segments.

use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::elements::{Elements, Index, check_count, vertex_index};
use super::positions::Positions;
use super::topology::{Edges, Graph, weld};
use crate::Error;
use crate::math::{Scalar, Threads};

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
    /// Numbered by edge.
    segments: Arc<Elements<2>>,
    network: Arc<Network>,
}

/// What stays true when the vertices move.
#[derive(Debug)]
struct Network {
    edges: OnceLock<Vec<[u32; 2]>>,
    /// The vertices as they were made, which say what is welded.
    made: Positions,
    welded: OnceLock<Vec<u32>>,
    graph: OnceLock<Graph>,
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
        let edges = Edges::new(positions.len(), given.iter().copied()).ends;
        let positions = Positions::new(positions);
        Ok(Self::of(Elements::new(positions.clone(), &edges, Threads::All), positions))
    }

    pub(super) fn of(segments: Elements<2>, made: Positions) -> Self {
        let network =
            Network { edges: OnceLock::new(), made, welded: OnceLock::new(), graph: OnceLock::new() };
        Self { segments: Arc::new(segments), network: Arc::new(network) }
    }

    pub(super) fn made(&self) -> &Positions {
        &self.network.made
    }

    pub(super) fn elements_mut(&mut self) -> &mut Elements<2> {
        Arc::make_mut(&mut self.segments)
    }

    pub(crate) fn elements(&self) -> &Elements<2> {
        &self.segments
    }

    /// The vertices of each edge.
    pub(crate) fn edges(&self) -> &[[u32; 2]] {
        self.network.edges.get_or_init(|| {
            let mut edges = vec![[0; 2]; self.segments.corners.len()];
            for (&number, ends) in self.segments.numbers.iter().zip(self.segments.sound_corners()) {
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
    pub(crate) fn run(&self, place: u32) -> [u32; 2] {
        let (segments, positions) = (self.elements(), &self.elements().positions);
        let welded = |ends: [u32; 2]| ends.map(|vertex| self.welded()[vertex as usize]);
        let graph = self
            .network
            .graph
            .get_or_init(|| Graph::new(positions.len(), segments.sound_corners().map(welded)));
        let own = segments.corners_at(place);
        let [a, b] = welded(own);
        if a == b { own } else { graph.run(positions, [a, b], |_| true) }
    }

    /// For each vertex, the lowest-numbered one at its position.
    pub(super) fn welded(&self) -> &[u32] {
        self.network.welded.get_or_init(|| weld(&self.network.made))
    }

    pub(crate) fn mapped(&self, moved: impl Fn(DVec3) -> DVec3) -> Self {
        let segments = self.segments.mapped(moved);
        let made = segments.positions.clone();
        Self::of(segments, made)
    }
}
