//! The results, as a table or as lines of JSON.

use std::io::{self, Write};

use crate::chart::Bar;
use crate::worker_group::Measurements;

/// What a case measures.
pub struct Metric {
    pub name: &'static str,
    pub unit: &'static str,
    pub target: Option<Target>,
}

/// The ratios, pick3d's figure over this peer's, that pick3d must reach and that it aims for.
pub struct Target {
    pub peer: &'static str,
    pub required: f64,
    pub goal: f64,
}

pub struct Comparison {
    metric: &'static Metric,
    /// The scale of the scene, where a case tries several.
    scale: Option<f64>,
    measurements: Measurements,
}

impl Comparison {
    pub fn new(metric: &'static Metric, measurements: Measurements) -> Self {
        Self { metric, scale: None, measurements }
    }

    pub fn at_scale(self, scale: f64) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// `None` unless it has a goal above zero, and the peer of that goal took part.
    pub fn bar(&self) -> Option<Bar> {
        let &Target { peer, goal, .. } = self.metric.target.as_ref().filter(|target| target.goal > 0.0)?;
        let (_, theirs) = self.measurements.theirs.iter().find(|(name, _)| *name == peer)?;
        Some(Bar { case: self.metric.name, peer, ratio: self.measurements.ours / theirs, goal })
    }
}

/// A ratio, with two decimals or two significant digits.
pub fn rounded(ratio: f64) -> String {
    let decimals = if ratio > 0.0 { (1.0 - ratio.log10().floor()).max(2.0) } else { 0.0 };
    format!("{ratio:.*}", decimals as usize)
}

pub struct Report<W> {
    output: W,
    json: bool,
    has_heading: bool,
}

impl<W: Write> Report<W> {
    pub fn new(output: W, json: bool) -> Self {
        Self { output, json, has_heading: false }
    }

    pub fn add(&mut self, comparison: &Comparison) -> io::Result<()> {
        if self.json { self.add_json(comparison) } else { self.add_rows(comparison) }
    }

    fn add_json(&mut self, Comparison { metric, scale, measurements }: &Comparison) -> io::Result<()> {
        let (Metric { name, unit, .. }, ours) = (metric, measurements.ours);
        let scale = scale.map(|scale| format!(r#","scale":{scale:e}"#)).unwrap_or_default();
        let mut line = |peer: &str, theirs: &str| {
            let pair = format!(r#""ours":{ours:.3},"theirs":{theirs}"#);
            writeln!(self.output, r#"{{"case":"{name}","peer":{peer},{pair},"unit":"{unit}"{scale}}}"#)
        };
        if measurements.theirs.is_empty() {
            return line("null", "null");
        }
        measurements
            .theirs
            .iter()
            .try_for_each(|(peer, theirs)| line(&format!("{peer:?}"), &format!("{theirs:.3}")))
    }

    fn add_rows(&mut self, Comparison { metric, scale, measurements }: &Comparison) -> io::Result<()> {
        if !self.has_heading {
            self.has_heading = true;
            self.row(["case", "peer", "ours", "theirs", "unit", "ratio", "required", "goal"])?;
        }
        writeln!(self.output)?;
        let case = scale.map_or(metric.name.to_owned(), |scale| format!("{} at {scale:e}", metric.name));
        if measurements.theirs.is_empty() {
            self.row([&case, "", &format!("{:.1}", measurements.ours), "", metric.unit, "", "", ""])?;
        }
        for &(peer, theirs) in &measurements.theirs {
            // Losing no rays is perfect even beside a peer that loses none.
            let ratio = if measurements.ours == 0.0 { 0.0 } else { measurements.ours / theirs };
            let verdict = |limit: f64| format!("{limit} {}", if ratio <= limit { "met" } else { "missed" });
            let target = metric.target.as_ref().filter(|target| target.peer == peer);
            let [required, goal] =
                target.map(|target| [target.required, target.goal].map(verdict)).unwrap_or_default();
            let [ours, theirs] = [measurements.ours, theirs].map(|figure| format!("{figure:.1}"));
            self.row([&case, peer, &ours, &theirs, metric.unit, &rounded(ratio), &required, &goal])?;
        }
        Ok(())
    }

    fn row(&mut self, [case, peer, ours, theirs, unit, ratio, required, goal]: [&str; 8]) -> io::Result<()> {
        let row = format!(
            "{case:<24} {peer:<14} {ours:>9} {theirs:>9}  {unit:<5} {ratio:>8}  {required:<11} {goal}"
        );
        writeln!(self.output, "{}", row.trim_end())
    }
}
