//! An object as it was when its ids were given out.

use std::sync::Arc;

use glam::DAffine3;

use crate::base::Revision;
use crate::geometry::{Cutout, Geometry};
use crate::intersect::Plane;
use crate::scene::{HiddenGroups, ObjectId, ObjectRef, Scene};
use crate::traverse::Cull;

/// Whom ids are for: a `u64` tag of the caller's, which needs no scene, or an [`ObjectRef`].
///
/// An object's transform, pose and geometry are remembered, so its ids also give hits and selections. The geometry
/// is shared, not copied.
#[derive(Clone, Debug)]
pub struct Owner {
    pub(super) tag: u64,
    pub(super) snapshot: Option<Arc<Snapshot>>,
}

#[derive(Debug)]
pub(super) struct Snapshot {
    pub(super) object: ObjectId,
    pub(super) revision: Revision,
    /// `None` for a group.
    pub(super) geometry: Option<Geometry>,
    pub(super) to_world: DAffine3,
    pub(super) sections: Vec<Plane>,
    pub(super) cutout: Option<Cutout>,
    pub(super) hidden_groups: HiddenGroups,
    pub(super) cull: Cull,
    /// The plane, if it is a cap.
    pub(super) section: Option<u32>,
}

impl Owner {
    pub(super) fn of(scene: &Scene, slot: u32, cull: Cull) -> Self {
        let record = scene.tlas().record(scene, slot);
        let (object, section) = (ObjectRef { scene, slot: record.id.0.slot }, record.section());
        let snapshot = Snapshot {
            object: object.id(),
            revision: scene.revision(),
            geometry: scene.tlas().bounded(scene, slot).map(|bounded| bounded.geometry.clone()),
            to_world: scene.tlas().geometry_to_world(scene, slot),
            sections: section.map_or_else(|| [scene.sections(), object.sections()].concat(), |_| Vec::new()),
            cutout: object.cutout().filter(|_| section.is_none()).cloned(),
            section,
            hidden_groups: object.object().extras().hidden_groups.clone(),
            cull,
        };
        Self { tag: object.tag(), snapshot: Some(Arc::new(snapshot)) }
    }

    pub(super) fn object(&self) -> Option<ObjectId> {
        Some(self.snapshot.as_ref()?.object)
    }

    pub(super) fn geometry(&self) -> Option<&Geometry> {
        self.snapshot.as_ref()?.geometry.as_ref()
    }
}

impl From<u64> for Owner {
    fn from(tag: u64) -> Self {
        Self { tag, snapshot: None }
    }
}

impl From<ObjectRef<'_>> for Owner {
    fn from(object: ObjectRef<'_>) -> Self {
        Self::of(object.scene, object.slot, Cull::None)
    }
}
