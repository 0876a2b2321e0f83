//! The attributes of a primitive that only shade or label it. One that cannot be read is a warning.

use super::primitive::PrimitiveReader;
use super::schema::Uint;
use super::vertices::PrimitiveVertices;
use crate::appearance::{Attribute, Domain, MeshAppearance, Primitive, Semantic};
use crate::error::{Result, diagnostic};
use crate::text::quote;
use crate::warning::Warnings;

/// `first_face` and `first_vertex` are the numbers that the primitive's own start from.
pub(super) fn add(
    reader: &PrimitiveReader,
    vertices: &PrimitiveVertices,
    [first_face, first_vertex]: [u32; 2],
    mesh: &mut MeshAppearance,
    location: &str,
    warnings: &mut Warnings,
) {
    let material = reader.primitive.material.map(|index| index.0);
    let material = material.filter(|&index| index < reader.buffers.document.materials.len());
    mesh.face_materials.set_from(first_face, material);
    mesh.vertex_materials.set_from(first_vertex, material);

    let mut attributes = Vec::new();
    for (name, index) in reader.primitive.attributes.named() {
        if name == "POSITION" || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_") {
            continue;
        }
        let attribute = match attributes.len() {
            Primitive::MAX_ATTRIBUTES => Err(diagnostic!("there are too many")),
            _ => read(reader, vertices, name, index),
        };
        match attribute {
            Ok(attribute) => attributes.extend(attribute),
            Err(diagnostic) => warnings.add("attribute", || {
                diagnostic.at(format_args!("skipped the attribute {}", quote(name.as_bytes()))).at(location)
            }),
        }
    }
    let kept = (vertices.kept.len() < vertices.source_count).then(|| vertices.kept.clone());
    mesh.primitives.push(Primitive { first_vertex, kept, attributes });
}

fn read(
    reader: &PrimitiveReader,
    vertices: &PrimitiveVertices,
    name: &str,
    index: Uint,
) -> Result<Option<Attribute>> {
    use Semantic::{Color, Custom, Normal, Tangent, Uv};
    let semantic = Semantic::of_gltf(name);
    let shape = &index.find(&reader.buffers.document.accessors, "accessor")?.accessor_type;
    let read = match (&semantic, shape.as_str()) {
        (Uv(_), _) | (Custom(_), "VEC2") => read_rows::<2>,
        (Tangent, _) | (Color(_) | Custom(_), "VEC4") => read_rows::<4>,
        (Normal | Color(_), _) | (Custom(_), "VEC3") => read_rows::<3>,
        (Custom(_), _) => read_rows::<1>,
    };
    read(reader, vertices, name, semantic)
}

fn read_rows<const N: usize>(
    reader: &PrimitiveReader,
    vertices: &PrimitiveVertices,
    name: &str,
    semantic: Semantic,
) -> Result<Option<Attribute>> {
    let rows = vertices.attribute::<N>(reader, name)?;
    Ok(rows.and_then(|rows| Attribute::new(semantic, Domain::Vertex, rows)))
}
