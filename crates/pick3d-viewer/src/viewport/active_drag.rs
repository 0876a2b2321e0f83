//! Objects on the move, from the start of a drag until they come to rest.

use eframe::egui::{Event, Key};
use glam::{DVec2, DVec3};
use pick3d::interact::{Constraint, Drag, Snapping, Spring};
use pick3d::{Snap, Snapped, Target};

use super::context::{DragTarget, GestureContext};
use crate::picking::{ElementRef, PICK_RADIUS};
use crate::result::Result;
use crate::settings::Tool;
use crate::transformation::{Amount, LastDrag, Transformation};

pub(super) struct ActiveDrag {
    drag: Drag,
    spring: Option<Spring>,
    pub(super) cursor: [f64; 2],
    is_released: bool,
    /// As far as the cursor asks.
    dragged: Transformation,
    /// It counts in place of the cursor.
    typed: String,
}

impl ActiveDrag {
    /// An object that is not selected is selected first, so that a drag always moves the selection.
    pub(super) fn begin(
        context: &mut GestureContext<'_>,
        target: DragTarget,
        press: [f64; 2],
    ) -> Result<Option<Self>> {
        let drag = match target {
            DragTarget::Handle(handle) => {
                context.gizmo()?.map(|gizmo| gizmo.drag(context.view, press, handle))
            }
            DragTarget::Object(object) => {
                let editor = &mut *context.editor;
                if !editor.is_under_selection(object) {
                    editor.select(ElementRef::selection(
                        Some(ElementRef { object, element: None }),
                        Target::Object,
                    )?);
                }
                let constraint = if context.settings.tool == Tool::Slide {
                    Constraint::SURFACES
                } else {
                    Constraint::SCREEN
                };
                // With snapping on, the corner that is grabbed is the one that lands on another.
                let hover_info = context.picker()?.hover_info(press)?;
                let anchor = hover_info.snap.filter(|snap| snap.object == object).or(hover_info.found);
                anchor.map(|anchor| Drag::new(context.view, press, anchor.point, constraint))
            }
        };
        let Some(drag) = drag.transpose()? else { return Ok(None) };
        let spring = Spring::new([0.0; 3])?.frequency(2.0)?.damping(0.35)?;
        let document = &context.editor.document;
        let drag = drag.carry(document.scene(), context.editor.selection().objects())?;
        // A drag tells its axis only by moving, and one of two steps at right angles must move it.
        let step = |pixels| drag.clone().aim(&document.query(context.view), DVec2::from(press) + pixels);
        let amount = [step(DVec2::X * 4.0)?, step(DVec2::Y * 4.0)?].into_iter().find_map(Amount::like);
        Ok(Some(Self {
            dragged: Transformation {
                amount: amount.unwrap_or(Amount::Move(DVec3::ZERO)),
                pivot: context.pivot(),
                originals: drag.originals().collect(),
            },
            typed: String::new(),
            drag,
            spring: (context.settings.tool == Tool::Spring).then_some(spring),
            cursor: press,
            is_released: false,
        }))
    }

    pub(super) fn release(&mut self, cursor: [f64; 2]) {
        (self.cursor, self.is_released) = (cursor, true);
    }

    /// Takes the keys of a typed value.
    pub(super) fn type_in(&mut self, event: &Event) {
        match event {
            _ if self.is_released => {}
            // A stray shortcut does not start a value.
            Event::Text(text) if self.typed.is_empty() && text.starts_with(char::is_alphabetic) => {}
            Event::Text(text) => self.typed.push_str(text),
            Event::Key { key: Key::Backspace, pressed: true, .. } => _ = self.typed.pop(),
            Event::Key { key: Key::Enter, pressed: true, .. } => self.is_released = true,
            _ => {}
        }
    }

    fn typed_amount(&self) -> Option<Amount> {
        self.dragged.amount.typed(&self.typed)
    }

    pub(super) fn transformation(&self) -> Transformation {
        Transformation { amount: self.typed_amount().unwrap_or(self.dragged.amount), ..self.dragged.clone() }
    }

    pub(super) fn prompt(&self) -> String {
        match self.typed.as_str() {
            "" => format!("Type {}", self.dragged.amount.wanted()),
            typed => format!("Type {}: {typed}|", self.dragged.amount.wanted()),
        }
    }

    pub(super) fn has_spring(&self) -> bool {
        self.spring.is_some()
    }

    pub(super) fn snapped(&self) -> Option<Snapped> {
        self.drag.snapped()
    }

    /// Follows the cursor for a frame, and tells whether it has come to rest.
    pub(super) fn advance(
        &mut self,
        context: &mut GestureContext<'_>,
        in_steps: bool,
        seconds: f64,
    ) -> Result<bool> {
        let document = &mut context.editor.document;
        let mut snapping = Snapping::new();
        if in_steps {
            let step = 10_f64.powf((document.bounding_sphere.radius / 10.0).log10().floor());
            snapping = snapping.grid(step)?.angle(15_f64.to_radians())?.scale(0.1)?;
        }
        if context.settings.snaps {
            snapping = snapping.features(Snap::VERTEX, PICK_RADIUS)?;
        }
        self.drag.set_snapping(snapping);
        let mut motion = self.drag.aim(&document.query(context.view), self.cursor)?;
        self.dragged.amount = self.dragged.amount.following(motion);
        if self.typed_amount().is_some() {
            self.transformation().place(document)?;
            return Ok(self.is_released);
        }
        if let Some(spring) = &mut self.spring {
            motion = motion.with_translation(spring.follow(motion.translation(), seconds)?);
        }
        document.edit(|scene| self.drag.place(scene, motion))?;
        let near = document.bounding_sphere.radius * 2e-3;
        Ok(self.is_released && self.spring.is_none_or(|spring| spring.is_settled(near)))
    }

    /// Leaves the objects where the cursor or the typed value asked for them, as one step to undo.
    pub(super) fn commit(self, context: &mut GestureContext<'_>) -> Result<Option<LastDrag>> {
        let (editor, transformation) = (&mut *context.editor, self.transformation());
        if self.typed.trim().is_empty() {
            editor.document.edit(|scene| self.drag.place(scene, self.drag.motion()))?;
        } else if self.typed_amount().is_some() {
            transformation.place(&mut editor.document)?;
        } else {
            let wanted = transformation.amount.wanted();
            editor.notice = Some(format!("Nothing was moved, as “{}” is not {wanted}.", self.typed));
            return self.cancel(context).map(|()| None);
        }
        editor.record_move(transformation.originals.clone())?;
        Ok(Some(LastDrag::new(transformation, editor)))
    }

    pub(super) fn cancel(self, context: &mut GestureContext<'_>) -> Result {
        context.editor.document.edit(|scene| self.drag.cancel(scene))
    }
}
