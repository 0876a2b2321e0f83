//! Remembers the surfaces that have been found on a mesh.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::DVec3;

use super::mesh_surface::{Form, MeshSurface};
use super::segment::STAGES;
use super::smooth::Flood;
use crate::base::{Error, Progress, ProgressFn};
use crate::geometry::mesh::Mesh;

/// It holds as long as the mesh's vertices stay where they are, and is small until it is used.
#[derive(Debug, Default)]
pub(crate) struct SurfaceCache(OnceLock<Box<Mutex<Found>>>);

#[derive(Debug)]
struct Found {
    flood: Flood,
    surfaces: Vec<Arc<MeshSurface>>,
    /// One more than the index of each face's surface, or zero if that is not known yet.
    by_face: Vec<u32>,
}

impl Clone for SurfaceCache {
    /// A mesh's data is only copied to be changed.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Mesh {
    /// `None` if there is no such face. The outline of a flattened shape counts as face 0.
    pub(super) fn surface(&self, face: u32) -> Option<Arc<MeshSurface>> {
        self.prims_of_face(face).first()?;
        self.find_surface(face, None).ok()
    }

    /// Divides the smooth component of a face that exists, unless that has been done. Nothing is kept of one that
    /// `report` stops part way.
    fn find_surface(&self, face: u32, report: Option<ProgressFn<'_>>) -> Result<Arc<MeshSurface>, Error> {
        let found = self.surface_cache().0.get_or_init(|| {
            let by_face = vec![0; self.face_count().max(1)];
            Box::new(Mutex::new(Found { flood: Flood::new(self), surfaces: Vec::new(), by_face }))
        });
        let Found { flood, surfaces, by_face } = &mut *found.lock().unwrap_or_else(PoisonError::into_inner);
        if by_face[face as usize] == 0 {
            let progress = Progress::new(report);
            progress.expect(STAGES);
            let (component, facets) = flood.component(self, face, &progress)?;
            for surface in component.surfaces(facets, &progress)? {
                surface.faces.iter().for_each(|&face| by_face[face as usize] = surfaces.len() as u32 + 1);
                surfaces.push(Arc::new(surface));
            }
            progress.finish()?;
        }
        Ok(surfaces[by_face[face as usize] as usize - 1].clone())
    }

    /// Finds a face's surface ahead of its use, in a way that can be cancelled.
    pub(crate) fn prepare_surface(&self, face: u32, report: ProgressFn<'_>) -> Result<(), Error> {
        self.find_surface(face, Some(report)).map(drop)
    }

    /// The centroid of the plane that a face is part of, in the mesh's space. `None` if its surface is not a plane.
    ///
    /// Once the face's smooth component has been divided, this takes constant time.
    pub(crate) fn plane_centroid(&self, face: u32) -> Option<DVec3> {
        match self.surface(face)?.form {
            Form::Plane { centroid } => Some(centroid),
            Form::Curved(_) | Form::Free => None,
        }
    }
}
