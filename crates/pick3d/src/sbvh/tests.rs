//! A copy of a scene has no SBVH, so it gives the answers to compare with.

use glam::{DMat4, DQuat, DVec3};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::{Triangles, bumpy_ball, cube, grid, soup};

use crate::base::simd::at_every_level;
use crate::base::visits::visits_of;
use crate::intersect::{Plane, Sphere};
use crate::scene::SceneSbvh;
use crate::{Cull, GeometryId, HitColumns, Lens, Mesh, Object, ObjectId, Ray, Scene, View};

fn has_sbvh(scene: &Scene) -> bool {
    scene.sbvh.get().is_some()
}

fn mesh(triangles: &Triangles) -> Mesh {
    Mesh::new(&triangles.positions_f32(), &triangles.indices).unwrap()
}

fn slivers(random: &mut Random) -> Triangles {
    let turn = random.rotation();
    cube(6).map(|point| turn * (point * DVec3::new(1.0, 1e-2, 1e-4)))
}

/// With each triangle's corners in the world.
fn random_scene(random: &mut Random, place: DMat4) -> (Scene, Vec<[DVec3; 3]>) {
    let mut flawed = soup(40, 0.5, random);
    flawed.positions[0][1] = f64::NAN;
    flawed.positions[4] = flawed.positions[3];
    flawed.positions[6..9].copy_from_slice(&[[0.0; 3], [0.25; 3], [0.5; 3]]);
    let (squares, sticks) = (grid(4), slivers(random));
    let quads = (0..16).map(|cell| [0, 1, 6, 5].map(|corner| cell + cell / 4 + corner));
    let meshes = [
        mesh(&bumpy_ball(8, 1)),
        mesh(&cube(1)),
        Mesh::new(&sticks.positions, &sticks.indices).unwrap(),
        Mesh::new(&flawed.positions, &flawed.indices).unwrap(),
        Mesh::from_polygons(&squares.positions, quads).unwrap().with_groups(&[3, 5].repeat(8)).unwrap(),
    ];
    let (mut scene, mut corners, mut transform) = (Scene::new(), Vec::new(), DMat4::IDENTITY);
    let geometries = meshes.clone().map(|mesh| scene.add_geometry(mesh));
    let is_still = place == DMat4::IDENTITY;
    for _ in 0..if is_still { 2 } else { 1 + random.below(12) } {
        let which = if is_still && random.chance(0.8) {
            [0, 1, 4][random.below(3)]
        } else {
            random.below(meshes.len())
        };
        let world = place * transform;
        scene
            .add(
                Object::new(geometries[which])
                    .transform(world.to_cols_array_2d())
                    .hidden(!corners.is_empty() && random.chance(0.1)),
            )
            .unwrap();
        let point = |vertex| world.transform_point3(meshes[which].position(vertex).unwrap().into());
        corners.extend(meshes[which].triangles().map(|triangle| triangle.vertices.map(point)));
        // Objects in one place tie.
        transform = if is_still || random.chance(0.2) { transform } else { random.transform(1.0) };
    }
    corners.retain(|corners| corners.iter().all(|corner| corner.is_finite()));
    (scene, corners)
}

#[test]
fn it_gives_the_answers_of_the_objects_own_trees() {
    let (random, mut exact_leaves) = (&mut Random::new(1), 0);
    for (size, offset) in
        [(1.0, 0.0), (1.0, 0.0), (1.0, 0.0), (2.0, 0.0), (1e-20, 3e-20), (1e20, 0.0), (3.0, 1e4), (1.0, 1.0)]
            .repeat(2)
    {
        let place = DMat4::from_translation(DVec3::splat(offset)) * DMat4::from_scale(DVec3::splat(size));
        let (scene, triangles) = random_scene(random, place);
        let copy = scene.clone();
        // It must be right even where it would not pay.
        scene.sbvh.fill(|| Some(SceneSbvh::of(&scene)?.0));
        assert!(has_sbvh(&scene) && !has_sbvh(&copy));
        exact_leaves += scene.sbvh.get().and_then(|sbvh| sbvh.unscale).iter().count();
        let (mut rays, mut points) = (Vec::new(), Vec::new());
        for _ in 0..100 {
            let [a, b, c] = triangles[random.below(triangles.len())];
            let on_side = a.lerp(b, random.between(0.0, 1.0));
            let nudge = random.point(size) * 10_f64.powf(random.between(-12.0, 0.0));
            let target = [a, on_side, on_side.lerp(c, 0.3)][random.below(3)] + nudge * random.below(3) as f64;
            let grazing = (c - on_side).normalize_or(DVec3::X) + nudge / size;
            let away = [random.direction(), DVec3::AXES[random.below(3)], grazing][random.below(3)];
            let start = target + away * size * 10_f64.powf(random.between(-6.0, 2.5));
            rays.extend(
                [Ray::new(start, -away), Ray::new(target, away), Ray::segment(start, target)]
                    .map(Result::unwrap),
            );
            let limit = [f64::INFINITY, start.distance(target), 0.0][random.below(3)];
            points.extend([(start, limit), (target, limit)]);
        }
        let (quick, reference) = (scene.query_world(), copy.query_world());
        let hits = Vec::from_iter(rays.iter().map(|ray| (reference.cast(ray), reference.cast_all(ray))));
        let nearest = Vec::from_iter(points.iter().map(|&(point, limit)| reference.nearest(point, limit)));
        at_every_level(|| {
            for ((ray, (first, all)), streamed) in rays.iter().zip(&hits).zip(quick.cast_batch(&rays)) {
                assert_eq!(
                    (&quick.cast(ray), &streamed, &quick.cast_all(ray)),
                    (first, first, all),
                    "{ray:?}"
                );
            }
            for (&(point, limit), expected) in points.iter().zip(&nearest) {
                assert_eq!(&quick.nearest(point, limit), expected, "{point} {limit}");
            }
        });
    }
    assert!(exact_leaves > 0);
}

#[test]
fn it_saves_visits_among_many_objects() {
    let (random, mut scene) = (&mut Random::new(2), Scene::new());
    let ball = scene.add_geometry(mesh(&bumpy_ball(8, 1)));
    for _ in 0..60 {
        let transform = DMat4::from_rotation_translation(random.rotation(), random.point(4.0));
        scene.add(Object::new(ball).transform(transform.to_cols_array_2d())).unwrap();
    }
    let points = Vec::from_iter((0..500).map(|_| random.point(4.0)));
    let visits = |scene: &Scene| {
        let query = scene.query_world();
        let rays = visits_of(|| {
            points.iter().for_each(|&at| _ = query.cast(&Ray::new(at.normalize() * 9.0, -at).unwrap()))
        });
        [rays, visits_of(|| points.iter().for_each(|&at| _ = query.nearest(at, f64::INFINITY)))]
    };
    let before = visits(&scene);
    scene.optimize();
    let after = visits(&scene);
    assert!(after[0] < before[0] * 2 / 3 && after[1] < before[1] * 2 / 3, "{before:?} became {after:?}");
}

#[test]
fn a_stream_answers_ordinary_rays_and_leaves_the_rest() {
    let (random, mut scene) = (&mut Random::new(3), Scene::new());
    // A ray along the row enters more boxes than its queue holds.
    let ball = scene.add_geometry(mesh(&bumpy_ball(8, 1)));
    for nth in 0..200 {
        scene.add(Object::new(ball).transform(shift(-3.0 * f64::from(nth)))).unwrap();
    }
    let copy = scene.clone();
    scene.sbvh.fill(|| Some(SceneSbvh::of(&scene)?.0));
    let answered = |ray: &mut dyn FnMut() -> Ray| {
        let (rays, mut is_answered) = (Vec::from_iter((0..101).map(|_| ray())), [false; 101]);
        scene.query_world().context.first_hits_by_sbvh(&rays, &mut is_answered, |_, _| {});
        assert_eq!(scene.query_world().cast_batch(&rays), copy.query_world().cast_batch(&rays));
        is_answered.iter().filter(|&&is_answered| is_answered).count()
    };
    assert!(answered(&mut || Ray::new(random.point(1.5) + DVec3::X * 3.0, -DVec3::X).unwrap()) > 95);
    assert!(answered(&mut || Ray::new(random.point(1.0) + DVec3::Z * 3.0, -DVec3::Z).unwrap()) < 95);
    assert_eq!(answered(&mut || Ray::new(random.point(1.0) + DVec3::X * 1e6, -DVec3::X).unwrap()), 0);
}

#[test]
fn a_polygon_that_goes_round_twice_is_hit_twice() {
    let mut scene = Scene::new();
    let twice =
        Mesh::from_polygons(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[0, 1, 2, 0, 1, 2]]).unwrap();
    let geometry = scene.add_geometry(twice);
    scene.add(Object::new(geometry)).unwrap();
    scene.sbvh.fill(|| Some(SceneSbvh::of(&scene)?.0));
    assert!(has_sbvh(&scene));
    assert_eq!(scene.query_world().cast_all(&down()).len(), 2);
}

#[test]
fn a_length_of_minus_zero_is_zero() {
    let (scene, ..) = two_cubes();
    scene.optimize();
    let ray = Ray::new([0.3, 0.11, 1.0], [0.0, 0.0, -1.0]).unwrap().with_length(-0.0).unwrap();
    assert_eq!(scene.query_world().cast(&ray).unwrap().distance, 0.0);
}

fn two_cubes() -> (Scene, GeometryId, [ObjectId; 2]) {
    let mut scene = Scene::new();
    let geometry = scene.add_geometry(mesh(&cube(16)).with_groups(&[0; 3072]).unwrap());
    let objects =
        [0.0, -5.0].map(|z| scene.add(Object::new(geometry).layers(1).transform(shift(z))).unwrap());
    (scene, geometry, objects)
}

fn shift(z: f64) -> [[f64; 4]; 4] {
    DMat4::from_translation(DVec3::Z * z).to_cols_array_2d()
}

fn down() -> Ray {
    Ray::new([0.3, 0.11, 9.0], [0.0, 0.0, -1.0]).unwrap()
}

#[test]
fn many_rays_or_points_build_it_and_picks_never_do() {
    let (scene, ..) = two_cubes();
    let lens = Lens::perspective(1.0, 0.1, 100.0);
    let view = View::look_at([0.0, 0.0, 9.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [100.0; 2]).unwrap();
    let (query, [for_points, for_batch]) = (scene.query(&view), [(); 2].map(|()| scene.clone()));
    for _ in 1..1 << 16 {
        _ = (query.pick([1.0, 1.0]), query.cast(&down()));
    }
    assert!(!has_sbvh(&scene));
    query.cast_all(&down());
    assert!(has_sbvh(&scene));

    (0..1 << 13).for_each(|_| _ = for_points.query_world().nearest([0.0, 0.0, 2.0], f64::INFINITY));
    for_batch.query(&view).pick_into(vec![[1.0; 2]; 1 << 16][..].into(), HitColumns::default()).unwrap();
    assert!(has_sbvh(&for_points) && has_sbvh(&for_batch));
}

#[test]
fn every_edit_shows_in_the_next_ray() {
    type Edit = fn(&mut Scene, GeometryId, ObjectId);
    let edits: [(Edit, f64); 8] = [
        (|scene, _, near| scene.object_mut(near).unwrap().set_transform(shift(1.0)).unwrap(), 7.0),
        (|scene, _, near| scene.set_transforms([(near, shift(1.0))]).unwrap(), 7.0),
        (|scene, _, near| scene.object_mut(near).unwrap().set_hidden(true), 13.0),
        (|scene, _, near| scene.object_mut(near).unwrap().set_hidden_groups([0]), 13.0),
        (|scene, _, near| scene.remove(near).unwrap(), 13.0),
        (|scene, cube, _| _ = scene.add(Object::new(cube).transform(shift(4.0))), 4.0),
        (
            |scene, geometry, _| {
                scene.set_vertices(geometry, 0, &cube(16).map(|it| it * 2.0).positions).unwrap()
            },
            7.0,
        ),
        (|scene, _, _| scene.set_sections(&[Plane::new([0.0; 3], [0.0, 0.0, -1.0]).unwrap()]), 10.0),
    ];
    for (edit, distance) in edits {
        let (mut scene, geometry, [near, _]) = two_cubes();
        scene.optimize();
        assert!(has_sbvh(&scene));
        edit(&mut scene, geometry, near);
        assert_eq!(scene.query_world().cast(&down()).unwrap().distance, distance);
        scene.optimize();
        assert_eq!(scene.query_world().cast(&down()).unwrap().distance, distance);
    }
}

#[test]
fn a_query_s_settings_still_count() {
    let (mut scene, _, [near, far]) = two_cubes();
    scene.object_mut(far).unwrap().set_layers(2);
    scene.optimize();
    let (query, inside) = (scene.query_world(), Ray::new([0.3, 0.11, 0.0], [0.0, 0.0, -1.0]).unwrap());
    assert!(has_sbvh(&scene));
    assert_eq!(query.cast(&inside).unwrap().object, near);
    assert_eq!(query.cull(Cull::Back).cast(&inside).unwrap().object, far);
    assert_eq!(query.layers(2).cast(&down()).unwrap().object, far);
    assert_eq!(query.layers(2).nearest([0.0; 3], 9.0).unwrap().unwrap().object, far);
    assert_eq!(query.within(far).unwrap().cast(&down()).unwrap().object, far);
}

#[test]
fn a_scene_that_it_cannot_stand_for_gets_none() {
    let flattened = DMat4::from_scale(DVec3::new(1.0, 1.0, 1e-6)).to_cols_array_2d();
    let (mut with_ball, ..) = two_cubes();
    let ball = with_ball.add_geometry(Sphere::new([0.0; 3], 2.0).unwrap());
    with_ball.add(Object::new(ball)).unwrap();
    let (mut with_wafer, cube, _) = two_cubes();
    with_wafer.add(Object::new(cube).transform(flattened)).unwrap();
    let mut with_no_area = Scene::new();
    let needle = with_no_area.add_geometry(Mesh::unindexed(&[[0.0; 3], [1.0; 3], [1.0; 3]]).unwrap());
    with_no_area.add(Object::new(needle)).unwrap();
    for scene in [with_ball, with_wafer, with_no_area, Scene::new()] {
        scene.optimize();
        assert!(!has_sbvh(&scene));
    }
}

#[test]
fn a_scene_that_it_would_slow_gets_none() {
    let (mut slanted, mut on_a_plain) = (Scene::new(), Scene::new());
    let planks = (0..300).flat_map(|nth| {
        let [x, y] = [nth % 20, nth / 20].map(|step| f64::from(step) * 1e-3);
        [[x, y, -1.0], [x + 1e-3, y, -1.0], [x, y, 1.0]]
    });
    let planks = slanted.add_geometry(Mesh::unindexed(&Vec::from_iter(planks)).unwrap());
    let turn = DMat4::from_quat(DQuat::from_rotation_arc(DVec3::Z, DVec3::ONE.normalize()));
    slanted.add(Object::new(planks).transform(turn.to_cols_array_2d())).unwrap();
    for triangles in [bumpy_ball(20, 1), grid(1).map(|point| point * 1e5 - DVec3::Z * 2.0)] {
        let geometry = on_a_plain.add_geometry(mesh(&triangles));
        on_a_plain.add(Object::new(geometry)).unwrap();
    }
    for scene in [slanted, on_a_plain] {
        scene.optimize();
        assert!(!has_sbvh(&scene));
    }
}

#[test]
fn a_loop_that_edits_after_each_run_of_rays_stops_building_it() {
    let (mut scene, _, [near, _]) = two_cubes();
    let built = [0, 1, 2].map(|frame| {
        scene.object_mut(near).unwrap().set_tag(frame);
        scene.query_world().context.count_rays(1 << 16);
        has_sbvh(&scene)
    });
    assert_eq!(built, [true, false, false]);
}
