//! From a path or bytes to a model.

use std::path::Path;

use pick3d::{Baked, Marker};

use crate::description::Description;
use crate::error::{Error, Fault, Result};
use crate::format::{self, Content, Format};
use crate::model::Model;
use crate::proxies::Plan;
use crate::source::{self, Source};
use crate::warning::{Warning, Warnings};
use crate::{gltf, obj, ply, stl};

/// Reads a model file and builds its scene. Short for `Loader::new().load(path)`.
///
/// ```no_run
/// let model = pick3d_io::load("engine.glb")?;
/// for warning in model.warnings() {
///     eprintln!("warning: {warning}");
/// }
/// let scene = model.into_scene();
/// # Ok::<(), pick3d_io::Error>(())
/// ```
pub fn load(path: impl AsRef<Path>) -> Result<Model, Error> {
    Loader::new().load(path)
}

/// Reads a model file and [bakes](Model::bake) it, as a `build.rs` might. Returns what was left out of the model.
///
/// ```no_run
/// let target = std::path::Path::new(&std::env::var("OUT_DIR")?).join("level.baked");
/// for warning in pick3d_io::bake("assets/level.glb", target)? {
///     println!("cargo::warning={warning}");
/// }
/// println!("cargo::rerun-if-changed=assets");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn bake(source: impl AsRef<Path>, target: impl AsRef<Path>) -> Result<Vec<Warning>, Error> {
    let (source, target) = (source.as_ref(), target.as_ref());
    let model = Loader::new().verify(true).load(source)?;
    if model.format() != Format::Baked
        && target.canonicalize().is_ok_and(|it| source.canonicalize().ok() == Some(it))
    {
        return Err(Fault::new("is the model itself, which baking would replace").in_file(target));
    }
    model.bake(target).map(|()| model.warnings().to_vec())
}

/// Reads models from files or from memory.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    marker: Option<Marker>,
    skips_masks: bool,
    uses_proxies: bool,
    verifies: bool,
}

impl Loader {
    /// A loader with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives glTF's cameras, lights and joints a [`Marker`] of this radius in pixels, so that they can be
    /// clicked, snapped to and selected. Rays pass through markers, and objects keep their ids.
    ///
    /// ```
    /// let gltf = r#"{"asset": {"version": "2.0"}, "nodes": [{"camera": 0}]}"#;
    /// let model = pick3d_io::Loader::new().markers(6.0)?.load_bytes(gltf.as_bytes(), "set.gltf")?;
    /// let camera = model.scene().objects().next().unwrap();
    /// assert!(model.scene().object(camera)?.geometry().is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn markers(mut self, radius: f64) -> Result<Self, pick3d::Error> {
        self.marker = Some(Marker::new(radius)?);
        Ok(self)
    }

    /// Whether glTF's `MASK` materials cut holes in their faces, as they do by default. Without, no image is read.
    #[must_use]
    pub fn masks(self, masks: bool) -> Self {
        Self { skips_masks: !masks, ..self }
    }

    /// Whether the model starts with its [proxies in use](Model::use_proxies), and warns of those that cannot be.
    #[must_use]
    pub fn proxies(self, proxies: bool) -> Self {
        Self { uses_proxies: proxies, ..self }
    }

    /// Reads the whole of a baked file, and refuses it if a checksum shows damage. Other formats have none.
    #[must_use]
    pub fn verify(self, verify: bool) -> Self {
        Self { verifies: verify, ..self }
    }

    /// Reads the file at `path`, with the buffers, images and material libraries that it names by relative paths.
    ///
    /// A baked file is mapped, and must not be written into or shortened while the model or its geometry lives.
    /// Replacing it, as baking does, is safe.
    ///
    /// ```
    /// let error = pick3d_io::Loader::new().load("missing.obj").unwrap_err();
    /// assert!(error.to_string().starts_with("missing.obj: cannot be read"));
    /// ```
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Model, Error> {
        let source = Source { path: path.as_ref(), on_disk: true };
        let model = source::map_if_baked(source.path).and_then(|map| match map {
            Some(map) => self.open(map),
            None => self.build(source::read_file(source.path, usize::MAX)?, &source),
        });
        model.and_then(|model| self.finish(model)).map_err(|fault| fault.in_file(source.path))
    }

    /// Reads a model from memory, and never touches the file system. `name` stands for the file's name in
    /// errors and in the names of unnamed objects.
    ///
    /// ```
    /// use pick3d_io::{Format, Loader};
    ///
    /// let model = Loader::new().load_bytes(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "upload")?;
    /// assert_eq!(model.format(), Format::Obj);
    /// # Ok::<(), pick3d_io::Error>(())
    /// ```
    pub fn load_bytes(&self, bytes: &[u8], name: impl AsRef<Path>) -> Result<Model, Error> {
        let source = Source { path: name.as_ref(), on_disk: false };
        let model =
            if Baked::recognises(bytes) { self.open(bytes.to_vec()) } else { self.build(bytes, &source) };
        model.and_then(|model| self.finish(model)).map_err(|fault| fault.in_file(source.path))
    }

    /// Opens a baked model where it lies in memory, which [`load_bytes`](Self::load_bytes) would copy.
    ///
    /// ```
    /// let (loader, mut bytes) = (pick3d_io::Loader::new(), Vec::new());
    /// loader.load_bytes(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "sail.obj")?.bake_to(&mut bytes)?;
    /// assert_eq!(loader.load_baked(bytes, "sail.baked")?.scene().objects().count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load_baked(
        &self,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
        name: impl AsRef<Path>,
    ) -> Result<Model, Error> {
        self.open(bytes).and_then(|model| self.finish(model)).map_err(|fault| fault.in_file(name.as_ref()))
    }

    fn open(&self, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Model> {
        let file = Baked::new(bytes).map_err(Fault::new)?;
        if self.verifies {
            file.verify().map_err(Fault::new)?;
        }
        let mut model = Model::from_baked(&file)?;
        if self.skips_masks {
            model.drop_masks();
        }
        Ok(model)
    }

    /// Applies the options that mean the same for every format.
    fn finish(&self, mut model: Model) -> Result<Model> {
        self.marker.map(|marker| model.add_markers(marker)).transpose().map_err(Fault::new)?;
        if self.uses_proxies {
            model.use_proxies(true).map_err(Fault::new)?;
        }
        Ok(model)
    }

    fn build(&self, bytes: impl AsRef<[u8]>, source: &Source) -> Result<Model> {
        let mut warnings = Warnings::default();
        let (format, mut description) = read(bytes.as_ref(), source, !self.skips_masks, &mut warnings)?;
        // Free the file before the indexes need their memory.
        drop(bytes);
        let unheeded = &mut Warnings::default();
        let proxies = Plan::new(&mut description, if self.uses_proxies { &mut warnings } else { unheeded })?;
        Model::new(format, description, &proxies, warnings)
    }
}

fn read(
    bytes: &[u8],
    source: &Source,
    with_masks: bool,
    warnings: &mut Warnings,
) -> Result<(Format, Description)> {
    Ok(match format::recognise(bytes, source)? {
        Content::Obj(text) => (Format::Obj, obj::read(&text, source, warnings)?),
        Content::TextStl(text) => (Format::Stl, stl::read_text(&text, source, warnings)?),
        Content::BinaryStl(bytes) => (Format::Stl, stl::read_binary(bytes, source, warnings)?),
        Content::Ply(bytes) => (Format::Ply, ply::read(&bytes, source, warnings)?),
        Content::Gltf(json) => (Format::Gltf, gltf::read(&json, None, source, with_masks, warnings)?),
        Content::Glb(bytes) => (Format::Glb, gltf::read_glb(bytes, source, with_masks, warnings)?),
    })
}
