//! Puts right, face by face, what taking whole facets got wrong.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::facets::Facet;
use super::grow::{Fitter, Patch};
use super::patches::Patches;
use super::primitive::Primitive;
use crate::base::Csr;

impl Fitter<'_> {
    /// Whether each facet is flat only by chance, and all of its faces belong to the patches round it. The top row of a
    /// torus can be so, and so can the last face of a fillet with the first of the next.
    pub(super) fn chance_facets(&mut self, patches: &Patches) -> Vec<bool> {
        /// A facet that borders more is a real plane.
        const MOST_PATCHES: usize = 8;
        const MOST_VISITS: u8 = 4;
        let facets = self.facets;
        let is_suspect = |facet: u32| facets.get(facet).triangles > 1 && !patches.has(facet);
        let faces_of = Csr::new(
            facets.len(),
            facets.of_face.iter().copied().zip(0_u32..).filter(|&(facet, _)| is_suspect(facet)),
        );
        let (mut is_chance, mut deepest_sags) = (vec![false; facets.len()], BTreeMap::<u32, f64>::new());
        let mut pending: Vec<(u32, BTreeSet<u32>)> =
            facets.largest_first(is_suspect).into_iter().map(|facet| (facet, BTreeSet::new())).collect();
        let mut visits = vec![0; facets.len()];
        while let Some((facet, mut around)) = pending.pop() {
            if is_chance[facet as usize] || visits[facet as usize] == MOST_VISITS {
                continue;
            }
            visits[facet as usize] += 1;
            around.extend(facets.neighbours(facet).filter_map(|next| patches.number_at(next)));
            let mut is_on = |face: u32, number: u32| {
                let Some(Patch { primitive, facets: members, .. }) = patches.get(number) else {
                    return false;
                };
                let sag = |facet: &Facet| primitive.distance(facet.centroid).abs();
                let deepest = || members.iter().map(|&member| sag(facets.get(member))).fold(0.0, f64::max);
                self.deviation(face, primitive) <= 1.0
                    && self.parts_from(face, primitive, |_| facets.get(facet).normal)
                    && sag(facets.get(face)) <= 1.5 * *deepest_sags.entry(number).or_insert_with(deepest)
            };
            if around.len() <= MOST_PATCHES
                && faces_of.of(facet).iter().all(|&face| around.iter().any(|&number| is_on(face, number)))
            {
                is_chance[facet as usize] = true;
                pending.extend(
                    facets
                        .neighbours(facet)
                        .filter(|&next| is_suspect(next))
                        .map(|next| (next, around.clone())),
                );
            }
        }
        is_chance
    }

    /// A face whose corners are all where a primitive touches its own surface stays where it is.
    fn parts_from(&self, face: u32, primitive: &Primitive, own_normal: impl Fn(DVec3) -> DVec3) -> bool {
        /// In radians. Tessellations take larger steps.
        const LEAST_ANGLE: f64 = 0.003;
        self.points_of(face).any(|point| {
            own_normal(point).cross(primitive.distance_and_normal(point).1).length() > LEAST_ANGLE
        })
    }

    /// The patch that each face is best given to, if any. Where surfaces are tangent and faces are small, the first
    /// faces of one are within the tolerance of the other too, but they are nearer their own.
    pub(super) fn settled(&mut self, patches: &Patches) -> Vec<Option<u32>> {
        let facets = self.facets;
        let mut owners: Vec<Option<u32>> =
            facets.of_face.iter().map(|&facet| patches.number_at(facet)).collect();
        let is_on_border = |&face: &u32| {
            let mut around = facets.faces_beside(face).map(|next| owners[next as usize]);
            around.any(|owner| owner.is_some() && owner != owners[face as usize])
        };
        let mut pending: Vec<u32> = (0..owners.len() as u32).filter(is_on_border).collect();
        // Each move at least halves a face's distance, so this ends.
        while let Some(face) = pending.pop() {
            let points = self.points_of(face);
            let own =
                owners[face as usize].and_then(|number| patches.get(number)).map(|patch| patch.primitive);
            let plane = facets.get(facets.of_face[face as usize]);
            let distance =
                own.map_or_else(|| plane.deviation(points.clone()), |own| own.deviation(points.clone()));
            let own_normal = |point: DVec3| own.map_or(plane.normal, |own| own.distance_and_normal(point).1);
            if distance <= self.rounding / 3.0 {
                continue;
            }
            let rivals = facets
                .faces_beside(face)
                .filter_map(|next| Some((owners[next as usize]?, patches.get(owners[next as usize]?)?)));
            let rivals =
                rivals.map(|(number, patch)| (patch.primitive.deviation(points.clone()), number, patch));
            if let Some((nearer, number, patch)) = rivals.min_by(|a, b| a.0.total_cmp(&b.0))
                && nearer < distance / 2.0
                && self.parts_from(face, &patch.primitive, own_normal)
                && self.deviation(face, &patch.primitive) <= 1.0
            {
                owners[face as usize] = Some(number);
                pending.extend(facets.faces_beside(face).filter(|&next| facets.get(next).triangles <= 2));
            }
        }
        owners
    }
}
