//! That nothing waits, shown on a driver that is made to look slow, and as mean as ES allows.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::transmute;
use std::sync::Arc;

use pick3d::id_buffer::GlslDialect;
use pick3d_gl::{Gl, GlRenderer, glow};

use super::function_address;
use super::scenes::{assert_matches_cpu, mixed_plan};

thread_local! {
    static IS_BUSY: Cell<bool> = const { Cell::new(true) };
    /// The calls that would have waited for a busy GPU.
    static STALLS: Cell<u32> = const { Cell::new(0) };
}

pub(crate) fn a_hover_never_waits(owner: Gl) {
    let address = |name: &str| match name {
        "glClientWaitSync" => client_wait_sync as *const c_void,
        "glFinish" => finish as *const c_void,
        "glGetIntegerv" => get_integer as *const c_void,
        "glMapBufferRange" => map_buffer_range as *const c_void,
        "glReadPixels" => read_pixels as *const c_void,
        _ => function_address(name),
    };
    // SAFETY: `owner` keeps the context current, and each stand-in has its function's signature.
    let gl = unsafe { Gl::new(Arc::new(glow::Context::from_loader_function(address))) }.unwrap();
    let mut renderer = GlRenderer::new(&gl).unwrap();
    for _ in 0..3 {
        renderer.submit(mixed_plan()).unwrap();
        // ES 2 has no fence to ask, and promises only that submitting does not wait.
        assert!(owner.dialect() == GlslDialect::Es100 || renderer.poll().unwrap().is_none());
    }
    assert_eq!((STALLS.get(), renderer.in_flight()), (0, 3));

    IS_BUSY.set(false);
    let first = std::iter::repeat_with(|| renderer.poll().unwrap()).flatten().next().unwrap();
    assert!(first.ids().iter().any(|&id| id != 0));
    assert_matches_cpu(&mut renderer, mixed_plan());
}

fn stall_if(waits: bool) {
    STALLS.set(STALLS.get() + u32::from(waits && IS_BUSY.get()));
}

/// Calls the driver's function, which has the signature of the stand-in that it is called from.
macro_rules! real {
    ($name:literal($($argument:ident: $kind:ty),*) $(-> $result:ty)?) => {
        // SAFETY: the signature is OpenGL's, and the arguments are the ones that were meant for it.
        unsafe {
            transmute::<*const c_void, extern "system" fn($($kind),*) $(-> $result)?>(function_address($name))($($argument),*)
        }
    };
}

extern "system" fn client_wait_sync(fence: *const c_void, flags: u32, timeout: u64) -> u32 {
    stall_if(timeout > 0);
    let status = real!("glClientWaitSync"(fence: *const c_void, flags: u32, timeout: u64) -> u32);
    if IS_BUSY.get() { glow::TIMEOUT_EXPIRED } else { status }
}

extern "system" fn finish() {
    stall_if(true);
}

/// Offers no format for reading beyond the one that ES requires.
extern "system" fn get_integer(name: u32, value: *mut i32) {
    if name != glow::IMPLEMENTATION_COLOR_READ_FORMAT {
        real!("glGetIntegerv"(name: u32, value: *mut i32));
    }
}

extern "system" fn map_buffer_range(target: u32, start: isize, length: isize, access: u32) -> *mut c_void {
    stall_if(true);
    real!("glMapBufferRange"(target: u32, start: isize, length: isize, access: u32) -> *mut c_void)
}

extern "system" fn read_pixels(x: i32, y: i32, width: i32, height: i32, format: u32, kind: u32, to: usize) {
    // These plans have one pass, so an offset into a pixel buffer is zero. Anything else is an address.
    stall_if(to != 0);
    real!("glReadPixels"(x: i32, y: i32, width: i32, height: i32, format: u32, kind: u32, to: usize));
}
