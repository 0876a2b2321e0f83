//! Finding a tile's triangles: those that may be before a sample, and the one across a side.

use std::cell::OnceCell;
use std::mem::replace;
use std::ops::ControlFlow;
use std::rc::Rc;

use glam::{DVec2, DVec3};

use super::grid_space::TileVertex;
use super::occluder_plane::{FEW_COPLANAR, OccluderPlane};
use super::rasterizer::TileTriangle;
use super::tile::Tile;
use crate::base::{Csr, count_visits};
use crate::traverse::Instance;

/// Each is built when it is first needed.
#[derive(Default)]
pub(super) struct TileIndexes {
    by_block: OnceCell<Csr<u32>>,
    /// For each triangle, the end of the run of triangles that lie in its plane.
    coplanar_ends: OnceCell<Vec<u32>>,
    sides: OnceCell<SideTable>,
}

impl<'a> Tile<'a> {
    /// Shows `test` the triangles that may be in front of a point that is off by up to `error`, until it finds something.
    /// That comes with the triangle's index.
    /// `test` breaks with `None` to pass over the triangles that follow in the same plane.
    pub(super) fn find_triangle<R>(
        &self,
        (position, depth): (DVec2, f64),
        error: f64,
        mut test: impl FnMut(&Rc<Instance<'a>>, Option<u32>, [DVec3; 3]) -> ControlFlow<Option<R>>,
    ) -> Option<(u32, R)> {
        let cell = self.space.cell(position);
        let (block, lane) = self.grid.locate(cell);
        let by_block = self
            .indexes
            .by_block
            .get_or_init(|| Csr::new(self.grid.block_count(), self.reached.iter().copied()));
        let (mut rest, mut coplanar) = (by_block.of(block as u32), 0);
        let (depth, margin) = (self.space.depth(depth), self.space.margin(error, self.space.depth(depth)));
        let (sample, cells) = (cell.extend(depth + margin.depth).as_vec3(), margin.cells as f32);
        let may_cover = |&entry: &u32| {
            (entry >> lane & 1 == 1) & self.triangles[entry as usize >> 8].on_grid.may_hide(sample, cells)
        };
        while let Some(at) = rest.iter().position(may_cover) {
            count_visits(1 + at / 8);
            let entry = rest[at];
            rest = &rest[at + 1..];
            let TileTriangle { vertices, instance, prim_index, .. } = self.triangles[entry as usize >> 8];
            let point = |at: usize| self.vertices[vertices[at] as usize].point;
            match test(&self.instances[instance as usize], prim_index, [point(0), point(1), point(2)]) {
                ControlFlow::Break(Some(found)) => return Some((entry >> 8, found)),
                ControlFlow::Break(None) if coplanar < FEW_COPLANAR => coplanar += 1,
                ControlFlow::Break(None) => {
                    let end = self.indexes.coplanar_ends.get_or_init(|| self.find_coplanar_runs())
                        [entry as usize >> 8];
                    rest = &rest[rest.partition_point(|&entry| entry >> 8 < end)..];
                }
                ControlFlow::Continue(()) => {}
            }
        }
        None
    }

    #[inline(always)]
    pub(super) fn instance_of(&self, id: u32) -> &Instance<'a> {
        &self.instances[self.triangles[id as usize].instance as usize]
    }

    /// Whether a triangle has no cuts and no holes.
    #[inline(always)]
    pub(super) fn is_solid(&self, id: u32) -> bool {
        self.triangles[id as usize].leaf.is_some() && !self.instance_of(id).has_cutouts
    }

    #[inline(always)]
    pub(super) fn anticlockwise(&self, id: u32) -> [&TileVertex; 3] {
        let TileTriangle { vertices, is_clockwise, .. } = &self.triangles[id as usize];
        let (flip, vertex) = (usize::from(*is_clockwise), |at: usize| &self.vertices[vertices[at] as usize]);
        [vertex(0), vertex(1 + flip), vertex(2 - flip)]
    }

    /// A solid triangle that has this side, going anticlockwise.
    #[inline(always)]
    pub(super) fn triangle_with(&self, from: &TileVertex, to: &TileVertex) -> Option<u32> {
        self.indexes.sides.get_or_init(|| SideTable::of(self)).find(hash_side(from, to))
    }

    fn find_coplanar_runs(&self) -> Vec<u32> {
        let corners = |triangle: &TileTriangle| triangle.vertices.map(|at| self.vertices[at as usize].point);
        let mut ends = Vec::with_capacity(self.triangles.len());
        while let Some((first, rest)) = self.triangles[ends.len()..].split_first() {
            let plane = OccluderPlane::of(&self.instances[first.instance as usize], corners(first));
            let end = ends.len() + 1 + rest.iter().take_while(|other| plane.holds(&corners(other))).count();
            ends.resize(end, end as u32);
        }
        ends
    }
}

/// A chained hash table of the anticlockwise sides of a tile's solid triangles.
struct SideTable {
    heads: Vec<u32>,
    /// Three for each triangle: the side's hash, and the next side in its chain.
    links: Vec<(u64, u32)>,
}

impl SideTable {
    fn of(tile: &Tile<'_>) -> Self {
        let count = tile.triangles.len();
        let (mut heads, mut links) =
            (vec![u32::MAX; (8 * count).next_power_of_two()], vec![(0, 0); 3 * count]);
        for id in (0..count as u32).filter(|&id| tile.is_solid(id)) {
            let (corners, mask) = (tile.anticlockwise(id), heads.len() - 1);
            for side in 0..3 {
                let (hash, at) = (hash_side(corners[side], corners[(side + 1) % 3]), 3 * id + side as u32);
                links[at as usize] = (hash, replace(&mut heads[hash as usize & mask], at));
            }
        }
        Self { heads, links }
    }

    #[inline(always)]
    fn find(&self, hash: u64) -> Option<u32> {
        let mut at = self.heads[hash as usize & (self.heads.len() - 1)];
        loop {
            match *self.links.get(at as usize)? {
                (found, _) if found == hash => return Some(at / 3),
                (_, next) => at = next,
            }
        }
    }
}

fn hash_side(from: &TileVertex, to: &TileVertex) -> u64 {
    from.on_grid.hash ^ to.on_grid.hash.rotate_left(1)
}
