//! Divides boxes in two by the surface area heuristic, binned as in Wald 2007.
//!
//! The plane is chosen from a sample, so the upper levels of a tree cost little more than moving the boxes.

use std::ops::Range;

use fearless_simd::{f32x4, f32x8, i32x4, prelude::*};

use super::node::{PrimRef, WIDTH};
use crate::base::{least, partition_by_blocks, transpose};

/// One less than the lanes of a vector, each lane of which prices one plane between bins.
const PLANES: usize = BINS - 1;
const BINS: usize = 8;

/// Whether to build a looser tree sooner. Calling into WebAssembly costs more than tighter boxes could save.
pub(super) const HURRIES: bool = cfg!(target_family = "wasm");

/// Where the boxes were divided, and about how large each side is, or zero if that was not measured.
pub(crate) struct Split {
    pub(crate) first_count: usize,
    pub(super) areas: [f32; 2],
}

/// Reorders two or more boxes into two sides, neither empty. A leaf tests up to `leaf_size` at the price of one.
/// The heuristic looks at `samples` boxes or more.
#[inline(always)]
pub(crate) fn by_area<S: Simd>(simd: S, items: &mut [PrimRef], leaf_size: usize, samples: usize) -> Split {
    // For boxes that fit one node, the heuristic would take longer than the rest of the split.
    if HURRIES
        && items.len() <= WIDTH * leaf_size
        && let Some(split) = at_mean(simd, items)
    {
        return split;
    }
    let stride = items.len() / (samples + items.len() / 64).min(1024);
    let stride = stride.max(1) | 1;
    let binner = Binner::over(simd, items, stride);
    let axes = if HURRIES { binner.longest_axis() } else { 0..3 };
    let mut boxes = [[PrimRef::EMPTY.load(simd); BINS]; 3];
    let mut counts = [[0.0; BINS]; 3];
    for item in items.iter().step_by(stride) {
        let bounds = item.load(simd);
        let bins = binner.bins(bounds);
        for axis in axes.clone() {
            let bin = bins[axis] as usize % BINS;
            boxes[axis][bin] = least(boxes[axis][bin], bounds);
            counts[axis][bin] += 1.0;
        }
    }

    let mut best = SplitPlane { cost: f32::INFINITY, axis: 0, plane: 0, areas: [0.0; 2] };
    for axis in axes {
        let choice =
            cheapest_plane(simd, axis, &boxes[axis], &counts[axis], stride as f32 / leaf_size as f32);
        if choice.cost < best.cost {
            best = choice;
        }
    }
    if best.cost.is_finite() {
        let first_count = partition(items, best.axis, binner.position(best.axis, best.plane));
        if 0 < first_count && first_count < items.len() {
            return Split { first_count, areas: best.areas };
        }
    }
    in_half(items)
}

/// Divides the boxes at the mean of a sample's middles, along the sample's longest axis.
#[inline(always)]
fn at_mean<S: Simd>(simd: S, items: &mut [PrimRef]) -> Option<Split> {
    const SAMPLES: usize = 16;
    let (mut extent, mut sum) = (f32x8::splat(simd, f32::MAX), f32x4::splat(simd, 0.0));
    for sample in 0..SAMPLES {
        let middle = Binner::middle(items[(2 * sample + 1) * items.len() / (2 * SAMPLES)].load(simd));
        (extent, sum) = (least(extent, middle.combine(-middle)), sum + middle);
    }
    let (start, negated_end) = extent.split();
    let [x, y, z, _] = (-negated_end - start).to_array();
    let axis = if x >= y && x >= z { 0 } else { 1 + usize::from(z > y) };
    let first_count = partition(items, axis, sum[axis] / SAMPLES as f32);
    (0 < first_count && first_count < items.len()).then_some(Split { first_count, areas: [0.0; 2] })
}

/// Reorders the boxes into equal halves along their longest axis.
pub(super) fn in_half(items: &mut [PrimRef]) -> Split {
    let bounds = |items: &[PrimRef]| items.iter().copied().fold(PrimRef::EMPTY, PrimRef::union);
    let all = bounds(items).0;
    let shortness = |axis: &usize| all[*axis] + all[axis + 4];
    let axis = (0..3).min_by(|a, b| shortness(a).total_cmp(&shortness(b))).unwrap_or(0);
    let first_count = items.len() / 2;
    // Adding zero makes -0 and 0 one key: SIMD levels disagree on which of the two is the minimum.
    items.select_nth_unstable_by(first_count, |a, b| {
        (a.middle(axis) + 0.0).total_cmp(&(b.middle(axis) + 0.0))
    });
    let (first, second) = items.split_at(first_count);
    Split { first_count, areas: [bounds(first).area(), bounds(second).area()] }
}

/// Equal bins along each axis, over the boxes' middles.
struct Binner<S: Simd> {
    start: f32x4<S>,
    bins_per_unit: f32x4<S>,
}

impl<S: Simd> Binner<S> {
    #[inline(always)]
    fn over(simd: S, items: &[PrimRef], stride: usize) -> Self {
        // Keeps the last middle out of a ninth bin.
        const SPAN: f32 = BINS as f32 * 0.999;
        const NARROWEST: f32 = 1e-30;
        let (mut start, mut end) = (f32x4::splat(simd, f32::MAX), f32x4::splat(simd, f32::MIN));
        for item in items.iter().step_by(stride) {
            let middle = Self::middle(item.load(simd));
            (start, end) = (start.min(middle), end.max(middle));
        }
        Self { start, bins_per_unit: f32x4::splat(simd, SPAN) / (end - start).max(NARROWEST) }
    }

    #[inline(always)]
    fn middle(bounds: f32x8<S>) -> f32x4<S> {
        // The prim id would be a slow denormal.
        let coordinates = i32x4::load_array(bounds.simd, [-1, -1, -1, 0]);
        let (min, negated_max) = bounds.split();
        (min.bitcast::<i32x4<S>>() & coordinates).bitcast::<f32x4<S>>() - negated_max
    }

    #[inline(always)]
    fn bins(&self, bounds: f32x8<S>) -> [i32; 4] {
        ((Self::middle(bounds) - self.start) * self.bins_per_unit).to_int::<i32x4<S>>().to_array()
    }

    #[inline(always)]
    fn longest_axis(&self) -> Range<usize> {
        let [x, y, z, _] = self.bins_per_unit.to_array();
        let axis = if x <= y && x <= z { 0 } else { 1 + usize::from(z < y) };
        axis..axis + 1
    }

    /// The middle at which the bin after this plane starts.
    #[inline(always)]
    fn position(&self, axis: usize, plane: usize) -> f32 {
        self.start[axis] + (plane + 1) as f32 / self.bins_per_unit[axis]
    }
}

struct SplitPlane {
    cost: f32,
    axis: usize,
    plane: usize,
    areas: [f32; 2],
}

#[inline(always)]
fn cheapest_plane<S: Simd>(
    simd: S,
    axis: usize,
    boxes: &[f32x8<S>; BINS],
    counts: &[f32; BINS],
    leaves_per_sample: f32,
) -> SplitPlane {
    let (mut before, mut after) = (*boxes, [boxes[PLANES]; BINS]);
    let mut count_before = *counts;
    for plane in 1..BINS {
        before[plane] = least(before[plane - 1], boxes[plane]);
        count_before[plane] += count_before[plane - 1];
    }
    for plane in (0..PLANES - 1).rev() {
        after[plane] = least(after[plane + 1], boxes[plane + 1]);
    }
    let total = f32x8::splat(simd, count_before[PLANES]);
    let count_before = f32x8::load_array(simd, count_before);
    let count_after = total - count_before;
    let (area_before, area_after) = (areas(&before), areas(&after));
    let cost = area_before * (count_before * leaves_per_sample).ceil()
        + area_after * (count_after * leaves_per_sample).ceil();
    let divides = count_before.min(count_after).simd_gt(0.0);
    let cost = divides.select(cost, f32x8::splat(simd, f32::INFINITY));
    let cheapest = cost.reduce_min();
    let plane = cost.simd_eq(cheapest).to_bitmask().trailing_zeros() as usize % BINS;
    SplitPlane { cost: cheapest, axis, plane, areas: [area_before[plane], area_after[plane]] }
}

/// [`PrimRef::area`] of eight boxes at once, plus a trace of their length, so that boxes on a line still differ.
#[inline(always)]
fn areas<S: Simd>(boxes: &[f32x8<S>; BINS]) -> f32x8<S> {
    const TRACE: f32 = 1.0 / 1024.0;
    let [x, y, z] = transpose([
        sizes(boxes[0], boxes[4]),
        sizes(boxes[1], boxes[5]),
        sizes(boxes[2], boxes[6]),
        sizes(boxes[3], boxes[7]),
    ]);
    let length = x + y + z;
    x * y + z * (x + y) + length * length * TRACE
}

#[inline(always)]
fn sizes<S: Simd>(first: f32x8<S>, second: f32x8<S>) -> f32x8<S> {
    let ((first_min, first_max), (second_min, second_max)) = (first.split(), second.split());
    (-first_max.combine(second_max) - first_min.combine(second_min)).max(0.0)
}

/// Moves the boxes whose middle is below `position` to the front, with no branch to mispredict.
#[inline(always)]
fn partition(items: &mut [PrimRef], axis: usize, position: f32) -> usize {
    if HURRIES {
        return partition_by_blocks(items, |item| item.middle(axis) < position);
    }
    let mut below = 0;
    for index in 0..items.len() {
        let is_below = items[index].middle(axis) < position;
        items.swap(index, below);
        below += usize::from(is_below);
    }
    below
}
