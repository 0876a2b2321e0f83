use glam::{DMat4, DVec3};
use pick3d::{Error, Geometry, Mesh, MeshEdit, Object, PointCloud, Polylines, Scene, Selection, Target};
use pick3d_testkit::Random;

use crate::fixtures::{scene_of, within};
use crate::models::{Edge, Edges, Faces, Model, POLYGONS, STORAGES, Storage, Stored, chain, closure, edge};

impl Stored {
    fn edge_loop(&self, seed: Edge) -> Edges {
        self.edges(self.select_edges([seed]).edge_loops(&self.scene))
    }

    fn edge_ring(&self, seed: Edge) -> Edges {
        self.edges(self.select_edges([seed]).edge_rings(&self.scene))
    }

    fn face_loop(&self, seed: Edge) -> Faces {
        self.faces(self.select_edges([seed]).face_loops(&self.scene))
    }

    fn boundary_loop(&self, seed: Edge) -> Edges {
        self.edges(self.select_edges([seed]).boundary_loops(&self.scene))
    }
}

#[test]
fn loops_agree_with_trying_every_pair_of_edges_however_the_quads_are_stored() {
    let mut random = Random::new(20);
    for storage in STORAGES.repeat(6) {
        let model = Model::blocks(&mut random);
        let (stored, faces) = (model.stored(storage), model.edges());
        let all: Edges = faces.keys().copied().collect();
        let joint = |a: Edge, b: Edge| a.into_iter().find(|end| b.contains(end));
        let continues = |a: Edge, b: Edge| {
            let Some(joint) = joint(a, b) else { return false };
            let counts: Vec<_> =
                faces.iter().filter(|it| it.0.contains(&joint)).map(|it| it.1.len()).collect();
            match [faces[&a].len(), faces[&b].len()] {
                [2, 2] => counts == [2; 4] && faces[&a].is_disjoint(&faces[&b]),
                [a, b] => {
                    a == b && counts.len() > 2 && counts.iter().filter(|&&count| count == a).count() == 2
                }
            }
        };
        for _ in 0..12 {
            let seed = *all.iter().nth(random.below(all.len())).unwrap();
            let is_open = |edge: Edge| edge == seed || faces[&edge].len() <= 2;
            let ring = closure([seed], &all, |a, b| {
                is_open(a) && joint(a, b).is_none() && !faces[&a].is_disjoint(&faces[&b])
            });
            let crossed = ring.iter().filter(|&&edge| is_open(edge)).flat_map(|edge| faces[edge].clone());
            let borders = all.iter().copied().filter(|edge| faces[edge].len() == 1).collect::<Edges>();
            let border = closure(borders.get(&seed).copied(), &borders, |a, b| joint(a, b).is_some());
            assert_eq!(stored.edge_loop(seed), closure([seed], &all, continues), "{storage:?} {seed:?}");
            assert_eq!(stored.face_loop(seed), crossed.collect(), "{storage:?} {seed:?}");
            assert_eq!(stored.edge_ring(seed), ring, "{storage:?} {seed:?}");
            assert_eq!(stored.boundary_loop(seed), border, "{storage:?} {seed:?}");
        }
    }
}

#[test]
fn loops_and_rings_go_round_a_torus() {
    for storage in STORAGES {
        let torus = Model::torus().stored(storage);
        assert_eq!(torus.edge_loop([16, 17]), chain((16..32).chain([16])));
        assert_eq!(torus.edge_loop([3, 19]), chain((0..9).map(|row| 3 + row % 8 * 16)));
        assert_eq!(torus.edge_ring([0, 16]), (0..16).map(|x| [x, x + 16]).collect());
        assert_eq!(torus.face_loop([0, 16]), (0..16).collect());
    }
}

#[test]
fn a_loop_ends_at_a_pole_and_a_ring_at_a_triangle() {
    for storage in STORAGES {
        let globe = Model::globe().stored(storage);
        let meridian = chain([112].into_iter().chain((0..7).map(|row| 5 + 16 * row)).chain([113]));
        assert_eq!([globe.edge_loop([21, 37]), globe.edge_loop([5, 112])], [meridian.clone(), meridian]);
        assert_eq!(globe.edge_loop([0, 1]), chain((0..16).chain([0])));
        assert_eq!(globe.edge_ring([32, 33]), (0..7).map(|row| [16 * row, 16 * row + 1]).collect());
        assert_eq!(globe.face_loop([32, 33]), (0..6).map(|row| 16 * row).collect());
        assert_eq!((globe.edge_ring([5, 112]), globe.face_loop([5, 112])), ([[5, 112]].into(), [].into()));
    }
}

#[test]
fn faces_that_welding_collapses_at_a_pole_are_passed_over() {
    let point = |x: f64, y: f64| DVec3::new(y * (x * 0.25).cos(), y * (x * 0.25).sin(), 0.0) + 1.0;
    let mut fan = Model::lattice([6, 4], [false; 2], point);
    fan.faces.iter_mut().flatten().for_each(|point| *point *= u32::from(*point >= 6));
    for storage in STORAGES {
        let fan = fan.stored(storage);
        assert_eq!(fan.edge_loop([14, 20]), chain([0, 8, 14, 20]), "{storage:?}");
        assert_eq!(fan.edge_ring([14, 15]), [[8, 9], [14, 15], [20, 21]].into());
        assert_eq!(fan.boundary_loop([18, 19]).len(), 11);
    }
}

#[test]
fn a_loop_follows_the_rim_of_an_n_gon_even_once_that_is_triangles() {
    for storage in STORAGES {
        let can = Model::can().stored(storage);
        assert_eq!(can.edge_loop([3, 4]), chain((0..12).chain([0])), "{storage:?}");
        if POLYGONS.contains(&storage) {
            assert_eq!(can.edge_loop([14, 26]), chain([2, 14, 26, 38, 50]));
            assert_eq!(can.face_loop([12, 13]), [0, 12, 24, 36].into());
        }
    }
}

#[test]
fn along_a_border_a_loop_ends_at_a_corner_and_a_boundary_loop_does_not() {
    for storage in STORAGES {
        let (grid, tube) = (Model::grid([4, 3]).stored(storage), Model::tube().stored(storage));
        assert_eq!(grid.edge_loop([1, 2]), chain(0..4));
        assert_eq!(grid.edge_loop([5, 6]), chain(4..8));
        assert_eq!(grid.boundary_loop([1, 2]), chain([0, 1, 2, 3, 7, 11, 10, 9, 8, 4, 0]));
        assert_eq!(grid.boundary_loop([5, 6]), [].into());
        assert_eq!(tube.edge_loop([1, 2]), chain((0..12).chain([0])));
        assert_eq!(tube.boundary_loop([1, 2]), tube.edge_loop([1, 2]));
    }
    let disc = Model { faces: vec![(0..12).collect()], ..Model::tube() }.stored(Storage::Polygons);
    assert_eq!(disc.edge_loop([1, 2]).len(), 12);
}

#[test]
fn among_polygons_two_triangles_are_not_a_quad() {
    let mut grid = Model::grid([6, 3]);
    grid.faces[3] = vec![3, 4, 10];
    grid.faces.push(vec![3, 10, 9]);
    let grid = grid.stored(Storage::Polygons);
    assert_eq!(grid.face_loop([0, 6]), [0, 1, 2].into());
    assert_eq!(grid.edge_loop([6, 7]), chain(6..11));
}

#[test]
fn a_diagonal_is_a_loop_by_itself() {
    let grid = Model::grid([4, 4]).stored(Storage::Triangles);
    assert_eq!([grid.edge_loop([5, 10]), grid.edge_ring([5, 10])], [chain([5, 10]), chain([5, 10])]);
    assert_eq!(grid.face_loop([5, 10]), [4].into());
}

#[test]
fn the_order_of_the_faces_finds_quads_that_their_shape_would_not() {
    // Cut along their short diagonals, these make perfect squares with the wrong neighbours.
    let mut sheared = Model::lattice([8, 8], [false; 2], |x, y| DVec3::new(x - y, y, 0.0));
    let cells = std::mem::take(&mut sheared.faces);
    sheared.faces = (0..49).map(|at| cells[at * 20 % 49].clone()).collect();
    assert_eq!(sheared.stored(Storage::Triangles).edge_loop([27, 35]), chain((0..8).map(|row| 3 + 8 * row)));
}

#[test]
fn a_hidden_group_is_a_hole() {
    let groups: Vec<_> = (0..15).map(|face| u32::from(face % 5 == 3)).collect();
    for storage in STORAGES {
        let hide = |mesh| Object::new(mesh).hidden_groups([1]);
        let grid = Model::grid([6, 4]).placed(storage, DMat4::IDENTITY, hide, Some(&groups));
        let found = |seed, find: fn(&Selection, &Scene) -> Result<Selection, Error>| {
            grid.touched_edges(&find(&grid.select_edges([seed]), &grid.scene).unwrap())
        };
        assert_eq!(grid.edge_loop([6, 7]), chain(6..10));
        assert_eq!(grid.face_loop([6, 12]), [5, 6, 7].into());
        assert_eq!(found([0, 1], Selection::boundary_loops).len(), 12);
        assert_eq!(found([9, 10], Selection::edge_loops), [].into());
    }
}

#[test]
fn separate_parts_end_a_loop_even_where_they_share_vertices() {
    let grid = Model::grid([5, 3]);
    let mesh = Mesh::from_polygons(&grid.points, &grid.faces).unwrap();
    let geometry = Geometry::from(mesh.with_separate_parts(&[1, 1, 2, 2, 1, 1, 2, 2]).unwrap());
    let (scene, object) = scene_of(geometry.clone());
    let select = |edges: Edges| {
        within(object, Target::Edge, edges.into_iter().map(|it| geometry.edge_between(it).unwrap()))
    };
    assert_eq!(select(chain([5, 6])).edge_loops(&scene), Ok(select(chain([5, 6, 7]))));
    assert_eq!(select(chain([0, 5])).face_loops(&scene), Ok(within(object, Target::Face, [0, 1])));
    assert_eq!(
        select(chain([0, 1])).boundary_loops(&scene),
        Ok(select(chain([0, 1, 2, 7, 12, 11, 10, 5, 0])))
    );
    assert_eq!(select(chain([2, 7])).face_loops(&scene), Ok(within(object, Target::Face, 0..4)));
}

#[test]
fn a_loop_follows_a_polyline_up_to_a_fork() {
    let points =
        [[0, 0], [1, 0], [1, 0], [2, 1], [3, 1], [4, 2], [4, 0]].map(|[x, y]| [x, y, 0].map(f64::from));
    let geometry = Geometry::from(Polylines::new(&points, [&[0, 1][..], &[2, 3, 4, 5], &[4, 6]]).unwrap());
    let (scene, object) = scene_of(geometry.clone());
    let first = within(object, Target::Edge, [0]);
    let reached = first.edge_loops(&scene).unwrap();
    assert!(reached.elements(object).map(|it| geometry.edge(it).unwrap()).eq([
        edge(0, 1),
        edge(2, 3),
        edge(3, 4)
    ]));
    assert_eq!(first.edge_rings(&scene), Ok(first.clone()));
    assert!(first.face_loops(&scene).unwrap().is_empty() && first.boundary_loops(&scene).unwrap().is_empty());
}

#[test]
fn a_loop_goes_round_a_new_cut_and_a_selection_from_before_it_is_refused() {
    let Stored { mut scene, object, .. } = Model::tube().stored(Storage::Polygons);
    let id = scene.object(object).unwrap().geometry().unwrap();
    let select = |scene: &Scene, edges: Edges| {
        let geometry = scene.geometry(id).unwrap();
        within(object, Target::Edge, edges.into_iter().map(|ends| geometry.edge_between(ends).unwrap()))
    };
    let before = select(&scene, chain([0, 12])).edge_loops(&scene).unwrap();

    let mut cut = MeshEdit::new(scene.geometry(id).unwrap());
    for (x, point) in (0..12).zip(Model::tube().points) {
        let next = (x + 1) % 12;
        cut.add_vertex(point + DVec3::Z / 2.0);
        cut.set_face(x, &[x, next, 60 + next, 60 + x]);
        cut.add_face(&[60 + x, 60 + next, 12 + next, 12 + x]);
    }
    scene.edit_mesh(id, &cut).unwrap();

    let around = select(&scene, chain([60, 61])).edge_loops(&scene).unwrap();
    assert_eq!(around, select(&scene, chain((60..72).chain([60]))));
    assert_eq!(around.inner_region(&scene), Ok(within(object, Target::Face, 0..12)));
    let along = select(&scene, chain([0, 60])).edge_loops(&scene);
    assert_eq!(along, Ok(select(&scene, chain([0, 60, 12, 24, 36, 48]))));
    for find in [Selection::edge_loops, Selection::inner_region, Selection::non_manifold_edges] {
        assert!(matches!(find(&before, &scene), Err(Error::StaleSelection { .. })));
    }
}

#[test]
fn loops_need_edges_and_leave_out_those_that_do_not_exist() {
    let (scene, cloud) = scene_of(PointCloud::new(&[[0.0; 3]]).unwrap());
    let grid = Model::grid([3, 3]).stored(Storage::Polygons);
    for find in [
        Selection::edge_loops,
        Selection::edge_rings,
        Selection::face_loops,
        Selection::boundary_loops,
        Selection::inner_region,
    ] {
        let error = find(&Selection::new(Target::Face), &scene).unwrap_err();
        assert_eq!(error.to_string(), "the selection must be of edges");
        assert!(find(&within(cloud, Target::Edge, [0]), &scene).unwrap().is_empty());
        assert!(find(&within(grid.object, Target::Edge, [12, u32::MAX]), &grid.scene).unwrap().is_empty());
    }
}
