//! Facets, which are connected faces in one plane, and the graph of those that meet with no crease.
//!
//! A curved surface takes a facet whole or not at all. Otherwise a rounded rim would take the triangles of the flat
//! top, since all of their vertices are on it.

use std::cmp::Reverse;
use std::ops::Range;

use glam::DVec3;

use super::marks::Marks;
use crate::base::{Csr, prefetch};

/// A vertex within this many tolerances of a surface, but not within one, nearly misses it.
pub(super) const NEAR_MISS: f64 = 4.0;

/// A real surface grows severalfold with each new fit. What needs more than this is creeping along a curve.
pub(super) const MOST_REFITS: usize = 32;

/// It fills one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Facet {
    /// A unit vector on either side, or zero if it has no area.
    pub(super) normal: DVec3,
    pub(super) centroid: DVec3,
    pub(super) area: f64,
    /// A hash of its vertices' places. It breaks ties whatever the order of the faces and vertices.
    pub(super) key: u32,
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
    /// Of the shared sides, at the scale of the mesh's BVH.
    pub(super) length: f32,
}

/// Where a list starts and ends in a longer one.
pub(super) type Span = [u32; 2];

#[inline]
pub(super) fn range([start, end]: Span) -> Range<usize> {
    start as usize..end as usize
}

/// The faces of a smooth component come first, and each is a facet until it is grouped with others. Groups come after
/// them, so a scan, which has few, is never copied. A number that no face is in now has no links.
pub(super) struct Facets {
    pub(super) list: Vec<Facet>,
    /// The facet that each face is in.
    pub(super) of_face: Vec<u32>,
    links: Vec<Link>,
    link_spans: Vec<Span>,
    face_link_spans: Vec<Span>,
    /// Indices of the component's points.
    vertices: Vec<u32>,
    vertex_spans: Vec<Span>,
    /// How many of the links and vertices are the faces'.
    face_totals: [usize; 2],
    point_count: usize,
}

impl Facets {
    /// Each face may list a neighbour or a vertex several times.
    pub(super) fn new(
        list: Vec<Facet>,
        (mut links, mut link_spans): (Vec<Link>, Vec<Span>),
        (mut vertices, mut vertex_spans): (Vec<u32>, Vec<Span>),
        point_count: usize,
    ) -> Self {
        let mut seen = Marks::new(point_count);
        for ((face, link_span), vertex_span) in list.iter().zip(&mut link_spans).zip(&mut vertex_spans) {
            link_span[1] = link_span[0] + tidy_links(&mut links[range(*link_span)], &list) as u32;
            if face.triangles > 1 {
                vertex_span[1] =
                    vertex_span[0] + tidy_vertices(&mut vertices[range(*vertex_span)], &mut seen) as u32;
            }
        }
        Self {
            of_face: (0..list.len() as u32).collect(),
            face_link_spans: link_spans.clone(),
            face_totals: [links.len(), vertices.len()],
            list,
            links,
            link_spans,
            vertices,
            vertex_spans,
            point_count,
        }
    }

    /// Every facet's number is less than this.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    pub(super) fn faces(&self) -> &[Facet] {
        &self.list[..self.of_face.len()]
    }

    pub(super) fn is_one_facet(&self) -> bool {
        self.links_of(self.of_face[0]).is_empty()
    }

    #[inline]
    pub(super) fn get(&self, facet: u32) -> &Facet {
        &self.list[facet as usize]
    }

    #[inline]
    pub(super) fn links_of(&self, facet: u32) -> &[Link] {
        &self.links[range(self.link_spans[facet as usize])]
    }

    /// The faces beside a face, whatever facets they are in.
    #[inline]
    pub(super) fn faces_beside(&self, face: u32) -> impl Iterator<Item = u32> {
        self.links[range(self.face_link_spans[face as usize])].iter().map(|link| link.to)
    }

    #[inline]
    pub(super) fn neighbours(&self, facet: u32) -> impl Iterator<Item = u32> + Clone {
        self.links_of(facet).iter().map(|link| link.to)
    }

    #[inline]
    pub(super) fn vertices_of(&self, facet: u32) -> &[u32] {
        &self.vertices[range(self.vertex_spans[facet as usize])]
    }

    /// At least so many facets round a seed if there are enough, breadth first. `is_new` accepts each once at most.
    #[inline]
    pub(super) fn flood(&self, seed: u32, count: usize, mut is_new: impl FnMut(u32) -> bool) -> Vec<u32> {
        let (mut found, mut done, mut beside) = (vec![seed], 0, Vec::new());
        while done < found.len() && found.len() < count {
            // Many at a time, so that the waits for memory overlap, but too few to go far past the count.
            let batch = done..found.len().min(done + (count - found.len()).div_ceil(16));
            done = batch.end;
            beside.clear();
            found[batch.clone()].iter().for_each(|&facet| prefetch(self.links_of(facet).as_ptr()));
            found[batch].iter().for_each(|&facet| match *self.links_of(facet) {
                [a, b, c] => beside.extend([a.to, b.to, c.to]),
                _ => beside.extend(self.neighbours(facet)),
            });
            let kept = keep(&mut beside, &mut is_new);
            found.extend_from_slice(&beside[..kept]);
        }
        found
    }

    /// Those that have neighbours and are wanted, each after a rank that puts the largest first. Areas that differ
    /// only by rounding rank as equal, nearly always.
    #[inline]
    pub(super) fn ranked(&self, is_wanted: impl Fn(u32) -> bool) -> Vec<(u64, u32)> {
        let mut ranked = Vec::new();
        for (at, facet) in (0..).zip(&self.list) {
            if !self.links_of(at).is_empty() && is_wanted(at) {
                ranked.push((!(facet.area.to_bits() >> 40) << 40 | u64::from(facet.key), at));
            }
        }
        ranked
    }

    pub(super) fn largest_first(&self, is_wanted: impl Fn(u32) -> bool) -> Vec<u32> {
        let mut order = self.ranked(is_wanted);
        order.sort_unstable_by_key(|&(rank, _)| rank);
        order.into_iter().map(|(_, facet)| facet).collect()
    }

    /// The one facet that several make.
    pub(super) fn mean(&self, members: &[u32]) -> Facet {
        let mut sum = Facet::default();
        members.iter().map(|&member| self.get(member)).for_each(|facet| sum.add(facet, facet.area));
        sum.averaged()
    }

    /// Moves each face to the facet that it is given, from its own number and its facet's: itself, or a group with a
    /// number below `count`. Returns whether any has moved.
    pub(super) fn regroup(&mut self, count: usize, new_facet: impl Fn(u32, u32) -> u32) -> bool {
        let (face_count, mut has_moved, mut grouped) = (self.of_face.len(), false, Vec::new());
        for (face, facet) in (0..).zip(&mut self.of_face) {
            let new = new_facet(face, *facet);
            has_moved |= std::mem::replace(facet, new) != new;
            if new != face {
                grouped.push((new - face_count as u32, face));
            }
        }
        if !has_moved {
            return false;
        }
        self.list.truncate(face_count);
        self.vertex_spans.truncate(face_count);
        self.links.truncate(self.face_totals[0]);
        self.vertices.truncate(self.face_totals[1]);
        self.link_spans.clone_from(&self.face_link_spans);
        let groups = Csr::new(count - face_count, grouped.iter().copied());
        let mut seen = Marks::new(self.point_count);
        for (_, faces) in groups.iter() {
            self.list.push(self.mean(faces));
            let start = self.vertices.len();
            faces
                .iter()
                .for_each(|&face| self.vertices.extend_from_within(range(self.vertex_spans[face as usize])));
            let end = start + tidy_vertices(&mut self.vertices[start..], &mut seen);
            self.vertices.truncate(end);
            self.vertex_spans.push([start as u32, end as u32]);
        }
        for (_, faces) in groups.iter() {
            let span = self.add_links(faces);
            self.link_spans.push(span);
        }
        for (_, face) in grouped {
            self.link_spans[face as usize] = [0; 2];
            for at in range(self.face_link_spans[face as usize]) {
                let next = self.links[at].to as usize;
                if self.of_face[next] as usize == next && self.link_spans[next] == self.face_link_spans[next]
                {
                    self.link_spans[next] = self.add_links(&[next as u32]);
                }
            }
        }
        true
    }

    /// Those from the facet that some faces make up to other facets.
    fn add_links(&mut self, faces: &[u32]) -> Span {
        let start = self.links.len();
        for &face in faces {
            for at in range(self.face_link_spans[face as usize]) {
                let link = Link { to: self.of_face[self.links[at].to as usize], ..self.links[at] };
                if link.to != self.of_face[face as usize] {
                    self.links.push(link);
                }
            }
        }
        let end = start + tidy_links(&mut self.links[start..], &self.list);
        self.links.truncate(end);
        [start as u32, end as u32]
    }
}

/// Moves the first of each to the front, and returns how many those are.
fn tidy_vertices(vertices: &mut [u32], seen: &mut Marks) -> usize {
    seen.clear();
    keep(vertices, |vertex| seen.insert(vertex))
}

/// Leaves one link to each facet at the front, and returns how many those are. They are in the order of the facets'
/// keys, so that no walk depends on the order of the faces.
#[inline]
fn tidy_links(links: &mut [Link], facets: &[Facet]) -> usize {
    let key = |link: &Link| Reverse(facets[link.to as usize].key);
    if let [a, b, c] = *links
        && a.to != b.to
        && a.to != c.to
        && b.to != c.to
    {
        // Keys are random, so a triangle's three are ranked with no branch.
        let [ab, ac, bc] = [key(&a) > key(&b), key(&a) > key(&c), key(&b) > key(&c)];
        links[usize::from(ab) + usize::from(ac)] = a;
        links[usize::from(!ab) + usize::from(bc)] = b;
        links[usize::from(!ac) + usize::from(!bc)] = c;
        return 3;
    }
    links.sort_unstable_by_key(|link| (key(link), link.to));
    let (mut kept, mut length) = (0, 0.0);
    for at in 0..links.len() {
        // With digits to spare, the order of the terms does not show.
        length += f64::from(links[at].length);
        if links.get(at + 1).is_none_or(|next| next.to != links[at].to) {
            links[kept] = Link { length: length as f32, ..links[at] };
            (kept, length) = (kept + 1, 0.0);
        }
    }
    kept
}

/// Moves the wanted numbers to the front, and returns how many they are. It has no branch to mispredict.
#[inline(always)]
fn keep(numbers: &mut [u32], mut is_wanted: impl FnMut(u32) -> bool) -> usize {
    let mut kept = 0;
    for at in 0..numbers.len() {
        let number = numbers[at];
        numbers[kept] = number;
        kept += usize::from(is_wanted(number));
    }
    kept
}
