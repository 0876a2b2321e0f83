//! Keeps the caps of the section plane, and their outlines, on the GPU.

use glam::{DMat4, DVec3, Vec3};
use pick3d::{CrossSection, ObjectId};

use super::batches::{Batch, Uploader};
use super::faces::FaceGroup;
use super::vertices::{LineInstance, MeshVertex, NormalizedVertices};
use crate::document::Document;

/// Where one object is cut.
pub(super) struct Cap {
    pub(super) object: ObjectId,
    pub(super) to_world: DMat4,
    pub(super) faces: Vec<Batch>,
    pub(super) outline: Vec<Batch>,
}

#[derive(Default)]
pub(super) struct Caps {
    scene_version: Option<u64>,
    cuts: Vec<CrossSection>,
    pub(super) uploaded: Vec<Cap>,
}

impl Caps {
    /// Uploads them again only if the cut has changed.
    pub(super) fn refresh(&mut self, document: &Document, uploader: &mut Uploader) {
        if self.scene_version.replace(document.scene_version()) == Some(document.scene_version()) {
            return;
        }
        let scene = document.scene();
        let Some(plane) = scene.sections().first().filter(|_| scene.has_caps()) else {
            *self = Self::default();
            return;
        };
        let mut cuts = document.query_world().cross_sections();
        cuts.retain(|cut| cut.section == 0);
        if cuts != self.cuts {
            let normal = -DVec3::from_slice(&plane.equation()).as_vec3();
            let of_objects = cuts.chunk_by(|a, b| a.object == b.object);
            self.uploaded = of_objects.map(|cuts| upload(document, cuts, normal, uploader)).collect();
            self.cuts = cuts;
        }
    }
}

fn upload(document: &Document, cuts: &[CrossSection], normal: Vec3, uploader: &mut Uploader) -> Cap {
    let object = cuts[0].object;
    let mut points: Vec<_> = cuts.iter().flat_map(|cut| cut.cap.as_flattened()).copied().collect();
    let corner_count = points.len();
    points.extend(cuts.iter().flat_map(|cut| &cut.outline).flat_map(|line| line.windows(2)).flatten());
    let vertices = NormalizedVertices::new(points.len(), |point| points[point]);
    let (corners, ends) = vertices.positions.split_at(corner_count);

    let color = document.face_color(object, 0).into();
    let corners = corners.iter().map(|&corner| MeshVertex::new(corner, normal, color, [0; 2])).collect();
    let lines: Vec<_> =
        ends.as_chunks().0.iter().map(|ends| LineInstance::plain(ends.map(Vec3::into))).collect();
    Cap {
        object,
        to_world: vertices.to_object,
        faces: uploader.faces(&FaceGroup { corners, ..Default::default() }, None),
        outline: uploader.lines(&lines),
    }
}
