use base64::Engine;
use serde_json::{Value, json};

use super::*;

/// The square's positions, each followed by four spare bytes, and then its indices.
fn data() -> Vec<u8> {
    let positions =
        SQUARE.iter().flat_map(|&[x, y, z]| [x, y, z, 99.0]).flat_map(|x| (x as f32).to_le_bytes());
    positions.chain([0, 1, 2, 0, 2, 3, 0, 0]).collect()
}

pub(super) fn buffer(bytes: &[u8]) -> Value {
    let encoded = base64::engine::general_purpose::STANDARD.encode(bytes);
    json!({"byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{encoded}")})
}

pub(super) fn square() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4.0, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 64, "byteStride": 16},
            {"buffer": 0, "byteOffset": 64, "byteLength": 6},
        ],
        "buffers": [buffer(&data())],
    })
}

/// The square with a value put at each path.
fn edited<const N: usize>(edits: [(&str, Value); N]) -> Value {
    let mut document = square();
    for (path, value) in edits {
        let target = path.split('/').fold(&mut document, |at, step| match step.parse::<usize>() {
            Ok(index) => {
                let list = at.as_array_mut().unwrap();
                list.resize(list.len().max(index + 1), Value::Null);
                &mut list[index]
            }
            Err(_) => &mut at[step],
        });
        *target = value;
    }
    document
}

pub(super) fn with<const N: usize>(edits: [(&str, Value); N]) -> String {
    edited(edits).to_string()
}

pub(super) fn glb() -> Vec<u8> {
    container(&with([("buffers/0/uri", Value::Null)]), &data())
}

pub(super) fn container(json: &str, binary: &[u8]) -> Vec<u8> {
    let json = format!("{json:width$}", width = json.len().next_multiple_of(4));
    let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let chunks = [chunk(b"JSON", json.as_bytes()), chunk(b"BIN\0", binary)].concat();
    [b"glTF\x02\0\0\0", &(chunks.len() as u32 + 12).to_le_bytes()[..], &chunks].concat()
}

/// The square with its vertex 2 moved to (7, 8, 9).
pub(super) fn sparse() -> Value {
    let indices = json!({"bufferView": 1, "byteOffset": 2, "componentType": 5121});
    edited([
        ("buffers/1", buffer([7f32, 8.0, 9.0].map(f32::to_le_bytes).as_flattened())),
        ("bufferViews/2", json!({"buffer": 1, "byteLength": 12})),
        ("accessors/0/sparse", json!({"count": 1, "indices": indices, "values": {"bufferView": 2}})),
    ])
}

#[test]
fn sparse_values_replace_stored_ones_and_zeros() {
    let mut document = sparse();
    assert_eq!(corners(&load(document.to_string()))[0], [SQUARE[0], SQUARE[1], [7.0, 8.0, 9.0]]);
    document["accessors"][0]["bufferView"] = Value::Null;
    assert_eq!(corners(&load(document.to_string()))[0], [[0.0; 3], [0.0; 3], [7.0, 8.0, 9.0]]);
}

#[test]
fn quantised_positions_are_scaled_only_if_normalised() {
    for (normalized, expected) in [(true, [-1.0, 1.0, 0.0]), (false, [-128.0, 127.0, 0.0])] {
        let model = load(with([
            ("extensionsRequired", json!(["KHR_mesh_quantization"])),
            ("buffers/1", buffer(&[0, 0, 0, 5, 0x80, 127, 0, 5, 0, 0, 127, 5, 0, 127, 0, 5])),
            ("bufferViews/0", json!({"buffer": 1, "byteLength": 16, "byteStride": 4})),
            ("accessors/0/componentType", json!(5120)),
            ("accessors/0/normalized", json!(normalized)),
        ]));
        assert_eq!(corners(&model)[0][1], expected);
    }
}

#[test]
fn numbers_count_through_strips_lines_and_fans() {
    let primitive = |mode| json!({"attributes": {"POSITION": 0}, "mode": mode});
    let model = load(with([
        ("meshes/0/primitives", json!([primitive(5), primitive(1), primitive(6)])),
        ("meshes/0/primitives/2/material", json!(0)),
        ("materials", json!([{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1]}}])),
    ]));
    assert_eq!(numbers(&model), [(0, [0, 1, 2]), (1, [1, 3, 2]), (2, [9, 10, 8]), (3, [10, 11, 8])]);
    assert_eq!([triangles(&model)[1].color, triangles(&model)[2].color], [None, Some([1.0, 0.5, 0.0])]);
    assert_eq!(lines(&model), [[4, 5], [6, 7]]);
}

#[test]
fn a_shared_accessor_is_not_copied_whole_for_each_primitive() {
    let model = load(with([
        ("accessors/1/byteOffset", json!(3)),
        ("accessors/1/count", json!(3)),
        ("meshes/0/primitives/1", json!({"attributes": {"POSITION": 0}, "indices": 1})),
    ]));
    assert_eq!(numbers(&model), [(0, [0, 2, 3]), (1, [4, 6, 7])]);
    assert_eq!(corners(&model), [SQUARE_TRIANGLES[1]; 2]);
    assert_eq!(meshes(&model).next().unwrap().1.vertex_count(), 6);
}

#[test]
fn transforms_compose_down_the_hierarchy_in_f64() {
    let model = load(with([
        ("scenes/0/nodes", json!([2])),
        ("meshes/0/name", json!("panel")),
        ("nodes/0/matrix", json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1])),
        ("nodes/1", json!({"name": "door", "mesh": 0})),
        (
            "nodes/2",
            json!({"children": [1, 0], "translation": [0, 5000000.01, 0], "rotation": [0, 0, 1, 0], "scale": [2, 1, 1]}),
        ),
    ]));
    assert_eq!(names(&model), ["node 2", "door", "panel"]);
    let objects: Vec<_> = model.scene().objects().map(|id| model.scene().object(id).unwrap()).collect();
    assert_eq!(objects[2].world_transform()[3], [-2.0, 5000000.01, 0.0, 1.0]);
    assert_eq!(objects[1].geometry(), objects[2].geometry());
}

#[test]
fn a_deep_hierarchy_does_not_overflow_the_stack() {
    const DEPTH: usize = 100_000;
    let chain = (1..DEPTH).map(|child| json!({"children": [child]})).chain([json!({"mesh": 0})]);
    let model = load(with([("nodes", chain.collect())]));
    assert_eq!(model.scene().objects().count(), DEPTH);
    assert_eq!(corners(&model), SQUARE_TRIANGLES);
}

#[test]
fn an_animation_lasts_until_its_last_key() {
    let model = load(with([
        ("accessors/2", json!({"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"})),
        ("animations", json!([{"name": "open", "samplers": [{"input": 2}]}, {}])),
    ]));
    let found: Vec<_> =
        model.animations().iter().map(|animation| (animation.name(), animation.duration())).collect();
    assert_eq!(found, [("open", 1.5), ("animation 1", 0.0)]);
}

#[test]
fn broken_documents_are_refused_with_the_place() {
    for (path, value, cause) in [
        ("nodes/0/children", json!([0]), "node 0: is its own ancestor"),
        ("nodes", json!([{"children": [1, 1]}, {}]), "node 1: is a child"),
        ("nodes/0/mesh", json!(3), "node 0: there is no mesh 3"),
        ("nodes/0/mesh", json!(-1), "-1 is not"),
        ("nodes/0/rotation", json!([0, 0, 0, 0]), "quaternion"),
        ("nodes/0/matrix", json!([1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]), "affine"),
        ("scenes/0/nodes", json!([0, 0]), "twice"),
        ("accessors/0/count", json!(3), "primitive 0: uses vertex 3"),
        ("accessors/0/count", json!(1u64 << 62), "accessor 0: its"),
        ("accessors/0", json!({"componentType": 5126, "count": 4e9, "type": "VEC3"}), "no buffer view"),
        ("accessors/0/type", json!("VEC2"), "VEC3"),
        ("accessors/1/componentType", json!(5120), "unsigned"),
        ("bufferViews/0/byteStride", json!(4), "4 apart"),
        ("bufferViews/1/byteOffset", json!(70), "buffer view 1"),
        ("buffers/0/byteLength", json!(4e9), "cut short"),
        ("asset/version", json!("1.0"), "version \"1.0\""),
    ] {
        assert_refused(with([(path, value)]), &[cause]);
    }
    assert_refused(&glb()[..100], &["byte 100", "cut short"]);
}

#[test]
fn only_extensions_that_change_geometry_stop_a_load() {
    let shading = json!(["KHR_materials_unlit", "KHR_texture_basisu", "EXT_texture_webp"]);
    assert_eq!(warnings(&load(with([("extensionsRequired", shading)]))), "");
    assert_mentions(&warnings(&load(with([("extensionsUsed", json!(["ACME_bend"]))]))), &["ACME_bend"]);
    assert_refused(with([("extensionsRequired", json!(["ACME_bend"]))]), &["ACME_bend"]);
    let draco = ("meshes/0/primitives/0/extensions/KHR_draco_mesh_compression", json!({}));
    assert_eq!(corners(&load(with([draco.clone()]))), SQUARE_TRIANGLES);
    assert_refused(with([draco, ("accessors/0/bufferView", Value::Null)]), &["Draco"]);
}

#[cfg(not(any(feature = "draco", feature = "meshopt")))]
#[test]
fn compression_names_the_feature_that_it_needs() {
    let draco = ("meshes/0/primitives/0/extensions/KHR_draco_mesh_compression", json!({"bufferView": 1}));
    assert_refused(with([draco, ("accessors/0/bufferView", Value::Null)]), &["feature `draco`"]);
    let packed = json!({"buffer": 0, "byteLength": 6, "byteStride": 16, "count": 4, "mode": "ATTRIBUTES"});
    let meshopt = ("bufferViews/0/extensions/EXT_meshopt_compression", packed);
    assert_eq!(corners(&load(with([meshopt.clone()]))), SQUARE_TRIANGLES);
    let fallback = [("buffers/1", json!({"byteLength": 64})), ("bufferViews/0/buffer", json!(1))];
    assert_refused(with([meshopt, fallback[0].clone(), fallback[1].clone()]), &["feature `meshopt`"]);
}

#[test]
fn buffers_are_read_only_from_files_relative_to_the_model() {
    let folder = tempfile::tempdir().unwrap();
    let (path, data_path) = (folder.path().join("square.gltf"), folder.path().join("my data.bin"));
    std::fs::write(&data_path, data()).unwrap();
    let load_with = |uri: &str| {
        std::fs::write(&path, with([("buffers/0/uri", json!(uri))])).unwrap();
        pick3d_io::load(&path)
    };
    assert_eq!(corners(&load_with("my%20data.bin").unwrap()), SQUARE_TRIANGLES);
    assert_mentions(
        &load_with("lost.bin").unwrap_err().to_string(),
        &["square.gltf", "buffer 0", "lost.bin"],
    );
    let absolute = data_path.to_str().unwrap();
    for uri in [absolute.into(), absolute.replace('/', "%2F"), format!("file://{absolute}")] {
        assert_mentions(&load_with(&uri).unwrap_err().to_string(), &["only paths relative"]);
    }

    let from_memory =
        Loader::new().load_bytes(with([("buffers/0/uri", json!("my data.bin"))]).as_bytes(), &path);
    assert_mentions(&from_memory.unwrap_err().to_string(), &["load it by its path"]);
}
