//! Typed elements in glTF's buffers: packed or interleaved, quantised or not, dense or sparse.

use std::borrow::Cow;

use super::buffers::{Buffers, ViewBytes};
use super::quantization::Quantization;
use super::schema::{Sparse, Uint};
use crate::error::{Result, diagnostic};
use crate::scalar::{ByteOrder, ScalarType};
use crate::text::quote;

/// `count` elements of `width` numbers that a decoder has made, with no gaps.
#[cfg_attr(not(feature = "draco"), allow(dead_code))]
pub(super) struct DecodedAttribute {
    pub(super) bytes: Vec<u8>,
    pub(super) kind: ScalarType,
    pub(super) width: usize,
    pub(super) count: usize,
}

/// Elements of `N` numbers. All bounds are checked on opening, and nothing is copied.
pub(super) struct Accessor<'a, const N: usize> {
    count: usize,
    kind: ScalarType,
    normalized: bool,
    /// Without it, the elements are zero.
    dense: Option<StridedElements<'a, N>>,
    /// The numbers of the elements that are replaced, increasing, and their replacements.
    sparse: Option<(Vec<usize>, StridedElements<'a, N>)>,
}

impl<'a, const N: usize> Accessor<'a, N> {
    pub(super) fn open(buffers: &'a Buffers, index: Uint) -> Result<Self> {
        Self::open_at_least(buffers, index, 0)
    }

    /// One that must have an element for each of `needed` others, such as a primitive's vertices.
    pub(super) fn open_at_least(buffers: &'a Buffers, index: Uint, needed: usize) -> Result<Self> {
        let accessor = index.find(&buffers.document.accessors, "accessor")?;
        let open = || {
            let accessor_type = match N {
                1 => "SCALAR".into(),
                16 => "MAT4".into(),
                _ => format!("VEC{N}"),
            };
            if accessor.accessor_type != accessor_type {
                return Err(diagnostic!(
                    "holds {}, where {accessor_type} is needed",
                    quote(accessor.accessor_type.as_bytes())
                ));
            }
            let (count, kind) = (accessor.count.0, scalar_type(accessor.component_type)?);
            if count < needed {
                return Err(diagnostic!("has {count} elements, where {needed} are needed"));
            }
            let elements =
                |view| StridedElements::new(buffers.view(view)?, accessor.byte_offset, count, kind);
            let dense = accessor.buffer_view.map(elements).transpose()?;
            let sparse = accessor
                .sparse
                .as_ref()
                .map(|sparse| open_sparse(buffers, sparse, count, kind))
                .transpose()?;
            // No data vouches for the count of implied zeros, so those others or the size of the file have to.
            let zeros = count - sparse.as_ref().map_or(0, |(replaced, _)| replaced.len());
            if dense.is_none() && zeros > buffers.file_size.max(needed) {
                return Err(diagnostic!("counts {count} elements, but has no buffer view to hold them"));
            }
            Ok(Self { count, kind, normalized: accessor.normalized, dense, sparse })
        };
        open().map_err(|diagnostic| diagnostic.at(format_args!("accessor {index}")))
    }

    /// One whose elements are not where the file's accessor says.
    pub(super) fn of_decoded(
        buffers: &Buffers,
        index: Uint,
        attribute: DecodedAttribute,
        needed: usize,
    ) -> Result<Self> {
        let normalized = index.find(&buffers.document.accessors, "accessor")?.normalized;
        let DecodedAttribute { bytes, kind, width, count } = attribute;
        if width != N || count < needed {
            let diagnostic = diagnostic!(
                "decodes to {count} elements of {width} numbers, where {needed} of {N} are needed"
            );
            return Err(diagnostic.at(format_args!("accessor {index}")));
        }
        let dense = Some(StridedElements { bytes: bytes.into(), stride: N * kind.size(), kind });
        Ok(Self { count, kind, normalized, dense, sparse: None })
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    pub(super) fn holds_indices(&self) -> bool {
        is_index_type(self.kind) && !self.normalized
    }

    pub(super) fn fits_f32(&self) -> bool {
        self.kind.fits_f32()
    }

    /// `element` is less than [`len`](Self::len).
    pub(super) fn get(&self, element: usize) -> [f64; N] {
        let replacement = self.sparse.as_ref().and_then(|(replaced, values)| {
            replaced.binary_search(&element).ok().map(|found| values.get(found))
        });
        let stored = replacement.or_else(|| Some(self.dense.as_ref()?.get(element))).unwrap_or([0.0; N]);
        self.stored_one().map_or(stored, |one| stored.map(|value| (value / one).max(-1.0)))
    }

    /// `None` for floats.
    pub(super) fn quantization(&self) -> Option<Quantization> {
        (self.kind != ScalarType::F32).then(|| Quantization::Step(self.stored_one().map_or(1.0, f64::recip)))
    }

    /// The integer that stands for 1, if they are normalised.
    fn stored_one(&self) -> Option<f64> {
        Some(match self.kind {
            ScalarType::I8 if self.normalized => f64::from(i8::MAX),
            ScalarType::U8 if self.normalized => f64::from(u8::MAX),
            ScalarType::I16 if self.normalized => f64::from(i16::MAX),
            ScalarType::U16 if self.normalized => f64::from(u16::MAX),
            _ => return None,
        })
    }
}

fn open_sparse<'a, const N: usize>(
    buffers: &'a Buffers,
    Sparse { count, indices, values }: &Sparse,
    element_count: usize,
    kind: ScalarType,
) -> Result<(Vec<usize>, StridedElements<'a, N>)> {
    let index_type = scalar_type(indices.component_type)?;
    let numbers = StridedElements::<1>::new(
        buffers.view(indices.buffer_view)?,
        indices.byte_offset,
        count.0,
        index_type,
    )?;
    buffers.budget().spend_decoded(count.0, size_of::<usize>())?;
    let replaced: Vec<usize> = (0..count.0).map(|i| numbers.get(i)[0] as usize).collect();
    let in_range = replaced.last().is_none_or(|&last| last < element_count);
    if !(is_index_type(index_type) && in_range && replaced.is_sorted_by(|a, b| a < b)) {
        return Err(diagnostic!(
            "its sparse indices must be unsigned, increasing and less than {element_count}"
        ));
    }
    Ok((
        replaced,
        StridedElements::new(buffers.view(values.buffer_view)?, values.byte_offset, count.0, kind)?,
    ))
}

struct StridedElements<'a, const N: usize> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    kind: ScalarType,
}

impl<'a, const N: usize> StridedElements<'a, N> {
    fn new(view: ViewBytes<'a>, Uint(offset): Uint, count: usize, kind: ScalarType) -> Result<Self> {
        let size = N * kind.size();
        let stride = if view.stride == 0 { size } else { view.stride };
        if stride < size {
            return Err(diagnostic!("its elements have {size} bytes, but lie only {stride} apart"));
        }
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = view.bytes.get(offset..).and_then(|rest| rest.get(..length));
        let bytes =
            bytes.ok_or_else(|| diagnostic!("its {count} elements run past the end of their buffer view"))?;
        Ok(Self { bytes: bytes.into(), stride, kind })
    }

    fn get(&self, element: usize) -> [f64; N] {
        std::array::from_fn(|component| {
            let bytes = &self.bytes[element * self.stride + component * self.kind.size()..];
            self.kind.read(bytes, ByteOrder::Little).expect("the length was checked on opening")
        })
    }
}

fn is_index_type(kind: ScalarType) -> bool {
    matches!(kind, ScalarType::U8 | ScalarType::U16 | ScalarType::U32)
}

fn scalar_type(code: Uint) -> Result<ScalarType> {
    Ok(match code.0 {
        5120 => ScalarType::I8,
        5121 => ScalarType::U8,
        5122 => ScalarType::I16,
        5123 => ScalarType::U16,
        5125 => ScalarType::U32,
        5126 => ScalarType::F32,
        _ => return Err(diagnostic!("{code} is not a glTF component type")),
    })
}
