//! Why a click took what it did.

use std::collections::HashSet;

use super::search::SnapSearch;
use crate::scene::Role;
use crate::traverse::{Candidate, Explanation, Outcome, QueryContext, QueryOptions};

impl SnapSearch<'_> {
    pub(crate) fn explain_click(&self) -> Explanation {
        let Self { context, view, cursor, .. } = *self;
        let of_pick =
            view.ray_in_viewport(cursor).map(|ray| context.explain_on_screen(&ray)).unwrap_or_default();
        let unfiltered = Self {
            context: QueryContext { layers: u64::MAX, sets: None, root: None, filter: None, ..context }
                .among(Role::EITHER),
            options: QueryOptions { visible_only: Some(false), ..self.options },
            ..*self
        };
        let reached = self.click_all();
        let clicked = reached.first().map(|found| found.object);
        let in_range = reached.into_iter().chain(unfiltered.click_all()).map(|found| {
            let record = context.record(found.object.0.slot);
            let outcome = match () {
                () if clicked == Some(found.object) => Outcome::Hit,
                () if context.sees(record) => Outcome::Behind,
                () if context.among(Role::LOCKED).sees(record) => Outcome::Locked,
                () => Outcome::Filtered,
            };
            Candidate { object: found.object, outcome, distance: Some(found.distance) }
        });
        let mut known = HashSet::new();
        let candidates = in_range.chain(of_pick.candidates).filter(|it| known.insert(it.object)).collect();
        Explanation { candidates, ..of_pick }
    }
}
