//! The pairs of segments that may touch, by splitting space until few are left in each cell.
//!
//! Boxes separate short segments. Long ones that lie side by side are separated by planes along one of them, as in an
//! autopartition (Paterson and Yao 1990).

use glam::{DVec3, DVec4};

use crate::base::count_visits;
use crate::math::{Bounds, kept_span, length, plane_distance, unit};

/// The part of a segment that is in a cell, or within its margin of the cell.
#[derive(Clone, Copy)]
pub(super) struct Fragment {
    pub(super) segment: u32,
    pub(super) ends: [DVec3; 2],
    /// Two segments touch if they come within the sum of these.
    pub(super) margin: f64,
    /// The least goes first.
    pub(super) rank: f64,
}

pub(super) trait PairVisitor {
    fn rank(&self, ends: [DVec3; 2]) -> f64;

    /// Whether a fragment still matters.
    fn wants(&self, fragment: &Fragment) -> bool;

    /// A pair may come more than once.
    fn visit(&mut self, segments: [u32; 2]);
}

/// Where very many segments lie along one line or pass through one point, only a few of them are paired.
pub(super) fn visit_close_pairs(fragments: Vec<Fragment>, visitor: &mut impl PairVisitor) {
    const FEW: usize = 12;
    /// Enough halvings along each axis to exhaust an `f64`.
    const DEEPEST: usize = 160;
    let mut cells = vec![(fragments, 0)];
    while let Some((mut cell, depth)) = cells.pop() {
        count_visits(2 * cell.len());
        cell.retain(|fragment| visitor.wants(fragment));
        let plane = (cell.len() > FEW && depth < DEEPEST).then(|| splitting_plane(&mut cell));
        let Some(plane) = plane.filter(|_| cell.len() > FEW) else {
            cell.sort_by(|a, b| a.rank.total_cmp(&b.rank));
            visit_each_pair(&cell[..cell.len().min(FEW)], visitor);
            continue;
        };
        let mut halves = [plane, -plane].map(|plane| {
            let clipped = cell.iter().filter_map(|fragment| fragment.clipped(plane, visitor));
            (clipped.collect::<Vec<_>>(), depth + 1)
        });
        let [first, second] =
            halves.each_ref().map(|(half, _)| half.iter().map(|it| it.rank).fold(f64::INFINITY, f64::min));
        if first < second {
            halves.reverse();
        }
        cells.extend(halves.into_iter().filter(|(half, _)| half.len() > 1));
    }
}

fn visit_each_pair(cell: &[Fragment], visitor: &mut impl PairVisitor) {
    for (at, a) in cell.iter().enumerate() {
        for b in &cell[..at] {
            let ([a_min, a_max], [b_min, b_max]) = (a.extremes(), b.extremes());
            if a_min.cmple(b_max).all() && b_min.cmple(a_max).all() && visitor.wants(a) && visitor.wants(b) {
                visitor.visit([b.segment, a.segment]);
            }
        }
    }
}

/// If none does well, this also thins out the fragments that no plane could separate.
fn splitting_plane(cell: &mut Vec<Fragment>) -> DVec4 {
    const SAMPLES: usize = 16;
    const KEPT_COPIES: usize = 4;
    let bounds = Bounds::of(cell.iter().flat_map(|fragment| fragment.ends));
    let axis = bounds.half_size().max_position();
    let halving = DVec3::AXES[axis].extend(-bounds.centre()[axis]);

    let sample: Vec<&Fragment> = cell.iter().step_by(cell.len().div_ceil(SAMPLES)).collect();
    // The share of the pairs that a plane leaves.
    let cost = |plane: DVec4| {
        let share =
            |plane| sample.iter().filter(|it| it.span(plane).is_some()).count() as f64 / sample.len() as f64;
        share(plane).powi(2) + share(-plane).powi(2)
    };
    let least = cost(halving);
    if least <= 0.8 {
        return halving;
    }
    let along_each = sample.iter().zip(sample.iter().rev()).step_by(2).filter_map(|(own, other)| {
        let ([a, b], [c, d]) = (own.ends, other.ends);
        let normal = unit((c.midpoint(d) - a).reject_from_normalized(unit(b - a)?))?;
        let plane = normal.extend(-normal.dot(a) - 4.0 * own.margin);
        Some((cost(plane), plane))
    });
    if let Some((_, plane)) =
        along_each.filter(|&(cost, _)| cost < least.min(0.9)).min_by(|a, b| a.0.total_cmp(&b.0))
    {
        return plane;
    }
    let size = |fragment: &&Fragment| length(fragment.ends[1] - fragment.ends[0]);
    if let Some(&longest) = sample.into_iter().max_by(|a, b| size(a).total_cmp(&size(b))) {
        let mut copies = 0;
        cell.retain(|fragment| {
            let is_copy = fragment.lies_along(&longest);
            copies += usize::from(is_copy);
            !is_copy || copies <= KEPT_COPIES
        });
    }
    halving
}

impl Fragment {
    fn extremes(&self) -> [DVec3; 2] {
        let [a, b] = self.ends;
        [a.min(b) - self.margin, a.max(b) + self.margin]
    }

    fn span(&self, plane: DVec4) -> Option<[f64; 2]> {
        kept_span([0.0, 1.0], self.ends.map(|end| plane_distance(plane, end) + self.margin))
    }

    fn clipped(&self, plane: DVec4, visitor: &impl PairVisitor) -> Option<Self> {
        let span = self.span(plane)?;
        if span == [0.0, 1.0] {
            return Some(*self);
        }
        let ends = span.map(|fraction| self.ends[0].lerp(self.ends[1], fraction));
        Some(Self { ends, rank: visitor.rank(ends), ..*self })
    }

    fn lies_along(&self, other: &Self) -> bool {
        let [a, b] = other.ends;
        let (direction, reach) = (unit(b - a).unwrap_or_default(), length(b - a));
        self.ends.iter().all(|&end| {
            let nearest = direction * (end - a).dot(direction).clamp(0.0, reach);
            length(end - a - nearest) <= 4.0 * (self.margin + other.margin)
        })
    }
}
