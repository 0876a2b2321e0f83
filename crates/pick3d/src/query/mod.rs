//! Questions to a scene.

mod bounding;
mod cast;
mod explain;
mod hit;
mod options;
mod ties;
mod trace;

pub use explain::{Candidate, Explanation, Outcome};
pub use hit::Hit;
pub use options::{Accuracy, Cull, Query};

#[cfg(test)]
mod simd_levels;
