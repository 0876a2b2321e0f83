//! Selections that follow the way in which elements join up, once equal positions in one part are welded.

use super::convert::ObjectSelection;
use super::incidence::{Kind, exposed, incident};
use super::paged_set::PagedSet;
use super::{Selection, Target};
use crate::base::count_visits;
use crate::geometry::Geometry;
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
        let (mut pending, mut passed) = (Vec::from_iter(reached.iter()), PagedSet::default());
        while let Some(vertex) = pending.pop() {
            let mut reach = |next: u32| pending.extend(reached.insert(next).then_some(next));
            let Some(mesh) = self.geometry.as_mesh() else {
                self.geometry.half_edges_at(vertex).for_each(|half_edge| reach(half_edge.other_end(vertex)));
                continue;
            };
            // A polygon's sides join its corners, so its diagonals may too.
            mesh.prims_at_position(mesh.vertex_of_welded(vertex)).for_each(|prim_index| {
                count_visits(1);
                if !passed.contains(prim_index) {
                    let corners = mesh.welded_corners(prim_index);
                    if corners.contains(&vertex) {
                        passed.insert(prim_index);
                        corners.into_iter().for_each(&mut reach);
                    }
                }
            });
        }
        reached
    }
}
