//! The panels and windows round the 3D view.

mod controls;
mod file_dialog;
mod inspector;
mod outliner;
mod toolbar;
mod windows;

use eframe::egui::{Color32, Context, RichText, ScrollArea, Theme, Ui, vec2};
use pick3d::Target;

pub(crate) use self::file_dialog::FileDialog;
pub(crate) use self::outliner::Outliner;
pub(crate) use self::toolbar::{status, toolbar};
pub(crate) use self::windows::windows;
use crate::Result;
use crate::app::Viewer;

/// Of what is selected.
pub(crate) const ORANGE: Color32 = Color32::from_rgb(255, 158, 51);
/// Of what is under the cursor.
pub(crate) const CYAN: Color32 = Color32::from_rgb(135, 230, 255);

pub(crate) fn apply_theme(context: &Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(27, 29, 34);
        visuals.window_fill = Color32::from_rgb(33, 35, 41);
        visuals.selection.bg_fill = Color32::from_rgb(112, 68, 22);
        visuals.selection.stroke.color = Color32::from_rgb(255, 226, 190);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(210);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(47, 50, 58);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(56, 60, 69);
    });
}

pub(crate) fn sidebar(viewer: &mut Viewer, ui: &mut Ui) -> Result {
    let contents = |ui: &mut Ui| {
        // The inspector's height changes as the cursor moves, so it comes last.
        controls::show(ui, &mut viewer.editor, &mut viewer.settings)?;
        inspector::show(ui, &viewer.editor.document, viewer.viewport.probe.as_ref());
        Ok(())
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, contents).inner
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text.to_uppercase()).size(10.5).extra_letter_spacing(1.0).weak());
}

/// Such as "1 face" and "69,451 faces".
fn counted(count: usize, [one, many]: [&str; 2]) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} {}", groups.join(","), if count == 1 { one } else { many })
}

fn nouns(target: Target) -> [&'static str; 2] {
    match target {
        Target::Face => ["face", "faces"],
        Target::Edge => ["edge", "edges"],
        Target::Vertex => ["vertex", "vertices"],
        _ => ["object", "objects"],
    }
}
