//! No query on a hard scene makes many visits, nor many more when the scene is ten times as large.

mod generate;

use std::f64::consts::TAU;

use generate::{HARD_SCENES, HardScene, Trial};
use glam::{DMat4, DVec2, DVec3};

use crate::base::visits::visits_of;
use crate::camera::{Lens, View};
use crate::geometry::{Geometry, Marker, Mesh, MeshEdit};
use crate::intersect::{Capsule, Cylinder, Sphere};
use crate::scene::{Object, Scene};
use crate::screen::Region;
use crate::selection::Target;
use crate::snap::Snap;

/// A visit takes some 20 ns, so at these sizes a snap stays under a millisecond and a selection under 50.
const MOST_VISITS: [usize; 2] = [40_000, 2_500_000];

/// The description and the visits of the costliest trial.
fn costliest(trials: Vec<Trial<'_>>) -> (usize, String) {
    let counted = trials.into_iter().map(|(description, query)| (visits_of(|| _ = query()), description));
    counted.max().unwrap()
}

/// The costliest snap for measuring when the whole scene is within its radius, once the curves have been found.
fn costliest_from_afar(hard: &HardScene) -> (usize, Snap) {
    let lens = Lens::perspective(1.0, 0.1, f64::INFINITY);
    let view = View::look_at([0.0, 0.0, 300.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [1000.0; 2]).unwrap();
    let query = hard.scene.query(&view).perpendicular_from([0.3, -0.4, 0.5]).unwrap();
    let kinds =
        [Snap::CORNER, Snap::INTERSECTION, Snap::CENTER, Snap::APPARENT_INTERSECTION, Snap::PERPENDICULAR];
    let cursors = [[500.3, 500.2], [503.0, 496.0], [494.0, 505.0]];
    let counted = kinds.into_iter().flat_map(|kind| {
        cursors.map(|at| {
            let snap = || _ = query.snap(at, 8.0, kind).unwrap();
            snap();
            (visits_of(snap), kind)
        })
    });
    counted.max_by_key(|&(visits, _)| visits).unwrap()
}

/// The costliest click, from near and from afar, once every object has a priority of its own and a size in pixels,
/// some are on top, and there are labels in front and behind.
fn costliest_with_click_settings(hard: &mut HardScene) -> (usize, String) {
    let scene = &mut hard.scene;
    for (id, number) in Vec::from_iter(scene.objects()).into_iter().zip(0..) {
        let mut object = scene.object_mut(id).unwrap();
        object.set_priority(number * 7919 % 1000);
        object.set_on_top(number % 10 == 9);
        object.set_click_size(6.0).unwrap();
    }
    let label = scene.add_geometry(Marker::rectangle([300.0, 20.0], [155.0, 0.0]).unwrap());
    for z in [-2.0, 2.0] {
        let transform = DMat4::from_translation(DVec3::Z * z).to_cols_array_2d();
        scene.add(Object::new(label).transform(transform).priority(2000)).unwrap();
    }
    let (lens, mut trials) = (Lens::perspective(1.0, 0.1, f64::INFINITY), Vec::<Trial<'_>>::new());
    let views = [5.0, 300.0]
        .map(|z| View::look_at([0.0, 0.0, z], [0.0; 3], [0.0, 1.0, 0.0], lens, [1000.0; 2]).unwrap());
    for (view, query) in views.iter().map(|view| (view, scene.query(view))) {
        for at in [[500.3, 500.2], [503.0, 486.0], [494.0, 505.0], [400.0, 560.0]] {
            for query in [query, query.prefer_small(44.0).unwrap()] {
                let click = move || query.click(at, 8.0).unwrap().iter().count();
                trials.push((format!("click at {at:?} from {:?}", view.eye()), Box::new(click)));
            }
        }
    }
    costliest(trials)
}

fn generator(name: &str) -> fn(f64) -> HardScene {
    HARD_SCENES.iter().find(|(own, _)| own.replace('-', "_") == name).unwrap().1
}

fn check(name: &str) {
    let mut scenes = [0.01, 0.1].map(generator(name));
    let [small, large] = scenes.each_ref().map(|hard| {
        // The first snap to a mesh's curves or surfaces finds them all.
        hard.snaps().iter().for_each(|(_, query)| _ = query());
        [hard.snaps(), hard.selections()].map(costliest)
    });
    let far = costliest_from_afar(&scenes[1]);
    assert!(far.0 <= 2 * MOST_VISITS[0], "{far:?} from afar");
    for ((small, large), most) in small.into_iter().zip(large).zip(MOST_VISITS) {
        assert!(large.0 <= most, "{large:?}");
        assert!(large.0 <= 15 * small.0 + most / 20, "from {small:?} to {large:?}");
    }
    let click = costliest_with_click_settings(&mut scenes[1]);
    assert!(click.0 <= MOST_VISITS[0], "{click:?}");
}

#[test]
fn the_spokes_that_tie_at_a_far_hub_share_a_few_rays() {
    let hard = generator("fan")(0.3);
    let lens = Lens::perspective(45_f64.to_radians(), 0.001, f64::INFINITY);
    let view = View::look_at([0.0, 0.0, 280.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [1920.0, 1080.0]).unwrap();
    let visits = visits_of(|| _ = hard.scene.query(&view).snap([967.2, 538.0], 8.0, Snap::EDGE).unwrap());
    assert!(visits <= 2 * MOST_VISITS[0], "{visits}");
}

/// The visits of the costliest snap of one kind, once the curves and surfaces have been found.
fn costliest_snap(name: &str, size: f64, kind: Snap) -> usize {
    let (hard, kind) = (generator(name)(size), format!("{kind:?}"));
    let of_kind = || Vec::from_iter(hard.snaps().into_iter().filter(|trial| trial.0.starts_with(&kind)));
    costliest(of_kind());
    costliest(of_kind()).0
}

#[test]
fn the_centre_of_a_fan_is_seen_without_testing_its_spokes() {
    let visits = costliest_snap("fan", 0.3, Snap::FACE_CENTER);
    assert!(visits <= 900, "{visits}");
}

#[test]
fn a_flat_mesh_is_not_searched_for_what_hides_its_own_vertex() {
    let visits = costliest_snap("fan", 0.3, Snap::VERTEX);
    assert!(visits <= 2000, "{visits}");
}

#[test]
fn a_ray_passes_over_coincident_faces_by_their_plane() {
    let visits = costliest_snap("coincident_quads", 1.0, Snap::MIDPOINT);
    assert!(visits <= 12_000, "{visits}");
}

#[test]
fn the_few_pipes_that_show_hide_the_rest_without_a_tile() {
    let visits = costliest_snap("rack", 1.0, Snap::MIDPOINT);
    assert!(visits <= 15_000, "{visits}");
}

#[test]
fn the_faces_that_tie_at_a_far_apex_share_a_few_rays() {
    const SIDES: u32 = 30_000;
    let rim = (0..SIDES).map(|side| DVec2::from_angle(TAU * f64::from(side) / f64::from(SIDES)).extend(0.0));
    let positions = Vec::from_iter(rim.chain([DVec3::Z * 0.3]).map(|it| it.as_vec3()));
    let faces = Vec::from_iter((0..SIDES).map(|side| [SIDES, side, (side + 1) % SIDES]));
    let mut scene = Scene::new();
    let cone = scene.add_geometry(Mesh::new(&positions, &faces).unwrap());
    scene.add(Object::new(cone)).unwrap();
    let lens = Lens::perspective(45_f64.to_radians(), 0.1, f64::INFINITY);
    let view = View::look_at([0.0, 0.0, 300.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [1920.0, 1080.0]).unwrap();
    let snap = |at| visits_of(|| _ = scene.query(&view).snap(at, 8.0, Snap::FACE).unwrap());
    let visits = [[965.3, 537.6], [965.4, 537.2], [962.8, 533.5]].map(snap);
    assert!(visits.iter().all(|&visits| visits <= 2 * MOST_VISITS[0]), "{visits:?}");
}

#[test]
fn a_face_behind_a_dense_cloud_measures_each_fragment_once() {
    let mut hard = generator("dense_points")(0.3);
    let wall = Mesh::new(&[[-9.0, -9.0, -2.0], [9.0, -9.0, -2.0], [0.0, 9.0, -2.0]], &[[0, 1, 2]]).unwrap();
    let wall = hard.scene.add_geometry(wall);
    hard.scene.add(Object::new(wall)).unwrap();
    let faces = format!("{:?}", Snap::FACE);
    let visits = costliest(hard.snaps().into_iter().filter(|trial| trial.0.starts_with(&faces)).collect());
    assert!(visits.0 <= 10 * MOST_VISITS[0], "{visits:?}");
}

#[test]
fn the_outlines_of_many_pipes_leave_room_for_one_to_cover_a_cell() {
    let visits = costliest(generator("rack")(1.0).selections());
    assert!(visits.0 <= 1_500_000, "{visits:?}");
}

/// Round shapes of some size, each of which passes the origin and ends behind a camera near it.
fn vast_shapes(size: f64) -> [Geometry; 4] {
    let (near, far) = ([0.0, 1.0, 0.0], [1.0, size, 0.0]);
    [
        Capsule::new(near, far, 1.0).unwrap().into(),
        Cylinder::new(near, far, 1.0).unwrap().into(),
        Cylinder::new([-size, 0.0, -size], [size, 0.0, size], 0.5).unwrap().into(),
        Sphere::new([0.0, -size, 0.0], size).unwrap().into(),
    ]
}

#[test]
fn a_partly_hidden_round_shape_is_cheap_however_large_it_is() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let solid = Mesh::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).unwrap();
    let region = Region::rectangle([41.0, 27.0], [43.0, 29.0]).unwrap();
    for lens in [Lens::perspective(1.0, 0.1, f64::INFINITY), Lens::orthographic(4.0, 0.1, 1e3)] {
        let view = View::look_at([1.0, 1.0, 4.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [80.0, 60.0]).unwrap();
        for size in [1e1, 1e3, 1e6, 1e9, 1e12, 1e15] {
            for shape in vast_shapes(size) {
                let (mut scene, name) = (Scene::new(), format!("{shape:?}"));
                for geometry in [scene.add_geometry(solid.clone()), scene.add_geometry(shape)] {
                    scene.add(Object::new(geometry)).unwrap();
                }
                let query = scene.query(&view);
                let snap = visits_of(|| _ = query.snap_all([40.0, 30.0], 8.0, Snap::FACE).unwrap());
                let select = visits_of(|| _ = query.visible_only().select(&region, Target::Object).unwrap());
                assert!(snap.max(select) < MOST_VISITS[0], "{snap} and {select} visits for {name}");
            }
        }
    }
}

#[test]
fn the_hidden_edges_of_a_whole_heap_are_not_paired() {
    let visits = costliest_snap("heap", 1.0, Snap::APPARENT_INTERSECTION);
    assert!(visits <= MOST_VISITS[0], "{visits}");
}

macro_rules! tests {
    ($($name:ident)*) => {
        $(#[test]
        fn $name() {
            check(stringify!($name));
        })*

    };
}

tests! {
    analytic_pipes analytic_spheres zero_scale ball_in_shell fan tube rack grilles coincident_quads copies heap
    dense_points edge_on_grid dome scan
}

#[test]
fn the_first_volume_query_after_a_small_edit_makes_no_pass_over_the_mesh() {
    let grid = pick3d_testkit::meshes::grid(100);
    let mut scene = Scene::new();
    let id = scene.add_geometry(Mesh::new(&grid.positions, &grid.indices).unwrap());
    scene.add(Object::new(id)).unwrap();
    let ball = Sphere::new(grid.positions[5000], 0.03).unwrap();
    let select = |scene: &Scene| {
        visits_of(|| assert!(!scene.query_world().select_volume(ball, Target::Face).is_empty()))
    };
    assert!(select(&scene) > grid.positions.len());

    scene.set_vertices(id, 7, &[grid.positions[8]]).unwrap();
    assert!(select(&scene) < 100);
    let mut edit = MeshEdit::new(scene.geometry(id).unwrap());
    let added = edit.add_vertex(grid.positions[5001]);
    edit.add_face(&[5000, added, 5100]);
    scene.edit_mesh(id, &edit).unwrap();
    assert!(select(&scene) < 100);
}
