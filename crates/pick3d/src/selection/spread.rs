//! Selections that follow the way in which elements join up, once equal positions in one part are welded.

use super::convert::ObjectSelection;
use super::incidence::{Kind, LOOK_UP, exposed, for_each_incidence, incident};
use super::paged_set::PagedSet;
use super::sparse_set::SparseSet;
use super::{Selection, Target};
use crate::base::UnionFind;
use crate::geometry::{Geometry, Mesh};
use crate::scene::Scene;

impl Selection {
    /// With its neighbours: the groups, faces or edges that share a position with a selected one, or the vertices
    /// that are at most an edge away. Objects, markers, the points of a cloud and separate parts have no neighbours.
    /// Once the tables are built, the cost follows the answer.
    ///
    /// ```
    /// use pick3d::{Object, Polylines, Scene, Selection, Target};
    ///
    /// let stops: Vec<_> = (0..5).map(|x| [f64::from(x), 0.0, 0.0]).collect();
    /// let mut scene = Scene::new();
    /// let path = scene.add_geometry(Polylines::new(&stops, [[0, 1, 2, 3, 4]])?);
    /// let path = scene.add(Object::new(path))?;
    ///
    /// let mut middle = Selection::new(Target::Vertex);
    /// middle.insert(path, 2)?;
    /// assert!(middle.grown(&scene).elements(path).eq([1, 2, 3]));
    /// assert_eq!(middle.grown(&scene).shrunk(&scene), middle);
    /// assert_eq!(middle.connected(&scene).len(), 5);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[must_use]
    pub fn grown(&self, scene: &Scene) -> Self {
        self.spread(scene, |elements, selected| {
            elements.at(&elements.widened(elements.vertices_of(&selected)))
        })
    }

    /// Without the elements that have an unselected [neighbour](Self::grown). The rim of a mesh does not count as one.
    /// It costs about as much as growing.
    #[must_use]
    pub fn shrunk(&self, scene: &Scene) -> Self {
        self.spread(scene, |elements @ WeldedElements { geometry, kind }, selected| {
            let near = elements.widened(elements.vertices_of(&selected));
            let exposed = exposed(geometry, [Kind::Welded, kind], &near, &selected);
            selected.without(&elements.at(&elements.widened(exposed)))
        })
    }

    /// With all that it would reach if it were [grown](Self::grown) again and again. The cost follows the answer.
    #[must_use]
    #[doc(alias("select linked", "island"))]
    pub fn connected(&self, scene: &Scene) -> Self {
        self.spread(scene, |elements, selected| {
            elements.at(&elements.linked(elements.vertices_of(&selected)))
        })
    }

    fn spread(&self, scene: &Scene, spread: impl Fn(WeldedElements, PagedSet) -> PagedSet) -> Self {
        if self.target == Target::Object {
            return self.existing(scene);
        }
        self.mapped(scene, self.target, |ObjectSelection { geometry, selected, .. }| {
            match geometry.welded() {
                Some(_) => spread(WeldedElements { geometry, kind: Kind::Element(self.target) }, selected),
                None => selected,
            }
        })
    }
}

/// The elements of one kind, and the welded vertices at which they join.
#[derive(Clone, Copy)]
struct WeldedElements<'a> {
    geometry: &'a Geometry,
    kind: Kind,
}

impl WeldedElements<'_> {
    fn vertices_of(self, elements: &PagedSet) -> PagedSet {
        incident(self.geometry, [self.kind, Kind::Welded], elements)
    }

    fn at(self, vertices: &PagedSet) -> PagedSet {
        incident(self.geometry, [Kind::Welded, self.kind], vertices)
    }

    /// Other elements are neighbours at a vertex, but vertices are neighbours across an edge.
    fn widened(self, mut vertices: PagedSet) -> PagedSet {
        if self.kind == Kind::Element(Target::Vertex) {
            vertices.extend(incident(self.geometry, [Kind::Welded; 2], &vertices).iter());
        }
        vertices
    }

    /// With all that edges lead to.
    fn linked(self, mut reached: PagedSet) -> PagedSet {
        let geometry = self.geometry;
        let count = geometry.as_mesh().map_or(geometry.vertex_count(), Mesh::welded_count);
        let mut found = Vec::from_iter(reached.iter());
        for at in 0.. {
            let Some(&vertex) = found.get(at) else { return reached };
            if found.len() > count / (4 * LOOK_UP) {
                break;
            }
            geometry.half_edges_at(vertex).for_each(|half_edge| {
                found.extend(Some(half_edge.other_end(vertex)).filter(|&next| reached.insert(next)));
            });
        }
        // So much is linked that one pass over all the edges is quicker.
        let (mut pieces, all) = (UnionFind::new(count), SparseSet::below(count).paged_below(count));
        for_each_incidence(geometry, [Kind::Welded; 2], &all, |a, b| {
            if a < b {
                pieces.union(a, b);
            }
        });
        let reached: PagedSet = found.into_iter().map(|vertex| pieces.find(vertex)).collect();
        all.iter().filter(|&vertex| reached.contains(pieces.find(vertex))).collect()
    }
}
