//! The edges that give a mesh its shape, and the smooth regions between them.

pub(super) mod builder;
mod chains;
mod circle;
pub(crate) mod curves;
mod segmentation;

use glam::DMat3;

use self::curves::PrimSide;
use super::edges::NO_EDGE;
use super::feature_index::FeatureSide;
use super::graph::RunCache;
use super::precision::CreaseTest;
use super::winged_edges::{WingedEdge, WingedEdges};
use crate::base::UnionFind;
use crate::geometry::mesh::Mesh;

impl Mesh {
    /// `None` unless this side of a triangle is a feature edge: a boundary, a meeting of more than two faces, or a
    /// crease above `angle` in the world. Otherwise the ends of the straight run of feature edges that it is in.
    ///
    /// Equal positions are welded first, and each end is the lowest-numbered vertex at its position, lower first.
    pub(crate) fn feature_run(
        &self,
        prim_index: u32,
        side: usize,
        angle: f64,
        to_world: &DMat3,
        runs: &mut RunCache,
    ) -> Option<[u32; 2]> {
        self.feature_indexes().note_side_tested();
        let (winged_edges, test) =
            (self.winged_edges(), CreaseTest::new(self.welded_positions(), angle, to_world));
        let is_feature = |edge| winged_edges.is_feature(edge, &test);
        self.edge_along(prim_index, side).filter(|&edge| is_feature(edge))?;
        let ends = self.welded_sides(prim_index)[side];
        Some(self.reported(winged_edges.graph.run(self.welded_positions(), ends, runs, is_feature)))
    }

    /// The sides that are feature edges, each with its run.
    pub(super) fn feature_sides(&self, angle: f64, to_world: &DMat3) -> Vec<FeatureSide> {
        let (is_feature, mut runs) = (self.feature_mask(angle, to_world), RunCache::default());
        let (graph, positions) = (&self.winged_edges().graph, self.welded_positions());
        let with_run = |(PrimSide { prim_index, ends }, welded)| {
            let run =
                self.reported(graph.run(positions, welded, &mut runs, |edge| is_feature[edge as usize]));
            FeatureSide { prim_index, ends, run }
        };
        self.sides_among(&is_feature).map(with_run).collect()
    }

    /// Whether each edge of the welded mesh is a feature edge.
    pub(super) fn feature_mask(&self, angle: f64, to_world: &DMat3) -> Vec<bool> {
        let (winged_edges, test) =
            (self.winged_edges(), CreaseTest::new(self.welded_positions(), angle, to_world));
        (0..winged_edges.by_edge.len() as u32).map(|edge| winged_edges.is_feature(edge, &test)).collect()
    }

    /// The sides along the edges of the welded mesh that a mask has, each with its welded ends.
    pub(super) fn sides_among(&self, mask: &[bool]) -> impl Iterator<Item = (PrimSide, [u32; 2])> {
        let sides = (0..self.triangle_count() as u32)
            .flat_map(|prim_index| (0..3).map(move |side| (prim_index, side)));
        sides.filter_map(|(prim_index, side)| {
            self.edge_along(prim_index, side).filter(|&edge| mask[edge as usize])?;
            let [a, b] = [side, (side + 1) % 3].map(|corner| self.blas().indices_at(prim_index)[corner]);
            Some((PrimSide { prim_index, ends: [a.min(b), a.max(b)] }, self.welded_sides(prim_index)[side]))
        })
    }

    /// The edge of the welded mesh along a side, unless that is a diagonal or has no length.
    #[inline]
    fn edge_along(&self, prim_index: u32, side: usize) -> Option<u32> {
        let edge = self.winged_edges().graph.edges.number(self.welded_sides(prim_index)[side]);
        (self.sides(prim_index) >> side & 1 == 1 && edge != NO_EDGE).then_some(edge)
    }

    /// The caller's numbers for two welded vertices, lower first.
    fn reported(&self, welded: [u32; 2]) -> [u32; 2] {
        let [a, b] = welded.map(|vertex| self.vertex_of_welded(vertex));
        [a.min(b), a.max(b)]
    }

    /// The faces, divided along the feature edges.
    pub(crate) fn smooth_regions(&self, angle: f64, to_world: &DMat3) -> UnionFind {
        let winged_edges = self.winged_edges();
        let test = CreaseTest::new(self.welded_positions(), angle, to_world);
        let mut meshlets = UnionFind::new(self.face_count());
        for edge in 0..winged_edges.by_edge.len() as u32 {
            if let Some([a, b]) = winged_edges.smooth_faces(edge, &test) {
                meshlets.union(a, b);
            }
        }
        // A face with no area goes with one region that it lies in. Joining it to two would make a leak.
        let is_sliver = |prim_index: &u32| winged_edges.slivers.binary_search(prim_index).is_ok();
        for &prim_index in &winged_edges.slivers {
            let prim_indices = self.prims_of_face(self.face_at(prim_index));
            if prim_indices[0] == prim_index && prim_indices.iter().all(is_sliver) {
                let mut edges =
                    prim_indices.iter().flat_map(|&prim_index| winged_edges.edges_of(self, prim_index));
                if let Some([face, _]) = edges.find_map(|edge| winged_edges.smooth_faces(edge, &test)) {
                    meshlets.union(self.face_at(prim_index), face);
                }
            }
        }
        meshlets
    }

    pub(crate) fn winged_edges(&self) -> &WingedEdges {
        self.topology().tables().winged_edges.get_or_init(|| WingedEdges::of(self))
    }
}

impl WingedEdges {
    fn is_feature(&self, edge: u32, test: &CreaseTest) -> bool {
        let winged = self.by_edge[edge as usize];
        winged.is_side && winged.wing_count > 0 && self.smooth_faces(edge, test).is_none()
    }
    /// The faces along an edge, if there are just two and they make no crease.
    fn smooth_faces(&self, edge: u32, test: &CreaseTest) -> Option<[u32; 2]> {
        let WingedEdge { wings: [a, b], wing_count: 2, .. } = self.by_edge[edge as usize] else {
            return None;
        };
        (!test.is_crease(self.graph.edges.ends[edge as usize], [a.tip, b.tip])).then_some([a.face, b.face])
    }
}

#[cfg(test)]
mod tests;
