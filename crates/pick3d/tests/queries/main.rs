//! Scenes and queries, through the public API.

mod allocation;
mod bad_input;
mod filters;
mod fixtures;
mod random_rays;
mod ray_pitfalls;
mod views;
mod watertight;
