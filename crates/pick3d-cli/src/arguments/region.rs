//! The region to select in, and how.

use pick3d::{Mode, Region, Target};

use super::limits::LimitArguments;
use super::numbers;
use super::target::TargetArguments;
use crate::failure::Failure;

/// What the flags ask of a region.
pub(crate) struct RegionQuery {
    pub(crate) region: Region,
    pub(crate) target: Target,
    pub(crate) mode: Mode,
    pub(crate) visible_only: bool,
    pub(crate) is_inverted: bool,
}

impl RegionQuery {
    /// Why an id buffer cannot answer it, if it cannot.
    pub(crate) fn why_rays_are_needed(&self) -> Option<String> {
        match (self.mode, self.visible_only) {
            (Mode::Touch, true) => None,
            (Mode::Touch, false) => {
                Some("needs --visible, because a buffer shows only what is in front".into())
            }
            _ => Some("cannot go with --mode enclose, because a buffer does not show hidden parts".into()),
        }
    }
}

#[derive(Clone)]
struct Path(Vec<[f64; 2]>);

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModeFlag {
    Touch,
    Enclose,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Region", group = clap::ArgGroup::new("region"))]
pub(crate) struct RegionArguments {
    /// A rectangle, by any two opposite corners
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = numbers::list::<4>)]
    #[arg(group = "region", allow_hyphen_values = true)]
    rect: Option<[f64; 4]>,
    /// An outline, which closes itself and may cross itself
    #[arg(long, value_name = "\"X,Y X,Y ...\"", value_parser = parse_path)]
    #[arg(group = "region", allow_hyphen_values = true)]
    lasso: Option<Path>,
    /// A circle, by its centre and radius
    #[arg(long, value_name = "X,Y,R", value_parser = numbers::list::<3>)]
    #[arg(group = "region", allow_hyphen_values = true)]
    circle: Option<[f64; 3]>,
    /// All within --radius of a stroke
    #[arg(long, value_name = "\"X,Y X,Y ...\"", value_parser = parse_path)]
    #[arg(group = "region", allow_hyphen_values = true, requires = "radius")]
    brush: Option<Path>,
    /// Select what reaches into the region, or only what lies wholly in it
    #[arg(long, value_name = "MODE", default_value = "touch", requires = "region")]
    mode: ModeFlag,
    /// Select only what can be seen, however little of it, in place of seeing through
    #[arg(long, requires = "region")]
    visible: bool,
    /// Select everything else: what the region and its flags do not select, on the screen or off it
    #[arg(long, requires = "region")]
    invert: bool,
}

impl RegionArguments {
    /// `None` if no region is given.
    pub(crate) fn region_query(
        &self,
        targets: &TargetArguments,
        limits: &LimitArguments,
    ) -> Result<Option<RegionQuery>, Failure> {
        let region = match self {
            Self { rect: Some([x0, y0, x1, y1]), .. } => Region::rectangle([*x0, *y0], [*x1, *y1]),
            Self { lasso: Some(Path(outline)), .. } => Region::lasso_up_to(outline, limits.path_points()),
            Self { circle: Some([x, y, radius]), .. } => Region::circle([*x, *y], *radius),
            Self { brush: Some(Path(stroke)), .. } => {
                Region::brush_up_to(stroke, targets.radius.unwrap_or_default(), limits.path_points())
            }
            _ => return Ok(None),
        };
        let mode = match self.mode {
            ModeFlag::Touch => Mode::Touch,
            ModeFlag::Enclose => Mode::Enclose,
        };
        Ok(Some(RegionQuery {
            region: region?,
            target: targets.in_region()?,
            mode,
            visible_only: self.visible,
            is_inverted: self.invert,
        }))
    }
}

fn parse_path(text: &str) -> Result<Path, String> {
    let position = |word: &str| numbers::list(word).map_err(|cause| format!("in '{word}': {cause}"));
    // A blank beside a comma, as in "1, 2 3, 4", does not end a position.
    let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    tight.split_whitespace().map(position).collect::<Result<_, _>>().map(Path)
}
