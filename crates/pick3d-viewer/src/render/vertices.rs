//! Turns geometry into vertices for the GPU.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, Vec3};
use pick3d::Geometry;
use pick3d_io::Appearance;

use crate::camera::BoundingSphere;

const WHITE: [u8; 4] = [255; 4];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct MeshVertex {
    position: [f32; 3],
    normal: [i8; 4],
    color: [u8; 4],
    face: u32,
    vertex: u32,
}

impl MeshVertex {
    pub(super) fn new(position: Vec3, normal: Vec3, color: Vec3, [face, vertex]: [u32; 2]) -> Self {
        let normal = (normal * 127.0).round().extend(0.0).to_array().map(|part| part as i8);
        Self { position: position.into(), normal, color: packed_color(color), face, vertex }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct LineInstance {
    ends: [[f32; 3]; 2],
    colors: [[u8; 4]; 2],
    element: u32,
}

impl LineInstance {
    pub(super) fn plain(ends: [[f32; 3]; 2]) -> Self {
        Self { ends, colors: [WHITE; 2], element: 0 }
    }
}

/// The shader's `Point`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Point {
    position: [f32; 3],
    pub(super) color: [u8; 3],
    /// Its place on the ramp.
    pub(super) intensity: u8,
}

/// The square roots of a linear colour, which spend the bytes where the eye can tell.
fn packed_color(color: Vec3) -> [u8; 4] {
    color.extend(1.0).to_array().map(|channel| (channel.sqrt() * 255.0).round() as u8)
}

fn vertex_color(appearance: Option<Appearance<'_>>, vertex: u32) -> [u8; 4] {
    let color = appearance.and_then(|appearance| appearance.vertex_color(vertex));
    color.map_or(WHITE, |color| packed_color(Vec3::from_slice(&color)))
}

/// Vertices in units of their radius, where `f32` is fine enough whatever the model's place and scale.
pub(super) struct NormalizedVertices {
    pub(super) positions: Vec<Vec3>,
    pub(super) to_object: DMat4,
}

impl NormalizedVertices {
    pub(super) fn of(geometry: &Geometry) -> Self {
        Self::new(geometry.vertex_count(), |vertex| geometry.position(vertex as u32).unwrap_or_default())
    }

    /// They are measured from their median, so that one stray point, far away, costs the others no precision.
    pub(super) fn new(count: usize, position: impl Fn(usize) -> [f64; 3]) -> Self {
        let all = || (0..count).map(|vertex| DVec3::from(position(vertex)));
        let radius = BoundingSphere::around(all()).map_or(0.0, |sphere| sphere.radius);
        let radius = if radius > 0.0 { radius } else { 1.0 };
        let mut sample: Vec<_> = (0..count).step_by(count / 500 + 1).map(&position).collect();
        sample.retain(|&point| DVec3::from(point).is_finite());
        let median = DVec3::from([0, 1, 2].map(|axis| {
            sample.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
            sample.get(sample.len() / 2).map_or(0.0, |point| point[axis])
        }));
        Self {
            positions: all().map(|point| ((point - median) / radius).as_vec3()).collect(),
            to_object: DMat4::from_translation(median) * DMat4::from_scale(DVec3::splat(radius)),
        }
    }

    pub(super) fn edges(&self, geometry: &Geometry, appearance: Option<Appearance<'_>>) -> Vec<LineInstance> {
        let line = |element| {
            let vertices = geometry.edge(element)?;
            let ends = vertices.map(|vertex| self.positions[vertex as usize].into());
            Some(LineInstance { ends, colors: vertices.map(|end| vertex_color(appearance, end)), element })
        };
        (0..geometry.edge_count() as u32).filter_map(line).collect()
    }

    pub(super) fn points(&self, appearance: Option<Appearance<'_>>) -> Vec<Point> {
        let point = |(vertex, &position): (u32, &Vec3)| {
            let [color @ .., _] = vertex_color(appearance, vertex);
            Point { position: position.into(), color, intensity: 0 }
        };
        (0..).zip(&self.positions).map(point).collect()
    }
}

/// Lines across the square from -1 to 1 in x and z.
pub(super) fn grid() -> Vec<LineInstance> {
    let places = (-16..=16).map(|step| step as f32 / 16.0);
    let lines = places.flat_map(|at| [[[at, 0.0, -1.0], [at, 0.0, 1.0]], [[-1.0, 0.0, at], [1.0, 0.0, at]]]);
    lines.map(LineInstance::plain).collect()
}
