//! Snaps among so much that is hidden that they gather the occluders, and narrow their radius.

use glam::{DMat4, DVec2, DVec3};
use pick3d::{Lens, Ray, Scene, Snap, View};
use pick3d_testkit::{Random, meshes};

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
