//! The order of the kinds for measuring, perpendiculars, what hides them, and the curves that snaps are on.

use std::f64::consts::TAU;

use glam::{DMat4, DVec3, dvec2};
use pick3d::intersect::Plane;
use pick3d::{Cull, Error, Feature, Geometry, Mesh, QuerySettings, Scene, Selection, Snap, Target};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::*;
use crate::outlines::*;

/// From 0, 0 to 4, 3, with a vertex that splits its lower side and another in its middle.
fn plate() -> Mesh {
    let corners =
        [[0.0, 0.0], [1.0, 0.0], [4.0, 0.0], [4.0, 3.0], [0.0, 3.0], [2.0, 1.5]].map(|[x, y]| [x, y, 0.0]);
    Mesh::new(&corners, &[[0, 1, 5], [1, 2, 5], [2, 3, 5], [3, 4, 5], [4, 0, 5]]).unwrap()
}

#[test]
fn kinds_come_in_their_order_and_bring_feature_edges() {
    let (view, mut scene) = (top_view(), scene_of(plate(), DMat4::IDENTITY));
    put(&mut scene, closed_wire(&polygon([4.0, 0.0], 1.0, 24)));
    put(&mut scene, wire(&[[3.0, -1.03, -1.0], [5.0, 0.97, -1.0]]));
    put(&mut scene, wire(&[[3.0, -0.05, -2.0], [5.0, -0.05, -2.0]]));
    let query = scene.query(&view).perpendicular_from([9.0, 0.05, 0.0]).unwrap();
    let kinds = [
        Snap::VERTEX,
        Snap::CORNER,
        Snap::INTERSECTION,
        Snap::CENTER,
        Snap::MIDPOINT,
        Snap::APPARENT_INTERSECTION,
        Snap::PERPENDICULAR,
        Snap::EDGE,
        Snap::FACE,
    ];
    let near = |kinds| snap_near(query, &view, [4.0, 0.0, 0.0], kinds).unwrap();
    for first in 0..kinds.len() {
        let rest = kinds[first..].iter().fold(kinds[first], |all, &kind| all | kind);
        assert_eq!(near(rest), near(kinds[first]), "{first}");
    }
    let on_diagonal = |kinds| snap_near(query, &view, [1.0, 2.25, 0.0], kinds);
    assert!(on_diagonal(Snap::EDGE).is_some() && on_diagonal(Snap::EDGE | Snap::CORNER).is_none());
}

#[test]
fn perpendiculars_agree_with_brute_force() {
    let (random, view, mut count) = (&mut Random::new(1), top_view(), 0);
    for _ in 0..20 {
        let (transform, from) = (random.transform(2.0), random.point(3.0));
        let scene = scene_of(mesh(&meshes::cube(3)), transform);
        let settings =
            QuerySettings::new().x_ray().feature_edges(0.01).unwrap().perpendicular_from(from).unwrap();
        let found = snap_everywhere(scene.query(&view).settings(&settings).unwrap(), Snap::PERPENDICULAR);
        let corner = |bits: u32| {
            transform.transform_point3([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }).into())
        };
        let edges = (0..8)
            .flat_map(|a| [1, 2, 4].into_iter().filter(move |bit| a & bit == 0).map(move |bit| [a, a | bit]));
        let feet = edges.map(|ends| ends.map(corner)).filter_map(|[a, b]| {
            let fraction = (from - a).dot(b - a) / a.distance_squared(b);
            (0.0..=1.0).contains(&fraction).then(|| a.lerp(b, fraction))
        });
        let feet: Vec<DVec3> = feet.filter(|foot| foot.abs().max_element() < 10.0).collect();
        assert_eq!(found.len(), feet.len());
        assert!(feet.iter().all(|foot| found.iter().any(|it| foot.distance(it.point.into()) < 1e-9)));
        count += feet.len();
    }
    assert!(count > 30, "{count}");
}

#[test]
fn a_circle_has_a_perpendicular_from_every_direction() {
    let (view, scene) = (top_view(), scene_of(closed_wire(&polygon([0.0; 2], 1.0, 60)), DMat4::IDENTITY));
    for step in 0..50 {
        let direction = glam::DVec2::from_angle(f64::from(step)).extend(0.0);
        let query = scene.query(&view).perpendicular_from(direction * 9.0).unwrap();
        let found = snap_near(query, &view, direction.into(), Snap::PERPENDICULAR).unwrap();
        assert_near(found.point, direction, TAU / 120.0);
    }
}

#[test]
fn a_perpendicular_needs_a_finite_start() {
    let (view, scene) = (top_view(), Scene::new());
    let (query, kinds) = (scene.query(&view), Snap::VERTEX | Snap::PERPENDICULAR);
    assert!(matches!(query.snap([0.0; 2], 8.0, kinds), Err(Error::Invalid { what: "a perpendicular", .. })));
    assert!(matches!(
        query.snap_all([0.0; 2], 8.0, kinds),
        Err(Error::Invalid { what: "a perpendicular", .. })
    ));
    assert!(matches!(query.perpendicular_from([f64::NAN; 3]), Err(Error::NotFinite { .. })));
}

#[test]
fn what_is_hidden_culled_filtered_or_cut_away_is_not_found() {
    let view = top_view();
    let cases = [
        (Snap::CORNER, [2.0, 0.0, 0.0]),
        (Snap::INTERSECTION, [2.0, 0.0, 0.0]),
        (Snap::CENTER, [0.0; 3]),
        (Snap::CENTER, [2.0, 0.0, 0.0]),
        (Snap::PERPENDICULAR, [0.0, 3_f64.sqrt(), 0.0]),
    ];
    let points: Vec<_> = polygon([0.0; 2], 2.0, 6).iter().map(|point| point.extend(0.0)).collect();
    let hexagon = Mesh::from_polygons(&points, [[5, 4, 3, 2, 1, 0]]).unwrap().with_groups(&[7]).unwrap();
    for (kind, near) in cases {
        let finds = |query: pick3d::Query| {
            snap_near(query.perpendicular_from([0.0, 9.0, 0.0]).unwrap(), &view, near, kind).is_some()
        };
        let mut scene = Scene::new();
        let object = put(&mut scene, hexagon.clone());
        assert!(finds(scene.query(&view)), "{kind:?}");
        assert!(!finds(scene.query(&view).cull(Cull::Back)), "{kind:?}");
        assert!(!finds(scene.query(&view).filter_elements(&|_, _| false)), "{kind:?}");
        assert!(!finds(scene.query(&view).accept(&|_| false)), "{kind:?}");
        scene.set_sections(&[Plane::new([0.0, 0.0, 1.0], [0.0, 0.0, 1.0]).unwrap()]);
        assert!(!finds(scene.query(&view).x_ray()), "{kind:?}");
        scene.set_sections(&[]);
        add(&mut scene, square(), shift(0.0, 0.0, 1.0) * scale(9.0, 9.0, 1.0));
        assert!(!finds(scene.query(&view)) && finds(scene.query(&view).x_ray()), "{kind:?}");
        scene.object_mut(object).unwrap().set_hidden_groups([7]);
        assert!(!finds(scene.query(&view).x_ray()), "{kind:?}");
    }
}

#[test]
fn corners_follow_moved_vertices() {
    let (view, mut scene) = (top_view(), Scene::new());
    let line = scene.add_geometry(wire(&[[-2.0, 0.0, 0.0], [0.0; 3], [2.0, 0.0, 0.0]]));
    scene.add(pick3d::Object::new(line)).unwrap();
    assert_eq!(snap_everywhere(scene.query(&view), Snap::CORNER).len(), 2);
    scene.set_vertices(line, 1, &[[0.0, 1.0, 0.0]]).unwrap();
    assert_eq!(snap_everywhere(scene.query(&view), Snap::CORNER).len(), 3);
}

#[test]
fn a_snap_gives_its_edge_run_or_arc() {
    let (view, mut scene) = (top_view(), Scene::new());
    let plate = add(&mut scene, plate(), shift(1.0, 1.0, 0.0));
    let slot =
        [arc([-3.0, -4.0], 1.0, [-90.0, 90.0], 12), arc([-6.0, -4.0], 1.0, [90.0, 270.0], 12)].concat();
    put(&mut scene, prism(&slot));
    put(&mut scene, prism(&polygon([5.0, -5.0], 2.0, 6)));
    let curves = |near, kinds| {
        let curves = snap_near(scene.query(&view), &view, near, kinds).unwrap().curves(&scene);
        let mut each: Vec<_> = curves
            .iter()
            .map(|it| ((it.length * 1e3).round() / 1e3, it.points.len(), it.edges.len()))
            .collect();
        each.sort_by(|a, b| a.partial_cmp(b).unwrap());
        each
    };
    let (features, half_turn) = (Snap::CORNER | Snap::EDGE, (500.0 * TAU).round() / 1e3);
    assert_eq!(curves([3.0, 1.0, 0.0], Snap::EDGE), [(3.0, 2, 1)]);
    assert_eq!(curves([3.0, 1.0, 0.0], features), [(4.0, 2, 2)]);
    assert_eq!(curves([1.0, 1.0, 0.0], features), [(3.0, 2, 1), (4.0, 2, 2)]);
    assert_eq!(curves([2.0, 1.0, 0.0], Snap::VERTEX), [(4.0, 2, 2)]);
    assert_eq!(curves([3.0, 3.0, 0.0], Snap::FACE), []);
    assert_eq!(curves([-2.0, -4.0, 0.0], features), [(half_turn, 13, 12)]);
    assert_eq!(curves([5.0, -5.0 + 3_f64.sqrt(), 0.0], features), [(2.0, 2, 1)]);
    assert_eq!(curves([5.0, -5.0, 0.0], Snap::CENTER)[0].1, 7);

    let found = snap_near(scene.query(&view), &view, [3.0, 1.0, 0.0], features).unwrap();
    let side = found.curves(&scene).remove(0);
    assert!(side.points.contains(&[1.0, 1.0, 0.0]) && side.points.contains(&[5.0, 1.0, 0.0]));
    let mut selection = Selection::new(Target::Edge);
    side.edges.iter().for_each(|&edge| _ = selection.insert(plate, edge).unwrap());
    assert!(selection.contains(plate, found.element(&scene, Target::Edge).unwrap()));
    scene.remove(plate).unwrap();
    assert_eq!(found.curves(&scene), []);
}

#[test]
fn every_feature_snap_on_an_unwelded_mesh_names_the_edge_that_it_is_on() {
    let cube = meshes::cube(3);
    let corners: Vec<DVec3> = (0..cube.indices.len()).flat_map(|face| cube.corners(face)).collect();
    let geometry = Geometry::from(Mesh::unindexed(&corners).unwrap());
    let (view, scene) = (top_view(), scene_of(geometry.clone(), DMat4::IDENTITY));
    let query =
        scene.query(&view).x_ray().feature_edges(0.5).unwrap().perpendicular_from([0.1, 0.2, 0.3]).unwrap();
    for (kinds, count) in
        [(Snap::MIDPOINT | Snap::EDGE, 24), (Snap::CORNER | Snap::MIDPOINT | Snap::PERPENDICULAR, 32)]
    {
        let found = snap_everywhere(query, kinds);
        assert_eq!(found.len(), count);
        for snapped in found {
            let edge = snapped.element(&scene, Target::Edge).unwrap();
            let [a, b] = geometry.edge(edge).unwrap().map(|vertex| corners[vertex as usize]);
            assert!(
                a.distance(snapped.point.into()) + b.distance(snapped.point.into()) < a.distance(b) + 1e-12
            );
            let curves = snapped.curves(&scene);
            assert!(curves.iter().any(|curve| curve.edges.contains(&edge)));
            assert!(curves.iter().all(|curve| (curve.length, curve.edges.len()) == (2.0, 6)), "{curves:?}");
        }
    }
}

#[test]
fn separate_parts_have_their_own_corners_and_a_hidden_group_ends_a_run() {
    let points = [0.0, 2.0, 5.0].map(|x| [dvec2(x, 0.0).extend(0.0), dvec2(x, 1.0).extend(0.0)]).concat();
    let (view, strip) = (top_view(), Mesh::from_polygons(&points, [[0, 2, 3, 1], [2, 4, 5, 3]]).unwrap());
    let length = |scene: &Scene| {
        snap_near(scene.query(&view), &view, [3.0, 0.0, 0.0], Snap::CORNER | Snap::EDGE)
            .unwrap()
            .curves(scene)[0]
            .length
    };
    let corner = |scene: &Scene| {
        snap_near(scene.query(&view), &view, [2.0, 0.0, 0.0], Snap::CORNER).map(|it| it.feature)
    };

    let parts = scene_of(strip.clone().with_separate_parts(&[0, 1]).unwrap(), DMat4::IDENTITY);
    assert!(matches!(corner(&parts), Some(Feature::Corner { vertex: Some(2), .. })));
    assert_eq!(length(&parts), 3.0);
    let query = parts.query(&view).feature_edges(0.5).unwrap();
    assert_eq!(
        snap_near(query, &view, [3.5, 0.0, 0.0], Snap::MIDPOINT).unwrap().feature,
        Feature::Midpoint([2, 4])
    );

    let mut groups = Scene::new();
    let object = put(&mut groups, strip.with_groups(&[0, 1]).unwrap());
    assert_eq!((corner(&groups), length(&groups)), (None, 5.0));
    groups.object_mut(object).unwrap().set_hidden_groups([0]);
    assert_eq!(length(&groups), 3.0);
}
