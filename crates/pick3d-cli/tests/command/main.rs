//! End-to-end tests, which run the `pick3d` binary as a user would.

mod bake;
mod camera;
mod clouds;
mod completions;
mod groups;
mod harness;
mod info;
mod method;
mod nearness;
mod pick;
mod refusals;
mod render;
mod scene_flags;
mod select;
mod snap;
mod streams;
