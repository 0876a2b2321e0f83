//! An app with a window, a mouse and a camera, but no renderer.

use bevy_app::{App, Plugins, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets, Handle};
use bevy_camera::{
    Camera, CameraPlugin, NormalizedRenderTarget, OrthographicProjection, Projection, RenderTargetInfo,
    ScalingMode,
};
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::primitives::Rectangle;
use bevy_math::{UVec2, Vec2};
use bevy_mesh::{Mesh, Mesh3d, MeshPlugin};
use bevy_pick3d::{Pick3dPlugin, Picker};
use bevy_picking::backend::HitData;
use bevy_picking::hover::HoverMap;
use bevy_picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy_picking::{InteractionPlugin, PickingPlugin};
use bevy_transform::TransformPlugin;
use bevy_transform::components::Transform;
use bevy_window::{PrimaryWindow, Window, WindowRef};

/// In physical pixels, two to a logical one.
const WINDOW: UVec2 = UVec2::splat(2000);

pub struct TestApp {
    pub app: App,
    /// It looks down -z, and a world unit is 100 logical pixels.
    pub camera: Entity,
    window: Entity,
    cursor: Vec2,
}

impl TestApp {
    pub fn new() -> Self {
        Self::with(Pick3dPlugin)
    }

    pub fn with<M>(backend: impl Plugins<M>) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), MeshPlugin, TransformPlugin));
        app.add_plugins((CameraPlugin, PickingPlugin, InteractionPlugin)).add_plugins(backend);
        app.world_mut().spawn(PointerId::Mouse);
        let window = app.world_mut().spawn((Window::default(), PrimaryWindow)).id();
        let camera = app.world_mut().spawn(ortho_camera(Camera::default())).id();
        Self { app, camera, window, cursor: Vec2::ZERO }
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn meshes(&mut self) -> Mut<'_, Assets<Mesh>> {
        self.app.world_mut().resource_mut()
    }

    pub fn mesh(&mut self, mesh: impl Into<Mesh>) -> Handle<Mesh> {
        self.meshes().add(mesh)
    }

    /// A square from -1 to 1 that faces the camera.
    pub fn quad(&mut self, z: f32) -> Entity {
        let mesh = self.mesh(Rectangle::new(2.0, 2.0));
        self.spawn((Mesh3d(mesh), Transform::from_xyz(0.0, 0.0, z)))
    }

    /// Runs a frame, in which the mouse does this.
    pub fn act(&mut self, position: Vec2, action: PointerAction) {
        let target = NormalizedRenderTarget::Window(WindowRef::Primary.normalize(Some(self.window)).unwrap());
        self.app.world_mut().write_message(PointerInput::new(
            PointerId::Mouse,
            Location { target, position },
            action,
        ));
        self.cursor = position;
        self.app.update();
    }

    /// Moves the mouse in a frame, and returns the meshes that it is over, nearest first.
    pub fn hover(&mut self, position: Vec2) -> Vec<(Entity, HitData)> {
        self.act(position, PointerAction::Move { delta: position - self.cursor });
        let hovered = self.app.world().resource::<HoverMap>()[&PointerId::Mouse].clone();
        let mut hits = Vec::from_iter(hovered.into_iter().filter(|&(entity, _)| entity != self.window));
        hits.sort_by(|(_, a), (_, b)| a.depth.total_cmp(&b.depth));
        hits
    }

    /// Runs the frame that would draw the last edits, and hovers in the next.
    pub fn hits(&mut self, x: f32, y: f32) -> Vec<(Entity, HitData)> {
        self.app.update();
        self.hover(at(x, y))
    }

    pub fn under(&mut self, x: f32, y: f32) -> Vec<Entity> {
        self.hits(x, y).into_iter().map(|(entity, _)| entity).collect()
    }

    /// Asks in a system, once the last edits would have been drawn.
    pub fn ask<T: 'static>(&mut self, question: impl Fn(&Picker) -> T + Send + Sync + 'static) -> T {
        (0..2).for_each(|_| self.app.update());
        self.app.world_mut().run_system_once(move |picker: Picker| question(&picker)).unwrap()
    }
}

/// Where a point of the world appears through the test app's camera.
pub fn at(x: f32, y: f32) -> Vec2 {
    Vec2::new(500.0 + 100.0 * x, 500.0 - 100.0 * y)
}

pub fn ortho_camera(camera: Camera) -> impl Bundle {
    let scaling_mode = ScalingMode::WindowSize;
    let projection =
        OrthographicProjection { scaling_mode, scale: 0.01, ..OrthographicProjection::default_3d() };
    (measured(camera, Projection::Orthographic(projection)), Transform::from_xyz(0.0, 0.0, 10.0))
}

/// Does what the renderer does to a camera.
pub fn measured(mut camera: Camera, mut projection: Projection) -> impl Bundle {
    camera.computed.target_info = Some(RenderTargetInfo { physical_size: WINDOW, scale_factor: 2.0 });
    let size = camera.logical_viewport_size().unwrap();
    projection.update(size.x, size.y);
    camera.computed.clip_from_view = projection.get_clip_from_view();
    (camera, projection)
}
