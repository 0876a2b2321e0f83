//! `--limit`: the loader's limits, and those on pictures and regions.

use pick3d::Region;
use pick3d_io::{Limit, Loader};

const PIXELS: &str = "pixels";
const PATH_POINTS: &str = "path-points";

#[derive(Clone, Copy, PartialEq)]
enum Name {
    File(Limit),
    Pixels,
    PathPoints,
}

#[derive(clap::Args)]
pub(crate) struct LimitArguments {
    /// Change a limit, such as vertices=1e9 or pixels=2e8; repeatable. A refusal names the limit
    #[arg(long = "limit", value_name = "NAME=N", value_parser = parse)]
    limits: Vec<(Name, u64)>,
}

impl LimitArguments {
    pub(crate) fn apply(&self, loader: Loader) -> Loader {
        self.limits.iter().fold(loader, |loader, &(name, most)| match name {
            Name::File(limit) => loader.limit(limit, most),
            _ => loader,
        })
    }

    /// Those of a picture or an id buffer. Left out, each has its own default.
    pub(crate) fn pixels(&self) -> Option<u32> {
        self.last(Name::Pixels).map(|most| most.try_into().unwrap_or(u32::MAX))
    }

    pub(crate) fn path_points(&self) -> usize {
        self.last(Name::PathPoints).map_or(Region::MOST_POINTS, |most| most.try_into().unwrap_or(usize::MAX))
    }

    fn last(&self, name: Name) -> Option<u64> {
        self.limits.iter().rfind(|limit| limit.0 == name).map(|limit| limit.1)
    }
}

fn parse(text: &str) -> Result<(Name, u64), String> {
    let own = [(PIXELS.into(), Name::Pixels), (PATH_POINTS.into(), Name::PathPoints)];
    let names: Vec<_> = Limit::all().map(|limit| (limit.to_string(), Name::File(limit))).chain(own).collect();
    let (word, most) =
        text.split_once('=').ok_or("expected a name and a number, such as vertices=1000000")?;
    let Some(&(_, name)) = names.iter().find(|name| name.0 == word) else {
        let words: Vec<_> = names.into_iter().map(|name| name.0).collect();
        return Err(format!("there is no limit '{word}'; choose from {}", words.join(", ")));
    };
    match super::numbers::finite_or_infinity(most)? {
        number if number >= 0.0 && number.floor() == number => Ok((name, number as u64)),
        _ => Err("expected a whole number, or inf".into()),
    }
}
