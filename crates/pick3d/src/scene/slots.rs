//! Storage behind handles that never come to mean something else.

use crate::base::Error;
use crate::format::{Input, Output, stored_fields};

/// A slot, and which of its occupants is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Key {
    #[cfg_attr(feature = "serde", serde(rename = "index"))]
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

stored_fields!(Key { slot, generation });

impl Key {
    pub(super) fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.slot)
    }

    pub(super) fn from_bits(bits: u64) -> Self {
        Self { slot: bits as u32, generation: (bits >> 32) as u32 }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Slots<T> {
    /// The generation of each slot, and its occupant.
    slots: Vec<(u32, Option<T>)>,
    vacant: Vec<u32>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), vacant: Vec::new() }
    }
}

impl<T> Slots<T> {
    pub(crate) fn insert(&mut self, value: T) -> Key {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.push(0, None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize].1 = Some(value);
        self.key(slot)
    }

    /// Occupants are large, so it grows by an eighth where a `Vec` would double.
    fn push(&mut self, generation: u32, value: Option<T>) {
        if self.slots.len() == self.slots.capacity() {
            self.slots.reserve_exact(4 + self.slots.len() / 8);
        }
        self.slots.push((generation, value));
    }

    /// A slot that has run out of generations is not used again.
    pub(crate) fn remove(&mut self, slot: u32) -> T {
        let (generation, value) = &mut self.slots[slot as usize];
        if let Some(next) = generation.checked_add(1) {
            *generation = next;
            self.vacant.push(slot);
        }
        value.take().expect("the scene refers only to occupied slots")
    }

    pub(crate) fn is_occupied(&self, slot: u32) -> bool {
        self.slots[slot as usize].1.is_some()
    }

    #[inline]
    pub(crate) fn get(&self, key: Key) -> Option<&T> {
        self.slots.get(key.slot as usize).filter(|(generation, _)| *generation == key.generation)?.1.as_ref()
    }

    /// One more than the highest slot ever used.
    pub(crate) fn capacity(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn key(&self, slot: u32) -> Key {
        Key { slot, generation: self.slots[slot as usize].0 }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        let slots = self.slots.iter().zip(0..);
        slots.filter_map(|((generation, value), slot)| {
            Some((Key { slot, generation: *generation }, value.as_ref()?))
        })
    }
}

/// Vacant slots are baked too, so that every handle keeps its meaning.
impl<T> Slots<T> {
    pub(super) fn write(&self, out: &mut Output, write: impl Fn(&T, &mut Output)) {
        out.source.put(&self.slots.len());
        for (generation, value) in &self.slots {
            out.source.put(generation).put(&value.is_some());
            value.iter().for_each(|value| write(value, out));
        }
    }

    pub(super) fn read(
        input: &mut Input<'_>,
        read: impl Fn(&mut Input<'_>) -> Result<T, Error>,
    ) -> Result<Self, Error> {
        let mut all = Self::default();
        for slot in 0..input.source.take::<usize>()? {
            let (generation, is_occupied) = (input.source.take()?, input.source.take::<bool>()?);
            all.push(generation, is_occupied.then(|| read(input)).transpose()?);
            all.vacant.extend((!is_occupied && generation < u32::MAX).then_some(slot as u32));
        }
        Ok(all)
    }
}

/// For slots that the scene itself refers to, which are therefore occupied.
impl<T> std::ops::Index<u32> for Slots<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        self.slots[slot as usize].1.as_ref().expect("the scene refers only to occupied slots")
    }
}

impl<T> std::ops::IndexMut<u32> for Slots<T> {
    fn index_mut(&mut self, slot: u32) -> &mut T {
        self.slots[slot as usize].1.as_mut().expect("the scene refers only to occupied slots")
    }
}
