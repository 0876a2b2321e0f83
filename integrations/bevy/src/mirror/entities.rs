//! Follows entities. A move is applied as such, and any other change reads the whole entity afresh.

use bevy_asset::{AssetId, Assets};
use bevy_camera::visibility::InheritedVisibility;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_mesh::morph::MeshMorphWeights;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_mesh::{Mesh, Mesh2d, Mesh3d};
use bevy_picking::Pickable;
use bevy_picking::mesh_picking::MeshPickingSettings;
use bevy_picking::mesh_picking::ray_cast::{RayCastBackfaces, RayCastVisibility, SimplifiedMesh};
use bevy_transform::components::GlobalTransform;
use pick3d::Object;

use super::{EntityEntry, Mirror};
use crate::groups::GroupVisibility;
use crate::sections::EntitySections;

type HasMesh = Or<(With<Mesh3d>, With<Mesh2d>, With<SimplifiedMesh>)>;

type Edited = Or<(
    Changed<Mesh3d>,
    Changed<Mesh2d>,
    Changed<SimplifiedMesh>,
    Changed<Pickable>,
    Changed<InheritedVisibility>,
    Changed<GroupVisibility>,
    Changed<EntitySections>,
    Added<RayCastBackfaces>,
)>;

#[derive(SystemParam)]
pub(super) struct Removals<'w, 's> {
    mesh_3d: RemovedComponents<'w, 's, Mesh3d>,
    mesh_2d: RemovedComponents<'w, 's, Mesh2d>,
    simplified: RemovedComponents<'w, 's, SimplifiedMesh>,
    pickable: RemovedComponents<'w, 's, Pickable>,
    backfaces: RemovedComponents<'w, 's, RayCastBackfaces>,
    groups: RemovedComponents<'w, 's, GroupVisibility>,
    sections: RemovedComponents<'w, 's, EntitySections>,
    skin: RemovedComponents<'w, 's, SkinnedMesh>,
    morph_weights: RemovedComponents<'w, 's, MeshMorphWeights>,
    /// No query saw what changed while it was disabled.
    disabled: RemovedComponents<'w, 's, Disabled>,
}

#[derive(QueryData)]
pub(super) struct EntityData {
    transform: &'static GlobalTransform,
    visibility: &'static InheritedVisibility,
    mesh_3d: Option<&'static Mesh3d>,
    mesh_2d: Option<&'static Mesh2d>,
    simplified: Option<&'static SimplifiedMesh>,
    pickable: Option<&'static Pickable>,
    groups: Option<&'static GroupVisibility>,
    sections: Option<&'static EntitySections>,
    has_backfaces: Has<RayCastBackfaces>,
}

pub(super) fn note_changes(
    mut mirror: ResMut<Mirror>,
    settings: Res<MeshPickingSettings>,
    all: Query<Entity, HasMesh>,
    edited: Query<Entity, (HasMesh, Edited)>,
    disabled: Query<Entity, (HasMesh, Added<Disabled>)>,
    mut removed: Removals,
) {
    let dirty = &mut mirror.dirty;
    if settings.is_changed() {
        dirty.extend(&all);
    }
    dirty.extend(edited.iter().chain(&disabled).chain(removed.disabled.read()));
    dirty.extend(removed.mesh_3d.read().chain(removed.mesh_2d.read()).chain(removed.simplified.read()));
    dirty.extend(removed.pickable.read().chain(removed.backfaces.read()));
    dirty.extend(removed.groups.read().chain(removed.sections.read()));
    dirty.extend(removed.skin.read().chain(removed.morph_weights.read()));
}

pub(super) fn follow_moves(
    mut mirror: ResMut<Mirror>,
    moved: Query<(Entity, &GlobalTransform), (HasMesh, Changed<GlobalTransform>)>,
) -> Result {
    let mut moves = Vec::new();
    for (entity, transform) in &moved {
        match mirror.object(entity).filter(|_| transform.affine().is_finite()) {
            Some(object) => moves.push((object, transform.to_matrix().to_cols_array_2d())),
            None => _ = mirror.dirty.insert(entity),
        }
    }
    Ok(mirror.scene.set_transforms(moves)?)
}

pub(super) fn refresh(
    mut mirror: ResMut<Mirror>,
    settings: Res<MeshPickingSettings>,
    meshes: Res<Assets<Mesh>>,
    entities: Query<EntityData>,
) -> Result {
    for entity in std::mem::take(&mut mirror.dirty) {
        let data = entities.get(entity).ok().filter(|data| data.is_pickable(&settings));
        if let Some(data) = data
            && let Some(mesh) = data.mesh()
        {
            mirror.sync_entity(entity, &data, mesh, &meshes, &settings)?;
        } else if let Some(entity_entry) = mirror.entity_entries.remove(&entity) {
            mirror.scene.remove(entity_entry.object)?;
        }
    }
    Ok(())
}

impl EntityDataItem<'_, '_> {
    fn is_pickable(&self, settings: &MeshPickingSettings) -> bool {
        self.pickable.map_or(!settings.require_markers, |pickable| pickable.is_hoverable)
            && self.transform.affine().is_finite()
    }

    fn mesh(&self) -> Option<AssetId<Mesh>> {
        let drawn = self.mesh_3d.map(|mesh| mesh.id()).or(self.mesh_2d.map(|mesh| mesh.id()));
        self.simplified.map(|mesh| mesh.id()).or(drawn)
    }
}

impl Mirror {
    /// Leaves the object at rest, for its pose to follow.
    fn sync_entity(
        &mut self,
        entity: Entity,
        data: &EntityDataItem<'_, '_>,
        mesh: AssetId<Mesh>,
        meshes: &Assets<Mesh>,
        settings: &MeshPickingSettings,
    ) -> Result<(), pick3d::Error> {
        let geometry = self.mesh_entry(mesh, meshes).map(|entry| entry.geometry);
        let object = match self.object(entity) {
            Some(object) => object,
            None => self.scene.add(Object::group().tag(entity.to_bits()))?,
        };
        self.entity_entries
            .entry(entity)
            .or_insert(EntityEntry { object, mesh, has_pose_error: false })
            .mesh = mesh;

        let picks_hidden = matches!(settings.ray_cast_visibility, RayCastVisibility::Any);
        let mut object = self.scene.object_mut(object)?;
        object.set_pose(None)?;
        // Without geometry it has no place in the scene's tree, so only the last of these edits has one to find.
        object.set_geometry(None)?;
        object.set_transform(data.transform.to_matrix().to_cols_array_2d())?;
        object.set_hidden(!data.visibility.get() && !picks_hidden);
        object.set_occluding(data.pickable.is_none_or(|pickable| pickable.should_block_lower));
        object.set_double_sided(data.has_backfaces || data.mesh_2d.is_some());
        object.set_sections(data.sections.map_or(&[], |sections| &sections.0));
        match data.groups {
            Some(GroupVisibility::Hidden(groups)) => object.set_hidden_groups(groups.iter().copied()),
            Some(GroupVisibility::Isolated(groups)) => object.set_isolated_groups(groups.iter().copied()),
            None => object.set_hidden_groups([]),
        }
        object.set_geometry(geometry)
    }
}
