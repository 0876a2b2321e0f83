//! The edges that give a mesh its shape, and the smooth patches between them.

use glam::DMat3;

use super::hinges::{Hinge, Hinges};
use super::rounding::CreaseTest;
use super::{NO_EDGE, Partition};
use crate::Mesh;

impl Mesh {
    /// `None` unless this side of a triangle is a feature edge: a boundary, a meeting of more than two faces, or a
    /// crease above `angle` in the world. Otherwise the ends of the straight run of feature edges that it is in.
    ///
    /// Equal positions are welded first, and each end is the lowest-numbered vertex at its position, lower first.
    pub(crate) fn feature_run(
        &self,
        place: u32,
        side: usize,
        angle: f64,
        to_world: &DMat3,
    ) -> Option<[u32; 2]> {
        let hinges = self.hinges();
        let test = CreaseTest::new(&self.elements().positions, angle, to_world);
        let is_feature = |edge: u32| {
            let hinge = hinges.by_edge[edge as usize];
            hinge.is_side && hinge.wing_count > 0 && hinges.smooth_faces(edge, &test).is_none()
        };
        let ends = self.welded_sides(place)[side];
        let edge = hinges.graph.edges.number(ends);
        (self.sides(place) >> side & 1 == 1 && edge != NO_EDGE && is_feature(edge))
            .then(|| hinges.graph.run(&self.elements().positions, ends, is_feature))
    }

    /// The faces, divided along the feature edges.
    pub(crate) fn smooth_patches(&self, angle: f64, to_world: &DMat3) -> Partition {
        let hinges = self.hinges();
        let test = CreaseTest::new(&self.elements().positions, angle, to_world);
        let mut patches = Partition::new(self.face_count());
        for edge in 0..hinges.by_edge.len() as u32 {
            if let Some([a, b]) = hinges.smooth_faces(edge, &test) {
                patches.join(a, b);
            }
        }
        // A face with no area goes with one patch that it lies in. Joining it to two would make a leak.
        let is_sliver = |place: &u32| hinges.slivers.binary_search(place).is_ok();
        for &place in &hinges.slivers {
            let places = self.places_of(self.face_at(place));
            if places[0] == place && places.iter().all(is_sliver) {
                let mut edges = places.iter().flat_map(|&place| hinges.edges_of(self, place));
                if let Some([face, _]) = edges.find_map(|edge| hinges.smooth_faces(edge, &test)) {
                    patches.join(self.face_at(place), face);
                }
            }
        }
        patches
    }

    fn hinges(&self) -> &Hinges {
        self.topology().hinges.get_or_init(|| Hinges::of(self))
    }
}

impl Hinges {
    /// The faces along an edge, if there are just two and they make no crease.
    fn smooth_faces(&self, edge: u32, test: &CreaseTest) -> Option<[u32; 2]> {
        let Hinge { wings: [a, b], wing_count: 2, .. } = self.by_edge[edge as usize] else { return None };
        (!test.is_crease(self.graph.edges.ends[edge as usize], [a.tip, b.tip])).then_some([a.face, b.face])
    }
}

#[cfg(test)]
mod tests;
