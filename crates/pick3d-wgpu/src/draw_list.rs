//! One plan as a data texture and a list of draw calls.

use std::ops::Range;
use std::sync::Arc;

use pick3d::id_buffer::{Plan, Primitive, Winding};

use crate::data_texture::DataTexture;
use crate::error::Error;
use crate::mesh::GpuMesh;
use crate::pipeline::Pipelines;
use crate::resources::ResourceCache;

/// For each draw, its data texture holds the matrix; the point's or line's size, the plan's size and the number
/// of planes; the planes; and a texel for each call. A call's instance number is the index of its texel.
pub(crate) struct DrawList {
    data_texture: DataTexture,
    batches: Vec<DrawBatch>,
}

struct DrawBatch {
    mesh: Arc<GpuMesh>,
    masks: Option<Arc<DataTexture>>,
    cull: Option<wgpu::Face>,
    calls: Vec<DrawCall>,
}

struct DrawCall {
    chunk: usize,
    elements: Range<u32>,
    texel: u32,
}

impl DrawList {
    pub(crate) fn new(plan: &Plan, resources: &mut ResourceCache) -> Result<Self, Error> {
        let [width, height] = plan.size().map(|side| side as f32);
        let (mut texels, mut batches) = (Vec::new(), Vec::new());
        for draw in plan.draws() {
            let mesh = resources.mesh(&draw.drawable)?;
            let (start, sizes) = (texels.len() as u32, [draw.size, width, height, draw.planes.len() as f32]);
            let floats = draw.clip_from_vertex.iter().chain([&sizes]).chain(&draw.planes);
            texels.extend(floats.map(|floats| floats.map(f32::to_bits)));
            let mut calls = Vec::new();
            for run in &draw.runs {
                for range in mesh.chunk_ranges(run.elements.clone()) {
                    let (texel, first_id) = (texels.len() as u32, run.first_id + run.id_step * range.skipped);
                    texels.push([start, range.elements.start, first_id, run.id_step]);
                    calls.push(DrawCall { chunk: range.chunk, elements: range.elements, texel });
                }
            }
            let has_sides = draw.drawable.primitive() == Primitive::Triangles;
            let cull = draw.cull.filter(|_| has_sides).map(|winding| match winding {
                Winding::Clockwise => wgpu::Face::Back,
                Winding::Anticlockwise => wgpu::Face::Front,
            });
            batches.push(DrawBatch { masks: resources.masks(&mesh)?, mesh, cull, calls });
        }
        Ok(Self { data_texture: resources.uploader.data_texture("the plan's objects", texels)?, batches })
    }

    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, pipelines: &mut Pipelines) {
        pass.set_bind_group(0, &self.data_texture.binding, &[]);
        for DrawBatch { mesh, masks, cull, calls } in &self.batches {
            pass.set_pipeline(pipelines.get(mesh.shader, *cull));
            // Something has to be bound where there are no masks to read.
            pass.set_bind_group(2, &masks.as_deref().unwrap_or(&self.data_texture).binding, &[]);
            let per_element = mesh.shader.vertices_per_element();
            for calls in calls.chunk_by(|a, b| a.chunk == b.chunk) {
                let chunk = &mesh.chunks[calls[0].chunk];
                pass.set_bind_group(1, &chunk.data_texture.binding, &[]);
                if let Some(indices) = &chunk.indices {
                    pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                }
                for DrawCall { elements, texel, .. } in calls {
                    let vertices = elements.start * per_element..elements.end * per_element;
                    match chunk.indices {
                        Some(_) => pass.draw_indexed(vertices, 0, *texel..texel + 1),
                        None => pass.draw(vertices, *texel..texel + 1),
                    }
                }
            }
        }
    }
}
