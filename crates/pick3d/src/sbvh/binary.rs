//! The binary tree. Each split sends a triangle to one side or, where that is cheaper, to both with its box clipped.

use std::ops::Range;

use glam::Vec3A;

use super::WIDTH;
use crate::base::with_simd;
use crate::bvh::{PrimRef, by_area};

/// Few rays enter a box with less than this share of the whole area, so no time is spent on it. The second is for
/// scenes with so much surface that the first makes too large a tree.
const LARGE_AREAS: [f32; 2] = [1e-3, 3e-2];
/// Splitting by area can peel off one triangle at a time. A scene that takes it this deep gets no tree.
const MOST_LEVELS: usize = 64;

/// It can become a leaf, be split, or either.
pub(super) struct BinaryNode {
    pub(super) bounds: PrimRef,
    /// In [`BinaryTree::triangle_indices`]. It is empty if a leaf could not hold them.
    pub(super) triangles: Range<usize>,
    pub(super) children: Option<[usize; 2]>,
}

pub(super) struct BinaryTree<'a> {
    /// Each is after its children.
    pub(super) nodes: Vec<BinaryNode>,
    pub(super) triangle_indices: Vec<u32>,
    triangles: &'a [[Vec3A; 3]],
    large_area: f32,
    /// No spatial split is sought for fewer references, which bounds the time that the searches take.
    least_to_clip: usize,
    most_nodes: usize,
}

impl<'a> BinaryTree<'a> {
    /// `None` if it would be too deep or too large.
    pub(super) fn over(triangles: &'a [[Vec3A; 3]]) -> Option<Self> {
        LARGE_AREAS.into_iter().find_map(|share| Self::with_large_area(triangles, share))
    }

    fn with_large_area(triangles: &'a [[Vec3A; 3]], share: f32) -> Option<Self> {
        let enclose = |(&[a, b, c], index): (&[Vec3A; 3], u32)| {
            PrimRef::new(a.min(b).min(c).into(), a.max(b).max(c).into()).with_prim_id(index)
        };
        let mut items: Vec<_> = triangles.iter().zip(0..).map(enclose).collect();
        let bounds = union(&items);
        // A small scene can afford more copies.
        let references = 2 * triangles.len() + 8192;
        let mut tree = Self {
            nodes: Vec::new(),
            triangle_indices: Vec::new(),
            triangles,
            large_area: bounds.area() * share,
            least_to_clip: triangles.len() / 1024,
            most_nodes: references / 4,
        };
        tree.append(&mut items, bounds, references as f32 / triangles.len() as f32, MOST_LEVELS)?;
        Some(tree)
    }

    /// Appends a subtree in which there may be `growth` times as many references, and returns its root.
    fn append(
        &mut self,
        items: &mut [PrimRef],
        bounds: PrimRef,
        growth: f32,
        levels: usize,
    ) -> Option<usize> {
        let (count, first) = (items.len(), self.triangle_indices.len());
        self.triangle_indices.extend(items.iter().take_while(|_| count <= WIDTH).map(PrimRef::prim_id));
        let mut node = BinaryNode { bounds, triangles: first..self.triangle_indices.len(), children: None };
        let is_large = bounds.area() > self.large_area;
        if count > WIDTH || count > WIDTH / 2 && is_large {
            let samples = if is_large { 500 } else { 32 };
            let first_count = with_simd!(simd => by_area(simd, items, WIDTH, samples)).first_count;
            let whole = [&items[..first_count], &items[first_count..]].map(|side| (union(side), side.len()));
            let may_clip = growth > 1.0
                && count >= self.least_to_clip
                && whole[0].0.intersection(whole[1].0).area() > self.large_area;
            let mut clipped = if may_clip { self.spatial_split(items, bounds, cost(whole)) } else { None };
            let (sides, boxes): ([&mut [PrimRef]; 2], _) = match &mut clipped {
                Some((sides, boxes)) => (sides.each_mut().map(|side| &mut side[..]), *boxes),
                None => (items.split_at_mut(first_count).into(), whole.map(|side| side.0)),
            };
            let ([first, second], levels) = (sides, levels.checked_sub(1)?);
            let growth = growth * count as f32 / (first.len() + second.len()) as f32;
            node.children = Some([
                self.append(first, boxes[0], growth, levels)?,
                self.append(second, boxes[1], growth, levels)?,
            ]);
        }
        self.nodes.push(node);
        (self.nodes.len() <= self.most_nodes).then(|| self.nodes.len() - 1)
    }

    /// The two sides and their boxes, if one of a few planes costs less than `limit`. A sample chooses it.
    fn spatial_split(
        &self,
        items: &[PrimRef],
        bounds: PrimRef,
        limit: f32,
    ) -> Option<([Vec<PrimRef>; 2], [PrimRef; 2])> {
        const BINS: usize = 8;
        const SAMPLES: usize = 64;
        let stride = items.len().div_ceil(SAMPLES);
        let planes = (0..3).flat_map(|axis| {
            let (min, max) = (bounds.0[axis], -bounds.0[axis + 4]);
            (1..BINS).map(move |step| (axis, min + (max - min) * (step as f32 / BINS as f32)))
        });
        let costs = planes.map(|plane| {
            let mut sides = [(PrimRef::EMPTY, 0); 2];
            self.divide(items.iter().step_by(stride), plane, |side, item| {
                sides[side] = (sides[side].0.union(item), sides[side].1 + stride);
            });
            (cost(sides), plane)
        });
        let (_, plane) = costs.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 < limit)?;
        let mut sides = [(); 2].map(|()| Vec::with_capacity(items.len()));
        self.divide(items.iter(), plane, |side, item| sides[side].push(item));
        let found = sides.each_ref().map(|side| (union(side), side.len()));
        (cost(found) < limit && sides.iter().all(|side| !side.is_empty()))
            .then_some((sides, found.map(|side| side.0)))
    }

    /// Shows `add` the part of each reference on each side of a plane across an axis.
    #[inline(always)]
    fn divide<'i>(
        &self,
        items: impl Iterator<Item = &'i PrimRef>,
        (axis, at): (usize, f32),
        mut add: impl FnMut(usize, PrimRef),
    ) {
        for &item in items {
            let (is_before, is_after) = (-item.0[axis + 4] <= at, item.0[axis] >= at);
            if is_before | is_after {
                add(usize::from(!is_before), item);
                continue;
            }
            for (side, part) in
                clip(&self.triangles[item.prim_id() as usize], axis, at).into_iter().enumerate()
            {
                let part = part.intersection(item);
                if !part.is_empty() {
                    add(side, part.with_prim_id(item.prim_id()));
                }
            }
        }
    }
}

fn union(items: &[PrimRef]) -> PrimRef {
    items.iter().copied().fold(PrimRef::EMPTY, PrimRef::union)
}

/// Of two sides, each with its box and its count.
fn cost(sides: [(PrimRef, usize); 2]) -> f32 {
    sides.iter().map(|(bounds, count)| bounds.area() * count.div_ceil(WIDTH) as f32).sum()
}

/// The boxes of the parts before and after a plane that a triangle crosses.
#[inline(always)]
fn clip(corners: &[Vec3A; 3], axis: usize, at: f32) -> [PrimRef; 2] {
    // Five roundings of a side that is up to 4 long, and one of the point.
    const CROSSING_ERROR: f32 = 11.0 * f32::EPSILON;
    let [a, b, c] = corners.each_ref().map(|corner| corner[axis] >= at);
    // The corner that is alone on its side.
    let alone = usize::from(a == c) + 2 * usize::from(a == b);
    let [tip, left, right] = [0, 1, 2].map(|step| &corners[(alone + step) % 3]);
    let [first, second] =
        [left, right].map(|end| tip + (end - tip) * ((at - tip[axis]) / (end[axis] - tip[axis])));
    let (min, max) = (first.min(second) - CROSSING_ERROR, first.max(second) + CROSSING_ERROR);
    let parts = [[*tip; 2], [*left, *right]]
        .map(|[a, b]| PrimRef::new(min.min(a.min(b)).into(), max.max(a.max(b)).into()));
    let tip_side = usize::from(tip[axis] >= at);
    [parts[tip_side], parts[1 - tip_side]]
}
