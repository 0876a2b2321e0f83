//! From pixels to distances and angles at one point of the world.
//!
//! Meeting the cursor's ray with a line or a plane fails at the horizon. Here the projection is inverted on the screen
//! instead, where the part that blows up is one factor, which can be limited.

use glam::{DVec2, DVec3};

use crate::camera::View;
use crate::math::unit;
use crate::screen::Screen;

/// A direction that is foreshortened to less than this is dragged as if it were not.
const LEAST_FORESHORTENING: f64 = 0.1;
/// The cursor is followed exactly for this share of the way to the vanishing point, and then at an even rate.
const EXACT_SHARE: f64 = 0.75;

/// A point as one view sees it.
#[derive(Clone, Copy)]
pub(super) struct DragProjection<'a> {
    screen: Screen<'a>,
    pub(super) position: DVec2,
    /// The depth in perspective, and else 1.
    w: f64,
    /// The world units that a pixel covers there.
    pub(super) pixel: f64,
    /// The unit vector along the line of sight.
    pub(super) away: DVec3,
}

impl<'a> DragProjection<'a> {
    /// `None` if the point is not in front of the eye.
    pub(super) fn of(view: &'a View, point: DVec3) -> Option<Self> {
        let (screen, projection) = (Screen::of(view), view.project(point)?);
        let position = DVec2::from(projection.position);
        let w = if view.perspective { projection.depth } else { 1.0 };
        let away = unit(view.sight_line(position).1)?;
        Some(Self { screen, position, w, pixel: screen.pixel_size()(projection.depth), away })
    }

    /// The pixels that the point crosses for each unit that it moves in a direction, at first.
    pub(super) fn velocity(&self, direction: DVec3) -> DVec2 {
        let [x, y, w] = self.screen.rows.map(|row| row.truncate().dot(direction));
        (DVec2::new(x, y) - self.position * w) / self.w
    }

    /// The move at constant depth that crosses these pixels.
    pub(super) fn across(&self, pixels: DVec2) -> DVec3 {
        let at = |position| self.screen.point(position, self.w);
        at(self.position + pixels) - at(self.position)
    }

    /// How far along an axis the point goes to follow the cursor by these pixels.
    pub(super) fn along(&self, axis: DVec3, pixels: DVec2) -> f64 {
        let (dir, speed) = self.clamped_velocity(self.velocity(axis), axis, DVec2::NEG_Y);
        self.distance(pixels.dot(dir) / speed, axis)
    }

    /// The move in a plane that follows the cursor by these pixels.
    pub(super) fn within(&self, [first, second]: [DVec3; 2], pixels: DVec2) -> DVec3 {
        // Along `level` the depth is constant, so only `steep` can meet the horizon.
        let slope = DVec2::new(self.screen.depth(first), self.screen.depth(second)).normalize_or(DVec2::X);
        let (steep, level) = (first * slope.x + second * slope.y, second * slope.x - first * slope.y);
        let (sideways, inward) = (self.velocity(level), self.velocity(steep));
        let rise = sideways.normalize().perp();
        let upward = if rise.y > 0.0 { -rise } else { rise };
        let (dir, speed) = self.clamped_velocity(inward.project_onto_normalized(rise), steep, upward);
        let far = self.distance(pixels.dot(dir) / speed, steep);
        let rest = pixels * (1.0 + far * self.recession(steep)) - inward * far;
        steep * far + level * (rest.dot(sideways) / sideways.length_squared())
    }

    /// The angle round an axis at which the cursor is, from a direction that depends only on the axis. `None` at the
    /// centre.
    pub(super) fn bearing(&self, axis: DVec3, cursor: DVec2) -> Option<f64> {
        const CENTRE_PIXELS: f64 = 2.0;
        let first = axis.any_orthonormal_vector();
        let [x, y] = [first, axis.cross(first)].map(|direction| self.velocity(direction));
        let (offset, side) = (cursor - self.position, x.perp_dot(y).signum());
        (offset.length() > CENTRE_PIXELS)
            .then(|| f64::atan2(side * x.perp_dot(offset), side * offset.perp_dot(y)))
    }

    /// The share by which the depth grows for each unit in a direction. Zero in an orthographic view.
    fn recession(&self, direction: DVec3) -> f64 {
        self.screen.rows[2].truncate().dot(direction) / self.w
    }

    /// A velocity's direction and a speed that is safe to divide by. Exactly end-on, `receding` leads away.
    fn clamped_velocity(&self, velocity: DVec2, direction: DVec3, receding: DVec2) -> (DVec2, f64) {
        let speed = velocity.length();
        let has_heading = speed * self.pixel > f64::EPSILON.sqrt();
        let dir = if has_heading { velocity / speed } else { receding * self.away.dot(direction).signum() };
        (dir, speed.max(LEAST_FORESHORTENING / self.pixel))
    }

    /// Corrects a distance for the perspective along the way.
    fn distance(&self, uncorrected: f64, direction: DVec3) -> f64 {
        let share = uncorrected * self.recession(direction);
        if share <= EXACT_SHARE {
            return uncorrected / (1.0 - share);
        }
        let left = 1.0 - EXACT_SHARE;
        uncorrected / share * (EXACT_SHARE / left + (share - EXACT_SHARE) / (left * left))
    }
}
