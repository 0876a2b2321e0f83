//! One material. Whatever its format, it is defined in glTF's terms.

use pick3d::Wrap;
use serde_json::{Map, Value};

/// A material of a [model](crate::Model::materials).
///
/// A surface's colour is the base colour, times the texture, times the [vertex colour](crate::Appearance::vertex_color).
#[derive(Clone, Debug)]
pub struct Material {
    pub(crate) name: String,
    pub(crate) base_color: [f32; 4],
    pub(crate) texture: Option<Texture>,
    /// All of it, as glTF has it. Its textures are the library's.
    pub(crate) definition: Value,
    /// If it is from an OBJ file, all that its MTL file says of it.
    pub(crate) mtl: Option<Vec<MtlStatement>>,
}

/// How a [material](Material::base_color_texture) lays an image on its faces.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub(crate) image: usize,
    pub(crate) wraps: [Wrap; 2],
    pub(crate) uv_set: usize,
    pub(crate) uv_transform: [[f64; 2]; 3],
}

#[derive(Clone, Debug)]
pub(crate) struct MtlStatement {
    pub(crate) keyword: String,
    /// The rest of the line, up to the name of its image if it has one.
    pub(crate) arguments: String,
    pub(crate) image: Option<usize>,
    /// Whether the definition in glTF's terms says the same.
    pub(crate) is_in_definition: bool,
}

impl Material {
    /// It may be empty, or repeat.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Linear red, green, blue and alpha: glTF's `baseColorFactor`, or MTL's `Kd` and `d`. It is white by default.
    #[doc(alias("diffuse", "albedo"))]
    pub fn base_color(&self) -> [f32; 4] {
        self.base_color
    }

    /// glTF's `baseColorTexture`, MTL's `map_Kd` or PLY's `TextureFile`, unless the image could not be read.
    pub fn base_color_texture(&self) -> Option<&Texture> {
        self.texture.as_ref()
    }
}

impl Texture {
    /// The number to give to [`Model::decode_image`](crate::Model::decode_image). Textures may share an image.
    pub fn image(&self) -> usize {
        self.image
    }

    /// What lies beyond the image's edges, along u and along v.
    pub fn wraps(&self) -> [Wrap; 2] {
        self.wraps
    }

    /// The columns `[a, b, c]` that take a corner's [coordinates](crate::Appearance::uv) to `a * u + b * v + c`, where
    /// the image is sampled.
    pub fn uv_transform(&self) -> [[f64; 2]; 3] {
        self.uv_transform
    }
}

/// Visits each use of a texture in a definition, with its key, and removes it if `keep` says no. By glTF's convention,
/// which extensions follow, such a key ends in `Texture`.
pub(crate) fn for_each_texture(definition: &mut Value, keep: &mut impl FnMut(&str, &mut Value) -> bool) {
    let Value::Object(members) = definition else { return };
    members.retain(|key, member| {
        if key.ends_with("Texture") && member.get("index").is_some() {
            return keep(key, member);
        }
        if key != "extras" {
            for_each_texture(member, keep);
        }
        true
    });
}

/// Visits the name of each extension in a piece of glTF, and removes the extension if `keep` says no.
pub(crate) fn for_each_extension(json: &mut Value, keep: &mut impl FnMut(&str) -> bool) {
    let members = json.as_object_mut().into_iter().flat_map(Map::iter_mut);
    for (key, member) in members.filter(|(key, _)| *key != "extras") {
        if let ("extensions", Value::Object(extensions)) = (key.as_str(), &mut *member) {
            extensions.retain(|name, _| keep(name));
        }
        for_each_extension(member, keep);
    }
}
