//! Reads the geometry and the extent of a scene's objects.

use glam::DVec3;
use pick3d::{Geometry, ObjectId, Scene};

/// As queries see it: posed, or its proxy.
pub(crate) fn of(scene: &Scene, object: ObjectId) -> Option<&Geometry> {
    scene.object(object).ok()?.picked_geometry()
}

/// The lowest and highest corners of a box round these objects.
pub(crate) fn bounds(scene: &Scene, objects: impl Iterator<Item = ObjectId>) -> Option<[DVec3; 2]> {
    let boxes = objects.filter_map(|id| scene.object(id).ok()?.bounds());
    let corners = boxes.map(|bounds| [bounds.min(), bounds.max()].map(DVec3::from));
    corners.reduce(|[min, max], [low, high]| [min.min(low), max.max(high)])
}

/// Markers count only where there is nothing else, so that asking for them does not move the camera.
pub(crate) fn model_bounds(scene: &Scene) -> Option<[DVec3; 2]> {
    let unmarked = scene.objects().filter(|&id| !matches!(of(scene, id), Some(Geometry::Marker(_))));
    bounds(scene, unmarked).or_else(|| bounds(scene, scene.objects()))
}

/// The groups of the faces that queries meet of an object, ascending.
pub(crate) fn groups(scene: &Scene, id: ObjectId) -> &[u32] {
    let geometry = scene.object(id).ok().and_then(|object| scene.geometry(object.picked_geometry_id()?).ok());
    if let Some(Geometry::Mesh(mesh)) = geometry { mesh.groups() } else { &[] }
}

pub(crate) fn is_cloud(scene: &Scene, object: ObjectId) -> bool {
    matches!(of(scene, object), Some(Geometry::PointCloud(_)))
}
