//! `pick3d select`: what lies in a region of the screen.

use crate::arguments::{
    CameraArguments, MethodArguments, ModelArguments, RegionArguments, RuleArguments, TargetArguments,
};
use crate::failure::Failure;
use crate::output::OutputArguments;
use crate::selector;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    #[command(flatten)]
    region: RegionArguments,
    #[command(flatten)]
    targets: TargetArguments,
    #[command(flatten)]
    rules: RuleArguments,
    #[command(flatten)]
    method: MethodArguments,
    #[command(flatten)]
    camera: CameraArguments,
    #[command(flatten)]
    output: OutputArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let no_region = || Failure::Usage("give a region: --rect, --lasso, --circle or --brush".into());
    let selecting = arguments.region.selecting(&arguments.targets)?.ok_or_else(no_region)?;
    let mut renderer = arguments.method.open(selecting.buffer_obstacle())?;
    let model = arguments.model.load()?;
    let camera = arguments.camera.frame(model.scene())?;
    let mut output = arguments.output.open(model.scene());
    let query = arguments.rules.on_screen(&model, &camera)?;
    output.add(&selector::select(&model, query, &selecting, renderer.as_mut())?);
    output.flush()
}
