//! From cursors to motions.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};
use pick3d::interact::{Constraint, Drag, Snapping};
use pick3d::{Error, Scene};
use pick3d_testkit::Random;

use crate::{CENTRE, aim, assert_near, on_screen, shift, views_from};

fn from_origin(view: &pick3d::View, press: DVec2, constraint: Result<Constraint, Error>) -> Drag {
    Drag::new(view, press, DVec3::ZERO, constraint.unwrap()).unwrap()
}

#[test]
fn a_screen_drag_keeps_its_depth_and_its_offset() {
    for view in views_from([3.0, 2.0, 9.0]) {
        let (anchor, offset) = (DVec3::new(1.0, -0.5, 2.0), DVec2::new(25.0, -10.0));
        let mut drag =
            Drag::new(&view, on_screen(&view, anchor) + offset, anchor, Constraint::SCREEN).unwrap();
        for cursor in [DVec2::ZERO, CENTRE, DVec2::new(1500.0, -200.0)] {
            let seen = view.project(anchor + shift(&mut drag, &view, cursor)).unwrap();
            assert!((seen.depth - view.project(anchor).unwrap().depth).abs() < 1e-12);
            assert!(DVec2::from(seen.position).distance(cursor - offset) < 1e-9);
        }
    }
}

#[test]
fn axes_planes_and_rings_follow_the_cursor_exactly() {
    let mut random = Random::new(1);
    for _ in 0..200 {
        let (eye, anchor, axis) = (random.direction() * 12.0, random.point(1.0), random.direction());
        if !(0.4..0.9).contains(&axis.dot(eye.normalize()).abs()) {
            continue;
        }
        let (spoke, angle) = (axis.cross(random.direction()).normalize(), random.between(-3.0, 3.0));
        for view in views_from(eye) {
            let at = |offset: DVec3| on_screen(&view, anchor + offset);
            let drag = |from, constraint: Result<_, _>| {
                Drag::new(&view, at(from), anchor, constraint.unwrap()).unwrap()
            };
            assert_near(
                shift(&mut drag(DVec3::ZERO, Constraint::axis(axis)), &view, at(axis * angle)),
                axis * angle,
            );
            assert_near(
                shift(&mut drag(DVec3::ZERO, Constraint::plane(axis)), &view, at(spoke * angle)),
                spoke * angle,
            );
            let turned = DQuat::from_axis_angle(axis, angle) * spoke;
            assert!(
                (aim(&mut drag(spoke, Constraint::round(axis)), &view, at(turned)).angle() - angle).abs()
                    < 1e-9
            );
        }
    }
}

#[test]
fn an_axis_at_the_eye_or_a_plane_edge_on_neither_reverses_nor_jumps() {
    for view in views_from([0.0, 0.0, 10.0]) {
        for tilt in [0.0, 1e-12, 1e-6, 0.01, 0.1, 0.5] {
            let away = DVec3::new(0.0, tilt, -1.0).normalize();
            for constraint in
                [Constraint::axis(away), Constraint::axis(-away), Constraint::plane(away.cross(DVec3::X))]
            {
                let mut drag = from_origin(&view, CENTRE, constraint);
                let path: Vec<f64> = (-1000..1000)
                    .map(|up| shift(&mut drag, &view, CENTRE - DVec2::Y * f64::from(up)).dot(away))
                    .collect();
                for pair in path.windows(2) {
                    assert!(pair[1] > pair[0] && pair[1] - pair[0] < 2.5, "{tilt}: {pair:?}");
                }
                assert!((path[1001] - path[1000]) < 0.2);
                assert!(view.project(away * path[0]).is_some(), "it passed the eye");
            }
        }
    }
}

#[test]
fn two_turns_round_a_ring_are_720_degrees() {
    for view in views_from([2.0, 3.0, 9.0]) {
        for way in [1.0, -1.0] {
            let at = |step: i32| {
                on_screen(&view, DQuat::from_rotation_z(way * TAU * f64::from(step) / 10.0) * DVec3::X)
            };
            let mut drag = from_origin(&view, at(0), Constraint::round(DVec3::Z));
            (1..=20).for_each(|step| _ = aim(&mut drag, &view, at(step)));
            assert!((drag.motion().angle().to_degrees() - way * 720.0).abs() < 1e-9);
            assert_eq!(drag.motion(), aim(&mut drag, &view, CENTRE), "the centre has no bearing");
        }
    }
}

#[test]
fn a_ring_seen_edge_on_turns_with_its_near_side() {
    for view in views_from([0.0, 0.0, 10.0]) {
        let mut drag = from_origin(&view, CENTRE, Constraint::round(DVec3::Y));
        let angles = [-800.0, 40.0, 800.0].map(|x| aim(&mut drag, &view, CENTRE + DVec2::X * x).angle());
        assert_near(angles, [-10.0, 0.5, 10.0]);
    }
}

#[test]
fn steps_count_from_the_start_and_scaling_never_mirrors() {
    let [view, _] = views_from([0.0, 0.0, 10.0]);
    let snapping = Snapping::new().grid(0.5).unwrap().angle(0.25).unwrap().scale(0.25).unwrap();
    let stepping = |press: DVec3, constraint, to: [f64; 3]| {
        let mut drag = from_origin(&view, on_screen(&view, press), constraint);
        drag.set_snapping(snapping);
        aim(&mut drag, &view, on_screen(&view, to))
    };
    let (from, to) = (DVec3::X * 0.9, [2.0, 0.6, 0.0]);
    assert_near(stepping(from, Constraint::plane(DVec3::Z), to).translation(), [1.0, 0.5, 0.0]);
    assert_near(stepping(from, Constraint::axis(DVec3::X), to).translation(), [1.0, 0.0, 0.0]);
    assert_eq!(stepping(from, Constraint::round(DVec3::Z), to).angle(), 0.25);
    assert_eq!(stepping(from, Constraint::stretch(DVec3::X), to).scale(), 2.25);
    assert!((stepping(from, Ok(Constraint::SCALE), [-3.0, 0.0, 0.0]).scale() - 0.25).abs() < 1e-12);
    let mut free = from_origin(&view, CENTRE, Ok(Constraint::SCALE));
    assert!(aim(&mut free, &view, DVec2::ZERO).scale() > 0.0);
}

#[test]
fn the_anchor_stays_under_the_cursor_when_the_view_changes() {
    let ([before, _], [after, _]) = (views_from([0.0, 0.0, 10.0]), views_from([4.0, 1.0, 5.0]));
    let mut drag = Drag::new(&before, on_screen(&before, DVec3::X), DVec3::X, Constraint::SCREEN).unwrap();
    let cursor = DVec2::new(100.0, 50.0);
    assert!(on_screen(&after, DVec3::X + shift(&mut drag, &after, cursor)).distance(cursor) < 1e-9);
}

#[test]
fn bad_input_is_refused() {
    let [view, _] = views_from([0.0, 0.0, 10.0]);
    assert!(Constraint::axis(DVec3::ZERO).is_err() && Constraint::plane(DVec3::NAN).is_err());
    assert!(Snapping::new().grid(-1.0).is_err());
    assert!(Drag::new(&view, CENTRE, DVec3::Z * 20.0, Constraint::SCREEN).is_err());
    let mut drag = from_origin(&view, CENTRE, Ok(Constraint::SCREEN));
    assert!(matches!(drag.aim(&Scene::new().query(&view), DVec2::NAN), Err(Error::NotFinite { .. })));
}
