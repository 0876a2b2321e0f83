//! Gives the corners of a mesh's triangles their normals, colours and UVs, and sorts them by what is drawn on them.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use glam::{DAffine2, Vec2, Vec3};
use pick3d::{AlphaMask, Mesh, ObjectRef};
use pick3d_io::{Material, Texture};

use super::vertices::MeshVertex;
use crate::document::Document;

/// Triangles that have the same mask and texture.
#[derive(Default)]
pub(super) struct FaceGroup<'a> {
    pub(super) mask: Option<&'a AlphaMask>,
    pub(super) texture: Option<&'a Texture>,
    pub(super) corners: Vec<MeshVertex>,
    /// Of each corner: in the mask, and in the texture. Empty if there is neither.
    pub(super) uvs: Vec<[[f32; 2]; 2]>,
}

pub(super) fn face_groups<'a>(
    document: &'a Document,
    object: ObjectRef<'a>,
    mesh: &Mesh,
    positions: &[Vec3],
    make_normals: impl FnOnce() -> Vec<Vec3>,
) -> Vec<FaceGroup<'a>> {
    let appearance = document.model().and_then(|model| model.appearance(object.id()));
    let materials = document.model().map_or(&[][..], |model| model.materials());
    // A file's normals are those of the rest pose.
    let with_normals = appearance.filter(|_| object.pose().is_none());
    let made_normals = LazyCell::new(make_normals);
    let mut groups = BTreeMap::new();
    for (index, triangle) in mesh.triangles().enumerate() {
        let (face, corners) = (triangle.face, triangle.vertices.map(|vertex| positions[vertex as usize]));
        if !corners.iter().all(|corner| corner.is_finite()) {
            continue;
        }
        let (mask, mask_uvs) = object.cutout().and_then(|cutout| cutout.mask_of(triangle)).unzip();
        let number = appearance.and_then(|appearance| appearance.material(face));
        let material = number.and_then(|number| materials.get(number));
        let uvs = triangle.vertices.map(|vertex| appearance?.uv(face, vertex));
        let texture = material.and_then(Material::base_color_texture).filter(|_| !uvs.contains(&None));
        let key = (mask.map(AlphaMask::key), texture.and(number));
        let group = groups.entry(key).or_insert_with(|| FaceGroup { mask, texture, ..Default::default() });

        let base = material.map(|material| Vec3::from_slice(&material.base_color()));
        for (corner, vertex) in triangle.vertices.into_iter().enumerate() {
            let normal = with_normals.and_then(|appearance| appearance.normal(face, vertex));
            let normal = normal.and_then(|normal| Vec3::from(normal).try_normalize());
            let normal = normal.unwrap_or_else(|| made_normals[3 * index + corner]);
            let color = match appearance.and_then(|appearance| appearance.vertex_color(vertex)) {
                Some(color) => Vec3::from_slice(&color) * base.unwrap_or(Vec3::ONE),
                None => base
                    .filter(|_| texture.is_some())
                    .unwrap_or_else(|| document.face_color(object.id(), face).into()),
            };
            group.corners.push(MeshVertex::new(corners[corner], normal, color, [face, vertex]));
            if mask.is_some() || texture.is_some() {
                let in_texture = texture.zip(uvs[corner]).map(|(texture, uv)| transformed(texture, uv));
                group.uvs.push([mask_uvs.unwrap_or_default()[corner], in_texture.unwrap_or_default()]);
            }
        }
    }
    groups.into_values().collect()
}

fn transformed(texture: &Texture, uv: [f32; 2]) -> [f32; 2] {
    let transform = DAffine2::from_cols_array_2d(&texture.uv_transform());
    transform.transform_point2(Vec2::from(uv).as_dvec2()).as_vec2().into()
}
