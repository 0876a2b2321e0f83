//! Setting the state that ids need, and giving the caller's back.

use glow::HasContext;
use pick3d::id_buffer::Winding;

use super::Gl;
use super::features::{Features, IS_WEBGL, WEBGL_UNPACK_FLAGS};
use crate::error::Error;

/// Sets the state in which ids are drawn and read unchanged, and restores the caller's when it is dropped.
///
/// [`IdTarget`](crate::IdTarget) and [`GlRenderer`](crate::GlRenderer) do this themselves. Use it round a pass into
/// a framebuffer of your own.
///
/// It turns off dithering, blending, multisampling, sRGB, logic operations, the scissor and stencil tests, culling,
/// polygon offset, smoothing, depth clamping and clip distances. It opens the colour and depth masks, tests depth with
/// `LESS` over 0..1, clears to zeros and a depth of 1, fills polygons, and packs and unpacks tight rows in client memory.
///
/// It also restores the viewport, the framebuffers, renderbuffer, program, vertex array and array buffer, the active
/// texture unit, and unit 0's 2D texture and sampler, so you may change those while it lives. On WebGL, where glow
/// cannot ask what is bound, it leaves nothing bound in their place.
///
/// ```
/// # let gl = pick3d_gl::Gl::headless(pick3d_gl::Api::Desktop)?;
/// let guard = pick3d_gl::StateGuard::new(&gl)?;
/// // Bind your framebuffer, clear, draw and read.
/// drop(guard);
/// # Ok::<(), pick3d_gl::Error>(())
/// ```
#[must_use = "the state is restored when this is dropped"]
pub struct StateGuard {
    pub(super) gl: Gl,
    pipeline: PipelineState,
    bindings: Bindings,
}

impl StateGuard {
    /// Saves the state and sets it.
    pub fn new(gl: &Gl) -> Result<Self, Error> {
        gl.context()?;
        let guard = Self { gl: gl.clone(), pipeline: PipelineState::read(gl), bindings: Bindings::read(gl) };
        guard.reset();
        Ok(guard)
    }

    pub(super) fn reset(&self) {
        PipelineState::for_ids(self.gl.features()).write(&self.gl);
    }

    /// Drops the triangles that wind this way on the screen.
    pub(crate) fn cull(&self, winding: Option<Winding>) {
        let gl = self.gl.current();
        // SAFETY: these take no pointers. The front is anticlockwise since `reset`.
        unsafe {
            let Some(winding) = winding else { return gl.disable(glow::CULL_FACE) };
            gl.enable(glow::CULL_FACE);
            gl.cull_face(if winding == Winding::Clockwise { glow::BACK } else { glow::FRONT });
        }
    }

    /// glow has no `glClipControl`, so drawing and reading adapt to the caller's.
    fn clip_control_is(&self, name: u32, value: u32) -> bool {
        // SAFETY: a query for one number.
        self.gl.features().has_clip_control
            && unsafe { self.gl.current().get_parameter_i32(name) } == value as i32
    }

    pub(crate) fn clips_depth_at_zero(&self) -> bool {
        self.clip_control_is(glow::CLIP_DEPTH_MODE, glow::ZERO_TO_ONE)
    }

    pub(crate) fn has_top_row_first(&self) -> bool {
        self.clip_control_is(glow::CLIP_ORIGIN, glow::UPPER_LEFT)
    }
}

impl Drop for StateGuard {
    fn drop(&mut self) {
        if self.gl.context().is_ok() {
            self.pipeline.write(&self.gl);
            self.bindings.write(&self.gl);
        }
    }
}

/// The state that ids need a certain value of. Where it is an array, only the first entry is touched.
struct PipelineState {
    /// In the order of [`Features::capabilities`].
    capabilities: Vec<bool>,
    /// In the order of [`Features::pixel_store`].
    pixel_store: Vec<i32>,
    alignments: [i32; 2],
    pixel_buffers: [Option<glow::Buffer>; 2],
    color_mask: [bool; 4],
    clear_color: [f32; 4],
    depth_mask: bool,
    depth_function: u32,
    depth_range: [f32; 2],
    clear_depth: f32,
    front_face: u32,
    culled_face: u32,
    /// For front faces and for back faces.
    polygon_modes: [u32; 2],
}

impl PipelineState {
    fn for_ids(features: &Features) -> Self {
        Self {
            capabilities: features
                .capabilities
                .iter()
                .map(|&capability| capability == glow::DEPTH_TEST)
                .collect(),
            pixel_store: vec![0; features.pixel_store.len()],
            alignments: [1; 2],
            pixel_buffers: [None; 2],
            color_mask: [true; 4],
            clear_color: [0.0; 4],
            depth_mask: true,
            depth_function: glow::LESS,
            depth_range: [0.0, 1.0],
            clear_depth: 1.0,
            front_face: glow::CCW,
            culled_face: glow::BACK,
            polygon_modes: [glow::FILL; 2],
        }
    }

    fn read(context: &Gl) -> Self {
        let (gl, features) = (context.current(), context.features());
        let (mut clear_color, mut depth_range, mut modes) = ([0.0; 4], [0.0; 2], [0; 2]);
        // SAFETY: each array is as long as its answer.
        unsafe {
            gl.get_parameter_f32_slice(glow::COLOR_CLEAR_VALUE, &mut clear_color);
            gl.get_parameter_f32_slice(glow::DEPTH_RANGE, &mut depth_range);
            if features.is_desktop {
                gl.get_parameter_i32_slice(glow::POLYGON_MODE, &mut modes);
            }
            Self {
                capabilities: features
                    .capabilities
                    .iter()
                    .map(|&capability| gl.is_enabled(capability))
                    .collect(),
                pixel_store: (features.pixel_store.iter())
                    .map(|&name| match WEBGL_UNPACK_FLAGS.contains(&name) {
                        true => gl.get_parameter_bool(name).into(),
                        false => gl.get_parameter_i32(name),
                    })
                    .collect(),
                alignments: [glow::PACK_ALIGNMENT, glow::UNPACK_ALIGNMENT]
                    .map(|name| gl.get_parameter_i32(name)),
                pixel_buffers: [glow::PIXEL_PACK_BUFFER_BINDING, glow::PIXEL_UNPACK_BUFFER_BINDING].map(
                    |name| {
                        (features.has_pixel_buffers && !IS_WEBGL)
                            .then(|| gl.get_parameter_buffer(name))
                            .flatten()
                    },
                ),
                color_mask: gl.get_parameter_bool_array(glow::COLOR_WRITEMASK),
                clear_color,
                depth_mask: gl.get_parameter_bool(glow::DEPTH_WRITEMASK),
                depth_function: gl.get_parameter_i32(glow::DEPTH_FUNC) as u32,
                depth_range,
                clear_depth: gl.get_parameter_f32(glow::DEPTH_CLEAR_VALUE),
                front_face: gl.get_parameter_i32(glow::FRONT_FACE) as u32,
                culled_face: gl.get_parameter_i32(glow::CULL_FACE_MODE) as u32,
                // Some core profiles answer with one number.
                polygon_modes: [modes[0] as u32, if modes[1] == 0 { modes[0] } else { modes[1] } as u32],
            }
        }
    }

    fn write(&self, context: &Gl) {
        let (gl, features) = (context.current(), context.features());
        let ([red, green, blue, alpha], [near, far]) = (self.color_mask, self.depth_range.map(f64::from));
        // SAFETY: the only pointer is to one depth range, and `features` says which functions exist.
        unsafe {
            for (&capability, &is_on) in features.capabilities.iter().zip(&self.capabilities) {
                let is_array = (capability == glow::BLEND && features.has_indexed_blending)
                    || (capability == glow::SCISSOR_TEST && features.has_viewport_arrays);
                match (is_on, is_array) {
                    (true, true) => gl.enable_draw_buffer(capability, 0),
                    (false, true) => gl.disable_draw_buffer(capability, 0),
                    (true, false) => gl.enable(capability),
                    (false, false) => gl.disable(capability),
                }
            }
            for (&name, &value) in features.pixel_store.iter().zip(&self.pixel_store) {
                gl.pixel_store_i32(name, value);
            }
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, self.alignments[0]);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, self.alignments[1]);
            if features.has_pixel_buffers {
                gl.bind_buffer(glow::PIXEL_PACK_BUFFER, self.pixel_buffers[0]);
                gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, self.pixel_buffers[1]);
            }
            match features.has_indexed_blending {
                true => gl.color_mask_draw_buffer(0, red, green, blue, alpha),
                false => gl.color_mask(red, green, blue, alpha),
            }
            match features.has_viewport_arrays {
                true => gl.depth_range_f64_slice(0, 1, &[[near, far]]),
                false => gl.depth_range(near, far),
            }
            let [red, green, blue, alpha] = self.clear_color;
            gl.clear_color(red, green, blue, alpha);
            gl.clear_depth(self.clear_depth.into());
            gl.depth_mask(self.depth_mask);
            gl.depth_func(self.depth_function);
            gl.front_face(self.front_face);
            gl.cull_face(self.culled_face);
            if features.is_desktop {
                let [front, back] = self.polygon_modes;
                gl.polygon_mode(glow::FRONT_AND_BACK, front);
                if back != front {
                    gl.polygon_mode(glow::BACK, back);
                }
            }
        }
    }
}

/// The state that drawing changes.
#[derive(Default)]
struct Bindings {
    viewport: [f32; 4],
    draw_framebuffer: Option<glow::Framebuffer>,
    read_framebuffer: Option<glow::Framebuffer>,
    renderbuffer: Option<glow::Renderbuffer>,
    program: Option<glow::Program>,
    vertex_array: Option<glow::VertexArray>,
    array_buffer: Option<glow::Buffer>,
    active_unit: u32,
    texture: Option<glow::Texture>,
    sampler: Option<glow::Sampler>,
}

impl Bindings {
    fn read(context: &Gl) -> Self {
        let (gl, features) = (context.current(), context.features());
        let mut viewport = [0.0; 4];
        // SAFETY: a viewport is four numbers, and the other answers are one each.
        unsafe {
            let active_unit = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
            // There glow panics if nothing is bound, or something that it did not make.
            if IS_WEBGL {
                let mut viewport = [0; 4];
                gl.get_parameter_i32_slice(glow::VIEWPORT, &mut viewport);
                return Self { viewport: viewport.map(|value| value as f32), active_unit, ..Self::default() };
            }
            gl.get_parameter_f32_slice(glow::VIEWPORT, &mut viewport);
            gl.active_texture(glow::TEXTURE0);
            let bindings = Self {
                viewport,
                draw_framebuffer: gl.get_parameter_framebuffer(glow::FRAMEBUFFER_BINDING),
                read_framebuffer: (features.has_read_framebuffer)
                    .then(|| gl.get_parameter_framebuffer(glow::READ_FRAMEBUFFER_BINDING))
                    .flatten(),
                renderbuffer: gl.get_parameter_renderbuffer(glow::RENDERBUFFER_BINDING),
                program: gl.get_parameter_program(glow::CURRENT_PROGRAM),
                vertex_array: (features.has_vertex_arrays)
                    .then(|| gl.get_parameter_vertex_array(glow::VERTEX_ARRAY_BINDING))
                    .flatten(),
                array_buffer: gl.get_parameter_buffer(glow::ARRAY_BUFFER_BINDING),
                active_unit,
                texture: gl.get_parameter_texture(glow::TEXTURE_BINDING_2D),
                sampler: features.has_gl3.then(|| gl.get_parameter_sampler(glow::SAMPLER_BINDING)).flatten(),
            };
            gl.active_texture(active_unit);
            bindings
        }
    }

    fn write(&self, context: &Gl) {
        let (gl, features) = (context.current(), context.features());
        set_viewport(context, self.viewport);
        // SAFETY: these take no pointers, and `features` says which exist.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, self.draw_framebuffer);
            if features.has_read_framebuffer {
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, self.read_framebuffer);
            }
            gl.bind_renderbuffer(glow::RENDERBUFFER, self.renderbuffer);
            // A program that was deleted while in use is gone once another has been used.
            gl.use_program(self.program.filter(|&program| gl.is_program(program)));
            if features.has_vertex_arrays {
                gl.bind_vertex_array(self.vertex_array);
            }
            gl.bind_buffer(glow::ARRAY_BUFFER, self.array_buffer);
            gl.active_texture(glow::TEXTURE0);
            gl.bind_texture(glow::TEXTURE_2D, self.texture);
            if features.has_gl3 {
                gl.bind_sampler(0, self.sampler);
            }
            gl.active_texture(self.active_unit);
        }
    }
}

pub(super) fn set_viewport(context: &Gl, viewport: [f32; 4]) {
    let [x, y, width, height] = viewport.map(|value| value as i32);
    // SAFETY: the pointer is to the one viewport that is named.
    unsafe {
        match context.features().has_viewport_arrays {
            true => context.current().viewport_f32_slice(0, 1, &[viewport]),
            false => context.current().viewport(x, y, width, height),
        }
    }
}
