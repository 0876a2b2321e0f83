//! The faces that can be reached from one without crossing a crease. No surface leaves them.

use glam::{DMat3, DVec3};

use super::check;
use super::facets::{Facet, Facets, Link, Span, range};
use crate::base::{Csr, Error, Progress, check_count, count_visits, hash_point, prefetch, vec_in_huge_pages};
use crate::geometry::mesh::Mesh;
use crate::geometry::positions::Positions;
use crate::geometry::topology::precision::CreaseTest;
use crate::geometry::topology::winged_edges::WingedEdge;
use crate::geometry::topology::{NO_EDGE, sides_of, sorted};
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
    /// For each of them, whether it has an edge that the component ends at.
    pub(super) is_on_rim: Vec<bool>,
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
        let bridges = (!winged.slivers.is_empty()).then(|| {
            let mut bridges = Vec::new();
            for sliver in winged.slivers.iter() {
                for_each_edge(mesh, sliver, |edge, ends| {
                    if let WingedEdge { wings, wing_count: 2, .. } = winged.by_edge[edge as usize] {
                        bridges.extend(wings.map(|wing| (wing.face, (edge, sorted(ends)))));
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
    pub(super) fn component(
        &mut self,
        mesh: &Mesh,
        start: u32,
        progress: &Progress<'_>,
    ) -> Result<(SmoothComponent, Facets), Error> {
        /// So many faces are looked up a step at a time, so that the waits for memory overlap.
        const BATCH: usize = 128;
        let (winged, positions) = (mesh.winged_edges(), mesh.welded_positions());
        let scale = mesh.blas().tree.frame.scale;
        let creases = CreaseTest::new(positions, CREASE_DEGREES.to_radians(), &DMat3::IDENTITY);
        let (mut faces, mut vertices, mut is_on_rim) = (Vec::new(), Vec::new(), Vec::new());
        let (mut links, mut link_spans, mut corners, mut corner_spans) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut triangles, mut sides) = (Vec::new(), Vec::new());
        self.faces.index(&mut faces, start);
        while link_spans.len() < faces.len() {
            check(progress)?;
            let batch = link_spans.len()..faces.len().min(link_spans.len() + BATCH);
            count_visits(batch.len());
            self.look_up(mesh, &faces[batch.clone()], &mut triangles, &mut sides);
            for triangles in triangles.chunk_by(|a, b| a.0 == b.0) {
                let first = corners.len() as u32;
                for (_, triangle) in triangles {
                    if triangle.iter().all(|&corner| positions.get(corner).is_finite()) {
                        corners.extend(
                            triangle.iter().map(|&corner| self.vertices.index(&mut vertices, corner)),
                        );
                    }
                }
                corner_spans.push([first, corners.len() as u32]);
            }
            let (mut rest, numbered) = (sides.iter().peekable(), links.len());
            for at in batch {
                let (face, first_link, mut is_open) = (faces[at], links.len() as u32, false);
                while let Some(&Side { edge, ends, .. }) = rest.next_if(|side| side.face == face) {
                    let WingedEdge { wings: [first, second], wing_count, .. } = winged.by_edge[edge as usize];
                    let own_wings = u8::from(first.face == face) + u8::from(second.face == face);
                    if wing_count != 2 || own_wings != 1 {
                        is_open |= wing_count != 2 || own_wings == 0;
                    } else if let Some(length) =
                        smooth_length(positions, &creases, ends, [first.tip, second.tip])
                    {
                        links.push(Link {
                            to: first.face ^ second.face ^ face,
                            length: (length * scale) as f32,
                        });
                    } else {
                        is_open = true;
                    }
                }
                is_on_rim.push(is_open);
                link_spans.push([first_link, links.len() as u32]);
            }
            links[numbered..].iter().for_each(|link| prefetch(&self.faces.0[link.to as usize]));
            for link in &mut links[numbered..] {
                link.to = self.faces.index(&mut faces, link.to);
            }
        }
        // Groups of faces may need as much room again, and spans have 32 bits.
        check_count(links.len().max(corners.len()), "the corners of a smooth part")?;
        let component = SmoothComponent::new(mesh, faces, is_on_rim, &vertices);
        let list = component.measured(&corners, &corner_spans);
        Ok((component, Facets::new(list, (links, link_spans), (corners, corner_spans), vertices.len())))
    }

    /// Lists the triangles and the edges of some faces, and starts to fetch what will be asked of them.
    fn look_up(
        &self,
        mesh: &Mesh,
        faces: &[u32],
        triangles: &mut Vec<(u32, [u32; 3])>,
        sides: &mut Vec<Side>,
    ) {
        let (winged, positions) = (mesh.winged_edges(), mesh.welded_positions());
        let lists: Vec<&[u32]> = faces.iter().map(|&face| mesh.prims_of_face(face)).collect();
        let mut prims = Vec::with_capacity(faces.len());
        for (&face, list) in faces.iter().zip(lists) {
            list.iter().for_each(|&prim_index| prims.push((face, prim_index)));
        }
        triangles.clear();
        triangles.extend(prims.into_iter().map(|(face, prim_index)| (face, mesh.welded_corners(prim_index))));
        for (_, corners) in triangles.iter() {
            positions.fetch(corners.iter().copied());
            for &corner in corners {
                winged.graph.fetch(corner);
                prefetch(&self.vertices.0[corner as usize]);
            }
        }
        sides.clear();
        for triangles in triangles.chunk_by(|a, b| a.0 == b.0) {
            let face = triangles[0].0;
            let bridges = self.bridges.as_ref().map_or(&[][..], |bridges| bridges.of(face));
            bridges.iter().for_each(|&(edge, ends)| sides.push(Side { face, edge, ends }));
            for &(_, corners) in triangles {
                for &ends in &sides_of(corners) {
                    let edge = winged.graph.number(ends);
                    if edge != NO_EDGE && bridges.binary_search_by_key(&edge, |bridge| bridge.0).is_err() {
                        prefetch(&winged.by_edge[edge as usize]);
                        sides.push(Side { face, edge, ends });
                    }
                }
            }
        }
        for side in sides {
            positions.fetch(winged.by_edge[side.edge as usize].wings.iter().map(|wing| wing.tip));
        }
    }
}

/// An edge of a face.
struct Side {
    face: u32,
    edge: u32,
    ends: [u32; 2],
}

/// The length of the edge between two triangles, unless it is a crease or they are not finite.
#[inline(always)]
fn smooth_length(
    positions: &Positions,
    creases: &CreaseTest<'_>,
    ends: [u32; 2],
    tips: [u32; 2],
) -> Option<f64> {
    // In one order, so that both faces get the same verdict.
    let ends = sorted(ends);
    let [a, b] = [positions.get(ends[0]), positions.get(ends[1])];
    let [c, d] = [positions.get(tips[0]), positions.get(tips[1])];
    // This takes no roots, and settles the edges that turn by less than 29 degrees or more than 32.
    const SQUARED_COSINES: [f64; 2] = [0.719, 0.765];
    let (first, second) = ((b - a).cross(c - a), (d - a).cross(b - a));
    let (dot, lengths) = (first.dot(second), first.length_squared() * second.length_squared());
    let [is_near, is_gentle] =
        [dot * dot.abs() > SQUARED_COSINES[0] * lengths, dot * dot.abs() > SQUARED_COSINES[1] * lengths];
    let is_smooth = if lengths.is_normal() && is_gentle == is_near {
        is_gentle
    } else {
        (a + b + c + d).is_finite() && !creases.is_crease(ends, tips)
    };
    is_smooth.then(|| a.distance(b))
}

/// Visits the sides of a triangle that have a length, with the number of each one's winged edge and its welded ends.
#[inline(always)]
pub(super) fn for_each_edge(mesh: &Mesh, prim_index: u32, mut visit: impl FnMut(u32, [u32; 2])) {
    for ends in mesh.welded_sides(prim_index) {
        let edge = mesh.winged_edges().graph.number(ends);
        if edge != NO_EDGE {
            visit(edge, ends);
        }
    }
}

impl SmoothComponent {
    fn new(mesh: &Mesh, faces: Vec<u32>, is_on_rim: Vec<bool>, vertices: &[u32]) -> Self {
        let positions = mesh.welded_positions();
        let mut points: Vec<DVec3> = vertices.iter().map(|&vertex| positions.get(vertex)).collect();
        let bounds = Bounds::of(points.iter().copied());
        let (centre, shrink) = (bounds.centre(), inverse_power_of_two(bounds.half_size().max_element()));
        points.iter_mut().for_each(|point| *point = (*point - centre) * shrink);
        let reach = bounds.min.abs().max(bounds.max.abs()).max_element();
        // A stated precision bounds each coordinate. A distance from a fitted surface has the errors of several.
        let rounding = (positions.epsilon() * reach + 3.0 * mesh.blas().precision) * shrink;
        Self { faces, is_on_rim, points, centre, scale: shrink.recip(), rounding }
    }

    /// Its faces, from the corners of each one's triangles.
    fn measured(&self, corners: &[u32], spans: &[Span]) -> Vec<Facet> {
        let keys: Vec<u32> = self.points.iter().map(|&point| (hash_point(point) >> 32) as u32).collect();
        // There is room for a few groups.
        let mut faces = vec_in_huge_pages(spans.len() + spans.len() / 8);
        faces.extend(spans.iter().map(|&span| {
            let mut sum = Facet::default();
            for corners @ &[a, b, c] in corners[range(span)].as_chunks::<3>().0 {
                let [a, b, c] = [self.points[a as usize], self.points[b as usize], self.points[c as usize]];
                let normal = (b - a).cross(c - a) / 2.0;
                let area = normal.length();
                let key = corners.iter().fold(0_u32, |key, &corner| key.wrapping_add(keys[corner as usize]));
                sum.add(&Facet { normal, centroid: (a + b + c) / 3.0, area, key, triangles: 1 }, 1.0);
            }
            sum.averaged()
        }));
        faces
    }
}
