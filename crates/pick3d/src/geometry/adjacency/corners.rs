//! A polygon's corners in order, from the triangles that it is stored as.

use std::collections::BTreeSet;

use crate::base::set_bits;
use crate::geometry::mesh::Mesh;

impl Mesh {
    /// Each as a prim index and the corner of that triangle at which a side of the face starts.
    ///
    /// A polygon may pass a vertex twice, so its sides are chained as an Euler circuit (Hierholzer 1873).
    pub(in crate::geometry) fn corners_of_face(&self, face: u32) -> Vec<(u32, usize)> {
        let (prims, mut sides) = (self.prims_of_face(face), BTreeSet::new());
        for &prim_index in prims {
            let vertices = self.blas().indices_at(prim_index);
            for side in set_bits((self.sides(prim_index) & 0b111).into()).map(|side| side as usize) {
                sides.insert((vertices[side], vertices[(side + 1) % 3], (prim_index, side)));
            }
        }
        // Every triangle of a convex polygon starts at its first corner.
        let first = prims.iter().map(|&prim_index| self.blas().indices_at(prim_index)[0]).min();
        let (mut trail, mut corners) = (Vec::from_iter(first.map(|first| (first, None))), Vec::new());
        while let Some(&(vertex, corner)) = trail.last() {
            if let Some(&side) = sides.range((vertex, 0, (0, 0))..).next().filter(|side| side.0 == vertex) {
                sides.remove(&side);
                trail.push((side.1, Some(side.2)));
            } else {
                trail.pop();
                corners.extend(corner);
            }
        }
        corners.reverse();
        corners
    }
}
