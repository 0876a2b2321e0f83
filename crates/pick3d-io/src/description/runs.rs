//! Values for each element of a mesh that are stored only where they change.

use std::ops::Range;

use pick3d::Attachment;

use super::SourceMetadata;

/// Little-endian, so that a baked file's runs are used where they lie.
type Word = [u8; 4];

/// Rows of an element and a value of `N` words, which holds up to the next row's element. Before the first it is zero.
#[derive(Clone, Debug)]
enum RunLengthMap<const N: usize> {
    Own(Vec<Word>),
    Baked(Attachment, Range<usize>),
}

impl<const N: usize> Default for RunLengthMap<N> {
    fn default() -> Self {
        Self::Own(Vec::new())
    }
}

impl<const N: usize> RunLengthMap<N> {
    /// Elements are set in increasing order, and only while a file is read.
    #[inline]
    fn set_from(&mut self, element: u32, value: [u32; N]) {
        let value = value.map(u32::to_le_bytes);
        if let Self::Own(words) = self
            && *words.last_chunk().unwrap_or(&[[0; 4]; N]) != value
        {
            words.push(element.to_le_bytes());
            words.extend(value);
        }
    }

    fn get(&self, element: u32) -> [u32; N] {
        let words = self.bytes().as_chunks().0;
        let word = |row: usize, column: usize| u32::from_le_bytes(words[row * (N + 1) + column]);
        let (mut begun, mut end) = (0, words.len() / (N + 1));
        while begun < end {
            let middle = begun.midpoint(end);
            if word(middle, 0) <= element { begun = middle + 1 } else { end = middle }
        }
        std::array::from_fn(|column| begun.checked_sub(1).map_or(0, |row| word(row, column + 1)))
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::Own(words) => words.as_flattened(),
            Self::Baked(all, range) => &all.as_ref()[range.clone()],
        }
    }

    fn within(all: &Attachment, range: Range<usize>) -> Option<Self> {
        all.as_ref().get(range.clone()).map(|_| Self::Baked(all.clone(), range))
    }
}

/// A map from a mesh's own numbers to the file's. It starts as the identity, and increases, except where a proxy
/// is joined from several meshes.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceIndexMap {
    gaps: RunLengthMap<1>,
}

impl SourceIndexMap {
    /// Gives `element` the file's `number`. Those after it count on from there.
    #[inline]
    pub(crate) fn set_from(&mut self, element: u32, number: u32) {
        self.gaps.set_from(element, [number.wrapping_sub(element)]);
    }

    /// Passes over one of the file's numbers, for something that was dropped just before `element`.
    pub(crate) fn skip_before(&mut self, element: u32) {
        self.gaps.set_from(element, self.gaps.get(element).map(|gap| gap.saturating_add(1)));
    }

    pub(crate) fn get(&self, element: u32) -> u32 {
        element.wrapping_add(self.gaps.get(element)[0])
    }
}

/// Whether each face has a linear base colour, and then the bits of that.
#[derive(Clone, Debug, Default)]
pub(crate) struct Colors(RunLengthMap<4>);

impl Colors {
    /// Colours `face` and those after it.
    pub(crate) fn set_from(&mut self, face: u32, color: Option<[f32; 3]>) {
        let [red, green, blue] = color.unwrap_or_default().map(f32::to_bits);
        self.0.set_from(face, [color.is_some().into(), red, green, blue]);
    }

    pub(crate) fn get(&self, face: u32) -> Option<[f32; 3]> {
        let [has_color, color @ ..] = self.0.get(face);
        (has_color != 0).then(|| color.map(f32::from_bits))
    }
}

impl SourceMetadata {
    /// The runs of the faces, the vertices and the colours.
    pub(crate) fn bytes(&self) -> [&[u8]; 3] {
        [self.faces.gaps.bytes(), self.vertices.gaps.bytes(), self.colors.0.bytes()]
    }

    /// From those, as they lie in a baked file. `None` if it does not have them.
    pub(crate) fn within(all: &Attachment, [faces, vertices, colors]: [Range<usize>; 3]) -> Option<Self> {
        Some(Self {
            faces: SourceIndexMap { gaps: RunLengthMap::within(all, faces)? },
            vertices: SourceIndexMap { gaps: RunLengthMap::within(all, vertices)? },
            colors: Colors(RunLengthMap::within(all, colors)?),
            ..Self::default()
        })
    }
}
