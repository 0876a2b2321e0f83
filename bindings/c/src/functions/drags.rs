//! From a press and a cursor to moved objects.

use pick3d::interact::{self, Constraint};

use crate::convert::{snap_kinds, unknown};
use crate::failure::{Failure, Outcome};
use crate::ffi::{self, Drag, Motion, Object, Out, Query, Scene, Snapped, Snapping, View};
use crate::handles::Handle;
use crate::results::snapped;

/// A drag that knows the scene of what it carries, so that it cannot move another's objects.
pub(crate) struct SceneDrag {
    drag: interact::Drag,
    scene: Option<Scene>,
    snapped: Snapped,
}

impl SceneDrag {
    pub(super) fn start(drag: interact::Drag) -> Drag {
        Drag::new(Self { drag, scene: None, snapped: Snapped::defaults() })
    }

    fn aim(&mut self, query: &Query, cursor: [f64; 2]) -> Outcome<interact::Motion> {
        if self.scene.is_some_and(|own| own.id != query.scene.id) {
            return Err(Failure::invalid("the query is not of the scene whose objects the drag carries"));
        }
        query.on_screen(|query, scene| {
            let motion = self.drag.aim(&query, cursor)?;
            self.snapped = snapped(self.drag.snapped(), scene);
            Ok(motion)
        })
    }

    fn has_moved(&self) -> Outcome<bool> {
        let Some(scene) = self.scene else { return Ok(false) };
        scene.read(|scene| {
            Ok(self.drag.originals().any(|(id, at)| scene.object(id).is_ok_and(|it| it.transform() != at)))
        })
    }

    fn move_carried(&self, body: impl FnOnce(&mut pick3d::Scene) -> Result<(), pick3d::Error>) -> Outcome {
        self.scene.map_or(Ok(()), |scene| scene.write(|scene| Ok(body(scene)?)))
    }
}

pub(crate) fn drag_create(
    view: View,
    x: f64,
    y: f64,
    anchor: [f64; 3],
    constraint: ffi::Constraint,
    direction: Option<[f64; 3]>,
    drag: Out<Drag>,
) -> Outcome {
    let direction = || direction.ok_or_else(|| Failure::null("direction"));
    let constraint = match constraint {
        ffi::CONSTRAINT_SCREEN => Constraint::SCREEN,
        ffi::CONSTRAINT_SURFACES => Constraint::SURFACES,
        ffi::CONSTRAINT_SCALE => Constraint::SCALE,
        ffi::CONSTRAINT_PLANE => Constraint::plane(direction()?)?,
        ffi::CONSTRAINT_AXIS => Constraint::axis(direction()?)?,
        ffi::CONSTRAINT_ROUND => Constraint::round(direction()?)?,
        ffi::CONSTRAINT_STRETCH => Constraint::stretch(direction()?)?,
        other => return Err(unknown(other, "constraint")),
    };
    drag.set(SceneDrag::start(interact::Drag::new(&view.get()?, [x, y], anchor, constraint)?))
}

pub(crate) fn drag_destroy(drag: Drag) -> Outcome {
    drag.destroy()
}

pub(crate) fn drag_carry(drag: Drag, scene: Scene, objects: Vec<Object>) -> Outcome {
    drag.write(|it| {
        // The motion counts from the press, so it would be applied to them a second time.
        if it.has_moved()? {
            return Err(Failure::invalid(
                "the drag has moved its objects; cancel it before it carries others",
            ));
        }
        it.drag =
            scene.read(|scene| Ok(it.drag.clone().carry(scene, objects.into_iter().map(Into::into))?))?;
        it.scene = Some(scene);
        Ok(())
    })
}

pub(crate) fn drag_set_snapping(drag: Drag, def: Snapping) -> Outcome {
    let mut snapping = interact::Snapping::new().grid(def.grid)?.angle(def.angle)?.scale(def.scale)?;
    if def.features != 0 {
        snapping = snapping.features(snap_kinds(def.features)?, def.radius)?;
    }
    drag.change(|it| it.drag.set_snapping(snapping))
}

pub(crate) fn drag_update(drag: Drag, query: Query, x: f64, y: f64, motion: Option<Out<Motion>>) -> Outcome {
    drag.write(|it| {
        let aimed = it.aim(&query, [x, y])?;
        it.move_carried(|scene| it.drag.place(scene, aimed))?;
        motion.map_or(Ok(()), |motion| motion.set(aimed))
    })
}

pub(crate) fn drag_aim(drag: Drag, query: Query, x: f64, y: f64, motion: Out<Motion>) -> Outcome {
    motion.set(drag.write(|it| it.aim(&query, [x, y]))?)
}

pub(crate) fn drag_place(drag: Drag, translation: Option<[f64; 3]>) -> Outcome {
    drag.read(|it| {
        let motion = it.drag.motion();
        let motion = translation.map_or(motion, |translation| motion.with_translation(translation));
        it.move_carried(|scene| it.drag.place(scene, motion))
    })
}

pub(crate) fn drag_snapped(drag: Drag, snapped: Out<Snapped>) -> Outcome {
    drag.read(|it| snapped.set(it.snapped))
}

pub(crate) fn drag_cancel(drag: Drag) -> Outcome {
    drag.read(|it| it.move_carried(|scene| it.drag.clone().cancel(scene)))
}
