//! Sorts the facets that are in no curved patch into planes and free surfaces.
//!
//! Every triangle is flat, so being flat is not enough. A plane must stand out from what is round it.

use glam::DVec3;

use super::check;
use super::evidence::Clarity;
use super::facets::{Facets, Link};
use super::grow::Patch;
use super::patches::Patches;
use super::seed::MUCH_LARGER;
use crate::base::{Error, Progress};

/// So few facets between creases and other surfaces are each a plane, as in a shallow roof.
const MOST_PLANES_TOGETHER: usize = 6;

pub(super) struct Leftovers<'a> {
    pub(super) facets: &'a Facets,
    pub(super) points: &'a [DVec3],
    pub(super) rounding: f64,
}

impl Leftovers<'_> {
    /// The connected sets of facets that are free, once the patches that are accidents have been removed. All other
    /// facets in no patch are planes.
    pub(super) fn free_surfaces(
        &self,
        patches: &mut Patches,
        progress: &Progress<'_>,
    ) -> Result<Vec<Vec<u32>>, Error> {
        const MOST_ROUNDS: usize = 4;
        let mut free = self.clusters(patches);
        for _ in 0..MOST_ROUNDS {
            check(progress)?;
            let accidents = self.accidents(patches, &free);
            if accidents.is_empty() {
                break;
            }
            accidents.into_iter().for_each(|number| _ = patches.remove(number));
            free = self.clusters(patches);
        }
        Ok(free)
    }

    fn clusters(&self, patches: &Patches) -> Vec<Vec<u32>> {
        let all = 0..self.facets.len() as u32;
        let mut is_done: Vec<bool> =
            all.clone().map(|facet| patches.has(facet) || self.stands_out(patches, facet)).collect();
        let mut is_new = |facet: u32| !std::mem::replace(&mut is_done[facet as usize], true);
        let mut clusters = Vec::new();
        // A cluster's order decides which of its facets are fitted, so it starts from its largest polygon.
        let polygons = self.facets.largest_first(|facet| self.facets.get(facet).triangles > 1);
        for first in polygons.into_iter().chain(all.filter(|&facet| !self.facets.links_of(facet).is_empty()))
        {
            if !is_new(first) {
                continue;
            }
            let members = self.facets.flood(first, usize::MAX, &mut is_new);
            if members.len() > MOST_PLANES_TOGETHER && !self.is_polyhedral(&members) {
                clusters.push(members);
            }
        }
        clusters
    }

    fn is_exact_polygon(&self, at: u32) -> bool {
        let (facet, vertices) = (self.facets.get(at), self.facets.vertices_of(at));
        facet.triangles > 1
            && facet.deviation(vertices.iter().map(|&vertex| self.points[vertex as usize])) <= self.rounding
    }

    /// Whether facets are all polygons, and too uneven or too bent for steps along a curve.
    fn is_polyhedral(&self, members: &[u32]) -> bool {
        /// A tessellator's steps change by at most twice.
        const UNEVEN: f64 = 2.5;
        /// The cosine of 16 degrees.
        const BENT: f64 = 0.961;
        let is_uneven = |&&at: &&u32| {
            let (facet, mut around) =
                (self.facets.get(at), self.facets.neighbours(at).map(|next| self.facets.get(next)));
            around.any(|next| next.area > UNEVEN * facet.area || next.normal.dot(facet.normal).abs() < BENT)
        };
        members.iter().all(|&facet| self.is_exact_polygon(facet))
            && 3 * members.iter().filter(is_uneven).count() > members.len()
    }

    /// Whether a facet of several triangles is much larger than the leftovers along most of its border. One that is
    /// only roughly flat must be larger still.
    fn stands_out(&self, patches: &Patches, at: u32) -> bool {
        let (facets, facet) = (self.facets, self.facets.get(at));
        let exceeds = |ratio: f64| {
            let vote =
                |link: &Link| f64::from(link.length).copysign(facet.area - ratio * facets.get(link.to).area);
            facets.links_of(at).iter().filter(|link| !patches.has(link.to)).map(vote).sum::<f64>() > 0.0
        };

        facet.triangles > 1
            && exceeds(MUCH_LARGER)
            && (self.is_exact_polygon(at) || exceeds(MUCH_LARGER * MUCH_LARGER))
    }

    /// A free surface has places that are very like a cylinder or a torus, and at a coarse tolerance it is all such
    /// places. Those patches are doubtful, and mostly border free facets or each other.
    fn accidents(&self, patches: &Patches, free: &[Vec<u32>]) -> Vec<u32> {
        let mut is_suspect = vec![false; self.facets.len()];
        let doubtful = patches
            .iter()
            .filter(|(_, patch)| patch.clarity == Clarity::Doubtful)
            .map(|(_, patch)| &patch.facets);
        free.iter().chain(doubtful).flatten().for_each(|&facet| is_suspect[facet as usize] = true);
        let is_accident = |&(number, patch): &(u32, &Patch)| {
            let links = patch.facets.iter().flat_map(|&facet| self.facets.links_of(facet));
            let border = links.filter(|link| patches.number_at(link.to) != Some(number));
            // A cross-section of a blend has many short sides on the next, and two long ones on what is blended.
            let weight =
                |link: &Link| if patch.clarity == Clarity::Doubtful { 1.0 } else { link.length.into() };
            let vote = |link: &Link| if is_suspect[link.to as usize] { weight(link) } else { -weight(link) };
            patch.clarity != Clarity::Clear && border.map(vote).sum::<f64>() > 0.0
        };
        patches.iter().filter(is_accident).map(|(number, _)| number).collect()
    }
}
