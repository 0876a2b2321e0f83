//! What is hidden or deleted. It stays in the scene, so that nothing is renumbered, and queries and pictures omit it.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use pick3d::{Mode, ObjectRef, Operation, Query, Scene, Selection, Target};

use crate::result::Result;
use crate::subset::{Subset, primitives_of, retained};

type ElementFilter = Arc<dyn Fn(ObjectRef<'_>, u32) -> bool + Send + Sync>;
type ObjectFilter = Arc<dyn Fn(ObjectRef<'_>) -> bool + Send + Sync>;

/// What makes a query leave out the omitted primitives. Each is there only while it is needed, since it slows queries.
#[derive(Clone, Default)]
pub(crate) struct Filters {
    /// Rejects the objects that have no primitive left. Their caps would pass the other filter.
    pub(crate) objects: Option<ObjectFilter>,
    pub(crate) elements: Option<ElementFilter>,
}

impl Filters {
    pub(crate) fn apply<'a, V>(&'a self, query: Query<'a, V>) -> Query<'a, V> {
        let query = self.objects.iter().fold(query, |query, filter| query.filter(&**filter));
        self.elements.iter().fold(query, |query, filter| query.filter_elements(&**filter))
    }
}

#[derive(Default)]
pub(crate) struct Omissions {
    pub(crate) hidden: Subset,
    pub(crate) deleted: Subset,
    pub(crate) revision: u64,
    both: Subset,
    pub(crate) filters: Filters,
    edges: OnceLock<Selection>,
    vertices: OnceLock<Selection>,
}

impl Omissions {
    pub(crate) fn new(scene: &Scene, hidden: Subset, deleted: Subset) -> Result<Self> {
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        let both = hidden.clone().combined(&deleted, Operation::Add)?;
        // A query asks about millions of points, and plain bits answer faster than a selection does.
        let (mut bits, mut emptied) = (Vec::<Vec<u64>>::new(), HashSet::new());
        for selection in [&both.faces, &both.segments, &both.points] {
            for id in selection.objects() {
                let count = primitives_of(scene.object(id)?).map_or(0, |(_, count)| count);
                let mut words = vec![0_u64; count.div_ceil(64)];
                selection
                    .elements(id)
                    .for_each(|element| words[element as usize / 64] |= 1 << (element % 64));
                if words.iter().map(|word| word.count_ones() as usize).sum::<usize>() == count {
                    emptied.insert(id);
                }
                bits.resize(bits.len().max(id.index() + 1), Vec::new());
                bits[id.index()] = words;
            }
        }
        let elements = (!bits.is_empty()).then(|| -> ElementFilter {
            Arc::new(move |object, element| {
                let word = bits.get(object.id().index()).and_then(|words| words.get(element as usize / 64));
                word.is_none_or(|word| word >> (element % 64) & 1 == 0)
            })
        });
        let objects = (!emptied.is_empty())
            .then(|| -> ObjectFilter { Arc::new(move |object| !emptied.contains(&object.id())) });
        let revision = REVISIONS.fetch_add(1, Relaxed);
        Ok(Self {
            hidden,
            deleted,
            revision,
            both,
            filters: Filters { objects, elements },
            ..Self::default()
        })
    }

    /// What is hidden or deleted.
    pub(crate) fn both(&self) -> &Subset {
        &self.both
    }

    /// The omitted things of one kind. An edge or a vertex goes with the last face or segment that has it.
    pub(crate) fn of_kind(&self, scene: &Scene, target: Target) -> &Selection {
        let Subset { objects, faces, segments, points } = &self.both;
        let gather = |own: &Selection, wholes: &[&Selection]| {
            let mut omitted = own.clone();
            for whole in wholes {
                // The targets are the same and no mesh is ever edited, so this cannot fail.
                _ = omitted.combine(&whole.converted(scene, target, Mode::Enclose), Operation::Add);
            }
            omitted
        };
        match target {
            Target::Face => faces,
            Target::Edge => self.edges.get_or_init(|| gather(segments, &[faces])),
            Target::Vertex => self.vertices.get_or_init(|| gather(points, &[faces, segments])),
            _ => objects,
        }
    }

    /// Whether any of the object itself is left to see.
    pub(crate) fn shows(&self, object: ObjectRef<'_>) -> bool {
        !object.is_hidden() && self.filters.objects.as_ref().is_none_or(|filter| filter(object))
    }

    /// Without what is omitted.
    pub(crate) fn shown(&self, scene: &Scene, selection: Selection) -> Selection {
        let mut selection = retained(selection, |id| scene.object(id).is_ok_and(|object| self.shows(object)));
        if !selection.is_empty() {
            _ = selection.combine(self.of_kind(scene, selection.target()), Operation::Subtract);
        }
        selection
    }
}
