//! How clouds are shown, and which textures could not be.

use eframe::egui::{Button, Slider, Ui};

use crate::labels::{counted, heading};
use crate::render::{CloudStyle, Coloring, GeometryCache};

pub(super) fn show(ui: &mut Ui, style: &mut CloudStyle, geometry_cache: &GeometryCache) {
    clouds(ui, style, &geometry_cache.colorings());
    if let failures @ [first, ..] = geometry_cache.texture_failures() {
        heading(ui, "Textures");
        let count = counted(failures.len(), ["image is", "images are"]);
        ui.colored_label(ui.visuals().warn_fg_color, format!("{count} not drawn. {first}"));
    }
}

fn clouds(ui: &mut Ui, style: &mut CloudStyle, colorings: &[Coloring]) {
    let Some(shown) = style.coloring_among(colorings) else { return };
    heading(ui, "Point cloud");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (coloring, label) in
            [(Coloring::Color, "Colour"), (Coloring::Intensity, "Intensity"), (Coloring::Height, "Height")]
        {
            let button = Button::new(label).selected(coloring == shown);
            let response = ui.add_enabled(colorings.contains(&coloring), button);
            if response.on_disabled_hover_text("The file has none").clicked() {
                style.coloring = coloring;
            }
        }
    });
    ui.add(Slider::new(&mut style.point_size, 1.0..=12.0).step_by(0.5).text("point size"));
    ui.checkbox(&mut style.has_depth_shading, "Depth shading");
}
