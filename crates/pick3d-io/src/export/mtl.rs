//! Materials as MTL: an OBJ file's as they were, and others as far as MTL goes.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use pick3d::Wrap;
use serde_json::Value;

use super::losses::Losses;
use super::side_files::{MTL_HEADER, SideFiles};
use crate::appearance::{Material, MaterialLibrary, MtlStatement, Texture, for_each_texture};
use crate::gltf;
use crate::text::quote;

pub(super) const UNREAD_IMAGES: &str = "textures whose images could not be read";

/// A name of its own for each material that is used. `None` is for elements that have no material.
pub(super) struct MaterialNames(BTreeMap<Option<usize>, String>);

impl MaterialNames {
    pub(super) fn new(used: &BTreeSet<Option<usize>>, library: &MaterialLibrary) -> Self {
        let mut taken = HashSet::new();
        // The file's own names come first.
        let names = used.iter().skip_while(|it| it.is_none()).chain(used.get(&None)).map(|&material| {
            let own = material.and_then(|index| plain_name(library.materials[index].name()));
            let mut name = own.unwrap_or_else(|| material.map_or("default", |_| "material").into());
            while !taken.insert(name.clone()) {
                name = format!("{name}_{}", material.unwrap_or_default());
            }
            (material, name)
        });
        Self(names.collect())
    }

    pub(super) fn get(&self, material: Option<usize>) -> &str {
        &self.0[&material]
    }
}

/// Without what would end the line, continue it, or start a comment. Gives nothing for a blank name.
pub(super) fn plain_name(name: &str) -> Option<String> {
    let is_unsafe = |c: char| c.is_control() || c == '\\' || c.is_whitespace() && c != ' ';
    let name = name.replace(is_unsafe, "_");
    let words: Vec<_> = name.trim().split(' ').map(|word| if word == "#" { "_" } else { word }).collect();
    (words != [""]).then(|| words.join(" "))
}

pub(super) fn text(
    names: &MaterialNames,
    library: &MaterialLibrary,
    files: &mut SideFiles,
    losses: &mut Losses,
) -> String {
    let mut text = MTL_HEADER.to_owned();
    for (material, name) in &names.0 {
        text += &format!("\nnewmtl {name}\n");
        let Some(material) = material.map(|index| &library.materials[index]) else { continue };
        let statements = material.mtl.clone().unwrap_or_else(|| translate(material, library, losses));
        for MtlStatement { keyword, arguments, image, .. } in statements {
            let Some(file) = image.map_or(Some(""), |image| files.add_image(image)) else {
                losses.add(UNREAD_IMAGES);
                continue;
            };
            let words = [&keyword, &arguments].into_iter().flat_map(|words| words.split_whitespace());
            text += &plain_name(&Vec::from_iter(words.chain([file])).join(" ")).unwrap_or_default();
            text += "\n";
        }
    }
    text
}

/// MTL has one set of texture coordinates. They are written with the base colour texture's transform applied.
fn translate(material: &Material, library: &MaterialLibrary, losses: &mut Losses) -> Vec<MtlStatement> {
    let mut statements = Vec::new();
    let mut add = |keyword: &str, arguments: String, image| {
        statements.push(MtlStatement { keyword: keyword.into(), arguments, image, is_in_definition: true });
    };
    let (definition, [red, green, blue, alpha]) = (&material.definition, material.base_color);
    let is_opaque = !matches!(definition["alphaMode"].as_str(), Some("MASK" | "BLEND"));
    add("Kd", format!("{red} {green} {blue}"), None);
    if alpha < 1.0 && !is_opaque {
        add("d", alpha.to_string(), None);
    }
    if let Some([red, green, blue]) = definition["emissiveFactor"].as_array().and_then(|it| it.first_chunk())
    {
        add("Ke", format!("{red} {green} {blue}"), None);
    }
    for (keyword, key) in [("Pr", "roughnessFactor"), ("Pm", "metallicFactor")] {
        if let Value::Number(factor) = &definition["pbrMetallicRoughness"][key] {
            add(keyword, factor.to_string(), None);
        }
    }

    let mapping = |texture: Option<&Texture>| {
        texture.map_or((0, pick3d::Cutout::IDENTITY), |texture| (texture.uv_set, texture.uv_transform))
    };
    let mut has_base = false;
    for_each_texture(&mut definition.clone(), &mut |key, info| {
        let texture = gltf::describe_texture(info, library);
        let keywords: &[&str] = match key {
            _ if texture.is_none() => &[],
            _ if mapping(texture.as_ref()) != mapping(material.texture.as_ref()) => &[],
            // Beside a specular-glossiness texture, the other is only a fallback.
            "baseColorTexture" | "diffuseTexture" if texture != material.texture || has_base => return true,
            "baseColorTexture" | "diffuseTexture" if definition["alphaMode"] == "MASK" => {
                &["map_Kd", "map_d"]
            }
            "baseColorTexture" | "diffuseTexture" => &["map_Kd"],
            "emissiveTexture" => &["map_Ke"],
            "normalTexture" => &["norm"],
            _ => &[],
        };
        has_base |= keywords.contains(&"map_Kd");
        let Some(Texture { image, wraps, .. }) = texture.filter(|_| !keywords.is_empty()) else {
            losses.add(format!("the materials' {}", quote(key.as_bytes())));
            return true;
        };
        let options = if wraps == [Wrap::Clamp; 2] { "-clamp on" } else { "" };
        if options.is_empty() && wraps != [Wrap::Repeat; 2] {
            losses.add("mirrored and mixed wrap modes");
        }
        keywords.iter().for_each(|keyword| add(keyword, options.into(), Some(image)));
        true
    });

    let extensions = definition["extensions"].as_object().into_iter().flat_map(|all| all.keys());
    let properties = [
        ("doubleSided", definition["doubleSided"] == true),
        (
            "alphaCutoff",
            definition["alphaMode"] == "MASK"
                && definition["alphaCutoff"].as_f64().is_some_and(|it| it != 0.5),
        ),
        ("alphaMode", definition["alphaMode"] == "BLEND" && has_base),
        ("extras", definition.get("extras").is_some()),
    ];
    let lost = properties.into_iter().filter_map(|(key, is_lost)| is_lost.then_some(key));
    for key in lost.chain(extensions.map(String::as_str)) {
        losses.add(format!("the materials' {}", quote(key.as_bytes())));
    }
    statements
}
