use pick3d::intersect::Sphere;
use pick3d::{Marker, Object, Operation, PointCloud, Selection, Target};
use pick3d_testkit::Random;

use crate::fixtures::{OPERATIONS, TARGETS, ids, listed, random_selection, scene_of, selection, within};

#[test]
fn operations_and_changes_agree_with_plain_sets() {
    let mut random = Random::new(1);
    for target in TARGETS.repeat(100) {
        let [ours, theirs] = [(); 2].map(|()| random_selection(target, &mut random));
        let (a, b) = (listed(&ours), listed(&theirs));
        for (operation, expected) in
            OPERATIONS.into_iter().zip([b.clone(), &a | &b, &a - &b, &a ^ &b, &a & &b])
        {
            let mut combined = ours.clone();
            combined.combine(&theirs, operation).unwrap();
            assert_eq!((combined.len(), combined.is_empty()), (expected.len(), expected.is_empty()));
            assert_eq!(listed(&combined), expected);
            assert_eq!(combined, selection(target, expected), "{operation:?}");
        }
        let changes = theirs.changes_since(&ours).unwrap();
        assert_eq!((listed(&changes.entered), listed(&changes.left)), (&b - &a, &a - &b));
    }
}

#[test]
fn editing_by_hand_agrees_with_a_plain_set() {
    let (mut random, objects) = (Random::new(2), ids::<2>());
    let mut edited = Selection::new(Target::Edge);
    let mut expected = listed(&edited);
    for _ in 0..2000 {
        let (object, element) = (objects[random.below(2)], [0, 64, 512, u32::MAX][random.below(4)]);
        assert_eq!(edited.contains(object, element), expected.contains(&(object, element)));
        if random.chance(0.4) {
            assert_eq!(edited.insert(object, element), Ok(expected.insert((object, element))));
        } else if random.chance(0.9) {
            assert_eq!(edited.remove(object, element), expected.remove(&(object, element)));
        } else {
            assert_eq!(edited.remove_object(object), expected.iter().any(|member| member.0 == object));
            expected.retain(|member| member.0 != object);
        }
        assert_eq!(edited, selection(Target::Edge, expected.clone()));
    }
}

#[test]
fn targets_do_not_mix() {
    let [object] = ids();
    let [mut objects, mut faces] = [Target::Object, Target::Face].map(|target| within(object, target, [0]));
    let error = faces.combine(&objects, Operation::Replace).unwrap_err();
    assert_eq!(error.to_string(), "the two selections must have the same target");
    assert!(faces.changes_since(&objects).is_err());
    assert!(faces.insert_object(object).is_err() && objects.insert(object, 0).is_err());
    assert!(!objects.remove(object, 0) && objects.contains_object(object) && faces.contains(object, 0));
}

#[test]
fn all_and_invert_cover_what_is_shown() {
    for count in [0, 1, 63, 64, 65, 511, 512, 513, 1024] {
        let (mut scene, cloud) = scene_of(PointCloud::new(&vec![[0.0; 3]; count as usize]).unwrap());
        let ball = scene.add_geometry(Sphere::new([0.0; 3], 1.0).unwrap());
        let ball = scene.add(Object::new(ball)).unwrap();
        let marker = scene.add_geometry(Marker::new(4.0).unwrap());
        let group = scene.add(Object::group().hidden(true)).unwrap();
        scene.add(Object::new(marker).parent(group)).unwrap();
        scene.add(Object::group()).unwrap();

        assert_eq!(Selection::all(&scene, Target::Vertex), within(cloud, Target::Vertex, 0..count));
        assert!(Selection::all(&scene, Target::Face).is_empty());
        let even = within(cloud, Target::Vertex, (0..2000).step_by(2));
        assert_eq!(even.inverted(&scene), within(cloud, Target::Vertex, (1..count).step_by(2)));
        assert!(within(cloud, Target::Object, [0]).inverted(&scene).objects().eq([ball]));
    }
}
