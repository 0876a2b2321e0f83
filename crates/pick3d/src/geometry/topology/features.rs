//! The edges that give a mesh its shape, and the smooth patches between them.

use glam::DMat3;

use super::hinges::Hinges;
use super::rounding::Rounding;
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
        let is_feature = |edge: u32| {
            let hinge = hinges.by_edge[edge as usize];
            hinge.is_side && hinge.wing_count > 0 && self.smooth_wings(edge, angle, to_world).is_none()
        };
        let ends = self.welded_sides(place)[side];
        let edge = hinges.graph.edges.number(ends);
        (self.sides(place) >> side & 1 == 1 && edge != NO_EDGE && is_feature(edge))
            .then(|| hinges.graph.run(&self.elements().positions, ends, is_feature))
    }

    /// The faces, divided along the feature edges.
    pub(crate) fn smooth_patches(&self, angle: f64, to_world: &DMat3) -> Partition {
        let hinges = self.hinges();
        let face_at = |place: u32| self.elements().numbers[place as usize];
        let mut patches = Partition::new(self.face_count());
        for edge in 0..hinges.by_edge.len() as u32 {
            if let Some([a, b]) = self.smooth_wings(edge, angle, to_world) {
                patches.join(face_at(a), face_at(b));
            }
        }
        // A face with no area goes with one patch that it lies in. Joining it to two would make a leak.
        let is_sliver = |place: &u32| hinges.slivers.binary_search(place).is_ok();
        for &place in &hinges.slivers {
            let places = self.places_of(face_at(place));
            if places[0] == place && places.iter().all(is_sliver) {
                let mut edges = places.iter().flat_map(|&place| hinges.edges_of(self, place));
                if let Some([wing, _]) = edges.find_map(|(_, edge)| self.smooth_wings(edge, angle, to_world))
                {
                    patches.join(face_at(place), face_at(wing));
                }
            }
        }
        patches
    }

    /// The places of the triangles along an edge, if there are just two and they make no crease.
    fn smooth_wings(&self, edge: u32, angle: f64, to_world: &DMat3) -> Option<[u32; 2]> {
        let hinges = self.hinges();
        let hinge = Some(hinges.by_edge[edge as usize]).filter(|hinge| hinge.wing_count == 2)?;
        let wings = hinge.wings.map(|place| self.elements().points(place));
        let rounding = Rounding::of(&self.elements().positions);
        (!rounding.is_crease(hinges.points(self, edge), wings, angle, to_world)).then_some(hinge.wings)
    }

    fn hinges(&self) -> &Hinges {
        self.topology().hinges.get_or_init(|| Hinges::of(self))
    }
}

#[cfg(test)]
mod tests;
