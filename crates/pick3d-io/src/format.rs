//! Recognises a file by its content.

use std::borrow::Cow;
use std::fmt;

use crate::error::{Diagnostic, Result, diagnostic};
use crate::points::Layout;
use crate::source::Source;
use crate::text::{self, Keyword, Scanner, starts_with_ignoring_case};
use crate::{ply, stl};

/// A file format that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront OBJ.
    Obj,
    /// STL, as text or binary.
    Stl,
    /// PLY, as text or binary.
    Ply,
    /// glTF 2 as JSON.
    Gltf,
    /// glTF 2 in its binary container.
    Glb,
    /// A list of points in text: CSV, XYZ or PTS.
    Points,
    /// A LAS point cloud.
    Las,
    /// The same, compressed.
    Laz,
    /// pick3d's own, which [`Model::bake`](crate::Model::bake) writes.
    Baked,
    /// A cloud of the Point Cloud Library.
    Pcd,
    /// ASTM E57 laser scans.
    E57,
    /// The 3D Manufacturing Format.
    #[doc(alias("3MF"))]
    ThreeMf,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Obj => "OBJ",
            Self::Stl => "STL",
            Self::Ply => "PLY",
            Self::Gltf => "glTF",
            Self::Glb => "GLB",
            Self::Points => "point list",
            Self::Las => "LAS",
            Self::Laz => "LAZ",
            Self::Baked => "baked",
            Self::Pcd => "PCD",
            Self::E57 => "E57",
            Self::ThreeMf => "3MF",
        })
    }
}

/// A file's bytes, decoded if they are text, and the reader that they are for.
pub(crate) enum Content<'a> {
    Obj(Cow<'a, [u8]>),
    TextStl(Cow<'a, [u8]>),
    BinaryStl(&'a [u8]),
    Ply(Cow<'a, [u8]>),
    Gltf(Cow<'a, [u8]>),
    Glb(&'a [u8]),
    Points(Cow<'a, [u8]>, Layout),
    Las(&'a [u8]),
    Pcd(Cow<'a, [u8]>),
    E57(&'a [u8]),
    ThreeMf(&'a [u8]),
}

const CONVERT: &str = "export it as glTF, OBJ, STL or PLY";
const UNPACK: &str = "unpack it, or export the model as glTF, OBJ, STL or PLY";
const DOWNLOAD: &str = "download the raw file, not the page that shows it";
const CHOOSE: &str = "give a glTF, OBJ, STL, PLY, CSV or LAS file";
const CONVERT_CLOUD: &str = "export it as LAS, PLY or XYZ";
const SAVE_AS_CSV: &str = "save its points as CSV";

const LIST_EXTENSIONS: [&str; 6] = ["csv", "tsv", "txt", "xyz", "pts", "asc"];

/// Formats that have no signature, or that of a mere container, by their extensions.
const OTHER_EXTENSIONS: &[(&[&str], &str, &str)] = &[
    (&["xlsx", "xlsm", "xls", "ods", "numbers"], "a spreadsheet", SAVE_AS_CSV),
    (&["dxf", "dwg"], "an AutoCAD drawing, which is not read", CONVERT),
    (&["igs", "iges"], "an IGES file, which is not read", CONVERT),
    (&["3ds", "max"], "a 3ds Max file, which is not read", CONVERT),
    (&["blend"], "a Blender file, which is not read", CONVERT),
    (&["skp"], "a SketchUp file, which is not read", CONVERT),
    (&["sldprt", "sldasm"], "a SolidWorks file, which is not read", CONVERT),
    (&["ptx"], "a PTX scan, which is not read", CONVERT_CLOUD),
];

/// How other files begin, what they are, and what to do about it. The first match counts.
const OTHER_FILES: &[(&str, &str, &str)] = &[
    ("version https://git-lfs", "a Git LFS pointer, not the model", "fetch it with `git lfs pull`"),
    ("<!doctype html", "an HTML page, not a model", DOWNLOAD),
    ("<html", "an HTML page, not a model", DOWNLOAD),
    ("<?xml", "an XML document, such as COLLADA or a server's error page", CHOOSE),
    ("<", "an HTML or XML document, not a model", DOWNLOAD),
    ("Kaydara FBX", "an FBX file, which is not read", CONVERT),
    ("; FBX", "an FBX file, which is not read", CONVERT),
    ("ISO-10303-21", "a STEP or IFC file, which is not read", CONVERT),
    ("BLENDER-v", "a Blender file, which is not read", CONVERT),
    ("PXR-USDC", "a USD file, which is not read", CONVERT),
    ("#usda", "a USD file, which is not read", CONVERT),
    ("#VRML", "a VRML file, which is not read", CONVERT),
    ("DRACO\x02", "a Draco file, which is not read", CONVERT),
    ("3D Geometry File Format", "a Rhino file, which is not read", CONVERT),
    ("Ogawa", "an Alembic file, which is not read", CONVERT),
    ("# vtk DataFile", "a VTK file, which is not read", CONVERT),
    ("$MeshFormat", "a Gmsh file, which is not read", CONVERT),
    ("ncols ", "an Esri grid, which is not read", CONVERT_CLOUD),
    ("Rar!", "a RAR archive", UNPACK),
    ("%PDF-", "a PDF document, not a model", CHOOSE),
    ("PK\x03\x04", "a ZIP archive, such as USDZ or XLSX", UNPACK),
];

pub(crate) fn recognise<'a>(bytes: &'a [u8], source: &Source) -> Result<Content<'a>> {
    // A binary STL has no signature, and its header may begin like any other file. Its size gives it away.
    if stl::has_exact_binary_size(bytes) {
        return Ok(Content::BinaryStl(bytes));
    }
    match bytes {
        [b'g', b'l', b'T', b'F', _, 0, ..] => return Ok(Content::Glb(bytes)),
        [b'L', b'A', b'S', b'F', rest @ ..] if rest.iter().take(100).any(|&byte| byte == 0) => {
            return Ok(Content::Las(bytes));
        }
        _ if bytes.starts_with(b"ASTM-E57") => return Ok(Content::E57(bytes)),
        _ if is_3mf(bytes, source) => return Ok(Content::ThreeMf(bytes)),
        _ if is_pcd(bytes) => return Ok(Content::Pcd(Cow::Borrowed(bytes))),
        [b'7', b'z', 0xBC, 0xAF, ..] => return Err(diagnostic!(Unsupported, "is a 7-Zip archive; {UNPACK}")),
        [0x1F, 0x8B, ..] => return Err(diagnostic!(Unsupported, "is compressed with gzip; {UNPACK}")),
        [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] => {
            return Err(diagnostic!(Unsupported, "is an image, not a model; {CHOOSE}"));
        }
        _ if stl::has_trailing_bytes(bytes, source.has_extension(&["stl"]))
            && text::decode(bytes).is_err() =>
        {
            return Ok(Content::BinaryStl(bytes));
        }
        _ if ply::is_binary(bytes) => return Ok(Content::Ply(Cow::Borrowed(bytes))),
        _ => {}
    }
    match text::decode(bytes) {
        Ok(text) => recognise_text(text, source),
        Err(not_text) => match other_file(bytes) {
            Some(other) => Err(other_extension(source).unwrap_or(other)),
            None if stl::may_be_binary(bytes, source.has_extension(&["stl"])) => {
                Ok(Content::BinaryStl(bytes))
            }
            None if other_extension(source).is_some() => Err(unknown(source)),
            // It starts as text, so the place where it stops being text is worth knowing.
            None if source.has_extension(&LIST_EXTENSIONS)
                || bytes.iter().take(32).all(|&byte| byte >= b'\t') =>
            {
                Err(not_text)
            }
            None => Err(unknown(source)),
        },
    }
}

fn recognise_text<'a>(text: Cow<'a, [u8]>, source: &Source) -> Result<Content<'a>> {
    let start = text.trim_ascii_start();
    if start.is_empty() {
        return Err(diagnostic!("is empty"));
    }
    if let Some(other) = other_file(start) {
        return Err(other);
    }
    if is_pcd(start) {
        return Ok(Content::Pcd(text));
    }
    // A point in braces starts with a number.
    if start
        .strip_prefix(b"{")
        .is_some_and(|rest| !matches!(rest.trim_ascii_start(), [b'+'..=b'9' | b'{', ..]))
    {
        return Ok(Content::Gltf(text));
    }
    // A point's label can be any word, `v` too.
    if source.has_extension(&LIST_EXTENSIONS)
        && let Some(layout) = Layout::of(&text, source.columns).filter(|layout| !layout.is_guessed())
    {
        return Ok(Content::Points(text, layout));
    }
    // The first line that only one format could have decides, so a title above it does no harm.
    let mut scanner = Scanner::new(&text);
    while scanner.seek_word() {
        match Keyword::new(scanner.word()).as_bytes() {
            b"ply" if !scanner.has_word() => return Ok(Content::Ply(text)),
            b"facet" | b"endsolid" => return Ok(Content::TextStl(text)),
            b"v" if scanner.number().is_ok() => return Ok(Content::Obj(text)),
            b"off" | b"coff" | b"noff" | b"cnoff" if !scanner.has_word() || scanner.number().is_ok() => {
                return Err(diagnostic!(Unsupported, "is an OFF file, which is not read; {CONVERT}"));
            }
            b"newmtl" if !source.has_extension(&["obj"]) => {
                return Err(diagnostic!(
                    Unsupported,
                    "is a material library; give the OBJ file that uses it"
                ));
            }
            _ => scanner.skip_comment(),
        }
    }
    if let Some(other) = other_extension(source) {
        Err(other)
    } else if let Some(layout) =
        Layout::of(&text, source.columns).filter(|layout| is_list(layout, start, source))
    {
        Ok(Content::Points(text, layout))
    } else if let Some(columns) = source.columns {
        let columns = text::quote(columns.join(",").as_bytes());
        Err(diagnostic!(
            InvalidRequest,
            "has no columns {columns} of numbers; give their names, or count them from 1"
        ))
    } else if starts_with_ignoring_case(start, "solid") {
        Ok(Content::TextStl(text))
    } else if source.has_extension(&["obj"]) {
        Ok(Content::Obj(text))
    } else {
        Err(unknown(source))
    }
}

/// A ZIP archive lists its parts' names as plain text.
fn is_3mf(bytes: &[u8], source: &Source) -> bool {
    bytes.starts_with(b"PK\x03\x04")
        && (source.has_extension(&["3mf"]) || memchr::memmem::rfind(bytes, b"3dmodel.model").is_some())
}

/// The comment that names the format may be left out, so this goes by the header's first keywords.
fn is_pcd(bytes: &[u8]) -> bool {
    let mut scanner = Scanner::new(&bytes[..bytes.len().min(4096)]);
    let mut keywords = std::iter::from_fn(|| {
        let word = scanner.seek_word().then(|| scanner.word())?;
        scanner.skip_comment();
        Some(word)
    });
    bytes.starts_with(b"# .PCD")
        || keywords.by_ref().take(2).any(|word| matches!(word, b"FIELDS" | b"COLUMNS"))
            && keywords.next() == Some(b"SIZE")
}

/// A damaged mesh has rows of numbers too, so a mesh's name or first word counts against a list with no header.
fn is_list(layout: &Layout, start: &[u8], source: &Source) -> bool {
    let is_mesh = source.has_extension(&["obj", "stl", "ply"])
        || (starts_with_ignoring_case(start, "solid") && !source.has_extension(&LIST_EXTENSIONS));
    !layout.is_guessed() || !is_mesh
}

fn other_extension(source: &Source) -> Option<Diagnostic> {
    let (_, what, advice) = OTHER_EXTENSIONS.iter().find(|other| source.has_extension(other.0))?;
    Some(diagnostic!(Unsupported, "is {what}; {advice}"))
}

fn other_file(start: &[u8]) -> Option<Diagnostic> {
    let (_, what, advice) = OTHER_FILES.iter().find(|other| starts_with_ignoring_case(start, other.0))?;
    Some(diagnostic!(Unsupported, "is {what}; {advice}"))
}

fn unknown(source: &Source) -> Diagnostic {
    other_extension(source).unwrap_or_else(|| match source.has_extension(&LIST_EXTENSIONS) {
        true => diagnostic!(
            Unsupported,
            "has no header that names x and y, and no rows of three numbers, so it is not a list of points"
        ),
        false => {
            diagnostic!(
                Unsupported,
                "is not an OBJ, STL, PLY, glTF, GLB, 3MF, CSV, XYZ, LAS, PCD, E57 or baked file, to judge by its content"
            )
        }
    })
}
