//! Finds the groups of facets that lie in one plane.

use std::iter::once;

use glam::DVec3;

use super::check;
use super::facets::{Facet, Facets, MOST_REFITS, NEAR_MISS};
use crate::base::{Error, Progress, count_visits};

pub(super) struct PlaneGrowth<'a> {
    pub(super) facets: &'a Facets,
    pub(super) points: &'a [DVec3],
    pub(super) tolerance: f64,
    /// Whether a group is refused if it ends only where a gentle curve happens to leave the tolerance.
    pub(super) needs_clear_border: bool,
}

impl PlaneGrowth<'_> {
    /// The number that each facet is to have, which is a new one if it joins others, and a bound on those numbers. A
    /// facet that is not `free` stays by itself.
    pub(super) fn groups(
        &self,
        is_free: impl Fn(u32) -> bool,
        progress: &Progress<'_>,
    ) -> Result<(Vec<u32>, usize), Error> {
        const NONE: u32 = u32::MAX;
        let facets = self.facets;
        let (mut groups, mut count) = (vec![NONE; facets.len()], facets.len() as u32);
        let mut seen_from = vec![NONE; facets.len()];
        let (mut members, mut border) = (Vec::new(), Vec::<(u32, f64)>::new());
        // On a curved surface few facets have a neighbour in their plane, and the others need no place in the order.
        let can_grow = |seed: u32| {
            let plane = facets.get(seed);
            // Some vertex is as far off as the centroid is, which is quicker to find.
            let is_near =
                |next: &Facet| plane.deviation(once(next.centroid)) <= self.tolerance || next.area == 0.0;
            let joins =
                |next: u32| is_near(facets.get(next)) && is_free(next) && self.deviation(next, plane) <= 1.0;
            is_free(seed) && facets.links_of(seed).iter().any(|link| joins(link.to))
        };
        for (step, seed) in facets.largest_first(can_grow).into_iter().enumerate() {
            if step % 1024 == 0 {
                check(progress)?;
            }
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
            let is_group = members.len() > 1 && !is_refused;
            members
                .iter()
                .for_each(|&member| groups[member as usize] = if is_group { count } else { member });
            count += u32::from(is_group);
        }
        // Groups are numbered as their facets are, so that neighbours stay near each other in memory.
        let (mut numbers, mut count) = (vec![None; count as usize - facets.len()], facets.len() as u32);
        for (facet, group) in (0..).zip(&mut groups) {
            let number = numbers.get_mut((*group as usize).wrapping_sub(facets.len()));
            *group = number.map_or(facet, |number| {
                *number.get_or_insert_with(|| {
                    count += 1;
                    count - 1
                })
            });
        }
        Ok((groups, count as usize))
    }

    /// In tolerances. It stops counting past a near miss.
    #[inline(always)]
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
