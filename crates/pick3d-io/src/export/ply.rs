//! Faces as binary PLY. Vertices are never split, so a closed mesh stays closed.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::faces::ExportedMesh;
use super::formats::count;
use super::losses::Losses;
use super::side_files::SideFiles;
use crate::appearance::{Domain, MaterialLibrary, Semantic};
use crate::error::Error;

use crate::ply::{texture_file, type_name};
use crate::scalar::ScalarType;
use crate::srgb;
use crate::table::{Column, Origin, Table};

/// For each mesh, the value at each of its positions.
type ByVertex<T> = Vec<Vec<Option<T>>>;

/// The properties that the file has.
struct Layout<'a> {
    meshes: &'a [ExportedMesh<'a>],
    library: &'a MaterialLibrary,
    normals: Option<ByVertex<[f32; 4]>>,
    colors: Option<ByVertex<[f32; 4]>>,
    uvs: Option<ByVertex<[f32; 2]>>,
    /// Whether faces have the texture coordinates, as MeshLab writes them.
    has_corner_uvs: bool,
    /// Whether faces differ in their textures.
    has_texture_numbers: bool,
    face_colors: Option<Semantic>,
    /// The table of the PLY file that all the meshes are from, and the columns that are copied from it as they are.
    table: Option<&'a Table>,
    columns: Vec<(&'a Column, ScalarType)>,
    /// Each image's `texnumber` and file.
    images: BTreeMap<usize, (i32, String)>,
}

pub(super) fn save(
    meshes: &[ExportedMesh],

    library: &MaterialLibrary,
    mut files: SideFiles,
    losses: &mut Losses,
) -> Result<(), Error> {
    let is_shared =
        |table: &&Table| meshes.iter().all(|mesh| mesh.table().is_some_and(|it| std::ptr::eq(it, *table)));
    let table = meshes[0].table().filter(is_shared);
    let columns = meshes[0].other_columns().filter(|_| table.is_some()).filter_map(|it| Some((it, it.kind?)));
    for mesh in meshes {
        losses.add_columns(mesh.other_columns().filter(|column| table.is_none() || column.kind.is_none()));
    }

    let (mut images, mut last) = (BTreeMap::new(), None);
    for material in meshes.iter().flat_map(ExportedMesh::materials).filter(|&it| last.replace(it) != Some(it))
    {
        let material = &library.materials[material];
        if table.is_none() {
            losses.add("materials (only their base colour textures are saved)");
        }
        let image = material.texture.as_ref().map(|texture| texture.image);
        images.extend(image.and_then(|image| Some((image, (0, files.add_image(image)?.to_owned())))));
    }
    images.values_mut().zip(0..).for_each(|(image, number)| image.0 = number);

    let attributes: Vec<_> = meshes.iter().flat_map(ExportedMesh::all_attributes).collect();
    let has = |semantic: &Semantic| attributes.iter().any(|attribute| attribute.semantic == *semantic);
    let by_vertex = |semantic: Semantic| {
        let each = meshes.iter().map(|mesh| mesh.by_vertex(|element, at| mesh.value(&semantic, element, at)));
        has(&semantic).then(|| each.collect::<Option<ByVertex<_>>>())?
    };
    let face_colors = attributes.iter().find(|it| it.domain == Domain::Face).map(|it| it.semantic.clone());
    let has_uvs = attributes.iter().any(|attribute| matches!(attribute.semantic, Semantic::Uv(_)));
    let uvs =
        meshes.iter().map(|mesh| mesh.by_vertex(|element, position| mesh.plain_uv(element, position, false)));
    let uvs: Option<_> = (has_uvs && images.is_empty()).then(|| uvs.collect()).flatten();
    let mut layout = Layout {
        meshes,
        library,
        normals: by_vertex(Semantic::Normal).filter(|all| all.iter().flatten().all(Option::is_some)),
        colors: by_vertex(Semantic::Color(0))
            .filter(|_| table.is_none() && face_colors != Some(Semantic::Color(0))),
        table,
        columns: columns.collect(),
        has_corner_uvs: has_uvs && uvs.is_none(),
        uvs,
        face_colors,
        has_texture_numbers: false,
        images,
    };
    let is_plain =
        |mesh: &ExportedMesh| (0..mesh.elements().len()).all(|it| layout.texture_number(mesh, it) == Some(0));
    layout.has_texture_numbers = !layout.images.is_empty() && !meshes.iter().all(is_plain);
    if has(&Semantic::Normal) && layout.normals.is_none() {
        losses.add("normals, as not every vertex has just one");
    }
    for mesh in meshes {
        let uv_sets = mesh.uv_sets();
        losses.add_attributes(mesh, |semantic| match semantic {
            Semantic::Normal | Semantic::Color(0) => true,
            Semantic::Uv(set) => uv_sets.contains(set),
            _ => layout.face_colors.as_ref() == Some(semantic),
        });
    }
    files.save(|out| layout.write(out))
}

impl Layout<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let longest =
            self.meshes.iter().flat_map(ExportedMesh::elements).map(<[u32]>::len).max().unwrap_or(0);
        // Some readers take no other type of length than a byte.
        let is_short = u8::try_from(longest << usize::from(self.has_corner_uvs)).is_ok();
        let (length_type, length_size) = if is_short { ("uchar", 1) } else { ("uint", 4) };
        self.header(length_type, out)?;
        (0..self.meshes.len()).try_for_each(|mesh| self.vertices(mesh, out))?;
        let mut first = 0;
        for mesh in self.meshes {
            self.faces(mesh, first, length_size, out)?;
            first += mesh.positions.len() as u32;
        }
        Ok(())
    }

    fn header(&self, length_type: &str, out: &mut dyn Write) -> io::Result<()> {
        const COLOR: &str = "red green blue alpha";
        let properties = |out: &mut dyn Write, is_there: bool, kind: &str, names: &str| {
            names.split(' ').filter(|_| is_there).try_for_each(|name| writeln!(out, "property {kind} {name}"))
        };
        writeln!(out, "ply\nformat binary_little_endian 1.0")?;
        if let Some(Table { origin: Origin::Ply { comments }, .. }) = self.table {
            comments
                .iter()
                .filter(|line| texture_file(line).is_none())
                .try_for_each(|line| writeln!(out, "{line}"))?;
        }
        self.images.values().try_for_each(|(_, name)| writeln!(out, "comment TextureFile {name}"))?;
        writeln!(out, "element vertex {}", count(self.meshes.iter().map(|mesh| mesh.positions.len()))?)?;
        properties(out, true, "double", "x y z")?;
        properties(out, self.normals.is_some(), "float", "nx ny nz")?;
        properties(out, self.colors.is_some(), "uchar", COLOR)?;
        properties(out, self.uvs.is_some(), "float", "s t")?;
        for (column, kind) in &self.columns {
            writeln!(out, "property {} {}", type_name(*kind), column.name)?;
        }
        writeln!(out, "element face {}", count(self.meshes.iter().map(|mesh| mesh.elements().len()))?)?;
        properties(out, true, &format!("list {length_type} uint"), "vertex_indices")?;
        properties(out, self.has_corner_uvs, &format!("list {length_type} float"), "texcoord")?;
        properties(out, self.has_texture_numbers, "int", "texnumber")?;
        properties(out, self.face_colors.is_some(), "uchar", COLOR)?;
        writeln!(out, "end_header")
    }

    fn vertices(&self, mesh: usize, out: &mut dyn Write) -> io::Result<()> {
        let mut row = Vec::new();
        for (index, position) in self.meshes[mesh].positions.iter().enumerate() {
            out.write_all(position.to_array().map(f64::to_le_bytes).as_flattened())?;
            if let Some(normals) = &self.normals {
                out.write_all(
                    normals[mesh][index].unwrap_or_default().map(f32::to_le_bytes)[..3].as_flattened(),
                )?;
            }
            if let Some(colors) = &self.colors {
                out.write_all(&color_bytes(colors[mesh][index]))?;
            }
            if let Some(uvs) = &self.uvs {
                out.write_all(uvs[mesh][index].unwrap_or_default().map(f32::to_le_bytes).as_flattened())?;
            }
            if let Some(table) = self.table {
                let vertex = self.meshes[mesh].file_vertex(index as u32);
                row.clear();
                self.columns
                    .iter()
                    .for_each(|&(column, kind)| table.value(column, vertex).push_as(kind, &mut row));
                out.write_all(&row)?;
            }
        }
        Ok(())
    }

    fn faces(
        &self,
        mesh: &ExportedMesh,
        first: u32,
        length_size: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        for (element, corners) in mesh.elements().enumerate() {
            out.write_all(&(corners.len() as u32).to_le_bytes()[..length_size])?;
            corners.iter().try_for_each(|corner| out.write_all(&(first + corner).to_le_bytes()))?;
            if self.has_corner_uvs {
                out.write_all(&(2 * corners.len() as u32).to_le_bytes()[..length_size])?;
                for &position in corners {
                    let uv = mesh.plain_uv(element, position, false).unwrap_or_default();
                    out.write_all(uv.map(f32::to_le_bytes).as_flattened())?;
                }
            }
            if self.has_texture_numbers {
                out.write_all(&self.texture_number(mesh, element).unwrap_or(-1).to_le_bytes())?;
            }
            if let Some(semantic) = &self.face_colors {
                out.write_all(&color_bytes(mesh.value(semantic, element, corners[0])))?;
            }
        }
        Ok(())
    }

    fn texture_number(&self, mesh: &ExportedMesh, element: usize) -> Option<i32> {
        let texture = self.library.materials[mesh.material(element)?].texture.as_ref()?;
        Some(self.images.get(&texture.image)?.0)
    }
}

/// sRGB. A vertex that has no colour, beside others that have, is white.
fn color_bytes(linear: Option<[f32; 4]>) -> [u8; 4] {
    srgb::to_bytes(linear.unwrap_or([1.0; 4]))
}
