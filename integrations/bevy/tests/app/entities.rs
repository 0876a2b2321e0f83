//! Edits to entities.

use bevy_camera::visibility::{NoFrustumCulling, Visibility};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::primitives::{Rectangle, Sphere};
use bevy_math::{Quat, Vec3};
use bevy_mesh::{Mesh3d, Meshable};
use bevy_pick3d::pick3d::Hit;
use bevy_picking::Pickable;
use bevy_picking::mesh_picking::ray_cast::SimplifiedMesh;
use bevy_transform::components::Transform;

use crate::test_app::TestApp;

#[test]
fn children_move_hide_and_go_with_their_parent() {
    let mut test = TestApp::new();
    let parent = test.spawn((Transform::IDENTITY, Visibility::Inherited));
    let quad = test.quad(0.0);
    test.entity(quad).insert(ChildOf(parent));
    assert_eq!(test.under(0.0, 0.0), [quad]);
    test.entity(parent).insert(Transform::from_xyz(3.0, 0.0, 0.0));
    assert_eq!([test.under(0.0, 0.0), test.under(3.0, 0.0)], [vec![], vec![quad]]);
    test.entity(parent).insert(Visibility::Hidden);
    assert_eq!(test.under(3.0, 0.0), []);
    test.entity(parent).insert(Visibility::Inherited);
    assert_eq!(test.under(3.0, 0.0), [quad]);
    test.entity(parent).despawn();
    assert_eq!(test.ask(|picker| picker.scene().objects().count()), 0);
}

#[test]
fn what_changed_while_an_entity_was_disabled_counts_afterwards() {
    let mut test = TestApp::new();
    let quad = test.quad(0.0);
    assert_eq!(test.under(0.0, 0.0), [quad]);
    test.entity(quad).insert(Disabled);
    assert_eq!(test.ask(move |picker| picker.object(quad)), None);
    let wide = test.mesh(Rectangle::new(8.0, 2.0));
    test.entity(quad).insert(Mesh3d(wide));
    assert_eq!(test.under(0.0, 0.0), []);
    test.entity(quad).remove::<Disabled>();
    assert_eq!(test.under(3.0, 0.0), [quad]);
}

#[test]
fn an_entity_that_is_ignored_for_a_drag_keeps_its_index() {
    let mut test = TestApp::new();
    let (quad, behind) = (test.quad(1.0), test.quad(0.0));
    let geometry =
        move |picker: &bevy_pick3d::Picker| picker.scene().object(picker.object(quad)?).ok()?.geometry();
    let before = test.ask(geometry).unwrap();
    test.entity(quad).insert(Pickable::IGNORE);
    assert_eq!(test.under(0.0, 0.0), [behind]);
    test.entity(quad).remove::<Pickable>();
    assert_eq!((test.under(0.0, 0.0), test.ask(geometry)), (vec![quad], Some(before)));
}

#[test]
fn a_simplified_mesh_stands_in_until_it_is_removed() {
    let mut test = TestApp::new();
    let (quad, wide) = (test.quad(0.0), test.mesh(Rectangle::new(8.0, 1.0)));
    test.entity(quad).insert(SimplifiedMesh(wide));
    assert_eq!([test.under(3.0, 0.0), test.under(0.0, 0.8)], [vec![quad], vec![]]);
    test.entity(quad).remove::<SimplifiedMesh>();
    assert_eq!([test.under(3.0, 0.0), test.under(0.0, 0.8)], [vec![], vec![quad]]);
}

#[test]
fn a_transform_that_is_not_finite_spoils_only_its_own_entity() {
    let mut test = TestApp::new();
    let (broken, sound) = (test.quad(1.0), test.quad(0.0));
    assert_eq!(test.under(0.0, 0.0), [broken]);
    test.entity(broken).insert(Transform::from_xyz(f32::NAN, 0.0, 0.0));
    test.entity(sound).insert(Transform::from_xyz(3.0, 0.0, 0.0));
    assert_eq!([test.under(0.0, 0.0), test.under(3.0, 0.0)], [vec![], vec![sound]]);
    test.entity(broken).insert(Transform::IDENTITY);
    assert_eq!(test.under(0.0, 0.0), [broken]);
}

#[test]
fn an_entity_needs_neither_bounds_nor_an_inverse() {
    let mut test = TestApp::new();
    let quad = test.quad(0.0);
    test.entity(quad).insert((NoFrustumCulling, Transform::from_scale(Vec3::new(2.0, 1.0, 0.0))));
    let (entity, hit) = &test.hits(1.5, 0.0)[0];
    assert_eq!((*entity, hit.normal), (quad, Some(Vec3::Z)));
}

#[test]
fn the_normal_is_smooth_and_upright_under_an_uneven_scale() {
    let mut test = TestApp::new();
    let (ball, scale) = (test.mesh(Sphere::new(1.0).mesh().ico(8).unwrap()), Vec3::new(3.0, 1.0, 1.0));
    let turn = Quat::from_rotation_z(0.3);
    test.spawn((Mesh3d(ball), Transform::from_scale(scale).with_rotation(turn)));
    let (_, hit) = &test.hits(1.9, 0.8)[0];
    let gradient = turn * (turn.inverse() * hit.position.unwrap() / scale / scale).normalize();
    assert!(hit.normal.unwrap().distance(gradient) < 0.01, "{hit:?} against {gradient}");
    let of_face = hit.extra_as::<Hit>().unwrap().normal.map(|part| part as f32);
    assert!(Vec3::from(of_face).distance(gradient) > 0.01);
}
