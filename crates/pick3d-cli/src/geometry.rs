//! Reads the geometry and the extent of a scene's objects.

use glam::{DMat4, DVec3};
use pick3d::{Geometry, ObjectId, ObjectRef, Scene};

/// As queries see it: posed, or its proxy.
pub(crate) fn of(scene: &Scene, object: ObjectId) -> Option<&Geometry> {
    scene.object(object).ok()?.picked_geometry()
}

/// The lowest and highest corners of a box round these objects.
pub(crate) fn bounds(scene: &Scene, objects: impl Iterator<Item = ObjectId>) -> Option<[DVec3; 2]> {
    let corners = objects.filter_map(|id| own_bounds(scene.object(id).ok()?));
    corners.reduce(union)
}

/// The scene's box round a posed object is loose, so that is measured by its vertices.
fn own_bounds(object: ObjectRef) -> Option<[DVec3; 2]> {
    if object.pose().is_none() {
        return object.bounds().map(|bounds| [bounds.min(), bounds.max()].map(DVec3::from));
    }
    let (geometry, to_world) =
        (object.picked_geometry()?, DMat4::from_cols_array_2d(&object.world_transform()));
    let own = (0..geometry.vertex_count() as u32).filter_map(|vertex| geometry.position(vertex));
    let points = own.map(|own| to_world.transform_point3(own.into())).filter(|point| point.is_finite());
    points.map(|point| [point; 2]).reduce(union)
}

fn union([min, max]: [DVec3; 2], [low, high]: [DVec3; 2]) -> [DVec3; 2] {
    [min.min(low), max.max(high)]
}

/// Markers count only where there is nothing else, so that asking for them does not move the camera.
pub(crate) fn model_bounds(scene: &Scene) -> Option<[DVec3; 2]> {
    let unmarked = scene.objects().filter(|&id| !matches!(of(scene, id), Some(Geometry::Marker(_))));
    bounds(scene, unmarked).or_else(|| bounds(scene, scene.objects()))
}
