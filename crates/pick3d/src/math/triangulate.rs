//! Splits polygons into triangles.

mod corner_tree;
mod ears;

use glam::{DVec2, DVec3};

use self::ears::EarClipper;
use super::exact::orient2d;
use super::magnitude::{ROUNDING, rescale_factor, unit};

/// Triangulates one polygon after another, reusing its buffers.
#[derive(Default)]
pub(crate) struct Triangulator {
    /// The polygon as seen from its front, so anticlockwise.
    outline: Vec<DVec2>,
    clipper: EarClipper,
}

impl Triangulator {
    /// Emits `corners.len() - 2` triangles, as indexes into `corners`, that wind as the polygon does.
    ///
    /// They cover the polygon exactly if its outline, seen along its mean normal, does not cross itself; it may
    /// touch itself. Whatever the input, each edge of the polygon is an edge of a triangle. A convex polygon
    /// becomes the fan from corner 0, unless a triangle of that would have no area.
    pub(crate) fn triangulate(&mut self, corners: &[DVec3], mut emit: impl FnMut([usize; 3])) {
        let is_plain = match *corners {
            [a, b, c, d] => {
                let agreement = (b - a).cross(c - a).dot((c - a).cross(d - a));
                agreement > 0.0 && agreement.is_normal()
            }
            _ => corners.len() < 4,
        };
        if is_plain || self.flatten(corners).is_none() || is_convex_fan(&self.outline) {
            (2..corners.len()).for_each(|corner| emit([0, corner - 1, corner]));
        } else {
            self.clipper.clip(&self.outline, emit);
        }
    }

    /// Fills `outline`, unless the polygon has no normal or is not finite.
    fn flatten(&mut self, corners: &[DVec3]) -> Option<()> {
        let reach = corners.iter().fold(DVec3::ZERO, |reach, corner| reach.max((corner - corners[0]).abs()));
        let factor = rescale_factor(reach);
        let offsets = corners.iter().map(|corner| (corner - corners[0]) * factor);
        let normal = unit(offsets.clone().zip(offsets.clone().skip(1)).map(|(a, b)| a.cross(b)).sum())?;

        let z = normal.abs().max_position();
        let [x, y] = if normal[z] > 0.0 { [1, 2] } else { [2, 1] }.map(|orient2d| (z + orient2d) % 3);
        // Dropping an axis rounds nothing, but looks from an angle at which a warped polygon could fold over.
        let is_warped = offsets.clone().any(|offset| offset.dot(normal).abs() > ROUNDING);
        let lean = if is_warped { DVec2::new(normal[x], normal[y]) / normal[z] } else { DVec2::ZERO };
        self.outline.clear();
        self.outline.extend(offsets.map(|offset| DVec2::new(offset[x], offset[y]) - lean * offset[z]));
        Some(())
    }
}

fn is_convex_fan(outline: &[DVec2]) -> bool {
    let corner = |index: usize| outline[index % outline.len()];
    (0..outline.len()).all(|index| orient2d(corner(index), corner(index + 1), corner(index + 2)) >= 0.0)
        && outline[1..].windows(2).all(|edge| orient2d(outline[0], edge[0], edge[1]) > 0.0)
}

#[cfg(test)]
mod tests;
