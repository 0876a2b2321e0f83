//! Hiding some of a merged mesh's groups, and what later queries cost.

use std::hint::black_box;

use anyhow::{Result, ensure};
use glam::{DVec2, DVec3, Mat4};
use pick3d::{Mesh, Object, Region, Scene, Snap, Target};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::{Triangles, cube};

use crate::model::{Model, VIEWPORT};
use crate::real::cursors;
use crate::{report, seconds};

const GROUPS: u32 = 50_000;
const HIDDEN: usize = 1_000;

type Work<'a> = &'a dyn Fn(&Scene);

pub fn run() -> Result<()> {
    let random = &mut Random::new(1);
    let (model, groups) = building(random);
    let (positions, triangles) = &model.meshes[0];
    let (mut whole, view) = (Scene::new(), model.views()?[0]);
    let mesh = whole.add_geometry(Mesh::new(positions, triangles)?.with_groups(&groups)?);
    let (object, middle) = (whole.add(Object::new(mesh))?, VIEWPORT.map(|size| size / 2.0));
    let in_front = whole.query(&view).pick(middle)?.and_then(|hit| hit.group);

    // The slowest counts, since the first time must be as quick as any.
    let (mut scene, mut slowest) = (whole.clone(), 0.0_f64);
    for _ in 0..10 {
        let hidden: Vec<u32> =
            (1..HIDDEN).map(|_| random.below(GROUPS as usize) as u32).chain(in_front).collect();
        let mut hit = Ok(None);
        slowest = slowest.max(seconds(|| {
            hit = scene
                .object_mut(object)
                .map(|mut it| it.set_hidden_groups(hidden))
                .and_then(|()| scene.query(&view).pick(middle));
        }));
        ensure!(hit?.is_none_or(|hit| hit.group != in_front), "a hidden group was hit");
    }
    report("hide-groups", &model.name, [slowest, model.embree_build_seconds()]);

    let (cursors, circle) = (cursors(1080.0, 20_000), Region::circle(middle, 380.0)?);
    let works: [(&str, Work); 4] = [
        ("rays", &|scene| cursors.iter().for_each(|&at| _ = black_box(scene.query(&view).pick(at)))),
        ("snaps", &|scene| {
            cursors[..1000]
                .iter()
                .for_each(|&at| _ = black_box(scene.query(&view).snap(at, 8.0, Snap::VERTEX)))
        }),
        ("faces", &|scene| _ = black_box(scene.query(&view).select(&circle, Target::Face))),
        ("visible faces", &|scene| {
            _ = black_box(scene.query(&view).visible_only().select(&circle, Target::Face))
        }),
    ];
    for (name, work) in works {
        let passes = (0..7).map(|_| DVec2::from([&scene, &whole].map(|scene| seconds(|| work(scene)))));
        report("hide-groups-after", name, passes.fold(DVec2::INFINITY, DVec2::min).into());
    }
    Ok(())
}

/// Boxes of many sizes on twenty floors, as one mesh, and the group of each face.
fn building(random: &mut Random) -> (Model, Vec<u32>) {
    let (element, mut merged, mut groups) = (cube(1), Triangles::default(), Vec::new());
    for group in 0..GROUPS {
        let centre = DVec3::from_array([group % 50, group / 2500, group / 50 % 50].map(f64::from));
        let (size, first) = (random.point(0.25) + 0.3, merged.positions.len() as u32);
        merged.positions.extend(element.clone().map(|corner| centre + corner * size).positions);
        merged.indices.extend(element.indices.iter().map(|corners| corners.map(|vertex| first + vertex)));
        groups.resize(merged.indices.len(), group);
    }
    (Model::of("building", &[merged], vec![(0, Mat4::IDENTITY)]), groups)
}
