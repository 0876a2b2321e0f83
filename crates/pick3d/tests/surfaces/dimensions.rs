//! What is measured, in the world.

use std::f64::consts::{FRAC_PI_4, TAU};

use glam::{DMat4, DVec3, dvec3};
use pick3d::{Surface, SurfaceKind};
use pick3d_testkit::Random;

use crate::parts::{Part, assert_near, scene_of, surface_of};

/// The surfaces of the flange, in the order of its profile.
fn flange_under(transform: DMat4) -> Vec<Surface> {
    let part = Part::flange(36, 6);
    let (mut scene, object) = scene_of(part.mesh());
    scene.object_mut(object).unwrap().set_transform(transform.to_cols_array_2d()).unwrap();
    (0..part.surfaces.len()).map(|at| surface_of(&scene, object, part.faces_of(at)[0])).collect()
}

#[test]
fn dimensions_follow_a_similarity_and_a_mirror_keeps_holes_concave() {
    let mut random = Random::new(6);
    for scale in [1.0_f64, 2.5, -0.01] {
        let transform = DMat4::from_scale_rotation_translation(
            DVec3::splat(scale),
            random.rotation(),
            random.point(50.0),
        );
        let on_axis = |height: f64| transform.transform_point3(DVec3::Z * height);
        let (up, size) = ((on_axis(1.0) - on_axis(0.0)).normalize(), scale.abs());
        let [bottom, rim, round, _, fillet, _, _, _, sink, bore] = &flange_under(transform)[..] else {
            panic!()
        };

        assert_near(bottom.normal.unwrap(), -up, 1e-9);
        assert_near(bottom.centroid, on_axis(0.0), 1e-9);
        assert_near([bottom.area], [18.0 * (TAU / 36.0).sin() * (400.0 - 16.0) * size * size], 1e-7);
        assert_eq!((bottom.radius, bottom.axis, bottom.is_concave), (None, None, None));

        assert_near([bore.radius.unwrap(), bore.length.unwrap()], [4.0 * size, 18.0 * size], 1e-9);
        assert_near(bore.center.unwrap(), on_axis(9.0), 1e-9);
        assert_near([up.dot(bore.axis.unwrap().into()).abs()], [1.0], 1e-12);

        assert_near([fillet.radius.unwrap(), fillet.major_radius.unwrap()], [3.0 * size, 13.0 * size], 1e-9);
        assert_near(fillet.center.unwrap(), on_axis(8.0), 1e-9);

        assert_near(
            [sink.half_angle, sink.radius, sink.length].map(Option::unwrap),
            [FRAC_PI_4, 6.0 * size, 2.0 * size],
            1e-9,
        );
        assert_near(sink.apex.unwrap(), on_axis(14.0), 1e-9);
        assert_near(sink.axis.unwrap(), up, 1e-9);

        assert_eq!(
            [bore, sink, fillet, rim, round].map(|it| it.is_concave.unwrap()),
            [true, true, true, false, false]
        );
    }
}

#[test]
fn an_outline_is_closed_loops_with_the_longest_first() {
    let bottom = &flange_under(DMat4::from_translation(DVec3::Z))[0];
    assert_eq!(bottom.outline.len(), 2);
    for (points, radius) in bottom.outline.iter().zip([20.0, 4.0]) {
        assert_eq!((points.len(), points.first()), (37, points.last()));
        for side in points.windows(2) {
            let [from, to] = [side[0], side[1]].map(DVec3::from);
            assert_near(
                [from.truncate().length(), from.z, from.distance(to)],
                [radius, 1.0, 2.0 * radius * (TAU / 72.0).sin()],
                1e-9,
            );
        }
    }
}

#[test]
fn a_stretch_keeps_a_kind_only_if_its_circles_stay_round() {
    use SurfaceKind::{Cone, Cylinder, Free, Plane};
    let kinds = |surfaces: &[Surface]| [0, 4, 8, 9].map(|at| surfaces[at].kind);
    let taller = flange_under(DMat4::from_scale(dvec3(2.0, 2.0, 6.0)));
    assert_eq!(kinds(&taller), [Plane, Free, Cone, Cylinder]);
    assert_near(
        [taller[9].radius, taller[9].length, taller[8].half_angle].map(Option::unwrap),
        [8.0, 108.0, (1.0_f64 / 3.0).atan()],
        1e-9,
    );

    let stretch = DMat4::from_scale(dvec3(1.0, 3.0, 1.0));
    let oval = flange_under(stretch);
    assert_eq!(kinds(&oval), [Plane, Free, Free, Free]);
    let part = Part::flange(36, 6).map(|point| stretch.transform_point3(point));
    let bore = part.triangles.iter().filter(|triangle| triangle.1 == 9);
    let area: f64 = bore.map(|&([a, b, c], _)| (b - a).cross(c - a).length() / 2.0).sum();
    assert_eq!((&oval[9].faces, oval[9].radius), (&part.faces_of(9), None));
    assert_near([oval[9].area], [area], 1e-9);
}

#[test]
fn vertices_on_a_rims_chords_do_not_change_the_radius() {
    let mut part = Part::turned(&[crate::parts::line([1.0, 0.0], [1.0, 2.0])], 48);
    for at in (0..part.triangles.len()).step_by(2) {
        let ([a, b, c], _) = part.triangles[at];
        let middle = a.lerp(b, 0.3) * dvec3(1.001, 1.001, 1.0);
        part.triangles[at].0 = [a, middle, c];
        part.triangles.push(([middle, b, c], 0));
    }
    let (scene, object) = scene_of(part.mesh_f32());
    let surface = surface_of(&scene, object, 0);
    assert_eq!((surface.kind, surface.faces.len()), (SurfaceKind::Cylinder, 144));
    assert_near([surface.radius.unwrap()], [1.0], 1e-6);
}
