//! Turns geometry into vertices for the GPU.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, Vec3};
use pick3d::{AlphaMask, Cutout, Geometry, Mesh};

use crate::camera::BoundingSphere;

/// A corner keeps its face's own normal if the vertex's is further from it than this cosine allows.
const CREASE: f32 = 0.85;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct MeshVertex {
    position: [f32; 3],
    normal: [i8; 4],
    /// Square roots, which spend the bytes where the eye can tell.
    color: [u8; 4],
    face: u32,
    vertex: u32,
    uv: [f32; 2],
}

/// A line or, if its ends are the same, a dot.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct LineInstance {
    ends: [[f32; 3]; 2],
    element: u32,
}

/// A geometry's vertices in the unit ball, where `f32` is fine enough whatever the model's place and scale.
pub(super) struct NormalizedVertices {
    positions: Vec<Vec3>,
    pub(super) to_object: DMat4,
}

impl NormalizedVertices {
    pub(super) fn of(geometry: &Geometry) -> Self {
        let all =
            || (0..geometry.vertex_count() as u32).filter_map(|v| geometry.position(v)).map(DVec3::from);
        let BoundingSphere { center, radius } =
            BoundingSphere::around(all()).unwrap_or(BoundingSphere { center: DVec3::ZERO, radius: 1.0 });
        let radius = if radius > 0.0 { radius } else { 1.0 };
        Self {
            positions: all().map(|point| ((point - center) / radius).as_vec3()).collect(),
            to_object: DMat4::from_translation(center) * DMat4::from_scale(DVec3::splat(radius)),
        }
    }

    /// The corners of the triangles, by the mask that cuts them.
    pub(super) fn corners<'a>(
        &self,
        mesh: &Mesh,
        cutout: Option<&'a Cutout>,
        color: impl Fn(u32) -> [f32; 3],
    ) -> Vec<(Option<&'a AlphaMask>, Vec<MeshVertex>)> {
        let area = |vertices: [u32; 3]| {
            let [a, b, c] = vertices.map(|vertex| self.positions[vertex as usize]);
            Some((b - a).cross(c - a)).filter(|area| area.is_finite())
        };
        let mut normals = vec![Vec3::ZERO; self.positions.len()];
        for triangle in mesh.triangles() {
            let normal = area(triangle.vertices).unwrap_or_default().normalize_or_zero();
            triangle.vertices.iter().for_each(|&vertex| normals[vertex as usize] += normal);
        }
        let mut groups = BTreeMap::new();
        for triangle in mesh.triangles() {
            let Some(flat) = area(triangle.vertices).and_then(Vec3::try_normalize) else { continue };
            let (mask, uvs) = cutout.and_then(|cutout| cutout.mask_of(triangle)).unzip();
            let [red, green, blue] = color(triangle.face).map(|channel| (channel.sqrt() * 255.0) as u8);
            let corners = triangle.vertices.into_iter().zip(uvs.unwrap_or_default());
            let (_, group) = groups.entry(mask.map(AlphaMask::key)).or_insert((mask, Vec::new()));
            group.extend(corners.map(|(vertex, uv)| {
                let smooth = normals[vertex as usize].normalize_or_zero();
                let normal = if smooth.dot(flat) > CREASE { smooth } else { flat } * 127.0;
                MeshVertex {
                    position: self.positions[vertex as usize].into(),
                    normal: [normal.x as i8, normal.y as i8, normal.z as i8, 0],
                    color: [red, green, blue, 255],
                    face: triangle.face,
                    vertex,
                    uv,
                }
            }));
        }
        groups.into_values().collect()
    }

    pub(super) fn edges(&self, geometry: &Geometry) -> Vec<LineInstance> {
        let line = |element| {
            let ends = geometry.edge(element)?.map(|vertex| self.positions[vertex as usize].into());
            Some(LineInstance { ends, element })
        };
        (0..geometry.edge_count() as u32).filter_map(line).collect()
    }

    pub(super) fn dots(&self) -> Vec<LineInstance> {
        (0..)
            .zip(&self.positions)
            .map(|(element, &point)| LineInstance { ends: [point.into(); 2], element })
            .collect()
    }
}

/// Lines across the square from -1 to 1 in x and z.
pub(super) fn grid() -> Vec<LineInstance> {
    let places = (-16..=16).map(|step| step as f32 / 16.0);
    let lines = places.flat_map(|at| [[[at, 0.0, -1.0], [at, 0.0, 1.0]], [[-1.0, 0.0, at], [1.0, 0.0, at]]]);
    lines.map(|ends| LineInstance { ends, element: 0 }).collect()
}
