//! Geometry in a baked file, and ways to read its arrays that bear whatever damage has put in them.

use std::sync::Arc;

use super::Geometry;
use super::blas::Blas;
use super::cloud::PointCloud;
use super::groups::Groups;
use super::marker::Marker;
use super::mesh::{Mesh, Triangle};
use super::polylines::Polylines;
use super::positions::{Positions, with_coordinates};
use super::refit::RefitState;
use super::topology::Topology;
use crate::base::{Buffer, Error, MAX_ELEMENTS, Threads, non_negative};
use crate::format::{Input, Output, Reader, Stored, Writer};

impl Geometry {
    pub(crate) fn write(&self, out: &mut Output) {
        match self {
            Self::Mesh(mesh) if !mesh.blas().is_in_order() => {
                let mut compact = mesh.clone();
                compact.rebuild();
                Self::Mesh(compact).write(out);
            }
            Self::Mesh(mesh) => {
                out.source
                    .put(&0_u8)
                    .put(&mesh.face_count())
                    .put(&mesh.topology().sides)
                    .put(&mesh.topology().original);
                mesh.blas().write(out);
                out.source.put(&mesh.group_table().is_some());
                mesh.group_table().iter().for_each(|groups| groups.write(out));
                out.source.put(&mesh.topology().edge_order()).put(&mesh.numbering());
            }
            Self::Polylines(lines) => {
                out.source.put(&1_u8).put(lines.original());
                lines.blas().write(out);
            }
            Self::PointCloud(cloud) => {
                out.source.put(&2_u8);
                cloud.blas().write(out);
            }
            Self::Shape(shape) => _ = out.source.put(&3_u8).put(shape),
            Self::Marker(marker) => match marker.size() {
                None => _ = out.source.put(&4_u8).put(&marker.radius()),
                Some(size) => _ = out.source.put(&5_u8).put(&size).put(&marker.offset()),
            },
        }
    }

    pub(crate) fn read(input: &mut Input<'_>) -> Result<Self, Error> {
        let mut geometry: Self = match input.source.take::<u8>()? {
            0 => read_mesh(input)?.into(),
            1 => read_with_original(input)
                .map(|(segments, original)| Polylines::of(segments, original))?
                .into(),
            2 => {
                let points = Blas::read(input)?;
                input
                    .source
                    .require(points.indices.len() == points.positions.len(), "a cloud lacks points")?;
                PointCloud::of(points).into()
            }
            3 => Self::Shape(input.source.take()?),
            4 => Marker::new(input.source.take()?)
                .map_err(|_| input.source.damaged("a marker has no size"))?
                .into(),
            5 => Marker::rectangle(input.source.take::<[f64; 2]>()?, input.source.take::<[f64; 2]>()?)
                .map_err(|_| input.source.damaged("a marker's rectangle is out of range"))?
                .into(),
            _ => return Err(input.source.damaged("a geometry is of no known kind")),
        };
        if input.acceleration.is_none() {
            geometry.rebuild();
        }
        Ok(geometry)
    }

    fn rebuild(&mut self) {
        match self {
            Self::Mesh(mesh) => mesh.rebuild(),
            Self::Polylines(lines) => drop(lines.blas_mut().rebuild()),
            Self::PointCloud(cloud) => drop(cloud.blas_mut().rebuild()),
            Self::Shape(_) | Self::Marker(_) => {}
        }
    }
}

fn read_mesh(input: &mut Input<'_>) -> Result<Mesh, Error> {
    let (face_count, sides): (usize, Buffer<u8>) = (input.source.take()?, input.source.take()?);
    let (triangles, original) = read_with_original(input)?;
    let count = triangles.indices.len();
    let fits = (count.min(1)..=count).contains(&face_count) && [0, count].contains(&sides.len());
    input.source.require(fits, "a mesh's faces do not fit its triangles")?;
    // `new` would read the sides.
    let mut topology = Topology::new(face_count, Buffer::default(), original);
    topology.sides = sides;
    if input.source.version > 2 && input.source.take()? {
        topology.groups = Some(Arc::new(Groups::read(input, face_count)?));
    }
    let (edge_order, numbering) = if input.source.version > 3 {
        (input.source.take()?, input.source.take()?)
    } else {
        Default::default()
    };
    let mut mesh = Mesh::with_topology(triangles, topology.with_edge_order(edge_order));
    mesh.set_numbering(numbering);
    Ok(mesh)
}

/// Elements, and their vertices as they were first given. Unless those have moved since, the two are one array.
fn read_with_original<const CORNERS: usize>(
    input: &mut Input<'_>,
) -> Result<(Blas<CORNERS>, Positions), Error> {
    let (original, elements): (Positions, _) = (input.source.take()?, Blas::read(input)?);
    input
        .source
        .require(original.len() == elements.positions.len(), "a geometry has lost or gained vertices")?;
    Ok((elements, original))
}

impl<const CORNERS: usize> Blas<CORNERS> {
    fn write(&self, out: &mut Output) {
        out.source.put(&self.positions).put(&self.indices).put(&self.prim_ids).put(&self.precision);
        out.acceleration.put(&self.tree);
        if CORNERS == 3 {
            out.acceleration.put(&self.meshlets);
        }
    }

    /// With no acceleration data, its tree is empty.
    fn read(Input { source, acceleration }: &mut Input<'_>) -> Result<Self, Error> {
        let (positions, indices, prim_ids): (Positions, Buffer<[u32; CORNERS]>, Buffer<u32>) =
            (source.take()?, source.take()?, source.take()?);
        let precision = if source.version > 1 { source.take()? } else { 0.0 };
        source.require(
            non_negative(precision, "").is_ok(),
            "a geometry's precision is negative or not finite",
        )?;
        let fits = indices.len() == prim_ids.len() && (indices.is_empty() || positions.len() > 0);
        source.require(fits && indices.len() <= MAX_ELEMENTS, "a geometry's arrays do not fit each other")?;
        let refit_state = RefitState::of_file();
        let Some(acceleration) = acceleration else {
            let empty = Self::new(Positions::new::<f32>(&[[0.0; 3]; 0]), &[], Threads::One);
            return Ok(Self { positions, indices, prim_ids, precision, refit_state, ..empty });
        };
        let tree = acceleration.take()?;
        let meshlets = if CORNERS == 3 { acceleration.take()? } else { Default::default() };
        Ok(Self { positions, indices, prim_ids, precision, tree, meshlets, refit_state, pages: None })
    }

    /// The vertices of the element at each prim index. Each is one that exists.
    pub(crate) fn checked_indices(&self) -> impl ExactSizeIterator<Item = [u32; CORNERS]> + Clone {
        (0..self.indices.len() as u32).map(|prim_index| self.indices_at(prim_index))
    }

    #[inline]
    pub(crate) fn indices_at(&self, prim_index: u32) -> [u32; CORNERS] {
        let last = self.positions.len().saturating_sub(1) as u32;
        self.indices[prim_index as usize].map(|vertex| vertex.min(last))
    }
}

impl Mesh {
    /// The face of the triangle at a prim index. It is one that exists.
    #[inline]
    pub(crate) fn face_at(&self, prim_index: u32) -> u32 {
        self.blas().prim_ids[prim_index as usize].min(self.face_count().saturating_sub(1) as u32)
    }

    /// If it is from a file, a copy that an edit can rely on: every number in it exists, and its tree is new.
    pub(crate) fn sound_copy(&self) -> Option<Self> {
        self.blas().refit_state.is_unchecked.then(|| {
            let mut copy = self.clone();
            let blas = copy.blas_mut();
            blas.indices = self.blas().checked_indices().collect();
            blas.prim_ids = self.prim_indices().map(|prim_index| self.face_at(prim_index)).collect();
            copy.rebuild();
            copy.blas_mut().refit_state.is_unchecked = false;
            copy
        })
    }

    /// Whether the face and the vertices exist. The outline of a flattened shape has no faces.
    #[inline]
    pub(crate) fn has(&self, &Triangle { face, vertices: [a, b, c] }: &Triangle) -> bool {
        ((face as usize) < self.face_count()) & ((a.max(b).max(c) as usize) < self.vertex_count())
    }
}

impl Stored for Positions {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::F32(coordinates) => out.put(&false).put(coordinates),
            Self::F64(coordinates) => out.put(&true).put(coordinates),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let positions = if input.take()? { Self::F64(input.take()?) } else { Self::F32(input.take()?) };
        let length = with_coordinates!(&positions, coordinates => coordinates.len());
        input.require(length % 3 == 1 && length / 3 <= MAX_ELEMENTS, "positions end within a vertex")?;
        Ok(positions)
    }
}
