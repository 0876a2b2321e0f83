//! What a pick looks for at each position: what its ray hits, something to snap to, or what a click takes.

use glam::DVec3;
use pick3d::{Query, Snap};

use super::inputs::InputArguments;
use super::numbers;
use super::target::{TargetArguments, TargetFlag};
use crate::failure::Failure;

const DEFAULT_RADIUS: f64 = 8.0;

#[derive(Clone, Copy)]
pub(crate) enum Search {
    /// The surfaces along the ray, or only the first of each object.
    Ray {
        first_per_object: bool,
    },
    /// The same, each with the plane, cylinder or other surface that it is part of.
    Surfaces,
    Snap {
        kinds: Snap,
        radius: f64,
    },
    /// Objects of any geometry.
    Objects {
        radius: f64,
    },
    Click {
        radius: f64,
    },
}

#[derive(clap::Args)]
#[command(next_help_heading = "Snapping")]
pub(crate) struct SearchArguments {
    /// Snap to what is hidden too
    #[arg(long)]
    x_ray: bool,
    /// Snap only to boundaries, and to creases of more than this angle, with straight runs joined
    #[arg(long, value_name = "DEG", value_parser = numbers::crease_angle, allow_hyphen_values = true)]
    feature_edges: Option<f64>,
    /// The point from which --target perpendicular starts
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::vector, allow_hyphen_values = true)]
    from: Option<DVec3>,
    /// Take the surface or marker under the position, or else the nearest point within --radius. The same
    /// position again takes the next candidate
    #[arg(long, conflicts_with = "kinds")]
    click: bool,
    /// Click as a finger does: take the nearest thing within --radius that is at most this wide, before a larger one
    #[arg(long, value_name = "PX", requires = "click", value_parser = numbers::not_negative, allow_hyphen_values = true)]
    prefer_small: Option<f64>,
}

impl SearchArguments {
    pub(crate) fn search(
        &self,
        targets: &TargetArguments,
        inputs: &InputArguments,
    ) -> Result<Search, Failure> {
        if targets.kinds.contains(&TargetFlag::Perpendicular) && self.from.is_none() {
            return Err(Failure::Usage("--target perpendicular needs --from X,Y,Z".into()));
        }
        let radius = targets.radius.unwrap_or(DEFAULT_RADIUS);
        let search = match (&targets.kinds[..], targets.radius) {
            _ if self.click => Search::Click { radius },
            ([] | [TargetFlag::Face | TargetFlag::Group], None) => {
                return Ok(Search::Ray { first_per_object: false });
            }
            ([TargetFlag::Object], None) => return Ok(Search::Ray { first_per_object: true }),
            ([TargetFlag::Surface], None) => return Ok(Search::Surfaces),
            ([TargetFlag::Object], Some(_)) => Search::Objects { radius },
            (kinds, _) => Search::Snap { kinds: snap_kinds(kinds)?, radius },
        };
        match inputs.flag_for_rays_only() {
            Some(flag) => Err(Failure::Usage(format!(
                "{flag} is for plain rays, so it cannot go with --radius, --click, or a --target that snaps"
            ))),
            None => Ok(search),
        }
    }

    pub(crate) fn apply<'a>(&self, query: Query<'a>) -> Result<Query<'a>, pick3d::Error> {
        let query = if self.x_ray { query.x_ray() } else { query };
        let query = self.prefer_small.map_or(Ok(query), |pixels| query.prefer_small(pixels))?;
        let query = self.from.map_or(Ok(query), |point| query.perpendicular_from(point))?;
        self.feature_edges.map_or(Ok(query), |degrees| query.feature_edges(degrees.to_radians()))
    }
}

fn snap_kinds(flags: &[TargetFlag]) -> Result<Snap, Failure> {
    let kinds = flags.iter().map(|flag| match flag {
        TargetFlag::Vertex => Ok(Snap::VERTEX),
        TargetFlag::Corner => Ok(Snap::CORNER),
        TargetFlag::Intersection => Ok(Snap::INTERSECTION),
        TargetFlag::Centre => Ok(Snap::CENTER),
        TargetFlag::FaceCentre => Ok(Snap::FACE_CENTER),
        TargetFlag::ApparentIntersection => Ok(Snap::APPARENT_INTERSECTION),
        TargetFlag::Perpendicular => Ok(Snap::PERPENDICULAR),
        TargetFlag::Midpoint => Ok(Snap::MIDPOINT),
        TargetFlag::Edge => Ok(Snap::EDGE),
        TargetFlag::Face | TargetFlag::Group => Ok(Snap::FACE),
        TargetFlag::Surface => {
            Err(Failure::Usage("--target surface cannot go with other kinds or a --radius".into()))
        }
        TargetFlag::Object => Err(Failure::Usage("--target object cannot go with other kinds".into())),
    });
    kinds.reduce(|all, kind| Ok(all? | kind?)).unwrap_or(Ok(Snap::FACE))
}
