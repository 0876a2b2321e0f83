//! From some elements to those of another kind that they meet.

use super::Target;
use super::paged_set::PagedSet;
use crate::base::count_visits;
use crate::geometry::{Blas, Geometry, Mesh, NO_EDGE};

/// What the numbers in a set are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Groups go by rank.
    Element(Target),
    /// [Welded vertices](Mesh::welded_corners).
    Welded,
}

/// Looking round one element costs about as much as going through this many in their order.
pub(super) const LOOK_UP: usize = 16;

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
pub(super) fn for_each_incidence(
    geometry: &Geometry,
    kinds: [Kind; 2],
    sources: &PagedSet,
    mut visit: impl FnMut(u32, u32),
) {
    let (each, mesh) = (sources.iter(), geometry.as_mesh());
    let is_large = sources.len() > mesh.map_or(geometry.vertex_count(), Mesh::triangle_count) / LOOK_UP;
    let exists = |kind: &Kind| !matches!(kind, Kind::Element(target) if !target.is_in(geometry));
    let is_on_edges = |&kind: &Kind| match kind {
        Kind::Welded => !mesh.is_some_and(Mesh::has_separate_parts),
        _ => kind == VERTEX || kind == EDGE,
    };
    match (kinds, geometry) {
        _ if !kinds.iter().all(exists) => {}
        ([VERTEX, Kind::Welded], _) => {
            each.for_each(|at| geometry.for_each_welded_of(at, |it| visit(at, it)))
        }
        ([Kind::Welded, VERTEX], _) => {
            each.for_each(|at| geometry.for_each_vertex_of(at, |it| visit(at, it)))
        }
        ([EDGE, _], _) if kinds.iter().all(is_on_edges) => {
            let edges = EdgeEnds::new(geometry, kinds);
            each.for_each(|edge| edges.of(edge).into_iter().for_each(|end| visit(edge, end)));
        }
        ([_, to], _) if kinds.iter().all(is_on_edges) && is_large => {
            let edges = EdgeEnds::new(geometry, kinds);
            count_visits(edges.ends.len());
            for edge in 0..edges.ends.len() as u32 {
                edges.visit_from_ends(edge, to == EDGE, sources, &mut visit);
            }
        }
        ([from, to], Geometry::Polylines(lines)) => {
            let edges = EdgeEnds::new(geometry, kinds);
            let mut visit_at = |vertex| {
                lines
                    .edges_at(vertex)
                    .iter()
                    .for_each(|&edge| edges.visit_from_ends(edge, to == EDGE, sources, &mut visit));
            };
            each.for_each(|at| {
                if from == VERTEX { visit_at(at) } else { geometry.for_each_vertex_of(at, &mut visit_at) }
            });
        }
        ([from, _], Geometry::Mesh(mesh)) => {
            let mut visit = in_a_triangle(mesh, kinds, sources, visit);
            match from {
                Kind::Element(Target::Group) => {
                    each.for_each(|rank| mesh.prims_of_rank(rank).for_each(&mut visit))
                }
                _ if is_large => mesh.prim_indices().for_each(visit),
                Kind::Welded => {
                    each.for_each(|at| mesh.prims_at_position(mesh.vertex_of_welded(at)).for_each(&mut visit))
                }
                VERTEX => each.for_each(|at| mesh.prims_at_vertex(at).iter().copied().for_each(&mut visit)),
                EDGE => each.for_each(|edge| geometry.sides_of_edge(edge).for_each(|side| visit(side.0))),
                Kind::Element(_) => {
                    each.for_each(|face| mesh.prims_of_face(face).iter().copied().for_each(&mut visit))
                }
            }
        }
        _ => {}
    }
}

/// The vertices of edges, or their welded vertices.
struct EdgeEnds<'a> {
    ends: &'a [[u32; 2]],
    welded: Option<&'a [u32]>,
}

impl<'a> EdgeEnds<'a> {
    fn new(geometry: &'a Geometry, kinds: [Kind; 2]) -> Self {
        Self {
            ends: geometry.edges(),
            welded: kinds.contains(&Kind::Welded).then(|| geometry.welded()).flatten(),
        }
    }

    #[inline(always)]
    fn of(&self, edge: u32) -> [u32; 2] {
        let [a, b] = self.ends[edge as usize];
        self.welded.map_or([a, b], |welded| [welded[a as usize], welded[b as usize]])
    }

    /// Visits each end that is a source, with the edge or else with the other end.
    #[inline(always)]
    fn visit_from_ends(
        &self,
        edge: u32,
        is_to_edge: bool,
        sources: &PagedSet,
        visit: &mut impl FnMut(u32, u32),
    ) {
        let [a, b] = self.of(edge);
        if sources.contains(a) {
            visit(a, if is_to_edge { edge } else { b });
        }
        if sources.contains(b) {
            visit(b, if is_to_edge { edge } else { a });
        }
    }
}

/// Visits the incidences in the triangle at the prim index that it is given.
fn in_a_triangle(
    mesh: &Mesh,
    [from, to]: [Kind; 2],
    sources: &PagedSet,
    mut visit: impl FnMut(u32, u32),
) -> impl FnMut(u32) {
    let [own, others] = [from, to].map(|kind| Corners::new(mesh, kind));
    // An edge goes with the corner at which it starts.
    let (meets_next, meets_previous) = match [from, to] {
        [Kind::Welded, Kind::Welded] => (true, true),
        [EDGE, Kind::Welded] => (true, false),
        [Kind::Welded | VERTEX, EDGE] => (false, true),
        _ => (false, false),
    };
    let is_whole = matches!(from, Kind::Element(Target::Face | Target::Group));
    move |prim_index| {
        count_visits(1);
        let own = own.at(prim_index);
        let first = sources.contains(own[0]);
        let is_source =
            if is_whole { [first; 3] } else { [first, sources.contains(own[1]), sources.contains(own[2])] };
        if !(is_source[0] | is_source[1] | is_source[2]) {
            return;
        }
        let others = others.at(prim_index);
        let is_side = |side: usize| from != to || mesh.sides(prim_index) >> side & 1 == 1;
        for (at, next, previous) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            let mut meet = |other: usize| {
                if is_source[at] && others[other] != NO_EDGE {
                    visit(own[at], others[other]);
                }
            };
            meet(at);
            if meets_next && is_side(at) {
                meet(next);
            }
            if meets_previous && is_side(previous) {
                meet(previous);
            }
        }
    }
}

/// [`elements_of`] and [`Mesh::welded_corners`], with the tables of the usual kinds looked up once for all triangles.
#[derive(Clone, Copy)]
enum Corners<'a> {
    /// With the last face, since a damaged file may name any.
    Faces(&'a [u32], u32),
    Edges(&'a [[u32; 3]]),
    Vertices(&'a Blas<3>),
    Welded(&'a Blas<3>, &'a [u32]),
    WeldedInParts(&'a Mesh),
    Groups(&'a Mesh),
}

impl<'a> Corners<'a> {
    fn new(mesh: &'a Mesh, kind: Kind) -> Self {
        match kind {
            Kind::Welded if mesh.has_separate_parts() => Self::WeldedInParts(mesh),
            Kind::Welded => Self::Welded(mesh.blas(), mesh.welded()),
            VERTEX => Self::Vertices(mesh.blas()),
            EDGE => Self::Edges(mesh.edge_numbers()),
            Kind::Element(Target::Group) => Self::Groups(mesh),
            Kind::Element(_) => {
                Self::Faces(&mesh.blas().prim_ids, mesh.face_count().saturating_sub(1) as u32)
            }
        }
    }

    #[inline(always)]
    fn at(self, prim_index: u32) -> [u32; 3] {
        match self {
            Self::Faces(faces, last) => [faces[prim_index as usize].min(last); 3],
            Self::Edges(edges) => edges[prim_index as usize],
            Self::Vertices(blas) => blas.indices_at(prim_index),
            Self::Welded(blas, welded) => {
                let [a, b, c] = blas.indices_at(prim_index);
                [welded[a as usize], welded[b as usize], welded[c as usize]]
            }
            Self::WeldedInParts(mesh) => mesh.welded_corners(prim_index),
            Self::Groups(mesh) => elements_of(mesh, prim_index, Target::Group),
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
