//! Areas of the screen to select with.
//!
//! All four kinds are one thing: everything within a radius of some segments, and what those wind round if they are
//! a loop. A grid settles most questions, and leaves the others a few segments to test.

mod cell_layout;
mod grid;
mod partition;
mod predicates;
mod segment;
#[cfg(test)]
mod tests;

use std::fmt;

use glam::DVec2;

use self::grid::RegionGrid;
use self::segment::Segment;
use crate::base::{Error, Scalar, finite_vec2, non_negative, vec2};
use crate::math::extremes;

/// A rectangle, lasso, circle or brush stroke on the screen, in logical pixels. Its border is part of it.
///
/// A region is cheap enough to make on every mouse move, and may reach any distance off the screen.
///
/// ```
/// use pick3d::Region;
///
/// let lasso = Region::lasso(&[[10.0, 10.0], [90.0, 10.0], [50.0, 30.0], [50.0, 90.0]])?;
/// assert!(lasso.contains([40.0, 20.0]));
/// assert!(!lasso.contains([60.0, 40.0]));
///
/// let brush = Region::brush(&[[0.0, 0.0], [200.0, 0.0]], 8.0)?;
/// assert!(brush.contains([100.0, 8.0]));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone)]
pub struct Region {
    segments: Vec<Segment>,
    radius: f64,
    bounds: Option<[DVec2; 2]>,
    grid: RegionGrid,
}

impl Region {
    /// How many points a lasso or a brush stroke may have, unless it is given another limit.
    pub const MOST_POINTS: usize = 1_000_000;

    /// The rectangle with any two opposite corners. A side shorter than a pixel grows to one about its middle.
    #[doc(alias("marquee", "box select", "rubber band"))]
    pub fn rectangle<S: Scalar>(a: impl Into<[S; 2]>, b: impl Into<[S; 2]>) -> Result<Self, Error> {
        let what = "a corner of the rectangle";
        let [min, max] = extremes(&[finite_vec2(a, what)?, finite_vec2(b, what)?]);
        let middle = min * 0.5 + max * 0.5;
        let (min, max) = (min.min(middle - 0.5), max.max(middle + 0.5));
        Ok(Self::new(vec![min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)], 0.0, true))
    }

    /// Everything that the loop through these points winds round (the non-zero rule). The last is joined to the first.
    ///
    /// It may be concave and cross itself. One with no area is only its line, and one with no points is empty.
    pub fn lasso<S: Scalar>(points: &[impl Into<[S; 2]> + Copy]) -> Result<Self, Error> {
        Self::lasso_up_to(points, Self::MOST_POINTS)
    }

    /// The same, with a limit in place of [`MOST_POINTS`](Self::MOST_POINTS).
    pub fn lasso_up_to<S: Scalar>(
        points: &[impl Into<[S; 2]> + Copy],
        most_points: usize,
    ) -> Result<Self, Error> {
        Error::unless_within(points.len() as u64, most_points as u64, "the lasso", "points")?;
        Ok(Self::new(path(points, "a point of the lasso")?, 0.0, true))
    }

    /// Everything within a radius of a point.
    pub fn circle<S: Scalar>(center: impl Into<[S; 2]>, radius: S) -> Result<Self, Error> {
        let center = finite_vec2(center, "the circle's centre")?;
        Ok(Self::new(vec![center], non_negative(radius, "the circle's radius")?, false))
    }

    /// Everything that a circle sweeps as it moves straight from each point to the next. With no points it is empty.
    pub fn brush<S: Scalar>(points: &[impl Into<[S; 2]> + Copy], radius: S) -> Result<Self, Error> {
        Self::brush_up_to(points, radius, Self::MOST_POINTS)
    }

    /// The same, with a limit in place of [`MOST_POINTS`](Self::MOST_POINTS).
    pub fn brush_up_to<S: Scalar>(
        points: &[impl Into<[S; 2]> + Copy],
        radius: S,
        most_points: usize,
    ) -> Result<Self, Error> {
        Error::unless_within(points.len() as u64, most_points as u64, "the brush stroke", "points")?;
        Ok(Self::new(
            path(points, "a point of the brush")?,
            non_negative(radius, "the brush's radius")?,
            false,
        ))
    }

    /// If `filled`, the points are a loop whose inside counts.
    fn new(mut points: Vec<DVec2>, radius: f64, filled: bool) -> Self {
        points.dedup();
        if let Some(&first) = points.first()
            && (points.len() == 1 || (filled && points.last() != Some(&first)))
        {
            points.push(first);
        }
        let segments: Vec<_> = points.windows(2).map(|ends| Segment::new(ends[0], ends[1])).collect();
        let [min, max] = extremes(&points);
        let bounds =
            (!points.is_empty()).then(|| [(min - radius).max(DVec2::MIN), (max + radius).min(DVec2::MAX)]);
        let grid = RegionGrid::new(&segments, radius, filled, bounds.unwrap_or_default());
        Self { segments, radius, bounds, grid }
    }

    /// Whether a position is inside or on the border.
    pub fn contains<S: Scalar>(&self, position: impl Into<[S; 2]>) -> bool {
        let position = vec2(position);
        position.is_finite() && self.contains_within(position, self.slack(position, position))
    }

    /// The least and greatest corners of the rectangle round it, unless it is empty.
    pub fn bounds(&self) -> Option<[[f64; 2]; 2]> {
        self.bounds.map(|corners| corners.map(Into::into))
    }
}

impl fmt::Debug for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Region")
            .field("segments", &self.segments.len())
            .field("radius", &self.radius)
            .field("bounds", &self.bounds())
            .finish_non_exhaustive()
    }
}

fn path<S: Scalar>(points: &[impl Into<[S; 2]> + Copy], what: &'static str) -> Result<Vec<DVec2>, Error> {
    points.iter().map(|&point| finite_vec2(point, what)).collect()
}
