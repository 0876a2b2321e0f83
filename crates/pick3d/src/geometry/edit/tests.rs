use glam::DVec3;
use pick3d_testkit::{Random, meshes};

use super::{EditPlan, MeshEdit};
use crate::base::visits::visits_of;
use crate::geometry::blas::VACANT;
use crate::geometry::{Geometry, Mesh};

fn ball(cells: u32) -> Geometry {
    let ball = meshes::bumpy_ball(cells, 1);
    let groups: Vec<u32> = (0..ball.indices.len() as u32).map(|face| face / 500 * 3).collect();
    Mesh::new(&ball.positions_f32(), &ball.indices).unwrap().with_groups(&groups).unwrap().into()
}

fn apply(geometry: &mut Geometry, edit: &MeshEdit) -> MeshEdit {
    let Geometry::Mesh(mesh) = geometry else { unreachable!() };
    EditPlan::new(edit, mesh, None).unwrap().apply(mesh, None).1
}

/// The face moves out along its normal, and keeps its number.
fn extrude(edit: &mut MeshEdit, mesh: &Mesh, face: u32, height: f64) {
    let prim_index = mesh.prims_of_face(face)[0];
    let (old, [a, b, c]) = (mesh.blas().indices_at(prim_index), mesh.blas().points(prim_index));
    let lift = (b - a).cross(c - a).normalize_or_zero() * height;
    let new = [a, b, c].map(|point| edit.add_vertex((point + lift).as_vec3()));
    edit.set_face(face, &new);
    for [from, to] in [[0, 1], [1, 2], [2, 0]] {
        let wall = edit.add_face(&[old[from], old[to], new[to], new[from]]);
        edit.copy_attributes(wall, face);
    }
}

fn nudge(edit: &mut MeshEdit, mesh: &Mesh, reach: f64, random: &mut Random) {
    let vertex = random.below(mesh.vertex_count()) as u32;
    edit.move_vertex(vertex, (mesh.blas().positions.get(vertex) + random.point(reach)).as_vec3());
}

/// Panics unless the tree, the meshlets and the groups all agree with the triangles. Returns the tree's depth.
fn validate(mesh: &Mesh) -> usize {
    let (blas, mut in_leaves) = (mesh.blas(), Vec::new());
    blas.tree.runs_below(0, &mut |run| in_leaves.extend(run));
    in_leaves.sort_unstable();
    assert!(in_leaves.iter().copied().eq(mesh.prim_indices()));
    assert_eq!(in_leaves.len(), mesh.triangle_count());
    assert_eq!(blas.prim_ids.iter().filter(|&&face| face != VACANT).count(), in_leaves.len());
    for (prim_index, pages) in mesh.prim_indices().zip(blas.pages.iter().cycle()) {
        let leaf = blas.tree.leaf_of(&pages.links, prim_index);
        assert!(leaf.prim_indices.contains(&prim_index));
        let meshlet = blas.meshlet(&leaf).unwrap();
        let corners = meshlet.local_indices_of((prim_index - leaf.prim_indices.start) as usize);
        assert_eq!(corners.map(|at| meshlet.vertex(at)), blas.indices[prim_index as usize]);
        assert_eq!(corners.map(|at| meshlet.point(at, &blas.positions)), blas.points(prim_index));
    }
    let mut in_groups = Vec::new();
    for (rank, &group) in (0..).zip(mesh.groups()) {
        assert!(mesh.prims_of_rank(rank).next().is_some());
        assert!(mesh.prims_of_rank(rank).all(|at| mesh.group_of(mesh.face_at(at)) == Some(group)));
        in_groups.extend(mesh.prims_of_rank(rank));
    }
    in_groups.sort_unstable();
    assert_eq!(in_groups, in_leaves);
    blas.tree.validate(&|prim_index| blas.enclose(&[blas.indices[prim_index as usize]]))
}

#[test]
fn the_tree_stays_sound_through_random_edits_and_their_inverses() {
    let (mut geometry, mut random, mut inverses) = (ball(12), Random::new(1), Vec::new());
    for _ in 0..300 {
        let (mesh, mut edit) = (geometry.as_mesh().unwrap(), MeshEdit::new(&geometry));
        let face = random.below(mesh.face_count()) as u32;
        match random.below(6) {
            0 => (0..20).for_each(|_| nudge(&mut edit, mesh, 0.05, &mut random)),
            1 => edit.set_group(face, random.below(20) as u32),
            2 if !inverses.is_empty() => {
                apply(&mut geometry, &inverses.pop().unwrap());
                validate(geometry.as_mesh().unwrap());
                continue;
            }
            3 => {
                let centre = mesh.blas().points(mesh.prims_of_face(face)[0])[0];
                for vertex in 0..mesh.vertex_count() as u32 {
                    if mesh.blas().positions.get(vertex).distance(centre) < 0.15 {
                        edit.remove_vertex(vertex);
                        mesh.prims_at_vertex(vertex)
                            .iter()
                            .for_each(|&at| edit.remove_face(mesh.face_at(at)));
                    }
                }
            }
            _ => {
                (face..mesh.face_count() as u32).take(5).for_each(|face| extrude(&mut edit, mesh, face, 0.1))
            }
        }
        inverses.push(apply(&mut geometry, &edit));
        validate(geometry.as_mesh().unwrap());
    }
    assert!(!geometry.as_mesh().unwrap().blas().is_in_order());
}

#[test]
fn a_face_extruded_again_and_again_leaves_a_shallow_tree_and_costs_little_each_time() {
    const EDITS: usize = 3000;
    let (mut geometry, mut visits) = (ball(30), 0);
    for _ in 0..EDITS {
        let mut edit = MeshEdit::new(&geometry);
        extrude(&mut edit, geometry.as_mesh().unwrap(), 77, 0.01);
        visits += visits_of(|| _ = apply(&mut geometry, &edit));
    }
    let mesh = geometry.as_mesh().unwrap();
    assert!(validate(mesh) <= 11 && visits < 300 * EDITS, "{} {visits}", validate(mesh));
    assert!(mesh.prim_count() < 2 * mesh.triangle_count(), "{}", mesh.prim_count());
}

#[test]
fn an_edit_costs_about_as_much_in_a_large_mesh_as_in_a_small_one() {
    let [small, large] = [20, 100].map(|cells| {
        let (mut geometry, mut random) = (ball(cells), Random::new(2));
        geometry.prepare();
        let costs = (0..40).map(|_| {
            let (mesh, mut edit) = (geometry.as_mesh().unwrap(), MeshEdit::new(&geometry));
            (0..3).for_each(|_| extrude(&mut edit, mesh, random.below(1000) as u32, 0.3 / f64::from(cells)));
            (0..10).for_each(|_| nudge(&mut edit, mesh, 0.1 / f64::from(cells), &mut random));
            visits_of(|| _ = apply(&mut geometry, &edit))
        });
        let worst = costs.skip(1).max().unwrap();
        assert!(!geometry.as_mesh().unwrap().blas().is_in_order());
        worst
    });
    assert!(large < 2 * small, "{small} {large}");
}

#[test]
fn an_edit_and_its_inverse_use_the_same_pages_again() {
    let mut geometry = ball(20);
    let mut edit = MeshEdit::new(&geometry);
    (0..10).for_each(|nth| extrude(&mut edit, geometry.as_mesh().unwrap(), 400 * nth, 0.02));
    let sizes = Vec::from_iter((0..200).map(|_| {
        edit = apply(&mut geometry, &edit);
        let blas = geometry.as_mesh().unwrap().blas();
        (blas.indices.len(), blas.tree.node_count())
    }));
    assert_eq!(sizes[100], sizes[199]);
}

#[test]
fn a_tree_that_has_become_slow_or_mostly_vacant_is_built_again() {
    let mut random = Random::new(3);
    let scramble: fn(&mut MeshEdit, &Mesh, &mut Random) = |edit, mesh, random| {
        (0..20).for_each(|_| {
            edit.move_vertex(random.below(mesh.vertex_count()) as u32, random.point(1.0).as_vec3())
        })
    };
    for change in [scramble, |edit, _, _| (0..20).for_each(|face| edit.remove_face(face))] {
        let mut geometry = ball(20);
        let edits = (1..200).find(|_| {
            let mut edit = MeshEdit::new(&geometry);
            change(&mut edit, geometry.as_mesh().unwrap(), &mut random);
            apply(&mut geometry, &edit);
            geometry.as_mesh().unwrap().blas().pages.is_none()
        });
        assert!(edits.is_some_and(|edits| edits > 2), "{edits:?}");
        validate(geometry.as_mesh().unwrap());
    }
}

#[test]
fn a_vertex_beyond_the_frame_or_too_fine_for_f32_keeps_the_tree_sound() {
    let mut geometry = ball(10);
    for point in [DVec3::splat(1e6), DVec3::splat(1e-42), DVec3::splat(0.1), DVec3::splat(-1e30)] {
        let mut edit = MeshEdit::new(&geometry);
        extrude(&mut edit, geometry.as_mesh().unwrap(), 5, 0.1);
        edit.move_vertex(300, point);
        let inverse = apply(&mut geometry, &edit);
        assert_eq!(geometry.position(300), Some(point.into()));
        validate(geometry.as_mesh().unwrap());
        apply(&mut geometry, &inverse);
        validate(geometry.as_mesh().unwrap());
    }
}
