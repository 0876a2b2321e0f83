//! Batches from Python on a whole scene, beside trimesh and Open3D, each in a process of its own and on all cores.

use anyhow::{Result, ensure};

use crate::model::Model;
use crate::proximity::query_points;
use crate::report;
use crate::script::{Script, best_seconds, rays, widened};

const MANY: usize = 1_000_000;
const FEW: usize = 10_000;
const PASSES: usize = 3;

pub fn run(case: &str, model: &Model) -> Result<()> {
    let points =
        |count| query_points(model, count).map(|(kind, at)| (kind, "nearest", widened(at.as_flattened())));
    // Each is a row's name, the query, and its rays or points.
    let (through_trimesh, through_scene) = if case == "py-ray" {
        let first = ("first", "first", rays(model, MANY)?);
        (vec![first.clone(), ("all", "all", first.2.clone())], vec![first])
    } else {
        // From farther away, trimesh tries most of the triangles for each point.
        let [near, ..] = points(FEW);
        (vec![near], points(MANY).into())
    };
    for (ours, peer, rows) in
        [("accelerated", "trimesh", through_trimesh), ("pick3d", "open3d", through_scene)]
    {
        let python = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.python/bin/python");
        let start = |library| Script::start(python, "python/main.py", library, model);
        let mut scripts = [start(ours)?, start(peer)?];
        for (row, query, numbers) in rows {
            let distances = [scripts[0].ask(query, &numbers)?, scripts[1].ask(query, &numbers)?];
            let count = numbers.len() / if query == "nearest" { 3 } else { 6 };
            // Of two triangles whose squared distances differ by under 1e-8, trimesh may take the farther.
            let tolerance = if (peer, query) == ("trimesh", "nearest") { 1e-3 } else { 1e-4 };
            check(&distances, count, tolerance * model.bounds().1.length())?;
            let best = best_seconds(&mut scripts, "time", PASSES)?;
            report(
                &format!("{case}-{peer}"),
                &format!("{}, {row}", model.name),
                best.map(|it| it / count as f64),
            );
        }
    }
    Ok(())
}

fn check([ours, theirs]: &[Vec<f64>; 2], count: usize, tolerance: f64) -> Result<()> {
    // Embree rounds in f32, so a ray that grazes a surface or its rim may go either way.
    const STRAYS: f64 = 0.001;
    ensure!(ours.len() == count && theirs.len() == count, "some questions have no answer");
    let agreed = ours.iter().zip(theirs).filter(|&(a, b)| a == b || (a - b).abs() <= tolerance).count();
    let strays = count - agreed;
    ensure!(strays as f64 <= STRAYS * count as f64, "{strays} of {count} distances differ");
    Ok(())
}
