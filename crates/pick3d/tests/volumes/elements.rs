//! Meshes, polylines and clouds.

use glam::{DMat4, DVec3};
use pick3d::intersect::{Aabb, Cylinder, Sphere};
use pick3d::{Geometry, Marker, Mesh, Mode, Object, PointCloud, Polylines, Scene, Target, Volume};
use pick3d_testkit::{Random, meshes};

use crate::reference::{Body, KINDS, body, is_negative, least};

/// The least excess on a simplex to touch it, and the greatest to enclose it.
fn excess(body: &Body, corners: &[DVec3], mode: Mode) -> f64 {
    let at_corners = corners.iter().map(|&corner| (body.excess)(corner));
    if mode == Mode::Enclose {
        return at_corners.fold(f64::MIN, f64::max);
    }
    let nearest = at_corners.fold(f64::MAX, f64::min);
    let [a, b, c] = [0, 1, 2].map(|corner| corners[corner % corners.len()]);
    if nearest < 0.0 || nearest > a.distance(b) + a.distance(c) {
        return nearest;
    }
    least(36, |s| least(36, |t| (body.excess)(a.lerp(b, s).lerp(c, t))))
}

#[test]
fn random_scenes_agree_with_brute_force() {
    let mut random = Random::new(1);
    let mut by_middle_alone = 0;
    for round in 0..4 * KINDS {
        let soup = meshes::soup(60, 0.6, &mut random);
        let ball = meshes::bumpy_ball(4, round as u64).map(|at| at * 0.4);
        let geometries: [(Geometry, &[[u32; 3]]); 5] = [
            (Mesh::new(&soup.positions, &soup.indices).unwrap().into(), &soup.indices),
            (Mesh::new(&ball.positions, &ball.indices).unwrap().into(), &ball.indices),
            (Polylines::new(&soup.positions, soup.indices.clone()).unwrap().into(), &[]),
            (PointCloud::new(&ball.positions).unwrap().into(), &[]),
            (Marker::new(5.0).unwrap().into(), &[]),
        ];
        let mut scene = Scene::new();
        let placed = geometries.map(|(geometry, faces)| {
            let flatten = DMat4::from_scale(DVec3::new(1.0, 1.0, f64::from(random.chance(0.8))));
            let (transform, shared) = (random.transform(0.7) * flatten, scene.add_geometry(geometry.clone()));
            (
                scene.add(Object::new(shared).transform(transform.to_cols_array_2d())).unwrap(),
                transform,
                geometry,
                faces,
            )
        });
        let body = body(round % KINDS, 0.4, random.between(0.3, 2.0), &mut random);

        for mode in [Mode::Touch, Mode::Enclose] {
            let select = |target| scene.query_world().mode(mode).select_volume(body.volume, target);
            let [vertices, edges, faces, objects] =
                [Target::Vertex, Target::Edge, Target::Face, Target::Object].map(select);
            for (object, transform, geometry, triangles) in &placed {
                let world =
                    |&vertex: &u32| transform.transform_point3(geometry.position(vertex).unwrap().into());
                let all_vertices: Vec<_> = (0..geometry.vertex_count() as u32).map(|v| vec![v]).collect();
                let all_edges: Vec<_> = (0..).map_while(|edge| geometry.edge(edge)).map(Vec::from).collect();
                let all_faces: Vec<_> = triangles.iter().map(Vec::from).collect();
                let mut excesses = Vec::new();
                for (selection, elements) in
                    [(&vertices, all_vertices), (&edges, all_edges), (&faces, all_faces)]
                {
                    for (number, element) in (0..).zip(elements) {
                        let corners: Vec<_> = element.iter().map(world).collect();
                        let (excess, got) =
                            (excess(&body, &corners, mode), selection.contains(*object, number));
                        assert_ne!(is_negative(excess, 1e-6), Some(!got), "{round} {mode:?} {corners:?}");
                        by_middle_alone +=
                            usize::from(got && corners.iter().all(|&at| (body.excess)(at) > 0.0));
                        excesses.push(excess);
                    }
                }
                let whole =
                    excesses.into_iter().reduce(if mode == Mode::Touch { f64::min } else { f64::max });
                assert_ne!(
                    is_negative(whole.unwrap(), 1e-6),
                    Some(!objects.contains_object(*object)),
                    "{round}"
                );
            }
        }
    }
    assert!(by_middle_alone > 100, "{by_middle_alone}");
}

#[test]
fn the_surface_counts_at_every_scale_and_a_volume_may_be_flat() {
    for (scale, shift) in [(1.0, 0.0), (2_f64.powi(-200), 0.0), (2_f64.powi(200), 0.0), (0.25, 5e6)] {
        let at = |x: f64, y: f64, z: f64| DVec3::new(x, y, z) * scale + shift;
        let corners = [at(-8.0, -8.0, 0.0), at(8.0, -8.0, 0.0), at(0.0, 8.0, 0.0)];
        let mut scene = Scene::new();
        let mesh = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 2]]).unwrap());
        scene.add(Object::new(mesh)).unwrap();
        let touches = |volume: Volume| scene.query_world().select_volume(volume, Target::Face).len() == 1;
        for (gap, expected) in [(0.0, true), (1e-5, false)] {
            let (low, high) = (at(0.0, 0.0, gap), at(1.0, 1.0, 1.0 + gap));
            assert_eq!(touches(Sphere::new(high, scale).unwrap().into()), expected, "{scale}");
            assert_eq!(touches(Aabb::new(low, high).unwrap().into()), expected, "{scale}");
            assert_eq!(touches(Aabb::new(low, high.with_z(low.z)).unwrap().into()), expected, "{scale}");
            assert_eq!(touches(Cylinder::disc(high, DVec3::X, scale).unwrap().into()), expected, "{scale}");
        }
    }
}

#[test]
fn filters_apply_and_a_mesh_is_hollow() {
    let cube = meshes::cube(1);
    let mut scene = Scene::new();
    let mesh = scene.add_geometry(Mesh::new(&cube.positions, &cube.indices).unwrap());
    let shown = scene.add(Object::new(mesh)).unwrap();
    scene.add(Object::new(mesh).hidden(true)).unwrap();
    scene.add(Object::new(mesh).layers(2)).unwrap();
    let select = |radius: f64| {
        let sphere = Sphere::new([0.0; 3], radius).unwrap();
        scene.query_world().layers(1).select_volume(sphere, Target::Object).objects().collect::<Vec<_>>()
    };
    assert_eq!((select(0.9), select(1.1)), (vec![], vec![shown]));
}
