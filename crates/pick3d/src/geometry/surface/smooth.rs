//! The faces that can be reached from one without crossing a crease. No surface leaves them.

use glam::{DMat3, DVec3};

use super::facets::{Facet, Facets, Link};
use crate::base::{Csr, count_visits, hash_point};
use crate::geometry::mesh::Mesh;
use crate::geometry::topology::precision::CreaseTest;
use crate::geometry::topology::winged_edges::WingedEdge;
use crate::math::{Bounds, inverse_power_of_two};

const CREASE_DEGREES: f64 = 30.0;

/// Numbers the members of a small part of a large set, and is used again without being cleared (Briggs and Torczon 1993).
#[derive(Debug)]
struct SparseIndex(Vec<u32>);

impl SparseIndex {
    /// Where a number is among the members, which it joins if it is new.
    #[inline]
    fn index(&mut self, members: &mut Vec<u32>, number: u32) -> u32 {
        let index = &mut self.0[number as usize];
        if members.get(*index as usize) != Some(&number) {
            *index = members.len() as u32;
            members.push(number);
        }
        *index
    }
}

/// What finding a mesh's smooth components needs.
#[derive(Debug)]
pub(super) struct Flood {
    faces: SparseIndex,
    vertices: SparseIndex,
    /// For each face, the edges that have it as a wing only across a sliver. `None` if there are no slivers.
    bridges: Option<Csr<(u32, [u32; 2])>>,
}

pub(super) struct SmoothComponent {
    pub(super) faces: Vec<u32>,
    /// Its vertices, less `centre` and divided by `scale`, so that they are about as large as 1.
    pub(super) points: Vec<DVec3>,
    pub(super) centre: DVec3,
    pub(super) scale: f64,
    /// How far storing them may have moved them off a surface, in the same units.
    pub(super) rounding: f64,
}

impl Flood {
    pub(super) fn new(mesh: &Mesh) -> Self {
        let (winged, face_count) = (mesh.winged_edges(), mesh.face_count().max(1));
        let bridges =
            (!winged.slivers.is_empty()).then(|| {
                let mut bridges = Vec::new();
                for sliver in winged.slivers.iter() {
                    for_each_edge(mesh, sliver, |edge, ends| {
                        if let WingedEdge { wings, wing_count: 2, .. } = winged.by_edge[edge as usize] {
                            bridges.extend(wings.map(|wing| {
                                (wing.face, (edge, [ends[0].min(ends[1]), ends[0].max(ends[1])]))
                            }));
                        }
                    });
                }
                Csr::new(face_count, bridges.into_iter()).sorted()
            });
        Self {
            faces: SparseIndex(vec![0; face_count]),
            vertices: SparseIndex(vec![0; mesh.welded_count()]),
            bridges,
        }
    }

    /// The component of a face that exists, and its faces as facets, in the same order.
    pub(super) fn component(&mut self, mesh: &Mesh, start: u32) -> (SmoothComponent, Facets) {
        let (winged, positions) = (mesh.winged_edges(), mesh.welded_positions());
        let creases = CreaseTest::new(positions, CREASE_DEGREES.to_radians(), &DMat3::IDENTITY);
        let (mut faces, mut vertices, mut facets) = (Vec::new(), Vec::new(), Facets::default());
        let mut edges = Vec::new();
        self.faces.index(&mut faces, start);
        while let Some(&face) = faces.get(facets.len()) {
            count_visits(1);
            let bridges = self.bridges.as_ref().map_or(&[][..], |bridges| bridges.of(face));
            edges.clear();
            edges.extend_from_slice(bridges);
            for &prim_index in mesh.prims_of_face(face) {
                let corners = mesh.welded_corners(prim_index);
                if corners.iter().all(|&corner| positions.get(corner).is_finite()) {
                    for corner in corners {
                        facets.vertices.push(self.vertices.index(&mut vertices, corner));
                    }
                }
                for_each_edge(mesh, prim_index, |edge, ends| {
                    if bridges.binary_search_by_key(&edge, |bridge| bridge.0).is_err() {
                        edges.push((edge, ends));
                    }
                });
            }
            for &(edge, ends) in &edges {
                let edge_record = &winged.by_edge[edge as usize];
                let [first, second] = edge_record.wings;
                if edge_record.wing_count != 2 || (first.face == face) == (second.face == face) {
                    continue;
                }
                // In one order, so that both faces get the same verdict.
                let (ends, tips) = ([ends[0].min(ends[1]), ends[0].max(ends[1])], [first.tip, second.tip]);
                let [a, b, c, d] = [ends[0], ends[1], tips[0], tips[1]].map(|vertex| positions.get(vertex));
                if (a + b + c + d).is_finite()
                    && (is_gentle([a, b], [c, d]) || !creases.is_crease(ends, tips))
                {
                    let to = self
                        .faces
                        .index(&mut faces, if first.face == face { second.face } else { first.face });
                    facets.links.push(Link { to, length: a.distance(b) });
                }
            }
            facets.push(Facet::default());
        }
        let component = SmoothComponent::new(mesh, faces, &vertices);
        component.measure(&mut facets);
        (component, facets)
    }
}

/// Whether two triangles on an edge plainly turn by less than a crease. This takes no roots, and settles most edges.
#[inline]
fn is_gentle([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> bool {
    /// The square of the cosine of 29 degrees.
    const LEAST: f64 = 0.765;
    let (first, second) = ((b - a).cross(c - a), (d - a).cross(b - a));
    let (dot, lengths) = (first.dot(second), first.length_squared() * second.length_squared());
    lengths.is_normal() && dot * dot.abs() > LEAST * lengths
}

/// Visits the sides of a triangle that have a length, with the number of each one's winged edge and its welded ends.
#[inline(always)]
pub(super) fn for_each_edge(mesh: &Mesh, prim_index: u32, mut visit: impl FnMut(u32, [u32; 2])) {
    let mut edges = mesh.winged_edges().edges_of(mesh, prim_index);
    for [from, to] in mesh.welded_sides(prim_index) {
        if from != to
            && let Some(edge) = edges.next()
        {
            visit(edge, [from, to]);
        }
    }
}

impl SmoothComponent {
    fn new(mesh: &Mesh, faces: Vec<u32>, vertices: &[u32]) -> Self {
        let positions = mesh.welded_positions();
        let mut points: Vec<DVec3> = vertices.iter().map(|&vertex| positions.get(vertex)).collect();
        let bounds = Bounds::of(points.iter().copied());
        let (centre, shrink) = (bounds.centre(), inverse_power_of_two(bounds.half_size().max_element()));
        points.iter_mut().for_each(|point| *point = (*point - centre) * shrink);
        let reach = bounds.min.abs().max(bounds.max.abs()).max_element();
        // A stated precision bounds each coordinate. A distance from a fitted surface has the errors of several.
        let rounding = (positions.epsilon() * reach + 3.0 * mesh.blas().precision) * shrink;
        Self { faces, points, centre, scale: shrink.recip(), rounding }
    }

    /// Fills in facets whose vertices are still the corners of their triangles.
    fn measure(&self, facets: &mut Facets) {
        let keys: Vec<u64> = self.points.iter().map(|&point| hash_point(point)).collect();
        for at in 0..facets.len() as u32 {
            let mut sum = Facet::default();
            for corners in facets.vertices_of(at).as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|corner| self.points[corner as usize]);
                let normal = (b - a).cross(c - a) / 2.0;
                let area = normal.length();
                let key = corners.iter().fold(0_u64, |key, &corner| key.wrapping_add(keys[corner as usize]));
                sum.add(&Facet { normal, centroid: (a + b + c) / 3.0, area, key, triangles: 1 }, 1.0);
            }
            facets.list[at as usize] = sum.averaged();
        }
    }
}
