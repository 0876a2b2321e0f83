use std::collections::BTreeSet;

use glam::DVec3;
use pick3d::{Geometry, Mesh, Mode, Object, PointCloud, Scene, Selection, Target};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::{ELEMENTS, TARGETS, ids, scene_of, selection, within};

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
