//! A GLB file as it is put together: its JSON and its binary chunk.

use std::io::{self, Write};

use serde_json::{Value, json};

const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

pub(in crate::export) struct Glb {
    json: Value,
    binary: Vec<u8>,
    has_overflow: bool,
}

impl Glb {
    pub(super) fn new(copyright: Option<&str>) -> Self {
        let mut json = json!({"asset": {"version": "2.0", "generator": "pick3d"}, "scene": 0});
        if let Some(copyright) = copyright {
            json["asset"]["copyright"] = copyright.into();
        }
        Self { json, binary: Vec::new(), has_overflow: false }
    }

    /// Adds to one of the document's lists, and gives the item's index. glTF allows no empty list.
    pub(super) fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    pub(super) fn has(&self, list: &str) -> bool {
        self.json.get(list).is_some()
    }

    pub(super) fn add_child(&mut self, parent: usize, child: usize) {
        append(&mut self.json["nodes"][parent]["children"], child.into());
    }

    /// Gives the buffer view.
    pub(super) fn add_bytes(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        let mut view = json!({"buffer": 0, "byteOffset": offset, "byteLength": self.binary.len() - offset});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Gives the accessor for rows of `width` numbers. Positions must have their bounds.
    pub(super) fn add_floats(&mut self, values: &[f32], width: usize, has_bounds: bool) -> usize {
        self.has_overflow |= !values.iter().all(|value| value.is_finite());
        let view = self.add_bytes(values.iter().flat_map(|value| value.to_le_bytes()), Some(VERTEX_BUFFER));
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
        let mut accessor =
            json!({"bufferView": view, "componentType": 5126, "count": values.len() / width, "type": shape});
        if has_bounds {
            let bound = |choose: fn(f32, f32) -> f32| -> Value {
                (0..width)
                    .filter_map(|axis| values[axis..].iter().step_by(width).copied().reduce(choose))
                    .collect()
            };
            (accessor["min"], accessor["max"]) = (bound(f32::min), bound(f32::max));
        }
        self.push("accessors", accessor)
    }

    /// Gives the accessor.
    pub(super) fn add_indices(&mut self, indices: &[u32]) -> usize {
        // The greatest number of a type would restart the primitive.
        let (kind, size) =
            if indices.iter().all(|&index| index < u16::MAX.into()) { (5123, 2) } else { (5125, 4) };
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size));
        let view = self.add_bytes(bytes, Some(INDEX_BUFFER));
        let accessor =
            json!({"bufferView": view, "componentType": kind, "count": indices.len(), "type": "SCALAR"});
        self.push("accessors", accessor)
    }

    pub(in crate::export) fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        const HEADERS: usize = 12 + 8 + 8;
        if self.has_overflow {
            return Err(io::Error::other("a coordinate is too large for GLB; use OBJ or PLY"));
        }
        self.push("buffers", json!({"byteLength": self.binary.len()}));
        let mut json = serde_json::to_vec(&self.json)?;
        json.resize(json.len().next_multiple_of(4), b' ');
        let length = u32::try_from(HEADERS + json.len() + self.binary.len())
            .map_err(|_| io::Error::other("a GLB file holds at most 4 GiB; use OBJ or PLY"))?;
        out.write_all([*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
        for (kind, chunk) in [(*b"JSON", &json), (*b"BIN\0", &self.binary)] {
            out.write_all([(chunk.len() as u32).to_le_bytes(), kind].as_flattened())?;
            out.write_all(chunk)?;
        }
        Ok(())
    }
}

fn append(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    let index = items.len();
    items.push(item);
    *list = Value::Array(items);
    index
}
