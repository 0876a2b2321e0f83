//! Divides a smooth component into surfaces.
//!
//! The whole component is divided at once, in an order that its geometry sets. So it does not matter which face was
//! asked for, or what was asked before.

use glam::DVec3;

use super::check;
use super::facets::{Facet, Facets};
use super::grow::Fitter;
use super::leftovers::Leftovers;
use super::mesh_surface::{Form, MeshSurface};
use super::patches::Patches;
use super::planes::PlaneGrowth;
use super::smooth::SmoothComponent;
use crate::base::{Csr, Error, Progress};

/// The tolerances that are tried in turn, relative to a component's radius, if its rounding is less. Modellers find
/// the curves where faces meet only approximately, and most files have passed through `f32` or text on their way.
const TOLERANCES: [f64; 3] = [4e-7, 2e-5, 2e-4];

/// What progress is counted in: finding the component, each tolerance, and listing the surfaces.
pub(super) const STAGES: usize = TOLERANCES.len() + 2;

struct Segmentation<'a> {
    component: &'a SmoothComponent,
    facets: Facets,
    patches: Patches,
    /// The finest tolerance.
    rounding: f64,
    tolerance: f64,
    progress: &'a Progress<'a>,
}

impl SmoothComponent {
    pub(super) fn surfaces(
        &self,
        facets: Facets,
        progress: &Progress<'_>,
    ) -> Result<Vec<MeshSurface>, Error> {
        progress.advance(1);
        let faces = facets.faces();
        let whole = sum(faces.iter());
        // About its centroid, so that it is the same however the mesh is turned.
        let radius =
            self.points.iter().map(|point| point.distance_squared(whole.centroid)).fold(0.0, f64::max).sqrt();
        let face_size = (whole.area / faces.len() as f64).sqrt();
        let [rounding, coarser @ ..] = TOLERANCES.map(|relative| self.rounding.max(relative * radius));
        let mut segmentation = Segmentation {
            component: self,
            facets,
            patches: Patches::default(),
            rounding,
            tolerance: rounding,
            progress,
        };
        segmentation.merge_planes()?;
        segmentation.find_patches()?;
        // Beside faces that are not much larger than a tolerance, any curve is a plane.
        const LEAST_FACE_SIZE: f64 = 64.0;
        for tolerance in coarser.into_iter().filter(|tolerance| LEAST_FACE_SIZE * tolerance <= face_size) {
            if tolerance >= 2.0 * segmentation.tolerance && !segmentation.facets.is_one_facet() {
                segmentation.tolerance = tolerance;
                segmentation.merge_planes()?;
                segmentation.find_patches()?;
            }
        }
        segmentation.surfaces()
    }
}

/// The area of some faces, and its centroid.
fn sum<'a>(faces: impl Iterator<Item = &'a Facet>) -> Facet {
    let (area, moment) = faces.fold((0.0, DVec3::ZERO), |(area, moment), face| {
        (area + face.area, moment + face.centroid * face.area)
    });
    Facet { area, centroid: moment, ..Facet::default() }.averaged()
}

impl Segmentation<'_> {
    /// Joins the facets in no patch that are in one plane.
    fn merge_planes(&mut self) -> Result<(), Error> {
        let (points, tolerance) = (&self.component.points, self.tolerance);
        let planes = PlaneGrowth {
            facets: &self.facets,
            points,
            tolerance,
            needs_clear_border: tolerance > self.rounding,
        };
        self.patches.resize(self.facets.len());
        let (groups, count) = planes.groups(|facet| !self.patches.has(facet), self.progress)?;
        self.facets.regroup(count, |_, facet| groups[facet as usize]);
        self.patches.resize(count);
        Ok(())
    }

    fn find_patches(&mut self) -> Result<(), Error> {
        if !self.facets.is_one_facet() {
            self.extend_patches()?;
            if self.patches.iter().next().is_some() && self.split_chance_facets() {
                self.extend_patches()?;
            }
        }
        self.progress.advance(1);
        check(self.progress)
    }

    fn extend_patches(&mut self) -> Result<(), Error> {
        let mut fitter = Fitter::new(&self.facets, &self.component.points, self.rounding, self.tolerance);
        self.patches.extend(&mut fitter, self.progress)
    }

    /// Makes a facet of each of their faces. Returns whether there were any.
    fn split_chance_facets(&mut self) -> bool {
        let mut fitter = Fitter::new(&self.facets, &self.component.points, self.rounding, self.tolerance);
        let is_chance = fitter.chance_facets(&self.patches);
        self.facets
            .regroup(is_chance.len(), |face, facet| if is_chance[facet as usize] { face } else { facet })
    }

    fn surfaces(mut self) -> Result<Vec<MeshSurface>, Error> {
        let SmoothComponent { faces: numbers, is_on_rim, points, centre, scale, .. } = self.component;
        let mut free = Leftovers { facets: &self.facets, points, rounding: self.rounding }
            .free_surfaces(&mut self.patches, self.progress)?;
        let mut fitter = Fitter::new(&self.facets, points, self.rounding, self.tolerance);
        self.patches.polish(&mut fitter);
        free.retain(|facets| fitter.whole_patch(facets).map(|patch| self.patches.insert(patch)).is_none());
        // Surfaces are numbered as the patches are, then the free ones, and then the facets.
        let first_plane = self.patches.count() + free.len();
        let mut surface_of_facet: Vec<usize> = (first_plane..).take(self.facets.len()).collect();
        for (surface, members) in (self.patches.count()..).zip(&free) {
            members.iter().for_each(|&facet| surface_of_facet[facet as usize] = surface);
        }
        let owners = fitter.settled(&self.patches).into_iter().zip(&self.facets.of_face);
        let owners = owners
            .map(|(patch, &facet)| patch.map_or(surface_of_facet[facet as usize] as u32, |number| number));
        let owners: Vec<u32> = owners.collect();
        check(self.progress)?;
        let by_surface = Csr::new(first_plane + self.facets.len(), owners.iter().copied().zip(0..));
        let surfaces = by_surface.iter().filter(|(_, faces)| !faces.is_empty()).map(|(surface, faces)| {
            let form = match self.patches.get(surface) {
                Some(patch) => Form::Curved(patch.primitive.placed(*scale, *centre)),
                None if (surface as usize) < first_plane => Form::Free,
                None => match sum(faces.iter().map(|&face| self.facets.get(face))) {
                    Facet { area: 0.0, .. } => Form::Free,
                    Facet { centroid, .. } => Form::Plane { centroid: centroid * scale + centre },
                },
            };
            let is_outer = |&&face: &&u32| {
                is_on_rim[face as usize]
                    || self.facets.faces_beside(face).any(|next| owners[next as usize] != surface)
            };
            let number = |&face: &u32| numbers[face as usize];
            MeshSurface::new(
                form,
                faces.iter().map(number).collect(),
                faces.iter().filter(is_outer).map(number).collect(),
            )
        });
        Ok(surfaces.collect())
    }
}
