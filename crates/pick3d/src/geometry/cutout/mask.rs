//! Which texels of a texture are opaque.

use std::ops::Range;
use std::sync::Arc;

use crate::base::{Buffer, Error, Revision};

/// What a texture shows outside 0..1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// It repeats.
    #[default]
    Repeat,
    /// It repeats, with every other copy mirrored.
    Mirror,
    /// Its border goes on for ever.
    Clamp,
}

/// The opaque texels of a texture, for a [`Cutout`](crate::Cutout). Cloning one is cheap, and shares its data.
///
/// It is sampled at the nearest texel, so its outline may differ from a filtered texture's by half a texel.
#[derive(Clone, Debug)]
pub struct AlphaMask {
    pub(crate) size: [u32; 2],
    pub(crate) wrap: [Wrap; 2],
    /// The texels, and then squares of 2, 4, 8 and so on: whether each has a `CLEAR` texel, and an `OPAQUE` one.
    pub(crate) levels: Arc<[Buffer<u8>]>,
    pub(super) revision: Revision,
}

const CLEAR: u8 = 1;
const OPAQUE: u8 = 2;

/// A rectangle of texels that are all alike. Its ranges are before wrapping, and may be endless.
pub(crate) struct TexelBlock {
    pub(crate) is_opaque: bool,
    pub(crate) texels: [Range<f64>; 2],
}

impl AlphaMask {
    /// From one byte for each texel, in rows from v = 0. A texel is opaque if its alpha, from 0 to 1, is at least
    /// `cutoff`.
    pub fn new(size: [u32; 2], alpha: &[u8], cutoff: f64) -> Result<Self, Error> {
        Error::unless(size[0] > 0 && size[1] > 0, "the mask", "must have a width and a height")?;
        let fits = u64::from(size[0]) * u64::from(size[1]) == alpha.len() as u64;
        Error::unless(fits, "the mask's alpha", "must have one byte for each texel")?;
        Error::unless(!cutoff.is_nan(), "the mask's cutoff", "is not a number")?;
        let classes: [u8; 256] =
            std::array::from_fn(|alpha| if alpha as f64 / 255.0 >= cutoff { OPAQUE } else { CLEAR });
        let mut levels = vec![alpha.iter().map(|&alpha| classes[usize::from(alpha)]).collect::<Vec<u8>>()];
        let [mut width, mut height] = size.map(|side| side as usize);
        while width * height > 1 {
            let mut coarser = vec![0; width.div_ceil(2) * height.div_ceil(2)];
            for (y, row) in levels[levels.len() - 1].chunks(width).enumerate() {
                let squares = coarser[y / 2 * width.div_ceil(2)..].iter_mut().zip(row.chunks(2));
                squares.for_each(|(square, pair)| *square |= pair[0] | pair[pair.len() - 1]);
            }
            levels.push(coarser);
            (width, height) = (width.div_ceil(2), height.div_ceil(2));
        }
        let levels = levels.into_iter().map(Buffer::from).collect();
        Ok(Self { size, wrap: [Wrap::Repeat; 2], levels, revision: Revision::next() })
    }

    /// How it wraps along u and along v. It repeats by default.
    #[must_use]
    pub fn wrap(self, u: Wrap, v: Wrap) -> Self {
        Self { wrap: [u, v], ..self }
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// How it wraps along u and along v.
    pub fn wraps(&self) -> [Wrap; 2] {
        self.wrap
    }

    /// Whether each texel is opaque, in rows from v = 0.
    pub fn texels(&self) -> impl ExactSizeIterator<Item = bool> {
        self.levels[0].iter().map(|&class| class == OPAQUE)
    }

    /// Equal only for copies of one mask that wrap alike, so that a renderer can keep its texture.
    pub fn key(&self) -> u64 {
        self.revision.key_with((self.wrap[0] as u64) << 8 | self.wrap[1] as u64)
    }

    /// The largest aligned block that holds a texel, given by whole numbers before wrapping.
    pub(crate) fn block(&self, texel: [f64; 2]) -> TexelBlock {
        let wrapped = [0, 1].map(|axis| self.wrap[axis].apply(texel[axis], self.size[axis]));
        let class = |level: usize| {
            let [x, y] = wrapped.map(|(index, _)| u64::from(index) >> level);
            self.levels[level][(y * u64::from(self.size[0]).div_ceil(1 << level) + x) as usize]
        };
        let level = (1..self.levels.len()).take_while(|&level| class(level) == class(0)).count();
        let texels = [0, 1].map(|axis| {
            let ((index, is_reversed), size) = (wrapped[axis], u64::from(self.size[axis]));
            let first = u64::from(index) >> level << level;
            let end = (first + (1 << level)).min(size);
            let (before, after) = (f64::from(index) - first as f64, end as f64 - f64::from(index) - 1.0);
            match self.wrap[axis] {
                _ if end - first == size => f64::NEG_INFINITY..f64::INFINITY,
                Wrap::Clamp if first == 0 => f64::NEG_INFINITY..end as f64,
                Wrap::Clamp => first as f64..if end == size { f64::INFINITY } else { end as f64 },
                _ if is_reversed => texel[axis] - after..texel[axis] + before + 1.0,
                _ => texel[axis] - before..texel[axis] + after + 1.0,
            }
        });
        TexelBlock { is_opaque: class(0) == OPAQUE, texels }
    }
}

impl Wrap {
    /// The texel that is shown, and whether it is in a mirrored copy.
    fn apply(self, texel: f64, size: u32) -> (u32, bool) {
        let length = f64::from(size);
        let (index, is_reversed) = match self {
            Self::Clamp => (texel, false),
            Self::Repeat => (texel.rem_euclid(length), false),
            Self::Mirror => {
                let index = texel.rem_euclid(2.0 * length);
                if index < length { (index, false) } else { (2.0 * length - 1.0 - index, true) }
            }
        };
        ((index as u32).min(size - 1), is_reversed)
    }
}
