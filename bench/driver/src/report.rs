//! The results, as a table or as lines of JSON.

use std::io::{self, Write};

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
    /// What the peer does, where that is not what pick3d does.
    pub work: &'static str,
    pub required: f64,
    pub goal: Option<f64>,
}

impl Target {
    pub const fn new(peer: &'static str, required: f64) -> Self {
        Self { peer, work: "", required, goal: None }
    }

    pub const fn goal(self, goal: f64) -> Self {
        Self { goal: Some(goal), ..self }
    }

    pub const fn work(self, work: &'static str) -> Self {
        Self { work, ..self }
    }
}

pub struct Comparison {
    metric: &'static Metric,
    /// The scale of the scene, where a case tries several.
    scale: Option<f64>,
    /// Its name, where a case tries several.
    scene: Option<String>,
    measurements: Measurements,
}

impl Comparison {
    pub fn new(metric: &'static Metric, measurements: Measurements) -> Self {
        Self { metric, scale: None, scene: None, measurements }
    }

    pub fn at_scale(self, scale: f64) -> Self {
        Self { scale: Some(scale), ..self }
    }

    pub fn in_scene(self, scene: String) -> Self {
        Self { scene: Some(scene), ..self }
    }

    fn rows(&self) -> Vec<Row<'_>> {
        let Self { metric, scale, ref scene, measurements: Measurements { ours, ref theirs } } = *self;
        let row = |theirs| Row { metric, scale, scene: scene.as_deref(), ours, theirs };
        if theirs.is_empty() { vec![row(None)] } else { theirs.iter().map(|&it| row(Some(it))).collect() }
    }
}

/// pick3d beside one peer, or alone.
pub struct Row<'a> {
    pub metric: &'static Metric,
    scale: Option<f64>,
    pub scene: Option<&'a str>,
    pub ours: f64,
    pub theirs: Option<(&'static str, f64)>,
}

impl Row<'_> {
    pub fn peer(&self) -> Option<&'static str> {
        self.theirs.map(|(peer, _)| peer)
    }

    pub fn ratio(&self) -> Option<f64> {
        // Losing no rays is perfect even beside a peer that loses none.
        self.theirs.map(|(_, theirs)| if self.ours == 0.0 { 0.0 } else { self.ours / theirs })
    }

    /// `None` beside any peer but the target's.
    pub fn target(&self) -> Option<&'static Target> {
        self.metric.target.as_ref().filter(|target| Some(target.peer) == self.peer())
    }
}

/// The rows, with only the scene of the highest ratio for each metric and peer.
pub fn worst_rows(comparisons: &[Comparison]) -> Vec<Row<'_>> {
    let mut worst: Vec<Row> = Vec::new();
    for row in comparisons.iter().flat_map(Comparison::rows) {
        let key = |row: &Row| (row.metric.name, row.peer());
        match worst.iter_mut().find(|other| other.scene.is_some() && key(other) == key(&row)) {
            Some(other) if row.ratio() > other.ratio() => *other = row,
            Some(_) => {}
            None => worst.push(row),
        }
    }
    worst
}

/// With two decimals or two significant digits, but fewer decimals from 10 on.
pub fn rounded(number: f64) -> String {
    let decimals = match number {
        ..=0.0 | 100.0.. => 0.0,
        10.0.. => 1.0,
        _ => (1.0 - number.log10().floor()).max(2.0),
    };
    format!("{number:.*}", decimals as usize)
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

    /// Adds all that one case found.
    pub fn add(&mut self, comparisons: &[Comparison]) -> io::Result<()> {
        if self.json {
            return worst_rows(comparisons).iter().try_for_each(|row| self.add_json(row));
        }
        if !self.has_heading {
            self.has_heading = true;
            self.line(["case", "scene", "peer", "ours", "theirs", "unit", "ratio", "required", "goal"])?;
        }
        let mut rows: Vec<_> = comparisons.iter().flat_map(Comparison::rows).collect();
        // A worker reports scene by scene, but a metric's scenes are read together.
        rows.sort_by_key(|row| comparisons.iter().position(|first| first.metric.name == row.metric.name));
        for rows in rows.chunk_by(|a, b| (a.metric.name, a.scale) == (b.metric.name, b.scale)) {
            writeln!(self.output)?;
            rows.iter().try_for_each(|row| self.add_to_table(row))?;
        }
        Ok(())
    }

    fn add_json(&mut self, row: &Row) -> io::Result<()> {
        let (Metric { name, unit, .. }, ours) = (row.metric, row.ours);
        let [peer, theirs] = row.theirs.map_or(["null"; 2].map(String::from), |(peer, theirs)| {
            [json_string(peer), format!("{theirs:.3}")]
        });
        let scale = row.scale.map(|scale| format!(r#","scale":{scale:e}"#)).unwrap_or_default();
        let scene = row.scene.map(|scene| format!(r#","scene":{}"#, json_string(scene))).unwrap_or_default();
        let pair = format!(r#""ours":{ours:.3},"theirs":{theirs}"#);
        writeln!(self.output, r#"{{"case":"{name}","peer":{peer},{pair},"unit":"{unit}"{scale}{scene}}}"#)
    }

    fn add_to_table(&mut self, row: &Row) -> io::Result<()> {
        let Metric { name, unit, .. } = row.metric;
        let scale = row.scale.map(|scale| format!("at scale {scale:e}"));
        let scene = row.scene.or(scale.as_deref()).unwrap_or_default();
        let verdict =
            |limit: f64| format!("{limit} {}", if row.ratio() <= Some(limit) { "met" } else { "missed" });
        let [ours, theirs, ratio, required, goal] = [
            Some(format!("{:.1}", row.ours)),
            row.theirs.map(|(_, theirs)| format!("{theirs:.1}")),
            row.ratio().map(rounded),
            row.target().map(|target| verdict(target.required)),
            row.target().and_then(|target| target.goal.map(verdict)),
        ]
        .map(Option::unwrap_or_default);
        self.line([
            name,
            scene,
            row.peer().unwrap_or_default(),
            &ours,
            &theirs,
            unit,
            &ratio,
            &required,
            &goal,
        ])
    }

    fn line(&mut self, cells: [&str; 9]) -> io::Result<()> {
        let [case, scene, peer, ours, theirs, unit, ratio, required, goal] = cells;
        let line = format!(
            "{case:<24} {scene:<22} {peer:<14} {ours:>12} {theirs:>11}  {unit:<5} {ratio:>8}  {required:<14} {goal}"
        );
        writeln!(self.output, "{}", line.trim_end())
    }
}

/// A scene is named after its file, so it may have any character.
fn json_string(text: &str) -> String {
    let escaped = |it: char| match it {
        '"' | '\\' | ..' ' => format!("\\u{:04x}", u32::from(it)),
        _ => it.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
