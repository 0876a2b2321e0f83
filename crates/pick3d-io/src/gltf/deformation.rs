//! The joints, weights and morph targets of a primitive's vertices.

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::mesh::Vertices;
use super::schema::{Mesh, Primitive, Whole};
use crate::description::{Attributes, Influence};
use crate::error::{Result, fault};

/// The joint that stands for the mesh's own node, and moves the vertices that no other does. The skin's come after it.
pub(super) const OWN_NODE: u32 = 0;

/// A file can ask for a table of this size, for one mesh, with very few bytes.
const MOST_VALUES: usize = 1 << 28;

/// Empty lists, as many as the mesh's fullest primitive needs.
pub(super) fn prepare(mesh: &Mesh, is_skinned: bool) -> Attributes {
    let most = |count: fn(&Primitive) -> usize| mesh.primitives.iter().map(count).max().unwrap_or(0);
    let sets = if is_skinned { most(|primitive| influence_sets(primitive).count()) } else { 0 };
    Attributes {
        influences: vec![Vec::new(); sets],
        morph_targets: vec![Vec::new(); most(|primitive| primitive.targets.len())],
        ..Attributes::default()
    }
}

pub(super) fn add(
    buffers: &Buffers,
    primitive: &Primitive,
    vertices: &Vertices,
    attributes: &mut Attributes,
) -> Result<()> {
    let (sets, targets) = (attributes.influences.len(), attributes.morph_targets.len());
    if (4 * sets + targets).saturating_mul(vertices.end()) > MOST_VALUES {
        let count = vertices.end();
        return Err(fault!(
            "{targets} morph targets and {sets} sets of joints are too many for {count} vertices"
        ));
    }
    if sets > 0 {
        add_influences(buffers, primitive, vertices, &mut attributes.influences)?;
    }
    for (target, moved) in primitive.targets.iter().zip(&mut attributes.morph_targets) {
        let Some(index) = target.get("POSITION") else { continue };
        let offsets = vertices.read::<3>(buffers, index)?;
        moved.extend((vertices.first..).zip(offsets).filter(|(_, offset)| *offset != [0.0; 3]));
    }
    Ok(())
}

/// The accessors of the joints and of the weights.
fn influence_sets(Primitive { attributes, .. }: &Primitive) -> impl Iterator<Item = (Whole, Option<Whole>)> {
    (0..).map_while(|set| {
        Some((attributes.get(&format!("JOINTS_{set}"))?, attributes.get(&format!("WEIGHTS_{set}"))))
    })
}

fn add_influences(
    buffers: &Buffers,
    primitive: &Primitive,
    vertices: &Vertices,
    sets: &mut [Vec<[Influence; 4]>],
) -> Result<()> {
    for (number, ((joints, weights), set)) in influence_sets(primitive).zip(&mut *sets).enumerate() {
        let weights = weights.ok_or_else(|| fault!("has JOINTS_{number}, but no WEIGHTS_{number}"))?;
        let weights = vertices.read::<4>(buffers, weights)?;
        let joints = Accessor::<4>::open_beside(buffers, joints, vertices.in_file)?;
        for (&vertex, weights) in vertices.kept.iter().zip(weights) {
            // Some exporters write the numbers as floats.
            let joints = joints.get(vertex as usize);
            if joints.iter().any(|joint| *joint < 0.0 || joint.fract() != 0.0) {
                return Err(fault!("JOINTS_{number} of vertex {vertex} are not the numbers of joints"));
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
