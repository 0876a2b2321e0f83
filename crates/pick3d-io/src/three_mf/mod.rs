//! 3MF: a ZIP archive of XML parts, whose objects are meshes or assemblies of other objects.
//!
//! This reads them with `zip` and `quick-xml`. Of the crates for 3MF itself, `threemf` does not follow the references
//! between parts that slicers write, and `lib3mf-core` rounds to `f32` and prints to standard error.

mod part;
mod xml;

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Cursor, Read};

use part::{Component, Part};
use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use crate::description::{Description, Node};
use crate::error::{Diagnostic, Result, diagnostic};
use crate::limits::Limit;
use crate::progress::PARSING;
use crate::source::Source;
use crate::text::quote;
use crate::warning::Warnings;

pub(crate) fn read(bytes: &[u8], source: &Source, warnings: &mut Warnings) -> Result<Description> {
    let archive = ZipArchive::new(Cursor::new(bytes));
    let archive = archive.map_err(|error| diagnostic!("the archive is cut short or damaged: {error}"))?;
    source.progress.begin(PARSING, archive.decompressed_size().unwrap_or_default() as usize);
    let mut package = Package::new(archive, source)?;
    let root = package.root()?;
    let mut parts = HashMap::from([(root.clone(), package.part(&root, warnings)?)]);

    let mut description = Description::default();
    // For each component, the part that it is in and its depth.
    let mut pending: Vec<(Component, String, usize)> =
        parts[&root].items.iter().rev().map(|item| (item.clone(), root.clone(), 0)).collect();
    let mut ancestors = Vec::new();
    while let Some((Component { id, path, transform }, within, depth)) = pending.pop() {
        let path = path.map_or(within, |path| part_name(&path));
        if !parts.contains_key(&path) {
            parts.insert(path.clone(), package.part(&path, warnings)?);
        }
        let location = || format!("{}: object {id}", quote(path.as_bytes()));
        let object = parts.get_mut(&path).and_then(|part| part.objects.get_mut(&id));
        let object = object.ok_or_else(|| diagnostic!("is used, but is not there").at(location()))?;
        // An object is its own ancestor if its last node still lies on the way down.
        let node = description.nodes.len();
        ancestors.truncate(depth);
        if object.last_node.replace(node).is_some_and(|last| ancestors.binary_search(&last).is_ok()) {
            return Err(diagnostic!("is a component of itself").at(location()));
        }
        let parent = ancestors.last().copied();
        ancestors.push(node);
        if let Some(mesh) = object.mesh.take() {
            object.mesh_index = Some(description.meshes.len());
            description.meshes.push(mesh);
        }
        let name = object.name.clone().unwrap_or_else(|| format!("object {id}"));
        source.budget.check(Limit::Objects, node + 1 + pending.len() + object.components.len())?;
        source.budget.spend_decoded(1, name.len())?;
        source.budget.spend_decoded(object.components.len(), path.len())?;
        description.nodes.push(Node { name, parent, transform, mesh: object.mesh_index, ..Node::default() });
        let components = object.components.iter().rev();
        pending.extend(components.map(|component| (component.clone(), path.clone(), depth + 1)));
    }
    if parts.values().flat_map(|part| part.objects.values()).any(|object| object.mesh.is_some()) {
        warnings.add("unused", || diagnostic!("skipped a mesh that no item of the build uses"));
    }
    Ok(description)
}

struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The index of each part, by its [`part_name`].
    indices: HashMap<String, usize>,
    source: &'a Source<'a>,
    /// How many bytes the parts that have been read unpack to.
    done: usize,
}

impl<'a> Package<'a> {
    fn new(archive: ZipArchive<Cursor<&'a [u8]>>, source: &'a Source) -> Result<Self> {
        let names =
            archive.file_names().map(|name| name.map(|name| part_name(&name)).map_err(Diagnostic::new));
        let indices = names.zip(0..).map(|(name, index)| Ok((name?, index))).collect::<Result<_>>()?;
        Ok(Self { archive, indices, source, done: 0 })
    }

    /// The part that has the build.
    fn root(&mut self) -> Result<String> {
        let mut root = None;
        self.unpack("_rels/.rels", |text, _| {
            xml::each_element(text, |element, _| {
                if element.text("Type")?.is_some_and(|kind| kind.ends_with("/3dmodel")) {
                    root = element.text("Target")?.map(|target| part_name(&target));
                }
                Ok(())
            })
        })?;
        root.ok_or_else(|| diagnostic!(Unsupported, "is an archive whose relationships name no 3D model"))
    }

    fn part(&mut self, name: &str, warnings: &mut Warnings) -> Result<Part> {
        let source = self.source;
        self.unpack(name, |text, done| Part::read(text, done, source, warnings))
    }

    fn unpack<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut dyn BufRead, usize) -> Result<T>,
    ) -> Result<T> {
        let unpack = || {
            let index = self.indices.get(name).ok_or_else(|| diagnostic!("is not in the archive"))?;
            let file = self.archive.by_index(*index).map_err(Diagnostic::new)?;
            let (size, done) = (file.size(), self.done);
            self.source.budget.spend(Limit::DecodedBytes, size)?;
            self.done = done.saturating_add(size as usize);
            // One byte more reaches the end, where the checksum is compared.
            read(&mut BufReader::new(file.take(size.saturating_add(1))), done)
        };
        unpack().map_err(|diagnostic| diagnostic.at(quote(name.as_bytes())))
    }
}

/// Names are URIs from the archive's root, in any letter case.
fn part_name(path: &str) -> String {
    percent_decode_str(path.trim_start_matches('/')).decode_utf8_lossy().replace('\\', "/").to_lowercase()
}
