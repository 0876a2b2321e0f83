//! Loading and baking, and what a loaded scene knows from its file.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pick3d::{Baked, ObjectId};
use pick3d_io::{Limit, Loader, Model, replace_file};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrays::{Array, slice};
use crate::error::{Error, Result};
use crate::memory::{FallibleBuffer, load_limits, reserve};
use crate::names::choose;
use crate::run::{Interrupt, Work, released};
use crate::scene::{Content, SceneCell};

crate::export!(load, bake, baked_bytes, animations, animate, file_numbers, group_name);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct LoadOptions {
    masks: bool,
    proxies: bool,
    separate_parts: bool,
    markers: Option<f64>,
    columns: Option<[String; 3]>,
    limits: HashMap<String, u64>,
    verify: bool,
    mmap: bool,
}

impl LoadOptions {
    fn loader(self) -> Result<Loader> {
        let mut loader = Loader::new().masks(self.masks).proxies(self.proxies);
        loader = loader.separate_parts(self.separate_parts).verify(self.verify).copy_baked(!self.mmap);
        if let Some(radius) = self.markers {
            loader = loader.markers(radius)?;
        }
        if let Some(columns) = self.columns {
            loader = loader.columns(columns);
        }
        let limits: Vec<_> = Limit::all().map(|limit| (limit.to_string(), limit)).collect();
        for (name, most) in self.limits {
            loader = loader.limit(choose("a limit", &name, &limits)?, most);
        }
        Ok(loader)
    }
}

/// The scene and its warnings. With `bytes`, the path is only a name. A pickle has no options.
#[pyfunction]
fn load(
    py: Python<'_>,
    path: PathBuf,
    bytes: Option<&[u8]>,
    options: Option<LoadOptions>,
) -> Result<(SceneCell, Vec<String>)> {
    let given = Vec::from_iter(options.iter().flat_map(|it| it.limits.keys().cloned()));
    let loader = options.map_or_else(|| Ok(Loader::new().verify(true)), LoadOptions::loader)?;
    let model = released(py, || {
        Work::Long.run(|interrupt| {
            if let Some(baked) = bytes.filter(|bytes| Baked::recognises(bytes)) {
                // The loader copies it, and the core does so again to align it.
                reserve(2 * baked.len() as u64, "the baked scene")?;
            }
            let mut lowered = load_limits();
            lowered.retain(|(limit, _)| !given.contains(&limit.to_string()));
            let loader = lowered.iter().fold(loader, |loader, &(limit, most)| loader.limit(limit, most));
            let loader = loader.progress(interrupt.progress());
            let model = bytes.map_or_else(|| loader.load(&path), |bytes| loader.load_bytes(bytes, &path));
            model.map_err(|error| match lowered.iter().any(|&(limit, _)| error.limit() == Some(limit)) {
                true => {
                    Error::memory(format!("{error} for this much memory; raise it in `limits` to try anyway"))
                }
                false => error.into(),
            })
        })
    })?;
    let warnings = model.warnings().iter().map(ToString::to_string).collect();
    Ok((SceneCell::of(Content::Loaded(Box::new(model))), warnings))
}

#[pyfunction]
fn bake(py: Python<'_>, scene: &SceneCell, path: PathBuf) -> Result<()> {
    scene.read(py, Work::Long, |content, interrupt| {
        Ok(replace_file(path, |out| bake_to(content, Interruptible { out, interrupt }))?)
    })
}

#[pyfunction]
fn baked_bytes<'py>(py: Python<'py>, scene: &SceneCell) -> Result<Bound<'py, PyBytes>> {
    let mut bytes = FallibleBuffer(Vec::new());
    scene.read(py, Work::Long, |content, interrupt| {
        Ok(bake_to(content, Interruptible { out: &mut bytes, interrupt })?)
    })?;
    Ok(PyBytes::new_with(py, bytes.0.len(), |copy| {
        copy.copy_from_slice(&bytes.0);
        Ok(())
    })?)
}

fn bake_to(content: &Content, out: Interruptible<'_>) -> io::Result<()> {
    match content.model() {
        Some(model) => model.bake_to(out),
        None => content.scene().bake(out),
    }
}

struct Interruptible<'a> {
    out: &'a mut dyn Write,
    interrupt: &'a Interrupt,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const MOST_AT_ONCE: usize = 8 << 20;
        if self.interrupt.is_set() {
            return Err(io::Error::other(pick3d::Error::Cancelled));
        }
        self.out.write(&bytes[..bytes.len().min(MOST_AT_ONCE)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Each one's name and duration.
#[pyfunction]
fn animations(py: Python<'_>, scene: &SceneCell) -> Result<Vec<(String, f64)>> {
    scene.read(py, Work::Brief, |content, _| {
        let animations = content.model().map(Model::animations).unwrap_or_default();
        Ok(animations.iter().map(|it| (it.name().to_owned(), it.duration())).collect())
    })
}

#[pyfunction]
fn animate(py: Python<'_>, scene: &SceneCell, animation: Option<usize>, time: f64) -> Result<()> {
    scene.write(py, Work::Brief, |content| match content {
        Content::Loaded(model) => Ok(model.animate(animation, time)?),
        Content::Built(_) => animation.map_or(Ok(()), |_| Err(Error::value("the scene has no animations"))),
    })
}

/// The file's numbers for an object's faces or vertices. A negative one stays as it is.
#[pyfunction]
fn file_numbers(
    py: Python<'_>,
    scene: &SceneCell,
    id: u64,
    are_faces: bool,
    numbers: PyReadonlyArray1<i64>,
) -> Result<Array<i64>> {
    let (id, numbers) = (ObjectId::from_bits(id), slice(&numbers)?);
    let in_file = if are_faces { Model::face_number } else { Model::vertex_number };
    scene.read(py, Work::Brief, |content, _| {
        let convert = |number: i64| Some(in_file(content.model()?, id, number.try_into().ok()?).into());
        Ok(numbers.iter().map(|&number| convert(number).unwrap_or(number)).collect())
    })
}

#[pyfunction]
fn group_name(py: Python<'_>, scene: &SceneCell, id: u64, group: u32) -> Result<Option<String>> {
    let id = ObjectId::from_bits(id);
    scene.read(py, Work::Brief, |content, _| {
        content.scene().object(id)?;
        Ok(content.model().and_then(|model| model.group_name(id, group)).map(str::to_owned))
    })
}
