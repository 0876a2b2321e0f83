//! Which objects a query sees.

use std::fmt;

use super::hit::Hit;
use super::options::{Accuracy, Cull};
use crate::scene::{InstanceRecord, ObjectRef, Role, Scene, Tlas};

/// A scene, and which of its objects and faces a query sees.
#[derive(Clone, Copy)]
pub(crate) struct QueryContext<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) tlas: &'a Tlas,
    pub(crate) layers: u32,
    pub(crate) root: Option<u32>,
    pub(crate) filter: Option<&'a (dyn Fn(ObjectRef<'_>) -> bool + Sync)>,
    pub(crate) accept: Option<&'a (dyn Fn(&Hit) -> bool + Sync)>,
    pub(crate) roles: Role,
    /// Whether rays end at an object that occludes but is not selectable.
    pub(crate) stops_at_locked: bool,
    pub(crate) cull: Cull,
    pub(crate) accuracy: Accuracy,
}

impl<'a> QueryContext<'a> {
    #[inline]
    pub(crate) fn new(scene: &'a Scene) -> Self {
        let tlas = scene.tlas();
        Self {
            scene,
            tlas,
            accept: None,
            roles: Role::SELECTABLE,
            stops_at_locked: tlas.has_locked,
            layers: u32::MAX,
            root: None,
            filter: None,
            cull: Cull::None,
            accuracy: Accuracy::Exact,
        }
    }

    /// The same context, over the objects in these roles, of which none ends a ray.
    pub(crate) fn among(&self, roles: Role) -> Self {
        Self { roles, stops_at_locked: false, ..*self }
    }

    /// The same context, over all that a ray can end at.
    pub(crate) fn with_locked(&self) -> Self {
        if self.stops_at_locked { self.among(Role::EITHER) } else { *self }
    }

    #[inline]
    pub(crate) fn cull_of(&self, record: &InstanceRecord) -> Cull {
        if record.double_sided { Cull::None } else { self.cull }
    }

    #[inline]
    pub(crate) fn sees(&self, record: &InstanceRecord) -> bool {
        let slot = record.id.0.slot;
        !record.hidden
            && record.role.is_among(self.roles)
            && (record.layers & self.layers != 0 || self.layers == u32::MAX)
            && self.root.is_none_or(|root| self.scene.subtrees().holds(root, slot))
            && self.filter.is_none_or(|accepts| accepts(ObjectRef { scene: self.scene, slot }))
    }
}

impl fmt::Debug for QueryContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Scope");
        fields.field("layers", &self.layers).field("cull", &self.cull).field("accuracy", &self.accuracy);
        fields.finish_non_exhaustive()
    }
}
