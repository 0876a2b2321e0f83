//! Which columns of a list hold x, y and z.

use super::numbers;
use super::rows::{Row, Separator};
use crate::error::{Result, diagnostic};

pub(super) const AXES: [&str; 3] = ["x", "y", "z"];
pub(super) const ADD_HEADER: &str = "put a row above the points that names the columns x, y and z";

/// The names of each axis. Where a header has several, the earliest counts.
const NAMES: [&[&str]; 3] = [
    &["x", "easting", "east", "e", "longitude", "long", "lon", "lng"],
    &["y", "northing", "north", "n", "latitude", "lat"],
    &["z", "elevation", "elev", "height", "altitude", "alt", "level", "h"],
];
/// Words that may stand before or after such a name. A longer one comes before its beginning.
const AFFIXES: &[&str] = &[
    "position",
    "pos",
    "coordinates",
    "coordinate",
    "coords",
    "coord",
    "points",
    "point",
    "location",
    "loc",
    "centre",
    "center",
    "vertex",
    "world",
    "utm",
    "value",
    "axis",
];
const UNITS: &[&str] = &["m", "mm", "cm", "km", "um", "nm", "in", "ft", "deg", "metres", "meters", "feet"];
const SUMMARIES: &[&str] = &["total", "totals", "grand total", "subtotal", "sum", "average", "mean"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Columns {
    /// Only z can be missing.
    pub(super) axes: [Option<usize>; 3],
    /// How many cells a row has.
    pub(super) width: usize,
    /// Whether a header names them, and where that is.
    pub(super) is_named: bool,
    pub(super) offset: usize,
    /// With no header, how many numbers in a row follow one another, from x on.
    pub(super) numbers: usize,
    /// What the header leaves to be assumed.
    pub(super) warning: Option<&'static str>,
    /// An axis that it names twice.
    repeated: Option<usize>,
}

impl Columns {
    /// Gives nothing unless the row names x and y.
    pub(super) fn named_by(row: &Row, separator: Separator) -> Option<Self> {
        let mut cells: Vec<&[u8]> = (0..row.width()).map(|column| row.cell(column)).collect();
        if separator == Separator::Blanks {
            // A comment's mark and a unit are words, but have no column.
            cells.retain(|cell| !matches!(cell, [b'#'] | [b'/', b'/'] | [b'(' | b'[', ..]));
        }
        let mut best = [None; 3];
        let mut repeated = [false; 3];
        for (column, cell) in cells.iter().enumerate() {
            let Some((axis, rank)) = axis_of(cell) else { continue };
            match best[axis] {
                Some((other, _)) if other < rank => {}
                Some((other, _)) if other == rank => repeated[axis] = true,
                _ => (best[axis], repeated[axis]) = (Some((rank, column)), false),
            }
        }
        let warning = match best {
            [None, ..] | [_, None, _] => return None,
            [_, Some((rank, _)), _] if NAMES[1][rank / 2].starts_with("lat") => {
                Some("longitude and latitude are read as x and y, in degrees and with no projection")
            }
            [.., None] => Some("the header names no z, so every point has z = 0"),
            _ => None,
        };
        Some(Self {
            axes: best.map(|found| found.map(|(_, column)| column)),
            width: cells.len(),
            is_named: true,
            offset: row.offset,
            numbers: 0,
            warning,
            repeated: repeated.iter().position(|&repeated| repeated),
        })
    }

    /// The first three numbers that follow one another, if the row has them.
    pub(super) fn guessed_from(row: &Row) -> Option<Self> {
        let first = (0..row.len()).find(|&first| (0..3).all(|axis| is_number(row, first + axis)))?;
        Some(Self {
            axes: [0, 1, 2].map(|axis| Some(first + axis)),
            width: row.len(),
            is_named: false,
            offset: 0,
            numbers: numbers_from(row, first),
            warning: None,
            repeated: None,
        })
    }

    pub(super) fn finds_point_in(&self, row: &Row) -> bool {
        self.axes.iter().flatten().all(|&column| is_number(row, column))
    }

    /// Whether a label says that the row sums up the others.
    pub(super) fn is_summary(&self, row: &Row) -> bool {
        let label = row.cell(0).strip_suffix(b":").unwrap_or(row.cell(0));
        label.len() > 2 && SUMMARIES.iter().any(|word| label.eq_ignore_ascii_case(word.as_bytes()))
    }

    /// Fails if the numbers in a row may not be the ones that are meant: one cell too many shifts all after it.
    pub(super) fn check(&self, row: &Row, separator: Separator) -> Result<()> {
        let (found, width) = (row.len(), self.width);
        if !self.is_named {
            let first = self.axes[0].unwrap_or_default();
            let found = 3 + numbers_from(row, first + 3);
            // Between separators, a cell that is left empty shifts nothing.
            let is_gap = found < self.numbers && separator != Separator::Blanks && row.width() >= width;
            return match found == self.numbers || is_gap {
                true => Ok(()),
                false => Err(diagnostic!(
                    "it has {found} numbers, where other rows have {}; {ADD_HEADER}",
                    self.numbers
                )),
            };
        }
        if row.offset < self.offset {
            return Err(diagnostic!("it comes before the header"));
        }
        if let Some(axis) = self.repeated {
            return Err(diagnostic!("the header has two columns for {}; rename one", AXES[axis]));
        }
        let after_y = self.axes[0].max(self.axes[1]).unwrap_or_default() + 1;
        if self.axes[2].is_none() && after_y < width && is_number(row, after_y) {
            return Err(diagnostic!("the header names x and y but no z; name a column z"));
        }
        // Between blanks the last cell may be a remark of several words, but a short row may have lost any cell.
        let fits = match separator {
            Separator::Blanks if found > width => !is_number(row, width - 1),
            Separator::Blanks => found == width,
            Separator::Byte(_) => found <= width,
        };
        let advice = if separator == Separator::Byte(b',') {
            "; quote the cells that have a comma in them"
        } else {
            ""
        };
        if fits {
            Ok(())
        } else {
            Err(diagnostic!("it has {found} cells, but the header has {width}{advice}"))
        }
    }
}

fn is_number(row: &Row, column: usize) -> bool {
    numbers::parse(row.cell(column)).is_some()
}

fn numbers_from(row: &Row, first: usize) -> usize {
    (first..).take_while(|&column| is_number(row, column)).count()
}

/// The axis that a header's cell names, and its rank: twice the index of that name, and one more if it has an affix.
fn axis_of(cell: &[u8]) -> Option<(usize, usize)> {
    const MAX_LENGTH: usize = 64;
    let name = cell.split(|byte| b"([".contains(byte)).next().filter(|name| name.len() <= MAX_LENGTH)?;
    let name = String::from_utf8_lossy(name).to_lowercase();
    // As ParaView writes them.
    if let Some(axis @ ("0" | "1" | "2")) = name.strip_prefix("points:").or(name.strip_prefix("points_")) {
        return Some((axis.parse().ok()?, 1));
    }
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !UNITS.contains(word));
    let joined: String = words.collect();
    let bare =
        AFFIXES.iter().find_map(|it| joined.strip_prefix(it).or(joined.strip_suffix(it))).unwrap_or(&joined);
    (0..3).find_map(|axis| {
        let rank = NAMES[axis].iter().position(|&name| name == bare)?;
        Some((axis, 2 * rank + usize::from(bare != joined)))
    })
}
