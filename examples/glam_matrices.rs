//! Picks with the glam matrices that a wgpu renderer draws with.
//!
//! Vectors go in as they are, and matrices through `to_cols_array_2d`.

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{DVec3, Mat4, Vec2, Vec3, vec2, vec3};
use pick3d::{DepthRange, Mesh, Object, Scene, View, Viewport};

fn main() -> Result<(), pick3d::Error> {
    let size = vec2(1280.0, 720.0);
    let model = Mat4::from_translation(vec3(1.0, 0.5, -2.0)) * Mat4::from_rotation_y(0.6);
    let world_to_view = look_at_mat4(vec3(3.0, 2.0, 4.0), Vec3::ZERO, Vec3::Y);
    let projection = directx::perspective(0.8, size.x / size.y, 0.1, 100.0);

    let mut scene = Scene::new();
    let mesh = scene.add_geometry(Mesh::unindexed(&[vec3(-1.0, -1.0, 0.0), vec3(1.0, -1.0, 0.0), Vec3::Y])?);
    scene.add(Object::new(mesh).transform(model.to_cols_array_2d()))?;
    let view = View::from_matrices(
        world_to_view.to_cols_array_2d(),
        projection.to_cols_array_2d(),
        DepthRange::ZeroToOne,
        Viewport::new(size),
    )?;

    // Put the cursor where the renderer draws the model's origin.
    let clip = (projection * world_to_view * model).project_point3(Vec3::ZERO);
    let cursor = (vec2(clip.x, -clip.y) + Vec2::ONE) / 2.0 * size;
    let hit = scene.query(&view).pick(cursor)?.expect("the origin is inside the triangle");

    let point = DVec3::from(hit.point).as_vec3();
    println!("{cursor:.1} is over {point:.3}");
    assert!(point.distance(model.transform_point3(Vec3::ZERO)) < 1e-4);
    Ok(())
}
