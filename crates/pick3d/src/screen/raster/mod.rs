//! Triangles, discs and strokes to pixels. It knows nothing of scenes.
//!
//! Positions are in pixels, with a depth that is linear across the screen and grows away from the eye.

mod round;
mod triangle;

use glam::{DVec2, IVec2};

/// No coordinate of a triangle may be farther from zero, so that its edge functions are exact in 64 bits.
pub(crate) const GUARD_BAND: f64 = (1 << 17) as f64;

/// A rectangle of a picture, with the nearest id so far in each pixel.
pub(crate) struct RasterTile {
    min: IVec2,
    /// The last pixel.
    max: IVec2,
    depths: Vec<f64>,
    pub(crate) ids: Vec<u32>,
}

impl RasterTile {
    pub(crate) fn new(min: IVec2, size: IVec2) -> Self {
        let count = size.element_product() as usize;
        Self { min, max: min + size - 1, depths: vec![f64::INFINITY; count], ids: vec![0; count] }
    }

    /// Makes all that has been drawn hide whatever is drawn later.
    pub(crate) fn bring_to_front(&mut self) {
        self.depths.iter_mut().filter(|depth| depth.is_finite()).for_each(|depth| *depth = f64::NEG_INFINITY);
    }

    /// Whether every pixel whose centre is in a rectangle already holds something nearer.
    pub(crate) fn hides(&self, min: DVec2, max: DVec2, depth: f64) -> bool {
        let [first, last] = self.pixels_in(min, max);
        first.x > last.x
            || (first.y..last.y + 1).all(|y| {
                let row = &self.depths[self.index(first.with_y(y))..=self.index(last.with_y(y))];
                row.iter().fold(true, |all, &held| all & (held < depth))
            })
    }

    /// The first and the last whose centres are in a rectangle. The first may be the greater.
    #[inline]
    fn pixels_in(&self, min: DVec2, max: DVec2) -> [IVec2; 2] {
        [(min - 0.5).ceil().as_ivec2().max(self.min), (max - 0.5).floor().as_ivec2().min(self.max)]
    }

    #[inline(always)]
    fn index(&self, pixel: IVec2) -> usize {
        ((pixel.y - self.min.y) * (self.max.x - self.min.x + 1) + pixel.x - self.min.x) as usize
    }

    /// A tie goes to the lesser id, so the order of drawing does not matter.
    #[inline(always)]
    fn plot(&mut self, pixel: IVec2, depth: f64, id: u32, is_opaque: impl Fn(DVec2) -> bool) {
        let index = self.index(pixel);
        let (held_depth, held_id) = (&mut self.depths[index], &mut self.ids[index]);
        // The background's 0 counts as the greatest, so a wall hides nothing that lies on it.
        let wins =
            depth < *held_depth || depth == *held_depth && id.wrapping_sub(1) < held_id.wrapping_sub(1);
        if wins && is_opaque(pixel.as_dvec2() + 0.5) {
            (*held_depth, *held_id) = (depth, id);
        }
    }
}
