//! What floats over the view: progress, errors, the shortcuts and questions.

use std::time::Duration;

use eframe::egui::{Align2, Area, Frame, Grid, Id, Key, ProgressBar, ScrollArea, Ui, Window, vec2};

use crate::commands::{MENUS, TOOLBAR, keys};
use crate::labels::heading;
use crate::state::Viewer;

/// How long an error stays, unless the cursor is on it.
const ERROR_SECONDS: f64 = 12.0;

const MOUSE: [(&str, &str); 11] = [
    ("Orbit", "Right, middle or Alt drag"),
    ("Pan", "The same with Shift"),
    ("Zoom to the cursor", "Wheel or pinch"),
    ("Select", "Click"),
    ("Select what is behind", "Click again"),
    ("Add", "Shift"),
    ("Toggle or subtract", "Ctrl"),
    ("Move in steps", "Ctrl while dragging"),
    ("Type a drag's value", "Digits while dragging"),
    ("Copy the measurements", "Ctrl+C"),
    ("Cancel a drag", "Escape"),
];

pub(crate) fn windows(viewer: &mut Viewer, ui: &Ui) {
    expire_error(viewer, ui);
    banner(viewer, ui);
    shortcuts(&mut viewer.shows_shortcuts, ui);
    super::questions::show(viewer, ui);
}

fn expire_error(viewer: &mut Viewer, ui: &Ui) {
    let (now, has_focus) = ui.input(|input| (input.time, input.focused));
    // Someone who went to another window during a long load has yet to see it.
    if viewer.error.is_none() || viewer.loading.is_some() || !has_focus {
        viewer.error_time = None;
        return;
    }
    match Duration::try_from_secs_f64(*viewer.error_time.get_or_insert(now) + ERROR_SECONDS - now) {
        Ok(left) => ui.ctx().request_repaint_after(left),
        Err(_) => viewer.error = None,
    }
}

fn banner(viewer: &mut Viewer, ui: &Ui) {
    let is_dropping = ui.input(|input| !input.raw.hovered_files.is_empty());
    if viewer.loading.is_none() && viewer.error.is_none() && !is_dropping {
        return;
    }
    let position = viewer.viewport.rect.center_top() + vec2(0.0, 16.0);
    let contents = |ui: &mut Ui| {
        ui.set_width(380.0);
        if is_dropping {
            ui.strong("Drop the file to open it");
        } else if let Some(loading) = &viewer.loading {
            let (stage, share) = loading.progress();
            ui.strong(loading.path.file_name().unwrap_or_default().to_string_lossy());
            ui.add(ProgressBar::new(share).desired_height(6.0));
            let cancel = |ui: &mut Ui| {
                ui.spinner();
                ui.label(format!("{stage}… {:.0} s", loading.start.elapsed().as_secs_f32()));
                ui.button("Cancel").clicked()
            };
            if ui.horizontal(cancel).inner {
                viewer.loading = None;
            }
        } else if let Some(error) = &viewer.error {
            ui.colored_label(eframe::egui::Color32::LIGHT_RED, error);
            if ui.button("Dismiss").clicked() || ui.input(|input| input.key_pressed(Key::Escape)) {
                viewer.error = None;
            }
        }
    };
    let area = Area::new(Id::unique("banner")).pivot(Align2::CENTER_TOP).fixed_pos(position);
    let shown = area.show(ui.ctx(), |ui| Frame::popup(ui.style()).inner_margin(12.0).show(ui, contents));
    if shown.response.contains_pointer() {
        viewer.error_time = None;
    }
}

fn shortcuts(is_open: &mut bool, ui: &Ui) {
    *is_open &= !ui.input(|input| input.key_pressed(Key::Escape));
    let screen = ui.ctx().content_rect();
    let window = Window::new("Shortcuts").open(is_open).collapsible(false).resizable(false);
    let window = window.default_size([770.0, screen.height().min(700.0) - 60.0]);
    let [file, edit, selection, view, _] = MENUS;
    let columns = |ui: &mut Ui| {
        for (number, groups) in [&[selection][..], &TOOLBAR, &[file, edit, view]].into_iter().enumerate() {
            ui.vertical(|ui| {
                if number == 0 {
                    table(ui, "Mouse", MOUSE.map(|(action, keys)| (action, keys.into())).into());
                }
                for (title, entries) in groups {
                    table(ui, title, entries.iter().map(|entry| (entry.1, keys(ui, entry))).collect());
                }
            });
            ui.add_space(16.0);
        }
    };
    window.pivot(Align2::CENTER_CENTER).default_pos(screen.center()).show(ui.ctx(), |ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| ui.horizontal_top(columns));
    });
}

fn table(ui: &mut Ui, title: &str, rows: Vec<(&str, String)>) {
    heading(ui, title);
    Grid::new(title).min_col_width(70.0).spacing([14.0, 3.0]).show(ui, |ui| {
        for (action, keys) in rows {
            ui.label(action.trim_end_matches('…'));
            ui.strong(keys);
            ui.end_row();
        }
    });
}
