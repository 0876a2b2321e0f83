//! pick3d's queries, from any system.

use bevy_camera::Camera;
use bevy_camera::visibility::{RenderLayers, ViewVisibility, VisibilityRange, VisibleEntityRanges};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::DMat4;
use bevy_picking::mesh_picking::MeshPickingSettings;
use bevy_picking::mesh_picking::ray_cast::RayCastVisibility;
use bevy_transform::components::GlobalTransform;
use pick3d::{Cull, DepthRange, ObjectId, ObjectRef, Scene, View, Viewport};

use crate::error::Error;
use crate::mirror::{Mirror, entity_of};

/// Snapping, regions and every other query of [`pick3d`], on the meshes as they were last drawn.
///
/// ```
/// # use bevy_camera::Camera;
/// # use bevy_ecs::prelude::*;
/// # use bevy_window::Window;
/// use bevy_pick3d::{Picker, pick3d::Snap};
///
/// fn snap(picker: Picker, camera: Single<Entity, With<Camera>>, window: Single<&Window>) -> Result {
///     let (Some(cursor), Ok(camera)) = (window.cursor_position(), picker.through(*camera)) else { return Ok(()) };
///     if let Some(found) = camera.query().snap(cursor, 8.0, Snap::VERTEX | Snap::EDGE)? {
///         println!("{:?} of {:?}", found.feature, picker.entity(found.object));
///     }
///     Ok(())
/// }
/// # bevy_ecs::system::assert_is_system::<(), (), _>(snap);
/// ```
#[derive(SystemParam)]
#[doc(alias("MeshRayCast", "raycast"))]
pub struct Picker<'w, 's> {
    mirror: Res<'w, Mirror>,
    settings: Res<'w, MeshPickingSettings>,
    ranges: Option<Res<'w, VisibleEntityRanges>>,
    cameras: Query<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    layers: Query<'w, 's, &'static RenderLayers>,
    shown: Query<'w, 's, (&'static ViewVisibility, Has<VisibilityRange>)>,
}

impl Picker<'_, '_> {
    /// Looks through a camera, at what that camera shows.
    pub fn through(&self, camera: Entity) -> Result<CameraPicker<'_>, Error> {
        let (component, transform) = self.cameras.get(camera).map_err(|_| Error::NotACamera(camera))?;
        let measured = component.physical_viewport_rect().zip(component.target_scaling_factor());
        let (rect, scale_factor) = measured.ok_or(Error::NoViewport(camera))?;
        let viewport = Viewport::new(rect.size().as_dvec2())
            .offset(rect.min.as_dvec2())
            .scale_factor(scale_factor.into());
        // In f32 the inverse would move a camera that is far from the origin.
        let to_view = DMat4::from(transform.affine().as_daffine3().inverse());
        let projection = component.clip_from_view().as_dmat4().to_cols_array_2d();
        let view =
            View::from_matrices(to_view.to_cols_array_2d(), projection, DepthRange::ReversedZ, viewport)
                .map_err(|cause| Error::BadView(camera, cause))?;
        Ok(CameraPicker { scene: self.scene(), view, filter: Box::new(self.shown_by(camera)) })
    }

    /// An object for each pickable entity, for queries with no camera and for the methods of a selection.
    ///
    /// An object's tag is the [bits](Entity::to_bits) of its entity.
    pub fn scene(&self) -> &Scene {
        self.mirror.scene()
    }

    /// The entity of an object, unless that has left the scene.
    pub fn entity(&self, object: ObjectId) -> Option<Entity> {
        self.scene().object(object).ok().map(|object| entity_of(object.tag()))
    }

    /// The object of an entity, if that is pickable. It stays the same for as long as the entity is.
    pub fn object(&self, entity: Entity) -> Option<ObjectId> {
        self.mirror.object(entity)
    }

    /// What differs between cameras, or changes as they turn, is read from the entity and is not mirrored.
    pub(crate) fn shown_by(&self, camera: Entity) -> impl Fn(ObjectRef<'_>) -> bool + Sync {
        let layers = |entity| self.layers.get(entity).ok().unwrap_or_default();
        let camera_layers = layers(camera);
        let must_be_in_view = matches!(self.settings.ray_cast_visibility, RayCastVisibility::VisibleInView);
        let eye = self.cameras.get(camera).map(|(_, transform)| transform.translation()).unwrap_or_default();
        move |object| {
            let entity = entity_of(object.tag());
            let Ok((visibility, has_range)) = self.shown.get(entity) else { return false };
            let ranges = self.ranges.as_ref().filter(|_| has_range);
            let is_in_view = visibility.get()
                && ranges.is_none_or(|ranges| {
                    let on_gpu = self.mirror.is_in_gpu_range(entity, eye);
                    on_gpu.unwrap_or_else(|| ranges.entity_is_in_range_of_view(entity, camera))
                });
            (is_in_view || !must_be_in_view) && camera_layers.intersects(layers(entity))
        }
    }
}

/// What one camera shows, from [`Picker::through`].
#[must_use]
pub struct CameraPicker<'a> {
    scene: &'a Scene,
    view: View,
    filter: Box<dyn Fn(ObjectRef<'_>) -> bool + Sync + 'a>,
}

impl<'a> CameraPicker<'a> {
    /// A query that culls back faces and sees what the camera's pointers do. Positions are in logical pixels from the
    /// top left of the camera's target, as Bevy's cursors are.
    ///
    /// Its [`filter`](pick3d::Query::filter) is taken: to leave out more, use [this one](Self::filter).
    pub fn query(&self) -> pick3d::Query<'_> {
        self.scene.query(&self.view).cull(Cull::Back).filter(&self.filter)
    }

    /// Sees only the entities that this function accepts too.
    pub fn filter(self, accepts: impl Fn(Entity) -> bool + Sync + 'a) -> Self {
        let earlier = self.filter;
        Self { filter: Box::new(move |object| earlier(object) && accepts(entity_of(object.tag()))), ..self }
    }

    /// The camera, for projecting points and for [drags and gizmos](pick3d::interact).
    pub fn view(&self) -> &View {
        &self.view
    }
}
