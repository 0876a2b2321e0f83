//! Turns a plan's draws into calls.

use pick3d::id_buffer::{Draw, Primitive};

use crate::driver::{Program, StateGuard, Uniform, Value};
use crate::error::Error;
use crate::mask;
use crate::mesh::GpuMesh;
use crate::shaders::{Programs, Variant};

const NO_CLIP_PLANE: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// What the draws of one plan share.
pub(crate) struct DrawEncoder<'a> {
    pub(crate) state: &'a StateGuard,
    pub(crate) programs: &'a mut Programs,
    pub(crate) size: [u32; 2],
    pub(crate) depth_map: [f32; 2],
    pub(crate) has_integers: bool,
    pub(crate) plane_limit: usize,
}

impl DrawEncoder<'_> {
    pub(crate) fn encode(&mut self, draw: &Draw, mesh: &GpuMesh, pass: u32) -> Result<(), Error> {
        let is_surface = mesh.primitive == Primitive::Triangles;
        self.state.cull(draw.cull.filter(|_| is_surface));
        // Rounding the count up keeps the programs few.
        let mut planes = draw.planes.clone();
        if !planes.is_empty() {
            planes.resize(planes.len().next_power_of_two().max(2).min(self.plane_limit), NO_CLIP_PLANE);
        }
        let mut in_use = None;
        for run in &draw.runs {
            for (elements, mask) in mesh.by_mask(run.elements.clone()) {
                let (primitive, is_indexed, is_masked) = (mesh.primitive, mesh.is_indexed, mask.is_some());
                let variant = Variant { primitive, is_indexed, is_masked, planes: planes.len(), pass };
                let program = self.programs.get(variant)?;
                if in_use.replace(variant) != Some(variant) {
                    program.bind(self.state);
                    program.set(Uniform::ClipFromVertex, Value::Mat4(&draw.clip_from_vertex));
                    program.set(Uniform::DepthMap, Value::Vec2(self.depth_map));
                    program.set(Uniform::Planes, Value::Vec4s(&planes));
                    program
                        .set(Uniform::HalfSize, Value::Vec2(self.size.map(|side| draw.size / side as f32)));
                }
                if let Some((mask, texture)) = mask {
                    texture.bind(self.state);
                    mask::set_uniforms(mask, program);
                }
                // Primitives and instances are counted from the start of a call, and vertices from that of the buffer.
                let counts_from_call = self.has_integers && (is_indexed || !is_surface);
                let first = if counts_from_call { elements.start } else { 0 };
                let first_id =
                    run.first_id.wrapping_add(run.id_step * first.wrapping_sub(run.elements.start));
                set_ids(program, self.has_integers, first_id, run.id_step);
                mesh.vertices.draw(self.state, elements);
            }
        }
        Ok(())
    }
}

fn set_ids(program: &Program, has_integers: bool, first_id: u32, id_step: u32) {
    if has_integers {
        program.set(Uniform::FirstId, Value::Uint(first_id));
        program.set(Uniform::IdStep, Value::Uint(id_step));
    } else {
        program
            .set(Uniform::FirstId, Value::Vec2([first_id & 0xFFFF, first_id >> 16].map(|half| half as f32)));
        program.set(Uniform::IdStep, Value::Vec2([id_step as f32; 2]));
    }
}
