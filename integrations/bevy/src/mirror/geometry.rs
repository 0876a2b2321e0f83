//! A Bevy mesh as pick3d's geometry and rig.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash, Hasher};

use bevy_mesh::{Indices, Mesh, PrimitiveTopology};
use bevy_platform::hash::FixedHasher;
use pick3d::{Error, Geometry, PointCloud, Polylines, Rig};

use super::attributes;

/// How far from 1 rounding may leave a sum of weights.
const WEIGHT_ROUNDING: f64 = 1e-6;

/// The vertices. Of a list of points, those that are not drawn are NaN, which nothing hits.
pub(super) fn positions(mesh: &Mesh) -> Option<Cow<'_, [[f32; 3]]>> {
    let all = attributes::vectors(mesh, Mesh::ATTRIBUTE_POSITION)?;
    let (PrimitiveTopology::PointList, Ok(indices)) = (mesh.primitive_topology(), mesh.try_indices()) else {
        return Some(all.into());
    };
    let mut drawn = vec![[f32::NAN; 3]; all.len()];
    indices.iter().filter(|&vertex| vertex < all.len()).for_each(|vertex| drawn[vertex] = all[vertex]);
    Some(drawn.into())
}

/// As on the GPU, indices that make no whole triangle or line are ignored.
pub(super) fn geometry(mesh: &Mesh, positions: &[[f32; 3]]) -> Result<Geometry, Error> {
    let (indices, restart): (Cow<'_, [u32]>, _) = match mesh.try_indices() {
        Ok(Indices::U32(indices)) => (indices.into(), u32::MAX),
        Ok(Indices::U16(indices)) => (indices.iter().copied().map(u32::from).collect(), u16::MAX.into()),
        Err(_) => ((0..).take(positions.len()).collect(), u32::MAX),
    };
    let strips = indices.split(|&index| index == restart);
    Ok(match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => surface(mesh, positions, indices.as_chunks().0)?,
        PrimitiveTopology::TriangleStrip => {
            surface(mesh, positions, &Vec::from_iter(strips.flat_map(triangles_of_strip)))?
        }
        PrimitiveTopology::LineList => Polylines::new(positions, indices.chunks_exact(2))?.into(),
        PrimitiveTopology::LineStrip => Polylines::new(positions, strips)?.into(),
        PrimitiveTopology::PointList => PointCloud::new(positions)?.into(),
    })
}

fn surface(mesh: &Mesh, positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Geometry, Error> {
    let surface = pick3d::Mesh::new(positions, triangles)?;
    let Some((by_vertex, are_parts)) = attributes::groups(mesh) else { return Ok(surface.into()) };
    // An attribute that is too short leaves faces without a group, which pick3d refuses.
    let groups =
        Vec::from_iter(triangles.iter().filter_map(|&[first, ..]| by_vertex.get(first as usize).copied()));
    if are_parts { surface.with_separate_parts(&groups) } else { surface.with_groups(&groups) }
        .map(Geometry::from)
}

fn triangles_of_strip(strip: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    strip.array_windows().enumerate().map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [b, a, c] })
}

pub(super) fn rig(mesh: &Mesh) -> Result<Rig, Error> {
    let skinned = attributes::skin(mesh).map_or(Ok(Rig::new()), skin);
    attributes::morph_targets(mesh).try_fold(skinned?, |rig, target| {
        rig.morph_target(&Vec::from_iter(target.iter().map(|offsets| offsets.position)))
    })
}

/// A rig divides each vertex's weights by their sum, and Bevy does not. To undo the division, an extra joint 0, whose
/// matrix is zero, takes the weight that brings every sum up to [`weight_scale`]. The pose multiplies the real joints
/// by that scale.
fn skin((joints, weights): attributes::Skin<'_>) -> Result<Rig, Error> {
    let scale = weight_scale(weights);
    let joints = joints
        .iter()
        .map(|joints| joints.map(|joint| u32::from(joint) + 1))
        .map(|[a, b, c, d]| [a, b, c, d, 0]);
    let weights = weights.iter().map(|weights| {
        let ([a, b, c, d], lack) = (weights.map(f64::from), scale - sum(weights));
        [a, b, c, d, if lack > WEIGHT_ROUNDING { lack } else { 0.0 }]
    });
    Rig::new().skin(&Vec::from_iter(joints), &Vec::from_iter(weights))
}

/// The greatest sum of a vertex's weights, and at least 1.
pub(super) fn weight_scale(weights: &[[f32; 4]]) -> f64 {
    weights.iter().map(sum).filter(|&sum| sum > 1.0 + WEIGHT_ROUNDING).fold(1.0, f64::max)
}

fn sum(weights: &[f32; 4]) -> f64 {
    weights.iter().copied().map(f64::from).sum()
}

/// A hash of all that the geometry and the rig are made of, except where the vertices are.
pub(super) fn topology_hash(mesh: &Mesh, vertex_count: usize) -> u64 {
    let mut hasher = FixedHasher.build_hasher();
    (mesh.primitive_topology(), vertex_count, attributes::groups(mesh)).hash(&mut hasher);
    match mesh.try_indices() {
        Ok(Indices::U32(indices)) => indices.hash(&mut hasher),
        Ok(Indices::U16(indices)) => indices.hash(&mut hasher),
        Err(_) => {}
    }
    if let Some((joints, weights)) = attributes::skin(mesh) {
        joints.hash(&mut hasher);
        weights.iter().for_each(|weights| weights.map(f32::to_bits).hash(&mut hasher));
    }
    for offsets in attributes::morph_targets(mesh).flatten() {
        offsets.position.to_array().map(f32::to_bits).hash(&mut hasher);
    }
    hasher.finish()
}
