//! A drawable on the GPU, in chunks that each fit in one table.

use std::ops::Range;

use pick3d::AlphaMask;
use pick3d::id_buffer::{Drawable, Masks, Primitive};

use crate::error::Error;
use crate::masks::{self, MasksKey};
use crate::pipeline::Shader;
use crate::table::{Entry, Table, Uploader};

/// An element needs at most its own entry, three vertices and two entries of texture coordinates.
const MAX_ENTRIES_PER_ELEMENT: usize = 6;
/// Keeps the copies that are made on the way to the GPU small.
const MAX_CHUNK_LENGTH: usize = 1 << 20;

#[derive(Debug)]
pub(crate) struct Mesh {
    pub(crate) shader: Shader,
    pub(crate) masks: Vec<AlphaMask>,
    pub(crate) masks_key: MasksKey,
    pub(crate) chunks: Vec<Chunk>,
    /// The elements in each chunk but the last.
    chunk_length: u32,
}

/// Its table starts with an entry for each element: where its corners are, and where its cut-out is or else 0.
/// For [`Shader::Indexed`] the corners are in `indices` instead.
#[derive(Debug)]
pub(crate) struct Chunk {
    pub(crate) table: Table,
    pub(crate) indices: Option<wgpu::Buffer>,
}

/// The part of a range of elements that lies in one chunk.
pub(crate) struct Piece {
    pub(crate) chunk: usize,
    /// Counted from the chunk's start.
    pub(crate) elements: Range<u32>,
    /// How many of the range's elements come before it.
    pub(crate) skipped: u32,
}

impl Mesh {
    pub(crate) fn upload(
        uploader: &Uploader,
        drawable: &Drawable,
        primitive_index: bool,
    ) -> Result<Self, Error> {
        let masks = drawable.masks();
        let (shader, corners) = match drawable.primitive() {
            Primitive::Points => (Shader::Points, 1),
            Primitive::Lines => (Shader::Lines, 2),
            // A cut-out's coordinates belong to corners, so its vertices cannot be shared.
            Primitive::Triangles if primitive_index && masks.is_none() => (Shader::Indexed, 3),
            Primitive::Triangles => (Shader::Triangles, 3),
        };
        let chunk_length = (uploader.capacity / MAX_ENTRIES_PER_ELEMENT).min(MAX_CHUNK_LENGTH);
        let positions = drawable.positions();
        let mut places = vec![u32::MAX; positions.len()];
        let mut chunks = Vec::new();
        for vertices in drawable.indices().chunks(chunk_length * corners) {
            let element_entries = if shader == Shader::Indexed { 0 } else { vertices.len() / corners };
            let mut entries = vec![[0; 4]; element_entries];
            let indices = append_vertices(&mut entries, vertices, &positions, &mut places);
            for (entry, indices) in entries[..element_entries].iter_mut().zip(indices.chunks(corners)) {
                entry[..corners].copy_from_slice(indices);
            }
            if let Some(masks) = &masks {
                let first = chunks.len() * chunk_length;
                append_cutouts(&mut entries, masks, first..first + element_entries);
            }
            chunks.push(Chunk {
                table: uploader.table("a mesh's vertices", entries)?,
                indices: (shader == Shader::Indexed).then(|| uploader.index_buffer(&indices)),
            });
        }
        let masks = masks.map_or_else(Vec::new, |masks| masks.masks);
        Ok(Self { shader, masks_key: masks::key(&masks), masks, chunks, chunk_length: chunk_length as u32 })
    }

    pub(crate) fn bytes(&self) -> u64 {
        let bytes = |chunk: &Chunk| chunk.table.bytes + chunk.indices.as_ref().map_or(0, wgpu::Buffer::size);
        self.chunks.iter().map(bytes).sum()
    }

    pub(crate) fn pieces(&self, Range { start, end }: Range<u32>) -> impl Iterator<Item = Piece> + use<> {
        let length = self.chunk_length;
        (start / length..end.div_ceil(length)).map(move |chunk| {
            let base = chunk * length;
            let first = start.max(base);
            Piece {
                chunk: chunk as usize,
                elements: first - base..(end - base).min(length),
                skipped: first - start,
            }
        })
    }
}

/// Appends each distinct one of `vertices`, and returns where each lies. `places` is all `u32::MAX` before and after.
fn append_vertices(
    entries: &mut Vec<Entry>,
    vertices: &[u32],
    positions: &[[f32; 3]],
    places: &mut [u32],
) -> Vec<u32> {
    let place = |&vertex: &u32| {
        let place = &mut places[vertex as usize];
        if *place == u32::MAX {
            *place = entries.len() as u32;
            let [x, y, z] = positions[vertex as usize];
            entries.push([x, y, z, 1.0].map(f32::to_bits));
        }
        *place
    };
    let indices = vertices.iter().map(place).collect();
    vertices.iter().for_each(|&vertex| places[vertex as usize] = u32::MAX);
    indices
}

/// Appends three pairs of coordinates and a mask's number for each of `elements` that is cut out.
fn append_cutouts(entries: &mut Vec<Entry>, masks: &Masks, elements: Range<usize>) {
    for (entry, element) in elements.enumerate() {
        if let Some(mask) = masks.by_element[element] {
            let [a, b, c] = masks.uvs[element].map(|uv| uv.map(f32::to_bits));
            entries[entry][3] = entries.len() as u32;
            entries.extend([[a[0], a[1], b[0], b[1]], [c[0], c[1], mask, 0]]);
        }
    }
}
