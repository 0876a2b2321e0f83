//! `pick3d nearest`: the point of the model that is nearest to each of some points.

use pick3d::Geometry;

use crate::answer::ProximityAnswer;
use crate::arguments::{InputEvent, ModelArguments, Source, numbers};
use crate::failure::Failure;
use crate::geometry;
use crate::output::{OutputArguments, notice};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// A point in the world; repeatable. With '-', one a line from standard input
    #[arg(long, value_name = "X,Y,Z", required = true, value_parser = Source::<3>::parse, allow_hyphen_values = true)]
    point: Vec<Source<3>>,
    /// Find nothing that is farther away than this
    #[arg(long, value_name = "D", value_parser = numbers::not_negative, allow_hyphen_values = true)]
    within: Option<f64>,
    /// List this many of the nearest points of clouds, and see nothing else
    #[arg(long, value_name = "K")]
    count: Option<usize>,
    /// Make the distance negative inside a solid
    #[arg(long, conflicts_with = "count")]
    signed: bool,
    #[command(flatten)]
    output: OutputArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let model = arguments.model.load()?;
    let (query, limit) = (model.scene().query_world(), arguments.within.unwrap_or(f64::INFINITY));
    let has_points =
        |id| matches!(geometry::of(model.scene(), id), Some(Geometry::PointCloud(_) | Geometry::Marker(_)));
    if arguments.count.is_some() && !model.scene().objects().any(has_points) {
        notice::warning("--count finds only the points of clouds and markers, and the model has none");
    }
    let mut output = arguments.output.open(model.scene());
    let mut answer = |event| {
        let InputEvent::Input(point) = event else { return output.flush() };
        let hits = match arguments.count {
            Some(count) => query.nearest_points(point, count, limit)?,
            None if arguments.signed => Vec::from_iter(query.signed_distance(point, limit)?),
            None => Vec::from_iter(query.nearest(point, limit)?),
        };
        output.add(&ProximityAnswer::of_point(&model, point, hits));
        Ok(())
    };
    let answered = arguments.point.iter().try_for_each(|source| source.for_each(&mut answer));
    // The points before a bad one still get their answers.
    answered.and(output.flush())
}
