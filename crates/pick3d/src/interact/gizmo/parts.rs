//! The shape and colour of each handle. Lengths are shares of the gizmo's size.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::drawing::{Drawing, GizmoLine, GizmoTriangle};
use super::{Gizmo, Handle, Tool};
use crate::camera::View;
use crate::interact::drag_projection::DragProjection;

const AXIS_COLORS: [[u8; 3]; 3] = [[240, 70, 85], [120, 205, 50], [60, 140, 250]];
const WHITE: [u8; 3] = [235, 235, 235];
const YELLOW: [u8; 3] = [255, 220, 0];
/// A handle is gone when it is foreshortened to the first of these, and whole from the second.
const FADE: [f64; 2] = [0.2, 0.35];

impl Gizmo {
    /// The handles that show, the topmost last.
    pub(super) fn parts(&self, view: &View, active: Option<Handle>) -> Vec<(Handle, Drawing)> {
        let Some(projection) = DragProjection::of(view, self.centre) else { return Vec::new() };
        let mut axes = [0, 1, 2];
        axes.sort_by(|&a, &b| {
            projection.away.dot(self.axes[b]).total_cmp(&projection.away.dot(self.axes[a]))
        });
        let planes = Handle::PLANES.into_iter().filter(|_| self.tool != Tool::Rotate);
        let handles = planes.chain(axes.map(|axis| Handle::AXES[axis])).chain([Handle::Screen]);
        let drawn = |handle| {
            let is_active = active == Some(handle);
            let opacity = if is_active { 1.0 } else { self.opacity(handle, projection.away) };
            let rgb = if is_active { YELLOW } else { handle.axis().map_or(WHITE, |axis| AXIS_COLORS[axis]) };
            let builder =
                HandleBuilder { gizmo: self, projection, rgb, opacity, drawing: Drawing::default() };
            (opacity > 0.0).then(|| (handle, builder.draw(handle)))
        };
        handles.filter_map(drawn).collect()
    }

    /// Rings never fade: edge-on, they are dragged along their length.
    fn opacity(&self, handle: Handle, away: DVec3) -> f64 {
        let Some(axis) = handle.axis().filter(|_| self.tool != Tool::Rotate) else { return 1.0 };
        let axis = self.axes[axis];
        let shown =
            if Handle::PLANES.contains(&handle) { axis.dot(away).abs() } else { axis.cross(away).length() };
        ((shown - FADE[0]) / (FADE[1] - FADE[0])).clamp(0.0, 1.0)
    }
}

struct HandleBuilder<'a> {
    gizmo: &'a Gizmo,
    projection: DragProjection<'a>,
    rgb: [u8; 3],
    opacity: f64,
    drawing: Drawing,
}

impl HandleBuilder<'_> {
    fn draw(mut self, handle: Handle) -> Drawing {
        let Gizmo { tool, axes, .. } = *self.gizmo;
        let screen = [DVec2::X, DVec2::Y].map(|direction| self.flat(direction));
        match (tool, handle.axis().map(|first| [0, 1, 2].map(|next| axes[(first + next) % 3]))) {
            (Tool::Rotate, None) => self.stroke(&circle(screen, 1.2, 64), 2.0),
            (Tool::Rotate, Some([axis, u, v])) => self.ring(axis, [u, v]),
            (_, None) => self.patch(&circle(screen, 0.11, 24)),
            (_, Some([_, u, v])) if Handle::PLANES.contains(&handle) => {
                let corners = [(0.3, 0.3), (0.52, 0.3), (0.52, 0.52), (0.3, 0.52), (0.3, 0.3)];
                self.patch(&corners.map(|(a, b)| u * a + v * b));
            }
            (_, Some([axis, ..])) => self.arm(axis),
        }
        self.drawing
    }

    /// A shaft, and a head that faces the eye so that it keeps its size.
    fn arm(&mut self, axis: DVec3) {
        let dir = self.projection.velocity(axis).normalize_or(DVec2::X);
        let (ahead, aside) = (self.flat(dir), self.flat(dir.perp()));
        let neck = axis * 0.82;
        self.stroke(&[axis * 0.18, neck], 2.5);
        let outline: &[(f64, f64)] = match self.gizmo.tool {
            Tool::Translate => &[(0.0, -0.065), (0.18, 0.0), (0.0, 0.065)],
            _ => &[(0.0, -0.06), (0.12, -0.06), (0.12, 0.06), (0.0, 0.06)],
        };
        self.fill(&outline.iter().map(|&(a, b)| neck + ahead * a + aside * b).collect::<Vec<_>>(), 1.0);
    }

    /// The near half, so that three rings do not tangle. It closes as it comes to face the eye.
    fn ring(&mut self, axis: DVec3, plane: [DVec3; 2]) {
        let away = self.projection.away;
        let deepest = 0.3 * axis.dot(away).powi(2) + 0.05;
        for run in circle(plane, 1.0, 64).split(|point| point.dot(away) > deepest) {
            self.stroke(run, 2.5);
        }
    }

    /// A tinted polygon with an outline. Its last point repeats its first.
    fn patch(&mut self, outline: &[DVec3]) {
        self.stroke(outline, 1.5);
        self.fill(&outline[1..], 0.4);
    }

    fn stroke(&mut self, points: &[DVec3], width: f64) {
        for pair in points.windows(2) {
            let ends = [pair[0], pair[1]].map(|point| self.in_world(point));
            self.drawing.lines.push(GizmoLine { ends, width, color: self.color(1.0) });
        }
    }

    fn fill(&mut self, convex: &[DVec3], opacity: f64) {
        for pair in convex[1..].windows(2) {
            let corners = [convex[0], pair[0], pair[1]].map(|point| self.in_world(point));
            self.drawing.triangles.push(GizmoTriangle { corners, color: self.color(opacity) });
        }
    }

    /// The vector parallel to the screen that appears as this one.
    fn flat(&self, on_screen: DVec2) -> DVec3 {
        self.projection.across(on_screen) / self.projection.pixel
    }

    fn in_world(&self, point: DVec3) -> [f64; 3] {
        (self.gizmo.centre + point * (self.gizmo.size * self.projection.pixel)).into()
    }

    fn color(&self, opacity: f64) -> [u8; 4] {
        let [r, g, b] = self.rgb;
        [r, g, b, (255.0 * opacity * self.opacity).ceil() as u8]
    }
}

/// Its last point repeats its first.
fn circle([u, v]: [DVec3; 2], radius: f64, sides: u32) -> Vec<DVec3> {
    let turns = (0..=sides).map(|side| (TAU * f64::from(side % sides) / f64::from(sides)).sin_cos());
    turns.map(|(sin, cos)| (u * cos + v * sin) * radius).collect()
}
