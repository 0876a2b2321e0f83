//! A last try at what would be a free surface: one primitive for all of it.

use glam::DVec3;

use super::evidence::Clarity;
use super::grow::{Fitter, Patch, spread};
use super::primitive::Kind;

/// Some modellers add vertices to a rim that are on its chords, and not on the surface. Those may be off by this part
/// of the facets' reach from their middle.
const CHORD_TOLERANCE: f64 = 4e-3;

impl Fitter<'_> {
    /// The facets already have their border, so only the fit counts. It must be much closer than their own chords are,
    /// or else as close as those, with most vertices much closer.
    pub(super) fn whole_patch(&mut self, facets: &[u32]) -> Option<Patch> {
        const MUCH_CLOSER: f64 = 16.0;
        let (sample, tolerance) = (self.sample(spread(facets)), self.tolerance);
        let middle = sample.points.iter().sum::<DVec3>() / sample.points.len() as f64;
        let reach = sample.points.iter().map(|point| point.distance(middle)).fold(0.0, f64::max);
        let widest = tolerance.max(CHORD_TOLERANCE * reach);
        Kind::ALL.into_iter().find_map(|kind| {
            let fit = sample.fit(kind, self.rounding, widest)?;
            let mut patch = Patch {
                primitive: fit.primitive,
                facets: facets.to_vec(),
                tolerance,
                clarity: Clarity::Clear,
            };
            patch.primitive = self.polished(&patch);
            let distance = |point: DVec3| patch.primitive.distance(point).abs();
            let sag =
                facets.iter().map(|&facet| distance(self.facets.get(facet).centroid)).fold(0.0, f64::max);
            let points = facets.iter().flat_map(|&facet| self.points_of(facet));
            let deviation = patch.primitive.deviation(points.clone());
            let is_mostly_exact = || {
                2 * points.clone().filter(|&point| MUCH_CLOSER * distance(point) <= deviation).count()
                    > points.count()
            };
            let fits = deviation <= tolerance.min(sag / MUCH_CLOSER)
                || deviation <= widest.min(sag) && is_mostly_exact();
            (fits && self.is_convincing(&patch)).then_some(patch)
        })
    }
}
