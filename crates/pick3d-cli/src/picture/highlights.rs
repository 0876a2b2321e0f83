//! What a picture highlights. Numbers here are the scene's, not the file's.

use std::collections::HashSet;

use pick3d::{Feature, Mode, ObjectId, Region, Selection, Snapped, Target};
use pick3d_io::Model;

use super::samples::SurfaceSample;
use crate::answer::Answer;
use crate::arguments::{Camera, PickInput};
use crate::selector::SelectionReport;

#[derive(Default)]
pub(crate) struct Highlights {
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

impl Highlights {
    pub(crate) fn add_answer(&mut self, model: &Model, camera: &Camera, input: PickInput, answer: &Answer) {
        for hit in answer.hits() {
            self.add_object(model, hit.object);
            self.faces.extend(hit.face.map(|face| (hit.object, face)));
        }
        self.faces.extend(answer.surface_faces());
        for snapped in answer.snaps() {
            self.add_object(model, snapped.object);
            if let Feature::Surface { face: Some(face), .. } = snapped.feature {
                self.faces.insert((snapped.object, face));
            }
            self.snaps.push(snapped);
        }
        match input {
            PickInput::Screen(position) => self.positions.push(position),
            PickInput::World(_) => {
                let on_screen = answer.hits().filter_map(|hit| camera.view.project(hit.point));
                self.positions.extend(on_screen.map(|point| point.position));
            }
        }
    }

    pub(crate) fn set_selected(&mut self, model: &Model, region: Region, selected: SelectionReport) {
        self.region = Some(region);
        match selected.selection.target() {
            Target::Object => selected.owners().for_each(|owner| self.add_object(model, owner)),
            Target::Group => {
                self.elements = Some(selected.selection.converted(model.scene(), Target::Face, Mode::Touch));
            }
            _ => self.elements = Some(selected.selection),
        }
    }

    fn add_object(&mut self, model: &Model, piece: ObjectId) {
        self.objects.extend(model.pieces(model.owner(piece)));
    }

    pub(super) fn tints(&self, surface: &SurfaceSample) -> bool {
        let faces = self.elements.as_ref().filter(|selection| selection.target() == Target::Face);
        self.objects.contains(&surface.object)
            || faces.zip(surface.face).is_some_and(|(faces, face)| faces.contains(surface.object, face))
    }
}
