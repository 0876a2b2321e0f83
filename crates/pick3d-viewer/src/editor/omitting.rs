//! Hides, isolates, shows and deletes, each as one step to undo.

use std::collections::HashSet;

use pick3d::{Mode, ObjectId, Operation};

use super::{Change, Editor};
use crate::result::Result;
use crate::subset::{Subset, selection_of};

impl Editor {
    pub(crate) fn hide(&mut self) -> Result {
        let selected = self.selected_subset()?;
        self.set_hidden(self.hidden().combined(&selected, Operation::Add)?)?;
        self.notice = Some(format!("Hid {}. Alt+H shows all again.", selected.description()));
        Ok(())
    }

    /// Hides all but the selection.
    pub(crate) fn isolate(&mut self) -> Result {
        let (document, scene, kept) = (&self.document, self.document.scene(), self.selected_subset()?);
        let needed: HashSet<_> =
            self.selection().objects().flat_map(|id| document.self_and_ancestors(id)).collect();
        // To hide an ancestor would hide the selection with it, so it only loses its own primitives.
        let partial =
            selection_of(needed.iter().copied().filter(|&id| !document.is_under(id, &kept.objects)))?;
        let others = document.objects().filter(|object| {
            !needed.contains(&object.id()) && object.parent().is_none_or(|id| partial.contains_object(id))
        });
        let rest = Subset {
            objects: selection_of(others.map(|object| object.id()))?,
            ..Subset::primitives(scene, &partial, Mode::Touch).combined(&kept, Operation::Subtract)?
        };
        self.set_hidden(self.hidden().combined(&rest, Operation::Add)?)?;
        self.notice = Some(format!("Isolated {}. Alt+H shows all again.", kept.description()));
        Ok(())
    }

    pub(crate) fn show_all(&mut self) -> Result {
        self.set_hidden(Subset::default())
    }

    /// Hides an object that is shown. Shows one that is not, with its ancestors and all its primitives.
    pub(crate) fn toggle_hidden(&mut self, id: ObjectId) -> Result {
        let mut hidden = self.hidden();
        if self.document.omissions().shows(self.document.scene().object(id)?) {
            hidden.objects.insert_object(id)?;
        } else {
            hidden.remove(id);
            self.document.self_and_ancestors(id).for_each(|id| _ = hidden.objects.remove_object(id));
        }
        self.set_hidden(hidden)
    }

    pub(crate) fn delete(&mut self) -> Result {
        let selected = self.selected_subset()?;
        let deleted = self.document.omissions().deleted.clone().combined(&selected, Operation::Add)?;
        self.omit(self.hidden(), deleted)?;
        self.notice = Some(format!("Deleted {}. Ctrl+Z undoes that.", selected.description()));
        Ok(())
    }

    /// A selected vertex may touch a hidden face, which must not be deleted unseen.
    fn selected_subset(&self) -> Result<Subset> {
        let selected = Subset::of(self.document.scene(), self.selection())?;
        selected.combined(self.document.omissions().both(), Operation::Subtract)
    }

    fn hidden(&self) -> Subset {
        self.document.omissions().hidden.clone()
    }

    fn set_hidden(&mut self, hidden: Subset) -> Result {
        self.omit(hidden, self.document.omissions().deleted.clone())
    }

    fn omit(&mut self, hidden: Subset, deleted: Subset) -> Result {
        let mut hidden = hidden.combined(&deleted, Operation::Subtract)?;
        let is_gone = |&id: &_| self.document.is_under(id, &deleted.objects);
        self.document.scene().objects().filter(is_gone).for_each(|id| hidden.remove(id));
        let before = self.document.omissions();
        let is_edit = deleted != before.deleted;
        if is_edit || hidden != before.hidden {
            let before = self.document.omit([hidden, deleted])?;
            let changes_selection = self.selections.record(self.document.shown(self.selection().clone()));
            self.record(changes_selection, Some(Change::Omit(Box::new(before))), is_edit);
        }
        Ok(())
    }
}
