//! A stream of rays, which walk the tree together: each takes one step in turn.
//!
//! One ray's walk mostly waits, for memory and for branches that cannot be predicted. Here the steps of different rays
//! overlap, and none has a branch that depends on what its ray meets.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use fearless_simd::{i32x16, mask32x16, prelude::*};

use super::candidates::Candidate;
use super::ray::{DistanceBounds, ProjectedLeaf, enter};
use super::stream_rays::{STREAM_SIZE, StreamRays};
use super::{LEAF, Leaf, Node, Sbvh, WIDTH};
use crate::base::{bitmask, count_visits, prefetch};
use crate::intersect::Ray;

/// The rays that are left after this many steps are too few to overlap.
const MOST_STEPS: usize = 48;
/// A leaf is fetched this many leaves before its test.
const PREFETCH_DISTANCE: usize = 6;
/// How many leaves are projected before their candidates are bounded. This many projections fit the L1 cache.
const LEAVES_AT_ONCE: usize = 16;
/// A distance's lowest bits give way to its lane, so that one minimum finds both. Limits are rounded up to match.
const LANE_BITS: i32 = WIDTH as i32 - 1;
/// The distance of an empty place in a queue, and the link after the last.
const NONE: i32 = i32::MAX;

/// A priority queue of the children that one ray has yet to visit. A place is free if its distance is beyond the ray's
/// limit.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Queue {
    /// The bits of f32s.
    distances: [i32; WIDTH],
    links: [i32; WIDTH],
}

impl Queue {
    /// Adds the children that the ray enters, and says whether there was room for them all.
    #[inline(always)]
    fn push<S: Simd>(&mut self, node: &Node, near: i32x16<S>, entered: mask32x16<S>, limit: i32) -> bool {
        let distances = i32x16::load_array_ref(near.simd, &self.distances);
        let free = distances.simd_gt(limit);
        if S::f32s::LEN < WIDTH {
            return self.push_each(node, near.as_slice(), bitmask(entered), bitmask(free));
        }
        let [children, links] = [bytemuck::cast_ref(&node.links), &self.links];
        let (children, links) =
            (i32x16::load_array_ref(near.simd, children), i32x16::load_array_ref(near.simd, links));
        self.links = children.compress(entered).expand_merge(free, links).to_array();
        self.distances = near
            .compress_merge(entered, i32x16::splat(near.simd, NONE))
            .expand_merge(free, distances)
            .to_array();
        entered.to_bitmask().count_ones() <= free.to_bitmask().count_ones()
    }

    /// The same for a processor that is slow to compress lanes across registers. It fills four places at a time, with
    /// `NONE` once the children run out, so that the loop's length is easy to predict.
    #[inline(always)]
    fn push_each(&mut self, node: &Node, near: &[i32], mut entered: u32, mut free: u32) -> bool {
        while free.count_ones() >= 4 {
            for _ in 0..4 {
                let (lane, place) =
                    (entered.trailing_zeros() as usize % WIDTH, free.trailing_zeros() as usize % WIDTH);
                self.distances[place] = select_unpredictable(entered == 0, NONE, near[lane]);
                self.links[place] = node.links[lane] as i32;
                (entered, free) = (entered & entered.wrapping_sub(1), free & (free - 1));
            }
            if entered == 0 {
                break;
            }
        }
        entered == 0
    }

    /// Takes the link of the nearest child within the limit.
    #[inline(always)]
    fn pop<S: Simd>(&mut self, simd: S, limit: i32) -> i32 {
        let distances = i32x16::load_array_ref(simd, &self.distances);
        let nearest = (distances & !LANE_BITS | i32x16::from_fn(simd, |lane| lane as i32)).reduce_min();
        self.distances[nearest as usize % WIDTH] = NONE;
        select_unpredictable(nearest <= limit, self.links[nearest as usize % WIDTH], NONE)
    }
}

/// The next step of each ray that goes on: first those to nodes, and then those to leaves, whose links are negative.
#[derive(Clone)]
struct Steps {
    rays: [i32; STREAM_SIZE + WIDTH],
    links: [i32; STREAM_SIZE + WIDTH],
    node_count: usize,
    len: usize,
}

impl Steps {
    fn to_root(limits: &[i32]) -> Self {
        let links =
            std::array::from_fn(
                |ray| if limits.get(ray).is_some_and(|&limit| limit >= 0) { 0 } else { NONE },
            );
        Self { rays: std::array::from_fn(|ray| ray as i32), links, node_count: 0, len: limits.len() }
    }

    /// Takes the others' steps, but for those that lead nowhere.
    #[inline(always)]
    fn partition<S: Simd>(&mut self, simd: S, others: &mut Self) {
        others.links[others.len..][..WIDTH].fill(NONE);
        let mut len = 0;
        for to_leaves in [false, true] {
            self.node_count = len;
            let chunks = others.rays.as_chunks().0.iter().zip(others.links.as_chunks().0);
            for (rays, links) in chunks.take(others.len.div_ceil(WIDTH)) {
                let (rays, links) = (i32x16::load_array_ref(simd, rays), i32x16::load_array_ref(simd, links));
                let taken = if to_leaves { links.simd_lt(0) } else { links.simd_ge(0) & links.simd_lt(NONE) };
                rays.compress(taken).store_slice(&mut self.rays[len..][..WIDTH]);
                links.compress(taken).store_slice(&mut self.links[len..][..WIDTH]);
                len += taken.to_bitmask().count_ones() as usize;
            }
        }
        self.len = len;
    }
}

impl Sbvh {
    /// Each triangle that a ray may hit first, or that may tie with the first, with the ray's number. `is_certain` is
    /// left false for the rays that it gives up.
    #[inline(always)]
    pub(crate) fn candidates_of_stream<S: Simd>(
        &self,
        simd: S,
        rays: &[Ray],
        is_certain: &mut [bool; STREAM_SIZE],
    ) -> impl Iterator<Item = (usize, Candidate<'_>)> + use<'_, S> {
        let mut tests = StreamRays::zeroed();
        tests.fill(simd, self, rays, is_certain);
        let mut limits = tests.cutoffs.map(|cutoff| cutoff | LANE_BITS);
        let queues =
            &mut vec![Queue { distances: [NONE; WIDTH], links: [NONE; WIDTH] }; STREAM_SIZE][..STREAM_SIZE];
        let mut unsorted = &mut Steps::to_root(&limits[..rays.len()]);
        let mut steps = &mut unsorted.clone();
        let (mut projected, mut found) =
            ([ProjectedLeaf::zeroed(); LEAVES_AT_ONCE], Vec::with_capacity(rays.len()));
        // Each stage of a step is a loop of its own, short enough for the processor to work on several rays at once.
        for _ in 0..MOST_STEPS {
            steps.partition(simd, unsorted);
            count_visits(steps.len);
            let (node_rays, leaf_rays) = steps.rays[..steps.len].split_at(steps.node_count);
            let (node_links, leaf_links) = steps.links[..steps.len].split_at(steps.node_count);
            let fetched = if self.is_large() { leaf_links } else { &[] };
            fetched.iter().take(PREFETCH_DISTANCE).for_each(|&link| self.prefetch(link as u32));
            for (&ray, &link) in node_rays.iter().zip(node_links) {
                let ray = ray as usize % STREAM_SIZE;
                let Some(node) = self.at::<Node>(link as u32) else { continue };
                let (near, entered) = enter(&tests.slab_test(simd, ray), &node.planes, limits[ray]);
                if !queues[ray].push(node, near, entered, limits[ray]) {
                    (limits[ray], is_certain[ray]) = (-1, false);
                }
            }
            for first in (0..leaf_rays.len()).step_by(LEAVES_AT_ONCE) {
                let mut tested = [None; LEAVES_AT_ONCE];
                for ((at, projected), tested) in (first..leaf_rays.len()).zip(&mut projected).zip(&mut tested)
                {
                    fetched.get(at + PREFETCH_DISTANCE).inspect(|&&link| self.prefetch(link as u32));
                    let Some(leaf) = self.at::<Leaf>(leaf_links[at] as u32 & !LEAF) else { continue };
                    let ray = leaf_rays[at] as usize % STREAM_SIZE;
                    *tested = Some((ray, leaf, tests.leaf_test(ray).project(simd, &leaf.corners, projected)));
                }
                for (projected, &tested) in projected.iter().zip(&tested) {
                    let Some((ray, leaf, mut lanes)) = tested else { continue };
                    // Whether a leaf has a candidate cannot be predicted, but it seldom has two. With none, this looks
                    // at lane 0, whose upper bound is then `i32::MAX`, and drops it again.
                    loop {
                        let candidate = Candidate { leaf, lane: lanes.trailing_zeros() as usize % WIDTH };
                        prefetch(candidate.triangle());
                        let DistanceBounds { is_behind, lower, upper } =
                            tests.leaf_test(ray).bounds(projected, candidate);
                        limits[ray] = limits[ray].min(upper | LANE_BITS);
                        found.push((ray, lower, candidate));
                        found.truncate(found.len() - usize::from((lanes == 0) | is_behind));
                        lanes &= lanes.wrapping_sub(1);
                        if lanes == 0 {
                            break;
                        }
                    }
                }
            }
            for (&ray, link) in steps.rays[..steps.len].iter().zip(&mut steps.links) {
                let ray = ray as usize % STREAM_SIZE;
                *link = queues[ray].pop(simd, limits[ray]);
            }
            (steps, unsorted) = (unsorted, steps);
            if unsorted.len == 0 {
                break;
            }
        }
        unsorted.rays[..unsorted.len].iter().for_each(|&ray| is_certain[ray as usize] = false);
        let in_reach = found.into_iter().filter(move |&(ray, lower, _)| lower <= limits[ray]);
        in_reach.map(|(ray, _, candidate)| (ray, candidate))
    }
}
