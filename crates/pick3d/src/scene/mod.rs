//! Objects, their hierarchy, and the index over them.

mod asset;
mod hierarchy;
mod index;
mod object;
mod object_ref;
mod revision;
mod slots;

use std::sync::OnceLock;

use crate::intersect::Aabb;
use crate::math::affine;
use crate::{Error, Geometry};
pub(crate) use asset::Asset;
use hierarchy::Subtrees;
pub(crate) use index::{Index, Placed};
pub use object::{GeometryId, Object, ObjectId};
pub use object_ref::ObjectRef;
pub(crate) use revision::Revision;
#[cfg(feature = "serde")]
pub(crate) use slots::Key;
use slots::Slots;

/// The objects that can be picked.
///
/// There is nothing to commit: after any edit the next query is right. Queries take `&self`, and may run on many
/// threads at once.
///
/// ```
/// use pick3d::{Object, Ray, Scene, intersect::Sphere};
///
/// let mut scene = Scene::new();
/// let ball = scene.add_geometry(Sphere::new([0.0, 0.0, 0.0], 1.0)?);
/// scene.add(Object::new(ball).tag(7))?;
///
/// let hit = scene.query_world().cast(&Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])?).unwrap();
/// assert_eq!((hit.tag, hit.distance), (7, 4.0));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Scene {
    assets: Slots<Asset>,
    objects: Slots<Entry>,
    index: OnceLock<Index>,
    subtrees: OnceLock<Subtrees>,
    revision: Revision,
    /// No marker has a greater radius. `None` if there has never been one.
    pub(crate) widest_marker: Option<f64>,
}

#[derive(Clone, Debug)]
struct Entry {
    object: Object,
    children: Vec<u32>,
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes in a mesh or a shape, for any number of objects to use.
    pub fn add_geometry(&mut self, geometry: impl Into<Geometry>) -> GeometryId {
        let geometry = geometry.into();
        if let Geometry::Marker(marker) = &geometry {
            self.widest_marker = Some(marker.radius().max(self.widest_marker.unwrap_or(0.0)));
        }
        GeometryId(self.assets.insert(Asset::new(geometry)))
    }

    /// Adds an object. Its transform must be finite and affine, and its geometry and parent in this scene.
    pub fn add(&mut self, object: Object) -> Result<ObjectId, Error> {
        affine(object.transform, "the object's transform")?;
        object.geometry.map(|geometry| self.geometry(geometry)).transpose()?;
        let parent = object.parent.map(|parent| self.slot(parent)).transpose()?;
        let key = self.objects.insert(Entry { object, children: Vec::new() });
        if let Some(parent) = parent {
            self.objects[parent].children.push(key.slot);
        }
        self.revision = Revision::next();
        self.index.take();
        self.subtrees.take();
        Ok(ObjectId(key))
    }

    /// The geometry that a handle names.
    pub fn geometry(&self, id: GeometryId) -> Result<&Geometry, Error> {
        self.assets.get(id.0).map(|asset| &asset.geometry).ok_or(Error::UnknownGeometry)
    }

    /// The object that a handle names.
    pub fn object(&self, id: ObjectId) -> Result<ObjectRef<'_>, Error> {
        Ok(ObjectRef { scene: self, slot: self.slot(id)? })
    }

    /// Every object, groups and hidden ones included, in the order of [`ObjectId::index`].
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.objects.iter().map(|(key, _)| ObjectId(key))
    }

    /// A box round every object that has [bounds](ObjectRef::bounds) and is not hidden. It visits each object.
    pub fn bounds(&self) -> Option<Aabb> {
        let objects = self.objects.iter().map(|(key, _)| ObjectRef { scene: self, slot: key.slot });
        let each = objects.filter(|object| !object.is_hidden()).filter_map(|object| object.bounds());
        each.reduce(|a, b| Aabb { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    pub(crate) fn slot(&self, id: ObjectId) -> Result<u32, Error> {
        self.objects.get(id.0).map(|_| id.0.slot).ok_or(Error::UnknownObject)
    }

    #[inline]
    pub(crate) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(self))
    }
}
