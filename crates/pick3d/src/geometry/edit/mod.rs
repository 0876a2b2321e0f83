//! Changing a mesh's vertices and faces in place.

#[allow(dead_code)]
mod renumbering;

pub use renumbering::Renumbering;
