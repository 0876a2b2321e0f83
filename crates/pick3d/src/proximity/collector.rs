//! What a search keeps of the spots that its probe reaches.

use std::cmp::Ordering;

use super::hit::Spot;
use crate::bvh::STOP;
use crate::geometry::Geometry;
use crate::scene::ObjectId;

#[derive(Clone, Copy)]
pub(super) struct Reached {
    pub(super) distance: f64,
    /// Orders those at one distance: by object, then by slot, which tells its caps apart, and then by element.
    pub(super) rank: (ObjectId, u32, [u32; 2]),
    pub(super) spot: Spot,
}

impl Reached {
    #[inline(always)]
    pub(super) fn order(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then_with(|| self.rank.cmp(&other.rank))
    }
}

pub(super) enum Collector {
    First {
        first: Option<Reached>,
        stops_at_zero: bool,
    },
    /// The nearest `count` points, which is at least one, among up to twice as many in no order.
    Points {
        found: Vec<Reached>,
        count: usize,
        cutoff: f64,
    },
}

impl Collector {
    #[inline]
    pub(super) fn takes(&self, geometry: &Geometry) -> bool {
        matches!(self, Self::First { .. }) || geometry.dimension() == 0
    }

    /// Takes one that is within the cut-off, and returns the new cut-off.
    #[inline(always)]
    pub(super) fn add(&mut self, reached: Reached) -> f64 {
        match self {
            Self::First { first, stops_at_zero } => {
                if first.as_ref().is_none_or(|first| reached.order(first).is_lt()) {
                    *first = Some(reached);
                }
                if *stops_at_zero && reached.distance == 0.0 { STOP } else { reached.distance }
            }
            Self::Points { found, count, cutoff } => {
                found.push(reached);
                // Half are dropped at a time, which costs a constant for each.
                if found.len() == *count || found.len() / 2 >= *count {
                    *cutoff = found.select_nth_unstable_by(*count - 1, Reached::order).1.distance;
                    found.truncate(*count);
                }
                *cutoff
            }
        }
    }
}
