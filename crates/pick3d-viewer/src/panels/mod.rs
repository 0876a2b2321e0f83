//! The panels and windows round the 3D view.

mod controls;
mod display;
mod inspector;
mod last_drag;
mod measurements;
mod questions;
mod toolbar;
mod windows;

use eframe::egui::{ScrollArea, Ui};

pub(crate) use self::toolbar::{status, toolbar};
pub(crate) use self::windows::windows;
use crate::result::Result;
use crate::state::Viewer;

pub(crate) fn sidebar(viewer: &mut Viewer, ui: &mut Ui) -> Result {
    let contents = |ui: &mut Ui| {
        // The inspector's height changes as the cursor moves, so it comes last.
        controls::show(ui, &mut viewer.editor, &mut viewer.settings, &viewer.viewport.camera)?;
        display::show(ui, &mut viewer.settings.clouds, &viewer.renderer.geometry_cache);
        last_drag::show(ui, &mut viewer.editor, viewer.viewport.gestures.last_drag.as_mut())?;
        measurements::show(ui, &mut viewer.editor, &mut viewer.settings, &mut viewer.viewport.measuring);
        inspector::show(ui, &viewer.editor.document, &viewer.viewport);
        Ok(())
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, contents).inner
}
