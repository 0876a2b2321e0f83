//! A whole leaf of triangles against a region's border, from where its vertices appear.

use fearless_simd::prelude::*;

use super::instance::Instance;
use crate::base::with_simd;
use crate::bvh::Leaf;
use crate::geometry::{Meshlet, Primitives};
use crate::screen::{NodeProjector, ProjectedVertices, Region, ScreenRect};

pub(crate) struct ProjectedMeshlet<'a> {
    /// One for each local index of the meshlet.
    pub(crate) vertices: &'a ProjectedVertices,
    pub(crate) meshlet: Meshlet<'a>,
}

/// A bit for each element of a leaf. One that is in neither set is outside.
pub(crate) struct LeafOverlap {
    pub(crate) inside: u32,
    pub(crate) undecided: u32,
}

impl<'a> ProjectedMeshlet<'a> {
    /// `None` unless the leaf is of triangles, which are all finite and uncut. `room` is overwritten.
    #[inline]
    pub(crate) fn of(
        instance: &Instance<'a>,
        projector: &NodeProjector,
        leaf: &Leaf,
        room: &'a mut ProjectedVertices,
    ) -> Option<Self> {
        let Primitives::Triangles(mesh) = instance.primitives()? else { return None };
        let meshlet = mesh.blas().meshlet(leaf)?;
        let is_whole = with_simd!(simd => {
            let len = meshlet.vertex_count(simd);
            room.project(simd, projector, len, meshlet.rows(len))
        });
        is_whole.then_some(Self { vertices: room, meshlet })
    }

    /// The lines of the region's border cut the leaf into cells, each wholly inside or outside. With `any_corner`, a
    /// triangle counts as inside if one corner is.
    pub(crate) fn against(
        &self,
        region: &Region,
        viewport: ScreenRect,
        any_corner: bool,
    ) -> Option<LeafOverlap> {
        const MAX_LINES: usize = 4;
        let ProjectedVertices { error, window: [min, max], .. } = *self.vertices;
        (min.cmpge(viewport[0]) & max.cmple(viewport[1])).all().then_some(())?;
        let lines = region.lines_through::<MAX_LINES>(min, max)?;
        with_simd!(simd => {
            let (mut above, mut unsorted) = ([0; MAX_LINES], self.vertices.all());
            for (above, line) in above.iter_mut().zip(lines) {
                let [a, b, c] = line.as_vec3().to_array();
                let error_bound = 2.0 * error + f32::EPSILON * c.abs();
                let [over, under] = self.vertices.passing(
                    simd,
                    #[inline(always)]
                    |x, y| {
                        let height = x * a + y * b + c;
                        [height.simd_gt(error_bound), height.simd_lt(-error_bound)]
                    },
                );
                (*above, unsorted) = (over, unsorted & (over | under));
            }
            let (mut inside, mut outside) = (0, 0);
            while unsorted != 0 {
                let vertex = unsorted.trailing_zeros();
                let same_side = |above: u64| if above >> vertex & 1 == 1 { above } else { !above };
                let cell = above.into_iter().map(same_side).fold(unsorted, |cell, side| cell & side);
                let [a, b, c] = self.meshlet.corners_among(simd, cell.into());
                match region.surrounds(self.vertices.get(vertex as usize).as_dvec2()) {
                    true if any_corner => inside |= a | b | c,
                    true => inside |= a & b & c,
                    false => outside |= a & b & c,
                }
                unsorted &= !cell;
            }
            Some(LeafOverlap { inside, undecided: self.meshlet.all() & !(inside | outside) })
        })
    }
}
