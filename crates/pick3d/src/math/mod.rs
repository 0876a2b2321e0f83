//! Numbers, boxes and transforms, below everything else.

pub(crate) mod bits;
mod bounds;
pub(crate) mod buffer;
pub(crate) mod convex;
mod exact;
pub(crate) mod gjk;
mod input;
pub(crate) mod magnitude;
pub(crate) mod memory;
mod overlap;
mod parallel;
mod placement;
mod revision;
pub(crate) mod simd;
pub(crate) mod triangulate;

pub(crate) use bounds::Bounds;
pub(crate) use buffer::Buffer;
pub(crate) use exact::{triple_product, turn};
pub use input::Scalar;
pub(crate) use input::{affine, columns, finite_vec2, finite_vec3, mat4, vec2, vec3};
pub(crate) use overlap::Overlap;
pub(crate) use parallel::Threads;
pub(crate) use placement::Placement;
pub(crate) use revision::Revision;
