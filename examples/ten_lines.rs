//! A triangle, a camera, and what is under the cursor.

use pick3d::{Lens, Mesh, Object, Scene, View};

fn main() -> Result<(), pick3d::Error> {
    let positions = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
    let mut scene = Scene::new();
    let mesh = scene.add_geometry(Mesh::new(&positions, &[[0, 1, 2]])?);
    scene.add(Object::new(mesh).tag(42))?;

    let lens = Lens::perspective(45_f64.to_radians(), 0.1, 100.0);
    let view = View::look_at([0.0, 0.0, 5.0], [0.0, 0.0, 0.0], [0.0, 1.0, 0.0], lens, [800.0, 600.0])?;
    let hit = scene.query(&view).pick([400.0, 300.0])?.expect("the triangle is in the middle");
    println!("object {} at {:.3?}, face {:?}", hit.tag, hit.point, hit.face);
    assert_eq!((hit.tag, hit.face), (42, Some(0)));
    Ok(())
}
