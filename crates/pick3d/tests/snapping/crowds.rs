//! Snaps among so much that is hidden that they gather the occluders, and narrow their radius.

use glam::{DMat4, DVec2, DVec3};
use pick3d::{Feature, Lens, Ray, Scene, Snap, View};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::{self, Triangles};

use crate::fixtures::*;

/// Balls that run through each other, and all their vertices. Half have holes, and a wall hides those on the left.
fn crowd(random: &mut Random) -> (Scene, Vec<DVec3>) {
    let (ball, mut scene) = (meshes::bumpy_ball(14, 3), Scene::new());
    let wall = meshes::grid(3).map(|point| point * 2.0 + DVec3::new(-2.0, 0.0, 2.0));
    let mut parts = vec![wall];
    parts.extend((0..25).map(|_| {
        let (centre, size) = (random.point(1.0), random.between(0.1, 0.7));
        let (mut ball, has_holes) = (ball.clone().map(|point| point * size + centre), random.chance(0.5));
        ball.indices.retain(|_| !(has_holes && random.chance(0.05)));
        ball
    }));
    for part in &parts {
        add(&mut scene, mesh(part), DMat4::IDENTITY);
    }
    (scene, parts.into_iter().flat_map(|part| part.positions).map(DVec3::from).collect())
}

#[test]
fn the_nearest_visible_element_wins_however_many_are_hidden() {
    let random = &mut Random::new(1);
    let (scene, vertices) = crowd(random);
    let mut found = [0; 2];
    for distance in [6.0, 15.0, 60.0, 150.0] {
        let (eye, lens) = (DVec3::new(0.02, 0.03, 1.0) * distance, Lens::perspective(1.0, 0.1, 1000.0));
        let view = View::look_at(eye, DVec3::ZERO, DVec3::Y, lens, [1000.0; 2]).unwrap();
        let is_visible = |point: DVec3| {
            let hit = scene.query_world().cast(&Ray::new(eye, point - eye).unwrap());
            hit.is_none_or(|hit| hit.distance > point.distance(eye) - 1e-6)
        };
        let position = |point: DVec3| DVec2::from(view.project(point).unwrap().position);
        for _ in 0..12 {
            let (cursor, query) = (position(random.point(1.2)), scene.query(&view));
            let near = vertices.iter().map(|&vertex| (position(vertex).distance(cursor), vertex));
            let visible = near.filter(|&(pixels, vertex)| pixels <= 8.0 && is_visible(vertex));
            let nearest = visible.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, vertex)| vertex.to_array());
            assert_eq!(query.snap(cursor, 8.0, Snap::VERTEX).unwrap().map(|it| it.point), nearest);
            found[usize::from(nearest.is_some())] += 1;

            // Listing them all never narrows the radius.
            for kind in [Snap::MIDPOINT, Snap::EDGE] {
                let all = query.snap_all(cursor, 8.0, kind).unwrap();
                let best = query.snap(cursor, 8.0, kind).unwrap().map_or(f64::INFINITY, |it| it.pixels);
                assert!(all.iter().all(|it| it.pixels > best - 1e-6), "{kind:?} at {cursor}");
                let mut sample = all.iter().step_by(all.len() / 20 + 1);
                assert!(kind == Snap::EDGE || sample.all(|it| is_visible(it.point.into())));
            }
        }
    }
    assert!(found[0] > 2 && found[1] > 10, "{found:?}");
}

fn seen_from_z(triangles: &Triangles) -> (Scene, View) {
    let (mut scene, lens) = (Scene::new(), Lens::perspective(1.0, 0.1, 1000.0));
    add(&mut scene, mesh(triangles), DMat4::IDENTITY);
    (scene, View::look_at(DVec3::Z * 5.0, DVec3::ZERO, DVec3::Y, lens, [1000.0; 2]).unwrap())
}

#[test]
fn no_side_in_range_is_lost_among_slivers_that_lie_side_by_side() {
    let (random, mut found) = (&mut Random::new(2), 0);
    for _ in 0..8 {
        let along = random.direction() * 2.0;
        let sliver = |_| {
            let middle = random.point(0.3);
            [-along, along, along].map(|end| (middle + end + random.point(0.02)).to_array())
        };
        let positions = Vec::from_iter((0..200).flat_map(sliver));
        let indices = (0..200).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
        let slivers = Triangles { positions, indices };
        let (scene, view) = seen_from_z(&slivers);
        let position = |point: DVec3| DVec2::from(view.project(point).unwrap().position);
        for _ in 0..10 {
            let cursor = position(along * random.between(-0.5, 0.5) + random.point(0.3));
            let is_in_range = |ends: &[u32; 2]| {
                let [a, b] = ends.map(|end| position(slivers.positions[end as usize].into()) - cursor);
                a.lerp(b, (a.dot(a - b) / a.distance_squared(b)).clamp(0.0, 1.0)).length() <= 8.0
            };
            let sides = slivers.indices.iter().flat_map(|&[a, b, c]| [[a, b], [a, c], [b, c]]);
            let all = scene.query(&view).x_ray().snap_all(cursor, 8.0, Snap::EDGE).unwrap();
            assert_eq!(all.len(), sides.filter(is_in_range).count(), "at {cursor}");
            found += all.len();
        }
    }
    assert!(found > 1000, "{found}");
}

#[test]
fn the_lowest_of_many_coincident_edges_wins() {
    const COPIES: u32 = 3000;
    let (random, corners) = (&mut Random::new(3), [[-1.0, -1.0, 0.3], [1.0, 1.0, -0.2], [-1.0, 1.0, 0.5]]);
    for _ in 0..4 {
        let lowest = random.below(COPIES as usize) as u32;
        let face = |face| [0, 1, 2].map(|corner| 3 * ((face + COPIES - lowest) % COPIES) + corner);
        let copies = Triangles {
            positions: corners.repeat(COPIES as usize),
            indices: (0..COPIES).map(face).collect(),
        };
        let (scene, view) = seen_from_z(&copies);
        let snap = |kind| scene.query(&view).snap([502.0, 501.0], 8.0, kind).unwrap().unwrap().feature;
        assert_eq!(
            [Snap::MIDPOINT, Snap::EDGE].map(snap),
            [Feature::Midpoint([0, 1]), Feature::Edge([0, 1])]
        );
    }
}
