//! A set of slots that mostly has just one.

use std::collections::BTreeSet;

/// Up to one slot takes no allocation.
#[derive(Clone, Debug)]
pub(super) enum SlotSet {
    Few(Option<u32>),
    #[allow(clippy::box_collection, reason = "the box halves the size of the set")]
    Many(Box<BTreeSet<u32>>),
}

impl SlotSet {
    pub(super) const EMPTY: Self = Self::Few(None);

    pub(super) fn insert(&mut self, slot: u32) {
        match self {
            Self::Few(Some(only)) if *only != slot => *self = Self::Many(Box::new([*only, slot].into())),
            Self::Few(only) => *only = Some(slot),
            Self::Many(slots) => _ = slots.insert(slot),
        }
    }

    pub(super) fn remove(&mut self, slot: u32) {
        match self {
            Self::Few(only) => *only = only.filter(|&only| only != slot),
            Self::Many(slots) => _ = slots.remove(&slot),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// In ascending order.
    pub(super) fn iter(&self) -> impl Iterator<Item = &u32> + Clone {
        let (only, slots) = match self {
            Self::Few(only) => (only.as_ref(), Default::default()),
            Self::Many(slots) => (None, slots.iter()),
        };
        only.into_iter().chain(slots)
    }
}
