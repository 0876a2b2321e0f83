use std::ops::ControlFlow;

use glam::DVec3;
use pick3d::{Accuracy, Cull, Ray, Side};
use pick3d_testkit::{Random, reference};

use crate::fixtures::*;

#[test]
fn every_ray_query_agrees_with_brute_force() {
    let mut compared = 0;
    for seed in 0..24 {
        let random = &mut Random::new(seed);
        let (scene, faces) = random_scene(random, 1 + 3 * seed as usize);
        for _ in 0..150 {
            let origin = random.point(5.0) * if random.chance(0.2) { 1000.0 } else { 1.0 };
            let direction = (random.point(2.5) - origin).normalize();
            let length = if random.chance(0.3) { random.between(0.0, 8.0) } else { f64::INFINITY };
            let cull = if random.chance(0.3) { Cull::Back } else { Cull::None };
            let mut expected = reference::cast(&faces, origin, direction, length);
            expected.retain(|(_, _, face)| cull == Cull::None || face.normal.dot(direction) < 0.0);

            let ray = Ray::new(origin, direction).unwrap().with_length(length).unwrap();
            let query = scene.query_world().cull(cull);
            let hits = query.cast_all(&ray);
            assert_eq!(hits.len(), expected.len());
            for (hit, (distance, weights, face)) in hits.iter().zip(&expected) {
                assert_eq!((hit.tag, hit.face), (face.object as u64, Some(face.face)));
                assert_eq!(hit.vertices, Some(face.vertices));
                assert_eq!(hit.side == Side::Front, face.normal.dot(direction) < 0.0);
                assert!((hit.distance - distance).abs() < 1e-8);
                assert_near(hit.point, origin + direction * distance, 1e-8);
                assert_near(hit.normal, face.normal, 1e-9);
                assert_near(hit.barycentric.unwrap(), *weights, 1e-7);
            }
            assert_eq!(query.cast(&ray), hits.first().copied());
            assert_eq!(query.explain_cast(&ray).hit, hits.first().copied());
            assert_eq!(query.cast_any(&ray), !hits.is_empty());
            let mut visited = Vec::new();
            query.cast_each(&ray, |hit| {
                visited.push(hit);
                ControlFlow::<()>::Continue(())
            });
            visited.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            assert_eq!(visited, hits);
            compared += hits.len();
        }
    }
    assert!(compared > 10_000);
}

#[test]
fn a_batch_gives_each_rays_own_hit_in_order() {
    let random = &mut Random::new(5);
    let (scene, _) = random_scene(random, 40);
    let rays: Vec<_> = (0..1001).map(|_| Ray::new(random.point(5.0), random.direction()).unwrap()).collect();
    let odd = |object: pick3d::ObjectRef| object.tag() % 2 == 1;
    let query = scene.query_world().cull(Cull::Back).filter(&odd);
    let one_by_one: Vec<_> = rays.iter().map(|ray| query.cast(ray)).collect();
    assert!(one_by_one.contains(&None) && one_by_one.iter().flatten().count() > 50);
    assert_eq!(query.cast_batch(&rays), one_by_one);
    assert_eq!(query.cast_batch(&[]), []);
}

#[test]
fn bounding_volumes_agree_with_testing_each_object_alone_and_hold_the_surface() {
    let random = &mut Random::new(3);
    let (scene, _) = random_scene(random, 30);
    let alone: Vec<_> = (scene.objects().map(|id| scene.object(id).unwrap()))
        .map(|object| {
            let geometry = scene.geometry(object.geometry().unwrap()).unwrap().clone();
            scene_of(geometry, glam::DMat4::from_cols_array_2d(&object.world_transform()))
        })
        .collect();
    for accuracy in [Accuracy::BoundingBox, Accuracy::BoundingSphere] {
        for _ in 0..500 {
            let origin = random.direction() * 50.0;
            let ray = Ray::new(origin, random.point(5.0) - origin).unwrap();
            let hits = scene.query_world().accuracy(accuracy).cast_all(&ray);
            assert!(hits.is_sorted_by_key(|hit| hit.distance));
            for (number, single) in alone.iter().enumerate() {
                let got = hits.iter().find(|hit| hit.object.index() == number).map(|hit| hit.distance);
                assert_eq!(got, single.query_world().accuracy(accuracy).cast(&ray).map(|hit| hit.distance));
                if let Some(exact) = single.query_world().cast(&ray) {
                    assert!(got.unwrap() <= exact.distance + 1e-9);
                }
            }
        }
    }
}

#[test]
fn a_bounding_sphere_reaches_outside_the_box() {
    let scene = scene_of(square(), shift(0.0, 0.0, 0.0));
    let hit = scene.query_world().accuracy(Accuracy::BoundingSphere).cast(&down(1.2, 0.0)).unwrap();
    let point = DVec3::new(1.2, 0.0, (2.0_f64 - 1.44).sqrt());
    assert_near(hit.point, point, 1e-12);
    assert_near(hit.normal, point.normalize(), 1e-12);
    assert_eq!(hit.face, None);
}

#[test]
fn a_visitor_that_breaks_is_not_called_again() {
    let (scene, _) = random_scene(&mut Random::new(1), 40);
    let mut calls = 0;
    let tag = scene.query_world().cast_each(&down(0.1, 0.2), |hit| {
        calls += 1;
        ControlFlow::Break(hit.tag)
    });
    assert!(tag.is_some() && scene.query_world().cast_all(&down(0.1, 0.2)).len() > 3);
    assert_eq!(calls, 1);
}
