//! Answers in the file's objects, where the scene has one of those as several pieces.

use std::collections::HashSet;

use pick3d::{Mode, ObjectId, Query, Region, Selection, Target};

use super::Model;

impl Model {
    /// As [`Query::select`] of objects in [`Mode::Enclose`], where an object of several [pieces](Self::pieces) is
    /// enclosed only if all of them are. Pieces that are hidden or removed do not count.
    ///
    /// If the query is [visible-only](Query::visible_only), such an object needs one visible piece, and the selection
    /// has those that are.
    ///
    /// ```
    /// # use pick3d::{Lens, Region, View};
    /// let obj = "o kite\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 -4 0\nf 1 2 3\nl 1 4\n";
    /// let model = pick3d_io::Loader::new().load_bytes(obj.as_bytes(), "kite.obj")?;
    /// # let lens = Lens::orthographic(10.0, 1.0, 9.0);
    /// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [100.0, 100.0])?;
    ///
    /// let sail_only = Region::rectangle([45.0, 35.0], [65.0, 55.0])?;
    /// assert!(model.select_enclosed(model.scene().query(&view), &sail_only)?.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("window selection", "marquee"))]
    pub fn select_enclosed(&self, query: Query<'_>, region: &Region) -> Result<Selection, pick3d::Error> {
        let query = query.mode(Mode::Enclose);
        let mut selection = query.select(region, Target::Object)?;
        let pieces = |piece| self.pieces(self.owner(piece));
        let mixed: Vec<_> = selection.objects().filter(|&piece| pieces(piece).count() > 1).collect();
        if mixed.is_empty() {
            return Ok(selection);
        }
        let enclosed = query.x_ray().select(region, Target::Object)?;
        let is_outside = |piece| {
            !enclosed.contains_object(piece) && self.scene.object(piece).is_ok_and(|piece| !piece.is_hidden())
        };
        for piece in mixed.into_iter().filter(|&piece| pieces(piece).any(is_outside)) {
            selection.remove_object(piece);
        }
        Ok(selection)
    }

    /// Keeps only the first hit or snap on each of the file's objects, whichever of its [pieces](Self::pieces) that is
    /// on. `object` says which object of the scene an item names.
    #[doc(alias("distinct", "unique"))]
    pub fn dedup_by_owner<T>(&self, found: &mut Vec<T>, object: impl Fn(&T) -> ObjectId) {
        let mut owners = HashSet::new();
        found.retain(|item| owners.insert(self.owner(object(item))));
    }
}
