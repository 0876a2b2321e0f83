//! `pick3d select`: what lies in a region of the screen.

use std::path::PathBuf;

use pick3d_io::Export;

use crate::arguments::{
    CameraArguments, HitFilterArguments, MethodArguments, ModelArguments, RegionArguments, TargetArguments,
};
use crate::failure::Failure;
use crate::output::{OutputArguments, file};
use crate::selector;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// Also save the selection as .json, or its faces in world space as .obj, .ply or .stl
    #[arg(short = 'o', long = "output", value_name = "OUT")]
    export: Option<PathBuf>,
    #[command(flatten)]
    region: RegionArguments,
    #[command(flatten)]
    targets: TargetArguments,
    #[command(flatten)]
    hit_filter: HitFilterArguments,
    #[command(flatten)]
    method: MethodArguments,
    #[command(flatten)]
    camera: CameraArguments,
    #[command(flatten)]
    output: OutputArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let no_region = || Failure::Usage("give a region: --rect, --lasso, --circle or --brush".into());
    let region_query =
        arguments.region.region_query(&arguments.targets, &arguments.model.limits)?.ok_or_else(no_region)?;
    if let Some(path) = &arguments.export {
        Export::check_extension(path).map_err(|error| Failure::Usage(error.to_string()))?;
        file::ensure_different(&arguments.model.file, path)?;
    }
    let mut renderer = arguments.method.open(region_query.why_rays_are_needed())?;
    let model = arguments.model.load()?;
    let camera = arguments.camera.frame(model.scene(), &arguments.model.limits)?;
    let mut output = arguments.output.open(model.scene());
    let query = arguments.hit_filter.on_screen(&model, &camera)?;
    let selected = selector::select(&model, query, &region_query, renderer.as_mut())?;
    if let Some(path) = &arguments.export {
        Export::new(&model, &selected.selection)
            .save(path)
            .map_err(|error| Failure::Input(error.to_string()))?;
    }
    output.add(&selected);
    output.flush()
}
