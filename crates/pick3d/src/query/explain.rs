//! Why a pick found what it did.

use std::collections::BTreeMap;

use super::hit::Contact;
use super::trace::Collector;
use super::{Hit, Query};
use crate::bvh::Visits;
use crate::math::Scalar;
use crate::scene::{Placed, Role};
use crate::{Error, ObjectId, Ray};

/// An account of one pick.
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

/// What became of an object that passed the bounds test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It is the answer.
    Hit,
    /// The ray crosses it, but another object comes first.
    Behind,
    /// The ray meets only its back faces, which are culled.
    Culled,
    /// The ray meets only parts of it that a section plane cuts away.
    Sectioned,
    /// The ray passes through a cut-out texel, or a spot that the query does not accept.
    CutOut,
    /// The ray crosses it, but it is not selectable. It hides what is behind it.
    Locked,
    /// The ray passes through its bounds and touches nothing.
    Missed,
    /// It is hidden, a ghost, or left out by the query's layers, subtree or filter.
    Filtered,
}

impl<V> Query<'_, V> {
    /// What [`cast`](Self::cast) does with this ray, and why.
    pub fn explain_cast(&self, ray: &Ray) -> Explanation {
        let mut visits = Visits::default();
        let hit = self.scope.first(ray, &mut visits);
        let mut record = Record::default();
        self.scope.with_walls().trace(ray, &mut record);
        if let Some(Hit { object, distance, .. }) = hit {
            record.0.insert(object, Candidate { object, outcome: Outcome::Hit, distance: Some(distance) });
        }
        let mut candidates: Vec<Candidate> = record.0.into_values().collect();
        let distance = |candidate: &Candidate| candidate.distance.unwrap_or(f64::INFINITY);
        candidates.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        Explanation { hit, candidates, nodes_visited: visits.nodes, triangles_tested: visits.elements }
    }
}

impl Query<'_> {
    /// What [`pick`](Self::pick) does at this cursor, and why.
    pub fn explain_pick<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<Explanation, Error> {
        Ok(self.ray_under(cursor)?.map_or_else(Explanation::default, |ray| self.explain_cast(&ray)))
    }
}

#[derive(Default)]
struct Record(BTreeMap<ObjectId, Candidate>);

impl Record {
    fn candidate(&mut self, placed: &Placed) -> &mut Candidate {
        self.0.entry(placed.id).or_insert(Candidate {
            object: placed.id,
            outcome: Outcome::Missed,
            distance: None,
        })
    }
}

impl Collector<'_> for Record {
    const TAKES_NOTES: bool = true;

    fn contact(&mut self, contact: &Contact<'_>) -> f64 {
        let candidate = self.candidate(contact.placed);
        candidate.outcome = if contact.placed.role == Role::WALL { Outcome::Locked } else { Outcome::Behind };
        candidate.distance = Some(contact.distance().min(candidate.distance.unwrap_or(f64::INFINITY)));
        f64::INFINITY
    }

    fn note(&mut self, placed: &Placed, outcome: Outcome) {
        let candidate = self.candidate(placed);
        if candidate.distance.is_none() {
            candidate.outcome = outcome;
        }
    }
}
