//! Everything that leaves the program: tables or JSON Lines, notices and files.

mod escape;
pub(crate) mod file;
pub(crate) mod notice;
pub(crate) mod progress;
mod rounding;
mod text;

use std::io::{self, Write};

use pick3d::Scene;
use serde::Serialize;

pub(crate) use self::rounding::Rounding;
pub(crate) use self::text::{Column, Text};
use crate::failure::Failure;

/// One result: a line of JSON, or some rows and lines of text.
pub(crate) trait Report: Serialize {
    fn describe(&self, text: &mut Text, rounding: Rounding);
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArguments {
    /// Print JSON Lines at full precision, in place of a table
    #[arg(long)]
    json: bool,
}

impl OutputArguments {
    pub(crate) fn open(&self, scene: &Scene) -> Output {
        Output { json: self.json, rounding: Rounding::for_scene(scene), pending: Text::default() }
    }
}

/// Standard output. Reports wait until [`Output::flush`], so that their rows line up.
pub(crate) struct Output {
    json: bool,
    rounding: Rounding,
    pending: Text,
}

impl Output {
    pub(crate) fn add(&mut self, report: &impl Report) {
        if self.json {
            let json = serde_json::to_string(report).expect("reports are plain data with string keys");
            self.pending.line(&escape::in_json(&json));
        } else {
            report.describe(&mut self.pending, self.rounding);
        }
    }

    pub(crate) fn flush(&mut self) -> Result<(), Failure> {
        print(self.pending.take().as_bytes())
    }
}

pub(crate) fn print(bytes: &[u8]) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::OutputClosed,
        _ => Failure::Input(format!("cannot write to standard output: {error}")),
    })
}
