//! Skins and morph targets, which Bevy's own back end ignores.

use std::f32::consts::FRAC_PI_2;

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_math::primitives::Rectangle;
use bevy_math::{Mat4, Quat, Vec3};
use bevy_mesh::morph::{MeshMorphWeights, MorphAttributes, MorphWeights};
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_mesh::{Mesh, Mesh3d, VertexAttributeValues};
use bevy_picking::mesh_picking::MeshPickingPlugin;
use bevy_picking::mesh_picking::ray_cast::SimplifiedMesh;
use bevy_transform::components::Transform;

use crate::test_app::TestApp;

/// A square from -1 to 1. Joint 0 holds its left side, and joint 1 its right. One morph target takes it up by 3 and
/// tilts its normals, and another takes it 1 nearer.
fn sheet() -> Mesh {
    let mesh = Mesh::from(Rectangle::new(2.0, 2.0));
    let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
    let joints = Vec::from_iter(positions.iter().map(|[x, ..]| [u16::from(*x > 0.0), 0, 0, 0]));
    let targets = [[Vec3::Y * 3.0, Vec3::Y, Vec3::ZERO], [Vec3::Z, Vec3::ZERO, Vec3::ZERO]];
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(joints))
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; 4])
        .with_morph_targets(
            targets.into_iter().flat_map(|target| [MorphAttributes::from(target); 4]).collect(),
        )
}

/// The sheet in its bind pose, and its joints, which stand at x = -1 and x = 1.
fn skinned(test: &mut TestApp) -> (Entity, [Entity; 2]) {
    let joints = [-1.0, 1.0].map(|x| test.spawn(Transform::from_xyz(x, 0.0, 0.0)));
    let matrices = [1.0, -1.0].map(|x| Mat4::from_translation(Vec3::X * x)).to_vec();
    let inverse_bindposes =
        test.app.world_mut().resource_mut::<Assets<SkinnedMeshInverseBindposes>>().add(matrices);
    let mesh = test.mesh(sheet());
    (test.spawn((Mesh3d(mesh), SkinnedMesh { inverse_bindposes, joints: joints.to_vec() })), joints)
}

fn assert_hit(test: &mut TestApp, point: Vec3, normal: Vec3) {
    let [(_, hit)] = &test.hits(point.x, point.y)[..] else { panic!("nothing is at {point}") };
    assert!(hit.position.unwrap().distance(point) < 1e-4, "{hit:?}");
    assert!(hit.normal.unwrap().distance(normal.normalize()) < 1e-4, "{hit:?}");
}

#[test]
fn a_skin_is_picked_where_it_is_drawn_and_not_where_bevy_looks() {
    for (mut test, follows) in [(TestApp::new(), true), (TestApp::with(MeshPickingPlugin), false)] {
        let (sheet, [left, right]) = skinned(&mut test);
        assert_eq!(test.under(0.3, 0.1), [sheet]);
        test.entity(left).insert(Transform::from_xyz(2.0, 0.0, 0.0));
        test.entity(right).insert(Transform::from_xyz(4.5, 0.0, 0.0));
        assert_eq!([test.under(0.3, 0.1).is_empty(), test.under(4.4, 0.1) == [sheet]], [follows; 2]);
    }
}

#[test]
fn a_skinned_entity_is_moved_only_by_its_joints_until_it_loses_its_skin() {
    let mut test = TestApp::new();
    let (sheet, _) = skinned(&mut test);
    test.entity(sheet).insert(Transform::from_xyz(3.0, 0.0, 0.0));
    assert_eq!([test.under(0.0, 0.0), test.under(3.0, 0.0)], [vec![sheet], vec![]]);
    test.entity(sheet).remove::<SkinnedMesh>();
    assert_eq!([test.under(0.0, 0.0), test.under(3.0, 0.0)], [vec![], vec![sheet]]);
}

#[test]
fn morphs_apply_before_the_skin_in_positions_and_normals() {
    let mut test = TestApp::new();
    let (sheet, joints) = skinned(&mut test);
    let root = test.spawn(Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_2)));
    test.entity(root).add_children(&joints);
    test.entity(sheet).insert(MeshMorphWeights::Value { weights: vec![1.0, 0.5] });
    assert_hit(&mut test, Vec3::new(-3.2, 0.1, 0.5), Vec3::Z - Vec3::X);
}

#[test]
fn a_mirrored_character_keeps_its_front() {
    let mut test = TestApp::new();
    let (sheet, [left, right]) = skinned(&mut test);
    let root = test.spawn(Transform::from_xyz(2.0, 0.0, 0.0).with_scale(Vec3::new(1.0, -1.0, 1.0)));
    test.entity(root).add_children(&[sheet, left, right]);
    assert_hit(&mut test, Vec3::new(2.2, 0.1, 0.0), Vec3::Z);
}

#[test]
fn morph_weights_may_be_another_entitys_and_of_any_number() {
    let mut test = TestApp::new();
    let (mesh, owner) = (test.mesh(sheet()), test.spawn(()));
    let sheet =
        test.spawn((Mesh3d(mesh), MeshMorphWeights::Reference(owner), Transform::from_xyz(2.0, 0.0, 0.0)));
    for (weights, y, z) in [(vec![1.0], 3.0, 0.0), (vec![-1.0, 2.0, 9.0], -3.0, 2.0)] {
        test.entity(owner).insert(MorphWeights::new(weights, None).unwrap());
        assert_hit(&mut test, Vec3::new(2.2, y, z), Vec3::Z + Vec3::Y * y / 3.0);
    }
    test.entity(sheet).remove::<MeshMorphWeights>();
    assert_hit(&mut test, Vec3::new(2.2, 0.1, 0.0), Vec3::Z);
}

#[test]
fn a_posed_entity_follows_its_mesh_as_that_is_replaced() {
    let mut test = TestApp::new();
    let (entity, [_, right]) = skinned(&mut test);
    test.entity(right).insert(Transform::from_xyz(4.0, 0.0, 0.0));
    assert_eq!(test.under(3.5, 0.0), [entity]);
    let handle = test.entity(entity).get::<Mesh3d>().unwrap().0.clone();
    let unbound = VertexAttributeValues::Uint16x4(vec![[0; 4]; 4]);
    test.meshes()
        .insert(&handle, sheet().with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, unbound))
        .unwrap();
    assert_eq!([test.under(3.5, 0.0), test.under(0.5, 0.0)], [vec![], vec![entity]]);
    test.meshes().insert(&handle, sheet()).unwrap();
    assert_eq!(test.under(3.5, 0.0), [entity]);
    let rigid = test.mesh(Rectangle::new(1.0, 1.0));
    test.entity(entity).insert(SimplifiedMesh(rigid));
    assert_eq!([test.under(3.5, 0.0), test.under(0.2, 0.0)], [vec![], vec![entity]]);
}

#[test]
fn a_broken_skeleton_leaves_the_bind_pose() {
    let mut test = TestApp::new();
    let (sheet, [left, right]) = skinned(&mut test);
    let stretched = Transform::from_xyz(4.0, 0.0, 0.0);
    for transform in [stretched, Transform::from_xyz(f32::NAN, 0.0, 0.0), stretched] {
        test.entity(right).insert(transform);
        assert_eq!(
            (test.under(0.5, 0.0), test.under(3.5, 0.0).is_empty()),
            (vec![sheet], transform != stretched)
        );
    }
    test.entity(right).despawn();
    assert_eq!([test.under(3.5, 0.0), test.under(0.5, 0.0)], [vec![], vec![sheet]]);
    test.entity(sheet).get_mut::<SkinnedMesh>().unwrap().joints = vec![left];
    assert_eq!(test.under(0.5, 0.0), [sheet]);
}

#[test]
fn skin_weights_are_not_divided_by_their_sum() {
    let mut test = TestApp::new();
    let (entity, _) = skinned(&mut test);
    let mut mesh = sheet();
    let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
    let weights = positions.iter().map(|[x, ..]| [if *x > 0.0 { 2.0 } else { 0.5 }, 0.0, 0.0, 0.0]);
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, Vec::from_iter(weights));
    let mesh = test.mesh(mesh);
    test.entity(entity).insert((Mesh3d(mesh), bevy_camera::visibility::NoFrustumCulling));
    assert_eq!([-0.55, -0.45, 1.95, 2.05].map(|x| test.under(x, 0.1).len()), [0, 1, 1, 0]);
}
