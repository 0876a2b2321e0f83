//! Covers a smooth component with as few curved patches as can be found, at one tolerance.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use super::check;
use super::facets::NEAR_MISS;
use super::grow::{Fitter, Patch, spread};
use super::primitive::{Kind, Profile};
use super::seed::MUCH_LARGER;
use crate::base::{Error, Progress, sort_indirectly};

const NO_PATCH: u32 = u32::MAX;

/// Once a failed seed stands for more facets than this, the search is only a sample.
const MANY: usize = 100;

/// Patches that do not overlap.
#[derive(Default)]
pub(super) struct Patches {
    /// `None` for those that have given way.
    list: Vec<Option<Patch>>,
    by_facet: Vec<u32>,
    /// The [closest](Fitter::closest) fit of all searches so far. `None` until the first has ended.
    closest: Option<f64>,
}

/// Facets from the largest down. They are sorted only as far as needed, since on a scan most never get a turn.
struct Seeds {
    ranked: Vec<(u64, u32)>,
    /// So many at its end are in order.
    sorted: usize,
    /// So many more are sorted next time.
    batch: usize,
}

impl Seeds {
    fn new(ranked: Vec<(u64, u32)>) -> Self {
        Self { ranked, sorted: 0, batch: 256 }
    }

    fn next(&mut self, is_tried: &[bool]) -> Option<u32> {
        if self.sorted == 0 {
            self.ranked.retain(|&(_, facet)| !is_tried[facet as usize]);
            let rest = self.ranked.len().checked_sub(1)?.saturating_sub(self.batch);
            self.ranked.select_nth_unstable_by_key(rest, |&(rank, _)| Reverse(rank));
            self.ranked[rest..].sort_unstable_by_key(|&(rank, _)| Reverse(rank));
            (self.sorted, self.batch) = (self.ranked.len() - rest, self.batch.saturating_mul(4));
        }
        self.sorted -= 1;
        self.ranked.pop().map(|(_, facet)| facet)
    }
}

impl Patches {
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, &Patch)> {
        (0..).zip(&self.list).filter_map(|(number, patch)| Some((number, patch.as_ref()?)))
    }

    #[inline]
    pub(super) fn has(&self, facet: u32) -> bool {
        self.by_facet[facet as usize] != NO_PATCH
    }

    #[inline]
    pub(super) fn number_at(&self, facet: u32) -> Option<u32> {
        Some(self.by_facet[facet as usize]).filter(|&number| number != NO_PATCH)
    }

    pub(super) fn get(&self, number: u32) -> Option<&Patch> {
        self.list.get(number as usize)?.as_ref()
    }

    /// Every patch's number is less than this.
    pub(super) fn count(&self) -> usize {
        self.list.len()
    }

    /// Makes room for new facets.
    pub(super) fn resize(&mut self, facet_count: usize) {
        self.by_facet.resize(facet_count, NO_PATCH);
    }

    /// Fits each primitive as exactly as its vertices allow.
    pub(super) fn polish(&mut self, fitter: &mut Fitter<'_>) {
        self.list.iter_mut().flatten().for_each(|patch| patch.primitive = fitter.polished(patch));
    }

    pub(super) fn insert(&mut self, patch: Patch) {
        patch.facets.iter().for_each(|&facet| self.by_facet[facet as usize] = self.list.len() as u32);
        self.list.push(Some(patch));
    }

    /// Returns the facets that it had.
    pub(super) fn remove(&mut self, number: u32) -> Vec<u32> {
        let facets = self.list[number as usize].take().map_or(Vec::new(), |patch| patch.facets);
        facets.iter().for_each(|&facet| self.by_facet[facet as usize] = NO_PATCH);
        facets
    }

    /// Widens the patches that a finer tolerance found, and then looks for more, from the largest facet down.
    pub(super) fn extend(&mut self, fitter: &mut Fitter<'_>, progress: &Progress<'_>) -> Result<(), Error> {
        let facets = fitter.facets;
        // Real parts need a small part of this. It keeps the time linear for any input.
        let budget = 1_000_000 + 20 * facets.len();
        for number in 0..self.list.len() {
            check(progress)?;
            if fitter.work < budget
                && let Some(patch) = self.widened(fitter, number)
            {
                self.claim(fitter, patch);
            }
        }
        let mut is_tried = vec![false; facets.len()];
        let mut retries = vec![0_u8; facets.len()];
        let (mut seeds, mut again) = (Seeds::new(facets.ranked(|facet| !self.has(facet))), VecDeque::new());
        let mut failures = 0;
        while let Some(seed) =
            again.pop_front().or_else(|| seeds.next(&is_tried)).filter(|_| fitter.work < budget)
        {
            if self.has(seed) || std::mem::replace(&mut is_tried[seed as usize], true) {
                continue;
            }
            let is_alike =
                |next: u32| !self.has(next) && MUCH_LARGER * facets.get(next).area > facets.get(seed).area;
            if !facets.neighbours(seed).any(is_alike) {
                continue;
            }
            check(progress)?;
            let mut faded = Vec::new();
            let patch = fitter.best_patch(seed, |facet| self.has(facet), &mut faded);
            if let Some(affected) = patch.and_then(|patch| self.claim(fitter, patch)) {
                failures /= 2;
                let joined = self
                    .joined(fitter, self.list.len() as u32 - 1)
                    .and_then(|patch| self.claim(fitter, patch));
                // With a neighbour taken, a seed that failed may get a cleaner sample.
                for facet in affected.into_iter().chain(joined.into_iter().flatten()) {
                    if !self.has(facet) && retries[facet as usize] < 2 {
                        (is_tried[facet as usize], retries[facet as usize]) =
                            (false, retries[facet as usize] + 1);
                        again.push_back(facet);
                    }
                }
            } else {
                // Seeds thin out while they fail, so a scan tries only a few hundred.
                failures += 1;
                let count = failures + failures * failures / 8;
                // An earlier sample of the whole came nowhere near this tolerance, so another would not.
                let is_far = |closest: f64| closest.min(fitter.closest) > NEAR_MISS * fitter.tolerance;
                if count > MANY && self.closest.is_some_and(is_far) {
                    break;
                }
                let nearest = self.nearest(fitter, seed, count);
                faded.into_iter().chain(nearest).for_each(|facet| is_tried[facet as usize] = true);
            }
        }
        self.closest = Some(fitter.closest.min(self.closest.unwrap_or(f64::INFINITY)));
        Ok(())
    }

    /// So many facets round a seed that are in no patch. While they are few, much smaller ones are left their own turn.
    fn nearest(&self, fitter: &mut Fitter<'_>, seed: u32, count: usize) -> Vec<u32> {
        let Fitter { facets, seen_facets, .. } = fitter;
        seen_facets.clear();
        seen_facets.insert(seed);
        let mut work = 0;
        let found = facets.flood(seed, count, |next| {
            work += 1;
            let is_alike = count > MANY || MUCH_LARGER * facets.get(next).area > facets.get(seed).area;
            seen_facets.insert(next) & !self.has(next) & is_alike
        });
        fitter.work += work;
        found
    }

    fn widened(&self, fitter: &mut Fitter<'_>, number: usize) -> Option<Patch> {
        let (patch, facets) = (self.list[number].as_ref()?, fitter.facets);
        let outside = patch.facets.iter().flat_map(|&facet| facets.neighbours(facet));
        let mut outside = outside.filter(|&next| self.by_facet[next as usize] as usize != number);
        outside.find(|&next| fitter.deviation(next, &patch.primitive).is_finite())?;
        let wider = fitter.grow(patch.facets[0], patch.primitive, |_| true)?;
        (wider.facets.len() > patch.facets.len()).then(|| fitter.confirmed(wider, |_| true))?
    }

    /// The torus or sphere that a patch makes with one beside it. Each row of those is a cone, and each of their
    /// cross-sections is nearly a cylinder.
    fn joined(&self, fitter: &mut Fitter<'_>, number: u32) -> Option<Patch> {
        const MOST_TRIED: usize = 2;
        let (patch, facets) = (self.get(number)?, fitter.facets);
        let mut beside = patch
            .facets
            .iter()
            .flat_map(|&facet| facets.neighbours(facet))
            .filter_map(|next| self.number_at(next));
        let is_alike = |other: &Patch| match (patch.primitive.profile, other.primitive.profile) {
            (Profile::Cylinder { radius: a }, Profile::Cylinder { radius: b }) => (a - b).abs() < 0.05 * a,
            (
                Profile::Cylinder { .. } | Profile::Cone { .. },
                Profile::Cylinder { .. } | Profile::Cone { .. },
            ) => true,
            _ => false,
        };
        let mut tried = vec![number];
        while tried.len() <= MOST_TRIED && patch.primitive.kind() <= Kind::Cone {
            let other =
                beside.find(|other| !tried.contains(other) && self.get(*other).is_some_and(is_alike))?;
            tried.push(other);
            let sample = fitter.sample(spread(&patch.facets).chain(spread(&self.get(other)?.facets)));
            let fit = [Kind::Sphere, Kind::Torus].into_iter().find_map(|kind| fitter.fit(&sample, kind));
            let grown = fit.and_then(|fit| fitter.grow(patch.facets[0], fit.primitive, |_| true));
            if let Some(whole) = grown.and_then(|grown| fitter.confirmed(grown, |_| true)) {
                return Some(whole);
            }
        }
        None
    }

    /// Adds a patch in place of those that it overlaps and outdoes, and keeps it out of the others. Returns the facets
    /// that it frees or borders.
    fn claim(&mut self, fitter: &mut Fitter<'_>, mut patch: Patch) -> Option<Vec<u32>> {
        let mut standing = Vec::new();
        let outdone = loop {
            let mut overlaps = BTreeMap::<u32, usize>::new();
            let owners = patch.facets.iter().map(|&facet| self.by_facet[facet as usize]);
            owners
                .filter(|&owner| owner != NO_PATCH)
                .for_each(|owner| *overlaps.entry(owner).or_default() += 1);
            let stands = |&(&owner, &overlap): &(&u32, &usize)| {
                self.list[owner as usize].as_ref().is_some_and(|other| {
                    // A coarser tolerance may join what a finer one found, but not move its borders.
                    let is_nibbled =
                        other.tolerance < patch.tolerance && 10 * overlap < 9 * other.facets.len();
                    other.facets.len() >= patch.facets.len() || is_nibbled
                })
            };
            let known = standing.len();
            standing.extend(overlaps.iter().filter(stands).map(|(&owner, _)| owner));
            if standing.len() == known {
                break overlaps.into_keys();
            }
            sort_indirectly(&mut standing, Ord::cmp);
            let is_open = |facet: u32| standing.binary_search(&self.by_facet[facet as usize]).is_err();
            let smaller = fitter.grow(patch.facets[0], patch.primitive, is_open)?;
            patch = fitter.confirmed(smaller, is_open)?;
        };
        let mut affected: Vec<u32> = outdone.flat_map(|owner| self.remove(owner)).collect();
        affected.extend(patch.facets.iter().flat_map(|&facet| fitter.facets.neighbours(facet)));
        self.insert(patch);
        Some(affected)
    }
}

#[cfg(test)]
mod tests {
    use pick3d_testkit::Random;

    use crate::base::visits::visits_of;
    use crate::geometry::Mesh;

    #[test]
    fn a_scan_is_not_searched_again_at_each_tolerance() {
        let mut random = Random::new(1);
        let point = |at: u32| [f64::from(at % 61), f64::from(at / 61), random.between(0.0, 0.2)];
        let points: Vec<_> = (0..61 * 61).map(point).collect();
        let cells = (0..60 * 61).filter(|at| at % 61 < 60);
        let faces: Vec<_> = cells.flat_map(|at| [[at, at + 1, at + 62], [at, at + 62, at + 61]]).collect();
        let mesh = Mesh::new(&points, &faces).unwrap();
        let visits = visits_of(|| assert!(mesh.surface(3000).unwrap().faces.len() > 7000));
        assert!(visits < 160_000, "{visits}");
    }
}
