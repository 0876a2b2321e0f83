//! `pick3d info`: a model's objects, counts, bounds, animations and warnings.

use std::collections::HashMap;
use std::path::Path;

use pick3d::intersect::Aabb;
use pick3d::{Geometry, ObjectId, Scene};
use pick3d_io::Model;
use serde::Serialize;

use crate::answer::ObjectName;
use crate::arguments::ModelArguments;
use crate::failure::Failure;
use crate::output::Column::{Left, Right};
use crate::output::{Column, OutputArguments, Report, Rounding, Text};

/// Deeper objects are indented no further, so that a long chain's output stays linear in size.
const DEEPEST_INDENT: usize = 16;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    #[command(flatten)]
    output: OutputArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let model = arguments.model.load()?;
    let mut output = arguments.output.open(model.scene());
    output.add(&Info::new(&arguments.model.file, &model)?);
    output.flush()
}

#[derive(Serialize)]
struct Info<'a> {
    file: String,
    format: String,
    meshes: usize,
    /// Summed over objects, so a shared mesh counts each time that it is shown.
    #[serde(flatten)]
    counts: Counts,
    bounds: Option<Bounds>,
    objects: Vec<ObjectInfo<'a>>,
    animations: Vec<AnimationInfo<'a>>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct ObjectInfo<'a> {
    #[serde(flatten)]
    name: ObjectName<'a>,
    parent: Option<usize>,
    mesh: Option<usize>,
    #[serde(flatten)]
    counts: Counts,
    bounds: Option<Bounds>,
    #[serde(skip)]
    depth: usize,
}

#[derive(Serialize)]
struct AnimationInfo<'a> {
    name: &'a str,
    duration: f64,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Counts {
    vertices: u64,
    faces: u64,
    triangles: u64,
}

#[derive(Clone, Copy, Serialize)]
struct Bounds {
    min: [f64; 3],
    max: [f64; 3],
}

impl From<Aabb> for Bounds {
    fn from(bounds: Aabb) -> Self {
        Self { min: bounds.min(), max: bounds.max() }
    }
}

impl Counts {
    fn of(geometry: &Geometry) -> Self {
        let Geometry::Mesh(mesh) = geometry else { return Self::default() };
        Self {
            vertices: mesh.vertex_count() as u64,
            faces: mesh.face_count() as u64,
            triangles: mesh.triangle_count() as u64,
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            vertices: self.vertices + other.vertices,
            faces: self.faces + other.faces,
            triangles: self.triangles + other.triangles,
        }
    }

    fn cells(self) -> [String; 3] {
        [self.vertices, self.faces, self.triangles].map(|count| count.to_string())
    }
}

impl<'a> Info<'a> {
    fn new(file: &Path, model: &'a Model) -> Result<Self, pick3d::Error> {
        let scene = model.scene();
        let mut mesh_numbers = HashMap::new();
        let mut objects = Vec::new();
        for (id, depth) in parents_first(scene)? {
            let object = scene.object(id)?;
            let geometry = object.geometry().map(|geometry| scene.geometry(geometry)).transpose()?;
            let next_mesh = mesh_numbers.len();
            objects.push(ObjectInfo {
                name: ObjectName::new(model, id),
                parent: object.parent().map(|parent| parent.index()),
                mesh: object.geometry().map(|geometry| *mesh_numbers.entry(geometry).or_insert(next_mesh)),
                counts: geometry.map(Counts::of).unwrap_or_default(),
                bounds: object.bounds().map(Bounds::from),
                depth,
            });
        }
        let animations = model.animations().iter();
        Ok(Self {
            file: file.display().to_string(),
            format: model.format().to_string(),
            meshes: mesh_numbers.len(),
            counts: objects.iter().map(|object| object.counts).fold(Counts::default(), Counts::plus),
            bounds: scene.bounds().map(Bounds::from),
            objects,
            animations: animations
                .map(|it| AnimationInfo { name: it.name(), duration: it.duration() })
                .collect(),
            warnings: model.warnings().iter().map(ToString::to_string).collect(),
        })
    }
}

/// Every object with its depth, each followed by its descendants.
fn parents_first(scene: &Scene) -> Result<Vec<(ObjectId, usize)>, pick3d::Error> {
    let is_root = |id: &ObjectId| scene.object(*id).is_ok_and(|object| object.parent().is_none());
    let mut pending: Vec<_> = scene.objects().filter(is_root).map(|root| (root, 0)).collect();
    pending.reverse();
    let mut ordered = Vec::new();
    while let Some((id, depth)) = pending.pop() {
        ordered.push((id, depth));
        let first_child = pending.len();
        pending.extend(scene.object(id)?.children().map(|child| (child, depth + 1)));
        pending[first_child..].reverse();
    }
    Ok(ordered)
}

impl Report for Info<'_> {
    fn describe(&self, text: &mut Text, rounding: Rounding) {
        const SUMMARY: &[Column] = &[Left(""), Left("")];
        const OBJECTS: &[Column] = &[
            Left("object"),
            Right("id"),
            Right("mesh"),
            Right("vertices"),
            Right("faces"),
            Right("triangles"),
        ];
        const ANIMATIONS: &[Column] = &[Left("animation"), Right("index"), Right("seconds")];

        let [vertices, faces, triangles] = self.counts.cells();
        let span = |Bounds { min, max }| format!("{} to {}", rounding.point(min), rounding.point(max));
        let summary = [
            ("file", self.file.clone()),
            ("format", self.format.clone()),
            ("objects", self.objects.len().to_string()),
            ("meshes", self.meshes.to_string()),
            ("vertices", vertices),
            ("faces", faces),
            ("triangles", triangles),
            ("bounds", self.bounds.map_or("none".into(), span)),
            ("animations", self.animations.len().to_string()),
            ("warnings", self.warnings.len().to_string()),
        ];
        for (label, value) in summary {
            text.row(SUMMARY, [label.to_owned(), value]);
        }
        if !self.objects.is_empty() {
            text.line("");
        }
        for object in &self.objects {
            let [name, id] = object.name.cells();
            let mut cells = vec!["  ".repeat(object.depth.min(DEEPEST_INDENT)) + &name, id];
            if let Some(mesh) = object.mesh {
                cells.push(mesh.to_string());
                cells.extend(object.counts.cells());
            }
            text.row(OBJECTS, cells);
        }
        if !self.animations.is_empty() {
            text.line("");
        }
        for (index, AnimationInfo { name, duration }) in self.animations.iter().enumerate() {
            text.row(ANIMATIONS, [(*name).to_owned(), index.to_string(), format!("{duration:.3}")]);
        }
    }
}
