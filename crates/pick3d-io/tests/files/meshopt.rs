use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, IndexEncoding, VertexEncoding};
use serde_json::json;

use super::builder::*;
use super::*;

/// Its positions are 24-bit integers times a power of two, for the exponential filter.
pub(super) fn square(version: u8, vendor: &str) -> Gltf {
    let workspace = &mut Workspace::default();
    let halves = SQUARE.as_flattened().iter().flat_map(|x| [(2.0 * x) as u8, 0, 0, 0xFF]);
    let encoding = VertexEncoding::new(version, 2).unwrap();
    let positions = codec::encode_vertex_buffer(&Vec::from_iter(halves), 4, 12, encoding, workspace).unwrap();
    let indices = codec::encode_index_buffer(&[0, 1, 2, 0, 2, 3], IndexEncoding::DEFAULT, workspace).unwrap();

    let name = format!("{vendor}_meshopt_compression");
    let mut file = Gltf::new(json!([{"mesh": 0}]));
    let fallback = file.push("buffers", json!({"byteLength": 60, "extensions": {&name: {"fallback": true}}}));
    let accessors = [file.accessor::<3>(&positions, 5126, 4), file.accessor::<1>(&indices, 5123, 6)];
    let layouts = [(4, 12, "ATTRIBUTES", "EXPONENTIAL"), (6, 2, "TRIANGLES", "NONE")];
    for (view, (count, stride, mode, filter)) in accessors.into_iter().zip(layouts) {
        let packed = file["bufferViews"][view].take();
        let packed = json!({
            "buffer": packed["buffer"], "byteLength": packed["byteLength"],
            "count": count, "byteStride": stride, "mode": mode, "filter": filter,
        });
        file["bufferViews"][view] =
            json!({"buffer": fallback, "byteLength": count * stride, "extensions": {&name: packed}});
    }
    *file.primitive() = json!({"attributes": {"POSITION": accessors[0]}, "indices": accessors[1]});
    file["extensionsRequired"] = json!([name]);
    file
}

#[test]
fn both_versions_of_the_codec_are_read() {
    for (version, vendor) in [(0, "EXT"), (1, "KHR")] {
        let model = load(square(version, vendor).glb());
        assert_eq!((corners(&model), warnings(&model)), (SQUARE_TRIANGLES.into(), String::new()));
    }
}

#[test]
fn a_view_that_lies_is_refused() {
    for (key, value, cause) in [
        ("count", json!(400_000_000), "cannot hold"),
        ("byteLength", json!(9), "damaged"),
        ("byteLength", json!(9999), "past the end"),
        ("filter", json!("BLUR"), "BLUR"),
    ] {
        let mut file = square(0, "EXT");
        file["bufferViews"][1]["extensions"]["EXT_meshopt_compression"][key] = value;
        assert_refused(file.text(), &["buffer view 1", cause]);
    }
}
