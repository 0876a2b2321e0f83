//! Collects what a format cannot hold, and warns of it by name.

use std::collections::BTreeSet;

use glam::DVec3;
use pick3d::Geometry;

use super::Export;
use super::faces::{ElementKind, ExportedMesh, Part};
use super::formats::MeshFormat;
use crate::appearance::{Domain, FileAppearance, Semantic};
use crate::description::GroupingKind;
use crate::error::diagnostic;
use crate::format::Format;
use crate::ply::texture_file;
use crate::table::{Column, Origin, Role, Table};
use crate::text::quote;
use crate::warning::Warnings;

/// A tenth of a millimetre in a model that is in metres. Rounding to `f32` by less than this goes unmentioned.
const NOTICEABLE_ROUNDING: f64 = 1e-4;
/// A file can have any number of attributes, columns and extensions.
pub(super) const MOST_NAMED: usize = 20;

#[derive(Default)]
pub(super) struct Losses {
    names: BTreeSet<String>,
    not_finite: usize,
    rounding: f64,
}

impl Losses {
    /// `name` is a noun, such as `normals`.
    pub(super) fn add(&mut self, name: impl Into<String>) {
        self.names.insert(name.into());
    }

    /// Notes the mesh's attributes that are not `is_kept`.
    pub(super) fn add_attributes(&mut self, mesh: &ExportedMesh, is_kept: impl Fn(&Semantic) -> bool) {
        for attribute in mesh.all_attributes().filter(|attribute| !is_kept(&attribute.semantic)) {
            self.add(match &attribute.semantic {
                _ if attribute.domain == Domain::Face => "the colours of faces".into(),
                Semantic::Normal => "normals".into(),
                Semantic::Tangent => "tangents".into(),
                Semantic::Uv(0) => "texture coordinates".into(),
                Semantic::Uv(_) => "further sets of texture coordinates".into(),
                Semantic::Color(0) => "colours".into(),
                Semantic::Color(_) => "further sets of colours".into(),
                Semantic::Custom(name) => format!("the attribute {}", quote(name.as_bytes())),
            });
        }
    }

    /// Notes what a table's file has besides its columns. `is_copied` says that its header is written again.
    pub(super) fn add_header(&mut self, table: &Table, is_copied: bool) {
        match &table.origin {
            _ if is_copied => {}
            Origin::List(_, preamble) => preamble.titles.iter().for_each(|titles| self.add(titles)),
            Origin::Las(container) => container.contents().for_each(|name| self.add(name)),
            Origin::Ply { comments } if comments.iter().any(|line| texture_file(line).is_none()) => {
                self.add("the PLY header's comments")
            }
            _ => {}
        }
        table.unread.iter().for_each(|name| self.add(name));
    }

    /// Colours are passed over, as they are an attribute too.
    pub(super) fn add_columns<'c>(&mut self, columns: impl Iterator<Item = &'c Column>) {
        for column in columns.filter(|column| !matches!(column.role, Some(Role::Color(_)))) {
            self.add(match column.name.as_bytes() {
                [] => "the columns that have no name".into(),
                name => format!("the column {}", quote(name)),
            });
        }
    }

    /// Notes how far positions move when they are stored as `f32`, relative to `origin`.
    pub(super) fn add_rounding(&mut self, mesh: &ExportedMesh, origin: DVec3) {
        let precision = mesh.object.picked_geometry().map_or(0.0, Geometry::precision);
        let errors =
            mesh.positions.iter().map(|&it| (it - origin - (it - origin).as_vec3().as_dvec3()).abs());
        let error = errors.fold(DVec3::ZERO, DVec3::max).max_element();
        if error > precision.max(NOTICEABLE_ROUNDING) {
            self.rounding = self.rounding.max(error);
        }
    }

    /// Says whether there is anything of the mesh to write.
    pub(super) fn admit(&mut self, mesh: &ExportedMesh, format: MeshFormat) -> bool {
        let holds_lines_and_points = matches!(format, MeshFormat::Glb | MeshFormat::Obj);
        self.not_finite += mesh.not_finite;
        match mesh.kind {
            _ if mesh.positions.is_empty() => return false,
            ElementKind::Line if !holds_lines_and_points => self.add("lines"),
            ElementKind::Point if !holds_lines_and_points => self.add("points"),
            _ => {
                mesh.table().inspect(|table| self.add_header(table, format == MeshFormat::Ply));
                if format != MeshFormat::Ply {
                    self.add_columns(mesh.other_columns());
                }
                return true;
            }
        }
        false
    }

    pub(super) fn warn(self, format: &str, warnings: &mut Warnings) {
        let Self { names, not_finite, rounding } = self;
        if !names.is_empty() {
            let more = names.len().saturating_sub(MOST_NAMED);
            let named =
                names.into_iter().take(MOST_NAMED).chain((more > 0).then(|| format!("and {more} more")));
            let named = Vec::from_iter(named).join("; ");
            warnings.add("left out", || diagnostic!("left out of the {format} file: {named}"));
        }
        if not_finite > 0 {
            warnings.add("not finite", || {
                diagnostic!(
                    "left out the faces, lines and points with a vertex that is not finite: {not_finite}"
                )
            });
        }
        if rounding > 0.0 {
            warnings.add("rounding", || {
                diagnostic!("{format} has 32-bit coordinates, which moved vertices by up to {rounding:.1e}; OBJ and PLY keep them")
            });
        }
    }
}

impl<'a> Export<'a, '_> {
    /// What no format of meshes keeps.
    pub(super) fn common_losses(&self, parts: &[Part], warnings: &mut Warnings) -> Losses {
        let mut losses = Losses::default();
        for Part { object, .. } in parts {
            match object.picked_geometry_id().and_then(|id| self.scene.geometry(id).ok()) {
                Some(Geometry::Shape(_)) => losses.add("exact shapes"),
                Some(Geometry::Marker(_)) if self.model.is_none() => losses.add("markers"),
                _ => {}
            }
            if object.proxy().is_some() && object.geometry().is_some() {
                losses.add("the meshes that collision proxies stand in for");
            }
        }
        let Some(model) = self.model else { return losses };
        let owners = parts.iter().map(|part| model.owner(part.object.id())).collect();
        model.motion_of(&owners).for_each(|name| losses.add(name));
        self.file_appearance().iter().flat_map(|file| &file.unread).for_each(|name| losses.add(name));

        let why = match model.format() {
            Format::Baked => "a baked file has none",
            Format::ThreeMf => "those of 3MF are not read",
            Format::Stl => return losses,
            _ if model.file_appearance().is_none() => "the model was loaded without its `attributes`",
            _ => return losses,
        };
        warnings.add("not read", || {
            diagnostic!("no texture coordinates, normals, colours or materials are written, as {why}")
        });
        losses
    }

    pub(super) fn file_appearance(&self) -> Option<&'a FileAppearance> {
        self.model?.file_appearance()
    }

    /// Whether the mesh has groups that are not just its materials.
    pub(super) fn has_own_groups(&self, mesh: &ExportedMesh) -> bool {
        let has_groups =
            matches!(mesh.object.picked_geometry(), Some(Geometry::Mesh(it)) if !it.groups().is_empty());
        has_groups
            && self
                .file_appearance()
                .map_or(self.model.is_none(), |file| file.grouping == GroupingKind::Elements)
    }
}
