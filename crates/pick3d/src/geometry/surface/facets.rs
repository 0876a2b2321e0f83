//! Facets, which are connected faces in one plane, and the graph of those that meet with no crease.
//!
//! A curved surface takes a facet whole or not at all. Otherwise a rounded rim would take the triangles of the flat
//! top, since all of their vertices are on it.

use std::cmp::Reverse;

use glam::DVec3;

use crate::base::Csr;

/// A vertex within this many tolerances of a surface, but not within one, nearly misses it.
pub(super) const NEAR_MISS: f64 = 4.0;

/// A real surface grows severalfold with each new fit. What needs more than this is creeping along a curve.
pub(super) const MOST_REFITS: usize = 32;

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
        Self {
            normal: self.normal.normalize_or_zero(),
            centroid: if self.area > 0.0 { self.centroid / self.area } else { DVec3::ZERO },
            ..self
        }
    }

    /// How far the farthest of some points is from its plane.
    #[inline]
    pub(super) fn deviation(&self, points: impl Iterator<Item = DVec3>) -> f64 {
        points.map(|point| self.normal.dot(point - self.centroid).abs()).fold(0.0, f64::max)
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
    pub(super) fn largest_first(&self, is_wanted: impl Fn(u32) -> bool) -> Vec<u32> {
        let rank = |facet: &Facet| !(facet.area.to_bits() >> 40) << 40 | facet.key >> 24;
        let mut order: Vec<(u64, u32)> =
            self.list.iter().map(rank).zip(0..).filter(|&(_, facet)| is_wanted(facet)).collect();
        order.sort_unstable_by_key(|&(rank, _)| rank);
        order.into_iter().map(|(_, facet)| facet).collect()
    }

    /// The facets in each group become one. `groups` has a number below `count` for each facet.
    pub(super) fn merged(&self, groups: &[u32], count: usize, point_count: usize) -> Self {
        let members = Csr::new(count, groups.iter().copied().zip(0_u32..));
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
