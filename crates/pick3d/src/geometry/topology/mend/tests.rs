use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat3, DVec3};
use pick3d_testkit::{Random, meshes};

use super::*;
use crate::base::Threads;
use crate::base::visits::visits_of;
use crate::bvh::Leaf;
use crate::camera::{Lens, View};
use crate::geometry::blas::Blas;
use crate::geometry::topology::{NO_EDGE, Topology};
use crate::geometry::{Geometry, MeshEdit};
use crate::scene::{GeometryId, Object, Scene};
use crate::snap::Snap;

const ANGLE: f64 = 30_f64.to_radians();

fn scene_of(mesh: Mesh) -> (Scene, GeometryId) {
    let mut scene = Scene::new();
    let id = scene.add_geometry(mesh);
    scene.add(Object::new(id)).unwrap();
    (scene, id)
}

fn mesh_in(scene: &Scene, id: GeometryId) -> &Mesh {
    scene.geometry(id).unwrap().as_mesh().unwrap()
}

fn view_from(eye: DVec3) -> View {
    let lens = Lens::perspective(1.0, 0.1, f64::INFINITY);
    View::look_at(eye, [0.0; 3], [0.0, 1.0, 0.0], lens, [400.0; 2]).unwrap()
}

/// The same triangles with no tables. It is welded where it is now, unless `set_vertices` came last.
fn built_anew(mesh: &Mesh, is_deformed: bool) -> Mesh {
    let (old, positions): (Vec<u32>, _) = (mesh.prim_indices().collect(), &mesh.blas().positions);
    let corners: Vec<_> = old.iter().map(|&it| mesh.blas().indices_at(it)).collect();
    let mut blas = Blas::in_frame(positions.clone(), mesh.blas().tree.frame, &corners, Threads::One);
    let sides = blas.prim_ids.iter().map(|&at| mesh.sides(old[at as usize])).collect();
    blas.prim_ids.make_mut().iter_mut().for_each(|at| *at = mesh.face_at(old[*at as usize]));
    let original = if is_deformed { &mesh.topology().original } else { positions };
    let fresh = Mesh::with_topology(blas, Topology::new(mesh.face_count(), sides, original.clone()));
    let groups: Vec<u32> = (0..mesh.face_count() as u32).filter_map(|face| mesh.group_of(face)).collect();
    if mesh.has_separate_parts() { fresh.with_separate_parts(&groups).unwrap() } else { fresh }
}

/// All that the tables say, in terms that do not depend on prim indices or on the numbers of edges and copies.
fn contents(mesh: &Mesh) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    let name = |prim_index: u32| (mesh.face_at(prim_index), mesh.blas().indices_at(prim_index));
    let names = |prim_indices: &[u32]| {
        assert!(prim_indices.is_sorted_by(|a, b| a < b));
        prim_indices.iter().map(|&it| name(it)).collect::<BTreeSet<_>>()
    };
    for face in 0..=mesh.face_count() as u32 {
        lines.insert(format!("face {face}: {:?}", names(mesh.prims_of_face(face))));
    }
    for vertex in 0..=mesh.vertex_count() as u32 {
        let coincident: Vec<u32> = mesh.coincident(vertex).collect();
        lines.insert(format!("vertex {vertex}: {:?} {coincident:?}", names(mesh.prims_at_vertex(vertex))));
    }
    for (edge, &ends) in (0..).zip(mesh.edges()) {
        assert_eq!(mesh.edge_between(ends), Some(edge));
        assert!(lines.insert(format!("edge {ends:?}")));
    }
    let index = mesh.feature_index(ANGLE, &DMat3::IDENTITY);
    let mut indexed = BTreeSet::new();
    if let Some(index) = &index {
        let mut all = Vec::new();
        index.tree().runs_below(0, &mut |run| all.push(run));
        for prim_indices in all {
            let leaf = Leaf { prim_indices, payload: 0 };
            indexed.extend(index.edges_in(&leaf).map(|it| (it.prim_index, usize::from(it.side), it.ends)));
        }
    }
    let mut welded_edges = BTreeSet::new();
    for prim_index in mesh.prim_indices() {
        for side in 0..3 {
            let (edge, ends) =
                (mesh.edge_numbers()[prim_index as usize][side], mesh.welded_sides(prim_index)[side]);
            let edge = (edge != NO_EDGE).then(|| mesh.edges()[edge as usize]);
            let corner = (mesh.vertex_of_welded(ends[0]), mesh.prims_at_welded(ends[0]).count());
            let point = mesh.welded_positions().get(ends[0]);
            let winged = mesh.winged_edge(ends);
            let count = if winged.wing_count > 2 { 0 } else { winged.wing_count.into() };
            let wings: BTreeSet<_> = winged.wings[..count].iter().map(|wing| (wing.face, wing.tip)).collect();
            let flags =
                (winged.wing_count.min(3), winged.is_side, winged.has_sliver, mesh.is_sliver(prim_index));
            let run = mesh.feature_run(prim_index, side, ANGLE, &DMat3::IDENTITY, &mut BTreeMap::new());
            let (name, is_feature) = (name(prim_index), run.is_some());
            lines.insert(format!(
                "side {side} of {name:?}: {edge:?} {corner:?} {point} {wings:?} {flags:?} {run:?}"
            ));
            welded_edges.extend((ends[0] != ends[1]).then_some(sorted(ends)));

            let is_changed =
                index.as_ref().is_none_or(|it| it.changed().is_some_and(|it| it.contains(prim_index)));
            let own_ends = sorted(sides_of(name.1)[side]);
            let is_finite = own_ends.iter().all(|&it| mesh.blas().positions.get(it).is_finite());
            let is_indexed = indexed.remove(&(prim_index, side, own_ends));
            assert!(is_changed || !is_finite || is_indexed == is_feature, "side {side} of {name:?}");
        }
    }
    assert_eq!(indexed, BTreeSet::new());
    let graph = &mesh.winged_edges().graph;
    assert_eq!(
        (0..mesh.welded_count() as u32).map(|it| graph.neighbours(it).len()).sum::<usize>(),
        2 * welded_edges.len()
    );
    lines.insert(format!("slivers {}", mesh.winged_edges().slivers.iter().count()));
    lines.extend((0..4).map(|part| format!("part {part}: {}", mesh.is_solid(part, &|_| false))));
    lines
}

/// The sides along each edge of the curves.
fn curves(geometry: &Geometry) -> BTreeSet<(u32, [u32; 2])> {
    let (mesh, curves) = (geometry.as_mesh().unwrap(), geometry.curves(ANGLE, &DMat3::IDENTITY));
    let sides = curves.iter().flat_map(|curves| curves.sides.items());
    sides.map(|side| (mesh.face_at(side.prim_index), side.ends)).collect()
}

/// Points of a lattice often coincide or lie on one line.
fn somewhere_near(mesh: &Mesh, vertex: u32, random: &mut Random) -> [f32; 3] {
    let point = mesh.blas().positions.get(vertex);
    let point = if point.is_finite() { point } else { DVec3::ZERO };
    if random.chance(0.02) {
        [f32::NAN; 3]
    } else {
        (point + random.point(0.7).round() / 2.0).as_vec3().into()
    }
}

fn random_edit(geometry: &Geometry, random: &mut Random) -> MeshEdit {
    let (mesh, mut edit) = (geometry.as_mesh().unwrap(), MeshEdit::new(geometry));
    let face = random.below(mesh.face_count()) as u32;
    let [a, b, c] = mesh.blas().indices_at(mesh.prims_of_face(face)[0]);
    let add_face = |edit: &mut MeshEdit, corners: &[u32]| {
        let added = edit.add_face(corners);
        edit.copy_attributes(added, face);
    };
    match random.below(8) {
        0 => edit.remove_face(face),
        1 => {
            edit.remove_vertex(a);
            mesh.prims_at_vertex(a).iter().for_each(|&it| edit.remove_face(mesh.face_at(it)));
        }
        2 => {
            let [d, e] = [a, b].map(|vertex| edit.add_vertex(somewhere_near(mesh, vertex, random)));
            add_face(&mut edit, &[a, b, e, d]);
        }
        // A T-junction, sealed by a sliver.
        3 | 4 => {
            let [from, to] = [a, b].map(|vertex| mesh.blas().positions.get(vertex));
            let middle = edit.add_vertex(from.midpoint(to).as_vec3());
            edit.set_face(face, &[a, middle, c]);
            add_face(&mut edit, &[middle, b, c]);
            add_face(&mut edit, &[a, b, middle]);
        }
        5 => add_face(&mut edit, &[a, b, random.below(mesh.vertex_count()) as u32]),
        6 if mesh.has_separate_parts() => edit.set_group(face, random.below(4) as u32),
        _ => {}
    }
    for _ in 0..random.below(3) {
        let vertex = if random.chance(0.5) { c } else { random.below(mesh.vertex_count()) as u32 };
        edit.move_vertex(vertex, somewhere_near(mesh, vertex, random));
    }
    edit
}

fn assert_as_fresh(scene: &Scene, id: GeometryId, is_deformed: bool, random: &mut Random, step: usize) {
    let (fresh, fresh_id) = scene_of(built_anew(mesh_in(scene, id), is_deformed));
    let view = view_from(random.direction() * 4.0);
    for kind in [Snap::EDGE, Snap::MIDPOINT, Snap::CORNER] {
        let cursor = [random.between(120.0, 280.0), random.between(120.0, 280.0)];
        let [own, expected] = [scene, &fresh].map(|scene| {
            let snap = scene.query(&view).feature_edges(ANGLE).unwrap().snap(cursor, 30.0, kind).unwrap();
            snap.map(|snap| DVec3::from(snap.point))
        });
        let is_same = own.zip(expected).map_or(own == expected, |(a, b)| a.distance(b) < 1e-9);
        assert!(is_same, "step {step}, {kind:?}: {own:?} for {expected:?}");
    }
    let [own, expected] = [mesh_in(scene, id), mesh_in(&fresh, fresh_id)].map(contents);
    let wrong: Vec<_> = own.symmetric_difference(&expected).map(|it| (own.contains(it), it)).collect();
    assert!(wrong.is_empty(), "step {step}: {wrong:#?}");
    assert_eq!(curves(scene.geometry(id).unwrap()), curves(fresh.geometry(fresh_id).unwrap()), "step {step}");
}

fn stays_as_fresh(mesh: Mesh, seed: u64) {
    let ((mut scene, id), random) = (scene_of(mesh), &mut Random::new(seed));
    let mut history = Vec::new();
    for step in 0..80 {
        let (geometry, mesh) = (scene.geometry(id).unwrap(), mesh_in(&scene, id));
        let (edges, is_deformed) = (mesh.edges().to_vec(), random.chance(0.15));
        if is_deformed {
            let vertex = random.below(mesh.vertex_count());
            let point = somewhere_near(mesh, vertex as u32, random);
            scene.set_vertices(id, vertex, &[point]).unwrap();
        } else if let Some((inverse, earlier)) = history.pop_if(|_| random.chance(0.25)) {
            scene.edit_mesh(id, &inverse).unwrap();
            assert_eq!(mesh_in(&scene, id).edges(), earlier, "step {step}");
        } else {
            let edit = random_edit(geometry, random);
            let edited = scene.edit_mesh(id, &edit).unwrap();
            let mesh = mesh_in(&scene, id);
            for (edge, ends) in (0..).zip(&edges) {
                let [a, b] = ends.map(|vertex| edited.mapping.vertices.get(vertex));
                let expected = a.zip(b).and_then(|(a, b)| mesh.edge_between([a, b]));
                assert_eq!(edited.mapping.edges.get(edge), expected, "step {step}");
            }
            history.push((edited.inverse, edges));
        }
        // Changes may pile up before a table is read. A second reading finds the index brought up to date.
        for _ in 0..[0, 0, 0, 1, 1, 2][random.below(6)] {
            assert_as_fresh(&scene, id, is_deformed, random, step);
        }
    }
}

/// With shared vertices, and with three for each face.
fn cubes(cells: u32) -> [Mesh; 2] {
    let cube = meshes::cube(cells);
    let soup: Vec<_> =
        (0..cube.indices.len()).flat_map(|face| cube.corners(face)).map(|it| it.as_vec3()).collect();
    [Mesh::new(&cube.positions_f32(), &cube.indices).unwrap(), Mesh::unindexed(&soup).unwrap()]
}

#[test]
fn mended_tables_equal_fresh_ones() {
    cubes(2).into_iter().chain(cubes(4)).zip(0..).for_each(|(mesh, seed)| stays_as_fresh(mesh, seed));
}

#[test]
fn mended_tables_of_separate_parts_equal_fresh_ones() {
    for (mesh, seed) in cubes(2).into_iter().chain(cubes(4)).zip(4..) {
        let parts: Vec<u32> = (0..mesh.face_count() as u32).map(|face| face / 20 % 3).collect();
        stays_as_fresh(mesh.with_separate_parts(&parts).unwrap(), seed);
    }
}

#[test]
fn the_index_takes_in_what_changed_once_snaps_have_paid_for_that() {
    let [cube, _] = cubes(4);
    let ((mut scene, id), view) = (scene_of(cube), view_from(DVec3::new(3.0, 2.0, 4.0)));
    let is_current = |scene: &Scene| {
        mesh_in(scene, id).feature_index(ANGLE, &DMat3::IDENTITY).unwrap().changed().is_none()
    };
    assert!(is_current(&scene));
    scene.set_vertices(id, 0, &[[2.0_f32; 3]]).unwrap();
    assert!(!is_current(&scene));
    let query = scene.query(&view).feature_edges(ANGLE).unwrap();
    (0..1000).for_each(|_| assert!(query.snap([200.0; 2], 100.0, Snap::EDGE).unwrap().is_some()));
    assert!(is_current(&scene));
    assert_as_fresh(&scene, id, true, &mut Random::new(1), 0);
}

#[test]
fn a_hole_in_a_solid_can_be_closed_with_new_vertices() {
    let [cube, _] = cubes(4);
    let points = cube.blas().points(cube.prims_of_face(7)[0]);
    let (mut scene, id) = scene_of(cube);
    let mut is_solid_after = |change: &dyn Fn(&mut MeshEdit)| {
        let mut edit = MeshEdit::new(scene.geometry(id).unwrap());
        change(&mut edit);
        scene.edit_mesh(id, &edit).unwrap();
        mesh_in(&scene, id).is_solid(0, &|_| false)
    };
    assert!(is_solid_after(&|_| {}));
    assert!(!is_solid_after(&|edit| edit.remove_face(7)));
    assert!(is_solid_after(&|edit| {
        let corners = points.map(|point| edit.add_vertex(point.as_vec3()));
        edit.add_face(&corners);
    }));
}

#[test]
fn edge_numbers_outlast_new_groups_and_baking() {
    let [cube, _] = cubes(4);
    let ((mut scene, id), random) = (scene_of(cube), &mut Random::new(1));
    for _ in 0..20 {
        scene.edit_mesh(id, &random_edit(scene.geometry(id).unwrap(), random)).unwrap();
    }
    let (mesh, mut bytes) = (mesh_in(&scene, id), Vec::new());
    assert!(!mesh.edges().is_sorted());
    scene.bake(&mut bytes).unwrap();
    let opened = Scene::from_baked(bytes).unwrap();
    let grouped = mesh.clone().with_groups(&vec![1; mesh.face_count()]).unwrap();
    for copy in [mesh_in(&opened, id), &grouped, &mesh.mapped(|point| point * 2.0)] {
        assert_eq!(copy.edges(), mesh.edges());
        assert!((0..).zip(copy.edges()).all(|(edge, &ends)| copy.edge_between(ends) == Some(edge)));
    }
}

#[test]
fn a_stored_order_that_does_not_list_each_edge_once_is_ignored() {
    let edges_under = |order: &[[u32; 2]]| {
        let blas = Mesh::unindexed(&[DVec3::X, DVec3::Y, DVec3::Z]).unwrap().blas().clone();
        let topology = Topology::new(1, Default::default(), blas.positions.clone());
        Mesh::with_topology(blas, topology.with_edge_order(Some(order.to_vec().into()))).edges().to_vec()
    };
    assert_eq!(edges_under(&[[1, 2], [0, 1], [0, 2]]), [[1, 2], [0, 1], [0, 2]]);
    for order in [&[[1, 2], [0, 1]][..], &[[1, 2], [0, 1], [0, 1]], &[[1, 2], [0, 1], [9, 7]], &[]] {
        assert_eq!(edges_under(order), [[0, 1], [0, 2], [1, 2]]);
    }
}

/// Of the last of several rounds of a change, each followed by the queries that read the tables.
fn visits_after(cells: u32, has_parts: bool, change: fn(&mut Scene, GeometryId, u32)) -> usize {
    let grid = meshes::grid(cells).map(|point| point * f64::from(cells) / 40.0);
    let mut mesh = Mesh::new(&grid.positions_f32(), &grid.indices).unwrap();
    if has_parts {
        let parts: Vec<u32> = (0..mesh.face_count() as u32).map(|face| face / cells.pow(2)).collect();
        mesh = mesh.with_separate_parts(&parts).unwrap();
    }
    let ((mut scene, id), view) = (scene_of(mesh), view_from(DVec3::new(0.3, 0.2, 1.0)));
    let mut round = |round: u32| {
        change(&mut scene, id, (cells / 2 + 3 * round) * (cells + 1) + cells / 2);
        let query = scene.query(&view).feature_edges(ANGLE).unwrap();
        assert!(query.snap([200.0; 2], 40.0, Snap::EDGE).unwrap().is_some());
        assert!(!mesh_in(&scene, id).is_solid(0, &|_| false));
        assert!(scene.geometry(id).unwrap().edge_between([0, 1]).is_some());
    };
    (0..2).for_each(&mut round);
    visits_of(|| round(2))
}

#[test]
fn a_small_change_and_the_next_feature_snap_cost_no_more_on_a_larger_mesh() {
    fn raised(scene: &Scene, id: GeometryId, vertex: u32) -> [f32; 3] {
        (mesh_in(scene, id).blas().positions.get(vertex) + DVec3::Z * 0.06).as_vec3().into()
    }
    let changes: [fn(&mut Scene, GeometryId, u32); 3] = [
        |scene, id, vertex| scene.set_vertices(id, vertex as usize, &[raised(scene, id, vertex)]).unwrap(),
        |scene, id, vertex| {
            let mut edit = MeshEdit::new(scene.geometry(id).unwrap());
            edit.move_vertex(vertex, raised(scene, id, vertex));
            scene.edit_mesh(id, &edit).unwrap();
        },
        |scene, id, vertex| {
            let (mesh, mut edit) = (mesh_in(scene, id), MeshEdit::new(scene.geometry(id).unwrap()));
            let tip = edit.add_vertex(raised(scene, id, vertex));
            let prim_index = mesh.prims_at_vertex(vertex)[0];
            edit.remove_face(mesh.face_at(prim_index));
            for [from, to] in sides_of(mesh.blas().indices_at(prim_index)) {
                let side = edit.add_face(&[from, to, tip]);
                edit.copy_attributes(side, mesh.face_at(prim_index));
            }
            scene.edit_mesh(id, &edit).unwrap();
        },
    ];
    for (nth, change) in changes.into_iter().enumerate() {
        let [small, large] = [40, 160].map(|cells| visits_after(cells, false, change));
        assert!(large < 2 * small, "change {nth}: from {small} to {large}");
        // The border between the parts is one run, which the snap follows to its ends.
        let parted = visits_after(160, true, change);
        assert!(parted < 4 * small, "change {nth}: from {small} to {parted}");
    }
}
