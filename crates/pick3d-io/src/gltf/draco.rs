//! Primitives that Draco has compressed.

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute, PointIndex,
};

use super::accessor::DecodedAttribute;
use crate::budget::Budget;
use crate::error::{Result, diagnostic};
use crate::limits::Limit;
use crate::scalar::ScalarType;

pub(super) struct DracoMesh(Mesh);

impl DracoMesh {
    /// `elements` is how many faces the file's accessors promise.
    pub(super) fn new(compressed: &[u8], elements: usize, budget: &Budget) -> Result<Self> {
        // The stream has counts of its own. Some exporters' are a little off, but these must not get round the limits.
        let limits = DecodeLimits::default()
            .with_max_faces((elements as u64).saturating_mul(2).saturating_add(1024))
            .with_max_points(budget.left(Limit::Vertices))
            .with_max_decoded_bytes(budget.left(Limit::DecodedBytes));
        let mut mesh = Mesh::new();
        let decoded =
            MeshDecoder::new().decode(&mut DecoderBuffer::new(compressed).with_limits(limits), &mut mesh);
        decoded.map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => {
                diagnostic!(
                    "its Draco data is larger than its accessors say, or than the limits allow: {error}"
                )
            }
            _ => diagnostic!("its Draco data is damaged: {error}"),
        })?;
        let attributes = (0..mesh.num_attributes()).map(|id| mesh.attribute(id).buffer().data_size());
        budget.spend_decoded(attributes.sum::<usize>() + size_of_val(mesh.faces()), 1)?;
        Ok(Self(mesh))
    }

    /// Three for each triangle. A point cloud has none.
    pub(super) fn corners(&self) -> Vec<u32> {
        self.0.faces().as_flattened().iter().map(|vertex| vertex.0).collect()
    }

    /// A value for each vertex, though Draco stores equal ones once.
    pub(super) fn attribute(&self, id: usize, budget: &Budget) -> Result<DecodedAttribute> {
        let attribute = u32::try_from(id).ok().and_then(|id| self.0.attribute_by_unique_id(id));
        let attribute = attribute.ok_or_else(|| diagnostic!("its Draco data has no attribute {id}"))?;
        let (kind, width) = (scalar_type(attribute)?, usize::from(attribute.num_components()));
        let (count, size, stride) =
            (self.0.num_points(), width * kind.size(), attribute.byte_stride() as usize);
        budget.spend_decoded(count, size)?;
        let mut bytes = Vec::new();
        for vertex in 0..count as u32 {
            let start = stride.saturating_mul(attribute.mapped_index(PointIndex(vertex)).0 as usize);
            let value = attribute.buffer().data().get(start..).and_then(|rest| rest.get(..size));
            bytes
                .extend(value.ok_or_else(|| diagnostic!("its Draco data has no value for vertex {vertex}"))?);
        }
        Ok(DecodedAttribute { bytes, kind, width, count })
    }
}

fn scalar_type(attribute: &PointAttribute) -> Result<ScalarType> {
    Ok(match attribute.data_type() {
        DataType::Int8 => ScalarType::I8,
        DataType::Uint8 => ScalarType::U8,
        DataType::Int16 => ScalarType::I16,
        DataType::Uint16 => ScalarType::U16,
        DataType::Uint32 => ScalarType::U32,
        DataType::Float32 => ScalarType::F32,
        other => {
            return Err(diagnostic!("its Draco data holds {other:?}, which is not a glTF component type"));
        }
    })
}
