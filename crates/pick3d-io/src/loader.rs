//! From a path or bytes to a model.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use pick3d::{Baked, Marker};

use crate::arrays::Arrays;
use crate::budget::{Budget, Limits};
use crate::error::{Diagnostic, Error, Result, diagnostic};
use crate::format::Format;
use crate::limits::Limit;
use crate::model::Model;
use crate::progress::{ProgressCallback, ProgressTracker};
use crate::proxies::ProxyPlan;
use crate::read::read;
use crate::source::{self, Source};
use crate::warning::{Warning, Warnings};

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
        return Err(
            diagnostic!(InvalidRequest, "is the model itself, which baking would replace").in_file(target)
        );
    }
    model.bake(target).map(|()| model.warnings().to_vec())
}

/// Reads models from files or from memory.
#[derive(Clone, Debug, Default)]
#[doc(alias("importer"))]
pub struct Loader {
    marker: Option<Marker>,
    skips_masks: bool,
    reads_attributes: bool,
    uses_proxies: bool,
    separates_parts: bool,
    verifies: bool,
    copies_baked: bool,
    columns: Option<[String; 3]>,
    limits: Limits,
    report: Option<ProgressCallback>,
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

    /// Whether glTF's `MASK` materials and OBJ's `map_d` images cut holes in their faces, as they do by default.
    /// Without masks, no image is decoded.
    #[must_use]
    #[doc(alias("alpha test", "alpha cutoff"))]
    pub fn masks(self, masks: bool) -> Self {
        Self { skips_masks: !masks, ..self }
    }

    /// Whether to read what picking does not need: texture coordinates, normals, colours, materials and their images,
    /// and the other columns of a point cloud. They are for [drawing](Model::appearance), and an
    /// [export](crate::Export) keeps them. It is off by default. A baked file has none of them.
    #[must_use]
    #[doc(alias("textures", "materials", "uv", "normals", "vertex colors"))]
    pub fn attributes(self, attributes: bool) -> Self {
        Self { reads_attributes: attributes, ..self }
    }

    /// Whether the model starts with its [proxies in use](Model::use_proxies), and warns of those that cannot be.
    #[must_use]
    pub fn proxies(self, proxies: bool) -> Self {
        Self { uses_proxies: proxies, ..self }
    }

    /// Whether glTF's features and OBJ's groups are [separate parts](pick3d::Mesh::with_separate_parts), and not only
    /// labels. Materials never are, and a baked file stays as it was baked.
    #[must_use]
    pub fn separate_parts(self, separate: bool) -> Self {
        Self { separates_parts: separate, ..self }
    }

    /// Says which columns of a point list hold x, y and z, each by its name in the header or by its number from 1.
    ///
    /// ```
    /// let list = b"101 5000.25 1000.5 12.5";
    /// let model = pick3d_io::Loader::new().columns(["2", "3", "4"]).load_bytes(list, "survey.txt")?;
    /// assert_eq!(model.scene().bounds().unwrap().min(), [5000.25, 1000.5, 12.5]);
    /// # Ok::<(), pick3d_io::Error>(())
    /// ```
    #[must_use]
    pub fn columns(self, columns: [impl Into<String>; 3]) -> Self {
        Self { columns: Some(columns.map(Into::into)), ..self }
    }

    /// Reads the whole of a baked file, and refuses it if a checksum shows damage. Other formats have none.
    #[must_use]
    pub fn verify(self, verify: bool) -> Self {
        Self { verifies: verify, ..self }
    }

    /// Reads a baked file into memory instead of mapping it, for programs whose files may be overwritten in use.
    #[must_use]
    #[doc(alias("mmap"))]
    pub fn copy_baked(self, copy: bool) -> Self {
        Self { copies_baked: copy, ..self }
    }

    /// Changes a limit from its [default](Limit::default_value). A baked file is opened where it lies, and has none.
    ///
    /// ```
    /// use pick3d_io::{Limit, Loader};
    ///
    /// let error = Loader::new().limit(Limit::Vertices, 2).load_bytes(b"0 0 0\n1 0 0\n0 1 0", "upload").unwrap_err();
    /// assert_eq!(error.limit(), Some(Limit::Vertices));
    /// ```
    #[must_use]
    pub fn limit(mut self, limit: Limit, most: u64) -> Self {
        self.limits.set(limit, most);
        self
    }

    /// Tells `report` what fraction of each load is done, on the thread that loads. The fraction never falls, and
    /// ends at 1. If `report` breaks, the load ends with an error that [is cancelled](Error::is_cancelled).
    ///
    /// It is not called while one mesh is indexed, nor while one block of compressed glTF is decoded.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let loader = pick3d_io::Loader::new().progress(|fraction| {
    ///     println!("{:.0}%", 100.0 * fraction);
    ///     ControlFlow::Break(())
    /// });
    /// assert!(loader.load_bytes(b"v 0 0 0", "dot.obj").unwrap_err().is_cancelled());
    /// ```
    #[must_use]
    pub fn progress(self, report: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { report: Some(ProgressCallback(Arc::new(report))), ..self }
    }

    /// Reads the file at `path`, with the buffers, images and material libraries that it names by relative paths.
    ///
    /// A baked file is mapped, and must not be written into or shortened while the model or its geometry lives.
    /// Replacing it, as baking does, is safe. [`copy_baked`](Self::copy_baked) lifts the rule.
    ///
    /// ```
    /// let error = pick3d_io::Loader::new().load("missing.obj").unwrap_err();
    /// assert!(error.to_string().starts_with("missing.obj: cannot be read"));
    /// ```
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Model, Error> {
        let source = self.source(path.as_ref(), true);
        let map = if self.copies_baked { Ok(None) } else { source::map_if_baked(source.path) };
        let model = map.and_then(|map| match map {
            Some(map) => self.open(map),
            None => match source.read()? {
                bytes if Baked::recognises(&bytes) => self.open(bytes),
                bytes => self.build(bytes, &source),
            },
        });
        self.finish(model, &source)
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
        let source = self.source(name.as_ref(), false);
        let model = match Baked::recognises(bytes) {
            true => self.open(bytes.to_vec()),
            false => {
                source.budget.spend(Limit::FileBytes, bytes.len()).and_then(|()| self.build(bytes, &source))
            }
        };
        self.finish(model, &source)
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
        self.finish(self.open(bytes), &self.source(name.as_ref(), false))
    }

    /// Reads only the geometry of the file at `path`, for code that builds its own meshes or draws them. It builds no
    /// index and reads no image. A baked file is refused.
    ///
    /// ```no_run
    /// for mesh in pick3d_io::Loader::new().arrays("scan.obj")?.meshes() {
    ///     println!("{} vertices and {} faces", mesh.positions().len(), mesh.faces().len());
    /// }
    /// # Ok::<(), pick3d_io::Error>(())
    /// ```
    pub fn arrays(&self, path: impl AsRef<Path>) -> Result<Arrays, Error> {
        let source = Source { with_attributes: false, ..self.source(path.as_ref(), true) };
        let mut warnings = Warnings::default();
        let arrays = source.read().and_then(|bytes| {
            if Baked::recognises(&bytes) {
                return Err(diagnostic!(InvalidRequest, "is baked, so it can only be loaded as a model"));
            }
            let (_, description) = read(&bytes, &source, false, &mut warnings)?;
            source.progress.finish().map(|()| Arrays::new(description, warnings))
        });
        arrays.map_err(|diagnostic| diagnostic.in_file(source.path))
    }

    fn source<'a>(&'a self, path: &'a Path, on_disk: bool) -> Source<'a> {
        let progress = ProgressTracker::new(self.report.as_ref().map(|report| &*report.0 as _));
        Source {
            path,
            on_disk,
            columns: self.columns.as_ref(),
            with_attributes: self.reads_attributes,
            budget: Budget::new(self.limits),
            progress,
        }
    }

    fn open(&self, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Model> {
        let file = Baked::new(bytes).map_err(Diagnostic::of_baked)?;
        if self.verifies {
            file.verify().map_err(Diagnostic::of_baked)?;
        }
        let mut model = Model::from_baked(&file)?;
        if self.skips_masks {
            model.drop_masks();
        }
        Ok(model)
    }

    /// Applies the options that mean the same for every format.
    fn finish(&self, model: Result<Model>, source: &Source) -> Result<Model, Error> {
        let model = model.and_then(|mut model| {
            self.marker.map(|marker| model.add_markers(marker)).transpose().map_err(Diagnostic::new)?;
            if self.uses_proxies {
                model.use_proxies(true).map_err(Diagnostic::new)?;
            }
            source.progress.finish().map(|()| model)
        });
        model.map_err(|diagnostic| diagnostic.in_file(source.path))
    }

    fn build(&self, bytes: impl AsRef<[u8]>, source: &Source) -> Result<Model> {
        let mut warnings = Warnings::default();
        let (format, mut description) = read(bytes.as_ref(), source, !self.skips_masks, &mut warnings)?;
        if source.with_attributes {
            description.complete_appearance(source);
        }
        // Free the file before the indexes need their memory.
        drop(bytes);
        let discarded = &mut Warnings::default();
        let proxy_warnings = if self.uses_proxies { &mut warnings } else { discarded };
        let proxies = ProxyPlan::new(&mut description, &source.budget, proxy_warnings)?;
        Model::new(format, description, &proxies, self.separates_parts, &source.progress, warnings)
    }
}
