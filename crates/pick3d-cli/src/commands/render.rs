//! `pick3d render`: the shaded view as a PNG, with picks or a selection marked.

use std::path::PathBuf;

use crate::arguments::{
    CameraArguments, ModelArguments, PickArguments, ProbeEvent, RegionArguments, RuleArguments,
};
use crate::failure::Failure;
use crate::output::{OutputArguments, file};
use crate::picker::Picker;
use crate::picture::{self, Marks};
use crate::selector;

#[derive(clap::Args)]
#[command(after_help = "With no --at, --ray or region, nothing is marked.")]
#[command(mut_group("region", |region| region.conflicts_with_all(["at", "ray", "click", "x_ray"])))]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// The PNG file to write
    #[arg(short = 'o', long = "output", value_name = "OUT.png")]
    png: PathBuf,
    #[command(flatten)]
    picks: PickArguments,
    #[command(flatten)]
    region: RegionArguments,
    #[command(flatten)]
    rules: RuleArguments,
    #[command(flatten)]
    camera: CameraArguments,
    #[command(flatten)]
    output: OutputArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    picture::ensure_fits(arguments.camera.size)?;
    file::ensure_different(&arguments.model.file, &arguments.png)?;
    let search = arguments.picks.search()?;
    let selecting = arguments.region.selecting(&arguments.picks.targets)?;
    let model = arguments.model.load()?;
    let camera = arguments.camera.frame(model.scene())?;
    let mut picker = Picker::new(&model, &camera, &arguments.rules, &arguments.picks, search)?;
    let mut output = arguments.output.open(model.scene());
    let mut marks = Marks::default();
    arguments.picks.probes.for_each(|event| {
        let ProbeEvent::Probe(probe) = event else { return Ok(()) };
        let answer = picker.answer(probe)?;
        marks.add_answer(&model, &camera, probe, &answer);
        output.add(&answer);
        Ok(())
    })?;
    if let Some(selecting) = selecting {
        let selected = selector::select(&model, arguments.rules.on_screen(&model, &camera)?, &selecting)?;
        output.add(&selected);
        marks.set_selected(&model, selecting.region, selected);
    }
    let image = picture::draw(model, &camera, &arguments.rules, marks)?;
    file::replace(&arguments.png, |out| image.write_png(out))?;
    output.flush()
}
