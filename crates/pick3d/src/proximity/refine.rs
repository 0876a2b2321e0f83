//! Branch and bound over the pieces of elements that are cut, masked or curved.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::rc::Rc;

use glam::DVec3;

use super::element::{Element, Piece, Verdict};
use super::hit::{Site, Spot};
use super::probe::Probe;
use crate::base::count_visits;
use crate::math::{MovingBall, ROUNDING, closest_point, closest_points, length, unit};

/// After so many splits the pieces in the lead are as good as tied, as round the axis of a cylinder. The search then
/// follows the best of them, and returns to the others only if that comes to nothing.
const SPLITS_BEFORE_DIVING: usize = 2048;
const SPLITS_PER_DIVE: usize = 64;
/// Only damaged numbers, or a texture that repeats countless times along a sliver, take more.
const MAX_SPLITS: usize = 1 << 13;

/// How near two pieces come.
#[derive(Clone, Copy)]
struct Approach {
    /// A lower bound for what the pieces stand for.
    distance: f64,
    /// On their polygons.
    points: [DVec3; 2],
    /// For a round piece, the unit vector from its point to the nearest one of its surface, unless the two cross.
    outward: [Option<DVec3>; 2],
}

/// The distance of an element from a probe, and where, if that is within the cut-off.
#[inline]
pub(super) fn reach(probe: &Probe, element: &Element<'_>, cutoff: f64) -> Option<(f64, Spot)> {
    match element.as_whole() {
        Some((index, corners)) => {
            let (distance, point) = probe.reach(corners).filter(|&(distance, _)| distance <= cutoff)?;
            Some((distance, Spot { point, site: Site::Primitive(index) }))
        }
        None => reach_pieces(probe, element, cutoff),
    }
}

#[inline(never)]
fn reach_pieces(probe: &Probe, element: &Element<'_>, cutoff: f64) -> Option<(f64, Spot)> {
    let elements = [None, Some(element)];
    let (distance, [_, spot]) = match &probe.ball {
        Some(ball) => search(elements, cutoff, &|_, piece| swept(ball, piece))?,
        None => search(elements, cutoff, &|point, piece| Some(between(elements, [point, piece])))?,
    };
    Some((if probe.ball.is_some() { distance } else { length(spot.point) }, spot)).filter(|it| it.0 <= cutoff)
}

/// The distance between two elements, and their nearest points, if that is within the cut-off.
pub(super) fn separation([first, second]: [&Element<'_>; 2], cutoff: f64) -> Option<(f64, [Spot; 2])> {
    let spots = if let (Some((index, corners)), Some((other_index, other))) =
        (first.as_whole(), second.as_whole())
    {
        let [from, to] = closest_points(corners, other);
        [(from, index), (to, other_index)].map(|(point, index)| Spot { point, site: Site::Primitive(index) })
    } else {
        let elements = [Some(first), Some(second)];
        search(elements, cutoff, &|a, b| Some(between(elements, [a, b])))?.1
    };
    let distance = length(spots[1].point - spots[0].point);
    let is_contact = distance <= 2.0 * (first.tolerance() + second.tolerance());
    Some((if is_contact { 0.0 } else { distance }, spots)).filter(|it| it.0 <= cutoff)
}

/// With no element, a side is the origin.
fn search(
    elements: [Option<&Element<'_>>; 2],
    cutoff: f64,
    measure: &dyn Fn(&Piece, &Piece) -> Option<Approach>,
) -> Option<(f64, [Spot; 2])> {
    let tolerance: f64 = elements.iter().flatten().map(|element| element.tolerance()).sum();
    let candidate = |pieces: [Rc<Piece>; 2], depth: u32, dive: usize| {
        count_visits(1);
        let approach = measure(&pieces[0], &pieces[1]).filter(|it| it.distance <= cutoff + tolerance)?;
        // Of those that only rounding tells apart, the deepest goes first, and the one that is rounded least.
        let corners = pieces.iter().flat_map(|piece| &piece.corners);
        let rounding = ROUNDING * corners.map(|corner| corner.abs().max_element()).fold(0.0, f64::max);
        let key = approach.distance + rounding - f64::from(depth) * tolerance / 4.0;
        Some(Candidate { dive, key, depth, approach, pieces })
    };
    let [firsts, seconds] = elements.map(|element| {
        let pieces = element.map_or_else(|| vec![Piece::point(DVec3::ZERO)], Element::pieces);
        pieces.into_iter().map(Rc::new).collect::<Vec<_>>()
    });
    let pairs = firsts.iter().flat_map(|first| seconds.iter().map(|second| [first.clone(), second.clone()]));
    let mut heap: BinaryHeap<_> = pairs.filter_map(|pieces| candidate(pieces, 0, 0)).collect();
    for splits in 0..MAX_SPLITS {
        let Candidate { depth, approach, pieces, .. } = heap.pop()?;
        let mut spots = [Spot { point: DVec3::ZERO, site: Site::Primitive(0) }; 2];
        let order = if pieces[0].margin > pieces[1].margin { [0, 1] } else { [1, 0] };
        let split = order.into_iter().find_map(|side| {
            match elements[side]?.judge(&pieces[side], approach.points[side], approach.outward[side]) {
                Verdict::Found(spot) => spots[side] = spot,
                Verdict::Split(parts) => return Some((side, parts)),
            }
            None
        });
        let Some((side, parts)) = split else { return Some((approach.distance, spots)) };
        let dive = splits.saturating_sub(SPLITS_BEFORE_DIVING).div_ceil(SPLITS_PER_DIVE);
        heap.extend(parts.into_iter().filter_map(|part| {
            let mut pieces = pieces.clone();
            pieces[side] = Rc::new(part);
            candidate(pieces, depth + 1, dive)
        }));
    }
    None
}

fn swept(ball: &MovingBall, piece: &Piece) -> Option<Approach> {
    let grown = MovingBall { radius: ball.radius + piece.margin, ..*ball };
    let mut first: Option<(f64, DVec3)> = None;
    piece.for_each_simplex(|simplex| {
        first = grown.first_contact(simplex).filter(|it| first.is_none_or(|first| it.0 < first.0)).or(first);
    });
    let (distance, point) = first?;
    let centre = ball.dir * distance;
    let outward = unit(centre - point).filter(|_| distance > 0.0);
    Some(Approach { distance, points: [centre, point], outward: [None, outward] })
}

fn between(elements: [Option<&Element<'_>>; 2], pieces: [&Piece; 2]) -> Approach {
    let (mut points, mut least) = ([DVec3::NAN; 2], f64::INFINITY);
    pieces[0].for_each_simplex(|first| {
        pieces[1].for_each_simplex(|second| {
            let [from, to] = closest_points(first, second);
            if from.distance_squared(to) < least {
                (points, least) = ([from, to], from.distance_squared(to));
            }
        });
    });
    let gap = least.sqrt() - pieces[0].margin - pieces[1].margin;
    if gap < 0.0
        && let Some(inside) = within_round(pieces, 0).or_else(|| within_round(pieces, 1))
    {
        return inside;
    }
    let Some(dir) = unit(points[1] - points[0]) else {
        return Approach { distance: gap.max(0.0), points, outward: [None; 2] };
    };
    // The margins overstate how far a patch bulges. Along one direction, the shapes' own supports do not.
    let reach = |side: usize, dir| elements[side].map_or(0.0, |element| element.reach(pieces[side], dir));
    let distance = gap.max(-reach(0, dir) - reach(1, -dir)).max(0.0);
    Approach { distance, points, outward: [dir, -dir].map(|dir| (gap >= 0.0).then_some(dir)) }
}

/// `None` unless the piece on this side is round, and holds all of the other.
fn within_round(pieces: [&Piece; 2], side: usize) -> Option<Approach> {
    let (round, other) = (Some(pieces[side]).filter(|piece| piece.is_round())?, pieces[1 - side]);
    // Distance from the core is convex, so it is greatest at a corner.
    let pairs = other.corners.iter().map(|&corner| [closest_point(&round.corners, corner), corner]);
    let [core, corner] =
        pairs.max_by(|a, b| a[0].distance_squared(a[1]).total_cmp(&b[0].distance_squared(b[1])))?;
    let distance = round.margin - length(corner - core) - other.margin;
    let axis = unit(*round.corners.last()? - round.corners[0]).unwrap_or(DVec3::Z);
    // On a capsule's axis, the way from the core is only rounding.
    let is_off_axis = length(corner - core) > f64::EPSILON.sqrt() * round.margin;
    let outward =
        unit(corner - core).filter(|_| is_off_axis).unwrap_or_else(|| axis.any_orthonormal_vector());
    let points = if side == 0 { [core, corner] } else { [corner, core] };
    (distance >= 0.0).then_some(Approach { distance, points, outward: [Some(outward); 2] })
}

struct Candidate {
    dive: usize,
    key: f64,
    depth: u32,
    approach: Approach,
    pieces: [Rc<Piece>; 2],
}

/// The greatest is the next to be split.
impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        self.dive.cmp(&other.dive).then(other.key.total_cmp(&self.key))
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}
