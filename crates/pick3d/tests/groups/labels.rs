//! Giving faces groups, and getting them back.

use pick3d::{Error, Mesh, Scene};
use pick3d_testkit::Random;

use crate::fixtures::{down, put, square};
use crate::scenes::{Twins, cursor, mesh_of};

#[test]
fn there_must_be_one_for_each_face() {
    let quad = Mesh::from_polygons(
        &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]],
        [[0, 1, 2, 3]],
    )
    .unwrap();
    for wrong in [&[][..], &[1, 2]] {
        for refused in [quad.clone().with_groups(wrong), quad.clone().with_separate_parts(wrong)] {
            assert!(matches!(refused, Err(Error::Invalid { what: "the groups", .. })));
        }
    }
    assert_eq!(quad.with_groups(&[3]).unwrap().groups(), [3]);
    assert!(Mesh::unindexed::<f32>(&[[0.0; 3]; 0]).unwrap().with_groups(&[]).unwrap().groups().is_empty());
}

#[test]
fn a_mesh_gives_them_back_and_its_earlier_clones_have_none() {
    let plain = square();
    let grouped = plain.clone().with_groups(&[u32::MAX, 0]).unwrap();
    assert_eq!([0, 1, 2].map(|face| grouped.group_of(face)), [Some(u32::MAX), Some(0), None]);
    assert_eq!((grouped.groups(), grouped.has_separate_parts()), (&[0, u32::MAX][..], false));
    assert_eq!((plain.groups(), plain.group_of(0)), (&[][..], None));
    let mut scene = Scene::new();
    put(&mut scene, plain);
    assert_eq!(scene.query_world().cast(&down(0.1, 0.3)).unwrap().group, None);
}

#[test]
fn every_hit_names_the_group_of_its_face() {
    let mut count = 0;
    for seed in 0..10 {
        let random = &mut Random::new(seed);
        let Twins { hiding: scene, view, .. } = Twins::random(random);
        let seen = |hit: &pick3d::Hit| {
            assert_eq!(hit.group, mesh_of(&scene, hit.object).group_of(hit.face.unwrap()));
            !scene.object(hit.object).unwrap().is_group_hidden(hit.group.unwrap())
        };
        for at in (0..50).map(|_| cursor(random)) {
            let hits = scene.query(&view).pick_all(at).unwrap();
            assert!(hits.iter().all(seen));
            count += hits.len();
        }
        // The caller's own test is told the group too.
        let accept = |hit: &pick3d::Hit| seen(hit) || panic!("{hit:?} is hidden");
        scene.query(&view).accept(&accept).snap(cursor(random), 20.0, pick3d::Snap::VERTEX).unwrap();
    }
    assert!(count > 100);
}
