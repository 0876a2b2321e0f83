//! glTF 2, as JSON and as GLB.

mod accessor;
mod buffers;
mod container;
mod extensions;
mod hierarchy;
mod mesh;
mod schema;

use std::collections::HashSet;

use accessor::Accessor;
use buffers::Buffers;
use hierarchy::Placed;
use schema::{Asset, Document, Preamble};

use crate::description::{Animation, Description, Node};
use crate::error::{Result, fault};
use crate::source::Source;
use crate::text::to_name;
use crate::warning::Warnings;

pub(crate) fn read_glb(bytes: &[u8], source: &Source, warnings: &mut Warnings) -> Result<Description> {
    let chunks = container::unpack(bytes)?;
    read(chunks.json, chunks.binary, source, warnings)
}

pub(crate) fn read(
    json: &[u8],
    binary: Option<&[u8]>,
    source: &Source,
    warnings: &mut Warnings,
) -> Result<Description> {
    let document = parse(&to_name(json))?;
    extensions::check(&document, warnings)?;
    let placed = hierarchy::place_nodes(&document, warnings)?;
    let buffers = Buffers::new(&document, json.len(), binary, source);

    let mut description = Description::default();
    let mut used = vec![false; document.meshes.len()];
    let joints = document.skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.0).collect();
    for placed in &placed {
        let node = describe_node(&document, placed, &joints, warnings);
        let node = node.map_err(|fault| fault.at(format_args!("node {}", placed.node)))?;
        node.mesh.inspect(|&mesh| used[mesh] = true);
        description.nodes.push(node);
    }

    let mut renumbered = vec![None; used.len()];
    for (index, used) in used.into_iter().enumerate() {
        if !used {
            warnings.add_at("skipped a mesh that no node of the scene uses", || format!("mesh {index}"));
        } else if let Some(mesh) = mesh::read(&buffers, index, warnings)? {
            renumbered[index] = Some(description.meshes.len());
            description.meshes.push(mesh);
        }
    }
    for node in &mut description.nodes {
        node.mesh = node.mesh.and_then(|mesh| renumbered[mesh]);
    }

    for (index, animation) in document.animations.iter().enumerate() {
        let place = format!("animation {index}");
        let duration = duration(&buffers, animation).map_err(|fault| fault.at(&place))?;
        description.animations.push(Animation {
            name: given(&animation.name).unwrap_or(place),
            duration,
            channels: Vec::new(),
            tracks: Vec::new(),
        });
    }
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
    let version =
        asset.ok_or_else(|| fault!("is JSON, but not glTF 2: it has no `asset`"))?.version.to_string();
    match version.trim_matches('"').split('.').next() {
        Some("2") => Ok(()),
        _ => Err(fault!("is glTF version {version}, and only version 2 is read")),
    }
}

/// Its `mesh` is still the document's index.
fn describe_node(
    document: &Document,
    placed: &Placed,
    joints: &HashSet<usize>,
    warnings: &mut Warnings,
) -> Result<Node> {
    let node = &document.nodes[placed.node];
    let place = || format!("node {}", placed.node);
    let mesh = node.mesh.map(|index| index.find(&document.meshes, "mesh")).transpose()?;
    if let Some(mesh) = mesh {
        if node.skin.is_some() {
            warnings.add_at("its skin is not applied, so it is picked in its bind pose", place);
        }
        if node.weights.as_ref().unwrap_or(&mesh.weights).iter().any(|&weight| weight != 0.0) {
            warnings.add_at("its morph weights are not applied, so it is picked in its base shape", place);
        }
    }
    Ok(Node {
        name: given(&node.name).or_else(|| given(&mesh?.name)).unwrap_or_else(place),
        parent: placed.parent,
        transform: Some(hierarchy::transform(node)?),
        mesh: node.mesh.map(|index| index.0),
        has_marker: node.camera.is_some()
            || node.extensions.contains_key(extensions::LIGHTS)
            || joints.contains(&placed.node),
    })
}

fn given(name: &Option<String>) -> Option<String> {
    name.clone().filter(|name| !name.is_empty())
}

fn duration(buffers: &Buffers, animation: &schema::Animation) -> Result<f64> {
    animation.samplers.iter().try_fold(0.0, |longest: f64, sampler| {
        let times = Accessor::<1>::open(buffers, sampler.input)?;
        Ok(times.len().checked_sub(1).map_or(longest, |last| longest.max(times.get(last)[0])))
    })
}
