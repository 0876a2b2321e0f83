//! Geometry: from arrays, back to arrays, and edited in place.

use numpy::PyReadonlyArray1;
use pick3d::intersect::{Aabb, Capsule, Cylinder, Plane, Shape, Sphere};
use pick3d::{Geometry, GeometryId, Mesh, MeshEdit, ObjectId, PointCloud, Polylines, Renumbering, Scene};
use pyo3::prelude::*;

use crate::arrays::{Array, Rows, slice};
use crate::error::{Error, Result};
use crate::run::{Work, released};
use crate::scene::SceneCell;

crate::export!(mesh, lines, points, analytic, vertices, indices, set_vertices, edit);

/// Geometry with its index, which is built before the scene is locked.
#[pyclass(frozen, name = "Geometry", module = "pick3d._pick3d")]
pub(crate) struct GeometryCell(pub(crate) Geometry);

fn build(
    py: Python<'_>,
    size: usize,
    build: impl FnOnce() -> Result<Geometry> + Send,
) -> Result<GeometryCell> {
    // A hundred elements take about as long to index as a query does to answer.
    released(py, || Work::of_rows(size / 100).run(|_| build().map(GeometryCell)))
}

/// The corners of faces, one face after another. `sizes` must add up to their number.
fn polygons<'a, T>(mut corners: &'a [T], sizes: &'a [u32]) -> impl Iterator<Item = &'a [T]> {
    sizes.iter().map_while(move |&size| corners.split_off(..size as usize))
}

/// With no `sizes`, the faces are triangles.
#[pyfunction]
fn mesh(
    py: Python<'_>,
    vertices: Rows,
    corners: PyReadonlyArray1<i64>,
    sizes: Option<PyReadonlyArray1<u32>>,
    groups: Option<PyReadonlyArray1<u32>>,
    separate_parts: bool,
) -> Result<GeometryCell> {
    let (is_f32, size, vertices) = (vertices.is_f32(), vertices.count(), vertices.strided()?);
    let (corners, sizes) = (slice(&corners)?, sizes.as_ref().map(slice).transpose()?);
    let groups = groups.as_ref().map(slice).transpose()?;
    build(py, size + corners.len(), || {
        let positions = vertices.to_vec::<3>()?;
        // The mesh keeps the precision that it is given.
        let mesh = match is_f32 {
            true => mesh_of(
                &positions.into_iter().map(|at| at.map(|x| x as f32)).collect::<Vec<_>>(),
                corners,
                sizes,
            ),
            false => mesh_of(&positions, corners, sizes),
        }?;
        Ok(Geometry::from(match groups {
            Some(groups) if separate_parts => mesh.with_separate_parts(groups)?,
            Some(groups) => mesh.with_groups(groups)?,
            None => mesh,
        }))
    })
}

fn mesh_of<S: pick3d::Scalar>(positions: &[[S; 3]], corners: &[i64], sizes: Option<&[u32]>) -> Result<Mesh> {
    Ok(match sizes {
        Some(sizes) => Mesh::from_polygons(positions, polygons(corners, sizes))?,
        None => Mesh::new(positions, corners.as_chunks::<3>().0)?,
    })
}

#[pyfunction]
fn lines(py: Python<'_>, vertices: Rows, ends: Rows) -> Result<GeometryCell> {
    let (size, vertices, ends) = (vertices.count() + ends.count(), vertices.strided()?, ends.strided()?);
    build(py, size, || Ok(Polylines::from_strided(vertices, Some(ends))?.into()))
}

#[pyfunction]
fn points(py: Python<'_>, points: Rows) -> Result<GeometryCell> {
    let (size, points) = (points.count(), points.strided()?);
    build(py, size, || Ok(PointCloud::from_strided(points)?.into()))
}

#[pyfunction]
fn analytic(fields: (String, [f64; 3], [f64; 3], f64)) -> Result<GeometryCell> {
    Ok(GeometryCell(shape(&fields)?.into()))
}

/// From its kind, two vectors and a radius, of which it uses what it needs.
pub(crate) fn shape(&(ref kind, a, b, radius): &(String, [f64; 3], [f64; 3], f64)) -> Result<Shape> {
    Ok(match kind.as_str() {
        "sphere" => Sphere::new(a, radius)?.into(),
        "box" => Aabb::new(a, b)?.into(),
        "cylinder" => Cylinder::new(a, b, radius)?.into(),
        "capsule" => Capsule::new(a, b, radius)?.into(),
        "plane" => Plane::new(a, b)?.into(),
        _ => return Err(Error::value(format!("there is no shape {kind:?}"))),
    })
}

/// As posed, in the object's own space.
#[pyfunction]
fn vertices(py: Python<'_>, scene: &SceneCell, id: u64) -> Result<Array<f64>> {
    scene.read(py, Work::Brief, |content, _| {
        let geometry = content.scene().object(ObjectId::from_bits(id))?.picked_geometry();
        Ok((0..).map_while(|vertex| geometry?.position(vertex)).flatten().collect())
    })
}

/// `triangles` has four numbers for each: its face, and its corners.
#[pyfunction]
fn indices(py: Python<'_>, scene: &SceneCell, id: u64, table: &str) -> Result<Array<i64>> {
    scene.read(py, Work::Brief, |content, _| {
        Ok(match (table, content.scene().object(ObjectId::from_bits(id))?.picked_geometry()) {
            ("edges", Some(geometry)) => {
                Array::of_indices((0..).map_while(|edge| geometry.edge(edge)).flatten())
            }
            ("triangles", Some(Geometry::Mesh(mesh))) => {
                Array::of_indices(mesh.triangles().flat_map(|triangle| {
                    let [a, b, c] = triangle.vertices;
                    [triangle.face, a, b, c]
                }))
            }
            ("groups", Some(Geometry::Mesh(mesh))) => {
                (0..mesh.face_count() as u32).map(|face| mesh.group_of(face).map_or(-1, i64::from)).collect()
            }
            _ => Array(Vec::new()),
        })
    })
}

fn geometry_of(scene: &Scene, id: u64) -> Result<GeometryId> {
    let geometry = scene.object(ObjectId::from_bits(id))?.picked_geometry_id();
    geometry.ok_or_else(|| Error::value("the object has no geometry"))
}

#[pyfunction]
fn set_vertices(py: Python<'_>, scene: &SceneCell, id: u64, first: usize, positions: Rows) -> Result<()> {
    let (work, positions) = (Work::of_rows(positions.count()), positions.strided()?);
    scene.write(py, work, |content| {
        let geometry = geometry_of(content.scene(), id)?;
        Ok(content.scene_mut().set_vertices_strided(geometry, first, positions)?)
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Edit<'py> {
    add_vertices: Rows<'py>,
    corners: Vec<u32>,
    sizes: Vec<u32>,
    groups: Vec<u32>,
    move_vertices: Vec<u32>,
    positions: Rows<'py>,
    remove_vertices: Vec<u32>,
    remove_faces: Vec<u32>,
}

/// What was added, what was removed, and pairs of old and new numbers.
type Renumbered = [Array<i64>; 3];

/// Gives how the vertices and the faces were renumbered.
#[pyfunction]
fn edit(py: Python<'_>, scene: &SceneCell, id: u64, changes: Edit) -> Result<[Renumbered; 2]> {
    let (added, positions) = (changes.add_vertices.strided()?, changes.positions.strided()?);
    let Edit { corners, sizes, groups, move_vertices, remove_vertices, remove_faces, .. } = &changes;
    let edited = scene.write(py, Work::Brief, |content| {
        let geometry = geometry_of(content.scene(), id)?;
        let mut edit = MeshEdit::new(content.scene().geometry(geometry)?);
        added.to_vec::<3>()?.into_iter().for_each(|position| _ = edit.add_vertex(position));
        let faces: Vec<_> = polygons(corners, sizes).map(|corners| edit.add_face(corners)).collect();
        faces.into_iter().zip(groups).for_each(|(face, &group)| edit.set_group(face, group));
        move_vertices
            .iter()
            .zip(positions.to_vec::<3>()?)
            .for_each(|(&vertex, to)| edit.move_vertex(vertex, to));
        remove_vertices.iter().for_each(|&vertex| edit.remove_vertex(vertex));
        remove_faces.iter().for_each(|&face| edit.remove_face(face));
        Ok(content.scene_mut().edit_mesh(geometry, &edit)?)
    })?;
    let listed = |it: &Renumbering| {
        [it.added(), it.removed(), it.renumbered().as_flattened()]
            .map(|list| Array::of_indices(list.to_vec()))
    };
    Ok([listed(&edited.mapping.vertices), listed(&edited.mapping.faces)])
}
