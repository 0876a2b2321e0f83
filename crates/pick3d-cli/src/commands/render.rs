//! `pick3d render`: the shaded view or its id buffer as a PNG, with picks or a selection marked.

use std::path::PathBuf;

use pick3d::id_buffer::{Area, CpuRenderer, IdRenderer};

use crate::arguments::{
    CameraArguments, HitFilterArguments, InputEvent, MethodArguments, ModelArguments, PickArguments,
    RegionArguments,
};
use crate::failure::Failure;
use crate::output::{OutputArguments, file, progress};
use crate::picker::Picker;
use crate::picture::{self, Highlights};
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
    hit_filter: HitFilterArguments,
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
    let region_query = arguments.region.region_query(&arguments.picks.targets, &arguments.model.limits)?;
    let needs_rays = match &region_query {
        Some(region_query) => region_query.why_rays_are_needed(),
        None => arguments.picks.why_rays_are_needed(search),
    };
    let mut renderer = arguments.method.open(needs_rays)?;
    let model = arguments.model.load()?;
    let camera = arguments.camera.frame(model.scene(), &arguments.model.limits)?;
    let mut picker =
        Picker::new(&model, &camera, &arguments.hit_filter, &arguments.picks, search, renderer.as_mut())?;
    let mut output = arguments.output.open(model.scene());
    let mut highlights = Highlights::default();
    arguments.picks.inputs.for_each(|event| {
        let InputEvent::Input(input) = event else { return Ok(()) };
        let answer = picker.answer(input)?;
        highlights.add_answer(&model, &camera, input, &answer);
        output.add(&answer);
        Ok(())
    })?;
    let query = arguments.hit_filter.on_screen(&model, &camera)?;
    if let Some(region_query) = region_query {
        let selected = selector::select(&model, query, &region_query, renderer.as_mut())?;
        output.add(&selected);
        highlights.set_selected(&model, region_query.region, selected);
    }
    let image = if arguments.ids {
        let plan = query.plan(Area::Viewport, arguments.picks.targets.granularity())?;
        let buffer = progress::show("drawing", |_| match renderer {
            Some(mut renderer) => renderer.render(plan),
            None => Ok(CpuRenderer.render(plan)?),
        })?;
        picture::draw_ids(&buffer, &highlights)
    } else {
        picture::draw(model, &camera, &arguments.hit_filter, highlights)?
    };
    file::replace(&arguments.png, |out| image.write_png(out))?;
    output.flush()
}
