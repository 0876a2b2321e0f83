//! Groups, sections and caps, and the snaps and casts for measuring.

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_math::primitives::{Circle, Cuboid};
use bevy_mesh::{Mesh, Mesh3d, MeshVertexAttribute};
use bevy_pick3d::pick3d::intersect::Plane;
use bevy_pick3d::pick3d::{Hit, Ray, Region, Snap, Target};
use bevy_pick3d::{ATTRIBUTE_GROUP, ATTRIBUTE_PART, EntitySections, GroupVisibility, SceneSections};
use bevy_transform::components::Transform;

use crate::test_app::{TestApp, at};

/// One mesh of two unit cubes on the z axis: group 7 at the origin, and group 9 before it, at z = 3.
fn two_cubes(test: &mut TestApp, attribute: MeshVertexAttribute) -> (Entity, Handle<Mesh>) {
    let cube = |group: u32, z| {
        let cube = Mesh::from(Cuboid::default()).translated_by(Vec3::Z * z);
        cube.with_inserted_attribute(attribute, vec![group; 24])
    };
    let mut merged = cube(7, 0.0);
    merged.merge(&cube(9, 3.0)).unwrap();
    let mesh = test.mesh(merged);
    (test.spawn((Mesh3d(mesh.clone()), Transform::IDENTITY)), mesh)
}

/// The group, the section plane and the height of what the mouse is over.
fn hovered(test: &mut TestApp) -> Option<(Option<u32>, Option<u32>, f32)> {
    let (_, data) = test.hits(0.1, 0.2).into_iter().next()?;
    assert_eq!(data.normal, Some(Vec3::Z));
    let hit = data.extra_as::<Hit>().unwrap();
    Some((hit.group, hit.section, hit.point[2] as f32))
}

fn keeping_below(z: f64) -> Vec<Plane> {
    vec![Plane::new([0.0, 0.0, z], [0.0, 0.0, -1.0]).unwrap()]
}

#[test]
fn groups_are_named_hidden_and_isolated() {
    let mut test = TestApp::new();
    let (entity, _) = two_cubes(&mut test, ATTRIBUTE_GROUP);
    assert_eq!(hovered(&mut test), Some((Some(9), None, 3.5)));
    test.entity(entity).insert(GroupVisibility::Hidden(vec![9]));
    assert_eq!(hovered(&mut test), Some((Some(7), None, 0.5)));
    test.entity(entity).insert(GroupVisibility::Isolated(vec![8]));
    assert_eq!(hovered(&mut test), None);
    test.entity(entity).remove::<GroupVisibility>();
    assert_eq!(hovered(&mut test), Some((Some(9), None, 3.5)));

    let camera = test.camera;
    let in_window = test.ask(move |picker| {
        let window = Region::rectangle(at(-1.0, -1.0), at(1.0, 1.0)).unwrap();
        let groups = picker.through(camera).unwrap().query().select(&window, Target::Group).unwrap();
        Vec::from_iter(groups.elements(picker.object(entity).unwrap()))
    });
    assert_eq!(in_window, [7, 9]);
}

#[test]
fn groups_follow_their_attribute() {
    let mut test = TestApp::new();
    let (_, mesh) = two_cubes(&mut test, ATTRIBUTE_GROUP);
    assert_eq!(hovered(&mut test), Some((Some(9), None, 3.5)));
    test.meshes().get_mut(&mesh).unwrap().insert_attribute(ATTRIBUTE_GROUP, vec![4_u32; 48]);
    assert_eq!(hovered(&mut test), Some((Some(4), None, 3.5)));
    test.meshes().get_mut(&mesh).unwrap().remove_attribute(ATTRIBUTE_GROUP);
    assert_eq!(hovered(&mut test), Some((None, None, 3.5)));
}

#[test]
fn pointers_go_through_sections_and_stop_at_caps() {
    let mut test = TestApp::new();
    let (entity, _) = two_cubes(&mut test, ATTRIBUTE_PART);
    test.app.world_mut().resource_mut::<SceneSections>().planes = keeping_below(3.25);
    assert_eq!(hovered(&mut test), Some((Some(7), None, 0.5)));
    test.app.world_mut().resource_mut::<SceneSections>().caps = true;
    assert_eq!(hovered(&mut test), Some((Some(9), Some(0), 3.25)));
    test.entity(entity).insert(EntitySections(keeping_below(0.25)));
    assert_eq!(hovered(&mut test), Some((Some(7), Some(1), 0.25)));
    test.entity(entity).remove::<EntitySections>();
    assert_eq!(hovered(&mut test), Some((Some(9), Some(0), 3.25)));
}

#[test]
fn a_camera_snaps_to_centres_and_casts_balls() {
    let mut test = TestApp::new();
    let (disc, camera) = (test.mesh(Circle::new(1.0)), test.camera);
    let disc = test.spawn((Mesh3d(disc), Transform::from_xyz(2.0, 0.0, 0.0)));
    let (centre, swept) = test.ask(move |picker| {
        let camera = picker.through(camera).unwrap();
        let centre = camera.query().snap(at(2.0, 1.02), 8.0, Snap::CENTER).unwrap().unwrap();
        let beside = Ray::new([2.0, 1.3, 5.0], [0.0, 0.0, -1.0]).unwrap();
        let swept = camera.query().sweep(&beside, 0.5).unwrap().unwrap();
        (centre.point, (picker.entity(swept.object), swept.distance as f32))
    });
    assert!(Vec3::from(centre.map(|x| x as f32)).abs_diff_eq(Vec3::new(2.0, 0.0, 0.0), 1e-6), "{centre:?}");
    assert_eq!(swept, (Some(disc), 4.6));
}
