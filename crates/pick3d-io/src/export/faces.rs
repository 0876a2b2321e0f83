//! The selected faces, line segments and points of each object, with only the vertices that they use.

use std::collections::BTreeSet;

use glam::{DMat4, DVec3};
use pick3d::{Geometry, Mode, ObjectRef, Selection, Target, Triangle};

use super::Export;
use super::shading::Shading;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FaceMode {
    Polygons,
    Triangles,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ElementKind {
    Face,
    Line,
    Point,
}

/// An object that is selected and not hidden.
pub(super) struct Part<'a> {
    pub(super) object: ObjectRef<'a>,
    /// The faces, segments or points to write, increasing. `None` stands for all.
    pub(super) elements: Option<Vec<u32>>,
}

/// The elements of one part.
pub(super) struct ExportedMesh<'a> {
    pub(super) object: ObjectRef<'a>,
    pub(super) kind: ElementKind,
    pub(super) positions: Vec<DVec3>,
    /// The geometry's number for each position.
    pub(super) vertices: Vec<u32>,
    /// The geometry's number for each face. Lines and points have none.
    pub(super) faces: Vec<u32>,
    pub(super) shading: Option<Shading<'a>>,
    /// How many elements were left out for a vertex that is not finite.
    pub(super) not_finite: usize,
    corners: Vec<u32>,
    /// Where each element starts among the corners, and then where the last ends.
    starts: Vec<usize>,
}

impl ExportedMesh<'_> {
    /// Its corners, as indices of the positions.
    pub(super) fn element(&self, index: usize) -> &[u32] {
        &self.corners[self.starts[index]..self.starts[index + 1]]
    }

    pub(super) fn elements(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.starts.len() - 1).map(|index| self.element(index))
    }
}

impl<'a> Export<'a, '_> {
    /// In the order of their ids.
    pub(super) fn parts(&self) -> Vec<Part<'a>> {
        let mut ids: BTreeSet<_> = self.selection.objects().collect();
        let faces = match (self.selection.target(), self.model) {
            (Target::Object, None) => None,
            (Target::Object, Some(model)) => {
                // To select an object's lines or marker is to select the object, with all its pieces.
                ids.extend(self.selection.objects().flat_map(|piece| model.pieces(model.owner(piece))));
                None
            }
            _ => Some(self.selection.converted(self.scene, Target::Face, Mode::Enclose)),
        };
        let objects = ids.into_iter().filter_map(|id| self.scene.object(id).ok());
        let part = |object| Part { object, elements: self.elements(object, faces.as_ref()) };
        objects.filter(|&object| self.keeps_object(object)).map(part).collect()
    }

    /// `faces` is the selection as faces, unless it is of whole objects.
    fn elements(&self, object: ObjectRef, faces: Option<&Selection>) -> Option<Vec<u32>> {
        if faces.is_none() && self.keeps_all_of(object) {
            return None;
        }
        let (id, target, geometry) = (object.id(), self.selection.target(), object.picked_geometry()?);
        let keeps = |vertices: &[u32]| vertices.iter().all(|&vertex| self.keeps(id, Target::Vertex, vertex));
        let has = |kind, element| {
            target == Target::Object || target == kind && self.selection.contains(id, element)
        };
        Some(match geometry {
            Geometry::Mesh(mesh) => {
                let is_chosen =
                    |triangle: &Triangle| faces.is_none_or(|faces| faces.contains(id, triangle.face));
                let triangles: Vec<_> = mesh.triangles().filter(is_chosen).collect();
                let whole = triangles.chunk_by(|a, b| a.face == b.face);
                let whole = whole.filter(|face| face.iter().all(|triangle| keeps(&triangle.vertices)));
                whole
                    .map(|face| face[0].face)
                    .filter(|&face| self.keeps_face(object, geometry, face))
                    .collect()
            }
            Geometry::Polylines(_) => {
                let is_chosen = |&edge: &u32| {
                    let Some(ends) = geometry.edge(edge) else { return false };
                    (has(Target::Edge, edge) || ends.iter().all(|&end| has(Target::Vertex, end)))
                        && self.keeps(id, Target::Edge, edge)
                        && keeps(&ends)
                };
                (0..geometry.edge_count() as u32).filter(is_chosen).collect()
            }
            Geometry::PointCloud(_) => {
                let points = 0..geometry.vertex_count() as u32;
                points.filter(|&point| has(Target::Vertex, point) && keeps(&[point])).collect()
            }
            _ => Vec::new(),
        })
    }

    /// A part's elements, as posed and then moved by `transform`. Gives nothing for markers and exact shapes.
    pub(super) fn mesh(&self, part: &Part<'a>, transform: DMat4, mode: FaceMode) -> Option<ExportedMesh<'a>> {
        let (object, geometry) = (part.object, part.object.picked_geometry()?);
        let is_mirrored = transform.determinant() < 0.0;
        let position =
            |vertex| transform.transform_point3(geometry.position(vertex).map_or(DVec3::NAN, DVec3::from));
        let is_chosen =
            |element: &u32| part.elements.as_ref().is_none_or(|it| it.binary_search(element).is_ok());

        let (mut corners, mut starts, mut faces, mut not_finite) = (Vec::new(), vec![0], Vec::new(), 0);
        let mut add = |outline: &[u32], face: Option<u32>| {
            if !outline.iter().all(|&vertex| position(vertex).is_finite()) {
                not_finite += 1;
                return;
            }
            let start = corners.len();
            corners.extend_from_slice(outline);
            if is_mirrored {
                corners[start + 1..].reverse();
            }
            starts.push(corners.len());
            faces.extend(face);
        };
        let kind = match geometry {
            Geometry::Mesh(mesh) => {
                let chosen: Vec<_> = mesh.triangles().filter(|triangle| is_chosen(&triangle.face)).collect();
                for face in chosen.chunk_by(|a, b| a.face == b.face) {
                    match (mode == FaceMode::Polygons && face.len() > 1).then(|| outline(face)).flatten() {
                        Some(outline) => add(&outline, Some(face[0].face)),
                        None => face.iter().for_each(|triangle| add(&triangle.vertices, Some(triangle.face))),
                    }
                }
                ElementKind::Face
            }
            Geometry::Polylines(_) => {
                let edges = (0..geometry.edge_count() as u32).filter(is_chosen);
                edges.filter_map(|edge| geometry.edge(edge)).for_each(|ends| add(&ends, None));
                ElementKind::Line
            }
            Geometry::PointCloud(_) => {
                (0..geometry.vertex_count() as u32).filter(is_chosen).for_each(|point| add(&[point], None));
                ElementKind::Point
            }
            _ => return None,
        };

        let mut vertices = corners.clone();
        vertices.sort_unstable();
        vertices.dedup();
        for corner in &mut corners {
            *corner = vertices.partition_point(|vertex| vertex < corner) as u32;
        }
        let positions = vertices.iter().map(|&vertex| position(vertex)).collect();
        let shading = self.shading(object, transform);
        Some(ExportedMesh { object, kind, positions, vertices, faces, shading, not_finite, corners, starts })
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
