//! Sorts the facets that are in no curved patch into planes and free surfaces.
//!
//! Every triangle is flat, so being flat is not enough. A plane must stand out from what is round it.

use super::facets::Facets;
use super::patches::Patches;
use super::seed::MUCH_LARGER;

/// So few facets between creases and other surfaces are each a plane, as in a shallow roof.
const MOST_PLANES_TOGETHER: usize = 6;

/// The connected sets of facets that are free. All others in no patch are planes.
pub(super) fn free_surfaces(facets: &Facets, patches: &Patches) -> Vec<Vec<u32>> {
    let mut is_done: Vec<bool> = (0..facets.len() as u32)
        .map(|facet| patches.has(facet) || stands_out(facets, patches, facet))
        .collect();
    let mut surfaces = Vec::new();
    for first in 0..facets.len() {
        if std::mem::replace(&mut is_done[first], true) {
            continue;
        }
        let (mut members, mut done) = (vec![first as u32], 0);
        while let Some(&member) = members.get(done) {
            members.extend(
                facets
                    .neighbours(member)
                    .filter(|&next| !std::mem::replace(&mut is_done[next as usize], true)),
            );
            done += 1;
        }
        if members.len() > MOST_PLANES_TOGETHER {
            surfaces.push(members);
        }
    }
    surfaces
}

/// Whether a facet of several triangles is much larger than the leftovers along most of its border.
fn stands_out(facets: &Facets, patches: &Patches, at: u32) -> bool {
    let facet = facets.get(at);
    let vote = |link: &super::facets::Link| {
        if facet.area > MUCH_LARGER * facets.get(link.to).area { link.length } else { -link.length }
    };
    facet.triangles > 1
        && facets.links_of(at).iter().filter(|link| !patches.has(link.to)).map(vote).sum::<f64>() > 0.0
}

/// The patches that are small, and border free surfaces more than anything else. A free surface always has places that
/// are very like a cylinder or a torus.
pub(super) fn accidents(facets: &Facets, patches: &Patches, free: &[Vec<u32>]) -> Vec<u32> {
    const SMALL: usize = 24;
    let mut is_free = vec![false; facets.len()];
    free.iter().flatten().for_each(|&facet| is_free[facet as usize] = true);
    let small = patches.iter().filter(|(_, patch)| patch.facets.len() <= SMALL);
    let accidents = small.filter(|(_, patch)| {
        let links = patch.facets.iter().flat_map(|&facet| facets.links_of(facet));
        let border = links.filter(|link| !patch.facets.contains(&link.to));
        border.map(|link| if is_free[link.to as usize] { link.length } else { -link.length }).sum::<f64>()
            > 0.0
    });
    accidents.map(|(number, _)| number).collect()
}
