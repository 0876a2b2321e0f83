//! Groups of flags that the commands share.

mod camera;
mod hit_filter;
mod inputs;
mod limits;
mod method;
mod model;
pub(crate) mod numbers;
mod region;
mod scene;
mod search;
mod sweep;
mod target;

pub(crate) use camera::{Axes, Camera, CameraArguments};
pub(crate) use hit_filter::HitFilterArguments;
pub(crate) use inputs::{InputArguments, InputEvent, PickInput, Source};
pub(crate) use method::MethodArguments;
pub(crate) use model::ModelArguments;
pub(crate) use region::{RegionArguments, RegionQuery};
pub(crate) use search::{Search, SearchArguments};
pub(crate) use sweep::SweepArguments;
pub(crate) use target::TargetArguments;

/// Where to pick, and what to look for there.
#[derive(clap::Args)]
pub(crate) struct PickArguments {
    #[command(flatten)]
    pub(crate) inputs: InputArguments,
    #[command(flatten)]
    pub(crate) targets: TargetArguments,
    #[command(flatten)]
    pub(crate) search: SearchArguments,
}

impl PickArguments {
    pub(crate) fn search(&self) -> Result<Search, crate::failure::Failure> {
        self.search.search(&self.targets, &self.inputs)
    }

    /// Why an id buffer cannot answer this search, if it cannot.
    pub(crate) fn why_rays_are_needed(&self, search: Search) -> Option<String> {
        let rays_only = self.inputs.flag_for_rays_only().or(self.inputs.all.then_some("--all"));
        match search {
            Search::Ray { .. } | Search::Surfaces => {
                rays_only.map(|flag| format!("cannot go with {flag}, which needs rays"))
            }
            Search::Click { .. } => None,
            Search::Snap { .. } | Search::Objects { .. } => {
                Some("cannot snap to a --target or within a --radius; --click takes a radius".into())
            }
        }
    }
}
