//! Picks among three tiles that only the GPU knows the place of, with OpenGL ES 2 and an RGB565 target.
//!
//! `cargo run -p pick3d-gl --example own_pipeline`
#![allow(unsafe_code)]

use pick3d::id_buffer::{Codec, GlslDialect, IdBuffer, IdFormat, IdTable};
use pick3d::{Lens, View};
use pick3d_gl::glow::{self, HasContext};
use pick3d_gl::{Api, Gl, IdTarget};

const VERTEX: &str = "
attribute vec2 corner;
uniform vec2 id; // Its low and high 16 bits.
uniform float pass;
varying vec4 color;
void main() {
    gl_Position = vec4(0.25 * corner + vec2(0.6 * (id.x - 2.0), 0.0), 0.0, 1.0);
    color = pick3d_id_color(id, pass);
}";
const FRAGMENT: &str = "varying mediump vec4 color; void main() { gl_FragColor = color; }";
const SIZE: [u32; 2] = [100, 100];
const CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let context = Gl::headless(Api::Es2)?; // In an application: `unsafe { Gl::new(your_context) }`.
    let codec = Codec::new(IdFormat::Rgb565).check_bits(4)?;
    let mut target = IdTarget::new(&context, codec)?;
    let gl = context.context()?;
    let snippet = codec.glsl(GlslDialect::Es100);
    let program = pipeline(gl, &format!("{snippet}{VERTEX}"))?;

    let mut table = IdTable::new();
    let ids = [table.add_object(100)?, table.add_object(200)?, table.add_object(300)?];
    let lens = Lens::orthographic(2.0, 0.0, 2.0);
    let view = View::look_at([0.0, 0.0, 1.0], [0.0; 3], [0.0, 1.0, 0.0], lens, SIZE.map(f64::from))?;

    // The table and the view travel with the pixels, so the answer is right even if they change meanwhile.
    let readback = target.draw(SIZE, table.id_count(), (table, view), |pass| {
        // SAFETY: the context is current, and the four corners are in the buffer.
        unsafe {
            gl.use_program(Some(program));
            gl.uniform_1_f32(gl.get_uniform_location(program, "pass").as_ref(), pass as f32);
            for id in ids {
                let [low, high] = [id & 0xFFFF, id >> 16].map(|half| half as f32);
                gl.uniform_2_f32(gl.get_uniform_location(program, "id").as_ref(), low, high);
                gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
            }
        }
    })?;

    // An application asks `readback.is_ready()` once a frame, and comes here when it is.
    let ((table, view), pixels) = readback.wait()?;
    let buffer = IdBuffer::new(table, pixels, &view, [0, 0], SIZE)?;
    let tag = buffer.name_at([80.0, 50.0])?.map(|named| named.tag);
    println!("The tag at (80, 50) is {tag:?}.");
    assert_eq!(tag, Some(300));
    Ok(())
}

/// What your engine already has.
fn pipeline(gl: &glow::Context, vertex: &str) -> Result<glow::Program, String> {
    // SAFETY: the context is current, and glow passes the length of each string and slice.
    unsafe {
        let program = gl.create_program()?;
        for (stage, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, FRAGMENT)] {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, &format!("#version 100\n{source}"));
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.bind_attrib_location(program, 0, "corner");
        gl.link_program(program);
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer()?));
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&CORNERS), glow::STATIC_DRAW);
        gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
        gl.enable_vertex_attrib_array(0);
        if gl.get_program_link_status(program) { Ok(program) } else { Err(gl.get_program_info_log(program)) }
    }
}
