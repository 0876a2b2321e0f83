//! Dividing a region's rectangle into tiles that each hold about as many primitives.

use std::ops::ControlFlow;

use glam::DVec2;

use crate::bvh::Node;
use crate::geometry::Primitives;
use crate::math::Overlap;
use crate::screen::{NodeProjector, Region, Screen, ScreenRect};
use crate::traverse::Instance;

/// The most cells in a tile's grid, which then still fits the cache.
pub(super) const MAX_CELLS: usize = 96 * 96;
/// A tile with more primitives is halved, if that divides them. One of discs alone may have four times as many.
const PRIMS_PER_TILE: usize = 6000;

/// Some primitives of one object, and where they appear.
#[derive(Clone, Copy)]
pub(super) struct Cluster {
    rectangle: ScreenRect,
    count: usize,
    pub(super) slot: u32,
    pub(super) has_discs: bool,
}

pub(super) struct TilePlan {
    pub(super) rectangle: ScreenRect,
    pub(super) clusters: Vec<Cluster>,
    /// How many primitives may be in it.
    pub(super) load: usize,
}

/// Appends the nodes of an object's tree that are small, on the screen or by their count.
pub(super) fn add_clusters(
    instance: &Instance<'_>,
    screen: &Screen<'_>,
    margin: f64,
    clusters: &mut Vec<Cluster>,
) {
    const SMALL: u32 = PRIMS_PER_TILE as u32 / 12;
    let mut add = |[min, max]: ScreenRect, count: u32| {
        clusters.push(Cluster {
            rectangle: [min - margin, max + margin],
            count: count as usize,
            slot: instance.slot(),
            has_discs: margin > 0.0 && instance.bounded.geometry.has_discs(),
        });
    };
    let (rectangle, least_side) =
        (instance.screen_rect(screen), (screen.window[1] - screen.window[0]).max_element() / 16.0);
    let count = instance.primitives().map_or(SMALL / 2, Primitives::len);
    let is_small = count <= SMALL
        || count <= PRIMS_PER_TILE as u32 && (rectangle[1] - rectangle[0]).max_element() < least_side;
    let Some(tree) = instance.primitives().map(Primitives::tree).filter(|_| !is_small) else {
        return add(rectangle, count);
    };
    let projector = NodeProjector::new(screen, &tree.frame, &instance.transform, &instance.sections);
    let mut test = |node: &Node| {
        let bounds = projector.project(node);
        std::array::from_fn(|lane| match (bounds.get(lane), tree.count_below(node, lane).min(count)) {
            (Some(_), count) if count > SMALL && !node.is_leaf(lane) => Overlap::Partly,
            (bounds, count) => {
                bounds.inspect(|bounds| add(bounds.window, count));
                Overlap::Outside
            }
        })
    };
    _ = tree.classify(&mut test, &mut |_, _| ControlFlow::Continue(()));
}

impl TilePlan {
    /// The part of a rectangle that the clusters reach.
    fn within([min, max]: ScreenRect, clusters: &[Cluster]) -> Self {
        let reaches = |it: &&Cluster| (it.rectangle[0].cmple(max) & it.rectangle[1].cmpge(min)).all();
        let clusters: Vec<Cluster> = clusters.iter().filter(reaches).copied().collect();
        let widen =
            |[low, high]: ScreenRect, it: &Cluster| [low.min(it.rectangle[0]), high.max(it.rectangle[1])];
        let [low, high] = clusters.iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], widen);
        Self {
            rectangle: [min.max(low), max.min(high)],
            load: clusters.iter().map(|it| it.count).sum(),
            clusters,
        }
    }

    pub(super) fn covering(region: &Region, window: ScreenRect, clusters: &[Cluster]) -> Vec<Self> {
        let (mut pending, mut tiles) = (vec![Self::within(window, clusters)], Vec::new());
        while let Some(tile) = pending.pop() {
            let [min, max] = tile.rectangle;
            if tile.load == 0 || region.overlap(min, max) == Overlap::Outside {
                continue;
            }
            let (axis, middle) = ((max - min).max_position(), min.midpoint(max));
            let (mut first_max, mut second_min) = (max, min);
            (first_max[axis], second_min[axis]) = (middle[axis], middle[axis]);
            // Discs are small to keep, and those along a border are gathered on both sides of it.
            let most = PRIMS_PER_TILE * if tile.clusters.iter().all(|it| it.has_discs) { 4 } else { 1 };
            let halves = (tile.load > most).then(|| {
                [[min, first_max], [second_min, max]].map(|half| Self::within(half, &tile.clusters))
            });
            // Long primitives would only be set up again in both halves.
            let is_wide = (max - min)[axis] > (window[1] - window[0]).max_element() / 4096.0;
            match halves.filter(|[first, second]| is_wide && 2 * (first.load + second.load) < 3 * tile.load) {
                Some(halves) => pending.extend(halves),
                None => tiles.push(tile),
            }
        }
        tiles
    }
}
