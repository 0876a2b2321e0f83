//! Numbers, boxes and transforms, below everything else.

mod input;

pub use input::Scalar;
pub(crate) use input::{finite_vec3, vec3};
