//! Geometry in a baked file, and ways to read its arrays that bear whatever damage has put in them.

use super::topology::Topology;
use super::{Elements, Geometry, Marker, Mesh, PointCloud, Polylines, Positions, Triangle};
use crate::Error;
use crate::baked::{Input, Output, Reader, Stored, Writer};
use crate::bvh::MAX_ELEMENTS;
use crate::math::{Buffer, Threads};

impl Geometry {
    pub(crate) fn write(&self, out: &mut Output) {
        match self {
            Self::Mesh(mesh) => {
                out.source
                    .put(&0_u8)
                    .put(&mesh.face_count())
                    .put(&mesh.topology().sides)
                    .put(&mesh.topology().made);
                mesh.elements().write(out);
            }
            Self::Polylines(lines) => {
                out.source.put(&1_u8).put(lines.made());
                lines.elements().write(out);
            }
            Self::PointCloud(cloud) => {
                out.source.put(&2_u8);
                cloud.elements().write(out);
            }
            Self::Shape(shape) => _ = out.source.put(&3_u8).put(shape),
            Self::Marker(marker) => _ = out.source.put(&4_u8).put(&marker.radius()),
        }
    }

    pub(crate) fn read(input: &mut Input<'_>) -> Result<Self, Error> {
        let mut geometry: Self = match input.source.take::<u8>()? {
            0 => read_mesh(input)?.into(),
            1 => read_made(input).map(|(segments, made)| Polylines::of(segments, made))?.into(),
            2 => {
                let points = Elements::read(input)?;
                input
                    .source
                    .require(points.corners.len() == points.positions.len(), "a cloud lacks points")?;
                PointCloud::of(points).into()
            }
            3 => Self::Shape(input.source.take()?),
            4 => Marker::new(input.source.take()?)
                .map_err(|_| input.source.damaged("a marker has no size"))?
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
            Self::Mesh(mesh) => {
                let old_places = mesh.elements_mut().rebuild();
                mesh.follow_places(&old_places);
            }
            Self::Polylines(lines) => drop(lines.elements_mut().rebuild()),
            Self::PointCloud(cloud) => drop(cloud.elements_mut().rebuild()),
            Self::Shape(_) | Self::Marker(_) => {}
        }
    }
}

fn read_mesh(input: &mut Input<'_>) -> Result<Mesh, Error> {
    let (face_count, sides): (usize, Buffer<u8>) = (input.source.take()?, input.source.take()?);
    let (triangles, made) = read_made(input)?;
    let count = triangles.corners.len();
    let fits = (count.min(1)..=count).contains(&face_count) && [0, count].contains(&sides.len());
    input.source.require(fits, "a mesh's faces do not fit its triangles")?;
    // `new` would read the sides.
    let mut topology = Topology::new(face_count, Buffer::default(), made);
    topology.sides = sides;
    Ok(Mesh::with_topology(triangles, topology))
}

/// Elements, and their vertices as they were made. Unless those have moved since, the two are one array.
fn read_made<const CORNERS: usize>(input: &mut Input<'_>) -> Result<(Elements<CORNERS>, Positions), Error> {
    let (made, elements): (Positions, _) = (input.source.take()?, Elements::read(input)?);
    input.source.require(made.len() == elements.positions.len(), "a geometry has lost or gained vertices")?;
    Ok((elements, made))
}

impl<const CORNERS: usize> Elements<CORNERS> {
    fn write(&self, out: &mut Output) {
        out.source.put(&self.positions).put(&self.corners).put(&self.numbers);
        out.acceleration.put(&self.tree);
        if CORNERS == 3 {
            out.acceleration.put(&self.patches);
        }
    }

    /// With no acceleration data, its tree is empty.
    fn read(Input { source, acceleration }: &mut Input<'_>) -> Result<Self, Error> {
        let (positions, corners, numbers): (Positions, Buffer<[u32; CORNERS]>, Buffer<u32>) =
            (source.take()?, source.take()?, source.take()?);
        let fits = corners.len() == numbers.len() && (corners.is_empty() || positions.len() > 0);
        source.require(fits && corners.len() <= MAX_ELEMENTS, "a geometry's arrays do not fit each other")?;
        let Some(acceleration) = acceleration else {
            let empty = Self::new(Positions::new::<f32>(&[[0.0; 3]; 0]), &[], Threads::One);
            return Ok(Self { positions, corners, numbers, ..empty });
        };
        let tree = acceleration.take()?;
        let patches = if CORNERS == 3 { acceleration.take()? } else { Default::default() };
        Ok(Self { positions, corners, numbers, tree, patches, wear: Default::default() })
    }

    /// The vertices of the element at each place. Each is one that exists.
    pub(crate) fn sound_corners(&self) -> impl ExactSizeIterator<Item = [u32; CORNERS]> + Clone {
        (0..self.corners.len() as u32).map(|place| self.corners_at(place))
    }

    #[inline]
    pub(crate) fn corners_at(&self, place: u32) -> [u32; CORNERS] {
        let last = self.positions.len().saturating_sub(1) as u32;
        self.corners[place as usize].map(|vertex| vertex.min(last))
    }
}

impl Mesh {
    /// The face of the triangle at a place. It is one that exists.
    #[inline]
    pub(crate) fn face_at(&self, place: u32) -> u32 {
        self.elements().numbers[place as usize].min(self.face_count().saturating_sub(1) as u32)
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
            Self::Single(coordinates) => out.put(&false).put(coordinates),
            Self::Double(coordinates) => out.put(&true).put(coordinates),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let positions = if input.take()? { Self::Double(input.take()?) } else { Self::Single(input.take()?) };
        let length = super::positions::with_coordinates!(&positions, coordinates => coordinates.len());
        input.require(length % 3 == 1 && length / 3 <= MAX_ELEMENTS, "positions end within a vertex")?;
        Ok(positions)
    }
}
