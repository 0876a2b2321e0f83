//! A caller who draws for themselves.

use pick3d::id_buffer::{Codec, GlslDialect, IdFormat};
use pick3d_gl::glow::{self, HasContext};
use pick3d_gl::{Error, Gl, IdTarget};

/// The simplest pipeline there is.
fn fill_pixel(gl: &glow::Context, [x, y]: [i32; 2], [red, green, blue, alpha]: [f32; 4]) {
    // SAFETY: these take no pointers.
    unsafe {
        gl.enable(glow::SCISSOR_TEST);
        gl.scissor(x, y, 1, 1);
        gl.clear_color(red, green, blue, alpha);
        gl.clear(glow::COLOR_BUFFER_BIT);
    }
}

pub(crate) fn the_target_is_true_rgb565_with_deep_depth(gl: Gl) {
    let context = gl.context().unwrap();
    let mut bits = [0; 5];
    let mut target = IdTarget::new(&gl, Codec::new(IdFormat::Rgb565)).unwrap();
    let measure = |_| {
        bits = [
            (glow::COLOR_ATTACHMENT0, glow::RENDERBUFFER_RED_SIZE),
            (glow::COLOR_ATTACHMENT0, glow::RENDERBUFFER_GREEN_SIZE),
            (glow::COLOR_ATTACHMENT0, glow::RENDERBUFFER_BLUE_SIZE),
            (glow::COLOR_ATTACHMENT0, glow::RENDERBUFFER_ALPHA_SIZE),
            (glow::DEPTH_ATTACHMENT, glow::RENDERBUFFER_DEPTH_SIZE),
        ]
        // SAFETY: queries for one number each.
        .map(|(attachment, size)| unsafe {
            let what = glow::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME;
            let name =
                context.get_framebuffer_attachment_parameter_i32(glow::FRAMEBUFFER, attachment, what) as u32;
            context.bind_renderbuffer(glow::RENDERBUFFER, name.try_into().ok().map(glow::NativeRenderbuffer));
            context.get_renderbuffer_parameter_i32(glow::RENDERBUFFER, size)
        });
    };
    target.draw([1, 1], 1, (), measure).unwrap().wait().unwrap();
    assert_eq!(bits, [5, 6, 5, 0, if gl.dialect() == GlslDialect::Es100 { 24 } else { 32 }]);
}

pub(crate) fn odd_rows_come_back_from_the_top(gl: Gl) {
    let (context, ids) = (gl.context().unwrap(), [10, 30, 10, 128, 0, u32::MAX]);
    for format in [IdFormat::Rgba8, IdFormat::Rgb888, IdFormat::Rgb565, IdFormat::Rgba4444] {
        let codec = Codec::new(format);
        let readback = IdTarget::new(&gl, codec).unwrap().draw([3, 2], u32::MAX, "frame", |pass| {
            for (pixel, id) in (0..).zip(ids) {
                fill_pixel(context, [pixel % 3, 1 - pixel / 3], codec.color(id, pass));
            }
        });
        assert_eq!(readback.unwrap().wait().unwrap(), ("frame", ids.to_vec()), "{format:?}");
    }
}

pub(crate) fn check_bits_expose_blending(gl: Gl) {
    let (context, codec) = (gl.context().unwrap(), Codec::new(IdFormat::Rgb888).check_bits(8).unwrap());
    let blended =
        std::array::from_fn(|channel| codec.color(10, 0)[channel].midpoint(codec.color(30, 0)[channel]));
    let readback =
        IdTarget::new(&gl, codec).unwrap().draw([1, 1], 30, (), |_| fill_pixel(context, [0, 0], blended));
    let error = readback.unwrap().wait().unwrap_err();
    assert!(matches!(error, Error::Input(pick3d::Error::CorruptPixel { .. })), "{error}");
}
