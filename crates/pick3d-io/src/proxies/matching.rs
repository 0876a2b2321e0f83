//! Which nodes stand in for which.

use std::collections::{BTreeMap, HashMap};

use super::names::{ProxyName, proxy_name};
use crate::description::{Description, Node};
use crate::error::Diagnostic;
use crate::text::quote;
use crate::warning::Warnings;

pub(super) struct Matches {
    /// For each node that has some, the nodes whose faces stand in for it, in the file's order.
    pub(super) parts: BTreeMap<usize, Vec<usize>>,
    /// The nodes below a group that has a stand-in, but for those that have or make their own.
    pub(super) covered: Vec<usize>,
}

pub(super) fn find(Description { nodes, meshes, .. }: &Description, warnings: &mut Warnings) -> Matches {
    let names: Vec<String> = nodes.iter().map(|node| node.name.to_lowercase()).collect();
    let proxy_names: Vec<Option<ProxyName>> = names.iter().map(|name| proxy_name(name)).collect();
    let mut matches = Matches { parts: BTreeMap::new(), covered: Vec::new() };
    if proxy_names.iter().all(Option::is_none) {
        return matches;
    }

    // The meshes of a group with such a name are proxies too, whatever their own names.
    let mut proxy_roots: Vec<Option<usize>> = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        let inherited =
            node.parent.filter(|&parent| nodes[parent].mesh.is_none()).and_then(|parent| proxy_roots[parent]);
        proxy_roots.push(proxy_names[index].as_ref().map(|_| index).or(inherited));
    }
    let ordinary = (0..nodes.len()).filter(|&node| proxy_roots[node].is_none());
    let lookup = NodeLookup::of(nodes, &names, ordinary);

    let mut is_part = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        let has_faces = node.mesh.is_some_and(|mesh| meshes[mesh].elements.polygons.len() > 0);
        let Some(proxy_root) = proxy_roots[index].filter(|_| has_faces) else { continue };
        let above = |&node: &usize| {
            proxy_roots[node].filter(|&proxy_root| proxy_root != index).and(nodes[node].parent)
        };
        // A group of proxies, such as `collision`, is not itself an object to stand in for.
        let mut ancestors = std::iter::successors(nodes[proxy_root].parent, above).take(MAX_GROUPS);
        let parent = ancestors.find(|&node| proxy_roots[node].is_none());
        match proxy_names[proxy_root].as_ref().and_then(|proxy_name| lookup.object(proxy_name, parent)) {
            Some(object) => {
                matches.parts.entry(object).or_default().push(index);
                is_part[index] = true;
            }
            None => warnings.add("proxy", || {
                Diagnostic::new("has the name of a proxy, but no object to stand in for")
                    .at(format_args!("object {}", quote(node.name.as_bytes())))
            }),
        }
    }

    let mut covers = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        let has_proxy = matches.parts.contains_key(&index);
        let is_below = node.parent.is_some_and(|parent| covers[parent]);
        covers[index] = if has_proxy { node.mesh.is_none() } else { is_below };
        if is_below && !has_proxy && !is_part[index] {
            matches.covered.push(index);
        }
    }
    matches
}

/// How many nested groups of proxies are looked through.
const MAX_GROUPS: usize = 8;

/// The nodes that can have a stand-in.
struct NodeLookup<'a> {
    names: &'a [String],
    by_parent: HashMap<(Option<usize>, &'a str), usize>,
    by_name: HashMap<&'a str, usize>,
    roots: Vec<usize>,
}

impl<'a> NodeLookup<'a> {
    fn of(nodes: &[Node], names: &'a [String], members: impl Iterator<Item = usize>) -> Self {
        let mut all = Self { names, by_parent: HashMap::new(), by_name: HashMap::new(), roots: Vec::new() };
        for index in members {
            let Node { parent, has_marker, .. } = nodes[index];
            all.by_parent.entry((parent, &names[index])).or_insert(index);
            all.by_name.entry(&names[index]).or_insert(index);
            all.roots.extend((parent.is_none() && !has_marker).then_some(index));
        }
        all
    }

    /// Names repeat, so a proxy's parent comes first, then its siblings, and then the first in the file.
    fn object(&self, proxy_name: &ProxyName, parent: Option<usize>) -> Option<usize> {
        let ProxyName::Named(names) = proxy_name else {
            return parent.or(self.roots.first().copied().filter(|_| self.roots.len() == 1));
        };
        let near = |name: &String| {
            let sibling = || self.by_parent.get(&(parent, name)).copied();
            parent.filter(|&parent| self.names[parent] == *name).or_else(sibling)
        };
        names
            .iter()
            .find_map(near)
            .or_else(|| names.iter().find_map(|name| self.by_name.get(&**name).copied()))
    }
}
