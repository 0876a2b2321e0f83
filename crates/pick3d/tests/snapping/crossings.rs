//! Real and apparent intersections, against every pair.

use glam::{DMat4, DVec2, DVec3};
use pick3d::{Feature, Lens, Polylines, Ray, Scene, Snap, View};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::*;
use crate::outlines::*;

/// The fractions at which two lines cross.
fn crossing([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Option<[f64; 2]> {
    let fractions = [d - c, b - a].map(|other| (c - a).perp_dot(other) / (b - a).perp_dot(d - c));
    fractions.iter().all(|fraction| (0.0..=1.0).contains(fraction)).then_some(fractions)
}

#[test]
fn wires_in_layers_agree_with_brute_force() {
    let mut counts = [0; 2];
    for seed in 0..16 {
        let (random, mut scene) = (&mut Random::new(seed), Scene::new());
        let (turn, count) = (DMat4::from_quat(random.rotation()), [6, 40][seed as usize % 2]);
        let mut wires = Vec::new();
        // Two objects share each layer, and only wires of one layer meet.
        for layer in [-1.0, -1.0, 0.5, 0.5, 1.0] {
            let transform = random.transform(2.0);
            let mut end = || turn.transform_point3(random.point(2.0).with_z(layer));
            let own: Vec<[DVec3; 2]> = (0..count).map(|_| [end(), end()]).collect();
            let points: Vec<_> =
                own.as_flattened().iter().map(|&it| transform.inverse().transform_point3(it)).collect();
            add(
                &mut scene,
                Polylines::new(&points, (0..count).map(|at| [2 * at, 2 * at + 1])).unwrap(),
                transform,
            );
            wires.extend(own.into_iter().map(|ends| (layer, ends)));
        }
        put(&mut scene, mesh(&meshes::bumpy_ball(12, 1).map(|point| point * 0.8)));
        let lens = [Lens::perspective(0.7, 0.1, 100.0), Lens::orthographic(6.0, 0.1, 100.0)][random.below(2)];
        let (eye, is_perspective) = (DVec3::new(1.0, 2.0, 9.0), lens == Lens::perspective(0.7, 0.1, 100.0));
        let view = View::look_at(eye, DVec3::ZERO, DVec3::Y, lens, [1000.0; 2]).unwrap();
        let depth = |point: DVec3| (eye - point).dot(eye);
        let is_visible = |point: DVec3| {
            let back = if is_perspective { eye - point } else { eye };
            !scene.query_world().cast_any(&Ray::new(point, back).unwrap())
        };
        // The point of each crossing, whether it is apparent, and whether it is visible.
        let mut expected = Vec::new();
        for (at, &(layer, a)) in wires.iter().enumerate() {
            for &(other_layer, b) in &wires[..at] {
                let Some(shares) = crossing(a.map(|it| position(&view, it)), b.map(|it| position(&view, it)))
                else {
                    continue;
                };
                let mut points = [(a, shares[0]), (b, shares[1])].map(|([from, to], share)| {
                    let [near, far] = if is_perspective { [from, to].map(depth) } else { [1.0; 2] };
                    from.lerp(to, share * near / (share * near + (1.0 - share) * far))
                });
                points.sort_by(|a, b| depth(*a).total_cmp(&depth(*b)));
                expected.push((points[0], layer != other_layer, points.into_iter().all(is_visible)));
            }
        }
        for _ in 0..12 {
            let (cursor, radius) = (position(&view, random.point(1.5)), random.between(5.0, 70.0));
            let (is_apparent, x_ray) = (random.chance(0.5), random.chance(0.5));
            let kind = if is_apparent { Snap::APPARENT_INTERSECTION } else { Snap::INTERSECTION };
            let query = scene.query(&view).feature_edges(3.0).unwrap();
            let query = if x_ray { query.x_ray() } else { query };
            let wanted = expected.iter().filter(|it| it.1 == is_apparent && (it.2 || x_ray));
            let mut wanted: Vec<_> =
                wanted.map(|it| (position(&view, it.0).distance(cursor), it.0)).collect();
            wanted.retain(|it| it.0 <= radius);
            wanted.sort_by(|a, b| a.0.total_cmp(&b.0));

            let all = query.snap_all(cursor, radius, kind).unwrap();
            assert_eq!(all.len(), wanted.len(), "seed {seed}, {kind:?} at {cursor}");
            assert!(wanted.iter().all(|it| all.iter().any(|found| it.1.distance(found.point.into()) < 1e-7)));
            assert_eq!(query.snap(cursor, radius, kind).unwrap(), all.first().copied());
            assert!(all.first().is_none_or(|best| best.pixels < wanted[0].0 + 0.01), "seed {seed}");
            counts[usize::from(is_apparent)] += all.len();
        }
    }
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

fn intersections(scene: &Scene) -> Vec<[f64; 3]> {
    let found = snap_everywhere(scene.query(&top_view()).x_ray(), Snap::INTERSECTION);
    let mut points: Vec<_> = found.iter().map(|it| it.point.map(|x| (x * 1e6).round() / 1e6 + 0.0)).collect();
    points.sort_by(|a, b| a.partial_cmp(b).unwrap());
    points.dedup();
    points
}

#[test]
fn edges_that_continue_or_overlap_each_other_do_not_intersect() {
    let mut scene = scene_of(closed_wire(&polygon([0.0; 2], 3.0, 40)), DMat4::IDENTITY);
    put(&mut scene, closed_wire(&polygon([0.0; 2], 3.0, 40)));
    put(&mut scene, closed_wire(&polygon([0.0; 2], 3.0, 27)));
    put(&mut scene, wire(&[[-5.0, 5.0, 0.0], [0.0, 5.0, 0.0], [5.0, 5.0, 0.0]]));
    put(&mut scene, wire(&[[-1.0, 5.0, 0.0], [7.0, 5.0, 0.0]]));
    assert_eq!(intersections(&scene), [[0.0; 3]; 0]);

    put(&mut scene, wire(&[[6.0, 5.0, 0.0], [6.0, 8.0, 0.0], [8.0, 8.0, 0.0]]));
    put(&mut scene, wire(&[[2.0, 0.0, 0.0], [4.0, 0.0, 0.0]]));
    let found = intersections(&scene);
    assert_eq!(found, [[3.0, 0.0, 0.0], [6.0, 5.0, 0.0], [6.0, 8.0, 0.0]]);
}

#[test]
fn among_many_rings_the_few_that_meet_are_found() {
    let rings = (0..64).map(|at| polygon([f64::from(at % 8) - 4.0, f64::from(at / 8) - 4.0], 0.4, 16));
    let mut points: Vec<DVec3> = rings.flatten().map(|point| point.extend(0.0)).collect();
    points.extend([DVec3::new(0.0, 0.0, 0.0), DVec3::new(0.5, 0.0, 0.0)]);
    let loops =
        (0..64).map(|ring| (0..=16).map(|at| 16 * ring + at % 16).collect()).chain([vec![1024, 1025]]);
    let mut scene = scene_of(Polylines::new(&points, loops).unwrap(), DMat4::IDENTITY);
    assert_eq!(intersections(&scene), [[0.4, 0.0, 0.0]]);
    put(&mut scene, wire(&[[1.0, 1.0, 0.0], [1.0, 1.5, 0.0]]));
    assert_eq!(intersections(&scene), [[0.4, 0.0, 0.0], [1.0, 1.4, 0.0]]);
}

#[test]
fn the_two_sides_of_a_crack_do_not_intersect() {
    let (random, mut scene) = (&mut Random::new(1), Scene::new());
    for _ in 0..2 {
        let ellipse = polygon([0.0; 2], 1.0, 64).into_iter().map(|point| point * DVec2::new(8.0, 6.0));
        let noisy: Vec<DVec2> = ellipse.map(|point| point + random.point(0.002).truncate()).collect();
        put(&mut scene, closed_wire(&noisy));
    }
    assert_eq!(intersections(&scene), [[0.0; 3]; 0]);
}

#[test]
fn a_star_of_many_wires_meets_at_its_middle() {
    let points: Vec<_> = polygon([1.0, 2.0], 5.0, 4000).iter().map(|it| it.extend(0.0).as_vec3()).collect();
    let scene =
        scene_of(Polylines::new(&points, (0..2000).map(|at| [at, at + 2000])).unwrap(), DMat4::IDENTITY);
    let view = top_view();
    let found = snap_near(scene.query(&view), &view, [1.0, 2.0, 0.0], Snap::INTERSECTION).unwrap();
    assert_near(found.point, [1.0, 2.0, 0.0], 0.01);
    assert_eq!(snap_near(scene.query(&view), &view, [3.0, 3.0, 0.0], Snap::INTERSECTION), None);
}

#[test]
fn a_beam_crosses_only_the_edges_that_show_beside_it() {
    let (mut scene, cube) = (Scene::new(), mesh(&meshes::cube(2)));
    let upper = add(&mut scene, cube.clone(), shift(0.0, 0.0, 2.0) * scale(5.0, 0.5, 0.5));
    let lower = add(&mut scene, cube, scale(0.5, 5.0, 0.5));
    let view =
        View::look_at([3.0, 4.0, 20.0], [0.0; 3], DVec3::Y, Lens::perspective(0.8, 0.1, 99.0), [1000.0; 2])
            .unwrap();
    let found = snap_everywhere(scene.query(&view), Snap::APPARENT_INTERSECTION);
    // The upper's two outlines, each over three edges of the lower.
    assert_eq!(found.len(), 6, "{found:#?}");
    for snapped in found {
        assert!(matches!(snapped.feature, Feature::ApparentIntersection { other, .. } if other == lower));
        let curves: Vec<_> = snapped.curves(&scene).iter().map(|it| (it.object, it.length)).collect();
        assert_eq!(curves, [(upper, 10.0), (lower, 10.0)]);
    }
}
