//! The worst ratio of each metric that has a target, as bars in an SVG picture.

use crate::report::{Comparison, Row, rounded, worst_rows};

const ROW: usize = 22;
const TOP: usize = 50;
/// Where the columns of text are: the case, the scene, pick3d's figure, the peer, and its best setting.
const COLUMNS: [f64; 5] = [12.0, 150.0, 282.0, 350.0, 840.0];
/// Where the ratio 1 is, how wide a factor of ten is, and how far a bar may go, in pixels.
const EVEN: f64 = 640.0;
const DECADE: f64 = 26.0;
const ENDS: [f64; 2] = [520.0, 822.0];

fn across(ratio: f64) -> f64 {
    (EVEN + DECADE * ratio.log10()).clamp(ENDS[0], ENDS[1])
}

/// Each case comes with the heading that it stands under.
pub fn svg(cases: &[(&str, Vec<Comparison>)]) -> String {
    let (mut parts, mut line) = (Vec::new(), TOP);
    for section in cases.chunk_by(|a, b| a.0 == b.0) {
        let rows: Vec<_> = section.iter().flat_map(|(_, comparisons)| worst_rows(comparisons)).collect();
        line += ROW + 6;
        parts.push(text(COLUMNS[0], line, r#" font-weight="bold""#, section[0].0));
        for row in &rows {
            if let Some(bar) = bar(row, &rows, line + ROW) {
                parts.push(bar);
                line += ROW;
            }
        }
    }
    let mut frame = vec![
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        text(
            COLUMNS[0],
            20,
            "",
            "pick3d's time or memory over its peer's, on a logarithmic scale. Lower is better.",
        ),
    ];
    let headings = ["case", "worst scene", "pick3d", "peer", "at the peer's best setting"];
    frame
        .extend(COLUMNS.iter().zip(headings).map(|(&x, heading)| text(x, TOP, r##" fill="#666""##, heading)));
    for ratio in [0.0001, 0.01, 1.0, 100.0, 10_000.0, 1_000_000.0] {
        let x = across(ratio);
        frame.push(format!(r##"<path d="M{x:.0} {}V{}" stroke="#ddd"/>"##, TOP + 6, line + 6));
        frame.push(text(x, TOP, r##" fill="#666" text-anchor="middle""##, &ratio.to_string()));
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"1020\" height=\"{}\" font-family=\"sans-serif\" \
         font-size=\"12\">\n{}\n</svg>\n",
        line + 16,
        [frame, parts].concat().join("\n")
    )
}

/// `None` unless the row is beside its target's peer, with a ratio that the scale can show.
fn bar(row: &Row, all: &[Row], line: usize) -> Option<String> {
    let (target, ratio) = (row.target()?, row.ratio().filter(|&ratio| ratio > 0.0)?);
    // A peer's other settings are named after it.
    let settings = all.iter().filter(|other| other.metric.name == row.metric.name);
    let settings = settings.filter_map(|other| other.peer().zip(other.ratio()));
    let best = settings
        .filter(|&(peer, other)| peer.starts_with(target.peer) && other > ratio)
        .max_by(|a, b| a.1.total_cmp(&b.1));
    let cells = [
        row.metric.name,
        row.scene.unwrap_or_default(),
        &figure(row.ours, row.metric.unit),
        &if target.work.is_empty() {
            target.peer.into()
        } else {
            format!("{}, {}", target.peer, target.work)
        },
        &best.map(|(peer, ratio)| format!("{} beside {peer}", rounded(ratio))).unwrap_or_default(),
    ];
    let cells = COLUMNS.iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
    // The ratio is written on the side of the axis that its bar leaves free.
    let (colour, x, anchor) = if ratio <= 1.0 {
        ("#3b7dc4", EVEN + 5.0, "")
    } else {
        ("#e69138", EVEN - 5.0, r#" text-anchor="end""#)
    };
    Some(format!(
        r#"{}<path d="M{EVEN} {}H{:.1}v14H{EVEN}z" fill="{colour}"/>{}"#,
        cells.map(|(&x, cell)| text(x, line, "", cell)).collect::<String>(),
        line - 11,
        across(ratio),
        text(x, line, anchor, &rounded(ratio)),
    ))
}

/// Nanoseconds move to the unit that suits them.
fn figure(number: f64, unit: &str) -> String {
    let (divisor, unit) = match (unit, number) {
        ("ns", 1e6..) => (1e6, "ms"),
        ("ns", 1e3..) => (1e3, "µs"),
        _ => (1.0, unit),
    };
    format!("{} {unit}", rounded(number / divisor))
}

fn text(x: f64, y: usize, attributes: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x:.0}" y="{y}"{attributes}>{words}</text>"#)
}
