//! Sets of objects or of their elements, and what an editor does with them.

mod bit_set;
mod sparse_set;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::ObjectId;
pub(crate) use bit_set::BitSet;
use sparse_set::SparseSet;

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

/// A set of objects, or of the faces, edges or vertices of any number of objects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    target: Target,
    /// Every set is empty if the target is objects, and none is otherwise.
    objects: BTreeMap<ObjectId, SparseSet>,
}

impl Selection {
    /// An empty selection.
    pub fn new(target: Target) -> Self {
        Self { target, objects: BTreeMap::new() }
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
            _ => self.objects.values().map(SparseSet::len).sum(),
        }
    }

    /// The objects that are selected or have selected elements, ascending.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = ObjectId> {
        self.objects.keys().copied()
    }

    /// The numbers of an object's selected elements, ascending. A selection of objects has none.
    pub fn elements(&self, object: ObjectId) -> impl Iterator<Item = u32> {
        self.objects.get(&object).into_iter().flat_map(SparseSet::iter)
    }

    /// Whether an object is selected or has selected elements.
    pub fn contains_object(&self, object: ObjectId) -> bool {
        self.objects.contains_key(&object)
    }

    /// Whether an element is selected. In a selection of objects, none is.
    pub fn contains(&self, object: ObjectId, element: u32) -> bool {
        self.objects.get(&object).is_some_and(|elements| elements.contains(element))
    }

    /// Adds these elements of an object, or the object itself to a selection of objects.
    pub(crate) fn put(&mut self, object: ObjectId, elements: BitSet) {
        match self.objects.entry(object) {
            Entry::Vacant(entry) if self.target == Target::Object => _ = entry.insert(SparseSet::default()),
            _ if self.target == Target::Object || elements.is_empty() => {}
            Entry::Vacant(entry) => _ = entry.insert((&elements).into()),
            Entry::Occupied(entry) => entry.into_mut().merge(&(&elements).into(), |a, b| a | b),
        }
    }
}
