//! Skeletons, and where a skinned mesh stands in the hierarchy.
//!
//! glTF ignores the transform of a skinned mesh's node, and of those ancestors that the joints do not share. So the
//! mesh goes directly below the nearest ancestor that they do share, with no transform, and the joints are measured
//! from there. Nothing is inverted, so a transform may be singular.
//!
//! The ignored transforms still say which side of a face is its front. Where they mirror, so does the mesh's object,
//! and a mirror above its joints undoes that.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DAffine3, DMat4};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::deformation::OWN_NODE;
use super::hierarchy::FlatNode;
use super::schema::Uint;
use crate::description::motion::{Joint, MIRROR, Skeleton, SkeletonNode};
use crate::description::{Description, Node};
use crate::error::{Result, diagnostic};
use crate::warning::Warnings;

const IDENTITY: [[f64; 4]; 4] = DMat4::IDENTITY.to_cols_array_2d();

pub(super) struct SkinBinder<'a, 'file> {
    buffers: &'a Buffers<'file>,
    flat_nodes: &'a [FlatNode],
    /// Where each of the document's nodes is in `flat_nodes`.
    flat_indices: &'a [Option<usize>],
    /// Where the subtree of each flat node ends.
    ends: Vec<usize>,
    /// For each mesh, how many of a skin's joints it needs, and whether some vertex follows none.
    needs: Vec<(usize, bool)>,
    /// The joints' nodes and the range that they span, by skin. `None` if one is not in the scene.
    joints: Vec<Option<(Vec<usize>, Range<usize>)>>,
    /// Skeletons by skin, ancestor, own node and whether they are mirrored.
    cache: HashMap<(usize, Option<usize>, Option<usize>, bool), usize>,
    /// Many skins at the foot of a deep hierarchy would take quadratic time.
    steps_left: usize,
}

/// A mesh on its skeleton.
pub(super) struct SkinBinding {
    /// The node that now holds the mesh.
    pub(super) node: usize,
    pub(super) skeleton: usize,
}

impl<'a, 'file> SkinBinder<'a, 'file> {
    pub(super) fn new(
        buffers: &'a Buffers<'file>,
        flat_nodes: &'a [FlatNode],
        flat_indices: &'a [Option<usize>],
        description: &Description,
    ) -> Result<Self> {
        let mut ends: Vec<usize> = (1..=flat_nodes.len()).collect();
        for (node, FlatNode { parent, .. }) in flat_nodes.iter().enumerate().rev() {
            parent.inspect(|&parent| ends[parent] = ends[parent].max(ends[node]));
        }
        let needs = description.meshes.iter().map(|mesh| {
            let joints = || mesh.attributes.joints();
            (joints().max().unwrap_or(0) as usize, joints().any(|joint| joint == OWN_NODE))
        });
        let mut joints = Vec::new();
        for (index, skin) in buffers.document.skins.iter().enumerate() {
            let nodes = skin.joints.iter().map(|joint| joint.find(flat_indices, "node").copied());
            let nodes: Result<Option<Vec<usize>>> = nodes.collect();
            joints.push(nodes.map_err(|diagnostic| diagnostic.at(format_args!("skin {index}")))?.and_then(
                |nodes| {
                    let span = *nodes.iter().min()?..nodes.iter().max()? + 1;
                    Some((nodes, span))
                },
            ));
        }
        let (needs, steps_left) = (needs.collect(), buffers.file_size.saturating_mul(4));
        Ok(Self { buffers, flat_nodes, flat_indices, ends, needs, joints, cache: HashMap::new(), steps_left })
    }

    /// Gives nothing if the node has no skin that can be used.
    pub(super) fn bind(
        &mut self,
        node: usize,
        description: &mut Description,
        warnings: &mut Warnings,
    ) -> Result<Option<SkinBinding>> {
        let FlatNode { node: index, parent } = self.flat_nodes[node];
        let (Some(skin), Some(mesh)) =
            (self.buffers.document.nodes[index].skin, description.nodes[node].mesh)
        else {
            return Ok(None);
        };
        let location = || format!("node {index}");
        let Some((joints, span)) = skin.find(&self.joints, "skin")? else {
            warnings.add_at("skipped a skin whose joints are not in the scene", location);
            return Ok(None);
        };
        if description.meshes[mesh].attributes.influences.is_empty() {
            warnings.add_at("skipped the skin of a mesh that has no joints and weights", location);
            return Ok(None);
        }
        let (needed, follows_own_node) = self.needs[mesh];
        if needed > joints.len() {
            return Err(diagnostic!(
                "its mesh uses joint {}, but skin {skin} has {}",
                needed - 1,
                joints.len()
            ));
        }

        let (span, mut ancestor) = (span.clone(), parent);
        let (mut flags, mut is_mirrored) = (description.nodes[node].flags, mirrors(&description.nodes[node]));
        while let Some(above) = ancestor.filter(|&above| above > span.start || self.ends[above] < span.end) {
            self.step()?;
            flags.is_hidden |= description.nodes[above].flags.is_hidden;
            is_mirrored ^= mirrors(&description.nodes[above]);
            ancestor = self.flat_nodes[above].parent;
        }
        let own_node = follows_own_node.then_some(node);
        let skeletons = &mut description.motion.skeletons;
        let skeleton =
            *self.cache.entry((skin.0, ancestor, own_node, is_mirrored)).or_insert(skeletons.len());
        if skeleton == skeletons.len() {
            let new = self.skeleton(skin, ancestor, own_node);
            let mut new = new.map_err(|diagnostic| diagnostic.at(format_args!("skin {skin}")))?;
            if is_mirrored {
                add_mirror(&mut new);
            }
            skeletons.push(new);
        }

        // Where something else needs the node's transform, the mesh leaves for a node of the same name.
        let Node { name, has_marker, .. } = &description.nodes[node];
        let transform = is_mirrored.then(|| MIRROR.to_cols_array_2d());
        let holder = Node {
            name: name.clone(),
            parent: ancestor,
            transform,
            mesh: Some(mesh),
            has_marker: false,
            flags,
        };
        if follows_own_node || *has_marker || self.ends[node] > node + 1 {
            description.nodes[node].mesh = None;
            description.nodes.push(holder);
            return Ok(Some(SkinBinding { node: description.nodes.len() - 1, skeleton }));
        }
        description.nodes[node] = holder;
        Ok(Some(SkinBinding { node, skeleton }))
    }

    fn skeleton(
        &mut self,
        index: Uint,
        ancestor: Option<usize>,
        own_node: Option<usize>,
    ) -> Result<Skeleton> {
        let skin = &self.buffers.document.skins[index.0];
        let matrices = skin.inverse_bind_matrices;
        let matrices =
            matrices.map(|index| Accessor::<16>::open_at_least(self.buffers, index, skin.joints.len()));
        let matrices = matrices.transpose()?;

        let (mut links, mut known) = (Vec::new(), HashMap::new());
        let link = self.link(own_node.or(ancestor), ancestor, &mut links, &mut known)?;
        let mut joints = vec![Joint { link, inverse_bind: IDENTITY }];
        for (number, node) in skin.joints.iter().enumerate() {
            let matrix =
                matrices.as_ref().map_or(DMat4::IDENTITY, |all| DMat4::from_cols_array(&all.get(number)));
            if !matrix.is_finite() {
                return Err(diagnostic!("the inverse bind matrix of joint {number} is not finite"));
            }
            // An exporter's inversion leaves rounding errors in the last row.
            let inverse_bind = DMat4::from(DAffine3::from_mat4(matrix)).to_cols_array_2d();
            joints.push(Joint {
                link: self.link(self.flat_indices[node.0], ancestor, &mut links, &mut known)?,
                inverse_bind,
            });
        }
        Ok(Skeleton { links, joints })
    }

    /// The link of `node`, which is added with those above it if it is new.
    fn link(
        &mut self,
        mut node: Option<usize>,
        ancestor: Option<usize>,
        links: &mut Vec<SkeletonNode>,
        known: &mut HashMap<usize, usize>,
    ) -> Result<Option<usize>> {
        self.step()?;
        let mut new = Vec::new();
        while let Some(below) = node.filter(|below| node != ancestor && !known.contains_key(below)) {
            self.step()?;
            new.push(below);
            node = self.flat_nodes[below].parent;
        }
        let mut parent = node.and_then(|node| known.get(&node).copied());
        for node in new.into_iter().rev() {
            known.insert(node, links.len());
            links.push(SkeletonNode { node, parent });
            parent = Some(links.len() - 1);
        }
        Ok(parent)
    }

    fn step(&mut self) -> Result<()> {
        let left = self.steps_left.checked_sub(1);
        self.steps_left =
            left.ok_or_else(|| diagnostic!("too many skins reach through too deep a hierarchy"))?;
        Ok(())
    }
}

fn mirrors(node: &Node) -> bool {
    node.transform.is_some_and(|transform| DMat4::from_cols_array_2d(&transform).determinant() < 0.0)
}

/// Puts a mirror between the ancestor and all of a skeleton.
fn add_mirror(Skeleton { links, joints }: &mut Skeleton) {
    let parents =
        links.iter_mut().map(|link| &mut link.parent).chain(joints.iter_mut().map(|joint| &mut joint.link));
    parents.for_each(|link| *link = Some(link.map_or(0, |link| link + 1)));
    links.insert(0, SkeletonNode { node: SkeletonNode::MIRROR, parent: None });
}
