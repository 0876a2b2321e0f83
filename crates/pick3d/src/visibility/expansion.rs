//! From the shadow of one triangle to that of the surface round it, by triangular expansion (Bungiu et al. 2014).
//!
//! A straight path from the sample leaves a triangle by a side. If the triangle across that side hides the occludee
//! too, the path is still in shadow. So only the sides that have no such neighbour bound the shadow.

use fearless_simd::{f64x4, prelude::*, u32x16};
use glam::{DVec2, DVec3};

use super::VisibilityTester;
use super::occluders::OcclusionRay;
use crate::base::{count_visits, with_simd};
use crate::math::extremes;
use crate::screen::widened;

/// Beyond so many triangles, the grid is likely to know that the rest is hidden. Their indices fill one `u32x16`.
const MOST_TRIANGLES: usize = 16;

impl VisibilityTester<'_> {
    /// Expands the shadow that a ray has just found. It then holds only for the ray's fragment, which is within these lines.
    pub(super) fn expand_shadow(&mut self, ray: &OcclusionRay<'_>, lines: [DVec3; 3]) {
        let (Some(tile), Some(first), screen) = (&self.tile, self.last_triangle, &self.screen) else {
            return;
        };
        // The shadow's lines are widened, and the paths must start well inside the triangle itself.
        let is_inside =
            |&line: &DVec3| widened(line, -3.0 * screen.epsilon).dot(ray.position.extend(1.0)) > 0.0;
        if !(tile.is_solid(first) && self.shadow.iter().take(3).all(is_inside)) {
            return;
        }
        self.shadow.drain(..3);
        let paths = Paths::new(ray, lines, screen.epsilon);
        let (mut reached, mut count, mut corners) = ([first; MOST_TRIANGLES], 1, tile.anticlockwise(first));
        let (mut queue, mut next, mut end) = ([[corners[0]; 2]; 3 * MOST_TRIANGLES], 0, 0);
        with_simd!(simd => loop {
            count_visits(1);
            let ([a, b, c], position) = (corners, |at: usize| tile.space.position(corners[at].on_grid.cell));
            let exits = paths.exits(simd, [position(0), position(1), position(2)]);
            for (bit, side) in [[a, b], [b, c], [c, a]].into_iter().enumerate() {
                queue[end] = side;
                end += exits >> bit & 1;
            }
            loop {
                let Some(&[from, to]) = queue[..end].get(next) else { return };
                next += 1;
                if let Some(id) = tile.triangle_with(to, from) {
                    if u32x16::load_array(simd, reached).simd_eq(id).any_true() {
                        continue;
                    }
                    corners = tile.anticlockwise(id);
                    let points = [&corners[0].point, &corners[1].point, &corners[2].point];
                    let behind = ray.behind_plane(screen, tile.instance_of(id), points, screen.faces_eye(1.0));
                    if count < MOST_TRIANGLES && behind.min_element() >= 0.0 && behind.max_element() > 0.0 {
                        reached[count] = id;
                        count += 1;
                        break;
                    }
                }
                let [from, to] = [from, to].map(|it| tile.space.position(it.on_grid.cell));
                let line = (to - from).perp().extend(from.perp_dot(to - from));
                self.shadow.push(widened(line, 2.0 * screen.epsilon));
            }
        })
    }
}

/// The straight paths from a sample to the rest of its fragment.
struct Paths<'r> {
    sample: DVec2,
    fragment: &'r [DVec2],
    /// No path goes beyond these lines, or this rectangle.
    lines: [DVec3; 3],
    rectangle: [DVec2; 2],
    epsilon: f64,
}

impl<'r> Paths<'r> {
    fn new(ray: &OcclusionRay<'r>, mut lines: [DVec3; 3], epsilon: f64) -> Self {
        // A side that only touches a face is not crossed, unless the sample is there. On a segment it may be.
        let margin = if ray.fragment.len() > 2 { -epsilon / 64.0 } else { 2.0 * epsilon };
        for line in &mut lines {
            let is_clear = widened(*line, margin - epsilon).dot(ray.position.extend(1.0)) > 0.0;
            *line = if is_clear { widened(*line, margin) } else { DVec3::ZERO };
        }
        let [min, max] = extremes(ray.fragment);
        let rectangle = [min - 2.0 * epsilon, max + 2.0 * epsilon];
        Self { sample: ray.position, fragment: ray.fragment, lines, rectangle, epsilon }
    }

    /// A bit for each side of an anticlockwise triangle by which a path may leave it.
    #[inline(always)]
    fn exits<S: Simd>(&self, simd: S, [a, b, c]: [DVec2; 3]) -> usize {
        let ([min, max], lanes) = (self.rectangle, |values| f64x4::load_array(simd, values));
        let (x, next_x) = (lanes([a.x, b.x, c.x, c.x]), lanes([b.x, c.x, a.x, a.x]));
        let (y, next_y) = (lanes([a.y, b.y, c.y, c.y]), lanes([b.y, c.y, a.y, a.y]));
        let (x_factor, y_factor) = (y - next_y, next_x - x);
        let constant = (x_factor.abs() + y_factor.abs()) * self.epsilon - (x_factor * x + y_factor * y);
        let mut exits = (x_factor * self.sample.x + y_factor * self.sample.y + constant).simd_ge(0.0)
            & (x.max(next_x).simd_ge(min.x) & x.min(next_x).simd_le(max.x))
            & (y.max(next_y).simd_ge(min.y) & y.min(next_y).simd_le(max.y));
        for line in &self.lines {
            exits &= (x * line.x + y * line.y).max(next_x * line.x + next_y * line.y).simd_ge(-line.z);
        }
        let mut least = f64x4::splat(simd, 0.0);
        for corner in self.fragment {
            least = least.min(x_factor * corner.x + y_factor * corner.y + constant);
        }
        (exits & least.simd_lt(0.0)).to_bitmask() as usize
    }
}
