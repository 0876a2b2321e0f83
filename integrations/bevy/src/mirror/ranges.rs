//! The visibility ranges of entities that are culled on the GPU, which Bevy's own table leaves out.

use bevy_camera::primitives::Aabb;
use bevy_camera::visibility::{NoCpuCulling, VisibilityRange};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::GlobalTransform;

use super::Mirror;

pub(super) fn follow(
    mut mirror: ResMut<Mirror>,
    entities: Query<(Entity, &VisibilityRange, &GlobalTransform, Option<&Aabb>), With<NoCpuCulling>>,
) {
    mirror.gpu_ranges.clear();
    mirror.gpu_ranges.extend(entities.iter().map(|(entity, range, transform, bounds)| {
        let centre = bounds.filter(|_| range.use_aabb).map_or(Vec3::ZERO, |bounds| bounds.center.into());
        (entity, (range.clone(), transform.transform_point(centre)))
    }));
}

impl Mirror {
    /// Gives nothing unless the entity is one of those.
    pub(crate) fn is_in_gpu_range(&self, entity: Entity, eye: Vec3) -> Option<bool> {
        self.gpu_ranges.get(&entity).map(|(range, position)| range.is_visible_at_all(eye.distance(*position)))
    }
}
