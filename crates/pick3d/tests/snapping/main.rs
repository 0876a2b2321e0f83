//! Snapping, clicks and cycling, through the public API.

mod arcs;
mod clicks;
mod crossings;
mod crowds;
mod cycling;
#[path = "../fixtures/mod.rs"]
pub mod fixtures;
mod measuring;
mod outlines;
mod pitfalls;
mod random_scenes;
