//! The extension module `pick3d._pick3d`. It is private: `python/pick3d` is the package that users see, and shapes the
//! arrays that come here. `python/pick3d/_pick3d.pyi` lists what this gives it.

mod arrays;
mod batch;
mod error;
mod files;
mod geometry;
mod images;
mod memory;
mod names;
mod objects;
mod proximity;
mod rays;
mod run;
mod scene;
mod select;
mod settings;
mod snap;
mod view;

use pyo3::prelude::*;

// `run` counts on the GIL to keep calls and forks apart.
#[pymodule(gil_used = true)]
fn _pick3d(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<scene::SceneCell>()?;
    module.add_class::<settings::Settings>()?;
    module.add_class::<view::Camera>()?;
    run::register(module)?;
    files::register(module)?;
    objects::register(module)?;
    geometry::register(module)?;
    rays::register(module)?;
    proximity::register(module)?;
    snap::register(module)?;
    select::register(module)?;
    images::register(module)
}

/// Defines `register`, which adds these functions to the module.
macro_rules! export {
    ($($function:ident),*) => {
        pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
            $(module.add_function(wrap_pyfunction!($function, module)?)?;)*
            Ok(())
        }
    };
}
use export;
