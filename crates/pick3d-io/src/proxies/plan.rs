//! Makes the mesh that stands in for each object, in that object's space.

use std::collections::HashMap;

use glam::{DMat3, DMat4, DVec3};

use super::matching::{self, Matches};
use crate::budget::Budget;
use crate::description::{Description, MeshData, Node, Polygons, Positions, SourceMetadata, element_number};
use crate::error::{Diagnostic, Result};
use crate::text::quote;
use crate::warning::Warnings;

/// [`Proxies`](super::Proxies), in a description's numbers.
#[derive(Default)]
pub(crate) struct ProxyPlan {
    /// A node and a mesh.
    pub(crate) assignments: Vec<(usize, usize)>,
    pub(crate) sources: Vec<usize>,
    pub(crate) covered: Vec<usize>,
}

impl ProxyPlan {
    /// Adds to the description the meshes that it does not have yet.
    pub(crate) fn new(
        description: &mut Description,
        budget: &Budget,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let Matches { parts, covered } = matching::find(description, warnings);
        let mut plan = Self { covered, ..Self::default() };
        if parts.is_empty() {
            return Ok(plan);
        }
        let Description { nodes, meshes, motion, .. } = description;
        let deformed: HashMap<_, _> = motion.deformed.iter().map(|it| (it.node, it)).collect();
        // A proxy that cannot take its object's pose is copied without its rig.
        let bends_with = |part, object| {
            deformed.get(&part).zip(deformed.get(&object)).is_some_and(|(part, object)| {
                part.skeleton == object.skeleton && [0, object.weights.len()].contains(&part.weights.len())
            })
        };
        let mut worlds: Vec<DMat4> = Vec::with_capacity(nodes.len());
        for node in &*nodes {
            worlds.push(node.parent.map_or(DMat4::IDENTITY, |parent| worlds[parent]) * transform(node));
        }
        // Instances of an object usually have the same proxies in the same places.
        let mut joined = HashMap::new();
        for (object, parts) in parts {
            let relative_part =
                |&part: &usize| Some((nodes[part].mesh?, relative(nodes, &worlds, part, object)?));
            let Some(relative_parts) = parts.iter().map(relative_part).collect::<Option<Vec<_>>>() else {
                warnings.add("flat proxy", || {
                    Diagnostic::new("skipped its proxy, because its transform has no inverse")
                        .at(format_args!("object {}", quote(nodes[object].name.as_bytes())))
                });
                continue;
            };
            let mesh = match relative_parts[..] {
                [(mesh, matrix)]
                    if matrix == DMat4::IDENTITY
                        && (meshes[mesh].attributes.is_rigid() || bends_with(parts[0], object)) =>
                {
                    mesh
                }
                _ => {
                    let bits =
                        |(mesh, matrix): &(usize, DMat4)| (*mesh, matrix.to_cols_array().map(f64::to_bits));
                    let mesh = *joined
                        .entry(relative_parts.iter().map(bits).collect::<Vec<_>>())
                        .or_insert(meshes.len());
                    if mesh == meshes.len() {
                        let copied = |&(mesh, _): &(usize, _)| {
                            let MeshData { positions, elements, .. } = &meshes[mesh];
                            size_of::<[f64; 3]>() * positions.len() + size_of::<[u32; 3]>() * elements.len()
                        };
                        budget.spend_decoded(
                            relative_parts.iter().map(copied).fold(0, usize::saturating_add),
                            1,
                        )?;
                        meshes.push(join(meshes, &relative_parts)?);
                    }
                    mesh
                }
            };
            plan.assignments.push((object, mesh));
            plan.sources.extend(parts);
        }
        Ok(plan)
    }
}

fn transform(node: &Node) -> DMat4 {
    node.transform.as_ref().map_or(DMat4::IDENTITY, DMat4::from_cols_array_2d)
}

/// From the space of `part` to that of `object`, through no more transforms than it has to.
fn relative(nodes: &[Node], worlds: &[DMat4], part: usize, object: usize) -> Option<DMat4> {
    let (from, to) = match nodes[part].parent {
        parent if parent == Some(object) => return Some(transform(&nodes[part])),
        parent if parent == nodes[object].parent => (transform(&nodes[part]), transform(&nodes[object])),
        _ => (worlds[part], worlds[object]),
    };
    Some(if from == to { DMat4::IDENTITY } else { to.inverse() * from }).filter(DMat4::is_finite)
}

/// The faces of some meshes, each moved by its matrix, with the numbers that they have in the file.
fn join(meshes: &[MeshData], parts: &[(usize, DMat4)]) -> Result<MeshData> {
    let (mut positions, mut polygons, mut metadata) =
        (Vec::new(), Polygons::default(), SourceMetadata::default());
    let mut precision = 0.0_f64;
    for (mesh, matrix) in parts {
        let part = &meshes[*mesh];
        // The joined positions are `f64`, which would hide the rounding of an `f32`.
        let error = DVec3::splat(part.precision + part.positions.f32_rounding());
        precision = precision.max((DMat3::from_mat4(*matrix).abs() * error).max_element());
        let first = positions.len() as u32;
        for vertex in 0..element_number(positions.len() + part.positions.len())? - first {
            metadata.vertices.set_from(first + vertex, part.metadata.vertices.get(vertex));
            positions.push(matrix.transform_point3(part.positions.get(vertex).into()).to_array());
        }
        let is_mirrored = matrix.determinant() < 0.0;
        for (face, corners) in (0..).zip(part.elements.polygons.iter()) {
            metadata.faces.set_from(element_number(polygons.len())?, part.metadata.faces.get(face));
            let corners = corners.iter().map(|corner| first + corner);
            if is_mirrored { polygons.push(corners.rev()) } else { polygons.push(corners) }
        }
    }
    Ok(MeshData::new(Positions::Double(positions), polygons.into(), metadata).with_precision(precision))
}
