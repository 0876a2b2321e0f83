//! Tells a curved surface from facets that only happen to lie on one.

use glam::DVec3;

use super::grow::{Fitter, Patch};
use super::primitive::{Cylindrical, Kind};

impl Fitter<'_> {
    /// Whether a patch says more than any facets in its place would.
    pub(super) fn is_convincing(&mut self, patch: &Patch) -> bool {
        let kind = patch.primitive.kind();
        let is_quads = || patch.facets.iter().all(|&facet| self.facets.get(facet).triangles > 1);
        let is_quads = is_quads();
        let vertices = self.vertex_count(&patch.facets);
        !patch.fades_out
            && vertices >= kind.least_vertices() + usize::from(!is_quads && kind == Kind::Cylinder)
            && match kind {
                Kind::Cylinder | Kind::Cone => self.turns_as_an_arc(patch, |at| at.outward),
                // Any two circles that mirror each other are on one sphere.
                Kind::Sphere => !(is_quads && self.is_strip(&patch.facets)),
                Kind::Torus => {
                    let across = |at: Cylindrical| patch.primitive.profile.distance(at.place).1.extend(0.0);
                    self.turns_as_an_arc(patch, across) && self.turns_as_an_arc(patch, |at| at.outward)
                }
            }
    }

    pub(super) fn vertex_count(&mut self, facets: &[u32]) -> usize {
        self.seen_vertices.clear();
        let vertices = facets.iter().flat_map(|&facet| self.facets.vertices_of(facet));
        vertices.filter(|&&vertex| self.seen_vertices.insert(vertex)).count()
    }

    /// Whether connected facets make a single row, which may close up.
    pub(super) fn is_strip(&mut self, facets: &[u32]) -> bool {
        self.seen_facets.clear();
        facets.iter().for_each(|&facet| _ = self.seen_facets.insert(facet));
        let neighbours = facets.iter().flat_map(|&facet| self.facets.neighbours(facet));
        neighbours.filter(|&next| self.seen_facets.contains(next)).count() <= 2 * facets.len()
    }

    /// Any three points are on a circle, and so are any four that are symmetric. So two planes at a shallow angle lie
    /// on a cylinder, and a shaft and its taper on a torus. An arc has five directions or more, or else even steps.
    fn turns_as_an_arc(&self, patch: &Patch, direction: impl Fn(Cylindrical) -> DVec3) -> bool {
        let mut found: Vec<(DVec3, f64)> = Vec::new();
        for point in patch.facets.iter().flat_map(|&facet| self.points_of(facet)) {
            let towards = |offset: DVec3| direction(patch.primitive.cylindrical(point + offset));
            let here = towards(DVec3::ZERO);
            if found.iter().any(|&(other, slack)| here.distance(other) <= slack) {
                continue;
            }
            // How far the tolerance could turn it. At an apex it has no direction.
            let nudged = DVec3::AXES.map(|axis| towards(axis * 4.0 * self.tolerance).distance(here));
            let slack = DVec3::from(nudged).length();
            if slack < 0.5 && found.iter().all(|&(other, _)| here.distance(other) > slack) {
                found.push((here, slack));
            }
            if found.len() == 5 {
                return true;
            }
        }
        let pairs = (0..found.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let mut steps: Vec<f64> = pairs.map(|(a, b)| found[a].0.distance(found[b].0)).collect();
        steps.sort_by(f64::total_cmp);
        let slack = found.iter().map(|&(_, slack)| slack).fold(0.0, f64::max);
        found.len() >= 3 && steps[found.len() - 2] - steps[0] <= slack.min(0.02 * steps[0])
    }

    /// The few facets that cut much deeper into a primitive than all the others do, such as a flat on a shaft.
    pub(super) fn flats(&self, patch: &Patch) -> Vec<u32> {
        const MOST_FLATS: usize = 4;
        /// A facet twice as wide as the others has four times their sag.
        const GAP: f64 = 3.0;
        let count = (patch.facets.len() / 4).min(MOST_FLATS);
        let sag = |&facet: &u32| (patch.primitive.distance(self.facets.get(facet).centroid).abs(), facet);
        let mut deepest: Vec<(f64, u32)> = patch.facets.iter().map(sag).collect();
        deepest.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0));
        deepest[..count].sort_by(|a, b| b.0.total_cmp(&a.0));
        let polygons =
            deepest[..count].iter().take_while(|&&(_, facet)| self.facets.get(facet).triangles > 1).count();
        let is_gap = |&at: &usize| deepest[at - 1].0 > GAP * (deepest[at].0 + self.tolerance);
        let flats = (1..=polygons).rev().find(is_gap).unwrap_or(0);
        deepest[..flats].iter().map(|&(_, facet)| facet).collect()
    }
}
