use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DVec2, DVec3, dvec2};
use pick3d_testkit::Random;

use super::Triangulator;

fn flat(outline: &[DVec2]) -> Vec<DVec3> {
    outline.iter().map(|point| point.extend(0.0)).collect()
}

fn outline_of(points: &[[i32; 2]]) -> Vec<DVec2> {
    points.iter().map(|&[x, y]| dvec2(x.into(), y.into())).collect()
}

/// Triangulates, and checks what holds for any input: the count, and that the triangles' outline is the polygon.
fn triangles_of(triangulator: &mut Triangulator, corners: &[DVec3]) -> Vec<[usize; 3]> {
    let mut triangles = Vec::new();
    triangulator.triangulate(corners, |triangle| triangles.push(triangle));
    assert_eq!(triangles.len(), corners.len() - 2);
    let sides = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let reversed_edges = (0..corners.len()).map(|corner| ((corner + 1) % corners.len(), corner));
    let mut balance = HashMap::new();
    for (from, to) in sides.chain(reversed_edges) {
        *balance.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 };
    }
    assert!(balance.values().all(|&count| count == 0), "an edge is lost or reversed");
    triangles
}

/// Triangles with the polygon's outline cover it exactly once if none of them is turned over.
fn least_area(outline: &[DVec2], corners: &[DVec3]) -> f64 {
    let area = |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).perp_dot(outline[c] - outline[a]);
    triangles_of(&mut Triangulator::default(), corners).into_iter().map(area).fold(f64::INFINITY, f64::min)
}

fn round(count: usize, mut radius: impl FnMut(usize) -> f64) -> Vec<DVec2> {
    (0..count).map(|i| DVec2::from_angle(TAU * i as f64 / count as f64) * radius(i)).collect()
}

fn comb(teeth: i32) -> Vec<DVec2> {
    let tooth = |i: i32| [[2 * i + 1, 0], [2 * i + 1, 1000], [2 * i, 1000], [2 * i, 0]];
    outline_of(
        &[[0, -1], [2 * teeth - 1, -1]]
            .into_iter()
            .chain((0..teeth).rev().flat_map(tooth))
            .collect::<Vec<_>>(),
    )
}

fn spiral(steps: usize, steps_per_turn: f64) -> Vec<DVec2> {
    let at = |step: usize, offset: f64| {
        let turns = step as f64 / steps_per_turn;
        DVec2::from_angle(TAU * turns) * (turns + offset)
    };
    (0..steps).map(|step| at(step, 1.5)).chain((0..steps).rev().map(|step| at(step, 1.0))).collect()
}

/// The outline of grid cells joined one by one, with a slit wherever two touch without having been joined.
fn maze(random: &mut Random, cells: usize) -> Vec<DVec2> {
    let mut outline = outline_of(&[[0, 0], [1, 0], [1, 1], [0, 1]]);
    let mut centers = vec![dvec2(0.5, 0.5)];
    while centers.len() < cells {
        let edge = random.below(outline.len());
        let (a, b) = (outline[edge], outline[(edge + 1) % outline.len()]);
        let outward = (a - b).perp();
        let center = (a + b + outward) / 2.0;
        if !centers.contains(&center) {
            centers.push(center);
            outline.splice(edge + 1..edge + 1, [a + outward, b + outward]);
        }
    }
    outline
}

#[test]
fn convex_polygons_are_fans_from_the_first_corner() {
    for count in 3..12 {
        let fan: Vec<_> = (2..count).map(|corner| [0, corner - 1, corner]).collect();
        assert_eq!(triangles_of(&mut Triangulator::default(), &flat(&round(count, |_| 1.0))), fan);
    }
}

#[test]
fn fewer_than_three_corners_give_nothing() {
    for count in 0..3 {
        Triangulator::default().triangulate(&[DVec3::X; 2][..count], |triangle| panic!("{triangle:?}"));
    }
}

#[test]
fn notches_and_straight_runs_leave_no_flipped_or_empty_triangle() {
    let dart = outline_of(&[[0, 0], [2, 1], [4, 0], [2, 4]]);
    let split_edge = outline_of(&[[0, 0], [1, 0], [3, 0], [1, 2]]);
    let ell = outline_of(&[[0, 0], [1, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2], [0, 1]]);
    let keyhole =
        outline_of(&[[0, 0], [9, 0], [9, 9], [0, 9], [0, 0], [3, 3], [3, 6], [6, 6], [6, 3], [3, 3]]);
    for mut outline in [dart, split_edge, ell, keyhole, comb(5)] {
        for _ in 0..outline.len() {
            outline.rotate_left(1);
            let oblique: Vec<_> =
                outline.iter().map(|p| DVec3::new(p.x + p.y, 3.0 * p.y - p.x, p.x)).collect();
            assert!(least_area(&outline, &flat(&outline)) > 0.0, "{outline:?}");
            assert!(least_area(&outline, &oblique) > 0.0, "{outline:?}");
        }
    }
}

#[test]
fn outlines_that_touch_themselves_or_repeat_corners_are_not_overlapped() {
    let mut random = Random::new(1);
    for cells in (2..60).cycle().take(1500) {
        let mut outline = maze(&mut random, cells);
        for _ in 0..random.below(4) {
            let corner = random.below(outline.len());
            outline.insert(corner, outline[corner]);
        }
        assert!(least_area(&outline, &flat(&outline)) >= 0.0, "{outline:?}");
        let turned = random.rotation();
        let corners: Vec<_> = outline.iter().map(|point| turned * point.extend(0.0)).collect();
        assert!(least_area(&outline, &corners) >= 0.0, "{turned} {outline:?}");
    }
}

#[test]
fn lobes_that_share_a_corner_are_not_joined() {
    for petals in 2..9 {
        let rim = round(8 * petals, |i| 1.0 + (i % 3) as f64);
        let outline: Vec<_> =
            rim.chunks(2).take(petals).flat_map(|tips| [DVec2::ZERO, tips[0], tips[1]]).collect();
        assert!(least_area(&outline, &flat(&outline)) >= 0.0, "{outline:?}");
    }
}

#[test]
fn scale_place_and_facing_do_not_matter() {
    let mut random = Random::new(2);
    for (scale, reach) in [(1.0, 0.0), (1e-200, 1.0), (1e200, 1.0), (0.01, 5e8)] {
        for count in 4..100 {
            let outline = round(count, |_| random.between(0.2, 1.0));
            let (transform, offset) = (random.transform(1.0), random.point(1.0) * reach);
            let place = |point: &DVec2| (transform.transform_point3(point.extend(0.0)) + offset) * scale;
            assert!(least_area(&outline, &outline.iter().map(place).collect::<Vec<_>>()) > -1e-6);
        }
    }
}

#[test]
fn a_warped_polygon_does_not_fold() {
    let mut random = Random::new(3);
    for _ in 0..200 {
        // Opposite corners are lifted alike, which leaves the mean normal along z.
        let half: Vec<_> = (0..8).map(|_| (random.between(0.3, 1.0), random.between(-0.5, 0.5))).collect();
        let outline = round(16, |i| half[i % 8].0);
        let turned = random.rotation();
        let corners: Vec<_> = (0..16).map(|i| turned * outline[i].extend(half[i % 8].1)).collect();
        assert!(least_area(&outline, &corners) > -1e-12);
    }
}

#[test]
fn broken_polygons_keep_their_edges_and_triangle_count() {
    let mut random = Random::new(4);
    let mut triangulator = Triangulator::default();
    for count in 3..150 {
        let tangle: Vec<_> = (0..count).map(|_| random.point(1.0)).collect();
        triangles_of(&mut triangulator, &tangle);
        triangles_of(
            &mut triangulator,
            &tangle.iter().map(|corner| (corner * 2.0).round()).collect::<Vec<_>>(),
        );
        triangles_of(
            &mut triangulator,
            &tangle.iter().map(|corner| tangle[0] * corner.x).collect::<Vec<_>>(),
        );
        triangles_of(&mut triangulator, &vec![DVec3::ONE; count]);
        for bad in [f64::NAN, f64::INFINITY, f64::MAX, f64::MIN_POSITIVE] {
            let mut corners = tangle.clone();
            corners[random.below(count)].y = bad;
            triangles_of(&mut triangulator, &corners);
        }
    }
}

/// Quadratic work would be ten billion steps for each of these.
#[test]
fn a_hundred_thousand_corners_finish() {
    let mut random = Random::new(5);
    let flower = round(66_000, |_| 1.0).chunks(2).flat_map(|tips| [DVec2::ZERO, tips[0], tips[1]]).collect();
    let outlines = [
        ("convex", round(100_000, |_| 1.0)),
        ("star", round(100_000, |i| if i % 2 == 0 { 1.0 } else { 0.1 })),
        ("ragged star", round(100_000, |_| random.between(0.1, 1.0))),
        ("comb", comb(25_000)),
        ("diagonal comb", comb(25_000).iter().map(|point| point + point.perp()).collect()),
        ("smooth spiral", spiral(50_000, 500.0)),
        ("square spiral", spiral(50_000, 4.0)),
        ("flower", flower),
    ];
    for (name, outline) in outlines {
        assert!(least_area(&outline, &flat(&outline)) > -1e-9, "{name}");
    }
    let tangle: Vec<_> = (0..100_000).map(|_| random.point(1.0)).collect();
    triangles_of(&mut Triangulator::default(), &tangle);
}
