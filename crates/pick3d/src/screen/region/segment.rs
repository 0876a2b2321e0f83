//! The segments that every region is drawn with.

use glam::{DVec2, DVec3};

use crate::math::{inverse_power_of_two, length, unit};

/// A segment, with a frame along its line. Positions on the screen are accurate in it, however far off the ends are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub(super) ends: [DVec2; 2],
    direction: DVec2,
    /// The signed distance of the origin from the line.
    offset: f64,
    /// How far along the line the ends are.
    extent: [f64; 2],
}

impl Segment {
    pub(super) fn new(start: DVec2, end: DVec2) -> Self {
        let scale = inverse_power_of_two(start.abs().max(end.abs()).max_element());
        let (a, b) = (start * scale, end * scale);
        let span = (b - a).extend(0.0);
        // Kahan's difference of products, which survives the cancellation between two far ends.
        let product = a.y * b.x;
        let area = a.x.mul_add(b.y, -product) - a.y.mul_add(b.x, -product);
        let (direction, offset) = match unit(span) {
            Some(direction) => (direction.truncate(), area / length(span) / scale),
            None => (DVec2::X, -start.y),
        };
        let (from, to) = (direction.dot(start), direction.dot(end));
        Self { ends: [start, end], direction, offset, extent: [from, to.max(from)] }
    }

    pub(super) fn length(&self) -> f64 {
        self.extent[1] - self.extent[0]
    }

    /// The equation whose value at a point is its [signed distance](Self::signed_distance).
    pub(super) fn line(&self) -> DVec3 {
        self.direction.perp().extend(self.offset)
    }

    /// The signed distance from the line.
    #[inline]
    pub(super) fn signed_distance(&self, point: DVec2) -> f64 {
        self.direction.perp_dot(point) + self.offset
    }

    #[inline]
    fn in_frame(&self, point: DVec2) -> DVec2 {
        DVec2::new(self.direction.dot(point), self.signed_distance(point))
    }

    /// From the nearest point of the segment to this one, in the frame.
    #[inline]
    fn gap(&self, point: DVec2) -> DVec2 {
        let (point, [from, to]) = (self.in_frame(point), self.extent);
        point - point.max(DVec2::new(from, 0.0)).min(DVec2::new(to, 0.0))
    }

    #[inline]
    pub(super) fn distance(&self, point: DVec2) -> f64 {
        norm(self.gap(point))
    }

    #[inline]
    pub(super) fn is_within(&self, reach: f64, point: DVec2) -> bool {
        self.signed_distance(point).abs() <= reach && self.distance(point) <= reach
    }

    /// The tangent to the capsule of this radius that faces a point outside it. It is positive on the capsule's side.
    pub(super) fn tangent(&self, radius: f64, point: DVec2) -> DVec3 {
        let gap = self.gap(point);
        let DVec2 { x, y } = gap / norm(gap);
        let along = if x == 0.0 { 0.0 } else { x * self.extent[usize::from(x > 0.0)] };
        (-self.direction.rotate(DVec2::new(x, y))).extend(along - y * self.offset + radius)
    }

    /// False if the box is surely farther away than `reach`.
    #[inline]
    pub(super) fn may_meet_box(&self, reach: f64, centre: DVec2, half_size: DVec2) -> bool {
        let (gap, slope) = (self.gap(centre).abs(), self.direction.abs());
        let size = DVec2::new(slope.dot(half_size), slope.y * half_size.x + slope.x * half_size.y);
        (gap - size).max_element() <= reach
    }

    /// Whether a convex polygon comes within `radius`, give or take `slack`.
    #[inline]
    pub(super) fn meets(&self, radius: f64, slack: f64, convex: &[DVec2]) -> bool {
        let Some(&last) = convex.last() else { return false };
        let (mut first_crossing, mut last_crossing) = (f64::INFINITY, f64::NEG_INFINITY);
        let mut previous = self.in_frame(last);
        for corner in convex.iter().map(|&corner| self.in_frame(corner)) {
            let mut cross_at = |x: f64| {
                (first_crossing, last_crossing) = (first_crossing.min(x), last_crossing.max(x));
            };
            if corner.y.abs() <= slack {
                cross_at(corner.x);
            }
            if (corner.y < 0.0) != (previous.y < 0.0) {
                cross_at(corner.x + (previous.x - corner.x) * (corner.y / (corner.y - previous.y)));
            }
            previous = corner;
        }
        (first_crossing <= self.extent[1] + slack && last_crossing >= self.extent[0] - slack)
            || (radius > 0.0 && self.passes_near(radius + slack, convex))
    }

    /// Convex shapes that do not cross are nearest at a corner of one of them.
    fn passes_near(&self, reach: f64, convex: &[DVec2]) -> bool {
        let is_near_an_end = |(&a, &b): (&DVec2, &DVec2)| {
            self.ends.iter().any(|&end| {
                let fraction = (end - a).dot(b - a) / (b - a).length_squared();
                (0.0..=1.0).contains(&fraction) && norm(a + (b - a) * fraction - end) <= reach
            })
        };
        convex.iter().any(|&corner| self.is_within(reach, corner))
            || convex.iter().zip(convex.iter().cycle().skip(1)).any(is_near_an_end)
    }

    /// The distances along a line, with a unit `dir`, between which it is within `reach`.
    pub(super) fn chord(&self, reach: f64, origin: DVec2, dir: DVec2) -> Option<[f64; 2]> {
        let slab = |[low, high]: [f64; 2], start: f64, rate: f64| {
            if rate == 0.0 {
                return (low <= start && start <= high).then_some([f64::NEG_INFINITY, f64::INFINITY]);
            }
            let (a, b) = ((low - start) / rate, (high - start) / rate);
            Some([a.min(b), a.max(b)])
        };
        let start = self.in_frame(origin);
        let body = slab(self.extent, start.x, self.direction.dot(dir))
            .zip(slab([-reach, reach], start.y, self.direction.perp_dot(dir)))
            .map(|(along, across)| [along[0].max(across[0]), along[1].min(across[1])])
            .filter(|[entry, exit]| entry <= exit);
        let [first_cap, last_cap] = self.ends.map(|end| {
            let (middle, miss) = (dir.dot(end - origin), dir.perp_dot(end - origin).abs());
            let half = (miss <= reach).then(|| (reach - miss).sqrt() * (reach + miss).sqrt())?;
            Some([middle - half, middle + half])
        });
        [body, first_cap, last_cap].into_iter().flatten().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// 1 or -1 if the segment goes towards greater or lesser y across the ray that runs left from a point.
    #[inline]
    pub(super) fn crossing(&self, point: DVec2) -> i32 {
        let [start, end] = self.ends;
        let sense = i32::from(start.y <= point.y) - i32::from(end.y <= point.y);
        // Beyond the ends of a segment that is nearly level, the signed distance is all rounding.
        let (first, second) = (start.x < point.x, end.x < point.x);
        let is_left =
            (first & second) | ((first | second) & (self.signed_distance(point) * f64::from(sense) < 0.0));
        sense * i32::from(is_left)
    }
}

/// A vector's length, even if its square overflows.
#[inline]
pub(super) fn norm(vector: DVec2) -> f64 {
    let length = vector.length();
    if length.is_finite() { length } else { vector.x.hypot(vector.y) }
}
