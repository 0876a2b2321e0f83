//! Follows skeletons and morph weights. No vertex is posed until a query reaches its entity.

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{DMat4, DVec3, Mat4};
use bevy_mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_transform::components::GlobalTransform;
use pick3d::{Error, ObjectId, Pose, Scene};

use super::Mirror;
use super::assets::MeshEntry;

/// What Bevy's vertex shader gets.
#[derive(SystemParam)]
pub(crate) struct Deformers<'w, 's> {
    skins: Query<'w, 's, &'static SkinnedMesh>,
    inverse_bindposes: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
    own_weights: Query<'w, 's, &'static MeshMorphWeights>,
    shared_weights: Query<'w, 's, &'static MorphWeights>,
}

pub(crate) struct Skeleton<'a> {
    joints: &'a [Entity],
    inverse_bindposes: &'a [Mat4],
    transforms: &'a Query<'a, 'a, &'static GlobalTransform>,
}

impl Deformers<'_, '_> {
    pub(crate) fn skeleton(&self, entity: Entity) -> Option<Skeleton<'_>> {
        let skin = self.skins.get(entity).ok()?;
        let inverse_bindposes =
            self.inverse_bindposes.get(&skin.inverse_bindposes).map_or(&[][..], |all| all);
        Some(Skeleton { joints: &skin.joints, inverse_bindposes, transforms: &self.transforms })
    }

    pub(crate) fn morph_weights(&self, entity: Entity) -> &[f32] {
        match self.own_weights.get(entity) {
            Ok(MeshMorphWeights::Value { weights }) => weights,
            Ok(MeshMorphWeights::Reference(owner)) => {
                self.shared_weights.get(*owner).map_or(&[], |all| all.weights())
            }
            Err(_) => &[],
        }
    }

    /// The transform and the pose that put an entity's vertices where they are drawn.
    fn transform_and_pose(
        &self,
        entity: Entity,
        transform: &GlobalTransform,
        entry: MeshEntry,
    ) -> Result<(DMat4, Pose), Error> {
        let mut weights = self.morph_weights(entity).to_vec();
        weights.resize(entry.morph_targets, 0.0);
        let pose = Pose::new().morph_weights(&weights)?;
        let transform = transform.to_matrix().as_dmat4();
        let Some((skeleton, weight_scale)) = self.skeleton(entity).zip(entry.weight_scale) else {
            return Ok((transform, pose));
        };
        // Joints lead straight to the world. Of the entity's transform only a mirror counts, to keep the front.
        let mirror =
            DMat4::from_scale(DVec3::new(if transform.determinant() < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0));
        let to_object = mirror * DMat4::from_scale(DVec3::splat(weight_scale));
        let joints = (0..skeleton.joints.len()).map(|joint| to_object * skeleton.joint(joint));
        let joints =
            [DMat4::from_scale(DVec3::ZERO)].into_iter().chain(joints).map(|it| it.to_cols_array_2d());
        Ok((mirror, pose.joints(&Vec::from_iter(joints))?))
    }
}

impl Skeleton<'_> {
    /// From the mesh at rest to the world. As in Bevy, a joint that lacks either matrix moves nothing.
    pub(crate) fn joint(&self, joint: usize) -> DMat4 {
        let to_world = self.joints.get(joint).and_then(|&joint| self.transforms.get(joint).ok());
        let both = to_world.zip(self.inverse_bindposes.get(joint));
        both.map_or(DMat4::IDENTITY, |(to_world, to_joint)| {
            to_world.to_matrix().as_dmat4() * to_joint.as_dmat4()
        })
    }
}

type IsDeformed = Or<(With<SkinnedMesh>, With<MeshMorphWeights>)>;

pub(super) fn follow(
    mut mirror: ResMut<Mirror>,
    deformed: Query<(Entity, &GlobalTransform), IsDeformed>,
    deformers: Deformers,
) -> Result {
    let Mirror { scene, mesh_entries, entity_entries, .. } = &mut *mirror;
    for (entity, transform) in &deformed {
        let Some(entity_entry) = entity_entries.get_mut(&entity) else { continue };
        let Some(&Some(entry)) = mesh_entries.get(&entity_entry.mesh) else { continue };
        let posed = (deformers.transform_and_pose(entity, transform, entry)).and_then(|(transform, pose)| {
            set_transform_and_pose(scene, entity_entry.object, transform, Some(pose))
        });
        if let Err(cause) = &posed {
            if !entity_entry.has_pose_error {
                tracing::warn!("Entity {entity} is picked in its bind pose: {cause}");
            }
            set_transform_and_pose(scene, entity_entry.object, transform.to_matrix().as_dmat4(), None)?;
        }
        entity_entry.has_pose_error = posed.is_err();
    }
    Ok(())
}

/// Sets only what differs, so that an entity that holds still keeps its posed vertices.
fn set_transform_and_pose(
    scene: &mut Scene,
    object: ObjectId,
    transform: DMat4,
    pose: Option<Pose>,
) -> Result<(), Error> {
    let transform = transform.to_cols_array_2d();
    if scene.object(object)?.transform() != transform {
        scene.object_mut(object)?.set_transform(transform)?;
    }
    if scene.object(object)?.pose() != pose.as_ref() {
        scene.object_mut(object)?.set_pose(pose)?;
    }
    Ok(())
}
