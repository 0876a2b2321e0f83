//! One plan as a table and a list of draw calls.

use std::ops::Range;
use std::sync::Arc;

use pick3d::id_buffer::{Plan, Primitive, Winding};

use crate::error::Error;
use crate::mesh::Mesh;
use crate::pipeline::Pipelines;
use crate::store::Store;
use crate::table::Table;

/// For each draw, its table holds the matrix; the stroke's size, the plan's size and the number of planes; the
/// planes; and an entry for each call. A call's instance number is the place of its entry.
pub(crate) struct Frame {
    table: Table,
    objects: Vec<Object>,
}

struct Object {
    mesh: Arc<Mesh>,
    masks: Option<Arc<Table>>,
    cull: Option<wgpu::Face>,
    calls: Vec<Call>,
}

struct Call {
    chunk: usize,
    elements: Range<u32>,
    entry: u32,
}

impl Frame {
    pub(crate) fn new(plan: &Plan, store: &mut Store) -> Result<Self, Error> {
        let [width, height] = plan.size().map(|side| side as f32);
        let (mut entries, mut objects) = (Vec::new(), Vec::new());
        for draw in plan.draws() {
            let mesh = store.mesh(&draw.drawable)?;
            let (start, sizes) = (entries.len() as u32, [draw.size, width, height, draw.planes.len() as f32]);
            let floats = draw.clip_from_vertex.iter().chain([&sizes]).chain(&draw.planes);
            entries.extend(floats.map(|floats| floats.map(f32::to_bits)));
            let mut calls = Vec::new();
            for run in &draw.runs {
                for piece in mesh.pieces(run.elements.clone()) {
                    let (entry, first_id) =
                        (entries.len() as u32, run.first_id + run.id_step * piece.skipped);
                    entries.push([start, piece.elements.start, first_id, run.id_step]);
                    calls.push(Call { chunk: piece.chunk, elements: piece.elements, entry });
                }
            }
            let has_sides = draw.drawable.primitive() == Primitive::Triangles;
            let cull = draw.cull.filter(|_| has_sides).map(|winding| match winding {
                Winding::Clockwise => wgpu::Face::Back,
                Winding::Anticlockwise => wgpu::Face::Front,
            });
            objects.push(Object { masks: store.masks(&mesh)?, mesh, cull, calls });
        }
        Ok(Self { table: store.uploader.table("the plan's objects", entries)?, objects })
    }

    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, pipelines: &mut Pipelines) {
        pass.set_bind_group(0, &self.table.binding, &[]);
        for Object { mesh, masks, cull, calls } in &self.objects {
            pass.set_pipeline(pipelines.get(mesh.shader, *cull));
            // Something has to be bound where there are no masks to read.
            pass.set_bind_group(2, &masks.as_deref().unwrap_or(&self.table).binding, &[]);
            let per_element = mesh.shader.vertices_per_element();
            for calls in calls.chunk_by(|a, b| a.chunk == b.chunk) {
                let chunk = &mesh.chunks[calls[0].chunk];
                pass.set_bind_group(1, &chunk.table.binding, &[]);
                if let Some(indices) = &chunk.indices {
                    pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                }
                for Call { elements, entry, .. } in calls {
                    let vertices = elements.start * per_element..elements.end * per_element;
                    match chunk.indices {
                        Some(_) => pass.draw_indexed(vertices, 0, *entry..entry + 1),
                        None => pass.draw(vertices, *entry..entry + 1),
                    }
                }
            }
        }
    }
}
