//! Materials from MTL files. Nothing here stops a load.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::section::Section;
use super::texture::TextureMap;
use crate::description::Colors;
use crate::error::{Diagnostic, Result};
use crate::source::Source;
use crate::text::{self, Keyword, Scanner, decode_lossy, quote};
use crate::warning::Warnings;

#[derive(Default)]
pub(super) struct Material {
    color: Option<[f32; 3]>,
    pub(super) color_map: Option<TextureMap>,
    pub(super) opacity_map: Option<TextureMap>,
    /// All that defines it, if attributes were asked for.
    pub(super) statements: Vec<Statement>,
    /// The name of the file that has them.
    pub(super) library: String,
}

pub(super) struct Statement {
    pub(super) keyword: String,
    /// The rest of the line, up to the name of its image if it has one.
    pub(super) arguments: String,
    pub(super) map: Option<TextureMap>,
}

impl Statement {
    fn read(keyword: &[u8], rest: &[u8], library: &str) -> Self {
        let names_image = match Keyword::new(keyword).as_bytes() {
            b"map_aat" => false,
            b"bump" | b"disp" | b"decal" | b"refl" | b"norm" => true,
            other => other.starts_with(b"map_"),
        };
        let map = names_image.then(|| TextureMap::read(&mut Scanner::new(rest), library));
        let arguments = Scanner::new(map.as_ref().map_or(rest, |map| &rest[..map.options_length])).name();
        Self { keyword: decode_lossy(keyword), arguments: decode_lossy(&arguments), map }
    }
}

/// Materials by name.
pub(super) type Palette = HashMap<String, Material>;

pub(super) fn read(libraries: &[Cow<[u8]>], source: &Source, warnings: &mut Warnings) -> Palette {
    let mut palette = Palette::new();
    let mut seen = HashSet::new();
    for line in libraries.iter().map(|line| decode_lossy(line)) {
        for name in library_names(&line).filter(|name| seen.insert(name.to_string())) {
            if let Err(diagnostic) = read_library(name, source, &mut palette, warnings) {
                warnings.add("material library", || diagnostic.at("skipped a material library"));
            }
        }
    }
    palette
}

pub(super) fn colors(palette: &Palette, uses: &[Section]) -> Colors {
    let mut colors = Colors::default();
    for Section { before: [first_face, ..], name, .. } in uses {
        colors.set_from(
            *first_face as u32,
            palette.get(&decode_lossy(name)).and_then(|material| material.color),
        );
    }
    colors
}

/// Blanks part the names of libraries, but exporters also leave them within a name. So a name ends only at
/// a blank after `.mtl`.
fn library_names(line: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let blanks = line.match_indices([' ', '\t']).map(|(at, _)| at);
    let ends = blanks.filter(|&at| at >= 4 && line.as_bytes()[at - 4..at].eq_ignore_ascii_case(b".mtl"));
    ends.chain([line.len()])
        .map(move |end| line[std::mem::replace(&mut start, end)..end].trim().trim_matches('"'))
        .filter(|name| !name.is_empty())
}

fn read_library(name: &str, source: &Source, palette: &mut Palette, warnings: &mut Warnings) -> Result<()> {
    let in_library = |diagnostic: Diagnostic| diagnostic.at(quote(name.as_bytes()));
    let bytes = source.read_external(name, usize::MAX)?;
    let text = text::decode(&bytes).map_err(in_library)?;
    let mut scanner = Scanner::new(&text);
    let mut material = String::new();
    while scanner.seek_word() {
        let word = scanner.word();
        if source.with_attributes && !word.eq_ignore_ascii_case(b"newmtl") {
            let material = palette.entry(material.clone()).or_default();
            material.statements.push(Statement::read(word, scanner.rest(), name));
            name.clone_into(&mut material.library);
        }
        match Keyword::new(word).as_bytes() {
            b"newmtl" => material = decode_lossy(&scanner.name()),
            b"kd" => match color(&mut scanner) {
                Some(color) => palette.entry(material.clone()).or_default().color = Some(color),
                None => warnings.add("colour", || {
                    in_library(
                        Diagnostic::new("skipped a `Kd` that is not an RGB colour").at(scanner.location()),
                    )
                }),
            },
            b"map_kd" => {
                palette.entry(material.clone()).or_default().color_map =
                    Some(TextureMap::read(&mut scanner, name))
            }
            b"map_d" => {
                palette.entry(material.clone()).or_default().opacity_map =
                    Some(TextureMap::read(&mut scanner, name))
            }
            _ => {}
        }
        scanner.skip_comment();
    }
    Ok(())
}

/// Three numbers, or one for a grey.
pub(super) fn color(scanner: &mut Scanner) -> Option<[f32; 3]> {
    let red = scanner.number().ok()?;
    let color =
        if scanner.has_word() { [red, scanner.number().ok()?, scanner.number().ok()?] } else { [red; 3] };
    Some(color.map(|channel| channel as f32)).filter(|color| color.iter().all(|channel| channel.is_finite()))
}
