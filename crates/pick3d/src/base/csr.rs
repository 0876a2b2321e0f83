//! Many short lists in two flat arrays, as in a compressed sparse row matrix.

/// A list of items for each key below some count.
#[derive(Clone, Debug)]
pub(crate) struct Csr<T> {
    /// Where each key's items start, and then where the last key's end.
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> Csr<T> {
    /// A counting sort, so each list keeps the order given.
    pub(crate) fn new(key_count: usize, keyed: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // Shifted by one, each start is the cursor of its key, and comes to rest on the start of the next.
        let mut starts = vec![0; key_count + 2];
        keyed.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut items = vec![T::default(); starts[key_count + 1]];
        keyed.for_each(|(key, item)| {
            let cursor = &mut starts[key as usize + 1];
            items[*cursor] = item;
            *cursor += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    /// The same lists, each ascending and without repeats.
    pub(crate) fn sorted(mut self) -> Self
    where
        T: Ord,
    {
        let mut kept = 0;
        for key in 0..self.starts.len() - 1 {
            let range = self.starts[key]..self.starts[key + 1];
            self.items[range.clone()].sort_unstable();
            self.starts[key] = kept;
            for at in range {
                if kept == self.starts[key] || self.items[kept - 1] != self.items[at] {
                    self.items[kept] = self.items[at];
                    kept += 1;
                }
            }
        }
        self.starts.pop();
        self.starts.push(kept);
        self.items.truncate(kept);
        self.items.shrink_to_fit();
        self
    }

    /// Empty for a key that does not exist.
    #[inline]
    pub(crate) fn of(&self, key: u32) -> &[T] {
        match self.starts.get(key as usize..) {
            Some(&[start, end, ..]) => &self.items[start..end],
            _ => &[],
        }
    }

    /// Where a key's list starts among [`Self::items`].
    pub(crate) fn start(&self, key: u32) -> usize {
        self.starts[key as usize]
    }

    /// All the lists, end to end.
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &[T])> + Clone {
        (0..self.starts.len() as u32 - 1).map(|key| (key, self.of(key)))
    }
}
