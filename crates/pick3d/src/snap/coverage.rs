//! A proof that a few leaves cover a small circle round the cursor, which spares a snap all that is behind them.
//!
//! If the sides of some triangles cancel wherever they come near the circle, the triangles wind equally often round
//! every point of it. So if they wind round its centre, they leave no gap.

use glam::DVec2;

use crate::base::{mix, set_bits, with_simd};
use crate::geometry::{CONTACT_FACTOR, Meshlet, Positions};
use crate::screen::Screen;
use crate::traverse::{Instance, MeshletCuller};

/// Of one opaque mesh, whose leaves are each added once.
pub(super) struct Coverage {
    radius: f64,
    /// A sum of hashes of the sides that may reach the circle.
    open_sides: u64,
    winding: i32,
    deepest: f64,
    leaves: usize,
}

impl Coverage {
    pub(super) fn new(radius: f64) -> Self {
        Self { radius, open_sides: 0, winding: 0, deepest: f64::NEG_INFINITY, leaves: 0 }
    }

    /// Returns the depth beyond which all of the circle is hidden, once that is known.
    pub(super) fn add(
        &mut self,
        screen: &Screen<'_>,
        instance: &Instance<'_>,
        culler: &mut MeshletCuller,
        meshlet: &Meshlet<'_>,
        positions: &Positions,
    ) -> Option<f64> {
        // More leaves than this are not all of the first surface.
        const MOST_LEAVES: usize = 8;
        self.leaves += 1;
        (self.leaves <= MOST_LEAVES).then_some(())?;
        let triangles = with_simd!(simd => culler.triangles_within(simd, meshlet, DVec2::splat(self.radius)));
        let mut used = 0_u128;
        for index in set_bits(triangles.into()) {
            let local = meshlet.local_indices_of(index as usize);
            let (corners, id) =
                (culler.corners(local), |corner: usize| u64::from(meshlet.vertex(local[corner % 3])));
            let (distances, crossings) = (culler.side_distances(corners), corners.crossings());
            for side in 0..3 {
                let (from, to, is_far) = (id(side), id(side + 1), f64::from(distances[side]) > self.radius);
                let hash = mix(from << 32 | to).wrapping_sub(mix(to << 32 | from));
                self.open_sides = self.open_sides.wrapping_add(if is_far { 0 } else { hash });
                self.winding += if is_far { crossings[side] } else { 0 };
                used |= 1 << local[side];
            }
        }
        while used != 0 {
            let point =
                instance.transform.transform_point3(meshlet.point(used.trailing_zeros() as usize, positions));
            let is_kept = point.is_finite() && screen.is_uncut(point, &instance.sections);
            self.deepest = self.deepest.max(if is_kept { screen.depth(point) } else { f64::INFINITY });
            used &= used - 1;
        }
        (self.open_sides == 0 && self.winding != 0).then(|| {
            self.leaves = MOST_LEAVES;
            self.deepest + CONTACT_FACTOR * (instance.precision.element_sum() + 2.0 * instance.error_bound)
        })
    }
}
