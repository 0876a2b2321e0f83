//! Measures pick3d beside its peers. Start it with `bench/run`.

mod cases;
mod chart;
mod files;
mod lasso_reference;
mod mesh;
mod options;
mod report;
mod screen_requests;
mod view;
mod worker;
mod worker_group;
mod worker_spec;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::cases::Bench;
use crate::options::Options;
use crate::report::Report;

fn run() -> Result<()> {
    let Some(options) = Options::parse(std::env::args_os().skip(1))? else {
        return Ok(writeln!(io::stdout(), "{}", options::usage())?);
    };
    let bench = Bench::new(&options)?;
    eprintln!(
        "The large mesh has {} triangles. Each library is compiled when first needed.",
        bench.mesh.triangles.len()
    );
    let mut report = Report::new(io::stdout(), options.json);
    let mut results = Vec::new();
    for case in &options.cases {
        let comparisons = (case.run)(&bench).with_context(|| format!("case `{}`", case.name))?;
        report.add(&comparisons)?;
        results.push((case.heading, comparisons));
    }
    if let Some(path) = &options.chart {
        std::fs::write(path, chart::svg(&results))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("bench/run: {error:#}");
            ExitCode::FAILURE
        }
    }
}
