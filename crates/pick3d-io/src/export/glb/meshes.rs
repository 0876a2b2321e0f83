//! Cuts exported elements into glTF's primitives, each with one material and one value of each attribute at a vertex.

use std::collections::BTreeMap;

use glam::DVec3;
use serde_json::{Value, json};

use super::container::Glb;
use super::materials::MaterialCopier;
use crate::appearance::{Attribute, Domain, Semantic};
use crate::export::faces::{ElementKind, ExportedMesh};
use crate::export::losses::Losses;

/// What the elements of one primitive have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Signature {
    /// The file's primitive that they are from.
    source: usize,
    material: Option<usize>,
    /// A bit for each attribute of that which all their corners have.
    attributes: u64,
}

/// An element, and one of its positions.
type Corner = (usize, u32);

pub(super) fn primitives(
    mesh: &ExportedMesh,
    origin: DVec3,
    file: &mut Glb,
    materials: &mut MaterialCopier,
    losses: &mut Losses,
) -> Vec<Value> {
    let mut batches: BTreeMap<Signature, Vec<Corner>> = BTreeMap::new();
    for (element, corners) in mesh.elements().enumerate() {
        let (source, attributes) = mesh.attributes(corners[0]);
        let has = |it: &Attribute| corners.iter().all(|&at| mesh.value(&it.semantic, element, at).is_some());
        let attributes = attributes.iter().rfold(0, |bits, attribute| bits << 1 | u64::from(has(attribute)));
        let signature = Signature { source, material: mesh.material(element), attributes };
        batches.entry(signature).or_default().extend(corners.iter().map(|&position| (element, position)));
    }
    let primitive = |(signature, corners): (Signature, Vec<Corner>)| {
        let all = mesh.attributes(corners[0].1).1.iter().enumerate();
        let attributes: Vec<_> =
            all.filter(|(bit, _)| signature.attributes >> bit & 1 == 1).map(|it| it.1).collect();
        let (vertices, indices) = weld(mesh, &corners, &attributes);

        let positions =
            vertices.iter().flat_map(|it| (mesh.positions[it.1 as usize] - origin).as_vec3().to_array());
        let mut accessors = json!({"POSITION": file.add_floats(&Vec::from_iter(positions), 3, true)});
        for attribute in &attributes {
            let values = Vec::from_iter(vertices.iter().flat_map(|&corner| row(mesh, attribute, corner)));
            accessors[attribute.semantic.to_string()] =
                file.add_floats(&values, attribute.width, false).into();
        }
        let mut primitive = match mesh.kind {
            ElementKind::Face => json!({"indices": file.add_indices(&indices)}),
            ElementKind::Line => json!({"indices": file.add_indices(&indices), "mode": 1}),
            ElementKind::Point => json!({"mode": 0}),
        };
        if let Some((material, has_texture)) =
            signature.material.map(|index| materials.copy(index, file, losses))
        {
            primitive["material"] = material.into();
            // OBJ lets a face have a texture and no coordinates for it, and glTF does not.
            if has_texture && accessors.get("TEXCOORD_0").is_none() {
                accessors["TEXCOORD_0"] = file.add_floats(&vec![0.0; 2 * vertices.len()], 2, false).into();
            }
        } else if accessors.get("TEXCOORD_0").is_some() {
            // Some readers drop the texture coordinates of a primitive that has no material.
            primitive["material"] = materials.plain(file).into();
        }
        primitive["attributes"] = accessors;
        primitive
    };
    batches.into_iter().map(primitive).collect()
}

/// Whether its groups are in an attribute that is read as such again.
pub(super) fn has_feature_ids(mesh: &ExportedMesh) -> bool {
    let is_id = |name: &str| name == "_BATCHID" || name == "_FEATURE_ID_0";
    mesh.all_attributes()
        .any(|attribute| matches!(&attribute.semantic, Semantic::Custom(name) if is_id(name)))
}

/// Gives one corner for each vertex, and each corner's vertex. Corners share a vertex where their position and all
/// their values are the same, and vertices keep the order of their positions.
fn weld(mesh: &ExportedMesh, corners: &[Corner], attributes: &[&Attribute]) -> (Vec<Corner>, Vec<u32>) {
    let varying: Vec<_> = attributes.iter().filter(|attribute| attribute.domain != Domain::Vertex).collect();
    let width: usize = varying.iter().map(|attribute| attribute.width).sum();
    let of_corner = |&corner| varying.iter().flat_map(move |attribute| row(mesh, attribute, corner));
    let bits: Vec<u32> = corners.iter().flat_map(of_corner).map(f32::to_bits).collect();
    let key = |corner: usize| (corners[corner].1, &bits[corner * width..][..width]);

    let mut order = Vec::from_iter(0..corners.len());
    order.sort_unstable_by_key(|&corner| key(corner));
    let (mut vertices, mut indices) = (Vec::new(), vec![0; corners.len()]);
    for equal in order.chunk_by(|&a, &b| key(a) == key(b)) {
        equal.iter().for_each(|&corner| indices[corner] = vertices.len() as u32);
        vertices.push(corners[equal[0]]);
    }
    (vertices, indices)
}

fn row(
    mesh: &ExportedMesh,
    attribute: &Attribute,
    (element, position): Corner,
) -> impl Iterator<Item = f32> + use<> {
    let mut value = mesh.value(&attribute.semantic, element, position).unwrap_or_default();
    // Files have normals of no length, mostly at faces of no area, and glTF allows none.
    if matches!(attribute.semantic, Semantic::Normal | Semantic::Tangent) && value[..3] == [0.0; 3] {
        let corners = mesh.element(element);
        let [a, b, c] = [0, 1, 2].map(|corner| mesh.positions[corners[corner % corners.len()] as usize]);
        let direction = if attribute.semantic == Semantic::Normal { (b - a).cross(c - a) } else { b - a };
        direction.normalize_or(DVec3::Z).as_vec3().write_to_slice(&mut value);
    }
    value.into_iter().take(attribute.width)
}
