//! What a selection costs follows its answer, and not its mesh.

use std::f64::consts::TAU;

use super::{Mode, PathMetric, Selection, Similarity, Target};
use crate::base::visits::visits_of;
use crate::geometry::Mesh;
use crate::scene::{Object, ObjectId, Scene};

fn scene_of(mesh: Mesh) -> (Scene, ObjectId) {
    let mut scene = Scene::new();
    let mesh = scene.add_geometry(mesh);
    let object = scene.add(Object::new(mesh)).unwrap();
    (scene, object)
}

fn one(object: ObjectId, target: Target, element: u32) -> Selection {
    let mut selection = Selection::new(target);
    selection.insert(object, element).unwrap();
    selection
}

/// The visits of each small selection on a ribbed tube of unindexed triangles, beside which lies face 0.
fn visits_on_a_tube(bands: u32) -> Vec<usize> {
    let point = |around: u32, along: u32| {
        let (sin, cos) = (f64::from(around % 16) * TAU / 16.0).sin_cos();
        let radius = 3.0 + f64::from(along % 2) / 2.0;
        [radius * cos, radius * sin, f64::from(along)]
    };
    let mut corners = vec![[9.0, 0.0, 0.0], [9.0, 1.0, 0.0], [9.0, 0.0, 1.0]];
    for (x, y) in (0..16 * bands).map(|cell| (cell % 16, cell / 16)) {
        corners.extend([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].map(|[u, v]| point(x + u, y + v)));
    }
    let groups: Vec<_> = (0..1 + 32 * bands).map(|face| face.div_ceil(32)).collect();
    let (scene, tube) = scene_of(Mesh::unindexed(&corners).unwrap().with_groups(&groups).unwrap());
    let (scene, middle) = (&scene, 1 + 32 * (bands / 2));
    let face = one(tube, Target::Face, middle);
    // The first two sides of that face: round the tube, and along it.
    let [around, along] = [0, 2].map(|side| one(tube, Target::Edge, 3 * middle + side));
    let band = along.face_loops(scene).unwrap();
    assert_eq!((band.len(), around.edge_loops(scene).unwrap().len()), (32, 32));
    let (outline, ends) = (band.outline(scene).unwrap(), [middle, middle + 100]);

    // The first flood builds the winged edges.
    face.flooded(scene, 0.5).unwrap();

    let mut visits = Vec::new();
    let mut count = |work: &dyn Fn() -> Selection| visits.push(visits_of(|| _ = work()));
    let targets = [Target::Vertex, Target::Edge, Target::Face, Target::Group];
    for from in targets {
        let selected = face.converted(scene, from, Mode::Touch);
        count(&|| selected.grown(scene).shrunk(scene));
        count(&|| one(tube, from, 0).connected(scene));
        for to in targets {
            count(&|| selected.converted(scene, to, Mode::Enclose));
        }
    }
    for metric in [PathMetric::Length, PathMetric::Steps] {
        for (target, each) in [(Target::Vertex, 3), (Target::Edge, 3), (Target::Face, 1)] {
            count(&|| {
                Selection::shortest_path(scene, tube, target, ends.map(|it| it * each), metric).unwrap()
            });
        }
    }
    count(&|| face.flooded(scene, 0.5).unwrap());
    count(&|| around.edge_loops(scene).unwrap());
    count(&|| along.edge_rings(scene).unwrap());
    count(&|| one(tube, Target::Edge, 3).boundary_loops(scene).unwrap());
    count(&|| band.outline(scene).unwrap());
    count(&|| outline.inner_region(scene).unwrap());
    count(&|| band.sharp_edges(scene, 0.5).unwrap());
    count(&|| band.non_manifold_edges(scene).unwrap());
    count(&|| face.similar(scene, Similarity::Group).unwrap());
    visits
}

#[test]
fn a_small_selection_costs_no_more_on_a_mesh_ten_times_as_large() {
    let [small, large] = [200, 2000].map(visits_on_a_tube);
    for (case, (small, large)) in small.into_iter().zip(large).enumerate() {
        assert!(large <= small + small / 4 && large < 32_000, "case {case}: from {small} to {large}");
    }
}

#[test]
fn the_hub_of_a_fan_and_a_large_polygon_are_not_gone_through_for_each_neighbour() {
    let [small, large] = [200, 2000].map(|count: u32| {
        let rim =
            (0..count).map(|at| (f64::from(at) * TAU / f64::from(count)).sin_cos()).map(|(y, x)| [x, y, 0.0]);
        let points: Vec<_> = rim.chain([[0.0, 0.0, 1.0]]).collect();
        let slope = (0..count).map(|at| vec![at, (at + 1) % count, count]);
        let (scene, cone) =
            scene_of(Mesh::from_polygons(&points, slope.chain([(0..count).rev().collect()])).unwrap());
        let (scene, edges) = (&scene, Selection::all(&scene, Target::Edge));
        let finds = [
            Selection::edge_loops,
            Selection::edge_rings,
            Selection::boundary_loops,
            Selection::inner_region,
            Selection::non_manifold_edges,
        ];
        visits_of(|| {
            finds.into_iter().for_each(|find| _ = find(&edges, scene).unwrap());
            Selection::all(scene, Target::Face).outline(scene).unwrap();
            Selection::shortest_path(scene, cone, Target::Face, [0, count / 2], PathMetric::Length).unwrap();
        })
    });
    assert!(large <= 12 * small, "from {small} to {large}");
}
