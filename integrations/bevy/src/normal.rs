//! The normal that Bevy's hits carry: that of the shading, where pick3d's is that of the face.

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{DMat3, DVec3, Vec3};
use bevy_mesh::Mesh;
use bevy_transform::components::GlobalTransform;
use pick3d::Hit;

use crate::mirror::{Deformers, Mirror, attributes, entity_of};

#[derive(SystemParam)]
pub(crate) struct Normals<'w, 's> {
    mirror: Res<'w, Mirror>,
    meshes: Res<'w, Assets<Mesh>>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
    deformers: Deformers<'w, 's>,
}

impl Normals<'_, '_> {
    /// A unit vector in world space. A mesh without usable normals gives the face's.
    pub(crate) fn at(&self, hit: &Hit) -> Vec3 {
        self.interpolated(hit).unwrap_or(hit.normal.into()).as_vec3()
    }

    fn interpolated(&self, hit: &Hit) -> Option<DVec3> {
        let entity = entity_of(hit.tag);
        let mesh = self.meshes.get(self.mirror.mesh(entity)?)?;
        let normals = attributes::vectors(mesh, Mesh::ATTRIBUTE_NORMAL)?;
        let rigid = self.transforms.get(entity).ok()?.affine().matrix3;
        let (morph_weights, skin) = (self.deformers.morph_weights(entity), attributes::skin(mesh));
        let skinning = skin.zip(self.deformers.skeleton(entity));

        let at_vertex = |vertex: usize| {
            let mut normal = Vec3::from(*normals.get(vertex)?);
            for (target, &weight) in attributes::morph_targets(mesh).zip(morph_weights) {
                normal += target.get(vertex)?.normal * weight;
            }
            let to_world = match &skinning {
                None => rigid.as_dmat3(),
                Some(((joints, weights), skeleton)) => (joints.get(vertex)?.iter().zip(weights.get(vertex)?))
                    .map(|(&joint, &weight)| {
                        DMat3::from_mat4(skeleton.joint(joint.into())) * f64::from(weight)
                    })
                    .sum(),
            };
            (to_world.inverse().transpose() * normal.as_dvec3()).try_normalize()
        };
        let corners = hit.vertices?.into_iter().zip(hit.barycentric?);
        let sum: Option<DVec3> =
            corners.map(|(vertex, weight)| Some(at_vertex(vertex as usize)? * weight)).sum();
        sum?.try_normalize()
    }
}
