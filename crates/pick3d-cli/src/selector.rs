//! Puts a region to the library, and lists what it selects in the file's own names and numbers.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use pick3d::{Geometry, Mode, ObjectId, Query, Selection, Target};
use pick3d_io::Model;
use serde::Serialize;

use crate::answer::ObjectName;
use crate::arguments::Selecting;
use crate::failure::Failure;
use crate::geometry;
use crate::output::Column::{Left, Right};
use crate::output::{Column, Report, Rounding, Text, progress};
use crate::renderer::Renderer;

/// A table lists this many of an object's elements, or runs of them.
const MOST_LISTED: usize = 8;

#[derive(Serialize)]
pub(crate) struct Selected<'a> {
    selected: Vec<Entry<'a>>,
    /// In the scene's numbers.
    #[serde(skip)]
    pub(crate) selection: Selection,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    object: ObjectName<'a>,
    faces: Vec<u32>,
    edges: Vec<[u32; 2]>,
    vertices: Vec<u32>,
    marker: bool,
    #[serde(skip)]
    owner: ObjectId,
}

pub(crate) fn select<'a>(
    model: &'a Model,
    query: Query,
    asked: &Selecting,
    renderer: Option<&mut Renderer>,
) -> Result<Selected<'a>, Failure> {
    let select = |query: Query| {
        progress::show("selecting", |progress| {
            let report = |fraction| {
                progress.set(fraction);
                ControlFlow::Continue(())
            };
            query.mode(asked.mode).progress(&report).select(&asked.region, asked.target)
        })
    };
    let seeing = if asked.visible_only { query.visible_only() } else { query };
    let selection = match renderer {
        Some(renderer) => {
            progress::show("selecting", |_| seeing.by_buffer(renderer).select(&asked.region, asked.target))?
        }
        None => select(seeing)?,
    };
    let mut selected = Selected::new(model, selection);

    // An object in several pieces is enclosed if all are, and visible if one is.
    let is_in_pieces = |entry: &Entry| model.pieces(entry.owner).count() > 1;
    if (asked.target, asked.mode) == (Target::Object, Mode::Enclose)
        && selected.selected.iter().any(is_in_pieces)
    {
        let enclosed = select(query)?;
        selected
            .selected
            .retain(|entry| model.pieces(entry.owner).all(|piece| enclosed.contains_object(piece)));
    }
    Ok(selected)
}

impl<'a> Selected<'a> {
    fn new(model: &'a Model, selection: Selection) -> Self {
        let mut entries = BTreeMap::new();
        for piece in selection.objects() {
            let owner = model.owner(piece);
            entries.entry(owner).or_insert_with(|| Entry::new(model, owner)).add(model, &selection, piece);
        }
        Self { selected: entries.into_values().collect(), selection }
    }

    /// The file's objects that have anything selected.
    pub(crate) fn owners(&self) -> impl Iterator<Item = ObjectId> {
        self.selected.iter().map(|entry| entry.owner)
    }
}

impl<'a> Entry<'a> {
    fn new(model: &'a Model, owner: ObjectId) -> Self {
        let object = ObjectName::new(model, owner);
        Self { object, faces: Vec::new(), edges: Vec::new(), vertices: Vec::new(), marker: false, owner }
    }

    fn add(&mut self, model: &Model, selection: &Selection, piece: ObjectId) {
        let elements = selection.elements(piece);
        let number = |vertex| model.vertex_number(piece, vertex);
        match (selection.target(), geometry::of(model.scene(), piece)) {
            (_, Some(Geometry::Marker(_))) => self.marker = true,
            (Target::Face, _) => merge(&mut self.faces, elements.map(|face| model.face_number(piece, face))),
            (Target::Edge, Some(geometry)) => {
                merge(&mut self.edges, elements.filter_map(|edge| Some(geometry.edge(edge)?.map(number))))
            }
            (Target::Vertex, _) => merge(&mut self.vertices, elements.map(number)),
            _ => {}
        }
    }

    fn count(&self) -> usize {
        self.faces.len() + self.edges.len() + self.vertices.len() + usize::from(self.marker)
    }

    /// The first few elements, with runs of numbers as `3..7`.
    fn listing(&self) -> String {
        let runs = [&self.faces, &self.vertices].into_iter().flat_map(|all| all.chunk_by(|a, b| b - a == 1));
        let runs = runs.map(|run| match run {
            [first, .., last] => format!("{first}..{last}"),
            _ => run[0].to_string(),
        });
        let edges = self.edges.iter().map(|[from, to]| format!("{from}-{to}"));
        let mut words = self.marker.then(|| "marker".to_owned()).into_iter().chain(runs).chain(edges);
        let mut listed: Vec<_> = words.by_ref().take(MOST_LISTED).collect();
        listed.extend(words.next().map(|_| "and more".to_owned()));
        listed.join(" ")
    }
}

/// An object's pieces may share vertices and edges.
fn merge<T: Ord>(sorted: &mut Vec<T>, more: impl Iterator<Item = T>) {
    sorted.extend(more);
    sorted.sort();
    sorted.dedup();
}

impl Report for Selected<'_> {
    fn describe(&self, text: &mut Text, _: Rounding) {
        const fn counting(elements: &'static str) -> [Column; 4] {
            [Left("object"), Right("id"), Right(elements), Left("numbers")]
        }
        let columns: &[Column] = match self.selection.target() {
            Target::Face => const { &counting("faces") },
            Target::Edge => const { &counting("edges") },
            Target::Vertex => const { &counting("vertices") },
            _ => &[Left("object"), Right("id")],
        };
        for entry in &self.selected {
            let cells = entry.object.cells().into_iter().chain([entry.count().to_string(), entry.listing()]);
            text.row(columns, cells.take(columns.len()));
        }
        if self.selected.is_empty() {
            text.line("Nothing is selected.");
        }
    }
}
