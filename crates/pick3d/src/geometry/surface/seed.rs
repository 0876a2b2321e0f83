//! Chooses a few facets round a seed that are likely to be on its surface, and finds what they lie on.

use glam::DVec3;

use super::evidence::Clarity;
use super::facets::Link;
use super::grow::{Fitter, Patch};
use super::least_squares::{eigenvectors, outer};
use super::primitive::Kind::{self, Cone, Cylinder, Sphere, Torus};

/// A facet this many times as large as another is seldom on the same curved surface.
pub(super) const MUCH_LARGER: f64 = 6.0;

/// Which neighbour joins a sample next.
#[derive(Clone, Copy, PartialEq)]
enum Walk {
    /// Only those of the seed's area, as in a band that was divided evenly.
    Congruent,
    /// That across the longest side, which on a cylinder or a cone is mostly straight along it.
    LongSides,
    /// The nearest.
    Breadth,
    /// The nearest, even if it is in a patch. Each row of a torus is a cone, and may have been taken for one.
    BreadthOverPatches,
}

/// Each way to walk, how many vertices it gathers, and what it is good at finding.
const TRIALS: [(Walk, usize, &[Kind]); 8] = [
    (Walk::Congruent, 12, &[Cylinder, Cone]),
    (Walk::LongSides, 8, &[Cylinder]),
    (Walk::Breadth, 9, &[Sphere]),
    (Walk::Breadth, 16, &[Torus]),
    (Walk::BreadthOverPatches, 16, &[Sphere, Torus]),
    (Walk::LongSides, 14, &[Cylinder, Cone]),
    (Walk::Breadth, 14, &[Cylinder, Cone]),
    (Walk::Breadth, 36, &[Cylinder, Cone, Torus]),
];

impl Fitter<'_> {
    /// The largest convincing patch that a seed is found to be in. Those that fade out are added to `faded`.
    pub(super) fn best_patch(
        &mut self,
        seed: u32,
        is_taken: impl Fn(u32) -> bool,
        faded: &mut Vec<u32>,
    ) -> Option<Patch> {
        let mut best: Option<Patch> = None;
        let mut tried: Vec<(Vec<u32>, Kind)> = Vec::new();
        for (walk, vertices, kinds) in TRIALS {
            let facets = self.walk(seed, walk, vertices, &is_taken);
            let is_curved = facets.len() > 1 && self.is_curved(&facets);
            let is_in_best =
                |best: &Patch| facets.iter().all(|&facet| self.deviation(facet, &best.primitive) <= 1.0);
            if !is_curved || best.as_ref().is_some_and(is_in_best) {
                continue;
            }
            let (mut sample, is_strip) = (self.sample(facets.iter().copied()), self.is_strip(&facets));
            if kinds.contains(&Cone) {
                sample.rim_axis = self.rim_axis(&facets);
            }
            for &kind in kinds {
                let is_outdone =
                    best.as_ref().is_some_and(|best| best.facets.len() > facets.len() && kind < Sphere);
                if is_outdone
                    || is_strip && kind >= Sphere
                    || tried.iter().any(|(before, as_kind)| *as_kind == kind && *before == facets)
                {
                    continue;
                }
                tried.push((facets.clone(), kind));
                let Some(fit) = self.fit(&sample, kind) else { continue };
                let Some(patch) = self.grow(seed, fit.primitive, |_| true) else { continue };
                if patch.clarity == Clarity::FadesOut {
                    faded.extend(&patch.facets);
                } else if best.as_ref().is_none_or(|best| patch.facets.len() > best.facets.len())
                    && let Some(patch) = self.confirmed(patch, |_| true)
                {
                    // A cone may be one row of a torus, which a later trial finds.
                    if (patch.primitive.kind(), patch.clarity) == (Cylinder, Clarity::Clear)
                        || !self.is_strip(&patch.facets)
                    {
                        return Some(patch);
                    }
                    best = Some(patch);
                    break;
                }
            }
        }
        best
    }

    /// A patch without its flats, and of its simplest kind, if that is convincing.
    pub(super) fn confirmed(&mut self, mut patch: Patch, is_open: impl Fn(u32) -> bool) -> Option<Patch> {
        let flats = self.flats(&patch);
        if !flats.is_empty() {
            patch = self
                .grow(patch.facets[0], patch.primitive, |facet| is_open(facet) && !flats.contains(&facet))?;
        }
        patch.primitive = self.simplest(&patch);
        self.is_convincing(&patch).then_some(patch)
    }

    /// The direction that most sides on the border of some triangles are square to, if a few are.
    fn rim_axis(&mut self, triangles: &[u32]) -> Option<DVec3> {
        const SQUARE: f64 = 0.003;
        let facets = self.facets;
        self.seen_facets.clear();
        triangles.iter().for_each(|&facet| _ = self.seen_facets.insert(facet));
        let mut sides = Vec::new();
        for &facet in triangles {
            let &[a, b, c] = facets.vertices_of(facet) else { continue };
            for ends in [[a, b], [b, c], [c, a]] {
                let has_both = |next: u32| ends.iter().all(|end| facets.vertices_of(next).contains(end));
                if !facets.neighbours(facet).any(|next| self.seen_facets.contains(next) && has_both(next)) {
                    sides.push((
                        ends,
                        (self.points[ends[1] as usize] - self.points[ends[0] as usize]).normalize(),
                    ));
                }
            }
        }
        let square_to =
            |axis: DVec3| sides.iter().map(|side| side.1).filter(move |side| side.dot(axis).abs() < SQUARE);
        let corners = sides.iter().filter_map(|&([_, to], first)| {
            let axis = first.cross(sides.iter().find(|side| side.0[0] == to)?.1).try_normalize()?;
            Some((square_to(axis).count(), axis))
        });
        let (_, axis) = corners.filter(|&(count, _)| count > 3).max_by_key(|&(count, _)| count)?;
        Some(eigenvectors(square_to(axis).map(|side| outer(side, side)).sum())[0])
    }

    /// Goes on until it has so many vertices, and they curve by well more than the tolerance.
    fn walk(&mut self, seed: u32, walk: Walk, wanted: usize, is_taken: impl Fn(u32) -> bool) -> Vec<u32> {
        const MOST_FACETS: usize = 96;
        /// A large plane has too many neighbours to weigh.
        const MOST_LINKS: usize = 16;
        const LEAST_RISE: f64 = 32.0;
        let (facets, plane) = (self.facets, self.facets.get(seed));
        self.seen_facets.clear();
        self.seen_vertices.clear();
        self.seen_facets.insert(seed);
        let (mut chosen, mut vertices, mut rise) = (Vec::with_capacity(32), 0, 0.0_f64);
        let mut frontier = Vec::with_capacity(32);
        frontier.push(Link { to: seed, length: 0.0 });
        while !frontier.is_empty()
            && chosen.len() < MOST_FACETS
            && (vertices < wanted || rise < LEAST_RISE * self.tolerance)
        {
            let longest = || {
                (0..frontier.len()).max_by(|&a, &b| (frontier[a].length / frontier[b].length).total_cmp(&1.0))
            };
            let facet = frontier.remove(if walk == Walk::LongSides { longest().unwrap_or(0) } else { 0 }).to;
            chosen.push(facet);
            self.work += facets.vertices_of(facet).len();
            for &vertex in facets.vertices_of(facet) {
                vertices += usize::from(self.seen_vertices.insert(vertex));
                rise = rise.max(plane.normal.dot(self.points[vertex as usize] - plane.centroid).abs());
            }
            for &link in facets.links_of(facet).iter().take(MOST_LINKS) {
                let ratio = facets.get(link.to).area / plane.area;
                let is_alike = match walk {
                    Walk::Congruent => (ratio - 1.0).abs() < 0.005,
                    Walk::LongSides => ratio < MUCH_LARGER,
                    Walk::Breadth | Walk::BreadthOverPatches => {
                        ratio < MUCH_LARGER && ratio * MUCH_LARGER > 1.0
                    }
                };
                if is_alike
                    && (walk == Walk::BreadthOverPatches || !is_taken(link.to))
                    && self.seen_facets.insert(link.to)
                {
                    frontier.push(link);
                }
            }
        }
        chosen
    }
}
