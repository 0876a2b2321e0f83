//! Writes a selection's geometry in one of the formats for meshes.

use std::io;
use std::path::Path;

use glam::DMat4;

use super::faces::{ExportedMesh, FaceMode};
use super::side_files::SideFiles;
use super::{Export, glb, obj, ply, stl};
use crate::appearance::MaterialLibrary;
use crate::error::{Error, diagnostic};

use crate::replace::replace_file;
use crate::warning::Warnings;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MeshFormat {
    Glb,
    Obj,
    Ply,
    Stl,
}

impl Export<'_, '_> {
    pub(super) fn write_mesh(
        &self,
        path: &Path,
        format: MeshFormat,
        warnings: &mut Warnings,
    ) -> Result<(), Error> {
        let parts = self.parts();
        let mut losses = self.common_losses(&parts, warnings);
        if format != MeshFormat::Glb && self.file_appearance().is_some_and(|file| file.copyright.is_some()) {
            losses.add("the copyright notice");
        }
        let none = MaterialLibrary::default();
        let library = self.file_appearance().map_or(&none, |file| &file.library);
        let refusal = |elements| {
            diagnostic!(InvalidRequest, "not written: the selection has no {elements}").in_file(path)
        };
        let [no_faces, nothing] = ["whole face of a mesh", "whole face, line segment or point"].map(refusal);

        let mut in_world = |mode| {
            let world = |object: pick3d::ObjectRef| DMat4::from_cols_array_2d(&object.world_transform());
            let meshes = parts.iter().filter_map(|part| self.mesh(part, world(part.object), mode));
            let meshes: Vec<ExportedMesh> = meshes.filter(|it| losses.admit(it, format)).collect();
            if format != MeshFormat::Obj && meshes.iter().any(|mesh| self.has_own_groups(mesh)) {
                losses.add("groups");
            }
            if format != MeshFormat::Obj && meshes.len() > 1 {
                losses.add(format!("the names of the {} objects, whose faces are joined", meshes.len()));
            }
            Some(meshes).filter(|meshes| !meshes.is_empty())
        };
        let files = SideFiles::new(path, library);
        let name = match format {
            MeshFormat::Glb => {
                let file = glb::build(self, &parts, library, &mut losses).ok_or(nothing)?;
                replace_file(path, |out| file.write(out)).map(|()| "GLB")
            }
            MeshFormat::Obj => {
                let meshes = in_world(FaceMode::Polygons).ok_or(nothing)?;
                obj::save(self, &meshes, library, files, &mut losses).map(|()| "OBJ")
            }
            MeshFormat::Ply => {
                let meshes = in_world(FaceMode::Polygons).ok_or(no_faces)?;
                ply::save(&meshes, library, files, &mut losses).map(|()| "PLY")
            }
            MeshFormat::Stl => {
                let meshes = in_world(FaceMode::Triangles).ok_or(no_faces)?;
                replace_file(path, |out| stl::write(&meshes, &mut losses, out)).map(|()| "STL")
            }
        }?;
        losses.warn(name, warnings);
        Ok(())
    }
}

/// The sum, as the 32 bits that binary formats have for it.
pub(super) fn count(each: impl Iterator<Item = usize>) -> io::Result<u32> {
    u32::try_from(each.sum::<usize>()).map_err(|_| io::Error::other("there are too many faces; use OBJ"))
}
