//! What a model has for drawing and exporting, and picking does not need.
//!
//! It is kept by the file's own numbers for faces and vertices, so it is never split or renumbered with the geometry.

mod attributes;
mod columns;
mod library;
mod material;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;

use crate::budget::Limits;
use crate::description::{Description, GroupingKind, SourceMetadata};
use crate::source::Source;
pub(crate) use attributes::{Attribute, Corners, Domain, MeshAppearance, Primitive, Semantic};
pub(crate) use library::{ImageFile, MaterialLibrary};
pub use material::{Material, Texture};
pub(crate) use material::{MtlStatement, for_each_extension, for_each_texture};

#[derive(Debug, Default)]
pub(crate) struct FileAppearance {
    /// One for each of the description's meshes, or none. The objects of an OBJ file share one.
    pub(crate) meshes: Vec<Arc<MeshAppearance>>,
    pub(crate) library: MaterialLibrary,
    pub(crate) copyright: Option<String>,
    /// What the file has that no export keeps, as a warning would name it.
    pub(crate) unread: Vec<String>,
    pub(crate) grouping: GroupingKind,
    /// These two are for decoding images after the load.
    pub(crate) path: PathBuf,
    pub(crate) limits: Limits,
}

impl Description {
    /// Adds to the appearance what is the same for every format.
    pub(crate) fn complete_appearance(&mut self, source: &Source) {
        let file = self.appearance.get_or_insert_default();
        (file.path, file.limits) = (source.path.to_owned(), source.budget.limits());
        file.grouping = self.grouping.kind;
        let tables = self.meshes[file.meshes.len()..].iter().map_while(|mesh| mesh.metadata.table.as_ref());
        file.meshes.extend(tables.map(|table| Arc::new(MeshAppearance::of_table(table, false))));
    }
}

/// The texture coordinates, normals, colours and materials of one object, from
/// [`Model::appearance`](crate::Model::appearance).
///
/// Faces and vertices have the numbers that hits and [triangles](pick3d::Mesh::triangles) give. A face's corner is
/// named by the face and its vertex there. Each method gives `None` where the file has no value.
#[derive(Clone, Copy)]
pub struct Appearance<'a> {
    pub(crate) mesh: &'a MeshAppearance,
    pub(crate) metadata: &'a SourceMetadata,
    pub(crate) materials: &'a [Material],
}

impl Appearance<'_> {
    /// A face's material, as an index into [`Model::materials`](crate::Model::materials).
    pub fn material(&self, face: u32) -> Option<usize> {
        self.mesh.face_materials.get(self.metadata.faces.get(face))
    }

    /// The texture coordinates of a corner, from the set that its material's base colour texture uses, or else from the
    /// first set. In every format, (0, 0) is the top left of the image. [`Texture::uv_transform`] is not yet applied.
    #[doc(alias("texcoord"))]
    pub fn uv(&self, face: u32, vertex: u32) -> Option<[f32; 2]> {
        let texture = self.material(face).and_then(|material| self.materials[material].base_color_texture());
        let [u, v, ..] = self.get(&Semantic::Uv(texture.map_or(0, |it| it.uv_set)), Some(face), vertex)?;
        Some([u, v])
    }

    /// The file's unit normal at a corner, in the object's space. Skins and morph targets do not change it.
    pub fn normal(&self, face: u32, vertex: u32) -> Option<[f32; 3]> {
        let normal = self.get(&Semantic::Normal, Some(face), vertex)?;
        Vec3::from_slice(&normal).try_normalize().map(Into::into)
    }

    /// The linear red, green, blue and alpha of a vertex of a mesh, polylines or a point cloud.
    pub fn vertex_color(&self, vertex: u32) -> Option<[f32; 4]> {
        self.get(&Semantic::Color(0), None, vertex)
    }

    pub(crate) fn get(&self, semantic: &Semantic, face: Option<u32>, vertex: u32) -> Option<[f32; 4]> {
        let (face, vertex) =
            (face.map(|face| self.metadata.faces.get(face)), self.metadata.vertices.get(vertex));
        let primitive = &self.mesh.primitives[self.mesh.primitive_of(vertex)?];
        self.mesh.value(primitive, primitive.attribute(semantic)?, face, vertex)
    }
}

impl fmt::Debug for Appearance<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Appearance").finish_non_exhaustive()
    }
}
