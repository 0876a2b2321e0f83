use glam::{DMat4, DVec3};
use pick3d::{Geometry, Lens, Mesh, Object, ObjectId, Ray, Scene, View};
use pick3d_testkit::meshes::{self, Triangles};
use pick3d_testkit::{Random, reference};

pub(crate) fn mesh(triangles: &Triangles) -> Mesh {
    Mesh::new(&triangles.positions, &triangles.indices).unwrap()
}

/// Two triangles from -1 to 1 that face +z.
pub(crate) fn square() -> Mesh {
    mesh(&meshes::grid(1))
}

pub(crate) fn add(scene: &mut Scene, geometry: impl Into<Geometry>, transform: DMat4) -> ObjectId {
    let geometry = scene.add_geometry(geometry);
    scene.add(Object::new(geometry).transform(transform.to_cols_array_2d())).unwrap()
}

pub(crate) fn scene_of(geometry: impl Into<Geometry>, transform: DMat4) -> Scene {
    let mut scene = Scene::new();
    add(&mut scene, geometry, transform);
    scene
}

pub(crate) fn shift(x: f64, y: f64, z: f64) -> DMat4 {
    DMat4::from_translation(DVec3::new(x, y, z))
}

pub(crate) fn scale(x: f64, y: f64, z: f64) -> DMat4 {
    DMat4::from_scale(DVec3::new(x, y, z))
}

/// From z = 10, along -z.
pub(crate) fn down(x: f64, y: f64) -> Ray {
    Ray::new([x, y, 10.0], [0.0, 0.0, -1.0]).unwrap()
}

/// From the origin along -z, 90 degrees across 1000 pixels.
pub(crate) fn wide_view(far: f64) -> View {
    let lens = Lens::perspective(90_f64.to_radians(), 0.1, far);
    View::look_at(DVec3::ZERO, DVec3::NEG_Z, DVec3::Y, lens, [1000.0; 2]).unwrap()
}

#[track_caller]
pub(crate) fn assert_near(got: impl Into<DVec3>, expected: impl Into<DVec3>, tolerance: f64) {
    let (got, expected) = (got.into(), expected.into());
    assert!(got.distance(expected) <= tolerance, "got {got}, expected {expected}");
}

/// Nested, sheared and mirrored instances that run through each other, and the same as bare world triangles.
pub(crate) fn random_scene(random: &mut Random, objects: usize) -> (Scene, Vec<reference::Face>) {
    let single = |mesh: Triangles| mesh.map(|point| point.as_vec3().as_dvec3());
    let sources = [single(meshes::bumpy_ball(3, 7)), meshes::soup(40, 0.5, random), meshes::cube(1)];
    let mut scene = Scene::new();
    let ball = Mesh::new(&sources[0].positions_f32(), &sources[0].indices).unwrap();
    let geometries = [ball, mesh(&sources[1]), mesh(&sources[2])].map(|mesh| scene.add_geometry(mesh));
    let (mut placed, mut faces) = (Vec::<(ObjectId, DMat4)>::new(), Vec::new());
    for number in 0..objects {
        let (kind, mut transform) = (random.below(3), random.transform(2.5));
        let mut object =
            Object::new(geometries[kind]).transform(transform.to_cols_array_2d()).tag(number as u64);
        if number > 0 && random.chance(0.3) {
            let (parent, parent_world) = placed[random.below(number)];
            (object, transform) = (object.parent(parent), parent_world * transform);
        }
        placed.push((scene.add(object).unwrap(), transform));
        faces.extend(reference::place(number, &sources[kind], transform));
    }
    (scene, faces)
}
