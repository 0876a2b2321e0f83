//! Morph targets and linear-blend skinning.

mod baked;
mod fitted;
mod pose;
mod rig;

pub(crate) use fitted::FittedRig;
pub use pose::Pose;
pub use rig::Rig;
