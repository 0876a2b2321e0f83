//! What the passes after the first read of faces: texture coordinates, and the numbers in a corner.

use crate::text::Scanner;

/// What follows `vt`.
pub(super) fn uv(scanner: &mut Scanner) -> Option<[f32; 2]> {
    let u = scanner.number().ok()?;
    let v = if scanner.has_word() { scanner.number().ok()? } else { 0.0 };
    Some([u as f32, v as f32]).filter(|uv| uv.iter().all(|x| x.is_finite()))
}

/// The numbers of a corner such as `3/7/2`, from 0. `known` says how many `v`, `vt` and `vn` come before it.
pub(super) fn indices<const N: usize>(corner: &[u8], known: [usize; N]) -> [Option<usize>; N] {
    let mut numbers = corner.split(|&byte| byte == b'/');
    known.map(|known| {
        let digits = numbers.next()?.split(|&byte| byte == b'#').next()?;
        match str::from_utf8(digits).ok()?.parse::<isize>().ok()? {
            number @ 1.. => Some(number as usize - 1),
            0 => None,
            back => known.checked_add_signed(back),
        }
    })
}
