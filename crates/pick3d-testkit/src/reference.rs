//! Ray queries the slow, obvious way: every triangle, in world space.

use glam::{DMat4, DVec3};

use crate::meshes::Triangles;

/// One triangle of a scene, moved into the world.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// The number of its object.
    pub object: usize,
    /// Its number in the mesh.
    pub face: u32,
    /// Its vertices' numbers.
    pub vertices: [u32; 3],
    /// Its corners.
    pub corners: [DVec3; 3],
    /// The unit normal of its front.
    pub normal: DVec3,
}

/// The faces of one object.
pub fn world_faces(object: usize, mesh: &Triangles, transform: DMat4) -> impl Iterator<Item = Face> {
    mesh.indices.iter().enumerate().map(move |(face, &vertices)| {
        let corners @ [a, b, c] = mesh.corners(face).map(|corner| transform.transform_point3(corner));
        let normal = (b - a).cross(c - a).normalize() * transform.determinant().signum();
        Face { object, face: face as u32, vertices, corners, normal }
    })
}

/// Where a line crosses a face, in lengths of its direction, and the corners' weights (Möller and Trumbore 1997).
pub fn ray_triangle(origin: DVec3, direction: DVec3, [a, b, c]: [DVec3; 3]) -> Option<(f64, DVec3)> {
    let (p, q) = (direction.cross(c - a), (origin - a).cross(b - a));
    let volume = (b - a).dot(p);
    let (u, v) = ((origin - a).dot(p) / volume, direction.dot(q) / volume);
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then(|| ((c - a).dot(q) / volume, DVec3::new(1.0 - u - v, u, v)))
}

/// Every crossing of a ray, from near to far, with its distance and weights.
pub fn cast(faces: &[Face], origin: DVec3, direction: DVec3, length: f64) -> Vec<(f64, DVec3, Face)> {
    let crossing =
        |face: &Face| ray_triangle(origin, direction, face.corners).map(|(at, weights)| (at, weights, *face));
    let mut hits: Vec<_> =
        faces.iter().filter_map(crossing).filter(|hit| (0.0..=length).contains(&hit.0)).collect();
    hits.sort_by(|a, b| a.0.total_cmp(&b.0));
    hits
}
