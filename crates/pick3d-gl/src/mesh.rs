//! A drawable on the GPU, laid out as this context can draw it.

use std::ops::Range;
use std::rc::Rc;

use pick3d::AlphaMask;
use pick3d::id_buffer::{Drawable, Primitive};

use crate::driver::{Attribute, Features, StateGuard, Texture, Topology, VertexArrayObject};
use crate::error::Error;
use crate::mask;

/// The corners of a quad in one long strip. The repeats make the triangles between quads empty.
const STRIP: [u16; 6] = [0, 0, 1, 2, 3, 3];

pub(crate) type Mask = (AlphaMask, Rc<Texture>);

pub(crate) struct GpuMesh {
    pub(crate) vertices: VertexArrayObject,
    pub(crate) primitive: Primitive,
    /// Its triangles share vertices, and are told apart by `gl_PrimitiveID`.
    pub(crate) is_indexed: bool,
    pub(crate) byte_count: u64,
    masks: Vec<Mask>,
    /// All its elements, in stretches that have the same one of `masks`, or none.
    mask_ranges: Vec<(Range<u32>, Option<u32>)>,
}

impl GpuMesh {
    pub(crate) fn upload(
        state: &StateGuard,
        features: &Features,
        drawable: &Drawable,
        mut texture: impl FnMut(&AlphaMask) -> Result<Rc<Texture>, Error>,
    ) -> Result<Self, Error> {
        let (primitive, count, cutouts) = (drawable.primitive(), drawable.element_count(), drawable.masks());
        let (shared, indices) = (drawable.positions(), drawable.indices());
        let is_indexed = primitive == Primitive::Triangles && features.has_primitive_id && cutouts.is_none();
        let copies = if features.has_gl3 { 1 } else { STRIP.len() };
        let gather = |first: usize, step: usize, copies: usize| -> Vec<[f32; 3]> {
            let vertices = indices.iter().skip(first).step_by(step);
            vertices.flat_map(|&vertex| std::iter::repeat_n(shared[vertex as usize], copies)).collect()
        };
        let quads =
            if features.has_gl3 { Topology::Instances(4) } else { Topology::Strip(STRIP.len() as u32) };
        let (topology, corners, positions, ends) = match primitive {
            _ if is_indexed => (Topology::IndexedTriangles, &[][..], shared, None),
            Primitive::Triangles => (Topology::Triangles, &[0; 3][..], gather(0, 1, 1), None),
            Primitive::Lines => (quads, &STRIP[..], gather(0, 2, copies), Some(gather(1, 2, copies))),
            Primitive::Points => (quads, &STRIP[..], gather(0, 1, copies), None),
        };
        // ES 2 has no `gl_VertexID`, so each vertex carries its element, in halves, and its corner.
        let element_and_corner = |element: u32| {
            corners.iter().map(move |&corner| [element as u16, (element >> 16) as u16, corner, 0])
        };
        let elements_and_corners =
            (!features.has_gl3).then(|| (0..count).flat_map(element_and_corner).collect::<Vec<_>>());
        let attributes = [
            Some(Attribute::Position(&positions)),
            ends.as_deref().map(Attribute::End),
            cutouts.as_ref().map(|cutouts| Attribute::Uv(cutouts.uvs.as_flattened())),
            elements_and_corners.as_deref().map(Attribute::ElementAndCorner),
        ];
        let attributes: Vec<_> = attributes.into_iter().flatten().collect();
        let vertices =
            VertexArrayObject::new(state, topology, &attributes, if is_indexed { indices } else { &[] })?;

        let (mut masks, mut mask_ranges) = (Vec::new(), vec![(0..count, None)]);
        if let Some(cutouts) = cutouts {
            mask_ranges = mask_ranges_of(&cutouts.by_element);
            for mask in cutouts.masks {
                let texture = texture(&mask)?;
                masks.push((mask, texture));
            }
        }
        let byte_count =
            vertices.byte_count() + masks.iter().map(|(mask, _)| mask::byte_count(mask)).sum::<u64>();
        Ok(Self { vertices, primitive, is_indexed, byte_count, masks, mask_ranges })
    }

    /// Splits the elements wherever their mask changes.
    pub(crate) fn by_mask(&self, elements: Range<u32>) -> impl Iterator<Item = (Range<u32>, Option<&Mask>)> {
        let Range { start, end } = elements;
        let first = self.mask_ranges.partition_point(|(span, _)| span.end <= start);
        self.mask_ranges[first..].iter().take_while(move |(span, _)| span.start < end).map(
            move |(span, mask)| {
                (span.start.max(start)..span.end.min(end), mask.map(|mask| &self.masks[mask as usize]))
            },
        )
    }
}

fn mask_ranges_of(by_element: &[Option<u32>]) -> Vec<(Range<u32>, Option<u32>)> {
    let mut end = 0;
    let span = |alike: &[Option<u32>]| {
        let start = end;
        end += alike.len() as u32;
        (start..end, alike[0])
    };
    by_element.chunk_by(|a, b| a == b).map(span).collect()
}
