//! The flags that say what can be seen and hit.

use pick3d::{Cull, Query};
use pick3d_io::Model;

use super::camera::Camera;
use super::numbers;

#[derive(Clone, Copy, clap::ValueEnum)]
enum CullFlag {
    None,
    Back,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What can be hit")]
pub(crate) struct HitFilterArguments {
    /// The side of faces that rays pass through
    #[arg(long, value_name = "SIDE", default_value = "none")]
    cull: CullFlag,
    /// Take a cloud's points as discs of this diameter, which hide what is behind them
    #[arg(long, value_name = "PX", value_parser = numbers::positive, allow_hyphen_values = true)]
    pub(crate) point_size: Option<f64>,
}

impl HitFilterArguments {
    pub(crate) fn on_screen<'a>(
        &self,
        model: &'a Model,
        camera: &'a Camera,
    ) -> Result<Query<'a>, pick3d::Error> {
        let query = self.culling(model.scene().query(&camera.view));
        self.point_size.map_or(Ok(query), |size| query.point_size(size))
    }

    pub(crate) fn in_world<'a>(&self, model: &'a Model) -> Query<'a, ()> {
        self.culling(model.scene().query_world())
    }

    fn culling<'a, V>(&self, query: Query<'a, V>) -> Query<'a, V> {
        query.cull(match self.cull {
            CullFlag::None => Cull::None,
            CullFlag::Back => Cull::Back,
        })
    }
}
