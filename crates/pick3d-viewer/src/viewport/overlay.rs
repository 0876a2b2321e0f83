//! What is painted over the picture: markers, the gizmo, the marquee and the axes.

use eframe::egui::{
    Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2,
};
use glam::{DQuat, DVec3};
use pick3d::interact::Drawing;
use pick3d::{Feature, Geometry, Selection, Snapped, View};

use super::coordinates::position_of;
use super::marquee::Marquee;
use crate::document::{Document, origin};
use crate::heat;
use crate::picking::ElementRef;
use crate::settings::{Settings, Tool};
use crate::theme::{CYAN, ORANGE};

pub(super) const PALE: Color32 = Color32::from_rgb(222, 226, 235);
pub(super) const SHADE: Color32 = Color32::from_black_alpha(150);

pub(super) struct Overlay<'a> {
    pub(super) painter: Painter,
    pub(super) view: &'a View,
}

impl Overlay<'_> {
    pub(super) fn project(&self, point: impl Into<[f64; 3]>) -> Option<Pos2> {
        Some(position_of(self.view.project(point)?.position))
    }

    fn line(&self, ends: [impl Into<[f64; 3]>; 2], stroke: Stroke) {
        if let [Some(start), Some(end)] = ends.map(|end| self.project(end)) {
            self.painter.line_segment([start, end], stroke);
        }
    }

    pub(super) fn markers(&self, document: &Document, selection: &Selection, hover: Option<ElementRef>) {
        for object in document.objects().filter(|object| !object.is_hidden()) {
            let Some(Geometry::Marker(marker)) = object.picked_geometry() else { continue };
            let (id, radius) = (object.id(), marker.radius() as f32);
            let color = match hover {
                _ if selection.contains_object(id) => ORANGE,
                Some(hover) if hover.object == id => CYAN,
                _ => PALE,
            };
            for ends in heat::bones(document, object) {
                self.line(ends, Stroke::new(3.0, SHADE.gamma_multiply(0.5)));
                self.line(ends, Stroke::new(1.2, color));
            }
            let Some(center) = self.project(origin(object)) else { continue };
            if let Some(size) = marker.size() {
                let [offset, size] = [marker.offset(), size].map(|[x, y]| vec2(x as f32, y as f32));
                let rect = Rect::from_center_size(center + offset, size);
                self.painter.rect(rect, 0.0, SHADE, Stroke::new(1.2, color), StrokeKind::Inside);
            } else if let Some(icon) = document.icon(id) {
                self.painter.circle(center, radius, Color32::from_gray(30), Stroke::new(1.5, color));
                icon.paint(&self.painter, center, color);
            } else {
                self.painter.circle(center, radius - 1.5, SHADE, Stroke::new(1.2, color));
            }
        }
    }

    pub(super) fn gizmo(&self, drawing: &Drawing) {
        let color =
            |[red, green, blue, alpha]: [u8; 4]| Color32::from_rgba_unmultiplied(red, green, blue, alpha);
        for line in &drawing.lines {
            self.line(line.ends, Stroke::new(line.width as f32, color(line.color)));
        }
        let mut mesh = Mesh::default();
        for triangle in &drawing.triangles {
            if let [Some(a), Some(b), Some(c)] = triangle.corners.map(|corner| self.project(corner)) {
                let first = mesh.vertices.len() as u32;
                [a, b, c].into_iter().for_each(|corner| mesh.colored_vertex(corner, color(triangle.color)));
                mesh.add_triangle(first, first + 1, first + 2);
            }
        }
        self.painter.add(mesh);
    }

    pub(super) fn marquee(&self, marquee: &Marquee, settings: Settings) {
        let mut path: Vec<_> = marquee.path.iter().copied().map(position_of).collect();
        match settings.tool {
            Tool::Brush => return,
            Tool::Lasso => path.push(path[0]),
            _ => {
                let rect = Rect::from_two_pos(path[0], path[path.len() - 1]);
                self.painter.rect_filled(rect, 0.0, Color32::from_white_alpha(12));
                path = vec![
                    rect.left_top(),
                    rect.right_top(),
                    rect.right_bottom(),
                    rect.left_bottom(),
                    rect.left_top(),
                ];
            }
        }
        self.painter.line(path.clone(), Stroke::new(1.5, SHADE));
        self.painter.extend(Shape::dashed_line(&path, Stroke::new(1.5, Color32::WHITE), 5.0, 4.0));
    }

    pub(super) fn brush(&self, center: Pos2, radius: f64) {
        self.painter.circle_stroke(center, radius as f32, Stroke::new(3.0, SHADE));
        self.painter.circle(
            center,
            radius as f32,
            Color32::from_white_alpha(12),
            Stroke::new(1.0, Color32::WHITE),
        );
    }

    /// A square on a vertex, a triangle on a midpoint and a ring on an edge or a centre, as in CAD programs.
    pub(super) fn snap(&self, snap: &Snapped) {
        let center = position_of(snap.position);
        for stroke in [Stroke::new(4.0, SHADE), Stroke::new(2.0, Color32::from_rgb(120, 255, 140))] {
            self.painter.add(match snap.feature {
                Feature::Vertex(_)
                | Feature::Marker
                | Feature::Corner { .. }
                | Feature::Intersection { .. } => Shape::rect_stroke(
                    Rect::from_center_size(center, Vec2::splat(12.0)),
                    0.0,
                    stroke,
                    StrokeKind::Middle,
                ),
                Feature::Midpoint(_) => Shape::closed_line(
                    [vec2(0.0, -8.0), vec2(7.0, 5.0), vec2(-7.0, 5.0)].map(|corner| center + corner).into(),
                    stroke,
                ),
                Feature::Edge(_) | Feature::Center { .. } => Shape::circle_stroke(center, 6.0, stroke),
                _ => Shape::circle_stroke(center, 2.0, stroke),
            });
        }
    }

    pub(super) fn axes(&self, orientation: DQuat) {
        let center = self.painter.clip_rect().left_bottom() + vec2(46.0, -46.0);
        let mut axes = [
            ("X", DVec3::X, [235, 85, 90]),
            ("Y", DVec3::Y, [125, 200, 70]),
            ("Z", DVec3::Z, [80, 145, 245]),
        ]
        .map(|(name, axis, color)| (name, (orientation.inverse() * axis).as_vec3(), color));
        axes.sort_by(|a, b| a.1.z.total_cmp(&b.1.z));
        for (name, axis, [red, green, blue]) in axes {
            let (tip, color) = (center + vec2(axis.x, -axis.y) * 28.0, Color32::from_rgb(red, green, blue));
            self.painter.line_segment([center, tip], Stroke::new(2.0, color));
            self.painter.circle_filled(tip, 7.5, color);
            self.painter.text(tip, Align2::CENTER_CENTER, name, FontId::monospace(10.0), Color32::BLACK);
        }
    }
}
