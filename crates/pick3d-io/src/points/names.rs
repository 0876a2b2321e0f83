//! What a header's cells say of the axes.

use crate::text::decode_lossy;

/// The names of each axis. Where a header has several, the earliest counts.
const NAMES: [&[&str]; 3] = [
    &["x", "easting", "east", "e", "longitude", "long", "lon", "lng", "px"],
    &["y", "northing", "north", "n", "latitude", "lat", "py"],
    &["z", "elevation", "elev", "height", "altitude", "alt", "level", "h", "pz"],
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

/// The rank of a name that only starts or ends with an axis, as `X_UTM32` and `field.x` do. Such a name
/// ranks one later unless it has a word from [`AFFIXES`], so `pose.position.x` wins over `pose.orientation.x`.
pub(super) const PARTIAL: usize = usize::MAX - 1;

/// The axis that a cell names, and its rank: twice the index of that name, and one more if it has an affix.
pub(super) fn axis_of(cell: &[u8]) -> Option<(usize, usize)> {
    const MAX_LENGTH: usize = 64;
    let name = cell.split(|byte| b"([".contains(byte)).next().filter(|name| name.len() <= MAX_LENGTH)?;
    let name = String::from_utf8_lossy(name).to_lowercase();
    // As ParaView writes them.
    if let Some(axis @ ("0" | "1" | "2")) = name.strip_prefix("points:").or(name.strip_prefix("points_")) {
        return Some((axis.parse().ok()?, 1));
    }
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty() && !UNITS.contains(word)).collect();
    let joined = words.concat();
    let bare =
        AFFIXES.iter().find_map(|it| joined.strip_prefix(it).or(joined.strip_suffix(it))).unwrap_or(&joined);
    let known = |axis: usize| {
        let rank = NAMES[axis].iter().position(|&name| name == bare)?;
        Some((axis, 2 * rank + usize::from(bare != joined)))
    };
    let rank = PARTIAL + usize::from(!words.iter().any(|word| AFFIXES.contains(word)));
    let partial =
        |axis: usize| [words.first(), words.last()].contains(&Some(&NAMES[axis][0])).then_some((axis, rank));
    (0..3).find_map(known).or_else(|| (0..3).find_map(partial))
}

/// Whether the name of y that has this rank is that of a latitude.
pub(super) fn is_latitude(rank: usize) -> bool {
    NAMES[1].get(rank / 2).is_some_and(|name| name.starts_with("lat"))
}

/// Whether the caller's `choice`, a name or a number from 1, means this cell.
pub(super) fn is_chosen(choice: &str, column: usize, cell: &[u8]) -> bool {
    choice.parse::<usize>().map_or_else(
        |_| decode_lossy(cell).trim_start_matches(['#', '/', ' ']).to_lowercase() == choice.to_lowercase(),
        |number| number == column + 1,
    )
}
