//! The bars along the top and the bottom of the window.

use eframe::egui::{Align, Button, Label, Layout, MenuBar, RichText, Ui};
use pick3d::{Geometry, Target};

use crate::commands::{MENUS, TOOLBAR, keys};
use crate::labels::{counted, nouns};
use crate::result::Result;
use crate::state::Viewer;
use crate::theme::ORANGE;

pub(crate) fn toolbar(viewer: &mut Viewer, ui: &mut Ui) -> Result {
    let mut chosen = None;
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        for (title, entries) in MENUS {
            ui.menu_button(title, |ui| {
                for entry @ &(command, label, ..) in entries {
                    let button =
                        Button::new(label).selected(command.is_on(viewer)).shortcut_text(keys(ui, entry));
                    if ui.add_enabled(command.is_enabled(viewer), button).clicked() {
                        chosen = Some(command);
                    }
                }
            });
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (_, entries) in TOOLBAR {
            for entry @ &(command, label, ..) in entries {
                let response = ui.add(Button::new(label).selected(command.is_on(viewer)));
                if response.on_hover_text(format!("Shortcut: {}", keys(ui, entry))).clicked() {
                    chosen = Some(command);
                }
            }
            ui.add_space(16.0);
        }
    });
    ui.add_space(3.0);
    chosen.map_or(Ok(()), |command| command.run(viewer))
}

pub(crate) fn status(viewer: &Viewer, ui: &mut Ui) {
    let selection = viewer.viewport.gestures.preview().unwrap_or(viewer.editor.selection());
    let omissions = viewer.editor.document.omissions();
    let nouns = |target| nouns(&viewer.editor.document, target);
    let geometries = || viewer.editor.document.objects().filter_map(|object| object.picked_geometry());
    let triangles = geometries()
        .map(|geometry| if let Geometry::Mesh(mesh) = geometry { mesh.triangle_count() } else { 0 });
    let size = match triangles.sum() {
        0 => counted(geometries().map(Geometry::vertex_count).sum(), nouns(Target::Vertex)),
        triangles => counted(triangles, ["triangle", "triangles"]),
    };
    let hint = format!(
        "{}  Right drag orbits, with Shift pans. F1 lists the shortcuts.",
        viewer.settings.tool.hint()
    );
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.weak(size);
            for (subset, state) in [(&omissions.deleted, "deleted"), (&omissions.hidden, "hidden")] {
                if !subset.is_empty() {
                    ui.separator();
                    ui.label(format!("{} {state}", subset.description()));
                }
            }
            if !selection.is_empty() {
                ui.separator();
                ui.colored_label(
                    ORANGE,
                    format!("{} selected", counted(selection.len(), nouns(selection.target()))),
                );
            }
            let text = viewer
                .editor
                .notice
                .as_ref()
                .map_or(RichText::new(hint).weak(), |notice| RichText::new(notice).strong());
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
        });
    });
}
