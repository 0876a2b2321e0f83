//! Which numbering of a mesh a selection's numbers belong to, and telling when that is no longer the mesh's.

use std::collections::BTreeSet;

use super::sparse_set::SparseSet;
use super::{Selection, Target};
use crate::base::{Error, Revision};
use crate::geometry::{Geometry, Numbering};
use crate::scene::{ObjectId, ObjectRef, Scene};

/// What is known of the numbering of one object's selected elements. The default fits any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stamp {
    pub(super) numbering: Option<Numbering>,
    /// The first and last time that an element was inserted. With no scene to ask, it is taken to be of the numbering
    /// that its mesh had at that time.
    inserted: Option<[Revision; 2]>,
}

impl Stamp {
    /// Edits do not renumber objects or groups.
    pub(super) fn of(target: Target, numbering: Numbering) -> Self {
        Self { numbering: target.is_renumbered().then_some(numbering), inserted: None }
    }

    pub(super) fn note_insertion(&mut self) {
        let now = Revision::peek();
        self.inserted = Some([self.inserted.map_or(now, |[first, _]| first), now]);
    }

    pub(super) fn fits(&self, numbering: Numbering) -> bool {
        self.numbering.is_none_or(|ours| ours.id == numbering.id)
            && self.inserted.is_none_or(|[first, _]| first > numbering.since)
    }

    /// Whether it is of the first numbering, and has had nothing inserted since the second took its place.
    pub(super) fn precedes(&self, before: Numbering, after: Numbering) -> bool {
        self.fits(before) && self.inserted.is_none_or(|[_, last]| last <= after.since)
    }

    /// Whether the two may be of one numbering. Only a scene can tell if an edit came between two insertions.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        self.numbering.is_none_or(|ours| other.fits(ours))
            && other.numbering.is_none_or(|theirs| self.fits(theirs))
    }

    /// Makes it fit only what both did. They must agree.
    pub(super) fn join(&mut self, other: &Self) {
        self.numbering = self.numbering.into_iter().chain(other.numbering).max_by_key(|it| it.since);
        let times = self.inserted.into_iter().chain(other.inserted);
        self.inserted = times.reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]);
    }
}

/// One object's selected elements. Only their numbers are compared and shown.
#[derive(Clone, Default)]
pub(super) struct Elements {
    pub(super) set: SparseSet,
    pub(super) stamp: Stamp,
}

impl PartialEq for Elements {
    fn eq(&self, other: &Self) -> bool {
        self.set == other.set
    }
}

impl Eq for Elements {}

impl std::fmt::Debug for Elements {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.set.fmt(f)
    }
}

/// That of an object's picked geometry, which need not be posed for this. `None` if the scene lacks either.
fn numbering_of(scene: &Scene, object: ObjectId) -> Option<Numbering> {
    Some(scene.geometry(scene.object(object).ok()?.picked_geometry_id()?).ok()?.numbering())
}

/// The error for the first of some objects in which a selection is stale.
pub(super) fn refuse_any(mut stale: impl Iterator<Item = ObjectId>) -> Result<(), Error> {
    stale.next().map_or(Ok(()), |object| Err(Error::StaleSelection { object: object.index() }))
}

impl Selection {
    /// Refuses a stale selection with [`Error::StaleSelection`]. It takes a look at each selected object.
    ///
    /// A selection is stale if it has faces, edges or vertices of a mesh, and did not [follow](Self::follow) an edit
    /// of its topology. A method that returns no `Result` leaves such an object out, and its result is stale too.
    pub fn check(&self, scene: &Scene) -> Result<(), Error> {
        refuse_any(self.stale_in(scene))
    }

    /// Without the objects that are not in this scene, the elements that their geometry does not have, and all that is
    /// [stale](Self::check).
    #[must_use]
    pub fn pruned(&self, scene: &Scene) -> Self {
        Self { lost: BTreeSet::new(), ..self.existing(scene) }
    }

    /// The same, but stale if this is.
    pub(super) fn existing(&self, scene: &Scene) -> Self {
        if self.target != Target::Object {
            return self.derived(scene, self.target, |_, geometry, set| {
                Some(self.target.numbers(geometry, &self.target.paged(geometry, set)))
            });
        }
        let present = self.objects().filter(|&id| scene.object(id).is_ok());
        let present = Self::of(scene, self.target, present.map(|id| (id, SparseSet::default())));
        Self { lost: self.stale_in(scene).collect(), ..present }
    }

    /// From elements as the scene now numbers them. Only a selection of objects keeps empty sets.
    pub(super) fn of(
        scene: &Scene,
        target: Target,
        sets: impl Iterator<Item = (ObjectId, SparseSet)>,
    ) -> Self {
        let sets = sets.filter(|(_, set)| target == Target::Object || !set.is_empty());
        let stamp = |id| Stamp::of(target, numbering_of(scene, id).unwrap_or_default());
        // `collect` would compile a sort for each caller.
        let mut selection = Self::new(target);
        selection.objects.extend(sets.map(|(id, set)| (id, Elements { set, stamp: stamp(id) })));
        selection
    }

    /// Makes new elements of the selected ones of each object that is in the scene, has geometry and is not stale.
    ///
    /// `map` may be given numbers that the geometry does not have.
    pub(super) fn derived<'a>(
        &self,
        scene: &'a Scene,
        target: Target,
        mut map: impl FnMut(ObjectRef<'a>, &'a Geometry, &SparseSet) -> Option<SparseSet>,
    ) -> Self {
        let lost: BTreeSet<_> = self.stale_in(scene).collect();
        let sets = self.objects.iter().filter(|(id, _)| !lost.contains(id)).filter_map(|(&id, elements)| {
            let object = scene.object(id).ok()?;
            Some((id, map(object, object.picked_geometry()?, &elements.set)?))
        });
        let derived = Self::of(scene, target, sets);
        Self { lost, ..derived }
    }

    pub(super) fn stale_in(&self, scene: &Scene) -> impl Iterator<Item = ObjectId> {
        let unfit = self.objects.iter().filter(|&(&id, elements)| {
            numbering_of(scene, id).is_some_and(|numbering| !elements.stamp.fits(numbering))
        });
        self.lost.iter().copied().filter(|&id| scene.object(id).is_ok()).chain(unfit.map(|(&id, _)| id))
    }

    /// Refuses two selections of which one is surely stale. It visits only what the other has.
    pub(super) fn check_agrees_with(&self, other: &Self) -> Result<(), Error> {
        let disagreeing = other.objects.iter().filter(|(id, theirs)| {
            self.objects.get(id).is_some_and(|ours| !ours.stamp.agrees_with(&theirs.stamp))
        });
        refuse_any(self.lost.iter().chain(&other.lost).chain(disagreeing.map(|(id, _)| id)).copied())
    }
}
