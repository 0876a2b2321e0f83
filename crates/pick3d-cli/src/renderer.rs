//! The id-buffer renderer that `--method` chooses.

use std::fmt::Display;

use pick3d::id_buffer::{IdBuffer, IdRenderer, Plan};

use crate::failure::Failure;

/// A renderer of any kind.
pub(crate) struct Renderer(Box<dyn FnMut(Plan) -> Result<IdBuffer, Failure>>);

impl Renderer {
    /// From a renderer, or the reason that none could be opened.
    pub(crate) fn new<R: IdRenderer + 'static>(opened: Result<R, R::Error>) -> Result<Self, Failure> {
        let mut renderer = opened.map_err(failed)?;
        Ok(Self(Box::new(move |plan| renderer.render(plan).map_err(failed))))
    }
}

impl IdRenderer for Renderer {
    type Error = Failure;

    fn render(&mut self, plan: Plan) -> Result<IdBuffer, Failure> {
        self.0(plan)
    }
}

fn failed(error: impl Display) -> Failure {
    Failure::Input(format!("cannot draw the id buffer: {error}"))
}
