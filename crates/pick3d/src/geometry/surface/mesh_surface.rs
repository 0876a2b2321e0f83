//! A surface of a mesh, and how it is measured in the world.

use std::sync::{Mutex, OnceLock, PoisonError};

use glam::{DAffine3, DVec3};

use super::outline::outline;
use super::primitive::Primitive;
use super::{Surface, SurfaceKind};
use crate::geometry::mesh::Mesh;
use crate::math::{greatest_stretch, length, unit};

/// In the mesh's own space.
#[derive(Debug)]
pub(super) struct MeshSurface {
    pub(super) form: Form,
    /// Ascending.
    pub(super) faces: Vec<u32>,
    /// Those that may have a side on its outline, ascending.
    outer_faces: Vec<u32>,
    outline: OnceLock<Vec<Vec<DVec3>>>,
    /// Its dimensions under the last transform, since a cursor stays on one surface for many frames.
    measured: Mutex<Option<Box<(DAffine3, Surface)>>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Plane { centroid: DVec3 },
    Curved(Primitive),
    Free,
}

impl MeshSurface {
    pub(super) fn new(form: Form, mut faces: Vec<u32>, mut outer_faces: Vec<u32>) -> Self {
        outer_faces.sort_unstable();
        faces.sort_unstable();
        Self { form, faces, outer_faces, outline: OnceLock::new(), measured: Mutex::default() }
    }

    fn measured(&self, mesh: &Mesh, to_world: &DAffine3) -> Surface {
        let mut last = self.measured.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|last| last.0 != *to_world);
        last.get_or_insert_with(|| Box::new((*to_world, mesh.measured(&self.faces, self.form, to_world))))
            .1
            .clone()
    }
}

impl Mesh {
    /// The surface that a face is part of, less the faces whose first triangle is not kept. `None` if there is no such
    /// face, or it is not kept itself.
    pub(crate) fn surface_in_world(
        &self,
        face: u32,
        to_world: &DAffine3,
        keeps_prim: impl Fn(u32) -> bool,
    ) -> Option<Surface> {
        let keeps =
            |&face: &u32| self.prims_of_face(face).first().is_some_and(|&prim_index| keeps_prim(prim_index));
        let whole = Some(face).filter(keeps).and_then(|face| self.surface(face))?;
        let faces: Vec<u32> = whole.faces.iter().copied().filter(keeps).collect();
        let in_world = |loops: &Vec<Vec<DVec3>>| {
            let moved = |points: &Vec<DVec3>| {
                points.iter().map(|&point| to_world.transform_point3(point).into()).collect()
            };
            loops.iter().map(moved).collect()
        };
        let mut surface = if faces.len() == whole.faces.len() {
            let outline = in_world(whole.outline.get_or_init(|| outline(self, &faces, &whole.outer_faces)));
            Surface { outline, ..whole.measured(self, to_world) }
        } else {
            Surface {
                outline: in_world(&outline(self, &faces, &faces)),
                ..self.measured(&faces, whole.form, to_world)
            }
        };
        if self.face_count() > 0 {
            surface.faces = faces;
        }
        Some(surface)
    }

    fn measured(&self, faces: &[u32], form: Form, to_world: &DAffine3) -> Surface {
        let prims = faces.iter().flat_map(|&face| self.prims_of_face(face));
        let triangles = prims.map(|&prim_index| self.blas().points(prim_index));
        let triangles = triangles.filter(|corners| corners.iter().all(|corner| corner.is_finite()));
        // Sums are taken about a vertex, and with the transform's scale left out, so that none rounds or overflows.
        let base = triangles.clone().next().map_or(DVec3::ZERO, |corners| corners[0]);
        let stretch = greatest_stretch(to_world.matrix3);
        let linear = to_world.matrix3 / stretch;
        let curved = if let Form::Curved(primitive) = form {
            primitive.placed(1.0, -base).transformed(&linear)
        } else {
            None
        };
        let (mut area, mut moment, mut front, mut outward) = (0.0, DVec3::ZERO, DVec3::ZERO, 0.0);
        let mut heights = [f64::INFINITY, f64::NEG_INFINITY];
        triangles.for_each(|[a, b, c]| {
            let corners @ [a, b, c] = [linear * (a - base), linear * (b - base), linear * (c - base)];
            let (normal, middle) = ((b - a).cross(c - a) / 2.0, (a + b + c) / 3.0);
            let size = length(normal);
            (area, moment, front) = (area + size, moment + middle * size, front + normal);
            if let Some(primitive) = &curved {
                outward += normal.dot(primitive.distance_and_normal(middle).1);
                for height in corners.map(|corner| primitive.axis.dot(corner - primitive.origin)) {
                    heights = [heights[0].min(height), heights[1].max(height)];
                }
            }
        });
        // A mirror reverses the winding, and keeps the front.
        let handedness = linear.determinant().signum();
        let base = to_world.transform_point3(base);
        let centroid = base + if area > 0.0 { moment / area * stretch } else { DVec3::ZERO };
        let free = Surface::free(area * stretch * stretch, centroid);
        match (form, curved) {
            (Form::Plane { .. }, _) => {
                // Windings that disagree can cancel out.
                let normal = unit(front).or_else(|| {
                    self.prims_of_face(faces[0]).first().and_then(|&prim_index| {
                        let [a, b, c] = self.blas().points(prim_index);
                        unit((linear * (b - a)).cross(linear * (c - a)))
                    })
                });
                Surface {
                    kind: SurfaceKind::Plane,
                    normal: normal.map(|normal| (normal * handedness + 0.0).into()),
                    ..free
                }
            }
            (_, Some(primitive)) => free.on(
                &primitive.placed(stretch, base),
                heights.map(|height| height * stretch),
                outward * handedness < 0.0,
            ),
            (_, None) => free,
        }
    }
}
