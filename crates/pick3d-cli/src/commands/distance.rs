//! `pick3d distance`: the gap between two objects.

use pick3d::ObjectId;
use pick3d_io::Model;

use crate::answer::GapAnswer;
use crate::arguments::ModelArguments;
use crate::failure::Failure;
use crate::output::OutputArguments;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// An object, which counts with its descendants. If several have its name, give the id that `info` lists
    #[arg(long, value_name = "NAME|ID", allow_hyphen_values = true)]
    from: String,
    /// The other object
    #[arg(long, value_name = "NAME|ID", allow_hyphen_values = true)]
    to: String,
    #[command(flatten)]
    output: OutputArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let model = arguments.model.load()?;
    let file = arguments.model.file.display();
    let find = |wanted| find(&model, wanted).map_err(|why| Failure::Usage(format!("{file} has {why}")));
    let gap =
        model.scene().query_world().distance(find(&arguments.from)?, find(&arguments.to)?, f64::INFINITY)?;
    let mut output = arguments.output.open(model.scene());
    output.add(&GapAnswer::new(&model, gap));
    output.flush()
}

/// A name goes before an id. An object's other pieces are its children, so they count with it.
fn find(model: &Model, wanted: &str) -> Result<ObjectId, String> {
    // A message lists this many ids.
    const MAX_LISTED: usize = 12;
    let scene = model.scene();
    let owners = || scene.objects().filter(|&id| model.owner(id) == id);
    let named: Vec<_> = owners().filter(|&id| scene.object(id).is_ok_and(|it| it.name() == wanted)).collect();
    match named[..] {
        [id] => Ok(id),
        [] => owners()
            .find(|id| wanted.parse() == Ok(id.index()))
            .ok_or_else(|| format!("no object {wanted:?}")),
        _ => {
            let ids: Vec<_> = named.iter().take(MAX_LISTED).map(|id| id.index().to_string()).collect();
            Err(format!("{} objects named {wanted:?}; give an id, such as {}", named.len(), ids.join(", ")))
        }
    }
}
