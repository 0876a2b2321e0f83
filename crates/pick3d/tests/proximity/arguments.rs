//! Bad input, and batches.

use pick3d::*;
use pick3d_testkit::Random;

use crate::ANY;
use crate::fixtures::{cloud, down, put, random_scene, square};

#[test]
fn bad_arguments_are_named() {
    let mut scene = Scene::new();
    let (kept, removed) = (put(&mut scene, square()), put(&mut scene, square()));
    scene.remove(removed).unwrap();
    let (query, ray) = (scene.query_world(), down(0.0, 0.0));
    let points = [[0.0; 3], [f64::NAN; 3]];
    let refusals = [
        (query.sweep(&ray, -1.0).err(), "the radius must be zero or more"),
        (query.sweep(&ray, ANY).err(), "the radius is not finite"),
        (query.sweep_cone(&ray, 0.0, 1.6).err(), "the half angle must be less than a right angle"),
        (query.nearest(points[1], ANY).err(), "the point is not finite"),
        (query.nearest_points(points[0], 1, f64::NAN).err(), "the limit must be zero or more"),
        (query.distance(kept, kept, ANY).err(), "the two objects must be different"),
        (query.distance(kept, removed, ANY).err(), "the object is not in this scene"),
        (query.distance_batch(&[[kept, kept]], ANY).err(), "row 0: the two objects must be different"),
        (
            query.nearest_into(points[..].into(), ANY, HitColumns::default()).err(),
            "row 1: the point is not finite",
        ),
    ];
    for (error, message) in refusals {
        assert_eq!(error.unwrap().to_string(), message);
    }
    assert!(matches!(query.sweep(&ray, -1.0), Err(Error::Invalid { what: "the radius", .. })));
    assert_eq!(Scene::new().query_world().nearest([0.0; 3], ANY), Ok(None));
}

/// The distance and the element of each row that a batch fills.
fn rows(count: usize, batch: impl FnOnce(HitColumns<'_>) -> Result<(), Error>) -> Vec<(f64, u32)> {
    let (mut distances, mut faces, mut vertices) = (vec![0.0; count], vec![0; count], vec![0; count]);
    let mut columns = HitColumns::default();
    (columns.distance, columns.face, columns.vertex) =
        (Some(&mut distances[..]), Some(&mut faces[..]), Some(&mut vertices[..]));
    batch(columns).unwrap();
    (0..count).map(|row| (distances[row], faces[row].min(vertices[row]))).collect()
}

#[test]
fn batches_give_what_single_queries_do() {
    let mut random = Random::new(1);
    let (mut scene, _) = random_scene(&mut random, 6);
    let [dots, points, dirs] =
        [200, 600, 600].map(|count| (0..count).map(|_| random.point(4.0).to_array()).collect::<Vec<_>>());
    put(&mut scene, cloud(&dots));
    let (query, strided) = (scene.query_world(), Strided::from(&points[..]));
    let row = |hit: Option<ProximityHit>| {
        hit.map_or((ANY, u32::MAX), |hit| (hit.distance, hit.face.or(hit.vertex).unwrap()))
    };

    let singles = points.iter().map(|&point| row(query.nearest(point, 0.5).unwrap()));
    assert!(singles.eq(rows(600, |columns| query.nearest_into(strided, 0.5, columns))));

    let lists = points.iter().map(|&point| query.nearest_points(point, 3, 1.2).unwrap());
    let singles = lists.flat_map(|list| [0, 1, 2].map(|at| row(list.get(at).copied())));
    assert!(singles.eq(rows(1800, |columns| query.nearest_points_into(strided, 3, 1.2, columns))));

    let rays =
        points.iter().zip(&dirs).map(|(&from, &dir)| Ray::new(from, dir).unwrap().with_length(2.0).unwrap());
    let singles = rays.map(|ray| row(query.sweep_cone(&ray, 0.1, 0.1).unwrap()));
    assert!(singles.eq(rows(600, |columns| query.sweep_cone_into(
        strided,
        dirs[..].into(),
        2.0,
        0.1,
        0.1,
        columns
    ))));
}
