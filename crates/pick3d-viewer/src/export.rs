//! Writes the model, or a part of it, to a file.

use std::path::{Path, PathBuf};

use pick3d::Selection;
use pick3d_io::Export;

use crate::document::Document;
use crate::editor::Editor;
use crate::result::Result;
use crate::subset::{Subset, selection_of};

const MODELS: [&str; 9] = ["glb", "obj", "ply", "stl", "las", "laz", "csv", "xyz", "txt"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    /// All that is not deleted, hidden or not.
    Save,
    /// The selection or, if there is none, all that is shown.
    Export,
}

impl Output {
    pub(crate) fn title(self, editor: &Editor) -> &'static str {
        match self {
            Self::Save => "Save the model",
            Self::Export if editor.selection().is_empty() => "Export all that is shown",
            Self::Export => "Export the selection",
        }
    }

    pub(crate) fn extensions(self) -> Vec<&'static str> {
        MODELS.into_iter().chain((self == Self::Export).then_some("json")).collect()
    }

    /// Beside the document's file. It is never the file that was opened, unless that has been saved over before.
    pub(crate) fn suggestion(self, editor: &Editor) -> PathBuf {
        let suffix = match (self, &editor.saved_path) {
            (Self::Save, Some(path)) => return path.clone(),
            (Self::Save, None) => "edited",
            (Self::Export, _) => "part",
        };
        let path = editor.path().unwrap_or(Path::new("scene"));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        path.with_file_name(format!("{stem}-{suffix}.{}", default_extension(editor)))
    }

    /// Gives a name that has no extension the default one, and refuses one that cannot be written.
    pub(crate) fn completed(self, editor: &Editor, path: &Path) -> Result<PathBuf> {
        let extensions = self.extensions();
        match path.extension().filter(|extension| !extension.is_empty()) {
            _ if path.is_dir() => Err(format!("{} is a folder.", path.display()).into()),
            None => Ok(path.with_extension(default_extension(editor))),
            Some(its) if extensions.iter().any(|known| its.eq_ignore_ascii_case(known)) => Ok(path.into()),
            Some(its) => {
                let known = extensions.join(", .");
                Err(format!("A .{} file cannot be written. Use one of .{known}.", its.display()).into())
            }
        }
    }

    /// Gives what the format could not hold.
    pub(crate) fn write(self, editor: &mut Editor, path: &Path) -> Result<Vec<String>> {
        let warnings = self.write_file(editor, path)?;
        let (name, hidden) =
            (path.file_name().unwrap_or_default().display(), &editor.document.omissions().hidden);
        let notice = match self {
            Self::Save if hidden.is_empty() => format!("Saved {name}."),
            Self::Save => format!("Saved {name}, with the {} hidden here.", hidden.description()),
            Self::Export if hidden.is_empty() => format!("Exported {name}."),
            Self::Export => format!("Exported {name}, without what is hidden."),
        };
        editor.notice = Some(if warnings.is_empty() { notice } else { notice + " There were warnings." });
        if self == Self::Save {
            editor.mark_saved(path);
        }
        Ok(warnings)
    }

    /// The warnings that writing to `path` would give, from writing a copy elsewhere.
    pub(crate) fn rehearse(self, editor: &mut Editor, path: &Path) -> Result<Vec<String>> {
        let folder = tempfile::tempdir()?;
        self.write_file(editor, &folder.path().join(path.file_name().unwrap_or_default()))
    }

    fn write_file(self, editor: &mut Editor, path: &Path) -> Result<Vec<String>> {
        if self == Self::Save {
            // An export leaves hidden objects out, so they are shown while it runs.
            let document = &mut editor.document;
            let before = document.omit([Subset::default(), document.omissions().deleted.clone()])?;
            let written = all_shown(document).and_then(|all| write(document, &all, path));
            document.omit(before)?;
            return written;
        }
        let selection = match editor.selection() {
            selection if selection.is_empty() => all_shown(&editor.document)?,
            // A listing has just what was chosen, and a model all that is outlined.
            selection if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) => {
                selection.clone()
            }
            _ => editor.document.shown(editor.selection_with_descendants()?),
        };
        write(&editor.document, &selection, path)
    }
}

/// That of the document's file if it can be written, and otherwise the one that keeps the most.
fn default_extension(editor: &Editor) -> &'static str {
    let own = editor.path().and_then(Path::extension).unwrap_or_default();
    let fullest = if editor.document.has_only_points() { "ply" } else { "glb" };
    MODELS.into_iter().find(|known| own.eq_ignore_ascii_case(known)).unwrap_or(fullest)
}

/// Locked objects and empty nodes too, which selecting all leaves out.
fn all_shown(document: &Document) -> Result<Selection> {
    Ok(document.shown(selection_of(document.scene().objects())?))
}

fn write(document: &Document, selection: &Selection, path: &Path) -> Result<Vec<String>> {
    let export = match document.model() {
        Some(model) => Export::new(model, selection),
        None => Export::of_scene(document.scene(), selection),
    };
    let Subset { faces, segments, points, .. } = document.omissions().both();
    let warnings = export.without(faces).without(segments).without(points).save_with_warnings(path)?;
    // They are shown under the file's name.
    let prefix = format!("{}: ", path.display());
    Ok(warnings.iter().map(|warning| warning.to_string().trim_start_matches(&prefix).into()).collect())
}
