//! Nearest points, distances and moving balls.

mod arguments;
mod filters;
#[path = "../fixtures/mod.rs"]
#[allow(dead_code, reason = "other test programs share these fixtures")]
pub mod fixtures;
mod random_scenes;
mod shapes;
mod solids;

const ANY: f64 = f64::INFINITY;

#[track_caller]
fn assert_close(got: f64, expected: f64, tolerance: f64) {
    assert!((got - expected).abs() <= tolerance, "got {got}, expected {expected}");
}
