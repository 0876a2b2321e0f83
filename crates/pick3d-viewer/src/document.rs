//! The scene that is open, with what its file says besides.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use glam::{DMat4, DVec3};
use pick3d::intersect::Plane;
use pick3d::{Geometry, ObjectId, ObjectRef, Query, Scene, Selection, Target, View};
use pick3d_io::{Loader, Model};

use crate::camera::BoundingSphere;
use crate::demo::Demo;
use crate::icons::Icon;
use crate::omissions::Omissions;
use crate::result::Result;
use crate::settings::{MARKER_RADIUS, Section};
use crate::snapshot::Snapshot;
use crate::subset::{Subset, primitives_of, selection_of};

const DEFAULT_COLOR: [f32; 3] = [0.62, 0.64, 0.7];

enum Source {
    Demo(Box<Demo>),
    File(PathBuf, Box<Model>),
}

pub(crate) struct Document {
    source: Source,
    omissions: Omissions,
    snapshot: OnceLock<Arc<Snapshot>>,
    scene_version: u64,
    /// Round the scene as it was loaded.
    pub(crate) bounding_sphere: BoundingSphere,
    /// The least corner of the box round it.
    pub(crate) lowest: DVec3,
}

impl Document {
    pub(crate) fn demo() -> Result<Self> {
        Self::new(Source::Demo(Box::new(Demo::new()?)))
    }

    pub(crate) fn load(path: &Path) -> Result<Self> {
        let model = Loader::new().attributes(true).markers(MARKER_RADIUS)?.load(path)?;
        Self::new(Source::File(path.into(), Box::new(model)))
    }

    fn new(source: Source) -> Result<Self> {
        let bounding_sphere = BoundingSphere { center: DVec3::ZERO, radius: 1.0 };
        let mut document = Self {
            source,
            omissions: Omissions::default(),
            snapshot: OnceLock::new(),
            scene_version: 0,
            bounding_sphere,
            lowest: DVec3::ZERO,
        };
        // A file's camera or light may be far from its model.
        let solid = || document.objects().filter(|object| !is_marker(*object));
        let lowest = solid().flat_map(corners).reduce(DVec3::min).unwrap_or_default();
        if let Some(BoundingSphere { center, radius }) = BoundingSphere::around(solid().flat_map(corners)) {
            // A round model stays well away from the corners of its box.
            let reach =
                solid().flat_map(some_vertices).map(|point| point.distance(center)).fold(0.0, f64::max);
            let radius = if radius > 0.0 { reach.max(0.7 * radius).min(radius) } else { 1.0 };
            document.bounding_sphere = BoundingSphere { center, radius };
        }
        document.lowest = lowest;
        // A file may hide some of its objects.
        let is_hidden = |id| document.scene().object(id).is_ok_and(|object| object.is_hidden());
        let hidden = document.objects().filter(|it| it.is_hidden() && !it.parent().is_some_and(is_hidden));
        let objects = selection_of(hidden.map(|object| object.id()))?;
        document.omit([Subset { objects, ..Subset::default() }, Subset::default()])?;
        Ok(document)
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.source {
            Source::Demo(_) => None,
            Source::File(path, _) => Some(path),
        }
    }

    pub(crate) fn model(&self) -> Option<&Model> {
        match &self.source {
            Source::Demo(_) => None,
            Source::File(_, model) => Some(model),
        }
    }

    pub(crate) fn scene(&self) -> &Scene {
        match &self.source {
            Source::Demo(demo) => &demo.scene,
            Source::File(_, model) => model.scene(),
        }
    }

    pub(crate) fn edit<T>(&mut self, edit: impl FnOnce(&mut Scene) -> Result<T, pick3d::Error>) -> Result<T> {
        self.note_change();
        match &mut self.source {
            Source::Demo(demo) => {
                let outcome = edit(&mut demo.scene)?;
                demo.arm.follow_joints(&mut demo.scene)?;
                Ok(outcome)
            }
            Source::File(_, model) => {
                let outcome = edit(model.scene_mut())?;
                model.follow_joints()?;
                Ok(outcome)
            }
        }
    }

    fn note_change(&mut self) {
        self.snapshot.take();
        self.scene_version += 1;
    }

    /// Grows whenever anything in the scene changes.
    pub(crate) fn scene_version(&self) -> u64 {
        self.scene_version
    }

    /// Sets what is hidden and what is deleted, and gives what was.
    pub(crate) fn omit(&mut self, [hidden, deleted]: [Subset; 2]) -> Result<[Subset; 2]> {
        let omissions = Omissions::new(self.scene(), hidden, deleted)?;
        self.edit(|scene| {
            for id in scene.objects().collect::<Vec<_>>() {
                scene.object_mut(id)?.set_hidden(omissions.both().objects.contains_object(id));
            }
            Ok(())
        })?;
        let before = std::mem::replace(&mut self.omissions, omissions);
        Ok([before.hidden, before.deleted])
    }

    pub(crate) fn omissions(&self) -> &Omissions {
        &self.omissions
    }

    /// Changes whenever something is hidden, shown or deleted, and is never the same in two documents.
    pub(crate) fn revision(&self) -> u64 {
        self.omissions.revision
    }

    /// The faces, edges or vertices that are hidden or deleted.
    pub(crate) fn omitted(&self, target: Target) -> &Selection {
        self.omissions.of_kind(self.scene(), target)
    }

    /// Without what is hidden or deleted.
    pub(crate) fn shown(&self, selection: Selection) -> Selection {
        self.omissions.shown(self.scene(), selection)
    }

    /// It neither finds what is hidden or deleted, nor is blocked by it.
    pub(crate) fn query<'a>(&'a self, view: &'a View) -> Query<'a> {
        self.omissions.filters.apply(self.scene().query(view))
    }

    /// As [`Self::query`], with no camera.
    pub(crate) fn query_world(&self) -> Query<'_, ()> {
        self.omissions.filters.apply(self.scene().query_world())
    }

    /// It is the same one until the scene changes.
    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        let take = || Snapshot { scene: self.scene().clone(), filters: self.omissions.filters.clone() };
        self.snapshot.get_or_init(|| take().into()).clone()
    }

    pub(crate) fn has_only_points(&self) -> bool {
        let mut kinds = self.objects().filter_map(primitives_of).peekable();
        kinds.peek().is_some() && kinds.all(|(target, _)| target == Target::Vertex)
    }

    /// Where a gizmo sits on an object: the middle of its box or, for a group, of the boxes under it.
    /// A file's origins are often far from its parts.
    pub(crate) fn pivot(&self, object: ObjectRef<'_>) -> DVec3 {
        let (mut waiting, mut sum, mut count) = (vec![object], DVec3::ZERO, 0.0);
        while let Some(part) = waiting.pop() {
            match corners(part).reduce(DVec3::midpoint) {
                Some(middle) => (sum, count) = (sum + middle, count + 1.0),
                None => waiting.extend(part.children().filter_map(|child| self.scene().object(child).ok())),
            }
        }
        if count > 0.0 { sum / count } else { origin(object) }
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = ObjectRef<'_>> {
        self.scene().objects().filter_map(|id| self.scene().object(id).ok())
    }

    /// The object, and then its ancestors.
    pub(crate) fn self_and_ancestors(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        std::iter::successors(Some(id), |&id| self.scene().object(id).ok()?.parent())
    }

    /// Whether the object or one of its ancestors is in a selection.
    pub(crate) fn is_under(&self, id: ObjectId, selection: &Selection) -> bool {
        !selection.is_empty() && self.self_and_ancestors(id).any(|id| selection.contains_object(id))
    }

    pub(crate) fn name(&self, id: ObjectId) -> String {
        match self.scene().object(id).map_or("", |object| object.name()) {
            "" => format!("object {}", id.index()),
            name => name.replace(char::is_control, " "),
        }
    }

    /// What stands for a marker that is known to be a light or a camera.
    pub(crate) fn icon(&self, id: ObjectId) -> Option<Icon> {
        match &self.source {
            Source::Demo(demo) => demo.icons.get(&id).copied(),
            Source::File(..) => None,
        }
    }

    /// The linear colour of a whole object, which multiplies those of its faces.
    pub(crate) fn tint(&self, id: ObjectId) -> [f32; 3] {
        match &self.source {
            Source::Demo(demo) => demo.colors.get(&id).copied().unwrap_or(DEFAULT_COLOR),
            Source::File(..) => [0.62; 3],
        }
    }

    pub(crate) fn face_color(&self, id: ObjectId, face: u32) -> [f32; 3] {
        self.model().map_or([1.0; 3], |model| model.color(id, face).unwrap_or(DEFAULT_COLOR))
    }

    /// The name and the duration of each.
    pub(crate) fn animations(&self) -> Vec<(&str, f64)> {
        match &self.source {
            Source::Demo(_) => vec![("wave", crate::demo::WAVE_SECONDS)],
            Source::File(_, model) => {
                model.animations().iter().map(|clip| (clip.name(), clip.duration())).collect()
            }
        }
    }

    pub(crate) fn animate(&mut self, animation: Option<usize>, seconds: f64) -> Result {
        self.note_change();
        match &mut self.source {
            Source::Demo(demo) => demo.arm.wave(&mut demo.scene, animation.map_or(0.0, |_| seconds))?,
            Source::File(_, model) => model.animate(animation, seconds)?,
        }
        Ok(())
    }

    pub(crate) fn cut(&mut self, section: Section) -> Result {
        let normal = DVec3::AXES[section.axis];
        let point = section.offset.map_or(self.bounding_sphere.center, |offset| normal * offset);
        let plane = Plane::new(point, if section.is_flipped { normal } else { -normal })?;
        self.edit(|scene| {
            scene.set_caps(section.is_on);
            scene.set_sections(section.is_on.then_some(plane).as_slice());
            Ok(())
        })
    }
}

pub(crate) fn is_marker(object: ObjectRef<'_>) -> bool {
    matches!(object.picked_geometry(), Some(Geometry::Marker(_)))
}

pub(crate) fn origin(object: ObjectRef<'_>) -> DVec3 {
    DVec3::from_slice(&object.world_transform()[3])
}

/// The least and the greatest corner of its box in the world, if it has one.
pub(crate) fn corners(object: ObjectRef<'_>) -> impl Iterator<Item = DVec3> + use<> {
    object.bounds().into_iter().flat_map(|bounds| [bounds.min().into(), bounds.max().into()])
}

/// A few hundred of its vertices, in the world.
fn some_vertices(object: ObjectRef<'_>) -> impl Iterator<Item = DVec3> {
    let to_world = DMat4::from_cols_array_2d(&object.world_transform());
    let count = object.picked_geometry().map_or(0, Geometry::vertex_count);
    let vertices = (0..count as u32).step_by(count / 500 + 1);
    vertices.filter_map(move |vertex| {
        Some(to_world.transform_point3(object.picked_geometry()?.position(vertex)?.into()))
    })
}
