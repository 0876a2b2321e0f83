//! The flags that make a world ray a moving ball or a widening cone.

use pick3d::{ProximityHit, Query, Ray};

use super::numbers;

#[derive(clap::Args)]
#[command(next_help_heading = "Sweeping")]
#[group(requires = "ray", conflicts_with_all = ["at", "all", "explain", "accuracy", "kinds"])]
pub(crate) struct SweepArguments {
    /// Move a ball of this radius along each --ray, and report the surface, line or point that it first touches
    #[arg(long, value_name = "R", value_parser = numbers::not_negative, allow_hyphen_values = true)]
    sweep: Option<f64>,
    /// Let that ball grow, so that it fills a cone of this half angle
    #[arg(long, value_name = "DEG", value_parser = numbers::not_negative, allow_hyphen_values = true)]
    cone: Option<f64>,
}

impl SweepArguments {
    pub(crate) fn is_given(&self) -> bool {
        self.sweep.or(self.cone).is_some()
    }

    pub(crate) fn along(
        &self,
        ray: &Ray,
        query: Query<'_, ()>,
    ) -> Result<Option<ProximityHit>, pick3d::Error> {
        query.sweep_cone(ray, self.sweep.unwrap_or(0.0), self.cone.unwrap_or(0.0).to_radians())
    }
}
