//! Keeps geometry on the GPU. It is uploaded once, and again only when its pose changes.

use std::collections::{BTreeSet, HashMap};

use glam::{DMat4, DVec4};
use pick3d::{Geometry, GeometryId, ObjectId, ObjectRef, Pose, Target};

use super::batches::{Batch, Uploader};
use super::clouds::{self, Coloring};
use super::faces::face_groups;
use super::normals::Smoothing;
use super::vertices::NormalizedVertices;
use crate::document::Document;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Layer {
    Faces,
    Edges,
    Points,
}

impl Layer {
    pub(super) const ALL: [Self; 3] = [Self::Faces, Self::Edges, Self::Points];

    /// How an object is drawn when none of its elements are being selected.
    pub(super) fn of(object: ObjectRef<'_>) -> Option<Self> {
        match object.picked_geometry()? {
            Geometry::Mesh(_) => Some(Self::Faces),
            Geometry::Polylines(_) => Some(Self::Edges),
            Geometry::PointCloud(_) => Some(Self::Points),
            // Markers are in the overlay. No loader makes any other kind, such as a shape.
            _ => None,
        }
    }

    pub(super) fn target(self) -> Target {
        match self {
            Self::Faces => Target::Face,
            Self::Edges => Target::Edge,
            Self::Points => Target::Vertex,
        }
    }
}

pub(super) struct UploadedLayer {
    pub(super) batches: Vec<Batch>,
    pub(super) to_object: DMat4,
    /// Those that it can show, if it is a cloud.
    pub(super) colorings: Vec<Coloring>,
    pose: Option<Pose>,
}

pub(crate) struct GeometryCache {
    pub(super) uploader: Uploader,
    /// Objects at rest share their geometry's entry.
    entries: HashMap<(GeometryId, Option<ObjectId>, Layer), UploadedLayer>,
    /// Of the meshes that have been posed, from their rest pose.
    smoothings: HashMap<GeometryId, Smoothing>,
    colorings: BTreeSet<Coloring>,
    height_ramps: Option<[DVec4; 3]>,
}

impl GeometryCache {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (entries, smoothings, colorings, height_ramps) = Default::default();
        Self { uploader: Uploader::new(device, queue), entries, smoothings, colorings, height_ramps }
    }

    /// Uploads what the first frame needs of an object.
    pub(crate) fn prepare(&mut self, document: &Document, object: ObjectRef<'_>) {
        if let Some(layer) = Layer::of(object) {
            self.get(document, object, layer);
        }
    }

    pub(crate) fn uploaded_bytes(&self) -> u64 {
        self.uploader.uploaded_bytes
    }

    /// Those that any cloud can show. There are none if there is no cloud.
    pub(crate) fn colorings(&self) -> Vec<Coloring> {
        self.colorings.iter().copied().collect()
    }

    /// Why some textures are not drawn.
    pub(crate) fn texture_failures(&self) -> &[String] {
        &self.uploader.textures.failures
    }

    /// It spans the clouds as they were loaded, so that colours stay as points are deleted.
    pub(super) fn height_ramp(&mut self, document: &Document, axis: usize) -> DVec4 {
        self.height_ramps.get_or_insert_with(|| clouds::height_ramps(document))[axis]
    }

    pub(super) fn get(
        &mut self,
        document: &Document,
        object: ObjectRef<'_>,
        layer: Layer,
    ) -> Option<&UploadedLayer> {
        let key = (object.picked_geometry_id()?, object.pose().map(|_| object.id()), layer);
        if self.entries.get(&key).is_none_or(|entry| entry.pose.as_ref() != object.pose()) {
            let uploaded = self.upload(document, object, object.picked_geometry()?, layer);
            self.colorings.extend(&uploaded.colorings);
            self.entries.insert(key, uploaded);
        }
        self.entries.get(&key)
    }

    fn upload(
        &mut self,
        document: &Document,
        object: ObjectRef<'_>,
        geometry: &Geometry,
        layer: Layer,
    ) -> UploadedLayer {
        let (vertices, model) = (NormalizedVertices::of(geometry), document.model());
        let appearance = model.and_then(|model| model.appearance(object.id()));
        let mut colorings = Vec::new();
        let batches = match (layer, geometry) {
            (Layer::Faces, Geometry::Mesh(mesh)) => {
                let rest = object.pose().and(object.picked_geometry_id());
                let normals = || match rest.map(|id| (id, document.scene().geometry(id))) {
                    Some((id, Ok(rest @ Geometry::Mesh(mesh)))) => {
                        let find = || Smoothing::new(mesh, &NormalizedVertices::of(rest).positions);
                        self.smoothings.entry(id).or_insert_with(find).normals(&vertices.positions)
                    }
                    _ => Smoothing::new(mesh, &vertices.positions).normals(&vertices.positions),
                };
                let groups = face_groups(document, object, mesh, &vertices.positions, normals);
                groups.iter().flat_map(|group| self.uploader.faces(group, model)).collect()
            }
            (Layer::Faces, _) => Vec::new(),
            (Layer::Edges, _) => self.uploader.lines(&vertices.edges(geometry, appearance)),
            (Layer::Points, Geometry::PointCloud(_)) => {
                let mut points = vertices.points(appearance);
                let intensities = model.and_then(|model| model.intensities(object.id()));
                colorings = clouds::apply_intensities(&mut points, &intensities.unwrap_or_default());
                self.uploader.points(&points)
            }
            (Layer::Points, _) => self.uploader.points(&vertices.points(None)),
        };
        UploadedLayer { batches, to_object: vertices.to_object, colorings, pose: object.pose().cloned() }
    }
}
