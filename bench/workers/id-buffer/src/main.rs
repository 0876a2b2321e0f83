//! Draws id buffers on all cores: with pick3d's CPU renderer or, given `--llvmpipe`, with Mesa's through OpenGL.

use std::io;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use bench_protocol::{Arrays, Camera, ScreenReply, ScreenRequest, message};
use pick3d::id_buffer::{Area, CpuRenderer, Granularity, IdRenderer};
use pick3d::{Lens, Mesh, Object, Scene, View};
use pick3d_gl::glow::{self, HasContext};
use pick3d_gl::{Api, Gl, GlRenderer};

fn main() -> Result<()> {
    if !std::env::args().any(|argument| argument == "--llvmpipe") {
        return serve(CpuRenderer);
    }
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("LIBGL_ALWAYS_SOFTWARE", "1") };
    let gl = Gl::headless(Api::Desktop)?;
    // SAFETY: a query, on a context that is current.
    let name = unsafe { gl.context()?.get_parameter_string(glow::RENDERER) };
    ensure!(name.starts_with("llvmpipe"), "the OpenGL driver is {name}, not llvmpipe");
    serve(GlRenderer::new(&gl)?)
}

fn serve(mut renderer: impl IdRenderer<Error: Send + Sync + 'static>) -> Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let (mut arrays, mut scene) = (Arrays::default(), Scene::new());
    while let Some(request) = message::read(&mut input)? {
        let mut reply = Vec::new();
        match request.name.as_str() {
            "positions" => arrays.positions = request.items()?,
            "triangles" => arrays.triangles = request.items()?,
            "transforms" => ensure!(request.items::<u8>()?.is_empty(), "this worker draws one mesh"),
            "build" => {
                let start = Instant::now();
                scene = Scene::new();
                let mesh = scene.add_geometry(Mesh::new(&arrays.positions, &arrays.triangles)?);
                scene.add(Object::new(mesh))?;
                reply.push(start.elapsed().as_secs_f64());
            }
            "id-buffer" => {
                let view = view(&ScreenRequest::from_numbers(&request.items()?)?)?;
                let start = Instant::now();
                let buffer =
                    renderer.render(scene.query(&view).plan(Area::Viewport, Granularity::Element)?)?;
                let seconds = start.elapsed().as_secs_f64();
                reply = ScreenReply { seconds, elements: buffer.ids().to_vec() }.to_numbers();
            }
            name => bail!("there is no request `{name}`"),
        }
        message::write(&mut output, &request.name, &reply)?;
    }
    Ok(())
}

fn view(screen_request: &ScreenRequest) -> Result<View> {
    let Camera { eye, half_width, near, .. } = screen_request.camera;
    let size = *screen_request.points.first().context("the buffer has no size")?;
    let lens = Lens::perspective(2.0 * half_width.atan(), near, f64::INFINITY);
    Ok(View::look_at(eye, [0.0; 3], [0.0, 1.0, 0.0], lens, size)?)
}
