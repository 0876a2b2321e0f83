//! Snapping, clicks and cycling, through the public API.

mod clicks;
mod crowds;
mod cycling;
#[path = "../fixtures/mod.rs"]
pub mod fixtures;
mod pitfalls;
mod random_scenes;
