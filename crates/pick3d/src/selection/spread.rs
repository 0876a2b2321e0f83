//! Selections that follow the way in which elements join up, once equal positions in one part are welded.

use glam::{DMat3, DMat4};

use super::convert::{ObjectSelection, elements_of, for_each_incidence};
use super::{Selection, Target};
use crate::base::{BitSet, Error, UnionFind, set_bits};
use crate::geometry::{Geometry, Mesh, NO_EDGE};
use crate::scene::Scene;

impl Selection {
    /// With its neighbours: the groups, faces or edges that share a position with a selected one, or the vertices
    /// that are at most an edge away. Objects, markers, the points of a cloud and separate parts have no neighbours.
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
        self.spread(scene, |elements, selected| elements.neighbourhood(|element| selected.contains(element)))
    }

    /// Without the elements that have an unselected [neighbour](Self::grown). The rim of a mesh does not count as one.
    #[must_use]
    pub fn shrunk(&self, scene: &Scene) -> Self {
        self.spread(scene, |elements, selected| {
            let exposed = elements.neighbourhood(|element| !selected.contains(element));
            selected.iter().filter(|&element| !exposed.contains(element)).collect()
        })
    }

    /// With all that it would reach if it were [grown](Self::grown) again and again.
    #[must_use]
    #[doc(alias("select linked", "island"))]
    pub fn connected(&self, scene: &Scene) -> Self {
        self.spread(scene, |elements, selected| {
            let mut pieces =
                UnionFind::new(elements.parted().map_or(elements.welded.len(), Mesh::welded_count));
            elements.edges().for_each(|[a, b]| pieces.union(a, b));
            let seeds = elements.vertices_of(|element| selected.contains(element));
            let reached: BitSet = seeds.iter().map(|vertex| pieces.find(vertex)).collect();
            elements.elements_at(|vertex| reached.contains(pieces.find(vertex)))
        })
    }

    /// With the faces that can be reached without crossing a feature edge: a crease above `angle`, in radians and
    /// measured in the world, or an edge where more than two faces meet.
    ///
    /// The selection must be of faces, and the angle finite and not negative.
    #[doc(alias("flood fill", "select linked flat"))]
    pub fn flooded(&self, scene: &Scene, angle: f64) -> Result<Self, Error> {
        Error::unless(self.target == Target::Face, "the selection to flood", "must be of faces")?;
        Error::unless_finite(angle.is_finite(), "the crease angle")?;
        Error::unless(angle >= 0.0, "the crease angle", "must not be negative")?;
        self.check(scene)?;
        Ok(self.mapped(scene, Target::Face, |ObjectSelection { object, geometry, selected }| {
            let Some(mesh) = geometry.as_mesh() else { return selected };
            let to_world = DMat3::from_mat4(DMat4::from_cols_array_2d(&object.world_transform()));
            let mut regions = mesh.smooth_regions(angle, &to_world);
            let reached: BitSet = selected.iter().map(|face| regions.find(face)).collect();
            (0..mesh.face_count() as u32).filter(|&face| reached.contains(regions.find(face))).collect()
        }))
    }

    fn spread(&self, scene: &Scene, spread: impl Fn(WeldedElements, &BitSet) -> BitSet) -> Self {
        if self.target == Target::Object {
            return self.existing(scene);
        }
        self.mapped(scene, self.target, |ObjectSelection { geometry, selected, .. }| {
            match geometry.welded() {
                Some(welded) => spread(WeldedElements { geometry, welded, target: self.target }, &selected),
                None => selected,
            }
        })
    }
}

/// The elements of one kind, and the welded vertices at which they join.
struct WeldedElements<'a> {
    geometry: &'a Geometry,
    welded: &'a [u32],
    target: Target,
}

impl WeldedElements<'_> {
    fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let plain = if self.parted().is_some() { &[] } else { self.geometry.edges() };
        let in_parts = self.parted().into_iter().flat_map(|mesh| {
            (0..mesh.triangle_count() as u32).flat_map(|prim_index| {
                let (sides, mask) = (mesh.welded_sides(prim_index), mesh.sides(prim_index));
                set_bits((mask & 0b111).into()).map(move |side| sides[side as usize])
            })
        });
        plain.iter().map(|ends| ends.map(|vertex| self.welded[vertex as usize])).chain(in_parts)
    }

    /// The mesh, if it is in separate parts. A vertex may then be welded differently in each of its faces.
    fn parted(&self) -> Option<&Mesh> {
        self.geometry.as_mesh().filter(|mesh| mesh.has_separate_parts())
    }

    /// The pairs of an element and one of its vertices that pass a test, as the numbers that the test returns.
    fn gather(&self, mut pick: impl FnMut(u32, u32) -> Option<u32>) -> BitSet {
        let mut picked = BitSet::default();
        let mut visit = |element, welded| picked.extend(pick(element, welded));
        if let Some(mesh) = self.parted() {
            for prim_index in 0..mesh.triangle_count() as u32 {
                let elements = elements_of(mesh, prim_index, self.target);
                for (element, [from, to]) in elements.into_iter().zip(mesh.welded_sides(prim_index)) {
                    if element != NO_EDGE {
                        visit(element, from);
                        visit(element, if self.target == Target::Edge { to } else { from });
                    }
                }
            }
        } else {
            for_each_incidence(self.geometry, [self.target, Target::Vertex], |element, vertex| {
                visit(element, self.welded[vertex as usize]);
            });
        }
        picked
    }

    fn vertices_of(&self, is_chosen: impl Fn(u32) -> bool) -> BitSet {
        self.gather(|element, vertex| is_chosen(element).then_some(vertex))
    }

    fn elements_at(&self, mut is_chosen: impl FnMut(u32) -> bool) -> BitSet {
        self.gather(|element, vertex| is_chosen(vertex).then_some(element))
    }

    /// The chosen elements and their neighbours.
    fn neighbourhood(&self, is_chosen: impl Fn(u32) -> bool) -> BitSet {
        let mut reached = self.vertices_of(is_chosen);
        if self.target == Target::Vertex {
            let touching = self.edges().filter(|&[a, b]| reached.contains(a) || reached.contains(b));
            let ends = touching.flatten().collect();
            reached.union_with(&ends);
        }
        self.elements_at(|vertex| reached.contains(vertex))
    }
}
