//! Groups of flags that the commands share.

mod camera;
mod model;
mod numbers;
mod probes;
mod rules;

pub(crate) use camera::{Axes, Camera, CameraArguments};
pub(crate) use model::ModelArguments;
pub(crate) use probes::{Probe, ProbeArguments, ProbeEvent};
pub(crate) use rules::RuleArguments;
