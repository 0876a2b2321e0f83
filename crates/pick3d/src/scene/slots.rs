//! Storage behind handles that never come to mean something else.

/// A slot, and which of its occupants is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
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
            self.slots.push((0, None));
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize].1 = Some(value);
        self.key(slot)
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
