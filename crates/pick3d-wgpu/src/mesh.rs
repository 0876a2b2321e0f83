//! A drawable on the GPU, in chunks that each fit in one data texture.

use std::ops::Range;

use pick3d::AlphaMask;
use pick3d::id_buffer::{Drawable, Masks, Primitive};

use crate::data_texture::{DataTexture, Texel, Uploader};
use crate::error::Error;
use crate::masks::{self, MasksKey};
use crate::pipeline::Shader;

/// An element needs at most its own texel, three vertices and two texels of texture coordinates.
const MAX_TEXELS_PER_ELEMENT: usize = 6;
/// Keeps the copies that are made on the way to the GPU small.
const MAX_CHUNK_LENGTH: usize = 1 << 20;

#[derive(Debug)]
pub(crate) struct GpuMesh {
    pub(crate) shader: Shader,
    pub(crate) masks: Vec<AlphaMask>,
    pub(crate) masks_key: MasksKey,
    pub(crate) chunks: Vec<Chunk>,
    /// The elements in each chunk but the last.
    chunk_length: u32,
}

/// Its data texture starts with a texel for each element: where its corners are, and where its cut-out is or else 0.
/// For [`Shader::Indexed`] the corners are in `indices` instead.
#[derive(Debug)]
pub(crate) struct Chunk {
    pub(crate) data_texture: DataTexture,
    pub(crate) indices: Option<wgpu::Buffer>,
}

/// The part of a range of elements that lies in one chunk.
pub(crate) struct ChunkRange {
    pub(crate) chunk: usize,
    /// Counted from the chunk's start.
    pub(crate) elements: Range<u32>,
    /// How many of the range's elements come before it.
    pub(crate) skipped: u32,
}

impl GpuMesh {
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
        let chunk_length = (uploader.capacity / MAX_TEXELS_PER_ELEMENT).min(MAX_CHUNK_LENGTH);
        let positions = drawable.positions();
        let mut remap = vec![u32::MAX; positions.len()];
        let mut chunks = Vec::new();
        for vertices in drawable.indices().chunks(chunk_length * corners) {
            let element_texels = if shader == Shader::Indexed { 0 } else { vertices.len() / corners };
            let mut texels = vec![[0; 4]; element_texels];
            let indices = append_vertices(&mut texels, vertices, &positions, &mut remap);
            for (texel, indices) in texels[..element_texels].iter_mut().zip(indices.chunks(corners)) {
                texel[..corners].copy_from_slice(indices);
            }
            if let Some(masks) = &masks {
                let first = chunks.len() * chunk_length;
                append_cutouts(&mut texels, masks, first..first + element_texels);
            }
            chunks.push(Chunk {
                data_texture: uploader.data_texture("a mesh's vertices", texels)?,
                indices: (shader == Shader::Indexed).then(|| uploader.index_buffer(&indices)),
            });
        }
        let masks = masks.map_or_else(Vec::new, |masks| masks.masks);
        Ok(Self { shader, masks_key: masks::key(&masks), masks, chunks, chunk_length: chunk_length as u32 })
    }

    pub(crate) fn bytes(&self) -> u64 {
        let bytes =
            |chunk: &Chunk| chunk.data_texture.bytes + chunk.indices.as_ref().map_or(0, wgpu::Buffer::size);
        self.chunks.iter().map(bytes).sum()
    }

    pub(crate) fn chunk_ranges(
        &self,
        Range { start, end }: Range<u32>,
    ) -> impl Iterator<Item = ChunkRange> + use<> {
        let length = self.chunk_length;
        (start / length..end.div_ceil(length)).map(move |chunk| {
            let base = chunk * length;
            let first = start.max(base);
            ChunkRange {
                chunk: chunk as usize,
                elements: first - base..(end - base).min(length),
                skipped: first - start,
            }
        })
    }
}

/// Appends each distinct one of `vertices`, and returns where each lies. `remap` is all `u32::MAX` before and after.
fn append_vertices(
    texels: &mut Vec<Texel>,
    vertices: &[u32],
    positions: &[[f32; 3]],
    remap: &mut [u32],
) -> Vec<u32> {
    let slot = |&vertex: &u32| {
        let slot = &mut remap[vertex as usize];
        if *slot == u32::MAX {
            *slot = texels.len() as u32;
            let [x, y, z] = positions[vertex as usize];
            texels.push([x, y, z, 1.0].map(f32::to_bits));
        }
        *slot
    };
    let indices = vertices.iter().map(slot).collect();
    vertices.iter().for_each(|&vertex| remap[vertex as usize] = u32::MAX);
    indices
}

/// Appends three pairs of coordinates and a mask's number for each of `elements` that is cut out.
fn append_cutouts(texels: &mut Vec<Texel>, masks: &Masks, elements: Range<usize>) {
    for (texel, element) in elements.enumerate() {
        if let Some(mask) = masks.by_element[element] {
            let [a, b, c] = masks.uvs[element].map(|uv| uv.map(f32::to_bits));
            texels[texel][3] = texels.len() as u32;
            texels.extend([[a[0], a[1], b[0], b[1]], [c[0], c[1], mask, 0]]);
        }
    }
}
