//! Moves the cursor over a square, and snaps it to a corner, the middle of a side, a side and the face.

use pick3d::{Feature, Lens, Mesh, Object, Scene, Snap, View};

fn main() -> Result<(), pick3d::Error> {
    let corners = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 2.0, 0.0], [0.0, 2.0, 0.0]];
    let mut scene = Scene::new();
    let square = scene.add_geometry(Mesh::from_polygons(&corners, [[0, 1, 2, 3]])?);
    scene.add(Object::new(square))?;

    // A unit is 100 pixels, and the origin is at (400, 300).
    let lens = Lens::orthographic(6.0, 0.1, 100.0);
    let view = View::look_at([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [800.0, 600.0])?;

    let (reach, kinds) = (8.0, Snap::VERTEX | Snap::MIDPOINT | Snap::EDGE | Snap::FACE);
    let mut features = Vec::new();
    for cursor in [[397.0, 304.0], [503.0, 297.0], [550.0, 305.0], [500.0, 200.0]] {
        let found = scene.query(&view).snap(cursor, reach, kinds)?.expect("the square is within reach");
        println!("{cursor:?} moves {:.1} px to {:.2?}: {:?}", found.pixels, found.point, found.feature);
        features.push(found.feature);
    }

    // The last cursor is on a diagonal, which is no edge of a polygon.
    use Feature::{Edge, Midpoint, Surface, Vertex};
    assert!(matches!(features[..], [Vertex(0), Midpoint([0, 1]), Edge([0, 1]), Surface { .. }]));
    Ok(())
}
