//! Puts a region to the library, and lists what it selects in the file's own names and numbers.

use pick3d::{Mode, ObjectId, Query, Selection, Target};
use pick3d_io::{Export, Listed, Listing, Model};
use serde::Serialize;

use crate::answer::object_cells;
use crate::arguments::RegionQuery;
use crate::failure::Failure;
use crate::geometry;
use crate::output::Column::{Left, Right};
use crate::output::{Column, Report, Rounding, Text, notice, progress};
use crate::renderer::Renderer;

/// A table lists this many of an object's elements, or runs of them.
const MAX_LISTED: usize = 8;

#[derive(Serialize)]
pub(crate) struct SelectionReport<'a> {
    #[serde(flatten)]
    listing: Listing<'a>,
    /// In the scene's numbers.
    #[serde(skip)]
    pub(crate) selection: Selection,
}

pub(crate) fn select<'a>(
    model: &'a Model,
    query: Query,
    asked: &RegionQuery,
    renderer: Option<&mut Renderer>,
) -> Result<SelectionReport<'a>, Failure> {
    let see_through = query;
    let query = if asked.visible_only { query.visible_only() } else { query };
    let RegionQuery { ref region, target, mode, .. } = *asked;
    if target == Target::Group
        && model.scene().objects().all(|id| geometry::groups(model.scene(), id).is_empty())
    {
        notice::warning("the model has no groups to select");
    }
    let selection = progress::show("selecting", |progress| {
        let report = progress.report();
        Ok::<_, Failure>(match (renderer, target, mode) {
            (Some(renderer), ..) => query.by_buffer(renderer).select(region, target)?,
            (None, Target::Object, Mode::Enclose) => {
                model.select_enclosed(query.progress(&report), region)?
            }
            (None, ..) => query.mode(mode).progress(&report).select(region, target)?,
        })
    })?;
    if asked.visible_only && target == Target::Vertex {
        note_hidden_points(model, see_through, asked, &selection)?;
    }
    let selection = if asked.is_inverted { invert(model, selection) } else { selection };
    Ok(SelectionReport { listing: Export::new(model, &selection).listing(), selection })
}

/// In a cloud, nothing shows that some points are behind others.
fn note_hidden_points(
    model: &Model,
    see_through: Query,
    asked: &RegionQuery,
    visible: &Selection,
) -> Result<(), Failure> {
    let clouds = Vec::from_iter(model.scene().objects().filter(|&id| geometry::is_cloud(model.scene(), id)));
    if clouds.is_empty() {
        return Ok(());
    }
    let all = see_through.select(&asked.region, Target::Vertex)?;
    let hidden_in = |&id: &ObjectId| all.elements(id).filter(|&point| !visible.contains(id, point)).count();
    let points = match clouds.iter().map(hidden_in).sum() {
        0 => return Ok(()),
        1 => "1 hidden point".to_owned(),
        count => format!("{count} hidden points"),
    };
    notice::note(match asked.is_inverted {
        true => format!(
            "--invert also selected {points} inside the region; without --visible it selects none there"
        ),
        false => format!(
            "--visible left out {points} inside the region; without it, hidden points are selected too"
        ),
    });
    Ok(())
}

/// An object of the file is selected if any of its pieces is, so none of them may come back.
fn invert(model: &Model, mut selection: Selection) -> Selection {
    if selection.target() == Target::Object {
        let pieces = Vec::from_iter(selection.objects().flat_map(|piece| model.pieces(model.owner(piece))));
        pieces.into_iter().for_each(|piece| _ = selection.insert_object(piece));
    }
    selection.inverted(model.scene())
}

impl SelectionReport<'_> {
    /// The file's objects that have anything selected.
    pub(crate) fn owners(&self) -> impl Iterator<Item = ObjectId> {
        self.listing.selected.iter().map(|entry| entry.id)
    }
}

fn count(entry: &Listed) -> usize {
    entry.groups.len()
        + entry.faces.len()
        + entry.edges.len()
        + entry.vertices.len()
        + usize::from(entry.marker)
}

/// The first few elements, with runs of numbers as `3..7`.
fn numbers(entry: &Listed) -> String {
    let runs = [&entry.groups, &entry.faces, &entry.vertices]
        .into_iter()
        .flat_map(|all| all.chunk_by(|a, b| b - a == 1));
    let runs = runs.map(|run| match run {
        [first, .., last] => format!("{first}..{last}"),
        _ => run[0].to_string(),
    });
    let edges = entry.edges.iter().map(|[from, to]| format!("{from}-{to}"));
    let mut words = entry.marker.then(|| "marker".to_owned()).into_iter().chain(runs).chain(edges);
    let mut listed: Vec<_> = words.by_ref().take(MAX_LISTED).collect();
    listed.extend(words.next().map(|_| "and more".to_owned()));
    listed.join(" ")
}

impl Report for SelectionReport<'_> {
    fn describe(&self, text: &mut Text, _: Rounding) {
        const fn counting(elements: &'static str) -> [Column; 4] {
            [Left("object"), Right("id"), Right(elements), Left("numbers")]
        }
        let columns: &[Column] = match self.selection.target() {
            Target::Group => const { &counting("groups") },
            Target::Face => const { &counting("faces") },
            Target::Edge => const { &counting("edges") },
            Target::Vertex => const { &counting("vertices") },
            _ => &[Left("object"), Right("id")],
        };
        for entry in &self.listing.selected {
            let object = object_cells(entry.name, entry.id.index());
            let cells = object.into_iter().chain([count(entry).to_string(), numbers(entry)]);
            text.row(columns, cells.take(columns.len()));
        }
        if self.listing.selected.is_empty() {
            text.line("Nothing is selected.");
        }
    }
}
