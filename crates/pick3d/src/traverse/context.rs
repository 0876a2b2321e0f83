//! Which objects a query sees.

use std::fmt;

use glam::DAffine3;

use super::hit::Hit;
use super::options::{Accuracy, Cull};
use crate::base::ProgressFn;
use crate::scene::{InstanceRecord, ObjectId, ObjectRef, Role, Scene, Tlas};

/// A scene, and which of its objects and faces a query sees.
#[derive(Clone, Copy)]
pub(crate) struct QueryContext<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) tlas: &'a Tlas,
    pub(crate) layers: u64,
    pub(crate) sets: Option<&'a ObjectSets>,
    pub(crate) root: Option<u32>,
    pub(crate) filter: Option<&'a (dyn Fn(ObjectRef<'_>) -> bool + Sync)>,
    pub(crate) accept: Option<&'a (dyn Fn(&Hit) -> bool + Sync)>,
    pub(crate) element_filter: Option<ElementFilter<'a>>,
    pub(crate) progress: Option<ProgressFn<'a>>,
    pub(crate) roles: Role,
    /// Whether rays end at an object that occludes but is not selectable.
    pub(crate) stops_at_locked: bool,
    pub(crate) cuts: Cuts,
    pub(crate) cull: Cull,
    pub(crate) accuracy: Accuracy,
}

/// What a query meets of the cuts that section planes make.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cuts {
    None,
    Caps,
    CapsAndOutlines,
}

impl<'a> QueryContext<'a> {
    #[inline]
    pub(crate) fn new(scene: &'a Scene) -> Self {
        let tlas = scene.tlas();
        Self {
            scene,
            tlas,
            accept: None,
            element_filter: None,
            progress: None,
            roles: Role::SELECTABLE,
            stops_at_locked: tlas.has_locked,
            cuts: if scene.has_caps() { Cuts::Caps } else { Cuts::None },
            layers: u64::MAX,
            sets: None,
            root: None,
            filter: None,
            cull: Cull::None,
            accuracy: Accuracy::Exact,
        }
    }

    /// The same context, over the objects in these roles, of which none ends a ray. One that is
    /// [on top](Self::on_top) stays so.
    pub(crate) fn among(&self, roles: Role) -> Self {
        let roles = if self.roles.is_among(Role::NOT_ON_TOP) { roles } else { roles.within(Role::ON_TOP) };
        Self { roles, stops_at_locked: false, ..*self }
    }

    /// The context that has all that can hide an object.
    pub(crate) fn hiding(&self, record: &InstanceRecord) -> Self {
        self.on_top().filter(|_| record.role.is_among(Role::ON_TOP)).unwrap_or(*self)
    }

    /// The same context, over all that a ray can end at.
    pub(crate) fn with_locked(&self) -> Self {
        if self.stops_at_locked { self.among(Role::EITHER) } else { *self }
    }

    /// The same context, in which the outlines of cuts come with their caps.
    pub(crate) fn with_outlines(&self) -> Self {
        Self { cuts: if self.cuts == Cuts::None { Cuts::None } else { Cuts::CapsAndOutlines }, ..*self }
    }

    /// That of an object, or of a cap or an outline.
    #[inline]
    pub(crate) fn record(&self, slot: u32) -> &'a InstanceRecord {
        self.tlas.record(self.scene, slot)
    }

    /// From the space of an object's geometry to the world.
    pub(crate) fn geometry_to_world(&self, slot: u32) -> DAffine3 {
        self.tlas.geometry_to_world(self.scene, slot)
    }

    #[inline]
    pub(crate) fn cull_of(&self, record: &InstanceRecord) -> Cull {
        if record.is_double_sided() { Cull::None } else { self.cull }
    }

    /// Whether the query sees two objects as the very same thing in the same place, so that one can answer for both.
    #[inline]
    pub(crate) fn is_copy(&self, slot: u32, original: u32) -> bool {
        let [record, original] = [slot, original].map(|slot| self.record(slot));
        record.is_copy_of(original)
            && self.accept.is_none()
            && self.element_filter.is_none()
            && self.sees(record)
            && self.sees(original)
    }

    #[inline(always)]
    pub(crate) fn sees(&self, record: &InstanceRecord) -> bool {
        let slot = record.id.0.slot;
        // An object in no layer is seen by a query of all the first 32, as by default.
        record.role.is_among(self.roles)
            && (record.layers & self.layers != 0 || record.layers == 0 && self.layers as u32 == u32::MAX)
            && self.sets.is_none_or(|sets| sets.admit(record.id))
            && self.root.is_none_or(|root| self.scene.subtrees().holds(root, slot))
            && self.filter.is_none_or(|accepts| accepts(ObjectRef { scene: self.scene, slot }))
    }
}

pub(crate) type ElementFilter<'a> = &'a (dyn Fn(ObjectRef<'_>, u32) -> bool + Sync);

/// Objects to take and to leave. Each list is sorted.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ObjectSets {
    pub(crate) only: Option<Vec<ObjectId>>,
    pub(crate) except: Vec<ObjectId>,
}

impl ObjectSets {
    fn admit(&self, object: ObjectId) -> bool {
        self.only.as_ref().is_none_or(|only| only.binary_search(&object).is_ok())
            && self.except.binary_search(&object).is_err()
    }
}

impl fmt::Debug for QueryContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("QueryContext");
        fields.field("layers", &self.layers).field("cull", &self.cull).field("accuracy", &self.accuracy);
        fields.finish_non_exhaustive()
    }
}
