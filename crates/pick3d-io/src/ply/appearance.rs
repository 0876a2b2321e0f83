//! The textures of a PLY mesh, and its faces' texture coordinates and colours, as MeshLab writes them.
//!
//! It is a second pass, which a load for picking never makes.

use std::sync::Arc;

use pick3d::Wrap;
use serde_json::json;

use super::body::corner_column;
use super::header::{Element, Encoding, Header, Property};
use super::rows::{BinaryRows, Rows, TextRows};
use crate::appearance::{Attribute, Corners, Domain, FileAppearance, ImageFile, MeshAppearance, Semantic};
use crate::error::Result;
use crate::source::Source;
use crate::srgb;
use crate::table::{COLORS, Table};
use crate::text::{Scanner, quote};
use crate::warning::Warnings;

/// What the `face` element has besides its vertices.
#[derive(Default)]
struct Faces {
    corners: Corners,
    uvs: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
    texture_numbers: Vec<f64>,
}

/// The rows start at the offset `body`, and `table` has those of the vertices.
pub(super) fn read(
    file: &[u8],
    body: usize,
    header: &Header,
    table: &Arc<Table>,
    source: &Source,
    warnings: &mut Warnings,
) -> FileAppearance {
    let mut appearance = FileAppearance::default();
    let mut with_faces =
        header.elements.iter().filter(|it| it.count > 0 && matches!(&*it.name, "face" | "tristrips"));
    // Only where one element has all the faces are its rows their numbers.
    let element = with_faces.clone().next().filter(|it| it.name == "face" && with_faces.clone().count() == 1);
    let mut faces = Faces::default();
    if let Some(element) = element.filter(|element| element.properties.iter().any(|it| is_read(it, element)))
    {
        let read = match header.encoding {
            Some(Encoding::Binary(order)) => {
                faces.read(&mut BinaryRows { file, offset: body, order }, header, element, source)
            }
            _ => {
                let mut rows = TextRows { scanner: Scanner::new(file), first_surplus: None };
                rows.scanner.advance(body);
                faces.read(&mut rows, header, element, source)
            }
        };
        if let Err(diagnostic) = read {
            warnings.add("faces", || diagnostic.at("skipped the faces' texture coordinates and colours"));
            faces = Faces::default();
        }
    }
    for owner in &mut with_faces {
        let is_unread = |&(column, property): &(usize, &Property)| {
            Some(column) != corner_column(owner) && !(element.is_some() && is_read(property, owner))
        };
        let unread = owner.properties.iter().enumerate().filter(is_unread);
        appearance.unread.extend(unread.map(|(_, it)| format!("the faces' {}", quote(it.name.as_bytes()))));
    }

    let Faces { corners, uvs, colors, texture_numbers } = faces;
    let mut mesh = MeshAppearance { corners, ..MeshAppearance::of_table(table, uvs.is_empty()) };
    let primitive = &mut mesh.primitives[0];
    let color_set = usize::from(primitive.attribute(&Semantic::Color(0)).is_some());
    primitive.attributes.extend(Attribute::new(Semantic::Uv(0), Domain::Corner(0), uvs));
    primitive.attributes.extend(Attribute::new(Semantic::Color(color_set), Domain::Face, colors));

    let library = &mut appearance.library;
    for path in header.comments.iter().filter_map(|comment| texture_file(comment)) {
        let image = library.add_image(path, source, warnings);
        let pbr = json!({"metallicFactor": 0, "baseColorTexture": {"index": library.add_texture(image, Wrap::Repeat)}});
        library.add_material(json!({"name": ImageFile::name_in(path), "pbrMetallicRoughness": pbr}), None);
    }
    let material =
        |number: f64| (0.0..library.materials.len() as f64).contains(&number).then_some(number as usize);
    mesh.face_materials.set_from(0, material(0.0));
    (0..)
        .zip(texture_numbers)
        .for_each(|(face, number)| mesh.face_materials.set_from(face, material(number)));
    appearance.meshes.push(Arc::new(mesh));
    appearance
}

/// The image that a whole comment line names, if it does.
pub(crate) fn texture_file(comment: &str) -> Option<&str> {
    let (_, text) = comment.split_once(char::is_whitespace)?;
    let (word, path) = text.trim().split_once(char::is_whitespace)?;
    word.eq_ignore_ascii_case("TextureFile").then(|| path.trim().trim_matches('"'))
}

fn is_read(property: &Property, element: &Element) -> bool {
    let has = |name: &&str| element.properties.iter().any(|other| other.name == *name);
    match property.length {
        Some(_) => property.name == "texcoord",
        None => {
            property.name == "texnumber" || COLORS.contains(&&*property.name) && COLORS[..3].iter().all(has)
        }
    }
}

impl Faces {
    fn read<R: Rows>(
        &mut self,
        rows: &mut R,
        header: &Header,
        faces: &Element,
        source: &Source,
    ) -> Result<()> {
        for element in header.elements.iter().take_while(|&element| !std::ptr::eq(element, faces)) {
            rows.each_row(element, &source.progress, |rows| {
                element.properties.iter().try_for_each(|it| rows.skip(it))
            })?;
        }
        let corner_column = corner_column(faces);
        let is_read = Vec::from_iter(faces.properties.iter().map(|property| is_read(property, faces)));
        let (mut vertices, mut uvs) = (Vec::new(), Vec::new());
        rows.each_row(faces, &source.progress, |rows| {
            let (mut color, mut has_uvs) = (None, false);
            for (column, property) in faces.properties.iter().enumerate() {
                if Some(column) == corner_column {
                    read_list(rows, property, &mut vertices)?;
                } else if !is_read[column] {
                    rows.skip(property)?;
                } else if property.length.is_some() {
                    has_uvs = read_list(rows, property, &mut uvs).map(|()| true)?;
                } else if let Some(channel) = COLORS.iter().position(|&name| name == property.name) {
                    let white = if property.value.is_float() { 1.0 } else { 255.0 };
                    let value = (rows.value(property.value)? / white).clamp(0.0, 1.0) as f32;
                    color.get_or_insert([1.0; 4])[channel] =
                        if channel < 3 { srgb::to_linear(value) } else { value };
                } else {
                    self.texture_numbers.push(rows.value(property.value)?);
                }
            }
            self.colors.extend(color);
            if has_uvs {
                for (&vertex, &[u, v]) in vertices.iter().zip(uvs.as_chunks().0) {
                    self.corners.push(vertex as u32, [self.uvs.len() as u32, Corners::NONE]);
                    self.uvs.push([u as f32, 1.0 - v as f32]);
                }
                self.corners.close_face();
            }
            Ok(())
        })
    }
}

fn read_list(rows: &mut impl Rows, property: &Property, list: &mut Vec<f64>) -> Result<()> {
    list.clear();
    (0..rows.length(property)?).try_for_each(|_| rows.value(property.value).map(|value| list.push(value)))
}
