//! Facets, which are connected faces in one plane, and the graph of those that meet with no crease.
//!
//! A curved surface takes a facet whole or not at all. Otherwise a rounded rim would take the triangles of the flat
//! top, since all of their vertices are on it.

use std::cmp::Reverse;

use glam::DVec3;

use crate::base::count_visits;

/// A vertex within this many tolerances of a surface, but not within one, nearly misses it.
pub(super) const NEAR_MISS: f64 = 4.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Facet {
    /// A unit vector on either side, or zero if it has no area.
    pub(super) normal: DVec3,
    pub(super) centroid: DVec3,
    pub(super) area: f64,
    /// A hash of its vertices' places. It breaks ties whatever the order of the faces and vertices.
    pub(super) key: u64,
    pub(super) triangles: u32,
}

impl Facet {
    /// Adds to a sum of facets, with a weight for the normal. Windings need not agree.
    #[inline]
    pub(super) fn add(&mut self, other: &Self, weight: f64) {
        self.normal += other.normal * weight.copysign(other.normal.dot(self.normal) + 0.0);
        self.centroid += other.centroid * other.area;
        self.area += other.area;
        self.key = self.key.wrapping_add(other.key);
        self.triangles += other.triangles;
    }

    /// The facet that a sum makes.
    #[inline]
    pub(super) fn averaged(self) -> Self {
        Self { normal: self.normal.normalize_or_zero(), centroid: self.centroid / self.area, ..self }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) to: u32,
    /// Of the shared sides, in the mesh's units.
    pub(super) length: f64,
}

#[derive(Default)]
pub(super) struct Facets {
    pub(super) list: Vec<Facet>,
    pub(super) links: Vec<Link>,
    /// Indices of the component's points.
    pub(super) vertices: Vec<u32>,
    /// Where each facet's links and vertices end.
    ends: Vec<[usize; 2]>,
}

impl Facets {
    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    /// Adds a facet, which gets the links and vertices that were added since the last.
    pub(super) fn push(&mut self, facet: Facet) {
        self.list.push(facet);
        self.ends.push([self.links.len(), self.vertices.len()]);
    }

    #[inline]
    pub(super) fn get(&self, facet: u32) -> &Facet {
        &self.list[facet as usize]
    }

    #[inline]
    fn range(&self, facet: u32, column: usize) -> std::ops::Range<usize> {
        facet.checked_sub(1).map_or(0, |before| self.ends[before as usize][column])
            ..self.ends[facet as usize][column]
    }

    #[inline]
    pub(super) fn links_of(&self, facet: u32) -> &[Link] {
        &self.links[self.range(facet, 0)]
    }

    #[inline]
    pub(super) fn neighbours(&self, facet: u32) -> impl Iterator<Item = u32> + Clone {
        self.links_of(facet).iter().map(|link| link.to)
    }

    #[inline]
    pub(super) fn vertices_of(&self, facet: u32) -> &[u32] {
        &self.vertices[self.range(facet, 1)]
    }

    /// Areas that differ only by rounding compare as equal, nearly always.
    pub(super) fn largest_first(&self) -> Vec<u32> {
        let rank = |facet: &Facet| !(facet.area.to_bits() >> 40) << 40 | facet.key >> 24;
        let mut order: Vec<(u64, u32)> = self.list.iter().map(rank).zip(0..).collect();
        order.sort_unstable_by_key(|&(rank, _)| rank);
        order.into_iter().map(|(_, facet)| facet).collect()
    }

    /// The facets in each group become one. `groups` has a number below `count` for each facet.
    pub(super) fn merged(&self, groups: &[u32], count: usize, point_count: usize) -> Self {
        let members = crate::base::Csr::new(count, groups.iter().copied().zip(0_u32..));
        let mut merged = Self::default();
        let (mut vertex_seen_in, mut link_at) = (vec![u32::MAX; point_count], vec![usize::MAX; count]);
        for (group, members) in members.iter() {
            let (mut sum, first_link) = (Facet::default(), merged.links.len());
            for &member in members {
                sum.add(self.get(member), self.get(member).area);
                for &vertex in self.vertices_of(member) {
                    if std::mem::replace(&mut vertex_seen_in[vertex as usize], group) != group {
                        merged.vertices.push(vertex);
                    }
                }
                for &Link { to, length } in self.links_of(member) {
                    let to = groups[to as usize];
                    let at = &mut link_at[to as usize];
                    if (first_link..merged.links.len()).contains(at) {
                        merged.links[*at].length += length;
                    } else if to != group {
                        *at = merged.links.len();
                        merged.links.push(Link { to, length });
                    }
                }
            }
            merged.push(sum.averaged());
        }
        for facet in 0..count as u32 {
            let range = merged.range(facet, 0);
            merged.links[range].sort_unstable_by_key(|link| Reverse(merged.list[link.to as usize].key));
        }
        merged
    }
}

/// Finds the groups of facets that lie in one plane.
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
        for seed in facets.largest_first() {
            if groups[seed as usize] != NONE {
                continue;
            }
            members.clear();
            border.clear();
            members.push(seed);
            seen_from[seed as usize] = seed;
            let (mut plane, mut sum, mut done) = (*facets.get(seed), Facet::default(), 0);
            let is_open = |facet: u32| groups[facet as usize] == NONE && is_free(facet);
            while done < members.len() && is_free(seed) {
                while let Some(&member) = members.get(done) {
                    done += 1;
                    sum.add(facets.get(member), facets.get(member).area);
                    for next in facets.neighbours(member) {
                        if std::mem::replace(&mut seen_from[next as usize], seed) != seed && is_open(next) {
                            match self.deviation(next, &plane) {
                                deviation if deviation <= 1.0 => members.push(next),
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
                        border.extract_if(.., |&mut (_, deviation)| deviation <= 1.0).map(|(facet, _)| facet),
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
        (groups, count as usize)
    }

    /// In tolerances. It stops counting past a near miss.
    #[inline]
    fn deviation(&self, facet: u32, plane: &Facet) -> f64 {
        count_visits(1);
        let mut most = 0.0_f64;
        for &vertex in self.facets.vertices_of(facet) {
            let distance = plane.normal.dot(self.points[vertex as usize] - plane.centroid).abs();
            if distance.is_nan() || distance > NEAR_MISS * self.tolerance {
                return f64::INFINITY;
            }
            most = most.max(distance);
        }
        most / self.tolerance
    }
}
