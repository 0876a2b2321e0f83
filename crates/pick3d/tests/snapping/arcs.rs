//! The corners and centres of outlines whose answers are known, however they are stored and placed.

use glam::{DMat4, DQuat, DVec2, DVec3, dvec2};
use pick3d::{Feature, Geometry, Lens, Mesh, Snap, View};
use pick3d_testkit::Random;

use crate::fixtures::*;
use crate::outlines::*;

struct Profile {
    name: &'static str,
    outline: Vec<DVec2>,
    corners: Vec<DVec2>,
    circles: Vec<([f64; 2], f64)>,
}

/// Arcs in order, with a straight side wherever one does not start at the end of the last.
fn of_arcs(name: &'static str, arcs: &[([f64; 2], f64, [f64; 2], u32)]) -> Profile {
    let pieces: Vec<_> =
        arcs.iter().map(|&(centre, radius, angles, steps)| arc(centre, radius, angles, steps)).collect();
    let distinct = |mut points: Vec<DVec2>| {
        points.dedup_by(|a, b| a.distance(*b) < 1e-9);
        points.truncate(points.len() - usize::from(points[0].distance(points[points.len() - 1]) < 1e-9));
        points
    };
    Profile {
        name,
        outline: distinct(pieces.concat()),
        corners: distinct(pieces.iter().flat_map(|piece| [piece[0], piece[piece.len() - 1]]).collect()),
        circles: arcs.iter().map(|&(centre, radius, ..)| (centre, radius)).collect(),
    }
}

fn profiles(random: &mut Random) -> Vec<Profile> {
    let round =
        |name, outline, corners| Profile { name, outline, corners, circles: vec![([0.5, -1.0], 3.0)] };
    let plain = |name, outline, corners| Profile { name, outline, corners, circles: Vec::new() };
    let regular = |sides| polygon([0.5, -1.0], 3.0, sides);
    let uneven = (0..40).map(|at| (9.0 * (f64::from(at) + random.between(-0.3, 0.3))).to_radians());
    let uneven = uneven.map(|angle| dvec2(0.5, -1.0) + DVec2::from_angle(angle) * 3.0).collect();
    let halved = |outline: Vec<DVec2>| {
        (0..outline.len())
            .flat_map(|at| [outline[at], outline[at].lerp(outline[(at + 1) % outline.len()], 0.4)])
            .collect()
    };
    let ellipse = |sides| polygon([0.0; 2], 1.0, sides).into_iter().map(|at| at * dvec2(4.0, 2.5)).collect();
    let rounded = |name, steps| {
        let corners =
            [[3.0, 2.0], [-3.0, 2.0], [-3.0, -2.0], [3.0, -2.0]].into_iter().zip([0.0, 90.0, 180.0, 270.0]);
        of_arcs(
            name,
            &corners.map(|(centre, from)| (centre, 1.0, [from, from + 90.0], steps)).collect::<Vec<_>>(),
        )
    };
    let bent = vec![dvec2(-4.0, 0.0), dvec2(0.0, -0.3), dvec2(4.0, 0.0), dvec2(4.0, 3.0), dvec2(-4.0, 3.0)];
    vec![
        round("circle", regular(32), vec![]),
        round("fine circle", regular(720), vec![]),
        round("coarse circle", regular(13), vec![]),
        round("uneven circle", uneven, vec![]),
        round("circle with split sides", halved(regular(24)), vec![]),
        round("hexagon", regular(6), regular(6)),
        round("pentagon", regular(5), regular(5)),
        plain("square", halved(regular(4)), regular(4)),
        plain("shallow bend", bent.clone(), bent),
        plain("ellipse", ellipse(48), vec![]),
        plain("fine ellipse", ellipse(400), vec![]),
        of_arcs("keyed shaft", &[([0.0; 2], 3.0, [20.0, 340.0], 32)]),
        of_arcs("half disc", &[([0.0; 2], 3.0, [0.0, 180.0], 9)]),
        of_arcs("slot", &[([2.0, 0.0], 1.5, [-90.0, 90.0], 12), ([-2.0, 0.0], 1.5, [90.0, 270.0], 12)]),
        of_arcs("short slot", &[([0.2, 0.0], 1.5, [-90.0, 90.0], 12), ([-0.2, 0.0], 1.5, [90.0, 270.0], 12)]),
        rounded("rounded rectangle", 4),
        rounded("finely rounded rectangle", 24),
        of_arcs(
            "oval of tangent arcs",
            &[
                ([2.0, 0.0], 1.0, [-45.0, 45.0], 6),
                ([0.0, -2.0], 1.0 + 8_f64.sqrt(), [45.0, 135.0], 14),
                ([-2.0, 0.0], 1.0, [135.0, 225.0], 6),
                ([0.0, 2.0], 1.0 + 8_f64.sqrt(), [225.0, 315.0], 14),
            ],
        ),
    ]
}

/// A prism that is turned in its own space, and stored as `f64`, as `f32` or as text with five decimals.
fn stored(outline: &[DVec2], turn: DQuat, storage: usize) -> Geometry {
    let (points, faces) = prism_faces(outline);
    let points = points.into_iter().map(|point| turn * point);
    match storage {
        0 => Mesh::from_polygons(&points.collect::<Vec<_>>(), faces).unwrap().into(),
        1 => Mesh::from_polygons(&points.map(|it| it.as_vec3()).collect::<Vec<_>>(), faces).unwrap().into(),
        _ => {
            let points: Vec<DVec3> = points.map(|point| (point * 1e5).round() / 1e5).collect();
            Geometry::from(Mesh::from_polygons(&points, faces).unwrap()).with_precision(0.5e-5).unwrap()
        }
    }
}

#[test]
fn profiles_have_their_own_corners_and_centres_and_no_others() {
    let mut faults = Vec::new();
    for seed in 0..12 {
        let random = &mut Random::new(seed);
        for Profile { name, mut outline, corners, circles } in profiles(random) {
            let first = random.below(outline.len());
            outline.rotate_left(first);
            let (turn, size) = (random.rotation(), [1.0, 1e-30, 1e30, 7.0][seed as usize % 4]);
            let mirror = DVec3::new(if random.chance(0.5) { -1.0 } else { 1.0 }, 1.0, 1.0);
            let placement =
                DMat4::from_scale_rotation_translation(mirror * size, random.rotation(), random.point(size));
            let scene = scene_of(stored(&outline, turn, seed as usize % 3), placement);
            let to_profile = DMat4::from_quat(turn.inverse()) * placement.inverse();
            let lens = Lens::perspective(1.0, size, 100.0 * size);
            let view =
                View::look_at(DVec3::new(3.0, 4.0, 20.0) * size, DVec3::ZERO, DVec3::Y, lens, [1000.0; 2])
                    .unwrap();
            let query = scene.query(&view).x_ray();

            let found = snap_everywhere(query, Snap::CORNER | Snap::CENTER);
            let is_at = |point: [f64; 3], expected: DVec2| {
                let point = to_profile.transform_point3(point.into());
                [0.0, -1.0].iter().any(|&z| point.distance(expected.extend(z)) < 1e-3)
            };
            let (mut wrong, mut counts) = (0, [0; 2]);
            for snapped in &found {
                let is_right = if let Feature::Center { radius, normal, .. } = snapped.feature {
                    counts[1] += 1;
                    to_profile.transform_vector3(normal.into()).normalize().z.abs() > 0.999_999
                        && circles.iter().any(|it| {
                            is_at(snapped.point, it.0.into()) && (radius / size - it.1).abs() < 1e-3
                        })
                } else {
                    counts[0] += 1;
                    corners.iter().any(|&corner| is_at(snapped.point, corner))
                };
                wrong += usize::from(!is_right);
            }
            if wrong > 0 || counts != [2 * corners.len(), 2 * circles.len()] {
                faults.push(format!("{name}, seed {seed}: {counts:?} corners and centres, {wrong} wrong"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_side_that_is_noisier_than_its_digits_claim_is_straight() {
    let (view, random) = (top_view(), &mut Random::new(1));
    let side = (0..=60).map(|step| [f64::from(step) / 10.0, 5.0 + random.between(-1e-4, 1e-4), 0.0]);
    let points: Vec<[f64; 3]> = side.chain([[9.0, 5.1, 0.0]]).collect();
    let scene = scene_of(wire(&points).with_precision(1e-9).unwrap(), DMat4::IDENTITY);
    assert_eq!(snap_everywhere(scene.query(&view), Snap::CORNER | Snap::CENTER).len(), 3);
}

#[test]
fn a_circle_is_judged_in_the_world() {
    let (view, circle) = (top_view(), polygon([0.0; 2], 2.0, 48));
    let ellipse: Vec<DVec2> = circle.iter().map(|&point| point * dvec2(2.0, 1.0)).collect();
    let radius = |outline: &[DVec2], transform| {
        let scene = scene_of(prism(outline), transform);
        let found = snap_near(scene.query(&view), &view, [0.0; 3], Snap::CENTER)?;
        found.curves(&scene)[0].circle.map(|circle| (circle.radius * 1e9).round() / 1e9)
    };
    assert_eq!(radius(&circle, scale(1.5, 1.5, 9.0)), Some(3.0));
    assert_eq!(radius(&circle, scale(1.5, 1.0, 1.0)), None);
    assert_eq!(radius(&ellipse, DMat4::IDENTITY), None);
    assert_eq!(radius(&ellipse, scale(1.0, 2.0, 1.0)), Some(4.0));
}

#[test]
fn a_centre_is_offered_by_a_visible_part_of_its_arc() {
    let view = top_view();
    let mut scene = scene_of(closed_wire(&polygon([0.0; 2], 3.0, 40)), DMat4::IDENTITY);
    let centre = |scene: &pick3d::Scene, near, x_ray| {
        let query = if x_ray { scene.query(&view).x_ray() } else { scene.query(&view) };
        let found = snap_near(query, &view, near, Snap::CENTER);
        found.inspect(|found| assert_near(found.point, [0.0; 3], 1e-12)).map(|found| found.pixels.round())
    };
    let [left, right, middle, between] = [-3.0, 3.0, 0.0, 1.5].map(|x| [x, 0.0, 0.0]);
    assert_eq!(
        [left, middle, between].map(|near| centre(&scene, near, false).is_some()),
        [true, true, false]
    );
    assert_eq!(centre(&scene, right, false), Some(152.0));

    // This hides the centre and all but the right of the circle.
    add(&mut scene, square(), shift(-2.0, 0.0, 1.0) * scale(4.5, 4.0, 1.0));
    assert_eq!([left, middle, right].map(|near| centre(&scene, near, false).is_some()), [false, true, true]);
    add(&mut scene, square(), shift(3.0, 0.0, 1.0) * scale(1.0, 4.0, 1.0));
    assert_eq!([left, middle, right].map(|near| centre(&scene, near, false)), [None; 3]);
    assert!([left, middle, right].iter().all(|&near| centre(&scene, near, true).is_some()));
}

#[test]
fn a_centre_outside_its_object_is_found() {
    let points: Vec<_> =
        arc([0.0; 2], 5.0, [20.0, 70.0], 8).iter().map(|it| it.extend(0.0).to_array()).collect();
    let (view, mut scene) = (top_view(), scene_of(wire(&points), DMat4::IDENTITY));
    add(&mut scene, square(), shift(-8.0, 0.0, 0.0));
    let found = snap_near(scene.query(&view), &view, [0.0; 3], Snap::CENTER).unwrap();
    assert_near(found.point, [0.0; 3], 1e-9);
    assert!((found.curves(&scene)[0].length - 5.0 * 50_f64.to_radians()).abs() < 1e-9);
}

#[test]
fn of_centres_in_line_the_nearest_wins() {
    let (view, mut scene) = (top_view(), pick3d::Scene::new());
    for (radius, z) in [(1.3, -2.0), (2.7, 3.0), (3.9, 1.0)] {
        add(&mut scene, closed_wire(&polygon([0.3, 0.7], radius, 31)), shift(0.0, 0.0, z));
    }
    let found = snap_near(scene.query(&view), &view, [0.3, 0.7, 0.0], Snap::CENTER).unwrap();
    assert_near(found.point, [0.3, 0.7, 3.0], 1e-9);
    assert!(matches!(found.feature, Feature::Center { normal: [_, _, 1.0], .. }), "{found:?}");
}
