//! Copies the materials that are used into a GLB file, with their textures, samplers and images.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::container::Glb;
use crate::appearance::{MaterialLibrary, for_each_extension, for_each_texture};
use crate::export::losses::Losses;
use crate::export::mtl::UNREAD_IMAGES;
use crate::gltf::index_in;
use crate::text::quote;

/// Each map leads from the library's indices to the file's.
pub(super) struct MaterialCopier<'a> {
    library: &'a MaterialLibrary,
    materials: HashMap<usize, (usize, bool)>,
    textures: HashMap<usize, Option<usize>>,
    samplers: HashMap<usize, usize>,
    images: HashMap<usize, usize>,
    is_from_gltf: bool,
    plain: Option<usize>,
    used_extensions: BTreeSet<String>,
    /// Those that hold a texture's only image.
    needed_extensions: BTreeSet<String>,
}

impl<'a> MaterialCopier<'a> {
    pub(super) fn new(library: &'a MaterialLibrary, is_from_gltf: bool) -> Self {
        let (materials, textures, samplers, images, used_extensions, needed_extensions) = Default::default();
        Self {
            library,
            materials,
            textures,
            samplers,
            images,
            is_from_gltf,
            plain: None,
            used_extensions,
            needed_extensions,
        }
    }

    /// Gives its index in the file, and whether it has a texture.
    pub(super) fn copy(&mut self, index: usize, file: &mut Glb, losses: &mut Losses) -> (usize, bool) {
        if let Some(&known) = self.materials.get(&index) {
            return known;
        }
        let material = &self.library.materials[index];
        for statement in material.mtl.iter().flatten().filter(|statement| !statement.is_in_definition) {
            losses.add(format!("the materials' {}", quote(statement.keyword.as_bytes())));
        }
        let (mut definition, mut has_texture) = (object(&material.definition), false);
        for_each_texture(&mut definition, &mut |_, info| {
            let texture = index_in(&info["index"]).and_then(|texture| self.texture(texture, file, losses));
            has_texture |= texture.is_some();
            texture.map(|texture| info["index"] = texture.into()).is_some()
        });
        let copied = (self.push(file, "materials", definition), has_texture);
        self.materials.insert(index, copied);
        copied
    }

    /// One that looks as having no material does in the model's format: metal in glTF, and matte in the others.
    pub(super) fn plain(&mut self, file: &mut Glb) -> usize {
        let material = json!({"pbrMetallicRoughness": {"metallicFactor": u8::from(self.is_from_gltf)}});
        *self.plain.get_or_insert_with(|| file.push("materials", material))
    }

    pub(super) fn declare_extensions(self, file: &mut Glb) {
        for name in self.used_extensions {
            if self.library.required_extensions.contains(&name) || self.needed_extensions.contains(&name) {
                file.push("extensionsRequired", name.as_str().into());
            }
            file.push("extensionsUsed", name.into());
        }
    }

    /// Gives nothing if none of its images can be written.
    fn texture(&mut self, index: usize, file: &mut Glb, losses: &mut Losses) -> Option<usize> {
        if let Some(&known) = self.textures.get(&index) {
            return known;
        }
        let mut texture = object(self.library.textures.get(index).unwrap_or(&Value::Null));
        let has_source = self.replace_source(&mut texture, false, file, losses);
        let mut has_image = has_source;
        // An extension for another image format has a `source` of its own.
        if let Some(Value::Object(extensions)) = texture.get_mut("extensions") {
            extensions.retain(|name, extension| {
                if extension.get("source").is_none() {
                    return true;
                }
                let is_kept = self.replace_source(extension, true, file, losses);
                has_image |= is_kept;
                self.needed_extensions.extend((is_kept && !has_source).then(|| name.clone()));
                is_kept
            });
        }
        let copied = has_image.then(|| {
            let sampler = texture.as_object_mut().and_then(|members| index_in(&members.remove("sampler")?));
            if let Some(sampler) = sampler.and_then(|sampler| self.sampler(sampler, file)) {
                texture["sampler"] = sampler.into();
            }
            self.push(file, "textures", texture)
        });
        self.textures.insert(index, copied);
        copied
    }

    /// Copies the image that `holder` names, and says whether it could.
    fn replace_source(
        &mut self,
        holder: &mut Value,
        is_in_extension: bool,
        file: &mut Glb,
        losses: &mut Losses,
    ) -> bool {
        let Some(source) = holder.as_object_mut().and_then(|members| members.remove("source")) else {
            return false;
        };
        let Some((index, image)) =
            index_in(&source).and_then(|index| Some((index, self.library.image(index)?)))
        else {
            losses.add(UNREAD_IMAGES);
            return false;
        };
        let media_type = match image.extension {
            "jpg" => "image/jpeg".into(),
            "dds" if is_in_extension => "image/vnd-ms.dds".into(),
            kind @ ("png" | "webp") => format!("image/{kind}"),
            kind @ ("ktx2" | "avif") if is_in_extension => format!("image/{kind}"),
            kind => {
                losses.add(format!("textures in the image format {}", kind.to_uppercase()));
                return false;
            }
        };
        let copied = self.images.entry(index).or_insert_with(|| {
            let view = file.add_bytes(image.bytes.iter().copied(), None);
            let mut json = json!({"bufferView": view, "mimeType": media_type});
            if !image.name.is_empty() {
                json["name"] = image.name.as_str().into();
            }
            file.push("images", json)
        });
        holder["source"] = (*copied).into();
        true
    }

    fn sampler(&mut self, index: usize, file: &mut Glb) -> Option<usize> {
        if !self.samplers.contains_key(&index) {
            let copied = self.push(file, "samplers", object(self.library.samplers.get(index)?));
            self.samplers.insert(index, copied);
        }
        Some(self.samplers[&index])
    }

    fn push(&mut self, file: &mut Glb, list: &str, mut item: Value) -> usize {
        for_each_extension(&mut item, &mut |name| {
            self.used_extensions.insert(name.into());
            true
        });
        file.push(list, item)
    }
}

/// A copy that can be given members.
fn object(value: &Value) -> Value {
    value.as_object().cloned().unwrap_or_default().into()
}
