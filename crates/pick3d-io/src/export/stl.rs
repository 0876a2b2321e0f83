//! Triangles as binary STL.

use std::io::{self, Write};

use glam::DVec3;

use super::faces::ExportedMesh;
use super::formats::count;
use super::losses::Losses;

pub(super) fn write(meshes: &[ExportedMesh], losses: &mut Losses, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{:80}", "Faces selected with pick3d")?;
    out.write_all(&count(meshes.iter().map(|mesh| mesh.elements().len()))?.to_le_bytes())?;
    for mesh in meshes {
        for face in mesh.elements() {
            let [a, b, c] = [0, 1, 2].map(|corner| mesh.positions[face[corner] as usize]);
            for vector in [(b - a).cross(c - a).normalize_or_zero(), a, b, c].map(|vector| vector.as_vec3()) {
                if !vector.is_finite() {
                    return Err(io::Error::other("a coordinate is too large for STL; use OBJ or PLY"));
                }
                out.write_all(vector.to_array().map(f32::to_le_bytes).as_flattened())?;
            }
            out.write_all(&[0; 2])?;
        }
        losses.add_rounding(mesh, DVec3::ZERO);
        losses.add_attributes(mesh, |_| false);
        if mesh.materials().next().is_some() {
            losses.add("materials and their textures");
        }
    }
    Ok(())
}
