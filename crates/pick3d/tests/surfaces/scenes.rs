//! Surfaces among edits, poses, groups, sections, threads and baked files.

use std::ops::ControlFlow;
use std::sync::Mutex;

use glam::DVec3;
use pick3d::intersect::Plane;
use pick3d::{Baked, Error, ObjectRef, Pose, Ray, Rig, SurfaceKind};

use crate::parts::{Part, assert_near, line, scene_of, surface_of};

fn tube() -> Part {
    Part::turned(&[line([1.0, 0.0], [1.0, 1.0])], 24)
}

fn corners(part: &Part) -> Vec<DVec3> {
    part.triangles.iter().flat_map(|triangle| triangle.0).collect()
}

#[test]
fn moving_vertices_forgets_what_was_found() {
    let (mut scene, object) = scene_of(tube().mesh());
    assert_eq!(surface_of(&scene, object, 0).kind, SurfaceKind::Cylinder);
    let (before, geometry) = (scene.clone(), scene.object(object).unwrap().geometry().unwrap());
    let flared = tube().map(|point| (point.truncate() * (1.0 + point.z)).extend(point.z));
    scene.set_vertices(geometry, 0, &corners(&flared)).unwrap();
    assert_eq!(
        [&scene, &before].map(|scene| surface_of(scene, object, 0).kind),
        [SurfaceKind::Cone, SurfaceKind::Cylinder]
    );
}

#[test]
fn a_posed_mesh_has_the_surfaces_of_its_pose() {
    let (mut scene, object) = scene_of(tube().mesh());
    let outward: Vec<DVec3> = corners(&tube()).iter().map(|point| point.with_z(0.0)).collect();
    let geometry = scene.object(object).unwrap().geometry().unwrap();
    scene.set_rig(geometry, Rig::new().morph_target(&outward).unwrap()).unwrap();
    for weight in [0.5, 2.0] {
        scene
            .object_mut(object)
            .unwrap()
            .set_pose(Some(Pose::new().morph_weights(&[weight]).unwrap()))
            .unwrap();
        assert_near([surface_of(&scene, object, 0).radius.unwrap()], [1.0 + weight], 1e-5);
    }
}

#[test]
fn a_baked_scene_gives_the_same_surfaces() {
    let part = Part::flange(24, 5);
    let (scene, object) = scene_of(part.mesh_f32());
    let mut bytes = Vec::new();
    scene.bake(&mut bytes).unwrap();
    let opened = Baked::new(bytes).unwrap().scene().unwrap();
    for face in (0..part.triangles.len() as u32).step_by(40) {
        assert_eq!(surface_of(&opened, object, face), surface_of(&scene, object, face));
    }
}

#[test]
fn a_section_leaves_a_surface_whole() {
    let (mut scene, object) = scene_of(tube().mesh());
    scene.set_sections(&[Plane::new([0.0; 3], [-1.0, 0.0, 0.0]).unwrap()]);
    let query = scene.query_world();
    let hit = query.cast(&Ray::new([5.0, 0.1, 0.5], [-1.0, 0.0, 0.0]).unwrap()).unwrap();
    assert_eq!((hit.object, query.surface(&hit).unwrap().unwrap().faces.len()), (object, 48));
}

#[test]
fn a_cap_is_a_plane_with_no_faces() {
    let (mut scene, _) = scene_of(Part::flange(36, 5).mesh());
    scene.set_sections(&[Plane::new([0.0, 0.0, 12.0], [0.0, 0.0, -1.0]).unwrap()]);
    scene.set_caps(true);
    let query = scene.query_world();
    let hit = query.cast(&Ray::new([7.0, 0.1, 50.0], [0.0, 0.0, -1.0]).unwrap()).unwrap();
    let cap = query.surface(&hit).unwrap().unwrap();
    assert_eq!(
        (cap.kind, cap.faces.len(), cap.outline.len(), cap.normal),
        (SurfaceKind::Plane, 0, 2, Some([0.0, 0.0, 1.0]))
    );
    assert_near(cap.centroid, [0.0, 0.0, 12.0], 1e-9);
    assert_near([cap.area], [18.0 * 10_f64.to_radians().sin() * (100.0 - 16.0)], 1e-9);
}

#[test]
fn hidden_and_filtered_faces_are_left_out() {
    let groups: Vec<u32> = (0..48).map(|face| face / 24).collect();
    let (mut scene, object) = scene_of(tube().mesh().with_groups(&groups).unwrap());
    let whole = surface_of(&scene, object, 0);
    let first_half = |_: ObjectRef<'_>, face: u32| face < 24;
    let filtered = scene.query_world().filter_elements(&first_half).surface_of(object, 0).unwrap().unwrap();
    scene.object_mut(object).unwrap().set_hidden_groups([1]);
    let half = surface_of(&scene, object, 0);
    assert_eq!(
        (whole.faces.len(), half.faces.len(), half.outline.len(), half.radius),
        (48, 24, 1, whole.radius)
    );
    assert_near([half.area], [whole.area / 2.0], 1e-12);
    assert_eq!(half, filtered);
    assert_eq!(scene.query_world().surface_of(object, 30), Ok(None));
}

#[test]
fn separate_parts_share_no_surface() {
    let groups: Vec<u32> = (0..48).map(|face| face / 24).collect();
    let (scene, object) = scene_of(tube().mesh().with_separate_parts(&groups).unwrap());
    assert_eq!(surface_of(&scene, object, 30).faces, (24..48).collect::<Vec<_>>());
}

#[test]
fn threads_that_ask_at_once_agree() {
    let part = Part::flange(24, 5);
    let ((scene, object), (alone, same)) = (scene_of(part.mesh()), scene_of(part.mesh()));
    std::thread::scope(|scope| {
        for face in (0..part.triangles.len() as u32).step_by(100) {
            let (scene, expected) = (&scene, surface_of(&alone, same, face));
            scope.spawn(move || {
                let found = surface_of(scene, object, face);
                assert_eq!(
                    (found.kind, found.faces, found.outline),
                    (expected.kind, expected.faces, expected.outline)
                );
            });
        }
    });
}

#[test]
fn a_face_or_an_object_that_does_not_exist_is_an_error() {
    let (mut scene, object) = scene_of(tube().mesh());
    assert!(matches!(
        scene.query_world().surface_of(object, 48),
        Err(Error::Invalid { what: "the face", .. })
    ));
    scene.remove(object).unwrap();
    assert_eq!(scene.query_world().surface_of(object, 0), Err(Error::UnknownObject));
}

#[test]
fn a_search_that_is_cancelled_at_any_report_leaves_the_same_answers() {
    let part = Part::flange(16, 4);
    let face = part.faces_of(4)[0];
    let (scene, object) = scene_of(part.mesh_f32());
    let expected = surface_of(&scene, object, face);
    let unheard = |_| panic!("a known surface needs no report");
    assert_eq!(scene.query_world().progress(&unheard).surface_of(object, face).unwrap().unwrap(), expected);
    for allowed in 0.. {
        let ((scene, object), fractions) = (scene_of(part.mesh_f32()), Mutex::new(Vec::new()));
        let report = |fraction| {
            let mut fractions = fractions.lock().unwrap();
            fractions.push(fraction);
            if fractions.len() > allowed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let answer = scene.query_world().progress(&report).surface_of(object, face);
        assert_eq!(surface_of(&scene, object, face), expected);
        let fractions = fractions.into_inner().unwrap();
        if fractions.len() <= allowed {
            assert_eq!(answer.unwrap().unwrap(), expected);
            assert!(allowed > 5 && fractions.is_sorted() && fractions.ends_with(&[1.0]));
            break;
        }
        assert!(matches!(answer, Err(Error::Cancelled)));
    }
}
