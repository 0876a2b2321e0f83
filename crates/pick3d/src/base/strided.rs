//! Numbers that lie in the caller's bytes, as in an interleaved vertex buffer.

use super::argument::{check_count, vertex_index};
use super::error::Error;
use super::memory::collect_in_huge_pages;

/// The type of one number, in the machine's byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named for its type")]
pub enum Component {
    F32,
    F64,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
}

/// Evaluates an expression with a name for the component's Rust type.
macro_rules! with_type {
    ($component:expr, $name:ident => $body:expr) => {
        with_type!($component, $name => $body; F32 f32 F64 f64 I8 i8 U8 u8 I16 i16 U16 u16 I32 i32 U32 u32 I64 i64 U64 u64)
    };
    ($component:expr, $name:ident => $body:expr; $($variant:ident $type:ident)*) => {
        match $component {
            $(Component::$variant => {
                type $name = $type;
                $body
            })*
        }
    };
}

impl Component {
    /// How many bytes it takes.
    pub fn size(self) -> usize {
        with_type!(self, T => size_of::<T>())
    }

    fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

/// Positions, indices or other vectors, read where they lie in the caller's bytes. They need no alignment.
///
/// Whoever takes it says how many numbers an item has: three for a position, and one for an index.
///
/// ```
/// use pick3d::{Component, Mesh, Strided};
///
/// // Each vertex is a position and then a texture coordinate.
/// let vertices = [0.0_f32, 0.0, 0.0, 0.5, 0.5, 1.0, 0.0, 0.0, 0.5, 0.5, 0.0, 1.0, 0.0, 0.5, 0.5];
/// let bytes: Vec<u8> = vertices.iter().flat_map(|number| number.to_ne_bytes()).collect();
/// let positions = Strided::new(&bytes, Component::F32, 3, 20);
/// let mesh = Mesh::from_strided(positions, Some(Strided::new(&[0, 1, 2], Component::U8, 3, 1)))?;
/// assert_eq!(mesh.position(2), Some([0.0, 1.0, 0.0]));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias("accessor", "interleaved", "vertex buffer"))]
pub struct Strided<'a> {
    bytes: &'a [u8],
    component: Component,
    pub(crate) count: usize,
    stride: usize,
    /// What an integer is divided by.
    divisor: f64,
}

impl<'a> Strided<'a> {
    /// `count` items, each `stride` bytes after the one before. A stride of 0 repeats the first item.
    pub fn new(bytes: &'a [u8], component: Component, count: usize, stride: usize) -> Self {
        Self { bytes, component, count, stride, divisor: 1.0 }
    }

    /// Reads integers as fractions of their type's greatest value, as a GPU does: from 0 to 1, or from -1 to 1.
    #[must_use]
    pub fn normalized(self) -> Self {
        #[allow(clippy::unnecessary_cast)]
        let greatest = with_type!(self.component, T => T::MAX as f64);
        Self { divisor: if self.component.is_float() { 1.0 } else { greatest }, ..self }
    }

    /// The items, with `N` numbers each. It is an error if the bytes end too soon.
    pub fn to_vec<const N: usize>(&self) -> Result<Vec<[f64; N]>, Error> {
        self.check::<N>("the array")?;
        Ok((0..self.count).map(|index| self.get(index)).collect())
    }

    pub(crate) fn check<const N: usize>(&self, what: &'static str) -> Result<(), Error> {
        let size = N * self.component.size();
        let end =
            self.count.checked_sub(1).map_or(0, |last| last.saturating_mul(self.stride).saturating_add(size));
        Error::unless(
            self.stride == 0 || self.stride >= size,
            what,
            "must have a stride as long as an item, or of 0",
        )?;
        Error::unless(end <= self.bytes.len(), what, "must have enough bytes for the count and the stride")
    }

    /// Whether `f32` holds its numbers as well as a GPU would.
    pub(crate) fn fits_f32(&self) -> bool {
        self.component == Component::F32 || self.component.size() <= 2
    }

    /// An item of an array that has passed [`check`](Self::check).
    #[inline(always)]
    pub(crate) fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let bytes = &self.bytes[index * self.stride..];
        #[allow(clippy::unnecessary_cast)]
        let numbers = with_type!(self.component, T => {
            bytemuck::pod_read_unaligned::<[T; N]>(&bytes[..size_of::<[T; N]>()]).map(|number| number as f64)
        });
        if self.divisor == 1.0 { numbers } else { numbers.map(|number| (number / self.divisor).max(-1.0)) }
    }
}

/// The vertices of elements with `N` corners each: as the indices say or, with none, one after another.
pub(crate) fn strided_elements<const N: usize>(
    indices: Option<Strided<'_>>,
    vertex_count: usize,
) -> Result<Vec<[u32; N]>, Error> {
    let (count, what) =
        indices.map_or((vertex_count, "the number of vertices"), |it| (it.count, "the number of indices"));
    Error::unless(count.is_multiple_of(N), what, "does not make a whole number of elements")?;
    check_count(count / N, "the elements")?;
    if let Some(indices) = indices {
        Error::unless(
            !indices.component.is_float() && indices.divisor == 1.0,
            "the indices",
            "must be plain integers",
        )?;
        indices.check::<1>("the indices")?;
    }
    let mut elements = collect_in_huge_pages(std::iter::repeat_n([0; N], count / N));
    for (at, vertex) in elements.as_flattened_mut().iter_mut().enumerate() {
        let index = indices.map_or(at as i64, |indices| indices.get::<1>(at)[0] as i64);
        *vertex = vertex_index(index, at / N, vertex_count)?;
    }
    Ok(elements)
}

impl<'a, const N: usize> From<&'a [[f32; N]]> for Strided<'a> {
    fn from(items: &'a [[f32; N]]) -> Self {
        Self::new(
            bytemuck::cast_slice(items.as_flattened()),
            Component::F32,
            items.len(),
            size_of::<[f32; N]>(),
        )
    }
}

impl<'a, const N: usize> From<&'a [[f64; N]]> for Strided<'a> {
    fn from(items: &'a [[f64; N]]) -> Self {
        Self::new(
            bytemuck::cast_slice(items.as_flattened()),
            Component::F64,
            items.len(),
            size_of::<[f64; N]>(),
        )
    }
}
