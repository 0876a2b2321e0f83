//! Texture coordinates, normals, colours and the use of materials, in a second pass that a load for picking never makes.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::materials::Palette;
use super::{corners, library};
use crate::appearance::{Attribute, Corners, Domain, FileAppearance, MeshAppearance, Primitive, Semantic};
use crate::error::diagnostic;
use crate::source::Source;
use crate::srgb;
use crate::text::{Keyword, Scanner, decode_lossy};
use crate::warning::Warnings;

#[derive(Default)]
struct Pass {
    mesh: MeshAppearance,
    vertex_count: usize,
    /// Up to the last vertex that has a colour. The others are NaN.
    colors: Vec<[f32; 4]>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    /// The names of materials, in the order of their first use.
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    material: Option<usize>,
    has_smoothing_groups: bool,
    /// Those of the vertices of lines and points.
    vertex_materials: BTreeMap<u32, Option<usize>>,
}

/// The first pass has accepted the text, and has made `mesh_count` meshes of it.
pub(super) fn read(
    text: &[u8],
    palette: &Palette,
    mesh_count: usize,
    source: &Source,
    warnings: &mut Warnings,
) -> FileAppearance {
    let (mut pass, mut scanner) = (Pass::default(), Scanner::new(text));
    while scanner.seek_word() {
        if !pass.statement(&mut scanner) {
            warnings.add_at("skipped a `vt` or `vn` that is not finite numbers", || scanner.location());
        }
        scanner.skip_line();
    }
    // Normals say all that smoothing groups do.
    let loses_smoothing = pass.has_smoothing_groups && pass.normals.is_empty();
    let Pass { mut mesh, vertex_count, colors, uvs, normals, names, vertex_materials, .. } = pass;
    for (slot, (keyword, count)) in [("vt", uvs.len()), ("vn", normals.len())].into_iter().enumerate() {
        if let Some(row) = mesh.corners.last_row(slot).filter(|&row| row >= count) {
            warnings.add(keyword, || {
                diagnostic!("a face uses `{keyword}` {}, but the file has {count}", row + 1)
            });
        }
    }
    if uvs.is_empty() && normals.is_empty() {
        mesh.corners = Corners::default();
    }
    let attributes = [
        Attribute::new(Semantic::Normal, Domain::Corner(1), normals),
        Attribute::new(Semantic::Uv(0), Domain::Corner(0), uvs),
        Attribute::new(Semantic::Color(0), Domain::Vertex, linear(colors, vertex_count)),
    ];
    mesh.primitives
        .push(Primitive { attributes: attributes.into_iter().flatten().collect(), ..Primitive::default() });
    vertex_materials
        .into_iter()
        .for_each(|(vertex, material)| mesh.vertex_materials.set_from(vertex, material));
    FileAppearance {
        meshes: std::iter::repeat_n(Arc::new(mesh), mesh_count).collect(),
        library: library::build(&names, palette, source, warnings),
        unread: loses_smoothing.then(|| "smoothing groups".into()).into_iter().collect(),
        ..FileAppearance::default()
    }
}

impl Pass {
    /// Says whether its numbers could be read.
    fn statement(&mut self, scanner: &mut Scanner) -> bool {
        // Vertices and faces are counted by just the words that the first pass takes for them.
        match scanner.word() {
            b"v" | b"V" => self.vertex(scanner),
            b"f" | b"F" | b"fo" => self.face(scanner),
            b"l" | b"L" | b"p" | b"P" => {
                while scanner.has_word() {
                    let [vertex] = corners::indices(scanner.word(), [self.vertex_count]);
                    self.vertex_materials.extend(vertex.map(|vertex| (vertex as u32, self.material)));
                }
            }
            word => match Keyword::new(word).as_bytes() {
                b"vt" => {
                    let uv = corners::uv(scanner);
                    self.uvs.push(uv.map_or([f32::NAN; 2], |[u, v]| [u, 1.0 - v]));
                    return uv.is_some();
                }
                b"vn" => {
                    let normal = [(); 3].map(|()| scanner.number().map_or(f32::NAN, |x| x as f32));
                    self.normals.push(normal);
                    return normal.iter().all(|x| x.is_finite());
                }
                b"s" => {
                    let group = Keyword::new(scanner.word());
                    self.has_smoothing_groups |= !matches!(group.as_bytes(), b"" | b"0" | b"off");
                }
                b"usemtl" => self.use_material(decode_lossy(&scanner.name())),
                _ => {}
            },
        }
        true
    }

    fn vertex(&mut self, scanner: &mut Scanner) {
        let (mut color, mut count) = ([f32::NAN; 4], 0);
        (0..3).for_each(|_| _ = scanner.word());
        while count < color.len() && scanner.has_word() {
            color[count] = scanner.number().map_or(f32::NAN, |x| x as f32);
            count += 1;
        }
        // A single number is a weight.
        if count >= 3 {
            self.colors.resize(self.vertex_count, [f32::NAN; 4]);
            self.colors.push(color);
        }
        self.vertex_count += 1;
    }

    fn face(&mut self, scanner: &mut Scanner) {
        let MeshAppearance { corners, face_materials, .. } = &mut self.mesh;
        face_materials.set_from(corners.face_count() as u32, self.material);
        while scanner.has_word() {
            let known = [self.vertex_count, self.uvs.len(), self.normals.len()];
            let [vertex, uv, normal] = corners::indices(scanner.word(), known)
                .map(|index| index.and_then(|index| index.try_into().ok()).unwrap_or(Corners::NONE));
            corners.push(vertex, [uv, normal]);
        }
        corners.close_face();
    }

    fn use_material(&mut self, name: String) {
        self.material = (!name.is_empty()).then(|| {
            *self.numbers.entry(name).or_insert_with_key(|name| {
                self.names.push(name.clone());
                self.names.len() - 1
            })
        });
    }
}

/// Files have sRGB, from 0 to 1 or to 255. If any vertex has a colour, the others are white.
fn linear(mut colors: Vec<[f32; 4]>, vertex_count: usize) -> Vec<[f32; 4]> {
    if !colors.is_empty() {
        colors.resize(vertex_count, [f32::NAN; 4]);
    }
    // Rounding leaves some values a little above 1.
    let white = if colors.as_flattened().iter().any(|&value| value >= 2.0) { 255.0 } else { 1.0 };
    for color in &mut colors {
        *color = color.map(|value| if value.is_nan() { 1.0 } else { (value / white).clamp(0.0, 1.0) });
        color[..3].iter_mut().for_each(|value| *value = srgb::to_linear(*value));
    }
    colors
}
