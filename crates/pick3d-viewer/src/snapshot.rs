//! The scene as it was at one moment, for another thread to ask while the window goes on.

use pick3d::{Query, Scene, View};

use crate::omissions::ElementFilter;

pub(crate) struct Snapshot {
    /// A clone shares its meshes, and all that queries have found out about them.
    pub(crate) scene: Scene,
    pub(crate) filter: Option<ElementFilter>,
}

impl Snapshot {
    /// It leaves out what was hidden or deleted.
    pub(crate) fn query<'a>(&'a self, view: &'a View) -> Query<'a> {
        let query = self.scene.query(view);
        self.filter.as_deref().map_or(query, |filter| query.filter_elements(filter))
    }
}
