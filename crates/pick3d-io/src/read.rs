//! Hands a file's bytes to the reader for their format.

use crate::description::Description;
use crate::error::{Result, diagnostic};
use crate::format::{self, Content, Format};
use crate::source::Source;
use crate::warning::Warnings;
use crate::{gltf, las, obj, ply, points, stl};

pub(crate) fn read(
    bytes: &[u8],
    source: &Source,
    with_masks: bool,
    warnings: &mut Warnings,
) -> Result<(Format, Description)> {
    let (format, description) = match format::recognise(bytes, source)? {
        Content::Obj(text) => (Format::Obj, obj::read(&text, source, with_masks, warnings)?),
        Content::TextStl(text) => (Format::Stl, stl::read_text(&text, source, warnings)?),
        Content::BinaryStl(bytes) => (Format::Stl, stl::read_binary(bytes, source, warnings)?),
        Content::Ply(bytes) => (Format::Ply, ply::read(&bytes, source, warnings)?),
        Content::Gltf(json) => (Format::Gltf, gltf::read(&json, None, source, with_masks, warnings)?),
        Content::Glb(bytes) => (Format::Glb, gltf::read_glb(bytes, source, with_masks, warnings)?),
        Content::Points(text, layout) => {
            (Format::Points, points::read(bytes, &text, layout, source, warnings)?)
        }
        Content::Las(bytes) => las::read(bytes, source, warnings)?,
        #[cfg(feature = "pcd")]
        Content::Pcd(bytes) => (Format::Pcd, crate::pcd::read(&bytes, source, warnings)?),
        #[cfg(not(feature = "pcd"))]
        Content::Pcd(_bytes) => return Err(crate::error::needs_feature("PCD", "pcd")),
        #[cfg(feature = "e57")]
        Content::E57(bytes) => (Format::E57, crate::e57::read(bytes, source, warnings)?),
        #[cfg(not(feature = "e57"))]
        Content::E57(_bytes) => return Err(crate::error::needs_feature("E57", "e57")),
        #[cfg(feature = "3mf")]
        Content::ThreeMf(bytes) => (Format::ThreeMf, crate::three_mf::read(bytes, source, warnings)?),
        #[cfg(not(feature = "3mf"))]
        Content::ThreeMf(_bytes) => return Err(crate::error::needs_feature("3MF", "3mf")),
    };
    if source.columns.is_some() && format != Format::Points {
        warnings
            .add("columns", || diagnostic!("the option `columns` is for point lists, and this is {format}"));
    }
    description.check(&source.budget).map(|()| (format, description))
}
