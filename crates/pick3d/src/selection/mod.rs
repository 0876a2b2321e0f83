//! Sets of objects or of their elements, and what an editor does with them.

mod combine;
mod convert;
mod edge_traits;
mod flood;
mod follow;
mod history;
mod incidence;
mod loops;
mod outline;
mod paged_set;
mod path;
mod shown;
mod similar;
mod sparse_set;
mod spread;
mod stamp;
mod step;
#[cfg(feature = "serde")]
mod stored;
#[cfg(test)]
mod tests;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use self::paged_set::PagedSet;
use self::sparse_set::SparseSet;
use self::stamp::{Elements, Stamp};
use crate::base::{BitSet, Error};
use crate::geometry::{Geometry, Groups};
use crate::scene::ObjectId;

pub use combine::{Changes, Operation};
pub use history::SelectionHistory;
pub use path::PathMetric;
pub use similar::Similarity;

/// The kind of thing that is selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// Whole objects.
    Object,
    /// The faces of meshes. A polygon is one.
    Face,
    /// The sides of faces and the segments of polylines, numbered as by [`Geometry::edge`](crate::Geometry::edge).
    Edge,
    /// The vertices of meshes and polylines, the points of clouds, and markers.
    Vertex,
    /// The [groups](crate::Mesh::with_groups) of meshes' faces.
    Group,
}

impl Target {
    /// Whether a geometry can have any of this kind. The outline of a flattened shape has nothing to name.
    pub(crate) fn is_in(self, geometry: &Geometry) -> bool {
        match geometry {
            _ if self == Self::Object => true,
            _ if self == Self::Group => geometry.group_table().is_some(),
            Geometry::Mesh(mesh) => mesh.face_count() > 0,
            Geometry::Polylines(_) => self != Self::Face,
            Geometry::PointCloud(_) | Geometry::Marker(_) => self == Self::Vertex,
            Geometry::Shape(_) => false,
        }
    }

    /// Whether an edit of a mesh can change the numbers of this kind.
    fn is_renumbered(self) -> bool {
        matches!(self, Self::Face | Self::Edge | Self::Vertex)
    }

    /// How many elements of this kind there are.
    pub(crate) fn count_in(self, geometry: &Geometry) -> usize {
        match self {
            Self::Object => 0,
            Self::Face => geometry.face_count(),
            Self::Edge => geometry.edge_count(),
            Self::Vertex => geometry.vertex_count(),
            Self::Group => geometry.group_table().map_or(0, Groups::len),
        }
    }

    /// The caller's numbers for some elements. A bit set has groups by their ranks, and all else by number.
    fn numbers<'a, S>(self, geometry: &Geometry, elements: &'a S) -> SparseSet
    where
        SparseSet: From<&'a S>,
    {
        let set = SparseSet::from(elements);
        match geometry.group_table().filter(|_| self == Self::Group) {
            Some(groups) => set.iter().map(|rank| groups.number(rank)).collect(),
            None => set,
        }
    }

    /// The reverse, for the elements that exist.
    fn paged(self, geometry: &Geometry, numbers: &SparseSet) -> PagedSet {
        match geometry.group_table().filter(|_| self == Self::Group) {
            Some(groups) => numbers.iter().filter_map(|group| groups.rank(group)).collect(),
            None => numbers.paged_below(self.count_in(geometry)),
        }
    }

    /// Every element of this kind.
    fn all_in(self, geometry: &Geometry) -> SparseSet {
        match geometry.as_mesh().filter(|_| self == Self::Group) {
            Some(mesh) => mesh.groups().iter().copied().collect(),
            None => SparseSet::below(self.count_in(geometry)),
        }
    }
}

/// How much of a thing must be covered for it to be selected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Some of it: a crossing selection.
    #[default]
    Touch,
    /// All of it: a window selection.
    Enclose,
}

/// A set of objects, or of the groups, faces, edges or vertices of any number of objects.
///
/// It takes about a bit for each element where they are dense, and holds only numbers, so it may outlive what it
/// names. The methods that take a scene leave out the objects and elements that the scene does not have.
/// Two selections are equal if they hold the same numbers.
///
/// ```
/// use pick3d::{Object, PointCloud, Scene, Selection, Target};
///
/// let mut scene = Scene::new();
/// let cloud = scene.add_geometry(PointCloud::new(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]])?);
/// let cloud = scene.add(Object::new(cloud))?;
///
/// let mut points = Selection::new(Target::Vertex);
/// points.insert(cloud, 1)?;
/// assert!(points.inverted(&scene).elements(cloud).eq([0, 2]));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    target: Target,
    /// Every set is empty if the target is objects, and none is otherwise.
    objects: BTreeMap<ObjectId, Elements>,
    /// The objects that were left out because the selection from which this was made was stale in them.
    lost: BTreeSet<ObjectId>,
}

impl Selection {
    /// An empty selection.
    pub fn new(target: Target) -> Self {
        Self { target, objects: BTreeMap::new(), lost: BTreeSet::new() }
    }

    /// The kind of thing that it holds.
    pub fn target(&self) -> Target {
        self.target
    }

    /// Whether nothing is selected.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    /// How many things of its target's kind it holds. It counts them.
    pub fn len(&self) -> usize {
        match self.target {
            Target::Object => self.objects.len(),
            _ => self.objects.values().map(|elements| elements.set.len()).sum(),
        }
    }

    /// The objects that are selected or have selected elements, ascending.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = ObjectId> {
        self.objects.keys().copied()
    }

    /// The numbers of an object's selected elements, ascending. A selection of objects has none.
    pub fn elements(&self, object: ObjectId) -> impl Iterator<Item = u32> {
        SparseSet::members(self.objects.get(&object).map(|elements| &elements.set))
    }

    /// Whether an object is selected or has selected elements.
    pub fn contains_object(&self, object: ObjectId) -> bool {
        self.objects.contains_key(&object)
    }

    /// Whether an element is selected. In a selection of objects, none is.
    pub fn contains(&self, object: ObjectId, element: u32) -> bool {
        self.objects.get(&object).is_some_and(|elements| elements.set.contains(element))
    }

    /// Selects an element, and returns whether it is new. The target must not be objects.
    ///
    /// The number is taken to mean what it does now, so it goes [stale](Self::check) with the mesh's next edit.
    pub fn insert(&mut self, object: ObjectId, element: u32) -> Result<bool, Error> {
        Error::unless(self.target != Target::Object, "an element", "cannot go in a selection of objects")?;
        let elements = self.objects.entry(object).or_default();
        if self.target.is_renumbered() {
            elements.stamp.note_insertion();
        }
        Ok(elements.set.insert(element))
    }

    /// Selects an object, and returns whether it is new. The target must be objects.
    pub fn insert_object(&mut self, object: ObjectId) -> Result<bool, Error> {
        Error::unless(self.target == Target::Object, "an object", "cannot go in a selection of elements")?;
        Ok(self.objects.insert(object, Elements::default()).is_none())
    }

    /// Deselects an element, and returns whether it was selected.
    pub fn remove(&mut self, object: ObjectId, element: u32) -> bool {
        let Some(elements) = self.objects.get_mut(&object) else { return false };
        let was_selected = elements.set.remove(element);
        if was_selected && elements.set.is_empty() {
            self.objects.remove(&object);
        }
        was_selected
    }

    /// Deselects an object or all its elements, and returns whether there was anything to deselect.
    pub fn remove_object(&mut self, object: ObjectId) -> bool {
        self.lost.remove(&object);
        self.objects.remove(&object).is_some()
    }

    /// Says which geometry an object's inserted elements were found in, since it may have been edited after.
    pub(crate) fn restamp(&mut self, object: ObjectId, geometry: &Geometry) {
        if let Some(elements) = self.objects.get_mut(&object) {
            elements.stamp = Stamp::of(self.target, geometry.numbering());
        }
    }

    /// Adds these elements of an object, or the object itself to a selection of objects. Groups go by rank.
    pub(crate) fn put(&mut self, object: ObjectId, geometry: &Geometry, elements: &BitSet) {
        let numbers = || self.target.numbers(geometry, elements);
        let stamp = Stamp::of(self.target, geometry.numbering());
        match self.objects.entry(object) {
            Entry::Vacant(entry) if self.target == Target::Object => _ = entry.insert(Elements::default()),
            _ if self.target == Target::Object || elements.is_empty() => {}
            Entry::Vacant(entry) => _ = entry.insert(Elements { set: numbers(), stamp }),
            Entry::Occupied(entry) => entry.into_mut().set.merge(&numbers(), |a, b| a | b),
        }
    }
}
