//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};
use lexopt::prelude::*;

use crate::cases::{CASES, Case};
use crate::worker_spec::{PEERS, WorkerSpec};

#[derive(Default)]
pub struct Options {
    pub cases: Vec<&'static Case>,
    pub peers: Vec<&'static WorkerSpec>,
    pub mesh: Option<PathBuf>,
    pub scenes: Vec<PathBuf>,
    pub chart: Option<PathBuf>,
    pub large: bool,
    pub json: bool,
}

impl Options {
    /// `None` is a request for help.
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Option<Self>> {
        let mut options = Self::default();
        let mut parser = lexopt::Parser::from_args(arguments);
        while let Some(argument) = parser.next()? {
            match argument {
                Value(name) => options.cases.push(find("case", &name, CASES, |case| case.name)?),
                Long("peer") => options.peers.push(find("peer", &parser.value()?, PEERS, |peer| peer.name)?),
                Long("mesh") => options.mesh = Some(parser.value()?.into()),
                Long("scene") => options.scenes.extend(parser.values()?.map(PathBuf::from)),
                Long("chart") => options.chart = Some(parser.value()?.into()),
                Long("large") => options.large = true,
                Long("json") => options.json = true,
                Short('h') | Long("help") => return Ok(None),
                _ => return Err(argument.unexpected().into()),
            }
        }
        if options.cases.is_empty() {
            options.cases.extend(CASES);
        }
        if options.peers.is_empty() {
            options.peers.extend(PEERS);
        }
        Ok(Some(options))
    }
}

pub fn usage() -> String {
    format!(
        "Usage: bench/run [CASE ...] [--json] [--chart FILE] [--mesh FILE] [--scene FILE ...] [--large] [--peer NAME ...]

  CASE              {} (default: all)
  --json            Print each comparison as a line of JSON; of several scenes, only the worst
  --chart FILE      Also draw the ratios that have targets, as SVG
  --mesh FILE       Use this model, subdivided, in place of the generated mesh
  --scene FILE ...  Use these models, as they are, in the cases on whole scenes. Name the cases first
  --large           Ten times the triangles, and ten times the instances
  --peer NAME       Compare only with this peer; may be repeated
                    {}",
        list(CASES, |case| case.name),
        list(PEERS, |peer| peer.name),
    )
}

fn find<'a, T>(kind: &str, wanted: &OsString, all: &'a [T], name: fn(&T) -> &str) -> Result<&'a T> {
    let found = all.iter().find(|item| wanted == name(item));
    found.with_context(|| format!("there is no {kind} {wanted:?}; choose from {}", list(all, name)))
}

fn list<T>(all: &[T], name: fn(&T) -> &str) -> String {
    all.iter().map(name).collect::<Vec<_>>().join(", ")
}
