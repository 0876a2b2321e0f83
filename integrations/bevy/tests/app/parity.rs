//! The same app with each back end.

use bevy_camera::primitives::MeshAabb;
use bevy_camera::visibility::{RenderLayers, Visibility};
use bevy_camera::{Camera, Projection, Viewport};
use bevy_ecs::prelude::*;
use bevy_math::primitives::{Cuboid, Rectangle, Sphere, Torus};
use bevy_math::{UVec2, Vec2, Vec3};
use bevy_mesh::{Mesh, Mesh2d, Mesh3d, MeshBuilder, Meshable};
use bevy_picking::mesh_picking::ray_cast::{RayCastBackfaces, RayCastVisibility, SimplifiedMesh};
use bevy_picking::pointer::PointerAction;
use bevy_picking::prelude::*;
use bevy_transform::components::Transform;
use pick3d_testkit::Random;

use crate::test_app::{TestApp, at, measured};

const OBJECTS: usize = 60;

fn both() -> [TestApp; 2] {
    [TestApp::new(), TestApp::with(MeshPickingPlugin)]
}

/// The plugins make entities of their own, so the two apps agree only on this.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
struct Number(usize);

fn placed(random: &mut Random) -> Transform {
    Transform::from_translation(random.point(3.0).as_vec3().to_array().into())
        .with_rotation(bevy_math::Quat::from_array(random.rotation().as_quat().to_array()))
        // An even scale, as Bevy's normals are wrong under any other.
        .with_scale(Vec3::splat(
            random.between(0.6, 1.3) as f32 * if random.chance(0.2) { -1.0 } else { 1.0 },
        ))
}

/// Two cameras that overlap, and objects with every component that the back ends heed.
fn populate(test: &mut TestApp, random: &mut Random) -> Vec<Entity> {
    let camera = test.camera;
    test.entity(camera).insert((Number(0), MeshPickingCamera));
    let viewport = Viewport {
        physical_position: UVec2::new(900, 300),
        physical_size: UVec2::new(1000, 800),
        depth: 0.0..1.0,
    };
    let inset = Camera { order: 1, viewport: Some(viewport), ..Camera::default() };
    let eye = Transform::from_xyz(6.0, 4.0, 7.0).looking_at(Vec3::ZERO, Vec3::Y);
    test.spawn((Number(1), measured(inset, Projection::default()), eye, RenderLayers::from_layers(&[1, 70])));

    let shapes: [Mesh; 4] = [
        Sphere::new(0.7).mesh().ico(1).unwrap(),
        Cuboid::new(1.0, 0.6, 1.4).mesh().build().with_duplicated_vertices(),
        Torus::new(0.4, 0.8).mesh().major_resolution(8).minor_resolution(6).build(),
        Rectangle::new(2.0, 1.0).into(),
    ];
    let flat_bounds = shapes[3].compute_aabb().unwrap();
    let meshes = shapes.map(|mesh| test.mesh(mesh));
    let parent = test.spawn((Transform::from_xyz(0.5, 0.0, -1.0), Visibility::Inherited));
    let object = |number| {
        let entity = test.spawn((Number(number), placed(random)));
        let (mut object, shape) = (test.entity(entity), random.below(meshes.len()));
        match random.below(10) {
            0 => object.insert((Mesh2d(meshes[3].clone()), flat_bounds)),
            1 => object.insert((Mesh3d(meshes[0].clone()), SimplifiedMesh(meshes[0].clone()))),
            2 | 3 => object.insert((Mesh3d(meshes[shape].clone()), ChildOf(parent))),
            _ => object.insert(Mesh3d(meshes[shape].clone())),
        };
        edit(object, random);
        entity
    };
    (0..OBJECTS).map(object).collect()
}

fn edit(mut object: EntityWorldMut<'_>, random: &mut Random) {
    object.remove::<(Pickable, RayCastBackfaces)>();
    if random.chance(0.6) {
        object.insert(Pickable { should_block_lower: random.chance(0.5), is_hoverable: random.chance(0.8) });
    }
    if random.chance(0.3) {
        object.insert(RayCastBackfaces);
    }
    object.insert(RenderLayers::from_layers([&[0][..], &[0, 1], &[70], &[0, 70], &[2]][random.below(5)]));
    object.insert(if random.chance(0.15) { Visibility::Hidden } else { Visibility::Inherited });
}

fn churn(test: &mut TestApp, objects: &mut Vec<Entity>, random: &mut Random) {
    test.entity(objects.swap_remove(random.below(objects.len()))).despawn();
    for _ in 0..10 {
        edit(test.entity(objects[random.below(objects.len())]), random);
        test.entity(objects[random.below(objects.len())]).insert(placed(random));
    }
}

#[test]
fn both_hover_the_same_in_a_changing_world() {
    use RayCastVisibility::{Any, Visible, VisibleInView};
    let mut apps = both().map(|mut test| {
        let mut random = Random::new(1);
        let objects = populate(&mut test, &mut random);
        (test, objects, random)
    });
    let (mut cursors, mut by_camera, mut stacked) = (Random::new(2), [0; 2], 0);
    for round in 0..12 {
        for (test, objects, random) in &mut apps {
            churn(test, objects, random);
            if round % 2 == 0 {
                let ray_cast_visibility = [VisibleInView, Visible, Any][round / 2 % 3];
                test.app.insert_resource(MeshPickingSettings {
                    require_markers: round >= 6,
                    ray_cast_visibility,
                });
            }
            test.app.update();
        }
        for _ in 0..100 {
            let cursor = Vec2::from([(); 2].map(|()| cursors.between(150.0, 850.0) as f32));
            let [ours, theirs] = apps.each_mut().map(|(test, ..)| {
                let hits = test.hover(cursor);
                let number = |entity| *test.app.world().get::<Number>(entity).unwrap();
                Vec::from_iter(
                    hits.into_iter().map(|(entity, hit)| ((number(entity), number(hit.camera)), hit)),
                )
            });
            let [our_names, their_names] =
                [&ours, &theirs].map(|hits| Vec::from_iter(hits.iter().map(|hit| hit.0)));
            assert_eq!(our_names, their_names, "round {round} at {cursor}");
            for (((_, Number(camera)), ours), (_, theirs)) in ours.iter().zip(&theirs) {
                assert!((ours.depth - theirs.depth).abs() < 1e-3, "{ours:?} and {theirs:?}");
                assert!(ours.position.unwrap().distance(theirs.position.unwrap()) < 1e-3);
                assert!(ours.normal.unwrap().distance(theirs.normal.unwrap().normalize()) < 1e-3);
                by_camera[*camera] += 1;
            }
            stacked += usize::from(ours.len() > 1);
        }
    }
    assert!(by_camera[0] > 200 && by_camera[1] > 20 && stacked > 20, "{by_camera:?}, {stacked}");
}

#[derive(Resource, Default)]
struct ReceivedEvents(Vec<(&'static str, f32)>);

fn listen<E: std::fmt::Debug + Clone + bevy_reflect::Reflect>(
    test: &mut TestApp,
    quad: Entity,
    name: &'static str,
) {
    test.entity(quad).observe(
        move |event: On<Pointer<E>>, cards: Query<&Transform>, mut received: ResMut<ReceivedEvents>| {
            received.0.push((name, cards.get(event.entity).unwrap().translation.x));
        },
    );
}

#[test]
fn observers_hear_the_same_events() {
    let [ours, theirs] = both().map(|mut test| {
        test.app.init_resource::<ReceivedEvents>();
        for x in [0.0, 3.0] {
            let quad = test.quad(0.0);
            test.entity(quad).insert(Transform::from_xyz(x, 0.0, 0.0));
            listen::<Over>(&mut test, quad, "over");
            listen::<Out>(&mut test, quad, "out");
            listen::<Click>(&mut test, quad, "click");
            listen::<DragStart>(&mut test, quad, "drag");
            listen::<DragDrop>(&mut test, quad, "drop");
        }
        let (left, right) = (at(0.2, 0.1), at(3.2, 0.1));
        test.app.update();
        test.hover(left);
        test.act(left, PointerAction::Press(PointerButton::Primary));
        test.act(left, PointerAction::Release(PointerButton::Primary));
        test.act(left, PointerAction::Press(PointerButton::Primary));
        test.hover(left + 20.0);
        test.hover(right);
        test.act(right, PointerAction::Release(PointerButton::Primary));
        test.app.world_mut().remove_resource::<ReceivedEvents>().unwrap().0
    });
    assert_eq!(ours, theirs);
    assert_eq!(
        ours,
        [("over", 0.0), ("click", 0.0), ("drag", 0.0), ("out", 0.0), ("over", 3.0), ("drop", 3.0)]
    );
}
