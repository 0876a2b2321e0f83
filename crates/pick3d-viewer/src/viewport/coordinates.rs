//! Between egui's positions and pick3d's.

use eframe::egui::{Pos2, pos2};

pub(super) fn cursor_at(position: Pos2) -> [f64; 2] {
    [position.x.into(), position.y.into()]
}

pub(super) fn position_of([x, y]: [f64; 2]) -> Pos2 {
    pos2(x as f32, y as f32)
}
