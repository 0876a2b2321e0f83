//! What the left button does: clicks, marquees that select, and drags that move.

use eframe::egui::{self, Event, Key, PointerButton, Response, Ui};
use pick3d::interact::{Handle, Modifiers, PointerEvent, PointerTracker};
use pick3d::{Cycler, Operation, Selection, Snapped};

use super::active_drag::ActiveDrag;
use super::context::{DragTarget, GestureContext};
use super::coordinates::cursor_at;
use super::marquee::Marquee;
use crate::result::Result;
use crate::settings::Tool;
use crate::transformation::LastDrag;

pub(crate) struct Gestures {
    tracker: PointerTracker<DragTarget>,
    cycler: Cycler,
    /// What was under the press, while the button is down.
    pressed: Option<Option<DragTarget>>,
    marquee: Option<Marquee>,
    pub(super) drag: Option<ActiveDrag>,
    pub(crate) last_drag: Option<LastDrag>,
    /// Of the measuring tool, until it takes them.
    pub(super) clicks: Vec<[f64; 2]>,
}

impl Gestures {
    pub(super) fn new() -> Self {
        Self {
            tracker: PointerTracker::new(),
            cycler: Cycler::new(),
            pressed: None,
            marquee: None,
            drag: None,
            last_drag: None,
            clicks: Vec::new(),
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.pressed.is_some() || self.is_moving_objects()
    }

    pub(super) fn is_moving_objects(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn is_dragging(&self) -> bool {
        self.is_moving_objects() || self.marquee.is_some()
    }

    pub(super) fn marquee(&self) -> Option<&Marquee> {
        self.marquee.as_ref()
    }

    pub(crate) fn preview(&self) -> Option<&Selection> {
        Some(&self.marquee.as_ref()?.preview.as_ref()?.selection)
    }

    pub(super) fn snapped(&self) -> Option<Snapped> {
        self.drag.as_ref()?.snapped()
    }

    /// The handle that is held.
    pub(super) fn handle(&self) -> Option<Handle> {
        match self.pressed?? {
            DragTarget::Handle(handle) => Some(handle),
            DragTarget::Object(_) => None,
        }
    }

    pub(super) fn follow(
        &mut self,
        ui: &Ui,
        response: &Response,
        context: &mut GestureContext<'_>,
    ) -> Result {
        let (events, keys, time, seconds) =
            ui.input(|input| (input.events.clone(), input.modifiers, input.time, input.stable_dt));
        let is_ours = |position| {
            response.rect.contains(position)
                && ui.ctx().layer_id_at(position).is_none_or(|layer| layer == response.layer_id)
                && (response.is_pointer_button_down_on() || response.clicked() || response.drag_stopped())
        };
        for event in events {
            self.drag.iter_mut().for_each(|drag| drag.type_in(&event));
            let pointer_events = match (event, self.pressed) {
                (
                    Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers },
                    _,
                ) if !modifiers.alt && is_ours(pos) => {
                    self.press(context, cursor_at(pos), modifiers, time)?
                }
                (Event::PointerMoved(pos), Some(target)) => self.tracker.move_to(cursor_at(pos), target)?,
                (
                    Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. },
                    Some(target),
                ) => {
                    self.pressed = None;
                    self.tracker.release(cursor_at(pos), target)?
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
            for pointer_event in pointer_events {
                self.act(context, pointer_event, keys)?;
            }
        }
        // However many moves a frame brings, the scene is asked once.
        if let Some(marquee) = self.marquee.as_mut().filter(|marquee| marquee.preview.is_none()) {
            marquee.preview = Some(marquee.outcome(context)?);
        }
        if let Some(mut drag) = self.drag.take() {
            match drag.advance(context, keys.command, seconds.into()) {
                Ok(true) => self.last_drag = drag.commit(context)?,
                Ok(false) => self.drag = Some(drag),
                // Left where they are, the objects would have moved with no step to undo.
                Err(error) => return drag.cancel(context).and(Err(error)),
            }
            if self.drag.as_ref().is_none_or(ActiveDrag::has_spring) {
                ui.ctx().request_repaint();
            }
        }
        Ok(())
    }

    fn press(
        &mut self,
        context: &mut GestureContext<'_>,
        cursor: [f64; 2],
        keys: egui::Modifiers,
        time: f64,
    ) -> Result<Vec<PointerEvent<DragTarget>>> {
        if let Some(settling) = self.drag.take() {
            self.last_drag = settling.commit(context)?;
        }
        let target = context.drag_target_at(cursor)?;
        self.pressed = Some(target);
        Ok(self.tracker.press(cursor, target, Modifiers::new(keys.shift, keys.command), time)?)
    }

    fn act(
        &mut self,
        context: &mut GestureContext<'_>,
        pointer_event: PointerEvent<DragTarget>,
        keys: egui::Modifiers,
    ) -> Result {
        match pointer_event {
            PointerEvent::Click { at, .. } if context.settings.tool == Tool::Measure => self.clicks.push(at),
            _ if context.settings.tool == Tool::Measure => {}
            PointerEvent::Click { at, .. } if context.settings.tool == Tool::Brush => {
                let operation = Modifiers::new(keys.shift, keys.command).for_region();
                Marquee { path: vec![at], operation, preview: None }.finish(context)?;
            }
            // A click on the gizmo goes through it, or it would stop the cycle that put it there.
            PointerEvent::Click { at, operation, .. } => {
                if operation != Operation::Replace {
                    self.cycler.reset();
                }
                let clicked = context.picker()?.click(&mut self.cycler, at)?;
                context.editor.select(context.editor.combined(&clicked, operation)?);
            }
            PointerEvent::DragStart { target, from, .. } => {
                self.drag = ActiveDrag::begin(context, target, from)?
            }
            PointerEvent::Drag { to, .. } => self.drag.iter_mut().for_each(|drag| drag.cursor = to),
            PointerEvent::DragEnd { to, .. } => self.drag.iter_mut().for_each(|drag| drag.release(to)),
            PointerEvent::Marquee { from, to, operation, .. } => self.extend_marquee(from, to, operation),
            PointerEvent::MarqueeEnd { from, to, operation, .. } => {
                self.extend_marquee(from, to, operation);
                self.marquee.take().map(|marquee| marquee.finish(context)).transpose()?;
            }
            PointerEvent::Cancel => {
                self.marquee = None;
                self.drag.take().map(|drag| drag.cancel(context)).transpose()?;
            }
            _ => {}
        }
        Ok(())
    }

    fn extend_marquee(&mut self, from: [f64; 2], to: [f64; 2], operation: Operation) {
        let marquee =
            self.marquee.get_or_insert_with(|| Marquee { path: vec![from], operation, preview: None });
        if marquee.path.last() != Some(&to) {
            marquee.path.push(to);
            marquee.preview = None;
        }
    }
}
