//! The objects that a drag carries, and where they were.

use std::collections::HashSet;

use glam::{DAffine3, DMat3, DMat4, DVec3};

use super::motion::Motion;
use crate::base::Error;
use crate::intersect::Aabb;
use crate::math::{WorldToObject, columns, mat4};
use crate::scene::{ObjectId, Scene};

#[derive(Clone, Debug, Default)]
pub(super) struct DraggedObjects {
    /// Those that are not under another, since the rest move with them.
    roots: Vec<Root>,
    /// With all their descendants.
    members: HashSet<ObjectId>,
    bounds: Option<Aabb>,
}

#[derive(Clone, Debug)]
struct Root {
    id: ObjectId,
    local: DAffine3,
    world: DAffine3,
    parent: WorldToObject,
}

impl DraggedObjects {
    pub(super) fn of(scene: &Scene, objects: impl IntoIterator<Item = ObjectId>) -> Result<Self, Error> {
        let mut chosen: Vec<ObjectId> = objects.into_iter().collect();
        chosen.sort_unstable();
        chosen.dedup();
        let mut dragged = Self::default();
        let mut pending = chosen.clone();
        while let Some(id) = pending.pop() {
            let object = scene.object(id)?;
            if dragged.members.insert(id) {
                pending.extend(object.children());
                let both = dragged.bounds.into_iter().chain(object.bounds().filter(|_| !object.is_hidden()));
                dragged.bounds = both.reduce(|a, b| Aabb { min: a.min.min(b.min), max: a.max.max(b.max) });
            }
        }
        for id in chosen {
            if !scene.object(id)?.parent().is_some_and(|parent| dragged.holds(parent)) {
                dragged.roots.push(Root::of(scene, id)?);
            }
        }
        Ok(dragged)
    }

    pub(super) fn holds(&self, object: ObjectId) -> bool {
        self.members.contains(&object)
    }

    /// How far their box reached below a point, where `up` is a unit vector.
    pub(super) fn reach_below(&self, point: DVec3, up: DVec3) -> f64 {
        let lowest = |Aabb { min, max }| DVec3::select(up.cmpgt(DVec3::ZERO), min, max);
        self.bounds.map_or(0.0, |bounds| up.dot(point - lowest(bounds)))
    }

    pub(super) fn originals(&self) -> impl ExactSizeIterator<Item = (ObjectId, [[f64; 4]; 4])> {
        self.roots.iter().map(|root| (root.id, columns(root.local)))
    }

    pub(super) fn moved(&self, motion: Motion) -> impl Iterator<Item = (ObjectId, [[f64; 4]; 4])> {
        self.roots.iter().map(move |root| (root.id, columns(root.moved(&motion))))
    }
}

impl Root {
    fn of(scene: &Scene, id: ObjectId) -> Result<Self, Error> {
        let object = scene.object(id)?;
        let above = object.parent().map(|parent| scene.object(parent)).transpose()?;
        let above = above.map_or(DMat4::IDENTITY, |parent| mat4(parent.world_transform()));
        let parent = WorldToObject::of(&DAffine3::from_mat4(above)).ok_or(Error::Invalid {
            what: "the transform of a carried object's parent",
            why: "has no inverse",
        })?;
        let [local, world] =
            [object.transform(), object.world_transform()].map(mat4).map(DAffine3::from_mat4);
        Ok(Self { id, local, world, parent })
    }

    /// Only the change goes through the parent's inverse, so what a motion leaves alone is kept to the bit.
    fn moved(&self, motion: &Motion) -> DAffine3 {
        let change = (motion.linear - DMat3::IDENTITY) * self.world.matrix3;
        let [x, y, z] = [0, 1, 2].map(|axis| self.parent.vector_to_object(change.col(axis)));
        let shift = self.parent.vector_to_object(motion.displacement(self.world.translation));
        DAffine3::from_mat3_translation(
            self.local.matrix3 + DMat3::from_cols(x, y, z),
            self.local.translation + shift,
        )
    }
}
