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

use crate::stage::Stage;

#[test]
fn children_move_hide_and_go_with_their_parent() {
    let mut stage = Stage::new();
    let parent = stage.spawn((Transform::IDENTITY, Visibility::Inherited));
    let card = stage.card(0.0);
    stage.entity(card).insert(ChildOf(parent));
    assert_eq!(stage.under(0.0, 0.0), [card]);
    stage.entity(parent).insert(Transform::from_xyz(3.0, 0.0, 0.0));
    assert_eq!([stage.under(0.0, 0.0), stage.under(3.0, 0.0)], [vec![], vec![card]]);
    stage.entity(parent).insert(Visibility::Hidden);
    assert_eq!(stage.under(3.0, 0.0), []);
    stage.entity(parent).insert(Visibility::Inherited);
    assert_eq!(stage.under(3.0, 0.0), [card]);
    stage.entity(parent).despawn();
    assert_eq!(stage.ask(|picker| picker.scene().objects().count()), 0);
}

#[test]
fn what_changed_while_an_entity_was_disabled_counts_afterwards() {
    let mut stage = Stage::new();
    let card = stage.card(0.0);
    assert_eq!(stage.under(0.0, 0.0), [card]);
    stage.entity(card).insert(Disabled);
    assert_eq!(stage.ask(move |picker| picker.object(card)), None);
    let wide = stage.mesh(Rectangle::new(8.0, 2.0));
    stage.entity(card).insert(Mesh3d(wide));
    assert_eq!(stage.under(0.0, 0.0), []);
    stage.entity(card).remove::<Disabled>();
    assert_eq!(stage.under(3.0, 0.0), [card]);
}

#[test]
fn an_entity_that_is_ignored_for_a_drag_keeps_its_index() {
    let mut stage = Stage::new();
    let (card, behind) = (stage.card(1.0), stage.card(0.0));
    let geometry =
        move |picker: &bevy_pick3d::Picker| picker.scene().object(picker.object(card)?).ok()?.geometry();
    let before = stage.ask(geometry).unwrap();
    stage.entity(card).insert(Pickable::IGNORE);
    assert_eq!(stage.under(0.0, 0.0), [behind]);
    stage.entity(card).remove::<Pickable>();
    assert_eq!((stage.under(0.0, 0.0), stage.ask(geometry)), (vec![card], Some(before)));
}

#[test]
fn a_simplified_mesh_stands_in_until_it_is_removed() {
    let mut stage = Stage::new();
    let (card, wide) = (stage.card(0.0), stage.mesh(Rectangle::new(8.0, 1.0)));
    stage.entity(card).insert(SimplifiedMesh(wide));
    assert_eq!([stage.under(3.0, 0.0), stage.under(0.0, 0.8)], [vec![card], vec![]]);
    stage.entity(card).remove::<SimplifiedMesh>();
    assert_eq!([stage.under(3.0, 0.0), stage.under(0.0, 0.8)], [vec![], vec![card]]);
}

#[test]
fn a_transform_that_is_not_finite_spoils_only_its_own_entity() {
    let mut stage = Stage::new();
    let (broken, sound) = (stage.card(1.0), stage.card(0.0));
    assert_eq!(stage.under(0.0, 0.0), [broken]);
    stage.entity(broken).insert(Transform::from_xyz(f32::NAN, 0.0, 0.0));
    stage.entity(sound).insert(Transform::from_xyz(3.0, 0.0, 0.0));
    assert_eq!([stage.under(0.0, 0.0), stage.under(3.0, 0.0)], [vec![], vec![sound]]);
    stage.entity(broken).insert(Transform::IDENTITY);
    assert_eq!(stage.under(0.0, 0.0), [broken]);
}

#[test]
fn an_entity_needs_neither_bounds_nor_an_inverse() {
    let mut stage = Stage::new();
    let card = stage.card(0.0);
    stage.entity(card).insert((NoFrustumCulling, Transform::from_scale(Vec3::new(2.0, 1.0, 0.0))));
    let (entity, hit) = &stage.hits(1.5, 0.0)[0];
    assert_eq!((*entity, hit.normal), (card, Some(Vec3::Z)));
}

#[test]
fn the_normal_is_smooth_and_upright_under_an_uneven_scale() {
    let mut stage = Stage::new();
    let (ball, scale) = (stage.mesh(Sphere::new(1.0).mesh().ico(8).unwrap()), Vec3::new(3.0, 1.0, 1.0));
    let turn = Quat::from_rotation_z(0.3);
    stage.spawn((Mesh3d(ball), Transform::from_scale(scale).with_rotation(turn)));
    let (_, hit) = &stage.hits(1.9, 0.8)[0];
    let gradient = turn * (turn.inverse() * hit.position.unwrap() / scale / scale).normalize();
    assert!(hit.normal.unwrap().distance(gradient) < 0.01, "{hit:?} against {gradient}");
    let of_face = hit.extra_as::<Hit>().unwrap().normal.map(|part| part as f32);
    assert!(Vec3::from(of_face).distance(gradient) > 0.01);
}
