//! Meshes as files have them: polygons, slivers, reversed faces and bad vertices.

use glam::{DVec3, dvec3};
use pick3d::{Mesh, SurfaceKind};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::soup;

use crate::parts::{Part, assert_near, scene_of, surface_of};

#[test]
fn polygons_keep_their_numbers() {
    let corners = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2], [2, 2]]
        .map(|[x, y]| [f64::from(x), f64::from(y), 0.0]);
    let (scene, object) =
        scene_of(Mesh::from_polygons(&corners, [&[0, 1, 2, 3, 4, 5][..], &[3, 2, 6, 4]]).unwrap());
    let square = surface_of(&scene, object, 1);
    assert_eq!((square.kind, &square.faces[..], square.area), (SurfaceKind::Plane, &[0, 1][..], 4.0));
    assert_eq!(square.outline, [[0, 1, 2, 6, 4, 5, 0].map(|at| corners[at])]);
}

#[test]
fn reversed_faces_stay_in_their_surfaces() {
    let (mut part, mut random) = (Part::flange(24, 5), Random::new(7));
    part.triangles.iter_mut().filter(|_| random.chance(0.3)).for_each(|triangle| triangle.0.reverse());
    part.assert_recovered(part.mesh_f32(), 1.0);
    let (scene, object) = scene_of(part.mesh_f32());
    assert_eq!(surface_of(&scene, object, 0).outline.iter().map(Vec::len).collect::<Vec<_>>(), [25, 25]);
}

#[test]
fn slivers_that_seal_a_t_junction_join_all_of_it() {
    // Face 0 has one long side. It faces three triangles that share no side, and faces 4 and 5 are the slivers between.
    let corners = [[0, 0], [1, 0], [2, 0], [3, 0], [1, -1], [0, 1], [1, 1], [3, 1]]
        .map(|[x, y]| [f64::from(x), f64::from(y), 0.0]);
    let faces = [[0, 4, 3], [0, 1, 5], [1, 2, 6], [2, 3, 7], [0, 3, 2], [0, 2, 1]];
    for first in 0..4 {
        let (scene, object) = scene_of(Mesh::new(&corners, &faces).unwrap());
        assert_eq!(surface_of(&scene, object, first).faces, [0, 1, 2, 3]);
        let sliver = surface_of(&scene, object, 4);
        assert_eq!((sliver.kind, &sliver.faces[..], sliver.area), (SurfaceKind::Free, &[4][..], 0.0));
    }
}

#[test]
fn a_vertex_that_is_not_finite_costs_only_its_faces() {
    let mut part = Part::flange(24, 5);
    let lost = part.faces_of(4)[100];
    part.triangles[lost as usize].0[0] = DVec3::NAN;
    let (scene, object) = scene_of(part.mesh());
    let (alone, fillet) = (surface_of(&scene, object, lost), surface_of(&scene, object, lost + 5));
    assert_eq!((alone.kind, alone.faces, alone.area), (SurfaceKind::Free, vec![lost], 0.0));
    assert_eq!((fillet.kind, fillet.faces.len(), fillet.outline.len()), (SurfaceKind::Torus, 239, 3));
    assert_near([fillet.radius.unwrap()], [3.0], 1e-9);
}

#[test]
fn any_mesh_is_divided_into_surfaces_with_finite_numbers() {
    let mut random = Random::new(8);
    for round in 0..60 {
        let mesh = if round % 2 == 0 {
            // Whole coordinates make many equal vertices, repeated faces and edges with several wings.
            let heap = soup(200, 1.0, &mut random).map(|point| (point * dvec3(2.0, 2.0, 0.7)).round());
            Mesh::new(&heap.positions, &heap.indices).unwrap()
        } else {
            let noise = 10_f64.powf(random.between(-6.0, 0.0));
            Part::flange(16, 4).map(|point| point + (point * 977.0).map(f64::sin) * noise).mesh_f32()
        };
        let count = mesh.face_count() as u32;
        let (scene, object) = scene_of(mesh);
        let surfaces: Vec<_> = (0..count).map(|face| surface_of(&scene, object, face)).collect();
        for (face, surface) in (0..).zip(&surfaces) {
            assert!(surface.faces.contains(&face) && surfaces[surface.faces[0] as usize] == *surface);
            assert!(surface.area.is_finite() && surface.radius.is_none_or(|radius| radius > 0.0));
            assert!(surface.outline.iter().all(|points| points.first() == points.last()));
        }
    }
}
