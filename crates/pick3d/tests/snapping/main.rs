//! Snapping, clicks and cycling, through the public API.

mod arcs;
mod caps;
mod clicks;
mod crossings;
mod crowds;
mod cycling;
mod drawn_things;
mod face_centres;
#[path = "../fixtures/mod.rs"]
pub mod fixtures;
mod measuring;
mod outlines;
mod pitfalls;
mod random_clicks;
mod random_scenes;
