//! Makes normals for a mesh that has none: smooth over a scan or a fillet, and flat over a flat face.
//!
//! A corner's normal is the mean of the triangles that are joined round its vertex by edges that are not creases. A
//! triangle counts for more the wider the planar patch that it is part of. So where a flat face meets the narrow
//! facets of a fillet, both take the flat face's normal, which is also the fillet's true one there.

use glam::Vec3;
use pick3d::Mesh;

/// Normals that are less than this many radians apart are those of one plane.
const COPLANAR: f32 = 0.002;
/// The least crease beside a planar patch, in radians. It keeps a chamfer of 30 degrees sharp.
const PATCH_CREASE: f32 = 0.5;
/// The least crease between two lone triangles, as scans have.
const TRIANGLE_CREASE: f32 = 0.87;
/// Two patches are faces, and not the facets of a curve, if the angle between them times the narrower one's width
/// is over this share of the mesh's radius. The facets of a whole cylinder of 16 sides reach 0.15.
const FACET_BEND: f32 = 0.16;
/// A corner keeps its triangle's normal if the mean is further from it than this cosine allows, as at a cone's tip.
const LEAST_COSINE: f32 = 0.7;

/// Which corners of a mesh share a normal. That is slow to find, and serves for every pose.
pub(super) struct Smoothing {
    triangles: Vec<[u32; 3]>,
    /// Of each corner: the corner that stands for all that share its normal, and its weight among them.
    shares: Vec<(u32, f32)>,
}

impl Smoothing {
    /// For positions in a ball of radius 1.
    pub(super) fn new(mesh: &Mesh, positions: &[Vec3]) -> Self {
        let triangles: Vec<_> = mesh.triangles().map(|triangle| triangle.vertices).collect();
        Self { shares: shares(positions, &triangles), triangles }
    }

    /// Of the three corners of each triangle.
    pub(super) fn normals(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let flat = flat_normals(positions, &self.triangles);
        let mut sums = vec![Vec3::ZERO; self.shares.len()];
        for (corner, &(fan, weight)) in self.shares.iter().enumerate() {
            sums[fan as usize] += flat[corner / 3] * weight;
        }
        let normal = |(corner, &(fan, _)): (usize, &(u32, f32))| {
            let smooth = sums[fan as usize].as_dvec3().normalize_or_zero().as_vec3();
            if smooth.dot(flat[corner / 3]) > LEAST_COSINE { smooth } else { flat[corner / 3] }
        };
        self.shares.iter().enumerate().map(normal).collect()
    }
}

fn flat_normals(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let corners = triangles.iter().map(|triangle| triangle.map(|vertex| positions[vertex as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - b).normalize_or_zero()).collect()
}

fn shares(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<(u32, f32)> {
    let vertices = triangles.as_flattened();
    let at = |corner: usize| positions[vertices[corner] as usize];
    let side = |corner: usize| at(next(corner)) - at(corner);
    let area = |triangle: usize| side(3 * triangle).cross(side(3 * triangle + 1)) / 2.0;
    let flat = flat_normals(positions, triangles);
    let mut edges = shared_edges(vertices);
    edges.retain(|corners| corners.iter().all(|&corner| flat[corner as usize / 3] != Vec3::ZERO));
    let edges = || edges.iter().map(|corners| corners.map(|corner| corner as usize));
    let angle = |a: usize, b: usize| 2.0 * (flat[a / 3].distance(flat[b / 3]) / 2.0).min(1.0).asin();

    let mut patches = DisjointSets::new(triangles.len());
    let mut is_inner = vec![false; vertices.len()];
    for [a, b] in edges().filter(|&[a, b]| angle(a, b) < COPLANAR) {
        patches.join(a / 3, b / 3);
        (is_inner[a], is_inner[b]) = (true, true);
    }
    let mut sizes = vec![PatchSize::default(); triangles.len()];
    for triangle in 0..triangles.len() {
        let size = &mut sizes[patches.find(triangle)];
        let border = (3 * triangle..3 * triangle + 3).filter(|&corner| !is_inner[corner]);
        size.perimeter += border.map(|corner| side(corner).length()).sum::<f32>();
        size.area += area(triangle).length();
        size.triangles += 1;
    }

    let mut fans = DisjointSets::new(vertices.len());
    for [a, b] in edges() {
        let [one, other] = [a, b].map(|corner| sizes[patches.find(corner / 3)]);
        let crease = if one.triangles.max(other.triangles) > 1 { PATCH_CREASE } else { TRIANGLE_CREASE };
        let angle = angle(a, b);
        if angle < crease && angle * one.width().min(other.width()) < FACET_BEND {
            fans.join(a, next(b));
            fans.join(next(a), b);
        }
    }
    let share = |corner: usize| {
        let [out, back] = [side(corner), -side(next(next(corner)))].map(Vec3::normalize_or_zero);
        let weight = out.dot(back).clamp(-1.0, 1.0).acos() * sizes[patches.find(corner / 3)].width().powi(2);
        (fans.find(corner) as u32, weight)
    };
    (0..vertices.len()).map(share).collect()
}

/// The following corner of the same triangle.
fn next(corner: usize) -> usize {
    if corner % 3 == 2 { corner - 2 } else { corner + 1 }
}

/// The pairs of corners whose sides run between the same two vertices, in opposite directions.
fn shared_edges(vertices: &[u32]) -> Vec<[u32; 2]> {
    let side = |corner: usize| {
        let (from, to) = (vertices[corner], vertices[next(corner)]);
        [from.min(to), from.max(to), corner as u32]
    };
    let mut sides: Vec<_> = (0..vertices.len()).map(side).collect();
    sides.sort_unstable_by_key(|&[low, high, _]| u64::from(low) << 32 | u64::from(high));
    let pair = |sides: &[[u32; 3]]| match *sides {
        [[.., a], [.., b]] if vertices[a as usize] != vertices[b as usize] => Some([a, b]),
        _ => None,
    };
    sides.chunk_by(|a, b| a[..2] == b[..2]).filter_map(pair).collect()
}

#[derive(Clone, Copy, Default)]
struct PatchSize {
    area: f32,
    perimeter: f32,
    triangles: u32,
}

impl PatchSize {
    /// That of a strip, however long it is. A very fine closed mesh can be one patch with no border.
    fn width(self) -> f32 {
        (2.0 * self.area / self.perimeter).min(1.0)
    }
}

/// The parent of each member, in a union-find forest.
struct DisjointSets(Vec<u32>);

impl DisjointSets {
    fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_smooth_at_rest_stays_smooth_as_it_bends() {
        let sheet = |lift| [[0.0, -0.5, 0.0], [0.0, 0.5, 0.0], [-0.5, 0.0, lift], [0.5, 0.0, lift]];
        let mesh = Mesh::new(&sheet(0.0), &[[0_u32, 1, 2], [1, 0, 3]]).unwrap();
        let [rest, bent] = [0.0, 0.35].map(|lift| sheet(lift).map(Vec3::from));
        let normals = Smoothing::new(&mesh, &rest).normals(&bent);
        assert!(normals[0].abs_diff_eq(Vec3::Z, 1e-6) && normals[2].x > 0.5, "{normals:?}");
        assert!(Smoothing::new(&mesh, &bent).normals(&bent)[0].x > 0.5, "made bent, it has a crease");
    }
}
