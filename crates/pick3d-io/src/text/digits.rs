//! How finely a text gives its coordinates.

/// Of the coordinates with the most significant digits, the greatest. Its last digit is the coarsest that was rounded,
/// whether the writer kept a number of decimals or a number of digits.
#[derive(Default)]
pub(crate) struct LongestNumber {
    digits: usize,
    size: f64,
}

impl LongestNumber {
    /// Text with fewer digits throughout was typed, and not rounded.
    const LEAST_DIGITS: usize = 5;

    /// Takes in a coordinate that is written with a decimal mark. One without is taken to be exact.
    #[inline]
    pub(crate) fn note(&mut self, written: &[u8], value: f64) {
        let significand = written.iter().take_while(|byte| !byte.is_ascii_alphabetic());
        let from_first = significand.skip_while(|byte| !matches!(byte, b'1'..=b'9'));
        let (digits, size) = (from_first.filter(|byte| byte.is_ascii_digit()).count(), value.abs());
        if (digits, size) > (self.digits, self.size) && size.is_normal() {
            *self = Self { digits, size };
        }
    }

    /// Half a unit in its last place.
    pub(crate) fn precision(&self) -> f64 {
        // Through text, because `log10` and `powi` round differently from one platform to the next.
        let half_unit = || {
            let exponent: i64 = format!("{:e}", self.size).split_once('e')?.1.parse().ok()?;
            format!("5e{}", exponent - self.digits as i64).parse().ok()
        };
        half_unit().filter(|_| self.digits >= Self::LEAST_DIGITS).unwrap_or(0.0)
    }
}
