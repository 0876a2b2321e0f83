//! Writes glTF files from numbers, and asks the models that they make.

use std::ops::{Index, IndexMut};

use base64::Engine;
use glam::{DMat4, DVec3};
use pick3d::{Hit, Ray};
use serde_json::{Value, json};

use super::*;

pub(super) const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[derive(Clone)]
pub(super) struct Gltf(pub(super) Value);

impl Gltf {
    /// Mesh 0 is [`TRIANGLE`], from accessor 0.
    pub(super) fn new(nodes: Value) -> Self {
        let meshes = json!([{"primitives": [{"attributes": {"POSITION": 0}}]}]);
        let mut file = Self(json!({"asset": {"version": "2.0"}, "nodes": nodes, "meshes": meshes}));
        file.floats(&TRIANGLE);
        file
    }

    pub(super) fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self[list] = items.into();
        index
    }

    pub(super) fn view(&mut self, bytes: &[u8]) -> usize {
        let buffer = self.push("buffers", gltf::buffer(bytes));
        self.push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}))
    }

    pub(super) fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = elements.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect();
        self.accessor::<N>(&bytes, 5126, elements.len())
    }

    pub(super) fn bytes<const N: usize>(&mut self, elements: &[[u8; N]], normalized: bool) -> usize {
        let index = self.accessor::<N>(elements.as_flattened(), 5121, elements.len());
        self["accessors"][index]["normalized"] = normalized.into();
        index
    }

    pub(super) fn accessor<const N: usize>(&mut self, bytes: &[u8], kind: u32, count: usize) -> usize {
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).unwrap_or(&"MAT4");
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": kind, "count": count, "type": shape}),
        )
    }

    /// Adds an animation of one channel.
    pub(super) fn animate(
        &mut self,
        node: usize,
        path: &str,
        interpolation: &str,
        times: &[f32],
        output: usize,
    ) {
        let input = self.floats(times.as_chunks::<1>().0);
        let samplers = json!([{"input": input, "output": output, "interpolation": interpolation}]);
        let channels = json!([{"sampler": 0, "target": {"node": node, "path": path}}]);
        self.push("animations", json!({"samplers": samplers, "channels": channels}));
    }

    pub(super) fn primitive(&mut self) -> &mut Value {
        &mut self["meshes"][0]["primitives"][0]
    }

    pub(super) fn text(&self) -> String {
        self.0.to_string()
    }

    /// With all its data URIs moved to the binary chunk.
    pub(super) fn glb(&self) -> Vec<u8> {
        let (mut file, mut binary) = (self.clone(), Vec::new());
        for view in file["bufferViews"].as_array_mut().unwrap() {
            let view = match view.get("extensions") {
                Some(_) => view["extensions"].as_object_mut().unwrap().values_mut().next().unwrap(),
                None => view,
            };
            let uri = self["buffers"][view["buffer"].as_u64().unwrap() as usize]["uri"].as_str().unwrap();
            (view["buffer"], view["byteOffset"]) = (0.into(), binary.len().into());
            binary.extend(
                base64::engine::general_purpose::STANDARD.decode(uri.split_once(',').unwrap().1).unwrap(),
            );
            binary.resize(binary.len().next_multiple_of(4), 0);
        }
        file["buffers"].as_array_mut().unwrap().fill(json!({"byteLength": binary.len()}));
        gltf::container(&file.text(), &binary)
    }

    pub(super) fn load(&self) -> Model {
        load(self.text())
    }
}

impl Index<&str> for Gltf {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        &self.0[key]
    }
}

impl IndexMut<&str> for Gltf {
    fn index_mut(&mut self, key: &str) -> &mut Value {
        &mut self.0[key]
    }
}

/// Where queries find the vertices of all objects of this name, by the file's numbers.
pub(super) fn vertices(model: &Model, name: &str) -> Vec<DVec3> {
    let mut found = Vec::new();
    let objects = model.scene().objects().map(|id| model.scene().object(id).unwrap());
    for object in objects.filter(|object| object.name() == name) {
        let Some(geometry) = object.picked_geometry() else { continue };
        let to_world = DMat4::from_cols_array_2d(&object.world_transform());
        for vertex in 0..geometry.vertex_count() as u32 {
            let position = to_world.transform_point3(geometry.position(vertex).unwrap().into());
            found.push((model.vertex_number(object.id(), vertex), position));
        }
    }
    found.sort_by_key(|&(number, _)| number);
    found.into_iter().map(|(_, position)| position).collect()
}

#[track_caller]
pub(super) fn assert_near(found: &[DVec3], expected: &[[f64; 3]]) {
    let is_near = |(found, expected): (&DVec3, &[f64; 3])| found.distance((*expected).into()) < 1e-5;
    let is_same = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
    assert!(is_same, "{found:?} is not {expected:?}");
}

/// Looking down z.
pub(super) fn hits(model: &Model, [x, y]: [f64; 2]) -> Vec<Hit> {
    model.scene().query_world().cast_all(&Ray::new([x, y, 100.0], [0.0, 0.0, -1.0]).unwrap())
}
