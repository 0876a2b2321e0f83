//! Grows a primitive over the facets that lie on it, and fits it again as it goes (Besl and Jain 1988).

use glam::DVec3;

use super::estimate::{NormalLine, Sample};
use super::evidence::Clarity;
use super::facets::{Facets, MOST_REFITS, NEAR_MISS};
use super::marks::Marks;
use super::primitive::{Kind, Primitive};
use super::refine::Fit;
use crate::base::count_visits;

/// A fit to a larger patch uses about this many of its facets, evenly spread.
const FITTED_FACETS: usize = 24;

/// Facets on one primitive.
#[derive(Clone)]
pub(super) struct Patch {
    pub(super) primitive: Primitive,
    pub(super) facets: Vec<u32>,
    /// That at which it was grown.
    pub(super) tolerance: f64,
    pub(super) clarity: Clarity,
}

/// Fits primitives to the facets of a smooth component, at one tolerance.
pub(super) struct Fitter<'a> {
    pub(super) facets: &'a Facets,
    pub(super) points: &'a [DVec3],
    /// The finest tolerance of all.
    pub(super) rounding: f64,
    pub(super) tolerance: f64,
    /// How many facets have been tested and points fitted.
    pub(super) work: usize,
    /// The least error of any fit so far, among samples with too many points to fit by chance.
    pub(super) closest: f64,
    pub(super) seen_facets: Marks,
    pub(super) seen_vertices: Marks,
    /// Those that the patch being grown has reached.
    reached: Marks,
}

impl<'a> Fitter<'a> {
    pub(super) fn new(facets: &'a Facets, points: &'a [DVec3], rounding: f64, tolerance: f64) -> Self {
        let (seen_facets, seen_vertices) = (Marks::new(facets.len()), Marks::new(points.len()));
        Self {
            facets,
            points,
            rounding,
            tolerance,
            work: 0,
            closest: f64::INFINITY,
            reached: Marks::new(facets.len()),
            seen_facets,
            seen_vertices,
        }
    }

    #[inline]
    pub(super) fn points_of(&self, facet: u32) -> impl ExactSizeIterator<Item = DVec3> + Clone + use<'a> {
        let points = self.points;
        self.facets.vertices_of(facet).iter().map(|&vertex| points[vertex as usize])
    }

    /// The vertices and normals of some facets.
    pub(super) fn sample(&mut self, facets: impl Iterator<Item = u32>) -> Sample {
        /// The rest of a long facet's vertices add little.
        const MOST_VERTICES: usize = 8;
        let mut sample =
            Sample { points: Vec::with_capacity(64), normals: Vec::with_capacity(32), rim_axis: None };
        let mut side = DVec3::ZERO;
        self.seen_vertices.clear();
        for facet in facets {
            let vertices = self.facets.vertices_of(facet);
            let vertices = vertices.iter().step_by(vertices.len().div_ceil(MOST_VERTICES).max(1));
            let new = vertices.filter(|&&vertex| self.seen_vertices.insert(vertex));
            sample.points.extend(new.map(|&vertex| self.points[vertex as usize]));
            let mut line = self.normal_line(facet);
            line.direction *= 1_f64.copysign(line.direction.dot(side));
            side = line.direction + side / 2.0;
            sample.normals.push(line);
        }
        self.work += sample.points.len();
        sample
    }

    fn normal_line(&self, at: u32) -> NormalLine {
        let facet = self.facets.get(at);
        let mut line = NormalLine { point: facet.centroid, direction: facet.normal, weight: facet.area };
        if let [a, b, c] | [a, b, c, _] = *self.facets.vertices_of(at) {
            let [a, b, c] = [a, b, c].map(|vertex| self.points[vertex as usize]);
            let (u, v) = (b - a, c - a);
            let normal = u.cross(v);
            let offset = (v * u.length_squared() - u * v.length_squared()).cross(normal)
                / (2.0 * normal.length_squared());
            // The normal of an obtuse sliver says little, and its circumcentre is far away.
            let spread = u.length_squared().max(v.length_squared()).max(b.distance_squared(c));
            if offset.is_finite() {
                line.point = a + offset;
                line.weight *= (spread / offset.length_squared()).min(1.0);
            }
        }
        line
    }

    /// The primitive of a kind that a sample lies on, if there is one.
    pub(super) fn fit(&mut self, sample: &Sample, kind: Kind) -> Option<Fit> {
        const NO_CHANCE: usize = 12;
        self.work += 4 * sample.points.len();
        let fit = sample.best_fit(kind, self.rounding, self.tolerance)?;
        if sample.points.len() >= NO_CHANCE {
            self.closest = self.closest.min(fit.greatest);
        }
        (fit.greatest <= self.tolerance).then_some(fit)
    }

    fn refit(&mut self, primitive: Primitive, sample: &Sample) -> Option<Fit> {
        self.work += 4 * sample.points.len();
        sample.refit(primitive, self.rounding, self.tolerance)
    }

    /// How far a facet is from lying on a primitive, in tolerances. It stops counting past a near miss.
    pub(super) fn deviation(&mut self, at: u32, primitive: &Primitive) -> f64 {
        /// The cosine of 45 degrees. A thin triangle along a small fillet can lean nearly so far.
        const LEAST_AGREEMENT: f64 = 0.7;
        /// The sag of an arc of 56 degrees, over half its chord.
        const MOST_SAG: f64 = 0.25;
        self.work += 1;
        count_visits(1);
        let (facet, points) = (self.facets.get(at), self.points_of(at));
        let (mut most, mut radius_squared) = (0.0_f64, 0.0_f64);
        for point in points.clone() {
            let distance = primitive.distance(point).abs();
            if distance.is_nan() || distance > NEAR_MISS * self.tolerance {
                return f64::INFINITY;
            }
            most = most.max(distance);
            radius_squared = radius_squared.max(point.distance_squared(facet.centroid));
        }
        self.work += points.len() / 4;
        let (sag, normal) = primitive.distance_and_normal(facet.centroid);
        let sag = (sag.abs() - self.tolerance).max(0.0);
        // No tessellation of a surface that curves both ways has such a facet: it is a flat that was cut off.
        let is_flat =
            primitive.kind() >= Kind::Sphere && points.len() > 5 && sag > NEAR_MISS * self.tolerance;
        let agrees = normal.dot(facet.normal).abs() >= LEAST_AGREEMENT
            && sag * sag <= MOST_SAG * MOST_SAG * radius_squared;
        if agrees && !is_flat { most / self.tolerance } else { f64::INFINITY }
    }

    /// All that can be reached from a seed on one primitive, over the facets that are open.
    pub(super) fn grow(
        &mut self,
        seed: u32,
        mut primitive: Primitive,
        is_open: impl Fn(u32) -> bool,
    ) -> Option<Patch> {
        if !is_open(seed) || self.deviation(seed, &primitive) > 1.0 {
            return None;
        }
        self.reached.clear();
        self.reached.insert(seed);
        let (mut members, mut border, mut done, mut rms) = (vec![seed], Vec::new(), 0, 0.0);
        for _ in 0..MOST_REFITS {
            if done == members.len() {
                break;
            }
            while let Some(&member) = members.get(done) {
                done += 1;
                for next in self.facets.neighbours(member) {
                    if self.reached.insert(next) && is_open(next) {
                        match self.deviation(next, &primitive) {
                            deviation if deviation <= 1.0 => members.push(next),
                            deviation => border.push((next, deviation)),
                        }
                    }
                }
            }
            let sample = self.sample(spread(&members));
            let fit = self.refit(primitive, &sample);
            rms = fit.map_or(self.tolerance, |fit| fit.rms);
            let Some(fit) = fit else { break };
            primitive = fit.primitive;
            self.admit(&primitive, &mut border, &mut members);
            if done == members.len()
                && let Some(wider) = self.fit_with_near_misses(&primitive, &members, &border)
            {
                self.admit(&wider, &mut border, &mut members);
                primitive = if done < members.len() { wider } else { primitive };
            }
        }
        let clarity = self.clarity(&primitive, &members, &border, rms);
        Some(Patch { primitive, facets: members, tolerance: self.tolerance, clarity })
    }

    /// Tests the border again, and moves what now fits to the members.
    fn admit(&mut self, primitive: &Primitive, border: &mut Vec<(u32, f64)>, members: &mut Vec<u32>) {
        border.iter_mut().for_each(|(facet, deviation)| *deviation = self.deviation(*facet, primitive));
        members.extend(border.extract_if(.., |&mut (_, deviation)| deviation <= 1.0).map(|(facet, _)| facet));
    }

    /// A small patch foretells its surface badly, and a small piece of a torus is as good as a cylinder.
    fn fit_with_near_misses(
        &mut self,
        primitive: &Primitive,
        members: &[u32],
        border: &[(u32, f64)],
    ) -> Option<Primitive> {
        let near: Vec<u32> =
            border.iter().filter(|(_, deviation)| *deviation <= NEAR_MISS).map(|&(facet, _)| facet).collect();
        if near.is_empty() {
            return None;
        }
        let sample = self.sample(spread(members).chain(spread(&near)));
        let last_kind = if self.is_strip(&[members, &near].concat()) { Kind::Cone } else { Kind::Torus };
        let mut later_kinds =
            Kind::ALL.into_iter().filter(|&kind| kind > primitive.kind() && kind <= last_kind);
        let fit = self
            .refit(*primitive, &sample)
            .or_else(|| later_kinds.find_map(|kind| self.fit(&sample, kind)))?;
        members.iter().all(|&member| self.deviation(member, &fit.primitive) <= 1.5).then_some(fit.primitive)
    }

    /// The earliest kind of primitive that a whole patch lies on.
    pub(super) fn simplest(&mut self, patch: &Patch) -> Primitive {
        if patch.primitive.kind() == Kind::Cylinder {
            return patch.primitive;
        }
        let mut sample = self.sample(spread(&patch.facets));
        sample.rim_axis = Some(patch.primitive.axis);
        // Facets that are far apart cannot tell each other which side is which.
        for line in &mut sample.normals {
            line.direction *=
                1_f64.copysign(line.direction.dot(patch.primitive.distance_and_normal(line.point).1));
        }
        let mut earlier_kinds = Kind::ALL.into_iter().filter(|&kind| kind < patch.primitive.kind());
        let simpler = earlier_kinds.find_map(|kind| {
            let primitive = self.fit(&sample, kind)?.primitive;
            patch.facets.iter().all(|&facet| self.deviation(facet, &primitive) <= 1.0).then_some(primitive)
        });
        simpler.unwrap_or(patch.primitive)
    }

    /// The least-squares fit to a patch, as exact as its vertices allow.
    pub(super) fn polished(&mut self, patch: &Patch) -> Primitive {
        const MOST_FACETS: usize = 128;
        let sample =
            self.sample(patch.facets.iter().copied().step_by(patch.facets.len().div_ceil(MOST_FACETS) | 1));
        let mut points = sample.points;
        let mut fit = patch.primitive.refined(&points, 0.0, f64::INFINITY);
        // Where a few vertices are off and the rest are exact, the rest give the true dimensions.
        let (whole, least) = (fit, (points.len() * 2 / 5).max(24));
        while fit.rms > self.rounding / 2.0 && points.len() * 7 / 8 >= least {
            points.sort_by_cached_key(|&point| fit.primitive.distance(point).abs().to_bits());
            points.truncate(points.len() * 7 / 8);
            fit = fit.primitive.refined(&points, 0.0, f64::INFINITY);
        }
        if fit.rms < whole.rms / 16.0 { fit.primitive } else { whole.primitive }
    }
}

/// Some of a list, from its end back. The stride is odd, because a flood goes two ways by turns.
pub(super) fn spread(facets: &[u32]) -> impl Iterator<Item = u32> {
    facets.iter().rev().copied().step_by((facets.len() / FITTED_FACETS) | 1)
}
