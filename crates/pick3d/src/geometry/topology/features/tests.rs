use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DMat3, DVec3};
use pick3d_testkit::{Random, meshes};

use crate::geometry::{Mesh, Polylines};

fn runs_under(mesh: &Mesh, angle: f64, to_world: DMat3) -> BTreeSet<[u32; 2]> {
    let sides =
        (0..mesh.triangle_count() as u32).flat_map(|prim_index| (0..3).map(move |side| (prim_index, side)));
    sides
        .filter_map(|(prim_index, side)| {
            mesh.feature_run(prim_index, side, angle, &to_world, &mut Default::default())
        })
        .collect()
}

fn runs(mesh: &Mesh) -> BTreeSet<[u32; 2]> {
    runs_under(mesh, 0.5, DMat3::IDENTITY)
}

fn line_runs(lines: &Polylines) -> Vec<[u32; 2]> {
    let runs: BTreeSet<_> = (0..lines.edges().len() as u32)
        .map(|prim_index| lines.run(prim_index, &mut Default::default()))
        .collect();
    runs.into_iter().collect()
}

fn flat(points: &[[f64; 2]]) -> Vec<[f64; 3]> {
    points.iter().map(|&[x, y]| [x, y, 0.0]).collect()
}

#[test]
fn a_cube_has_twelve_however_it_is_divided_placed_and_stored() {
    let mut random = Random::new(1);
    for cells in [1, 2, 3, 7] {
        for (scale, offset) in [(1.0, 0.0), (1.0, 100.0), (1e-20, 0.0), (1e20, 3.0)] {
            let (turn, shift) = (random.rotation(), random.point(offset));
            let cube = meshes::cube(cells).map(|point| (turn * point + shift) * scale);
            let soup: Vec<_> = (0..cube.indices.len()).flat_map(|face| cube.corners(face)).collect();
            let single = Mesh::new(&cube.positions_f32(), &cube.indices);
            for mesh in [single, Mesh::new(&cube.positions, &cube.indices), Mesh::unindexed(&soup)] {
                let mesh = mesh.unwrap();
                let counts =
                    [0.0, 0.5, FRAC_PI_2].map(|angle| runs_under(&mesh, angle, DMat3::IDENTITY).len());
                assert_eq!(counts, [12, 12, 0], "{cells} cells, scale {scale}, offset {offset}");
            }
        }
    }
}

#[test]
fn a_cube_two_roundings_wide_keeps_its_corners() {
    let cube = meshes::cube(2).map(|point| point + 1e7);
    assert_eq!(runs(&Mesh::new(&cube.positions_f32(), &cube.indices).unwrap()).len(), 12);
}

#[test]
fn creases_are_measured_in_the_world_and_diagonals_are_none() {
    let roof = [[0.0, 0.0, 0.1], [0.0, 1.0, 0.1], [-1.0, 0.5, 0.0], [1.0, 0.5, 0.0]];
    let tall = DMat3::from_diagonal(DVec3::new(-1.0, 1.0, 10.0));
    for second in [[1, 0, 3], [0, 1, 3]] {
        let mesh = Mesh::new(&roof, &[[0, 1, 2], second]).unwrap();
        assert!(!runs(&mesh).contains(&[0, 1]));
        assert!(runs_under(&mesh, 0.5, tall).contains(&[0, 1]));
    }
    let quad = Mesh::from_polygons(&roof, [[0, 3, 1, 2]]).unwrap();
    assert_eq!(runs_under(&quad, 0.5, tall), [[0, 2], [0, 3], [1, 2], [1, 3]].into());
}

#[test]
fn a_run_goes_through_a_junction() {
    // A fin stands on the edge from 1 to 3, which meets the split side from 0 to 2.
    let mut points = flat(&[[0.0, 0.0], [1.0, 0.0], [3.0, 0.0], [1.0, 1.0]]);
    points.push([1.0, 0.0, 1.0]);
    let mesh = Mesh::new(&points, &[[0, 1, 3], [1, 2, 3], [1, 3, 4]]).unwrap();
    assert_eq!(runs(&mesh), [[0, 2], [0, 3], [1, 3], [1, 4], [2, 3], [3, 4]].into());
}

#[test]
fn triangles_with_no_area_change_nothing() {
    let mut points = flat(&[[0.0, 0.0], [1.0, 0.0], [3.0, 0.0], [1.0, 1.0], [2.0, -2.0], [2.0, 0.0]]);
    points.push([f64::NAN; 3]);
    let above = [[0, 1, 3], [1, 5, 3], [5, 2, 3]];
    let (below, seals, junk) = ([[0, 4, 2]], [[0, 2, 5], [0, 5, 1]], [[1, 1, 3], [4, 4, 4], [1, 3, 6]]);
    let faces = [&above[..], &below, &seals, &junk].concat();
    let outline = BTreeSet::from([[0, 3], [0, 4], [2, 3], [2, 4]]);
    let turn = Random::new(2).rotation();
    let mesh = |points: &[[f64; 3]]| {
        let turned: Vec<_> = points.iter().map(|&point| (turn * DVec3::from(point)).as_vec3()).collect();
        Mesh::new(&turned, &faces).unwrap()
    };
    assert_eq!(runs(&mesh(&points)), outline);
    points[4][2] = 5.0;
    assert_eq!(runs(&mesh(&points)), &outline | &[[0, 2]].into());
}

#[test]
fn fans_round_one_vertex_and_one_edge_are_no_slower() {
    const BLADES: u32 = 200_000;
    let rim = (0..BLADES).map(|blade| (TAU * f64::from(blade) / f64::from(BLADES)).sin_cos());
    let points: Vec<_> = rim.map(|(y, x)| [x, y, 0.0]).chain([[0.0; 3], [0.0, 0.0, 1.0]]).collect();
    let disc: Vec<_> = (0..BLADES).map(|blade| [BLADES, blade, (blade + 1) % BLADES]).collect();
    assert_eq!(runs(&Mesh::new(&points, &disc).unwrap()).len(), BLADES as usize);

    let book: Vec<_> = (0..BLADES).map(|blade| [BLADES, BLADES + 1, blade]).collect();
    let book = Mesh::new(&points, &book).unwrap();
    assert_eq!(book.edges().len(), 2 * BLADES as usize + 1);
    assert_eq!(
        book.feature_run(0, 0, 0.5, &DMat3::IDENTITY, &mut Default::default()),
        Some([BLADES, BLADES + 1])
    );
}

#[test]
fn lines_join_across_equal_positions_until_they_bend() {
    let points = flat(&[[0.0, 0.0], [1.0, 0.0], [1.0, -0.0], [3.0, 0.0], [4.0, 1e-9], [1.0, 1.0]]);
    let lines = Polylines::new(&points, [&[0, 1, 5][..], &[2, 3, 4]]).unwrap();
    assert_eq!(line_runs(&lines), [[0, 3], [1, 5], [3, 4]]);
    assert_eq!(line_runs(&Polylines::new(&points, [[1, 2]]).unwrap()), [[1, 2]]);
}

#[test]
fn a_fine_curve_is_cut_into_runs_that_are_straight_and_do_not_overlap() {
    // So far out, each vertex is within a rounding of the line through its neighbours.
    const STEPS: u32 = 600;
    let circle = (0..STEPS).map(|step| (TAU * f64::from(step) / f64::from(STEPS)).sin_cos());
    let points: Vec<_> = circle.map(|(y, x)| [x as f32 + 1000.0, y as f32, 0.0]).collect();
    let ring: Vec<_> = (0..STEPS).chain([0]).collect();
    let runs = line_runs(&Polylines::new(&points, [ring]).unwrap());
    let steps: Vec<_> = runs.iter().map(|[a, b]| (b - a).min(STEPS - (b - a))).collect();
    assert_eq!(steps.iter().sum::<u32>(), STEPS);
    assert!((2..=8).contains(steps.iter().max().unwrap()), "{steps:?}");
}
