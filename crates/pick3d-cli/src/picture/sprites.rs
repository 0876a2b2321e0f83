//! Draws points and lines as round point sprites: one for a point, and a row of them for a line.

use std::collections::HashMap;

use glam::{DVec2, DVec3};
use pick3d::Query;
use pick3d::intersect::Plane;

use super::image::Image;
use super::overlay;
use crate::arguments::Camera;

/// The distance between a line's sprites, in pixels.
const SPRITE_SPACING: f64 = 0.5;
/// A line that lies on a surface is only as near to it as `f32` coordinates allow.
const DEPTH_BIAS: f64 = 1e-5;
/// The farthest sprites are this much darker than the nearest, which gives a cloud its shape.
const DEPTH_SHADE: f32 = 0.55;

#[derive(Clone, Copy)]
pub(super) struct SpriteStyle {
    pub(super) color: [u8; 3],
    /// Its colour behind a surface, if it shows there.
    pub(super) hidden_color: Option<[u8; 3]>,
    pub(super) radius: f32,
    pub(super) darkens_with_depth: bool,
}

struct PointSprite {
    position: DVec2,
    depth: f64,
    point: DVec3,
    style: SpriteStyle,
}

pub(super) struct SpriteBatch<'a> {
    camera: &'a Camera,
    sections: &'a [Plane],
    /// Only the nearest of a size in each small cell, so that the picture bounds the memory and the painting.
    nearest: HashMap<([i32; 2], u32), PointSprite>,
}

impl<'a> SpriteBatch<'a> {
    pub(super) fn new(camera: &'a Camera, sections: &'a [Plane]) -> Self {
        Self { camera, sections, nearest: HashMap::new() }
    }

    pub(super) fn point(&mut self, point: DVec3, style: SpriteStyle) {
        let view = &self.camera.view;
        let Some(projected) = view.clip_segment([point; 2], self.sections).and_then(|_| view.project(point))
        else {
            return;
        };
        let (position, depth) = (DVec2::from(projected.position), projected.depth);
        if !self.may_show([position; 2], style) {
            return;
        }
        let cell = (position / SPRITE_SPACING.max(f64::from(style.radius) / 2.0)).floor().as_ivec2();
        let key = (cell.into(), style.radius.to_bits());
        if self.nearest.get(&key).is_none_or(|other| depth < other.depth) {
            self.nearest.insert(key, PointSprite { position, depth, point, style });
        }
    }

    pub(super) fn line(&mut self, ends: [DVec3; 2], style: SpriteStyle) {
        // Only to the near and far planes, so that both ends project. Sections then drop single sprites.
        if let Some(ends) = self.camera.view.clip_segment(ends, &[]) {
            self.subdivide(ends.map(DVec3::from), style, f64::MANTISSA_DIGITS);
        }
    }

    /// Halving in the world needs no knowledge of the projection, and soon leaves what is off the screen.
    fn subdivide(&mut self, [from, to]: [DVec3; 2], style: SpriteStyle, depth_left: u32) {
        let on_screen = |end| self.camera.view.project(end).map(|projected| DVec2::from(projected.position));
        let middle = from.midpoint(to);
        let is_long = match (on_screen(from), on_screen(to)) {
            (Some(a), Some(b)) if self.may_show([a, b], style) => a.distance(b) > SPRITE_SPACING,
            // Rounding can put an end that was cut at the near plane behind the eye.
            (Some(_), None) | (None, Some(_)) => true,
            _ => return,
        };
        if is_long && depth_left > 0 && middle != from && middle != to {
            self.subdivide([from, middle], style, depth_left - 1);
            self.subdivide([middle, to], style, depth_left - 1);
        } else {
            self.point(middle, style);
        }
    }

    fn may_show(&self, [a, b]: [DVec2; 2], style: SpriteStyle) -> bool {
        let (size, reach) = (DVec2::from(self.camera.size.map(f64::from)), f64::from(style.radius));
        (a.max(b) + reach).cmpge(DVec2::ZERO).all() && (a.min(b) - reach).cmple(size).all()
    }

    /// Paints from far to near, where `surfaces` do not hide them.
    pub(super) fn paint(self, image: &mut Image, surfaces: Query) {
        let mut sprites: Vec<_> = self.nearest.into_iter().collect();
        sprites.sort_unstable_by(|(a_key, a), (b_key, b)| b.depth.total_cmp(&a.depth).then(a_key.cmp(b_key)));
        let (Some((_, farthest)), Some((_, nearest))) = (sprites.first(), sprites.last()) else { return };
        // A flat drawing that faces the camera has nothing but rounding between its depths.
        let span = (farthest.depth - nearest.depth).max(farthest.depth.abs() * DEPTH_BIAS);
        for (_, sprite) in &sprites {
            let SpriteStyle { color, hidden_color, radius, darkens_with_depth } = sprite.style;
            let Some(color) =
                (if sprite.is_hidden(surfaces, self.camera) { hidden_color } else { Some(color) })
            else {
                continue;
            };
            let away =
                if darkens_with_depth && span > 0.0 { (sprite.depth - nearest.depth) / span } else { 0.0 };
            let color = color.map(|channel| (f32::from(channel) * (1.0 - DEPTH_SHADE * away as f32)) as u8);
            overlay::disc(image, sprite.position, radius, color);
        }
    }
}

impl PointSprite {
    fn is_hidden(&self, surfaces: Query, camera: &Camera) -> bool {
        surfaces.pick(self.position).ok().flatten().is_some_and(|hit| {
            let behind = (self.point - DVec3::from(hit.point)).dot(camera.view.forward().into());
            behind > DEPTH_BIAS * hit.distance
        })
    }
}
