//! Switches a model's collision proxies on and off.

use std::collections::HashSet;

use pick3d::{GeometryId, ObjectId};

use super::Model;
use crate::proxies::{Proxies, ProxyPlan};

impl Model {
    /// [Uses the proxies](Self::use_proxies) for good, and drops the geometry that they stand in for, which makes a
    /// [baked](Self::bake) file small.
    pub fn keep_only_proxies(&mut self) -> Result<(), pick3d::Error> {
        self.use_proxies(true)?;
        let Proxies { assignments, sources, covered } = std::mem::take(&mut self.proxies);
        let mut dropped: Vec<_> = sources.into_iter().map(|(_, geometry)| geometry).collect();
        let mut rigid = HashSet::new();
        let replaced = assignments.into_iter().map(|(id, proxy)| (id, Some(proxy)));
        for (id, geometry) in replaced.chain(covered.into_iter().map(|id| (id, None))) {
            let Ok(object) = self.scene.object(id) else { continue };
            let pose = object.pose().cloned();
            dropped.extend(object.geometry());
            let mut object = self.scene.object_mut(id)?;
            object.set_pose(None)?;
            object.set_geometry(geometry)?;
            object.set_proxy(None)?;
            if object.set_pose(pose).is_err() {
                rigid.insert(id);
            }
        }
        // Channels name the deformed by their places in the list, so these stay in it, and lose their nodes.
        let is_rigid = |node: usize| self.nodes.get(node).is_some_and(|id| rigid.contains(id));
        self.motion
            .deformed
            .iter_mut()
            .filter(|it| is_rigid(it.node))
            .for_each(|it| it.node = self.nodes.len());
        for geometry in dropped {
            // It stays while another object uses it.
            if self.scene.remove_geometry(geometry).is_ok() {
                self.metadata.remove(&geometry);
            }
        }
        Ok(())
    }

    /// Lets collision meshes stand in for the objects that they are named after, or makes them ordinary objects again.
    ///
    /// A mesh named `X_collision`, `X-Collider`, `UCX_X_01` or the like becomes the [proxy](pick3d::Object::proxy) of
    /// `X`, and its own object is left with no geometry. Hits report `X`, with the faces of the proxy.
    ///
    /// ```
    /// let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 0 0\nv 0 9 0\no door\nf 1 2 3\no door_collision\nf 1 4 5\n";
    /// let mut model = pick3d_io::Loader::new().load_bytes(obj.as_bytes(), "door.obj")?;
    /// model.use_proxies(true)?;
    ///
    /// let hit = model.scene().query_world().cast(&pick3d::Ray::new([3.0, 3.0, 1.0], [0.0, 0.0, -1.0])?).unwrap();
    /// assert_eq!(model.scene().object(hit.object)?.name(), "door");
    /// assert_eq!(model.face_number(hit.object, hit.face.unwrap()), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// Objects that have been removed from the scene are passed over. It fails if geometry that it needs was removed.
    #[doc(alias("collider", "collision mesh"))]
    pub fn use_proxies(&mut self, used: bool) -> Result<(), pick3d::Error> {
        let Proxies { assignments, sources, covered } = &self.proxies;
        for &(id, proxy) in assignments {
            if let Ok(mut object) = self.scene.object_mut(id) {
                object.set_proxy(used.then_some(proxy))?;
            }
        }
        for &(id, geometry) in sources {
            if let Ok(mut object) = self.scene.object_mut(id) {
                object.set_pose(None)?;
                object.set_geometry((!used).then_some(geometry))?;
            }
        }
        for &id in covered {
            if let Ok(mut object) = self.scene.object_mut(id) {
                object.set_selectable(!used);
                object.set_occluding(!used);
            }
        }
        // An object cannot keep a pose while it has no geometry.
        if sources.is_empty() { Ok(()) } else { self.deform_meshes() }
    }

    /// `meshes` has the geometries of each of the description's meshes, faces first.
    pub(super) fn find_proxies(&self, plan: &ProxyPlan, meshes: &[Vec<GeometryId>]) -> Proxies {
        let with_geometry = |piece: ObjectId| Some((piece, self.non_marker_geometry(piece)?));
        let pieces = |&node: &usize| self.pieces(self.nodes[node]).filter_map(with_geometry);
        // A stand-in answers for its object's lines and points too.
        let extra = plan.assignments.iter().flat_map(|(node, _)| pieces(node).skip(1));
        let covered = plan.covered.iter().flat_map(pieces).chain(extra).map(|(piece, _)| piece);
        Proxies {
            assignments: plan
                .assignments
                .iter()
                .map(|&(node, mesh)| (self.nodes[node], meshes[mesh][0]))
                .collect(),
            sources: plan.sources.iter().flat_map(pieces).collect(),
            // One that the file made a ghost stays one when proxies are off.
            covered: covered.filter(|&id| self.scene.object(id).is_ok_and(|it| it.is_selectable())).collect(),
        }
    }
}
