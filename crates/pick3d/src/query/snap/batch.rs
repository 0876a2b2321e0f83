//! The candidates that are to be tried next.

use crate::geometry::Part;

/// Something that may be snapped to, if it is visible.
#[derive(Clone, Copy)]
pub(super) struct Lead {
    /// None of it is nearer to the cursor.
    pub(super) pixels: f64,
    pub(super) slot: u32,
    /// The same for a vertex or an edge in whichever element it is met.
    pub(super) name: [u32; 2],
    pub(super) place: u32,
    pub(super) part: Part,
    /// It may then be in a hole of one face and not of the next, so each is tried.
    pub(super) is_textured: bool,
}

impl Lead {
    /// A vertex of a mesh that has no holes, where it does not matter in which face it is met.
    pub(super) fn vertex(pixels: f64, slot: u32, vertex: u32) -> Self {
        Self { pixels, slot, name: [vertex; 2], place: u32::MAX, part: Part::Corner(0), is_textured: false }
    }

    fn key(&self) -> (u64, u32, [u32; 2], u32) {
        (self.pixels.to_bits(), self.slot, self.name, if self.is_textured { self.place } else { 0 })
    }
}

/// The nearest leads after the last that was tried.
pub(super) struct Batch {
    pub(super) leads: Vec<Lead>,
    pub(super) size: usize,
    /// No farther lead can be among them.
    pub(super) limit: f64,
    after: Option<Lead>,
    /// How many leads there were when they were last put in order.
    settled: usize,
}

impl Batch {
    pub(super) fn new(size: usize, limit: f64) -> Self {
        Self { leads: Vec::new(), size, limit, after: None, settled: 0 }
    }

    /// Becomes the next batch, which is larger.
    pub(super) fn move_on(&mut self, limit: f64) {
        (self.after, self.size, self.limit, self.settled) =
            (self.leads.pop(), self.size.saturating_mul(4), limit, 0);
        self.leads.clear();
    }

    /// The limit, brought in if enough leads have come to be worth sorting them.
    pub(super) fn tightened_limit(&mut self) -> f64 {
        if self.leads.len() >= self.size && self.leads.len() > self.settled + self.settled / 2 {
            self.settle();
        }
        self.limit
    }

    #[inline]
    pub(super) fn offer(&mut self, lead: Lead) {
        if lead.pixels <= self.limit && self.after.is_none_or(|after| lead.key() > after.key()) {
            // Among the last few is where a vertex mostly comes again.
            if !self.leads.iter().rev().take(4).any(|known| known.key() == lead.key()) {
                self.leads.push(lead);
            }
        }
    }

    pub(super) fn settle(&mut self) {
        self.leads.sort_unstable_by_key(Lead::key);
        self.leads.dedup_by_key(|lead| lead.key());
        self.leads.truncate(self.size);
        self.settled = self.leads.len();
        if self.leads.len() == self.size {
            self.limit = self.leads[self.size - 1].pixels;
        }
    }
}
