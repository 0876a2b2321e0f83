//! Filling triangles by exact edge functions on a fine grid (Pineda 1988), with the top-left rule.

use glam::{DVec2, DVec3, I64Vec2, I64Vec3, IVec2};

use super::{GUARD_BAND, RasterTile};

const SUBPIXEL_BITS: u32 = 12;
const PIXEL: i64 = 1 << SUBPIXEL_BITS;

impl RasterTile {
    /// Of triangles that share an edge or a corner, exactly one gets a pixel whose centre is on it.
    #[inline(always)]
    pub(crate) fn triangle(&mut self, corners: [DVec3; 3], id: u32, is_opaque: impl Fn(DVec2) -> bool) {
        let (a, b, c) = (snap(corners[0]), snap(corners[1]), snap(corners[2]));
        let first = ((a.min(b).min(c) + (PIXEL - 1)) >> SUBPIXEL_BITS).as_ivec2().max(self.min);
        let last = (a.max(b).max(c) >> SUBPIXEL_BITS).as_ivec2().min(self.max);
        let area = (b - a).perp_dot(c - a);
        if first.x > last.x || first.y > last.y || area == 0 {
            return;
        }
        let start = first.as_i64vec2() * PIXEL;
        let sides = [(c - b) * area.signum(), (a - c) * area.signum(), (b - a) * area.signum()];
        let per_x = -I64Vec3::new(sides[0].y, sides[1].y, sides[2].y) * PIXEL;
        let per_y = I64Vec3::new(sides[0].x, sides[1].x, sides[2].x) * PIXEL;
        let edge = |side: I64Vec2, from: I64Vec2| {
            let owns_border = side.y < 0 || side.y == 0 && side.x > 0;
            side.perp_dot(start - from) - i64::from(!owns_border)
        };
        let mut row = I64Vec3::new(edge(sides[0], b), edge(sides[1], c), edge(sides[2], a));
        let rises = (DVec2::new(corners[1].z, corners[2].z) - corners[0].z) / area.abs() as f64;
        for y in first.y..last.y + 1 {
            let skipped = if last.x - first.x < 16 {
                0
            } else {
                pixels_before(row, per_x).min((last.x - first.x).into())
            };
            let (mut edges, mut was_inside) = (row + per_x * skipped, false);
            for x in first.x + skipped as i32..last.x + 1 {
                if edges.x | edges.y | edges.z >= 0 {
                    let depth = corners[0].z + edges.y as f64 * rises.x + edges.z as f64 * rises.y;
                    self.plot(IVec2::new(x, y), depth, id, &is_opaque);
                    was_inside = true;
                } else if was_inside {
                    break;
                }
                edges += per_x;
            }
            row += per_y;
        }
    }
}

/// To the grid, on which pixels' centres are whole pixels.
#[inline(always)]
fn snap(corner: DVec3) -> I64Vec2 {
    // Conversion rounds towards zero, so everything is made positive first.
    let shifted = (corner.truncate() + (GUARD_BAND - 0.5)) * PIXEL as f64 + 0.5;
    shifted.as_ivec2().as_i64vec2().max(I64Vec2::ZERO) - GUARD_BAND as i64 * PIXEL
}

/// How many pixels of a row are surely outside, before the triangle starts.
fn pixels_before(edges: I64Vec3, per_x: I64Vec3) -> i64 {
    (0..3)
        .filter(|&side| edges[side] < 0)
        .map(|side| if per_x[side] > 0 { -edges[side] / per_x[side] } else { i64::MAX })
        .max()
        .unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use pick3d_testkit::{Random, meshes};

    use super::*;

    #[test]
    fn a_mesh_covers_every_pixel_once() {
        let mut random = Random::new(1);
        // With no jitter, every edge and corner runs through pixels' centres.
        for (cells, jitter) in [(1, 0.0), (4, 0.0), (64, 0.0), (3, 0.1), (200, 0.002)] {
            let grid = meshes::grid(cells).map(|point| (point + random.point(jitter)) * 64.0 + 0.5);
            let mut tile = RasterTile::new(IVec2::splat(-50), IVec2::splat(100));
            let counts = vec![Cell::new(0); 100 * 100];
            for face in 0..grid.indices.len() {
                let mut corners = grid.corners(face);
                corners.swap(0, face % 2);
                tile.triangle(corners, 1, |at| {
                    counts[(at.y + 50.0) as usize * 100 + (at.x + 50.0) as usize].update(|count| count + 1);
                    false
                });
            }
            assert!(counts.iter().all(|count| count.get() == 1), "{cells} cells");
        }
    }
}
