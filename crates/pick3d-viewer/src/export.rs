//! Writes the selection to a file.

use std::path::Path;

use crate::editor::Editor;
use crate::result::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Export {
    Selection,
    Faces,
}

impl Export {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Selection => "Export the selection as JSON",
            Self::Faces => "Export the selected faces as OBJ, PLY or STL",
        }
    }

    /// The first is the default.
    pub(crate) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Selection => &["json"],
            Self::Faces => &["obj", "ply", "stl"],
        }
    }

    pub(crate) fn write(self, editor: &Editor, path: &Path) -> Result {
        let document = &editor.document;
        // A mesh has all that is outlined, and a listing just what was chosen.
        let selection = match self {
            Self::Selection => editor.selection(),
            Self::Faces => &editor.selection_with_descendants()?,
        };
        let export = match document.model() {
            Some(model) => pick3d_io::Export::new(model, selection),
            None => pick3d_io::Export::of_scene(document.scene(), selection),
        };
        Ok(export.save(path)?)
    }
}
