//! `pick3d info`: a model's objects, counts, bounds, groups, animations and warnings.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use glam::DVec3;
use pick3d::{Geometry, ObjectId, Scene};
use pick3d_io::{Format, Loader, Model};
use serde::Serialize;

use crate::answer::ObjectName;
use crate::arguments::ModelArguments;
use crate::failure::Failure;
use crate::geometry;
use crate::output::Column::{Left, Right};
use crate::output::{Column, OutputArguments, Report, Rounding, Text, notice};

/// Deeper objects are indented no further, so that a long chain's output stays linear in size.
const MAX_INDENT: usize = 16;
/// A table lists this many groups. JSON has them all.
const MAX_GROUPS: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// Read the whole of a baked file, and fail if a checksum shows damage
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    output: OutputArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let model = arguments.model.load_with(Loader::new().verify(arguments.verify))?;
    if arguments.verify && model.format() != Format::Baked {
        notice::warning(format!("{} has no checksums, so --verify adds nothing", model.format()));
    }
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
    groups: BTreeSet<GroupInfo<'a>>,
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
    /// How many its faces have.
    groups: usize,
    bounds: Option<Bounds>,
    #[serde(skip)]
    depth: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct GroupInfo<'a> {
    group: u32,
    name: Option<&'a str>,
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
    lines: u64,
    points: u64,
    markers: u64,
}

#[derive(Clone, Copy, Serialize)]
struct Bounds {
    min: [f64; 3],
    max: [f64; 3],
}

impl From<[DVec3; 2]> for Bounds {
    fn from([min, max]: [DVec3; 2]) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

impl Counts {
    fn of(geometry: &Geometry) -> Self {
        let (vertices, none) = (geometry.vertex_count() as u64, Self::default());
        match geometry {
            Geometry::Mesh(mesh) => Self {
                vertices,
                faces: mesh.face_count() as u64,
                triangles: mesh.triangle_count() as u64,
                ..none
            },
            Geometry::Polylines(_) => Self { vertices, lines: geometry.edge_count() as u64, ..none },
            Geometry::PointCloud(_) => Self { vertices, points: vertices, ..none },
            Geometry::Marker(_) => Self { markers: 1, ..none },
            // A shape has no elements. Of a kind that is newer than this code, the vertices are all that is known.
            _ => Self { vertices, ..none },
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            vertices: self.vertices + other.vertices,
            faces: self.faces + other.faces,
            triangles: self.triangles + other.triangles,
            lines: self.lines + other.lines,
            points: self.points + other.points,
            markers: self.markers + other.markers,
        }
    }

    fn cells(self) -> [String; 6] {
        [self.vertices, self.faces, self.triangles, self.lines, self.points, self.markers]
            .map(|n| n.to_string())
    }

    /// How many of the cells a table shows: most models have only faces.
    fn cells_shown(self) -> usize {
        match self {
            Self { lines: 0, points: 0, markers: 0, .. } => 3,
            Self { markers: 0, .. } => 5,
            _ => 6,
        }
    }
}

impl<'a> Info<'a> {
    fn new(file: &Path, model: &'a Model) -> Result<Self, pick3d::Error> {
        let scene = model.scene();
        let mut mesh_numbers = HashMap::new();
        let (mut objects, mut groups) = (Vec::new(), BTreeSet::new());
        for (id, depth) in parents_first(scene)?.into_iter().filter(|&(id, _)| model.owner(id) == id) {
            let object = scene.object(id)?;
            let geometries = model.pieces(id).filter_map(|piece| geometry::of(scene, piece));
            let counts = geometries.map(Counts::of).fold(Counts::default(), Counts::plus);
            let mesh = object.picked_geometry_id().filter(|_| counts.vertices > 0);
            let next_mesh = mesh_numbers.len();
            let own_groups = geometry::groups(scene, id);
            if mesh.is_some_and(|mesh| !mesh_numbers.contains_key(&mesh)) {
                groups.extend(
                    own_groups.iter().map(|&group| GroupInfo { group, name: model.group_name(id, group) }),
                );
            }
            objects.push(ObjectInfo {
                name: ObjectName::new(model, id),
                parent: object.parent().map(|parent| parent.index()),
                mesh: mesh.map(|mesh| *mesh_numbers.entry(mesh).or_insert(next_mesh)),
                counts,
                groups: own_groups.len(),
                bounds: geometry::bounds(scene, model.pieces(id)).map(Bounds::from),
                depth,
            });
        }
        let animations = model.animations().iter();
        Ok(Self {
            file: file.display().to_string(),
            format: model.format().to_string(),
            meshes: mesh_numbers.len(),
            counts: objects.iter().map(|object| object.counts).fold(Counts::default(), Counts::plus),
            bounds: geometry::model_bounds(scene).map(Bounds::from),
            objects,
            groups,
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
            Right("lines"),
            Right("points"),
            Right("markers"),
        ];
        const GROUPS: &[Column] = &[Right("group"), Left("name")];
        const ANIMATIONS: &[Column] = &[Left("animation"), Right("index"), Right("seconds")];

        let [vertices, faces, triangles, lines, points, markers] = self.counts.cells();
        let span = |Bounds { min, max }| format!("{} to {}", rounding.point(min), rounding.point(max));
        let summary = [
            ("file", self.file.clone()),
            ("format", self.format.clone()),
            ("objects", self.objects.len().to_string()),
            ("meshes", self.meshes.to_string()),
            ("vertices", vertices),
            ("faces", faces),
            ("triangles", triangles),
            ("lines", lines),
            ("points", points),
            ("markers", markers),
            ("groups", self.groups.len().to_string()),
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
        let columns = &OBJECTS[..3 + self.counts.cells_shown()];
        for object in &self.objects {
            let [name, id] = object.name.cells();
            let mut cells = vec!["  ".repeat(object.depth.min(MAX_INDENT)) + &name, id];
            if object.mesh.is_some() || object.counts.markers > 0 {
                cells.push(object.mesh.map_or("-".into(), |mesh| mesh.to_string()));
                cells.extend(object.counts.cells());
            }
            text.row(columns, cells.into_iter().take(columns.len()));
        }
        if !self.groups.is_empty() {
            text.line("");
        }
        for GroupInfo { group, name } in self.groups.iter().take(MAX_GROUPS) {
            text.row(GROUPS, [group.to_string(), name.unwrap_or_default().to_owned()]);
        }
        if self.groups.len() > MAX_GROUPS {
            text.line(&format!("and {} more, which --json lists", self.groups.len() - MAX_GROUPS));
        }
        if !self.animations.is_empty() {
            text.line("");
        }
        for (index, AnimationInfo { name, duration }) in self.animations.iter().enumerate() {
            text.row(ANIMATIONS, [(*name).to_owned(), index.to_string(), format!("{duration:.3}")]);
        }
    }
}
