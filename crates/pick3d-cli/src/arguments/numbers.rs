//! Parsers for the numbers in flags.

use glam::DVec3;

/// Exactly `N` finite numbers, with commas or else spaces between them.
pub(super) fn list<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let parts: Vec<_> =
        if text.contains(',') { text.split(',').collect() } else { text.split_whitespace().collect() };
    let numbers = parts.into_iter().map(finite).collect::<Result<Vec<_>, _>>()?;
    let found = numbers.len();
    numbers.try_into().map_err(|_| format!("expected {N} numbers with commas between them, found {found}"))
}

pub(super) fn vector(text: &str) -> Result<DVec3, String> {
    list(text).map(DVec3::from_array)
}

pub(super) fn direction(text: &str) -> Result<DVec3, String> {
    let direction = vector(text)?;
    if direction == DVec3::ZERO {
        return Err("a direction cannot be zero".into());
    }
    Ok((direction / direction.abs().max_element()).normalize())
}

pub(super) fn finite(text: &str) -> Result<f64, String> {
    let text = text.trim();
    text.parse()
        .ok()
        .filter(|x: &f64| x.is_finite())
        .ok_or_else(|| format!("'{text}' is not a finite number"))
}

pub(super) fn positive(text: &str) -> Result<f64, String> {
    let number = finite(text)?;
    if number > 0.0 { Ok(number) } else { Err("expected more than 0".into()) }
}

pub(crate) fn not_negative(text: &str) -> Result<f64, String> {
    let number = finite(text)?;
    if number >= 0.0 { Ok(number) } else { Err("expected 0 or more".into()) }
}

pub(super) fn crease_angle(text: &str) -> Result<f64, String> {
    let degrees = not_negative(text)?;
    if degrees <= 180.0 { Ok(degrees) } else { Err("expected 180 degrees or less".into()) }
}

pub(super) fn finite_or_infinity(text: &str) -> Result<f64, String> {
    if text.parse() == Ok(f64::INFINITY) { Ok(f64::INFINITY) } else { finite(text) }
}

pub(super) fn field_of_view(text: &str) -> Result<f64, String> {
    let degrees = positive(text)?;
    if degrees < 180.0 { Ok(degrees) } else { Err("expected less than 180 degrees".into()) }
}

pub(super) fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|&pixels| pixels > 0);
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("expected two whole numbers from 1 to {}, such as 800x600", u32::MAX))
}
