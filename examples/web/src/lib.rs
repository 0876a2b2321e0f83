//! Picks in WebAssembly, with no imports and no generated glue. `.ci/web` builds it and calls it from Node.
//!
//! The scene is a board of 100 by 100 square faces, numbered in rows from the top left. Each is 10 pixels wide.

#![expect(unsafe_code, reason = "`no_mangle` is how WebAssembly exports are named")]

use std::sync::LazyLock;

use pick3d::{Error, Feature, Lens, Mesh, Object, Region, Scene, Snap, Target, View};

const SIDE: u32 = 100;

static BOARD: LazyLock<(Scene, View)> = LazyLock::new(|| board().expect("the board is well formed"));

fn board() -> Result<(Scene, View), Error> {
    let row = |y| (0..=SIDE).map(move |x| [f64::from(x), -f64::from(y), 0.0]);
    let positions: Vec<_> = (0..=SIDE).flat_map(row).collect();
    let corners = (0..SIDE * SIDE).map(|face| face + face / SIDE);
    let mut scene = Scene::new();
    let mesh = Mesh::from_polygons(&positions, corners.map(|a| [a, a + SIDE + 1, a + SIDE + 2, a + 1]))?;
    let mesh = scene.add_geometry(mesh);
    scene.add(Object::new(mesh))?;
    let lens = Lens::perspective(90_f64.to_radians(), 0.1, 100.0);
    Ok((scene, View::look_at([50.0, -50.0, 50.0], [50.0, -50.0, 0.0], [0.0, 1.0, 0.0], lens, [1000.0; 2])?))
}

/// The face under the cursor, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn face_at(x: f64, y: f64) -> i32 {
    let (scene, view) = &*BOARD;
    let hit = scene.query(view).pick([x, y]).ok().flatten();
    hit.and_then(|hit| hit.face).map_or(-1, u32::cast_signed)
}

/// The nearest vertex within 3 pixels of the cursor, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn vertex_near(x: f64, y: f64) -> i32 {
    let (scene, view) = &*BOARD;
    match scene.query(view).snap([x, y], 3.0, Snap::VERTEX).ok().flatten().map(|found| found.feature) {
        Some(Feature::Vertex(vertex)) => vertex.cast_signed(),
        _ => -1,
    }
}

/// How many visible faces a rectangle touches.
#[unsafe(no_mangle)]
pub extern "C" fn faces_in(left: f64, top: f64, right: f64, bottom: f64) -> usize {
    let (scene, view) = &*BOARD;
    let region = Region::rectangle([left, top], [right, bottom]);
    region
        .and_then(|region| scene.query(view).visible_only().select(&region, Target::Face))
        .map_or(0, |faces| faces.len())
}
