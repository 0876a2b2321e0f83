//! The material library and the images beside an export, under names that take no other file's place.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::appearance::MaterialLibrary;
use crate::replace::replace_file;

/// The first line of each MTL file that is written here.
pub(super) const MTL_HEADER: &str = "# Materials exported with pick3d\n";

pub(super) struct SideFiles<'a> {
    export: &'a Path,
    library: &'a MaterialLibrary,
    /// The name for each of the library's images that is used.
    images: BTreeMap<usize, String>,
    /// In lower case, since many file systems ignore case.
    chosen: HashSet<String>,
    mtl: Option<(String, Vec<u8>)>,
}

impl<'a> SideFiles<'a> {
    pub(super) fn new(export: &'a Path, library: &'a MaterialLibrary) -> Self {
        Self { export, library, images: BTreeMap::new(), chosen: HashSet::new(), mtl: None }
    }

    /// The name of an image's file. Gives nothing if the image could not be read.
    pub(super) fn add_image(&mut self, index: usize) -> Option<&str> {
        let image = self.library.image(index)?;
        if !self.images.contains_key(&index) {
            let own = if image.name.is_empty() { index.to_string() } else { plain(&image.name) };
            let name = self.choose(&format!("_{own}"), image.extension, |_, path| holds(path, &image.bytes));
            self.images.insert(index, name);
        }
        Some(&self.images[&index])
    }

    /// The name of the material library.
    pub(super) fn add_mtl(&mut self, text: Vec<u8>) -> String {
        let (export, sources) = (self.export, &self.library.files);
        let name = self.choose("", "mtl", |name, path| {
            // The library of an earlier export is replaced with it, unless this model was read from that library.
            let is_superseded = begins_with(export, format!("mtllib {name}\n").as_bytes())
                && begins_with(path, MTL_HEADER.as_bytes())
                && path.canonicalize().is_ok_and(|path| !sources.contains(&path));
            is_superseded || holds(path, &text)
        });
        self.mtl.insert((name, text)).0.clone()
    }

    /// Writes the export, and puts it in place after the files that it names.
    pub(super) fn save(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), crate::Error> {
        let images =
            self.images.iter().filter_map(|(&index, name)| Some((name, &self.library.image(index)?.bytes)));
        let files = images.chain(self.mtl.iter().map(|(name, text)| (name, text)));
        replace_file(self.export, |out| {
            write(out)?;
            for (name, bytes) in files.filter(|(name, bytes)| !holds(&self.path(name), bytes)) {
                replace_file(self.path(name), |out| out.write_all(bytes)).map_err(io::Error::other)?;
            }
            Ok(())
        })
    }

    /// The first of `stem.ext`, `stem-2.ext` and so on that is free, or whose file `can_be_used`.
    fn choose(&mut self, suffix: &str, extension: &str, can_be_used: impl Fn(&str, &Path) -> bool) -> String {
        let stem = plain(&self.export.file_stem().unwrap_or_default().to_string_lossy());
        let (mut name, mut number) = (format!("{stem}{suffix}.{extension}"), 1);
        loop {
            let path = self.path(&name);
            let is_usable = || fs::symlink_metadata(&path).is_err() || can_be_used(&name, &path);
            if !self.chosen.contains(&name.to_lowercase()) && is_usable() {
                self.chosen.insert(name.to_lowercase());
                return name;
            }
            number += 1;
            name = format!("{stem}{suffix}-{number}.{extension}");
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.export.with_file_name(name)
    }
}

/// Short, and with nothing that a path or an MTL statement gives a meaning to.
fn plain(name: &str) -> String {
    const MOST_BYTES: usize = 80;
    let letters = name.char_indices().take_while(|&(at, _)| at < MOST_BYTES);
    letters
        .map(|(at, c)| if c.is_alphanumeric() || at > 0 && matches!(c, '-' | '.') { c } else { '_' })
        .collect()
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() == bytes.len() as u64) && begins_with(path, bytes)
}

fn begins_with(path: &Path, bytes: &[u8]) -> bool {
    let mut start = vec![0; bytes.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == bytes
}
