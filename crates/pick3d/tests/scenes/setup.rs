//! Flat cards before an orthographic camera, where a world unit is 100 pixels.

use glam::{DMat4, DVec3};
use pick3d::{Geometry, Lens, Mesh, Object, ObjectId, Query, Region, Scene, Target, View};

pub(crate) fn view() -> View {
    View::look_at(
        [0.0, 0.0, 10.0],
        [0.0; 3],
        [0.0, 1.0, 0.0],
        Lens::orthographic(10.0, 0.1, 100.0),
        [1000.0; 2],
    )
    .unwrap()
}

pub(crate) fn at(x: f64, y: f64) -> [f64; 2] {
    [500.0 + 100.0 * x, 500.0 - 100.0 * y]
}

pub(crate) const SQUARE: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

/// One square face from `-reach` to `reach`.
pub(crate) fn card(reach: f64) -> Mesh {
    Mesh::from_polygons(
        &SQUARE.map(|[u, v]| [(2.0 * u - 1.0) * reach, (2.0 * v - 1.0) * reach, 0.0]),
        [[0, 1, 2, 3]],
    )
    .unwrap()
}

pub(crate) fn add(scene: &mut Scene, geometry: impl Into<Geometry>, z: f64) -> ObjectId {
    let geometry = scene.add_geometry(geometry);
    scene
        .add(Object::new(geometry).transform(DMat4::from_translation(DVec3::Z * z).to_cols_array_2d()))
        .unwrap()
}

pub(crate) fn picked(query: Query<'_>, x: f64, y: f64) -> Option<ObjectId> {
    let first = query.pick(at(x, y)).unwrap();
    assert_eq!(first.as_ref(), query.pick_all(at(x, y)).unwrap().first());
    first.map(|hit| hit.object)
}

pub(crate) fn selected(query: Query<'_>, [x0, y0, x1, y1]: [f64; 4]) -> Vec<ObjectId> {
    query
        .select(&Region::rectangle(at(x0, y0), at(x1, y1)).unwrap(), Target::Object)
        .unwrap()
        .objects()
        .collect()
}
