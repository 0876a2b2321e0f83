//! The order of glTF's nodes and their transforms. Nothing here recurses, so depth is no danger.

use glam::{DAffine3, DMat4, DVec4};

use super::schema::{Document, Node, Uint};
use crate::description::motion::Trs;
use crate::error::{Diagnostic, Result, diagnostic};
use crate::warning::Warnings;

/// A node of the document, and where its parent is in the list that this is part of.
pub(super) struct FlatNode {
    pub(super) node: usize,
    pub(super) parent: Option<usize>,
}

/// The nodes of the default scene, depth first. With no scene, those of the whole document.
pub(super) fn flatten_nodes(document: &Document, warnings: &mut Warnings) -> Result<Vec<FlatNode>> {
    let nodes = &document.nodes;
    let parents = parents(nodes)?;
    let all = walk(nodes, (0..nodes.len()).filter(|&node| parents[node].is_none()));
    if all.len() < nodes.len() {
        return Err(
            diagnostic!("is its own ancestor").at(format_args!("node {}", node_in_cycle(&parents, &all)))
        );
    }
    if document.scenes.is_empty() {
        return Ok(all);
    }

    let index = document.scene.unwrap_or(Uint(0));
    let scene = index.find(&document.scenes, "scene")?;
    let mut listed = vec![false; nodes.len()];
    for &root in &scene.nodes {
        let in_scene = |diagnostic: Diagnostic| diagnostic.at(format_args!("scene {index}"));
        if let Some(parent) = root.find(&parents, "node").map_err(in_scene)? {
            warnings.add("root", || {
                in_scene(diagnostic!(
                    "lists node {root} as a root, but it is a child of node {parent}; it is read once"
                ))
            });
        }
        if std::mem::replace(&mut listed[root.0], true) {
            return Err(in_scene(diagnostic!("lists node {root} twice")));
        }
    }
    if document.scenes.len() > 1 {
        warnings.add("scenes", || {
            diagnostic!("read scene {index} only, of the file's {}", document.scenes.len())
        });
    }
    let mut is_below_listed = vec![false; nodes.len()];
    for &FlatNode { node, .. } in &all {
        is_below_listed[node] = parents[node].is_some_and(|parent| listed[parent] || is_below_listed[parent]);
    }
    Ok(walk(nodes, scene.nodes.iter().map(|root| root.0).filter(|&root| !is_below_listed[root])))
}

/// Puts the scene below a node at the centre of `CESIUM_RTC`, if the document has one.
pub(super) fn add_rtc_root(document: &mut Document, flat_nodes: &mut Vec<FlatNode>, warnings: &mut Warnings) {
    const NAME: &str = "CESIUM_RTC";
    let Some(center) = document.extensions.rtc.as_ref().map(|rtc| rtc.center) else { return };
    warnings.add(NAME, || {
        diagnostic!("the model is moved by its {NAME} centre {center:?}, and is not turned to z up")
    });
    flat_nodes.iter_mut().for_each(|flat| flat.parent = Some(flat.parent.map_or(0, |parent| parent + 1)));
    flat_nodes.insert(0, FlatNode { node: document.nodes.len(), parent: None });
    document.nodes.push(Node { name: Some(NAME.into()), translation: Some(center), ..Node::default() });
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            child.find(nodes, "node").map_err(|diagnostic| diagnostic.at(format_args!("node {parent}")))?;
            if let Some(other) = parents[child.0].replace(parent) {
                return Err(diagnostic!("is a child of node {other}, and again of node {parent}")
                    .at(format!("node {child}")));
            }
        }
    }
    Ok(parents)
}

/// Ends, because no node has two parents and the roots have none.
fn walk(nodes: &[Node], roots: impl DoubleEndedIterator<Item = usize>) -> Vec<FlatNode> {
    let mut pending: Vec<FlatNode> = roots.rev().map(|node| FlatNode { node, parent: None }).collect();
    let mut flat_nodes = Vec::new();
    while let Some(next) = pending.pop() {
        let parent = Some(flat_nodes.len());
        pending
            .extend(nodes[next.node].children.iter().rev().map(|child| FlatNode { node: child.0, parent }));
        flat_nodes.push(next);
    }
    flat_nodes
}

/// A node that no root reaches is in a cycle or below one, so climbing far enough from it ends in one.
fn node_in_cycle(parents: &[Option<usize>], flat_nodes: &[FlatNode]) -> usize {
    let mut reached = vec![false; parents.len()];
    flat_nodes.iter().for_each(|flat| reached[flat.node] = true);
    let start = reached.iter().position(|&reached| !reached);
    std::iter::successors(start, |&node| parents[node]).nth(parents.len()).unwrap_or_default()
}

pub(super) fn transform(node: &Node) -> Result<[[f64; 4]; 4]> {
    match matrix(node)? {
        Some(matrix) => Ok(matrix.to_cols_array_2d()),
        None => Ok(trs(node)?.matrix()),
    }
}

pub(super) fn trs(node: &Node) -> Result<Trs> {
    // An animated node must not have a matrix, but some do.
    if let Some(matrix) = matrix(node)? {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let rotation = DVec4::from(rotation).try_normalize().unwrap_or(DVec4::W);
        return Ok(Trs { translation: translation.into(), rotation: rotation.into(), scale: scale.into() });
    }
    let rotation = node.rotation.unwrap_or(DVec4::W.into());
    Trs::new(node.translation.unwrap_or([0.0; 3]), rotation, node.scale.unwrap_or([1.0; 3]))
        .ok_or_else(|| diagnostic!("its rotation is not a unit quaternion"))
}

/// Whether the last row of its matrix is not exactly that of an affine one.
pub(super) fn is_rounded(node: &Node) -> bool {
    node.matrix.as_deref().is_some_and(|matrix| DMat4::from_cols_array(matrix).row(3) != DVec4::W)
}

fn matrix(node: &Node) -> Result<Option<DMat4>> {
    /// What multiplying and inverting in `f32` may leave.
    const ROUNDING: f64 = 1e-5;
    let matrix = node.matrix.as_deref().map_or(DMat4::IDENTITY, DMat4::from_cols_array);
    if !matrix.row(3).abs_diff_eq(DVec4::W, ROUNDING) {
        return Err(diagnostic!("its matrix is not affine; glTF lists a matrix by columns"));
    }
    let matrix = DMat4::from(DAffine3::from_mat4(matrix));
    // A file must not give both forms. Those that do write the identity for the one that they do not use.
    Ok((matrix != DMat4::IDENTITY).then_some(matrix))
}
