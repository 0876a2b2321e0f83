//! A view as regions, snapping and visibility use it: from points, less the eye, to logical pixels.

use glam::{DVec2, DVec3, DVec4};

use super::triangle::ScreenTriangle;
use crate::camera::View;
use crate::math::{extremes, length, plane_distance, unit};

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

impl ScreenBounds {
    /// None of it is fewer pixels from a position.
    #[inline]
    pub(crate) fn gap(&self, position: DVec2) -> f64 {
        (self.window[0] - position).max(position - self.window[1]).max(DVec2::ZERO).length()
    }
}

/// All that is within `radius` of the convex hull of four points.
#[derive(Clone, Copy)]
pub(crate) struct RoundedHull {
    pub(crate) points: [DVec3; 4],
    pub(crate) radius: f64,
}

impl RoundedHull {
    /// The least and the greatest above a plane.
    pub(crate) fn plane_distances(&self, plane: DVec4) -> (f64, f64) {
        let plane_distances = DVec4::from_array(self.points.map(|point| plane_distance(plane, point)));
        let margin = self.radius * plane.truncate().length();
        (plane_distances.min_element() - margin, plane_distances.max_element() + margin)
    }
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
        let step =
            |axis: DVec2| length(self.point(self.window[0] + axis, 1.0) - self.point(self.window[0], 1.0));
        let (size, perspective) = (step(DVec2::X).max(step(DVec2::Y)), self.view.perspective);
        move |depth| if perspective { size * depth } else { size }
    }

    /// Of the angle between a facet's normal and the view ray to any point of it.
    pub(crate) fn least_cosine(&self, screen_triangle: &ScreenTriangle) -> f64 {
        let normal = unit(screen_triangle.normal()).unwrap_or_default();
        let ray =
            |corner: DVec3| if self.view.perspective { corner } else { self.view.sight_line(DVec2::ZERO).1 };
        screen_triangle
            .corners
            .into_iter()
            .map(|corner| normal.dot(ray(corner)).abs() / length(ray(corner)))
            .fold(1.0, f64::min)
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

    /// Where a point appears, unless it is cut away. That may be outside the window.
    #[inline(always)]
    pub(crate) fn uncut(&self, point: DVec3, sections: &[DVec4]) -> Option<DVec2> {
        let projection = &self.view.projection;
        let is_kept = plane_distance(projection.near, point) >= 0.0
            && plane_distance(projection.far, point) >= 0.0
            && sections.iter().all(|&plane| plane_distance(plane, point) >= 0.0);
        is_kept.then(|| self.position(point))
    }

    /// Where a point appears, if that is in the window and it is not cut away.
    #[inline(always)]
    pub(crate) fn shown(&self, point: DVec3, sections: &[DVec4]) -> Option<DVec2> {
        self.uncut(point, sections).filter(|at| (at.cmpge(self.window[0]) & at.cmple(self.window[1])).all())
    }

    pub(crate) fn screen_bounds(&self, hull: &RoundedHull, sections: &[DVec4]) -> ScreenBounds {
        let RoundedHull { points, radius } = *hull;
        let range = |plane| hull.plane_distances(plane);
        let [x, y, w] = self.rows;
        let least_w = range(w).0;
        let mut window = [DVec2::NEG_INFINITY, DVec2::INFINITY];
        if least_w > 0.0 {
            let [min, max] = extremes(&points.map(|point| self.position(point)));
            let rate = |at: DVec2| {
                DVec2::new((x - w * at.x).truncate().length(), (y - w * at.y).truncate().length())
            };
            let margin = rate(min).max(rate(max)) * (radius / least_w) + self.epsilon;
            window = [min - margin, max + margin];
        }
        let is_whole = self.cuts(sections).all(|plane| range(plane).0 >= 0.0);
        ScreenBounds { window, depth: range(self.view.forward.extend(0.0)).0, is_whole }
    }
}
