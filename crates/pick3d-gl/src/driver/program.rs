//! A linked pair of shaders.

use glow::HasContext;

use super::Gl;
use super::objects::Attribute;
use super::state::StateGuard;
use crate::error::Error;

#[derive(Clone, Copy)]
pub(crate) enum Uniform {
    ClipFromVertex,
    DepthMap,
    Planes,
    HalfSize,
    FirstId,
    IdStep,
    MaskSize,
    MaskPeriod,
}

/// In the order of [`Uniform`].
const NAMES: [&str; 8] = [
    "clip_from_vertex",
    "depth_map",
    "planes",
    "half_size",
    "first_id",
    "id_step",
    "mask_size",
    "mask_period",
];

pub(crate) enum Value<'a> {
    Uint(u32),
    Vec2([f32; 2]),
    Vec4s(&'a [[f32; 4]]),
    Mat4(&'a [[f32; 4]; 4]),
}

pub(crate) struct Program {
    gl: Gl,
    name: glow::Program,
    locations: [Option<glow::UniformLocation>; NAMES.len()],
}

impl Program {
    pub(crate) fn new(context: &Gl, vertex: &str, fragment: &str) -> Result<Self, Error> {
        let gl = context.current();
        // SAFETY: glow copies each string or passes its length.
        unsafe {
            let name = gl.create_program().map_err(|why| context.driver_error(why))?;
            let mut program = Self { gl: context.clone(), name, locations: Default::default() };
            for (stage, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
                let shader = gl.create_shader(stage).map_err(|why| context.driver_error(why))?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                gl.attach_shader(name, shader);
                let failure = (!gl.get_shader_compile_status(shader)).then(|| gl.get_shader_info_log(shader));
                // It lives on until the program is deleted, but on WebGL its name does not.
                gl.delete_shader(shader);
                if let Some(log) = failure {
                    return Err(context.driver_error(log));
                }
            }
            for (location, attribute) in (0..).zip(Attribute::NAMES) {
                gl.bind_attrib_location(name, location, attribute);
            }
            gl.link_program(name);
            if !gl.get_program_link_status(name) {
                return Err(context.driver_error(gl.get_program_info_log(name)));
            }
            program.locations = NAMES.map(|uniform| gl.get_uniform_location(name, uniform));
            Ok(program)
        }
    }

    pub(crate) fn bind(&self, _state: &StateGuard) {
        // SAFETY: it takes no pointer.
        unsafe { self.gl.current().use_program(Some(self.name)) };
    }

    /// The program must be in use. A uniform that its shaders lack is passed over.
    pub(crate) fn set(&self, uniform: Uniform, value: Value) {
        let Some(location) = &self.locations[uniform as usize] else { return };
        let (gl, location) = (self.gl.current(), Some(location));
        // SAFETY: glow passes each slice's length, and ES 2's shaders have no `uint`.
        unsafe {
            match value {
                Value::Uint(value) => gl.uniform_1_u32(location, value),
                Value::Vec2([x, y]) => gl.uniform_2_f32(location, x, y),
                Value::Vec4s(values) => gl.uniform_4_f32_slice(location, values.as_flattened()),
                Value::Mat4(columns) => {
                    gl.uniform_matrix_4_f32_slice(location, false, columns.as_flattened())
                }
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: it is ours, and is not used again.
        unsafe { self.gl.current().delete_program(self.name) };
    }
}
