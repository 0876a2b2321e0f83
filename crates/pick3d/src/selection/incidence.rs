//! From some elements to those of another kind that they meet.

use super::Target;
use super::paged_set::PagedSet;
use crate::base::count_visits;
use crate::geometry::{Geometry, Mesh, NO_EDGE};

/// What the numbers in a set are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Groups go by rank.
    Element(Target),
    /// [Welded vertices](Mesh::welded_corners).
    Welded,
}

const VERTEX: Kind = Kind::Element(Target::Vertex);
const EDGE: Kind = Kind::Element(Target::Edge);

/// The elements that meet some of another kind: their parts, or what they are part of. Welded vertices also meet each
/// other, along an edge.
pub(super) fn incident(geometry: &Geometry, kinds: [Kind; 2], sources: &PagedSet) -> PagedSet {
    let mut met = PagedSet::default();
    for_each_incidence(geometry, kinds, sources, |_, element| _ = met.insert(element));
    met
}

/// Those of `sources` that meet an element which `selected` lacks.
pub(super) fn exposed(
    geometry: &Geometry,
    kinds: [Kind; 2],
    sources: &PagedSet,
    selected: &PagedSet,
) -> PagedSet {
    let mut exposed = PagedSet::default();
    for_each_incidence(geometry, kinds, sources, |source, element| {
        if !selected.contains(element) {
            exposed.insert(source);
        }
    });
    exposed
}

/// Visits, at least once, each source with each element that it meets.
fn for_each_incidence(
    geometry: &Geometry,
    kinds: [Kind; 2],
    sources: &PagedSet,
    mut visit: impl FnMut(u32, u32),
) {
    let each = sources.iter();
    let exists = |kind: &Kind| !matches!(kind, Kind::Element(target) if !target.is_in(geometry));
    match (kinds, geometry) {
        ([VERTEX, Kind::Welded], _) => {
            each.for_each(|at| geometry.for_each_welded_of(at, |it| visit(at, it)))
        }
        ([Kind::Welded, VERTEX], _) => {
            each.for_each(|at| geometry.for_each_vertex_of(at, |it| visit(at, it)))
        }
        ([EDGE, VERTEX], _) => {
            let edges = geometry.edges();
            each.for_each(|edge| edges[edge as usize].into_iter().for_each(|end| visit(edge, end)));
        }
        (_, Geometry::Mesh(mesh)) if kinds.iter().all(exists) => {
            for_each_prim_near(geometry, mesh, kinds[0], sources, |prim_index| {
                incidences_in(mesh, prim_index, kinds, sources, &mut visit);
            });
        }
        (_, Geometry::Polylines(lines)) => each.for_each(|source| match kinds {
            [VERTEX, EDGE] => lines.edges_at(source).iter().for_each(|&edge| visit(source, edge)),
            [Kind::Welded, EDGE] => geometry.for_each_vertex_of(source, |vertex| {
                lines.edges_at(vertex).iter().for_each(|&edge| visit(source, edge));
            }),
            [EDGE, Kind::Welded] => lines.edges()[source as usize]
                .into_iter()
                .for_each(|end| geometry.for_each_welded_of(end, |welded| visit(source, welded))),
            [Kind::Welded, Kind::Welded] => {
                geometry.half_edges_at(source).for_each(|it| visit(source, it.other_end(source)))
            }
            _ => {}
        }),
        _ => {}
    }
}

/// Visits each triangle that has one of the sources, and perhaps others.
fn for_each_prim_near(
    geometry: &Geometry,
    mesh: &Mesh,
    kind: Kind,
    sources: &PagedSet,
    mut visit: impl FnMut(u32),
) {
    /// Looking round one element costs as much as going through this many triangles in their order.
    const LOOK_UP: usize = 16;
    let each = sources.iter();
    match kind {
        Kind::Element(Target::Group) => each.for_each(|rank| mesh.prims_of_rank(rank).for_each(&mut visit)),
        _ if sources.len() > mesh.triangle_count() / LOOK_UP => mesh.prim_indices().for_each(visit),
        Kind::Welded => {
            each.for_each(|at| mesh.prims_at_position(mesh.vertex_of_welded(at)).for_each(&mut visit))
        }
        VERTEX => each.for_each(|vertex| mesh.prims_at_vertex(vertex).iter().copied().for_each(&mut visit)),
        EDGE => {
            each.for_each(|edge| geometry.sides_of_edge(edge).for_each(|(prim_index, _)| visit(prim_index)))
        }
        Kind::Element(_) => {
            each.for_each(|face| mesh.prims_of_face(face).iter().copied().for_each(&mut visit))
        }
    }
}

#[inline(always)]
fn incidences_in(
    mesh: &Mesh,
    prim_index: u32,
    [from, to]: [Kind; 2],
    sources: &PagedSet,
    visit: &mut impl FnMut(u32, u32),
) {
    count_visits(1);
    let numbers = |kind| match kind {
        Kind::Element(target) => elements_of(mesh, prim_index, target),
        Kind::Welded => mesh.welded_corners(prim_index),
    };
    let own = numbers(from);
    let is_source = own.map(|number| sources.contains(number));
    if is_source == [false; 3] {
        return;
    }
    let others = numbers(to);
    for at in (0..3).filter(|&at| is_source[at]) {
        let [next, previous] = [(at + 1) % 3, (at + 2) % 3];
        let mut meet = |other: usize| {
            if others[other] != NO_EDGE {
                visit(own[at], others[other]);
            }
        };
        meet(at);
        match [from, to] {
            [EDGE, Kind::Welded] => meet(next),
            [VERTEX | Kind::Welded, EDGE] => meet(previous),
            [Kind::Welded, Kind::Welded] => {
                let is_side = |side| mesh.sides(prim_index) >> side & 1 == 1;
                meet(if is_side(at) { next } else { at });
                meet(if is_side(previous) { previous } else { at });
            }
            _ => {}
        }
    }
}

/// For each corner of a triangle: its vertex, the edge from it to the next, or the triangle's face or group's rank.
#[inline]
pub(super) fn elements_of(mesh: &Mesh, prim_index: u32, kind: Target) -> [u32; 3] {
    match kind {
        Target::Object => [0; 3],
        Target::Group => [mesh.group_table().map_or(0, |it| it.rank_of_face(mesh.face_at(prim_index))); 3],
        Target::Face => [mesh.face_at(prim_index); 3],
        Target::Edge => mesh.edge_numbers()[prim_index as usize],
        Target::Vertex => mesh.blas().indices_at(prim_index),
    }
}
