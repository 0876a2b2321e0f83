//! What nearness costs on hard scenes, counted in visits, and that every SIMD level gives the exact answers.

use std::f64::consts::TAU;

use glam::{DMat4, DVec3};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::{self, Triangles};

use super::element::is_sound;
use super::probe::Probe;
use crate::base::simd::at_every_level;
use crate::base::visits::visits_of;
use crate::geometry::{Geometry, Mesh};
use crate::intersect::{Cylinder, Plane, Ray, Sphere};
use crate::scene::{Object, Scene};
use crate::traverse::QueryContext;

const ANY: f64 = f64::INFINITY;

fn mesh(triangles: &Triangles) -> Geometry {
    Mesh::new(&triangles.positions_f32(), &triangles.indices).unwrap().into()
}

fn scene_of(geometries: impl IntoIterator<Item = Geometry>, transform: DMat4) -> Scene {
    let mut scene = Scene::new();
    for geometry in geometries {
        let geometry = scene.add_geometry(geometry);
        scene.add(Object::new(geometry).transform(transform.to_cols_array_2d())).unwrap();
    }
    scene
}

/// Each has about twelve times the square of `cells` triangles, and lies askew of the axes.
fn shell(cells: u32, radius: f64) -> Geometry {
    mesh(&meshes::cube(cells).map(|point| Random::new(cells.into()).rotation() * point.normalize() * radius))
}

fn plate(cells: u32, height: f64) -> Geometry {
    mesh(&meshes::grid(cells * 5 / 2).map(|point| slanted(point.with_z(height))))
}

fn tube(cells: u32, radius: f64) -> Geometry {
    let count = 6 * cells * cells;
    let rim = |step: u32| (TAU * f64::from(step / 2) / f64::from(count)).sin_cos();
    let corner =
        |step| slanted(DVec3::new(rim(step).0 * radius, rim(step).1 * radius, f64::from(step % 2) * 8.0));
    let indices = (0..2 * count).map(|first| [0, 1, 2].map(|next| (first + next) % (2 * count))).collect();
    mesh(&Triangles { positions: (0..2 * count).map(|step| corner(step).into()).collect(), indices })
}

fn slanted(point: DVec3) -> DVec3 {
    Random::new(1).rotation() * point
}

#[test]
fn parallel_and_concentric_surfaces_cost_about_as_much_as_their_triangles() {
    fn bore() -> Geometry {
        Cylinder::new(slanted(DVec3::Z * -9.0), slanted(DVec3::Z * 19.0), 1.5).unwrap().into()
    }
    type Pair = fn(u32) -> [Geometry; 2];
    let pairs: [(&str, Pair); 5] = [
        ("plates", |cells| [plate(cells, 0.0), plate(cells + 1, 0.5)]),
        ("shells", |cells| [shell(cells, 1.0), shell(cells + 1, 1.5)]),
        ("tubes", |cells| [tube(cells, 1.0), tube(cells + 1, 1.5)]),
        ("a shell in a sphere", |cells| [shell(cells, 1.0), Sphere::new([0.0; 3], 1.5).unwrap().into()]),
        ("a tube in a cylinder", |cells| [tube(cells, 1.0), bore()]),
    ];
    let mut faults = Vec::new();
    for (name, pair) in pairs {
        let [small, large] = [12, 36].map(|cells| {
            let scene = scene_of(pair(cells), DMat4::IDENTITY);
            visits_of(|| {
                let gap = QueryContext::new(&scene).separation([0, 1], ANY).unwrap();
                assert!((gap.distance - 0.5).abs() < 0.02, "{name}: {gap:?}");
            })
        });
        // There are nine times as many triangles.
        if large > 14 * small || large > 150 * 12 * 36 * 36 {
            faults.push((name, small, large));
        }
    }
    assert_eq!(faults, []);
}

#[test]
fn a_probe_visits_little_of_a_large_mesh_however_it_is_placed() {
    let (ball, mut random) = (mesh(&meshes::bumpy_ball(80, 1)), Random::new(2));
    for transform in [DMat4::IDENTITY, random.transform(1.0)] {
        let mut scene = scene_of([ball.clone()], transform);
        for is_cut in [false, true] {
            scene.set_sections(&[Plane::new([0.0; 3], [0.0, 0.0, 1.0]).unwrap()][..usize::from(is_cut)]);
            let context = QueryContext::new(&scene);
            for distance in [2.0, 100.0, 1e9].repeat(8) {
                let origin = transform.transform_point3(random.direction() * distance);
                let ray = Ray::new(origin, transform.transform_point3(DVec3::ZERO) - origin).unwrap();
                let visits = [
                    visits_of(|| assert!(context.nearest(origin, ANY).is_some())),
                    visits_of(|| assert!(context.sweep(&ray, 0.8, 0.0).is_some())),
                    visits_of(|| assert!(context.sweep(&ray, 0.0, 0.5).is_some())),
                ];
                // Of 76,800 triangles. From very far away, f32 rejects none of a leaf.
                let most = if distance > 1e6 { 6000 } else { 1500 };
                assert!(visits.iter().all(|&visits| visits < most), "{visits:?} from {origin}");
            }
        }
    }
}

#[test]
fn the_nearest_face_is_the_lowest_of_those_that_testing_each_finds_nearest() {
    let random = &mut Random::new(4);
    let (cube, ball) = (meshes::cube(5), meshes::bumpy_ball(5, 1));
    // Unwelded, each face after one with no area on two of its corners, and a copy at the end.
    let positions = (0..ball.indices.len()).flat_map(|face| ball.corners(face).map(Into::into)).collect();
    let faces = (0..ball.indices.len() as u32).map(|face| [0, 1, 2].map(|corner| 3 * face + corner));
    let indices = faces.clone().flat_map(|[a, b, c]| [[a, a, b], [a, b, c]]).chain(faces).collect();
    for triangles in [cube, ball, Triangles { positions, indices }, meshes::soup(200, 0.3, random)] {
        for transform in [DMat4::IDENTITY, random.transform(1.0)] {
            let geometry = Mesh::new(&triangles.positions, &triangles.indices).unwrap().into();
            let scene = scene_of([geometry], transform);
            let points = Vec::from_iter((0..150).map(|step| {
                let point = random.direction() * 10_f64.powf(random.between(-0.5, 3.0));
                transform.transform_point3(if step % 3 == 0 { point.round() } else { point })
            }));
            let by_each = |&origin: &DVec3| {
                let to_world = QueryContext::new(&scene).instance(0, origin).unwrap().transform;
                let faces = (0..triangles.indices.len()).filter(|&face| is_sound(&triangles.corners(face)));
                let distance = |face| {
                    let corners = triangles.corners(face).map(|corner| to_world.transform_point3(corner));
                    (Probe::point(origin).reach(&corners).unwrap().0, Some(face as u32))
                };
                faces.map(distance).min_by(|a, b| a.0.total_cmp(&b.0))
            };
            let expected = Vec::from_iter(points.iter().map(by_each));
            let nearest =
                |&at| QueryContext::new(&scene).nearest(at, ANY).map(|hit| (hit.distance, hit.face));
            for (level, found) in at_every_level(|| Vec::from_iter(points.iter().map(nearest))) {
                assert_eq!(found, expected, "{level:?}");
            }
        }
    }
}

#[test]
fn simd_levels_agree() {
    let answers = at_every_level(|| {
        let mut random = Random::new(3);
        let scene = scene_of(
            [mesh(&meshes::cube(9)), mesh(&meshes::soup(300, 0.2, &mut random))],
            random.transform(1.0),
        );
        let context = QueryContext::new(&scene);
        let rays = (0..300).map(|_| Ray::segment(random.point(4.0), random.point(1.0)).unwrap());
        rays.map(|ray| [context.nearest(ray.origin, ANY), context.sweep(&ray, 0.2, 0.1)]).collect::<Vec<_>>()
    });
    assert!(answers[0].1.iter().filter(|[_, swept]| swept.is_some()).count() > 50);
    for (level, answer) in &answers {
        assert!(*answer == answers[0].1, "{level:?} differs");
    }
}
