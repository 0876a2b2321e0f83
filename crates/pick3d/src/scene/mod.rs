//! Objects, their hierarchy, and the index over them.

mod asset;
mod baked;
mod deform;
mod edit;
mod hierarchy;
mod index;
mod object;
mod object_mut;
mod object_ref;
mod slots;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::deform::FittedRig;
use crate::intersect::{Aabb, Plane};
use crate::math::Revision;
use crate::{Cutout, Error, Geometry};
pub(crate) use asset::Asset;
use hierarchy::Subtrees;
pub(crate) use index::{Index, Placed, Role};
pub use object::{GeometryId, Object, ObjectId};
pub use object_mut::ObjectMut;
pub use object_ref::ObjectRef;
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
    stocks: Slots<Stock>,
    objects: Slots<Entry>,
    sections: Vec<Plane>,
    index: OnceLock<Index>,
    subtrees: OnceLock<Subtrees>,
    revision: Revision,
    /// No marker has a greater radius. `None` if there has never been one.
    pub(crate) widest_marker: Option<f64>,
}

#[derive(Clone, Debug)]
struct Entry {
    object: Object,
    children: BTreeSet<u32>,
    /// Its geometry in its pose, once a query has reached it.
    posed: OnceLock<Box<Asset>>,
}

impl Entry {
    fn new(object: Object) -> Self {
        Self { object, children: BTreeSet::new(), posed: OnceLock::new() }
    }
}

/// Geometry, and what goes with it in every object.
#[derive(Clone, Debug)]
struct Stock {
    asset: Asset,
    cutout: Option<Cutout>,
    cutout_revision: Revision,
    rig: Option<Box<FittedRig>>,
    /// The slots of the objects that have it as their geometry or their proxy.
    users: BTreeSet<u32>,
}

impl Stock {
    fn new(asset: Asset) -> Self {
        Self { asset, cutout: None, cutout_revision: Revision::default(), rig: None, users: BTreeSet::new() }
    }
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// The geometry that a handle names.
    pub fn geometry(&self, id: GeometryId) -> Result<&Geometry, Error> {
        self.stock(id).map(|stock| &stock.asset.geometry)
    }

    /// The planes that cut every object.
    #[inline]
    pub fn sections(&self) -> &[Plane] {
        &self.sections
    }

    fn stock(&self, id: GeometryId) -> Result<&Stock, Error> {
        self.stocks.get(id.0).ok_or(Error::UnknownGeometry)
    }

    pub(crate) fn cutout(&self, slot: u32) -> Option<&Cutout> {
        self.stocks[self.objects[slot].object.picked()?.0.slot].cutout.as_ref()
    }

    pub(crate) fn cutout_key(&self, slot: u32) -> u64 {
        self.objects[slot].object.picked().map_or(0, |id| self.stocks[id.0.slot].cutout_revision.key())
    }

    pub(crate) fn own_sections(&self, slot: u32) -> &[Plane] {
        &self.objects[slot].object.sections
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
