//! Numbers as other locales and old run-times print them.

use super::starts_with_ignoring_case;

/// Reads a word that is not a plain number: `1,5`, Fortran's `1.5D+3`, or Microsoft's `1.#INF` and
/// `-nan(ind)`.
#[cold]
pub(crate) fn parse_unusual(word: &[u8]) -> Option<f64> {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    if ["1.#", "1,#", "nan("].iter().any(|prefix| starts_with_ignoring_case(unsigned, prefix)) {
        return Some(f64::NAN);
    }
    // A comma with no digit on one side is more likely to part two numbers.
    if word.ends_with(b",") || word.starts_with(b",") {
        return None;
    }
    // Room for three times the digits that an f64 has.
    let mut buffer = [0; 64];
    let plain = buffer.get_mut(..word.len())?;
    for (to, &from) in plain.iter_mut().zip(word) {
        *to = match from {
            b',' => b'.',
            b'd' | b'D' => b'e',
            other => other,
        };
    }
    fast_float2::parse(plain).ok()
}
