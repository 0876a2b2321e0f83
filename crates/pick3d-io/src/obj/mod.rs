//! Wavefront OBJ: one pass over the bytes, which allocates only to grow its arrays.

mod appearance;
mod corners;
mod groups;
mod library;
mod masks;
mod materials;
mod objects;
mod section;
mod texture;

use std::borrow::Cow;

use self::section::Section;
use crate::description::{
    Description, Elements, FaceGroups, MeshData, Positions, SourceMetadata, TOO_FEW_CORNERS, element_number,
};
use crate::error::{Result, diagnostic};
use crate::progress::PARSING;
use crate::source::Source;
use crate::text::{Keyword, Scanner, quote};
use crate::warning::Warnings;

pub(crate) fn read(
    text: &[u8],
    source: &Source,
    with_masks: bool,
    warnings: &mut Warnings,
) -> Result<Description> {
    let mut scanner = Scanner::new(text);
    let mut obj = Obj::default();
    source.progress.begin(PARSING, text.len());
    while scanner.seek_word() {
        source.advance_to(scanner.offset(), || [obj.positions.len(), obj.elements.len()])?;
        obj.statement(&mut scanner, warnings).map_err(|diagnostic| diagnostic.at(scanner.location()))?;
    }
    scanner.warn_of_decimal_commas(warnings);

    let vertex_count = obj.positions.len();
    if obj.max_forward_reference.number > vertex_count {
        let VertexReference { number, offset } = obj.max_forward_reference;
        let diagnostic = diagnostic!("uses vertex {number}, but the file has {vertex_count} vertices");
        return Err(diagnostic.at(scanner.location_of(offset)));
    }
    if vertex_count == 0 {
        return Err(diagnostic!("has no vertices (`v` lines), so it is not an OBJ model"));
    }

    if obj.elements.is_empty() {
        warnings.add("points", || {
            diagnostic!("the file has no faces or lines, so its vertices are read as points")
        });
        obj.read_vertices_as_points()?;
    }

    let palette = materials::read(&obj.libraries, source, warnings);
    obj.metadata.colors = materials::colors(&palette, &obj.materials);
    let parts = objects::parts(&obj.objects, &obj.groups, obj.elements.counts(), &source.stem());
    let (by_face, grouping) =
        groups::read(&obj.objects, &obj.groups, &obj.materials, obj.elements.polygons.len());
    obj.elements.groups = FaceGroups { by_face, name_table: Some(0) };
    let whole = MeshData::new(Positions::Double(obj.positions), obj.elements, obj.metadata);
    let mut description =
        Description::from_parts(whole.with_precision(scanner.precision()), parts, &source.budget)?;
    description.grouping = grouping;
    if source.with_attributes {
        let meshes = description.meshes.len();
        description.appearance = Some(Box::new(appearance::read(text, &palette, meshes, source, warnings)));
    }
    if with_masks {
        masks::add(text, &palette, &mut description, source, warnings);
    }
    Ok(description)
}

/// An element's use of a vertex, numbered from 1, and where it is in the text.
#[derive(Clone, Copy, Default)]
struct VertexReference {
    number: usize,
    offset: usize,
}

#[derive(Default)]
struct Obj<'a> {
    positions: Vec<[f64; 3]>,
    elements: Elements,
    metadata: SourceMetadata,
    /// Elements may come before their vertices, so the highest such number is checked at the end.
    max_forward_reference: VertexReference,
    objects: Vec<Section<'a>>,
    groups: Vec<Section<'a>>,
    materials: Vec<Section<'a>>,
    libraries: Vec<Cow<'a, [u8]>>,
}

impl<'a> Obj<'a> {
    #[inline]
    fn statement(&mut self, scanner: &mut Scanner<'a>, warnings: &mut Warnings) -> Result<()> {
        match scanner.word() {
            b"v" | b"V" => self.vertex(scanner),
            b"f" | b"F" | b"fo" => self.face(scanner, warnings),
            b"l" | b"L" => self.polyline(scanner, warnings),
            b"p" | b"P" => self.points(scanner),
            b"vt" | b"vn" => {
                scanner.skip_line();
                Ok(())
            }
            word => self.rare_statement(word, scanner, warnings),
        }
    }

    #[inline]
    fn vertex(&mut self, scanner: &mut Scanner) -> Result<()> {
        self.positions.push(scanner.position()?);
        // A weight or a colour may follow. Anything else is a sign of a lost line end.
        while scanner.has_word() {
            scanner.number()?;
        }
        Ok(())
    }

    #[inline]
    fn face(&mut self, scanner: &mut Scanner, warnings: &mut Warnings) -> Result<()> {
        while scanner.has_word() {
            let vertex = self.corner(scanner)?;
            self.elements.polygons.push_corner(vertex);
        }
        if !self.elements.polygons.close() {
            warnings.add_at(TOO_FEW_CORNERS, || scanner.location());
            self.metadata.faces.skip_before(element_number(self.elements.polygons.len())?);
        }
        Ok(())
    }

    fn polyline(&mut self, scanner: &mut Scanner, warnings: &mut Warnings) -> Result<()> {
        let known = self.elements.lines.len();
        let mut previous = None;
        while scanner.has_word() {
            let vertex = self.corner(scanner)?;
            self.elements.lines.extend(previous.replace(vertex).map(|previous| [previous, vertex]));
        }
        if self.elements.lines.len() == known {
            warnings.add_at("skipped a line with fewer than two vertices", || scanner.location());
        }
        Ok(())
    }

    fn points(&mut self, scanner: &mut Scanner) -> Result<()> {
        while scanner.has_word() {
            let vertex = self.corner(scanner)?;
            self.elements.points.push(vertex);
        }
        Ok(())
    }

    /// Scanners' software writes a cloud as bare vertices. Each belongs to the section above it.
    fn read_vertices_as_points(&mut self) -> Result<()> {
        self.elements.points.extend(0..element_number(self.positions.len())?);
        for section in self.objects.iter_mut().chain(&mut self.groups) {
            section.before = [0, 0, section.vertices_before];
        }
        Ok(())
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`, and gives the vertex, from 0.
    #[inline]
    fn corner(&mut self, scanner: &mut Scanner) -> Result<u32> {
        // More digits than these could overflow, and are no vertex's number.
        const MAX_DIGITS: usize = 18;
        let text = scanner.rest();
        let first_digit = usize::from(matches!(text[0], b'-' | b'+'));
        let (mut number, mut length) = (0u64, first_digit);
        while let Some(digit @ b'0'..=b'9') = text.get(length) {
            number = number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            length += 1;
        }
        let digits = length - first_digit;
        if text.get(length) == Some(&b'/') {
            length += text[length..].iter().take_while(|byte| matches!(byte, b'-' | b'/'..=b'9')).count();
        }
        if !(1..=MAX_DIGITS).contains(&digits) || !scanner.number_ends_after(length) {
            return Err(scanner.expected("a vertex number"));
        }
        scanner.advance(length);

        let (number, known) = (usize::try_from(number).unwrap_or(usize::MAX), self.positions.len());
        if number == 0 {
            return Err(diagnostic!("uses vertex 0, but OBJ counts vertices from 1"));
        }
        if text[0] == b'-' {
            let before = || diagnostic!("uses vertex -{number}, but only {known} vertices come before it");
            return element_number(known.checked_sub(number).ok_or_else(before)?);
        }
        if number > known && number > self.max_forward_reference.number {
            self.max_forward_reference = VertexReference { number, offset: scanner.offset() };
        }
        // A number that this cuts short is past the end, and is refused there.
        Ok((number - 1) as u32)
    }

    fn rare_statement(
        &mut self,
        word: &[u8],
        scanner: &mut Scanner<'a>,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let (before, vertices_before) = (self.elements.counts(), self.positions.len());
        let mut section = || Section { before, vertices_before, name: scanner.name() };
        match Keyword::new(word).as_bytes() {
            b"o" => self.objects.push(section()),
            b"g" => self.groups.push(section()),
            b"usemtl" => self.materials.push(section()),
            b"mtllib" => self.libraries.push(scanner.name()),
            b"curv" | b"curv2" | b"surf" => warnings
                .add_at("skipped a free-form curve or surface; export it as polygons", || scanner.location()),
            // These only shade faces, or describe the curves and surfaces above.
            b"vt" | b"vn" | b"vp" | b"s" | b"mg" | b"usemap" | b"maplib" | b"bevel" | b"c_interp"
            | b"d_interp" | b"lod" | b"shadow_obj" | b"trace_obj" | b"cstype" | b"deg" | b"bmat"
            | b"step" | b"parm" | b"trim" | b"hole" | b"scrv" | b"sp" | b"end" | b"con" | b"ctech"
            | b"stech" => {}
            _ if is_damaged_element(word) => {
                return Err(diagnostic!("expected `v` or `f`, found {}", quote(word)));
            }
            _ => warnings.add("unknown statement", || {
                diagnostic!("skipped the unknown statement {}", quote(word)).at(scanner.location())
            }),
        }
        scanner.skip_line();
        Ok(())
    }
}

/// Whether a word is `v` or `f` with something stuck to it, as in `"v` or `v1.5`. To skip such a line would
/// renumber every element after it.
fn is_damaged_element(word: &[u8]) -> bool {
    let mut runs = word.split(|byte| !byte.is_ascii_alphabetic()).filter(|letters| !letters.is_empty());
    matches!(runs.next(), Some(b"v" | b"f" | b"V" | b"F"))
}
