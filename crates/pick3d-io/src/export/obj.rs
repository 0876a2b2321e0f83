//! Faces, lines and points as OBJ.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use pick3d::Geometry;

use super::Export;
use super::faces::{ElementKind, ExportedMesh};
use super::losses::Losses;
use super::mtl::{self, MaterialNames, plain_name};
use super::side_files::SideFiles;
use crate::appearance::{MaterialLibrary, Semantic};
use crate::error::Error;
use crate::srgb;

pub(super) fn save(
    export: &Export,
    meshes: &[ExportedMesh],
    library: &MaterialLibrary,
    mut files: SideFiles,
    losses: &mut Losses,
) -> Result<(), Error> {
    let mut used = BTreeSet::new();
    for mesh in meshes {
        used.extend((0..mesh.elements().len()).map(|element| mesh.material(element)));
    }
    let names = MaterialNames::new(&used, library);
    let mtl = used.iter().any(Option::is_some).then(|| {
        let text = mtl::text(&names, library, &mut files, losses);
        files.add_mtl(text.into_bytes())
    });
    for mesh in meshes {
        let uv_sets = mesh.uv_sets();
        losses.add_attributes(mesh, |semantic| match semantic {
            Semantic::Color(0) => true,
            Semantic::Normal => mesh.kind == ElementKind::Face,
            Semantic::Uv(set) => mesh.kind == ElementKind::Face && uv_sets.contains(set),
            _ => false,
        });
    }
    let has_colors =
        meshes.iter().flat_map(ExportedMesh::all_attributes).any(|it| it.semantic == Semantic::Color(0));
    files.save(|out| {
        mtl.iter().try_for_each(|name| writeln!(out, "mtllib {name}"))?;
        let names = mtl.is_some().then_some(&names);
        let mut writer = Writer { export, out, names, has_colors, material: None, counts: [0; 3] };
        // The faces, lines and points of one of the file's objects are one object again.
        let owner = |mesh: &ExportedMesh| export.owner(mesh.object.id());
        let mut meshes = Vec::from_iter(meshes);
        meshes.sort_by_key(|mesh| owner(mesh));
        meshes.chunk_by(|a, b| owner(a) == owner(b)).try_for_each(|pieces| writer.object(pieces, losses))
    })
}

struct Writer<'a> {
    export: &'a Export<'a, 'a>,
    out: &'a mut dyn Write,
    names: Option<&'a MaterialNames>,
    /// Readers expect a colour at every vertex or at none.
    has_colors: bool,
    /// That of the last `usemtl` in this object.
    material: Option<Option<usize>>,
    /// How many `v`, `vt` and `vn` have been written.
    counts: [usize; 3],
}

impl Writer<'_> {
    fn object(&mut self, pieces: &[&ExportedMesh], losses: &mut Losses) -> io::Result<()> {
        let first = pieces[0].object;
        let name = plain_name(first.name()).unwrap_or_else(|| format!("object {}", first.id().index()));
        writeln!(self.out, "o {name}")?;
        self.material = None;
        pieces.iter().try_for_each(|mesh| self.mesh(mesh, losses))
    }

    fn mesh(&mut self, mesh: &ExportedMesh, losses: &mut Losses) -> io::Result<()> {
        let (id, first) = (mesh.object.id(), self.counts[0] + 1);
        self.vertices(mesh, losses)?;
        let uvs = self.shared("vt", 1, mesh, |element, position| mesh.plain_uv(element, position, true))?;
        let normals = self.shared("vn", 2, mesh, |element, position| {
            mesh.value(&Semantic::Normal, element, position).map(|[x, y, z, _]| [x, y, z])
        })?;

        let groups = match mesh.object.picked_geometry() {
            Some(Geometry::Mesh(geometry)) if self.export.has_own_groups(mesh) => Some(geometry),
            _ => None,
        };
        let (mut last_group, mut numbers) = (None, uvs.into_iter().zip(normals));
        for (element, corners) in mesh.elements().enumerate() {
            let group = groups.and_then(|geometry| geometry.group_of(mesh.faces[element]));
            if let Some(group) = group.filter(|&group| last_group.replace(group) != Some(group)) {
                let name = self.export.model.and_then(|model| plain_name(model.group_name(id, group)?));
                writeln!(self.out, "g {}", name.unwrap_or_else(|| format!("group_{group}")))?;
            }
            let material = mesh.material(element);
            if let Some(names) = self.names.filter(|_| self.material.replace(material) != Some(material)) {
                writeln!(self.out, "usemtl {}", names.get(material))?;
            }
            self.out.write_all(match mesh.kind {
                ElementKind::Face => b"f",
                ElementKind::Line => b"l",
                ElementKind::Point => b"p",
            })?;
            for &corner in corners {
                let vertex = first + corner as usize;
                match numbers.next().unwrap_or_default() {
                    (0, 0) => write!(self.out, " {vertex}"),
                    (uv, 0) => write!(self.out, " {vertex}/{uv}"),
                    (0, normal) => write!(self.out, " {vertex}//{normal}"),
                    (uv, normal) => write!(self.out, " {vertex}/{uv}/{normal}"),
                }?;
            }
            writeln!(self.out)?;
        }
        Ok(())
    }

    fn vertices(&mut self, mesh: &ExportedMesh, losses: &mut Losses) -> io::Result<()> {
        let colors = self.has_colors.then(|| {
            mesh.by_vertex(|element, position| mesh.value(&Semantic::Color(0), element, position))
                .unwrap_or_else(|| {
                    losses.add("the colours of faces");
                    Vec::new()
                })
        });
        if colors.iter().flatten().flatten().any(|color| color[3] < 1.0) {
            losses.add("the alpha of vertex colours");
        }
        for (index, position) in mesh.positions.iter().enumerate() {
            // The fewest digits that read back as the same number, with an exponent if that is long.
            write!(self.out, "v {:?} {:?} {:?}", position.x, position.y, position.z)?;
            if let Some(colors) = &colors {
                for &linear in &colors.get(index).copied().flatten().unwrap_or([1.0; 4])[..3] {
                    write!(self.out, " {:?}", (f64::from(srgb::from_linear(linear)) * 1e6).round() / 1e6)?;
                }
            }
            writeln!(self.out)?;
        }
        self.counts[0] += mesh.positions.len();
        Ok(())
    }

    /// Writes each distinct value of the faces' corners, and gives the number of each corner's, or 0. All the corners
    /// of a face have one, or none has.
    fn shared<const N: usize>(
        &mut self,
        keyword: &str,
        counter: usize,
        mesh: &ExportedMesh,
        value: impl Fn(usize, u32) -> Option<[f32; N]>,
    ) -> io::Result<Vec<usize>> {
        let (mut numbers, mut known) = (Vec::new(), HashMap::new());
        if mesh.kind != ElementKind::Face || mesh.shading.is_none() {
            return Ok(numbers);
        }
        for (element, corners) in mesh.elements().enumerate() {
            let end = numbers.len() + corners.len();
            let values: Option<Vec<_>> = corners.iter().map(|&position| value(element, position)).collect();
            for value in values.into_iter().flatten() {
                let next = self.counts[counter] + 1;
                let number = *known.entry(value.map(f32::to_bits)).or_insert(next);
                if number == next {
                    self.counts[counter] = next;
                    write!(self.out, "{keyword}")?;
                    value.iter().try_for_each(|x| write!(self.out, " {x:?}"))?;
                    writeln!(self.out)?;
                }
                numbers.push(number);
            }
            numbers.resize(end, 0);
        }
        Ok(numbers)
    }
}
