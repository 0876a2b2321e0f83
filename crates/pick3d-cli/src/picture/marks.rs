//! What a picture points out. Numbers here are the scene's, not the file's.

use std::collections::HashSet;

use pick3d::{Feature, ObjectId, Region, Selection, Snapped, Target};
use pick3d_io::Model;

use super::sight::Seen;
use crate::answer::Answer;
use crate::arguments::{Camera, Probe};
use crate::selector::Selected;

#[derive(Default)]
pub(crate) struct Marks {
    /// Tinted and outlined.
    pub(super) objects: HashSet<ObjectId>,
    /// Filled.
    pub(super) faces: HashSet<(ObjectId, u32)>,
    /// Dotted, with their edges drawn.
    pub(super) snaps: Vec<Snapped>,
    /// Ringed.
    pub(super) positions: Vec<[f64; 2]>,
    /// Outlined.
    pub(super) region: Option<Region>,
    /// Faces are tinted and outlined, and edges and vertices are drawn.
    pub(super) elements: Option<Selection>,
}

impl Marks {
    pub(crate) fn add_answer(&mut self, model: &Model, camera: &Camera, probe: Probe, answer: &Answer) {
        for hit in answer.hits() {
            self.add_object(model, hit.object);
            self.faces.extend(hit.face.map(|face| (hit.object, face)));
        }
        for snapped in answer.snaps() {
            self.add_object(model, snapped.object);
            if let Feature::Surface { face: Some(face), .. } = snapped.feature {
                self.faces.insert((snapped.object, face));
            }
            self.snaps.push(snapped);
        }
        match probe {
            Probe::Screen(position) => self.positions.push(position),
            Probe::World(_) => {
                let on_screen = answer.hits().filter_map(|hit| camera.view.project(hit.point));
                self.positions.extend(on_screen.map(|point| point.position));
            }
        }
    }

    pub(crate) fn set_selected(&mut self, model: &Model, region: Region, selected: Selected) {
        self.region = Some(region);
        match selected.selection.target() {
            Target::Object => selected.owners().for_each(|owner| self.add_object(model, owner)),
            _ => self.elements = Some(selected.selection),
        }
    }

    fn add_object(&mut self, model: &Model, piece: ObjectId) {
        self.objects.extend(model.pieces(model.owner(piece)));
    }

    pub(super) fn tints(&self, seen: &Seen) -> bool {
        let faces = self.elements.as_ref().filter(|selection| selection.target() == Target::Face);
        self.objects.contains(&seen.object)
            || faces.zip(seen.face).is_some_and(|(faces, face)| faces.contains(seen.object, face))
    }
}
