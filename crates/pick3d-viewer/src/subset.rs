//! Any part of a scene: whole objects, and faces, segments and points of others.

use pick3d::{Geometry, Mode, ObjectId, ObjectRef, Operation, Scene, Selection, Target};

use crate::document::is_marker;
use crate::labels::counted;
use crate::result::Result;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Subset {
    /// Each stands for its descendants too.
    pub(crate) objects: Selection,
    pub(crate) faces: Selection,
    /// Edges of polylines, and not of meshes.
    pub(crate) segments: Selection,
    /// Vertices of clouds, and not of meshes or polylines.
    pub(crate) points: Selection,
}

impl Default for Subset {
    fn default() -> Self {
        let [objects, faces, segments, points] =
            [Target::Object, Target::Face, Target::Edge, Target::Vertex].map(Selection::new);
        Self { objects, faces, segments, points }
    }
}

impl Subset {
    /// The selected objects, or the primitives that the selected elements touch.
    pub(crate) fn of(scene: &Scene, selection: &Selection) -> Result<Self> {
        if selection.target() == Target::Object {
            return Ok(Self { objects: selection.clone(), ..Self::default() });
        }
        let markers = selection.objects().filter(|&id| scene.object(id).is_ok_and(is_marker));
        Ok(Self { objects: selection_of(markers)?, ..Self::primitives(scene, selection, Mode::Touch) })
    }

    /// The faces, segments and points of what is selected. An object gives all its own, and none of its children's.
    pub(crate) fn primitives(scene: &Scene, selection: &Selection, mode: Mode) -> Self {
        let [faces, segments, points] = [Target::Face, Target::Edge, Target::Vertex].map(|target| {
            let has_them =
                |id| scene.object(id).ok().and_then(primitives_of).is_some_and(|(its, _)| its == target);
            retained(selection.clone(), has_them).converted(scene, target, mode)
        });
        Self { faces, segments, points, ..Self::default() }
    }

    pub(crate) fn combined(mut self, other: &Self, operation: Operation) -> Result<Self> {
        for (ours, theirs) in self.selections_mut().into_iter().zip(other.selections()) {
            ours.combine(theirs, operation)?;
        }
        Ok(self)
    }

    /// Takes out an object and all its primitives.
    pub(crate) fn remove(&mut self, id: ObjectId) {
        self.selections_mut().into_iter().for_each(|selection| _ = selection.remove_object(id));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.selections().into_iter().all(Selection::is_empty)
    }

    pub(crate) fn selections(&self) -> [&Selection; 4] {
        [&self.objects, &self.faces, &self.segments, &self.points]
    }

    fn selections_mut(&mut self) -> [&mut Selection; 4] {
        [&mut self.objects, &mut self.faces, &mut self.segments, &mut self.points]
    }

    /// Such as "2 objects and 1,204 points".
    pub(crate) fn description(&self) -> String {
        let nouns = [["object", "objects"], ["face", "faces"], ["segment", "segments"], ["point", "points"]];
        let kinds = self.selections().into_iter().zip(nouns).filter(|(selection, _)| !selection.is_empty());
        kinds.map(|(selection, nouns)| counted(selection.len(), nouns)).collect::<Vec<_>>().join(" and ")
    }
}

/// The kind of element that an object is drawn with, and how many it has.
pub(crate) fn primitives_of(object: ObjectRef<'_>) -> Option<(Target, usize)> {
    match object.picked_geometry()? {
        mesh @ Geometry::Mesh(_) => Some((Target::Face, mesh.face_count())),
        lines @ Geometry::Polylines(_) => Some((Target::Edge, lines.edge_count())),
        cloud @ Geometry::PointCloud(_) => Some((Target::Vertex, cloud.vertex_count())),
        _ => None,
    }
}

pub(crate) fn selection_of(objects: impl IntoIterator<Item = ObjectId>) -> Result<Selection> {
    let mut selection = Selection::new(Target::Object);
    objects.into_iter().try_for_each(|id| selection.insert_object(id).map(drop))?;
    Ok(selection)
}

/// With only the objects that the function accepts, or their elements.
pub(crate) fn retained(mut selection: Selection, keeps: impl Fn(ObjectId) -> bool) -> Selection {
    let dropped: Vec<_> = selection.objects().filter(|&id| !keeps(id)).collect();
    dropped.into_iter().for_each(|id| _ = selection.remove_object(id));
    selection
}
