//! Groups of flags that the commands share.

mod camera;
mod model;
mod numbers;
mod probes;
mod region;
mod rules;
mod search;
mod staging;
mod target;

pub(crate) use camera::{Axes, Camera, CameraArguments};
pub(crate) use model::ModelArguments;
pub(crate) use probes::{Probe, ProbeArguments, ProbeEvent};
pub(crate) use region::{RegionArguments, Selecting};
pub(crate) use rules::RuleArguments;
pub(crate) use search::{Search, SearchArguments};
pub(crate) use target::TargetArguments;

/// Where to pick, and what to look for there.
#[derive(clap::Args)]
pub(crate) struct PickArguments {
    #[command(flatten)]
    pub(crate) probes: ProbeArguments,
    #[command(flatten)]
    pub(crate) targets: TargetArguments,
    #[command(flatten)]
    pub(crate) search: SearchArguments,
}

impl PickArguments {
    pub(crate) fn search(&self) -> Result<Search, crate::failure::Failure> {
        self.search.search(&self.targets, &self.probes)
    }
}
