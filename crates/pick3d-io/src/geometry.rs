//! Turns a description's mesh, whose elements are all of one kind, into a scene's geometry.

use pick3d::{Cutout, Error, Geometry, GeometryId, Mesh, PointCloud, Polylines, Rig, Scalar, Scene};

use crate::description::{Attributes, Elements, Influence, Mask, MeshData, Positions};

pub(crate) fn add(scene: &mut Scene, mesh: &MeshData, in_parts: bool) -> Result<GeometryId, Error> {
    let MeshData { positions, precision, elements, attributes, .. } = mesh;
    let geometry = match positions {
        Positions::Single(positions) => build(positions, elements)?,
        Positions::Double(positions) => build(positions, elements)?,
    };
    let geometry = match (geometry, &elements.groups.by_face[..]) {
        (Geometry::Mesh(mesh), groups @ [_, ..]) if in_parts => mesh.with_separate_parts(groups)?.into(),
        (Geometry::Mesh(mesh), groups @ [_, ..]) => mesh.with_groups(groups)?.into(),
        (geometry, _) => geometry,
    };
    let id = scene.add_geometry(geometry.with_precision(*precision)?);
    if !attributes.is_rigid() {
        scene.set_rig(id, rig(attributes, positions.len())?)?;
    }
    if !attributes.masks.is_empty() {
        scene.set_cutout(id, Some(cutout(attributes)?))?;
    }
    Ok(id)
}

fn build<S: Scalar>(positions: &[[S; 3]], elements: &Elements) -> Result<Geometry, Error> {
    Ok(match (elements.counts(), elements.polygons.as_triangles()) {
        ([0, 0, _], _) => PointCloud::new(positions)?.into(),
        ([0, _, _], _) => Polylines::new(positions, &elements.lines)?.into(),
        (_, Some(triangles)) => Mesh::new(positions, triangles)?.into(),
        (_, None) => Mesh::from_polygons(positions, elements.polygons.iter())?.into(),
    })
}

fn rig(attributes: &Attributes, vertex_count: usize) -> Result<Rig, Error> {
    let mut rig = Rig::new();
    if !attributes.influences.is_empty() {
        let width = 4 * attributes.influences.len();
        let of_vertex =
            |vertex| attributes.influences.iter().flat_map(move |set: &Vec<[Influence; 4]>| set[vertex]);
        let (joints, weights): (Vec<_>, Vec<_>) =
            (0..vertex_count).flat_map(of_vertex).map(|Influence { joint, weight }| (joint, weight)).unzip();
        rig = rig.skin(&Vec::from_iter(joints.chunks(width)), &Vec::from_iter(weights.chunks(width)))?;
    }
    for moved in &attributes.morph_targets {
        let mut offsets = vec![[0.0; 3]; vertex_count];
        moved.iter().for_each(|&(vertex, offset)| offsets[vertex as usize] = offset);
        rig = rig.morph_target(&offsets)?;
    }
    Ok(rig)
}

fn cutout(Attributes { uvs, corner_uvs, masks, .. }: &Attributes) -> Result<Cutout, Error> {
    let bare = Cutout::new(uvs)?.corner_uvs(corner_uvs.iter().copied())?;
    masks.iter().cloned().try_fold(bare, |cutout, (faces, Mask { alpha, uv_transform })| {
        cutout.mask(faces, alpha, uv_transform)
    })
}
