//! glTF 2, as JSON and as GLB.

mod accessor;
mod appearance;
mod buffers;
mod container;
mod deformation;
mod disabled_decoders;
#[cfg(feature = "draco")]
mod draco;
mod extensions;
mod groups;
mod hierarchy;
mod instancing;
mod json;
mod masks;
mod materials;
mod mesh;
#[cfg(feature = "meshopt")]
mod meshopt;
mod motion;
mod pointer;
mod primitive;
mod quantization;
mod schema;
mod skins;
mod vertices;

use std::collections::HashSet;
use std::sync::Arc;

use buffers::Buffers;
#[cfg(not(feature = "draco"))]
use disabled_decoders::draco;
#[cfg(not(feature = "meshopt"))]
use disabled_decoders::meshopt;
use hierarchy::FlatNode;
use masks::MaskCache;
pub(crate) use materials::{describe_material, describe_texture};
pub(crate) use schema::index_in;
use schema::{Document, non_empty};

use crate::description::{Description, Node, NodeFlags};
use crate::error::Result;
use crate::limits::Limit;
use crate::progress::PARSING;
use crate::source::Source;
use crate::text::decode_lossy;
use crate::warning::Warnings;

pub(crate) fn read_glb(
    bytes: &[u8],
    source: &Source,
    with_masks: bool,
    warnings: &mut Warnings,
) -> Result<Description> {
    let chunks = container::unpack(bytes, warnings)?;
    read(chunks.json, chunks.binary, source, with_masks, warnings)
}

pub(crate) fn read(
    json: &[u8],
    binary: Option<&[u8]>,
    source: &Source,
    with_masks: bool,
    warnings: &mut Warnings,
) -> Result<Description> {
    let mut document = json::parse(&decode_lossy(json), warnings)?;
    extensions::check(&document, warnings)?;
    let mut flat_nodes = hierarchy::flatten_nodes(&document, warnings)?;
    hierarchy::add_rtc_root(&mut document, &mut flat_nodes, warnings);
    let buffers = Buffers::new(&document, json.len(), binary, source);
    source.budget.check(Limit::Objects, flat_nodes.len())?;
    instancing::count(&buffers, &flat_nodes)?;

    let mut description =
        Description { grouping: groups::grouping(&buffers, warnings), ..Description::default() };
    // For each mesh that is used, whether that is ever with a skin.
    let mut uses: Vec<Option<bool>> = vec![None; document.meshes.len()];
    let joints = document.skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.0).collect();
    for flat in &flat_nodes {
        let node = describe_node(&document, flat, &description.nodes, &joints, warnings);
        let node = node.map_err(|diagnostic| diagnostic.at(format_args!("node {}", flat.node)))?;
        // Many nodes can take the name of one mesh.
        source.budget.spend_decoded(node.name.len(), 1)?;
        let has_skin = document.nodes[flat.node].skin.is_some();
        node.mesh.inspect(|&mesh| uses[mesh] = uses[mesh].max(Some(has_skin)));
        description.nodes.push(node);
    }
    description.check(&source.budget)?;
    let used = (0..uses.len()).filter(|&mesh| uses[mesh].is_some());
    source.progress.begin(PARSING, mesh::count(&buffers, used)?);

    if source.with_attributes {
        description.appearance = Some(Box::new(materials::read(&buffers, &decode_lossy(json), warnings)));
    }

    let mut done = 0;
    let mut masks = with_masks.then(|| MaskCache::new(&buffers));
    let mut renumbered = vec![None; uses.len()];
    for (index, used) in uses.into_iter().enumerate() {
        let Some(is_skinned) = used else {
            warnings.add_at("skipped a mesh that no node of the scene uses", || format!("mesh {index}"));
            continue;
        };
        if let Some((mesh, appearance)) =
            mesh::read(&buffers, index, is_skinned, description.grouping.kind, done, &mut masks, warnings)?
        {
            done += mesh.elements.len();
            renumbered[index] = Some(description.meshes.len());
            description.meshes.push(mesh);
            if let Some(file) = &mut description.appearance {
                file.meshes.push(Arc::new(appearance));
            }
        }
    }
    for node in &mut description.nodes {
        node.mesh = node.mesh.and_then(|mesh| renumbered[mesh]);
    }
    motion::read(&buffers, &flat_nodes, &mut description, warnings)?;
    instancing::expand(&buffers, &flat_nodes, &mut description)?;
    Ok(description)
}

/// Its `mesh` is still the document's index.
fn describe_node(
    document: &Document,
    flat: &FlatNode,
    earlier: &[Node],
    joints: &HashSet<usize>,
    warnings: &mut Warnings,
) -> Result<Node> {
    let node = &document.nodes[flat.node];
    let location = || format!("node {}", flat.node);
    let mesh = node.mesh.map(|index| index.find(&document.meshes, "mesh")).transpose()?;
    if hierarchy::is_rounded(node) {
        warnings.add_at("the last row of its matrix is read as exactly 0, 0, 0, 1", location);
    }
    Ok(Node {
        flags: NodeFlags {
            is_hidden: node.extensions.visibility.visible == Some(false),
            is_unselectable: node.extensions.selectability.selectable == Some(false)
                || flat.parent.is_some_and(|parent| earlier[parent].flags.is_unselectable),
        },
        name: non_empty(&node.name).or_else(|| non_empty(&mesh?.name)).unwrap_or_else(location),
        parent: flat.parent,
        transform: Some(hierarchy::transform(node)?),
        mesh: node.mesh.map(|index| index.0),
        has_marker: node.camera.is_some() || node.extensions.light.is_some() || joints.contains(&flat.node),
    })
}
