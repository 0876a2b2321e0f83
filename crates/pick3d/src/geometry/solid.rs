//! Which meshes and separate parts are solids, and what is inside them.

use std::collections::BTreeMap;

use glam::DVec3;

use super::Geometry;
use super::mesh::Mesh;
use super::topology::distinct;
use crate::base::{hash_point, mix};
use crate::intersect::{HitLocation, Ray, Shape, Side};

/// For each group whose faces do not close, a sum over their directed sides, in which a side cancels its reverse.
///
/// Faces close if their sums add up to zero. That needs no welding, and is wrong by a chance of about 1 in 2^63.
pub(super) type Boundaries = BTreeMap<u32, u64>;

impl Mesh {
    fn boundaries(&self) -> &Boundaries {
        self.topology().tables().boundaries.get_or_init(|| {
            let groups = self.group_table();
            let mut sums = vec![0_u64; groups.map_or(1, |groups| groups.len())];
            for prim_index in self.prim_indices() {
                let rank = groups.map_or(0, |groups| groups.rank_of_face(self.face_at(prim_index)));
                sums[rank as usize] = sums[rank as usize].wrapping_add(self.boundary_of(prim_index));
            }
            let number = |rank| groups.map_or(0, |groups| groups.number(rank));
            (0..).zip(sums).filter(|&(_, sum)| sum != 0).map(|(rank, sum)| (number(rank), sum)).collect()
        })
    }

    #[inline]
    fn boundary_of(&self, prim_index: u32) -> u64 {
        let corners = self.topology().original.three(self.blas().indices_at(prim_index));
        if !corners.iter().all(|corner| corner.is_finite()) {
            return 0;
        }
        let ([a, b, c], directed) =
            (corners.map(hash_point), |from: u64, to: u64| mix(from ^ to.rotate_left(21)));
        let sides =
            [[a, b], [b, c], [c, a]].map(|[from, to]| directed(from, to).wrapping_sub(directed(to, from)));
        sides.into_iter().fold(0, u64::wrapping_add)
    }

    /// Adds some triangles, and those at some vertices, to the boundaries that are kept, or takes them away for a sign of -1.
    pub(super) fn count_in_boundaries(
        &mut self,
        prim_indices: impl Iterator<Item = u32>,
        vertices: &[u32],
        sign: i64,
    ) {
        let mend = |boundaries: &mut Boundaries, mesh: &Self| {
            let at_vertices = vertices.iter().flat_map(|&vertex| mesh.prims_at_vertex(vertex)).copied();
            for prim_index in distinct(prim_indices.chain(at_vertices).collect()) {
                let group = mesh.group_of(mesh.face_at(prim_index)).unwrap_or(0);
                let sum = boundaries.entry(group).or_default();
                *sum = sum.wrapping_add(mesh.boundary_of(prim_index).wrapping_mul(sign as u64));
                if *sum == 0 {
                    boundaries.remove(&group);
                }
            }
        };
        self.mend_table(|tables| &mut tables.boundaries, mend);
    }

    /// Whether the faces that are shown of a [part](Self::part_of) close, all facing in or all facing out.
    pub(crate) fn is_solid(&self, part: u32, is_hidden: &dyn Fn(u32) -> bool) -> bool {
        if self.has_separate_parts() {
            return !self.boundaries().contains_key(&part);
        }
        let shown =
            self.boundaries().iter().filter(|&(&group, _)| self.group_table().is_none() || !is_hidden(group));
        shown.fold(0_u64, |all, (_, &sum)| all.wrapping_add(sum)) == 0
    }

    fn contains(&self, point: DVec3, is_hidden: &dyn Fn(u32) -> bool) -> bool {
        // A ray misses a face that it runs along, so the other two axes also test whether the point is on one.
        let zero_length = |dir| Ray { length: 0.0, ..Ray::along(point, dir) };
        let rays = [Ray::along(point, DVec3::X), zero_length(DVec3::Y), zero_length(DVec3::Z)];
        rays.iter().any(|ray| self.starts_in_solid(ray, is_hidden))
    }

    /// A ray of no length can only find that it starts on the surface.
    fn starts_in_solid(&self, ray: &Ray, is_hidden: &dyn Fn(u32) -> bool) -> bool {
        // By part: the winding number, and whether the point is on the surface.
        let mut windings = BTreeMap::<u32, (i32, bool)>::new();
        self.intersect_dyn(ray, ray.length, &mut |_, triangle, hit| {
            if !self.group_of(triangle.face).is_some_and(is_hidden) {
                let (winding, is_on) = windings.entry(self.part_of(triangle.face)).or_default();
                if hit.location != (HitLocation::Border { owns: false }) {
                    *winding += if hit.side == Side::Back { 1 } else { -1 };
                }
                *is_on |= hit.distance == 0.0;
            }
            ray.length
        });
        windings
            .into_iter()
            .any(|(part, (winding, is_on))| (winding != 0 || is_on) && self.is_solid(part, is_hidden))
    }
}

impl Shape {
    pub(crate) fn is_solid(&self) -> bool {
        !matches!(self, Self::Plane(_) | Self::Rectangle(_))
    }
}

impl Geometry {
    /// Whether a part that is a solid holds the point, by non-zero winding. `is_hidden` is asked about groups.
    pub(crate) fn contains(&self, point: DVec3, is_hidden: &dyn Fn(u32) -> bool) -> bool {
        match self {
            Self::Mesh(mesh) => mesh.contains(point, is_hidden),
            Self::Shape(shape) => shape
                .line_chord(&Ray::along(point, DVec3::X))
                .is_some_and(|[(entry, _), (exit, _)]| entry <= 0.0 && exit >= 0.0),
            Self::PointCloud(_) | Self::Polylines(_) | Self::Marker(_) => false,
        }
    }
}
