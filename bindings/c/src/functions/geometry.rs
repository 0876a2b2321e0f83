//! Adding, reading and removing geometry.

use pick3d::{Marker, Mesh, PointCloud, Polylines, Strided, Target};

use crate::convert;
use crate::failure::{Failure, Outcome};
use crate::ffi::{self, Array, Geometry, List, MeshDef, Out, Scene, Shape};
use crate::handles::Handle;

/// The geometry is built first, so that the scene can be queried meanwhile.
fn add(scene: Scene, built: impl Into<pick3d::Geometry>, geometry: Out<Geometry>) -> Outcome {
    geometry.set(scene.change(|scene| scene.add_geometry(built))?)
}

pub(crate) fn scene_add_mesh(scene: Scene, def: MeshDef, geometry: Out<Geometry>) -> Outcome {
    let mesh = match def.face_sizes.present() {
        Some(sizes) => polygons(&def, &sizes.integers(1, "face_sizes")?)?,
        None => Mesh::from_strided(def.positions.strided(3, "positions")?, optional_indices(&def.indices)?)?,
    };
    let mesh = match (def.groups.present(), def.separate_parts != 0) {
        (None, false) => mesh,
        (None, true) => return Err(Failure::invalid("`separate_parts` needs `groups`")),
        (Some(groups), false) => mesh.with_groups(&groups.integers(1, "groups")?)?,
        (Some(groups), true) => mesh.with_separate_parts(&groups.integers(1, "groups")?)?,
    };
    add(scene, pick3d::Geometry::from(mesh).with_precision(def.precision)?, geometry)
}

fn optional_indices(indices: &Array) -> Outcome<Option<Strided<'_>>> {
    indices.present().map(|indices| indices.strided(1, "indices")).transpose()
}

fn polygons(def: &MeshDef, sizes: &[u32]) -> Outcome<Mesh> {
    let points = def.positions.items::<3>("positions")?;
    let corners = match def.indices.present() {
        Some(indices) => indices.integers(1, "indices")?,
        None => (0..points.len() as u32).collect(),
    };
    let total: u64 = sizes.iter().copied().map(u64::from).sum();
    if total != corners.len() as u64 {
        return Err(Failure::invalid(format!(
            "`face_sizes` add up to {total}, but there are {} corners",
            corners.len()
        )));
    }
    let mut rest = &corners[..];
    let faces = sizes.iter().map(|&size| rest.split_off(..size as usize).unwrap_or_default());
    // A mesh's precision is that of its vertices' type.
    let component = def.positions.component;
    if component != ffi::FLOAT && convert::component(component)?.size() > 2 {
        return Ok(Mesh::from_polygons(&points, faces)?);
    }
    Ok(Mesh::from_polygons(&Vec::from_iter(points.iter().map(|point| point.map(|x| x as f32))), faces)?)
}

pub(crate) fn scene_add_lines(
    scene: Scene,
    positions: Array,
    indices: Array,
    geometry: Out<Geometry>,
) -> Outcome {
    add(
        scene,
        Polylines::from_strided(positions.strided(3, "positions")?, optional_indices(&indices)?)?,
        geometry,
    )
}

pub(crate) fn scene_add_points(scene: Scene, positions: Array, geometry: Out<Geometry>) -> Outcome {
    add(scene, PointCloud::from_strided(positions.strided(3, "positions")?)?, geometry)
}

pub(crate) fn scene_add_marker(scene: Scene, radius: f64, geometry: Out<Geometry>) -> Outcome {
    add(scene, Marker::new(radius)?, geometry)
}

pub(crate) fn scene_add_rectangle_marker(
    scene: Scene,
    size: [f64; 2],
    offset: [f64; 2],
    geometry: Out<Geometry>,
) -> Outcome {
    add(scene, Marker::rectangle(size, offset)?, geometry)
}

pub(crate) fn scene_add_shape(scene: Scene, shape: Shape, geometry: Out<Geometry>) -> Outcome {
    add(scene, convert::shape(&shape)?, geometry)
}

pub(crate) fn geometry_remove(scene: Scene, geometry: Geometry) -> Outcome {
    scene.write(|scene| Ok(scene.remove_geometry(geometry.into()).map(drop)?))
}

fn read(scene: Scene, geometry: Geometry, body: impl FnOnce(&pick3d::Geometry) -> Outcome) -> Outcome {
    scene.read(|scene| body(scene.geometry(geometry.into())?))
}

fn groups_of(geometry: &pick3d::Geometry) -> &[u32] {
    if let pick3d::Geometry::Mesh(mesh) = geometry { mesh.groups() } else { &[] }
}

fn missing(what: &str, number: u32) -> Failure {
    Failure::invalid(format!("the geometry has no {what} {number}"))
}

pub(crate) fn geometry_element_count(
    scene: Scene,
    geometry: Geometry,
    target: ffi::Target,
    count: Out<usize>,
) -> Outcome {
    read(scene, geometry, |geometry| match convert::target(target)? {
        Target::Face => count.set(geometry.face_count()),
        Target::Edge => count.set(geometry.edge_count()),
        Target::Vertex => count.set(geometry.vertex_count()),
        Target::Group => count.set(groups_of(geometry).len()),
        _ => Err(Failure::invalid("a geometry has no objects to count")),
    })
}

pub(crate) fn geometry_position(
    scene: Scene,
    geometry: Geometry,
    vertex: u32,
    position: Out<[f64; 3]>,
) -> Outcome {
    read(scene, geometry, |geometry| {
        position.set(geometry.position(vertex).ok_or_else(|| missing("vertex", vertex))?)
    })
}

pub(crate) fn geometry_edge(scene: Scene, geometry: Geometry, edge: u32, vertices: Out<[u32; 2]>) -> Outcome {
    read(scene, geometry, |geometry| vertices.set(geometry.edge(edge).ok_or_else(|| missing("edge", edge))?))
}

pub(crate) fn geometry_face(scene: Scene, geometry: Geometry, face: u32, vertices: List<u32>) -> Outcome {
    read(scene, geometry, |geometry| match (face as usize) < geometry.face_count() {
        true => vertices.fill(geometry.adjacency().face_vertices(face)),
        false => Err(missing("face", face)),
    })
}

pub(crate) fn geometry_groups(scene: Scene, geometry: Geometry, groups: List<u32>) -> Outcome {
    read(scene, geometry, |geometry| groups.fill(groups_of(geometry).iter().copied()))
}
