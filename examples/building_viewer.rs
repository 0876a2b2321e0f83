//! A building that is one merged mesh: click an element, hide it, select with a window, and cut through a floor.

use pick3d::intersect::Plane;
use pick3d::{Lens, Mesh, Mode, Object, Region, Scene, Target, View};

/// Each is an id, and the two corners of a box.
const ELEMENTS: [(u32, [[f64; 3]; 2]); 4] = [
    (SLAB, [[0.0, 0.0, 0.0], [8.0, 6.0, 0.3]]),
    (WALL, [[0.0, 5.7, 0.3], [8.0, 6.0, 3.0]]),
    (COLUMN, [[2.0, 2.0, 0.3], [2.4, 2.4, 3.0]]),
    (ROOF, [[0.0, 0.0, 3.0], [8.0, 6.0, 3.3]]),
];
const SLAB: u32 = 1001;
const WALL: u32 = 2001;
const COLUMN: u32 = 3001;
const ROOF: u32 = 4001;
const SIDES: [[usize; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

fn main() -> Result<(), pick3d::Error> {
    let (mut corners, mut faces, mut ids) = (Vec::new(), Vec::new(), Vec::new());
    for (id, bounds) in ELEMENTS {
        faces.extend(SIDES.map(|side| side.map(|corner| corners.len() + corner)));
        corners.extend((0..8).map(|corner| [0, 1, 2].map(|axis| bounds[corner >> axis & 1][axis])));
        ids.resize(faces.len(), id);
    }
    let mut scene = Scene::new();
    let mesh = scene.add_geometry(Mesh::from_polygons(&corners, faces)?.with_separate_parts(&ids)?);
    let building = scene.add(Object::new(mesh))?;

    // A plan, in which a metre is 100 pixels.
    let lens = Lens::orthographic(6.0, 0.1, 100.0);
    let view = View::look_at([4.0, 3.0, 20.0], [4.0, 3.0, 0.0], [0.0, 1.0, 0.0], lens, [800.0, 600.0])?;
    let clicked = |scene: &Scene, cursor: [f64; 2]| scene.query(&view).pick(cursor).ok().flatten();
    assert_eq!(clicked(&scene, [500.0, 300.0]).and_then(|hit| hit.group), Some(ROOF));

    scene.object_mut(building)?.set_group_hidden(ROOF, true);
    assert_eq!(clicked(&scene, [500.0, 300.0]).and_then(|hit| hit.group), Some(SLAB));

    let window = Region::rectangle([150.0, 10.0], [300.0, 450.0])?;
    for (mode, expected) in [(Mode::Enclose, &[COLUMN][..]), (Mode::Touch, &[SLAB, WALL, COLUMN])] {
        let found = scene.query(&view).mode(mode).select(&window, Target::Group)?;
        let found: Vec<u32> = found.elements(building).collect();
        println!("{mode:?}: {found:?}");
        assert_eq!(found, expected);
    }

    scene.set_sections(&[Plane::new([0.0, 0.0, 1.2], [0.0, 0.0, -1.0])?]);
    scene.set_caps(true);
    let cap = clicked(&scene, [220.0, 380.0]).expect("the column is there");
    println!("element {:?} is cut at {:.2?}", cap.group, cap.point);
    assert_eq!((cap.group, cap.section), (Some(COLUMN), Some(0)));
    Ok(())
}
