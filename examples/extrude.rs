//! Clicks an edge of a pipe, selects the loop of faces that crosses it, extrudes them into a flange, and picks again.

use std::collections::BTreeMap;
use std::error::Error;
use std::f64::consts::TAU;

use pick3d::{Lens, Mesh, MeshEdit, Object, Scene, Selection, Snap, Target, View};

fn main() -> Result<(), Box<dyn Error>> {
    // Three bands of twelve quads round the y axis, with a radius of 1.
    let on_ring = |vertex: u32| (TAU * f64::from(vertex % 12) / 12.0).sin_cos();
    let position = |vertex| [on_ring(vertex).0, f64::from(vertex / 12) - 1.5, on_ring(vertex).1];
    let next = |vertex: u32| vertex / 12 * 12 + (vertex + 1) % 12;
    let quads = (0..36).map(|vertex| [vertex, next(vertex), next(vertex) + 12, vertex + 12]);
    let mut scene = Scene::new();
    let mesh = scene.add_geometry(Mesh::from_polygons(&Vec::from_iter((0..48).map(position)), quads)?);
    let pipe = scene.add(Object::new(mesh))?;

    // A unit is 100 pixels, and the origin is at (400, 300).
    let lens = Lens::orthographic(6.0, 0.1, 100.0);
    let view = View::look_at([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [800.0, 600.0])?;
    let beside_the_pipe = [540.0, 300.0];
    assert!(scene.query(&view).pick(beside_the_pipe)?.is_none());

    let clicked = scene.query(&view).snap([403.0, 300.0], 8.0, Snap::EDGE)?.ok_or("nothing is near")?;
    let mut edge = Selection::new(Target::Edge);
    edge.insert(pipe, clicked.element(&scene, Target::Edge).ok_or("that is no edge")?)?;
    let mut band = edge.face_loops(&scene)?;
    assert!(band.elements(pipe).eq(12..24));

    // Each face moves onto copies of its corners, and each edge of the outline gets a wall.
    let (geometry, outline) = (scene.geometry(mesh)?, band.outline(&scene)?);
    let (adjacency, mut edit, mut copies) = (geometry.adjacency(), MeshEdit::new(geometry), BTreeMap::new());
    for face in band.elements(pipe) {
        let (base, mut top) = (adjacency.face_vertices(face), Vec::new());
        for &vertex in &base {
            let [x, y, z] = geometry.position(vertex).ok_or("there is no such vertex")?;
            top.push(*copies.entry(vertex).or_insert_with(|| edit.add_vertex([1.5 * x, y, 1.5 * z])));
        }
        edit.set_face(face, &top);
        for (from, side) in adjacency.face_edges(face).into_iter().enumerate() {
            if outline.contains(pipe, side) {
                let to = (from + 1) % base.len();
                edit.add_face(&[base[from], base[to], top[to], top[from]]);
            }
        }
    }
    let edited = scene.edit_mesh(mesh, &edit)?;
    println!("{} faces were extruded, with {} walls", band.len(), edited.mapping.faces.added().len());

    // The next query sees the flange. A selection is stale until it follows the edit.
    let hit = scene.query(&view).pick(beside_the_pipe)?.ok_or("the flange is not there")?;
    assert!(band.check(&scene).is_err());
    band.follow(&edited.mapping)?;
    assert!(hit.face.is_some_and(|face| band.contains(pipe, face)));
    assert_eq!(band.grown(&scene).len(), 12 + 24);

    // The inverse edit undoes it.
    band.follow(&scene.edit_mesh(mesh, &edited.inverse)?.mapping)?;
    assert!(scene.query(&view).pick(beside_the_pipe)?.is_none());
    assert_eq!(band.outline(&scene)?, outline);
    Ok(())
}
