use glam::DVec3;
use pick3d::{Geometry, Mesh, Mode, ObjectId, Polylines, Scene, Selection, Target};
use pick3d_testkit::Random;

use crate::fixtures::*;

fn only(target: Target, object: ObjectId, element: u32) -> Selection {
    let mut selection = Selection::new(target);
    selection.insert(object, element).unwrap();
    selection
}

/// Vertices 1 and 3 are at one position, and so are 2 and 5.
const HALVES: [[f64; 3]; 6] =
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

#[test]
fn what_was_welded_stays_welded_whenever_it_is_first_asked() {
    let makers: [fn() -> Geometry; 2] = [
        || Mesh::unindexed(&HALVES).unwrap().into(),
        || Polylines::new(&HALVES, [[0, 1, 2], [3, 4, 5]]).unwrap().into(),
    ];
    for (make, asks_early) in makers.into_iter().flat_map(|make| [(make, false), (make, true)]) {
        let (mut scene, geometry, object) = scene_of(make());
        let joined = |scene: &Scene| only(Target::Vertex, object, 0).connected(scene).len();
        if asks_early {
            assert_eq!(joined(&scene), 6);
        }
        scene.set_vertices(geometry, 3, &[[5.0, 0.0, 0.0], [6.0, 0.0, 0.0], [5.0, 1.0, 0.0]]).unwrap();
        assert_eq!(joined(&scene), 6);
    }
}

#[test]
fn creases_are_where_the_moved_faces_make_them() {
    let (mut scene, geometry, object) = scene_of(Mesh::unindexed(&HALVES).unwrap());
    let flooded = |scene: &Scene| only(Target::Face, object, 0).flooded(scene, 0.5).unwrap().len();
    for (height, faces) in [(3.0, 1), (0.1, 2)] {
        scene.set_vertices(geometry, 4, &[[1.0, 1.0, height]]).unwrap();
        assert_eq!(flooded(&scene), faces);
    }
}

#[test]
fn polygons_keep_their_numbers_and_sides_when_the_tree_is_built_again() {
    let mut random = Random::new(1);
    let mut scatter = || -> Vec<DVec3> {
        let corners = [DVec3::ZERO, DVec3::X, DVec3::X + DVec3::Y, DVec3::Y];
        (0..3000).map(|_| random.point(100.0)).flat_map(|at| corners.map(|corner| at + corner)).collect()
    };
    let faces = (0..3000).map(|face| Vec::from_iter(4 * face..4 * face + 3 + face % 2));
    let (mut scene, geometry, object) = scene_of(Mesh::from_polygons(&scatter(), faces).unwrap());
    let edges = |scene: &Scene| -> Vec<Vec<u32>> {
        let of_face = |face| only(Target::Face, object, face).converted(scene, Target::Edge, Mode::Touch);
        (0..40).map(|face| of_face(face).elements(object).collect()).collect()
    };
    let before = edges(&scene);
    let moved = scatter();
    scene.set_vertices(geometry, 0, &moved).unwrap();
    assert_eq!(edges(&scene), before);
    let above = moved[4 * 7] + DVec3::new(0.3, 0.4, 1e-6);
    let account = scene.query_world().explain_cast(&pick3d::Ray::new(above, DVec3::NEG_Z).unwrap());
    assert!(account.hit.unwrap().face == Some(7) && account.triangles_tested < 500);
}
