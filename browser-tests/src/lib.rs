//! The battery on WebGL. `page.html` calls these functions, and a failure is a panic.
//!
//! A browser gives pixels only between tasks, and the battery's cases do not yield. So they run twice: once to record
//! their plans, and again with the ids that the GPU has drawn for those in between.
#![cfg(target_arch = "wasm32")]

use std::fmt::Debug;
use std::sync::Arc;

use pick3d::id_buffer::{AsyncIdRenderer, CpuRenderer, IdBuffer, IdRenderer, Plan};
use pick3d_gl::{Gl, GlRenderer, glow};
use pick3d_wgpu::WgpuRenderer;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    fn fail(message: String);
    #[wasm_bindgen(js_name = nextTask)]
    fn next_task() -> js_sys::Promise;
}

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| fail(panic.to_string())));
}

/// On a context of WebGL 1 or 2. Gives how many plans were drawn.
#[wasm_bindgen]
pub async fn test_gl(context: JsValue) -> usize {
    let context = match context.dyn_into() {
        Ok(context) => glow::Context::from_webgl2_context(context),
        Err(other) => glow::Context::from_webgl1_context(other.unchecked_into()),
    };
    #[allow(clippy::arc_with_non_send_sync, reason = "`Gl::new` takes one")]
    // SAFETY: a WebGL context is always current.
    let gl = unsafe { Gl::new(Arc::new(context)) }.unwrap();
    run_battery(GlRenderer::new(&gl).unwrap()).await
}

/// On wgpu's GL back end. Gives how many plans were drawn.
#[wasm_bindgen]
pub async fn test_wgpu(canvas: web_sys::HtmlCanvasElement) -> usize {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas)).unwrap();
    let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
    let adapter = instance.request_adapter(&options).await.unwrap();
    let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = adapter.request_device(&descriptor).await.unwrap();
    run_battery(WgpuRenderer::new(&device, &queue).unwrap()).await
}

async fn run_battery<R: AsyncIdRenderer<Error: Debug>>(mut renderer: R) -> usize {
    let mut plans = Vec::new();
    pick3d_battery::battery!(@run FnRenderer(|plan: Plan| {
        plans.push(plan.clone());
        CpuRenderer.render(plan).unwrap()
    }));

    let readbacks = Vec::from_iter(plans.into_iter().map(|plan| renderer.start(plan).unwrap()));
    let mut pictures = Vec::new();
    for readback in readbacks {
        while !R::is_ready(&readback).unwrap() {
            JsFuture::from(next_task()).await.unwrap();
        }
        pictures.push(R::finish(readback).unwrap().ids().to_vec());
    }

    let (count, mut pictures) = (pictures.len(), pictures.into_iter());
    pick3d_battery::battery!(@run FnRenderer(|plan: Plan| plan.into_buffer(pictures.next().unwrap()).unwrap()));
    count
}

struct FnRenderer<F>(F);

impl<F: FnMut(Plan) -> IdBuffer> IdRenderer for FnRenderer<F> {
    type Error = pick3d::Error;

    fn render(&mut self, plan: Plan) -> Result<IdBuffer, Self::Error> {
        Ok(self.0(plan))
    }
}

impl<F: FnMut(Plan) -> IdBuffer> AsyncIdRenderer for FnRenderer<F> {
    type Readback = IdBuffer;

    fn start(&mut self, plan: Plan) -> Result<IdBuffer, Self::Error> {
        self.render(plan)
    }

    fn is_ready(_: &IdBuffer) -> Result<bool, Self::Error> {
        Ok(true)
    }

    fn finish(buffer: IdBuffer) -> Result<IdBuffer, Self::Error> {
        Ok(buffer)
    }
}
