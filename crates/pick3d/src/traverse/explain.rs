//! Why a pick found what it did.

use std::collections::BTreeMap;

use super::context::QueryContext;
use super::hit::{Hit, PotentialHit};
use super::hit_filter::Outcome;
use super::ray::Collector;
use crate::base::sort_indirectly;
use crate::bvh::TraversalStats;
use crate::intersect::Ray;
use crate::scene::{InstanceRecord, ObjectId, Role};

/// An account of one pick or [click](crate::Query::explain_click).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// What the pick gives.
    pub hit: Option<Hit>,
    /// Every object whose bounds the ray passes, also beyond the hit: those crossed from near to far, then the rest.
    pub candidates: Vec<Candidate>,
    /// How many nodes of the scene's and the meshes' trees the pick visits.
    pub nodes_visited: usize,
    /// How many triangles it tests.
    pub triangles_tested: usize,
}

/// An object that passed the bounds test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The object.
    pub object: ObjectId,
    /// What became of it.
    pub outcome: Outcome,
    /// Where the ray first crosses it, if it does.
    pub distance: Option<f64>,
}

impl QueryContext<'_> {
    pub(crate) fn explain(&self, ray: &Ray) -> Explanation {
        let mut stats = TraversalStats::default();
        self.explain_hit(ray, self.first_hit_counting(ray, &mut stats), stats)
    }

    pub(crate) fn explain_on_screen(&self, ray: &Ray) -> Explanation {
        let mut stats = TraversalStats::default();
        let hit = self.passes(ray).find_map(|pass| pass.first_hit_counting(ray, &mut stats));
        let mut explanation = self.explain_hit(ray, hit, stats);
        let is_on_top = |it: &Candidate| self.record(it.object.0.slot).role.is_among(Role::ON_TOP);
        explanation.candidates.sort_by_key(|it| !(it.distance.is_some() && is_on_top(it)));
        explanation
    }

    fn explain_hit(&self, ray: &Ray, hit: Option<Hit>, stats: TraversalStats) -> Explanation {
        let mut collector = ExplainCollector::default();
        self.with_locked().trace(ray, &mut collector);
        if let Some(Hit { object, distance, .. }) = hit {
            collector.0.insert(object, Candidate { object, outcome: Outcome::Hit, distance: Some(distance) });
        }
        let mut candidates: Vec<Candidate> = collector.0.into_values().collect();
        let distance = |candidate: &Candidate| candidate.distance.unwrap_or(f64::INFINITY);
        sort_indirectly(&mut candidates, |a, b| distance(a).total_cmp(&distance(b)));
        Explanation { hit, candidates, nodes_visited: stats.nodes, triangles_tested: stats.elements }
    }
}

#[derive(Default)]
struct ExplainCollector(BTreeMap<ObjectId, Candidate>);

impl ExplainCollector {
    fn candidate(&mut self, record: &InstanceRecord) -> &mut Candidate {
        self.0.entry(record.id).or_insert(Candidate {
            object: record.id,
            outcome: Outcome::Missed,
            distance: None,
        })
    }
}

impl Collector<'_> for ExplainCollector {
    fn wants_outcomes(&self) -> bool {
        true
    }

    fn add_hit(&mut self, potential: &PotentialHit<'_>) -> f64 {
        let candidate = self.candidate(potential.record);
        candidate.outcome =
            if potential.record.role.is_among(Role::LOCKED) { Outcome::Locked } else { Outcome::Behind };
        candidate.distance = Some(potential.distance().min(candidate.distance.unwrap_or(f64::INFINITY)));
        f64::INFINITY
    }

    fn note(&mut self, record: &InstanceRecord, outcome: Outcome) {
        let candidate = self.candidate(record);
        if candidate.distance.is_none() {
            candidate.outcome = outcome;
        }
    }
}
