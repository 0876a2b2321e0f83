use pick3d::{Accuracy, Error, Geometry, Marker, Object, PointCloud, Polylines, Ray, Scene};

const POINTS: [[f64; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 0.0, 1e-300], [f64::NAN; 3]];

#[test]
fn lines_number_each_segment_once() {
    let lines = Geometry::from(Polylines::new(&POINTS, [&[2, 1, 1, 0][..], &[], &[3], &[1, 2, 3]]).unwrap());
    assert!((0..).map_while(|edge| lines.edge(edge)).eq([[0, 1], [1, 2], [2, 3]]));
    assert_eq!((lines.vertex_count(), lines.edge_count(), lines.face_count()), (4, 3, 0));
    assert_eq!((lines.position(2), lines.position(4)), (Some(POINTS[2]), None));
}

#[test]
fn bad_lines_and_markers_are_refused() {
    let error = Polylines::new(&POINTS, [[0, 1], [1, 4]]).unwrap_err();
    assert!(matches!(error, Error::VertexOutOfRange { element: 1, vertex: 4, .. }));
    assert!([-1.0, f64::NAN, f64::INFINITY].iter().all(|&radius| Marker::new(radius).is_err()));
}

#[test]
fn rays_pass_through_points_and_lines_which_still_have_bounds() {
    let kinds: [(Geometry, f64); 3] = [
        (PointCloud::new(&POINTS).unwrap().into(), 1.0),
        (Polylines::new(&POINTS, [[0, 1, 2, 3]]).unwrap().into(), 1.0),
        (Marker::new(5.0).unwrap().into(), 0.0),
    ];
    let ray = Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0]).unwrap();
    for (geometry, reach) in kinds {
        for depth in [1.0, 0.0] {
            let mut scene = Scene::new();
            let id = scene.add_geometry(geometry.clone());
            let transform = glam::DMat4::from_scale([2.0, 1.0, depth].into()).to_cols_array_2d();
            scene.add(Object::new(id).transform(transform)).unwrap();
            assert_eq!(scene.bounds().unwrap().max()[..2], [2.0 * reach, reach]);
            for accuracy in [Accuracy::Exact, Accuracy::BoundingBox, Accuracy::BoundingSphere] {
                assert!(scene.query_world().accuracy(accuracy).cast(&ray).is_none());
            }
        }
    }
}
