//! Exact, fast picking for any 3D engine.

mod error;
pub mod intersect;
mod math;

pub use error::Error;
pub use intersect::ray::{Ray, Side};
pub use math::Scalar;
