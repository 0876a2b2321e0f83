//! The candidates that are to be tried next.

use crate::geometry::PrimFeature;

/// Something that may be snapped to, if it is visible.
#[derive(Clone, Copy)]
pub(super) struct SnapCandidate {
    /// None of it is nearer to the cursor.
    pub(super) pixels: f64,
    pub(super) slot: u32,
    /// The same for a vertex or an edge in whichever element it is met.
    pub(super) ids: [u32; 2],
    pub(super) prim_index: u32,
    pub(super) part: PrimFeature,
    /// It may then be cut out of one face and not of the next, so each is tried.
    pub(super) has_cutouts: bool,
}

impl SnapCandidate {
    /// A vertex of a mesh that has no cut-outs, where it does not matter in which face it is met.
    pub(super) fn vertex(pixels: f64, slot: u32, vertex: u32) -> Self {
        Self {
            pixels,
            slot,
            ids: [vertex; 2],
            prim_index: u32::MAX,
            part: PrimFeature::Corner(0),
            has_cutouts: false,
        }
    }

    fn key(&self) -> (u64, u32, [u32; 2], u32) {
        (self.pixels.to_bits(), self.slot, self.ids, if self.has_cutouts { self.prim_index } else { 0 })
    }
}

/// The nearest candidates after the last that was tried.
pub(super) struct CandidateBatch {
    pub(super) candidates: Vec<SnapCandidate>,
    pub(super) size: usize,
    /// No farther candidate can be among them.
    pub(super) limit: f64,
    after: Option<SnapCandidate>,
    /// How many candidates there were when they were last put in order.
    sorted_len: usize,
}

impl CandidateBatch {
    pub(super) fn new(size: usize, limit: f64) -> Self {
        Self { candidates: Vec::new(), size, limit, after: None, sorted_len: 0 }
    }

    /// Becomes the next batch, which is larger.
    pub(super) fn move_on(&mut self, limit: f64) {
        (self.after, self.size, self.limit, self.sorted_len) =
            (self.candidates.pop(), self.size.saturating_mul(4), limit, 0);
        self.candidates.clear();
    }

    /// The limit, brought in if enough candidates have come to be worth sorting them.
    pub(super) fn tightened_limit(&mut self) -> f64 {
        if self.candidates.len() >= self.size && self.candidates.len() > self.sorted_len + self.sorted_len / 2
        {
            self.sort();
        }
        self.limit
    }

    #[inline]
    pub(super) fn offer(&mut self, candidate: SnapCandidate) {
        if candidate.pixels <= self.limit && self.after.is_none_or(|after| candidate.key() > after.key()) {
            // Among the last few is where a vertex mostly comes again.
            if !self.candidates.iter().rev().take(4).any(|known| known.key() == candidate.key()) {
                self.candidates.push(candidate);
            }
        }
    }

    pub(super) fn sort(&mut self) {
        self.candidates.sort_unstable_by_key(SnapCandidate::key);
        self.candidates.dedup_by_key(|candidate| candidate.key());
        self.candidates.truncate(self.size);
        self.sorted_len = self.candidates.len();
        if self.candidates.len() == self.size {
            self.limit = self.candidates[self.size - 1].pixels;
        }
    }
}
