//! A stand-in for a real scene: turned and extruded parts with long thin faces, in a room.

use std::f64::consts::TAU;

use glam::{DMat4, DVec2, DVec3};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::{Triangles, cube};

use crate::model::Model;

/// A profile of radii and heights, swept round the z axis. `outline` scales the radius on each side.
fn swept(profile: &[DVec2], sides: u32, outline: impl Fn(u32) -> f64) -> Triangles {
    let point = |at: &DVec2, side| {
        (DVec2::from_angle(TAU * f64::from(side) / f64::from(sides)) * at.x * outline(side))
            .extend(at.y)
            .into()
    };
    let positions = profile.iter().flat_map(|at| (0..sides).map(|side| point(at, side))).collect();
    let quads = (1..profile.len() as u32).flat_map(|ring| {
        (0..sides).map(move |side| {
            [side, (side + 1) % sides].map(|side| [ring - 1, ring].map(|it| it * sides + side))
        })
    });
    Triangles { positions, indices: quads.flat_map(|[[a, d], [b, c]]| [[a, b, c], [a, c, d]]).collect() }
}

pub fn generated() -> Model {
    let random = &mut Random::new(7);
    let part = |number: u32| {
        let mut profile = vec![DVec2::new(0.05, 0.0)];
        for _ in 0..2 + number % 6 {
            let (radius, bottom) = (random.between(0.1, 0.6), profile[profile.len() - 1].y);
            profile
                .extend([DVec2::new(radius, bottom), DVec2::new(radius, bottom + random.between(0.1, 1.2))]);
        }
        profile.extend([profile[profile.len() - 1].with_x(0.05), profile[0]]);
        // Every other part has teeth.
        swept(&profile, 64, |side| if number.is_multiple_of(2) && side % 4 < 2 { 1.3 } else { 1.0 })
    };
    let mut meshes: Vec<Triangles> = (0..24).map(part).collect();
    // The room is open towards the viewer, and has no ceiling.
    let mut room = cube(2).map(|point| point * 7.0);
    let is_kept = |&face: &usize| (room.corners(face).iter().sum::<DVec3>() / 3.0).max_element() < 6.9;
    room.indices = (0..room.indices.len()).filter(is_kept).map(|face| room.indices[face]).collect();
    meshes.push(room);
    let mut placement = || DMat4::from_rotation_translation(random.rotation(), random.point(3.5)).as_mat4();
    let instances = (0..96).map(|number| (number % 24, placement())).chain([(24, glam::Mat4::IDENTITY)]);
    Model::of("assembly", &meshes, instances.collect())
}
