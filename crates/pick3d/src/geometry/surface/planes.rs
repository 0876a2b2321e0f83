//! Finds the groups of facets that lie in one plane.

use glam::DVec3;

use super::facets::{Facet, Facets, MOST_REFITS, NEAR_MISS};
use crate::base::count_visits;

pub(super) struct PlaneGrowth<'a> {
    pub(super) facets: &'a Facets,
    pub(super) points: &'a [DVec3],
    pub(super) tolerance: f64,
    /// Whether a group is refused if it ends only where a gentle curve happens to leave the tolerance.
    pub(super) needs_clear_border: bool,
}

impl PlaneGrowth<'_> {
    /// The group of each facet, and how many there are. A facet that is not `free` stays by itself.
    pub(super) fn groups(&self, is_free: impl Fn(u32) -> bool) -> (Vec<u32>, usize) {
        const NONE: u32 = u32::MAX;
        let facets = self.facets;
        let (mut groups, mut count) = (vec![NONE; facets.len()], 0);
        let mut seen_from = vec![NONE; facets.len()];
        let (mut members, mut border) = (Vec::new(), Vec::<(u32, f64)>::new());
        // On a curved surface few facets have a neighbour in their plane, and the others need no place in the order.
        let can_grow = |seed: u32| {
            is_free(seed)
                && facets
                    .neighbours(seed)
                    .any(|next| is_free(next) && self.deviation(next, facets.get(seed)) <= 1.0)
        };
        for seed in facets.largest_first(can_grow) {
            if groups[seed as usize] != NONE {
                continue;
            }
            members.clear();
            border.clear();
            members.push(seed);
            seen_from[seed as usize] = seed;
            let (mut plane, mut sum, mut done) = (*facets.get(seed), Facet::default(), 0);
            let is_open = |facet: u32| groups[facet as usize] == NONE;
            for _ in 0..MOST_REFITS {
                if done == members.len() {
                    break;
                }
                while let Some(&member) = members.get(done) {
                    done += 1;
                    sum.add(facets.get(member), facets.get(member).area);
                    for next in facets.neighbours(member) {
                        if std::mem::replace(&mut seen_from[next as usize], seed) != seed && is_free(next) {
                            match self.deviation(next, &plane) {
                                deviation if deviation <= 1.0 && is_open(next) => members.push(next),
                                deviation => border.push((next, deviation)),
                            }
                        }
                    }
                }
                if done > 1 {
                    // A larger group knows its plane better, and may reach what a smaller one missed.
                    plane = sum.averaged();
                    border
                        .iter_mut()
                        .for_each(|(facet, deviation)| *deviation = self.deviation(*facet, &plane));
                    members.extend(
                        border
                            .extract_if(.., |&mut (facet, deviation)| deviation <= 1.0 && is_open(facet))
                            .map(|(facet, _)| facet),
                    );
                }
            }
            let near_misses = border.iter().filter(|&&(_, deviation)| deviation <= NEAR_MISS).count();
            let is_refused = self.needs_clear_border && near_misses > 1 && 4 * near_misses > border.len();
            for &member in &members {
                groups[member as usize] = count;
                count += u32::from(is_refused);
            }
            count += u32::from(!is_refused);
        }
        for group in groups.iter_mut().filter(|group| **group == NONE) {
            (*group, count) = (count, count + 1);
        }
        (groups, count as usize)
    }

    /// In tolerances. It stops counting past a near miss.
    #[inline]
    fn deviation(&self, facet: u32, plane: &Facet) -> f64 {
        count_visits(1);
        let mut most = 0.0_f64;
        for &vertex in self.facets.vertices_of(facet) {
            let distance = plane.normal.dot(self.points[vertex as usize] - plane.centroid).abs();
            if plane.normal == DVec3::ZERO || distance > NEAR_MISS * self.tolerance {
                return f64::INFINITY;
            }
            most = most.max(distance);
        }
        most / self.tolerance
    }
}
