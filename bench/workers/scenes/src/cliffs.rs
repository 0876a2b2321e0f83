//! The slowest snap and selection on each hard scene, beside Embree's ray on the large mesh.

use std::hint::black_box;

use anyhow::Result;
use glam::{DVec3, Mat4};
use pick3d_testkit::meshes::bumpy_ball;

use crate::hard_scenes::{HARD_SCENES, HardScene};
use crate::model::{Model, rays_under};
use crate::real::cursors;
use crate::{best_of, report};

/// Runs the scenes whose names contain `wanted`.
pub fn run(wanted: &str) -> Result<()> {
    let ray = embree_ray()?;
    for (name, generate) in HARD_SCENES.iter().filter(|(name, _)| name.contains(wanted)) {
        let [tenth, full] = [0.1, 1.0].map(|size| slowest(&generate(size)));
        for (measure, ((full, query), (tenth, _))) in
            ["cliff-snap", "cliff-select"].into_iter().zip(full.into_iter().zip(tenth))
        {
            eprintln!("{name}: the slowest {measure} is {query}.");
            report(measure, name, [full, ray]);
            report(&format!("{measure}-growth"), name, [full, tenth]);
        }
    }
    Ok(())
}

/// The seconds and the description of the slowest snap or click, and of the slowest selection.
fn slowest(hard: &HardScene) -> [(f64, String); 2] {
    [hard.snaps(), hard.selections()].map(|trials| {
        let timed = trials.into_iter().map(|(description, query)| (best_of(2, query), description));
        timed.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    })
}

/// The seconds of a ray on a ball of 1.1 million triangles, which half of the rays hit.
fn embree_ray() -> Result<f64> {
    let model = Model::of("ball", &[bumpy_ball(303, 1)], vec![(0, Mat4::IDENTITY)]);
    let (embree, view) = (
        model.embree(embree::QUALITY_MEDIUM),
        model.view_from(DVec3::new(1.2, 0.9, 2.0).normalize() * 1.75)?,
    );
    let rays = cursors(1080.0, 500_000)
        .into_iter()
        .map(|at| Ok(rays_under(&view, at)?.1))
        .collect::<Result<Vec<_>>>()?;
    Ok(best_of(5, || rays.iter().for_each(|ray| _ = black_box(embree.cast(ray)))) / rays.len() as f64)
}
