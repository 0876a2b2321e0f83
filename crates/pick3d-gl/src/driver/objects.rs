//! Buffers, vertex arrays and textures that delete themselves. Each takes the guard as proof that it may bind.

use std::ops::Range;

use glow::{HasContext, PixelUnpackData};

use super::state::StateGuard;
use super::{Gl, byte_count};
use crate::error::Error;

pub(super) struct Buffer {
    gl: Gl,
    pub(super) name: glow::Buffer,
    length: i32,
}

impl Buffer {
    /// Leaves it bound.
    fn with_data(state: &StateGuard, target: u32, bytes: &[u8]) -> Result<Self, Error> {
        let length = byte_count("a vertex buffer's size in bytes", bytes.len() as u64)?;
        // SAFETY: it reads just the slice.
        Self::new(state, target, length, |gl| unsafe {
            gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW)
        })
    }

    pub(super) fn for_reading(state: &StateGuard, length: i32) -> Result<Self, Error> {
        let target = glow::PIXEL_PACK_BUFFER;
        // SAFETY: it takes no pointer.
        Self::new(state, target, length, |gl| unsafe {
            gl.buffer_data_size(target, length, glow::STREAM_READ)
        })
    }

    fn new(
        state: &StateGuard,
        target: u32,
        length: i32,
        fill: impl FnOnce(&glow::Context),
    ) -> Result<Self, Error> {
        let (context, gl) = (&state.gl, state.gl.current());
        // SAFETY: the only pointers are glow's, to one number.
        unsafe {
            let name = gl.create_buffer().map_err(|why| context.driver_error(why))?;
            let buffer = Self { gl: context.clone(), name, length };
            gl.bind_buffer(target, Some(buffer.name));
            fill(gl);
            let is_whole = gl.get_buffer_parameter_i32(target, glow::BUFFER_SIZE) == length;
            if is_whole {
                Ok(buffer)
            } else {
                Err(context.driver_error(format!("no buffer of {length} bytes")))
            }
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: it is ours, and is not used again.
        unsafe { self.gl.current().delete_buffer(self.name) };
    }
}

/// A shader's input, for every vertex.
#[derive(Clone, Copy)]
pub(crate) enum Attribute<'a> {
    Position(&'a [[f32; 3]]),
    End(&'a [[f32; 3]]),
    Uv(&'a [[f32; 2]]),
    ElementAndCorner(&'a [[u16; 4]]),
}

impl<'a> Attribute<'a> {
    /// By location.
    pub(super) const NAMES: [&'static str; 4] = ["position", "end", "uv", "element_and_corner"];

    fn layout(self) -> (Layout, &'a [u8]) {
        let (location, components, kind, stride, bytes) = match self {
            Self::Position(values) => (0, 3, glow::FLOAT, 12, bytemuck::cast_slice(values)),
            Self::End(values) => (1, 3, glow::FLOAT, 12, bytemuck::cast_slice(values)),
            Self::Uv(values) => (2, 2, glow::FLOAT, 8, bytemuck::cast_slice(values)),
            Self::ElementAndCorner(values) => (3, 4, glow::UNSIGNED_SHORT, 8, bytemuck::cast_slice(values)),
        };
        (Layout { location, components, kind, stride }, bytes)
    }
}

struct Layout {
    location: u32,
    components: i32,
    kind: u32,
    stride: i32,
}

/// How attributes make elements.
#[derive(Clone, Copy)]
pub(crate) enum Topology {
    /// Three indices each.
    IndexedTriangles,
    /// Three vertices each.
    Triangles,
    /// This many vertices each, of one long triangle strip.
    Strip(u32),
    /// One entry each, drawn as an instance of a triangle strip of this many vertices.
    Instances(u32),
}

/// A drawable on the GPU.
pub(crate) struct VertexArrayObject {
    gl: Gl,
    array: glow::VertexArray,
    attributes: Vec<(Layout, Buffer)>,
    indices: Option<Buffer>,
    topology: Topology,
    element_count: usize,
}

impl VertexArrayObject {
    pub(crate) fn new(
        state: &StateGuard,
        topology: Topology,
        attributes: &[Attribute],
        indices: &[u32],
    ) -> Result<Self, Error> {
        let (context, gl) = (&state.gl, state.gl.current());
        let layouts = attributes.iter().map(|attribute| attribute.layout());
        let entries =
            layouts.clone().map(|(layout, bytes)| bytes.len() / layout.stride as usize).min().unwrap_or(0);
        assert!(indices.iter().all(|&index| (index as usize) < entries), "a drawable's indices are checked");
        let element_count = match topology {
            Topology::IndexedTriangles => indices.len() / 3,
            Topology::Triangles => entries / 3,
            Topology::Strip(corners) => entries / corners as usize,
            Topology::Instances(_) => entries,
        };
        // SAFETY: the renderer has checked that there are vertex arrays, and ES 2 never gets instances.
        unsafe {
            let array = gl.create_vertex_array().map_err(|why| context.driver_error(why))?;
            let mut vertices = Self {
                gl: context.clone(),
                array,
                attributes: Vec::new(),
                indices: None,
                topology,
                element_count,
            };
            gl.bind_vertex_array(Some(array));
            for (layout, bytes) in layouts {
                gl.enable_vertex_attrib_array(layout.location);
                if let Topology::Instances(_) = topology {
                    gl.vertex_attrib_divisor(layout.location, 1);
                }
                vertices.attributes.push((layout, Buffer::with_data(state, glow::ARRAY_BUFFER, bytes)?));
            }
            if let Topology::IndexedTriangles = topology {
                let bytes = bytemuck::cast_slice(indices);
                vertices.indices = Some(Buffer::with_data(state, glow::ELEMENT_ARRAY_BUFFER, bytes)?);
            }
            vertices.set_first_instance(0);
            Ok(vertices)
        }
    }

    pub(crate) fn byte_count(&self) -> u64 {
        let buffers = self.attributes.iter().map(|(_, buffer)| buffer).chain(&self.indices);
        buffers.map(|buffer| buffer.length as u64).sum()
    }

    /// Points the attributes of this array, which is bound, at an entry.
    fn set_first_instance(&self, entry: i32) {
        let gl = self.gl.current();
        for &(Layout { location, components, kind, stride }, ref buffer) in &self.attributes {
            // SAFETY: with a buffer bound the last argument is an offset, not an address.
            unsafe {
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name));
                gl.vertex_attrib_pointer_f32(location, components, kind, false, stride, entry * stride);
            }
        }
    }

    /// Draws with the program that is in use.
    pub(crate) fn draw(&self, _state: &StateGuard, elements: Range<u32>) {
        assert!(elements.start <= elements.end && elements.end as usize <= self.element_count);
        let (gl, first, count) = (self.gl.current(), elements.start as i32, elements.len() as i32);
        // SAFETY: the elements are in the buffers, as are the vertices that `new` saw them name.
        unsafe {
            gl.bind_vertex_array(Some(self.array));
            match self.topology {
                Topology::IndexedTriangles => {
                    gl.draw_elements(glow::TRIANGLES, 3 * count, glow::UNSIGNED_INT, 12 * first);
                }
                Topology::Triangles => gl.draw_arrays(glow::TRIANGLES, 3 * first, 3 * count),
                Topology::Strip(corners) => {
                    gl.draw_arrays(glow::TRIANGLE_STRIP, corners as i32 * first, corners as i32 * count);
                }
                Topology::Instances(corners) => {
                    // A first instance needs OpenGL 4.2.
                    self.set_first_instance(first);
                    gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, corners as i32, count);
                }
            }
        }
    }
}

impl Drop for VertexArrayObject {
    fn drop(&mut self) {
        // SAFETY: it is ours, and is not used again.
        unsafe { self.gl.current().delete_vertex_array(self.array) };
    }
}

/// RGBA8, unfiltered and clamped, which ES 2 allows at any size.
pub(crate) struct Texture {
    gl: Gl,
    name: glow::Texture,
}

impl Texture {
    pub(crate) fn new(
        state: &StateGuard,
        [width, height]: [u32; 2],
        texels: &[[u8; 4]],
    ) -> Result<Self, Error> {
        assert_eq!(texels.len() as u64, u64::from(width) * u64::from(height));
        let (context, gl) = (&state.gl, state.gl.current());
        // SAFETY: the slice has every texel in tight rows, and the guard has asked for those, in client memory.
        unsafe {
            let texture = Self {
                gl: context.clone(),
                name: gl.create_texture().map_err(|why| context.driver_error(why))?,
            };
            texture.bind(state);
            for (name, value) in [
                (glow::TEXTURE_MIN_FILTER, glow::NEAREST),
                (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
                (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            ] {
                gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32);
            }
            let storage = if context.features().has_gl3 { glow::RGBA8 } else { glow::RGBA } as i32;
            let (width, height) = (width as i32, height as i32);
            let texels = PixelUnpackData::Slice(Some(texels.as_flattened()));
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                storage,
                width,
                height,
                0,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                texels,
            );
            Ok(texture)
        }
    }

    /// To unit 0.
    pub(crate) fn bind(&self, _state: &StateGuard) {
        let gl = self.gl.current();
        // SAFETY: these take no pointers.
        unsafe {
            gl.active_texture(glow::TEXTURE0);
            gl.bind_texture(glow::TEXTURE_2D, Some(self.name));
            if self.gl.features().has_gl3 {
                gl.bind_sampler(0, None);
            }
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: it is ours, and is not used again.
        unsafe { self.gl.current().delete_texture(self.name) };
    }
}
