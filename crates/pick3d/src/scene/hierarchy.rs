//! Parents and children. Nothing here recurses, since a hierarchy may be any depth.

use std::ops::Range;

use super::Scene;

/// A numbering in which every subtree is one run, so that "is it under that one?" is two comparisons.
#[derive(Clone, Debug)]
pub(crate) struct Subtrees(Vec<Range<u32>>);

impl Subtrees {
    pub(super) fn of(scene: &Scene) -> Self {
        let order = scene.parents_first();
        let mut runs = vec![0..0; scene.objects.capacity()];
        for (number, &slot) in order.iter().enumerate().rev() {
            let last_below = scene.objects[slot].children.iter().map(|&child| runs[child as usize].end).max();
            runs[slot as usize] = number as u32..last_below.unwrap_or(number as u32 + 1);
        }
        Self(runs)
    }

    pub(crate) fn holds(&self, root: u32, slot: u32) -> bool {
        self.0[root as usize].contains(&self.0[slot as usize].start)
    }
}

impl Scene {
    /// Every object's slot, depth first.
    pub(super) fn parents_first(&self) -> Vec<u32> {
        let roots = self.objects.iter().filter(|(_, entry)| entry.object.parent.is_none());
        self.below(roots.map(|(key, _)| key.slot).collect())
    }

    /// An object's slot and its descendants', depth first.
    pub(super) fn subtree(&self, root: u32) -> Vec<u32> {
        self.below(vec![root])
    }

    /// Whether one object is another or under it.
    pub(super) fn is_within(&self, slot: u32, root: u32) -> bool {
        let parent = |&slot: &u32| self.objects[slot].object.parent.map(|parent| parent.0.slot);
        slot == root
            || !self.objects[root].children.is_empty()
                && std::iter::successors(Some(slot), parent).any(|slot| slot == root)
    }

    fn below(&self, mut pending: Vec<u32>) -> Vec<u32> {
        let mut order = Vec::new();
        while let Some(slot) = pending.pop() {
            order.push(slot);
            pending.extend(&self.objects[slot].children);
        }
        order
    }

    pub(crate) fn subtrees(&self) -> &Subtrees {
        self.subtrees.get_or_init(|| Subtrees::of(self))
    }
}
