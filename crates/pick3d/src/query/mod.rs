//! Questions to a scene.

mod bounding;
mod cast;
mod click;
mod explain;
mod gather;
mod hit;
mod holes;
mod instance;
mod leaf_sieve;
mod manner;
mod options;
mod outward;
mod screen_zone;
mod select;
mod sight;
mod snap;
mod ties;
mod trace;
mod volume;

pub use explain::{Candidate, Explanation, Outcome};
pub use hit::Hit;
pub(crate) use instance::Instance;
pub(crate) use options::Scope;
pub use options::{Accuracy, Cull, Query};
pub(crate) use screen_zone::ScreenZone;
pub use snap::{Feature, Snap, Snapped};

#[cfg(test)]
mod simd_levels;
