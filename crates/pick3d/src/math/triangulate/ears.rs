//! Ear clipping that always finishes, in the manner of Held's FIST (2001).
//!
//! Clipping an ear changes only whether its two neighbours are ears, so each corner is tested a few times. The
//! shortest cut goes first, which keeps the triangles, and the searches for corners inside them, small.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::corner_tree::CornerTree;
use crate::math::exact::orient2d;

/// The sine of a bend that may be only the rounding of a straight run of `f32` corners.
const SLIGHT_BEND: f64 = 16.0 * f32::EPSILON as f64;

/// How often, on average, each corner may be looked at again when no ear is left. An outline that touches itself
/// needs a second look now and then; one that crosses itself could ask for one after every cut.
const REVIEWS_PER_CORNER: usize = 8;

/// What clipping a corner would do, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cut {
    /// Removes a repeated corner or a spike of no width.
    Empty,
    /// Removes an ear, unless another corner turns out to be in it.
    Ear,
    /// The same, but leaves a triangle with hardly any area.
    Sliver,
    /// Leaves a triangle with no area along an edge. From here on, cuts are last resorts.
    Straight,
    /// Overlaps another part of the polygon.
    Blocked,
    /// Leaves a triangle outside the polygon.
    Reflex,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    cut: Cut,
    /// The bits of the cut's squared length, which sort as the length does.
    length: u64,
    corner: usize,
    version: usize,
}

#[derive(Clone, Copy)]
struct Link {
    previous: usize,
    next: usize,
    /// Candidates with another version are out of date.
    version: usize,
}

#[derive(Default)]
pub(super) struct EarClipper {
    ring: Vec<Link>,
    queue: BinaryHeap<Reverse<Candidate>>,
    tree: CornerTree,
}

impl EarClipper {
    /// Triangulates an anticlockwise outline of at least three corners.
    pub(super) fn clip(&mut self, outline: &[DVec2], mut emit: impl FnMut([usize; 3])) {
        let mut left = outline.len();
        let link =
            |corner| Link { previous: (corner + left - 1) % left, next: (corner + 1) % left, version: 0 };
        self.ring.clear();
        self.ring.extend((0..left).map(link));
        self.tree.rebuild(outline);
        self.review(outline, 0, left);

        let mut left_at_review = left;
        let mut reviews = REVIEWS_PER_CORNER * left;
        while let Some(Reverse(candidate)) = self.queue.pop() {
            let Candidate { cut, corner, .. } = candidate;
            let Link { previous, next, version } = self.ring[corner];
            if candidate.version != version {
                continue;
            } else if left == 3 {
                return emit([previous, corner, next]);
            } else if matches!(cut, Cut::Ear | Cut::Sliver) && self.is_blocked(outline, corner) {
                self.queue.push(Reverse(Candidate { cut: Cut::Blocked, ..candidate }));
            } else if cut >= Cut::Straight && left < left_at_review && left <= reviews {
                (left_at_review, reviews) = (left, reviews - left);
                self.review(outline, corner, left);
            } else {
                emit([previous, corner, next]);
                self.remove(outline, corner);
                left -= 1;
            }
        }
    }

    /// Queues afresh the `count` corners of the ring.
    fn review(&mut self, outline: &[DVec2], mut corner: usize, count: usize) {
        self.queue.clear();
        for _ in 0..count {
            self.enqueue(outline, corner);
            corner = self.ring[corner].next;
        }
    }

    fn remove(&mut self, outline: &[DVec2], corner: usize) {
        let Link { previous, next, .. } = self.ring[corner];
        self.ring[corner].version += 1;
        self.ring[previous].next = next;
        self.ring[next].previous = previous;
        self.tree.remove(corner);
        self.enqueue(outline, previous);
        self.enqueue(outline, next);
    }

    fn triangle(&self, outline: &[DVec2], corner: usize) -> [DVec2; 3] {
        [self.ring[corner].previous, corner, self.ring[corner].next].map(|corner| outline[corner])
    }

    fn enqueue(&mut self, outline: &[DVec2], corner: usize) {
        let [a, b, c] = self.triangle(outline, corner);
        let area = orient2d(a, b, c);
        let onward = (b - a).dot(c - b);
        let cut = if area < 0.0 {
            Cut::Reflex
        } else if area > 0.0 {
            if area < SLIGHT_BEND * onward { Cut::Sliver } else { Cut::Ear }
        } else if onward > 0.0 {
            Cut::Straight
        } else {
            Cut::Empty
        };
        self.ring[corner].version += 1;
        let version = self.ring[corner].version;
        self.queue.push(Reverse(Candidate { cut, length: a.distance_squared(c).to_bits(), corner, version }));
    }

    /// Whether the rest of the outline reaches into the triangle at a convex corner, or touches its cut.
    fn is_blocked(&self, outline: &[DVec2], corner: usize) -> bool {
        let triangle @ [a, b, c] = self.triangle(outline, corner);
        let signed_distances = |point| [orient2d(c, a, point), orient2d(a, b, point), orient2d(b, c, point)];
        // An edge that enters from `a` or `c` must end in the triangle, so it is found by its other end.
        self.tree.any_near(triangle, [a, c], |other| {
            let [before, point, after] = self.triangle(outline, other);
            let own = signed_distances(point);
            // A corner on one of the two edges, as at a keyhole, is in the way only if it leads inside.
            let leads_inside =
                |to| own.iter().zip(signed_distances(to)).all(|(&from, to)| from > 0.0 || to > 0.0);
            own.iter().all(|&signed_distance| signed_distance >= 0.0)
                && (own[0] == 0.0 || leads_inside(before) || leads_inside(after))
        })
    }
}
