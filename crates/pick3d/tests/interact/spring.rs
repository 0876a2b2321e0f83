//! The spring, against small steps of its equation.

use std::f64::consts::TAU;

use glam::DVec3;
use pick3d::interact::Spring;

use crate::assert_near;

fn spring(damping: f64) -> Spring {
    Spring::new(DVec3::ZERO).unwrap().frequency(2.0).unwrap().damping(damping).unwrap()
}

/// Out, round a corner, and then still.
fn cursor(seconds: f64) -> DVec3 {
    DVec3::new(seconds.min(0.3) * 10.0, (seconds - 0.3).clamp(0.0, 0.2) * -5.0, 0.0)
}

/// Where it is after each tenth of a second.
fn path(mut spring: Spring, rate: u32) -> Vec<[f64; 3]> {
    let frame =
        |frame| spring.follow(cursor(f64::from(frame) / f64::from(rate)), 1.0 / f64::from(rate)).unwrap();
    (1..=rate)
        .map(frame)
        .collect::<Vec<_>>()
        .chunks(rate as usize / 10)
        .map(|tenth| tenth[tenth.len() - 1])
        .collect()
}

#[test]
fn the_path_is_the_same_at_30_and_240_frames_a_second_and_obeys_the_equation() {
    for damping in [0.0, 0.3, 1.0 - 1e-12, 1.0, 1.0 + 1e-12, 4.0] {
        let (mut position, mut velocity, rate, step) = (DVec3::ZERO, DVec3::ZERO, 2.0 * TAU, 1e-5);
        for (tenth, (slow, fast)) in
            (0..).zip(path(spring(damping), 30).into_iter().zip(path(spring(damping), 240)))
        {
            assert_near(slow, fast);
            for tick in tenth * 10_000..(tenth + 1) * 10_000 {
                let pull = (cursor(f64::from(tick) * step) - position) * (rate * rate);
                velocity += (pull - velocity * (2.0 * damping * rate)) * step;
                position += velocity * step;
            }
            assert!(position.distance(slow.into()) < 1e-3, "{damping}: {position} is not {slow:?}");
        }
    }
}

#[test]
fn a_long_frame_does_not_overshoot() {
    for damping in [1.0, 50.0] {
        for first in [0.0, 1e-300, 1.0 / 60.0, 2.0] {
            let mut spring = spring(damping);
            let path = [first, 0.1, 2.0, 1e6].map(|seconds| spring.follow(DVec3::X, seconds).unwrap()[0]);
            assert!(path.is_sorted() && path[0] > -f64::EPSILON && path[3] == 1.0, "{path:?}");
            assert!(spring.is_settled(1e-9));
        }
    }
}

#[test]
fn bad_input_changes_nothing() {
    let mut tried = spring(1.0);
    assert!(tried.follow(DVec3::NAN, 0.1).is_err() && tried.follow(DVec3::X, -0.1).is_err());
    assert!(tried.frequency(0.0).is_err() && tried.damping(-1.0).is_err());
    assert_eq!(tried, spring(1.0));
}
