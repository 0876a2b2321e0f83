use glam::{DMat4, DQuat, DVec3};
use serde_json::json;

use super::builder::*;
use super::*;

/// Corner 0 follows the shoulder, corner 1 the hand, and corner 2 both. The hand rises by 4 in a second.
pub(super) fn arm() -> Gltf {
    let mut file = Gltf::new(json!([
        {"name": "body", "children": [1, 2], "translation": [10, 0, 0]},
        {"name": "arm", "mesh": 0, "skin": 0},
        {"name": "shoulder", "children": [3]},
        {"name": "hand"},
    ]));
    file["skins"] = json!([{"joints": [2, 3]}]);
    file.primitive()["attributes"]["JOINTS_0"] = file.bytes(&[[0, 1, 200, 0]; 3], false).into();
    let weights = file.bytes(&[[255, 0, 0, 0], [0, 255, 0, 0], [127, 127, 0, 0]], true);
    file.primitive()["attributes"]["WEIGHTS_0"] = weights.into();
    let output = file.floats(&[[0.0; 3], [0.0, 0.0, 4.0]]);
    file.animate(3, "translation", "LINEAR", &[0.0, 1.0], output);
    file
}

const RAISED: [[f64; 3]; 3] = [[10.0, 0.0, 0.0], [11.0, 0.0, 4.0], [10.0, 1.0, 2.0]];

fn raised(file: &Gltf) -> Model {
    let mut model = file.load();
    model.animate(Some(0), 1.0).unwrap();
    model
}

#[test]
fn the_skinned_nodes_transform_moves_only_its_children() {
    for scale in [[1, 1, 1], [-2, 1, 1], [0, 0, 0]] {
        let mut file = arm();
        file["nodes"][1] =
            json!({"name": "arm", "mesh": 0, "skin": 0, "translation": [0, 7, 0], "scale": scale});
        let model = raised(&file);
        assert_near(&vertices(&model, "arm"), &RAISED);
        assert_eq!(names(&model), ["body", "arm", "shoulder", "hand"]);
        let hit = hits(&model, [10.25, 0.25])[0];
        // glTF takes the winding from the node, though not the position.
        assert!((hit.point[2] - 1.5).abs() < 1e-9 && (hit.normal[2] > 0.0) == (scale[0] >= 0), "{hit:?}");
        assert_eq!(hit.side == pick3d::Side::Back, scale[0] < 0);

        let child = file.push("nodes", json!({"name": "ring", "mesh": 0}));
        file["nodes"][1]["children"] = json!([child]);
        let model = raised(&file);
        assert_near(&vertices(&model, "arm"), &RAISED);
        assert_eq!(names(&model), ["body", "arm", "ring", "shoulder", "hand", "arm"]);
        assert_near(&vertices(&model, "ring")[1..2], &[[10.0 + f64::from(scale[0]), 7.0, 0.0]]);
    }
}

#[test]
fn a_skin_follows_a_joint_that_is_moved_by_hand() {
    let mut model = arm().load();
    let hand = model.scene().objects().nth(3).unwrap();
    let raised = DMat4::from_translation(DVec3::Z * 4.0).to_cols_array_2d();
    model.scene_mut().set_transforms([(hand, raised)]).unwrap();
    model.follow_joints().unwrap();
    assert_near(&vertices(&model, "arm"), &RAISED);
}

#[test]
fn a_primitive_without_joints_follows_its_node() {
    let mut file = arm();
    file["nodes"][1]["translation"] = json!([0, 7, 0]);
    let skinned = file.primitive().clone();
    file["meshes"][0]["primitives"] = json!([{"attributes": {"POSITION": 0}}, skinned]);
    let rigid = [[10.0, 7.0, 0.0], [11.0, 7.0, 0.0], [10.0, 8.0, 0.0]];
    assert_near(&vertices(&raised(&file), "arm"), &[rigid, RAISED].concat());
}

#[test]
fn random_skins_match_the_formula() {
    const NODES: usize = 12;
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut vector = || DVec3::from([(); 3].map(|()| f64::from(random.f32()) * 2.0 - 1.0));
        let parts: Vec<_> =
            (0..2 * NODES).map(|_| (vector(), DQuat::from_scaled_axis(vector()), vector())).collect();
        let matrix = |index: usize| {
            DMat4::from_scale_rotation_translation(parts[index].0, parts[index].1, parts[index].2)
        };

        let (mut file, mut worlds) = (Gltf::new(json!([])), Vec::<DMat4>::new());
        for (node, (scale, rotation, translation)) in parts[..NODES].iter().enumerate() {
            let (scale, rotation, translation) =
                (scale.to_array(), rotation.to_array(), translation.to_array());
            file.push(
                "nodes",
                json!({"scale": scale, "rotation": rotation, "translation": translation, "children": []}),
            );
            let parent = random.usize(..=node * 8).checked_sub(1).map(|any| any % node);
            parent.inspect(|&parent| {
                file["nodes"][parent]["children"].as_array_mut().unwrap().push(node.into())
            });
            worlds.push(parent.map_or(DMat4::IDENTITY, |parent| worlds[parent]) * matrix(node));
        }
        let joints = [(); 3].map(|()| random.usize(..NODES));
        let inverse_binds =
            file.floats(&[0, 1, 2].map(|joint| matrix(NODES + joint).as_mat4().to_cols_array()));
        file["skins"] = json!([{"joints": joints, "inverseBindMatrices": inverse_binds}]);
        let holder = &mut file["nodes"][random.usize(..NODES)];
        (holder["name"], holder["mesh"], holder["skin"]) = ("skin".into(), 0.into(), 0.into());

        let mut sums = [(DVec3::ZERO, 0.0); 3];
        for set in 0..random.usize(1..=3) {
            let numbers = [(); 3].map(|()| [(); 4].map(|()| random.u8(..3)));
            let weights = [(); 3].map(|()| [(); 4].map(|()| random.f32()));
            file.primitive()["attributes"][format!("JOINTS_{set}")] = file.bytes(&numbers, false).into();
            file.primitive()["attributes"][format!("WEIGHTS_{set}")] = file.floats(&weights).into();
            for (vertex, slot) in (0..3).flat_map(|vertex| (0..4).map(move |slot| (vertex, slot))) {
                let (joint, weight) = (usize::from(numbers[vertex][slot]), f64::from(weights[vertex][slot]));
                let rest = TRIANGLE[vertex].map(f64::from).into();
                sums[vertex].0 +=
                    (worlds[joints[joint]] * matrix(NODES + joint)).transform_point3(rest) * weight;
                sums[vertex].1 += weight;
            }
        }
        file.primitive()["mode"] = [0, 3, 4][seed as usize % 3].into();
        assert_near(&vertices(&file.load(), "skin"), &sums.map(|(sum, weight)| (sum / weight).into()));
    }
}

#[test]
fn broken_skins_are_refused_or_mentioned() {
    for (skins, cause) in [
        (json!([]), "node 1: there is no skin 0"),
        (json!([{"joints": [2]}]), "uses joint 1, but skin 0 has 1"),
        (json!([{"joints": [2, 9]}]), "skin 0: there is no node 9"),
        (json!([{"joints": [2, 3], "inverseBindMatrices": 0}]), "MAT4"),
    ] {
        let mut file = arm();
        file["skins"] = skins;
        assert_refused(file.text(), &[cause]);
    }
    let mut file = arm();
    file["nodes"][0]["children"] = json!([1]);
    file["scenes"] = json!([{"nodes": [0]}]);
    assert_mentions(&warnings(&raised(&file)), &["node 1", "not in the scene"]);
}

#[test]
fn a_small_file_cannot_ask_for_huge_poses() {
    let mut file = arm();
    file["skins"][0]["joints"] = vec![2; 5000].into();
    file["nodes"].as_array_mut().unwrap().extend(vec![json!({"mesh": 0, "skin": 0}); 5000]);
    assert_refused(file.text(), &["joints and morph weights in all"]);
}

#[test]
fn a_mesh_that_is_mirrored_with_its_joints_keeps_its_front() {
    for mirrored in [&[0][..], &[1, 2], &[0, 1, 2]] {
        let mut file = arm();
        mirrored.iter().for_each(|&node| file["nodes"][node]["scale"] = json!([-1, 1, 1]));
        let x = if mirrored.len() == 3 { 10.25 } else { 9.75 };
        for model in [load(baked::baked(&raised(&file))), raised(&file)] {
            assert_eq!(hits(&model, [x, 0.25])[0].side, pick3d::Side::Front, "{mirrored:?}");
        }
    }
}
