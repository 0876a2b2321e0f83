//! The small scenes and views that cases are made of.

use glam::{DMat4, DVec3};
use pick3d::{Geometry, GeometryId, Lens, Mesh, Object, ObjectId, Scene, View, Viewport};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::{self, Triangles};

/// Small enough for a software GPU, and odd, so that rows are padded.
pub(crate) const SIZE: [f64; 2] = [67.0, 49.0];

pub(crate) fn look_at(eye: [f64; 3], target: [f64; 3], lens: Lens, viewport: impl Into<Viewport>) -> View {
    View::look_at(eye, target, [0.0, 1.0, 0.0], lens, viewport).unwrap()
}

/// In perspective and not, of what is within about 2 of the origin.
pub(crate) fn views() -> [View; 2] {
    [Lens::perspective(0.8, 0.1, 100.0), Lens::orthographic(4.5, 0.1, 100.0)]
        .map(|lens| look_at([1.3, 1.1, 5.0], [0.0; 3], lens, SIZE))
}

/// Straight down the z axis, with a pixel for each unit and the origin at the bottom left.
pub(crate) fn ortho_view([width, height]: [f64; 2]) -> View {
    let [x, y] = [width / 2.0, height / 2.0];
    look_at([x, y, 50.0], [x, y, 0.0], Lens::orthographic(height, 1.0, 100.0), [width, height])
}

pub(crate) fn mesh(triangles: &Triangles) -> Mesh {
    Mesh::new(&triangles.positions, &triangles.indices).unwrap()
}

/// A rectangle of `cells`² pairs of triangles that faces +z.
pub(crate) fn quad_grid(cells: u32, min: [f64; 2], max: [f64; 2], z: f64) -> Mesh {
    let (min, max) = (glam::DVec2::from(min), glam::DVec2::from(max));
    mesh(&meshes::grid(cells).map(|point| (min + (max - min) * (point.truncate() + 1.0) / 2.0).extend(z)))
}

pub(crate) fn add(scene: &mut Scene, geometry: impl Into<Geometry>) -> ObjectId {
    add_at(scene, geometry, [0.0; 3])
}

pub(crate) fn add_at(scene: &mut Scene, geometry: impl Into<Geometry>, position: [f64; 3]) -> ObjectId {
    let geometry = scene.add_geometry(geometry);
    scene.add(instance(geometry, DMat4::from_translation(position.into()))).unwrap()
}

pub(crate) fn instance(geometry: GeometryId, transform: DMat4) -> Object {
    Object::new(geometry).transform(transform.to_cols_array_2d())
}

/// Instances of a ball, a cube and some loose triangles round a centre: sheared, some mirrored, and overlapping.
pub(crate) fn random_instances(seed: u64, centre: DVec3) -> Scene {
    let (mut scene, mut random) = (Scene::new(), Random::new(seed));
    let kinds = [meshes::bumpy_ball(2, seed), meshes::cube(1), meshes::soup(12, 0.8, &mut random)];
    let kinds = kinds.map(|kind| scene.add_geometry(mesh(&kind.map(|point| point * 0.6))));
    for (tag, &kind) in (0..9).zip(kinds.iter().cycle()) {
        scene.add(instance(kind, DMat4::from_translation(centre) * random.transform(1.4)).tag(tag)).unwrap();
    }
    scene
}
