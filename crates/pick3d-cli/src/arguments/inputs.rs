//! Where to pick, from flags or standard input, and how much to report.

use std::io::{self, BufRead, BufReader, Read};

use pick3d::{Accuracy, Ray};

use super::numbers;
use crate::failure::Failure;

/// Far more than three numbers need. It stops a stream without line ends from filling the memory.
const MAX_LINE_BYTES: usize = 1024;

/// A screen position or a ray to pick at.
#[derive(Clone, Copy)]
pub(crate) enum PickInput {
    Screen([f64; 2]),
    World(Ray),
}

pub(crate) enum InputEvent<T> {
    Input(T),
    /// Standard input has nothing more yet. Whoever feeds it may be waiting for the answers so far.
    Waiting,
}

/// The value of a flag that takes a position, or '-' for any number of them.
#[derive(Clone, Copy)]
pub(crate) enum Source<const N: usize> {
    Position([f64; N]),
    StandardInput,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AccuracyFlag {
    Exact,
    Bounds,
    Spheres,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Picking")]
pub(crate) struct InputArguments {
    /// A screen position, from the top left; repeatable. With '-', one a line from standard input
    #[arg(long, value_name = "X,Y", value_parser = Source::<2>::parse, allow_hyphen_values = true)]
    at: Vec<Source<2>>,
    /// A world ray's origin and direction, in place of a screen position; repeatable
    #[arg(long, value_name = "OX,OY,OZ,DX,DY,DZ", value_parser = parse_ray, allow_hyphen_values = true)]
    #[arg(conflicts_with = "at")]
    ray: Vec<Ray>,
    /// Report every hit from near to far, or all that is in range, not only the first
    #[arg(long)]
    pub(crate) all: bool,
    /// Hit surfaces, or only the objects' bounding boxes or spheres
    #[arg(long, value_name = "LEVEL", default_value = "exact")]
    accuracy: AccuracyFlag,
    /// Say which objects passed the bounds test, and what became of each
    #[arg(long)]
    pub(crate) explain: bool,
}

impl InputArguments {
    pub(crate) fn is_empty(&self) -> bool {
        self.at.is_empty() && self.ray.is_empty()
    }

    /// A flag that was given and means nothing to snapping.
    pub(super) fn flag_for_rays_only(&self) -> Option<&'static str> {
        let flags = [
            ("--ray", !self.ray.is_empty()),
            ("--explain", self.explain),
            ("--accuracy", self.accuracy() != Accuracy::Exact),
        ];
        flags.into_iter().find_map(|(flag, given)| given.then_some(flag))
    }

    pub(crate) fn accuracy(&self) -> Accuracy {
        match self.accuracy {
            AccuracyFlag::Exact => Accuracy::Exact,
            AccuracyFlag::Bounds => Accuracy::BoundingBox,
            AccuracyFlag::Spheres => Accuracy::BoundingSphere,
        }
    }

    /// Hands over each input in order, as soon as it is known.
    pub(crate) fn for_each(
        &self,
        mut visit: impl FnMut(InputEvent<PickInput>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        for at in &self.at {
            at.for_each(&mut |event| match event {
                InputEvent::Input(position) => visit(InputEvent::Input(PickInput::Screen(position))),
                InputEvent::Waiting => visit(InputEvent::Waiting),
            })?;
        }
        self.ray.iter().try_for_each(|&ray| visit(InputEvent::Input(PickInput::World(ray))))
    }
}

type Visit<'a, const N: usize> = dyn FnMut(InputEvent<[f64; N]>) -> Result<(), Failure> + 'a;

impl<const N: usize> Source<N> {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        if text == "-" { Ok(Self::StandardInput) } else { numbers::list(text).map(Self::Position) }
    }

    pub(crate) fn for_each(self, visit: &mut Visit<'_, N>) -> Result<(), Failure> {
        match self {
            Self::Position(position) => visit(InputEvent::Input(position)),
            Self::StandardInput => read_positions(visit),
        }
    }
}

fn read_positions<const N: usize>(visit: &mut Visit<'_, N>) -> Result<(), Failure> {
    let mut stdin = BufReader::new(io::stdin());
    let mut line = Vec::new();
    for number in 1_u64.. {
        let failure = |cause: String| Failure::Input(format!("standard input, line {number}: {cause}"));
        if !stdin.buffer().contains(&b'\n') {
            visit(InputEvent::Waiting)?;
        }
        line.clear();
        let read = stdin.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line);
        match read.map_err(|error| failure(error.to_string()))? {
            0 => break,
            1..=MAX_LINE_BYTES => {}
            _ => return Err(failure(format!("longer than {MAX_LINE_BYTES} bytes"))),
        }
        let text = String::from_utf8_lossy(&line);
        if !text.trim().is_empty() {
            visit(InputEvent::Input(numbers::list(&text).map_err(failure)?))?;
        }
    }
    Ok(())
}

fn parse_ray(text: &str) -> Result<Ray, String> {
    let [x, y, z, dx, dy, dz] = numbers::list(text)?;
    Ray::new([x, y, z], [dx, dy, dz]).map_err(|error| error.to_string())
}
