//! Groups of flags that the commands share.

mod camera;
mod limits;
mod method;
mod model;
mod numbers;
mod probes;
mod region;
mod rules;
mod search;
mod staging;
mod target;

pub(crate) use camera::{Axes, Camera, CameraArguments};
pub(crate) use method::MethodArguments;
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

    /// Why an id buffer cannot answer this search, if it cannot.
    pub(crate) fn buffer_obstacle(&self, search: Search) -> Option<String> {
        let rays_only = self.probes.flag_for_rays_only().or(self.probes.all.then_some("--all"));
        match search {
            Search::Ray { .. } => rays_only.map(|flag| format!("cannot go with {flag}, which needs rays")),
            Search::Click { .. } => None,
            Search::Snap { .. } | Search::Objects { .. } => {
                Some("cannot snap to a --target or within a --radius; --click takes a radius".into())
            }
        }
    }
}
