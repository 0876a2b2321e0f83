//! A context with no window, through EGL.

use std::sync::OnceLock;

use khronos_egl as egl;

use crate::error::Error;

/// From `EGL_MESA_platform_surfaceless`.
const SURFACELESS: egl::Enum = 0x31DD;

type Library = egl::DynamicInstance<egl::EGL1_5>;

/// Which OpenGL a [headless](crate::Gl::headless) context is. The driver may give a later version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Api {
    /// OpenGL 3.3, core profile.
    Desktop,
    /// OpenGL ES 3.
    Es3,
    /// OpenGL ES 2.
    Es2,
}

pub(super) struct Headless {
    library: &'static Library,
    /// Never terminated, since the whole process shares it.
    display: egl::Display,
    context: egl::Context,
}

impl Headless {
    /// Leaves the context current.
    pub(super) fn new(api: Api) -> Result<(Self, glow::Context), Error> {
        let library = library()?;
        let failed = |step: &'static str| move |error| Error::NoDriver { why: format!("{step}: {error}") };
        // SAFETY: this platform has no native display, and takes the default one.
        let display =
            unsafe { library.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) };
        let display = display.map_err(failed("EGL has no surfaceless platform"))?;
        library.initialize(display).map_err(failed("EGL did not start"))?;

        let (family, renderable, major, minor) = match api {
            Api::Desktop => (egl::OPENGL_API, egl::OPENGL_BIT, 3, 3),
            Api::Es3 => (egl::OPENGL_ES_API, egl::OPENGL_ES3_BIT, 3, 0),
            Api::Es2 => (egl::OPENGL_ES_API, egl::OPENGL_ES2_BIT, 2, 0),
        };
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, renderable, egl::NONE];
        let version = [egl::CONTEXT_MAJOR_VERSION, major, egl::CONTEXT_MINOR_VERSION, minor, egl::NONE];
        let context = (library.bind_api(family))
            .and_then(|()| library.choose_first_config(display, &wanted)?.ok_or(egl::Error::BadConfig))
            .and_then(|config| library.create_context(display, config, None, &version))
            .map_err(failed("EGL made no context"))?;

        let headless = Self { library, display, context };
        (library.make_current(display, None, None, Some(context)))
            .map_err(failed("EGL cannot use the context"))?;
        let address =
            |name: &str| library.get_proc_address(name).map_or(std::ptr::null(), |at| at as *const _);
        // SAFETY: the context is current, and the library that the addresses are in is never unloaded.
        Ok((headless, unsafe { glow::Context::from_loader_function(address) }))
    }

    pub(super) fn make_current(&self) {
        if !self.is_current()
            && self.library.make_current(self.display, None, None, Some(self.context)).is_err()
        {
            // Calls must not reach another context. With none they do nothing, which is reported as a loss.
            self.release();
        }
    }

    fn is_current(&self) -> bool {
        self.library.get_current_context() == Some(self.context)
    }

    fn release(&self) {
        // It fails only if the display is gone, and its contexts with it.
        let _ = self.library.make_current(self.display, None, None, None);
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        if self.is_current() {
            self.release();
        }
        let _ = self.library.destroy_context(self.display, self.context);
    }
}

/// Loaded once and kept, because a driver's threads outlive its contexts.
fn library() -> Result<&'static Library, Error> {
    static LIBRARY: OnceLock<Result<Library, String>> = OnceLock::new();
    // SAFETY: the system's libEGL is trusted to be EGL.
    let library =
        LIBRARY.get_or_init(|| unsafe { Library::load_required() }.map_err(|error| error.to_string()));
    library.as_ref().map_err(|error| Error::NoDriver { why: format!("libEGL 1.5 did not load: {error}") })
}
