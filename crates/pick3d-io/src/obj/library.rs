//! Puts MTL materials in glTF's terms, as far as they go.

use serde_json::{Value, json};

use super::materials::{self, Palette, Statement};
use super::texture::TextureMap;
use crate::appearance::{MaterialLibrary, MtlStatement};
use crate::source::Source;
use crate::text::Scanner;
use crate::warning::Warnings;

const PBR: &str = "pbrMetallicRoughness";

/// A material for each name. One that no library defines has only its name.
pub(super) fn build(
    names: &[String],
    palette: &Palette,
    source: &Source,
    warnings: &mut Warnings,
) -> MaterialLibrary {
    let mut library = MaterialLibrary::default();
    for name in names {
        let material = palette.get(name);
        let file = material.map(|material| source.path.with_file_name(material.library.replace('\\', "/")));
        library.files.extend(file.and_then(|file| file.canonicalize().ok()));

        let mut definition =
            json!({"name": name, PBR: {"metallicFactor": 0, "baseColorFactor": [1, 1, 1, 1]}});
        let color_map = material.and_then(|material| material.color_map.as_ref());
        let mut statements = Vec::new();
        for Statement { keyword, arguments, map } in material.iter().flat_map(|material| &material.statements)
        {
            let image = map.as_ref().map(|map| library.add_image(&map.path, source, warnings));
            let lower_case = keyword.to_ascii_lowercase();
            let is_in_definition = match map.as_ref().zip(image) {
                Some((map, _)) if lower_case == "map_d" => {
                    // glTF takes alpha from the base colour's image alone.
                    let is_alpha = color_map.is_some_and(|color| color.path == map.path);
                    is_alpha.then(|| definition["alphaMode"] = "MASK".into()).is_some()
                }
                Some((map, image)) => set_texture(&mut definition, &lower_case, map, image, &mut library),
                None => set_factor(&mut definition, &lower_case, arguments).is_some(),
            };
            let (keyword, arguments) = (keyword.clone(), arguments.clone());
            statements.push(MtlStatement { keyword, arguments, image, is_in_definition });
        }
        if definition[PBR]["baseColorFactor"][3].as_f64() < Some(1.0) && definition.get("alphaMode").is_none()
        {
            definition["alphaMode"] = "BLEND".into();
        }
        if definition.get("emissiveTexture").is_some() && definition.get("emissiveFactor").is_none() {
            definition["emissiveFactor"] = json!([1, 1, 1]);
        }
        library.add_material(definition, Some(statements));
    }
    library
}

/// Gives nothing if glTF has no such factor.
fn set_factor(definition: &mut Value, keyword: &str, arguments: &str) -> Option<()> {
    let scanner = &mut Scanner::new(arguments.as_bytes());
    let color = materials::color(scanner)?.map(|value| value.clamp(0.0, 1.0));
    let [first, ..] = color;
    match keyword {
        "kd" => {
            (0..3).for_each(|channel| definition[PBR]["baseColorFactor"][channel] = color[channel].into())
        }
        "d" => definition[PBR]["baseColorFactor"][3] = first.into(),
        "ke" => definition["emissiveFactor"] = json!(color),
        "pr" => definition[PBR]["roughnessFactor"] = first.into(),
        "pm" => definition[PBR]["metallicFactor"] = first.into(),
        // Exporters disagree on which way `Tr` runs, so it is followed only where it says nothing.
        "ka" | "ks" | "tr" if color == [0.0; 3] => {}
        _ => return None,
    }
    Some(())
}

/// Says whether glTF has such a texture.
fn set_texture(
    definition: &mut Value,
    keyword: &str,
    map: &TextureMap,
    image: usize,
    library: &mut MaterialLibrary,
) -> bool {
    let info = match keyword {
        "map_kd" => &mut definition[PBR]["baseColorTexture"],
        "map_ke" => &mut definition["emissiveTexture"],
        "norm" => &mut definition["normalTexture"],
        _ => return false,
    };
    *info = json!({"index": library.add_texture(image, map.wrap)});
    if (map.scale, map.offset) != ([1.0; 2], [0.0; 2]) {
        // The coordinates that are kept have 1 - v in place of v.
        let [_, [_, down], [left, top]] = map.uv_transform();
        info["extensions"]["KHR_texture_transform"] =
            json!({"scale": map.scale, "offset": [left, top + down]});
    }
    true
}
