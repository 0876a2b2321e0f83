//! The scene as it was at one moment, for another thread to ask while the window goes on.

use pick3d::{Query, Scene, View};

use crate::omissions::Filters;

pub(crate) struct Snapshot {
    /// A clone shares its meshes, and all that queries have found out about them.
    pub(crate) scene: Scene,
    pub(crate) filters: Filters,
}

impl Snapshot {
    /// It leaves out what was hidden or deleted.
    pub(crate) fn query<'a>(&'a self, view: &'a View) -> Query<'a> {
        self.filters.apply(self.scene.query(view))
    }
}
