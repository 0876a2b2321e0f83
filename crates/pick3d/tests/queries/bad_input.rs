use glam::DMat4;
use pick3d::{Error, Mesh, Object, Ray, Scene};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::*;

#[test]
fn a_bad_mesh_names_the_element() {
    let positions = [[0.0; 3]; 4];
    let message = |result: Result<Mesh, Error>| result.unwrap_err().to_string();
    assert_eq!(
        message(Mesh::new(&positions, &[[0, 1, 2], [0, 4, 2]])),
        "element 1 names vertex 4, but there are only 4"
    );
    assert!(message(Mesh::new(&positions, &[[0, -1, 2]])).contains("vertex -1"));
    assert!(message(Mesh::from_polygons(&positions, [&[0, 1, 2][..], &[0, 1]])).starts_with("face 1 has 2"));
    assert!(message(Mesh::unindexed(&positions)).contains("multiple of 3"));
}

#[test]
fn non_finite_vertices_are_never_hit_and_harm_nothing() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let mut grid = meshes::grid(8);
        grid.positions[40][2] = bad;
        for mesh in [mesh(&grid), Mesh::new(&grid.positions_f32(), &grid.indices).unwrap()] {
            let scene = scene_of(mesh, DMat4::IDENTITY);
            assert_eq!(scene.bounds().map(|bounds| bounds.max()), Some([1.0, 1.0, 0.0]));
            for (face, vertices) in grid.indices.iter().enumerate() {
                let [a, b, c] = grid.corners(face);
                let hit = scene.query_world().cast(&down((a + b + c).x / 3.0, (a + b + c).y / 3.0));
                assert_eq!(hit.and_then(|hit| hit.face), (!vertices.contains(&40)).then_some(face as u32));
            }
        }
    }
}

#[test]
fn empty_scenes_and_meshes_are_missed() {
    let empty = Mesh::unindexed(&[[0.0_f32; 3]; 0]).unwrap();
    for scene in [Scene::new(), scene_of(empty, DMat4::IDENTITY)] {
        assert_eq!((scene.query_world().cast(&down(0.0, 0.0)), scene.bounds()), (None, None));
    }
}

#[test]
fn bad_objects_and_handles_that_name_nothing_are_refused() {
    let mut other = Scene::new();
    let (geometry, object) = (other.add_geometry(square()), other.add(Object::group()).unwrap());
    let mut scene = Scene::new();
    assert_eq!(scene.add(Object::new(geometry)), Err(Error::UnknownGeometry));
    assert_eq!(scene.add(Object::group().parent(object)), Err(Error::UnknownObject));
    let transformed = |matrix: DMat4| Object::group().transform(matrix.to_cols_array_2d());
    assert!(matches!(scene.add(transformed(DMat4::NAN)), Err(Error::NotFinite { .. })));
    assert!(matches!(scene.add(transformed(shift(1.0, 2.0, 3.0).transpose())), Err(Error::Invalid { .. })));
    assert!(matches!(Ray::new([0.0; 3], [0.0; 3]), Err(Error::Invalid { .. })));
    assert!(matches!(Ray::segment([1.0; 3], [f64::NAN; 3]), Err(Error::NotFinite { .. })));
}

#[test]
fn scenes_built_in_the_same_order_give_out_the_same_handles() {
    let (mut first, mut second) = (Scene::new(), Scene::new());
    let foreign = first.add(Object::group().tag(1)).unwrap();
    assert_eq!(second.add(Object::group().tag(2)), Ok(foreign));
    assert_eq!(second.object(foreign).unwrap().tag(), 2);
}

#[test]
fn extreme_numbers_never_panic_or_give_a_non_finite_distance() {
    let values = [0.0, -0.0, 1.0, -1.0, 0.5, 1e-320, 1e-160, 1e-40, 3e38, -1e160, f64::MAX, f64::MIN];
    let random = &mut Random::new(1);
    let mut point = || [(); 3].map(|()| values[random.below(values.len())]);
    for _ in 0..300 {
        let positions: Vec<[f64; 3]> = (0..60).map(|_| point()).collect();
        let singles: Vec<[f32; 3]> = positions.iter().map(|point| point.map(|x| x as f32)).collect();
        let mut scene = scene_of(Mesh::unindexed(&positions).unwrap(), DMat4::from_scale(point().into()));
        add(&mut scene, Mesh::unindexed(&singles).unwrap(), DMat4::from_translation(point().into()));
        for ray in (0..30).filter_map(|_| Ray::new(point(), point()).ok()) {
            assert!(scene.query_world().cast_all(&ray).iter().all(|hit| hit.distance.is_finite()));
        }
    }
}
