//! What to pick or select, and the radius that goes with it.

use pick3d::Target;
use pick3d::id_buffer::Granularity;

use super::numbers;
use crate::failure::Failure;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum TargetFlag {
    Object,
    Group,
    Surface,
    Face,
    Edge,
    Midpoint,
    Vertex,
    Corner,
    Intersection,
    ApparentIntersection,
    #[value(alias = "center")]
    Centre,
    #[value(alias = "face-center")]
    FaceCentre,
    Perpendicular,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What to look for")]
pub(crate) struct TargetArguments {
    /// The kind of element; a pick takes several, as in vertex,edge [default: face at a position, object in a
    /// region]
    #[arg(long = "target", value_name = "KIND", value_delimiter = ',', action = clap::ArgAction::Set)]
    pub(super) kinds: Vec<TargetFlag>,
    /// How far from a position to snap [default: 8, or none for a face or object], or the brush's radius
    #[arg(long, value_name = "PX", value_parser = numbers::not_negative, allow_hyphen_values = true)]
    pub(super) radius: Option<f64>,
}

impl TargetArguments {
    pub(crate) fn granularity(&self) -> Granularity {
        if self.kinds == [TargetFlag::Object] { Granularity::Object } else { Granularity::Element }
    }

    pub(super) fn in_region(&self) -> Result<Target, Failure> {
        match self.kinds[..] {
            [] | [TargetFlag::Object] => Ok(Target::Object),
            [TargetFlag::Group] => Ok(Target::Group),
            [TargetFlag::Face] => Ok(Target::Face),
            [TargetFlag::Edge] => Ok(Target::Edge),
            [TargetFlag::Vertex] => Ok(Target::Vertex),
            _ => {
                Err(Failure::Usage("a region takes one --target: object, group, face, edge or vertex".into()))
            }
        }
    }
}
