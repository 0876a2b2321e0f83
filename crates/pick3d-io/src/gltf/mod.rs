//! glTF 2, as JSON and as GLB.

mod absent;
mod accessor;
mod buffers;
mod container;
mod deformation;
#[cfg(feature = "draco")]
mod draco;
mod extensions;
mod hierarchy;
mod instancing;
mod masks;
mod mesh;
#[cfg(feature = "meshopt")]
mod meshopt;
mod motion;
mod primitive;
mod schema;
mod skins;
mod vertices;

use std::collections::HashSet;

#[cfg(not(feature = "draco"))]
use absent::draco;
#[cfg(not(feature = "meshopt"))]
use absent::meshopt;
use buffers::Buffers;
use hierarchy::Placed;
use masks::Masks;
use schema::{Asset, Document, Preamble, given};

use crate::description::{Description, Node};
use crate::error::{Result, fault};
use crate::limits::Limit;
use crate::progress::PARSING;
use crate::source::Source;
use crate::text::to_name;
use crate::warning::Warnings;

pub(crate) fn read_glb(
    bytes: &[u8],
    source: &Source,
    with_masks: bool,
    warnings: &mut Warnings,
) -> Result<Description> {
    let chunks = container::unpack(bytes)?;
    read(chunks.json, chunks.binary, source, with_masks, warnings)
}

pub(crate) fn read(
    json: &[u8],
    binary: Option<&[u8]>,
    source: &Source,
    with_masks: bool,
    warnings: &mut Warnings,
) -> Result<Description> {
    let document = parse(&to_name(json))?;
    extensions::check(&document, warnings)?;
    let placed = hierarchy::place_nodes(&document, warnings)?;
    let buffers = Buffers::new(&document, json.len(), binary, source);
    source.budget.check(Limit::Objects, placed.len())?;
    instancing::count(&buffers, &placed)?;

    let mut description = Description::default();
    // For each mesh that is used, whether that is ever with a skin.
    let mut uses: Vec<Option<bool>> = vec![None; document.meshes.len()];
    let joints = document.skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.0).collect();
    for placed in &placed {
        let node = describe_node(&document, placed, &joints);
        let node = node.map_err(|fault| fault.at(format_args!("node {}", placed.node)))?;
        // Many nodes can take the name of one mesh.
        source.budget.decode(node.name.len(), 1)?;
        let has_skin = document.nodes[placed.node].skin.is_some();
        node.mesh.inspect(|&mesh| uses[mesh] = uses[mesh].max(Some(has_skin)));
        description.nodes.push(node);
    }
    description.check(&source.budget)?;
    let used = (0..uses.len()).filter(|&mesh| uses[mesh].is_some());
    source.meter.begin(PARSING, mesh::count(&buffers, used)?);

    let mut done = 0;
    let mut masks = with_masks.then(|| Masks::new(&buffers));
    let mut renumbered = vec![None; uses.len()];
    for (index, used) in uses.into_iter().enumerate() {
        let Some(is_skinned) = used else {
            warnings.add_at("skipped a mesh that no node of the scene uses", || format!("mesh {index}"));
            continue;
        };
        if let Some(mesh) = mesh::read(&buffers, index, is_skinned, done, &mut masks, warnings)? {
            done += mesh.elements.len();
            renumbered[index] = Some(description.meshes.len());
            description.meshes.push(mesh);
        }
    }
    for node in &mut description.nodes {
        node.mesh = node.mesh.and_then(|mesh| renumbered[mesh]);
    }
    motion::read(&buffers, &placed, &mut description, warnings)?;
    instancing::expand(&buffers, &placed, &mut description)?;
    Ok(description)
}

fn parse(json: &str) -> Result<Document> {
    let malformed = |error: serde_json::Error| match error.is_eof() {
        true => fault!("the file is cut short: {error}"),
        false => fault!("is not valid glTF: {error}"),
    };
    match serde_json::from_str::<Document>(json) {
        Ok(document) => check_version(document.asset.as_ref()).map(|()| document),
        // Another version, or other JSON, fails anywhere; to say what it is helps more than to say where.
        Err(error) => {
            let preamble: Preamble = serde_json::from_str(json).map_err(malformed)?;
            check_version(preamble.asset.as_ref())?;
            Err(malformed(error))
        }
    }
}

fn check_version(asset: Option<&Asset>) -> Result<()> {
    let version = asset
        .ok_or_else(|| fault!(Unsupported, "is JSON, but not glTF 2: it has no `asset`"))?
        .version
        .to_string();
    match version.trim_matches('"').split('.').next() {
        Some("2") => Ok(()),
        _ => Err(fault!(Unsupported, "is glTF version {version}, and only version 2 is read")),
    }
}

/// Its `mesh` is still the document's index.
fn describe_node(document: &Document, placed: &Placed, joints: &HashSet<usize>) -> Result<Node> {
    let node = &document.nodes[placed.node];
    let place = || format!("node {}", placed.node);
    let mesh = node.mesh.map(|index| index.find(&document.meshes, "mesh")).transpose()?;
    Ok(Node {
        name: given(&node.name).or_else(|| given(&mesh?.name)).unwrap_or_else(place),
        parent: placed.parent,
        transform: Some(hierarchy::transform(node)?),
        mesh: node.mesh.map(|index| index.0),
        has_marker: node.camera.is_some() || node.extensions.light.is_some() || joints.contains(&placed.node),
    })
}
