//! Finds each object's selected points, and the table that has their columns.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DMat4, DVec3};
use pick3d::{Geometry, ObjectId, Target};

use super::cloud::PointSet;
use crate::appearance::Semantic;
use crate::error::diagnostic;
use crate::export::Export;
use crate::export::faces::{FaceMode, Part};
use crate::export::losses::Losses;
use crate::format::Format;
use crate::scalar::ScalarType;
use crate::srgb;
use crate::table::{COLORS, Column, Field, Table};
use crate::warning::Warnings;

impl<'a> Export<'a, '_> {
    /// Whether there are points of a cloud to save, and no faces.
    pub(in crate::export) fn is_cloud(&self) -> bool {
        let geometry = |id| self.scene.geometry(self.scene.object(id).ok()?.picked_geometry_id()?).ok();
        // Most models have none, and finding the faces of a selection takes time.
        if !self.scene.objects().any(|id| matches!(geometry(id), Some(Geometry::PointCloud(_)))) {
            return false;
        }
        let parts = self.parts();
        let chosen = parts.iter().filter(|part| part.elements.as_ref().is_none_or(|it| !it.is_empty()));
        let mut geometries = chosen.filter_map(|part| part.object.picked_geometry());
        geometries.clone().any(|geometry| matches!(geometry, Geometry::PointCloud(_)))
            && !geometries.any(|geometry| matches!(geometry, Geometry::Mesh(_)))
    }

    /// Gives nothing if the part has no points to save.
    pub(super) fn point_set(
        &self,
        part: &Part<'a>,
        needs_finite: bool,
        losses: &mut Losses,
        warnings: &mut Warnings,
    ) -> Option<PointSet> {
        let (id, geometry) = (part.object.id(), part.object.picked_geometry()?);
        let to_world = DMat4::from_cols_array_2d(&part.object.world_transform());
        let is_moved = to_world != DMat4::IDENTITY;
        let number = |vertex| self.model.map_or(vertex, |model| model.vertex_number(id, vertex));
        let (mut vertices, mut positions) = (self.vertices(part, geometry, losses), Vec::new());
        vertices.retain(|&vertex| {
            let own = geometry.position(vertex).map_or(DVec3::NAN, DVec3::from);
            let position = if is_moved { to_world.transform_point3(own) } else { own };
            if needs_finite && !position.is_finite() {
                let cause = "left out, since LAS has no coordinate that is not finite";
                warnings.add_at(cause, || format!("point {}", number(vertex)));
                return false;
            }
            positions.push(position);
            true
        });
        if vertices.is_empty() {
            return None;
        }

        let rows = Vec::from_iter(vertices.iter().map(|&vertex| number(vertex)));
        // A geometry that was edited may have more vertices than its file.
        let table = self.model.and_then(|model| model.table(id));
        if let Some(table) = table.filter(|table| rows.iter().all(|&row| (row as usize) < table.rows)) {
            return Some(PointSet { table: table.clone(), rows, positions, to_world });
        }
        self.warn_of_unread_columns(warnings);
        if let Some(mesh) = self.mesh(part, DMat4::IDENTITY, FaceMode::Triangles) {
            losses.add_attributes(&mesh, |semantic| *semantic == Semantic::Color(0));
        }
        let table = Arc::new(self.color_table(id, &vertices));
        Some(PointSet { table, rows: (0..vertices.len() as u32).collect(), positions, to_world })
    }

    /// Faces and lines give theirs.
    fn vertices(&self, part: &Part<'a>, geometry: &Geometry, losses: &mut Losses) -> Vec<u32> {
        let id = part.object.id();
        let elements = match geometry {
            Geometry::PointCloud(_) => {
                return part
                    .elements
                    .clone()
                    .unwrap_or_else(|| (0..geometry.vertex_count() as u32).collect());
            }
            Geometry::Mesh(_) => "faces (only their vertices are saved)",
            Geometry::Polylines(_) => "lines (only their vertices are saved)",
            Geometry::Shape(_) => "exact shapes",
            _ => return Vec::new(),
        };
        if part.elements.as_ref().is_none_or(|elements| !elements.is_empty()) {
            losses.add(elements);
        }
        let selected = match self.selection.target() {
            Target::Vertex => self.selection.elements(id).collect(),
            Target::Edge => {
                self.selection.elements(id).filter_map(|edge| geometry.edge(edge)).flatten().collect()
            }
            _ => self
                .mesh(part, DMat4::IDENTITY, FaceMode::Triangles)
                .map_or_else(Vec::new, |mesh| mesh.vertices),
        };
        let kept = selected.into_iter().filter(|&vertex| self.keeps(id, Target::Vertex, vertex));
        BTreeSet::from_iter(kept).into_iter().collect()
    }

    fn warn_of_unread_columns(&self, warnings: &mut Warnings) {
        use Format::{E57, Las, Laz, Pcd, Ply, Points};
        if self.model.is_some_and(|model| matches!(model.format(), Points | Ply | Las | Laz | Pcd | E57)) {
            warnings.add("unread", || {
                diagnostic!(
                    "saved only positions; to keep the file's other columns, load it with `attributes`"
                )
            });
        }
    }

    /// The vertex colours of a format that has no columns, in 8-bit sRGB.
    fn color_table(&self, id: ObjectId, vertices: &[u32]) -> Table {
        let appearance = self.model.and_then(|model| model.appearance(id));
        let colors = vertices.iter().map(|&vertex| appearance?.vertex_color(vertex));
        let colors = colors.collect::<Option<Vec<_>>>().unwrap_or_default();
        let channels = if colors.iter().any(|color| color[3] < 1.0) { 4 } else { 3 };
        let columns = COLORS.into_iter().enumerate().take(if colors.is_empty() { 0 } else { channels });
        let columns = columns.map(|(offset, name)| Column::stored(name, Field::new(offset, ScalarType::U8)));
        let records = colors.into_iter().flat_map(srgb::to_bytes);
        Table::new(columns.collect(), vertices.len(), records.collect())
    }
}
