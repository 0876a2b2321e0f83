use std::collections::BTreeSet;

use glam::{DMat4, DVec3};
use pick3d::{Error, Mesh, Object, PathMetric, Scene, Selection, Target};
use pick3d_testkit::Random;

use crate::fixtures::{ids, scene_of, within};
use crate::models::{Faces, Model, POLYGONS, Storage};

const METRICS: [PathMetric; 2] = [PathMetric::Length, PathMetric::Steps];

/// Two nodes, and the length of the step between them.
type Link = ([u32; 2], f64);

/// The least cost, by Bellman and Ford's method. A step costs more than any length if steps count.
fn least_cost(links: &[Link], [starts, goals]: [&[u32]; 2], metric: PathMetric) -> f64 {
    let mut costs = [f64::INFINITY; 256];
    starts.iter().for_each(|&start| costs[start as usize] = 0.0);
    let toll = if metric == PathMetric::Steps { 1e4 } else { 0.0 };
    for &([a, b], length) in links.iter().cycle().take(40 * links.len()) {
        for [from, to] in [[a, b], [b, a]].map(|ends| ends.map(|end| end as usize)) {
            costs[to] = costs[to].min(costs[from] + toll + length);
        }
    }
    goals.iter().map(|&goal| costs[goal as usize]).fold(f64::INFINITY, f64::min)
}

/// Checks that the links which a path has are enough for the least cost, and that it has nothing to spare.
fn check(
    links: &[Link],
    ends: [&[u32]; 2],
    metric: PathMetric,
    has: impl Fn([u32; 2]) -> bool,
    nodes: &BTreeSet<u32>,
) {
    let least = least_cost(links, ends, metric);
    assert_eq!(nodes.is_empty(), least.is_infinite());
    let own: Vec<_> = links.iter().copied().filter(|link| has(link.0)).collect();
    assert!(nodes.is_empty() || (least_cost(&own, ends, metric) - least).abs() < 1e-8);
    for node in nodes.iter().filter(|node| !ends.iter().any(|end| end.contains(node))) {
        let others: Vec<_> = own.iter().copied().filter(|link| !link.0.contains(node)).collect();
        assert!(least_cost(&others, ends, metric) > least + 1e-8);
    }
}

#[test]
fn paths_are_as_short_in_the_world_as_any() {
    let mut random = Random::new(23);
    for round in 0..40 {
        let mut model = if round % 5 == 0 { Model::can() } else { Model::blocks(&mut random) };
        model.points.iter_mut().for_each(|point| *point += random.point(0.2));
        let transform = random.transform(5.0) * DMat4::from_scale(DVec3::new(-1.0, 5.0, 0.3));
        let stored = model.placed(POLYGONS[round % 2], transform, Object::new, None);
        let (edges, metric) = (model.edges(), METRICS[round / 2 % 2]);
        let path =
            |target, ends| Selection::shortest_path(&stored.scene, stored.object, target, ends, metric);
        let centre = |points: &[u32]| {
            let sum: DVec3 = points.iter().map(|&point| model.points[point as usize]).sum();
            transform.transform_point3(sum / points.len() as f64)
        };

        let links: Vec<_> =
            edges.keys().map(|&[a, b]| ([a, b], centre(&[a]).distance(centre(&[b])))).collect();
        let ends = [(); 2].map(|()| random.below(stored.point_of.len()) as u32);
        let vertices = path(Target::Vertex, ends).unwrap();
        let points: BTreeSet<_> =
            vertices.elements(stored.object).map(|it| stored.point_of[it as usize]).collect();
        assert_eq!(vertices.len(), stored.point_of.iter().filter(|point| points.contains(point)).count());
        let [from, to] = ends.map(|end| [stored.point_of[end as usize]]);
        check(&links, [&from, &to], metric, |link| link.iter().all(|end| points.contains(end)), &points);

        let [from, to] = [(); 2].map(|()| links[random.below(links.len())].0);
        let found = stored
            .edges(path(Target::Edge, [from, to].map(|it| stored.copies_of(&[it].into()).last().unwrap())));
        assert!(found.is_empty() || found.contains(&from) && found.contains(&to));
        check(
            &links,
            [&from, &to],
            metric,
            |link| found.contains(&link),
            &found.iter().flatten().copied().collect(),
        );

        let mut links = Vec::new();
        for (edge, faces) in &edges {
            let half = |face: u32| centre(&model.faces[face as usize]).distance(centre(edge));
            links.extend(
                faces.iter().flat_map(|&a| faces.range(..a).map(move |&b| ([a, b], half(a) + half(b)))),
            );
        }
        let [from, to] = [(); 2].map(|()| random.below(model.faces.len()) as u32);
        let faces = stored.faces(path(Target::Face, [from, to]));
        check(&links, [&[from], &[to]], metric, |link| link.iter().all(|end| faces.contains(end)), &faces);
    }
}

#[test]
fn a_path_goes_round_a_hidden_group() {
    let groups: Vec<_> = (0..9).map(|face| u32::from([1, 4].contains(&face))).collect();
    let hide = |mesh| Object::new(mesh).hidden_groups([1]);
    let grid = Model::grid([4, 4]).placed(Storage::Polygons, DMat4::IDENTITY, hide, Some(&groups));
    let path =
        |target, ends| Selection::shortest_path(&grid.scene, grid.object, target, ends, PathMetric::Length);
    assert_eq!(grid.faces(path(Target::Face, [0, 2])), [0, 3, 6, 7, 8, 5, 2].into());
    assert_eq!(grid.faces(path(Target::Face, [0, 4])), Faces::new());
    assert_eq!(path(Target::Vertex, [1, 2]), Ok(within(grid.object, Target::Vertex, [1, 5, 9, 10, 6, 2])));
}

#[test]
fn a_path_crosses_neither_a_vertex_that_is_not_finite_nor_into_another_part() {
    let mut grid = Model::grid([3, 3]);
    let path = |mesh: Mesh, ends| {
        let (scene, object) = scene_of(mesh);
        let path = Selection::shortest_path(&scene, object, Target::Vertex, ends, PathMetric::Steps);
        path.unwrap().elements(object).collect::<Vec<_>>()
    };
    let parted =
        Mesh::from_polygons(&grid.points, &grid.faces).unwrap().with_separate_parts(&[1, 2, 1, 2]).unwrap();
    assert_eq!([[3, 5], [4, 5], [3, 3]].map(|ends| path(parted.clone(), ends)), [&[][..], &[4, 5], &[3]]);
    (grid.points[4], grid.points[1]) = (DVec3::NAN, DVec3::INFINITY);
    let holed = Mesh::from_polygons(&grid.points, &grid.faces).unwrap();
    assert_eq!(
        [[3, 5], [3, 4], [4, 3]].map(|ends| path(holed.clone(), ends)),
        [&[3, 5, 6, 7, 8][..], &[], &[]]
    );
}

#[test]
fn a_path_needs_two_elements_of_an_object() {
    let grid = Model::grid([3, 3]).stored(Storage::Polygons);
    let refusal = |scene: &Scene, object, target, ends| {
        Selection::shortest_path(scene, object, target, ends, PathMetric::Length).unwrap_err()
    };
    assert_eq!(refusal(&grid.scene, ids::<2>()[1], Target::Face, [0, 1]), Error::UnknownObject);
    for (target, ends, message) in [
        (Target::Group, [0, 0], "a path must be of vertices, edges or faces"),
        (Target::Face, [4, 0], "the start of the path is not an element of the object"),
        (Target::Edge, [0, 12], "the end of the path is not an element of the object"),
    ] {
        assert_eq!(refusal(&grid.scene, grid.object, target, ends).to_string(), message);
    }
}
