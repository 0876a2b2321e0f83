//! Where `f32`, a depth buffer, a fill rule or a small format could lose something.

use glam::{DVec2, DVec3};
use pick3d::id_buffer::{IdRenderer, Part};
use pick3d::{Lens, Mesh, Scene, Viewport};
use pick3d_testkit::meshes;

use crate::compare::{ViewportPlacement, centres, matches_rays, owner_at, render};
use crate::scenes::{SIZE, add, look_at, mesh, ortho_view, quad_grid, random_instances};

/// Far from the origin by a transform, and by the vertices themselves: strips 1 cm apart at 5,000 km.
pub fn map_coordinates_keep_their_detail(renderer: &mut impl IdRenderer) {
    let (position, lens) = (DVec3::new(5e6, 300.0, -4e6), Lens::perspective(0.8, 0.01, 1e4));
    let from = |offset: DVec3| look_at((position + offset).into(), position.into(), lens, SIZE);
    matches_rays(renderer, random_instances(6, position).query(&from(DVec3::new(1.0, 1.0, 5.0))));

    let mut scene = Scene::new();
    for strip in (-3..3).map(f64::from) {
        let (min, z) = (position.truncate() + DVec2::new(0.02 * strip, -0.05), position.z + 0.002 * strip);
        add(&mut scene, quad_grid(1, min.into(), (min + DVec2::new(0.01, 0.1)).into(), z));
    }
    matches_rays(renderer, scene.query(&from(DVec3::new(0.02, 0.01, 0.15))));
}

/// The floor goes on behind the eye, and what stands on it must still be sorted by depth.
pub fn a_floor_passes_through_a_tiny_near_plane(renderer: &mut impl IdRenderer) {
    let mut scene = random_instances(7, DVec3::ZERO);
    add(&mut scene, mesh(&meshes::grid(1).map(|point| DVec3::new(point.x * 500.0, -1.0, point.y * -500.0))));
    let view = look_at([0.7, 0.6, 6.0], [0.0; 3], Lens::perspective(0.9, 1e-6, f64::INFINITY), SIZE);
    matches_rays(renderer, scene.query(&view));
}

/// Edges and vertices lie exactly on the centres of pixels. Each half of a mesh is drawn alone, and of the two
/// pictures exactly one must have each pixel.
pub fn shared_edges_have_one_owner(renderer: &mut impl IdRenderer) {
    let (size, view) = ([32.0; 2], ortho_view([32.0; 2]));
    let grid = meshes::grid(8).map(|point| point * 32.0 + DVec3::new(16.5, 16.5, 0.0));
    let halves = [0, 1].map(|half| {
        let (mut scene, faces) = (Scene::new(), grid.indices.iter().copied().skip(half).step_by(2));
        add(&mut scene, Mesh::new(&grid.positions, &Vec::from_iter(faces)).unwrap());
        render(renderer, scene.query(&view))
    });
    for centre in centres(size) {
        assert_eq!(halves.iter().filter_map(|half| owner_at(half, centre)).count(), 1, "at {centre}");
    }
    let mut scene = Scene::new();
    add(&mut scene, mesh(&meshes::bumpy_ball(12, 8)));
    let inside = look_at([0.1, 0.2, 0.0], [1.0; 3], Lens::perspective(1.5, 0.01, 10.0), SIZE);
    assert!(!render(renderer, scene.query(&inside)).ids().contains(&0), "a closed mesh has a crack");
}

/// Positions are logical and from the window's corner, while the buffer is physical and from the viewport's.
pub fn scale_factor_and_offset_place_the_pixels(renderer: &mut impl IdRenderer) {
    let scene = random_instances(9, DVec3::ZERO);
    for (corner, scale_factor) in [([120.0, 31.0], 2.0), ([7.0, 90.0], 1.25)] {
        let viewport = Viewport::new(SIZE).offset(corner).scale_factor(scale_factor);
        let view = look_at([0.5, 0.5, 3.0], [0.0; 3], Lens::perspective(0.8, 0.1, 100.0), viewport);
        ViewportPlacement { corner: corner.into(), scale_factor }.matches_rays(renderer, scene.query(&view));
        assert_eq!(scene.query(&view).by_buffer(renderer).pick([2.0, 2.0]).unwrap(), None);
    }
}

/// Each of 66,049 triangles owns one pixel, so a 16-bit target uses every id that it has, and then a second pass.
pub fn more_ids_than_16_bits_hold(renderer: &mut impl IdRenderer) {
    let (size, mut scene) = ([257.0; 2], Scene::new());
    let round = |centre: DVec2| {
        [[-0.4, -0.3], [0.4, -0.3], [0.0, 0.4]].map(|[x, y]| [centre.x + x, size[1] - centre.y + y, 0.0])
    };
    let object = add(&mut scene, Mesh::unindexed(&Vec::from_iter(centres(size).flat_map(round))).unwrap());
    let buffer = render(renderer, scene.query(&ortho_view(size)));
    for (face, centre) in (0..).zip(centres(size)) {
        assert_eq!(owner_at(&buffer, centre), Some((object, Part::Face(face))), "at {centre}");
    }
}
