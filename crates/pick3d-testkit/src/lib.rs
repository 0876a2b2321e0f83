//! Generated meshes and brute-force references for pick3d's tests and benchmarks.
//!
//! Nothing here depends on `pick3d`, so a fault there cannot hide in its own reference.

pub mod meshes;
pub mod proximity;
mod random;
pub mod reference;
pub mod screen;

pub use random::Random;
