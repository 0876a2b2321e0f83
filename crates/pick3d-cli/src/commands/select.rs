//! `pick3d select`: what lies in a region of the screen.

use std::path::{Path, PathBuf};

use pick3d::Target;
use pick3d_io::{Export, Format, Loader, Model};

use crate::arguments::{
    CameraArguments, HitFilterArguments, MethodArguments, ModelArguments, RegionArguments, TargetArguments,
};
use crate::failure::Failure;
use crate::output::{OutputArguments, file, notice};
use crate::{geometry, selector};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// Also save the selection: its numbers as .json, its faces as .glb, .obj, .ply or .stl, or its points
    /// with all their columns as .ply, .csv, .xyz, .txt, .las or .laz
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
    }
    let mut renderer = arguments.method.open(region_query.why_rays_are_needed())?;
    let saves_geometry = arguments.export.as_deref().is_some_and(|path| !is_json(path));
    let model = arguments.model.load_with(Loader::new().attributes(saves_geometry))?;
    let is_scan = is_scan(&model);
    // To clean a scan in place is the usual thing, and every column comes through.
    if let Some(path) = arguments.export.as_ref().filter(|_| !(is_scan && saves_geometry)) {
        file::ensure_different(&arguments.model.file, path)?;
    }
    if is_scan && saves_geometry && region_query.target == Target::Object {
        notice::note("clouds are selected whole; give --target vertex to save only some of their points");
    }
    let camera = arguments.camera.frame(model.scene(), &arguments.model.limits)?;
    let mut output = arguments.output.open(model.scene());
    let query = arguments.hit_filter.on_screen(&model, &camera)?;
    let selected = selector::select(&model, query, &region_query, renderer.as_mut())?;
    if let Some(path) = &arguments.export {
        let saved = Export::new(&model, &selected.selection).save_with_warnings(path);
        for warning in saved.map_err(|error| Failure::Input(error.to_string()))? {
            notice::warning(format_args!("{}: {warning}", path.display()));
        }
    }
    output.add(&selected);
    output.flush()
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Whether the file has nothing but points and their columns.
fn is_scan(model: &Model) -> bool {
    use Format::{E57, Las, Laz, Pcd, Ply, Points};
    matches!(model.format(), Points | Ply | Las | Laz | Pcd | E57)
        && model.scene().objects().all(|id| geometry::is_cloud(model.scene(), id))
}
