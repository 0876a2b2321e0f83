//! The joints, weights and morph targets of a primitive's vertices.

use super::accessor::Accessor;
use super::primitive::PrimitiveReader;
use super::schema::{Mesh, Primitive};
use super::vertices::PrimitiveVertices;
use crate::description::{Attributes, Influence};
use crate::error::{Result, diagnostic};
use crate::limits::Limit;

/// The joint that stands for the mesh's own node, and moves the vertices that no other does. The skin's come after it.
pub(super) const OWN_NODE: u32 = 0;

/// Empty lists, as many as the mesh's fullest primitive needs.
pub(super) fn prepare(mesh: &Mesh, is_skinned: bool) -> Attributes {
    let most = |count: fn(&Primitive) -> usize| mesh.primitives.iter().map(count).max().unwrap_or(0);
    let sets = if is_skinned { most(influence_sets) } else { 0 };
    Attributes {
        influences: vec![Vec::new(); sets],
        morph_targets: vec![Vec::new(); most(|primitive| primitive.targets.len())],
        ..Attributes::default()
    }
}

pub(super) fn add(
    reader: &PrimitiveReader,
    vertices: &PrimitiveVertices,
    attributes: &mut Attributes,
) -> Result<()> {
    let buffers = reader.buffers;
    // Every vertex gets room for all that any primitive has, so very few bytes can ask for a large table.
    let (sets, targets) = (attributes.influences.len(), attributes.morph_targets.len());
    buffers
        .budget()
        .spend(Limit::RigValues, (4 * sets + targets).saturating_mul(vertices.kept.len().max(1)))?;
    if sets > 0 {
        add_influences(reader, vertices, &mut attributes.influences)?;
    }
    for (target, moved) in reader.primitive.targets.iter().zip(&mut attributes.morph_targets) {
        let Some(index) = target.get("POSITION") else { continue };
        let accessor = Accessor::<3>::open_at_least(buffers, index, vertices.source_count)?;
        let offsets = vertices.read(buffers, &format!("accessor {index}"), &accessor)?;
        moved.extend((vertices.first..).zip(offsets).filter(|(_, offset)| *offset != [0.0; 3]));
    }
    Ok(())
}

fn influence_sets(Primitive { attributes, .. }: &Primitive) -> usize {
    (0..).map_while(|set| attributes.get(&format!("JOINTS_{set}"))).count()
}

fn add_influences(
    reader: &PrimitiveReader,
    vertices: &PrimitiveVertices,
    sets: &mut [Vec<[Influence; 4]>],
) -> Result<()> {
    for (number, set) in sets.iter_mut().enumerate() {
        let Some(joints) = reader.attribute::<4>(&format!("JOINTS_{number}"), vertices.source_count)? else {
            break;
        };
        let weights = vertices.attribute::<4>(reader, &format!("WEIGHTS_{number}"))?;
        let weights = weights.ok_or_else(|| diagnostic!("has JOINTS_{number}, but no WEIGHTS_{number}"))?;
        for (&vertex, weights) in vertices.kept.iter().zip(weights) {
            // Some exporters write the numbers as floats.
            let joints = joints.get(vertex as usize);
            if joints.iter().any(|joint| *joint < 0.0 || joint.fract() != 0.0) {
                return Err(diagnostic!("JOINTS_{number} of vertex {vertex} are not the numbers of joints"));
            }
            set.push(std::array::from_fn(|i| match weights[i].max(0.0) {
                0.0 => Influence::default(),
                weight => Influence { joint: (joints[i] + 1.0) as u32, weight },
            }));
        }
    }
    sets.iter_mut().for_each(|set| set.resize(vertices.end(), Default::default()));

    for vertex in vertices.first as usize..vertices.end() {
        if sets.iter().flat_map(|set| set[vertex]).all(|influence| influence.weight == 0.0) {
            sets[0][vertex][0] = Influence { joint: OWN_NODE, weight: 1.0 };
        }
    }
    Ok(())
}
