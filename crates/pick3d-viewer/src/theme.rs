//! The colours and spacing of the interface.

use eframe::egui::{Color32, Context, Theme, vec2};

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
