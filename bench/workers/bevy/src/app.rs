//! An app with one mesh, a window, a mouse and a camera, but no renderer.

use bench_protocol::Arrays;
use bevy_app::{App, Plugin, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets, RenderAssetUsages};
use bevy_camera::{
    Camera, CameraPlugin, NormalizedRenderTarget, PerspectiveProjection, Projection, RenderTargetInfo,
};
use bevy_ecs::prelude::*;
use bevy_math::{DVec2, DVec3, UVec2, Vec2, Vec3};
use bevy_mesh::{Indices, Mesh, Mesh3d, MeshPlugin, PrimitiveTopology};
use bevy_picking::hover::HoverMap;
use bevy_picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy_picking::{InteractionPlugin, PickingPlugin};
use bevy_transform::TransformPlugin;
use bevy_transform::components::Transform;
use bevy_window::{PrimaryWindow, Window, WindowRef};

pub struct Headless {
    app: App,
    mesh: Entity,
    camera: Entity,
    target: NormalizedRenderTarget,
}

impl Headless {
    pub fn new(backend: impl Plugin, arrays: &Arrays) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), MeshPlugin, TransformPlugin));
        app.add_plugins((CameraPlugin, PickingPlugin, InteractionPlugin, backend));
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, arrays.positions.clone())
            .with_inserted_indices(Indices::U32(arrays.triangles.as_flattened().to_vec()))
            .with_computed_smooth_normals();
        let world = app.world_mut();
        let mesh = world.resource_mut::<Assets<Mesh>>().add(mesh);
        let (mesh, camera) = (world.spawn(Mesh3d(mesh)).id(), world.spawn_empty().id());
        world.spawn(PointerId::Mouse);
        let window = WindowRef::Primary.normalize(Some(world.spawn((Window::default(), PrimaryWindow)).id()));
        app.update();
        Self { app, mesh, camera, target: NormalizedRenderTarget::Window(window.expect("there is a window")) }
    }

    /// Places the camera, measures it as the renderer would, and runs the frame that would first show it.
    pub fn look(&mut self, view: &bench_protocol::Camera) {
        let (fov, near) = (2.0 * view.half_width.atan() as f32, view.near as f32);
        let projection = Projection::from(PerspectiveProjection { fov, near, ..Default::default() });
        let mut camera = Camera::default();
        camera.computed.clip_from_view = projection.get_clip_from_view();
        camera.computed.target_info =
            Some(RenderTargetInfo { physical_size: UVec2::splat(view.pixels as u32), scale_factor: 1.0 });
        let eye =
            Transform::from_translation(DVec3::from(view.eye).as_vec3()).looking_at(Vec3::ZERO, Vec3::Y);
        self.app.world_mut().entity_mut(self.camera).insert((camera, projection, eye));
        self.app.update();
    }

    /// Runs a frame in which the mouse moves here, and returns the depth of the mesh if that is then hovered.
    pub fn hover(&mut self, cursor: [f64; 2]) -> Option<f32> {
        let location = Location { target: self.target.clone(), position: DVec2::from(cursor).as_vec2() };
        let action = PointerAction::Move { delta: Vec2::ONE };
        self.app.world_mut().write_message(PointerInput::new(PointerId::Mouse, location, action));
        self.app.update();
        Some(self.app.world().resource::<HoverMap>().get(&PointerId::Mouse)?.get(&self.mesh)?.depth)
    }
}
