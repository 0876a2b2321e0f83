//! Vertex weights near bones.

use glam::DVec3;
use pick3d::{Bone, Error, Falloff, Mesh, Object, PointCloud, Scene};
use pick3d_testkit::{Random, meshes};

use crate::reference::distance_to_segment;

#[test]
fn each_falloff_has_its_curve() {
    let points = [0.5, 1.0, 4.0, 5.0, 5.1].map(|x| [x, 3.0, 0.0]);
    let mut scene = Scene::new();
    let cloud = scene.add_geometry(PointCloud::new(&points).unwrap());
    let object = scene.add(Object::new(cloud)).unwrap();
    let bone = Bone::new([0.0; 3], [0.0, 9.0, 0.0], 5.0).unwrap().inner_radius(1.0).unwrap();
    for (falloff, expected) in [
        (Falloff::Constant, &[1.0, 1.0, 1.0, 1.0][..]),
        (Falloff::Linear, &[1.0, 1.0, 0.25]),
        (Falloff::Smooth, &[1.0, 1.0, 0.15625]),
        (Falloff::Sharp, &[1.0, 1.0, 0.0625]),
        (Falloff::Root, &[1.0, 1.0, 0.5]),
        (Falloff::Round, &[1.0, 1.0, 0.4375_f32.sqrt()]),
    ] {
        let weights = scene.query_world().vertex_weights(object, &[bone.falloff(falloff)]).unwrap();
        let weights: Vec<_> = weights.influences().iter().map(|influence| influence.weight).collect();
        assert_eq!(weights, expected, "{falloff:?}");
    }
}

#[test]
fn random_skeletons_agree_with_brute_force() {
    let mut random = Random::new(1);
    let mut crowded = 0;
    for seed in 0..20 {
        let (ball, transform) = (meshes::bumpy_ball(8, seed), random.transform(0.3));
        let mut scene = Scene::new();
        let mesh = scene.add_geometry(Mesh::new(&ball.positions, &ball.indices).unwrap());
        scene.add(Object::new(mesh)).unwrap();
        let object = scene.add(Object::new(mesh).transform(transform.to_cols_array_2d())).unwrap();
        let limbs: Vec<_> =
            (0..8).map(|_| ([random.point(1.0), random.point(1.0)], random.between(0.3, 1.2))).collect();
        let bone = |&([head, tail], radius): &([DVec3; 2], f64)| {
            Bone::new(head, tail, radius).unwrap().falloff(Falloff::Linear)
        };
        let raw =
            scene.query_world().vertex_weights(object, &limbs.iter().map(bone).collect::<Vec<_>>()).unwrap();
        let skin = raw.clone().strongest(3).normalized();

        for (vertex, &position) in (0..).zip(&ball.positions) {
            let point = transform.transform_point3(position.into());
            let all = limbs.iter().map(|&(ends, radius)| 1.0 - distance_to_segment(point, ends) / radius);
            let mut expected: Vec<(u32, f64)> = (0..).zip(all).filter(|&(_, weight)| weight > 0.0).collect();
            expected.sort_by(|a, b| b.1.total_cmp(&a.1));
            crowded += usize::from(expected.len() > 3);
            let kept = &expected[..expected.len().min(3)];
            let total = kept.iter().map(|(_, weight)| weight).sum();
            for (weights, expected, total) in [(&raw, &expected[..], 1.0), (&skin, kept, total)] {
                assert_eq!(weights.of(vertex).len(), expected.len());
                for (got, &(bone, weight)) in weights.of(vertex).iter().zip(expected) {
                    assert!(got.bone == bone && (f64::from(got.weight) - weight / total).abs() < 1e-6);
                }
            }
        }
    }
    assert!(crowded > 100);
}

#[test]
fn bad_bones_and_unknown_objects_are_errors() {
    assert!(matches!(Bone::new([f64::NAN; 3], [0.0; 3], 1.0), Err(Error::NotFinite { .. })));
    assert!(matches!(Bone::new([0.0; 3], [0.0; 3], -1.0), Err(Error::Invalid { .. })));
    let bone = Bone::new([0.0; 3], [0.0; 3], 1.0).unwrap();
    assert!(matches!(bone.inner_radius(1.5), Err(Error::Invalid { .. })));
    let mut scene = Scene::new();
    let group = scene.add(Object::group()).unwrap();
    assert!(scene.query_world().vertex_weights(group, &[bone]).unwrap().influences().is_empty());
    assert_eq!(Scene::new().query_world().vertex_weights(group, &[bone]), Err(Error::UnknownObject));
}
