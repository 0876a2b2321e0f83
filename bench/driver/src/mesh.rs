//! The meshes to measure: generated, or a model brought to the same size.

use std::collections::HashMap;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use bench_protocol::{Arrays, message};
use glam::DVec3;
use pick3d_testkit::Random;
use pick3d_testkit::meshes::{Triangles, bumpy_ball};

use crate::worker_spec::cargo_run;

/// A closed ball of about unit radius and about this many triangles.
pub fn generated(triangles: usize) -> Triangles {
    bumpy_ball((triangles as f64 / 12.0).sqrt().round() as u32, 1)
}

/// A model as one mesh of at least about this many triangles, centred and scaled to unit radius, where the peers'
/// f32 arithmetic and absolute tolerances are at their best.
pub fn from_file(path: &Path, triangles: usize) -> Result<Triangles> {
    let mesh = flatten(path)?;
    ensure!(!mesh.indices.is_empty(), "it has no triangles");
    let corners = (0..mesh.indices.len()).flat_map(|face| mesh.corners(face));
    let (low, high) = corners.fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
    let radius = low.distance(high) / 2.0;
    ensure!(radius.is_normal(), "it has no extent");
    Ok(subdivide(mesh.map(|position| (position - low.midpoint(high)) / radius), triangles))
}

/// The mesh standing alone, in f32, which every library takes.
pub fn arrays(mesh: &Triangles) -> Arrays {
    Arrays { positions: mesh.positions_f32(), triangles: mesh.indices.clone(), transforms: Vec::new() }
}

fn flatten(path: &Path) -> Result<Triangles> {
    let mut command = cargo_run("bench-flatten", "release", "");
    let output = command.arg("--").arg(path).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "it could not be read");
    let mut messages = output.stdout.as_slice();
    let mut next = || message::read(&mut messages)?.context("the reader's output is incomplete");
    Ok(Triangles { positions: next()?.items()?, indices: next()?.items()? })
}

/// Halves edges until the mesh is near this size. Both faces of an edge are cut, so no crack opens.
fn subdivide(mut mesh: Triangles, triangles: usize) -> Triangles {
    let mut random = Random::new(3);
    while (mesh.indices.len() as f64) < 0.95 * triangles as f64 {
        // A face gains one triangle for each of its edges that is halved.
        let share = (triangles as f64 / mesh.indices.len() as f64 - 1.0) / 3.0;
        let mut midpoints = HashMap::new();
        let mut midpoint = |a: u32, b: u32| {
            *midpoints.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                random.chance(share).then(|| {
                    let [a, b] = [a, b].map(|vertex| DVec3::from(mesh.positions[vertex as usize]));
                    mesh.positions.push(a.midpoint(b).into());
                    mesh.positions.len() as u32 - 1
                })
            })
        };
        let mut finer = Vec::new();
        for &[a, b, c] in &mesh.indices {
            match [midpoint(a, b), midpoint(b, c), midpoint(c, a)] {
                [Some(ab), Some(bc), Some(ca)] => {
                    finer.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]])
                }
                midpoints => bisect([a, b, c], midpoints, &mut finer),
            }
        }
        mesh.indices = finer;
    }
    mesh
}

/// Cuts a triangle from each midpoint in turn to the opposite corner.
fn bisect([a, b, c]: [u32; 3], midpoints: [Option<u32>; 3], pieces: &mut Vec<[u32; 3]>) {
    match midpoints {
        [None, None, None] => pieces.push([a, b, c]),
        [None, bc, ca] => bisect([b, c, a], [bc, ca, None], pieces),
        [Some(ab), bc, ca] => {
            bisect([a, ab, c], [None, None, ca], pieces);
            bisect([ab, b, c], [None, bc, None], pieces);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn subdividing_reaches_the_size_and_opens_no_crack() {
        let mesh = subdivide(generated(100), 4000);
        assert!((3800..4200).contains(&mesh.indices.len()), "{}", mesh.indices.len());
        let edges: HashSet<_> = mesh.indices.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        assert_eq!(edges.len(), 3 * mesh.indices.len());
        assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
    }
}
