//! Numbers, boxes and transforms, below everything else.

mod input;
pub(crate) mod magnitude;
pub(crate) mod triangulate;

pub use input::Scalar;
pub(crate) use input::{finite_vec3, vec3};
