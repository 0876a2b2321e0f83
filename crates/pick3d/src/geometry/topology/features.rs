//! The edges that give a mesh its shape.

pub(super) mod builder;
mod chains;
mod circle;
pub(crate) mod curves;
mod segmentation;

use glam::DMat3;

use self::curves::PrimSide;
use super::edges::{NO_EDGE, sorted};
use super::feature_index::FeatureSide;
use super::graph::RunCache;
use super::precision::CreaseTest;
use super::sides_of;
use super::winged_edges::{WingedEdge, WingedEdges};
use crate::base::BitSet;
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
        self.feature_indexes().note_sides_tested(1);
        let (winged_edges, test) =
            (self.winged_edges(), CreaseTest::new(self.welded_positions(), angle, to_world));
        let is_feature = |edge| winged_edges.is_feature(edge, &test);
        self.edge_along(prim_index, side).filter(|&edge| is_feature(edge))?;
        let (ends, known) = (self.welded_sides(prim_index)[side], runs.len());
        let run = winged_edges.graph.run(self.welded_positions(), ends, runs, is_feature);
        self.feature_indexes().note_sides_tested(runs.len() - known);
        Some(self.reported(run))
    }

    /// The sides that are feature edges, each with its run. They are all of triangles `among` these, if that is known.
    pub(super) fn feature_runs(
        &self,
        angle: f64,
        to_world: &DMat3,
        among: Option<&BitSet>,
    ) -> Vec<FeatureSide> {
        let sides = self.feature_sides(angle, to_world, among);
        let (graph, positions, mut runs) =
            (&self.winged_edges().graph, self.welded_positions(), RunCache::default());
        let features: BitSet = sides.iter().map(|&(_, welded)| graph.number(welded)).collect();
        let with_run = |(PrimSide { prim_index, ends }, welded)| {
            let run = self.reported(graph.run(positions, welded, &mut runs, |edge| features.contains(edge)));
            let side = self.welded_sides(prim_index).iter().position(|&it| it == welded).unwrap_or(0) as u8;
            FeatureSide { prim_index, side, ends, run }
        };
        sides.into_iter().map(with_run).collect()
    }

    /// As [`Self::feature_runs`], each with its welded ends.
    pub(super) fn feature_sides(
        &self,
        angle: f64,
        to_world: &DMat3,
        among: Option<&BitSet>,
    ) -> Vec<(PrimSide, [u32; 2])> {
        let (winged_edges, test) =
            (self.winged_edges(), CreaseTest::new(self.welded_positions(), angle, to_world));
        let is_feature = |edge| winged_edges.is_feature(edge, &test);
        if let Some(among) = among {
            return self
                .sides_among(among.iter().filter(|&prim_index| self.has_prim(prim_index)), is_feature);
        }
        let features: BitSet =
            (0..winged_edges.by_edge.len() as u32).filter(|&edge| is_feature(edge)).collect();
        let ends: BitSet = features.iter().flat_map(|edge| winged_edges.graph.ends[edge as usize]).collect();
        let may_have_one = |&prim_index: &u32| {
            self.welded_corners(prim_index).into_iter().filter(|&it| ends.contains(it)).count() > 1
        };
        self.sides_among(self.prim_indices().filter(may_have_one), |edge| features.contains(edge))
    }

    /// The sides of some triangles that lie along the chosen edges of the welded mesh, each with its welded ends.
    fn sides_among(
        &self,
        prim_indices: impl Iterator<Item = u32>,
        is_chosen: impl Fn(u32) -> bool,
    ) -> Vec<(PrimSide, [u32; 2])> {
        let sides = prim_indices.flat_map(|prim_index| (0..3).map(move |side| (prim_index, side)));
        let chosen = sides.filter_map(|(prim_index, side)| {
            self.edge_along(prim_index, side).filter(|&edge| is_chosen(edge))?;
            let ends = sorted(sides_of(self.blas().indices_at(prim_index))[side]);
            Some((PrimSide { prim_index, ends }, self.welded_sides(prim_index)[side]))
        });
        chosen.collect()
    }

    /// The edge of the welded mesh along a side, unless that is a diagonal or has no length.
    #[inline]
    fn edge_along(&self, prim_index: u32, side: usize) -> Option<u32> {
        let edge = self.winged_edges().graph.number(self.welded_sides(prim_index)[side]);
        (self.sides(prim_index) >> side & 1 == 1 && edge != NO_EDGE).then_some(edge)
    }

    /// The caller's numbers for two welded vertices, lower first.
    fn reported(&self, welded: [u32; 2]) -> [u32; 2] {
        sorted(welded.map(|vertex| self.vertex_of_welded(vertex)))
    }

    #[inline]
    pub(crate) fn winged_edges(&self) -> &WingedEdges {
        self.topology().tables().winged_edges.get_or_init(|| WingedEdges::of(self))
    }
}

impl WingedEdges {
    fn is_feature(&self, edge: u32, test: &CreaseTest) -> bool {
        let winged = self.by_edge[edge as usize];
        let ends = self.graph.ends[edge as usize];
        winged.is_side && winged.wing_count > 0 && winged.smooth_faces(ends, test).is_none()
    }
}

impl WingedEdge {
    /// The faces along it, if there are just two and they make no crease. Its welded ends go lower first.
    #[inline]
    pub(crate) fn smooth_faces(self, ends: [u32; 2], test: &CreaseTest) -> Option<[u32; 2]> {
        let Self { wings: [a, b], wing_count: 2, .. } = self else { return None };
        (!test.is_crease(ends, [a.tip, b.tip])).then_some([a.face, b.face])
    }
}

#[cfg(test)]
mod tests;
