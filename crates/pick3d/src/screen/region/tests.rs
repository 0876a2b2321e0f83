//! Regions against brute force.

use std::f64::consts::{PI, TAU};
use std::ops::ControlFlow;

use glam::{DVec2, dvec2};
use pick3d_testkit::Random;

use super::Region;
use crate::base::Error;
use crate::math::{Overlap, orient2d};

/// A brush if it has a radius, and otherwise a lasso.
struct Drawing {
    points: Vec<DVec2>,
    radius: Option<f64>,
}

fn sides(polygon: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    (0..polygon.len()).map(|i| [polygon[i], polygon[(i + 1) % polygon.len()]])
}

fn distance([a, b]: [DVec2; 2], point: DVec2) -> f64 {
    let fraction = if a == b { 0.0 } else { (point - a).dot(b - a) / (b - a).length_squared() };
    point.distance(a.lerp(b, fraction.clamp(0.0, 1.0)))
}

fn winds_round(polygon: &[DVec2], point: DVec2) -> bool {
    let angle = |[a, b]: [DVec2; 2]| (a - point).perp_dot(b - point).atan2((a - point).dot(b - point));
    sides(polygon).map(angle).sum::<f64>().abs() > PI
}

fn area(polygon: &[DVec2]) -> f64 {
    sides(polygon).map(|[a, b]| orient2d(polygon[0], a, b)).sum::<f64>().abs() / 2.0
}

/// Half the positions are on a coarse lattice, where corners and sides coincide.
fn position(random: &mut Random, snapped: bool) -> DVec2 {
    let position = random.point(100.0).truncate() + 120.0;
    if snapped { (position / 25.0).round() * 25.0 } else { position }
}

impl Drawing {
    fn random(random: &mut Random, snapped: bool) -> Self {
        let points = (0..1 + random.below(14)).map(|_| position(random, snapped)).collect();
        Self { points, radius: random.chance(0.4).then(|| random.between(0.5, 40.0)) }
    }

    fn region(&self) -> Region {
        self.radius.map_or(Region::lasso(&self.points), |radius| Region::brush(&self.points, radius)).unwrap()
    }

    fn segments(&self) -> impl Iterator<Item = [DVec2; 2]> {
        sides(&self.points).take((self.points.len() - usize::from(self.radius.is_some())).max(1))
    }

    fn contains(&self, point: DVec2, margin: f64) -> bool {
        self.segments().any(|segment| distance(segment, point) <= self.radius.unwrap_or(0.0) + margin)
            || (self.radius.is_none() && winds_round(&self.points, point))
    }

    fn touches(&self, convex: &[DVec2]) -> bool {
        let reach = self.radius.unwrap_or(0.0) + 1e-9;
        let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| orient2d(a, b, c) * orient2d(a, b, d) < 0.0;
        let meet = |s, t| (parts(s, t) && parts(t, s)) || s.iter().any(|&end| distance(t, end) <= reach);
        convex.iter().any(|&corner| self.contains(corner, 1e-9))
            || self.segments().any(|segment| sides(convex).any(|side| meet(segment, side)))
            || (convex.len() > 2 && area(convex) > 0.0 && winds_round(convex, self.points[0]))
    }
}

fn cases(seed: u64, each: usize, mut check: impl FnMut(&Drawing, &Region, &[DVec2], &mut Random)) {
    let mut random = Random::new(seed);
    for round in 0..200 {
        let snapped = round % 2 == 0;
        let drawing = Drawing::random(&mut random, snapped);
        let region = drawing.region();
        for _ in 0..each {
            let (first, scale) = (position(&mut random, snapped), [1.0, 0.25, 1.0 / 64.0][random.below(3)]);
            let mut convex = vec![first];
            convex.extend((0..random.below(3)).map(|_| first.lerp(position(&mut random, snapped), scale)));
            check(&drawing, &region, &convex, &mut random);
        }
    }
}

fn sample(convex: &[DVec2], random: &mut Random) -> DVec2 {
    convex.iter().fold(convex[0], |point, &corner| point.lerp(corner, random.between(0.0, 1.0)))
}

fn pieces(region: &Region, polygon: &[DVec2]) -> Vec<Vec<DVec2>> {
    let mut pieces = Vec::new();
    let _ = region.cover(polygon, &mut |piece| {
        pieces.push(piece.to_vec());
        ControlFlow::Continue(())
    });
    pieces
}

#[test]
fn points_boxes_and_touching_agree_with_brute_force() {
    cases(1, 400, |drawing, region, convex, random| {
        assert_eq!(region.contains(convex[0]), drawing.contains(convex[0], 1e-9), "{convex:?}");
        assert_eq!(region.touches(convex), drawing.touches(convex), "{convex:?} {:?}", drawing.points);
        let [min, max] = super::extremes(convex);
        let corners = [min, dvec2(max.x, min.y), max, dvec2(min.x, max.y)];
        match region.overlap(min, max) {
            Overlap::Outside => assert!(!drawing.touches(&corners)),
            Overlap::Inside => assert!(drawing.contains(sample(&corners, random), 1e-9)),
            Overlap::Partly => {}
        }
    });
}

#[test]
fn what_is_enclosed_is_inside_and_what_is_not_has_a_point_outside() {
    let mut enclosed = 0;
    cases(2, 100, |drawing, region, convex, random| {
        if region.encloses(convex) {
            enclosed += 1;
            assert!((0..40).all(|_| drawing.contains(sample(convex, random), 0.005)), "{convex:?}");
        } else if convex.iter().all(|&corner| drawing.contains(corner, 1e-9)) {
            let witness = region.partition(convex, &mut |piece, _| {
                let centre = piece.iter().sum::<DVec2>() / piece.len() as f64;
                if drawing.contains(centre, 1e-9) {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            assert!(witness.is_break(), "{convex:?} {:?}", drawing.points);
        }
    });
    assert!(enclosed > 2000);
}

#[test]
fn pieces_and_spans_make_up_the_part_inside() {
    cases(3, 30, |drawing, region, convex, random| {
        if let &[a, b] = convex {
            let mut spans = Vec::new();
            region.spans(a, b, &mut |from, to| spans.push(from..=to));
            for fraction in (0..50).map(|_| random.between(0.0, 1.0)) {
                let is_in_span = spans.iter().any(|span| span.contains(&fraction));
                assert_eq!(is_in_span, drawing.contains(a.lerp(b, fraction), 1e-9), "{convex:?} {spans:?}");
            }
        } else if area(convex) > 0.0 {
            let pieces = pieces(region, convex);
            assert!(pieces.iter().flatten().all(|&corner| drawing.contains(corner, 0.005)));
            for point in (0..20).map(|_| sample(convex, random)) {
                let is_covered = pieces.iter().any(|piece| winds_round(piece, point));
                assert!(drawing.contains(point, 0.005) || !is_covered);
                assert!(!drawing.contains(point, 0.0) || is_covered);
            }
        }
    });
}

#[test]
fn enclosing_sees_past_inner_edges_but_not_holes() {
    let star: Vec<_> = (0..5).map(|i| DVec2::from_angle(f64::from(i) * 0.4 * TAU) * 100.0).collect();
    assert!(Region::lasso(&star).unwrap().encloses(&[dvec2(90.0, 0.0), dvec2(0.0, 20.0), dvec2(0.0, -20.0)]));

    let corners = [dvec2(0.0, 0.0), dvec2(100.0, 0.0), dvec2(0.0, 100.0), dvec2(0.0, 0.0)];
    let inradius = 100.0 - 50.0 * 2_f64.sqrt();
    assert!(Region::brush(&corners, inradius + 0.01).unwrap().encloses(&corners[..3]));
    assert!(!Region::brush(&corners, inradius - 0.01).unwrap().encloses(&corners[..3]));
    assert!(Region::lasso(&corners).unwrap().encloses(&corners[..3]));
}

#[test]
fn a_long_outline_is_covered_by_a_proportionate_number_of_pieces() {
    let ring: Vec<_> = (0..100_000).map(|i| DVec2::from_angle(f64::from(i) * TAU / 1e5) * 400.0).collect();
    let all = [dvec2(-2e3, -1e3), dvec2(2e3, -1e3), dvec2(0.0, 3e3)];
    for (region, expected) in [(Region::lasso(&ring), 400.0 * 400.0), (Region::circle([0.0; 2], 500.0), 25e4)]
    {
        let pieces = pieces(&region.unwrap(), &all);
        assert!(pieces.len() < 100_000);
        assert!((pieces.iter().map(|piece| area(piece)).sum::<f64>() / (PI * expected) - 1.0).abs() < 2e-5);
    }
    let brush = Region::brush(&ring, 10.0).unwrap();
    assert!(brush.encloses(&[dvec2(400.0, -50.0), dvec2(400.0, 50.0), dvec2(391.0, 0.0)]));
    assert!(!brush.encloses(&[dvec2(400.0, 0.0), dvec2(0.0, 400.0)]));
}

#[test]
fn far_coordinates_leave_the_screen_accurate() {
    for far in [1e5, 1e20, 1e300, f64::MAX] {
        let half = Region::lasso(&[[-far, -far], [far, far], [far, -far]]).unwrap();
        assert!(half.contains([100.001, 100.0]) && !half.contains([99.999, 100.0]), "{far}");
        let covered = pieces(&half, &[dvec2(0.0, 0.0), dvec2(10.0, 0.0), dvec2(0.0, 10.0)]);
        assert!((covered.iter().map(|piece| area(piece)).sum::<f64>() - 25.0).abs() < 1e-9);
        let band = Region::brush(&[[-far, 5.0], [far, 5.0]], 2.0).unwrap();
        assert!(band.contains([3.0, 7.0]) && !band.contains([3.0, 7.001]), "{far}");
        let everything = [Region::rectangle([-far; 2], [far; 2]), Region::circle([0.0; 2], far)];
        for region in everything.map(Result::unwrap) {
            assert_eq!(region.overlap(DVec2::ZERO, DVec2::splat(2e3)), Overlap::Inside, "{far}");
            assert_eq!(region.overlap(DVec2::NEG_INFINITY, DVec2::INFINITY), Overlap::Partly);
        }
        assert!(!Region::circle([far, -far], 9.0).unwrap().touches(&[DVec2::ZERO, DVec2::splat(2e3)]));
    }
}

#[test]
fn degenerate_regions_are_sensible_and_bad_numbers_are_errors() {
    let thin = Region::rectangle([10.0, 30.0], [10.0, 20.0]).unwrap();
    assert_eq!(thin.bounds(), Some([[9.5, 20.0], [10.5, 30.0]]));
    let triangle = [dvec2(0.0, 0.0), dvec2(10.0, 0.0), dvec2(0.0, 10.0)];
    let empty = Region::lasso(&[[0.0; 2]; 0]).unwrap();
    assert!(empty.bounds().is_none() && !empty.touches(&triangle) && !empty.contains([0.0, 0.0]));
    for points in [&[[2.0, 2.0]; 3][..], &[[-5.0, 2.0], [20.0, 2.0]]] {
        let line = Region::lasso(points).unwrap();
        assert!(line.touches(&triangle) && !line.encloses(&triangle) && pieces(&line, &triangle).is_empty());
    }
    assert!(matches!(Region::lasso(&[[0.0, f64::NAN]]), Err(Error::NotFinite { .. })));
    assert!(matches!(Region::rectangle([0.0; 2], [f64::INFINITY; 2]), Err(Error::NotFinite { .. })));
    assert!(matches!(Region::circle([0.0; 2], -1.0), Err(Error::Invalid { .. })));
}
