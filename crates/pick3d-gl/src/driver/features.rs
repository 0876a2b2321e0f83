//! What a context can do.

use glow::HasContext;
use pick3d::id_buffer::{GlslDialect, IdFormat};

use crate::error::Error;

/// State of the compatibility profile, which glow does not name.
const ALPHA_TEST: u32 = 0x0BC0;
const POLYGON_STIPPLE: u32 = 0x0B42;
/// `UNPACK_FLIP_Y_WEBGL` and `UNPACK_PREMULTIPLY_ALPHA_WEBGL`, whose values are booleans.
pub(super) const WEBGL_UNPACK_FLAGS: [u32; 2] = [0x9240, 0x9241];

/// Whether glow calls WebGL. Emscripten gives it the native functions.
pub(super) const IS_WEBGL: bool = cfg!(all(target_arch = "wasm32", not(target_os = "emscripten")));

pub(crate) struct Features {
    pub(crate) dialect: GlslDialect,
    /// OpenGL 3 or ES 3, and not ES 2: it has integers, instancing, samplers, pixel buffers and fences.
    pub(crate) has_gl3: bool,
    pub(crate) is_desktop: bool,
    /// `gl_PrimitiveID` in a fragment shader.
    pub(crate) has_primitive_id: bool,
    pub(crate) has_vertex_arrays: bool,
    pub(crate) max_texture_side: u32,
    pub(crate) max_fragment_vectors: u32,
    pub(super) max_target_size: [u32; 2],
    /// Blending and the colour mask are separate for each draw buffer.
    pub(super) has_indexed_blending: bool,
    /// The viewport, the depth range and the scissor test are arrays.
    pub(super) has_viewport_arrays: bool,
    pub(super) has_clip_control: bool,
    pub(super) has_read_framebuffer: bool,
    /// Even ES 2 may have them, and one that is bound changes what a pointer to pixels means.
    pub(super) has_pixel_buffers: bool,
    /// The deepest first.
    pub(super) depth_formats: Vec<u32>,
    /// All that `glEnable` can turn on here and that could change an id.
    pub(super) capabilities: Vec<u32>,
    /// All that `glPixelStorei` can set here, apart from alignment and 3D images.
    pub(super) pixel_store: Vec<u32>,
    has_eight_bit_targets: bool,
    has_rgb565: bool,
}

impl Features {
    /// # Safety
    ///
    /// The context must be current.
    pub(super) unsafe fn of(gl: &glow::Context) -> Result<Self, Error> {
        let integers = |name| {
            let mut values = [0; 2];
            // SAFETY: the context is current, and no name below has more than two values.
            unsafe { gl.get_parameter_i32_slice(name, &mut values) };
            values.map(|value| value as u32)
        };
        let integer = |name| integers(name)[0];
        let has = |extension: &str| gl.supported_extensions().contains(extension);
        // WebGL's extensions have no `GL_` in their names. Each is off until it is enabled, and then this query answers.
        let has_enabled = |extension: &str, query| {
            let is_enabled = has(extension) && integer(query) != 0;
            if has(extension) && !is_enabled {
                // SAFETY: it takes no pointer. It clears the error that the query has just raised.
                unsafe { gl.get_error() };
            }
            is_enabled
        };
        let (version, is_desktop) = ((gl.version().major, gl.version().minor), !gl.version().is_embedded);
        let desktop = |least| is_desktop && version >= least;
        let es = |least| !is_desktop && version >= least;
        Error::unless_supported(desktop((3, 3)) || es((2, 0)), "OpenGL 3.3 or OpenGL ES 2")?;
        let has_gl3 = is_desktop || es((3, 0));
        let max_side = integer(glow::MAX_RENDERBUFFER_SIZE);
        if max_side == 0 {
            return Err(Error::ContextLost);
        }

        let is_compatible =
            is_desktop && integer(glow::CONTEXT_PROFILE_MASK) & glow::CONTEXT_COMPATIBILITY_PROFILE_BIT != 0;
        let has_clip_distances = is_desktop
            || has("GL_EXT_clip_cull_distance")
            || has_enabled("WEBGL_clip_cull_distance", glow::MAX_CLIP_DISTANCES);
        let clip_distances = if has_clip_distances { integer(glow::MAX_CLIP_DISTANCES) } else { 0 };
        let mut capabilities = offered(&[
            (true, &[glow::BLEND, glow::DITHER, glow::SAMPLE_ALPHA_TO_COVERAGE, glow::SAMPLE_COVERAGE]),
            (true, &[glow::SCISSOR_TEST, glow::STENCIL_TEST, glow::DEPTH_TEST]),
            (true, &[glow::CULL_FACE, glow::POLYGON_OFFSET_FILL]),
            (has_gl3, &[glow::RASTERIZER_DISCARD]),
            (is_desktop, &[glow::MULTISAMPLE, glow::POLYGON_SMOOTH, glow::LINE_SMOOTH]),
            (is_desktop, &[glow::COLOR_LOGIC_OP, glow::PRIMITIVE_RESTART]),
            (is_desktop || has("GL_EXT_depth_clamp"), &[glow::DEPTH_CLAMP]),
            (is_desktop || has("GL_EXT_sRGB_write_control"), &[glow::FRAMEBUFFER_SRGB]),
            (is_compatible, &[ALPHA_TEST, POLYGON_STIPPLE]),
        ]);
        capabilities.extend((0..clip_distances).map(|plane| glow::CLIP_DISTANCE0 + plane));

        Ok(Self {
            dialect: match (is_desktop, has_gl3) {
                (true, _) => GlslDialect::Gl330,
                (false, true) => GlslDialect::Es300,
                (false, false) => GlslDialect::Es100,
            },
            has_gl3,
            is_desktop,
            has_primitive_id: is_desktop || es((3, 2)),
            has_vertex_arrays: has_gl3 || has("GL_OES_vertex_array_object") || has("OES_vertex_array_object"),
            max_texture_side: integer(glow::MAX_TEXTURE_SIZE),
            max_fragment_vectors: match is_desktop {
                true => integer(glow::MAX_FRAGMENT_UNIFORM_COMPONENTS) / 4,
                false => integer(glow::MAX_FRAGMENT_UNIFORM_VECTORS),
            },
            max_target_size: integers(glow::MAX_VIEWPORT_DIMS).map(|side| side.min(max_side)),
            has_indexed_blending: is_desktop || es((3, 2)),
            has_viewport_arrays: desktop((4, 1)) || has("GL_ARB_viewport_array"),
            has_clip_control: desktop((4, 5))
                || has("GL_ARB_clip_control")
                || has("GL_EXT_clip_control")
                || has_enabled("EXT_clip_control", glow::CLIP_ORIGIN),
            depth_formats: offered(&[
                (has_gl3, &[glow::DEPTH_COMPONENT32F]),
                (has("GL_OES_depth32"), &[glow::DEPTH_COMPONENT32]),
                (has_gl3 || has("GL_OES_depth24"), &[glow::DEPTH_COMPONENT24]),
                (true, &[glow::DEPTH_COMPONENT16]),
            ]),
            capabilities,
            pixel_store: offered(&[
                (IS_WEBGL, &WEBGL_UNPACK_FLAGS),
                (is_desktop, &[glow::PACK_SWAP_BYTES, glow::UNPACK_SWAP_BYTES]),
                (
                    has_gl3 || has("GL_NV_pack_subimage"),
                    &[glow::PACK_ROW_LENGTH, glow::PACK_SKIP_PIXELS, glow::PACK_SKIP_ROWS],
                ),
                (
                    has_gl3 || has("GL_EXT_unpack_subimage"),
                    &[glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_PIXELS, glow::UNPACK_SKIP_ROWS],
                ),
            ]),
            has_eight_bit_targets: has_gl3 || has("GL_OES_rgb8_rgba8"),
            has_rgb565: !is_desktop || desktop((4, 1)) || has("GL_ARB_ES2_compatibility"),
            has_pixel_buffers: has_gl3 || has("GL_NV_pixel_buffer_object"),
            has_read_framebuffer: has_gl3
                || has("GL_NV_framebuffer_blit")
                || has("GL_ANGLE_framebuffer_blit"),
        })
    }

    pub(crate) fn offers(&self, format: IdFormat) -> bool {
        self.storage(format).is_some()
    }

    /// A renderbuffer's format, if there is one for these ids.
    pub(super) fn storage(&self, format: IdFormat) -> Option<u32> {
        match format {
            IdFormat::R32Uint if self.has_gl3 => Some(glow::R32UI),
            IdFormat::Rgba8 if self.has_eight_bit_targets => Some(glow::RGBA8),
            IdFormat::Rgb888 if self.has_eight_bit_targets => Some(glow::RGB8),
            IdFormat::Rgb565 if self.has_rgb565 => Some(glow::RGB565),
            IdFormat::Rgba4444 => Some(glow::RGBA4),
            _ => None,
        }
    }
}

fn offered(groups: &[(bool, &[u32])]) -> Vec<u32> {
    groups.iter().filter(|(is_offered, _)| *is_offered).flat_map(|(_, names)| names.iter().copied()).collect()
}
