//! The transform gizmo.

use pick3d::interact::{self, Drawing, Space};

use super::drags::SceneDrag;
use crate::convert::{GIZMO_HANDLES, constant, flat, gizmo_handle, matrix, tool};
use crate::failure::{Failure, Outcome};
use crate::ffi::{Drag, GIZMO_NONE, Gizmo, GizmoHandle, GizmoLine, GizmoTriangle, List, Out, View};

fn described(gizmo: &Gizmo) -> Outcome<interact::Gizmo> {
    let space = if gizmo.local_axes == 0 { Space::World } else { Space::Local };
    Ok(interact::Gizmo::new(tool(gizmo.tool)?, matrix(gizmo.transform), space)?.size(gizmo.size)?)
}

fn optional(handle: GizmoHandle) -> Outcome<Option<interact::Handle>> {
    (handle != GIZMO_NONE).then(|| gizmo_handle(handle)).transpose()
}

pub(crate) fn gizmo_handle_at(gizmo: Gizmo, view: View, x: f64, y: f64, handle: Out<GizmoHandle>) -> Outcome {
    let found = described(&gizmo)?.handle_at(&view.get()?, [x, y])?;
    handle.set(found.map_or(GIZMO_NONE, |found| constant(GIZMO_HANDLES, found)))
}

pub(crate) fn gizmo_drag(
    gizmo: Gizmo,
    view: View,
    x: f64,
    y: f64,
    handle: GizmoHandle,
    drag: Out<Drag>,
) -> Outcome {
    let handle = optional(handle)?.ok_or_else(|| Failure::invalid("PICK3D_GIZMO_NONE cannot be dragged"))?;
    drag.set(SceneDrag::start(described(&gizmo)?.drag(&view.get()?, [x, y], handle)?))
}

fn drawing(gizmo: &Gizmo, view: View, active: GizmoHandle) -> Outcome<Drawing> {
    Ok(described(gizmo)?.draw(&view.get()?, optional(active)?))
}

pub(crate) fn gizmo_lines(gizmo: Gizmo, view: View, active: GizmoHandle, lines: List<GizmoLine>) -> Outcome {
    lines.fill(drawing(&gizmo, view, active)?.lines.iter().map(|line| GizmoLine {
        ends: flat(&line.ends),
        width: line.width,
        color: line.color,
        ..GizmoLine::defaults()
    }))
}

pub(crate) fn gizmo_triangles(
    gizmo: Gizmo,
    view: View,
    active: GizmoHandle,
    triangles: List<GizmoTriangle>,
) -> Outcome {
    triangles.fill(drawing(&gizmo, view, active)?.triangles.iter().map(|triangle| GizmoTriangle {
        corners: flat(&triangle.corners),
        color: triangle.color,
        ..GizmoTriangle::defaults()
    }))
}
