//! `pick3d render`: the shaded view as a PNG, with picks marked.

use std::path::PathBuf;

use crate::arguments::{CameraArguments, ModelArguments, Probe, ProbeArguments, ProbeEvent, RuleArguments};
use crate::failure::Failure;
use crate::output::{OutputArguments, file};
use crate::picker::Picker;
use crate::picture::{self, Marks};

#[derive(clap::Args)]
#[command(after_help = "With neither --at nor --ray, nothing is marked.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// The PNG file to write
    #[arg(short = 'o', long = "output", value_name = "OUT.png")]
    png: PathBuf,
    #[command(flatten)]
    probes: ProbeArguments,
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
    let model = arguments.model.load()?;
    let camera = arguments.camera.frame(model.scene())?;
    let mut picker = Picker::new(&model, &camera, &arguments.rules, &arguments.probes);
    let mut output = arguments.output.open(model.scene());
    let mut marks = Marks::default();
    arguments.probes.for_each(|event| {
        let ProbeEvent::Probe(probe) = event else { return Ok(()) };
        let answer = picker.answer(probe)?;
        for hit in answer.hits() {
            marks.objects.insert(hit.object);
            marks.faces.extend(hit.face.map(|face| (hit.object, face)));
        }
        match probe {
            Probe::Screen(position) => marks.positions.push(position),
            Probe::World(_) => {
                let on_screen = answer.hits().filter_map(|hit| camera.view.project(hit.point));
                marks.positions.extend(on_screen.map(|point| point.position));
            }
        }
        output.add(&answer);
        Ok(())
    })?;
    let image = picture::draw(&model, &camera, &arguments.rules, &marks)?;
    file::replace(&arguments.png, |out| image.write_png(out))?;
    output.flush()
}
