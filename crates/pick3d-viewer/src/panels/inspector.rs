//! What is under the cursor, how long that took, and what else the ray came near.

use eframe::egui::{Align, Label, Layout, RichText, Ui};
use pick3d::{Feature, Outcome, Snapped};

use crate::document::Document;
use crate::labels::{counted, heading};
use crate::measure::Entity;
use crate::quantity::{Precision, Value};
use crate::theme::CYAN;
use crate::viewport::Viewport;

const MAX_CANDIDATES: usize = 12;
const MAX_CHARACTERS: usize = 30;

pub(super) fn show(ui: &mut Ui, document: &Document, viewport: &Viewport) {
    ui.add_space(6.0);
    ui.separator();
    heading(ui, "Under the cursor");
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 18.0;
    if let Some(entity) = &viewport.measuring.hovered.entity {
        return list_sizes(ui, document, entity);
    }
    let Some(hover_info) = &viewport.hover_info else {
        ui.weak("Move the cursor over the model.");
        return;
    };
    match hover_info.described() {
        Some(found) => describe(ui, document, found),
        None => row(ui, "object", "none".into()),
    }
    row(ui, "time", format!("{:.1?}", hover_info.time).into());

    heading(ui, "Passed the bounds test");
    for candidate in hover_info.candidates.iter().take(MAX_CANDIDATES) {
        // A point, a line or an edge is picked from nearby, though the ray itself passes it by.
        let is_picked =
            [hover_info.found, hover_info.snap].iter().flatten().any(|it| it.object == candidate.object);
        let text = match candidate.outcome {
            Outcome::Hit => RichText::new("hit").color(CYAN),
            _ if is_picked => RichText::new("picked nearby").color(CYAN),
            other => outcome(other).into(),
        };
        row(ui, &document.name(candidate.object), text);
    }
    let objects = counted(hover_info.candidates.len(), ["object", "objects"]);
    ui.add_space(4.0);
    ui.weak(format!(
        "{objects}; the ray tested {}",
        counted(hover_info.triangles_tested, ["triangle", "triangles"])
    ));
}

fn describe(ui: &mut Ui, document: &Document, found: Snapped) {
    let (id, model) = (found.object, document.model());
    let vertex = |vertex| model.map_or(vertex, |model| model.vertex_number(id, vertex));
    row(ui, "object", RichText::new(document.name(id)).color(CYAN));
    match found.feature {
        Feature::Surface { .. } if found.section.is_some() => row(ui, "face", "cap".into()),
        _ if found.section.is_some() => row(ui, "edge", "of the cut".into()),
        Feature::Vertex(number) => row(ui, "vertex", vertex(number).to_string().into()),
        Feature::Edge([a, b]) => row(ui, "edge", format!("{} – {}", vertex(a), vertex(b)).into()),
        Feature::Midpoint([a, b]) => row(ui, "midpoint", format!("{} – {}", vertex(a), vertex(b)).into()),
        Feature::Surface { face, normal, .. } => {
            if let Some(face) = face {
                row(ui, "face", model.map_or(face, |model| model.face_number(id, face)).to_string().into());
            }
            row(ui, "normal", normal.map(|axis| format!("{axis:.2}")).join("   ").into());
        }
        _ => {}
    }
    let size = |size| Precision::of(document).value(Value::Size(size));
    numbers(ui, "point", &found.point.map(size).join("   "));
    row(ui, "from the camera", size(found.distance).into());
}

fn list_sizes(ui: &mut Ui, document: &Document, entity: &Entity) {
    row(ui, "object", document.name(entity.object).into());
    if !entity.is_object() {
        row(ui, "feature", RichText::new(entity.title(document)).color(CYAN));
    }
    for &(name, value) in &entity.sizes {
        numbers(ui, name, &Precision::of(document).value(value));
    }
}

/// A survey's coordinates are too long for one row, and get one each.
fn numbers(ui: &mut Ui, name: &str, text: &str) {
    let lines = if text.len() > MAX_CHARACTERS { text.split("   ").collect() } else { vec![text] };
    for (name, line) in [name, "", ""].into_iter().zip(lines) {
        row(ui, name, line.into());
    }
}

fn row(ui: &mut Ui, name: &str, value: RichText) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let room = [ui.available_width() - 50.0, ui.available_height()].into();
            ui.allocate_ui(room, |ui| ui.add(Label::new(value).truncate()));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(name).weak()).truncate())
            });
        });
    });
}

fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Behind => "behind",
        Outcome::Culled => "culled",
        Outcome::Sectioned => "cut away",
        Outcome::CutOut => "through a hole",
        Outcome::Locked => "locked",
        Outcome::Missed => "missed",
        _ => "left out",
    }
}
