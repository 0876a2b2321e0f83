//! What the gizmo draws, reports and drags.

use glam::{DMat4, DQuat, DVec2, DVec3};
use pick3d::View;
use pick3d::interact::{Gizmo, Handle, Space, Tool};

use crate::{CENTRE, aim, assert_near, on_screen, views_from};

const TOOLS: [Tool; 3] = [Tool::Translate, Tool::Rotate, Tool::Scale];
const YELLOW: [u8; 4] = [255, 220, 0, 255];

fn gizmo(tool: Tool, transform: DMat4) -> Gizmo {
    Gizmo::new(tool, transform.to_cols_array_2d(), Space::Local).unwrap()
}

/// Each handle, with the cursors that reach it.
fn reachable(gizmo: &Gizmo, view: &View) -> Vec<(Handle, DVec2)> {
    let grid =
        (-20..=20).flat_map(|x| (-20..=20).map(move |y| CENTRE + DVec2::new(x.into(), y.into()) * 6.0));
    grid.filter_map(|cursor| Some((gizmo.handle_at(view, cursor).unwrap()?, cursor))).collect()
}

#[test]
fn its_size_on_the_screen_is_constant() {
    for view in [1.0, 10.0, 500.0].into_iter().flat_map(|distance| views_from([0.0, 0.0, distance])) {
        for size in [90.0, 200.0] {
            let gizmo = gizmo(Tool::Translate, DMat4::from_scale(DVec3::splat(size))).size(size).unwrap();
            let corners = gizmo.draw(&view, None).triangles.into_iter().flat_map(|triangle| triangle.corners);
            let reach = corners.map(|corner| on_screen(&view, corner).distance(CENTRE)).fold(0.0, f64::max);
            assert!((reach - size).abs() < 1e-6, "{reach}");
        }
    }
}

#[test]
fn every_handle_can_be_reached_and_is_then_yellow_under_the_cursor() {
    for view in views_from([6.0, 5.0, 7.0]) {
        for (tool, count) in TOOLS.into_iter().zip([7, 4, 7]) {
            let gizmo = gizmo(tool, DMat4::IDENTITY);
            assert!(gizmo.draw(&view, None).lines.iter().all(|line| line.color != YELLOW));
            let handles: std::collections::HashMap<_, _> = reachable(&gizmo, &view).into_iter().collect();
            assert_eq!(handles.len(), count);
            for (handle, cursor) in handles {
                let yellow =
                    gizmo.draw(&view, Some(handle)).lines.into_iter().filter(|line| line.color == YELLOW);
                let mut ends = yellow.flat_map(|line| line.ends);
                assert!(ends.any(|end| on_screen(&view, end).distance(cursor) < 36.0), "{tool:?} {handle:?}");
            }
        }
    }
}

#[test]
fn handles_seen_end_on_fade_and_go() {
    let gizmo = gizmo(Tool::Translate, DMat4::IDENTITY);
    for view in views_from([0.1, 0.1, 10.0]) {
        let stays = [Handle::X, Handle::Y, Handle::XY, Handle::Screen];
        assert!(reachable(&gizmo, &view).iter().all(|(handle, _)| stays.contains(handle)));
        assert!(gizmo.draw(&view, Some(Handle::Z)).lines.iter().any(|line| line.color == YELLOW));
    }
    for view in views_from([2.8, 0.0, 10.0]) {
        assert!(gizmo.draw(&view, None).lines.iter().any(|line| (50..200).contains(&line.color[3])));
    }
    let [view, _] = views_from([0.0, 0.0, 10.0]);
    assert!(gizmo.at([0.0, 0.0, 11.0]).unwrap().draw(&view, None).lines.is_empty());
}

#[test]
fn local_handles_follow_a_turned_mirrored_or_flattened_object() {
    let (turn, [view, _]) = (DQuat::from_rotation_z(0.5), views_from([0.0, 0.0, 10.0]));
    for scale in [[2.0, 3.0, 4.0], [-2.0, 1.0, 1.0], [1.0, 1.0, 0.0], [0.0, 1.0, 1.0]].map(DVec3::from) {
        let transform = DMat4::from_scale_rotation_translation(scale, turn, DVec3::ZERO);
        let x = turn * DVec3::X * scale.x.signum();
        let (press, to) = (on_screen(&view, x), on_screen(&view, x * 3.0));
        let dragged = |tool| {
            let gizmo = gizmo(tool, transform);
            assert_eq!(gizmo.handle_at(&view, press).unwrap(), Some(Handle::X));
            aim(&mut gizmo.drag(&view, press, Handle::X).unwrap(), &view, to)
        };
        assert_near(dragged(Tool::Translate).translation(), x * 2.0);
        let stretch = DMat4::from_cols_array_2d(&dragged(Tool::Scale).matrix());
        assert_near(stretch.transform_point3(x + turn * DVec3::Y), x * 3.0 + turn * DVec3::Y);
    }
    let world = Gizmo::new(Tool::Scale, DMat4::from_quat(turn).to_cols_array_2d(), Space::World);
    assert_eq!(world.unwrap(), gizmo(Tool::Scale, DMat4::IDENTITY));
}

#[test]
fn squares_and_rings_keep_to_their_planes() {
    let [view, _] = views_from([6.0, 5.0, 7.0]);
    let pairs = [(Handle::X, Handle::YZ), (Handle::Y, Handle::ZX), (Handle::Z, Handle::XY)];
    for ((ring, square), axis) in pairs.into_iter().zip(DVec3::AXES) {
        for (tool, handle) in TOOLS.into_iter().zip([square, ring, square]) {
            let mut drag = gizmo(tool, DMat4::IDENTITY).drag(&view, CENTRE + 30.0, handle).unwrap();
            let motion = DMat4::from_cols_array_2d(&aim(&mut drag, &view, DVec2::new(500.0, 310.0)).matrix());
            let moved = motion.transform_point3(DVec3::ONE) - DVec3::ONE;
            assert!(moved.length() > 0.1 && moved.dot(axis).abs() < 1e-12, "{tool:?} {handle:?}");
        }
    }
}
