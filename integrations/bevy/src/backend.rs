//! Tells `bevy_picking` what is under each pointer.

use bevy_camera::Camera;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_math::DVec3;
use bevy_picking::backend::ray::RayMap;
use bevy_picking::backend::{HitData, PointerHits};
use bevy_picking::mesh_picking::{MeshPickingCamera, MeshPickingSettings};
use pick3d::{Cull, Hit, Ray, Scene};

use crate::mirror::entity_of;
use crate::normal::Normals;
use crate::picker::Picker;

pub(crate) fn report_hits(
    rays: Res<RayMap>,
    settings: Res<MeshPickingSettings>,
    cameras: Query<(&Camera, Has<MeshPickingCamera>)>,
    picker: Picker,
    normals: Normals,
    mut reports: MessageWriter<PointerHits>,
) {
    for (id, ray) in rays.iter() {
        let Ok((camera, is_marked)) = cameras.get(id.camera) else { continue };
        if settings.require_markers && !is_marked {
            continue;
        }
        let Ok(ray) = Ray::new(ray.origin, *ray.direction) else { continue };
        let is_shown = picker.shown_by(id.camera);
        let query = picker.scene().query_world().cull(Cull::Back).filter(&is_shown);
        let pick = |hit: Hit| {
            let (depth, point) = (hit.distance as f32, DVec3::from(hit.point).as_vec3());
            let data = HitData::new_with_extra(id.camera, depth, Some(point), Some(normals.at(&hit)), hit);
            (entity_of(hit.tag), data)
        };
        let picks: Vec<_> = hits_up_to_a_blocker(picker.scene(), query, &ray).into_iter().map(pick).collect();
        if !picks.is_empty() {
            reports.write(PointerHits::new(id.pointer, picks, camera.order as f32));
        }
    }
}

/// The nearest hit on each object, as far as the first that blocks those behind it.
fn hits_up_to_a_blocker(scene: &Scene, query: pick3d::Query<'_, ()>, ray: &Ray) -> Vec<Hit> {
    let blocks = |hit: &Hit| scene.object(hit.object).is_ok_and(|object| object.is_occluding());
    let first = query.cast(ray);
    if first.as_ref().is_none_or(blocks) {
        return Vec::from_iter(first);
    }
    let mut hits = query.cast_all(ray);
    if let Some(blocker) = hits.iter().position(blocks) {
        hits.truncate(blocker + 1);
    }
    let mut known = EntityHashSet::new();
    hits.retain(|hit| known.insert(entity_of(hit.tag)));
    hits
}
