//! A pick3d scene that follows the world: a geometry for each mesh in use, and an object for each entity.

mod assets;
pub(crate) mod attributes;
mod entities;
mod geometry;
mod poses;
mod ranges;

use bevy_asset::AssetId;
use bevy_camera::visibility::VisibilityRange;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use bevy_math::Vec3;
use bevy_mesh::Mesh;
use bevy_platform::collections::HashMap;
use pick3d::{ObjectId, Scene};

use crate::sections::SceneSections;
use assets::MeshEntry;
pub(crate) use poses::Deformers;

#[derive(Resource, Default)]
pub(crate) struct Mirror {
    scene: Scene,
    /// `None` for a mesh that cannot be picked, so that it is tried, and reported, only once.
    mesh_entries: HashMap<AssetId<Mesh>, Option<MeshEntry>>,
    entity_entries: EntityHashMap<EntityEntry>,
    /// Each range, and the point from which it is measured.
    gpu_ranges: EntityHashMap<(VisibilityRange, Vec3)>,
    /// The entities to read afresh in this frame.
    dirty: EntityHashSet,
}

/// An entity in the scene. Its object is a group for as long as its mesh is missing.
struct EntityEntry {
    object: ObjectId,
    mesh: AssetId<Mesh>,
    /// Whether its pose has been refused since it last had a good one.
    has_pose_error: bool,
}

impl Mirror {
    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    pub(crate) fn object(&self, entity: Entity) -> Option<ObjectId> {
        self.entity_entries.get(&entity).map(|entity_entry| entity_entry.object)
    }

    pub(crate) fn mesh(&self, entity: Entity) -> Option<AssetId<Mesh>> {
        self.entity_entries.get(&entity).map(|entity_entry| entity_entry.mesh)
    }
}

/// They fail only on a fault of this crate's. What is wrong with a mesh or a pose is a warning.
pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (
        assets::follow,
        entities::note_changes,
        entities::follow_moves,
        entities::refresh,
        poses::follow,
        ranges::follow,
        follow_sections.run_if(resource_changed::<SceneSections>),
    )
        .chain()
}

fn follow_sections(mut mirror: ResMut<Mirror>, sections: Res<SceneSections>) {
    mirror.scene.set_sections(&sections.planes);
    mirror.scene.set_caps(sections.caps);
}

pub(crate) fn entity_of(tag: u64) -> Entity {
    Entity::from_bits(tag)
}
