//! What owns a pixel in a region.

use glam::{DVec2, UVec2};

use super::buffer::{IdBuffer, pixels};
use super::owner::Snapshot;
use super::table::{Part, ResolvedId};
use crate::base::Error;
use crate::geometry::Geometry;
use crate::math::Overlap;
use crate::screen::Region;
use crate::selection::{Selection, Target};

/// A region is asked about squares of this many pixels a side, and about single pixels only along its border.
const BLOCK_SIDE: u32 = 16;

impl IdBuffer {
    /// The ids of the pixels whose centres are in a region: ascending, each once, and without the background.
    pub fn ids_in(&self, region: &Region) -> Vec<u32> {
        let Some(bounds) = region.bounds() else { return Vec::new() };
        let [first, end] = self.pixel_rect(bounds.map(DVec2::from));
        let blocks = (end - first).map(|side| side.div_ceil(BLOCK_SIDE));
        let (mut ids, mut in_block) = (Vec::new(), Vec::new());
        for min in pixels([UVec2::ZERO, blocks]).map(|block| first + block * BLOCK_SIDE) {
            let past = min + (end - min).min(UVec2::splat(BLOCK_SIDE));
            let overlap = region.overlap(self.centre(min), self.centre(past - 1));
            if overlap == Overlap::Outside {
                continue;
            }
            pixels([min, past]).for_each(|pixel| {
                let id = self.id_of(pixel);
                let is_new = id != 0 && in_block.last() != Some(&id);
                if is_new && (overlap == Overlap::Inside || region.contains(self.centre(pixel))) {
                    in_block.push(id);
                }
            });
            ids.append(distinct(&mut in_block));
        }
        distinct(&mut ids);
        ids
    }

    /// What those ids name: a visible-only, touching selection at the buffer's resolution.
    ///
    /// Vertices are the points of clouds and markers, and edges are the segments of polylines, since a mesh is drawn
    /// only as faces, which also give its groups. An id that has only a tag, or is for more than one element of the target's kind, is an error.
    #[doc(alias("marquee", "box select"))]
    pub fn select(&self, region: &Region, target: Target) -> Result<Selection, Error> {
        let mut selection = Selection::new(target);
        for resolved in self.ids_in(region).into_iter().filter_map(|id| self.table().resolve(id)) {
            let Snapshot { object, ref geometry, .. } = *resolved.snapshot()?;
            if target == Target::Object {
                selection.insert_object(object)?;
            } else if let Some(element) = resolved.element(target)? {
                selection.insert(object, element)?;
                geometry.iter().for_each(|geometry| selection.restamp(object, geometry));
            }
        }
        Ok(selection)
    }
}

impl ResolvedId<'_> {
    /// That of its face, or of its triangle of a cap.
    pub(super) fn group(&self) -> Option<u32> {
        let mesh = self.owner.geometry()?.as_mesh()?;
        let face = match self.part {
            Part::Face(face) => face,
            _ => *mesh.blas().prim_ids.get(self.prim_index? as usize)?,
        };
        Some(mesh.group_table()?.of_face(face))
    }

    /// `None` if its object is not drawn as elements of this kind.
    fn element(&self, target: Target) -> Result<Option<u32>, Error> {
        if let (Target::Face, Part::Face(number))
        | (Target::Edge, Part::Edge(number))
        | (Target::Vertex, Part::Vertex(number)) = (target, self.part)
        {
            return Ok(Some(number));
        }
        if target == Target::Group {
            let Some(groups) = self.owner.geometry().and_then(Geometry::group_table) else { return Ok(None) };
            if let Some(group) = self.group() {
                return Ok(Some(group));
            }
            Error::unless(groups.len() == 1, "the ids", "are not one for each face, as groups need")?;
            return Ok(Some(groups.number(0)));
        }
        let drawn_as = match self.owner.geometry() {
            Some(Geometry::Marker(_)) => return Ok((target == Target::Vertex).then_some(0)),
            Some(Geometry::Mesh(mesh)) if mesh.face_count() > 0 => Target::Face,
            Some(Geometry::Polylines(_)) => Target::Edge,
            Some(Geometry::PointCloud(_)) => Target::Vertex,
            Some(Geometry::Mesh(_) | Geometry::Shape(_)) | None => return Ok(None),
        };
        Error::unless(drawn_as != target, "the ids", "are not one for each element of the target")?;
        Ok(None)
    }
}

fn distinct(ids: &mut Vec<u32>) -> &mut Vec<u32> {
    ids.sort_unstable();
    ids.dedup();
    ids
}
