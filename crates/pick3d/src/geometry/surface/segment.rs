//! Divides a smooth component into surfaces.
//!
//! The whole component is divided at once, in an order that its geometry sets. So it does not matter which face was
//! asked for, or what was asked before.

use glam::DVec3;

use super::borders::Faces;
use super::facets::{Facet, Facets};
use super::grow::Fitter;
use super::leftovers::Leftovers;
use super::mesh_surface::{Form, MeshSurface};
use super::patches::Patches;
use super::planes::PlaneGrowth;
use super::smooth::SmoothComponent;
use crate::base::Csr;

/// The tolerances that are tried in turn, relative to a component's radius, if its rounding is less. Modellers find
/// the curves where faces meet only approximately, and most files have passed through `f32` or text on their way.
const TOLERANCES: [f64; 3] = [4e-7, 2e-5, 2e-4];

struct Segmentation<'a> {
    component: &'a SmoothComponent,
    /// One facet for each face.
    faces: &'a Facets,
    facets: Facets,
    facet_of_face: Vec<u32>,
    patches: Patches,
    /// The finest tolerance.
    rounding: f64,
    tolerance: f64,
}

impl SmoothComponent {
    /// `faces` has one facet for each face.
    pub(super) fn surfaces(&self, faces: &Facets) -> Vec<MeshSurface> {
        let radius = self.radius(faces);
        let [finest, coarser @ ..] = TOLERANCES.map(|relative| self.rounding.max(relative * radius));
        let mut segmentation = Segmentation::new(self, faces, finest);
        segmentation.find_patches();
        // Beside faces that are not much larger than a tolerance, any curve is a plane.
        const LEAST_FACE_SIZE: f64 = 64.0;
        let face_size = (faces.list.iter().map(|face| face.area).sum::<f64>() / faces.len() as f64).sqrt();
        for tolerance in coarser.into_iter().filter(|tolerance| LEAST_FACE_SIZE * tolerance <= face_size) {
            if tolerance >= 2.0 * segmentation.tolerance && segmentation.facets.len() > 1 {
                segmentation.tolerance = tolerance;
                segmentation.merge_planes();
                segmentation.find_patches();
            }
        }
        segmentation.surfaces()
    }

    /// About its centroid, so that it is the same however the mesh is turned.
    fn radius(&self, faces: &Facets) -> f64 {
        let mut whole = Facet::default();
        faces.list.iter().filter(|face| face.area > 0.0).for_each(|face| whole.add(face, 0.0));
        let centroid = whole.averaged().centroid;
        self.points.iter().map(|point| point.distance_squared(centroid)).fold(0.0, f64::max).sqrt()
    }
}

impl<'a> Segmentation<'a> {
    fn new(component: &'a SmoothComponent, faces: &'a Facets, tolerance: f64) -> Self {
        let points = &component.points;
        let (facet_of_face, count) =
            PlaneGrowth { facets: faces, points, tolerance, needs_clear_border: false }.groups(|_| true);
        let facets = faces.merged(&facet_of_face, count, points.len());
        Self {
            component,
            faces,
            facets,
            facet_of_face,
            patches: Patches::new(count),
            rounding: tolerance,
            tolerance,
        }
    }

    fn fitter<'b>(&self, facets: &'b Facets) -> Fitter<'b>
    where
        'a: 'b,
    {
        Fitter::new(facets, &self.component.points, self.rounding, self.tolerance)
    }

    fn by_face(&self) -> Faces<'_> {
        Faces { fitter: self.fitter(self.faces), facets: &self.facets, facet_of_face: &self.facet_of_face }
    }

    /// Joins the facets in no patch that are now in one plane.
    fn merge_planes(&mut self) {
        let (points, tolerance) = (&self.component.points, self.tolerance);
        let planes = PlaneGrowth { facets: &self.facets, points, tolerance, needs_clear_border: true };
        let (groups, count) = planes.groups(|facet| !self.patches.has(facet));
        if count < self.facets.len() {
            self.facets = self.facets.merged(&groups, count, points.len());
            self.facet_of_face.iter_mut().for_each(|facet| *facet = groups[*facet as usize]);
            self.patches.renumber(|facet| groups[facet as usize], count);
        }
    }

    fn find_patches(&mut self) {
        if self.facets.len() > 1 {
            self.extend_patches();
            if self.patches.iter().next().is_some() && self.split_chance_facets() {
                self.extend_patches();
            }
        }
    }

    fn extend_patches(&mut self) {
        let mut fitter = self.fitter(&self.facets);
        self.patches.extend(&mut fitter);
    }

    /// Makes a facet of each of their faces. Returns whether there were any.
    fn split_chance_facets(&mut self) -> bool {
        let is_chance = self.by_face().chance_facets(&self.patches);
        let (mut count, mut has_number) = (self.facets.len(), vec![false; is_chance.len()]);
        for facet in &mut self.facet_of_face {
            if is_chance[*facet as usize] && std::mem::replace(&mut has_number[*facet as usize], true) {
                (*facet, count) = (count as u32, count + 1);
            }
        }
        let is_split = count > self.facets.len();
        if is_split {
            self.facets = self.faces.merged(&self.facet_of_face, count, self.component.points.len());
            self.patches.renumber(|facet| facet, count);
        }
        is_split
    }

    fn surfaces(mut self) -> Vec<MeshSurface> {
        let SmoothComponent { faces: numbers, points, centre, scale, .. } = self.component;
        let mut free = Leftovers { facets: &self.facets, points, rounding: self.rounding }
            .free_surfaces(&mut self.patches);
        let mut fitter = self.fitter(&self.facets);
        self.patches.polish(&mut fitter);
        free.retain(|facets| fitter.whole_patch(facets).map(|patch| self.patches.insert(patch)).is_none());
        // Surfaces are numbered as the patches are, then the free ones, and then the facets.
        let first_plane = self.patches.count() + free.len();
        let mut surface_of_facet: Vec<usize> = (first_plane..).take(self.facets.len()).collect();
        for (surface, members) in (self.patches.count()..).zip(&free) {
            members.iter().for_each(|&facet| surface_of_facet[facet as usize] = surface);
        }
        let owners = self.by_face().settled(&self.patches).into_iter().zip(&self.facet_of_face);
        let owners = owners
            .map(|(patch, &facet)| patch.map_or(surface_of_facet[facet as usize] as u32, |number| number));
        let owners: Vec<(u32, u32)> = owners.zip(0..).collect();
        let by_surface = Csr::new(first_plane + self.facets.len(), owners.into_iter());
        let surfaces = by_surface.iter().filter(|(_, faces)| !faces.is_empty()).map(|(surface, faces)| {
            let form = match self.patches.get(surface) {
                Some(patch) => Form::Curved(patch.primitive.placed(*scale, *centre)),
                None if (surface as usize) < first_plane => Form::Free,
                None => self
                    .centroid(faces)
                    .map_or(Form::Free, |centroid| Form::Plane { centroid: centroid * scale + centre }),
            };
            MeshSurface::new(form, faces.iter().map(|&face| numbers[face as usize]).collect())
        });
        surfaces.collect()
    }

    /// `None` if the faces have no area.
    fn centroid(&self, faces: &[u32]) -> Option<DVec3> {
        let mut whole = Facet::default();
        faces.iter().for_each(|&face| whole.add(self.faces.get(face), 0.0));
        (whole.area > 0.0).then(|| whole.averaged().centroid)
    }
}
