//! `pick3d render`: the shaded view or its id buffer as a PNG, with picks or a selection marked.

use std::path::PathBuf;

use pick3d::id_buffer::{Area, CpuRenderer, IdRenderer};

use crate::arguments::{
    CameraArguments, MethodArguments, ModelArguments, PickArguments, ProbeEvent, RegionArguments,
    RuleArguments,
};
use crate::failure::Failure;
use crate::output::{OutputArguments, file, progress};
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
    /// Draw the id buffer in false colour: a colour for each face, line and point, or each --target object
    #[arg(long)]
    ids: bool,
    #[command(flatten)]
    picks: PickArguments,
    #[command(flatten)]
    region: RegionArguments,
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
    picture::ensure_fits(arguments.camera.size, arguments.model.limits.pixels())?;
    file::ensure_different(&arguments.model.file, &arguments.png)?;
    let search = arguments.picks.search()?;
    let selecting = arguments.region.selecting(&arguments.picks.targets, &arguments.model.limits)?;
    let obstacle = match &selecting {
        Some(selecting) => selecting.buffer_obstacle(),
        None => arguments.picks.buffer_obstacle(search),
    };
    let mut renderer = arguments.method.open(obstacle)?;
    let model = arguments.model.load()?;
    let camera = arguments.camera.frame(model.scene(), &arguments.model.limits)?;
    let mut picker =
        Picker::new(&model, &camera, &arguments.rules, &arguments.picks, search, renderer.as_mut())?;
    let mut output = arguments.output.open(model.scene());
    let mut marks = Marks::default();
    arguments.picks.probes.for_each(|event| {
        let ProbeEvent::Probe(probe) = event else { return Ok(()) };
        let answer = picker.answer(probe)?;
        marks.add_answer(&model, &camera, probe, &answer);
        output.add(&answer);
        Ok(())
    })?;
    let query = arguments.rules.on_screen(&model, &camera)?;
    if let Some(selecting) = selecting {
        let selected = selector::select(&model, query, &selecting, renderer.as_mut())?;
        output.add(&selected);
        marks.set_selected(&model, selecting.region, selected);
    }
    let image = if arguments.ids {
        let plan = query.plan(Area::Viewport, arguments.picks.targets.granularity())?;
        let buffer = progress::show("drawing", |_| match renderer {
            Some(mut renderer) => renderer.render(plan),
            None => Ok(CpuRenderer.render(plan)?),
        })?;
        picture::draw_ids(&buffer, &marks)
    } else {
        picture::draw(model, &camera, &arguments.rules, marks)?
    };
    file::replace(&arguments.png, |out| image.write_png(out))?;
    output.flush()
}
