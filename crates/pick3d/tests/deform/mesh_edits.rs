//! What an edit in place does with each thing that a mesh can have, and what it refuses.

use glam::{DMat4, DVec3};
use pick3d::id_buffer::{Area, Granularity};
use pick3d::intersect::{Aabb, Plane, Sphere};
use pick3d::{
    AlphaMask, Cutout, Geometry, GeometryId, Lens, Mesh, MeshEdit, Object, Scene, Selection, Target,
    Triangle, View,
};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::{down, mesh, rigid, scene_of, shifted};

const CELLS: u32 = 20;

/// Unit squares from the origin, in rows. There are enough for edits to be mended locally.
fn squares() -> Mesh {
    let row = CELLS + 1;
    let points: Vec<_> = (0..row * row).map(|at| [f64::from(at % row), f64::from(at / row), 0.0]).collect();
    let firsts = (0..CELLS * CELLS).map(|face| face + face / CELLS);
    Mesh::from_polygons(&points, firsts.map(|at| [at, at + 1, at + row + 1, at + row])).unwrap()
}

fn as_mesh(scene: &Scene, id: GeometryId) -> &Mesh {
    let Ok(Geometry::Mesh(mesh)) = scene.geometry(id) else { panic!() };
    mesh
}

fn edit(scene: &mut Scene, id: GeometryId, fill: impl FnOnce(&mut MeshEdit)) -> MeshEdit {
    let mut edit = MeshEdit::new(scene.geometry(id).unwrap());
    fill(&mut edit);
    scene.edit_mesh(id, &edit).unwrap().inverse
}

/// Removes the first square with its corner at the origin, and adds one at z = 1 over the second, as face 0.
fn lift(edit: &mut MeshEdit) {
    edit.remove_face(0);
    edit.remove_vertex(0);
    let corners = [[1.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0]].map(|[x, y]| edit.add_vertex([x, y, 1.0]));
    let face = edit.add_face(&corners);
    edit.copy_attributes(face, 1);
}

fn face_under(scene: &Scene, x: f64, y: f64) -> Option<u32> {
    scene.query_world().cast(&down(x, y)).and_then(|hit| hit.face)
}

/// All that the numbers of a mesh mean.
fn numbers(scene: &Scene, id: GeometryId) -> impl PartialEq + std::fmt::Debug + use<> {
    let (geometry, mesh) = (scene.geometry(id).unwrap(), as_mesh(scene, id));
    let mut triangles: Vec<_> =
        mesh.triangles().map(|it| (it.face, it.vertices, mesh.group_of(it.face))).collect();
    triangles.sort_unstable();
    let edges: Vec<_> = (0..).map_while(|edge| geometry.edge(edge)).collect();
    let points: Vec<_> = (0..).map_while(|vertex| geometry.position(vertex)).collect();
    (
        geometry.topology_revision(),
        triangles,
        edges,
        points,
        mesh.groups().to_vec(),
        mesh.has_separate_parts(),
    )
}

#[test]
fn a_bad_edit_says_what_is_wrong_and_changes_nothing() {
    let (mut scene, id, _) = scene_of(squares().with_groups(&[3; 400]).unwrap());
    let before = numbers(&scene, id);
    type Fault = fn(&mut MeshEdit);
    let faults: [(Fault, &str); 12] = [
        (|it| it.move_vertex(445, [0.0; 3]), "vertex 445 is not in the mesh"),
        (
            |it| it.remove_vertex(441),
            "vertex 441 is new in this edit, so it cannot be removed or copied from",
        ),
        (|it| it.remove_face(u32::MAX), "face 4294967295 is not in the mesh"),
        (|it| it.set_face(401, &[1, 2, 3]), "face 401 is not in the mesh"),
        (|it| it.set_group(401, 0), "face 401 is not in the mesh"),
        (
            |it| it.copy_attributes(5, 400),
            "face 400 is new in this edit, so it cannot be removed or copied from",
        ),
        (|it| it.remove_vertex(30), "vertex 30 is removed, but a face still uses it"),
        (|it| it.set_face(9, &[0, 1, 2]), "vertex 0 is removed, but a face still uses it"),
        (|it| it.set_face(9, &[1, 2, 445]), "element 9 names vertex 445, but there are only 445"),
        (|it| it.set_face(9, &[1, 2]), "face 9 has 2 corners, but needs at least 3"),
        (|it| _ = it.add_face(&[1, 2, 3]), "face 401 is given no group, but the mesh has groups"),
        (|it| it.set_uv(1, [0.0; 2]), "the edit sets texture coordinates, but the mesh has no cut-out"),
    ];
    for (fault, message) in faults {
        let mut edit = MeshEdit::new(scene.geometry(id).unwrap());
        lift(&mut edit);
        fault(&mut edit);
        assert_eq!(scene.edit_mesh(id, &edit).unwrap_err().to_string(), message);
        assert!(numbers(&scene, id) == before);
    }
    let ball = scene.add_geometry(Sphere::new([0.0; 3], 1.0).unwrap());
    let refusal = scene.edit_mesh(ball, &MeshEdit::new(scene.geometry(ball).unwrap())).unwrap_err();
    assert_eq!(refusal.to_string(), "the geometry is not a mesh");
}

#[test]
fn inverses_apply_only_in_order_and_restore_every_number() {
    let (mut scene, id, _) = scene_of(squares());
    let before = numbers(&scene, id);
    let first = edit(&mut scene, id, lift);
    // It keeps every count.
    let second = edit(&mut scene, id, |it| it.set_face(0, &[100, 101, 122, 121]));
    let after = numbers(&scene, id);
    let stale = "the edit was made for another mesh, or for another revision of this one";
    assert_eq!(scene.edit_mesh(id, &first).unwrap_err().to_string(), stale);

    let redo = [second, first].map(|undo| scene.edit_mesh(id, &undo).unwrap().inverse);
    assert!(numbers(&scene, id) == before);
    redo.iter().rev().for_each(|redo| _ = scene.edit_mesh(id, redo).unwrap());
    assert!(numbers(&scene, id) == after);
}

#[test]
fn a_mesh_can_lose_everything_and_get_it_back_or_start_from_nothing() {
    let parts: Vec<u32> = (0..400).map(|face| face % 7).collect();
    let (mut scene, id, _) = scene_of(squares().with_separate_parts(&parts).unwrap());
    let before = numbers(&scene, id);
    let undo = edit(&mut scene, id, |it| {
        (0..400).for_each(|face| it.remove_face(face));
        (0..441).for_each(|vertex| it.remove_vertex(vertex));
    });
    assert_eq!(
        (as_mesh(&scene, id).groups(), scene.bounds(), face_under(&scene, 0.5, 0.5)),
        (&[][..], None, None)
    );
    let start = edit(&mut scene, id, |it| {
        let corners = [[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [0.0, 9.0, 0.0]].map(|point| it.add_vertex(point));
        it.add_face(&corners);
    });
    assert_eq!(face_under(&scene, 3.5, 0.5), Some(0));
    [start, undo].iter().for_each(|undo| _ = scene.edit_mesh(id, undo).unwrap());
    assert!(numbers(&scene, id) == before);
    assert_eq!(face_under(&scene, 3.5, 0.5), Some(3));
}

#[test]
fn groups_come_and_go_and_stay_hidden() {
    let groups: Vec<u32> = (0..400).map(|face| if face == 0 { 1 } else { 10 + face % 2 }).collect();
    let (mut scene, id, object) = scene_of(squares().with_groups(&groups).unwrap());
    scene.object_mut(object).unwrap().set_hidden_groups([5, 11]);
    assert_eq!(face_under(&scene, 2.5, 0.5), Some(2));
    let undo = edit(&mut scene, id, |it| {
        lift(it);
        it.set_group(2, 5);
        it.set_group(3, 7);
    });
    assert_eq!(as_mesh(&scene, id).groups(), [5, 7, 10, 11]);
    assert_eq!([1.5, 2.5, 3.5, 4.5].map(|x| face_under(&scene, x, 0.5)), [None, None, Some(3), Some(4)]);
    assert_eq!(Selection::all(&scene, Target::Face).len(), 199);
    let everything = Aabb::new([-1.0; 3], [30.0; 3]).unwrap();
    assert!(scene.query_world().select_volume(everything, Target::Group).elements(object).eq([7, 10]));
    scene.edit_mesh(id, &undo).unwrap();
    assert!((0..400).all(|face| as_mesh(&scene, id).group_of(face) == Some(groups[face as usize])));
    assert_eq!(as_mesh(&scene, id).groups(), [1, 10, 11]);
}

#[test]
fn a_mesh_with_no_groups_can_be_given_them_for_all_its_faces() {
    let (mut scene, id, _) = scene_of(squares());
    let (before, mut grouping) = (numbers(&scene, id), MeshEdit::new(scene.geometry(id).unwrap()));
    (1..400).for_each(|face| grouping.set_group(face, face % 2));
    let message = "the edit gives groups to only some faces of a mesh that has none";
    assert_eq!(scene.edit_mesh(id, &grouping).unwrap_err().to_string(), message);
    grouping.set_group(0, 9);
    let undo = scene.edit_mesh(id, &grouping).unwrap().inverse;
    assert_eq!(as_mesh(&scene, id).groups(), [0, 1, 9]);
    scene.edit_mesh(id, &undo).unwrap();
    assert!(numbers(&scene, id) == before);
}

#[test]
fn a_renderer_is_given_the_edited_mesh_anew_and_an_earlier_plan_keeps_the_old_one() {
    let (mut scene, id, _) = scene_of(squares());
    let lens = Lens::orthographic(30.0, 0.0, 20.0);
    let view = View::look_at([10.0, 10.0, 9.0], [10.0, 10.0, 0.0], [0.0, 1.0, 0.0], lens, [60.0; 2]).unwrap();
    let plan = |scene: &Scene| scene.query(&view).plan(Area::Viewport, Granularity::Element).unwrap();
    let old = plan(&scene);
    edit(&mut scene, id, |it| [0, 150, 222, 380].into_iter().for_each(|face| it.remove_face(face)));
    let new = plan(&scene);
    let [old, new] = [&old, &new].map(|plan| &plan.draws()[0]);
    assert_ne!(old.drawable.key(), new.drawable.key());
    assert!(new.runs.is_sorted_by(|a, b| a.elements.end <= b.elements.start));
    assert!(new.drawable.indices().iter().all(|&vertex| vertex < 441));
    let drawn = [old, new].map(|draw| draw.runs.iter().map(|run| run.elements.len()).sum::<usize>());
    assert_eq!((drawn, old.drawable.element_count()), ([800, 792], 800));
}

#[test]
fn a_volume_takes_in_a_face_only_while_its_vertices_are_finite() {
    let (mut scene, id, _) = scene_of(squares());
    let everything = Aabb::new([-1.0; 3], [30.0; 3]).unwrap();
    let count = |scene: &Scene| scene.query_world().select_volume(everything, Target::Face).len();
    assert_eq!(count(&scene), 400);
    let undo = edit(&mut scene, id, |it| it.move_vertex(0, [f64::NAN; 3]));
    assert_eq!(count(&scene), 399);
    scene.set_vertices(id, 440, &[[f64::INFINITY; 3]]).unwrap();
    scene.edit_mesh(id, &undo).unwrap();
    assert_eq!(count(&scene), 399);
    scene.set_vertices(id, 440, &[[20.0, 20.0, 0.0]]).unwrap();
    assert_eq!(count(&scene), 400);
}

#[test]
fn a_cut_out_follows_its_faces_and_vertices() {
    let (mut scene, id, _) = scene_of(squares());
    let right_half = AlphaMask::new([2, 1], &[0, 255], 0.5).unwrap();
    // The last square is opaque only because of its own corners.
    let corners = [418, 419, 439, 440].map(|vertex| (399, vertex, [0.75, 0.5]));
    let cutout = Cutout::new(&[[0.25, 0.5]; 441]).unwrap().corner_uvs(corners).unwrap();
    let cutout = cutout.mask(1..3, right_half.clone(), Cutout::IDENTITY).unwrap();
    scene.set_cutout(id, Some(cutout.mask(398..400, right_half, Cutout::IDENTITY).unwrap())).unwrap();
    let spots = [[0.5, 0.5], [1.2, 0.5], [1.8, 0.5], [2.5, 0.5], [18.5, 19.5], [19.9, 19.9]];
    let hits = |scene: &Scene| spots.map(|[x, y]| face_under(scene, x, y));
    let before = [Some(0), None, None, None, None, Some(399)];
    assert_eq!(hits(&scene), before);

    let lifted = edit(&mut scene, id, |it| {
        lift(it);
        it.set_uv(442, [0.99, 0.5]);
        it.set_corner_uv(400, 443, [0.99, 0.5]);
    });
    assert_eq!(hits(&scene), [None, None, Some(0), None, None, Some(399)]);
    // The last face and the last vertex take these numbers.
    let removed = edit(&mut scene, id, |it| {
        [0, 1, 2].into_iter().for_each(|face| it.remove_face(face));
        [0, 1, 2, 441, 442, 443].into_iter().for_each(|vertex| it.remove_vertex(vertex));
    });
    let after = [None, None, None, None, None, Some(2)];
    assert_eq!((hits(&scene), hits(&reopened(&scene))), (after, after));

    scene.edit_mesh(id, &removed).unwrap();
    assert_eq!(hits(&scene), [None, None, Some(0), None, None, Some(399)]);
    scene.edit_mesh(id, &lifted).unwrap();
    assert_eq!(hits(&scene), before);

    let mut wrong = MeshEdit::new(scene.geometry(id).unwrap());
    wrong.set_corner_uv(0, 7, [0.0; 2]);
    let message = "face 0 is given texture coordinates for a vertex that it does not have";
    assert_eq!(scene.edit_mesh(id, &wrong).unwrap_err().to_string(), message);
}

#[test]
fn a_polygon_that_a_move_makes_concave_is_triangulated_again() {
    let (mut scene, id, _) = scene_of(squares());
    let before = numbers(&scene, id);
    // It crosses the first square's diagonal.
    let undo = edit(&mut scene, id, |it| it.move_vertex(21, [0.8, 0.5, 0.0]));
    assert_eq!([[0.3, 0.25], [0.5, 0.2]].map(|[x, y]| face_under(&scene, x, y)), [None, Some(0)]);
    assert_eq!(scene.geometry(id).unwrap().topology_revision(), 0);
    scene.edit_mesh(id, &undo).unwrap();
    assert!(numbers(&scene, id) == before);
}

#[test]
fn a_rigged_mesh_can_change_its_faces_and_move_its_vertices_but_not_gain_any() {
    let (mut scene, id, _) = scene_of(squares());
    scene.set_rig(id, rigid(441)).unwrap();
    scene.add(Object::new(id).pose(shifted(100.0, 0.0, 0.0))).unwrap();
    assert_eq!(face_under(&scene, 101.5, 0.5), Some(1));
    edit(&mut scene, id, |it| {
        it.remove_face(1);
        it.move_vertex(0, [-9.0, 0.0, 0.0]);
    });
    let hits = [[101.5, 0.5], [95.0, 0.1], [119.5, 19.5]].map(|[x, y]| face_under(&scene, x, y));
    assert_eq!(hits, [None, Some(0), Some(1)]);

    let mut gain = MeshEdit::new(scene.geometry(id).unwrap());
    gain.add_vertex([0.0; 3]);
    let message = "the edit adds or removes vertices of a mesh that has a rig";
    assert_eq!(scene.edit_mesh(id, &gain).unwrap_err().to_string(), message);
}

#[test]
fn a_flattened_instance_follows_with_the_same_edge_numbers() {
    let (mut scene, id, whole) = scene_of(squares());
    let flat = DMat4::from_scale(DVec3::new(1.0, 1.0, 0.0)).to_cols_array_2d();
    let flat = scene.add(Object::new(id).transform(flat)).unwrap();
    assert_eq!(scene.query_world().cast_all(&down(0.5, 0.5)).len(), 2);
    edit(&mut scene, id, lift);
    assert_eq!(face_under(&scene, 0.5, 0.5), None);
    let corner = Aabb::new([-1.0; 3], [3.5; 3]).unwrap();
    for target in [Target::Face, Target::Edge, Target::Vertex] {
        let selection = scene.query_world().select_volume(corner, target);
        assert!(selection.contains(flat, 0) && selection.elements(flat).eq(selection.elements(whole)));
    }
}

#[test]
fn caps_and_surfaces_are_those_of_the_edited_mesh() {
    let cube = meshes::cube(8);
    let (mut scene, id, object) = scene_of(mesh(&cube));
    scene.set_sections(&[Plane::new([0.0, 0.0, 0.1], [0.0, 0.0, -1.0]).unwrap()]);
    scene.set_caps(true);
    let state = |scene: &Scene| {
        let surface = scene.query_world().surface_of(object, 1).unwrap().unwrap();
        (scene.query_world().cast(&down(0.1, 0.2)).unwrap().section, surface.faces.len())
    };
    assert_eq!(state(&scene), (Some(0), 128));
    let undo = edit(&mut scene, id, |it| it.remove_face(0));
    assert_eq!(state(&scene), (None, 127));
    scene.edit_mesh(id, &undo).unwrap();
    assert_eq!(state(&scene), (Some(0), 128));
}

#[test]
fn clones_keep_the_mesh_that_they_had() {
    let (mut scene, id, _) = scene_of(squares().with_groups(&[1; 400]).unwrap());
    let undo = edit(&mut scene, id, lift);
    let (mut clone, before) = (scene.clone(), numbers(&scene, id));
    edit(&mut scene, id, |it| it.remove_face(0));
    assert!(numbers(&clone, id) == before);
    assert_eq!([&scene, &clone].map(|it| face_under(it, 1.5, 0.5)), [Some(1), Some(0)]);
    clone.edit_mesh(id, &undo).unwrap();
    assert_eq!([&scene, &clone].map(|it| face_under(it, 0.5, 0.5)), [None, Some(0)]);
}

fn baked(scene: &Scene) -> Vec<u8> {
    let mut bytes = Vec::new();
    scene.bake(&mut bytes).unwrap();
    bytes
}

fn reopened(scene: &Scene) -> Scene {
    Scene::from_baked(baked(scene)).unwrap()
}

#[test]
fn a_baked_mesh_keeps_its_numbers_and_can_be_edited_again() {
    let (mut scene, id, _) = scene_of(squares().with_groups(&Vec::from_iter(0..400)).unwrap());
    let before = numbers(&scene, id);
    let undo = edit(&mut scene, id, lift);
    let mut opened = reopened(&scene);
    assert!(numbers(&opened, id) == numbers(&scene, id));
    assert_eq!(face_under(&opened, 1.5, 0.5), Some(0));
    opened.edit_mesh(id, &undo).unwrap();
    assert!(numbers(&opened, id) == before && numbers(&reopened(&opened), id) == before);
}

#[test]
fn a_damaged_file_can_be_edited_without_a_panic() {
    let (scene, id, _) =
        scene_of(squares().with_separate_parts(&Vec::from_iter((0..400).map(|it| it / 9))).unwrap());
    let (bytes, mut random, mut edited) = (baked(&scene), Random::new(1), 0);
    for _ in 0..300 {
        let mut bytes = bytes.clone();
        for _ in 0..8 {
            let at = random.below(bytes.len() / 4) * 4;
            let value = [0, 1, 399, 5000, u32::MAX][random.below(5)];
            bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
        }
        let Ok(mut scene) = Scene::from_baked(bytes) else { continue };
        let mut change = MeshEdit::new(scene.geometry(id).unwrap());
        lift(&mut change);
        (0..20).for_each(|_| change.remove_face(2 + random.below(398) as u32));
        (0..20).for_each(|_| change.move_vertex(random.below(441) as u32, random.point(20.0)));
        let Ok(done) = scene.edit_mesh(id, &change) else { continue };
        let exists = |it: Triangle| it.face < 400 && it.vertices.iter().all(|&vertex| vertex < 444);
        assert!(as_mesh(&scene, id).triangles().all(exists));
        _ = (face_under(&scene, 5.5, 5.5), scene.edit_mesh(id, &done.inverse));
        edited += 1;
    }
    assert!(edited > 100, "{edited}");
}
