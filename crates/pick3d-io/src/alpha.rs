//! The opacity in an image file.

use crate::budget::Budget;
use crate::error::Result;
use crate::image::{self, Pixels};
use crate::limits::Limit;

pub(crate) struct AlphaImage {
    pub(crate) size: [u32; 2],
    /// In rows, from the top.
    pub(crate) texels: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Opacity {
    Alpha,
    /// Alpha, or the grey or green channel where that is opaque all over.
    AlphaOrGrey,
}

/// Gives nothing for an image that is opaque all over.
pub(crate) fn decode(bytes: &[u8], opacity: Opacity, budget: &Budget) -> Result<Option<AlphaImage>> {
    if opacity == Opacity::Alpha && image::extension(bytes) == Some("jpg") {
        return Ok(None);
    }
    let pixels =
        image::decode(bytes, |size, has_alpha| match has_alpha || opacity == Opacity::AlphaOrGrey {
            true => spend(size, budget).map(|()| true),
            false => Ok(false),
        })?;
    let alpha = pixels.map(|pixels| opacity.of(&pixels));
    Ok(alpha.filter(|alpha| alpha.texels.iter().any(|&texel| texel < u8::MAX)))
}

/// Pays for an image or a mask of this size.
pub(crate) fn spend([width, height]: [u32; 2], budget: &Budget) -> Result<()> {
    let texels = u64::from(width) * u64::from(height);
    let spent =
        budget.check(Limit::ImageTexels, texels).and_then(|_| budget.spend(Limit::MaskTexels, texels));
    spent.map_err(|diagnostic| diagnostic.at(format_args!("{width} by {height}")))
}

impl Opacity {
    fn of(self, &Pixels { size, channels, ref bytes }: &Pixels) -> AlphaImage {
        let channel = |index: usize| bytes.chunks_exact(channels).map(move |pixel| pixel[index]);
        let has_alpha = || channels.is_multiple_of(2) && channel(channels - 1).any(|alpha| alpha < u8::MAX);
        let index = if self == Self::Alpha || has_alpha() { channels - 1 } else { usize::from(channels > 2) };
        AlphaImage { size, texels: channel(index).collect() }
    }
}
