//! The ratios that have goals, as bars in an SVG picture.

/// pick3d's figure over a peer's.
pub struct Bar {
    pub case: &'static str,
    pub peer: &'static str,
    pub ratio: f64,
    pub goal: f64,
}

const ROW: usize = 24;
const TOP: usize = 52;
/// Where the ratio 1 is, how wide a factor of ten is, and how far a bar may go, in pixels.
const EVEN: f64 = 620.0;
const DECADE: f64 = 80.0;
const ENDS: [f64; 2] = [240.0, 780.0];

fn across(ratio: f64) -> f64 {
    (EVEN + DECADE * ratio.log10()).clamp(ENDS[0], ENDS[1])
}

pub fn svg(bars: &[Bar]) -> String {
    let bottom = TOP + ROW * bars.len();
    let mut parts = vec![
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        r#"<text x="12" y="20">pick3d over its peer; lower is better. A black mark is the goal, and an orange bar misses it.</text>"#
            .to_owned(),
    ];
    for ratio in [0.0001, 0.001, 0.01, 0.1, 1.0, 10.0] {
        let x = across(ratio);
        parts.push(format!(r##"<path d="M{x:.0} {TOP}V{bottom}" stroke="#ccc"/>"##));
        parts.push(format!(r#"<text x="{x:.0}" y="{}" text-anchor="middle">{ratio}</text>"#, TOP - 6));
    }
    for (Bar { case, peer, ratio, goal }, top) in bars.iter().zip((TOP + 4..).step_by(ROW)) {
        let (end, line) = (across(*ratio), top + 13);
        let colour = if ratio <= goal { "#3b7dc4" } else { "#e69138" };
        let shown = crate::report::rounded(*ratio);
        parts.extend([
            format!(r#"<text x="12" y="{line}">{case}</text><text x="116" y="{line}">{peer}</text>"#),
            format!(r#"<path d="M{EVEN} {top}H{end:.1}v16H{EVEN}z" fill="{colour}"/>"#),
            format!(r#"<path d="M{:.1} {}v20" stroke="black" stroke-width="2"/>"#, across(*goal), top - 2),
            format!(r#"<text x="{}" y="{line}">{shown}</text>"#, ENDS[1] + 10.0),
        ]);
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"860\" height=\"{}\" font-family=\"sans-serif\" \
         font-size=\"13\">\n{}\n</svg>\n",
        bottom + 10,
        parts.join("\n")
    )
}
