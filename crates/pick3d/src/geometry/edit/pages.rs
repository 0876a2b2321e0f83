//! Taking triangles out of a tree's leaves, and putting others in.
//!
//! A leaf as it was built has no room to spare. So one that changes moves to a *page*: prim indices for a full meshlet,
//! after all the others. Pages are used again, and what a leaf first had stays vacant until the tree is rebuilt.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Prim;
use crate::base::{MAX_ELEMENTS, count_visits};
use crate::bvh::{Leaf, LeafLinks, OverlapCost, PrimRef, divide_into_leaves};
use crate::geometry::blas::{Blas, VACANT};
use crate::geometry::meshlets::{FreeBlocks, MESHLET_SIZE};
use crate::geometry::refit::leaf_bounds;

/// What a tree has once it has been edited.
#[derive(Clone, Debug)]
pub(crate) struct Pages {
    pub(crate) links: LeafLinks,
    /// How many prim indices have a triangle.
    pub(crate) triangle_count: usize,
    /// The prim index at which the first page starts.
    first: usize,
    /// The first prim index of each page that is not in use.
    free: Vec<u32>,
    free_blocks: FreeBlocks,
}

impl Pages {
    pub(crate) fn contains(&self, prim_index: u32) -> bool {
        prim_index as usize >= self.first
    }
}

/// A triangle of a leaf that is being written.
#[derive(Clone, Copy)]
struct Member {
    face: u32,
    vertices: [u32; 3],
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    PrimIndex(u32),
    /// Its place among those that the edit adds.
    Added(usize),
}

impl Blas<3> {
    /// The first call links each prim index to its leaf.
    pub(super) fn take_pages(&mut self) -> Arc<Pages> {
        self.pages.take().unwrap_or_else(|| {
            let triangle_count = self.indices.len();
            let first = triangle_count.next_multiple_of(MESHLET_SIZE);
            let links = LeafLinks::of(&self.tree, triangle_count);
            Arc::new(Pages {
                links,
                triangle_count,
                first,
                free: Vec::new(),
                free_blocks: FreeBlocks::default(),
            })
        })
    }

    /// Whether its prim indices are dense and in the tree's order, as they were built.
    pub(crate) fn is_in_order(&self) -> bool {
        self.pages.as_ref().is_none_or(|pages| {
            pages.triangle_count == self.indices.len() && self.indices.len() <= pages.first
        })
    }

    /// Whether the numbers of prim indices and of vertex blocks would bear so many more pages.
    pub(super) fn has_room_for(&self, pages: usize) -> bool {
        pages < (MAX_ELEMENTS - self.indices.len()) / MESHLET_SIZE && self.meshlets.has_room_for(pages)
    }

    /// Leaves the tree out of date, for an edit so large that it will be built anew. Gives each added triangle its index.
    pub(super) fn replace_unindexed(&mut self, pages: &mut Pages, removed: &[Prim], added: &mut [Prim]) {
        removed.iter().for_each(|prim| self.put(prim.index, VACANT, [VACANT; 3]));
        let first = self.indices.len();
        self.grow(first + added.len());
        for (prim, index) in added.iter_mut().zip(first as u32..) {
            prim.index = index;
            self.put(index, prim.face, prim.vertices);
        }
        pages.triangle_count = pages.triangle_count + added.len() - removed.len();
    }

    /// Gives each added triangle its index, and returns the old and new index of each other one that had to move.
    /// `removed` ascends by index.
    pub(super) fn replace(
        &mut self,
        pages: &mut Pages,
        removed: &[Prim],
        added: &mut [Prim],
    ) -> Vec<[u32; 2]> {
        // By the first prim index of each leaf that changes.
        let mut arrivals = BTreeMap::<u32, Vec<Member>>::new();
        for leaf in self.tree.leaves_of(&pages.links, removed.iter().map(|prim| prim.index)) {
            arrivals.entry(leaf.prim_indices.start).or_default();
        }
        for cluster in clusters(added) {
            let corners: Vec<[u32; 3]> = cluster.iter().map(|member| member.vertices).collect();
            let leaf = self.tree.best_leaf_for(self.enclose(&corners));
            arrivals.entry(leaf.prim_indices.start).or_default().extend(cluster);
        }
        let mut relocated = Vec::new();
        for (start, arrivals) in arrivals {
            let members = self.empty_leaf(pages, start, arrivals, removed);
            let leaves = self.divide(members).into_iter().map(|members| {
                let leaf = self.fill_page(pages, &members);
                for (member, index) in members.iter().zip(leaf.0.prim_indices.clone()) {
                    match member.source {
                        Source::PrimIndex(old) => relocated.extend((old != index).then_some([old, index])),
                        Source::Added(nth) => added[nth].index = index,
                    }
                }
                leaf
            });
            let leaves = leaves.collect();
            let cost = self.tree.replace_leaf(&mut pages.links, start, leaves);
            self.refit_state.note(cost.unwrap_or(OverlapCost { before: 0.0, after: f64::INFINITY }));
        }
        pages.triangle_count = pages.triangle_count + added.len() - removed.len();
        relocated
    }

    /// Vacates a leaf's prim indices, and returns what it is to hold. As many as can keep their places in it.
    fn empty_leaf(
        &mut self,
        pages: &mut Pages,
        start: u32,
        arrivals: Vec<Member>,
        removed: &[Prim],
    ) -> Vec<Member> {
        let leaf = self.tree.leaf_of(&pages.links, start);
        self.meshlets.free(&leaf, &mut pages.free_blocks);
        let prim_indices = leaf.prim_indices;
        let mut members = Vec::with_capacity(prim_indices.len() + arrivals.len());
        for index in prim_indices.clone() {
            let (face, vertices) = (self.prim_ids[index as usize], self.indices[index as usize]);
            members.push(Member { face, vertices, source: Source::PrimIndex(index) });
        }
        members.extend(arrivals);
        let below = |end: u32| removed.partition_point(|prim| prim.index < end);
        for prim in removed[below(start)..below(prim_indices.end)].iter().rev() {
            members.swap_remove((prim.index - start) as usize);
        }
        let slots = start as usize..prim_indices.end as usize;
        self.prim_ids.make_mut()[slots.clone()].fill(VACANT);
        self.indices.make_mut()[slots].fill([VACANT; 3]);
        pages.free.extend(pages.contains(start).then_some(start));
        count_visits(members.len());
        members
    }

    /// Into as many leaves as it takes.
    fn divide(&self, members: Vec<Member>) -> Vec<Vec<Member>> {
        if members.len() <= MESHLET_SIZE {
            return Vec::from_iter((!members.is_empty()).then_some(members));
        }
        let item = |(nth, member): (u32, &Member)| self.enclose(&[member.vertices]).with_prim_id(nth);
        let mut items: Vec<PrimRef> = (0..).zip(&members).map(item).collect();
        let mut leaves = Vec::new();
        divide_into_leaves(&mut items, MESHLET_SIZE, &mut |leaf| {
            leaves.push(leaf.iter().map(|item| members[item.prim_id() as usize]).collect());
        });
        leaves
    }

    fn fill_page(&mut self, pages: &mut Pages, members: &[Member]) -> (Leaf, PrimRef) {
        let start = pages.free.pop().map(|start| start as usize).unwrap_or_else(|| {
            self.grow(self.indices.len().max(pages.first) + MESHLET_SIZE);
            self.indices.len() - MESHLET_SIZE
        });
        let slots = start..start + members.len();
        let (faces, corners) =
            (&mut self.prim_ids.make_mut()[slots.clone()], &mut self.indices.make_mut()[slots]);
        for (at, member) in members.iter().enumerate() {
            (faces[at], corners[at]) = (member.face, member.vertices);
        }
        let leaf = self.meshlets.write_page(start as u32, corners, &mut pages.free_blocks);
        self.meshlets.refresh_one(&leaf, &self.positions, &self.tree.frame);
        let bounds = leaf_bounds(&leaf, &self.meshlets, &self.positions, &self.indices, &self.tree.frame);
        (leaf, bounds)
    }

    fn grow(&mut self, prim_count: usize) {
        self.prim_ids.grow(prim_count, VACANT);
        self.indices.grow(prim_count, [VACANT; 3]);
    }

    fn put(&mut self, prim_index: u32, face: u32, vertices: [u32; 3]) {
        self.prim_ids.make_mut()[prim_index as usize] = face;
        self.indices.make_mut()[prim_index as usize] = vertices;
    }
}

/// A few triangles that share vertices go to one leaf together. Alone, each might disturb another.
fn clusters(added: &[Prim]) -> Vec<Vec<Member>> {
    const MOST: usize = MESHLET_SIZE / 4;
    let (mut clusters, mut latest_at) = (Vec::<Vec<Member>>::new(), BTreeMap::<u32, usize>::new());
    for (nth, &Prim { face, vertices, .. }) in added.iter().enumerate() {
        let mut near = vertices.iter().filter_map(|vertex| latest_at.get(vertex).copied());
        let cluster = near.find(|&cluster| clusters[cluster].len() < MOST).unwrap_or(clusters.len());
        clusters.resize_with(clusters.len().max(cluster + 1), || Vec::with_capacity(MOST));
        clusters[cluster].push(Member { face, vertices, source: Source::Added(nth) });
        latest_at.extend(vertices.map(|vertex| (vertex, cluster)));
    }
    clusters
}
