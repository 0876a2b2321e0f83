//! Objects as the caller describes them, and the handles that name them.

use glam::DMat4;

use super::click_settings::ClickSettings;
use super::hidden_groups::HiddenGroups;
use super::slots::Key;
use crate::base::Scalar;
use crate::geometry::Pose;
use crate::intersect::Plane;
use crate::math::mat4;

/// Names an object in a [`Scene`](super::Scene). Ties between hits go to the lesser.
///
/// A handle does not know its scene. Scenes that are built in the same order give out the same handles, which is
/// what lets a selection be stored. So a handle from another scene may name an unrelated object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct ObjectId(pub(crate) Key);

impl ObjectId {
    /// A small number that no other object now in the scene has, for tables of the caller's. Objects are numbered
    /// from 0 as they are added, and the numbers of removed ones are used again.
    pub fn index(self) -> usize {
        self.0.slot as usize
    }

    /// The handle as a number, for other languages and for storage. No handle in a scene is `u64::MAX`.
    pub fn to_bits(self) -> u64 {
        self.0.to_bits()
    }

    /// The inverse of [`to_bits`](Self::to_bits). A number that names nothing is refused where the handle is used.
    pub fn from_bits(bits: u64) -> Self {
        Self(Key::from_bits(bits))
    }
}

/// Names a [`Geometry`](crate::Geometry) in a [`Scene`](super::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct GeometryId(pub(crate) Key);

impl GeometryId {
    /// As [`ObjectId::to_bits`].
    pub fn to_bits(self) -> u64 {
        self.0.to_bits()
    }

    /// As [`ObjectId::from_bits`].
    pub fn from_bits(bits: u64) -> Self {
        Self(Key::from_bits(bits))
    }
}

/// An object to [add](super::Scene::add) to a scene.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias("instance", "node", "entity"))]
pub struct Object {
    pub(crate) geometry: Option<GeometryId>,
    pub(crate) proxy: Option<GeometryId>,
    pub(crate) transform: DMat4,
    pub(crate) parent: Option<ObjectId>,
    pub(crate) name: String,
    pub(crate) tag: u64,
    pub(crate) layers: u64,
    pub(crate) hidden: bool,
    pub(crate) selectable: bool,
    pub(crate) occluding: bool,
    pub(crate) double_sided: bool,
    pub(super) extras: Option<Box<Extras>>,
    pub(crate) click: Option<Box<ClickSettings>>,
}

/// The large settings, which few objects have.
#[derive(Clone, Debug)]
pub(crate) struct Extras {
    pub(crate) sections: Vec<Plane>,
    pub(crate) pose: Option<Pose>,
    pub(crate) hidden_groups: HiddenGroups,
}

impl Extras {
    pub(super) fn is_empty(&self) -> bool {
        self.sections.is_empty() && self.pose.is_none() && self.hidden_groups.is_empty()
    }
}

static NO_EXTRAS: Extras = Extras { sections: Vec::new(), pose: None, hidden_groups: HiddenGroups::NONE };

impl Object {
    /// An instance of some geometry.
    pub fn new(geometry: GeometryId) -> Self {
        Self { geometry: Some(geometry), ..Self::group() }
    }

    /// An object with nothing to hit, to be the parent of others.
    pub fn group() -> Self {
        let transform = DMat4::IDENTITY;
        Self {
            geometry: None,
            transform,
            parent: None,
            name: String::new(),
            tag: 0,
            layers: 1,
            hidden: false,
            proxy: None,
            selectable: true,
            occluding: true,
            double_sided: false,
            extras: None,
            click: None,
        }
    }

    /// Any affine transform, as four columns, from the object's space to its parent's or the world's.
    pub fn transform<S: Scalar>(self, columns: impl Into<[[S; 4]; 4]>) -> Self {
        Self { transform: mat4(columns), ..self }
    }

    /// The object with which it moves and hides.
    pub fn parent(self, parent: ObjectId) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// A name for people. It need not be unique.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The caller's own id, which comes back in every hit.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// A bit for each layer that it is in. The default is the first alone. Children do not inherit it.
    pub fn layers(self, layers: u32) -> Self {
        self.layers64(layers.into())
    }

    /// The same, with 64 layers.
    pub fn layers64(self, layers: u64) -> Self {
        Self { layers, ..self }
    }

    /// No query sees a hidden object or its descendants.
    pub fn hidden(self, hidden: bool) -> Self {
        Self { hidden, ..self }
    }

    /// Whether queries report it, as by default. If not, and it is [occluding](Self::occluding), it is a locked wall:
    /// picks end there with nothing. Children do not inherit it.
    pub fn selectable(self, selectable: bool) -> Self {
        Self { selectable, ..self }
    }

    /// Whether it hides what is behind it, as by default. Queries pass through a ghost, which is neither this nor
    /// [selectable](Self::selectable). Children do not inherit it.
    pub fn occluding(self, occluding: bool) -> Self {
        Self { occluding, ..self }
    }

    /// Keeps its back faces in a query that [culls](crate::Query::cull) them, as a double-sided material does.
    /// Children do not inherit it.
    pub fn double_sided(self, double_sided: bool) -> Self {
        Self { double_sided, ..self }
    }

    /// Planes that cut this object alone, besides [the scene's](super::Scene::set_sections). They are in world space,
    /// and children do not inherit them.
    #[doc(alias("clipping plane"))]
    pub fn sections(mut self, planes: &[Plane]) -> Self {
        self.extras_mut().sections = planes.to_vec();
        self
    }

    /// A simpler mesh or a shape, in the object's space, that stands in for its geometry in every query. Hits and
    /// selections then name the proxy's faces and vertices.
    pub fn proxy(self, proxy: GeometryId) -> Self {
        Self { proxy: Some(proxy), ..self }
    }

    /// How it bends its geometry's [rig](super::Scene::set_rig). A proxy bends only if it has a rig of its own.
    pub fn pose(mut self, pose: Pose) -> Self {
        self.extras_mut().pose = Some(pose);
        self
    }

    #[inline]
    pub(crate) fn extras(&self) -> &Extras {
        self.extras.as_deref().unwrap_or(&NO_EXTRAS)
    }

    pub(super) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_with(|| Box::new(NO_EXTRAS.clone()))
    }

    pub(super) fn click(&self) -> &ClickSettings {
        self.click.as_deref().unwrap_or(&ClickSettings::DEFAULT)
    }

    pub(super) fn set_click(&mut self, settings: ClickSettings) {
        self.click = (settings != ClickSettings::DEFAULT).then(|| Box::new(settings));
    }

    /// The geometry that queries meet.
    pub(super) fn picked(&self) -> Option<GeometryId> {
        self.proxy.or(self.geometry)
    }

    pub(super) fn geometries(&self) -> impl Iterator<Item = GeometryId> + Clone + use<> {
        self.geometry.into_iter().chain(self.proxy)
    }
}
