use std::collections::BTreeSet;

use glam::DVec3;
use pick3d::{Adjacency, Geometry, Mesh, Mode, Object, PointCloud, Polylines, Scene, Selection, Target};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::{ELEMENTS, TARGETS, ids, scene_of, selection, within};
use crate::models::Model;

type Set = BTreeSet<u32>;

/// Random polygons on a lattice so small that some vertices coincide, with some that no face uses.
struct Tangle {
    points: Vec<[f64; 3]>,
    faces: Vec<Vec<u32>>,
    edges: Vec<[u32; 2]>,
}

fn sides(face: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    let ends = face.iter().zip(face.iter().cycle().skip(1));
    ends.filter(|(a, b)| a != b).map(|(&a, &b)| [a.min(b), a.max(b)])
}

impl Tangle {
    fn new(random: &mut Random) -> Self {
        let points = (0..80).map(|_| random.point(2.5).round().to_array()).collect();
        let mut face = |_| (0..3 + random.below(4)).map(|_| random.below(80) as u32).collect();
        let faces: Vec<Vec<u32>> = (0..12).map(&mut face).collect();
        let edges: BTreeSet<_> = faces.iter().flat_map(|face| sides(face)).collect();
        Self { points, faces, edges: edges.into_iter().collect() }
    }

    fn mesh(&self) -> Mesh {
        Mesh::from_polygons(&self.points, &self.faces).unwrap()
    }

    fn all(&self, target: Target) -> std::ops::Range<u32> {
        let count = match target {
            Target::Face => self.faces.len(),
            Target::Edge => self.edges.len(),
            _ => self.points.len(),
        };
        0..count as u32
    }

    fn vertices(&self, target: Target, element: u32) -> Vec<u32> {
        match target {
            Target::Face => self.faces[element as usize].clone(),
            Target::Edge => self.edges[element as usize].into(),
            _ => vec![element],
        }
    }

    fn meet(&self, (from, a): (Target, u32), (to, b): (Target, u32)) -> bool {
        match (from, to) {
            _ if from == to => a == b,
            (Target::Face, Target::Edge) => {
                sides(&self.faces[a as usize]).any(|side| side == self.edges[b as usize])
            }
            (_, Target::Vertex) => self.vertices(from, a).contains(&b),
            _ => self.meet((to, b), (from, a)),
        }
    }

    fn are_neighbours(&self, target: Target, a: u32, b: u32) -> bool {
        let same = |a: u32, b: u32| self.points[a as usize] == self.points[b as usize];
        let joins = |&[c, d]: &[u32; 2]| same(a, c) && same(b, d) || same(a, d) && same(b, c);
        let theirs = self.vertices(target, b);
        self.vertices(target, a).iter().any(|&a| theirs.iter().any(|&b| same(a, b)))
            || target == Target::Vertex && self.edges.iter().any(joins)
    }

    fn grown(&self, target: Target, set: &Set) -> Set {
        self.all(target).filter(|&a| set.iter().any(|&b| self.are_neighbours(target, a, b))).collect()
    }

    fn some(&self, target: Target, random: &mut Random) -> Set {
        let share = [0.05, 0.5, 0.95, 1.0][random.below(4)];
        self.all(target).filter(|_| random.chance(share)).collect()
    }
}

#[test]
fn edges_are_the_sorted_sides_of_faces() {
    let mut random = Random::new(5);
    for _ in 0..100 {
        let tangle = Tangle::new(&mut random);
        let geometry = Geometry::from(tangle.mesh());
        assert_eq!((0..).map_while(|edge| geometry.edge(edge)).collect::<Vec<_>>(), tangle.edges);
    }
}

#[test]
fn adjacency_agrees_with_trying_every_pair() {
    let mut random = Random::new(10);
    for round in 0..18 {
        let (tangle, is_welded) = (Tangle::new(&mut random), round % 2 == 1);
        let geometry = match round % 3 {
            0 => Geometry::from(Polylines::new(&tangle.points, &tangle.edges).unwrap()),
            _ => tangle.mesh().into(),
        };
        let adjacency = if is_welded { geometry.adjacency().welded() } else { geometry.adjacency() };
        let name = |vertex: u32| {
            let same = |&other: &u32| tangle.points[other as usize] == tangle.points[vertex as usize];
            (0..vertex).find(same).filter(|_| is_welded).unwrap_or(vertex)
        };
        let ends = |[a, b]: [u32; 2]| Set::from([name(a), name(b)]);
        let edges_on = |on: [u32; 2]| {
            let is_on = |&edge: &u32| ends(on).len() == 2 && ends(tangle.edges[edge as usize]) == ends(on);
            tangle.all(Target::Edge).filter(is_on).collect::<Vec<_>>()
        };
        let faces_where = |has: &dyn Fn(&[u32]) -> bool| {
            Vec::from_iter(
                (0..geometry.face_count() as u32).filter(|&face| has(&tangle.faces[face as usize])),
            )
        };
        for vertex in tangle.all(Target::Vertex) {
            let is_it = |&other: &u32| name(other) == name(vertex);
            let at = tangle.edges.iter().filter(|it| it.iter().any(is_it));
            let edges: Set = at.filter_map(|&it| edges_on(it).first().copied()).collect();
            assert_eq!(adjacency.vertex_edges(vertex), Vec::from_iter(edges));
            assert_eq!(adjacency.vertex_faces(vertex), faces_where(&|face| face.iter().any(is_it)));
            assert_eq!(adjacency.coincident_vertices(vertex), Vec::from_iter((0..80).filter(is_it)));
        }
        for (edge, &on) in (0..).zip(&tangle.edges) {
            let copies = Vec::from_iter(Set::from_iter(edges_on(on).into_iter().chain([edge])));
            let has_one = |face: &[u32]| {
                sides(face).any(|side| copies.iter().any(|&it| tangle.edges[it as usize] == side))
            };
            assert_eq!(adjacency.edge_faces(edge), faces_where(&has_one));
            assert_eq!(adjacency.coincident_edges(edge), copies);
        }
        for (face, given) in (0..geometry.face_count() as u32).zip(&tangle.faces) {
            let (corners, given) =
                (adjacency.face_vertices(face), Vec::from_iter(given.iter().map(|&it| name(it))));
            let steps = |face: &[u32]| {
                let mut steps =
                    Vec::from_iter(face.repeat(2).windows(2).take(face.len()).map(<[u32]>::to_vec));
                steps.sort();
                steps
            };
            assert_eq!(steps(&corners), steps(&given));
            assert!(adjacency.face_edges(face).into_iter().eq(sides(&corners).map(|side| edges_on(side)[0])));
        }
        for nothing in [500, u32::MAX] {
            let lists = [
                Adjacency::face_vertices,
                Adjacency::face_edges,
                Adjacency::edge_faces,
                Adjacency::vertex_edges,
                Adjacency::vertex_faces,
                Adjacency::coincident_vertices,
                Adjacency::coincident_edges,
            ];
            assert!(lists.iter().all(|list| list(&adjacency, nothing).is_empty()));
        }
    }
}

#[test]
fn a_convex_face_starts_at_its_first_corner_and_a_keyhole_keeps_its_order() {
    let can = Model::can();
    let geometry = Geometry::from(Mesh::from_polygons(&can.points, &can.faces).unwrap());
    assert!((0..).zip(&can.faces).all(|(face, given)| geometry.adjacency().face_vertices(face) == *given));

    let keyhole = [0, 3, 15, 12, 0, 5, 9, 10, 6, 5];
    let geometry = Geometry::from(Mesh::from_polygons(&Model::grid([4, 4]).points, [keyhole]).unwrap());
    assert!(keyhole.repeat(2).windows(10).any(|it| it == geometry.adjacency().face_vertices(0)));
}

#[test]
fn welded_adjacency_keeps_separate_parts_apart() {
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    let mesh = Mesh::unindexed(&[a, b, c, a, c, d, c, b, a]).unwrap();
    let geometry = Geometry::from(mesh.with_separate_parts(&[4, 4, 5]).unwrap());
    let adjacency = geometry.adjacency().welded();
    assert_eq!([0, 8].map(|vertex| adjacency.coincident_vertices(vertex)), [&[0, 3][..], &[8]]);
    assert_eq!(adjacency.edge_faces(geometry.edge_between([0, 2]).unwrap()), [0, 1]);
    assert_eq!((adjacency.vertex_faces(6), adjacency.face_vertices(2)), (vec![2], vec![6, 7, 8]));
}

#[test]
fn growing_shrinking_and_connecting_agree_with_trying_every_pair() {
    let mut random = Random::new(6);
    for target in ELEMENTS.repeat(30) {
        let tangle = Tangle::new(&mut random);
        let (scene, object) = scene_of(tangle.mesh());
        let set = tangle.some(target, &mut random);
        let selected = within(object, target, set.clone());
        let rest = tangle.all(target).filter(|element| !set.contains(element)).collect();
        let mut reached = set.clone();
        while let Some(more) = Some(tangle.grown(target, &reached)).filter(|more| *more != reached) {
            reached = more;
        }
        assert_eq!(selected.grown(&scene), within(object, target, tangle.grown(target, &set)));
        assert_eq!(selected.shrunk(&scene), within(object, target, &set - &tangle.grown(target, &rest)));
        assert_eq!(selected.connected(&scene), within(object, target, reached));
    }
}

#[test]
fn conversions_agree_with_trying_every_pair() {
    let mut random = Random::new(7);
    for from in ELEMENTS.repeat(30) {
        let tangle = Tangle::new(&mut random);
        let (scene, object) = scene_of(tangle.mesh());
        let set = tangle.some(from, &mut random);
        let selected = within(object, from, set.clone());
        for mode in [Mode::Touch, Mode::Enclose] {
            let is_taken = |met: Set| !met.is_disjoint(&set) && (mode == Mode::Touch || met.is_subset(&set));
            for to in ELEMENTS {
                let met = |b| tangle.all(from).filter(|&a| tangle.meet((from, a), (to, b))).collect();
                let expected = within(object, to, tangle.all(to).filter(|&b| is_taken(met(b))));
                assert_eq!(selected.converted(&scene, to, mode), expected, "{from:?} to {to:?}, {mode:?}");
            }
            let objects = selected.converted(&scene, Target::Object, mode);
            assert_eq!(objects.contains_object(object), is_taken(tangle.all(from).collect()));
            let everything = within(object, from, tangle.all(from).filter(|_| !objects.is_empty()));
            assert_eq!(objects.converted(&scene, from, mode), everything);
        }
    }
}

#[test]
fn a_small_selection_of_a_large_mesh_gives_what_a_pass_over_a_small_one_does() {
    let mut random = Random::new(11);
    let targets = [Target::Face, Target::Edge, Target::Vertex, Target::Group];
    for round in 0..48 {
        let mut tangle = Tangle::new(&mut random);
        let mut groups: Vec<_> = (0..12).map(|_| random.below(4) as u32).collect();
        let [(small, object), (large, _)] = [13, 1500].map(|count| {
            tangle.points.resize(80 + 4 * count, [9.0; 3]);
            tangle.faces.resize(count, vec![80; 3]);
            groups.resize(count, 99);
            match round / 4 % 3 {
                0 => scene_of(tangle.mesh().with_groups(&groups).unwrap()),
                1 => scene_of(tangle.mesh().with_separate_parts(&groups).unwrap()),
                _ => scene_of(Polylines::new(&tangle.points, &tangle.edges).unwrap()),
            }
        });
        let (from, share) = (targets[round % 4], random.between(0.0, 1.2));
        let count = if from == Target::Face { 12 } else { 80 };
        let selected = within(object, from, (0..count).filter(|_| random.chance(share)));
        for change in [Selection::grown, Selection::shrunk, Selection::connected] {
            assert_eq!(change(&selected, &large), change(&selected, &small));
        }
        for (to, mode) in targets.into_iter().flat_map(|to| [(to, Mode::Touch), (to, Mode::Enclose)]) {
            assert_eq!(selected.converted(&large, to, mode), selected.converted(&small, to, mode));
        }
    }
}

#[test]
fn a_flood_agrees_with_comparing_normals_in_the_world() {
    let mut random = Random::new(8);
    for seed in 0..20 {
        let (ball, transform) = (meshes::bumpy_ball(3, seed), random.transform(5.0));
        let faces = 0..ball.indices.len();
        let soup: Vec<_> = faces.clone().flat_map(|face| ball.corners(face)).collect();
        let mut scene = Scene::new();
        let mesh = scene.add_geometry(Mesh::unindexed(&soup).unwrap());
        let object = scene.add(Object::new(mesh).transform(transform.to_cols_array_2d())).unwrap();

        let normal = |face| {
            let [a, b, c] = ball.corners(face).map(|corner| transform.transform_point3(corner));
            DVec3::cross(b - a, c - a)
        };
        let (angle, mut reached) = (random.between(0.1, 0.6), vec![random.below(faces.len())]);
        let flooded = within(object, Target::Face, [reached[0] as u32]).flooded(&scene, angle).unwrap();
        let flows = |a: usize, b: usize| {
            ball.indices[a].iter().filter(|vertex| ball.indices[b].contains(vertex)).count() == 2
                && normal(a).angle_between(normal(b)) <= angle
        };
        while let Some(next) =
            faces.clone().find(|b| !reached.contains(b) && reached.iter().any(|&a| flows(a, *b)))
        {
            reached.push(next);
        }
        assert_eq!(flooded, within(object, Target::Face, reached.into_iter().map(|face| face as u32)));
    }
}

#[test]
fn a_flood_crosses_a_sliver_but_does_not_leak_through_one_or_past_a_fin() {
    let flooded = |height: f64, more: &[[u32; 3]]| {
        let points =
            [[0.0; 3], [1.0, 0.0, 0.0], [3.0, 0.0, 0.0], [1.0, 1.0, 0.0], [2.0, -2.0, height], [1.0; 3]];
        let faces = [&[[0, 4, 2], [0, 2, 1], [0, 1, 3], [1, 2, 3]], more].concat();
        let (scene, object) = scene_of(Mesh::new(&points, &faces).unwrap());
        within(object, Target::Face, [2]).flooded(&scene, 0.0).unwrap().elements(object).collect::<Vec<_>>()
    };
    assert_eq!(flooded(0.0, &[]), [0, 1, 2, 3]);
    assert_eq!(flooded(1.0, &[]), [2, 3]);
    assert_eq!(flooded(1.0, &[[1, 3, 5]]), [2]);
}

#[test]
fn a_flood_among_slivers_is_the_same_near_its_seeds_as_in_one_pass() {
    let mut random = Random::new(12);
    for _ in 0..200 {
        // So few points in line make many slivers.
        let points: Vec<_> = (0..12).map(|at| [at % 6, at / 6, at / 10].map(f64::from)).collect();
        let mut face = |_| (0..3 + random.below(5) / 4).map(|_| random.below(12) as u32).collect();
        let mut faces: Vec<Vec<u32>> = (0..14).map(&mut face).collect();
        faces.resize(100, vec![0; 3]);
        let (scene, object) = scene_of(Mesh::from_polygons(&points, &faces).unwrap());
        let flooded = |seed: u32, ballast: std::ops::Range<u32>| {
            let seeds = within(object, Target::Face, ballast.chain([seed]));
            Vec::from_iter(seeds.flooded(&scene, 3.0).unwrap().elements(object).filter(|&face| face < 14))
        };
        (0..14).for_each(|seed| assert_eq!(flooded(seed, 0..0), flooded(seed, 14..100)));
    }
}

#[test]
fn a_flood_needs_faces_and_an_angle() {
    let scene = Scene::new();
    assert!(Selection::new(Target::Edge).flooded(&scene, 0.5).is_err());
    assert!(
        [-0.1, f64::NAN].iter().all(|&angle| Selection::new(Target::Face).flooded(&scene, angle).is_err())
    );
}

#[test]
fn what_the_scene_lacks_is_left_out() {
    let (scene, object) = scene_of(Tangle::new(&mut Random::new(9)).mesh());
    let [_, stranger] = ids();
    for target in TARGETS {
        let clean = within(object, target, [1]);
        let stale = selection(target, [(object, 1), (object, 5000), (object, u32::MAX), (stranger, 0)]);
        for change in [
            Selection::pruned,
            Selection::inverted,
            Selection::grown,
            Selection::shrunk,
            Selection::connected,
        ] {
            assert_eq!(change(&stale, &scene), change(&clean, &scene));
        }
        for to in TARGETS {
            assert_eq!(stale.converted(&scene, to, Mode::Touch), clean.converted(&scene, to, Mode::Touch));
        }
        assert_eq!((stale.flooded(&scene, 1.0), stale.pruned(&scene)), (clean.flooded(&scene, 1.0), clean));
    }
}

#[test]
fn the_points_of_a_cloud_have_no_neighbours() {
    let (scene, cloud) = scene_of(PointCloud::new(&[[0.0; 3]; 3]).unwrap());
    let point = within(cloud, Target::Vertex, [1]);
    for change in [Selection::grown, Selection::shrunk, Selection::connected] {
        assert_eq!(change(&point, &scene), point);
    }
}
