//! Which faces make a surface, and of what kind.

use glam::{DVec3, dvec3};
use pick3d::{Geometry, Mesh, SurfaceKind};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::{bumpy_ball, cube};

use crate::parts::{Part, arc, line, scene_of, surface_of, wave};

#[test]
fn a_part_is_recovered_at_any_order_place_scale_and_fineness() {
    let mut random = Random::new(1);
    for _ in 0..40 {
        let part = Part::flange(13 + random.below(50) as u32, 4 + random.below(9) as u32);
        let (turn, shift, scale) =
            (random.rotation(), random.point(40.0), 10_f64.powf(random.between(-12.0, 12.0)));
        let part = part.map(|point| (turn * point + shift) * scale).shuffled(&mut random);
        part.assert_recovered(if random.chance(0.5) { part.mesh() } else { part.mesh_f32() }, scale);
    }
}

#[test]
fn extreme_scales_and_map_coordinates_change_nothing() {
    for (scale, shift) in [(1e-70, DVec3::ZERO), (1e70, DVec3::ZERO), (1.0, dvec3(5e5, 6e6, 100.0))] {
        let part = Part::flange(24, 6).map(|point| point * scale + shift);
        part.assert_recovered(part.mesh(), scale);
    }
}

#[test]
fn few_digits_are_enough_whether_or_not_the_precision_is_stated() {
    let turn = Random::new(2).rotation();
    let part = Part::flange(32, 6).map(|point| (turn * point * 1e4).round() / 1e4);
    part.assert_recovered(part.mesh(), 1.0);
    let part = Part::flange(24, 4).map(|point| (turn * point * 200.0).round() / 200.0);
    part.assert_recovered(Geometry::from(part.mesh()).with_precision(0.0025).unwrap(), 1.0);
}

#[test]
fn tangent_arcs_and_planes_are_told_apart() {
    for (steps, rows) in [(4, 1), (7, 1), (24, 1), (6, 5)] {
        let profile = [
            line([-9.0, 0.0], [0.0, 0.0]),
            arc([0.0, 2.0], 2.0, [-1.0, 0.0], steps),
            arc([7.0, 2.0], 5.0, [2.0, 1.0], steps),
            line([7.0, 7.0], [8.5, 7.0]),
            arc([8.5, 6.0], 1.0, [1.0, 0.0], steps),
            arc([6.5, 6.0], 3.0, [0.0, -0.5], steps / 2),
        ];
        let part = Part::extruded(&profile, rows).shuffled(&mut Random::new(3));
        part.assert_recovered(part.mesh_f32(), 1.0);
    }
}

#[test]
fn a_capsule_is_a_cylinder_between_two_spheres() {
    let profile = [
        arc([0.0, 0.0], 3.0, [-1.0, 0.0], 6),
        line([3.0, 0.0], [3.0, 1.0]),
        arc([0.0, 1.0], 3.0, [0.0, 1.0], 6),
    ];
    let part = Part::turned(&profile, 24);
    part.assert_recovered(part.mesh_f32(), 1.0);
}

#[test]
fn a_torus_is_whole_although_its_top_row_is_flat() {
    let part = Part::turned(&[arc([10.0, 0.0], 3.0, [0.0, 4.0], 18)], 30);
    part.assert_recovered(part.mesh_f32(), 1.0);
}

#[test]
fn a_rounded_rim_leaves_the_flat_that_has_all_its_vertices_on_it() {
    let rim = arc([6.0, 0.0], 2.0, [0.0, 1.0], 6);
    let mut part = Part::turned(&[rim], 24);
    let mut top: Vec<DVec3> =
        part.triangles.iter().flat_map(|it| it.0).filter(|point| point.z == 2.0).collect();
    top.sort_by(|a, b| a.y.atan2(a.x).total_cmp(&b.y.atan2(b.x)));
    top.dedup();
    part.triangles.extend(top[1..].windows(2).map(|side| ([top[0], side[0], side[1]], 1)));
    part.surfaces.push((SurfaceKind::Plane, None));
    part.assert_recovered(part.mesh_f32(), 1.0);
}

#[test]
fn a_shallow_flat_on_a_shaft_is_a_plane() {
    let at = |quarters: f64| (glam::DVec2::from_angle(quarters * std::f64::consts::FRAC_PI_2) * 5.0).into();
    let part = Part::extruded(&[arc([0.0, 0.0], 5.0, [0.2, 3.8], 36), line(at(3.8), at(0.2))], 1);
    part.assert_recovered(part.mesh_f32(), 1.0);
}

#[test]
fn planes_at_shallow_angles_are_no_cylinder() {
    let roof = [line([0.0, 0.0], [4.0, 1.0]), line([4.0, 1.0], [11.0, 1.0]), line([11.0, 1.0], [15.0, 0.0])];
    for planes in [&roof[..2], &roof] {
        let part = Part::extruded(planes, 1);
        part.assert_recovered(part.mesh_f32(), 1.0);
    }
}

#[test]
fn no_surface_crosses_a_crease() {
    let faces_at_first = |sides: u32| {
        let (scene, object) = scene_of(Part::turned(&[line([1.0, 0.0], [1.0, 1.0])], sides).mesh_f32());
        let surface = surface_of(&scene, object, 0);
        (surface.kind, surface.faces.len())
    };
    assert_eq!([11, 12].map(faces_at_first), [(SurfaceKind::Plane, 2), (SurfaceKind::Cylinder, 24)]);
}

#[test]
fn irregular_triangles_are_recovered() {
    // Rows are kept, and the vertices in each are moved round the axis.
    let part = Part::flange(40, 6).map(|point| {
        let sway = 0.03 * (point.dot(dvec3(12.9, 78.2, 37.7)) * 43.0).sin();
        glam::DQuat::from_rotation_z(sway) * point
    });
    part.assert_recovered(part.mesh_f32(), 1.0);

    let ball =
        cube(9).map(|point| (point + dvec3(0.02, 0.0, 0.03) * (point.y * 40.0).sin()).normalize() * 7.0);
    let (scene, object) = scene_of(Mesh::new(&ball.positions_f32(), &ball.indices).unwrap());
    let surface = surface_of(&scene, object, 0);
    assert_eq!(
        (surface.kind, surface.faces.len(), surface.outline.len()),
        (SurfaceKind::Sphere, ball.indices.len(), 0)
    );
}

#[test]
fn what_fits_nothing_is_one_free_surface() {
    let ball = bumpy_ball(40, 5);
    let scan = ball.map(|point| point.normalize().lerp(point, 0.2));
    for mesh in [Mesh::new(&scan.positions_f32(), &scan.indices).unwrap(), wave(60).mesh_f32()] {
        let count = mesh.face_count();
        let (scene, object) = scene_of(mesh);
        let surface = surface_of(&scene, object, 7);
        assert_eq!((surface.kind, surface.faces.len(), surface.radius), (SurfaceKind::Free, count, None));
    }
}

#[test]
fn a_slightly_rough_cylinder_is_found_beside_a_scan() {
    let mut random = Random::new(6);
    let point = |at: u32| {
        let (x, y) = (f64::from(at % 81) - 60.0 + random.between(0.0, 0.2), f64::from(at / 81));
        let height = if x < 0.0 { random.between(0.05, 0.2) } else { 30.0 - (900.0 - x * x).sqrt() };
        [x, y, height + random.between(0.0, 4e-4)]
    };
    let points: Vec<_> = (0..81 * 81).map(point).collect();
    let cells = (0..80 * 81).filter(|at| at % 81 < 80);
    let faces: Vec<_> = cells.flat_map(|at| [[at, at + 1, at + 82], [at, at + 82, at + 81]]).collect();
    let (scene, object) = scene_of(Mesh::new(&points, &faces).unwrap());
    let surface = surface_of(&scene, object, 150);
    assert_eq!((surface.kind, surface.faces.len()), (SurfaceKind::Cylinder, 2 * 20 * 80));
}

#[test]
fn the_answer_does_not_depend_on_what_was_asked_or_on_the_order_of_faces() {
    // Noise about as large as the coarsest tolerance leaves many close calls.
    let mut random = Random::new(4);
    let mut part = Part::flange(30, 8).map(|point| point + (point * 977.0).map(f64::sin) * 2e-3);
    part.triangles.iter_mut().enumerate().for_each(|(at, triangle)| triangle.1 = at);
    let mut partition = |part: &Part| {
        let (scene, object) = scene_of(part.mesh_f32());
        let first = random.below(part.triangles.len());
        let mut by_triangle = vec![(SurfaceKind::Free, 0, 0); part.triangles.len()];
        for face in (first..part.triangles.len()).chain(0..first) {
            let surface = surface_of(&scene, object, face as u32);
            assert!(surface.faces.contains(&(face as u32)));
            let least = surface.faces.iter().map(|&face| part.triangles[face as usize].1).min().unwrap();
            by_triangle[part.triangles[face].1] = (surface.kind, least, surface.faces.len());
        }
        by_triangle
    };
    let expected = partition(&part);
    for seed in 0..3 {
        assert!(partition(&part.clone().shuffled(&mut Random::new(seed))) == expected);
    }
}
