//! Opening and writing baked scenes.
//!
//! `pick3d-io` also maps and replaces files, but would bring all of its readers into the library.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use pick3d::Baked;

use crate::convert::unknown;
use crate::failure::{Failure, Outcome};
use crate::ffi::{self, Bytes, OpenFlags, Out, Release, Scene, map_file};
use crate::handles::Handle;

fn open(bytes: impl AsRef<[u8]> + Send + Sync + 'static, flags: OpenFlags) -> Outcome<pick3d::Scene> {
    if flags & !(ffi::OPEN_VERIFY | ffi::OPEN_COPY) != 0 {
        return Err(unknown(flags, "open_flags"));
    }
    let baked =
        if flags & ffi::OPEN_COPY == 0 { Baked::new(bytes) } else { Baked::new(bytes.as_ref().to_vec()) }?;
    if flags & ffi::OPEN_VERIFY != 0 {
        baked.verify()?;
    }
    Ok(baked.scene()?)
}

pub(crate) fn scene_open_file(path: String, flags: OpenFlags, scene: Out<Scene>) -> Outcome {
    let mapped = fs::metadata(&path)
        .and_then(|found| check_regular(&found))
        .and_then(|()| map_file(&File::open(&path)?));
    let opened = mapped
        .map_err(|error| Failure::new(ffi::UNREADABLE, format!("cannot be read: {error}")))
        .and_then(|bytes| open(bytes, flags))
        .map_err(|Failure { status, message }| Failure::new(status, format!("{path:?}: {message}")))?;
    scene.set(Scene::new(opened))
}

/// Opening a pipe would wait for ever, and renaming over a device would remove it.
fn check_regular(found: &fs::Metadata) -> io::Result<()> {
    if found.is_file() { Ok(()) } else { Err(io::Error::other("it is not a regular file")) }
}

pub(crate) fn scene_open_memory(
    bytes: Bytes,
    flags: OpenFlags,
    release: Option<Release>,
    scene: Out<Scene>,
) -> Outcome {
    scene.set(Scene::new(match release {
        Some(release) => bytes.lend(release, |bytes| open(bytes, flags))?,
        None => open(bytes.as_slice().to_vec(), flags & !ffi::OPEN_COPY)?,
    }))
}

pub(crate) fn scene_bake(scene: Scene, write: impl Write) -> Outcome {
    scene.read(|scene| scene.bake(write).map_err(|error| Failure::new(ffi::UNWRITABLE, error.to_string())))
}

pub(crate) fn scene_bake_file(scene: Scene, path: String) -> Outcome {
    // Following a link first replaces what it points to, and not the link.
    let target = fs::canonicalize(&path).unwrap_or_else(|_| path.clone().into());
    let unwritable = |error| Failure::new(ffi::UNWRITABLE, format!("{path:?}: cannot be written: {error}"));
    scene.read(|scene| bake_and_rename(scene, &target).map_err(unwritable))
}

fn bake_and_rename(scene: &pick3d::Scene, target: &Path) -> io::Result<()> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let old = fs::metadata(target).ok();
    old.as_ref().map_or(Ok(()), check_regular)?;
    let (file, draft) = loop {
        let name = format!(".pick3d-{}-{}", std::process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed));
        let draft = target.with_file_name(name);
        match File::create_new(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => break (file?, draft),
        }
    };
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| scene.bake(BufWriter::new(&file)))
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&draft, target))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
