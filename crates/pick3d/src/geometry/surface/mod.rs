//! Planes, cylinders, cones, spheres and tori, recovered from a mesh's triangles.

/// The surfaces that have been found on a mesh, as long as its vertices stay where they are.
#[derive(Clone, Debug, Default)]
pub(crate) struct SurfaceCache {}
