//! The group of each face: its feature id in a file that has any, and otherwise its material.
//!
//! Groups only label faces, so what cannot be read of them is a warning.

use std::borrow::Cow;

use serde_json::Value;

use super::buffers::Buffers;
use super::primitive::PrimitiveReader;
use super::schema::{Document, Mesh, Primitive, Uint, index_in};
use super::vertices::PrimitiveVertices;
use crate::description::{Grouping, GroupingKind, Polygons};
use crate::error::{Result, diagnostic};
use crate::warning::Warnings;

/// The group of a face that has no feature id, in a mesh where others have.
const NO_FEATURE: u32 = u32::MAX;

pub(super) fn grouping(buffers: &Buffers, warnings: &mut Warnings) -> Grouping {
    let Document { meshes, materials, extensions, .. } = buffers.document;
    if meshes.iter().flat_map(|mesh| &mesh.primitives).all(|it| feature_attribute(it).is_none()) {
        let names = materials.iter().map(|material| material.name.as_str().unwrap_or_default().to_owned());
        return Grouping { kind: GroupingKind::Materials, name_tables: vec![names.collect()] };
    }
    let tables = extensions.metadata["propertyTables"].as_array().into_iter().flatten();
    let name_tables = tables.enumerate().map(|(index, table)| {
        feature_names(buffers, table).unwrap_or_else(|diagnostic| {
            warnings.add("feature names", || {
                diagnostic.at("skipped its features' names").at(format_args!("property table {index}"))
            });
            Vec::new()
        })
    });
    Grouping { kind: GroupingKind::Elements, name_tables: name_tables.collect() }
}

/// `None` if a mesh has no groups. Otherwise which of the file's tables has their names, if any does.
pub(super) fn name_table(mesh: &Mesh, kind: GroupingKind) -> Option<Option<usize>> {
    let mut primitives = mesh.primitives.iter();
    match kind {
        GroupingKind::Materials => primitives.any(|it| it.material.is_some()).then_some(Some(0)),
        GroupingKind::Elements => {
            let first = primitives.find(|it| feature_attribute(it).is_some())?;
            Some(feature_set(first).and_then(|set| index_in(&set["propertyTable"])))
        }
    }
}

/// Appends the groups of the polygons that a primitive has just added.
pub(super) fn add(
    reader: &PrimitiveReader,
    kind: GroupingKind,
    vertices: &PrimitiveVertices,
    polygons: &Polygons,
    groups: &mut Vec<u32>,
) -> Result<()> {
    let first = groups.len();
    let common = match kind {
        GroupingKind::Materials => {
            reader.primitive.material.map_or(reader.buffers.document.materials.len(), |it| it.0) as u32
        }
        GroupingKind::Elements => NO_FEATURE,
    };
    groups.resize(polygons.len(), common);
    let Some(name) = feature_attribute(reader.primitive) else { return Ok(()) };
    let Some(ids) = reader.attribute::<1>(&name, vertices.source_count)? else { return Ok(()) };
    let mut wrong = None;
    for (face, group) in groups.iter_mut().enumerate().skip(first) {
        let vertex = vertices.kept[(polygons.get(face)[0] - vertices.first) as usize];
        // Compression may have moved an id that is a float.
        match ids.get(vertex as usize)[0].round() {
            id if (0.0..=u32::MAX.into()).contains(&id) => *group = id as u32,
            id => wrong = wrong.or(Some(diagnostic!("{name}: element {vertex} is {id}, which is no id"))),
        }
    }
    wrong.map_or(Ok(()), Err)
}

/// The first of `EXT_mesh_features`'s sets of ids that is an attribute.
fn feature_set(primitive: &Primitive) -> Option<&Value> {
    primitive.extensions.features["featureIds"].as_array()?.iter().find(|set| set["attribute"].is_number())
}

fn feature_attribute(primitive: &Primitive) -> Option<Cow<'static, str>> {
    let number = feature_set(primitive).and_then(|set| index_in(&set["attribute"]));
    let declared = number.map(|number| Cow::from(format!("_FEATURE_ID_{number}")));
    let mut names = declared.into_iter().chain(["_BATCHID", "_FEATURE_ID_0"].map(Cow::from));
    names.find(|name| primitive.attributes.get(name).is_some())
}

/// The strings of a property table's `name`, in any letter case.
fn feature_names(buffers: &Buffers, table: &Value) -> Result<Vec<String>> {
    let mut properties = table["properties"].as_object().into_iter().flatten();
    let Some((_, property)) = properties.find(|(key, _)| key.eq_ignore_ascii_case("name")) else {
        return Ok(Vec::new());
    };
    let (Some(values), Some(offsets), None) =
        (index_in(&property["values"]), index_in(&property["stringOffsets"]), property.get("arrayOffsets"))
    else {
        return Ok(Vec::new());
    };
    let size = match property["stringOffsetType"].as_str() {
        Some("UINT8") => 1,
        Some("UINT16") => 2,
        Some("UINT64") => 8,
        _ => 4,
    };
    let (text, offsets) = (buffers.view(Uint(values))?.bytes, buffers.view(Uint(offsets))?.bytes);
    let count = index_in(&table["count"]).unwrap_or(0).min(offsets.len() / size);
    buffers
        .budget()
        .spend_decoded(count.saturating_mul(size_of::<String>()).saturating_add(text.len()), 1)?;
    let offset = |row: usize| {
        let bytes = offsets.get(row * size..(row + 1) * size)?;
        usize::try_from(bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))).ok()
    };
    let name = |row| Some(String::from_utf8_lossy(text.get(offset(row)?..offset(row + 1)?)?).into_owned());
    (0..count)
        .map(|row| name(row).ok_or_else(|| diagnostic!("name {row} is outside its buffer view")))
        .collect()
}
