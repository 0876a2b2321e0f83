//! Many short lists in two flat arrays, as in a compressed sparse row matrix.

use std::iter::repeat_n;

use super::memory::{collect_in_huge_pages, prefetch};
use super::visits::count_visits;

/// A list of items for each key below some count.
#[derive(Clone, Debug)]
pub(crate) struct Csr<T> {
    /// Where each key's items start, and then where the last key's end.
    starts: Vec<usize>,
    /// Where each key's items end. Empty while the lists lie end to end, as they do until they are updated.
    ends: Vec<usize>,
    /// How many of the items are in no list.
    unused: usize,
    items: Vec<T>,
}

impl<T: Copy + Default> Csr<T> {
    /// A counting sort, so each list keeps the order given.
    pub(crate) fn new(key_count: usize, keyed: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // Shifted by one, each start is the cursor of its key, and comes to rest on the start of the next.
        let mut starts = collect_in_huge_pages(repeat_n(0, key_count + 2));
        keyed.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut items = collect_in_huge_pages(repeat_n(T::default(), starts[key_count + 1]));
        keyed.for_each(|(key, item)| {
            let cursor = &mut starts[key as usize + 1];
            items[*cursor] = item;
            *cursor += 1;
        });
        starts.pop();
        Self { starts, ends: Vec::new(), unused: 0, items }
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

    /// Takes items out of some lists and puts others in, in time proportional to those lists. They end up ascending.
    ///
    /// A list that grows moves to the end, and all are packed again once half of the array is unused.
    pub(crate) fn update(
        &mut self,
        removed: impl Iterator<Item = (u32, T)>,
        added: impl Iterator<Item = (u32, T)>,
    ) where
        T: Ord,
    {
        let mut changes: Vec<_> = removed.map(|(key, item)| (key, false, item)).collect();
        changes.extend(added.map(|(key, item)| (key, true, item)));
        changes.sort_unstable();
        let Some(&(last, ..)) = changes.last() else { return };
        if self.ends.is_empty() {
            self.ends = self.starts[1..].to_vec();
        }
        let key_count = self.ends.len().max(last as usize + 1);
        self.starts.truncate(self.ends.len());
        self.starts.resize(key_count, 0);
        self.ends.resize(key_count, 0);
        let mut list = Vec::new();
        for changes in changes.chunk_by(|a, b| a.0 == b.0) {
            let (key, (removed, added)) =
                (changes[0].0 as usize, changes.split_at(changes.partition_point(|it| !it.1)));
            let old = &self.items[self.starts[key]..self.ends[key]];
            count_visits(old.len() / 8);
            list.extend(old.iter().filter(|&item| removed.binary_search_by(|it| it.2.cmp(item)).is_err()));
            list.extend(added.iter().map(|it| it.2));
            list.sort();
            let room = old.len();
            self.unused += room.checked_sub(list.len()).unwrap_or(room);
            if list.len() > room {
                self.starts[key] = self.items.len();
                self.items.extend(&list);
            }
            self.ends[key] = self.starts[key] + list.len();
            self.items[self.starts[key]..self.ends[key]].copy_from_slice(&list);
            list.clear();
        }
        if 2 * self.unused > self.items.len() + key_count {
            let keyed = self.iter().flat_map(|(key, items)| items.iter().map(move |&item| (key, item)));
            *self = Self::new(key_count, keyed);
        }
    }

    /// Empty for a key that does not exist.
    #[inline]
    pub(crate) fn of(&self, key: u32) -> &[T] {
        if let Some(&end) = self.ends.get(key as usize) {
            return &self.items[self.starts[key as usize]..end];
        }
        match self.starts.get(key as usize..) {
            Some(&[start, end, ..]) => &self.items[start..end],
            _ => &[],
        }
    }

    /// The lists of scattered keys, end to end. It goes a step at a time, so that the waits for memory overlap.
    pub(crate) fn gather(&self, keys: &[u32]) -> Vec<T> {
        for &key in keys {
            prefetch(self.starts.as_ptr().wrapping_add(key as usize));
            self.ends.get(key as usize).into_iter().for_each(|end| prefetch(end));
        }
        let lists: Vec<&[T]> =
            keys.iter().map(|&key| self.of(key)).inspect(|list| prefetch(list.as_ptr())).collect();
        lists.concat()
    }

    /// Where a key's list starts among [`Self::items`].
    pub(crate) fn start(&self, key: u32) -> usize {
        self.starts[key as usize]
    }

    /// All the lists, end to end. They must not have been updated.
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &[T])> + Clone {
        (0..self.ends.len().max(self.starts.len() - 1) as u32).map(|key| (key, self.of(key)))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use pick3d_testkit::Random;

    use super::*;

    #[test]
    fn updated_lists_hold_what_a_set_does_and_take_bounded_room() {
        let (mut random, mut set) = (Random::new(1), BTreeSet::from([(0, 5), (2, 1), (2, 3)]));
        let mut lists = Csr::new(3, set.iter().copied());
        for _ in 0..2000 {
            let toggled: BTreeSet<_> = (0..4).map(|_| (random.below(9) as u32, random.below(6))).collect();
            lists.update(toggled.intersection(&set).copied(), toggled.difference(&set).copied());
            set = &set ^ &toggled;
            let listed = (0..11).flat_map(|key| lists.of(key).iter().map(move |&item| (key, item)));
            assert!(listed.eq(set.iter().copied()) && lists.items.len() <= 2 * set.len() + 9);
        }
    }
}
