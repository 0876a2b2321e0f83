//! Dividing a chain of points into straight parts.

/// Visits the first and last position of each straight part of a chain, which has been cut this many times already.
/// `deviation` says how far a point is from a chord, in allowed errors.
///
/// A fine enough curve looks straight at each of its vertices. It is cut where it strays furthest from its chord,
/// again and again (Douglas and Peucker 1973).
pub(crate) fn for_each_straight_part(
    chord @ [first, last]: [usize; 2],
    deviation: &impl Fn(usize, [usize; 2]) -> f64,
    cuts: usize,
    visit: &mut dyn FnMut([usize; 2]),
) {
    /// Beyond this many cuts the chain is halved instead, which bounds the time.
    const CHOSEN_CUTS: usize = 32;
    let inner = (first + 1..last).map(|at| (deviation(at, chord), at));
    let furthest = inner.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(deviation, _)| deviation > 1.0);
    let Some((excess, furthest)) = furthest else { return visit(chord) };
    let cut = if cuts < CHOSEN_CUTS && excess.is_finite() { furthest } else { first.midpoint(last) };
    for part in [[first, cut], [cut, last]] {
        for_each_straight_part(part, deviation, cuts + 1, visit);
    }
}
