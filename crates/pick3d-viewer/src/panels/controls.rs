//! The settings for picking, the section plane, animation and the heat map.

use eframe::egui::{Button, ComboBox, Slider, SliderClamping, Ui};
use glam::DVec3;

use crate::camera::Camera;
use crate::editor::Editor;
use crate::heat;
use crate::labels::heading;
use crate::quantity::{Precision, Value, parse_number};
use crate::result::Result;
use crate::settings::{Method, Settings, Tool};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, settings: &mut Settings, camera: &Camera) -> Result {
    ui.spacing_mut().slider_width = 110.0;
    picking(ui, settings);
    section(ui, editor, camera)?;
    animation(ui, editor)?;
    heat_map(ui, editor);
    Ok(())
}

pub(super) fn choice<T: PartialEq + Copy>(ui: &mut Ui, value: &mut T, options: [(T, &str); 3]) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for (option, label) in options {
        if ui.add(Button::new(label).selected(*value == option)).clicked() {
            *value = option;
        }
    }
}

fn picking(ui: &mut Ui, settings: &mut Settings) {
    heading(ui, "Picking");
    let methods = [(Method::Bounds, "Bounds"), (Method::Ray, "Ray"), (Method::IdBuffer, "Id buffer")];
    ui.horizontal(|ui| choice(ui, &mut settings.method, methods));
    ui.checkbox(&mut settings.shows_ids, "Show the id buffer");
    ui.checkbox(&mut settings.encloses, "Select only what is wholly inside");
    if settings.tool == Tool::Brush {
        ui.add(Slider::new(&mut settings.brush_radius, 4.0..=150.0).integer().text("radius"));
    }
}

fn section(ui: &mut Ui, editor: &mut Editor, camera: &Camera) -> Result {
    heading(ui, "Section plane");
    let (before, section) = (editor.section, &mut editor.section);
    ui.horizontal(|ui| {
        ui.checkbox(&mut section.is_on, "Cut");
        ui.add_enabled_ui(section.is_on, |ui| {
            ui.horizontal(|ui| choice(ui, &mut section.axis, [(0, "X"), (1, "Y"), (2, "Z")]));
            ui.checkbox(&mut section.is_flipped, "Flip");
        });
    });
    if section.axis != before.axis {
        section.offset = None;
    }
    // A new cut faces the camera.
    if section.axis != before.axis || section.is_on && !before.is_on && section.offset.is_none() {
        section.is_flipped = (camera.orientation() * DVec3::Z)[section.axis] < -1e-6;
    }
    if section.is_on {
        let (document, axis) = (&editor.document, section.axis);
        let (lowest, middle) = (document.lowest[axis], document.bounding_sphere.center[axis]);
        let (mut offset, precision) = (section.offset.unwrap_or(middle), Precision::of(document));
        // An object may have been moved out of the range, so any number can be typed.
        let slider = Slider::new(&mut offset, lowest..=2.0 * middle - lowest)
            .clamping(SliderClamping::Never)
            .prefix(["X = ", "Y = ", "Z = "][axis])
            .text("offset")
            .custom_formatter(|offset, _| precision.value(Value::Size(offset)))
            .custom_parser(parse_number);
        let add = |ui: &mut Ui| {
            // A survey's coordinates need the room.
            ui.spacing_mut().slider_width -= if middle.abs() >= 1e4 { 40.0 } else { 0.0 };
            ui.add(slider)
        };
        if ui.scope(add).inner.changed() {
            section.offset = Some(offset);
        }
    }
    if *section == before { Ok(()) } else { editor.document.cut(*section) }
}

fn animation(ui: &mut Ui, editor: &mut Editor) -> Result {
    let animations = editor.document.animations();
    if animations.is_empty() {
        return Ok(());
    }
    heading(ui, "Animation");
    let (before, playback) = (editor.playback, &mut editor.playback);
    ui.horizontal(|ui| {
        playback.is_playing ^= ui
            .add(Button::new(if playback.is_playing { "Pause" } else { "Play" }).min_size([50.0, 0.0].into()))
            .clicked();
        let name = playback.animation.map_or("at rest", |number| animations[number].0);
        ComboBox::from_id_salt("animation")
            .width(150.0)
            .truncate()
            .selected_text(name)
            .show_ui(ui, |ui| {
                playback.is_playing &=
                    !ui.selectable_value(&mut playback.animation, None, "at rest").clicked();
                for (number, (name, _)) in animations.iter().enumerate() {
                    ui.selectable_value(&mut playback.animation, Some(number), *name);
                }
            })
            .response
            .accessible_name("Animation");
    });
    let duration = animations[playback.animation.unwrap_or(0)].1.max(0.0);
    let mut shown = playback.seconds.min(duration);
    let is_scrubbed = ui
        .add(
            Slider::new(&mut shown, 0.0..=duration)
                .custom_formatter(|time, _| format!("{time:.2}"))
                .text("time"),
        )
        .changed();
    if is_scrubbed {
        (playback.seconds, playback.is_playing) = (shown, false);
    } else if playback.is_playing && duration > 0.0 {
        playback.seconds = (playback.seconds + f64::from(ui.input(|input| input.stable_dt))) % duration;
        ui.ctx().request_repaint();
    }
    if is_scrubbed || playback.is_playing {
        playback.animation.get_or_insert(0);
    }
    if *playback == before { Ok(()) } else { editor.document.animate(playback.animation, playback.seconds) }
}

fn heat_map(ui: &mut Ui, editor: &mut Editor) {
    let joints: Vec<_> = heat::joints(&editor.document).collect();
    let Some(&middle) = joints.get(joints.len() / 2) else { return };
    heading(ui, "Bone weights");
    let selected = joints.iter().copied().find(|&joint| editor.selection().contains_object(joint));
    let (document, map) = (&editor.document, &mut editor.heat_map);
    ui.horizontal(|ui| {
        let mut is_on = map.joint.is_some();
        ui.checkbox(&mut is_on, "Heat map");
        map.joint = is_on.then(|| selected.or(map.joint).unwrap_or(middle));
        let Some(current) = map.joint else { return };
        // A selected joint is the one shown.
        ui.add_enabled_ui(selected.is_none(), |ui| {
            ComboBox::from_id_salt("joint")
                .width(130.0)
                .truncate()
                .selected_text(document.name(current))
                .show_ui(ui, |ui| {
                    for joint in joints {
                        ui.selectable_value(&mut map.joint, Some(joint), document.name(joint));
                    }
                })
                .response
                .accessible_name("Joint");
        });
    });
    if map.joint.is_some() {
        ui.add(Slider::new(&mut map.radius, 0.02..=1.0).logarithmic(true).fixed_decimals(2).text("reach"));
    }
}
