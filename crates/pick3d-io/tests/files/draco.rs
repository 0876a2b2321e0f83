use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute,
};
use serde_json::{Value, json};

use super::builder::*;
use super::*;

/// Three by three vertices a unit apart at some height, and texture coordinates that are their x and y.
fn primitive(file: &mut Gltf, height: f32, speed: i32) -> Value {
    let positions = (0..9u8).flat_map(|vertex| [f32::from(vertex % 3), f32::from(vertex / 3), height]);
    let positions: Vec<f32> = positions.collect();
    let uvs: Vec<f32> = positions.chunks(3).flat_map(|position| [position[0], position[1]]).collect();
    let mut mesh = draco_core::Mesh::new();
    for (kind, values) in
        [(GeometryAttributeType::Position, positions), (GeometryAttributeType::TexCoord, uvs)]
    {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, (values.len() / 9) as u8, DataType::Float32, false, 9);
        attribute.buffer_mut().update_f32s_le(0, &values);
        mesh.add_attribute(attribute);
    }
    mesh.set_num_faces(8);
    mesh.set_faces_from_flat_indices([0, 1, 3, 4].map(|a| [a, a + 1, a + 4, a, a + 4, a + 3]).as_flattened());

    let (mut encoder, mut options, mut out) =
        (MeshEncoder::new(), EncoderOptions::new(), EncoderBuffer::new());
    options.set_compression_level(10 - speed);
    (0..2).for_each(|attribute| options.set_attribute_int(attribute, "quantization_bits", 14));
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut out).unwrap();
    let draco = json!({"bufferView": file.view(out.data()), "attributes": {"POSITION": 0, "TEXCOORD_0": 1}});
    let first = file["accessors"].as_array().unwrap().len() - 3;
    json!({
        "attributes": {"POSITION": first, "TEXCOORD_0": first + 1},
        "indices": first + 2,
        "extensions": {"KHR_draco_mesh_compression": draco},
    })
}

/// Two such primitives, at heights 1 and 2, that share their accessors. The upper has a leaf's holes.
pub(super) fn sheet(speed: i32) -> Gltf {
    let mut file = masks::leaf();
    for (kind, count, shape) in [(5126, 9, "VEC3"), (5126, 9, "VEC2"), (5123, 24, "SCALAR")] {
        file.push("accessors", json!({"componentType": kind, "count": count, "type": shape}));
    }
    file["meshes"][0]["primitives"] = [1.0, 2.0].map(|height| primitive(&mut file, height, speed)).into();
    file["meshes"][0]["primitives"][1]["material"] = 0.into();
    file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file
}

#[test]
fn each_primitive_has_its_own_positions_and_texture_coordinates() {
    for speed in [0, 5, 10] {
        let model = load(sheet(speed).glb());
        assert_eq!((triangles(&model).len(), warnings(&model)), (16, String::new()));
        let heights = |at| hits(&model, at).iter().map(|hit| hit.point[2].round()).collect::<Vec<_>>();
        let spots = [[0.25, 0.2], [0.75, 0.2], [0.25, 0.7], [0.75, 0.7]];
        let plain = masks::leaf().load();
        for at in spots {
            let expected = if hits(&plain, at).is_empty() { vec![1.0] } else { vec![2.0, 1.0] };
            assert_eq!(heights(at), expected);
        }
        assert_eq!(spots.iter().filter(|&&at| heights(at).len() == 1).count(), 2);
    }
}

#[test]
fn damaged_data_is_refused_with_the_place() {
    let mut file = sheet(5);
    file.primitive()["extensions"]["KHR_draco_mesh_compression"]["attributes"]["POSITION"] = 1.into();
    assert_refused(file.text(), &["primitive 0", "2 numbers"]);
    let mut file = sheet(5);
    file["bufferViews"].as_array_mut().unwrap().last_mut().unwrap()["byteLength"] = 30.into();
    assert_refused(file.text(), &["primitive 1", "Draco data is damaged"]);
}
