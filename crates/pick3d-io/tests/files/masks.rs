use std::f64::consts::FRAC_PI_2;

use serde_json::{Value, json};

use super::builder::*;
use super::*;

/// Two rows of two, from the top.
const ALPHA: [u8; 4] = [0, 255, 100, 200];

pub(super) fn png(color: png::ColorType, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(color);
    match color {
        png::ColorType::Indexed => {
            encoder.set_palette(vec![0; 12]);
            encoder.set_trns(ALPHA.to_vec());
        }
        png::ColorType::GrayscaleAlpha => encoder.set_depth(png::BitDepth::Sixteen),
        _ => {}
    }
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

pub(super) fn rgba() -> Vec<u8> {
    ALPHA.map(|alpha| [9, 9, 9, alpha]).concat()
}

/// A large triangle whose texture coordinates are its x and y.
pub(super) fn leaf() -> Gltf {
    let mut file = Gltf::new(json!([{"mesh": 0}]));
    let uvs = [[0.0, 0.0], [8.0, 0.0], [0.0, 8.0]];
    let attributes =
        json!({"POSITION": file.floats(&uvs.map(|[u, v]| [u, v, 0.0])), "TEXCOORD_0": file.floats(&uvs)});
    *file.primitive() = json!({"attributes": attributes, "material": 0});
    file["materials"] =
        json!([{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    file["textures"] = json!([{"source": 0}]);
    file["images"] = json!([{"bufferView": file.view(&png(png::ColorType::Rgba, &rgba()))}]);
    file
}

fn pbr(file: &mut Gltf) -> &mut Value {
    &mut file["materials"][0]["pbrMetallicRoughness"]
}

/// Which quarters of the unit square from `[x, y]` are hit, in the order of [`ALPHA`].
pub(super) fn solid(model: &Model, [x, y]: [f64; 2]) -> String {
    let quarters = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]];
    quarters.iter().map(|[u, v]| if hits(model, [x + u, y + v]).is_empty() { '.' } else { '#' }).collect()
}

fn pattern(file: &Gltf) -> String {
    let model = file.load();
    assert_eq!(warnings(&model), "");
    solid(&model, [0.0; 2])
}

#[test]
fn alpha_times_the_factor_must_reach_the_cutoff() {
    for (cutoff, factor, expected) in [
        (json!(null), 1.0, ".#.#"),
        (json!(0.3), 1.0, ".###"),
        (json!(0.5), 0.6, ".#.."),
        (json!(1), 1.0, ".#.."),
        (json!(0), 0.0, "####"),
        (json!(0.5), 0.0, "...."),
        (json!(1.1), 1.0, "...."),
    ] {
        let mut file = leaf();
        file["materials"][0]["alphaCutoff"] = cutoff;
        pbr(&mut file)["baseColorFactor"] = json!([1, 1, 1, factor]);
        assert_eq!(pattern(&file), expected);
    }
}

#[test]
fn alpha_is_read_from_each_kind_of_image() {
    let mut webp = Vec::new();
    image_webp::WebPEncoder::new(&mut webp).encode(&rgba(), 2, 2, image_webp::ColorType::Rgba8).unwrap();
    for (image, expected) in [
        (png(png::ColorType::Indexed, &[0, 1, 2, 3]), ".#.#"),
        (png(png::ColorType::GrayscaleAlpha, &ALPHA.map(|alpha| [9, 9, alpha, 0]).concat()), ".#.#"),
        (png(png::ColorType::Rgb, &[0; 12]), "####"),
        (b"\xFF\xD8\xFF\xE0".into(), "####"),
        (webp, ".#.#"),
    ] {
        let mut file = leaf();
        let index = file.push("images", json!({"uri": gltf::buffer(&image)["uri"]}));
        let as_webp = json!({"extensions": {"EXT_texture_webp": {"source": index}}});
        file["textures"][0] = if image.starts_with(b"RIFF") { as_webp } else { json!({"source": index}) };
        assert_eq!(pattern(&file), expected);
    }
}

#[test]
fn each_axis_wraps_in_its_own_way() {
    for (sampler, expected) in [
        (json!({}), ".#.#"),
        (json!({"wrapS": 33648}), "#.#."),
        (json!({"wrapS": 33071, "wrapT": 33648}), "####"),
    ] {
        let mut file = leaf();
        file["textures"][0]["sampler"] = file.push("samplers", sampler).into();
        assert_eq!(solid(&file.load(), [1.0; 2]), expected);
    }
}

#[test]
fn the_texture_transform_and_the_set_of_coordinates_are_followed() {
    for (transform, expected) in [
        (json!({"texCoord": 0}), ".#.."),
        (json!({}), "..#."),
        (json!({"texCoord": 0, "offset": [0.5, 0]}), "#..."),
        (json!({"texCoord": 0, "scale": [1, -1]}), "...#"),
        // u becomes v, and v becomes -u.
        (json!({"texCoord": 0, "rotation": FRAC_PI_2}), "...#"),
        (json!({"texCoord": 0, "rotation": FRAC_PI_2, "scale": [-1, 1]}), "..#."),
    ] {
        let mut file = leaf();
        file["materials"][0]["alphaCutoff"] = 0.9.into();
        file.primitive()["attributes"]["TEXCOORD_1"] =
            file.floats(&[[0.0, 0.0], [0.0, 8.0], [8.0, 0.0]]).into();
        pbr(&mut file)["baseColorTexture"] =
            json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": transform}});
        assert_eq!(pattern(&file), expected, "{transform}");
    }
}

#[test]
fn the_alpha_of_vertices_cuts_too() {
    let with_alpha = |alphas: [f32; 3]| {
        let mut file = leaf();
        file.primitive()["attributes"]["COLOR_0"] =
            file.floats(&alphas.map(|alpha| [1.0, 1.0, 1.0, alpha])).into();
        file
    };
    assert_eq!(pattern(&with_alpha([0.6; 3])), ".#..");
    let mut fading = with_alpha([0.0, 1.0, 0.0]);
    assert_mentions(&warnings(&fading.load()), &["alpha varies"]);
    *pbr(&mut fading) = json!({"baseColorFactor": [1, 1, 1, 0.8]});
    assert_eq!([4.99, 5.01].map(|x| hits(&fading.load(), [x, 1.0]).len()), [0, 1]);
}

#[test]
fn a_mask_cuts_only_its_own_primitive() {
    let mut file = leaf();
    let masked = file.primitive().clone();
    let plain = json!({"attributes": {"POSITION": masked["attributes"]["POSITION"]}});
    file["meshes"][0]["primitives"] = json!([{"attributes": {"POSITION": 0}, "mode": 0}, masked, plain]);
    let model = file.load();
    let nearest = |at| model.face_number(hits(&model, at)[0].object, hits(&model, at)[0].face.unwrap());
    assert_eq!([nearest([0.25, 0.25]), nearest([0.75, 0.25])], [1, 0]);
}

#[test]
fn an_image_is_read_only_for_a_mask_and_only_warns_if_it_cannot_be() {
    let folder = tempfile::tempdir().unwrap();
    let (path, image) = (folder.path().join("leaf.gltf"), png(png::ColorType::Rgba, &rgba()));
    let mut huge = Vec::new();
    let mut encoder = png::Encoder::new(&mut huge, 60_000, 60_000);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0]).unwrap();
    for (name, bytes) in [("my leaf.png", &image[..]), ("cut.png", &image[..45]), ("huge.png", &huge)] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let load_with = |uri: &str, mode: &str, loader: Loader| {
        let mut file = leaf();
        (file["images"][0], file["materials"][0]["alphaMode"]) = (json!({"uri": uri}), mode.into());
        std::fs::write(&path, file.text()).unwrap();
        let model = loader.load(&path).unwrap();
        (solid(&model, [0.0; 2]), warnings(&model))
    };
    assert_eq!(load_with("my%20leaf.png", "MASK", Loader::new()), (".#.#".into(), "".into()));
    assert_eq!(load_with("lost.png", "BLEND", Loader::new()), ("####".into(), "".into()));
    assert_eq!(load_with("lost.png", "MASK", Loader::new().masks(false)), ("####".into(), "".into()));
    for (uri, cause) in [("lost.png", "lost.png"), ("cut.png", "decoded"), ("huge.png", "60000 by 60000")] {
        let (pattern, warnings) = load_with(uri, "MASK", Loader::new());
        assert_eq!(pattern, "####");
        assert_mentions(&warnings, &["mesh 0, primitive 0", "image 0", cause]);
    }
}

#[test]
fn a_specular_glossiness_material_has_its_own_alpha_and_colour() {
    let mut file = leaf();
    *pbr(&mut file) = json!({});
    let diffuse = json!({"diffuseTexture": {"index": 0}, "diffuseFactor": [1, 0.5, 0, 0.6]});
    file["materials"][0]["extensions"]["KHR_materials_pbrSpecularGlossiness"] = diffuse;
    assert_eq!(pattern(&file), ".#..");
    assert_eq!(triangles(&file.load())[0].color, Some([1.0, 0.5, 0.0]));
}

#[test]
fn a_change_to_a_cut_out_that_is_not_followed_is_said() {
    let mut file = leaf();
    file.primitive()["targets"] = json!([{"TEXCOORD_0": 2}]);
    file.animate(0, "pointer", "STEP", &[0.0], 0);
    let pointer =
        "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset";
    file["animations"][0]["channels"][0]["target"]["extensions"]["KHR_animation_pointer"]["pointer"] =
        pointer.into();
    assert_mentions(&warnings(&file.load()), &["morph targets of its texture coordinates", "/materials/0/"]);
}
