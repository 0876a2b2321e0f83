//! The indices and attributes of one primitive, whether accessors hold them or Draco does.

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::draco::DracoMesh;
use super::quantization::Quantization;
use super::schema::{Document, Draco, Primitive, Uint};
use crate::error::{Result, diagnostic};

pub(super) const POINTS: usize = 0;
pub(super) const LINES: usize = 1;
pub(super) const LINE_LOOP: usize = 2;
pub(super) const LINE_STRIP: usize = 3;
pub(super) const TRIANGLES: usize = 4;
pub(super) const TRIANGLE_STRIP: usize = 5;
pub(super) const TRIANGLE_FAN: usize = 6;

pub(super) struct PrimitiveReader<'a> {
    pub(super) buffers: &'a Buffers<'a>,
    pub(super) primitive: &'a Primitive,
    draco: Option<(&'a Draco, DracoMesh)>,
}

impl<'a> PrimitiveReader<'a> {
    pub(super) fn open(buffers: &'a Buffers, primitive: &'a Primitive) -> Result<Self> {
        let decode = |draco: &'a Draco| {
            let view =
                draco.buffer_view.ok_or_else(|| diagnostic!("its Draco extension has no buffer view"))?;
            let [_, elements] = size(buffers, primitive)?;
            Ok((draco, DracoMesh::new(buffers.view(view)?.bytes, elements, buffers.budget())?))
        };
        let draco = needed_draco(buffers.document, primitive).map(decode).transpose()?;
        Ok(Self { buffers, primitive, draco })
    }

    /// Gives nothing if the primitive has no such attribute. It must have `needed` elements at least.
    pub(super) fn attribute<const N: usize>(
        &self,
        name: &str,
        needed: usize,
    ) -> Result<Option<Accessor<'a, N>>> {
        let Some(index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let attribute = self.draco.as_ref().and_then(|(draco, decoded)| {
            Some(decoded.attribute(draco.attributes.get(name)?.0, self.buffers.budget()))
        });
        match attribute.transpose()? {
            Some(attribute) => Accessor::of_decoded(self.buffers, index, attribute, needed),
            None if self.draco.is_some() && name == "POSITION" => {
                Err(diagnostic!("its Draco data has no positions"))
            }
            None => Accessor::open_at_least(self.buffers, index, needed),
        }
        .map(Some)
    }

    pub(super) fn quantization(&self, positions: &Accessor<3>) -> Quantization {
        let Document { accessors, buffer_views, .. } = self.buffers.document;
        let filter = || {
            let view = accessors.get(self.primitive.attributes.get("POSITION")?.0)?.buffer_view?;
            buffer_views.get(view.0)?.extensions.meshopt.as_ref()?.filter.as_deref()
        };
        positions.quantization().unwrap_or(match filter() {
            _ if self.draco.is_some() => Quantization::Draco,
            Some("EXPONENTIAL") => Quantization::Exponential,
            _ => Quantization::None,
        })
    }

    /// The mode, and the vertices that it joins.
    pub(super) fn corners(&self, vertex_count: usize) -> Result<(usize, Vec<u32>)> {
        let every_vertex = || (0..vertex_count as u32).collect();
        let (mode, corners): (_, Vec<u32>) =
            match (&self.draco, mode(self.primitive)?, self.primitive.indices) {
                (Some(_), POINTS, _) => (POINTS, every_vertex()),
                (Some(_), LINES..=LINE_STRIP, _) => return Err(diagnostic!("Draco data cannot hold lines")),
                // Draco has only lists, whatever it was given.
                (Some((_, decoded)), ..) => (TRIANGLES, decoded.corners()),
                (None, mode, Some(indices)) => (mode, read_indices(self.buffers, indices)?),
                (None, mode, None) => (mode, every_vertex()),
            };
        match corners.iter().find(|&&vertex| vertex as usize >= vertex_count) {
            Some(vertex) => Err(diagnostic!("uses vertex {vertex}, but has {vertex_count}, counted from 0")),
            None => Ok((mode, corners)),
        }
    }
}

/// How many vertices and elements a primitive will have, at most, without reading them.
pub(super) fn size(buffers: &Buffers, primitive: &Primitive) -> Result<[usize; 2]> {
    let Some(positions) = primitive.attributes.get("POSITION") else { return Ok([0; 2]) };
    let count = |index: Uint| index.find(&buffers.document.accessors, "accessor").map(|it| it.count.0);
    let (vertices, corners) = (count(positions)?, count(primitive.indices.unwrap_or(positions))?);
    let elements = match mode(primitive)? {
        POINTS | LINE_LOOP => corners,
        LINES => corners / 2,
        LINE_STRIP => corners.saturating_sub(1),
        TRIANGLES => corners / 3,
        _ => corners.saturating_sub(2),
    };
    Ok([vertices.min(corners), elements])
}

/// Fails if a primitive's plain data is not all there, so that a damaged count is not taken for a large one.
pub(super) fn check_counts(buffers: &Buffers, primitive: &Primitive) -> Result<()> {
    if needed_draco(buffers.document, primitive).is_none() {
        primitive.attributes.get("POSITION").map(|index| Accessor::<3>::open(buffers, index)).transpose()?;
        primitive.indices.map(|index| Accessor::<1>::open(buffers, index)).transpose()?;
    }
    Ok(())
}

/// Where the file has the plain data too, that is read: it is exact, and needs no decoder.
fn needed_draco<'a>(document: &Document, primitive: &'a Primitive) -> Option<&'a Draco> {
    let mut accessors = primitive.attributes.get("POSITION").into_iter().chain(primitive.indices);
    let is_plain =
        |index: Uint| document.accessors.get(index.0).is_some_and(|data| data.buffer_view.is_some());
    primitive.extensions.draco.as_ref().filter(|_| !accessors.all(is_plain))
}

fn mode(primitive: &Primitive) -> Result<usize> {
    match primitive.mode.map_or(TRIANGLES, |mode| mode.0) {
        mode @ ..=TRIANGLE_FAN => Ok(mode),
        mode => Err(diagnostic!("{mode} is not a glTF primitive mode")),
    }
}

fn read_indices(buffers: &Buffers, index: Uint) -> Result<Vec<u32>> {
    let indices = Accessor::<1>::open(buffers, index)?;
    if !indices.holds_indices() {
        return Err(diagnostic!("accessor {index} must hold unsigned integers to serve as indices"));
    }
    buffers.budget().spend_decoded(indices.len(), size_of::<u32>())?;
    Ok((0..indices.len()).map(|i| indices.get(i)[0] as u32).collect())
}
