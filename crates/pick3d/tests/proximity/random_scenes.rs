//! Every query against brute force, on meshes, lines and clouds under all kinds of transform, cut and whole.

use glam::{DMat4, DVec3, DVec4};
use pick3d::intersect::Plane;
use pick3d::*;
use pick3d_testkit::proximity::{first_root, kept_parts, point_distance, simplex_distance};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::{self, assert_near, mesh};
use crate::{ANY, assert_close};

/// A scene, and what is left of it as bare simplices.
struct World {
    scene: Scene,
    objects: Vec<ObjectId>,
    parts: Vec<Part>,
}

struct Part {
    object: ObjectId,
    /// Of the face or point, or of a segment's first vertex.
    number: u32,
    is_point: bool,
    corners: Vec<DVec3>,
}

impl World {
    /// Odd seeds have sections, and every third is baked. Group 1 of each mesh is hidden.
    fn new(seed: u64, place: DMat4) -> Self {
        let random = &mut Random::new(seed);
        let ball = meshes::bumpy_ball(4, seed).map(|point| point.as_vec3().as_dvec3());
        let soup = meshes::soup(70, 0.4, random);
        let points: Vec<[f64; 3]> = (0..40).map(|_| random.point(1.0).into()).collect();
        let grouped = |mesh: Mesh| {
            let groups: Vec<u32> = (0..mesh.face_count() as u32).map(|face| face % 5).collect();
            Geometry::from(mesh.with_groups(&groups).unwrap())
        };
        let faces =
            |all: &meshes::Triangles| (0..all.indices.len()).map(|face| all.corners(face).into()).collect();
        let runs =
            |length| points.windows(length).map(|run| run.iter().map(|&at| at.into()).collect()).collect();
        let kinds: [(Geometry, Vec<Vec<DVec3>>); 4] = [
            (grouped(Mesh::new(&ball.positions_f32(), &ball.indices).unwrap()), faces(&ball)),
            (grouped(mesh(&soup)), faces(&soup)),
            (Polylines::new(&points, [(0..40).collect::<Vec<u32>>()]).unwrap().into(), runs(2)),
            (fixtures::cloud(&points).into(), runs(1)),
        ];
        let (mut scene, mut objects, mut parts) = (Scene::new(), Vec::new(), Vec::new());
        let plane = |_| Plane::new(place.transform_point3(random.point(1.0)), random.direction()).unwrap();
        let sections: Vec<Plane> = (0..seed % 2).map(plane).collect();
        let planes: Vec<DVec4> = sections.iter().map(|plane| plane.equation().into()).collect();
        scene.set_sections(&sections);
        for (geometry, simplices) in kinds.iter().cycle().take(10) {
            let stretch = DVec3::ONE + random.point(0.5);
            let unsheared =
                DMat4::from_scale_rotation_translation(stretch, random.rotation(), random.point(3.0));
            let transform = place * if random.chance(0.5) { random.transform(3.0) } else { unsheared };
            let object = Object::new(scene.add_geometry(geometry.clone())).hidden_groups([1]);
            let object = scene.add(object.transform(transform.to_cols_array_2d())).unwrap();
            objects.push(object);
            for (number, simplex) in
                (0..).zip(simplices).filter(|(number, it)| it.len() < 3 || number % 5 != 1)
            {
                let corners: Vec<_> = simplex.iter().map(|&at| transform.transform_point3(at)).collect();
                let part = |corners| Part { object, number, is_point: simplex.len() == 1, corners };
                parts.extend(kept_parts(&corners, &planes).into_iter().map(part));
            }
        }
        if seed.is_multiple_of(3) {
            let mut bytes = Vec::new();
            scene.bake(&mut bytes).unwrap();
            scene = Scene::from_baked(bytes).unwrap();
        }
        Self { scene, objects, parts }
    }

    fn distance_from(&self, point: DVec3) -> f64 {
        self.parts.iter().map(|part| point_distance(point, &part.corners)).fold(ANY, f64::min)
    }

    /// The point is on the element that the hit names.
    #[track_caller]
    fn check(&self, hit: &ProximityHit, tolerance: f64) {
        let number = hit.face.or(hit.edge.map(|[first, _]| first)).or(hit.vertex).unwrap();
        let named = self.parts.iter().filter(|part| (part.object, part.number) == (hit.object, number));
        let off = named.map(|part| point_distance(hit.point.into(), &part.corners)).fold(ANY, f64::min);
        assert_close(off, 0.0, tolerance);
        assert_eq!(hit.group, hit.face.map(|face| face % 5));
        if let Some((vertices, weights)) = hit.vertices.zip(hit.barycentric) {
            let object = self.scene.object(hit.object).unwrap();
            let corner = |vertex| DVec3::from(object.picked_geometry().unwrap().position(vertex).unwrap());
            let local = (0..3).map(|at| corner(vertices[at]) * weights[at]).sum();
            let world = DMat4::from_cols_array_2d(&object.world_transform()).transform_point3(local);
            assert_near(world, hit.point, 100.0 * tolerance);
        }
    }
}

/// Each with its size, and how far an answer may be off.
fn worlds() -> impl Iterator<Item = (World, DMat4, f64, f64)> {
    let scaled = |size: f64| (DMat4::from_scale(DVec3::splat(size)), size, 1e-11 * size);
    let places = [scaled(1.0), scaled(1e-30), scaled(1e30), (fixtures::shift(4e6, -7e6, 1e3), 1.0, 1e-6)];
    let world = |(seed, (place, size, tolerance))| (World::new(seed, place), place, size, tolerance);
    (0..).zip(places.into_iter().flat_map(|place| [place; 2])).map(world)
}

#[test]
fn nearest_points_are_those_of_brute_force() {
    let mut random = Random::new(1);
    for (world, place, _, tolerance) in worlds() {
        let query = world.scene.query_world();
        for reach in [3.0, 3.0, 3.0, 30.0, 1e5].repeat(30) {
            let point = place.transform_point3(random.point(reach));
            let (hit, expected) = (query.nearest(point, ANY).unwrap().unwrap(), world.distance_from(point));
            let tolerance = tolerance + 1e-12 * expected;
            assert_close(hit.distance, expected, tolerance);
            assert_close(point.distance(hit.point.into()), expected, tolerance);
            world.check(&hit, tolerance);
            assert_eq!(query.nearest(point, hit.distance).unwrap(), Some(hit));
            assert_eq!(query.nearest(point, hit.distance.next_down()).unwrap(), None);
        }
    }
}

#[test]
fn the_nearest_points_of_clouds_are_those_of_sorting() {
    let mut random = Random::new(2);
    for (world, place, size, _) in worlds() {
        for (count, limit) in
            [(1, ANY), (7, ANY), (30, 3.0 * size), (usize::MAX, 2.0 * size), (500, ANY), (0, ANY)]
        {
            let point = place.transform_point3(random.point(3.0));
            let distance = |part: &Part| point.distance(part.corners[0]);
            let mut expected: Vec<_> =
                world.parts.iter().filter(|it| it.is_point && distance(it) <= limit).collect();
            expected.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            let expected: Vec<_> =
                expected.iter().take(count).map(|it| (it.object, Some(it.number))).collect();
            let found = world.scene.query_world().nearest_points(point, count, limit).unwrap();
            assert_eq!(found.iter().map(|hit| (hit.object, hit.vertex)).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn balls_and_cones_stop_where_brute_force_says() {
    let (mut random, mut outcomes) = (Random::new(3), [0; 3]);
    for (world, place, size, tolerance) in worlds() {
        for (radius, angle) in [(0.02, 0.0), (0.3, 0.0), (1.5, 0.0), (0.0, 0.03), (0.1, 0.6)].repeat(12) {
            let (radius, spread) = (radius * size, f64::sin(angle));
            let reach = if random.chance(0.8) { 5.0 } else { 200.0 };
            let [from, to] = [reach, 3.0].map(|reach| place.transform_point3(random.point(reach)));
            let (ray, dir) = (Ray::segment(from, to).unwrap(), (to - from).normalize());
            let mut expected = None;
            for part in &world.parts {
                let (end, corners) = (expected.unwrap_or(ray.length()), &part.corners);
                if simplex_distance(&[from, from + dir * end], corners) <= radius + end * spread {
                    let gap = |t: f64| point_distance(from + dir * t, corners) - radius - t * spread;
                    expected = first_root(end, gap).or(expected);
                }
            }
            let hit = world.scene.query_world().sweep_cone(&ray, radius, angle).unwrap();
            assert_eq!(hit.is_some(), expected.is_some());
            outcomes[expected.map_or(0, |distance| 1 + usize::from(distance > 0.0))] += 1;
            if let Some((hit, expected)) = hit.zip(expected) {
                assert_close(hit.distance, expected, 100.0 * tolerance);
                let centre = from + dir * hit.distance;
                assert_close(
                    centre.distance(hit.point.into()),
                    world.distance_from(centre),
                    100.0 * tolerance,
                );
                world.check(&hit, 100.0 * tolerance);
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn a_ball_of_no_size_is_a_ray_and_slips_through_no_edge() {
    let (ball, mut random) = (meshes::bumpy_ball(6, 1), Random::new(4));
    let transform = random.transform(2.0);
    let scene = fixtures::scene_of(mesh(&ball), transform);
    let centre = transform.transform_point3(DVec3::ZERO);
    for face in 0..ball.indices.len() {
        let [a, b, c] = ball.corners(face).map(|corner| transform.transform_point3(corner));
        for target in [a, a.midpoint(b), (a + b + c) / 3.0] {
            let ray = Ray::new(centre, target - centre).unwrap();
            let hit = scene.query_world().sweep(&ray, 0.0).unwrap().unwrap();
            assert_close(hit.distance, scene.query_world().cast(&ray).unwrap().distance, 1e-12);
        }
    }
}

#[test]
fn distances_between_objects_are_those_of_brute_force() {
    let mut outcomes = [0; 3];
    for (world, _, _, tolerance) in worlds() {
        let pairs: Vec<_> = (0..10).flat_map(|at| [1, 4].map(|step| [at, (at + step) % 10])).collect();
        let pairs: Vec<_> = pairs.iter().map(|pair| pair.map(|at| world.objects[at])).collect();
        let query = world.scene.query_world();
        for (&[from, to], gap) in pairs.iter().zip(query.distance_batch(&pairs, ANY).unwrap()) {
            let of = |object| world.parts.iter().filter(move |part| part.object == object);
            let distances = of(from).flat_map(|a| of(to).map(|b| simplex_distance(&a.corners, &b.corners)));
            let expected = distances.reduce(f64::min);
            assert_eq!(gap.is_some(), expected.is_some());
            outcomes[expected.map_or(0, |distance| 1 + usize::from(distance > 0.0))] += 1;
            let Some((gap, expected)) = gap.zip(expected) else { continue };
            assert_close(gap.distance, expected, tolerance);
            assert_eq!((gap.distance == 0.0, gap.from.object, gap.to.object), (expected == 0.0, from, to));
            assert_close(DVec3::from(gap.from.point).distance(gap.to.point.into()), expected, tolerance);
            [gap.from, gap.to].iter().for_each(|hit| world.check(hit, tolerance));
            assert!(query.distance(from, to, gap.distance).unwrap().is_some());
            assert!(expected == 0.0 || query.distance(from, to, 0.999 * expected).unwrap().is_none());
        }
    }
    assert!(outcomes.iter().all(|&count| count > 3), "{outcomes:?}");
}

#[test]
fn the_distance_between_subtrees_is_the_least_between_their_objects() {
    let mut random = Random::new(5);
    let mut scene = Scene::new();
    let cube = scene.add_geometry(mesh(&meshes::cube(1)));
    let outer = scene.add(Object::group()).unwrap();
    let inner = scene.add(Object::group().parent(outer)).unwrap();
    let members = [outer, inner].map(|parent| {
        let mut add = |_| {
            scene.add(Object::new(cube).parent(parent).transform(random.transform(60.0).to_cols_array_2d()))
        };
        (0..30).map(|at| add(at).unwrap()).collect::<Vec<_>>()
    });
    let query = scene.query_world();
    let gaps = members[0].iter().flat_map(|&a| members[1].iter().map(move |&b| query.distance(a, b, ANY)));
    let least =
        gaps.map(|gap| gap.unwrap().unwrap()).min_by(|a, b| a.distance.total_cmp(&b.distance)).unwrap();
    let gap = query.distance(outer, inner, ANY).unwrap().unwrap();
    assert!(least.distance > 0.0);
    assert_eq!((gap.from.object, gap.to.object), (least.from.object, least.to.object));
    assert_close(query.distance(inner, outer, ANY).unwrap().unwrap().distance, least.distance, 1e-12);
}
