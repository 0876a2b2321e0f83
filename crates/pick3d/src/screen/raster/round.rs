//! Points and lines with a width.

use glam::{DVec3, IVec2};

use super::RasterTile;

impl RasterTile {
    pub(crate) fn disc(&mut self, centre: DVec3, radius: f64, id: u32) {
        let middle = centre.truncate();
        let [first, last] = self.pixels_in(middle - radius, middle + radius);
        for y in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                self.plot(IVec2::new(x, y), centre.z, id, |at| {
                    at.distance_squared(middle) <= radius * radius
                });
            }
        }
    }

    /// A rectangle that ends where the line does.
    pub(crate) fn stroke(&mut self, [a, b]: [DVec3; 2], width: f64, id: u32) {
        let across = ((b - a).truncate().perp().normalize_or_zero() * (width / 2.0)).extend(0.0);
        self.triangle([a - across, a + across, b + across], id, |_| true);
        self.triangle([a - across, b + across, b - across], id, |_| true);
    }
}
