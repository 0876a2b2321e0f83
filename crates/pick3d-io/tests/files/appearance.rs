//! What `Loader::attributes` reads.

use std::fs;
use std::path::Path;

use pick3d::Wrap;
use pick3d_io::{ErrorCode, Limit};
use serde_json::json;
use tempfile::TempDir;

use super::builder::*;
use super::*;

/// Two objects of quadrilaterals that share an edge, across which `vt` and `vn` differ. A face of two corners, which is
/// skipped, comes between them.
pub(super) const OBJ: &str = "mtllib lib/box.mtl
v 0 0 0 1 0 0\nv 1 0 0 0 0.5 0\nv 1 1 0 0 0 1\nv 0 1 0\nv 1 0 -1\nv 1 1 -1
vt 0 0\nvt 0.3 0\nvt 0.3 0.9\nvt 0 0.9\nvn 0 0 1\nvn 1 0 0
o box\nusemtl wood\nf 1/1/1 2/2/1 3/3/1 4/4/1\nf 1 2\nusemtl paint\nf 2/-4/-1 5/2/2 6/3/2 3/4/2
o lid\nusemtl wood\nf 4//1 3//1 6//1\n";

const MTL: &str = "newmtl paint\nKd 0.25 0.5 1\nKs 1 1 1\nd 0.5
newmtl wood\nmap_Kd -s 2 4 1 -o 0.5 0.25 0 -clamp on old oak.png\nnewmtl unused\nmap_Kd missing.png\n";

pub(super) const PLY: &str = "ply\nformat ascii 1.0\ncomment offset 12 34\ncomment TextureFile lib/old oak.png
element vertex 4\nproperty float x\nproperty float y\nproperty float z
property float nx\nproperty float ny\nproperty float nz
property uchar red\nproperty uchar green\nproperty uchar blue\nproperty short quality
element face 2\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\nproperty int texnumber
property uchar red\nproperty uchar green\nproperty uchar blue\nproperty int label\nend_header
0 0 0 0 0 1 255 0 0 -7\n1 0 0 0 0 1 0 128 0 8\n1 1 0 0 0.6 0.8 0 0 255 9\n0 1 0 0 0 1 1 2 3 10
3 0 1 2 6 0 0 0.5 0 0.5 0.75 0 10 20 30 1\n3 0 2 3 6 1 1 0.25 1 0 0.5 -1 40 50 60 2\n";

pub(super) fn picture() -> Vec<u8> {
    masks::png(png::ColorType::Rgb, &Vec::from_iter(1..=12))
}

/// Holds `box.obj` and `scan.ply`, with the files that they name.
pub(super) fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("lib")).unwrap();
    let files = [("box.obj", OBJ), ("lib/box.mtl", MTL), ("scan.ply", PLY)];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    fs::write(folder.path().join("lib/old oak.png"), picture()).unwrap();
    folder
}

pub(super) fn open(path: impl AsRef<Path>) -> Model {
    Loader::new().attributes(true).load(path).unwrap()
}

pub(super) fn read(bytes: impl AsRef<[u8]>) -> Model {
    Loader::new().attributes(true).load_bytes(bytes.as_ref(), "sample").unwrap()
}

/// A mesh of two triangles, whose primitives share five vertices. The second has a texture on its second set.
pub(super) fn tiles() -> Gltf {
    let mut file = Gltf::new(json!([{"name": "tiles", "mesh": 0}]));
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [2.0, 0.0], [1.0, 1.0]];
    let attributes = json!({
        "POSITION": file.floats(&corners.map(|[x, y]| [x, y, 0.0])),
        "NORMAL": file.floats(&[[0.6, 0.0, 0.8]; 5]),
        "TANGENT": file.floats(&[[0.8, 0.0, -0.6, 1.0]; 5]),
        "TEXCOORD_0": file.floats(&corners),
        "TEXCOORD_1": file.floats(&corners.map(|[x, y]| [x / 4.0, y / 2.0])),
        "COLOR_0": file.bytes(&[0, 51, 102, 153, 204].map(|red| [red, 0, 255, 255]), true),
        "_HEAT": file.floats(&[[1.0], [2.0], [3.0], [4.0], [5.0]]),
    });
    file["meshes"][0]["primitives"] = json!([
        {"attributes": attributes, "indices": file.bytes(&[[0], [1], [2]], false), "material": 0},
        {"attributes": attributes, "indices": file.bytes(&[[1], [3], [4]], false), "material": 1},
    ]);
    let transform = json!({"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 1]}});
    file["materials"] = json!([
        {"name": "plain", "pbrMetallicRoughness": {"baseColorFactor": [0.25, 0.5, 1, 1]}, "emissiveTexture": {"index": 0}},
        {
            "name": "glazed",
            "pbrMetallicRoughness": {"baseColorTexture": {"index": 2, "texCoord": 1, "extensions": transform}},
            "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatTexture": {"index": 1}}},
            "extras": {"batch": 7},
        },
    ]);
    file["extensionsUsed"] = json!(["KHR_texture_transform", "KHR_materials_clearcoat"]);
    file["textures"] = json!([{"source": 0, "sampler": 0}, {"source": 1}, {"source": 1, "sampler": 1}]);
    file["samplers"] = json!([{}, {"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}]);
    let images = [masks::png(png::ColorType::Rgba, &masks::rgba()), picture()];
    file["images"] =
        json!(images.map(|image| json!({"bufferView": file.view(&image), "mimeType": "image/png"})));
    file
}

pub(super) fn object(model: &Model, index: usize) -> ObjectId {
    model.scene().objects().nth(index).unwrap()
}

#[test]
fn nothing_is_read_unless_it_is_asked_for() {
    let folder = folder();
    fs::remove_file(folder.path().join("lib/old oak.png")).unwrap();
    let plain = ["box.obj", "scan.ply"].map(|name| pick3d_io::load(folder.path().join(name)).unwrap());
    for model in plain.into_iter().chain([tiles().load(), read(baked::baked(&read(tiles().text())))]) {
        assert!(model.appearance(object(&model, 0)).is_none() && model.materials().is_empty());
        assert!(!warnings(&model).contains("texture"));
    }
    assert_eq!(baked::baked(&read(tiles().text())), baked::baked(&tiles().load()));
}

#[test]
fn each_gltf_primitive_has_its_material_and_the_coordinates_that_its_texture_uses() {
    let model = read(tiles().glb());
    let tiles = model.appearance(object(&model, 0)).unwrap();
    assert_eq!([0, 1].map(|face| tiles.material(face)), [Some(0), Some(1)]);
    assert_eq!([tiles.uv(0, 2), tiles.uv(1, 4)], [Some([0.0, 1.0]), Some([0.5, 0.0])]);
    assert_eq!(tiles.normal(1, 5), Some([0.6, 0.0, 0.8]));
    assert_eq!([tiles.vertex_color(5), tiles.vertex_color(6)], [Some([0.8, 0.0, 1.0, 1.0]), None]);

    let [plain, glazed] = model.materials() else { panic!() };
    assert_eq!(
        (plain.name(), plain.base_color(), plain.base_color_texture()),
        ("plain", [0.25, 0.5, 1.0, 1.0], None)
    );
    let texture = glazed.base_color_texture().unwrap();
    assert_eq!(texture.wraps(), [Wrap::Clamp, Wrap::Mirror]);
    assert_eq!(texture.uv_transform(), [[2.0, 0.0], [0.0, 1.0], [0.5, 0.0]]);
    let image = model.decode_image(texture.image()).unwrap();
    assert_eq!((image.size, &image.rgba[..8]), ([2, 2], &[1, 2, 3, 255, 4, 5, 6, 255][..]));
}

#[cfg(feature = "draco")]
#[test]
fn compressed_coordinates_stay_with_their_vertices() {
    let model = read(draco::sheet(5).glb());
    let (id, mesh) = meshes(&model).next().unwrap();
    let cutout = model.scene().object(id).unwrap().cutout().unwrap();
    let masked = Vec::from_iter(mesh.triangles().filter_map(|it| Some((it, cutout.mask_of(it)?.1))));
    assert!(!masked.is_empty());
    for (triangle, uvs) in masked {
        assert_eq!(
            triangle.vertices.map(|it| model.appearance(id).unwrap().uv(triangle.face, it).unwrap()),
            uvs
        );
    }
}

#[test]
fn obj_corners_differ_across_a_seam_and_objects_share_materials() {
    let model = open(folder().path().join("box.obj"));
    assert!(!warnings(&model).contains("missing.png"));
    let [sides, lid] = [0, 1].map(|index| model.appearance(object(&model, index)).unwrap());
    assert_eq!([sides.uv(0, 1), sides.uv(1, 1), lid.uv(0, 0)], [Some([0.3, 1.0]), Some([0.0, 1.0]), None]);
    assert_eq!([sides.normal(0, 1), sides.normal(1, 1)], [Some([0.0, 0.0, 1.0]), Some([1.0, 0.0, 0.0])]);
    assert_eq!([sides.material(0), sides.material(1), lid.material(0)], [Some(0), Some(1), Some(0)]);
    assert!((sides.vertex_color(1).unwrap()[1] - 0.21404).abs() < 1e-5);
    assert_eq!([lid.vertex_color(0), lid.vertex_color(1)], [Some([0.0, 0.0, 1.0, 1.0]), Some([1.0; 4])]);

    let [wood, paint] = model.materials() else { panic!() };
    assert_eq!((paint.name(), paint.base_color()), ("paint", [0.25, 0.5, 1.0, 0.5]));
    let texture = wood.base_color_texture().unwrap();
    // The file's `vt 0 0` is (0, 1) here, and must land a quarter up from the image's bottom.
    assert_eq!(texture.uv_transform(), [[2.0, 0.0], [0.0, 4.0], [0.5, -3.25]]);
    assert_eq!(
        (texture.wraps(), model.decode_image(texture.image()).unwrap().size),
        ([Wrap::Clamp; 2], [2, 2])
    );
}

#[test]
fn a_ply_mesh_has_its_texture_and_a_cloud_its_colours() {
    let model = open(folder().path().join("scan.ply"));
    let scan = model.appearance(object(&model, 0)).unwrap();
    assert_eq!([scan.uv(0, 2), scan.uv(1, 2)], [Some([0.5, 0.25]), Some([0.25, 0.0])]);
    assert_eq!(
        (scan.normal(1, 2), scan.vertex_color(2)),
        (Some([0.0, 0.6, 0.8]), Some([0.0, 0.0, 1.0, 1.0]))
    );
    assert_eq!([scan.material(0), scan.material(1)], [Some(0), None]);
    assert!(model.materials()[0].base_color_texture().is_some());

    let by_vertex =
        read(PLY.replace("float nx", "float s").replace("float ny", "float t").replace("texcoord", "other"));
    assert_eq!(by_vertex.appearance(object(&by_vertex, 0)).unwrap().uv(0, 2), Some([0.0, 1.0 - 0.6]));
    let cloud = read("x,y,z,red,green,blue\n0,0,0,255,0,0\n1,0,0,0,0,255\n");
    assert_eq!(cloud.appearance(object(&cloud, 0)).unwrap().vertex_color(1), Some([0.0, 0.0, 1.0, 1.0]));
}

#[test]
fn what_cannot_be_read_is_a_warning_and_the_rest_is_kept() {
    let mut file = tiles();
    file.primitive()["attributes"]["NORMAL"] = file.floats(&[[0.0, 0.0, 1.0]]).into();
    file["images"][1] = json!({"uri": "gone.png"});
    let model = read(file.text());
    assert_mentions(&warnings(&model), &["\"NORMAL\": accessor", "skipped a texture: image 1: \"gone.png\""]);
    let tiles = model.appearance(object(&model, 0)).unwrap();
    assert_eq!((tiles.normal(0, 0), tiles.uv(0, 1)), (None, Some([1.0, 0.0])));
    assert_eq!(model.materials()[1].base_color_texture(), None);

    let model = read("v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 1 1\nvn 0 x 1\nf 1/1/1 2/7/1 3/1/1\n");
    assert_mentions(
        &warnings(&model),
        &["line 5: skipped a `vt` or `vn`", "uses `vt` 7, but the file has 1"],
    );
    let face = model.appearance(object(&model, 0)).unwrap();
    assert_eq!(([face.uv(0, 0), face.uv(0, 1)], face.normal(0, 0)), ([Some([1.0, 0.0]), None], None));
}

#[test]
fn an_image_that_cannot_be_decoded_says_why() {
    let mut file = tiles();
    file["images"][0]["bufferView"] = file.view(&picture()[..40]).into();
    file["images"][0]["name"] = "glow".into();
    let loader = Loader::new().attributes(true).limit(Limit::ImageTexels, 3);
    let (model, limited) = (read(file.text()), loader.load_bytes(file.text().as_bytes(), "sample").unwrap());
    let errors =
        [model.decode_image(0), model.decode_image(2), limited.decode_image(1)].map(Result::unwrap_err);
    assert_mentions(&errors[0].to_string(), &["sample: image 0, \"glow\": cannot be decoded"]);
    assert_eq!(
        errors.map(|it| it.code()),
        [ErrorCode::Malformed, ErrorCode::InvalidRequest, ErrorCode::LimitExceeded]
    );
}
