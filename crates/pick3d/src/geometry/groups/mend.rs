//! Groups after an edit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Groups;
use crate::base::count_visits;
use crate::geometry::blas::VACANT;
use crate::geometry::edit::EditPlan;

impl Groups {
    /// `faces` has the face at each prim index after the edit. `are_parts` is for groups that a mesh gains.
    pub(in crate::geometry) fn mended(
        groups: Option<Arc<Self>>,
        plan: &EditPlan<'_>,
        relocated: &[[u32; 2]],
        faces: &[u32],
        are_parts: bool,
    ) -> Option<Arc<Self>> {
        if plan.groups.is_empty() && !plan.added.is_empty() {
            return None;
        }
        let mut shared = groups.or_else(|| {
            let any = *plan.groups.values().next()?;
            Some(Arc::new(Self::indexed(vec![any].into(), Default::default(), are_parts, &[])))
        })?;
        let groups = Arc::make_mut(&mut shared);
        let had_words = !groups.words.is_empty() || !groups.edited_words.is_empty();
        let removed = plan.removed.iter().filter(|_| had_words);
        let mut flips: Vec<[u32; 2]> = removed.map(|prim| [groups.of_face(prim.face), prim.index]).collect();
        let lost: BTreeSet<u32> = flips.iter().map(|&[group, _]| group).collect();
        groups.set_faces(plan);
        let arrivals = plan.added.iter().map(|prim| [VACANT, prim.index]);
        for [old, new] in relocated.iter().copied().chain(arrivals) {
            let group = groups.of_face(faces[new as usize]);
            flips.extend([old, new].into_iter().filter(|&at| at != VACANT).map(|at| [group, at]));
        }
        groups.flip(flips);
        let is_empty = |group: &u32| groups.edited_words_of(*group).next().is_none();
        let empty: BTreeSet<u32> = lost.into_iter().filter(is_empty).collect();
        if !empty.is_empty() {
            let numbers: Vec<u32> = groups.numbers.iter().copied().filter(|it| !empty.contains(it)).collect();
            (!numbers.is_empty()).then_some(())?;
            groups.rerank(numbers, plan.faces.new_count());
        }
        Some(shared)
    }

    fn set_faces(&mut self, plan: &EditPlan<'_>) {
        let new: BTreeSet<u32> =
            plan.groups.values().copied().filter(|&it| self.rank(it).is_none()).collect();
        // The words go by number from here on, so that they outlast the ranks.
        if !self.words.is_empty() {
            let by_rank = |rank| self.words_of(rank).map(move |word| (rank, word));
            let words = (0..self.len() as u32).flat_map(by_rank);
            self.edited_words = words.map(|(rank, [n, bits])| ([self.number(rank), n], bits)).collect();
            (self.starts, self.words) = Default::default();
        }
        if !new.is_empty() {
            let mut numbers: Vec<u32> = self.numbers.iter().copied().chain(new).collect();
            numbers.sort();
            self.rerank(numbers, plan.faces.old_count());
        }
        if self.len() > 1 || !self.ranks.is_empty() {
            let ranks: Vec<_> =
                plan.groups.iter().map(|(&face, &it)| (face, self.rank(it).unwrap_or(0))).collect();
            plan.faces.mend(&mut self.ranks, 0, ranks);
        }
    }

    /// Takes another list of numbers. That costs a pass over the faces, unless the two differ only at their ends.
    fn rerank(&mut self, numbers: Vec<u32>, face_count: usize) {
        if !numbers.starts_with(&self.numbers) && !self.numbers.starts_with(&numbers) {
            let new_rank = |old: &u32| numbers.partition_point(|it| it < old) as u32;
            let by_old: Vec<u32> = self.numbers.iter().map(new_rank).collect();
            count_visits(face_count);
            for rank in self.ranks.grow(face_count, 0) {
                *rank = by_old[(*rank as usize).min(by_old.len() - 1)];
            }
        }
        self.numbers = numbers.into();
    }

    /// Each is a group, and a prim index that enters or leaves it.
    fn flip(&mut self, mut flips: Vec<[u32; 2]>) {
        flips.sort_unstable();
        let word_of = |&[group, prim_index]: &[u32; 2]| [group, prim_index / 32];
        for same in flips.chunk_by(|a, b| word_of(a) == word_of(b)) {
            let word = self.edited_words.entry(word_of(&same[0])).or_default();
            *word = same.iter().fold(*word, |bits, [_, prim_index]| bits ^ 1 << (prim_index % 32));
            if *word == 0 {
                self.edited_words.remove(&word_of(&same[0]));
            }
        }
    }

    pub(super) fn edited_words_of(&self, group: u32) -> impl Iterator<Item = [u32; 2]> {
        self.edited_words.range([group, 0]..=[group, u32::MAX]).map(|(&[_, n], &bits)| [n, bits])
    }
}

/// The words of a mesh that has been edited, by group and `n`. None is zero.
pub(super) type EditedWords = BTreeMap<[u32; 2], u32>;
