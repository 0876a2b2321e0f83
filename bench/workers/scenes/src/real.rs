//! Rays, snaps and lassos on a whole scene, from four views.

use std::f64::consts::TAU;
use std::hint::black_box;

use anyhow::{Result, bail, ensure};
use glam::{DVec2, DVec3};
use pick3d::{Query, Ray, Region, Scene, Snap, Target, View};
use pick3d_testkit::Random;

use crate::model::{Model, VIEWPORT, rays_under};
use crate::{best_of, report, seconds};

const RAYS: usize = 100_000;
const SNAPS: usize = 1_000;
const RADIUS: f64 = 8.0;
const PASSES: usize = 7;

pub fn run(case: &str, model: &Model) -> Result<()> {
    let contest = Contest {
        scene: model.scene()?,
        embree: model.embree(embree::QUALITY_MEDIUM),
        views: model.views()?,
    };
    let rays = contest.rays()?;
    let features = |view| contest.scene.query(view).feature_edges(30_f64.to_radians());
    let plain: Vec<Query> = contest.views.iter().map(|view| contest.scene.query(view)).collect();
    let percentile = |queries: &[Query], kinds| slowest_snap(queries, &cursors(1080.0, SNAPS), kinds, 0.01);
    let snap = match case {
        "scene-ray" => {
            report(case, &model.name, contest.time(&rays, &contest.embree));
            report(
                "scene-ray-high-quality",
                &model.name,
                contest.time(&rays, &model.embree(embree::QUALITY_HIGH)),
            );
            report("scene-ray-fresh", &model.name, contest.time_fresh(&rays));
            return Ok(());
        }
        "scene-visible" => return contest.lassos(model),
        "scene-snap" => percentile(&plain, Snap::VERTEX),
        "scene-snap-edge" => percentile(&plain, Snap::EDGE),
        "scene-snap-feature" => {
            let queries = contest.views.iter().map(features).collect::<Result<Vec<_>, _>>()?;
            percentile(&queries, Snap::VERTEX | Snap::MIDPOINT | Snap::EDGE)
        }
        "scene-snap-far" => {
            // The model's size is two radii, and it covers some 33 pixels.
            let [front, back] = [DVec3::new(1.2, 0.9, 2.0), DVec3::new(-1.5, 0.5, -0.9)]
                .map(|it| model.view_from(it.normalize() * 80.0));
            let views = [front?, back?];
            let queries = views.iter().map(features).collect::<Result<Vec<_>, _>>()?;
            let of_kinds = |kinds| slowest_snap(&queries, &cursors(40.0, 200), kinds, 0.0);
            of_kinds(Snap::EDGE).max(of_kinds(Snap::VERTEX | Snap::MIDPOINT | Snap::EDGE))
        }
        _ => bail!("there is no case {case}"),
    };
    report(case, &model.name, [snap, contest.time(&rays, &contest.embree)[1]]);
    Ok(())
}

/// Uniform in a square of this side, in the middle of the viewport.
pub fn cursors(side: f64, count: usize) -> Vec<[f64; 2]> {
    let random = &mut Random::new(2);
    (0..count).map(|_| VIEWPORT.map(|size| size / 2.0 + random.between(-0.5, 0.5) * side)).collect()
}

/// The seconds that this share of the snaps exceeds. Each snap counts with its best of three passes.
fn slowest_snap(queries: &[Query], cursors: &[[f64; 2]], kinds: Snap, share: f64) -> f64 {
    let snaps: Vec<_> = queries.iter().flat_map(|query| cursors.iter().map(move |&at| (query, at))).collect();
    let mut times = vec![f64::INFINITY; snaps.len()];
    for _ in 0..3 {
        for (time, (query, at)) in times.iter_mut().zip(&snaps) {
            *time = time.min(seconds(|| query.snap(*at, RADIUS, kinds)));
        }
    }
    times.sort_by(|a, b| b.total_cmp(a));
    times[(share * times.len() as f64) as usize]
}

struct Contest {
    scene: Scene,
    embree: embree::Scene,
    views: [View; 4],
}

impl Contest {
    /// Rays through all the views, on which the libraries agree.
    fn rays(&self) -> Result<(Vec<Ray>, Vec<embree::Ray>)> {
        // The share that may differ by more than f32's rounding, magnified a thousandfold for grazing hits.
        const STRAYS: f64 = 0.001;
        let cursors = cursors(1080.0, RAYS / 4);
        let rays = self.views.iter().flat_map(|view| cursors.iter().map(|&at| rays_under(view, at)));
        let rays: (Vec<Ray>, Vec<embree::Ray>) = rays.collect::<Result<_>>()?;
        let differs = |(ours, theirs): &(&Ray, &embree::Ray)| {
            let ours = self.scene.query_world().cast(ours).map_or(f32::MAX, |hit| hit.distance as f32);
            let theirs = self.embree.cast(theirs).map_or(f32::MAX, |hit| hit.distance);
            (ours - theirs).abs() > 1000.0 * f32::EPSILON * ours.min(theirs)
        };
        let strays = rays.0.iter().zip(&rays.1).filter(differs).count();
        ensure!(strays as f64 <= STRAYS * RAYS as f64, "{strays} of {RAYS} rays differ");
        Ok(rays)
    }

    fn time(&self, (ours, theirs): &(Vec<Ray>, Vec<embree::Ray>), embree: &embree::Scene) -> [f64; 2] {
        let query = self.scene.query_world();
        let pass = |_| {
            let ours = seconds(|| ours.iter().for_each(|ray| _ = black_box(query.cast(ray))));
            DVec2::new(ours, seconds(|| theirs.iter().for_each(|ray| _ = black_box(embree.cast(ray)))))
        };
        ((0..PASSES).map(pass).fold(DVec2::INFINITY, DVec2::min) / RAYS as f64).into()
    }

    /// The same with no tree over the whole scene: a copy has none, and gets too few rays to build one.
    fn time_fresh(&self, (ours, theirs): &(Vec<Ray>, Vec<embree::Ray>)) -> [f64; 2] {
        let half = |rays: &[Ray]| {
            let scene = self.scene.clone();
            let query = scene.query_world();
            seconds(|| rays.iter().for_each(|ray| _ = black_box(query.cast(ray))))
        };
        let pass = |_| {
            let ours = ours.chunks(RAYS / 2).map(half).sum();
            DVec2::new(ours, seconds(|| theirs.iter().for_each(|ray| _ = black_box(self.embree.cast(ray)))))
        };
        ((0..PASSES).map(pass).fold(DVec2::INFINITY, DVec2::min) / RAYS as f64).into()
    }

    /// The visible faces and edges in a lasso, beside a ray through each of its pixels. Reports the worst view.
    fn lassos(&self, model: &Model) -> Result<()> {
        // The share of Embree's faces that pick3d may lack: Embree's rays round, and leak between faces.
        const STRAYS: f64 = 0.002;
        let point = |step: u32| {
            let angle = TAU * f64::from(step) / 64.0;
            DVec2::from_angle(angle) * 380.0 * (0.95 + 0.05 * (6.0 * angle).cos())
                + DVec2::from(VIEWPORT) / 2.0
        };
        let lasso = Region::lasso(&(0..64).map(point).collect::<Vec<_>>())?;
        let pixels = (0..1080).flat_map(|y| (0..1920).map(move |x| [x, y].map(|it| f64::from(it) + 0.5)));
        let pixels: Vec<[f64; 2]> = pixels.filter(|&at| lasso.contains(at)).collect();
        let objects: Vec<_> = self.scene.objects().collect();
        let mut worst = [[0.0, 1.0]; 2];
        for view in &self.views {
            let query = self.scene.query(view).visible_only();
            let rays = pixels.iter().map(|&at| Ok(rays_under(view, at)?.1)).collect::<Result<Vec<_>>>()?;
            let faces = query.select(&lasso, Target::Face)?;
            let hits = rays.iter().filter_map(|ray| self.embree.cast(ray));
            let strays = hits.filter(|hit| !faces.contains(objects[hit.instance as usize], hit.face)).count();
            ensure!(
                strays as f64 <= STRAYS * rays.len() as f64,
                "{strays} pixels show faces that pick3d lacks"
            );
            let theirs = best_of(3, || rays.iter().for_each(|ray| _ = black_box(self.embree.cast(ray))));
            for (worst, target) in worst.iter_mut().zip([Target::Face, Target::Edge]) {
                let ours = best_of(3, || query.select(&lasso, target));
                if ours / theirs > worst[0] / worst[1] {
                    *worst = [ours, theirs];
                }
            }
        }
        report("scene-visible", &model.name, worst[0]);
        report("scene-visible-edges", &model.name, worst[1]);
        Ok(())
    }
}
