//! glTF's materials, kept whole as JSON so that an export can copy what is not understood here.

use std::collections::{BTreeMap, BTreeSet};

use pick3d::Wrap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::buffers::Buffers;
use super::extensions::READ_INTO_SCENE;
use super::json;
use super::schema::{self, TextureInfo, TextureSampler, Uint, index_in};
use crate::appearance::{FileAppearance, ImageFile, Material, MaterialLibrary, Texture, for_each_extension};
use crate::error::Result;
use crate::text::quote;
use crate::warning::Warnings;

/// The parts of a document that picking passes over.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Untyped {
    asset: Value,
    materials: Vec<Value>,
    textures: Vec<Value>,
    samplers: Vec<Value>,
    images: Vec<Named>,
    nodes: Vec<Extras>,
    meshes: Vec<Extras>,
    scenes: Vec<Extras>,
    extensions: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
struct Named {
    #[serde(default)]
    name: Value,
}

#[derive(Deserialize)]
struct Extras {
    extras: Option<IgnoredAny>,
}

pub(super) fn read(buffers: &Buffers, json: &str, warnings: &mut Warnings) -> FileAppearance {
    let document = buffers.document;
    let Untyped {
        asset,
        mut materials,
        mut textures,
        mut samplers,
        images,
        nodes,
        meshes,
        scenes,
        extensions,
    } = json::parse_again(json);
    materials.resize(document.materials.len(), Value::Null);

    let mut kept = BTreeSet::new();
    for part in materials.iter_mut().chain(&mut textures).chain(&mut samplers) {
        json::remove_nulls(part);
        // An extension with lists at the document's root has indices into them, which would mean nothing in a copy.
        for_each_extension(part, &mut |name| {
            let stands_alone = !extensions.contains_key(name);
            kept.extend(stands_alone.then(|| name.to_owned()));
            stands_alone
        });
    }
    let is_lost = |name: &&String| !kept.contains(*name) && !READ_INTO_SCENE.contains(&name.as_str());
    let lost = document.extensions_used.iter().filter(is_lost);
    let mut unread: Vec<_> = lost.map(|name| format!("the extension {}", quote(name.as_bytes()))).collect();
    if nodes.iter().chain(&meshes).chain(&scenes).any(|part| part.extras.is_some()) {
        unread.push("the `extras` of nodes, meshes and scenes".into());
    }

    let mut library = MaterialLibrary::default();
    for (index, Named { name }) in images.iter().enumerate() {
        let image = read_image(buffers, Uint(index), name.as_str());
        let image = image.map_err(|diagnostic| diagnostic.at(format_args!("image {index}")));
        library.images.push(ImageFile::or_warn(image, warnings));
    }
    (library.textures, library.samplers) = (textures, samplers);
    library.required_extensions.clone_from(&document.extensions_required);
    materials.into_iter().for_each(|definition| library.add_material(definition, None));
    FileAppearance {
        library,
        copyright: asset["copyright"].as_str().map(Into::into),
        unread,
        ..Default::default()
    }
}

fn read_image(buffers: &Buffers, index: Uint, name: Option<&str>) -> Result<ImageFile> {
    let bytes = buffers.image(index)?;
    // Any number of images may share one buffer view.
    buffers.budget().spend_decoded(bytes.len(), 1)?;
    let path = buffers.document.images[index.0].uri.as_deref().filter(|uri| !uri.contains(':'));
    ImageFile::new(name.or(path.map(ImageFile::name_in)).unwrap_or_default(), bytes.into_owned())
}

/// Finds a definition's name, base colour and texture.
pub(crate) fn describe_material(definition: Value, library: &MaterialLibrary) -> Material {
    let typed = schema::Material::deserialize(&definition).unwrap_or_default();
    let base = typed.base_color();
    Material {
        name: typed.name.as_str().unwrap_or_default().into(),
        base_color: std::array::from_fn(|channel| base.factor.get(channel).map_or(1.0, |&x| x as f32)),
        texture: base.texture.as_ref().and_then(|info| texture(info, library)),
        definition,
        mtl: None,
    }
}

/// What a material says of one of its textures. Gives nothing if that has no image.
pub(crate) fn describe_texture(info: &Value, library: &MaterialLibrary) -> Option<Texture> {
    texture(&TextureInfo::deserialize(info).ok()?, library)
}

fn texture(info: &TextureInfo, library: &MaterialLibrary) -> Option<Texture> {
    let texture = library.textures.get(info.index.0)?;
    let others = texture["extensions"].as_object().into_iter().flat_map(|extensions| extensions.values());
    // The plain image is a fallback for a WebP, but comes before those that cannot be decoded here.
    let holders = [&texture["extensions"]["EXT_texture_webp"], texture].into_iter().chain(others);
    let mut images = holders.filter_map(|holder| index_in(&holder["source"]));
    let sampler = index_in(&texture["sampler"]).and_then(|index| library.samplers.get(index));
    let sampler = sampler.and_then(|sampler| TextureSampler::deserialize(sampler).ok());
    Some(Texture {
        image: images.find(|&image| library.image(image).is_some())?,
        wraps: sampler.map_or([Wrap::Repeat; 2], |sampler| sampler.wraps()),
        uv_set: info.uv_set(),
        uv_transform: info.uv_transform().ok()?,
    })
}
