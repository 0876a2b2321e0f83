//! Every kind of snap, against brute force.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use pick3d::{Feature, Snap, Snapped};
use pick3d_testkit::Random;
use pick3d_testkit::screen::{Bound, SnapKind};

use crate::fixtures::{Setup, setups};

/// The pixels from a cursor to each feature of each object.
type Distances = BTreeMap<(usize, SnapKind), f64>;

/// Twice what is promised for curves.
const PIXELS: f64 = 0.01;
const KINDS: [Snap; 4] = [Snap::VERTEX, Snap::MIDPOINT, Snap::EDGE, Snap::FACE];

#[test]
fn tangled_scenes_agree_with_brute_force() {
    compare(setups::tangle, 30);
}

#[test]
fn drawings_with_aligned_outlines_agree_with_brute_force() {
    compare(setups::drawing, 30);
}

#[test]
fn curved_shapes_agree_with_brute_force() {
    compare(setups::curved, 8);
}

fn compare(kind: fn(&mut Random) -> Setup, seeds: u64) {
    let (mut found, mut faults) = ([0; 4], Vec::new());
    setups::each(kind, seeds, |seed, setup, random| {
        let cursors: Vec<_> = (0..12).map(|_| setup.position(-0.1, random)).collect();
        let radius = random.between(5.0, 60.0);
        for visible_only in [false, true] {
            let must = expected(setup, &cursors, radius - PIXELS, visible_only, Bound::Must);
            let may = expected(setup, &cursors, radius + PIXELS, visible_only, Bound::May);
            let query = setup.query(visible_only);
            for ((&cursor, must), may) in cursors.iter().zip(must).zip(may) {
                let case =
                    format!("seed {seed}, {cursor:.1}, visible only {visible_only}, cull {}", setup.cull);
                let mut in_order = Vec::new();
                for (rank, kind) in KINDS.into_iter().enumerate() {
                    let all = query.snap_all(cursor, radius, kind).unwrap();
                    assert_eq!(query.snap(cursor, radius, kind).unwrap(), all.first().copied(), "{case}");
                    assert!(all.is_sorted_by(|a, b| a.pixels <= b.pixels + 1e-6), "{case}");
                    all.iter().for_each(|snapped| assert_consistent(setup, cursor, snapped));
                    faults.extend(
                        disagreements(&all, rank, &must, &may).map(|fault| format!("{case}: {fault}")),
                    );
                    found[rank] += all.len();
                    in_order.extend(all);
                }
                let any = Snap::VERTEX | Snap::MIDPOINT | Snap::EDGE | Snap::FACE;
                assert_eq!(query.snap_all(cursor, radius, any).unwrap(), in_order, "{case}");
                assert_eq!(query.snap(cursor, radius, any).unwrap(), in_order.first().copied(), "{case}");
            }
        }
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(found.iter().all(|&count| count > 5 * seeds as usize), "too little is in reach: {found:?}");
}

/// For each cursor, the farthest that a feature must be found, or the nearest that it may.
fn expected(
    setup: &Setup,
    cursors: &[DVec2],
    radius: f64,
    visible_only: bool,
    bound: Bound,
) -> Vec<Distances> {
    let answers = setup.references(visible_only, bound).map(|reference| {
        let each = reference.near(cursors, radius).into_iter().map(|near| {
            // The reference does not know where a cloud's discs hide a surface.
            let is_open = bound == Bound::Must && visible_only && setup.point_size > 0.0;
            let real = near.into_iter().filter(|near| match near.kind {
                SnapKind::Surface => !is_open,
                _ => !setup.shapes.contains(&near.body),
            });
            real.map(|near| ((near.body, near.kind), near.pixels)).collect()
        });
        each.collect::<Vec<Distances>>()
    });
    let join = |(a, b): (Distances, Distances)| match bound {
        Bound::Must => {
            a.into_iter().filter_map(|(key, pixels)| Some((key, pixels.max(*b.get(&key)?)))).collect()
        }
        Bound::May => {
            let least =
                |(&key, &pixels): (_, &f64)| (key, a.get(&key).map_or(pixels, |other| other.min(pixels)));
            a.clone().into_iter().chain(b.iter().map(least)).collect()
        }
    };
    answers.reduce(|a, b| a.into_iter().zip(b).map(join).collect()).unwrap()
}

fn disagreements(
    all: &[Snapped],
    rank: usize,
    must: &Distances,
    may: &Distances,
) -> impl Iterator<Item = String> {
    let mut faults = Vec::new();
    for snapped in all {
        let least = may.get(&key(snapped));
        if least.is_none_or(|least| snapped.pixels < least - PIXELS) {
            faults.push(format!("{:?} is at {least:?}, not {}", key(snapped), snapped.pixels));
        }
    }
    for (&wanted, most) in must.iter().filter(|((_, kind), _)| rank_of(*kind) == rank) {
        // The reference does not know which surface hides which, only that one of them is this near.
        let matches = |snapped: &&Snapped| wanted.1 == SnapKind::Surface || key(snapped) == wanted;
        let pixels = all.iter().find(matches).map(|snapped| snapped.pixels);
        if pixels.is_none_or(|pixels| pixels > most + PIXELS) {
            faults.push(format!("{wanted:?} is at {most}, not {pixels:?}"));
        }
    }
    faults.into_iter()
}

fn assert_consistent(setup: &Setup, cursor: DVec2, snapped: &Snapped) {
    let point = setup.to_world.inverse().transform_point3(snapped.point.into());
    let position = DVec2::from(snapped.position);
    assert!(setup.camera.project(point).distance(position) < PIXELS, "{snapped:?}");
    assert!((cursor.distance(position) - snapped.pixels).abs() < PIXELS, "{snapped:?}");
    let distance = point.distance(setup.camera.unproject(position, setup.camera.near));
    assert!((snapped.distance / setup.to_world.x_axis.x - distance).abs() < 1e-6, "{snapped:?}");

    let at = |vertex: u32| setup.bodies[0][snapped.object.index()].positions[vertex as usize];
    let astray = match key(snapped).1 {
        SnapKind::Vertex(vertex) => point.distance(at(vertex)),
        SnapKind::Midpoint([a, b]) => point.distance(DVec3::midpoint(at(a), at(b))),
        SnapKind::Edge([a, b]) => (point - at(a)).reject_from(at(b) - at(a)).length(),
        SnapKind::Surface => 0.0,
    };
    assert!(astray < 1e-6, "{snapped:?}");
}

fn key(snapped: &Snapped) -> (usize, SnapKind) {
    let kind = match snapped.feature {
        Feature::Vertex(vertex) => SnapKind::Vertex(vertex),
        Feature::Marker => SnapKind::Vertex(0),
        Feature::Midpoint(ends) => SnapKind::Midpoint(ends),
        Feature::Edge(ends) => SnapKind::Edge(ends),
        _ => SnapKind::Surface,
    };
    (snapped.object.index(), kind)
}

/// Its place in `KINDS`.
fn rank_of(kind: SnapKind) -> usize {
    match kind {
        SnapKind::Vertex(_) => 0,
        SnapKind::Midpoint(_) => 1,
        SnapKind::Edge(_) => 2,
        SnapKind::Surface => 3,
    }
}
