//! Tells a curved surface from facets that only happen to lie on one.

use glam::DVec3;

use super::facets::NEAR_MISS;
use super::grow::{Fitter, Patch};
use super::primitive::{Cylindrical, Kind, Primitive};

/// How plainly a patch ends, compared with how well it fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Clarity {
    /// Its neighbours are far off its primitive.
    Clear,
    /// It is small, and could be a chance place on a free surface.
    Slight,
    /// It is small and rough, and its neighbours are not far off.
    Doubtful,
    /// It ends only where a curve that is not quite its own leaves the tolerance.
    FadesOut,
}

impl Fitter<'_> {
    /// From the facets in a patch and round it, and the RMS distance of its own vertices.
    pub(super) fn clarity(
        &self,
        primitive: &Primitive,
        members: &[u32],
        border: &[(u32, f64)],
        rms: f64,
    ) -> Clarity {
        let has_many_within = |reach: f64| {
            // A flat that has all its vertices on the primitive is no sign of a gentle curve.
            let is_near = |&&(facet, _): &&(u32, f64)| {
                let mut distances = self.points_of(facet).map(|point| primitive.distance(point).abs());
                distances.clone().all(|distance| distance <= reach)
                    && distances.any(|distance| distance > self.tolerance)
            };
            let count = border.iter().filter(is_near).count();
            (count > 1 || count == border.len()) && 8 * count > border.len()
        };
        // Rounding alone leaves vertices nearer than this.
        let is_rough = rms > self.rounding / 4.0;
        // A small patch of a free surface foretells its neighbours less well than a large one does.
        let mut reach = rms * if is_rough { (1200.0 / members.len() as f64).clamp(12.0, 48.0) } else { 12.0 };
        if self.tolerance > self.rounding && !border.is_empty() {
            // An exact patch may have crept a little way into a blend.
            reach = reach.max(
                NEAR_MISS * primitive.deviation(members.iter().flat_map(|&facet| self.points_of(facet))),
            );
        }
        // Each cross-section of a blend is nearly a cylinder, and then has more neighbours than facets.
        let leeway = if border.len() >= members.len() { 3000.0 } else { 300.0 };
        if has_many_within(reach) {
            Clarity::FadesOut
        } else if is_rough && members.len() <= 64 && has_many_within(leeway * rms) {
            Clarity::Doubtful
        } else if members.len() <= 3
            || members.len() <= 24 && has_many_within(1000.0 * rms.max(self.rounding / 8.0))
        {
            Clarity::Slight
        } else {
            Clarity::Clear
        }
    }

    /// Whether a patch says more than any facets in its place would.
    pub(super) fn is_convincing(&mut self, patch: &Patch) -> bool {
        let kind = patch.primitive.kind();
        let is_quads = patch.facets.iter().all(|&facet| self.facets.get(facet).triangles > 1);
        let vertices = self.vertex_count(&patch.facets);
        patch.clarity != Clarity::FadesOut
            && self.is_curved(&patch.facets)
            && vertices
                >= kind.least_vertices()
                    + usize::from(!is_quads && kind == Kind::Cylinder)
                    + 3 * usize::from(patch.tolerance > self.rounding && !is_quads)
            && match kind {
                Kind::Cylinder | Kind::Cone => self.turns_as_an_arc(patch, |at| at.outward),
                // A band between two circles is often on some sphere, and one of almost any shape on some torus.
                Kind::Sphere | Kind::Torus if self.is_strip(&patch.facets) => false,
                Kind::Sphere => true,
                Kind::Torus => {
                    let across = |at: Cylindrical| patch.primitive.profile.distance(at.place).1.extend(0.0);
                    self.turns_as_an_arc(patch, across) && self.turns_as_an_arc(patch, |at| at.outward)
                }
            }
    }

    /// Whether facets leave their mean plane by well more than noise could. A rough plane is on a huge cylinder.
    pub(super) fn is_curved(&self, facets: &[u32]) -> bool {
        const LEAST_RISE: f64 = 4.0;
        let plane = self.facets.mean(facets);
        plane.normal == DVec3::ZERO
            || facets
                .iter()
                .any(|&facet| plane.deviation(self.points_of(facet)) > LEAST_RISE * self.tolerance)
    }

    fn vertex_count(&mut self, facets: &[u32]) -> usize {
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
                // Fewer facets can only show so many to an axis that is askew.
                return patch.facets.len() > 3;
            }
        }
        let pairs = (0..found.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let mut steps: Vec<f64> = pairs.map(|(a, b)| found[a].0.distance(found[b].0)).collect();
        steps.sort_unstable_by(f64::total_cmp);
        let slack = found.iter().map(|&(_, slack)| slack).fold(0.0, f64::max);
        // Three leave nothing to spare, so they get no more allowance than rounding needs.
        let slack = if found.len() == 3 { slack * self.rounding / self.tolerance } else { slack };
        found.len() >= 3 && steps[found.len() - 2] - steps[0] <= slack.min(0.02 * steps[0])
    }

    /// The few facets that cut much deeper into a primitive than all the others do, such as a flat on a shaft.
    pub(super) fn flats(&self, patch: &Patch) -> Vec<u32> {
        const MOST_FLATS: usize = 4;
        /// A facet twice as wide as the others has four times their sag.
        const GAP: f64 = 3.0;
        let count = ((patch.facets.len() + 1) / 4).min(MOST_FLATS);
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
