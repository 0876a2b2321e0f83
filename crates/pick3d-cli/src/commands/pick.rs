//! `pick3d pick`: what lies under or near screen positions, or along rays.

use crate::answer::ProximityAnswer;
use crate::arguments::{
    CameraArguments, HitFilterArguments, InputEvent, MethodArguments, ModelArguments, PickArguments,
    PickInput, SweepArguments,
};
use crate::failure::Failure;
use crate::output::OutputArguments;
use crate::picker::Picker;

#[derive(clap::Args)]
#[command(after_help = "With neither --at nor --ray, the centre of the view is picked.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    #[command(flatten)]
    picks: PickArguments,
    #[command(flatten)]
    sweep: SweepArguments,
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
    let search = arguments.picks.search()?;
    let mut renderer = arguments.method.open(arguments.picks.why_rays_are_needed(search))?;
    let model = arguments.model.load()?;
    let camera = arguments.camera.frame(model.scene(), &arguments.model.limits)?;
    let mut picker =
        Picker::new(&model, &camera, &arguments.hit_filter, &arguments.picks, search, renderer.as_mut())?;
    let mut output = arguments.output.open(model.scene());
    if arguments.picks.inputs.is_empty() {
        output.add(&picker.answer(PickInput::Screen(camera.size.map(|side| f64::from(side) / 2.0)))?);
    }
    let answered = arguments.picks.inputs.for_each(|event| match event {
        InputEvent::Input(PickInput::World(ray)) if arguments.sweep.is_given() => {
            let hit = arguments.sweep.along(&ray, arguments.hit_filter.in_world(&model))?;
            output.add(&ProximityAnswer::of_sweep(&model, ray, hit));
            Ok(())
        }
        InputEvent::Input(input) => picker.answer(input).map(|answer| output.add(&answer)),
        InputEvent::Waiting => output.flush(),
    });
    // The positions before a bad one still get their answers.
    answered.and(output.flush())
}
