//! Rays or an id buffer, and what draws the buffer.

use clap::ValueEnum;
use pick3d::id_buffer::CpuRenderer;

use crate::failure::Failure;
use crate::renderer::Renderer;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Method {
    /// Exact geometry
    Ray,
    /// An id buffer that is drawn in software
    CpuBuffer,
    /// An id buffer that wgpu draws (cargo feature wgpu)
    Wgpu,
    /// An id buffer that OpenGL draws (cargo feature gl)
    Gl,
    /// An id buffer that OpenGL ES draws in 16-bit colour (cargo feature gl)
    #[value(name = "gl-565")]
    Gl565,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Method")]
pub(crate) struct MethodArguments {
    /// How to find the answer
    #[arg(long, value_name = "METHOD", default_value = "ray")]
    method: Method,
}

impl MethodArguments {
    /// `None` for rays. `needs_rays` says why a buffer cannot answer what the other flags ask.
    pub(crate) fn open(&self, needs_rays: Option<String>) -> Result<Option<Renderer>, Failure> {
        let name = self.method.to_possible_value().unwrap_or_default();
        let refuse = |why: &str| Err(Failure::Usage(format!("--method {} {why}", name.get_name())));
        let renderer = match (self.method, needs_rays) {
            (Method::Ray, _) => return Ok(None),
            (_, Some(needs_rays)) => refuse(&needs_rays),
            (Method::CpuBuffer, _) => Renderer::new(Ok(CpuRenderer)),
            #[cfg(feature = "wgpu")]
            (Method::Wgpu, _) => Renderer::new(pick3d_wgpu::WgpuRenderer::headless()),
            #[cfg(not(feature = "wgpu"))]
            (Method::Wgpu, _) => refuse("is not in this build: install pick3d-cli with --features wgpu"),
            #[cfg(feature = "gl")]
            (Method::Gl | Method::Gl565, _) => Renderer::new(gl_renderer(self.method)),
            #[cfg(not(feature = "gl"))]
            (Method::Gl | Method::Gl565, _) => {
                refuse("is not in this build: install pick3d-cli with --features gl")
            }
        };
        renderer.map(Some)
    }
}

#[cfg(feature = "gl")]
fn gl_renderer(method: Method) -> Result<pick3d_gl::GlRenderer, pick3d_gl::Error> {
    use pick3d::id_buffer::{Codec, IdFormat};
    use pick3d_gl::{Api, Gl, GlRenderer};

    match method {
        Method::Gl565 => GlRenderer::with_codec(&Gl::headless(Api::Es2)?, Codec::new(IdFormat::Rgb565)),
        _ => GlRenderer::new(&Gl::headless(Api::Desktop).or_else(|_| Gl::headless(Api::Es3))?),
    }
}
