//! The system parameter's snapping and regions.

use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::Quat;
use bevy_pick3d::Picker;
use bevy_pick3d::pick3d::{Region, Snap, Target};
use bevy_picking::Pickable;
use bevy_picking::mesh_picking::ray_cast::RayCastBackfaces;
use bevy_transform::components::Transform;

use crate::test_app::{TestApp, at};

fn visible_in_lasso(test: &mut TestApp) -> Vec<Entity> {
    let camera = test.camera;
    test.ask(move |picker| {
        let lasso = Region::lasso(&[at(-0.5, -0.5), at(0.5, -0.5), at(0.0, 0.5)]).unwrap();
        let selection = picker.through(camera).unwrap().query().visible_only().select(&lasso, Target::Object);
        let mut entities =
            Vec::from_iter(selection.unwrap().objects().flat_map(|object| picker.entity(object)));
        entities.sort_by_key(|entity| entity.index_u32());
        entities
    })
}

#[test]
fn a_lasso_sees_past_what_pointers_pass_through() {
    let mut test = TestApp::new();
    let (front, back) = (test.quad(1.0), test.quad(0.0));
    assert_eq!(visible_in_lasso(&mut test), [front]);
    test.entity(front).insert(Pickable { should_block_lower: false, is_hoverable: true });
    assert_eq!(visible_in_lasso(&mut test), [front, back]);
    test.entity(front).insert(Pickable::IGNORE);
    assert_eq!(visible_in_lasso(&mut test), [back]);
    let facing_away = Transform::from_xyz(0.0, 0.0, 1.0).with_rotation(Quat::from_rotation_y(3.0));
    test.entity(front).remove::<Pickable>().insert(facing_away);
    assert_eq!(visible_in_lasso(&mut test), [back]);
    test.entity(front).insert(RayCastBackfaces);
    assert_eq!(visible_in_lasso(&mut test), [front]);
}

#[test]
fn a_snap_skips_the_entities_that_filters_reject() {
    let mut test = TestApp::new();
    let ([dragged, middle, back], camera) = ([2.0, 1.0, 0.0].map(|z| test.quad(z)), test.camera);
    let found = test.ask(move |picker| {
        let others = picker.through(camera).unwrap().filter(|it| it != dragged).filter(|it| it != middle);
        let found = others.query().snap(at(1.03, 0.96), 8.0, Snap::VERTEX).unwrap().unwrap();
        (picker.entity(found.object), found.point, found.pixels.round())
    });
    assert_eq!(found, (Some(back), [1.0, 1.0, 0.0], 5.0));
}

#[test]
fn an_entity_despawned_in_this_frame_is_already_gone() {
    let mut test = TestApp::new();
    let (front, back, camera) = (test.quad(1.0), test.quad(0.0), test.camera);
    assert_eq!(test.under(0.0, 0.0), [front]);
    test.entity(front).despawn();
    // It can share a system with a query that moves things.
    let pick = move |picker: Picker, _: Query<&mut Transform>| {
        picker.entity(picker.through(camera).unwrap().query().pick(at(0.0, 0.0)).unwrap()?.object)
    };
    assert_eq!(test.app.world_mut().run_system_once(pick).unwrap(), Some(back));
}
