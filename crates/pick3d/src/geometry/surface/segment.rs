//! Divides a smooth component into surfaces.
//!
//! The whole component is divided at once, in an order that its geometry sets. So it does not matter which face was
//! asked for, or what was asked before.

use glam::DVec3;

use super::facets::{Facets, PlaneGrowth};
use super::grow::Fitter;
use super::leftovers::{accidents, free_surfaces};
use super::mesh_surface::{Form, MeshSurface};
use super::patches::Patches;
use super::smooth::SmoothComponent;

/// The tolerances that are tried in turn, relative to a component's radius, if its rounding is less. Modellers find
/// the curves where faces meet only approximately, and most files have passed through `f32` or text on their way.
const TOLERANCES: [f64; 3] = [4e-7, 2e-5, 2e-4];

impl SmoothComponent {
    /// `facets` has one for each face.
    pub(super) fn surfaces(&self, mut facets: Facets) -> Vec<MeshSurface> {
        let radius = self.radius(&facets);
        let mut facet_of_face: Vec<u32> = (0..facets.len() as u32).collect();
        let (mut patches, mut tolerance) = (Patches::new(facets.len()), 0.0);
        for next in TOLERANCES.map(|relative| self.rounding.max(relative * radius)) {
            if next < 2.0 * tolerance || facets.len() == 1 {
                continue;
            }
            let is_first = std::mem::replace(&mut tolerance, next) == 0.0;
            let planes = PlaneGrowth {
                facets: &facets,
                points: &self.points,
                tolerance,
                needs_clear_border: !is_first,
            };
            let (groups, count) = planes.groups(|facet| !patches.has(facet));
            if is_first || count < facets.len() {
                facets = facets.merged(&groups, count, self.points.len());
                facet_of_face.iter_mut().for_each(|facet| *facet = groups[*facet as usize]);
                patches = patches.renumbered(&groups, count);
            }
            patches.extend(&mut Fitter::new(&facets, &self.points, tolerance));
        }
        let mut free = free_surfaces(&facets, &patches);
        for _ in 0..4 {
            let accidents = accidents(&facets, &patches, &free);
            if accidents.is_empty() {
                break;
            }
            accidents.into_iter().for_each(|number| _ = patches.remove(number));
            free = free_surfaces(&facets, &patches);
        }
        self.gathered(&facets, &facet_of_face, &patches, &free)
    }

    /// About its centroid, so that it is the same however the mesh is turned.
    fn radius(&self, facets: &Facets) -> f64 {
        let with_area = facets.list.iter().filter(|facet| facet.area > 0.0);
        let (moment, area) = with_area.fold((DVec3::ZERO, 0.0), |(moment, area), facet| {
            (moment + facet.centroid * facet.area, area + facet.area)
        });
        let centroid = moment / area;
        self.points.iter().map(|point| point.distance_squared(centroid)).fold(0.0, f64::max).sqrt()
    }

    fn gathered(
        &self,
        facets: &Facets,
        facet_of_face: &[u32],
        patches: &Patches,
        free: &[Vec<u32>],
    ) -> Vec<MeshSurface> {
        let mut fitter = Fitter::new(facets, &self.points, 0.0);
        let curved = patches.iter().map(|(_, patch)| {
            (Form::Curved(fitter.polished(patch).placed(self.scale, self.centre)), &patch.facets)
        });
        let (mut surfaces, mut surface_of_facet) = (Vec::new(), vec![None; facets.len()]);
        for (form, members) in curved.chain(free.iter().map(|members| (Form::Free, members))) {
            members.iter().for_each(|&facet| surface_of_facet[facet as usize] = Some(surfaces.len()));
            surfaces.push((form, Vec::new()));
        }
        for (&face, &at) in self.faces.iter().zip(facet_of_face) {
            let surface = *surface_of_facet[at as usize].get_or_insert_with(|| {
                let facet = facets.get(at);
                let centroid = facet.centroid * self.scale + self.centre;
                surfaces
                    .push((if facet.area > 0.0 { Form::Plane { centroid } } else { Form::Free }, Vec::new()));
                surfaces.len() - 1
            });
            surfaces[surface].1.push(face);
        }
        surfaces.into_iter().map(|(form, faces)| MeshSurface::new(form, faces)).collect()
    }
}
