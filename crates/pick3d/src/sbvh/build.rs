//! Collapses the binary tree into the wide one that costs least (Ylitie, Karras and Laine 2017).

use bytemuck::{Pod, Zeroable};
use glam::Vec3A;

use super::binary::BinaryTree;
use super::{CacheLine, LEAF, Leaf, Node, ObjectTriangle, Sbvh, WIDTH};
use crate::base::vec_in_huge_pages;
use crate::bvh::{BvhFrame, MAX_DEPTH, PrimRef};

/// What visiting a leaf costs, in visits to a node.
const LEAF_COST: f32 = 1.2;

impl Sbvh {
    /// Takes each triangle with its corners in the frame. `None` if there are none, or the tree would be too deep or too large.
    pub(crate) fn build(
        frame: BvhFrame,
        triangles: &[ObjectTriangle],
        corners: &[[Vec3A; 3]],
    ) -> Option<Self> {
        (!corners.is_empty()).then_some(())?;
        let binary = &BinaryTree::over(corners)?;
        // Half of the binary nodes are leaves, and about one in ten of the rest becomes a wide node.
        let cache_lines = vec_in_huge_pages(
            binary.nodes.len() * (size_of::<Leaf>() + size_of::<Node>() / 4) / 2 / size_of::<CacheLine>(),
        );
        let mut builder = Builder { binary, costs: costs(binary), triangles, corners, cache_lines };
        builder.node(binary.nodes.len() - 1, MAX_DEPTH)?;
        Some(Self { cache_lines: builder.cache_lines, frame })
    }
}

/// For each binary node, its least cost in one lane of a wide node, in up to two, and so on.
fn costs(binary: &BinaryTree<'_>) -> Vec<[f32; WIDTH]> {
    let mut costs = Vec::<[f32; WIDTH]>::with_capacity(binary.nodes.len());
    for node in &binary.nodes {
        let mut own = [f32::INFINITY; 2 * WIDTH];
        if let Some([first, second]) = node.children {
            for (lanes, cost) in (1..WIDTH).zip(costs[first]) {
                for (own, other) in own[lanes..].iter_mut().zip(costs[second]) {
                    *own = if cost + other < *own { cost + other } else { *own };
                }
            }
        }
        let as_leaf = if node.triangles.is_empty() { f32::INFINITY } else { node.bounds.area() * LEAF_COST };
        let alone = as_leaf.min(node.bounds.area() + own[WIDTH - 1]);
        costs.push(std::array::from_fn(|at| own[at].min(alone)));
    }
    costs
}

struct Builder<'a> {
    binary: &'a BinaryTree<'a>,
    costs: Vec<[f32; WIDTH]>,
    triangles: &'a [ObjectTriangle],
    corners: &'a [[Vec3A; 3]],
    cache_lines: Vec<CacheLine>,
}

impl Builder<'_> {
    /// Appends a binary subtree as a node with at most this many levels, and returns its link.
    fn node(&mut self, root: usize, levels: usize) -> Option<u32> {
        let (mut children, min, max) = (Vec::with_capacity(WIDTH), [f32::MAX; WIDTH], [f32::MIN; WIDTH]);
        let mut node = Node { planes: [min, min, min, max, max, max], links: [u32::MAX; WIDTH] };
        let link = self.append(&node);
        self.distribute(root, WIDTH, &mut children);
        for (lane, child) in children.into_iter().enumerate() {
            let PrimRef([x, y, z, _, right, top, front, _]) = self.binary.nodes[child].bounds;
            node.planes
                .iter_mut()
                .zip([x, y, z, -right, -top, -front])
                .for_each(|(row, plane)| row[lane] = plane);
            let triangle_indices = &self.binary.triangle_indices[self.binary.nodes[child].triangles.clone()];
            node.links[lane] = if triangle_indices.is_empty() {
                self.node(child, levels.checked_sub(1)?)?
            } else {
                self.leaf(triangle_indices)
            };
        }
        let lines = bytemuck::cast_slice(std::slice::from_ref(&node));
        self.cache_lines[link as usize..][..lines.len()].copy_from_slice(lines);
        Some(link)
    }

    /// Lists the binary nodes that get a lane, when two or more lanes are shared between the children of one.
    fn distribute(&self, parent: usize, lanes: usize, list: &mut Vec<usize>) {
        let Some([first, second]) = self.binary.nodes[parent].children else { return list.push(parent) };
        // Where areas decide nothing, an even share keeps the tree shallow.
        let cost = |&taken: &usize| {
            (
                (self.costs[first][taken - 1] + self.costs[second][lanes - taken - 1]).abs().to_bits(),
                taken.abs_diff(lanes / 2),
            )
        };
        let taken = (1..lanes).min_by_key(cost).unwrap_or(1);
        for (child, lanes) in [(first, taken), (second, lanes - taken)] {
            let (costs, overfills_leaf) = (&self.costs[child], self.binary.nodes[child].triangles.is_empty());
            if lanes > 1 && (costs[lanes - 1] < costs[0] || overfills_leaf && costs[0] == 0.0) {
                self.distribute(child, lanes, list);
            } else {
                list.push(child);
            }
        }
    }

    fn leaf(&mut self, triangle_indices: &[u32]) -> u32 {
        let mut leaf = Leaf { corners: [[[f32::NAN; WIDTH]; 3]; 3], triangles: Zeroable::zeroed() };
        for (lane, &index) in (0..WIDTH).zip(triangle_indices) {
            leaf.triangles[lane] = self.triangles[index as usize];
            for (corner, point) in self.corners[index as usize].iter().enumerate() {
                (0..3).for_each(|axis| leaf.corners[axis][corner][lane] = point[axis]);
            }
        }
        LEAF | self.append(&leaf)
    }

    fn append(&mut self, value: &impl Pod) -> u32 {
        let first = self.cache_lines.len();
        self.cache_lines.extend_from_slice(bytemuck::cast_slice(std::slice::from_ref(value)));
        first as u32
    }
}
