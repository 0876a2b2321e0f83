//! Follows mesh assets. One is indexed when an entity first needs it, and kept for as long as the asset lives.

use bevy_asset::{AssetEvent, AssetId, Assets, RenderAssetUsages};
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh;
use bevy_platform::collections::HashSet;
use pick3d::{GeometryId, Scene};

use super::{Mirror, attributes, geometry};

/// A mesh in the scene.
#[derive(Clone, Copy)]
pub(super) struct Stock {
    pub(super) geometry: GeometryId,
    pub(super) has_skin: bool,
    pub(super) morph_targets: usize,
    structure: u64,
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
    outdated.retain(|&id| mirror.stocks.contains_key(&id) && mirror.refit(id, &meshes).is_none());
    if !outdated.is_empty() {
        mirror.discard(&outdated)?;
    }
    Ok(())
}

impl Mirror {
    pub(super) fn stock(&mut self, id: AssetId<Mesh>, meshes: &Assets<Mesh>) -> Option<Stock> {
        *self.stocks.entry(id).or_insert_with(|| {
            let stock = Stock::new(&mut self.scene, readable(id, meshes)?);
            stock.inspect_err(|cause| tracing::warn!("Mesh {id} cannot be picked: {cause}")).ok()
        })
    }

    /// Moves the vertices, if nothing else has changed. That is many times quicker than a new index.
    fn refit(&mut self, id: AssetId<Mesh>, meshes: &Assets<Mesh>) -> Option<()> {
        let (stock, mesh) = ((*self.stocks.get(&id)?)?, readable(id, meshes)?);
        let positions = geometry::positions(mesh)?;
        let has_only_moved = geometry::structure(mesh, positions.len()) == stock.structure;
        has_only_moved.then(|| self.scene.set_vertices(stock.geometry, 0, &positions))?.ok()
    }

    /// Forgets these meshes, and leaves their entities to ask for them again.
    fn discard(&mut self, meshes: &HashSet<AssetId<Mesh>>) -> Result<(), pick3d::Error> {
        for (&entity, twin) in self.twins.iter().filter(|(_, twin)| meshes.contains(&twin.mesh)) {
            let mut object = self.scene.object_mut(twin.object)?;
            object.set_pose(None)?;
            object.set_geometry(None)?;
            self.stale.insert(entity);
        }
        for stock in meshes.iter().filter_map(|id| self.stocks.remove(id)?) {
            self.scene.remove_geometry(stock.geometry)?;
        }
        Ok(())
    }
}

impl Stock {
    fn new(scene: &mut Scene, mesh: &Mesh) -> Result<Self, Box<dyn std::error::Error>> {
        let positions = geometry::positions(mesh).ok_or("it has no positions in the format Float32x3")?;
        let rig = geometry::rig(mesh)?;
        let geometry = scene.add_geometry(geometry::geometry(mesh, &positions)?);
        if let Err(misfit) = scene.set_rig(geometry, rig) {
            scene.remove_geometry(geometry)?;
            return Err(misfit.into());
        }
        Ok(Self {
            geometry,
            has_skin: attributes::skin(mesh).is_some(),
            morph_targets: attributes::morph_targets(mesh).count(),
            structure: geometry::structure(mesh, positions.len()),
        })
    }
}

/// A mesh that is only for the GPU can be read until it is first drawn, but picking must not depend on such luck.
fn readable(id: AssetId<Mesh>, meshes: &Assets<Mesh>) -> Option<&Mesh> {
    meshes.get(id).filter(|mesh| mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD))
}
