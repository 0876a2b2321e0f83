//! Picks with the nalgebra matrices that an OpenGL renderer draws with.
//!
//! Points, vectors and `Matrix4` go in as they are.

use nalgebra::{Isometry3, Perspective3, Point2, Point3, Vector3};
use pick3d::{DepthRange, Mesh, Object, Scene, View};

fn main() -> Result<(), pick3d::Error> {
    let [width, height] = [1280.0_f32, 720.0];
    let model = Isometry3::new(Vector3::new(1.0, 0.5, -2.0), Vector3::y() * 0.6);
    let world_to_view = Isometry3::look_at_rh(&Point3::new(3.0, 2.0, 4.0), &Point3::origin(), &Vector3::y());
    let projection = Perspective3::new(width / height, 0.8, 0.1, 100.0);

    let mut scene = Scene::new();
    let corners = [Point3::new(-1.0, -1.0, 0.0), Point3::new(1.0, -1.0, 0.0), Point3::new(0.0, 1.0, 0.0)];
    let mesh = scene.add_geometry(Mesh::unindexed(&corners)?);
    scene.add(Object::new(mesh).transform(model.to_homogeneous()))?;
    let view = View::from_matrices(
        world_to_view.to_homogeneous(),
        projection.to_homogeneous(),
        DepthRange::MinusOneToOne,
        [width, height],
    )?;

    // Put the cursor where the renderer draws the model's origin.
    let origin = model * Point3::origin();
    let clip = projection.project_point(&(world_to_view * origin));
    let cursor = Point2::new((1.0 + clip.x) / 2.0 * width, (1.0 - clip.y) / 2.0 * height);
    let hit = scene.query(&view).pick(cursor)?.expect("the origin is inside the triangle");

    let point: Point3<f32> = Point3::from(hit.point).cast();
    println!("{cursor:.1} is over {point:.3}");
    assert!(nalgebra::distance(&point, &origin) < 1e-4);
    Ok(())
}
