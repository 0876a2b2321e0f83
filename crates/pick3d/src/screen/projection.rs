//! A view as regions, snapping and visibility use it: from points, less the eye, to logical pixels.

use glam::{DVec2, DVec3, DVec4};

use crate::camera::View;
use crate::math::{extremes, length, plane_distance, rescaled};

/// A rectangle of the screen: its least and greatest corners.
pub(crate) type ScreenRect = [DVec2; 2];

/// Planes are equations over points less the eye, and keep the side where they are not negative.
#[derive(Clone, Copy)]
pub(crate) struct Screen<'a> {
    pub(crate) view: &'a View,
    /// They give a position's x and y times `w`, and `w`.
    pub(crate) rows: [DVec4; 3],
    /// The part of the viewport that matters.
    pub(crate) window: ScreenRect,
    /// The finest detail that is told from rounding, in pixels: some thousands of roundings of a position.
    pub(crate) epsilon: f64,
    /// The sign of the area on screen of a triangle that faces the eye.
    front_sign: f64,
}

/// Where something with a volume appears.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScreenBounds {
    /// Holds all of it that is in front of the eye, and may be endless.
    pub(crate) window: ScreenRect,
    /// None of it is nearer.
    pub(crate) depth: f64,
    /// No near, far or section plane cuts it.
    pub(crate) is_whole: bool,
}

impl<'a> Screen<'a> {
    pub(crate) fn of(view: &'a View) -> Self {
        let (centre, reach, projection) = (view.viewport.centre(), view.viewport.reach(), view.projection);
        let x = projection.x * reach.x + projection.w * centre.x;
        let y = projection.y * reach.y + projection.w * centre.y;
        Self {
            view,
            rows: [x, y, projection.w],
            window: [centre - reach.abs(), centre + reach.abs()],
            epsilon: 4096.0 * f64::EPSILON * (centre.abs() + reach.abs()).max_element(),
            front_sign: -x.truncate().cross(y.truncate()).dot(view.forward).signum(),
        }
    }

    /// The same screen, where nothing outside this window matters. `None` if it is not in the viewport.
    pub(crate) fn narrowed(mut self, [min, max]: ScreenRect) -> Option<Self> {
        // The margin leaves what is on the window's border to the caller's own test.
        let margin = 16.0 * self.epsilon;
        self.window = [self.window[0].max(min - margin), self.window[1].min(max + margin)];
        self.window[0].cmple(self.window[1]).all().then_some(self)
    }

    /// The same screen with a wider window, which may leave the viewport.
    pub(crate) fn grown(self, margin: DVec2) -> Self {
        Self { window: [self.window[0] - margin, self.window[1] + margin], ..self }
    }

    #[inline(always)]
    pub(crate) fn homogeneous(&self, point: DVec3) -> DVec3 {
        DVec3::new(
            plane_distance(self.rows[0], point),
            plane_distance(self.rows[1], point),
            plane_distance(self.rows[2], point),
        )
    }

    #[inline(always)]
    pub(crate) fn position(&self, point: DVec3) -> DVec2 {
        let scaled = self.homogeneous(point);
        scaled.truncate() / scaled.z
    }

    #[inline(always)]
    pub(crate) fn depth(&self, point: DVec3) -> f64 {
        self.view.forward.dot(point)
    }

    /// Whether a triangle with this signed area on the screen runs anticlockwise as the eye sees it.
    #[inline]
    pub(crate) fn faces_eye(&self, area: f64) -> bool {
        area * self.front_sign > 0.0
    }

    /// The view ray at a position: where it starts, which is no farther than the near plane, and its step for each
    /// unit of depth.
    #[inline]
    pub(crate) fn view_ray(&self, position: DVec2) -> (DVec3, DVec3) {
        let ((start, dir), near) = (self.view.sight_line(position), self.view.projection.near);
        let back =
            if self.view.perspective { 0.0 } else { plane_distance(near, start) / near.truncate().dot(dir) };
        (start - dir * back, dir)
    }

    /// From the near plane to a point, along its view ray.
    pub(crate) fn distance(&self, point: DVec3) -> f64 {
        let (near, (_, dir)) = (self.view.projection.near, self.view.sight_line(self.position(point)));
        (plane_distance(near, point) / near.truncate().dot(dir) * dir.length()).max(0.0)
    }

    /// The point that appears at this position and depth.
    pub(crate) fn point(&self, position: DVec2, depth: f64) -> DVec3 {
        let (start, dir) = self.view.sight_line(position);
        start + dir * depth
    }

    /// The most world units that one pixel covers, at each depth.
    pub(crate) fn pixel_size(&self) -> impl Fn(f64) -> f64 + use<> {
        let [x, y] = self.view.sight_line_steps().map(|(start, dir)| length(start + dir));
        let (size, perspective) = (x.max(y), self.view.perspective);
        move |depth| if perspective { size * depth } else { size }
    }

    /// Two functions over the screen, of the line of sight at each position: its distance from a plane at depth zero,
    /// and how that grows with depth. In perspective the first is a constant, and otherwise the second is.
    #[inline]
    pub(crate) fn along_view_rays(&self, plane: DVec4) -> [DVec3; 2] {
        let (normal, (start, dir), [x, y]) =
            (plane.truncate(), self.view.sight_line(DVec2::ZERO), self.view.sight_line_steps());
        [
            DVec3::new(normal.dot(x.0), normal.dot(y.0), plane_distance(plane, start)),
            DVec3::new(normal.dot(x.1), normal.dot(y.1), normal.dot(dir)),
        ]
    }

    /// Towards the eye, the normal of a triangle, or of the plane through a segment that faces the eye best. It is zero
    /// for a segment that is seen end-on.
    #[inline]
    pub(crate) fn facing_normal(&self, corners: &[DVec3]) -> DVec3 {
        let away =
            rescaled(if self.view.perspective { corners[0] } else { self.view.sight_line(DVec2::ZERO).1 });
        let normal = match *corners {
            [a, b, c] => rescaled(b - a).cross(rescaled(c - a)),
            [a, b] => Some(rescaled(b - a).cross(away))
                .filter(|it| it.length() > 1e-12)
                .unwrap_or_default()
                .cross(rescaled(b - a)),
            _ => away,
        };
        if normal.dot(away) > 0.0 { -normal } else { normal }
    }

    /// The near plane, the far plane and the sections.
    #[inline(always)]
    pub(crate) fn cuts<'s>(&self, sections: &'s [DVec4]) -> impl Iterator<Item = DVec4> + use<'s> {
        [self.view.projection.near, self.view.projection.far].into_iter().chain(sections.iter().copied())
    }

    /// The planes through the window's sides.
    pub(super) fn sides(&self) -> [DVec4; 4] {
        let ([x, y, w], [min, max]) = (self.rows, self.window);
        [x - w * min.x, w * max.x - x, y - w * min.y, w * max.y - y]
    }

    /// Every plane that limits what is shown.
    pub(crate) fn limits<'s>(&self, sections: &'s [DVec4]) -> impl Iterator<Item = DVec4> + use<'s> {
        self.sides().into_iter().chain(self.cuts(sections))
    }

    /// Where the near plane is in the middle of the window.
    pub(crate) fn near_point(&self) -> DVec3 {
        self.view
            .ray_through(self.window[0].midpoint(self.window[1]))
            .map_or(DVec3::ZERO, |ray| ray.origin - self.view.eye)
    }

    /// Of all that is within `radius` of the convex hull of some points.
    pub(crate) fn screen_bounds(&self, points: &[DVec3], radius: f64, sections: &[DVec4]) -> ScreenBounds {
        let least = |plane: DVec4| {
            points.iter().map(|&point| plane_distance(plane, point)).fold(f64::INFINITY, f64::min)
                - radius * plane.truncate().length()
        };
        let ([x, y, w], mut window) = (self.rows, [DVec2::NEG_INFINITY, DVec2::INFINITY]);
        if least(w) > 0.0 {
            let [min, max] = extremes(&points.iter().map(|&point| self.position(point)).collect::<Vec<_>>());
            let rate = |at: DVec2| {
                DVec2::new((x - w * at.x).truncate().length(), (y - w * at.y).truncate().length())
            };
            let margin = rate(min).max(rate(max)) * (radius / least(w)) + self.epsilon;
            window = [min - margin, max + margin];
        }
        ScreenBounds {
            window,
            depth: least(self.view.forward.extend(0.0)),
            is_whole: self.cuts(sections).all(|plane| least(plane) >= 0.0),
        }
    }

    /// Where a point appears, unless it is cut away. That may be outside the window.
    #[inline(always)]
    pub(crate) fn uncut(&self, point: DVec3, sections: &[DVec4]) -> Option<DVec2> {
        self.is_uncut(point, sections).then(|| self.position(point))
    }

    #[inline(always)]
    pub(crate) fn is_uncut(&self, point: DVec3, sections: &[DVec4]) -> bool {
        let projection = &self.view.projection;
        (plane_distance(projection.near, point) >= 0.0) & (plane_distance(projection.far, point) >= 0.0)
            && sections.iter().all(|&plane| plane_distance(plane, point) >= 0.0)
    }

    /// Where a point appears, if that is in the window and it is not cut away.
    #[inline(always)]
    pub(crate) fn shown(&self, point: DVec3, sections: &[DVec4]) -> Option<DVec2> {
        self.uncut(point, sections).filter(|at| (at.cmpge(self.window[0]) & at.cmple(self.window[1])).all())
    }
}
