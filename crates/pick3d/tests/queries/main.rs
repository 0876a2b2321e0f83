//! Scenes and queries, through the public API.

mod allocation;
mod bad_input;
mod bindings;
mod filters;
#[path = "../fixtures/mod.rs"]
pub mod fixtures;
mod random_rays;
mod ray_pitfalls;
mod views;
mod watertight;
