use glam::{DMat4, DVec3};
use pick3d::{Geometry, GeometryId, Mesh, Object, ObjectId, Pose, Ray, Rig, Scene};
use pick3d_testkit::meshes::Triangles;
use pick3d_testkit::{Random, reference};

pub(crate) fn mesh(triangles: &Triangles) -> Mesh {
    Mesh::new(&triangles.positions, &triangles.indices).unwrap()
}

pub(crate) fn scene_of(geometry: impl Into<Geometry>) -> (Scene, GeometryId, ObjectId) {
    let mut scene = Scene::new();
    let geometry = scene.add_geometry(geometry);
    let object = scene.add(Object::new(geometry)).unwrap();
    (scene, geometry, object)
}

/// From z = 10, along -z.
pub(crate) fn down(x: f64, y: f64) -> Ray {
    Ray::new([x, y, 10.0], [0.0, 0.0, -1.0]).unwrap()
}

/// One joint, which moves every vertex.
pub(crate) fn rigid(vertex_count: usize) -> Rig {
    Rig::new().skin(&vec![[0_u8]; vertex_count], &vec![[1.0_f32]; vertex_count]).unwrap()
}

pub(crate) fn shifted(x: f64, y: f64, z: f64) -> Pose {
    Pose::new().joints(&[DMat4::from_translation(DVec3::new(x, y, z)).to_cols_array_2d()]).unwrap()
}

/// Aims rays at random faces of the scene's objects, and compares their first hits with brute force.
#[track_caller]
pub(crate) fn assert_hits(scene: &Scene, objects: &[(&Triangles, DMat4)], random: &mut Random) {
    let (mut faces, mut targets) = (Vec::new(), Vec::new());
    for (object, &(triangles, transform)) in objects.iter().enumerate() {
        for face in reference::world_faces(object, triangles, transform) {
            let [a, b, c] = triangles.corners(face.face as usize).map(|at| transform.transform_point3(at));
            if (a + b + c).is_finite() {
                faces.push(face);
                targets.push(((a + b + c) / 3.0, a.distance(b)));
            }
        }
    }
    for _ in 0..30 {
        let ((target, size), direction) = (targets[random.below(targets.len())], random.direction());
        let origin = target - direction * (3.0 * size);
        let hit =
            scene.query_world().cast(&Ray::new(origin, direction).unwrap()).expect("it was aimed at a face");
        let (distance, _, face) = &reference::cast(&faces, origin, direction, f64::INFINITY)[0];
        assert_eq!((hit.object.index(), hit.face), (face.object, Some(face.face)));
        assert!((hit.distance - distance).abs() < 1e-6 * size, "{} is not {distance}", hit.distance);
    }
}
