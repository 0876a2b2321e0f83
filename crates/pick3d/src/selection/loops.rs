//! Edge loops, edge rings, face loops and boundary loops.

use std::collections::{HashMap, HashSet};

use super::paged_set::PagedSet;
use super::shown::ShownGeometry;
use super::{Selection, Target};
use crate::base::{Error, sort_indirectly};
use crate::geometry::{HalfEdge, TrianglePairs, sorted};
use crate::scene::Scene;

impl Selection {
    /// The loops through the selected edges: each goes straight on wherever four edges meet, and ends at a pole.
    ///
    /// A loop also follows a border up to a corner, the rim of an n-gon, and a polyline up to a fork. From an edge among
    /// triangles, it takes pairs of them for the quads that they were. Equal positions are welded, and every copy of an
    /// edge is selected. The selection must be of edges. Once the tables are built, the cost follows the answer.
    ///
    /// ```
    /// use pick3d::{Mesh, Object, Scene, Selection, Target};
    ///
    /// // Three by three quads.
    /// let points: Vec<_> = (0..16).map(|at| [f64::from(at % 4), f64::from(at / 4), 0.0]).collect();
    /// let quads = [0, 1, 2, 4, 5, 6, 8, 9, 10].map(|at| [at, at + 1, at + 5, at + 4]);
    /// let mut scene = Scene::new();
    /// let mesh = scene.add_geometry(Mesh::from_polygons(&points, quads)?);
    /// let grid = scene.add(Object::new(mesh))?;
    ///
    /// let mut clicked = Selection::new(Target::Edge);
    /// clicked.insert(grid, scene.geometry(mesh)?.edge_between([5, 6]).unwrap())?;
    /// assert_eq!(clicked.edge_loops(&scene)?.len(), 3);
    /// assert_eq!(clicked.edge_rings(&scene)?.len(), 4);
    /// assert!(clicked.face_loops(&scene)?.elements(grid).eq([1, 4, 7]));
    /// assert_eq!(clicked.edge_rings(&scene)?.boundary_loops(&scene)?.len(), 12);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("select loop", "loop select"))]
    pub fn edge_loops(&self, scene: &Scene) -> Result<Self, Error> {
        self.mapped_where_shown(scene, [Target::Edge; 2], |shown, edges| {
            shown.edges(Walker::for_edges(shown, &edges).flat_map(Walker::loops))
        })
    }

    /// The rings through the selected edges: each crosses quads from one side to the opposite one.
    ///
    /// A ring ends at a triangle, an n-gon, a border, or an edge with more than two faces. All else is as for
    /// [`edge_loops`](Self::edge_loops).
    pub fn edge_rings(&self, scene: &Scene) -> Result<Self, Error> {
        self.mapped_where_shown(scene, [Target::Edge; 2], |shown, edges| {
            shown.edges(Walker::for_edges(shown, &edges).flat_map(|walker| walker.rings().0))
        })
    }

    /// The faces that the [rings](Self::edge_rings) through the selected edges cross, at the same cost.
    pub fn face_loops(&self, scene: &Scene) -> Result<Self, Error> {
        self.mapped_where_shown(scene, [Target::Edge, Target::Face], |shown, edges| {
            Walker::for_edges(shown, &edges).flat_map(|walker| walker.rings().1).collect()
        })
    }

    /// The whole of each border that has a selected edge. A border is a chain of edges that have one face each.
    ///
    /// Borders that touch count as one. All else is as for [`edge_loops`](Self::edge_loops).
    #[doc(alias("hole", "open edges"))]
    pub fn boundary_loops(&self, scene: &Scene) -> Result<Self, Error> {
        self.mapped_where_shown(scene, [Target::Edge; 2], |shown, edges| {
            let mut borders = shown.welded_edges(edges.iter());
            borders.retain(|&ends| shown.faces_along(ends).count() == 1);
            let (mut pending, mut passed) = (borders.concat(), PagedSet::default());
            while let Some(vertex) = pending.pop() {
                if passed.insert(vertex) {
                    for spoke in spokes(shown, vertex).iter().filter(|spoke| spoke.sides.len() == 1) {
                        borders.extend((!passed.contains(spoke.end)).then_some([vertex, spoke.end]));
                        pending.push(spoke.end);
                    }
                }
            }
            shown.edges(borders)
        })
    }
}

/// A welded edge, seen from one of its ends.
struct Spoke {
    /// The other end.
    end: u32,
    /// Of its faces. A polyline has none.
    sides: Vec<HalfEdge>,
}

fn spokes(shown: ShownGeometry, vertex: u32) -> Vec<Spoke> {
    let mut half_edges: Vec<_> = shown.half_edges_at(vertex).collect();
    half_edges.sort_unstable_by_key(|half_edge| (half_edge.other_end(vertex), half_edge.face));
    let spoke = |along: &[HalfEdge]| Spoke {
        end: along[0].other_end(vertex),
        sides: along.iter().copied().filter(|half_edge| half_edge.face.is_some()).collect(),
    };
    half_edges.chunk_by(|a, b| a.other_end(vertex) == b.other_end(vertex)).map(spoke).collect()
}

/// Walks from some welded edges over *polygons*: faces, or pairs of triangles, each named by its lower face.
struct Walker<'a> {
    shown: ShownGeometry<'a>,
    seeds: Vec<[u32; 2]>,
    /// `None` if faces are taken as they are.
    pairs: Option<TrianglePairs<'a>>,
}

impl<'a> Walker<'a> {
    /// One for the edges that have only triangles round them, and one for the rest, among which a triangle is meant as one.
    fn for_edges(shown: ShownGeometry<'a>, edges: &PagedSet) -> impl Iterator<Item = Self> + use<'a> {
        let (mesh, mut known) = (shown.geometry.as_mesh(), HashMap::new());
        let mut is_among_triangles = |&vertex: &u32| {
            let ask = || {
                mesh.is_some_and(|mesh| shown.half_edges_at(vertex).all(|it| mesh.is_side_of_triangle(it)))
            };
            *known.entry(vertex).or_insert_with(ask)
        };
        let welded = shown.welded_edges(edges.iter()).into_iter();
        let (paired, plain) = welded.partition(|ends| ends.iter().all(&mut is_among_triangles));
        [(paired, mesh.map(TrianglePairs::new)), (plain, None)].into_iter().map(move |(seeds, pairs)| Self {
            shown,
            seeds,
            pairs,
        })
    }

    fn partner(&mut self, face: u32) -> Option<u32> {
        self.pairs.as_mut()?.partner(face)
    }

    fn polygons_at(&mut self, spoke: &Spoke) -> Vec<u32> {
        let faces = spoke.sides.iter().filter_map(|side| side.face);
        faces.map(|face| self.partner(face).map_or(face, |partner| partner.min(face))).collect()
    }

    /// Of a face. That a pair of triangles has four makes no difference to a loop.
    fn corner_count(&self, face: u32) -> usize {
        self.shown.geometry.as_mesh().map_or(0, |mesh| mesh.prims_of_face(face).len() + 2)
    }

    fn loops(mut self) -> HashSet<[u32; 2]> {
        let mut pending = std::mem::take(&mut self.seeds);
        let mut reached: HashSet<_> = pending.iter().copied().collect();
        let mut known = HashMap::new();
        while let Some([a, b]) = pending.pop() {
            for [from, vertex] in [[a, b], [b, a]] {
                let ways = known.entry(vertex).or_insert_with(|| self.ways_through(vertex));
                if let Some(way) = ways.iter().find(|way| way.contains(&from)) {
                    let onward = sorted([vertex, way[usize::from(way[0] == from)]]);
                    pending.extend(reached.insert(onward).then_some(onward));
                }
            }
        }
        reached
    }

    /// The pairs of neighbours between which a loop passes a vertex.
    fn ways_through(&mut self, vertex: u32) -> Vec<[u32; 2]> {
        let mut edges = Vec::new();
        for spoke in spokes(self.shown, vertex) {
            let polygons = self.polygons_at(&spoke);
            let is_diagonal =
                matches!(polygons[..], [a, b] if a == b && spoke.sides[0].face != spoke.sides[1].face);
            edges.extend((!is_diagonal).then_some((spoke, polygons)));
        }
        let pairs_that = |joins: &dyn Fn(&[u32], &[u32]) -> bool| {
            let pairs = edges.iter().enumerate().flat_map(|(at, a)| edges[..at].iter().map(move |b| (a, b)));
            pairs.filter(|(a, b)| joins(&a.1, &b.1)).map(|(a, b)| [a.0.end, b.0.end]).collect::<Vec<_>>()
        };
        if edges.iter().any(|(_, polygons)| polygons.len() != 2) {
            // A border, a line or the foot of a fin goes on along the only other edge that has as many faces.
            let is_corner = matches!(&edges[..], [(_, a), _] if a.len() == 1 && self.corner_count(a[0]) <= 4);
            edges.retain(|(_, polygons)| polygons.len() != 2 && !is_corner);
            sort_indirectly(&mut edges, |a, b| a.1.len().cmp(&b.1.len()));
            let alike = edges.chunk_by(|a, b| a.1.len() == b.1.len());
            return alike.filter(|alike| alike.len() == 2).map(|it| [it[0].0.end, it[1].0.end]).collect();
        }
        let shared = |a: &[u32], b: &[u32]| a.iter().copied().find(|polygon| b.contains(polygon));
        let ways = match edges.len() {
            2 => pairs_that(&|_, _| true),
            3 => {
                let counts = edges.iter().flat_map(|(_, polygons)| polygons).map(|&it| self.corner_count(it));
                let most = counts.max().filter(|&most| most > 4);
                let rims = pairs_that(&|a, b| {
                    most.is_some() && shared(a, b).map(|it| self.corner_count(it)) == most
                });
                if rims.len() == 1 { rims } else { Vec::new() }
            }
            4 => Some(pairs_that(&|a, b| shared(a, b).is_none()))
                .filter(|it| it.len() == 2)
                .unwrap_or_default(),
            _ => Vec::new(),
        };
        let Some(pairs) = self.pairs.as_ref().filter(|_| ways.is_empty()) else { return ways };
        // An n-gon that was cut into triangles has a pole at most corners, but its rim is often a crease.
        let creases = edges.iter().filter(|(spoke, _)| pairs.is_crease([spoke.sides[0], spoke.sides[1]]));
        <[u32; 2]>::try_from(creases.map(|(spoke, _)| spoke.end).collect::<Vec<_>>()).into_iter().collect()
    }

    /// The edges of the rings, and the faces between them.
    fn rings(mut self) -> (HashSet<[u32; 2]>, Vec<u32>) {
        let (shown, mut pending) = (self.shown, std::mem::take(&mut self.seeds));
        let (mut reached, mut crossed): (HashSet<_>, _) = (pending.iter().copied().collect(), Vec::new());
        while let Some(ends) = pending.pop() {
            for face in shown.faces_along(ends) {
                let faces = [Some(face), self.partner(face)].into_iter().flatten();
                let sides: Vec<_> = faces.clone().flat_map(|face| shown.sides_of(face).take(5)).collect();
                // The sides of a pair have its diagonal twice.
                if sides.len() != 2 + 2 * faces.clone().count() {
                    continue;
                }
                crossed.extend(faces);
                let opposite = sides.into_iter().find(|side| !side.iter().any(|end| ends.contains(end)));
                if let Some(opposite) = opposite.filter(|&opposite| reached.insert(opposite)) {
                    pending.extend(shown.faces_along(opposite).nth(2).is_none().then_some(opposite));
                }
            }
        }
        (reached, crossed)
    }
}
