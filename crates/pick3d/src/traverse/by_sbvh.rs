//! Which queries use a scene's [SBVH](crate::sbvh), and the hits of rays by it. Whatever that leaves uncertain is asked of
//! the objects' own trees, so the answers are the same to the bit.

use super::context::QueryContext;
use super::hit::{Hit, PotentialHit};
use super::options::Cull;
use super::ties::tie_limit;
use crate::base::{set_bits, with_simd};
use crate::geometry::Triangle;
use crate::intersect::{LocalHit, Ray, ShearedRay, Uncertain};
use crate::sbvh::{Candidate, ExactTest, ObjectTriangle, STREAM_SIZE};
use crate::scene::{Role, SceneSbvh, Tlas};

/// Fewer rays than this do not repay the setting up of a stream.
const SHORTEST_STREAM: usize = 48;

impl<'a> QueryContext<'a> {
    #[inline(always)]
    pub(crate) fn sbvh(&self) -> Option<&'a SceneSbvh> {
        self.scene.sbvh.get().filter(|_| self.may_use_sbvh())
    }

    #[inline(always)]
    pub(super) fn may_use_sbvh(&self) -> bool {
        self.is_plain()
            & (self.layers == u64::MAX)
            & (self.roles == Role::SELECTABLE)
            & (self.cull == Cull::None)
    }

    #[inline(always)]
    pub(super) fn first_hit_by_sbvh(&self, sbvh: &SceneSbvh, ray: &Ray) -> Option<Hit> {
        with_simd!(simd => {
            let mut first = FirstCandidate { test: CandidateTest { sbvh, tlas: self.tlas, ray }, best: None };
            if sbvh.tree.candidates_along(simd, ray, &mut first).is_ok()
                && let Ok(hit) = self.hit_on(first.best?, first.test)
            {
                return hit;
            }
            self.first_hit_by_object(ray)
        })
    }

    /// Gives `write` the first hits of up to [`STREAM_SIZE`] rays, and marks those of which it is certain. The caller must
    /// write the others again.
    pub(crate) fn first_hits_by_sbvh(
        &self,
        rays: &[Ray],
        is_answered: &mut [bool],
        mut write: impl FnMut(usize, Option<Hit>),
    ) {
        let Some(sbvh) = self.sbvh().filter(|_| rays.len() >= SHORTEST_STREAM) else { return };
        with_simd!(simd => {
            let test = |nth: usize| CandidateTest { sbvh, tlas: self.tlas, ray: &rays[nth] };
            let (mut bests, mut is_certain) = ([None; STREAM_SIZE], [false; STREAM_SIZE]);
            for (nth, candidate) in sbvh.tree.candidates_of_stream(simd, rays, &mut is_certain) {
                let mut first = FirstCandidate { test: test(nth), best: bests[nth] };
                first.prefetch(candidate.triangle());
                is_certain[nth] &= first.offer(candidate).is_ok();
                bests[nth] = first.best;
            }
            // Whether a ray hits cannot be predicted, so misses and hits each get a loop.
            for (bests, first) in bests[..rays.len()].chunks(64).zip((0..).step_by(64)) {
                let hits = bests.iter().rev().fold(0, |bits, best| bits << 1 | u64::from(best.is_some()));
                for nth in set_bits(!hits & u64::MAX >> (64 - bests.len())) {
                    write(first + nth as usize, None);
                }
                for nth in set_bits(hits) {
                    let (nth, Some(best)) = (first + nth as usize, bests[nth as usize]) else { continue };
                    match self.hit_on(best, test(nth)) {
                        Ok(Some(hit)) => write(nth, Some(hit)),
                        _ => is_certain[nth] = false,
                    }
                }
            }
            is_answered.copy_from_slice(&is_certain[..rays.len()]);
        })
    }

    /// Every potential hit, in no order. `None` if the SBVH cannot tell.
    pub(super) fn potential_hits_by_sbvh(&self, ray: &Ray) -> Option<Vec<PotentialHit<'a>>> {
        let sbvh = self.sbvh()?;
        let mut all = AllCandidates {
            context: self,
            test: CandidateTest { sbvh, tlas: self.tlas, ray },
            potentials: Vec::new(),
        };
        with_simd!(simd => sbvh.tree.candidates_along(simd, ray, &mut all)).ok()?;
        Some(all.potentials.into_iter().map(|(_, potential)| potential).collect())
    }

    #[inline(always)]
    fn hit_on(&self, candidate: Candidate<'_>, test: CandidateTest<'_>) -> Result<Option<Hit>, Uncertain> {
        let Some(local_hit) = test.intersect(candidate)? else { return Ok(None) };
        let triangle @ &ObjectTriangle { slot, face, vertices, .. } = candidate.triangle();
        let (group, triangle) = (test.sbvh.group(self.scene, triangle), Triangle { face, vertices });
        Ok(Some(Hit::of(self.tlas.main_tree_record(slot), test.ray, &local_hit, Some(triangle), group)))
    }
}

/// Mostly there is just one, so none is tested until a second comes.
struct FirstCandidate<'a> {
    test: CandidateTest<'a>,
    best: Option<Candidate<'a>>,
}

impl<'a> ExactTest<'a> for FirstCandidate<'a> {
    #[inline(always)]
    fn prefetch(&self, triangle: &ObjectTriangle) {
        self.test.sbvh.prefetch(triangle);
    }

    #[inline(always)]
    fn offer(&mut self, candidate: Candidate<'a>) -> Result<(), Uncertain> {
        self.best = Some(match self.best {
            Some(best) if best.triangle() != candidate.triangle() => self.test.nearer([best, candidate])?,
            _ => candidate,
        });
        Ok(())
    }
}

struct AllCandidates<'t, 'a> {
    context: &'t QueryContext<'a>,
    test: CandidateTest<'t>,
    /// Each with its slot and primitive, since a triangle may be in several leaves.
    potentials: Vec<([u32; 2], PotentialHit<'a>)>,
}

impl ExactTest<'_> for AllCandidates<'_, '_> {
    const WANTS_ALL: bool = true;

    #[inline(always)]
    fn prefetch(&self, triangle: &ObjectTriangle) {
        self.test.sbvh.prefetch(triangle);
    }

    #[inline(always)]
    fn offer(&mut self, candidate: Candidate<'_>) -> Result<(), Uncertain> {
        let &ObjectTriangle { slot, prim_index, face, vertices } = candidate.triangle();
        let is_new = self.potentials.iter().all(|(known, _)| *known != [slot, prim_index]);
        if is_new && let Some(local_hit) = self.test.intersect(candidate)? {
            let (record, mesh) = self.context.tlas.plain_mesh(self.context.scene, slot).ok_or(Uncertain)?;
            let triangle = Some((mesh, Triangle { face, vertices }));
            self.potentials.push(([slot, prim_index], PotentialHit { record, triangle, local_hit }));
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct CandidateTest<'a> {
    sbvh: &'a SceneSbvh,
    tlas: &'a Tlas,
    ray: &'a Ray,
}

impl CandidateTest<'_> {
    #[inline(always)]
    fn intersect(self, candidate: Candidate<'_>) -> Result<Option<LocalHit>, Uncertain> {
        if let Some(unscale) = self.sbvh.unscale {
            return ShearedRay::of(self.ray).scaled(self.sbvh.tree.frame.scale, unscale).try_intersect(
                self.ray.length,
                #[inline(always)]
                |corner, axis| candidate.coordinate(corner, axis),
            );
        }
        let triangle = candidate.triangle();
        let (record, corners) = (self.tlas.main_tree_record(triangle.slot), self.sbvh.points(triangle));
        let moved;
        let local = if record.is_transformed() {
            moved = self.ray.in_space_of(&record.world_to_object);
            &moved
        } else {
            self.ray
        };
        ShearedRay::of(local).try_intersect(
            self.ray.length,
            #[inline(always)]
            |corner, axis| corners[corner][axis],
        )
    }

    /// A tie is uncertain.
    #[inline(never)]
    fn nearer(self, pair: [Candidate<'_>; 2]) -> Result<Candidate<'_>, Uncertain> {
        let mut distances = [f64::INFINITY; 2];
        for (distance, candidate) in distances.iter_mut().zip(pair) {
            *distance = self.intersect(candidate)?.map_or(*distance, |hit| hit.distance);
        }
        let nearer = usize::from(distances[1] < distances[0]);
        let is_tied =
            distances[nearer].is_finite() && distances[1 - nearer] <= tie_limit(self.ray, distances[nearer]);
        if is_tied { Err(Uncertain) } else { Ok(pair[nearer]) }
    }
}
