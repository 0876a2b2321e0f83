//! The caller's state.

use std::ffi::c_void;

use pick3d::id_buffer::{GlslDialect, IdFormat, IdRenderer};
use pick3d_gl::Gl;
use pick3d_gl::glow::{self, HasContext};

use super::scenes::mixed_plan;
use super::{function_address, renderer};

pub(crate) fn a_hostile_state_changes_nothing_and_is_kept(gl: Gl) {
    let context = gl.context().unwrap();
    let formats = [gl.widest_format(), IdFormat::Rgb565];
    let expected = renderer(&gl, formats[0]).render(mixed_plan()).unwrap();
    // SAFETY: a query.
    let error = || unsafe { context.get_error() };
    assert_eq!(error(), glow::NO_ERROR);

    make_hostile(context, gl.dialect());
    let before = snapshot(context, gl.dialect());
    for format in formats {
        let mut renderer = renderer(&gl, format);
        renderer.submit(mixed_plan()).unwrap();
        let buffer = std::iter::repeat_with(|| renderer.poll().unwrap()).flatten().next().unwrap();
        drop(renderer);
        assert_eq!(error(), glow::NO_ERROR);
        // Turning the picture over moves pixels that are exactly on an edge.
        let differing = buffer.ids().iter().zip(expected.ids()).filter(|(a, b)| a != b).count();
        assert!(differing <= 20, "{differing} pixels differ in {format:?}");
        let after = snapshot(context, gl.dialect());
        let changed: Vec<_> = before.iter().zip(&after).filter(|(before, after)| before != after).collect();
        assert!(changed.is_empty() && before.len() == after.len(), "{changed:x?}");
    }

    // SAFETY: a name that does not exist is only an error.
    unsafe { context.enable(0) };
    renderer(&gl, formats[0]).render(mixed_plan()).unwrap();
    assert_eq!(error(), glow::INVALID_ENUM, "the caller's error is left for the caller");
}

/// Whatever this context lacks is an error, and does nothing.
fn make_hostile(gl: &glow::Context, dialect: GlslDialect) {
    // SAFETY: glow passes each string's length, and `glClipControl` has this signature.
    unsafe {
        #[rustfmt::skip]
        let capabilities = [
            glow::BLEND, glow::DITHER, glow::SCISSOR_TEST, glow::STENCIL_TEST, glow::CULL_FACE, glow::MULTISAMPLE,
            glow::POLYGON_OFFSET_FILL, glow::SAMPLE_ALPHA_TO_COVERAGE, glow::SAMPLE_COVERAGE, glow::FRAMEBUFFER_SRGB,
            glow::RASTERIZER_DISCARD, glow::COLOR_LOGIC_OP, glow::PRIMITIVE_RESTART, glow::DEPTH_CLAMP,
            glow::POLYGON_SMOOTH, glow::CLIP_DISTANCE0, glow::CLIP_DISTANCE5,
        ];
        capabilities.into_iter().for_each(|capability| gl.enable(capability));
        gl.blend_func(glow::ONE, glow::ONE);
        gl.scissor(1, 1, 2, 2);
        gl.stencil_func(glow::NEVER, 0, 0);
        gl.polygon_offset(1e3, 1e6);
        gl.cull_face(glow::FRONT_AND_BACK);
        gl.front_face(glow::CW);
        gl.polygon_mode(glow::FRONT_AND_BACK, glow::LINE);
        gl.color_mask(false, true, false, false);
        gl.clear_color(0.25, 0.5, 0.75, 1.0);
        gl.depth_mask(false);
        gl.depth_func(glow::GREATER);
        gl.depth_range(0.75, 0.25);
        gl.clear_depth(0.0);
        gl.viewport(3, 5, 7, 11);
        for name in
            [glow::PACK_ALIGNMENT, glow::PACK_ROW_LENGTH, glow::PACK_SKIP_PIXELS, glow::PACK_SKIP_ROWS]
        {
            gl.pixel_store_i32(name, 8);
        }
        for name in [
            glow::UNPACK_ALIGNMENT,
            glow::UNPACK_ROW_LENGTH,
            glow::UNPACK_SKIP_PIXELS,
            glow::UNPACK_SKIP_ROWS,
        ] {
            gl.pixel_store_i32(name, 8);
        }
        gl.pixel_store_i32(glow::PACK_SWAP_BYTES, 1);
        let clip_control = std::mem::transmute::<*const c_void, extern "system" fn(u32, u32)>(
            function_address("glClipControl"),
        );
        clip_control(glow::UPPER_LEFT, glow::ZERO_TO_ONE);

        gl.bind_vertex_array(gl.create_vertex_array().ok());
        for target in [
            glow::ARRAY_BUFFER,
            glow::ELEMENT_ARRAY_BUFFER,
            glow::PIXEL_PACK_BUFFER,
            glow::PIXEL_UNPACK_BUFFER,
        ] {
            gl.bind_buffer(target, gl.create_buffer().ok());
        }
        gl.vertex_attrib_pointer_f32(0, 2, glow::BYTE, true, 6, 2);
        gl.enable_vertex_attrib_array(0);
        for target in [glow::FRAMEBUFFER, glow::READ_FRAMEBUFFER] {
            gl.bind_framebuffer(target, gl.create_framebuffer().ok());
        }
        gl.bind_renderbuffer(glow::RENDERBUFFER, gl.create_renderbuffer().ok());
        for unit in [glow::TEXTURE0, glow::TEXTURE3] {
            gl.active_texture(unit);
            gl.bind_texture(glow::TEXTURE_2D, gl.create_texture().ok());
        }
        if dialect != GlslDialect::Es100 {
            // Its default filter wants mipmaps, so every mask would read as black.
            gl.bind_sampler(0, gl.create_sampler().ok());
        }
        if !gl.version().is_embedded || gl.version().minor >= 2 {
            gl.disable_draw_buffer(glow::BLEND, 1);
            gl.color_mask_draw_buffer(1, true, false, true, true);
        }
        let program = gl.create_program().unwrap();
        for stage in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER] {
            let shader = gl.create_shader(stage).unwrap();
            gl.shader_source(shader, "#version 100\nvoid main() {}");
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        gl.use_program(Some(program));
        assert_eq!(gl.get_parameter_program(glow::CURRENT_PROGRAM), Some(program));
        while gl.get_error() != glow::NO_ERROR {}
    }
}

/// The answer to every name there is, so that state which the guard does not know of is compared too.
fn snapshot(gl: &glow::Context, dialect: GlslDialect) -> Vec<(u32, [u32; 4])> {
    let mut all = Vec::new();
    let mut ask = |name: u32, query: &dyn Fn(&mut [f32])| {
        let mut values = [0.0; 512];
        query(&mut values);
        // SAFETY: a query.
        if unsafe { gl.get_error() } == glow::NO_ERROR {
            all.push((name, std::array::from_fn(|index| values[index].to_bits())));
        }
    };
    // SAFETY: no answer has as many as 512 numbers.
    unsafe {
        let active = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
        for unit in [active, glow::TEXTURE0] {
            gl.active_texture(unit);
            for name in (0x0B00..0x0E00).chain(0x2A00..0x3010).chain(0x8000..0x9400) {
                if name != glow::TIMESTAMP {
                    ask(name, &|values| gl.get_parameter_f32_slice(name, values));
                }
            }
        }
        gl.active_texture(active);
        for name in (glow::VERTEX_ATTRIB_ARRAY_ENABLED..=glow::VERTEX_ATTRIB_ARRAY_TYPE)
            .chain([glow::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING])
        {
            ask(name, &|values| gl.get_vertex_attrib_parameter_f32_slice(0, name, values));
        }
        if dialect != GlslDialect::Es100 {
            ask(glow::BLEND, &|values| values[0] = gl.get_parameter_indexed_i32(glow::BLEND, 1) as f32);
        }
    }
    assert!(all.len() > 200);
    all
}
