//! Groups that are separate parts.

use pick3d::{Feature, Mesh, ObjectId, Scene, Selection, Snap, Target};

use crate::fixtures::{pixel_view, put};
use crate::scenes::reopened;

/// A flat row of four quadrilaterals, each 100 pixels wide, in two groups. They share vertices, or only positions.
fn rows(is_parted: bool) -> impl Iterator<Item = (Scene, ObjectId)> {
    let corners =
        Vec::from_iter((0..10).map(|at| [100 + 100 * (at / 2), -200 + 100 * (at % 2), 0].map(f64::from)));
    let quads = [0, 2, 4, 6].map(|at| [at, at + 2, at + 3, at + 1]);
    let apart = quads.as_flattened().iter().map(|&vertex| corners[vertex]).collect::<Vec<_>>();
    let meshes = [
        Mesh::from_polygons(&corners, quads),
        Mesh::from_polygons(&apart, [0, 4, 8, 12].map(|at| [at, at + 1, at + 2, at + 3])),
    ];
    meshes.into_iter().flat_map(move |mesh| {
        let (mesh, groups, mut scene) = (mesh.unwrap(), [9, 9, 2, 2], Scene::new());
        let id = put(
            &mut scene,
            if is_parted { mesh.with_separate_parts(&groups) } else { mesh.with_groups(&groups) }.unwrap(),
        );
        [(reopened(&scene), id), (scene, id)]
    })
}

#[test]
fn their_borders_are_feature_edges_and_end_runs() {
    let view = pixel_view();
    for is_parted in [false, true] {
        for (scene, id) in rows(is_parted) {
            let query = scene.query(&view).feature_edges(0.5).unwrap();
            let snap = |at: [f64; 2]| query.snap(at, 5.0, Snap::EDGE).unwrap();
            assert_eq!((snap([302.0, 150.0]).is_some(), snap([202.0, 150.0])), (is_parted, None));
            let geometry = scene.object(id).unwrap().picked_geometry().unwrap();
            for (x, in_part) in [(150.0, [100.0, 300.0]), (450.0, [300.0, 500.0])] {
                let Feature::Edge(ends) = snap([x, 101.0]).unwrap().feature else { panic!("no edge") };
                let span = ends.map(|vertex| geometry.position(vertex).unwrap()[0]);
                assert_eq!(span, if is_parted { in_part } else { [100.0, 500.0] });
            }
        }
    }
}

#[test]
fn no_selection_spreads_across_them() {
    for is_parted in [false, true] {
        for (scene, id) in rows(is_parted) {
            let mut second = Selection::new(Target::Face);
            second.insert(id, 1).unwrap();
            let spread =
                [second.grown(&scene), second.connected(&scene), second.flooded(&scene, 0.5).unwrap()];
            assert_eq!(spread.map(|it| it.len()), if is_parted { [2, 2, 2] } else { [3, 4, 4] });
            for target in [Target::Group, Target::Edge, Target::Vertex] {
                let mut first = Selection::new(target);
                first.insert(id, if target == Target::Group { 9 } else { 0 }).unwrap();
                assert_eq!(
                    first.connected(&scene) == Selection::all(&scene, target),
                    !is_parted,
                    "{target:?}"
                );
            }
        }
    }
}
