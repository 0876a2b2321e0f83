//! The ray of a cursor, which meets the objects that are on top before all others.

use super::context::QueryContext;
use super::hit::Hit;
use crate::intersect::Ray;
use crate::scene::Role;

impl QueryContext<'_> {
    /// The same context, in which only objects on top are found or hide anything. `None` if the scene has none.
    #[inline]
    pub(crate) fn on_top(&self) -> Option<Self> {
        self.scene.click_index.has_on_top.then(|| Self { roles: self.roles.within(Role::ON_TOP), ..*self })
    }

    /// The contexts in which a cursor's ray finds all its hits, in their order.
    pub(crate) fn passes(&self, ray: &Ray) -> impl Iterator<Item = Self> {
        let top = self.on_top();
        let is_blocked =
            move || self.stops_at_locked && top.is_some_and(|it| it.among(Role::LOCKED).any_hit(ray));
        let rest = Self { roles: self.roles.within(Role::NOT_ON_TOP), ..*self };
        top.into_iter().chain(std::iter::once(rest).filter(move |_| !is_blocked()))
    }

    #[inline]
    pub(crate) fn first_on_screen(&self, ray: &Ray) -> Option<Hit> {
        if self.scene.click_index.has_on_top { self.first_in_passes(ray) } else { self.first_hit(ray) }
    }

    #[inline(never)]
    fn first_in_passes(&self, ray: &Ray) -> Option<Hit> {
        self.passes(ray).find_map(|pass| pass.first_hit(ray))
    }

    pub(crate) fn all_on_screen(&self, ray: &Ray) -> Vec<Hit> {
        let lists = self.passes(ray).map(|pass| pass.all_hits(ray));
        lists.reduce(|top, rest| [top, rest].concat()).unwrap_or_default()
    }
}
