//! The edges that give a mesh its shape, and the smooth regions between them.

use glam::DMat3;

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
            (self.winged_edges(), CreaseTest::new(&self.blas().positions, angle, to_world));
        self.run_along(prim_index, side, runs, |edge| winged_edges.is_feature(edge, &test))
    }

    pub(crate) fn feature_sides(&self, angle: f64, to_world: &DMat3) -> Vec<FeatureSide> {
        let (winged_edges, test) =
            (self.winged_edges(), CreaseTest::new(&self.blas().positions, angle, to_world));
        let is_feature: Vec<bool> =
            (0..winged_edges.by_edge.len() as u32).map(|edge| winged_edges.is_feature(edge, &test)).collect();
        let mut runs = RunCache::default();
        let sides = (0..self.triangle_count() as u32)
            .flat_map(|prim_index| (0..3).map(move |side| (prim_index, side)));
        let feature_side = |(prim_index, side): (u32, usize)| {
            let run = self.run_along(prim_index, side, &mut runs, |edge| is_feature[edge as usize])?;
            let [a, b] = [side, (side + 1) % 3].map(|corner| self.blas().indices_at(prim_index)[corner]);
            Some(FeatureSide { prim_index, ends: [a.min(b), a.max(b)], run })
        };
        sides.filter_map(feature_side).collect()
    }

    #[inline]
    fn run_along(
        &self,
        prim_index: u32,
        side: usize,
        runs: &mut RunCache,
        is_feature: impl Fn(u32) -> bool,
    ) -> Option<[u32; 2]> {
        let (graph, ends) = (&self.winged_edges().graph, self.welded_sides(prim_index)[side]);
        let edge = graph.edges.number(ends);
        (self.sides(prim_index) >> side & 1 == 1 && edge != NO_EDGE && is_feature(edge))
            .then(|| graph.run(&self.blas().positions, ends, runs, is_feature))
    }

    /// The faces, divided along the feature edges.
    pub(crate) fn smooth_regions(&self, angle: f64, to_world: &DMat3) -> UnionFind {
        let winged_edges = self.winged_edges();
        let test = CreaseTest::new(&self.blas().positions, angle, to_world);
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
        self.topology().winged_edges.get_or_init(|| WingedEdges::of(self))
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
