//! Faces as OBJ, binary PLY and binary STL.

use std::io::{self, Write};

use super::faces::ExportedMesh;

pub(super) fn obj(meshes: &[ExportedMesh], out: &mut dyn Write) -> io::Result<()> {
    let mut first = 1;
    for exported in meshes {
        writeln!(out, "o {}", obj_name(exported))?;
        for position in &exported.positions {
            // The fewest digits that read back as the same number, with an exponent if that is long.
            writeln!(out, "v {:?} {:?} {:?}", position.x, position.y, position.z)?;
        }
        for face in exported.faces() {
            write!(out, "f")?;
            face.iter().try_for_each(|&corner| write!(out, " {}", first + corner as usize))?;
            writeln!(out)?;
        }
        first += exported.positions.len();
    }
    Ok(())
}

/// Without what would end the line, continue it, or start a comment.
fn obj_name(exported: &ExportedMesh) -> String {
    let is_unsafe = |c: char| c.is_control() || c == '\\' || c.is_whitespace() && c != ' ';
    let name = exported.name.replace(is_unsafe, "_");
    let words: Vec<_> = name.trim().split(' ').map(|word| if word == "#" { "_" } else { word }).collect();
    if words == [""] { format!("object {}", exported.id) } else { words.join(" ") }
}

pub(super) fn ply(meshes: &[ExportedMesh], out: &mut dyn Write) -> io::Result<()> {
    let vertices = count(meshes.iter().map(|exported| exported.positions.len()))?;
    let faces = count(meshes.iter().map(|exported| exported.faces().len()))?;
    // Some readers take no other type of length than a byte.
    let is_short = meshes.iter().flat_map(ExportedMesh::faces).all(|face| u8::try_from(face.len()).is_ok());
    let (length_type, length_size) = if is_short { ("uchar", 1) } else { ("uint", 4) };
    writeln!(out, "ply\nformat binary_little_endian 1.0")?;
    writeln!(out, "element vertex {vertices}\nproperty double x\nproperty double y\nproperty double z")?;
    writeln!(out, "element face {faces}\nproperty list {length_type} uint vertex_indices\nend_header")?;
    for position in meshes.iter().flat_map(|exported| &exported.positions) {
        out.write_all(position.to_array().map(f64::to_le_bytes).as_flattened())?;
    }
    let mut first = 0;
    for exported in meshes {
        for face in exported.faces() {
            out.write_all(&(face.len() as u32).to_le_bytes()[..length_size])?;
            face.iter().try_for_each(|corner| out.write_all(&(first + corner).to_le_bytes()))?;
        }
        first += exported.positions.len() as u32;
    }
    Ok(())
}

/// Every face must be a triangle.
pub(super) fn stl(meshes: &[ExportedMesh], out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{:80}", "Faces selected with pick3d")?;
    out.write_all(&count(meshes.iter().map(|exported| exported.faces().len()))?.to_le_bytes())?;
    for exported in meshes {
        for face in exported.faces() {
            let [a, b, c] = [0, 1, 2].map(|corner| exported.positions[face[corner] as usize]);
            for vector in [(b - a).cross(c - a).normalize_or_zero(), a, b, c].map(|vector| vector.as_vec3()) {
                if !vector.is_finite() {
                    return Err(io::Error::other("a coordinate is too large for STL; use OBJ or PLY"));
                }
                out.write_all(vector.to_array().map(f32::to_le_bytes).as_flattened())?;
            }
            out.write_all(&[0; 2])?;
        }
    }
    Ok(())
}

fn count(each: impl Iterator<Item = usize>) -> io::Result<u32> {
    u32::try_from(each.sum::<usize>()).map_err(|_| io::Error::other("there are too many faces; use OBJ"))
}
