//! A cut-out after an edit of its mesh.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Cutout, Layer};
use crate::geometry::edit::EditPlan;
use crate::geometry::mesh::Mesh;

/// What an edit sets in a cut-out, by the edit's numbers.
#[derive(Clone, Debug, Default)]
pub(crate) struct CutoutEdit {
    pub(crate) uvs: BTreeMap<u32, [f32; 2]>,
    /// By face and vertex. `None` gives a corner its vertex's coordinates again.
    pub(crate) corners: BTreeMap<[u32; 2], Option<[f32; 2]>>,
    /// By face. Their ranges mean nothing.
    layers: BTreeMap<u32, Option<Layer>>,
}

impl Cutout {
    /// Follows an edit that the mesh is about to have, and returns what undoes that. `sources` has the face from which
    /// each takes its mask.
    pub(in crate::geometry) fn mend(
        &mut self,
        edit: &CutoutEdit,
        sources: &BTreeMap<u32, u32>,
        plan: &EditPlan<'_>,
        mesh: &Mesh,
    ) -> CutoutEdit {
        let vertices = &plan.vertices;
        let old_uv =
            |&vertex: &u32| self.uvs.get(vertex as usize).map(|&uv| (vertices.in_inverse(vertex), uv));
        let uvs = edit.uvs.keys().chain(vertices.removed()).filter_map(old_uv).collect();
        let given = edit.uvs.iter().filter_map(|(&vertex, &uv)| Some((vertices.get(vertex)?, uv)));
        vertices.mend(&mut self.uvs, [0.0; 2], given);
        CutoutEdit {
            uvs,
            corners: self.mend_corners(edit, plan, mesh),
            layers: self.mend_layers(edit, sources, plan),
        }
    }

    fn mend_corners(
        &mut self,
        edit: &CutoutEdit,
        plan: &EditPlan<'_>,
        mesh: &Mesh,
    ) -> BTreeMap<[u32; 2], Option<[f32; 2]>> {
        let (EditPlan { vertices, faces, .. }, mut inverse) = (plan, BTreeMap::new());
        if self.corners.is_empty() && self.edited_corners.is_none() && edit.corners.is_empty() {
            return inverse;
        }
        let rows = std::mem::take(&mut self.corners);
        let corners = Arc::make_mut(self.edited_corners.get_or_insert_with(|| {
            // Backwards, since the first of repeats counts.
            let rows = rows.iter().rev().filter(|row| (row[0] as usize) < mesh.face_count());
            let mut corners = BTreeMap::new();
            corners.extend(rows.map(|&[face, vertex, x, y]| ([face, vertex], [x, y].map(f32::from_bits))));
            Arc::new(corners)
        }));
        let renumbered: Vec<u32> = vertices.renumbered().iter().map(|&[old, _]| old).collect();
        let mut touched: BTreeSet<u32> = plan.removed.iter().map(|prim| prim.face).collect();
        touched.extend(mesh.prims_at_vertices(&renumbered).into_iter().map(|[_, at]| mesh.face_at(at)));
        touched.extend(
            faces.renumbered().iter().map(|&[old, _]| old).chain(edit.corners.keys().map(|&[face, _]| face)),
        );
        let renumber = |[face, vertex]: [u32; 2]| Some([faces.get(face)?, vertices.get(vertex)?]);
        inverse.extend(edit.corners.keys().filter_map(|&corner| Some((renumber(corner)?, None))));
        let mut kept = BTreeMap::new();
        for face in touched {
            let own: Vec<_> =
                corners.range([face, 0]..=[face, u32::MAX]).map(|(&at, &uv)| (at, uv)).collect();
            let [before, after] =
                [mesh.vertices_of_old_face(face), plan.vertices_after(mesh, face)].map(BTreeSet::from_iter);
            for (corner @ [_, vertex], uv) in own {
                corners.remove(&corner);
                if before.contains(&vertex) {
                    inverse.insert([faces.in_inverse(face), vertices.in_inverse(vertex)], Some(uv));
                    kept.insert(corner, after.contains(&vertex).then_some(uv));
                }
            }
        }
        kept.extend(&edit.corners);
        corners.extend(kept.into_iter().filter_map(|(corner, uv)| renumber(corner).zip(uv)));
        inverse
    }

    fn mend_layers(
        &mut self,
        edit: &CutoutEdit,
        sources: &BTreeMap<u32, u32>,
        plan: &EditPlan<'_>,
    ) -> BTreeMap<u32, Option<Layer>> {
        let (faces, layer) = (&plan.faces, |face| self.layer_of(face).cloned());
        let replaced = edit.layers.keys().chain(sources.keys()).chain(faces.removed());
        let replaced = replaced.filter(|&&face| (face as usize) < faces.old_count());
        let inverse = replaced.map(|&face| (faces.in_inverse(face), layer(face))).collect();
        let opaque = faces.added().iter().copied().chain(faces.new_count() as u32..faces.old_count() as u32);
        let mut layers: BTreeMap<u32, Option<Layer>> = opaque.map(|face| (face, None)).collect();
        layers.extend(faces.renumbered().iter().map(|&[old, new]| (new, layer(old))));
        let given =
            edit.layers.clone().into_iter().chain(sources.iter().map(|(&face, &from)| (face, layer(from))));
        layers.extend(given.filter_map(|(face, layer)| Some((faces.get(face)?, layer))));
        layers.into_iter().for_each(|(face, layer)| self.set_layer(face, layer));
        inverse
    }

    /// Splits the range that the face is in, and joins those that come to meet.
    fn set_layer(&mut self, face: u32, layer: Option<Layer>) {
        if let Some(old) = self.layer_of(face).cloned() {
            self.layers.remove(&old.faces.start);
            for faces in
                [old.faces.start..face, face + 1..old.faces.end].into_iter().filter(|it| !it.is_empty())
            {
                self.layers.insert(faces.start, Layer { faces, ..old.clone() });
            }
        }
        let Some(mut layer) = layer else { return };
        layer.faces = face..face + 1;
        for neighbour in [face.wrapping_sub(1), face + 1] {
            let is_alike =
                |it: &&Layer| (it.mask.key(), it.uv_transform) == (layer.mask.key(), layer.uv_transform);
            if let Some(faces) = self.layer_of(neighbour).filter(is_alike).map(|it| it.faces.clone()) {
                self.layers.remove(&faces.start);
                layer.faces = faces.start.min(layer.faces.start)..faces.end.max(layer.faces.end);
            }
        }
        self.layers.insert(layer.faces.start, layer);
    }
}
