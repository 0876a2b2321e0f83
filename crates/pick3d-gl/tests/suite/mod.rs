//! The tests that run on every kind of context. They need Mesa, and fail without it.
// They play a caller who makes OpenGL calls. `Gl::context` makes the context current for those.
#![allow(unsafe_code)]

pub(crate) mod drawing;
pub(crate) mod failures;
pub(crate) mod frames;
pub(crate) mod own_pipeline;
mod scenes;
pub(crate) mod state;
pub(crate) mod waiting;

use std::ffi::c_void;
use std::sync::{LazyLock, Once};

use pick3d::id_buffer::{Codec, IdFormat};
use pick3d_gl::glow::HasContext;
use pick3d_gl::{Api, Gl, GlRenderer};

macro_rules! suite {
    ($context:expr) => {
        fn context() -> pick3d_gl::Gl {
            $context
        }

        suite::suite! {
            drawing::every_format_draws_what_the_cpu_does
            drawing::ids_that_outnumber_the_format_take_more_passes
            drawing::all_rgb565_ids_survive
            drawing::wide_points_reach_in_from_outside
            drawing::masks_of_any_size_wrap
            drawing::planes_are_drawn_up_to_the_limit
            failures::an_oversized_target_is_an_error
            failures::a_lost_context_is_an_error
            frames::late_pixels_name_what_was_drawn
            frames::meshes_stay_until_the_budget_is_spent
            frames::an_idle_mesh_is_dropped
            own_pipeline::the_target_is_true_rgb565_with_deep_depth
            own_pipeline::odd_rows_come_back_from_the_top
            own_pipeline::check_bits_expose_blending
            state::a_hostile_state_changes_nothing_and_is_kept
            waiting::a_hover_never_waits
        }
    };
    ($($module:ident::$test:ident)*) => {$(
        #[test]
        fn $test() {
            suite::$module::$test(context());
        }
    )*};
}
pub(crate) use suite;

/// A context of just the version that is asked for. Mesa gives its latest unless its environment says otherwise, so
/// ES 2 and ES 3 each need a test program of their own.
#[allow(dead_code, reason = "one program takes the latest")]
pub(crate) fn exactly(api: Api) -> Gl {
    static OVERRIDE: Once = Once::new();
    // SAFETY: only the driver reads the environment without Rust's lock, and every test comes here before loading it.
    OVERRIDE.call_once(|| unsafe {
        std::env::set_var("MESA_GL_VERSION_OVERRIDE", "3.3");
        std::env::set_var("MESA_GLES_VERSION_OVERRIDE", if api == Api::Es2 { "2.0" } else { "3.0" });
        std::env::set_var("MESA_EXTENSION_OVERRIDE", "-GL_ARB_viewport_array -GL_ARB_clip_control");
    });
    let gl = Gl::headless(api).unwrap();
    let version = gl.context().unwrap().version();
    let wanted = match api {
        Api::Desktop => (false, 3, 3),
        Api::Es3 => (true, 3, 0),
        _ => (true, 2, 0),
    };
    assert_eq!((version.is_embedded, version.major, version.minor), wanted);
    gl
}

pub(crate) fn renderer(gl: &Gl, format: IdFormat) -> GlRenderer {
    GlRenderer::with_codec(gl, Codec::new(format)).unwrap()
}

fn function_address(name: &str) -> *const c_void {
    type Library = khronos_egl::DynamicInstance<khronos_egl::EGL1_5>;
    // SAFETY: the system's libEGL is trusted to be EGL.
    static EGL: LazyLock<Library> = LazyLock::new(|| unsafe { Library::load_required() }.unwrap());
    EGL.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const c_void)
}
