//! Follows mesh assets. One is indexed when an entity first needs it, and kept for as long as the asset lives.

use bevy_asset::{AssetEvent, AssetId, Assets, RenderAssetUsages};
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh;
use bevy_platform::collections::HashSet;
use pick3d::{GeometryId, Scene};

use super::{Mirror, attributes, geometry};

/// A mesh in the scene.
#[derive(Clone, Copy)]
pub(super) struct MeshEntry {
    pub(super) geometry: GeometryId,
    /// Its [`geometry::weight_scale`], if it has a skin.
    pub(super) weight_scale: Option<f64>,
    pub(super) morph_targets: usize,
    topology_hash: u64,
}

pub(super) fn follow(
    mut mirror: ResMut<Mirror>,
    meshes: Res<Assets<Mesh>>,
    mut events: MessageReader<AssetEvent<Mesh>>,
) -> Result {
    use AssetEvent::{Added, Modified, Removed, Unused};
    let changed = events.read().filter_map(|event| match *event {
        Added { id } | Modified { id } | Removed { id } | Unused { id } => Some(id),
        _ => None,
    });
    let mut outdated: HashSet<AssetId<Mesh>> = changed.collect();
    outdated.retain(|&id| mirror.mesh_entries.contains_key(&id) && mirror.refit(id, &meshes).is_none());
    if !outdated.is_empty() {
        mirror.discard(&outdated)?;
    }
    Ok(())
}

impl Mirror {
    pub(super) fn mesh_entry(&mut self, id: AssetId<Mesh>, meshes: &Assets<Mesh>) -> Option<MeshEntry> {
        *self.mesh_entries.entry(id).or_insert_with(|| {
            let entry = MeshEntry::new(&mut self.scene, meshes.get(id)?);
            entry.inspect_err(|cause| tracing::warn!("Mesh {id} cannot be picked: {cause}")).ok()
        })
    }

    /// Moves the vertices, if nothing else has changed. That is many times quicker than a new index.
    fn refit(&mut self, id: AssetId<Mesh>, meshes: &Assets<Mesh>) -> Option<()> {
        let (entry, mesh) = ((*self.mesh_entries.get(&id)?)?, meshes.get(id).filter(|it| is_readable(it))?);
        let positions = geometry::positions(mesh)?;
        let has_only_moved = geometry::topology_hash(mesh, positions.len()) == entry.topology_hash;
        has_only_moved.then(|| self.scene.set_vertices(entry.geometry, 0, &positions))?.ok()
    }

    /// Forgets these meshes, and leaves their entities to ask for them again.
    fn discard(&mut self, meshes: &HashSet<AssetId<Mesh>>) -> Result<(), pick3d::Error> {
        for (&entity, entity_entry) in
            self.entity_entries.iter().filter(|(_, entity_entry)| meshes.contains(&entity_entry.mesh))
        {
            let mut object = self.scene.object_mut(entity_entry.object)?;
            object.set_pose(None)?;
            object.set_geometry(None)?;
            self.dirty.insert(entity);
        }
        for entry in meshes.iter().filter_map(|id| self.mesh_entries.remove(id)?) {
            self.scene.remove_geometry(entry.geometry)?;
        }
        Ok(())
    }
}

impl MeshEntry {
    fn new(scene: &mut Scene, mesh: &Mesh) -> Result<Self, Box<dyn std::error::Error>> {
        if !is_readable(mesh) {
            return Err("its `asset_usage` lacks `RenderAssetUsages::MAIN_WORLD`".into());
        }
        let positions = geometry::positions(mesh).ok_or("it has no positions in the format Float32x3")?;
        let rig = geometry::rig(mesh)?;
        let geometry = scene.add_geometry(geometry::geometry(mesh, &positions)?);
        if let Err(error) = scene.set_rig(geometry, rig) {
            scene.remove_geometry(geometry)?;
            return Err(error.into());
        }
        Ok(Self {
            geometry,
            weight_scale: attributes::skin(mesh).map(|(_, weights)| geometry::weight_scale(weights)),
            morph_targets: attributes::morph_targets(mesh).count(),
            topology_hash: geometry::topology_hash(mesh, positions.len()),
        })
    }
}

/// A mesh that is only for the GPU can be read until it is first drawn, but picking must not depend on such luck.
fn is_readable(mesh: &Mesh) -> bool {
    mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD)
}
