//! Cut-outs in a baked file.

use glam::DAffine2;

use super::mask::{AlphaMask, Wrap};
use super::{Cutout, Layer};
use crate::base::{Buffer, Error, Revision};
use crate::format::{Reader, Stored, Writer};

impl Stored for Cutout {
    fn write(&self, out: &mut Writer) {
        let row =
            |(&[face, vertex], &[x, y]): (&[u32; 2], &[f32; 2])| [face, vertex, x.to_bits(), y.to_bits()];
        let edited = self.edited_corners.as_ref().map(|corners| corners.iter().map(row).collect());
        out.put(&self.uvs).put(edited.as_ref().unwrap_or(&self.corners)).put(&self.layers.len());
        for Layer { faces, mask, uv_transform } in self.layers.values() {
            out.put(&[faces.start, faces.end]).put(mask).put(&DAffine2::to_cols_array_2d(uv_transform));
        }
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let uvs = input.take()?;
        let corners = if input.version > 2 { input.take()? } else { Buffer::default() };
        let bare = Self { uvs, corners, edited_corners: None, layers: Default::default() };
        (0..input.take::<usize>()?).try_fold(bare, |cutout, _| {
            let [first, end] = input.take::<[u32; 2]>()?;
            let masked = cutout.mask(first..end, input.take()?, input.take()?);
            masked.map_err(|_| input.damaged("a mask does not fit its cut-out"))
        })
    }
}

impl Stored for AlphaMask {
    fn write(&self, out: &mut Writer) {
        out.put(&self.size).put(&self.wrap).put_list(&self.levels);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let (size, wrap, levels): ([u32; 2], _, Vec<Buffer<u8>>) =
            (input.take()?, input.take()?, input.take()?);
        let halved = |&sides: &[u32; 2]| (sides != [1, 1]).then(|| sides.map(|side| side.div_ceil(2)));
        let lengths = std::iter::successors(Some(size), halved).map(|[x, y]| u64::from(x) * u64::from(y));
        let fits = !size.contains(&0) && lengths.eq(levels.iter().map(|level| level.len() as u64));
        input.require(fits, "a mask's texels do not fit its size")?;
        Ok(Self { size, wrap, levels: levels.into(), revision: Revision::next() })
    }
}

impl Stored for Wrap {
    fn write(&self, out: &mut Writer) {
        out.put::<u8>(&match self {
            Self::Repeat => 0,
            Self::Mirror => 1,
            Self::Clamp => 2,
        });
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let wrap = [Self::Repeat, Self::Mirror, Self::Clamp].get(usize::from(input.take::<u8>()?));
        wrap.copied().ok_or_else(|| input.damaged("a mask wraps in no known way"))
    }
}
