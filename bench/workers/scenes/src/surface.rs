//! Hovering the recovered surface: the first time, and again.

use std::hint::black_box;

use anyhow::{Result, ensure};
use pick3d::{Scene, View};

use crate::model::{Model, rays_under};
use crate::real::cursors;
use crate::{best_of, report, seconds};

const HOVERS: usize = 12;

pub fn run(model: &Model) -> Result<()> {
    let (scene, view, cursors) = (model.scene()?, model.views()?[0], cursors(1080.0, 20_000));
    let is_hit = |at: &&[f64; 2]| scene.query(&view).pick(**at).is_ok_and(|hit| hit.is_some());
    let hovered: Vec<[f64; 2]> = cursors.iter().filter(is_hit).take(HOVERS).copied().collect();
    let embree = model.embree(embree::QUALITY_MEDIUM);
    let rays = cursors.iter().map(|&at| Ok(rays_under(&view, at)?.1)).collect::<Result<Vec<_>>>()?;
    let one_ray =
        best_of(5, || rays.iter().for_each(|ray| _ = black_box(embree.cast(ray)))) / rays.len() as f64;

    let (mut first, mut again) = (0.0_f64, [0.0, 1.0]);
    for at in hovered {
        let mut best = f64::INFINITY;
        for _ in 0..2 {
            let fresh = model.scene()?;
            best = best.min(seconds(|| hover(&fresh, &view, at)));
        }
        first = first.max(best);
        let faces = hover(&scene, &view, at)?;
        ensure!(faces > 0, "a hit has no surface");
        let times = [best_of(20, || hover(&scene, &view, at)), one_ray * (100 + faces) as f64];
        if times[0] / times[1] > again[0] / again[1] {
            again = times;
        }
    }
    report("surface", &model.name, [first, model.embree_build_seconds()]);
    report("surface-again", &model.name, again);
    Ok(())
}

/// How many faces the surface under the cursor has.
fn hover(scene: &Scene, view: &View, cursor: [f64; 2]) -> Result<usize> {
    let query = scene.query(view);
    let surface = query.pick(cursor)?.map(|hit| query.surface(&hit)).transpose()?;
    Ok(surface.flatten().map_or(0, |surface| surface.faces.len()))
}
