use glam::{DMat4, DVec3};
use pick3d::{Mesh, Object, Scene, Selection, Similarity, Target};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::{Listed, listed, selection, within};
use crate::models::{Model, Storage};

#[test]
fn similar_faces_agree_with_comparing_every_pair_in_the_world() {
    let mut random = Random::new(24);
    for round in 0..20 {
        let (mut scene, ball) = (Scene::new(), meshes::bumpy_ball(4, round));
        let mesh = scene.add_geometry(Mesh::new(&ball.positions, &ball.indices).unwrap());
        let mut faces = Vec::new();
        for mirror in [1.0, -1.0, 1.0] {
            let transform = random.transform(5.0) * DMat4::from_scale(DVec3::new(mirror, 1.5, 0.7));
            let object = scene.add(Object::new(mesh).transform(transform.to_cols_array_2d())).unwrap();
            faces.extend((0..ball.indices.len()).map(|face| {
                let [a, b, c] = ball.corners(face);
                let normal = transform.inverse().transpose().transform_vector3((b - a).cross(c - a));
                let area =
                    transform.transform_vector3(b - a).cross(transform.transform_vector3(c - a)).length();
                ((object, face as u32), normal, area)
            }));
        }
        let share = [0.01, 0.3][random.below(2)];
        let chosen: Vec<_> =
            faces[..2 * ball.indices.len()].iter().filter(|_| random.chance(share)).collect();
        let selected = selection(Target::Face, chosen.iter().map(|face| face.0));
        let tolerance = random.between(0.0, 0.7).powi(3);
        let alike = |is_alike: &dyn Fn((DVec3, f64), (DVec3, f64)) -> bool| -> Listed {
            let candidates = faces.iter().filter(|face| selected.contains_object(face.0.0));
            candidates
                .filter(|a| chosen.iter().any(|b| a.0 == b.0 || is_alike((a.1, a.2), (b.1, b.2))))
                .map(|it| it.0)
                .collect()
        };
        let similar = |similarity| listed(&selected.similar(&scene, similarity).unwrap());
        assert_eq!(
            similar(Similarity::Normal(tolerance)),
            alike(&|a, b| a.0.angle_between(b.0) <= tolerance)
        );
        assert_eq!(similar(Similarity::Area(tolerance)), alike(&|a, b| (a.1 - b.1).abs() <= tolerance * b.1));
    }
}

#[test]
fn a_tolerance_of_zero_allows_for_rounding() {
    let turn = Random::new(25).rotation();
    let cube = meshes::cube(4).map(|point| turn * point + 20.0);
    let mut scene = Scene::new();
    let mesh = scene.add_geometry(Mesh::new(&cube.positions_f32(), &cube.indices).unwrap());
    let object = scene.add(Object::new(mesh)).unwrap();
    let similar = |similarity| within(object, Target::Face, [3]).similar(&scene, similarity).unwrap();
    assert_eq!(similar(Similarity::Normal(0.0)), within(object, Target::Face, 0..32));
    assert_eq!(similar(Similarity::Area(0.0)), within(object, Target::Face, 0..192));
    assert_eq!(similar(Similarity::Normal(9.0)), within(object, Target::Face, 0..192));
    assert_eq!(similar(Similarity::Group), within(object, Target::Face, [3]));
}

#[test]
fn a_polygon_is_measured_whole_and_a_hidden_group_is_left_out() {
    let groups: Vec<_> = (0..50).map(|face| face / 12 * 1000).collect();
    let hide = |mesh| Object::new(mesh).hidden_groups([2000]);
    let can = Model::can().placed(Storage::Polygons, DMat4::IDENTITY, hide, Some(&groups));
    let similar = |faces: &[u32], similarity| {
        can.faces(can.select_faces(&faces.iter().copied().collect()).similar(&can.scene, similarity))
    };
    assert_eq!(similar(&[48], Similarity::Area(0.0)), [48, 49].into());
    assert_eq!(similar(&[1, 26], Similarity::Normal(0.0)), [1, 13, 37].into());
    assert_eq!(similar(&[13, 26, 49], Similarity::Group), (12..24).chain([48, 49]).collect());
}

#[test]
fn similarity_needs_faces_and_a_tolerance() {
    let refusal = |target, similarity| {
        Selection::new(target).similar(&Scene::new(), similarity).unwrap_err().to_string()
    };
    assert_eq!(refusal(Target::Edge, Similarity::Group), "the selection must be of faces");
    assert_eq!(refusal(Target::Face, Similarity::Normal(-1.0)), "the angle must be zero or more");
    assert_eq!(refusal(Target::Face, Similarity::Area(f64::NAN)), "the fraction of the area is not finite");
}
