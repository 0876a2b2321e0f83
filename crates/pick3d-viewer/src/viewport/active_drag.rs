//! Objects on the move, from the start of a drag until they come to rest.

use pick3d::interact::{Constraint, Drag, Snapping, Spring};
use pick3d::{Snap, Snapped, Target};

use super::context::{DragTarget, GestureContext};
use crate::picking::{ElementRef, PICK_RADIUS};
use crate::result::Result;
use crate::settings::Tool;

pub(super) struct ActiveDrag {
    drag: Drag,
    spring: Option<Spring>,
    pub(super) cursor: [f64; 2],
    is_released: bool,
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
        Ok(Some(Self {
            drag: drag.carry(context.editor.document.scene(), context.editor.selection().objects())?,
            spring: (context.settings.tool == Tool::Spring).then_some(spring),
            cursor: press,
            is_released: false,
        }))
    }

    pub(super) fn release(&mut self, cursor: [f64; 2]) {
        (self.cursor, self.is_released) = (cursor, true);
    }

    pub(super) fn has_spring(&self) -> bool {
        self.spring.is_some()
    }

    pub(super) fn snapped(&self) -> Option<Snapped> {
        self.drag.snapped()
    }

    /// Follows the cursor for a frame, and gives itself back unless it has come to rest.
    pub(super) fn advance(
        mut self,
        context: &mut GestureContext<'_>,
        in_steps: bool,
        seconds: f64,
    ) -> Result<Option<Self>> {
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
        let mut motion = self.drag.aim(&document.scene().query(context.view), self.cursor)?;
        if let Some(spring) = &mut self.spring {
            motion = motion.with_translation(spring.follow(motion.translation(), seconds)?);
        }
        if self.is_released
            && self.spring.is_none_or(|spring| spring.is_settled(document.bounding_sphere.radius * 2e-3))
        {
            return self.commit(context).map(|()| None);
        }
        document.edit(|scene| self.drag.place(scene, motion))?;
        Ok(Some(self))
    }

    /// Leaves the objects where the cursor asked for them, as one step to undo.
    pub(super) fn commit(self, context: &mut GestureContext<'_>) -> Result {
        context.editor.document.edit(|scene| self.drag.place(scene, self.drag.motion()))?;
        context.editor.record_move(self.drag.originals().collect())
    }

    pub(super) fn cancel(self, context: &mut GestureContext<'_>) -> Result {
        context.editor.document.edit(|scene| self.drag.cancel(scene))
    }
}
