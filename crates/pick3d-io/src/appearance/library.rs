//! The materials of a file, with their textures and images.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;

use pick3d::Wrap;
use serde_json::{Value, json};

use super::{Material, MtlStatement};
use crate::error::{Result, diagnostic};
use crate::source::Source;
use crate::text::quote;
use crate::warning::Warnings;
use crate::{gltf, image};

#[derive(Debug, Default)]
pub(crate) struct MaterialLibrary {
    pub(crate) materials: Vec<Material>,
    /// These two are as glTF has them.
    pub(crate) textures: Vec<Value>,
    pub(crate) samplers: Vec<Value>,
    /// `None` for one that is unused, or could not be read.
    pub(crate) images: Vec<Option<ImageFile>>,
    /// The glTF extensions that a reader of the file must know.
    pub(crate) required_extensions: Vec<String>,
    /// The MTL files that the materials are from, as canonical paths.
    pub(crate) files: Vec<PathBuf>,
    images_by_path: HashMap<String, usize>,
}

/// An image as its file had it, not decoded.
pub(crate) struct ImageFile {
    /// It may be empty.
    pub(crate) name: String,
    /// What the bytes show it to be.
    pub(crate) extension: &'static str,
    pub(crate) bytes: Vec<u8>,
}

impl MaterialLibrary {
    /// Its textures must have been added.
    pub(crate) fn add_material(&mut self, definition: Value, mtl: Option<Vec<MtlStatement>>) {
        self.materials.push(Material { mtl, ..gltf::describe_material(definition, self) });
    }

    /// Reads the image at a path from the model's folder, once.
    pub(crate) fn add_image(&mut self, path: &str, source: &Source, warnings: &mut Warnings) -> usize {
        *self.images_by_path.entry(path.into()).or_insert_with(|| {
            let image = read_image(path, source, warnings).and_then(|bytes| {
                ImageFile::new(ImageFile::name_in(path), bytes).map_err(|it| it.at(quote(path.as_bytes())))
            });
            self.images.push(ImageFile::or_warn(image, warnings));
            self.images.len() - 1
        })
    }

    pub(crate) fn add_texture(&mut self, image: usize, wrap: Wrap) -> usize {
        const CLAMP_TO_EDGE: u32 = 33071;
        let mut texture = match self.image(image) {
            Some(ImageFile { extension: "webp", .. }) => {
                json!({"extensions": {"EXT_texture_webp": {"source": image}}})
            }
            _ => json!({"source": image}),
        };
        if wrap == Wrap::Clamp {
            self.samplers = vec![json!({"wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE})];
            texture["sampler"] = 0.into();
        }
        self.textures.push(texture);
        self.textures.len() - 1
    }

    pub(crate) fn image(&self, index: usize) -> Option<&ImageFile> {
        self.images.get(index)?.as_ref()
    }
}

/// Exporters often write a path on their own machine, and the image is then sent along beside the model.
fn read_image(path: &str, source: &Source, warnings: &mut Warnings) -> Result<Vec<u8>> {
    source.read_external(path, usize::MAX).or_else(|error| {
        let bytes = source.read_external(file_name(path), usize::MAX).map_err(|_| error)?;
        let cause = "cannot be read, so the image of that name in the model's folder is used";
        warnings.add_at(cause, || quote(path.as_bytes()));
        Ok(bytes)
    })
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl ImageFile {
    /// Anything but an image is refused, so that a model cannot have an export copy just any file.
    pub(crate) fn new(name: &str, bytes: Vec<u8>) -> Result<Self> {
        let extension = image::extension(&bytes).ok_or_else(|| diagnostic!("is in no known image format"))?;
        Ok(Self { name: name.into(), extension, bytes })
    }

    /// A path without its folders and its extension.
    pub(crate) fn name_in(path: &str) -> &str {
        let name = file_name(path);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub(crate) fn or_warn(image: Result<Self>, warnings: &mut Warnings) -> Option<Self> {
        image.map_err(|diagnostic| warnings.add("texture", || diagnostic.at("skipped a texture"))).ok()
    }
}

impl fmt::Debug for ImageFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.name, self.extension)
    }
}
