//! `EXT_mesh_gpu_instancing`: a node becomes a group, with a child of the same name for each instance.

use std::collections::HashMap;
use std::ops::Range;

use glam::DVec4;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::hierarchy::FlatNode;
use super::schema::{self, Attributes};
use crate::budget::Budget;
use crate::description::motion::{Channel, DeformedNode, Trs};
use crate::description::{Description, Node, NodeFlags};
use crate::error::{Result, diagnostic};
use crate::limits::Limit;

/// Pays for all instances before any is made.
pub(super) fn count(buffers: &Buffers, flat_nodes: &[FlatNode]) -> Result<()> {
    for &FlatNode { node, .. } in flat_nodes {
        let Some(attributes) = attributes(&buffers.document.nodes[node]) else { continue };
        let count =
            Instances::open(buffers, attributes).map_err(|diagnostic| diagnostic.at(location(node)))?.count;
        buffers.budget().spend(Limit::Instances, count)?;
    }
    Ok(())
}

pub(super) fn expand(
    buffers: &Buffers,
    flat_nodes: &[FlatNode],
    description: &mut Description,
) -> Result<()> {
    let mut children = HashMap::new();
    for (group, &FlatNode { node: index, .. }) in flat_nodes.iter().enumerate() {
        let node = &buffers.document.nodes[index];
        let Some(attributes) = attributes(node) else { continue };
        let added = match node.skin {
            Some(_) => Err(diagnostic!("has both a skin and instances, to which glTF gives no meaning")),
            None => add_children(buffers, attributes, group, &mut description.nodes),
        };
        children.insert(group, added.map_err(|diagnostic| diagnostic.at(location(index)))?);
    }
    share_morphs(&children, description, buffers.budget())
}

/// Gives nothing unless there is a mesh, and something to say how many instances it has.
fn attributes(node: &schema::Node) -> Option<&Attributes> {
    let attributes = &node.extensions.instancing.as_ref()?.attributes;
    (node.mesh.is_some() && attributes.all().next().is_some()).then_some(attributes)
}

fn location(node: usize) -> String {
    format!("node {node}, EXT_mesh_gpu_instancing")
}

struct Instances<'a> {
    count: usize,
    translations: Option<Accessor<'a, 3>>,
    rotations: Option<Accessor<'a, 4>>,
    scales: Option<Accessor<'a, 3>>,
}

impl<'a> Instances<'a> {
    fn open(buffers: &'a Buffers, attributes: &Attributes) -> Result<Self> {
        fn open<'a, const N: usize>(
            buffers: &'a Buffers,
            attributes: &Attributes,
            name: &str,
            needed: usize,
        ) -> Result<Option<Accessor<'a, N>>> {
            attributes.get(name).map(|index| Accessor::open_at_least(buffers, index, needed)).transpose()
        }
        // Stored elements vouch for the count of a sparse accessor beside them.
        let (mut count, mut stored) = (None, 0);
        for index in attributes.all() {
            let accessor = index.find(&buffers.document.accessors, "accessor")?;
            let own = accessor.count.0;
            stored = accessor.buffer_view.map_or(stored, |_| own);
            if let Some(other) = count.replace(own).filter(|&other| other != own) {
                return Err(diagnostic!("accessor {index} has {own} instances, but another has {other}"));
            }
        }
        Ok(Self {
            count: count.unwrap_or(0),
            translations: open(buffers, attributes, "TRANSLATION", stored)?,
            rotations: open(buffers, attributes, "ROTATION", stored)?,
            scales: open(buffers, attributes, "SCALE", stored)?,
        })
    }

    fn transform(&self, instance: usize) -> Result<[[f64; 4]; 4]> {
        let translation = self.translations.as_ref().map_or([0.0; 3], |all| all.get(instance));
        let scale = self.scales.as_ref().map_or([1.0; 3], |all| all.get(instance));
        let rotation = self.rotations.as_ref().map_or(DVec4::W.into(), |all| all.get(instance));
        match Trs::new(translation, rotation, scale) {
            Some(trs) if translation.iter().chain(&scale).all(|x| x.is_finite()) => Ok(trs.matrix()),
            _ => Err(diagnostic!(
                "instance {instance} is not finite, or its rotation is not a unit quaternion"
            )),
        }
    }
}

fn add_children(
    buffers: &Buffers,
    attributes: &Attributes,
    group: usize,
    nodes: &mut Vec<Node>,
) -> Result<Range<usize>> {
    let instances = Instances::open(buffers, attributes)?;
    let (first, mesh, name) = (nodes.len(), nodes[group].mesh.take(), nodes[group].name.clone());
    let flags = NodeFlags { is_hidden: false, ..nodes[group].flags };
    buffers.budget().check(Limit::Objects, first.saturating_add(instances.count))?;
    buffers.budget().spend_decoded(instances.count, name.len())?;
    for instance in 0..instances.count {
        let transform = Some(instances.transform(instance)?);
        nodes.push(Node {
            name: name.clone(),
            parent: Some(group),
            transform,
            mesh,
            has_marker: false,
            flags,
        });
    }
    Ok(first..nodes.len())
}

/// Gives each instance its group's morph weights, and the channels that drive them.
fn share_morphs(
    children: &HashMap<usize, Range<usize>>,
    Description { motion, animations, .. }: &mut Description,
    budget: &Budget,
) -> Result<()> {
    let mut copies = Vec::with_capacity(motion.deformed.len());
    for original in 0..motion.deformed.len() {
        let (first, deformed) = (motion.deformed.len(), motion.deformed[original].clone());
        let nodes = children.get(&deformed.node).cloned().unwrap_or_default();
        budget.spend(Limit::PoseValues, nodes.len().saturating_mul(deformed.weights.len()))?;
        motion.deformed.extend(nodes.map(|node| DeformedNode { node, ..deformed.clone() }));
        copies.push(first..motion.deformed.len());
    }
    for channels in animations.iter_mut().map(|animation| &mut animation.channels) {
        for channel in channels.clone().into_iter().filter(|channel| channel.property.is_morph()) {
            budget.spend(Limit::PoseValues, copies[channel.target].len())?;
            channels.extend(copies[channel.target].clone().map(|target| Channel { target, ..channel }));
        }
    }
    Ok(())
}
