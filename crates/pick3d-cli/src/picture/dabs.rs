//! Paints what has no area as small discs: one for a point, and a row of them for a line.

use std::collections::HashMap;

use glam::{DVec2, DVec3};
use pick3d::Query;
use pick3d::intersect::Plane;

use super::image::Image;
use super::overlay;
use crate::arguments::Camera;

/// The distance between a line's dabs, in pixels.
const STEP: f64 = 0.5;
/// A line that lies on a surface is only as near to it as `f32` coordinates allow.
const ON_SURFACE: f64 = 1e-5;
/// The farthest dabs are this much darker than the nearest, which gives a cloud its shape.
const DEPTH_SHADE: f32 = 0.55;

#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub(super) color: [u8; 3],
    /// Its colour behind a surface, if it shows there.
    pub(super) hidden_color: Option<[u8; 3]>,
    pub(super) radius: f32,
    pub(super) darkens_with_depth: bool,
}

struct Dab {
    position: DVec2,
    depth: f64,
    point: DVec3,
    brush: Brush,
}

pub(super) struct Dabs<'a> {
    camera: &'a Camera,
    sections: &'a [Plane],
    /// Only the nearest of a size in each small cell, so that the picture bounds the memory and the painting.
    nearest: HashMap<([i32; 2], u32), Dab>,
}

impl<'a> Dabs<'a> {
    pub(super) fn new(camera: &'a Camera, sections: &'a [Plane]) -> Self {
        Self { camera, sections, nearest: HashMap::new() }
    }

    pub(super) fn point(&mut self, point: DVec3, brush: Brush) {
        let view = &self.camera.view;
        let Some(seen) = view.clip_segment([point; 2], self.sections).and_then(|_| view.project(point))
        else {
            return;
        };
        let (position, depth) = (DVec2::from(seen.position), seen.depth);
        if !self.may_show([position; 2], brush) {
            return;
        }
        let cell = (position / STEP.max(f64::from(brush.radius) / 2.0)).floor().as_ivec2();
        let key = (cell.into(), brush.radius.to_bits());
        if self.nearest.get(&key).is_none_or(|other| depth < other.depth) {
            self.nearest.insert(key, Dab { position, depth, point, brush });
        }
    }

    pub(super) fn line(&mut self, ends: [DVec3; 2], brush: Brush) {
        // Only to the near and far planes, so that both ends project. Sections then drop single sprites.
        if let Some(ends) = self.camera.view.clip_segment(ends, &[]) {
            self.halve(ends.map(DVec3::from), brush, f64::MANTISSA_DIGITS);
        }
    }

    /// Halving in the world needs no knowledge of the projection, and soon leaves what is off the screen.
    fn halve(&mut self, [from, to]: [DVec3; 2], brush: Brush, times_left: u32) {
        let on_screen = |end| self.camera.view.project(end).map(|seen| DVec2::from(seen.position));
        let middle = from.midpoint(to);
        let is_long = match (on_screen(from), on_screen(to)) {
            (Some(a), Some(b)) if self.may_show([a, b], brush) => a.distance(b) > STEP,
            // Rounding can put an end that was cut at the near plane behind the eye.
            (Some(_), None) | (None, Some(_)) => true,
            _ => return,
        };
        if is_long && times_left > 0 && middle != from && middle != to {
            self.halve([from, middle], brush, times_left - 1);
            self.halve([middle, to], brush, times_left - 1);
        } else {
            self.point(middle, brush);
        }
    }

    fn may_show(&self, [a, b]: [DVec2; 2], brush: Brush) -> bool {
        let (size, reach) = (DVec2::from(self.camera.size.map(f64::from)), f64::from(brush.radius));
        (a.max(b) + reach).cmpge(DVec2::ZERO).all() && (a.min(b) - reach).cmple(size).all()
    }

    /// Paints from far to near, where `surfaces` leave them in sight.
    pub(super) fn paint(self, image: &mut Image, surfaces: Query) {
        let mut dabs: Vec<_> = self.nearest.into_iter().collect();
        dabs.sort_unstable_by(|(a_key, a), (b_key, b)| b.depth.total_cmp(&a.depth).then(a_key.cmp(b_key)));
        let (Some((_, farthest)), Some((_, nearest))) = (dabs.first(), dabs.last()) else { return };
        // A flat drawing that faces the camera has nothing but rounding between its depths.
        let span = (farthest.depth - nearest.depth).max(farthest.depth.abs() * ON_SURFACE);
        for (_, dab) in &dabs {
            let Brush { color, hidden_color, radius, darkens_with_depth } = dab.brush;
            let Some(color) = (if dab.is_hidden(surfaces, self.camera) { hidden_color } else { Some(color) })
            else {
                continue;
            };
            let away =
                if darkens_with_depth && span > 0.0 { (dab.depth - nearest.depth) / span } else { 0.0 };
            let color = color.map(|channel| (f32::from(channel) * (1.0 - DEPTH_SHADE * away as f32)) as u8);
            overlay::disc(image, dab.position, radius, color);
        }
    }
}

impl Dab {
    fn is_hidden(&self, surfaces: Query, camera: &Camera) -> bool {
        surfaces.pick(self.position).ok().flatten().is_some_and(|hit| {
            let behind = (self.point - DVec3::from(hit.point)).dot(camera.view.forward().into());
            behind > ON_SURFACE * hit.distance
        })
    }
}
