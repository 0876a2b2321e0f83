//! A hidden group must be just as if its faces were not there.

use std::collections::BTreeSet;

use pick3d::id_buffer::{Area, CpuRenderer, Granularity, IdRenderer};
use pick3d::intersect::Sphere;
use pick3d::{Cull, Mode, Object, ObjectId, Outcome, Scene, Selection, Snap, Target};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::{down, mesh, square};
use crate::scenes::{Twins, cursor, region, reopened};

const TARGETS: [Target; 5] = [Target::Object, Target::Group, Target::Face, Target::Edge, Target::Vertex];

/// Every other scene goes through a baked file. `PICK3D_SEEDS=100` tries a hundred times as many.
fn each(seeds: u64, mut check: impl FnMut(u64, &Twins, &mut Random) -> usize) {
    let seeds = seeds * std::env::var("PICK3D_SEEDS").map_or(1, |times| times.parse().unwrap());
    let found = (0..seeds).map(|seed| {
        let random = &mut Random::new(seed);
        let mut twins = Twins::random(random);
        if seed % 2 == 1 {
            twins.hiding = reopened(&twins.hiding);
        }
        check(seed, &twins, random)
    });
    assert!(found.sum::<usize>() > 20 * seeds as usize, "too little was found to test");
}

/// Edges go by their ends, since the twins number them differently.
fn listed(scene: &Scene, selection: Selection) -> BTreeSet<(ObjectId, [u32; 2])> {
    let of = |id| {
        let geometry = scene.object(id).unwrap().picked_geometry().unwrap();
        let name = |at| if selection.target() == Target::Edge { geometry.edge(at).unwrap() } else { [at; 2] };
        let whole = (selection.target() == Target::Object).then_some([0; 2]);
        Vec::from_iter(selection.elements(id).map(name).chain(whole).map(|element| (id, element)))
    };
    selection.objects().flat_map(of).collect()
}

#[test]
fn rays_pass_through() {
    each(40, |seed, Twins { hiding, lacking, view }, random| {
        let hits = (0..100).map(|_| cursor(random)).map(|at| {
            let [found, expected] = [hiding, lacking].map(|scene| {
                let query = scene.query(view);
                (query.pick_all(at).unwrap(), query.pick(at).unwrap())
            });
            assert_eq!(found, expected, "seed {seed}");
            found.0.len()
        });
        hits.sum()
    });
}

#[test]
fn regions_and_volumes_neither_take_them_nor_are_blocked() {
    each(30, |seed, Twins { hiding, lacking, view }, random| {
        let (region, ball) = (region(random), Sphere::new(random.point(1.0), 1.5).unwrap());
        let (cull, mut count) = (if random.chance(0.3) { Cull::Back } else { Cull::None }, 0);
        for (target, mode) in TARGETS.into_iter().flat_map(|it| [(it, Mode::Touch), (it, Mode::Enclose)]) {
            let [found, expected] = [hiding, lacking].map(|scene| {
                let query = scene.query(view).mode(mode).cull(cull);
                let [through, visible] =
                    [query, query.visible_only()].map(|it| it.select(&region, target).unwrap());
                [through, visible, query.select_volume(ball, target)].map(|it| listed(scene, it))
            });
            for (kind, (found, expected)) in found.iter().zip(&expected).enumerate() {
                assert_eq!(
                    found ^ expected,
                    BTreeSet::new(),
                    "seed {seed}, {target:?}, {mode:?}, query {kind}"
                );
                count += found.len();
            }
        }
        count
    });
}

#[test]
fn snaps_find_only_what_a_shown_face_has() {
    each(30, |seed, Twins { hiding, lacking, view }, random| {
        let mut count = 0;
        for at in (0..12).map(|_| cursor(random)) {
            for kind in [Snap::VERTEX, Snap::MIDPOINT, Snap::EDGE, Snap::FACE] {
                let [found, expected] = [hiding, lacking].map(|scene| {
                    let query = scene.query(view);
                    [query, query.x_ray()].map(|query| query.snap(at, 8.0, kind).unwrap().map(|it| it.pixels))
                });
                for (found, expected) in found.into_iter().zip(expected) {
                    let gap = found.unwrap_or(-1.0) - expected.unwrap_or(-1.0);
                    assert!(gap.abs() < 1e-6, "seed {seed}, {kind:?} at {at:?}: {found:?}, not {expected:?}");
                    count += usize::from(found.is_some());
                }
            }
        }
        count
    });
}

#[test]
fn id_buffers_leave_them_out() {
    each(20, |seed, Twins { hiding, lacking, view }, random| {
        let cursors: Vec<_> = (0..60).map(|_| cursor(random).map(|it| it.floor() + 0.5)).collect();
        let mut count = 0;
        for granularity in [Granularity::Element, Granularity::Object] {
            let [found, expected] = [hiding, lacking].map(|scene| {
                let buffer =
                    CpuRenderer.render(scene.query(view).plan(Area::Viewport, granularity).unwrap()).unwrap();
                Vec::from_iter(cursors.iter().map(|&at| buffer.hit(at).unwrap().map(|hit| hit.distance)))
            });
            for (found, expected) in found.into_iter().zip(expected) {
                assert!((found.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 1e-4, "seed {seed}");
                count += usize::from(found.is_some());
            }
        }
        count
    });
}

#[test]
fn each_edit_shows_in_the_next_query() {
    let mut scene = Scene::new();
    let [halves, swapped, plain] =
        [square().with_groups(&[5, 9]), square().with_groups(&[9, 5]), Ok(square())]
            .map(|mesh| scene.add_geometry(mesh.unwrap()));
    let id = scene.add(Object::new(halves)).unwrap();
    let shown = |scene: &Scene| {
        let hits = [down(0.5, -0.4), down(-0.5, 0.4), down(0.4, 0.5), down(-0.4, -0.5)]
            .map(|ray| scene.query_world().cast(&ray));
        let faces = BTreeSet::from_iter(hits.iter().flatten().map(|hit| hit.face.unwrap()));
        assert!(Selection::all(scene, Target::Face).elements(id).eq(faces.iter().copied()));
        assert_eq!(Selection::all(scene, Target::Object).is_empty(), faces.is_empty());
        (Vec::from_iter(faces), Vec::from_iter(scene.object(id).unwrap().hidden_groups()))
    };
    assert_eq!(shown(&scene), (vec![0, 1], vec![]));
    scene.object_mut(id).unwrap().set_hidden_groups([5, 5, 77]);
    assert_eq!(shown(&scene), (vec![1], vec![5]));
    scene.object_mut(id).unwrap().set_proxy(Some(swapped)).unwrap();
    assert_eq!(shown(&scene), (vec![0], vec![5]));
    scene.object_mut(id).unwrap().set_isolated_groups([5]);
    assert_eq!(shown(&scene), (vec![1], vec![9]));
    scene.object_mut(id).unwrap().set_group_hidden(5, true);
    assert_eq!(shown(&scene), (vec![], vec![5, 9]));
    assert_eq!(scene.query_world().explain_cast(&down(0.5, -0.4)).candidates[0].outcome, Outcome::Filtered);
    scene.object_mut(id).unwrap().set_group_hidden(9, false);
    assert_eq!(shown(&scene), (vec![0], vec![5]));
    assert!(scene.object(id).unwrap().is_group_hidden(1234));
    scene.object_mut(id).unwrap().set_proxy(Some(plain)).unwrap();
    assert_eq!(shown(&scene), (vec![0, 1], vec![]));
}

#[test]
fn they_stay_hidden_when_moved_vertices_reorder_the_tree() {
    let (random, mut soup) = (&mut Random::new(1), meshes::grid(20));
    let groups = Vec::from_iter((0..soup.indices.len() as u32).map(|face| face % 3));
    let mut scene = Scene::new();
    let geometry = scene.add_geometry(mesh(&soup).with_groups(&groups).unwrap());
    let id = scene.add(Object::new(geometry).hidden_groups([1])).unwrap();
    let expected = Vec::from_iter((0..groups.len() as u32).filter(|face| face % 3 != 1));
    for _ in 0..20 {
        let faces = scene.query_world().select_volume(Sphere::new([0.0; 3], 9.0).unwrap(), Target::Face);
        assert!(faces.elements(id).eq(expected.iter().copied()));
        soup.positions.iter_mut().for_each(|point| *point = random.point(1.0).into());
        scene.set_vertices(geometry, 0, &soup.positions).unwrap();
    }
}
