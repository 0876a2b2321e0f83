//! Groups of faces: as labels, hidden, as targets, and as separate parts.

#[path = "../fixtures/mod.rs"]
pub mod fixtures;
mod hiding;
mod labels;
mod parts;
mod scenes;
mod targets;
