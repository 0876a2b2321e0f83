//! The selected faces, in world space.

use glam::{DMat4, DVec3};
use pick3d::{Geometry, Mode, ObjectId, Selection, Target, Triangle};

use super::Export;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FaceMode {
    Polygons,
    Triangles,
}

/// One object's faces, with only the vertices that they use.
pub(super) struct ExportedMesh<'a> {
    pub(super) name: &'a str,
    pub(super) id: usize,
    pub(super) positions: Vec<DVec3>,
    corners: Vec<u32>,
    /// Where each face starts among the corners, and then where the last ends.
    starts: Vec<usize>,
}

impl ExportedMesh<'_> {
    pub(super) fn faces(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.starts.windows(2).map(|range| &self.corners[range[0]..range[1]])
    }
}

impl<'a> Export<'a, '_> {
    pub(super) fn meshes(&self, mode: FaceMode) -> Vec<ExportedMesh<'a>> {
        let mut selection = self.selection.clone();
        if selection.target() == Target::Object {
            // To select an object's lines or marker is to select the object, whose owner has the faces.
            self.selection.objects().for_each(|piece| _ = selection.insert_object(self.owner(piece)));
        }
        let faces = selection.converted(self.scene, Target::Face, Mode::Enclose);
        faces.objects().filter_map(|id| self.export_mesh(id, &faces, mode)).collect()
    }

    fn export_mesh(&self, id: ObjectId, faces: &Selection, mode: FaceMode) -> Option<ExportedMesh<'a>> {
        let object = self.scene.object(id).ok()?;
        // No other kind has faces to select.
        let Geometry::Mesh(mesh) = object.picked_geometry()? else { return None };
        let to_world = DMat4::from_cols_array_2d(&object.world_transform());
        let is_mirrored = to_world.determinant() < 0.0;
        let position =
            |vertex| to_world.transform_point3(mesh.position(vertex).map_or(DVec3::NAN, DVec3::from));

        let (mut corners, mut starts) = (Vec::new(), vec![0]);
        let mut add = |outline: &[u32]| {
            if outline.iter().all(|&vertex| position(vertex).is_finite()) {
                let start = corners.len();
                corners.extend_from_slice(outline);
                if is_mirrored {
                    corners[start + 1..].reverse();
                }
                starts.push(corners.len());
            }
        };
        let selected = mesh.triangles().filter(|triangle| faces.contains(id, triangle.face));
        for face in selected.collect::<Vec<_>>().chunk_by(|a, b| a.face == b.face) {
            match (mode == FaceMode::Polygons && face.len() > 1).then(|| outline(face)).flatten() {
                Some(outline) => add(&outline),
                None => face.iter().for_each(|triangle| add(&triangle.vertices)),
            }
        }

        let mut used = corners.clone();
        used.sort_unstable();
        used.dedup();
        for corner in &mut corners {
            *corner = used.partition_point(|vertex| vertex < corner) as u32;
        }
        let positions: Vec<_> = used.into_iter().map(position).collect();
        (!positions.is_empty()).then(|| ExportedMesh {
            name: object.name(),
            id: id.index(),
            positions,
            corners,
            starts,
        })
    }
}

/// The polygon that was cut into these triangles. `None` unless it is one loop that meets each vertex once.
fn outline(triangles: &[Triangle]) -> Option<Vec<u32>> {
    let sides = triangles.iter().flat_map(|&Triangle { vertices: [a, b, c], .. }| [[a, b], [b, c], [c, a]]);
    let mut sides: Vec<_> = sides.collect();
    sides.sort_unstable();
    // A diagonal is run along both ways.
    let rim: Vec<_> = sides.iter().filter(|&&[from, to]| sides.binary_search(&[to, from]).is_err()).collect();
    let first = rim.first()?[0];
    let next = |&vertex: &u32| Some(rim[rim.binary_search_by_key(&vertex, |side| side[0]).ok()?][1]);
    let walk = std::iter::successors(Some(first), |vertex| next(vertex).filter(|&next| next != first));
    let outline: Vec<_> = walk.take(rim.len() + 1).collect();
    (outline.len() == rim.len() && rim.len() == triangles.len() + 2).then_some(outline)
}
