//! What the left button does: clicks, sweeps that select, and drags that move.

use eframe::egui::{self, Event, Key, PointerButton, Response, Ui};
use pick3d::interact::{Handle, Modifiers, PointerEvent, PointerTracker};
use pick3d::{Cycler, Operation, Region, Selection, Snapped};

use super::carry::Carry;
use super::context::{Grip, Stage};
use super::coordinates::cursor_at;
use crate::result::Result;
use crate::settings::Tool;

/// A rectangle, a lasso or a brush stroke that is being drawn.
pub(super) struct Sweep {
    pub(super) path: Vec<[f64; 2]>,
    operation: Operation,
    /// The selection that releasing would make, unless the path has grown since it was worked out.
    preview: Option<Selection>,
}

impl Sweep {
    fn outcome(&self, stage: &Stage<'_>) -> Result<Selection> {
        let region = match stage.settings.tool {
            Tool::Lasso => Region::lasso(&self.path)?,
            Tool::Brush => Region::brush(&self.path, stage.settings.brush_radius)?,
            _ => Region::rectangle(self.path[0], self.path[self.path.len() - 1])?,
        };
        stage.editor.combined(&stage.picker()?.select(&region)?, self.operation)
    }
}

pub(crate) struct Gestures {
    tracker: PointerTracker<Grip>,
    cycler: Cycler,
    /// What was under the press, while the button is down.
    pressed: Option<Option<Grip>>,
    sweep: Option<Sweep>,
    carry: Option<Carry>,
}

impl Gestures {
    pub(super) fn new() -> Self {
        Self {
            tracker: PointerTracker::new(),
            cycler: Cycler::new(),
            pressed: None,
            sweep: None,
            carry: None,
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.pressed.is_some() || self.is_carrying()
    }

    pub(super) fn is_carrying(&self) -> bool {
        self.carry.is_some()
    }

    pub(super) fn is_dragging(&self) -> bool {
        self.is_carrying() || self.sweep.is_some()
    }

    pub(super) fn sweep(&self) -> Option<&Sweep> {
        self.sweep.as_ref()
    }

    pub(crate) fn preview(&self) -> Option<&Selection> {
        self.sweep.as_ref()?.preview.as_ref()
    }

    pub(super) fn snapped(&self) -> Option<Snapped> {
        self.carry.as_ref()?.snapped()
    }

    /// The handle that is held.
    pub(super) fn handle(&self) -> Option<Handle> {
        match self.pressed?? {
            Grip::Handle(handle) => Some(handle),
            Grip::Object(_) => None,
        }
    }

    pub(super) fn follow(&mut self, ui: &Ui, response: &Response, stage: &mut Stage<'_>) -> Result {
        let (events, keys, time, seconds) =
            ui.input(|input| (input.events.clone(), input.modifiers, input.time, input.stable_dt));
        let is_ours = |position| {
            response.rect.contains(position)
                && ui.ctx().layer_id_at(position).is_none_or(|layer| layer == response.layer_id)
                && (response.is_pointer_button_down_on() || response.clicked() || response.drag_stopped())
        };
        for event in events {
            let happenings = match (event, self.pressed) {
                (
                    Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers },
                    _,
                ) if !modifiers.alt && is_ours(pos) => self.press(stage, cursor_at(pos), modifiers, time)?,
                (Event::PointerMoved(pos), Some(grip)) => self.tracker.move_to(cursor_at(pos), grip)?,
                (
                    Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. },
                    Some(grip),
                ) => {
                    self.pressed = None;
                    self.tracker.release(cursor_at(pos), grip)?
                }
                (
                    Event::Key { key: Key::Escape, pressed: true, .. } | Event::WindowFocused(false),
                    Some(_),
                ) => {
                    self.pressed = None;
                    self.tracker.cancel()
                }
                _ => continue,
            };
            for happening in happenings {
                self.act(stage, happening, keys)?;
            }
        }
        // However many moves a frame brings, the scene is asked once.
        if let Some(sweep) = self.sweep.as_mut().filter(|sweep| sweep.preview.is_none()) {
            sweep.preview = Some(sweep.outcome(stage)?);
        }
        if let Some(carry) = self.carry.take() {
            self.carry = carry.advance(stage, keys.command, seconds.into())?;
            if self.carry.as_ref().is_none_or(Carry::is_swinging) {
                ui.ctx().request_repaint();
            }
        }
        Ok(())
    }

    fn press(
        &mut self,
        stage: &mut Stage<'_>,
        cursor: [f64; 2],
        keys: egui::Modifiers,
        time: f64,
    ) -> Result<Vec<PointerEvent<Grip>>> {
        if let Some(swinging) = self.carry.take() {
            swinging.put_down(stage)?;
        }
        let grip = stage.grip_at(cursor)?;
        self.pressed = Some(grip);
        Ok(self.tracker.press(cursor, grip, Modifiers::new(keys.shift, keys.command), time)?)
    }

    fn act(&mut self, stage: &mut Stage<'_>, happening: PointerEvent<Grip>, keys: egui::Modifiers) -> Result {
        match happening {
            PointerEvent::Click { at, .. } if stage.settings.tool == Tool::Brush => {
                let operation = Modifiers::new(keys.shift, keys.command).for_region();
                stage.editor.select(Sweep { path: vec![at], operation, preview: None }.outcome(stage)?);
            }
            // A click on the gizmo goes through it, or it would stop the cycle that put it there.
            PointerEvent::Click { at, operation, .. } => {
                if operation != Operation::Replace {
                    self.cycler.reset();
                }
                let clicked = stage.picker()?.click(&mut self.cycler, at)?;
                stage.editor.select(stage.editor.combined(&clicked, operation)?);
            }
            PointerEvent::DragStart { target, from, .. } => self.carry = Carry::begin(stage, target, from)?,
            PointerEvent::Drag { to, .. } => self.carry.iter_mut().for_each(|carry| carry.cursor = to),
            PointerEvent::DragEnd { to, .. } => self.carry.iter_mut().for_each(|carry| carry.release(to)),
            PointerEvent::Marquee { from, to, operation, .. } => self.extend_sweep(from, to, operation),
            PointerEvent::MarqueeEnd { from, to, operation, .. } => {
                self.extend_sweep(from, to, operation);
                if let Some(mut sweep) = self.sweep.take() {
                    stage.editor.select(sweep.preview.take().map_or_else(|| sweep.outcome(stage), Ok)?);
                }
            }
            PointerEvent::Cancel => {
                self.sweep = None;
                self.carry.take().map(|carry| carry.cancel(stage)).transpose()?;
            }
            _ => {}
        }
        Ok(())
    }

    fn extend_sweep(&mut self, from: [f64; 2], to: [f64; 2], operation: Operation) {
        let sweep = self.sweep.get_or_insert_with(|| Sweep { path: vec![from], operation, preview: None });
        if sweep.path.last() != Some(&to) {
            sweep.path.push(to);
            sweep.preview = None;
        }
    }
}
