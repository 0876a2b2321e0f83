//! A scene that Python's threads share: many may ask at once, and an edit waits for them.

use std::sync::{PoisonError, RwLock};

use pick3d::{Query, Scene, View};
use pick3d_io::Model;
use pyo3::prelude::*;

use crate::error::Result;
use crate::run::{Interrupt, Work, released};
use crate::settings::Settings;

pub(crate) enum Content {
    Built(Box<Scene>),
    Loaded(Box<Model>),
}

impl Content {
    pub(crate) fn scene(&self) -> &Scene {
        match self {
            Self::Built(scene) => scene,
            Self::Loaded(model) => model.scene(),
        }
    }

    pub(crate) fn scene_mut(&mut self) -> &mut Scene {
        match self {
            Self::Built(scene) => scene,
            Self::Loaded(model) => model.scene_mut(),
        }
    }

    pub(crate) fn model(&self) -> Option<&Model> {
        match self {
            Self::Built(_) => None,
            Self::Loaded(model) => Some(model),
        }
    }
}

#[pyclass(frozen, module = "pick3d._pick3d")]
pub(crate) struct SceneCell(RwLock<Content>);

#[pymethods]
impl SceneCell {
    #[new]
    fn new() -> Self {
        Self::of(Content::Built(Box::default()))
    }
}

impl SceneCell {
    pub(crate) fn of(content: Content) -> Self {
        Self(RwLock::new(content))
    }

    pub(crate) fn read<T: Send>(
        &self,
        py: Python<'_>,
        work: Work,
        read: impl FnOnce(&Content, &Interrupt) -> Result<T> + Send,
    ) -> Result<T> {
        released(py, || {
            let content = &*self.0.read().unwrap_or_else(PoisonError::into_inner);
            work.run(|interrupt| read(content, interrupt))
        })
    }

    pub(crate) fn write<T: Send>(
        &self,
        py: Python<'_>,
        work: Work,
        write: impl FnOnce(&mut Content) -> Result<T> + Send,
    ) -> Result<T> {
        released(py, || {
            let content = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
            work.run(|_| write(content))
        })
    }

    pub(crate) fn query_world<T: Send>(
        &self,
        py: Python<'_>,
        work: Work,
        settings: &Settings,
        ask: impl FnOnce(Query<'_, ()>, &Interrupt) -> Result<T> + Send,
    ) -> Result<T> {
        self.read(py, work, |content, interrupt| {
            let progress = interrupt.progress();
            ask(content.scene().query_world().settings(&settings.0)?.progress(&progress), interrupt)
        })
    }

    pub(crate) fn query<T: Send>(
        &self,
        py: Python<'_>,
        work: Work,
        (view, settings): (&View, &Settings),
        ask: impl FnOnce(Query<'_>, &Content, &Interrupt) -> Result<T> + Send,
    ) -> Result<T> {
        self.read(py, work, |content, interrupt| {
            let progress = interrupt.progress();
            ask(content.scene().query(view).settings(&settings.0)?.progress(&progress), content, interrupt)
        })
    }
}
