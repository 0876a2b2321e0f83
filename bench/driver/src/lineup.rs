//! pick3d and its peers with the same scene: the check of their answers, and the measuring core.

use anyhow::{Context, Result, ensure};
use bench_protocol::{Answer, Arrays, Camera};

use crate::contender::{Contender, PICK3D, Threads};
use crate::view;
use crate::worker::Worker;

/// How far apart, relative to their size, two distances may be: f32's rounding, magnified a thousandfold for
/// grazing hits.
const DISTANCE_TOLERANCE: f32 = 1000.0 * f32::EPSILON;
/// The share of rays that may differ in distance. The peers round at outlines and leak at edges.
const STRAY_DISTANCES: f64 = 0.001;
/// The share of rays that may name another face at the same distance. Neighbours meet, and models overlap.
const STRAY_FACES: f64 = 0.05;

/// One figure for each library. Lower is better.
pub struct Figures {
    pub ours: f64,
    pub theirs: Vec<(&'static str, f64)>,
}

pub struct Lineup {
    /// pick3d is the first.
    workers: Vec<Worker>,
}

impl Lineup {
    /// Has pick3d and each peer build the scene.
    pub fn start(peers: &[&Contender], threads: Threads, arrays: &Arrays) -> Result<Self> {
        Self::led_by(&PICK3D, peers, threads, arrays)
    }

    /// Like `start`, with another of pick3d's workers.
    pub fn led_by(ours: &Contender, peers: &[&Contender], threads: Threads, arrays: &Arrays) -> Result<Self> {
        let workers = [ours]
            .into_iter()
            .chain(peers.iter().copied())
            .map(|contender| Worker::start(contender, threads, arrays));
        Ok(Self { workers: workers.collect::<Result<_>>()? })
    }

    /// Like `start`, but also gives all the same rays through a view of the scene, and checks that they agree.
    pub fn checked(peers: &[&Contender], threads: Threads, arrays: &Arrays) -> Result<Self> {
        let mut lineup = Self::start(peers, threads, arrays)?;
        let camera = lineup.half_filled_view(arrays)?;
        lineup.check_rays(&camera)?;
        Ok(lineup)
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
    ) -> Result<Figures> {
        let mut best: Vec<_> = self.workers.iter().map(|worker| (worker.name, f64::INFINITY)).collect();
        for round in 0..passes {
            for turn in 0..best.len() {
                let index = (round + turn) % best.len();
                best[index].1 = best[index].1.min(pass(&mut self.workers[index])?);
            }
        }
        Ok(Figures { ours: best.remove(0).1, theirs: best })
    }
}

pub fn check_agreement(ours: &[Answer], theirs: &[Answer]) -> Result<()> {
    let check = |what: &str, allowed: f64, same: fn(&Answer, &Answer) -> bool| {
        let strays: Vec<_> = (0..ours.len()).filter(|&ray| !same(&ours[ray], &theirs[ray])).collect();
        ensure!(
            strays.len() as f64 <= allowed * ours.len() as f64,
            "{} of {} rays differ in {what}; the first has {:?} against {:?}",
            strays.len(),
            ours.len(),
            ours[strays[0]],
            theirs[strays[0]],
        );
        Ok(())
    };
    check("distance", STRAY_DISTANCES, |a, b| {
        a.distance == b.distance
            || (a.distance - b.distance).abs() <= DISTANCE_TOLERANCE * a.distance.min(b.distance)
    })?;
    check("face", STRAY_FACES, |a, b| (a.instance, a.face) == (b.instance, b.face))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HIT: Answer = Answer { distance: 2.0, instance: 0, face: 7 };

    #[test]
    fn wrong_answers_do_not_pass_for_agreement() {
        let (farther, other_face) = (Answer { distance: 2.01, ..HIT }, Answer { face: 8, ..HIT });
        for wrong in [Answer::MISS, farther, other_face, Answer { instance: 1, ..HIT }] {
            assert!(check_agreement(&[HIT], &[wrong]).is_err(), "{wrong:?}");
            assert!(check_agreement(&[wrong], &[HIT]).is_err(), "{wrong:?}");
        }
    }

    #[test]
    fn rounding_does_not_fail_the_check() {
        let rounded = Answer { distance: HIT.distance.next_up(), ..HIT };
        assert!(check_agreement(&[HIT, Answer::MISS], &[rounded, Answer::MISS]).is_ok());
    }
}
