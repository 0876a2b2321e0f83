//! Writes a file so that a reader sees the old one or the new one, never a part.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::error::{Diagnostic, Error, diagnostic};

/// Writes a file atomically, as [baking](crate::Model::bake) does. On an error the old file stays as it was.
///
/// A program that has the old file open or mapped keeps seeing it.
///
/// ```no_run
/// let scene = pick3d::Scene::new();
/// pick3d_io::replace_file("level.baked", |out| scene.bake(out))?;
/// # Ok::<(), pick3d_io::Error>(())
/// ```
#[doc(alias("atomic write"))]
pub fn replace_file(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    // Following a link first replaces what it points to, and not the link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let diagnostic = |error: io::Error| {
        error
            .downcast::<Diagnostic>()
            .unwrap_or_else(|error| diagnostic!(Unwritable, "cannot be written: {error}"))
    };
    write_and_rename(&target, write).map_err(|error| diagnostic(error).in_file(path))
}

fn write_and_rename(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    // Opened here because tempfile's own files are private to their owner.
    let draft = tempfile::Builder::new().prefix(".pick3d-").make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    let mut buffered = BufWriter::new(draft.as_file());
    write(&mut buffered)?;
    buffered.into_inner()?.sync_all()?;
    // On Windows, `persist` fails while the old file is open. `rename` asks for POSIX semantics there.
    let mut draft = draft.into_temp_path();
    fs::rename(&draft, path)?;
    draft.disable_cleanup(true);
    Ok(())
}
