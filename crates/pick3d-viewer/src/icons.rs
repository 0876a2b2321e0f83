//! Small pictures, painted because the font has none.

use std::f32::consts::TAU;

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

#[derive(Clone, Copy)]
pub(crate) enum Icon {
    Folded,
    Unfolded,
    OpenEye,
    ClosedEye,
    Light,
    Camera,
}

impl Icon {
    /// At most 18 pixels across.
    pub(crate) fn paint(self, painter: &Painter, center: Pos2, color: Color32) {
        let stroke = Stroke::new(1.2, color);
        let fill = |corners: &[[f32; 2]]| {
            let corners = corners.iter().map(|&corner| center + Vec2::from(corner)).collect();
            painter.add(Shape::convex_polygon(corners, color, Stroke::NONE));
        };
        let lid = |height: f32| {
            let point = |x: i8| center + vec2(x.into(), height * (1.0 - (f32::from(x) / 6.0).powi(2)));
            painter.line((-6..=6).map(point).collect(), stroke);
        };
        match self {
            Self::Folded => fill(&[[-2.0, -4.0], [3.0, 0.0], [-2.0, 4.0]]),
            Self::Unfolded => fill(&[[-4.0, -2.0], [4.0, -2.0], [0.0, 3.0]]),
            Self::OpenEye => {
                lid(-3.8);
                lid(3.8);
                painter.circle_filled(center, 1.8, color);
            }
            Self::ClosedEye => lid(3.0),
            Self::Light => {
                painter.circle_filled(center, 3.8, color);
                for ray in (0..8_u8).map(|eighth| Vec2::angled(f32::from(eighth) * TAU / 8.0)) {
                    painter.line_segment([center + ray * 6.0, center + ray * 9.0], stroke);
                }
            }
            Self::Camera => {
                painter.rect_filled(
                    Rect::from_center_size(center + vec2(2.0, 0.0), vec2(11.0, 9.0)),
                    1.5,
                    color,
                );
                fill(&[[-8.0, -4.0], [-2.0, 0.0], [-8.0, 4.0]]);
            }
        }
    }
}
