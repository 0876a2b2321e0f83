//! What an edit did to the numbers of one kind of element.

use bytemuck::Pod;

use crate::base::{Buffer, Error};

/// What an edit did to the numbers of a mesh's vertices, edges or faces. Its size follows the edit: a number that it
/// does not list has not changed.
///
/// Numbers stay dense. An edit appends what it adds, and then takes out what it removes as [`Vec::swap_remove`] does,
/// from the highest number down. An inverse edit puts every element back where it was. [`apply`](Self::apply) does
/// either to an array of the caller's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(alias("remap", "index map"))]
pub struct Renumbering {
    old_count: usize,
    removed: Vec<u32>,
    moved: Vec<[u32; 2]>,
    added: Vec<u32>,
}

impl Renumbering {
    /// `removed` ascends, and is below `old_count`.
    pub(crate) fn swap_removing(old_count: usize, added_count: usize, removed: Vec<u32>) -> Self {
        let (full_count, new_count) = (old_count + added_count, old_count + added_count - removed.len());
        let mut tail: Vec<u32> = (new_count as u32..full_count as u32).collect();
        let (mut moved, mut added): (_, Vec<u32>) =
            (Vec::new(), (old_count as u32..full_count as u32).collect());
        for &hole in removed.iter().rev() {
            if let Some(in_tail) = (hole as usize).checked_sub(new_count) {
                tail.swap_remove(in_tail);
            } else if let Some(last) = tail.pop() {
                match (last as usize).checked_sub(old_count) {
                    Some(nth) => added[nth] = hole,
                    None => moved.push([last, hole]),
                }
            }
        }
        Self::new(old_count, removed, moved, added)
    }

    /// The lists must fit each other. `moved` may be in any order.
    pub(crate) fn new(
        old_count: usize,
        removed: Vec<u32>,
        mut moved: Vec<[u32; 2]>,
        added: Vec<u32>,
    ) -> Self {
        moved.sort_unstable();
        Self { old_count, removed, moved, added }
    }

    /// It adds what this removed, in that order.
    pub(crate) fn inverse(&self) -> Self {
        let mut removed = self.added.clone();
        removed.sort_unstable();
        let moved = self.moved.iter().map(|&[old, new]| [new, old]).collect();
        Self::new(self.new_count(), removed, moved, self.removed.clone())
    }

    /// How many elements there were.
    pub fn old_count(&self) -> usize {
        self.old_count
    }

    /// How many there are.
    pub fn new_count(&self) -> usize {
        self.old_count + self.added.len() - self.removed.len()
    }

    /// The old numbers of the elements that are gone, ascending.
    pub fn removed(&self) -> &[u32] {
        &self.removed
    }

    /// The old and the new number of each element that has another now, ascending by the old.
    pub fn renumbered(&self) -> &[[u32; 2]] {
        &self.moved
    }

    /// The numbers of the new elements, in the order in which they were added. An inverse edit adds back what was
    /// [removed](Self::removed), in that order.
    pub fn added(&self) -> &[u32] {
        &self.added
    }

    /// The number that an element has now, or `None` if it is gone. It takes an old number, or one that the edit gave
    /// to an element that it added, and makes a binary search.
    pub fn get(&self, number: u32) -> Option<u32> {
        if let Some(nth) = (number as usize).checked_sub(self.old_count) {
            return self.added.get(nth).copied();
        }
        match self.moved.binary_search_by_key(&number, |&[old, _]| old) {
            Ok(at) => Some(self.moved[at][1]),
            Err(_) => self.removed.binary_search(&number).is_err().then_some(number),
        }
    }

    /// Brings an array with an item for each element up to date, given an item for each [added](Self::added) one, in
    /// time proportional to the edit. Returns the items of the [removed](Self::removed) ones, which the inverse edit
    /// will want back. If either length is wrong, that is an error, and the array is left as it was.
    pub fn apply<T>(&self, items: &mut Vec<T>, added: impl IntoIterator<Item = T>) -> Result<Vec<T>, Error> {
        let added: Vec<T> = added.into_iter().take(self.added.len() + 1).collect();
        Error::unless(items.len() == self.old_count, "the array", "must have an item for each old element")?;
        Error::unless(
            added.len() == self.added.len(),
            "the added items",
            "must be one for each added element",
        )?;
        items.extend(added);
        // Each item that is in the wrong place, with its right one. The removed go to the end.
        let mut misplaced = self.moved.clone();
        misplaced.extend((self.old_count as u32..).zip(&self.added).map(|(from, &to)| [from, to]));
        misplaced.extend(self.removed.iter().zip(self.new_count() as u32..).map(|(&from, to)| [from, to]));
        misplaced.sort_unstable();
        for at in 0..misplaced.len() {
            while let Ok(other) = misplaced.binary_search_by_key(&misplaced[at][1], |&[from, _]| from)
                && other != at
            {
                items.swap(misplaced[at][0] as usize, misplaced[other][0] as usize);
                (misplaced[at][1], misplaced[other][1]) = (misplaced[other][1], misplaced[at][1]);
            }
        }
        Ok(items.split_off(self.new_count()))
    }

    /// What the inverse edit calls an old element: its new number or, if it is gone, the one that it is added back under.
    pub(crate) fn in_inverse(&self, old: u32) -> u32 {
        self.get(old)
            .unwrap_or_else(|| (self.new_count() + self.removed.partition_point(|&it| it < old)) as u32)
    }

    /// As [`apply`](Self::apply), with a default for what is added or missing. Then it sets some items, by their new numbers.
    pub(crate) fn mend<T: Pod>(
        &self,
        items: &mut Buffer<T>,
        default: T,
        given: impl IntoIterator<Item = (u32, T)>,
    ) {
        let all = items.grow(self.old_count.max(self.new_count()), default);
        self.moved.iter().for_each(|&[old, new]| all[new as usize] = all[old as usize]);
        let added = self.added.iter().map(|&new| (new, default));
        added.chain(given).for_each(|(new, item)| all[new as usize] = item);
        items.resize(self.new_count(), default);
    }

    /// Whether no element came, went or has another number.
    pub(crate) fn is_identity(&self) -> bool {
        self.removed.is_empty() && self.moved.is_empty() && self.added.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_does_what_push_and_swap_remove_do_and_its_inverse_undoes_that() {
        for (old_count, added_count) in (0..7).flat_map(|old| (0..4).map(move |added| (old, added))) {
            for bits in 0..1_u32 << old_count {
                let removed: Vec<u32> = (0..old_count).filter(|at| bits >> at & 1 == 1).collect();
                let mut expected: Vec<u32> = (0..old_count + added_count).collect();
                removed.iter().rev().for_each(|&at| _ = expected.swap_remove(at as usize));

                let map =
                    Renumbering::swap_removing(old_count as usize, added_count as usize, removed.clone());
                let mut items: Vec<u32> = (0..old_count).collect();
                assert_eq!(map.apply(&mut items, old_count..old_count + added_count).as_ref(), Ok(&removed));
                assert_eq!(items, expected);
                for number in 0..=old_count + added_count {
                    assert_eq!(map.get(number), (0..).zip(&items).find(|it| *it.1 == number).map(|it| it.0));
                }
                map.inverse().apply(&mut items, removed).unwrap();
                assert!(items.into_iter().eq(0..old_count));
            }
        }
    }
}
