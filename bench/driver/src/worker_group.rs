//! pick3d and its peers with the same scene: the check of their answers, and the measuring core.

use anyhow::{Context, Result, ensure};
use bench_protocol::{Arrays, Camera, FirstHit};

use crate::view;
use crate::worker::Worker;
use crate::worker_spec::{PICK3D, Threads, WorkerSpec};

/// How far apart, relative to their size, two distances may be: f32's rounding, magnified a thousandfold for
/// grazing hits.
const DISTANCE_TOLERANCE: f32 = 1000.0 * f32::EPSILON;
/// The share of rays that may differ in distance. The peers round at outlines and leak at edges.
const MAX_DISTANCE_MISMATCH: f64 = 0.001;
/// The share of rays that may name another face at the same distance. Neighbours meet, and models overlap.
const MAX_FACE_MISMATCH: f64 = 0.05;

/// One figure for each library. Lower is better.
pub struct Measurements {
    pub ours: f64,
    pub theirs: Vec<(&'static str, f64)>,
}

pub struct WorkerGroup {
    /// pick3d is the first.
    workers: Vec<Worker>,
}

impl WorkerGroup {
    /// Has pick3d and each peer build the scene.
    pub fn start(peers: &[&WorkerSpec], threads: Threads, arrays: &Arrays) -> Result<Self> {
        Self::start_with(&PICK3D, peers, threads, arrays)
    }

    /// Like `start`, with another of pick3d's workers.
    pub fn start_with(
        ours: &WorkerSpec,
        peers: &[&WorkerSpec],
        threads: Threads,
        arrays: &Arrays,
    ) -> Result<Self> {
        let workers =
            [ours].into_iter().chain(peers.iter().copied()).map(|spec| Worker::start(spec, threads, arrays));
        Ok(Self { workers: workers.collect::<Result<_>>()? })
    }

    /// Like `start`, but also gives all the same rays through a view of the scene, and checks that they agree.
    pub fn checked(peers: &[&WorkerSpec], threads: Threads, arrays: &Arrays) -> Result<Self> {
        let mut workers = Self::start(peers, threads, arrays)?;
        let camera = workers.half_filled_view(arrays)?;
        workers.check_rays(&camera)?;
        Ok(workers)
    }

    pub fn ours(&mut self) -> &mut Worker {
        &mut self.workers[0]
    }

    pub fn peers(&mut self) -> &mut [Worker] {
        &mut self.workers[1..]
    }

    pub fn half_filled_view(&mut self, arrays: &Arrays) -> Result<Camera> {
        view::half_filled(arrays, |rays| self.ours().answers(rays))
    }

    /// Gives all the same rays through this view, and checks that they agree.
    pub fn check_rays(&mut self, camera: &Camera) -> Result<()> {
        let rays = &view::pixel_rays(camera, view::RAYS);
        let ours = self.ours().answers(rays)?;
        for peer in self.peers() {
            check_agreement(&ours, &peer.answers(rays)?)
                .with_context(|| format!("pick3d and {} give different answers", peer.name))?;
        }
        Ok(())
    }

    /// Each library's lowest figure. They take turns, so that a slow spell of the machine falls on all alike.
    pub fn best_of(
        &mut self,
        passes: usize,
        mut pass: impl FnMut(&mut Worker) -> Result<f64>,
    ) -> Result<Measurements> {
        let mut best: Vec<_> = self.workers.iter().map(|worker| (worker.name, f64::INFINITY)).collect();
        for round in 0..passes {
            for turn in 0..best.len() {
                let index = (round + turn) % best.len();
                best[index].1 = best[index].1.min(pass(&mut self.workers[index])?);
            }
        }
        Ok(Measurements { ours: best.remove(0).1, theirs: best })
    }
}

pub fn check_agreement(ours: &[FirstHit], theirs: &[FirstHit]) -> Result<()> {
    let check = |what: &str, allowed: f64, same: fn(&FirstHit, &FirstHit) -> bool| {
        let mismatches: Vec<_> = (0..ours.len()).filter(|&ray| !same(&ours[ray], &theirs[ray])).collect();
        ensure!(
            mismatches.len() as f64 <= allowed * ours.len() as f64,
            "{} of {} rays differ in {what}; the first has {:?} against {:?}",
            mismatches.len(),
            ours.len(),
            ours[mismatches[0]],
            theirs[mismatches[0]],
        );
        Ok(())
    };
    check("distance", MAX_DISTANCE_MISMATCH, |a, b| {
        a.distance == b.distance
            || (a.distance - b.distance).abs() <= DISTANCE_TOLERANCE * a.distance.min(b.distance)
    })?;
    check("face", MAX_FACE_MISMATCH, |a, b| (a.instance, a.face) == (b.instance, b.face))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HIT: FirstHit = FirstHit { distance: 2.0, instance: 0, face: 7 };

    #[test]
    fn wrong_answers_do_not_pass_for_agreement() {
        let (farther, other_face) = (FirstHit { distance: 2.01, ..HIT }, FirstHit { face: 8, ..HIT });
        for wrong in [FirstHit::MISS, farther, other_face, FirstHit { instance: 1, ..HIT }] {
            assert!(check_agreement(&[HIT], &[wrong]).is_err(), "{wrong:?}");
            assert!(check_agreement(&[wrong], &[HIT]).is_err(), "{wrong:?}");
        }
    }

    #[test]
    fn rounding_does_not_fail_the_check() {
        let rounded = FirstHit { distance: HIT.distance.next_up(), ..HIT };
        assert!(check_agreement(&[HIT, FirstHit::MISS], &[rounded, FirstHit::MISS]).is_ok());
    }
}
