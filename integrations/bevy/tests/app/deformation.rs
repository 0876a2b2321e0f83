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

use crate::stage::Stage;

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
fn skinned(stage: &mut Stage) -> (Entity, [Entity; 2]) {
    let joints = [-1.0, 1.0].map(|x| stage.spawn(Transform::from_xyz(x, 0.0, 0.0)));
    let matrices = [1.0, -1.0].map(|x| Mat4::from_translation(Vec3::X * x)).to_vec();
    let inverse_bindposes =
        stage.app.world_mut().resource_mut::<Assets<SkinnedMeshInverseBindposes>>().add(matrices);
    let mesh = stage.mesh(sheet());
    (stage.spawn((Mesh3d(mesh), SkinnedMesh { inverse_bindposes, joints: joints.to_vec() })), joints)
}

fn assert_hit(stage: &mut Stage, point: Vec3, normal: Vec3) {
    let [(_, hit)] = &stage.hits(point.x, point.y)[..] else { panic!("nothing is at {point}") };
    assert!(hit.position.unwrap().distance(point) < 1e-4, "{hit:?}");
    assert!(hit.normal.unwrap().distance(normal.normalize()) < 1e-4, "{hit:?}");
}

#[test]
fn a_skin_is_picked_where_it_is_drawn_and_not_where_bevy_looks() {
    for (mut stage, follows) in [(Stage::new(), true), (Stage::with(MeshPickingPlugin), false)] {
        let (sheet, [left, right]) = skinned(&mut stage);
        assert_eq!(stage.under(0.3, 0.1), [sheet]);
        stage.entity(left).insert(Transform::from_xyz(2.0, 0.0, 0.0));
        stage.entity(right).insert(Transform::from_xyz(4.5, 0.0, 0.0));
        assert_eq!([stage.under(0.3, 0.1).is_empty(), stage.under(4.4, 0.1) == [sheet]], [follows; 2]);
    }
}

#[test]
fn a_skinned_entity_is_moved_only_by_its_joints_until_it_loses_its_skin() {
    let mut stage = Stage::new();
    let (sheet, _) = skinned(&mut stage);
    stage.entity(sheet).insert(Transform::from_xyz(3.0, 0.0, 0.0));
    assert_eq!([stage.under(0.0, 0.0), stage.under(3.0, 0.0)], [vec![sheet], vec![]]);
    stage.entity(sheet).remove::<SkinnedMesh>();
    assert_eq!([stage.under(0.0, 0.0), stage.under(3.0, 0.0)], [vec![], vec![sheet]]);
}

#[test]
fn morphs_apply_before_the_skin_in_positions_and_normals() {
    let mut stage = Stage::new();
    let (sheet, joints) = skinned(&mut stage);
    let root = stage.spawn(Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_2)));
    stage.entity(root).add_children(&joints);
    stage.entity(sheet).insert(MeshMorphWeights::Value { weights: vec![1.0, 0.5] });
    assert_hit(&mut stage, Vec3::new(-3.2, 0.1, 0.5), Vec3::Z - Vec3::X);
}

#[test]
fn a_mirrored_character_keeps_its_front() {
    let mut stage = Stage::new();
    let (sheet, [left, right]) = skinned(&mut stage);
    let root = stage.spawn(Transform::from_xyz(2.0, 0.0, 0.0).with_scale(Vec3::new(1.0, -1.0, 1.0)));
    stage.entity(root).add_children(&[sheet, left, right]);
    assert_hit(&mut stage, Vec3::new(2.2, 0.1, 0.0), Vec3::Z);
}

#[test]
fn morph_weights_may_be_another_entitys_and_of_any_number() {
    let mut stage = Stage::new();
    let (mesh, owner) = (stage.mesh(sheet()), stage.spawn(()));
    let sheet =
        stage.spawn((Mesh3d(mesh), MeshMorphWeights::Reference(owner), Transform::from_xyz(2.0, 0.0, 0.0)));
    for (weights, y, z) in [(vec![1.0], 3.0, 0.0), (vec![-1.0, 2.0, 9.0], -3.0, 2.0)] {
        stage.entity(owner).insert(MorphWeights::new(weights, None).unwrap());
        assert_hit(&mut stage, Vec3::new(2.2, y, z), Vec3::Z + Vec3::Y * y / 3.0);
    }
    stage.entity(sheet).remove::<MeshMorphWeights>();
    assert_hit(&mut stage, Vec3::new(2.2, 0.1, 0.0), Vec3::Z);
}

#[test]
fn a_posed_entity_follows_its_mesh_as_that_is_replaced() {
    let mut stage = Stage::new();
    let (entity, [_, right]) = skinned(&mut stage);
    stage.entity(right).insert(Transform::from_xyz(4.0, 0.0, 0.0));
    assert_eq!(stage.under(3.5, 0.0), [entity]);
    let handle = stage.entity(entity).get::<Mesh3d>().unwrap().0.clone();
    let unbound = VertexAttributeValues::Uint16x4(vec![[0; 4]; 4]);
    stage
        .meshes()
        .insert(&handle, sheet().with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, unbound))
        .unwrap();
    assert_eq!([stage.under(3.5, 0.0), stage.under(0.5, 0.0)], [vec![], vec![entity]]);
    stage.meshes().insert(&handle, sheet()).unwrap();
    assert_eq!(stage.under(3.5, 0.0), [entity]);
    let rigid = stage.mesh(Rectangle::new(1.0, 1.0));
    stage.entity(entity).insert(SimplifiedMesh(rigid));
    assert_eq!([stage.under(3.5, 0.0), stage.under(0.2, 0.0)], [vec![], vec![entity]]);
}

#[test]
fn a_broken_skeleton_leaves_the_bind_pose() {
    let mut stage = Stage::new();
    let (sheet, [left, right]) = skinned(&mut stage);
    let stretched = Transform::from_xyz(4.0, 0.0, 0.0);
    for transform in [stretched, Transform::from_xyz(f32::NAN, 0.0, 0.0), stretched] {
        stage.entity(right).insert(transform);
        assert_eq!(
            (stage.under(0.5, 0.0), stage.under(3.5, 0.0).is_empty()),
            (vec![sheet], transform != stretched)
        );
    }
    stage.entity(right).despawn();
    assert_eq!([stage.under(3.5, 0.0), stage.under(0.5, 0.0)], [vec![], vec![sheet]]);
    stage.entity(sheet).get_mut::<SkinnedMesh>().unwrap().joints = vec![left];
    assert_eq!(stage.under(0.5, 0.0), [sheet]);
}
